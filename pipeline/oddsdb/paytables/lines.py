"""Reads a paytable into one typed line per outcome."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from oddsdb.core.bets import Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import words_of
from oddsdb.intake.tables.number_columns import NumberColumn, ReadNumber, number_columns, ratio
from oddsdb.intake.tables.rows import Row, name_in
from oddsdb.intake.tables.table import InputTable, TakeNote
from oddsdb.intake.values.numbers import Cell, plain_text, scale_word
from oddsdb.paytables.chance_cells import Chance, chance_reader
from oddsdb.paytables.columns import Columns, find_columns, ticket_counts, with_frequency_settled
from oddsdb.paytables.options import Options
from oddsdb.paytables.outcome_rows import (
    Readers,
    bet_columns,
    candidate_rows,
    filled_down,
    or_none,
    outcome_rows,
)
from oddsdb.paytables.prize_stake import PrizeStake, is_in_stakes, prize_stake
from oddsdb.paytables.prizes import SAYS_TO_ONE, Prize, net_units, read_prize
from oddsdb.paytables.summaries import TableFacts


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


# A bet's outcomes, each with the line that pays it.
Paid = list[tuple[Outcome, Line]]


class Lines(NamedTuple):
    table: InputTable
    lines: list[Line]
    prize_stake: PrizeStake


def _captions(table: InputTable) -> list[str]:
    return list(map(plain_text, table.captions()))


def _whole(cell: Cell, read: ReadNumber) -> int:
    """`4`, `Pick 4` or `4 spots`."""
    labelled = isinstance(cell, str) and re.fullmatch(r"[a-zäöü]+ ?(\d+)|(\d+)[ -]?[a-zäöü]+", cell.lower())
    number = ratio((labelled[1] or labelled[2]) if labelled else cell, read)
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


def _readers(
    numbers: Mapping[str, NumberColumn], options: Options, captions: list[str], note: TakeNote
) -> Readers:
    read: Readers = {name: column.reader(_whole) for name, column in numbers.items()}
    read["payout"] = _prize_reader(numbers["payout"], note)
    if weights := numbers.get("weight"):
        read["weight"] = _weight_reader(weights)
    if chances := numbers.get("probability"):
        prizes = ((row, or_none(read["payout"], row)) for row in chances.rows)
        wins = [row for row, prize in prizes if prize and prize.pays and not row.is_summary]
        read["probability"] = chance_reader(chances, options, captions, wins)
    return read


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
    rows, captions = candidate_rows(table, columns, options, note), _captions(table)
    columns = with_frequency_settled(table, columns, rows, options)
    by_place = number_columns(table, rows, columns.numbers.values(), options.decimal_mark, note)
    numbers = {name: by_place[place] for name, place in columns.numbers.items()}
    read, payouts = _readers(numbers, options, captions, note), numbers["payout"]

    # A heading such as "Hits per 1,000" gives the total of the weights.
    out_of = 1 / unit if "weight" in numbers and (unit := numbers["weight"].unit()) < 1 else None
    whole = (options.total_weight or out_of) if "weight" in numbers else options.rest_loses
    stakes = list(map(float, filter(None, (1, options.prizes_for, options.stake, *options.played.stakes))))
    facts = TableFacts(
        table, "weight" in numbers, float(whole or 0) or None, stakes, options.outcome_rows, note
    )
    rows = outcome_rows(rows, columns, read, facts)
    counts = [columns.numbers[name] for name in ("picks", "peg_rows") if name in numbers]
    rows = filled_down(table, rows, [*columns.bets, *counts], note)
    bets = bet_columns(table, columns, rows, options, note)

    prizes: dict[int, Prize] = {row.number: read["payout"](row) for row in rows}
    stake = prize_stake(prizes.values(), options, str(payouts), payouts.heading, captions)
    meter = options.meter(stake.amount)
    nets = net_units(
        prizes, columns.basis, stake.amount, lambda row: table.place(row, payouts.place), note, meter
    )
    headings = tuple(name_in(table.header[place]) for place in bets)

    def line(row: Row) -> Line:
        # Beside a weight the chance may be left out, as a lottery does for its losing tickets.
        chances = numbers.get("probability")
        is_left_out = not chances or ("weight" in numbers and row.at(chances.place) in ("", "-"))
        chance = None if is_left_out else read["probability"](row)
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
    meter = options.meter(stake.amount)
    return net_units(prizes, basis, stake.amount, lambda place: table.place(*place), note, meter), stake
