# It has no model of its own. Its wall sheet reads the labels of its bets.
sources:
  - name: dragon_tiger
    schema: raw
    tables: [{name: dragon_tiger_bets}]
