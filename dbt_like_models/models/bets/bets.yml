sources:
  - name: games
    schema: raw
    tables: [{name: bets}, {name: outcomes}, {name: oddsdb_featured}, {name: oddsdb_games}, {name: oddsdb_bet_games}]
  - name: house
    schema: raw
    tables: [{name: oddsdb_house_terms}]
  - name: oddsdb_house
    schema: raw
    tables: [{name: oddsdb_house_games}, {name: oddsdb_house_bets}]

models:
  - name: games
    description: >
      One row per game that is built, yours included: its label, its family, its place in lists, and the variant
      that stands for it. A game without a stake, such as poker, has a row here and no bets.
    config:
      meta: {key: [game], order_by: game_order}
    columns:
      - name: description
        description: Here, what the database holds of the game.

  - name: featured_bets
    description: >
      One row per featured bet, with its labels in words, its payout and its metrics, so that a chart needs no join.
      Some games are here at many settings: filter on is_headline to compare games.
    config:
      materialized: table
      meta: {key: [bet_id], order_by: sort_order}

  - name: featured_ruin
    description: >
      One row per featured bet and scenario, with the bet's labels: the chance that flat stakes of one unit take the
      balance below one unit before it reaches the goal. Pick one scenario before you average. Where method is
      bounded, the truth lies between ruin_lower and ruin_upper.
    config:
      materialized: table
      meta: {key: [bet_id, bankroll_units, goal_units], order_by: "sort_order, scenario_order"}
    columns:
      - name: expected_rounds
        description: Given once the risk stage is built.

  - name: bet_games
    description: The labels of each game that has bets, and where its bets start in sort_order.
    config: {schema: raw, materialized: table}

  - name: headlines
    description: The one variant and rtp that stand for each game with featured bets.
    config: {schema: raw, materialized: table}

  - name: payout_labels
    description: What each featured bet pays, in the wording that its outcomes and its game's family suggest.
    config: {schema: raw}

  - name: bet_words
    description: The words in which a player looks for each featured bet.
    config: {schema: raw}

  - name: bets
    description: >
      One row per bet of every game. A bet is one stake played one way, so the setting, the rounding rule
      and the strategy are part of it. Filter on is_featured for the few hundred that fit on a chart.
    config:
      meta: {key: [bet_id], order_by: "game, bet_order", featured_only: true}
    columns:
      - name: bet_id
        data_tests: [unique, not_null]
      - name: method
        data_tests:
          - not_null
          - accepted_values: {arguments: {values: [exact, bounded, approximate, simulated]}}

  - name: bet_outcomes
    description: >
      One row per bet and outcome: its chance and its net result. The probabilities of a bet sum to 1,
      and every other figure about the bet derives from these rows.
    config:
      meta: {key: [bet_id, outcome], order_by: "game, bet_order, net_units desc, outcome", featured_only: true}
    columns:
      - name: payout_multiplier
        description: Here it is 1 + net_units, so a loss has 0, or less where more than the initial stake is lost.

  - name: bet_moments
    description: The unrounded moments and extremes of each bet, stored so that the views need not aggregate.
    config: {schema: raw, materialized: table, meta: {by_game: true}}

  - name: bet_metrics
    description: >
      One row per bet: its chances, return, edge and spread for one round at a stake of one unit,
      derived from bet_outcomes.
    config:
      meta: {key: [bet_id], order_by: "game, bet_order", featured_only: true}

  - name: house_games
    description: >
      One row per name and bet that the settings list under [[house.games]], as the house pays it. A game of shares or
      of a pattern has several rows. It is empty until you list your games.
    config:
      materialized: table
      meta: {key: [name, bet_id], order_by: house_order}
    columns:
      - name: bet_id
        description: Here it is NULL for a game that is known only by its edge and deviation, as are game and bet_name.
      - name: stake
        description: >
          Here it is the game's own, or the house's if that lists just one. Otherwise it is 1 where rounding or a cap
          needs a stake, and NULL elsewhere.
      - name: house_edge
        description: Here it is as paid, after cashback, and without extra_edge.

  - name: stake_metrics
    description: >
      One row per featured bet and stake: its return, edge and spread as a house pays it, with each round's payout
      rounded and then capped. The stakes and terms are those of [house] in the settings; by default 0.10, 1, 10 and
      100, rounded down to cents, with no cap. bet_at_stake gives the same row for any bet and terms.
    config:
      materialized: table
      meta: {key: [bet_id, stake], order_by: "game, bet_order, stake"}
    columns:
      - name: house_edge
        description: Here it is as paid, so it is the edge in bet_metrics plus rounding_edge and cap_edge, less cashback.
      - name: method
        description: >
          A bet of several chips, hands or lines is approximate where rounding changes a payout, since a house may
          round each part and not the total. A bet with choices, such as video poker or blackjack, is approximate
          where the cap cuts a payout: its play was solved without the cap, and other play may then return more.

  - name: promotional_chips
    description: >
      One row per featured bet that loses no more than its stake: what a free bet, a match play and a dead chip are worth
      on it, for each unit of face value, at the listed payouts. A push is played again, and so is any part of the
      stake that a losing round returns.
    config:
      materialized: table
      meta: {key: [bet_id], order_by: sort_order}
    columns:
      - name: method
        description: >
          A bet with choices, such as video poker, is approximate: its play is the best one for cash, and other play
          may get more from a chip.

  - name: decided_bets
    description: The unrounded edge of each bet, with and without its pushes.
    config: {schema: raw}
