"""Reads a paytable's file into one typed line per outcome."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import fsum
from typing import NamedTuple, TypeVar

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.layout import Layout, Source, find_layout
from oddsdb.intake.tables.rows import Cell, Row
from oddsdb.intake.values.numbers import Mark, marks_shown
from oddsdb.paytables.captions import captions, says_rounded
from oddsdb.paytables.cells import Chance
from oddsdb.paytables.column_cells import ColumnCells, is_one_in_heading
from oddsdb.paytables.columns import (
    BETS,
    FREQUENCY,
    Columns,
    find_columns,
    roles,
)
from oddsdb.paytables.options import Options
from oddsdb.paytables.outcome_rows import (
    fill_down,
    is_labelled_total,
    require_whole_numbers,
    table_rows,
)
from oddsdb.paytables.prize_stake import PrizeStake, prize_stake
from oddsdb.paytables.prizes import Prize, net_units
from oddsdb.paytables.summaries import Figures, Rules, without_summaries
from oddsdb.paytables.ticket_counts import ticket_counts

MAX_BYTES = 20 * 2**20

Note = Callable[[str], None]
Read = TypeVar("Read")


@dataclass(frozen=True)
class Line:
    """It has a chance, a weight or both; or else picks and hits."""

    row: int
    # Its cells in the bet columns.
    bet: tuple[str, ...]
    name: str
    chance: Chance | None = None
    weight: Fraction | None = None
    picks: int = 0
    hits: int = 0
    net_units: Fraction = Fraction(-1)
    # The number of tickets, where that only checks the chance.
    count: Fraction | None = None
    # The total of the weights, if their heading gives it.
    out_of: Fraction | None = None
    bucket: int | None = None
    peg_rows: int | None = None
    # The headings of the bet columns, if they have any.
    bet_headings: tuple[str, ...] = ()


class Lines(NamedTuple):
    layout: Layout
    lines: list[Line]
    prize_stake: PrizeStake


def _name(cell: Cell) -> str:
    text = f"{cell.normalize():f}" if isinstance(cell, Decimal) else str(cell)
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text).split())[:200]


def _or_none(read: Callable[[], Read]) -> Read | None:
    try:
        return read()
    except OddsError:
        return None


def _keno_levels(layout: Layout, columns: Columns, rows: list[Row], note: Note) -> tuple[int, ...]:
    """The one further column that tells apart rows with the same picks and hits, if there is just one."""

    def is_key(*more: int) -> bool:
        places = (columns.picks or 0, columns.hits or 0, *more)
        return len({tuple(row.at(place) for place in places) for row in rows}) == len(rows)

    spare = [n for n in range(len(layout.header)) if n not in columns.numbers]
    names = [n for n in spare if 2 * len({row.at(n) for row in rows}) <= len(rows) and is_key(n)]
    if is_key() or len(names) != 1:
        return ()
    for row in rows:
        layout.require_no_error(row.number, names[0], row.at(names[0]))
    note(f"{layout}: each {layout.header[names[0]]!r} is a paytable of its own, as with --bet-column.")
    return (names[0],)


def _likely_bet_columns(layout: Layout, columns: Columns, rows: list[Row]) -> tuple[int, ...]:
    """Columns that are headed like Risk or Bet, and part the rows into groups."""
    return tuple(
        place
        for place in Role("", "", BETS).matches(layout.header)
        if place not in columns.numbers and 1 < len({row.at(place) for row in rows} - {""}) < len(rows)
    )


def _note_several_bets(layout: Layout, columns: Columns, rows: list[Row], note: Note) -> None:
    """Weights have no sum to miss, so nothing else shows that several bets were priced as one."""
    for place in _likely_bet_columns(layout, columns, rows):
        heading = layout.header[place]
        note(f"{layout}: all rows are priced as one bet. For one bet per {heading!r}, use --bet-column.")


def _with_frequency_settled(layout: Layout, columns: Columns, rows: list[Row], options: Options) -> Columns:
    """A column headed Frequency holds weights if they are all whole numbers, and else chances."""
    place = columns.probability
    if (
        place is None
        or options.probability_column
        or not Role("", "", FREQUENCY).matches([layout.header[place]])
    ):
        return columns
    heading, counts = layout.header[place], (row.at(place) for row in rows if not is_labelled_total(row))
    is_count = all(re.fullmatch(r"\d+|[1-9]\d{0,2}([,. ']\d{3})+", str(cell)) for cell in counts)
    if not is_count or "%" in heading or is_one_in_heading(heading):
        return columns
    return replace(columns, probability=None, weight=place if columns.weight is None else columns.weight)


def _figures(rows: list[Row], columns: Columns, cells: ColumnCells) -> Iterator[Figures]:
    bet: tuple[str, ...] = ()
    is_net = columns.basis == "to-one"
    for row in rows:
        weight = _or_none(partial(cells.read, row, "weight"))
        chance = None if columns.weight is not None else _or_none(partial(cells.read, row, "probability"))
        amount = chance.value if chance else weight
        prize: Prize | None = _or_none(partial(cells.read, row, "payout"))
        # A cell such as x2.5 has been read as net units, and is put back as its column prints them.
        printed = None if prize is None else prize.number + (not prize.is_bare and not is_net)
        if any(labels := tuple(_name(row.at(place)).casefold() for place in columns.bets)):
            bet = labels
        yield Figures(
            row.number,
            bet,
            "" if columns.outcome is None else _name(row.at(columns.outcome)),
            amount=None if amount is None else float(amount),
            payout=None if prize is None or printed is None or prize.is_word_for_loss else float(printed),
            loses=printed is not None and (printed == -1 or (printed == 0 and not is_net)),
            has_no_payout=row.at(columns.payout) == "",
            is_labelled_total=is_labelled_total(row),
        )


def _figures_by_bet(layout: Layout, columns: Columns, rows: list[Row], cells: ColumnCells) -> list[Figures]:
    """Groups that each have a loss are bets even without --bet-column, so a second loss is not taken for a total."""
    if not columns.bets and (likely := _likely_bet_columns(layout, columns, rows)):
        grouped = list(_figures(rows, replace(columns, bets=likely), cells))
        if {row.bet for row in grouped if row.loses} == {row.bet for row in grouped if not row.loses}:
            return grouped
    return list(_figures(rows, columns, cells))


def _with_counts(
    layout: Layout, columns: Columns, rows: list[Row], lines: list[Line], options: Options
) -> list[Line]:
    """Ticket counts beside the chances check them, and take their place where their total is known."""
    if columns.probability is None or columns.weight is not None:
        return (
            [replace(line, count=line.weight) for line in lines] if columns.probability is not None else lines
        )
    spare = [
        (n, heading) for n, heading in enumerate(layout.header) if n not in (*columns.numbers, *columns.bets)
    ]

    def mark_of(place: int) -> Mark | None:
        shown = marks_shown(row.at(n) for row in rows for n in (place, *columns.numbers))
        return options.decimal_mark or (shown.pop() if len(shown) == 1 else None)

    chances = [line.chance.value for line in lines if line.chance]
    counts = None if columns.bets else ticket_counts(spare, rows, chances, mark_of)
    if not counts and options.total_weight:
        raise OddsError(
            f"{layout} has no weights for --total-weight. Name their column with --weight-column."
        )
    if not counts:
        return lines
    lists_every_ticket = not options.rest_loses and any(line.net_units == -1 for line in lines)
    is_weight = bool(options.total_weight) or (lists_every_ticket and not options.probability_column)
    return [
        replace(line, count=n, weight=n if is_weight else None) for line, n in zip(lines, counts, strict=True)
    ]


def _as_captioned(texts: list[str], lines: list[Line]) -> list[Line]:
    """A title or a footnote may say that the chances are rounded."""
    hit_chance = fsum(float(line.chance.value) for line in lines if line.chance and line.net_units > -1)
    if not hit_chance or not says_rounded(texts, hit_chance):
        return lines
    return [
        replace(line, chance=replace(line.chance, looks_rounded=True))
        if line.chance and line.chance.printed
        else line
        for line in lines
    ]


def read_lines(path: Source, options: Options, note: Note) -> Lines:
    layout = find_layout(path, list(roles(options).values()), MAX_BYTES, options.sheet)
    columns = find_columns(layout, options)
    used = [*columns.bets, columns.outcome, *columns.numbers]
    layout = layout.using(used, summed=[columns.probability, columns.weight])
    rows = table_rows(layout, note, options.skip_rows)
    require_whole_numbers(rows, columns.numbers, layout)
    columns = _with_frequency_settled(layout, columns, rows, options)
    cells = ColumnCells(layout, columns, rows, options, note)

    whole = options.total_weight or cells.out_of if columns.weight is not None else options.rest_loses
    rules = Rules(
        layout,
        columns.weight is not None,
        float(whole or 0) or None,
        [float(stake) for stake in (1, options.prizes_for, options.stake, *options.played.stakes) if stake],
        options.outcome_rows,
        note,
    )
    outcomes = set(without_summaries(_figures_by_bet(layout, columns, rows, cells), rules))
    if not (rows := [row for row in rows if row.number in outcomes]):
        raise OddsError(f"{layout} has a header and no outcomes. Add a row for each.")
    rows = fill_down(
        rows, [*columns.bets, *(n for n in (columns.picks, columns.peg_rows) if n is not None)], layout, note
    )
    bets = columns.bets or (_keno_levels(layout, columns, rows, note) if options.keno else ())
    if (
        columns.peg_rows is not None
        and columns.peg_rows not in bets
        and len({_name(row.at(columns.peg_rows)) for row in rows}) > 1
    ):
        # Boards of different heights are always different bets.
        bets = (columns.peg_rows, *bets)
    if options.plinko and columns.bucket is None and not bets:
        # Nothing else would show where one board ends.
        for place in _likely_bet_columns(layout, columns, rows):
            raise OddsError(
                f"{layout} seems to hold one board per {layout.header[place]!r}. "
                "Split it with --bet-column, or number the buckets in a column 'bucket'."
            )
    if not columns.bets and (options.plinko or (columns.weight is not None and columns.probability is None)):
        _note_several_bets(layout, columns, rows, note)

    def chance_of(row: Row) -> Chance | None:
        """Beside a weight it may be left out, as a lottery does for its losing tickets."""
        is_left_out = columns.weight is not None and row.at(columns.probability or 0) in ("", "-")
        chance: Chance | None = None if is_left_out else cells.read(row, "probability")
        return chance

    prizes: dict[int, Prize] = {row.number: cells.read(row, "payout") for row in rows}
    heading, texts = layout.header[columns.payout], captions(layout)
    stake = prize_stake(prizes.values(), options, f"{layout}, column {heading!r}", heading, texts)
    nets = net_units(prizes, columns.basis, stake.amount, lambda row: layout.place(row, columns.payout), note)
    lines = [
        Line(
            row.number,
            tuple(_name(row.at(place)) for place in bets),
            "" if columns.outcome is None else _name(row.at(columns.outcome)),
            chance_of(row),
            cells.read(row, "weight"),
            cells.read(row, "picks") or 0,
            cells.read(row, "hits") or 0,
            nets[row.number],
            out_of=cells.out_of,
            bucket=cells.read(row, "bucket"),
            peg_rows=cells.read(row, "peg_rows"),
            bet_headings=tuple(_name(layout.header[place]) for place in bets),
        )
        for row in rows
    ]
    return Lines(layout, _as_captioned(texts, _with_counts(layout, columns, rows, lines, options)), stake)
