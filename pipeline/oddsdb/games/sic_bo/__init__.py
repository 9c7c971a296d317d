"""Sic bo on the Atlantic City table: one throw of three dice.

Bets on a face have the same odds whichever face is chosen, so each kind is listed once.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from oddsdb.core.game import Settings
from oddsdb.core.wagers import LOSE, Pays, Result, Wager, equally_likely, wins_if
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.solved_wager import with_payouts
from oddsdb.equipment.table_game import table_game

Throw = tuple[int, ...]
THROW = equally_likely(product(range(1, 7), repeat=3))


def _is_triple(dice: Throw) -> bool:
    return len(set(dice)) == 1


def _has_total(total: int, dice: Throw) -> bool:
    return sum(dice) == total


WINS: dict[str, Callable[[Throw], bool]] = {
    "small": lambda dice: sum(dice) <= 10 and not _is_triple(dice),
    "big": lambda dice: sum(dice) >= 11 and not _is_triple(dice),
    **{f"total_{total}": partial(_has_total, total) for total in range(4, 18)},
    "any_triple": _is_triple,
    "triple": lambda dice: dice.count(6) == 3,
    "double": lambda dice: dice.count(6) >= 2,
    "two_faces": lambda dice: 5 in dice and 6 in dice,
}


RULES = {
    "small": "The three dice must total 4 to 10, and a triple loses.",
    "big": "The three dice must total 11 to 17, and a triple loses.",
    "triple": "All three dice must show one named face.",
    "double": "At least two of the three dice must show one named face.",
    "two_faces": "The three dice must show both of two named faces.",
}
SINGLE_LINES = ("single_once", "single_twice", "single_thrice")


def _single(dice: Throw, pays: Pays) -> Result:
    if 6 not in dice:
        return LOSE
    line = SINGLE_LINES[dice.count(6) - 1]
    return line, pays(line)


def wagers(settings: Settings) -> Iterator[Wager[Throw]]:
    for path, wins in WINS.items():
        yield Wager(
            path, f"Sic bo: {path.replace('_', ' ')}", THROW, wins_if(wins, path), rules=RULES.get(path)
        )
    rules = partial(with_payouts, "It pays by how many of the three dice show one named face.", SINGLE_LINES)
    yield Wager("single", "Sic bo: single face", THROW, _single, wager_label="Single face", rules=rules)


GAME = table_game(
    "sic_bo",
    "Sic bo: the Atlantic City table",
    wagers,
    payouts=packaged("sic_bo", "paytable"),
    family="table",
    synonyms=("sicbo", "tai sai"),
)
