"""Reads a paytable into one typed line per outcome."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import is_among, words_of
from oddsdb.intake.tables.number_columns import NumberColumn, ReadNumber, number_columns
from oddsdb.intake.tables.rows import Row, RowKind, is_total, text_of
from oddsdb.intake.tables.table import InputTable, TakeNote
from oddsdb.intake.values.numbers import Cell, plain_text, scale_word
from oddsdb.paytables.cells import Chance, chance_reader, ratio
from oddsdb.paytables.columns import BETS, Columns, find_columns, ticket_counts, with_frequency_settled
from oddsdb.paytables.jackpots import meter_of
from oddsdb.paytables.options import Options
from oddsdb.paytables.prize_stake import PrizeStake, is_in_stakes, prize_stake
from oddsdb.paytables.prizes import SAYS_TO_ONE, Prize, net_units, read_prize
from oddsdb.paytables.summaries import Figures, Rules, without_summaries

# For each role of `Columns.numbers`, what reads a row's cell.
Readers = dict[str, Callable[[Row], Any]]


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
    jackpot_share: Fraction | None = None


class Lines(NamedTuple):
    table: InputTable
    lines: list[Line]
    prize_stake: PrizeStake


def name_in(cell: Cell) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text_of(cell)).split())[:200]


def _captions(table: InputTable) -> list[str]:
    return list(map(plain_text, table.captions()))


def _whole(cell: Cell, read: ReadNumber) -> int:
    """`4`, `Pick 4` or `4 spots`."""
    digits = (
        re.fullmatch(r"[a-zäöü]+ ?(\d+)|(\d+)[ -]?[a-zäöü]+", cell.lower()) if isinstance(cell, str) else None
    )
    number = ratio(digits[1] or digits[2] if digits else cell, read)
    if number.denominator != 1 or number < 0:
        raise OddsError(f"{str(cell)[:60]!r} is not a whole number from 0.")
    return int(number)


def _weight_reader(column: NumberColumn) -> Callable[[Row], Fraction]:
    """A heading such as "Tickets in thousands" scales the weights."""
    shares = [
        row.number for row in column.rows if str(row.at(column.place)).endswith("%") and not row.is_summary
    ]
    if shares and 2 * len(shares) < len(column.rows):
        # Among counts, 100% is a summary's share and no weight of 1.
        raise OddsError(
            f"{column.table.place(shares[0], column.place)}: a percentage stands among plain weights. Correct it, "
            f"or if the row is a summary, add --skip-row {shares[0]}."
        )
    scale = max(column.unit(), Fraction(1))

    def parse(cell: Cell, read: ReadNumber) -> Fraction:
        if (weight := ratio(cell, read)) < 0:
            raise OddsError(f"The weight {str(cell)[:60]!r} is negative.")
        return weight * scale

    return column.reader(parse)


def _prize_reader(column: NumberColumn, note: TakeNote) -> Callable[[Row], Prize]:
    if (unit := column.unit(is_money=not is_in_stakes(column.heading))) != 1:
        note(
            f"{column.table}: by its heading {column.heading!r}, each plain payout is multiplied by "
            f"{decimal_text(unit)}."
        )
    percent = column.percent_scale()

    def parse(cell: Cell, read: ReadNumber) -> Prize:
        prize = read_prize(cell, read)
        if not (prize.is_bare and prize.number) or (isinstance(cell, str) and scale_word(cell)):
            return prize
        if percent and not isinstance(cell, str):
            return replace(prize, number=prize.number * percent)
        if "%" in column.heading and "%" not in str(cell):
            raise OddsError(
                "The number could be stakes or a percentage of the stake. Take the % out of the heading, "
                "and write 190% or 1.9."
            )
        return replace(prize, number=prize.number * unit)

    return column.reader(parse)


def _or_none(read: Callable[[Row], Any] | None, row: Row) -> Any:
    try:
        return read(row) if read else None
    except OddsError:
        return None


def _readers(
    numbers: Mapping[str, NumberColumn], options: Options, captions: list[str], note: TakeNote
) -> Readers:
    read: Readers = {name: column.reader(_whole) for name, column in numbers.items()}
    read["payout"] = _prize_reader(numbers["payout"], note)
    if weights := numbers.get("weight"):
        read["weight"] = _weight_reader(weights)
    if chances := numbers.get("probability"):
        prizes = ((row, _or_none(read["payout"], row)) for row in chances.rows)
        wins = [row for row, prize in prizes if prize and prize.pays and not row.is_summary]
        read["probability"] = chance_reader(chances, options, captions, wins)
    return read


def _rows(table: InputTable, columns: Columns, options: Options, note: TakeNote) -> list[Row]:
    """The outcomes, and the summaries whose figures are yet to bear their labels out."""

    def own_kind(row: Row) -> RowKind | None:
        is_labelled = row.is_total or (row.is_summary and _has_all_figures(row, columns))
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


def _likely_bet_columns(table: InputTable, columns: Columns, rows: list[Row]) -> tuple[int, ...]:
    """Columns that are headed like Risk or Bet, and part the rows into groups."""
    spare = (
        n
        for n, heading in enumerate(table.header)
        if n not in columns.numbers.values() and is_among(heading, BETS)
    )
    return tuple(n for n in spare if 1 < len({row.at(n) for row in rows} - {""}) < len(rows))


def _figures(rows: list[Row], columns: Columns, read: Readers, bet_names: Sequence[int]) -> Iterator[Figures]:
    """`bet_names` are the columns that may name a bet. Beside Low and High, Average is such a name."""
    bet: tuple[str, ...] = ()
    label: Literal["total", "average"] | None
    is_net = columns.basis == "to-one"
    names = Counter(row.at(place) for row in rows for place in bet_names)
    for row in rows:
        amount = _or_none(read.get("weight", read.get("probability")), row)
        amount = amount.value if isinstance(amount, Chance) else amount
        printed = None
        if (prize := _or_none(read["payout"], row)) and not prize.jackpot_share:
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


def _outcome_rows(rows: list[Row], columns: Columns, read: Readers, rules: Rules) -> list[Row]:
    names = [
        n for n, heading in enumerate(rules.table.header) if n in columns.bets or is_among(heading, BETS)
    ]
    figures = list(_figures(rows, columns, read, names))
    if not columns.bets and (likely := _likely_bet_columns(rules.table, columns, rows)):
        # Groups that each have a loss are bets even without --bet-column, so a second loss is no total.
        grouped = list(_figures(rows, replace(columns, bets=likely), read, names))
        if {row.bet for row in grouped if row.loses} == {row.bet for row in grouped if not row.loses}:
            figures = grouped
    if not (outcomes := without_summaries(figures, rules)):
        raise OddsError(f"{rules.table} has a header and no outcomes. Add a row for each.")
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


def _bet_columns(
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


def _with_counts(
    table: InputTable, columns: Columns, rows: list[Row], lines: list[Line], options: Options
) -> list[Line]:
    """Ticket counts beside the chances check them, and take their place where their total is known."""
    if "probability" not in columns.numbers:
        return lines
    if "weight" in columns.numbers:
        return [replace(line, count=line.weight) for line in lines]
    chances = [line.chance.value for line in lines if line.chance]
    if not (counts := ticket_counts(table, columns, rows, chances, options.decimal_mark)):
        if options.total_weight:
            raise OddsError(
                f"{table} has no weights for --total-weight. Name their column with --weight-column."
            )
        return lines
    lists_every_ticket = not options.rest_loses and any(line.net_units == -1 for line in lines)
    is_weight = bool(options.total_weight) or (lists_every_ticket and not options.probability_column)
    return [
        replace(line, count=n, weight=n if is_weight else None) for line, n in zip(lines, counts, strict=True)
    ]


def read_lines(table: InputTable, options: Options, note: TakeNote, picks: int = 0) -> Lines:
    """A table with a row for each outcome. `picks` are those of a keno table that has no column of them."""
    columns = find_columns(table, options, needs_picks=not picks)
    used = [*columns.bets, columns.outcome, *columns.numbers.values()]
    table = table.using(used, map(columns.numbers.get, ("probability", "weight")), options.skip_rows)
    rows, captions = _rows(table, columns, options, note), _captions(table)
    columns = with_frequency_settled(table, columns, rows, options)
    by_place = number_columns(table, rows, columns.numbers.values(), options.decimal_mark, note)
    numbers = {name: by_place[place] for name, place in columns.numbers.items()}
    read, payouts = _readers(numbers, options, captions, note), numbers["payout"]

    # A heading such as "Hits per 1,000" gives the total of the weights.
    out_of = 1 / unit if "weight" in numbers and (unit := numbers["weight"].unit()) < 1 else None
    whole = (options.total_weight or out_of) if "weight" in numbers else options.rest_loses
    stakes = [
        float(stake) for stake in (1, options.prizes_for, options.stake, *options.played.stakes) if stake
    ]
    rules = Rules(table, "weight" in numbers, float(whole or 0) or None, stakes, options.outcome_rows, note)
    rows = _outcome_rows(rows, columns, read, rules)
    counts = [columns.numbers[name] for name in ("picks", "peg_rows") if name in numbers]
    rows = filled_down(table, rows, [*columns.bets, *counts], note)
    bets = _bet_columns(table, columns, rows, options, note)

    prizes: dict[int, Prize] = {row.number: read["payout"](row) for row in rows}
    stake = prize_stake(prizes.values(), options, str(payouts), payouts.heading, captions)
    meter = meter_of(options, stake.amount)
    nets = net_units(
        prizes, columns.basis, stake.amount, lambda row: table.place(row, payouts.place), note, meter
    )
    headings = tuple(name_in(table.header[place]) for place in bets)

    def line(row: Row) -> Line:
        # Beside a weight the chance may be left out, as a lottery does for its losing tickets.
        has_chance = "probability" in read and not (
            "weight" in read and row.at(numbers["probability"].place) in ("", "-")
        )
        chance = read["probability"](row) if has_chance else None
        cells: dict[str, Any] = {"picks": picks}
        cells |= {name: read[name](row) for name in numbers if name not in ("payout", "probability")}
        return Line(
            row.number,
            tuple(name_in(row.at(place)) for place in bets),
            "" if columns.outcome is None else name_in(row.at(columns.outcome)),
            chance,
            net_units=nets[row.number],
            out_of=out_of,
            bet_headings=headings,
            jackpot_share=prizes[row.number].jackpot_share,
            **cells,
        )

    return Lines(table, _with_counts(table, columns, rows, list(map(line, rows)), options), stake)


def grid_nets(
    table: InputTable, prizes: Mapping[tuple[int, int], Prize], options: Options, note: TakeNote
) -> tuple[dict[tuple[int, int], Fraction], PrizeStake]:
    """The net units, by row and column, of pays that no heading describes: a keno grid's or a plinko board's."""
    says_to_one = SAYS_TO_ONE.search(words_of(" ".join([*(row.text for row in table.titles), *table.header])))
    basis = options.pays
    if not (basis or says_to_one or any(prize.basis == "to-one" for prize in prizes.values())):
        basis = "for-one"
        if any(prize.is_bare for prize in prizes.values()):
            note(
                f"{table}: pays are read as for-one (the stake included), as such games state them. --pays decides it."
            )
    stake = prize_stake(prizes.values(), options, str(table), captions=[*_captions(table), *table.header])
    meter = meter_of(options, stake.amount)
    return net_units(prizes, basis, stake.amount, lambda place: table.place(*place), note, meter), stake
