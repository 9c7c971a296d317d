title: Risk
order: 4
text: >-
  **How long a bankroll lasts.** Each round starts with a stake of one unit, and ruin is having less than that. Some bets add
  to that stake: craps with odds plays for several units, so the first chart leaves it out, as it does bets at fair odds.
  Less ruin does not mean a cheaper bet: bigger swings end play sooner, one way or the other. A chance shown as all nines,
  such as 99.999%, is that or more, and one of 0.001% or 0.000001% may be less.
  Where a bet has a house edge, no way of staking overcomes it.
charts:
  least_ruin:
    title: Ruin before 100 units double, at its lowest in each game
    kind: bars
    dataset: featured_ruin
    where: bankroll_units = 100 and goal_units = 200 and not is_fair and right(bet_id, 6) <> 'x_odds'
    by: game_label
    values: {Lowest chance of ruin: min(ruin_probability)}
    format: .3%
    sort: Lowest chance of ruin
    height: 66
  most_session_ruin:
    title: Ruin of 100 units in 1,000 rounds, at its highest in each game
    kind: bars
    dataset: session_risk
    where: bankroll_units = 100 and rounds = 1000
    by: game_label
    values: {Highest chance of ruin: max(ruin_probability)}
    format: .3%
    sort: Highest chance of ruin
    height: 66
  ruin_and_edge:
    title: Ruin before 100 units double against the edge, for each bet that has one
    kind: scatter
    dataset: featured_ruin
    where: bankroll_units = 100 and goal_units = 200 and house_edge > 0 and ruin_probability is not null
    by: bet_name
    series: family_label
    values: {House edge: house_edge, Chance of ruin: ruin_probability}
    log: true
    width: 12
  every_ruin:
    title: Ruin for every bet and goal
    kind: table
    dataset: featured_ruin
    show: [bet_name, scenario, house_edge, ruin_probability, expected_rounds, method]
    search: search_words
    width: 12
    height: 70
