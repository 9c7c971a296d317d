"""The column of ticket counts that a lottery prints beside its odds."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import words_of
from oddsdb.intake.tables.rows import Row
from oddsdb.intake.values.numbers import Mark, has_currency, read_number

# These count tickets too, but not those of the whole game.
_NOT_THE_WHOLE_GAME = re.compile(
    r"remain|left|claimed|paid|cashed|sold|available|verbleib|uebrig|\brest|offen"
)
# Fewer tickets than this in all would make a column of ranks or matches look like counts.
_FEWEST_TICKETS = 1_000
# Odds rounded to a whole number can be off by half.
_WIDEST_SPREAD = 2


def _counts(rows: Sequence[Row], place: int, mark: Mark | None) -> list[Fraction] | None:
    cells = [row.at(place) for row in rows]
    with suppress(OddsError):
        counts = [Fraction(read_number(cell, mark or ".")) for cell in cells]
        is_money = any(isinstance(cell, str) and has_currency(cell) for cell in cells[:20])
        if not is_money and all(count > 0 and count.denominator == 1 for count in counts):
            return counts
    return None


def ticket_counts(
    headings: Iterable[tuple[int, str]],
    rows: Sequence[Row],
    chances: Sequence[Fraction],
    mark_of: Callable[[int], Mark | None],
) -> list[Fraction] | None:
    """The numbers of the spare column that is most nearly in proportion to the chances, if any is."""
    fits = []
    for place, heading in headings if len(rows) > 1 and all(chances) else ():
        if not _NOT_THE_WHOLE_GAME.search(words_of(heading)) and (
            counts := _counts(rows, place, mark_of(place))
        ):
            totals = [float(count / chance) for count, chance in zip(counts, chances, strict=True)]
            if min(totals) >= _FEWEST_TICKETS and max(totals) <= _WIDEST_SPREAD * min(totals):
                fits.append((max(totals) / min(totals), counts))
    return min(fits)[1] if fits else None
