wager: The bet's name on its table, such as straight_up, place_6 or banker.
wheel: "The roulette wheel: european (one zero), american (two) or french (one, with la partage)."
pockets: How many pockets the wheel has.
numbers_covered: How many pockets pay the bet in full or in part, leaving la partage aside.
chips: How many equal chips make up the stake.
dice: How many six-sided dice are thrown.
total: The sum of the faces thrown.
roll_under: The player's mark. The bet wins if a number drawn from 0.00 to 99.99 is below it.
decks: How many decks the shoe holds. NULL for an infinite shoe.
deals: How many equally likely deals there are; in baccarat, ordered deals of six cards.
push_probability: The chance that the round ends with neither gain nor loss (net_units of 0).
house_edge_ties_excluded: >
  The expected loss per initial stake among the rounds that are no push. NULL if every round is a push.
average_wager_units: The mean of all money put at risk in one round, in initial stakes; odds, doubles and splits count.
house_edge_per_wagered: >
  The expected loss per unit put at risk, which is house_edge / average_wager_units. Also called the combined
  edge or the element of risk.
expected_rolls: The mean number of rolls until the bet wins, loses or pushes.
house_edge_per_roll: The expected loss per initial stake and roll of the dice, which is house_edge / expected_rolls.
