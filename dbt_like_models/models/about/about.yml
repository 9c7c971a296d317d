sources:
  - name: oddsdb
    schema: raw
    tables: [{name: oddsdb_stages}, {name: oddsdb_dictionary}]

models:
  - name: build_info
    description: One row per stage in this file, with the settings and versions that built it.
    config:
      meta: {key: [stage]}

  - name: data_dictionary
    description: One row per published column or macro, with its meaning.
    config:
      meta: {order_by: "object_name, column_order"}
    columns:
      - name: description
        data_tests: [not_null]
