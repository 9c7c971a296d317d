title: The whole house
order: 1
text: >-
  **What each game costs.** The house edge is the expected loss per unit staked. The cheapest and dearest are among the
  featured bets, leaving out bets at fair odds. Choosing an RTP keeps only the games with that setting. An edge below
  zero is a return of over 100%, which a few video poker paytables give to perfect play and a bankroll of thousands of stakes.
  These are listed odds, before any rounding to the currency or cap on the payout. The table `stake_metrics` has them as paid.
charts:
  games:
    {title: Games, kind: number, dataset: featured_bets, values: {Games: count(distinct game)}, width: 2, height: 27}
  bets:
    {title: Featured bets, kind: number, dataset: featured_bets, values: {Bets: count(*)}, width: 2, height: 27}
  lowest_edge:
    title: The cheapest bets
    kind: list
    dataset: featured_bets
    where: not is_fair
    show: [bet_name, house_edge]
    sort: house_edge
    format: .2%
    width: 4
    height: 27
  highest_edge:
    title: The dearest bets
    kind: list
    dataset: featured_bets
    where: not is_fair
    show: [bet_name, house_edge]
    sort: house_edge
    descending: true
    format: .2%
    width: 4
    height: 27
  lowest_edge_by_game:
    title: House edge of each game's cheapest bet
    kind: bars
    dataset: featured_bets
    where: not is_fair
    by: game_label
    values: {Lowest house edge: min(house_edge)}
    format: .2%
    sort: Lowest house edge
    height: 66
  highest_edge_by_game:
    title: House edge of each game's dearest bet
    kind: bars
    dataset: featured_bets
    where: not is_fair
    by: game_label
    values: {Highest house edge: max(house_edge)}
    format: .2%
    sort: Highest house edge
    height: 66
  edge_and_volatility:
    title: Edge against volatility, a dot for each bet
    kind: scatter
    dataset: featured_bets
    where: std_dev > 0
    by: bet_name
    series: family_label
    values: {Standard deviation in stakes: std_dev, House edge: house_edge}
    log: true
    width: 12
  every_bet:
    title: Every featured bet
    note: A chance of 0.000001% may be less. The download has it in full.
    kind: table
    dataset: featured_bets
    show: [game_label, bet_name, payout_label, win_probability, return_to_player, house_edge, house_edge_method, std_dev, method]
    search: search_words
    sort: sort_order
    width: 12
    height: 70
  bet_rules:
    title: The rules that each bet's figures assume
    kind: table
    dataset: featured_bets
    where: rules is not null
    show: [bet_name, rules]
    search: search_words
    sort: sort_order
    width: 12
