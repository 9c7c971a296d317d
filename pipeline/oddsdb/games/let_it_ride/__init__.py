"""Let It Ride. The player makes three equal bets, of one unit each, and gets three cards.

The first bet may be pulled back then, and the second after a fourth card. The bets that still ride are paid by the
five-card hand, from a pair of tens up.
"""

from functools import partial

from oddsdb.equipment.cards.stud import StudRules, solve_stud
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.solved_game import SolvedWager, solved_game

# One bet always rides. Letting another ride is the same as adding it.
PULL_OR_RIDE = {0: "pull_back", 1: "ride"}
RULES = StudRules(choices={3: PULL_OR_RIDE, 4: PULL_OR_RIDE}, pairs={"tens_or_better": "TJQKA"})
WAGER = SolvedWager(
    "best_play", "Let It Ride: best play", "One of three bets", RULES.lines, partial(solve_stud, RULES)
)

GAME = solved_game(
    "let_it_ride",
    "Let It Ride under the best play",
    lambda settings: [WAGER],
    payouts=packaged("let_it_ride", "paytable"),
    game_label="Let It Ride",
    family="cards",
)
