"""Which rows of a paytable are outcomes, and which columns tell its bets apart."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import is_among
from oddsdb.intake.tables.rows import Row, RowKind, is_total, name_in
from oddsdb.intake.tables.table import InputTable, TakeNote
from oddsdb.paytables.chance_cells import Chance
from oddsdb.paytables.columns import BETS, Columns
from oddsdb.paytables.options import Options
from oddsdb.paytables.summaries import Figures, TableFacts, without_summaries

# For each role of `Columns.numbers`, what reads a row's cell.
Readers = dict[str, Callable[[Row], Any]]


def or_none(read: Callable[[Row], Any] | None, row: Row) -> Any:
    try:
        return read(row) if read else None
    except OddsError:
        return None


def candidate_rows(table: InputTable, columns: Columns, options: Options, note: TakeNote) -> list[Row]:
    """The outcomes, and the summaries whose figures are yet to bear their labels out."""

    def own_kind(row: Row) -> RowKind | None:
        is_labelled = row.is_summary and (row.is_total or _has_all_figures(row, columns))
        is_kept = is_labelled or row.number in options.outcome_rows
        return RowKind.DATA if is_kept and not table.repeats_header(row) else None

    rows = list(table.body(note, own_kind, has_margin=True))
    places = columns.numbers.values()
    # An unquoted 5,000 falls into two cells, and the second goes unnoticed in a column of remarks.
    for place in (n for n in places if table.delimiter == "," and n + 1 not in places):
        beside = [row for row in rows if re.match(r"\d", str(row.at(place + 1)))]
        is_split = all(re.fullmatch(r"\d{3}(\.\d+)?", str(row.at(place + 1))) for row in beside)
        if is_split and 0 < len(beside) < len(rows):
            row = beside[0]
            raise OddsError(
                f"{table.place(row.number, place)}: {row.at(place)},{row.at(place + 1)} could be one number or two "
                "cells. Put quotes around the number, or empty the next cell."
            )
    return rows


def _has_all_figures(row: Row, columns: Columns) -> bool:
    """Of a weight and a probability, either will do."""
    empty = {name for name, place in columns.numbers.items() if row.at(place) == ""}
    has_both = {"weight", "probability"} <= columns.numbers.keys()
    return not empty or (has_both and empty in ({"weight"}, {"probability"}))


def _headed_like_bets(table: InputTable) -> list[int]:
    return [n for n, heading in enumerate(table.header) if is_among(heading, BETS)]


def _likely_bet_columns(table: InputTable, columns: Columns, rows: list[Row]) -> tuple[int, ...]:
    """Columns that are headed like Risk or Bet, and part the rows into groups."""
    spare = (n for n in _headed_like_bets(table) if n not in columns.numbers.values())
    return tuple(n for n in spare if 1 < len({row.at(n) for row in rows} - {""}) < len(rows))


def _figures(rows: list[Row], columns: Columns, read: Readers, bet_names: set[int]) -> Iterator[Figures]:
    """`bet_names` are the columns that may name a bet. Beside Low and High, Average is such a name."""
    bet: tuple[str, ...] = ()
    label: Literal["total", "average"] | None
    is_net = columns.basis == "to-one"
    names = Counter(row.at(place) for row in rows for place in bet_names)
    for row in rows:
        amount = or_none(read.get("weight", read.get("probability")), row)
        amount = amount.value if isinstance(amount, Chance) else amount
        printed = None
        if (prize := or_none(read["payout"], row)) and not prize.jackpot_share:
            # A cell such as x2.5 has been read as net units, and is put back as its column prints them.
            printed = prize.number if prize.is_bare or is_net else prize.number + 1
        if any(labels := tuple(name_in(row.at(place)).casefold() for place in columns.bets)):
            bet = labels
        name = "" if columns.outcome is None else name_in(row.at(columns.outcome))
        times_named = names[row.filled[0]] if _has_all_figures(row, columns) else 0
        if row.is_total:
            # A bet that is called Total has outcomes with names of their own.
            label = None if times_named > 1 and name and not is_total(name) else "total"
        else:
            label = "average" if row.is_summary and not times_named else None
        yield Figures(
            row.number,
            bet,
            name,
            amount=None if amount is None else float(amount),
            payout=None if printed is None or prize.is_word_for_loss else float(printed),
            loses=printed == -1 or (printed == 0 and not is_net),
            has_no_payout=row.at(columns.numbers["payout"]) == "",
            label=label,
        )


def outcome_rows(rows: list[Row], columns: Columns, read: Readers, facts: TableFacts) -> list[Row]:
    """Those of the `candidate_rows` that are no summaries."""
    names = {*columns.bets, *_headed_like_bets(facts.table)}
    figures = list(_figures(rows, columns, read, names))
    if not columns.bets and (likely := _likely_bet_columns(facts.table, columns, rows)):
        # Groups that each have a loss are bets even without --bet-column, so a second loss is no total.
        grouped = list(_figures(rows, replace(columns, bets=likely), read, names))
        if {row.bet for row in grouped if row.loses} == {row.bet for row in grouped if not row.loses}:
            figures = grouped
    if not (outcomes := without_summaries(figures, facts)):
        raise OddsError(f"{facts.table} has a header and no outcomes. Add a row for each.")
    return [row for row in rows if row.number in outcomes]


def filled_down(table: InputTable, rows: list[Row], places: Sequence[int], note: TakeNote) -> list[Row]:
    """Merged cells leave a name in a bet's first row only."""
    filled = [[row.at(n) for n in range(max(len(table.header), len(row.cells)))] for row in rows]
    for place in dict.fromkeys(places):
        gaps = [n for n, cells in enumerate(filled) if cells[place] == ""]
        if gaps and gaps[0] == 0:
            raise OddsError(f"{table.place(rows[0].number, place)}: The cell is empty. Name the bet.")
        if gaps:
            note(
                f"{table.place(rows[gaps[0]].number, place)}: empty cells in this column take the value above them."
            )
        for n in gaps:
            filled[n][place] = filled[n - 1][place]
    return [Row(row.number, tuple(cells)) for row, cells in zip(rows, filled, strict=True)]


def _keno_levels(table: InputTable, columns: Columns, rows: list[Row], note: TakeNote) -> tuple[int, ...]:
    """The one further column that tells apart rows with the same picks and hits, if there is just one."""
    counts = [place for name, place in columns.numbers.items() if name != "payout"]

    def is_key(*more: int) -> bool:
        return len({tuple(map(row.at, (*counts, *more))) for row in rows}) == len(rows)

    spare = [n for n in range(len(table.header)) if n not in columns.numbers.values()]
    names = [n for n in spare if 2 * len({row.at(n) for row in rows}) <= len(rows) and is_key(n)]
    if is_key() or len(names) != 1:
        return ()
    for row in rows:
        table.require_no_error(row.number, names[0], row.at(names[0]))
    note(f"{table}: each {table.header[names[0]]!r} is a paytable of its own, as with --bet-column.")
    return (names[0],)


def bet_columns(
    table: InputTable, columns: Columns, rows: list[Row], options: Options, note: TakeNote
) -> tuple[int, ...]:
    """The columns that tell the file's bets apart."""
    if options.keno:
        return columns.bets or _keno_levels(table, columns, rows, note)
    bets, height = columns.bets, columns.numbers.get("peg_rows")
    if height is not None and height not in bets and len({name_in(row.at(height)) for row in rows}) > 1:
        # Boards of different heights are always different bets.
        bets = (height, *bets)
    # Probabilities of several bets would miss their sum. Nothing else shows that they were priced as one.
    if not columns.bets and "probability" not in columns.numbers:
        for heading in (table.header[n] for n in _likely_bet_columns(table, columns, rows)):
            if options.plinko and "bucket" not in columns.numbers and not bets:
                raise OddsError(
                    f"{table} seems to hold one board per {heading!r}. "
                    "Split it with --bet-column, or number the buckets in a column 'bucket'."
                )
            note(f"{table}: all rows are priced as one bet. For one bet per {heading!r}, use --bet-column.")
    return bets
