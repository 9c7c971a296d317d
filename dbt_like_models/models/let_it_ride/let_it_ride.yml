sources:
  - name: let_it_ride
    schema: raw
    tables: [{name: let_it_ride_wagers}, {name: let_it_ride_choices}]

models:
  - name: let_it_ride_bets
    description: >
      One row for Let It Ride under the best play. A unit is one of the three bets, and a bet that is pulled back does
      not count as wagered.
    config:
      materialized: table
      meta: {key: [bet_id], order_by: bet_order}

  - name: let_it_ride_strategy
    description: >
      One row per hand of three or four cards, and whether to let the bet ride. What became of the first bet does not
      matter to the second.
    config:
      materialized: table
      meta: {key: [seen_ranks, is_one_suit], order_by: "cards_seen, seen_order"}
