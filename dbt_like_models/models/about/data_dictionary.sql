select
    object_name,
    object_type,
    column_name,
    column_order,
    data_type,
    is_key,
    description,
    object_description,
    signature,
    example,
    example_result,
    display_format,
    is_summable,
    sort_column
from {{ source('oddsdb', 'oddsdb_dictionary') }}
