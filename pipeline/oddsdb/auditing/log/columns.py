"""Which columns of a bet log hold what."""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.lookalikes import looks_like
from oddsdb.intake.tables.table import Table
from oddsdb.intake.values.dates import PERIODS, Order
from oddsdb.intake.values.numbers import Mark, readings

FIELD = re.compile(r"\{([^{}]+)\}")
MISSING = ("", "na", "n/a", "n.a.", "nan", "null", "none", "nil", "-", "--", "\u2013", "\u2014", "\u2212")

# The first cells of each column.
FirstCells = Callable[[], Sequence[Sequence[str | Decimal]]]

# Each column's option, its headings, and looser ones that count only where none of the first is found.
_HEADINGS = {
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
_PROFITS = (
    "profit, profits, profit amount, net, net profit, net win, net result, net amount, result, pnl, p l, "
    "profit loss, win loss, gain, gain loss, nettogewinn, reingewinn, gewinn verlust, ergebnis"
)
_PROFIT = Role("profit", "--profit-column", _PROFITS.split(", "))
# A column that shows no loss in so many rows holds something else, such as the roll.
_ROUNDS_WITH_A_LOSS = 20
_BUSTS = "bust, busted, busted at, bust at, bust point, crash, crashed, crashed at, crash at, crash point"
_SEEDS = (
    Role("server seed", "a new heading for the other", ("server seed", "revealed server seed")),
    Role("client seed", "a new heading for the other", ("client seed",)),
    Role("nonce", "a new heading for the other", ("nonce",)),
)
_PRIZES_FOR = "For the stake that a paytable's prizes are won on, give --prizes-for."
_CURES = {
    "stake": "Name it with --stake-column, or give the stake of every round with --stake.",
    "payout": "Name it with --payout-column. A payout includes the stake. For a profit, give --profit-column.",
    "bet": "Give --bet ID for the whole log, --bet-template to build ids from columns, or --bet-column.",
    "time": "Name it with --time-column.",
}


@dataclass(frozen=True)
class LogOptions:
    """What the user said about the logs. `bet` is a template: an id in which `{column}` stands for a cell.

    `stake` is that of every round, for a log without a stake column. With `steps_taken`, a lost round's bust
    stands in for the template's last field.
    """

    bet: str | None = None
    stake: Fraction | None = None
    stake_column: str | None = None
    payout_column: str | None = None
    profit_column: str | None = None
    bet_column: str | None = None
    steps_taken: bool = False
    bust_column: str | None = None
    time_column: str | None = None
    by: tuple[str, ...] = ()
    sheet: str | None = None
    decimal_mark: Mark | None = None
    date_order: Order | None = None
    missing_is_loss: bool = False
    keep_totals: bool = False

    def tiers(self, name: str) -> list[Role]:
        if name == "payout" and self.profit_column is not None:
            return [Role(_PROFIT.name, _PROFIT.option, (), self.profit_column)]
        given = getattr(self, f"{name}_column")
        return [Role(name, f"--{name}-column", tier.split(", "), given) for tier in _HEADINGS[name]]

    def fields(self) -> list[Role]:
        return [Role("column", "--bet-template", (), name.strip()) for name in FIELD.findall(self.bet or "")]

    def roles(self) -> list[Role]:
        """All that mark a row as the header."""
        return [role for name in _HEADINGS for role in self.tiers(name)] + self.fields()


@dataclass(frozen=True)
class Group:
    """A column's own cells, or a `period` of its times. A lost round has the cell of `if_lost`, if that is given."""

    column: int
    period: str | None = None
    if_lost: int | None = None


@dataclass(frozen=True)
class LogColumns:
    """`payout` may hold the profit. `bet` is the one column of ids, or a column for each field of the template."""

    stake: int | None
    payout: int
    bet: tuple[Group, ...]
    groups: tuple[Group, ...]
    seeds: tuple[int, ...]
    # Where lost rounds ended, whether or not `bet` uses it.
    bust: int | None


def _values(cell: str | Decimal) -> set[Decimal]:
    """What a cell may be worth, under either decimal mark."""
    return {cell} if isinstance(cell, Decimal) else set(readings(cell).values())


def _is_missing(cell: str | Decimal) -> bool:
    return str(cell).lower() in MISSING


def _holds_words(cells: Sequence[str | Decimal]) -> bool:
    filled = [cell for cell in cells if not _is_missing(cell)]
    return 2 * sum(bool(_values(cell)) for cell in filled) < len(filled)


class _Signs(NamedTuple):
    """What a column shows of being the rounds' profit or payout. The stronger signs come first."""

    loses_the_stake: bool
    is_named_so: bool
    has_negatives: bool
    has_gaps: bool
    has_zeros: bool


def _signs(heading: str, cells: Sequence[str | Decimal], stakes: Sequence[str | Decimal]) -> _Signs | None:
    """A lost round shows what a column is: a profit is then minus the stake, a payout is 0, and a roll is neither."""
    values = list(map(_values, cells))
    if _holds_words(cells) or not any(values):
        return None
    pairs = zip(values, map(_values, stakes), strict=False)
    signs = _Signs(
        loses_the_stake=any(-value in staked for own, staked in pairs for value in own if value < 0),
        is_named_so=bool(_PROFIT.matches([heading, heading.rpartition(".")[2]])),
        has_negatives=any(value < 0 for own in values for value in own),
        has_gaps=any(map(_is_missing, cells)),
        has_zeros=any(0 in own for own in values),
    )
    may_lose = signs.has_negatives or signs.has_gaps or signs.has_zeros or len(cells) < _ROUNDS_WITH_A_LOSS
    return signs if signs.loses_the_stake or (signs.is_named_so and may_lose) else None


def _suggested_payout(layout: Table, first_cells: FirstCells, stake: int | None) -> str | None:
    columns = first_cells()
    stakes = () if stake is None else columns[stake]
    each = ((_signs(text, columns[n], stakes), text) for n, text in enumerate(layout.header) if n != stake)
    if not (found := [(signs, text) for signs, text in each if signs]):
        return None
    signs, heading = max(found, key=lambda pair: pair[0])
    named = shlex.quote(heading) + " --missing-is-loss" * signs.has_gaps
    gaps = ", and missing for a loss" * signs.has_gaps
    as_profit = f"If {heading!r} is the payout less the stake{gaps}, give --profit-column {named}."
    as_payout = f"If {heading!r} includes the stake, give --payout-column {named}."
    if signs.has_negatives:
        return as_profit
    return as_payout if signs.has_zeros and not signs.has_gaps else f"{as_profit} {as_payout}"


def _find(
    layout: Table,
    options: LogOptions,
    name: str,
    taken: Sequence[int | None] = (),
    first_cells: FirstCells | None = None,
) -> int:
    """With `first_cells` it looks for amounts, and a looser heading such as Win does not count above words."""
    header = ["" if n in taken else heading for n, heading in enumerate(layout.header)]
    tiers = options.tiers(name)
    # A nested key, such as `result.payout`, also goes by its last part.
    last_parts = [heading.rpartition(".")[2] for heading in header]
    nested = [header[n] for n in tiers[0].matches(last_parts) if not tiers[0].given]
    for role in tiers:
        if first_cells and role is not tiers[0] and role.matches(header):
            header = [
                "" if _holds_words(cells) else text for text, cells in zip(header, first_cells(), strict=True)
            ]
        if (column := role.find(header, layout)) is not None:
            return column
    if (column := replace(tiers[0], headings=nested).find(header, layout)) is not None:
        return column
    if name == "payout" and first_cells and (suggested := _suggested_payout(layout, first_cells, taken[0])):
        raise OddsError(f"{layout} has no payout column. {suggested}")
    listed = ", ".join(repr(heading[:30]) for heading in layout.header[:15]) + ", ..." * (len(header) > 15)
    lookalike = looks_like(layout, "log") if name == "stake" else None
    raise lookalike or OddsError(f"{layout} has no {name} column among {listed}. {_CURES[name]}")


def _named(layout: Table, role: Role) -> int:
    if (column := role.find(layout.header, layout)) is None:
        raise OddsError(f"{role.option} has an empty name. Name a column.")
    return column


def _bust(layout: Table, options: LogOptions, first_cells: FirstCells) -> int | None:
    """Under the same headings, a column of yes and no or of 0 and 1 says only whether a round was lost."""
    role = Role("bust", "--bust-column", _BUSTS.split(", "), options.bust_column)
    if options.bust_column is not None:
        return _named(layout, role)

    def has_steps(cells: Sequence[str | Decimal]) -> bool:
        return any(value > 1 for cell in cells for value in _values(str(cell).strip("xX×")))

    found = [n for n in role.matches(layout.header) if has_steps(first_cells()[n])]
    header = [heading if n in found else "" for n, heading in enumerate(layout.header)]
    return role.find(header, layout) if options.steps_taken else next(iter(found), None)


def _group(layout: Table, options: LogOptions, name: str) -> Group:
    """A column that is called `week` or `month` is taken as it is, unless a time column was named."""
    role, period = Role("group", "--by", (), name), name.strip().lower()
    if period in PERIODS and (options.time_column or not role.matches(layout.header)):
        return Group(_find(layout, options, "time"), period)
    return Group(_named(layout, role))


def _require_no_stake_column(layout: Table, options: LogOptions, used: Iterable[int]) -> None:
    if options.stake_column is not None:
        raise OddsError(f"Give either --stake or --stake-column. {_PRIZES_FOR}")
    header = ["" if n in used else heading for n, heading in enumerate(layout.header)]
    last_parts = [heading.rpartition(".")[2] for heading in header]
    first, looser = options.tiers("stake")
    if found := first.matches(layout.header) or first.matches(last_parts) or looser.matches(header):
        raise OddsError(
            f"{layout} has its stakes in {layout.header[found[0]]!r}, and --stake is for a log that has none. "
            f"Leave out --stake, or rename the column if it holds something else. {_PRIZES_FOR}"
        )


def find_columns(layout: Table, options: LogOptions, first_cells: FirstCells) -> LogColumns:
    stake = None if options.stake else _find(layout, options, "stake", (), first_cells)
    payout = _find(layout, options, "payout", [stake], first_cells)
    if options.bet is None:
        bet: tuple[int, ...] = (_find(layout, options, "bet", [stake, payout]),)
    else:
        bet = tuple(_named(layout, role) for role in options.fields())
    if options.stake:
        _require_no_stake_column(layout, options, [payout, *bet])
        if options.missing_is_loss and len(layout.header) == 1 and layout.delimiter:
            raise OddsError(
                f"{layout} has one column, so an empty payout cannot be told from a blank line. Write 0 for a "
                "loss, and leave out --missing-is-loss."
            )
    if options.time_column:
        _find(layout, options, "time")
    seeds = tuple(column for role in _SEEDS if (column := role.find(layout.header, layout)) is not None)
    keys = list(map(Group, bet))
    bust = _bust(layout, options, first_cells) if options.fields() else None
    if bust is not None and options.steps_taken:
        keys[-1] = Group(bet[-1], if_lost=bust)
    groups = tuple(_group(layout, options, name) for name in options.by)
    return LogColumns(stake, payout, tuple(keys), groups, seeds, bust)
