"""A lookup table as one bet. A slot's maths hands over such a table: an id, a weight and a payout for every round.

Polars adds up the lines of plain digits, all at once. Any other line is read like a row of any table.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain, islice
from typing import NamedTuple

import polars as pl

from oddsdb.core.bets import LUMP, Bet, Method, Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.equipment.lumping import GRID, lumped, payout_bands
from oddsdb.equipment.own_game import TOP_PRIZE, Banded, OwnGame, TopPrize, Unlumped
from oddsdb.intake.tables.headers import Role, listed
from oddsdb.intake.tables.number_columns import ReadNumber, number_columns
from oddsdb.intake.tables.reader import open_table
from oddsdb.intake.tables.rows import Row, RowKind, cell_text, trimmed
from oddsdb.intake.tables.sources import Source, name_of
from oddsdb.intake.tables.table import InputTable, TakeNote
from oddsdb.intake.values.numbers import Cell
from oddsdb.intake.values.payouts import MAX_PAYOUT
from oddsdb.paytables.options import Options

MAX_ROWS = 2_000_000
MAX_BYTES = 2**28
MAX_WEIGHT = 10**60
# Payouts are in hundredths of the stake, and include it.
STAKE = 100
# The most payouts that a PAR sheet or a database lists. Risk is solved over all of them.
MAX_LISTED = 5_000

_WEIGHT = listed("weight, weights, probability, round probability, count, frequency, gewicht")
_PAYOUT = listed("payout, payouts, payout multiplier, multiplier, pay, pays, win, auszahlung, gewinn")
# This many rows show the decimal marks.
_SAMPLE_ROWS = 1_000
# Two million weights of 31 digits add up within 128 bits. A payout of 14 digits is within MAX_PAYOUT.
_PLAIN_WEIGHT, _PLAIN_PAYOUT = r"[0-9]{1,31}(?:\.0)?", r"[0-9]{1,14}(?:\.0)?"
# An id has a digit, which tells a round from a totals row.
_PLAIN_ID, _PLAIN_TEXT = r"[A-Za-z_-]*[0-9][0-9A-Za-z_.-]*", r"[0-9A-Za-z_.-]*"
# No unit: $5 or 5x is not a number of hundredths.
_BARE_NUMBER = re.compile(r"[-+]?[\d.,'’_\s]+(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Weights:
    """The weight of each payout, in two parts that may share payouts. No weight is 0."""

    # `payout` and `weight`, from the plain lines.
    plain: pl.DataFrame
    others: Counter[int]
    is_rounded: bool

    @cached_property
    def total(self) -> int:
        return int(self.plain["weight"].sum()) + self.others.total()

    def by_payout(self) -> Counter[int]:
        weights = Counter(dict(self.plain.iter_rows()))
        weights.update(self.others)
        return weights

    def as_doubles(self) -> pl.DataFrame:
        plain = self.plain.cast(pl.Float64)
        others = [(float(payout), float(weight)) for payout, weight in self.others.items()]
        return pl.concat([plain, pl.DataFrame(others, plain.schema, orient="row")])


class _Columns(NamedTuple):
    round_id: int | None = 0
    weight: int = 1
    payout: int = 2


def _is_round(row: Row) -> bool:
    numbers = sum(bool(_BARE_NUMBER.fullmatch(str(cell))) for cell in row.cells)
    return numbers > 1 or (numbers == 1 and len(row.filled) > 2)


def _find_columns(source: Source, options: Options, note: TakeNote) -> tuple[InputTable, _Columns]:
    roles = [
        Role("weight", "--weight-column", _WEIGHT, options.weight_column),
        Role("payout", "--multiplier-column", _PAYOUT, options.multiplier_column),
    ]
    table = open_table(source, roles, options.sheet, _is_round, MAX_BYTES)
    # Rounds may stand above a header that is only repeated, as in two files joined.
    first = next(filter(_is_round, table.first_rows), None)
    if first and 0 < first.number < table.header_row:
        table = table.starting_at(first)
    elif first and len(table.header) < 3 and not any(role.matches(table.header) for role in roles):
        table = table.starting_at(first, narrowest_header=3)
    for title in reversed(table.titles):
        note(f"{table}: {title.text[:60]!r} is read as a title, and is left out.")
    if not any(table.header):
        if options.weight_column or options.multiplier_column:
            raise OddsError(f"{table} has no header to name a column by. Order them: id, weight, payout.")
        # A worksheet may have a title further left than the table.
        indents = (len(row.cells) - len(row.filled) for row in table.sample() if _is_round(row))
        margin = min(indents, default=0) if table.worksheet else 0
        return replace(table, header=("",) * (margin + 3)), _Columns(margin, margin + 1, margin + 2)
    if len(found := table.claim(roles)) == 2:
        places = (n for n, heading in enumerate(table.header) if heading or not table.worksheet)
        spare = (n for n in places if n not in found.values())
        return table, _Columns(next(spare, None), **found)
    if len(table.header) != 3 or found.get("weight", 1) != 1 or found.get("payout", 2) != 2:
        raise OddsError(
            f"{table}: cannot tell the weights and the payouts among {', '.join(map(repr, table.header[:12]))}. "
            "Name them with --weight-column and --multiplier-column."
        )
    note(
        f"{table}: {table.header[1]!r} is read as the weight, and {table.header[2]!r} as the payout in hundredths."
    )
    return table, _Columns()


def _too_long(table: InputTable) -> OddsError:
    return OddsError(
        f"{table} has more than the limit of {MAX_ROWS:,} rows. Merge rows with the same payout."
    )


def _lines(table: InputTable) -> tuple[pl.DataFrame, str]:
    """Each `line` below the header that is not blank, with its `row`, and what parts its cells."""
    if table.file and table.delimiter:
        with table.file.text() as file:
            text, first_row = file.read(), 1
    elif table.frame is not None and table.header_row >= 0:
        text, first_row = table.frame.write_csv(separator="\t", include_header=False), 1
    else:
        rows = {row.number: "\t".join(" ".join(str(c).split()) for c in row.cells) for row in table.rows()}
        text, first_row = "\n".join(rows.get(n, "") for n in range(max(rows, default=0) + 1)), 0
    # Some programs write a blank line after every row.
    if text.count("\n") > 2 * (MAX_ROWS + table.header_row + 1):
        raise _too_long(table)
    lines = pl.Series("line", [text]).str.split("\n").explode().to_frame().with_row_index("row", first_row)
    lines = lines.slice(table.header_row + 1 - first_row)
    lines = lines.filter(pl.col("line").str.strip_chars_start("\t;|, \x1a") != "")
    if lines.height > MAX_ROWS:
        raise _too_long(table)
    if table.skipped:
        lines = lines.filter(~pl.col("row").is_in(table.skipped))
    return lines, table.delimiter or "\t"


def _plain_line(width: int, columns: _Columns, delimiter: str) -> str:
    """The pattern of a line that needs no more reading than a split and a cast."""
    kinds = {columns.round_id: _PLAIN_ID, columns.weight: _PLAIN_WEIGHT, columns.payout: _PLAIN_PAYOUT}
    gap, padding = f"[{delimiter}]", "" if delimiter == " " else " *"
    cells = (kinds.get(place, _PLAIN_TEXT) for place in range(width))
    return "^" + gap.join(f'{padding}(?:{cell}|"{cell}"){padding}' for cell in cells) + f"{gap}*$"


def _plain_rows(lines: pl.DataFrame, width: int, columns: _Columns, delimiter: str) -> pl.DataFrame:
    def cell(place: int) -> pl.Expr:
        return pl.col("cells").struct[place].str.strip_chars(' "').str.strip_suffix(".0")

    return lines.select("row", cells=pl.col("line").str.split_exact(delimiter, width - 1)).select(
        round_id=pl.col("row") if columns.round_id is None else cell(columns.round_id),
        weight=cell(columns.weight).cast(pl.Int128),
        payout=cell(columns.payout).cast(pl.Int64),
    )


def _whole(cell: Cell, read: ReadNumber, what: str, most: int) -> Decimal:
    if cell == "":
        raise OddsError(f"The {what} is empty. Fill it in.")
    number = read(cell) if _BARE_NUMBER.fullmatch(text := str(cell)) else None
    if number is None or number < 0 or number != number.to_integral_value():
        cure = "Write it in hundredths: 250 for 2.5 times the stake." if what == "payout" else "Correct it."
        raise OddsError(f"The {what} {text[:60]!r} is not a whole number from 0. {cure}")
    if number > most:
        raise OddsError(f"The {what} {text[:60]!r} is past the limit of {most:.0e}.")
    return number


def _as_rows(table: InputTable, lines: pl.DataFrame, delimiter: str) -> Iterator[Row]:
    for number, line in lines.iter_rows():
        (cells,) = csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True)
        if (row := table.checked(trimmed(number, list(map(cell_text, cells))))).cells:
            yield row


def _other_rows(
    table: InputTable, rows: Iterator[Row], columns: _Columns, options: Options, note: TakeNote
) -> tuple[Counter[int], list[str], int | None]:
    """The weight of each payout, the ids, and the first row with an exponent, which stands for dropped digits."""
    first = list(islice(rows, _SAMPLE_ROWS))
    numbers = number_columns(table, first, (columns.weight, columns.payout), options.decimal_mark, note)
    read_weight = numbers[columns.weight].reader(partial(_whole, what="weight", most=MAX_WEIGHT))
    read_payout = numbers[columns.payout].reader(partial(_whole, what="payout", most=MAX_PAYOUT * STAKE))
    weights, ids, first_rounded = Counter[int](), [], None
    for row in chain(first, rows):
        ids.append(str(row.number if columns.round_id is None else row.at(columns.round_id)))
        if len(row.cells) > len(table.header):
            raise OddsError(
                f"{table.place(row.number)} has a cell past the id, weight and payout. Remove it."
            )
        if not re.search(r"\d", ids[-1]):
            raise OddsError(
                f"{table.place(row.number)}: the id {ids[-1][:60]!r} has no number. Number the row, or if it is "
                f"no round, add --skip-row {row.number}."
            )
        weight, payout = read_weight(row), read_payout(row)
        if not first_rounded and any(int(number.as_tuple().exponent) > 0 for number in (weight, payout)):
            first_rounded = row.number
        weights[int(payout)] += int(weight)
    return +weights, ids, first_rounded


def _read_weights(source: Source, options: Options, note: TakeNote) -> Weights:
    table, columns = _find_columns(source, options, note)
    table = table.using(columns, summed=columns, skipped=options.skip_rows)
    (lines, delimiter), width = _lines(table), len(table.header)
    is_plain = lines["line"].str.contains(_plain_line(width, columns, delimiter))
    # The last plain line goes with the others, to show which texts among them are footnotes.
    if is_plain.any():
        is_plain = is_plain.scatter(is_plain.arg_true()[-1], False)

    def own_kind(row: Row) -> RowKind | None:
        has_id = columns.round_id is not None and re.fullmatch(_PLAIN_ID, str(row.at(columns.round_id)))
        return RowKind.DATA if has_id else None

    rows = table.body(
        note, own_kind, rows=_as_rows(table, lines.filter(~is_plain), delimiter), max_rows=MAX_ROWS
    )
    others, other_ids, rounded_row = _other_rows(table, rows, columns, options, note)
    if not other_ids:
        raise OddsError(f"{table} has no rows of an id, a weight and a payout. Add one for each round.")
    plain = _plain_rows(lines.filter(is_plain), width, columns, delimiter)
    sums = plain.filter(pl.col("weight") > 0).group_by("payout").agg(pl.col("weight").sum()).sort("payout")
    weights = Weights(sums, others, is_rounded=bool(rounded_row))
    if not weights.total:
        raise OddsError(
            f"{table}: every weight is 0. The columns must be id, weight and payout, in that order."
        )
    ids = pl.concat([plain["round_id"].cast(pl.String), pl.Series(other_ids)])
    if ids.n_unique() < len(ids):
        repeated = ids.filter(~ids.is_first_distinct())[0]
        note(f"{table}: the id {repeated} is listed more than once. Every row counts, as part of one bet.")
    if rounded_row:
        note(
            f"{table.place(rounded_row)}: a number with an exponent has probably lost digits in a spreadsheet, so "
            "the bet is labelled approximate. Write all the digits to make it exact."
        )
    return weights


def _outcome(payout: int, chance: Fraction, prefix: str = "x") -> Outcome:
    multiplier = Fraction(payout, STAKE)
    return Outcome(f"{prefix}{decimal_text(multiplier)}" if payout else "lose", chance, multiplier - 1)


@dataclass(frozen=True)
class LookupTable:
    # Has no outcomes: a million of them are too slow as objects.
    bet: Bet
    weights: Weights
    notes: tuple[str, ...]

    @property
    def outcomes(self) -> pl.DataFrame:
        """The `probability` and `net_units` of every payout, as doubles."""
        return self.weights.as_doubles().select(
            probability=pl.col("weight") / float(self.weights.total),
            net_units=(pl.col("payout") - STAKE) / STAKE,
        )

    def as_game(self) -> OwnGame:
        """The list of outcomes is lumped like a slot's if it would be too long."""
        weights, total = self.weights.by_payout(), self.weights.total
        if len(weights) <= MAX_LISTED:
            outcomes = tuple(_outcome(payout, Fraction(weights[payout], total)) for payout in sorted(weights))
            return OwnGame(self.bet.name, (replace(self.bet, outcomes=outcomes),), self.notes)
        kept, width = lumped(weights, total, STAKE, MAX_LISTED)
        # Rounding leaves the sum a hair off, which the likeliest payout takes up.
        kept[max(kept, key=kept.__getitem__)] += GRID - kept.total()
        outcomes = tuple(_outcome(payout, Fraction(kept[payout], GRID), LUMP) for payout in sorted(kept))
        note = (
            f"{self.bet.name} has {len(weights):,} different payouts. A PAR sheet or a database lists at most "
            f"{MAX_LISTED:,}, and labels the bet approximate: payouts within {width:.1%} of each other are lumped "
            "into fewer with the same chance, mean and variance. `oddsdb price` does not lump a table that it prices "
            "alone, with no stake, terms or --set."
        )
        lumps = "It has too many different payouts to list, so payouts near each other are lumped into fewer."
        reason = f"{self.bet.method_reason or ''} {lumps}".lstrip()
        bet, top = (
            replace(self.bet, outcomes=outcomes, method="approximate", method_reason=reason),
            max(weights),
        )
        top_prize = TopPrize(TOP_PRIZE, Fraction(top, STAKE), Fraction(weights[top], total))
        unlumped = Unlumped(top_prize, lambda: Banded(payout_bands(weights, total, STAKE)))
        return OwnGame(bet.name, (bet,), (*self.notes, note), unlumped={bet.bet_id: unlumped})


def read_lookup_table(path: Source, game: str, options: Options) -> LookupTable:
    notes: list[str] = []
    weights = _read_weights(path, options, notes.append)
    method: Method = "approximate" if weights.is_rounded else "exact"
    reason = (
        "A number in its file has an exponent, and has probably lost digits." if weights.is_rounded else None
    )
    bet = Bet(f"{game}/main", options.game or name_of(path), (), method=method, method_reason=reason)
    return LookupTable(bet, weights, tuple(notes))
