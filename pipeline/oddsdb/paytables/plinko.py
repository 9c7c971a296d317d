"""A plinko table of buckets and multipliers. Its chances follow from the number of buckets."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb

from oddsdb.core.bets import Outcome
from oddsdb.core.errors import OddsError
from oddsdb.paytables.lines import Line

MAX_BUCKETS = 201


def plinko_outcomes(lines: Sequence[Line]) -> list[Outcome]:
    """Buckets stand in the order of their numbers, from 0 or from 1, or else in that of the rows."""
    if not 2 <= len(lines) <= MAX_BUCKETS:
        raise OddsError(f"There are {len(lines):,} buckets. A plinko board has from 2 to {MAX_BUCKETS}.")
    stated = {line.peg_rows for line in lines} - {None}
    if stated and stated != {len(lines) - 1}:
        raise OddsError(
            f"{min(filter(None, stated), default=0)} rows of pegs need one bucket more than that, and there are "
            f"{len(lines)}. List every bucket of one board, and split several boards with --bet-column."
        )
    if lines[0].bucket is not None:
        lines = sorted(lines, key=lambda line: line.bucket or 0)
        first = min(lines[0].bucket or 0, 1)
        for expected, line in enumerate(lines, first):
            if line.bucket != expected:
                raise OddsError(
                    f"Row {line.row} has bucket {line.bucket}, where {expected} is due. List every bucket once, "
                    "and split several boards with --bet-column."
                )
    rows = len(lines) - 1
    return [
        Outcome(f"bucket_{n}", Fraction(comb(rows, n), 2**rows), line.net_units)
        for n, line in enumerate(lines)
    ]
