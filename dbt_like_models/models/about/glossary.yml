stage: The name of a stage of the build.
summary: What the stage computes.
settings: The settings that the stage was built with, as JSON.
fingerprint: A digest of the stage's code, settings and inputs. Equal fingerprints mean equal data.
format_version: The version of the file's layout. A release refuses to rebuild a file with a newer one.
oddsdb_version: The release of oddsdb that wrote the file.
duckdb_version: The release of DuckDB that wrote the file.
object_name: The name of a published table, view or macro.
object_type: "What the object is: table, view, macro or table_macro."
column_name: The name of the column. NULL for a macro.
column_order: The column's position in its relation, from 1. NULL for a macro.
data_type: The column's SQL type. NULL for a macro.
is_key: Whether the column is among those that together identify a row. NULL for a macro.
description: What this row's column, macro, term or game is.
object_description: What one row of the relation is, or what the macro computes.
signature: The macro's name and parameters. NULL for a column.
example: A query that calls the macro. NULL for a column.
example_result: The first value that the example returns, rounded. NULL for a column.
display_format: >
  How to show the column's numbers, as a spreadsheet's number format such as 0.0000%. NULL for text, and for a macro.
is_summable: >
  Whether the column adds up over rows that exclude each other, such as the outcomes of one bet. An edge or a payout
  does not. NULL for a macro.
sort_column: >
  The column of the same relation that puts this one in its natural order, by its least value where it has several.
  NULL if the column sorts itself.
