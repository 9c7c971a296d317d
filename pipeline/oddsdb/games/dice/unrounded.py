"""Dice with unrounded payouts. Ids are `dice/<results>/<rtp>/<over or under>/<mark>`.

The number runs from 0.00 to 99.99 in 10,000 results, or to 100.00 in 10,001, and must be strictly over or under the
mark. A win pays rtp / its nominal chance, which counts the winning results out of 10,000.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from oddsdb.core.decimals import decimal_text, percent_text
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Settings
from oddsdb.core.seeds import SeedDraw
from oddsdb.core.wagers import LOSE, Draw, Wager
from oddsdb.equipment.schemes import STAKE
from oddsdb.equipment.targets import multiplier_text
from oddsdb.intake.values.typed import parse_number, parse_rtp

NOMINAL, STAKE_RESULTS = 10_000, 10_001
SIDES = ("under", "over")
FEATURED_WINNERS = (100, 1_000, 2_500, 4_950, 7_500, 9_000)

SEEDED = SeedDraw(STAKE, 1, lambda numbers: multiplier_text(int(numbers[0] * STAKE_RESULTS)))


def _winners(results: int, side: str, mark: int) -> int:
    return mark if side == "under" else results - 1 - mark


def _is_offered(rtp: Fraction, winners: int) -> bool:
    """A win must pay more than the stake."""
    return 0 < winners < rtp * NOMINAL


def roll(results: int, rtp: Fraction, side: str, mark: int) -> Wager[bool]:
    """`mark` is in hundredths."""
    winners, text = _winners(results, side, mark), f"{mark // 100}.{mark % 100:02d}"

    def wins(numbers: Any) -> Any:
        rolled = (numbers[:, 0] * results).astype(int)
        return (rolled < mark if side == "under" else rolled > mark).astype(int)

    draw = Draw(
        (False, True),
        lambda: (results - winners, winners),
        lambda rng, rounds: wins(rng.random((rounds, 1))),
        (SEEDED, wins) if results == STAKE_RESULTS else None,
    )
    return Wager(
        f"{results}/{decimal_text(rtp)}/{side}/{text}",
        f"Dice of {results:,} results: {side} {text} ({percent_text(rtp)})",
        draw,
        lambda has_won, pays: ("win", rtp * NOMINAL / winners - 1) if has_won else LOSE,
        is_featured=side == "under" and winners in FEATURED_WINNERS,
        variant=f"{results}_results",
        wager=f"{side}/{text}",
        rtp=rtp,
        variant_label=f"{results:,} results",
        wager_label=f"Roll {side} {text}",
    )


def read_path(path: str) -> Wager[bool] | None:
    parts = path.split("/")
    if len(parts) != 4 or parts[0] not in (str(NOMINAL), str(STAKE_RESULTS)) or parts[2] not in SIDES:
        return None
    results, rtp, mark = int(parts[0]), parse_rtp(parts[1]), 100 * parse_number(parts[3].rstrip("% "), "mark")
    if mark.denominator != 1 or not _is_offered(rtp, _winners(results, parts[2], int(mark))):
        raise OddsError(
            f"{parts[2].title()} {parts[3]} is not offered. "
            "A mark is in hundredths, can win, and pays more than the stake."
        )
    return roll(results, rtp, parts[2], int(mark))


def wagers(settings: Settings) -> Iterator[Wager[bool]]:
    for results in settings["results"]:
        for rtp in settings["rtp"]:
            for side in SIDES:
                marks = (mark for mark in range(results) if _is_offered(rtp, _winners(results, side, mark)))
                yield from (roll(results, rtp, side, mark) for mark in marks)
