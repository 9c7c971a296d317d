"""Dice with unrounded payouts. Ids are `dice/<results>/<rtp>/<over or under>/<mark>`.

The number runs from 0.00 to 99.99 in 10,000 results, or to 100.00 in 10,001, and must be strictly over or under the
mark. The id of a band ends in `between/<mark>/<mark>`. It takes in its lower mark and not its upper.
A win pays rtp / its nominal chance, which counts the winning results out of 10,000.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from oddsdb.core.arrays import Array
from oddsdb.core.decimals import decimal_text, percent_text
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Settings
from oddsdb.core.seeds import Results, SeedDraw
from oddsdb.core.wagers import LOSE, OPEN, Draw, Wager
from oddsdb.equipment.schemes import STAKE
from oddsdb.equipment.targets import hundredths_text, multiplier_text
from oddsdb.intake.values.typed import parse_number, parse_rtp

NOMINAL, STAKE_RESULTS = 10_000, 10_001
SIDES = ("under", "over")
# There are fifty million bands, so they are only priced on demand.
BAND = "between"
FEATURED_WINNERS = (100, 1_000, 2_500, 4_950, 7_500, 9_000)

ROLLS = Results("roll", decimals=2, highest=100)
SEEDED = SeedDraw(STAKE, 1, lambda numbers: multiplier_text(int(numbers[0] * STAKE_RESULTS)))


def _winners(results: int, side: str, marks: Sequence[int]) -> range:
    """The numbers that win. They and the marks are in hundredths."""
    if side == BAND:
        return range(*marks)
    return range(marks[0]) if side == "under" else range(marks[0] + 1, results)


def _is_offered(rtp: Fraction, winners: range) -> bool:
    """A win must pay more than the stake."""
    return 0 < len(winners) < rtp * NOMINAL


def roll(results: int, rtp: Fraction, side: str, *marks: int) -> Wager[bool]:
    """A band has two marks, and the other sides one."""
    winners, texts = _winners(results, side, marks), list(map(hundredths_text, marks))
    wager, words = "/".join([side, *texts]), f"{side} {' and '.join(texts)}"

    def wins(rolled: Array) -> Array:
        return ((winners.start <= rolled) & (rolled < winners.stop)).astype(int)

    def settled(rolled: Array) -> Array:
        import numpy as np

        # The odds are the same whichever end of a band wins, so an honest game may take either.
        return np.where(np.isin(rolled, marks), OPEN, wins(rolled)) if side == BAND else wins(rolled)

    def replayed(numbers: Array) -> Array:
        return settled((numbers[:, 0] * results).astype(int))

    draw = Draw(
        (False, True),
        lambda: (results - len(winners), len(winners)),
        lambda rng, rounds: wins((rng.random(rounds) * results).astype(int)),
        (SEEDED, replayed) if results == STAKE_RESULTS else None,
        settled,
    )
    return Wager(
        f"{results}/{decimal_text(rtp)}/{wager}",
        f"Dice of {results:,} results: {words} ({percent_text(rtp)})",
        draw,
        lambda has_won, pays: ("win", rtp * NOMINAL / len(winners) - 1) if has_won else LOSE,
        is_featured=side == "under" and len(winners) in FEATURED_WINNERS,
        variant=f"{results}_results",
        wager=wager,
        rtp=rtp,
        variant_label=f"{results:,} results",
        wager_label=f"Roll {words}",
        rules=f"A number from 0.00 to {hundredths_text(results - 1)} is drawn, and "
        f"{'the lower mark wins but not the upper' if side == BAND else 'the mark itself loses'}. "
        "A win pays the RTP divided by its chance counted out of 10,000, not rounded.",
    )


def read_path(path: str) -> Wager[bool] | None:
    parts = path.split("/")
    if len(parts) < 3 or parts[0] not in (str(NOMINAL), str(STAKE_RESULTS)):
        return None
    results, side, texts = int(parts[0]), parts[2], parts[3:]
    if side == BAND and len(texts) != 2:
        raise OddsError("A band has two marks, like between/20.00/70.00.")
    if side != BAND and (side not in SIDES or len(texts) != 1):
        return None
    rtp, typed = parse_rtp(parts[1]), [100 * parse_number(text.rstrip("% "), "mark") for text in texts]
    marks = [int(mark) for mark in typed if mark.denominator == 1 and 0 <= mark <= NOMINAL]
    if marks != typed or not _is_offered(rtp, _winners(results, side, marks)):
        order = ", the lower first" if side == BAND else ""
        raise OddsError(
            f"{side.title()} {' and '.join(texts)} is not offered. Marks run from 0 to 100 in hundredths{order}. "
            "The bet must be able to win, and pay more than the stake."
        )
    return roll(results, rtp, side, *marks)


def wagers(settings: Settings) -> Iterator[Wager[bool]]:
    for results in settings["results"]:
        for rtp in settings["rtp"]:
            for side in SIDES:
                marks = (mark for mark in range(results) if _is_offered(rtp, _winners(results, side, [mark])))
                yield from (roll(results, rtp, side, mark) for mark in marks)
