{# dbt builds beside the published schema, private models too, and never over oddsdb's own objects. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ target.schema }}
{%- endmacro %}
