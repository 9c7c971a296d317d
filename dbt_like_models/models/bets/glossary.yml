# One column name has one meaning everywhere. These are the names that several games share.
bet_id: The bet's readable, stable id, such as limbo/0.99/2.00.
game: The game that the bet belongs to, which is the first part of its id.
bet_name: The bet in words, for labels.
bet_order: The bet's place in its game's natural order. For sorting only; it changes with the settings.
game_label: The game's name as a reader writes it, such as Sic bo.
game_order: The game's place in lists, by family and then by label. For sorting only; it changes as games are added.
family: "The kind of game: originals, table, cards, lottery, slots, or own for a game of yours that names no other."
family_label: The family as a reader writes it, such as Table games.
variant: The wheel, shoe, board, rule set or rounding rule, such as european or per_call. NULL if the bet has none.
variant_label: The variant as a reader writes it, such as 8 decks. Standard if the bet has none.
wager_label: The wager as a reader writes it, such as Straight up. The bet_name if the bet has no wager.
payout_label: >
  What a win pays, as the table writes it. 8 to 1 leaves the stake out and ×9.00 includes it; "up to" gives the
  largest of several prizes. For blackjack it is what a natural pays. It may be rounded, so compute with the numbers.
sort_order: >
  The bet's place among the bets of all games: by game_order, then in the game's natural order. It is unique and has
  gaps. For sorting only; it changes with the settings.
headline_variant: >
  The variant that stands for the game when games are compared. NULL if those bets have no variant, or none is featured.
headline_rtp: >
  The rtp that stands for the game, which is the highest built for its headline_variant that leaves a house edge.
  NULL if those bets have no rtp, or none is featured.
is_headline: >
  Whether the bet has its game's headline_variant and headline_rtp, and is not fair. Filter on it to count each game
  at one setting.
is_fair: Whether the house_edge is 0, as for a reference bet such as a coin toss at even money.
scenario: The bankroll and the goal in words, such as 10 units to 20.
scenario_order: The scenario's place by bankroll and then by goal, from 1. For sorting only.
is_featured: Whether this is one of the few hundred bets that a person would read on a chart.
method: >
  How the figures were obtained: exact (counted, or solved deterministically to 1e-9), bounded,
  approximate or simulated.
house_edge_method: How house_edge alone was obtained, in the terms of method.
method_reason: Why the method is not exact, in whole sentences. NULL if it is exact, or the game gives no reason.
rules: >
  What the bet's figures assume and its name does not say, such as the shoe and the table's rules, in whole sentences.
  NULL if the game adds nothing.
is_side_bet: >
  Whether it is an optional bet beside the main bets of a game, such as Pair Plus or insurance. The tie is a main bet
  in baccarat and Dragon Tiger, and a side bet in Casino War.
full_name: The bet as a player would type it, with no colon, x for × and abbreviations spelled out. It may be reworded.
search_words: >
  The names and synonyms by which a player may look for the row's bet or game, as lower-case phrases joined by
  semicolons. For searching only; it may be reworded.
outcome: The name of one way in which a round can end.
probability: The chance of this row's event, from 0 to 1.
probability_fraction: >
  The probability as a fraction in lowest terms, such as 12/13. It is exact where the chance is counted. Where the
  chance is solved in doubles, as for blackjack, or the bet is approximate, it holds a rounded figure.
cumulative_probability: The chance of this row's event or any before it in the table's order.
one_in: The reciprocal of the chance; the event happens once in this many tries on average.
net_units: Gain or loss in initial stakes, the stake not included. A lost stake is -1 and a push 0.
net_units_fraction: >
  The net_units as an exact fraction in lowest terms. An outcome named "about x..." stands for several payouts near it.
hit_probability: The chance of any payout, even one of the stake or less (net_units above -1).
win_probability: The chance of a net gain (net_units above 0).
rtp: The configured return setting; 0.99 is 99%. Rounding can make the true return_to_player lower.
return_to_player: The true expected return per initial stake, which is 1 - house_edge.
house_edge: The expected loss per initial stake, pushes counted; 0.01 is 1%.
variance: The variance of one round's net_units.
std_dev: The standard deviation of one round's net_units.
skewness: The skewness of one round's net_units; large for long shots. NULL if the result is certain.
volatility_index_90: >
  1.6449 × std_dev. Divided by the square root of the rounds, it is the half-width of the normal 90% band
  around the return.
payout_multiplier: What a win pays per unit staked, the stake included.
top_payout_multiplier: >
  The most that one round can pay per unit staked, the stake included. Where that outcome is named "about x...",
  this is the mean of several payouts and no real prize.
top_payout_probability: The chance of the top_payout_multiplier, summed over all outcomes that pay it.
stake: The initial stake of one round, in money.
payout_decimals: The decimals of the currency, to which a round's payout is rounded. NULL if it is not rounded.
payout_rounding: How a payout is rounded to the currency, down or nearest (halves go up). NULL if it is not rounded.
max_payout: The most that the house pays for a round at this stake, in money, the stake included. NULL for no cap.
rounding_edge: The part of the house_edge that comes from rounding payouts. Negative where rounding favours the player.
cap_edge: The part of the house_edge that comes from capping payouts, after they are rounded.
cashback: >
  The share of each round's first stake that comes back, however the round ends. 0 for none. It counts in the row's
  return and edge, and in no payout.
free_bet_value: >
  The mean cash from a chip of 1 that is taken after one win or loss, and pays only its winnings. NULL if no round is
  decided.
match_play_value: >
  The mean gain from a coupon of 1 that is staked beside 1 of the player's own money for one win or loss, net of what
  that money loses. NULL if no round is decided.
dead_chip_value: The mean cash from a chip of 1 that is played until it is lost. NULL if the bet cannot lose.
fair_multiplier: The payout, stake included, at which the bet would have no edge.
rounds: The number of rounds played, at one unit each.
payout_multiplier_fraction: The exact payout_multiplier as text, in decimals or, where these never end, as a fraction.
combinations: How many of the equally likely deals give this row's event.
draw_format: A keno or lotto format in words, such as 20 of 80 or 5 of 69 + 1 of 26.
balls: The number of balls in the main drum.
draws: The number of balls that one game draws from the main drum, bonus balls not counted.
wager: The bet's name on its table, such as straight_up, place_6 or banker. NULL if it has none.
decks: How many decks the shoe holds. NULL for an infinite shoe.
push_probability: The chance that the round ends with neither gain nor loss (net_units of 0).
house_edge_ties_excluded: >
  The expected loss per initial stake among the rounds that are no push. NULL if every round is a push.
average_wager_units: The mean of all money put at risk in one round, in initial stakes; odds, doubles and splits count.
house_edge_per_wagered: >
  The expected loss per unit put at risk, which is house_edge / average_wager_units. Also called the combined
  edge or the element of risk.
target: The multiplier that the player aims for, stake included.
at_least_probability: The chance of this row's value or more.
accepted_risk: The chance of ever going broke that the reserve is chosen for.
return_contribution: >
  The chance of this row times its payout_multiplier. The rows of a bet add up to its return_to_player.
  NULL without a payout.
deals: How many equally likely deals there are; in baccarat, ordered deals of six cards.
name: The house's own name for a game.
share: The part of a game's rounds that are played on this bet. NULL unless the game is given as shares.
rounds_per_hour: The rounds that one player plays in an hour. NULL if the house states no pace.
extra_edge: What the house expects players' mistakes to add to house_edge. NULL if it states none.
cost_per_hour: >
  A player's expected loss in an hour, in money: stake times rounds_per_hour times the edge, extra_edge included. For a
  game of shares it is this bet's part, so that the game's rows add up. NULL without a stake or a pace.
house_order: The row's place in the house's own list.
bet_count: How many bets the game has. It is 0 for one that is known only by its edge and deviation.
bet_label: The bet in words, as it stands under the house's name for its game.
lowest_house_edge: The house_edge of the game's cheapest bet.
highest_house_edge: The house_edge of the game's dearest bet.
listed_net_units: The net_units before any rounding to the currency or cap on the payout.
payout: The stake times the payout_multiplier, in money. NULL without a stake.
is_capped: Whether the cap cuts this payout at this stake.
_display:
  formats: {"0.00%": [share], "#,##0.00": [cost_per_hour], "#,##0.00##": [payout]}
  sorted_by: {name: house_order, bet_label: house_order}
