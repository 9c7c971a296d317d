"""A plinko board, as a list of buckets and multipliers or as one row. Its chances follow from the number of buckets."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import comb

from oddsdb.core.bets import Outcome
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import is_among
from oddsdb.intake.tables.number_columns import number_columns
from oddsdb.intake.tables.reader import open_table
from oddsdb.intake.tables.rows import Row, RowKind, name_in
from oddsdb.intake.tables.sources import Source, as_file
from oddsdb.intake.tables.table import InputTable, TakeNote
from oddsdb.intake.values.numbers import Cell
from oddsdb.paytables.columns import PROBABILITY, WEIGHT, has_payouts, roles
from oddsdb.paytables.lines import Line, Lines, Paid, grid_nets, read_lines
from oddsdb.paytables.options import Options
from oddsdb.paytables.prizes import read_prize

MAX_BUCKETS = 201
# The cells that may name a board, before its pays.
_MOST_NAMES = 5
# Rows that give other figures for each bucket.
_NO_BOARDS = (*PROBABILITY, *WEIGHT, "return", "rtp", "contribution", "expected value", "ev", "odds")


def _is_pay(cell: Cell) -> bool:
    return bool(re.fullmatch(r"[x×$€£]? ?\d[\d.,' ]*k? ?[x×€]?", str(cell), re.IGNORECASE))


def _is_numbering(cells: Sequence[Cell]) -> bool:
    """From 0, from 1, or from the middle."""
    texts = [str(cell).removeprefix("+") for cell in cells]
    return any(texts == [str(first + n) for n in range(len(texts))] for first in (0, 1, -(len(texts) // 2)))


def _is_board(row: Row) -> bool:
    """It ends in three pays or more, which are not the buckets' numbers."""
    pays = list(filter(_is_pay, row.cells))
    return len(row.cells) > 2 and all(map(_is_pay, row.cells[-3:])) and not _is_numbering(pays)


def _row_kind(row: Row) -> RowKind | None:
    if is_among(str(row.at(0)), _NO_BOARDS):
        return RowKind.SUMMARY
    return RowKind.DATA if _is_board(row) and not row.is_total else None


def _boards_in_rows(table: InputTable, options: Options, note: TakeNote) -> Lines | None:
    """Each row is a board as the game shows it, behind its name if there are several. None for any other table."""
    # Where the header numbers the buckets, the columns before them hold names, even if those are numbers.
    numbered = [n for n, heading in enumerate(table.header) if re.fullmatch(r"[-+−]?\d+", heading)]
    if len(table.header) < 3 or not any(table.header):
        numbered, table = [], replace(table, header=("",) * (MAX_BUCKETS + _MOST_NAMES))
    elif not numbered or not _is_numbering(table.header[numbered[0] :]):
        return None
    if any(len(row.filled) > 2 for row in table.titles):
        # That is the true header, of a table with a row for each bucket.
        return None
    table = table.using(range(len(table.header)), skipped=options.skip_rows)
    rows = list(table.body(note, _row_kind))
    # Buckets that are numbered down the first column have a board in each further column.
    if not rows or not all(map(_is_board, rows)) or (rows[1:] and _is_numbering([row.at(0) for row in rows])):
        return None
    names = [n for n, cell in enumerate(rows[0].cells) if not _is_pay(cell)]
    first = numbered[0] if numbered else max(names, default=-1) + 1
    if rows[1:] and not first:
        return None
    width = max(len(row.cells) for row in rows)
    columns = number_columns(table, rows, range(first, width), options.decimal_mark, note)
    read = {place: column.reader(read_prize) for place, column in columns.items()}
    prizes = {(row.number, n): read[n](row) for row in rows for n in range(first, len(row.cells))}
    nets, stake = grid_nets(table, prizes, options, note)
    lines, named = [], set()
    for row in rows:
        board = [nets[row.number, n] for n in range(first, len(row.cells))]
        if board != board[::-1] and not numbered:
            raise OddsError(
                f"{table.place(row.number)}: the two sides of the board pay differently, so a cell may be no bucket. "
                "Add a row above it that numbers the buckets from 0."
            )
        bet = tuple(map(name_in, row.cells[:first])) if len(rows) > 1 else ()
        if bet in named:
            raise OddsError(f"{table.place(row.number)} has the name of another board. Give each its own.")
        named.add(bet)
        lines += [
            Line(row.number, bet, "", net_units=net, jackpot_share=prizes[row.number, n].jackpot_share)
            for n, net in enumerate(board, first)
        ]
    return Lines(table, lines, stake)


def read_plinko(source: Source, options: Options, note: TakeNote) -> Lines:
    file = as_file(source)
    table = open_table(file, roles(options), options.sheet)
    if not has_payouts(table, options) or _is_board(Row(0, table.header)):
        across = open_table(file, [], options.sheet, _is_board)
        if boards := _boards_in_rows(across, options, note):
            return boards
    return read_lines(table, options, note)


def plinko_outcomes(lines: Sequence[Line], note: TakeNote) -> Paid:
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
    if (nets := [line.net_units for line in lines]) != nets[::-1]:
        note("The two sides of the board pay differently. If only half of it is listed, add the other half.")
    rows = len(lines) - 1
    return [
        (Outcome(f"bucket_{n}", Fraction(comb(rows, n), 2**rows), line.net_units), line)
        for n, line in enumerate(lines)
    ]
