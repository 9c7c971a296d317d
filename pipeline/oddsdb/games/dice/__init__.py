"""Dice: one face of a die, the totals of one to three dice, and roll-under dice.

In roll-under dice a number from 0.00 to 99.99 is drawn, and the bet wins if it is under the player's mark.
A win pays rtp / chance, floored to two decimals.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from oddsdb.core.decimals import decimal_text, floor_to, percent_text
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Settings, Table
from oddsdb.core.wagers import LOSE, Draw, Wager, equally_likely, wins_if
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.table_game import table_game
from oddsdb.equipment.targets import hundredths_text
from oddsdb.games.dice import unrounded
from oddsdb.intake.values.typed import list_of, parse_number, parse_rtp, parse_whole

FACES = range(1, 7)
ONE_FACE = {"one_face_fair": "fair price", "one_face": "house price"}

ROLLS = 10_000
LOWEST_PAYOUT = Fraction("1.01")
FEATURED_MARKS = (1, 100, 500, 1_000, 2_500, 4_950, 5_000, 7_500, 8_000, 9_000, 9_500, 9_800)
MAX_SETTINGS = 20
ROLL_UNDER_RULES = (
    "A number from 0.00 to 99.99 is drawn, and the mark itself loses. "
    "A win pays the RTP divided by its chance, rounded down to 2 decimals."
)


def highest_mark(rtp: Fraction) -> int:
    return int(rtp * ROLLS / LOWEST_PAYOUT)


def roll_under(rtp: Fraction, mark: int) -> Wager[bool]:
    """`mark` is in hundredths."""
    payout, text = floor_to(rtp * ROLLS / mark, 2), hundredths_text(mark)
    roll = Draw(
        (False, True),
        lambda: (ROLLS - mark, mark),
        lambda rng, rounds: (rng.integers(ROLLS, size=rounds) < mark).astype(int),
    )
    return Wager(
        f"roll_under/{decimal_text(rtp)}/{text}",
        f"Dice: roll under {text} ({percent_text(rtp)})",
        roll,
        lambda is_under, pays: ("win", payout - 1) if is_under else LOSE,
        {"rtp": rtp, "roll_under": mark / 100, "payout_multiplier": payout},
        mark in FEATURED_MARKS,
        wager=f"roll_under/{text}",
        rtp=rtp,
        variant_label="Roll under",
        wager_label=f"Roll under {text}",
        rules=ROLL_UNDER_RULES,
    )


def read_path(path: str) -> Wager[bool] | None:
    kind, *parts = path.split("/")
    if kind != "roll_under" or len(parts) != 2:
        return unrounded.read_path(path)
    rtp, mark = parse_rtp(parts[0]), 100 * parse_number(parts[1].rstrip("% "), "mark")
    if mark.denominator != 1 or not 1 <= mark <= highest_mark(rtp):
        raise OddsError(
            f"The mark {parts[1]} is not offered. Marks run from 0.01 to {highest_mark(rtp) / 100:.2f} in hundredths."
        )
    return roll_under(rtp, int(mark))


def wagers(settings: Settings) -> Iterator[Wager[int] | Wager[bool]]:
    for path, price in ONE_FACE.items():
        settle = wins_if(lambda face: face == 6, path)
        yield Wager(
            path,
            f"One face of a die: {price}",
            equally_likely(FACES),
            settle,
            variant_label="One die",
            wager_label=f"One face, {price}",
        )
    for rtp in settings["rtp"]:
        yield from (roll_under(rtp, mark) for mark in range(1, highest_mark(rtp) + 1))
    yield from unrounded.wagers(settings)


def totals(settings: Settings) -> Iterator[Table]:
    for dice in (1, 2, 3):
        ways = Counter(map(sum, product(FACES, repeat=dice)))
        rows = [{"dice": dice, "total": total, "combinations": n} for total, n in ways.items()]
        yield Table("dice_ways", rows)


def _parse_rtp(value: object) -> Fraction:
    if not highest_mark(rtp := parse_rtp(value)):
        raise OddsError(f"At an rtp of {decimal_text(rtp)} no roll pays more than its stake. Raise it.")
    return rtp


def _parse_results(value: object) -> tuple[int, ...]:
    def parse(results: object) -> int:
        return parse_whole(results, "number of results", unrounded.NOMINAL, unrounded.STAKE_RESULTS)

    return list_of(parse, 2)(value) if value else ()


GAME = table_game(
    "dice",
    "Dice: one face, totals, and every roll-under mark",
    wagers,
    payouts=packaged("dice", "paytable"),
    family="originals",
    tables=totals,
    read_path=read_path,
    defaults=packaged("dice"),
    parsers={"rtp": list_of(_parse_rtp, MAX_SETTINGS), "results": _parse_results},
    draws=lambda options: [unrounded.SEEDED],
    results=unrounded.ROLLS,
)
