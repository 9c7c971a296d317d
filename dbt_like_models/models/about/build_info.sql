select
    stage,
    summary,
    settings,
    fingerprint,
    format_version,
    oddsdb_version,
    duckdb_version
from {{ source('oddsdb', 'oddsdb_stages') }}
