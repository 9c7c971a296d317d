"""Which columns of a bet log hold what."""

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from oddsdb.core.errors import OddsError
from oddsdb.core.house_games import HouseGame, name_key
from oddsdb.core.words import snake_case
from oddsdb.intake.tables.headers import Role, is_among, listed
from oddsdb.intake.tables.lookalikes import looks_like, refuse_mix_as_log
from oddsdb.intake.tables.rows import text_of
from oddsdb.intake.tables.table import InputTable
from oddsdb.intake.values.dates import PERIODS, Order
from oddsdb.intake.values.numbers import MISSING, Cell, Mark, readings
from oddsdb.intake.values.typed import shown

FIELD = re.compile(r"\{([^{}]+)\}")

# Each column's headings, and looser ones that count only where none of the first is found.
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
_GAMES = "game name, game title, game, game type, spielname, spiel"
_PROFITS = (
    "profit, profits, profit amount, net, net profit, net win, net result, net amount, result, pnl, p l, "
    "profit loss, win loss, gain, gain loss, nettogewinn, reingewinn, gewinn verlust, ergebnis"
)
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

    `stake` is that of every round, for a log without a stake column. `games` are those of the house that the logs
    may name, by `name_key`, and `name` is the one that `--bet` gave.
    """

    bet: str | None = None
    name: str = ""
    games: Mapping[str, HouseGame] = field(default_factory=dict)
    stake: Fraction | None = None
    stake_column: str | None = None
    payout_column: str | None = None
    profit_column: str | None = None
    bet_column: str | None = None
    steps: str | None = None
    bust_column: str | None = None
    time_column: str | None = None
    by: tuple[str, ...] = ()
    sheet: str | None = None
    decimal_mark: Mark | None = None
    date_order: Order | None = None
    missing_is_loss: bool = False
    keep_totals: bool = False
    monitor: bool = False

    def tiers(self, name: str) -> list[Role]:
        """The roles of one column, the surest first. A loose heading such as Win does not count above words."""
        if name == "payout" and self.profit_column is not None:
            return [Role(name, "--profit-column", (), self.profit_column)]
        option, (sure, *loose) = f"--{name}-column", map(listed, _HEADINGS[name])
        if given := getattr(self, f"{name}_column"):
            return [Role(name, option, sure, given)]
        holds = _is_amount if name in ("stake", "payout") else None
        return [
            Role(name, option, sure),
            *(Role(name, option, headings, holds=holds) for headings in loose),
            # A nested key, such as `result.payout`, also goes by its last part.
            Role(name, option, sure, fits=lambda text: "." in text and is_among(_last_part(text), sure)),
        ]

    def game(self, cell: Cell) -> HouseGame | None:
        return self.games.get(name_key(text_of(cell)))

    def own_steps(self, name: str) -> str | None:
        """What was said of this game alone: by its entry, or by `--steps` beside `--bet NAME`."""
        game = self.game(name)
        return (self.steps if self.name else None) or (game.steps if game else None)

    def has_steps_taken(self, name: str) -> bool:
        """`name` is "" for rounds that have only an id."""
        return (self.own_steps(name) or self.steps) == "taken"

    def way_to_say(self, name: str, steps: str) -> str:
        return f'{name} the key steps = "{steps}"' if name and not self.name else f"--steps {steps}"

    def roles(self) -> list[Role]:
        """All that mark a row as the header."""
        return [role for name in _HEADINGS for role in self.tiers(name)] + _fields(self.bet or "", self.name)


@dataclass(frozen=True)
class Group:
    """A column's own cells, or a `period` of its times. A lost round has the cell of `if_lost`, if that is given.

    A column that `is_by_name` is read only in the rows of the house's games that need it. With
    `is_stake_band`, the round's stake counts in place of the column.
    """

    column: int
    period: str | None = None
    if_lost: int | None = None
    is_by_name: bool = False
    is_stake_band: bool = False

    @property
    def key(self) -> "Group":
        """What SQL groups by. Days are joined into longer periods afterwards."""
        return replace(self, period=self.period and "day")


@dataclass(frozen=True)
class Template:
    """An id with a column for each of its fields. Without a `text`, the one column holds whole ids or names."""

    text: str | None
    fields: tuple[Group, ...]
    # Where lost rounds ended, whether or not a field uses it.
    bust: int | None = None

    def by_name(self) -> "Template":
        return replace(self, fields=tuple(replace(each, is_by_name=True) for each in self.fields))


@dataclass(frozen=True)
class LogColumns:
    """`payout` may hold the profit. `ids` are those that stand beside a column of the house's names."""

    stake: int | None
    payout: int
    bet: Template
    ids: Template | None
    groups: tuple[Group, ...]
    seeds: tuple[int, ...]


def require_template(text: str) -> None:
    if not FIELD.search(text) or {"{", "}"} & set(FIELD.sub("", text)):
        raise OddsError(
            f"The template {shown(text)} must name columns in braces, as in 'limbo/0.99/{{target}}'."
        )


def _fields(template: str, name: str) -> list[Role]:
    option = f"the template of {name}" if name else "--bet-template"
    return [Role("column", option, (), heading.strip()) for heading in FIELD.findall(template)]


def looks_like_id(cell: Cell) -> bool:
    """
    >>> looks_like_id("craps/pass"), looks_like_id("Craps"), looks_like_id("Blackjack 6/5")
    (True, False, False)
    """
    return bool(re.fullmatch(r"/?\w*[^\W\d]\w*/\S+", str(cell)))


def _last_part(heading: str) -> str:
    return heading.rpartition(".")[2]


def _first_cells(table: InputTable, column: int) -> list[Cell]:
    return [row.at(column) for row in table.first_rows if row.number > table.header_row and row.cells]


def _values(cell: Cell) -> set[Decimal]:
    """What a cell may be worth, under either decimal mark."""
    return {cell} if isinstance(cell, Decimal) else set(readings(str(cell)).values())


def _is_missing(cell: Cell) -> bool:
    return str(cell).lower() in MISSING


def _is_amount(cell: Cell) -> bool:
    return _is_missing(cell) or bool(_values(cell))


class _Signs(NamedTuple):
    """What a column shows of being the rounds' profit or payout. The stronger signs come first."""

    loses_the_stake: bool
    is_named_so: bool
    has_negatives: bool
    has_gaps: bool
    has_zeros: bool


def _signs(heading: str, cells: Sequence[Cell], stakes: Sequence[Cell]) -> _Signs | None:
    """A lost round shows what a column is: a profit is then minus the stake, a payout is 0, and a roll is neither."""
    values = list(map(_values, cells))
    if not any(values) or sum(map(bool, values)) < sum(not _is_amount(cell) for cell in cells):
        return None
    pairs = zip(values, map(_values, stakes), strict=False)
    signs = _Signs(
        loses_the_stake=any(-value in staked for own, staked in pairs for value in own if value < 0),
        is_named_so=any(is_among(text, listed(_PROFITS)) for text in (heading, _last_part(heading))),
        has_negatives=any(value < 0 for own in values for value in own),
        has_gaps=any(map(_is_missing, cells)),
        has_zeros=any(0 in own for own in values),
    )
    may_lose = signs.has_negatives or signs.has_gaps or signs.has_zeros or len(cells) < _ROUNDS_WITH_A_LOSS
    return signs if signs.loses_the_stake or (signs.is_named_so and may_lose) else None


def _suggested_payout(table: InputTable, stake: int | None) -> str | None:
    stakes = [] if stake is None else _first_cells(table, stake)
    each = (
        (_signs(text, _first_cells(table, n), stakes), text)
        for n, text in enumerate(table.header)
        if n != stake
    )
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


def _missing(table: InputTable, name: str, stake: int | None = None) -> OddsError:
    if name == "payout" and (suggested := _suggested_payout(table, stake)):
        return OddsError(f"{table} has no payout column. {suggested}")
    headings = ", ".join(repr(heading[:30]) for heading in table.header[:15]) + ", ..." * (
        len(table.header) > 15
    )
    lookalike = looks_like(table, "log") if name == "stake" else None
    return lookalike or OddsError(f"{table} has no {name} column among {headings}. {_CURES[name]}")


def time_column(table: InputTable, options: LogOptions) -> int:
    if (column := table.claim(options.tiers("time")).get("time")) is None:
        raise _missing(table, "time")
    return column


def _named(table: InputTable, role: Role) -> int:
    if (column := role.find(table.header, table)) is None:
        raise OddsError(f"{role.option} has an empty name. Name a column.")
    return column


def _starts_with_steps(table: InputTable, column: int) -> bool:
    return any(value > 1 for cell in _first_cells(table, column) for value in _values(str(cell).strip("xX×")))


def find_bust(
    table: InputTable, options: LogOptions, name: str, has_steps: Callable[[int], bool]
) -> int | None:
    """Under the same headings, a column of yes and no or of 0 and 1 says only whether a round was lost."""
    role = Role("bust", "--bust-column", listed(_BUSTS), options.bust_column)
    if options.bust_column is not None:
        return _named(table, role)
    found = list(filter(has_steps, role.matches(table.header)))
    header = [heading if n in found else "" for n, heading in enumerate(table.header)]
    return role.find(header, table) if options.has_steps_taken(name) else next(iter(found), None)


def find_template(table: InputTable, options: LogOptions, text: str, name: str, bust: int | None) -> Template:
    """`name` is that of the house's game whose template this is, if any.

    In a log of the steps taken, a lost round's bust stands in for the last field.
    """
    fields = [Group(_named(table, role)) for role in _fields(text, name)]
    if bust is not None and options.has_steps_taken(name):
        fields[-1] = replace(fields[-1], if_lost=bust)
    return Template(text, tuple(fields), bust)


def game_column(table: InputTable, options: LogOptions | None = None) -> int | None:
    """One with a heading such as Game, if its first rows have a name of the house. Without `options`, any word."""

    def is_name(cell: Cell) -> bool:
        return bool(options.game(cell)) if options else not _is_amount(cell)

    for heading in listed(_GAMES):
        for column, text in enumerate(table.header):
            is_headed_so = is_among(text, [heading]) or is_among(_last_part(text), [heading])
            if is_headed_so and any(map(is_name, _first_cells(table, column))):
                return column
    return None


def _bet_column(table: InputTable, options: LogOptions, taken: Sequence[int]) -> int | None:
    """The house's names come before ids, since they bring their games' terms."""
    if (named := game_column(table, options)) is not None:
        return named
    found = table.claim(options.tiers("bet"), taken)
    return found["bet"] if found else game_column(table)


def _ids(table: InputTable, options: LogOptions, names: int) -> Template | None:
    """An operator's `bet_id` is often the number of the round, and its `bet` a word such as Banker."""
    sure, loose, _ = replace(options, bet_column=None).tiers("bet")
    for role in (sure, loose):
        for column in (n for n in role.matches(table.header) if n != names):
            cells = [cell for cell in _first_cells(table, column) if cell != ""]
            if any(map(looks_like_id, cells)) or (role is sure and not cells):
                return Template(None, (Group(column),)).by_name()
    return None


def _group(table: InputTable, options: LogOptions, name: str, amounts: int) -> Group:
    """A column that is called `month` or `stake_band` is taken as it is. A time column that was named comes first."""
    role, period = Role("group", "--by", (), name), name.strip().lower()
    if period in PERIODS and (options.time_column or options.monitor or not role.matches(table.header)):
        return Group(time_column(table, options), period)
    if snake_case(name) == "stake_band" and not role.matches(table.header):
        return Group(amounts, is_stake_band=True)
    return Group(_named(table, role))


def _require_no_stakes(table: InputTable, options: LogOptions, used: Sequence[int]) -> None:
    """For `--stake`."""
    if options.stake_column is not None:
        raise OddsError(f"Give either --stake or --stake-column. {_PRIZES_FOR}")
    sure, loose, nested = options.tiers("stake")
    unused = ["" if n in used else heading for n, heading in enumerate(table.header)]
    if found := sure.matches(table.header) or nested.matches(unused) or loose.matches(unused):
        raise OddsError(
            f"{table} has its stakes in {table.header[found[0]]!r}, and --stake is for a log that has none. "
            f"Leave out --stake, or rename the column if it holds something else. {_PRIZES_FOR}"
        )
    if options.missing_is_loss and len(table.header) == 1 and table.delimiter:
        raise OddsError(
            f"{table} has one column, so an empty payout cannot be told from a blank line. Write 0 for a "
            "loss, and leave out --missing-is-loss."
        )


def find_columns(table: InputTable, options: LogOptions) -> LogColumns:
    needed = ["stake"] * (not options.stake) + ["payout"] + ["bet"] * (options.bet is None)
    given = [name for name in needed if name != "bet" or options.bet_column]
    found = table.claim(role for name in given for role in options.tiers(name))
    if given != needed and (column := _bet_column(table, options, list(found.values()))) is not None:
        found["bet"] = column
    missing = [name for name in needed if name not in found]
    if not (options.stake_column or options.payout_column or options.profit_column):
        refuse_mix_as_log(table, None if missing else found["payout"])
    if missing:
        raise _missing(table, missing[0], found.get("stake"))
    if options.bet is None:
        bet, ids = Template(None, (Group(found["bet"]),)), _ids(table, options, found["bet"])
    else:
        has_steps = partial(_starts_with_steps, table)
        bust = find_bust(table, options, options.name, has_steps) if FIELD.search(options.bet) else None
        bet, ids = find_template(table, options, options.bet, options.name, bust), None
    if options.stake:
        _require_no_stakes(table, options, [found["payout"], *(each.column for each in bet.fields)])
    if options.time_column:
        time_column(table, options)
    groups = tuple(_group(table, options, name, found["payout"]) for name in options.by)
    seeds = tuple(table.claim(_SEEDS).values())
    return LogColumns(found.get("stake"), found["payout"], bet, ids, groups, seeds)
