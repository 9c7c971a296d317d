# A valid dbt project over the raw tables and macros of a built database. oddsdb runs it without dbt.
name: oddsdb
profile: oddsdb
model-paths: [models]
macro-paths: [macros]
flags:
  send_anonymous_usage_stats: false
