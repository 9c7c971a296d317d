"""Knows a log's stake, payout, game and time by their headings, and says what to do where one is missing."""

import shlex
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from oddsdb.auditing.options import AuditOptions
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import Role, is_among, listed
from oddsdb.intake.tables.lookalikes import looks_like
from oddsdb.intake.tables.table import InputTable
from oddsdb.intake.values.numbers import MISSING, Cell, readings

# Each column's headings, and looser ones that count only where none of the first is found.
HEADINGS = {
    "stake": (
        "stake, stakes, stake amount, bet amount, bet size, wager, wagered, wager amount, amount wagered, "
        "einsatz, einsätze, wetteinsatz, spieleinsatz",
        "bet, amount, total bet, betrag",
    ),
    "payout": (
        "payout, payouts, payout amount, paid out, auszahlung, auszahlungen, auszahlungsbetrag, ausschüttung",
        "win, wins, win amount, amount won, total win, winnings, won, paid, return, returned, prize, gewinn",
    ),
    "bet": ("bet id, wett id", "bet, bet type, wette, wettart"),
    "time": (
        "timestamp, datetime, played at, placed at, zeitstempel, zeitpunkt",
        "date, datum",
        "time, created at, created, settled at, ts, zeit, day, tag",
    ),
}
_GAMES = "game name, game title, game, game type, spielname, spiel"
_PROFITS = (
    "profit, profits, profit amount, net, net profit, net win, net result, net amount, result, pnl, p l, "
    "profit loss, win loss, gain, gain loss, nettogewinn, reingewinn, gewinn verlust, ergebnis"
)
# A column that shows no loss in so many rows holds something else, such as the roll.
_ROUNDS_WITH_A_LOSS = 20
_CURES = {
    "stake": "Name it with --stake-column, or give the stake of every round with --stake.",
    "payout": "Name it with --payout-column. A payout includes the stake. For a profit, give --profit-column.",
    "bet": "Give --bet ID for the whole log, --bet-template to build ids from columns, or --bet-column.",
    "time": "Name it with --time-column.",
}


def _last_part(heading: str) -> str:
    """A nested key, such as `result.payout`, also goes by this."""
    return heading.rpartition(".")[2]


def _is_headed(heading: str, headings: Sequence[str]) -> bool:
    return is_among(heading, headings) or is_among(_last_part(heading), headings)


def first_cells(table: InputTable, column: int) -> list[Cell]:
    return [row.at(column) for row in table.first_rows if row.number > table.header_row and row.cells]


def possible_values(cell: Cell) -> set[Decimal]:
    """What a cell may be worth, under either decimal mark."""
    return {cell} if isinstance(cell, Decimal) else set(readings(str(cell)).values())


def _is_missing(cell: Cell) -> bool:
    return str(cell).lower() in MISSING


def _is_amount(cell: Cell) -> bool:
    return _is_missing(cell) or bool(possible_values(cell))


def tiers(name: str, options: AuditOptions) -> list[Role]:
    """The roles of one column, the surest first. A loose heading such as Win does not count above words."""
    if name == "payout" and options.profit_column is not None:
        return [Role(name, "--profit-column", (), options.profit_column)]
    option, (sure, *loose) = f"--{name}-column", map(listed, HEADINGS[name])
    if given := getattr(options, f"{name}_column"):
        return [Role(name, option, sure, given)]
    holds = _is_amount if name in ("stake", "payout") else None
    return [
        Role(name, option, sure),
        *(Role(name, option, headings, holds=holds) for headings in loose),
        Role(name, option, sure, fits=lambda text: "." in text and is_among(_last_part(text), sure)),
    ]


class _Signs(NamedTuple):
    """What a column shows of being the rounds' profit or payout. The stronger signs come first."""

    loses_the_stake: bool
    is_named_so: bool
    has_negatives: bool
    has_gaps: bool
    has_zeros: bool


def _signs(heading: str, cells: Sequence[Cell], stakes: Sequence[Cell]) -> _Signs | None:
    """A lost round shows what a column is: a profit is then minus the stake, a payout is 0, and a roll is neither."""
    values = list(map(possible_values, cells))
    if not any(values) or sum(map(bool, values)) < sum(not _is_amount(cell) for cell in cells):
        return None
    pairs = zip(values, map(possible_values, stakes), strict=False)
    signs = _Signs(
        loses_the_stake=any(-value in staked for own, staked in pairs for value in own if value < 0),
        is_named_so=_is_headed(heading, listed(_PROFITS)),
        has_negatives=any(value < 0 for own in values for value in own),
        has_gaps=any(map(_is_missing, cells)),
        has_zeros=any(0 in own for own in values),
    )
    may_lose = signs.has_negatives or signs.has_gaps or signs.has_zeros or len(cells) < _ROUNDS_WITH_A_LOSS
    return signs if signs.loses_the_stake or (signs.is_named_so and may_lose) else None


def _suggested_payout(table: InputTable, stake: int | None) -> str | None:
    stakes = [] if stake is None else first_cells(table, stake)
    others = [(text, first_cells(table, n)) for n, text in enumerate(table.header) if n != stake]
    if not (found := [(signs, text) for text, cells in others if (signs := _signs(text, cells, stakes))]):
        return None
    signs, heading = max(found, key=lambda pair: pair[0])
    named = shlex.quote(heading) + " --missing-is-loss" * signs.has_gaps
    gaps = ", and missing for a loss" * signs.has_gaps
    as_profit = f"If {heading!r} is the payout less the stake{gaps}, give --profit-column {named}."
    as_payout = f"If {heading!r} includes the stake, give --payout-column {named}."
    if signs.has_negatives:
        return as_profit
    return as_payout if signs.has_zeros and not signs.has_gaps else f"{as_profit} {as_payout}"


def missing_column(table: InputTable, name: str, stake: int | None = None) -> OddsError:
    if name == "payout" and (suggested := _suggested_payout(table, stake)):
        return OddsError(f"{table} has no payout column. {suggested}")
    headings = ", ".join(repr(heading[:30]) for heading in table.header[:15])
    headings += ", ..." if table.header[15:] else ""
    lookalike = looks_like(table, "log") if name == "stake" else None
    return lookalike or OddsError(f"{table} has no {name} column among {headings}. {_CURES[name]}")


def time_column(table: InputTable, options: AuditOptions) -> int:
    if (column := table.claim(tiers("time", options)).get("time")) is None:
        raise missing_column(table, "time")
    return column


def game_column(table: InputTable, options: AuditOptions | None = None) -> int | None:
    """One with a heading such as Game, if its first rows have a name of the house. Without `options`, any word."""

    def is_name(cell: Cell) -> bool:
        return bool(options.game(cell)) if options else not _is_amount(cell)

    for heading in listed(_GAMES):
        for column, text in enumerate(table.header):
            if _is_headed(text, [heading]) and any(map(is_name, first_cells(table, column))):
                return column
    return None
