title: Your games
order: 0
optional: true
text: >-
  **Your house's games, as it pays them.** Each has its own stake, rounding and cap. The house edge is the expected loss per
  unit staked. A game of shares has the edge of its mix, and one of several bets without shares has a lowest and a highest.
  The cost of an hour needs a stake and a pace, and includes any extra edge for players' mistakes.
charts:
  house_edge_by_name:
    title: House edge of each of your games, or of its cheapest bet
    kind: bars
    dataset: house_summary
    by: name
    values: {House edge: "min(coalesce(house_edge, lowest_house_edge))"}
    format: .2%
    sort: House edge
    height: 70
  house_cost_per_hour:
    title: What an hour costs a player
    kind: bars
    dataset: house_summary
    where: cost_per_hour is not null
    by: name
    values: {Cost per hour: max(cost_per_hour)}
    sort: Cost per hour
    height: 70
  house_every_game:
    title: Each of your games
    kind: table
    dataset: house_summary
    show: [name, bet_count, house_edge, lowest_house_edge, highest_house_edge, std_dev, stake, rounds_per_hour, cost_per_hour, method]
    sort: house_order
    width: 12
  house_every_bet:
    title: Each of their bets
    kind: table
    dataset: house_games
    where: bet_id is not null
    show: [name, bet_name, share, stake, max_payout, return_to_player, house_edge, std_dev, method]
    search: bet_name
    sort: house_order
    width: 12
    height: 70
