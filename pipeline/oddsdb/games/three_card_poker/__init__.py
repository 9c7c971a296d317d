"""Three Card Poker: the ante with its play bet, and Pair Plus. The rules are in `rules.py`."""

from oddsdb.core.wagers import Pays
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.solved_wager import Solution, SolvedWager
from oddsdb.equipment.table_game import table_game

PAIR_PLUS_LINES = ("straight_flush", "three_of_a_kind", "straight", "flush", "pair")
ANTE_LINES = ("ante", "play", "bonus_straight_flush", "bonus_three_of_a_kind", "bonus_straight")


def _ante_and_play(pays: Pays) -> Solution:
    from oddsdb.games.three_card_poker.rules import solve_ante

    return solve_ante({line: pays(line) for line in ANTE_LINES})


def _pair_plus(pays: Pays) -> Solution:
    from oddsdb.games.three_card_poker.rules import solve_pair_plus

    return solve_pair_plus({line: pays(line) for line in PAIR_PLUS_LINES})


WAGERS = (
    SolvedWager(
        "ante_and_play",
        "Three Card Poker: ante and play",
        "Ante and play",
        ANTE_LINES,
        _ante_and_play,
        rules="One deck. The player folds or adds an equal play bet, whichever is better. Unless the dealer has queen "
        "high or better, the ante wins and the play bet pushes. The bonus is paid on the ante of a played hand, even "
        "if it loses. Figures are per ante.",
    ),
    SolvedWager(
        "pair_plus",
        "Three Card Poker: Pair Plus",
        "Pair Plus",
        PAIR_PLUS_LINES,
        _pair_plus,
        is_side_bet=True,
        rules="One deck. It is paid by the player's three cards, whatever the dealer holds.",
    ),
)

GAME = table_game(
    "three_card_poker",
    "Three Card Poker: ante and play, and Pair Plus",
    lambda settings: WAGERS,
    payouts=packaged("three_card_poker", "paytable"),
    game_label="Three Card Poker",
    family="cards",
    synonyms=("3 card poker",),
)
