"""Caribbean Stud: five cards against the dealer's, of which one is shown. The rules are in `rules.py`."""

from oddsdb.core.wagers import Pays
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.solved_wager import Solution, SolvedWager
from oddsdb.equipment.table_game import table_game

PAYOUTS = packaged("caribbean_stud", "paytable")


def _best_play(pays: Pays) -> Solution:
    from oddsdb.games.caribbean_stud.rules import solve

    return solve(pays)


WAGER = SolvedWager(
    "best_play",
    "Caribbean Stud: best play",
    "Ante and raise",
    tuple(PAYOUTS),
    _best_play,
    is_slow=True,
    rules="One deck. The player sees five cards and one of the dealer's, and folds or raises by two antes, whichever "
    "is better. Unless the dealer has ace-king or better, the ante wins and the raise pushes. A winning raise is paid "
    "by the player's hand. Figures are per ante, without the progressive bet.",
)

GAME = table_game(
    "caribbean_stud",
    "Caribbean Stud under the best play",
    lambda settings: [WAGER],
    payouts=PAYOUTS,
    game_label="Caribbean Stud",
    family="cards",
)
