"""Merged cells. A worksheet keeps their value in the top left cell, and leaves the others empty."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.rows import Row
from oddsdb.intake.values.numbers import Cell


@dataclass(frozen=True)
class Merge:
    """Row numbers, and places in a row."""

    rows: range
    columns: range


def with_merges(
    rows: Iterable[Row], merges: Iterable[Merge]
) -> Iterator[tuple[Row, list[tuple[Merge, Cell]]]]:
    """Each row, and the merged cells that cover it with their values. Empty ones are left out."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.rows.start].append(merge)
    covering: list[tuple[Merge, Cell]] = []
    for row in rows:
        covering = [(merge, value) for merge, value in covering if row.number in merge.rows]
        begun = ((merge, row.at(merge.columns.start)) for merge in starting.get(row.number, ()))
        covering += [(merge, value) for merge, value in begun if value != ""]
        yield row, covering


def two_row_header(upper: Row, lower: Row, merges: Sequence[Merge], roles: Sequence[Role]) -> tuple[str, ...]:
    """One heading for each column. `merges` start in the upper row.

    Under `Pays`, `to 1` gives `Pays to 1`. Under `Chance`, `Weight` gives `Weight`, and `%` gives `Chance (%)`.
    """

    def is_known(heading: str) -> bool:
        return any(role.matches([heading]) for role in roles)

    width = max(len(upper.cells), len(lower.cells))
    source = {column: merge.columns.start for merge in merges for column in merge.columns}
    repeats = Counter(lower.cells)

    def heading(column: int) -> str:
        if not (below := str(lower.at(column))):
            return str(upper.at(column))
        if not (above := str(upper.at(source.get(column, column)))):
            return below
        if any(sign.isalnum() for sign in below) and is_known(joined := f"{above} {below}"):
            return joined
        if not is_known(below):
            return f"{above} ({below})"
        # The upper heading tells twins apart, and may carry the unit.
        has_unit = any(sign in "%‰" or sign.isdigit() for sign in above)
        return f"{below} ({above})" if repeats[below] > 1 or has_unit else below

    return tuple(heading(column)[:200] for column in range(width))
