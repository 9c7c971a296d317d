oddsdb:
  target: local
  outputs:
    local:
      type: duckdb
      path: "{{ env_var('ODDSDB_DB') }}"
      schema: "{{ env_var('ODDSDB_DBT_SCHEMA', 'dbt') }}"
