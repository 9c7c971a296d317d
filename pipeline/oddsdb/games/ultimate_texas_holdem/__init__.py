"""Ultimate Texas Hold'em: the ante with its blind and play bet, and Trips. See `rules.py` and `trips.py`."""

from oddsdb.core.wagers import Pays
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.solved_wager import Solution, SolvedWager
from oddsdb.equipment.table_game import table_game

STRAIGHT_OR_BETTER = ("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight")
ANTE_LINES = ("ante", "play", *(f"blind_{hand}" for hand in STRAIGHT_OR_BETTER))
TRIPS_LINES = tuple(f"trips_{hand}" for hand in (*STRAIGHT_OR_BETTER, "three_of_a_kind"))


def _best_play(pays: Pays) -> Solution:
    from oddsdb.games.ultimate_texas_holdem.best_play import solve

    return solve(tuple((line, pays(line)) for line in ANTE_LINES))


def _trips(pays: Pays) -> Solution:
    from oddsdb.games.ultimate_texas_holdem.trips import solve_trips

    return solve_trips({line: pays(line) for line in TRIPS_LINES})


WAGERS = (
    SolvedWager(
        "best_play",
        "Ultimate Texas Hold'em: ante, blind and play",
        "Ante, blind and play",
        ANTE_LINES,
        _best_play,
        is_slow=True,
        rules="One deck. After an ante and an equal blind, the player bets four antes before the flop, two on the flop "
        "or one on the river, or folds, whichever is best. The ante pushes unless the dealer has a pair or better, and "
        "a winning blind pushes with less than a straight. Figures are per ante.",
    ),
    SolvedWager(
        "trips",
        "Ultimate Texas Hold'em: Trips",
        "Trips",
        TRIPS_LINES,
        _trips,
        is_side_bet=True,
        rules="One deck. It is paid by the best five of the player's seven cards, even after a fold.",
    ),
)

GAME = table_game(
    "ultimate_texas_holdem",
    "Ultimate Texas Hold'em: ante, blind and play, and Trips",
    lambda settings: WAGERS,
    payouts=packaged("ultimate_texas_holdem", "paytable"),
    game_label="Ultimate Texas Hold'em",
    family="cards",
    synonyms=("UTH",),
)
