"""Let It Ride. The player makes three equal bets, of one unit each, and gets three cards.

The first bet may be pulled back then, and the second after a fourth card. The bets that still ride are paid by the
five-card hand, from a pair of tens up.
"""

from oddsdb.equipment.cards.stud import StudRules, stud_game

# One bet always rides. Letting another ride is the same as adding it.
PULL_OR_RIDE = {0: "pull_back", 1: "ride"}
RULES = StudRules(choices={3: PULL_OR_RIDE, 4: PULL_OR_RIDE}, pairs={"tens_or_better": "TJQKA"})
IN_WORDS = (
    "One deck. Of three equal bets, one may be pulled back after three cards and one after four, whichever is better. "
    "The five-card hand pays on each bet that rides. Figures are per one of the three bets."
)

GAME = stud_game("let_it_ride", "Let It Ride", "One of three bets", RULES, IN_WORDS)
