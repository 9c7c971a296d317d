"""Which columns of a log hold its amounts, spell its bets and name its groups."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from oddsdb.auditing.log.headings import (
    HEADINGS,
    first_cells,
    game_column,
    missing_column,
    possible_values,
    tiers,
    time_column,
)
from oddsdb.auditing.options import AuditOptions
from oddsdb.core.errors import OddsError
from oddsdb.core.words import snake_case
from oddsdb.intake.tables.headers import Role, listed
from oddsdb.intake.tables.lookalikes import refuse_mix_as_log
from oddsdb.intake.tables.table import InputTable
from oddsdb.intake.values.dates import PERIODS
from oddsdb.intake.values.numbers import Cell
from oddsdb.intake.values.typed import shown, without_x

FIELD = re.compile(r"\{([^{}]+)\}")

_BUSTS = "bust, busted, busted at, bust at, bust point, crash, crashed, crashed at, crash at, crash point"
_SEEDS = (
    Role("server seed", "a new heading for the other", ("server seed", "revealed server seed")),
    Role("client seed", "a new heading for the other", ("client seed",)),
    Role("nonce", "a new heading for the other", ("nonce",)),
)
_PRIZES_FOR = "For the stake that a paytable's prizes are won on, give --prizes-for."


@dataclass(frozen=True)
class Key:
    """What rounds are grouped by: a column's own cells, or a `period` of its times.

    A lost round has the cell of `if_lost`, if that is given. A column that `is_by_name` is read only in the rows of
    the house's games that need it. With `is_stake_band`, the round's stake counts in place of the column.
    """

    column: int
    period: str | None = None
    if_lost: int | None = None
    is_by_name: bool = False
    is_stake_band: bool = False

    @property
    def in_sql(self) -> "Key":
        """What SQL groups by. Days are joined into longer periods afterwards."""
        return replace(self, period=self.period and "day")


@dataclass(frozen=True)
class Template:
    """An id with a column for each of its fields. Without a `text`, the one column holds whole ids or names."""

    text: str | None
    fields: tuple[Key, ...]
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
    groups: tuple[Key, ...]
    seeds: tuple[int, ...]


def require_template(text: str) -> None:
    if not FIELD.search(text) or {"{", "}"} & set(FIELD.sub("", text)):
        raise OddsError(
            f"The template {shown(text)} must name columns in braces, as in 'limbo/0.99/{{target}}'."
        )


def _fields(template: str, name: str) -> list[Role]:
    option = f"the template of {name}" if name else "--bet-template"
    return [Role("column", option, (), heading.strip()) for heading in FIELD.findall(template)]


def header_roles(options: AuditOptions) -> list[Role]:
    """All that mark a row as the header."""
    roles = [role for name in HEADINGS for role in tiers(name, options)]
    return roles + _fields(options.bet or "", options.name)


def looks_like_id(cell: Cell) -> bool:
    """
    >>> looks_like_id("craps/pass"), looks_like_id("Craps"), looks_like_id("Blackjack 6/5")
    (True, False, False)
    """
    return bool(re.fullmatch(r"/?\w*[^\W\d]\w*/\S+", str(cell)))


def _named(table: InputTable, role: Role) -> int:
    if (column := role.find(table.header, table)) is None:
        raise OddsError(f"{role.option} has an empty name. Name a column.")
    return column


def _starts_with_steps(table: InputTable, column: int) -> bool:
    texts = (without_x(str(cell)) for cell in first_cells(table, column))
    return any(value > 1 for text in texts for value in possible_values(text))


def find_bust(
    table: InputTable, options: AuditOptions, name: str, has_steps: Callable[[int], bool]
) -> int | None:
    """Under the same headings, a column of yes and no or of 0 and 1 says only whether a round was lost."""
    role = Role("bust", "--bust-column", listed(_BUSTS), options.bust_column)
    if options.bust_column is not None:
        return _named(table, role)
    found = list(filter(has_steps, role.matches(table.header)))
    header = [heading if n in found else "" for n, heading in enumerate(table.header)]
    return role.find(header, table) if options.has_steps_taken(name) else next(iter(found), None)


def find_template(
    table: InputTable, options: AuditOptions, text: str, name: str, bust: int | None
) -> Template:
    """`name` is that of the house's game whose template this is, if any.

    In a log of the steps taken, a lost round's bust stands in for the last field.
    """
    fields = [Key(_named(table, role)) for role in _fields(text, name)]
    if bust is not None and options.has_steps_taken(name):
        fields[-1] = replace(fields[-1], if_lost=bust)
    return Template(text, tuple(fields), bust)


def _bet_column(table: InputTable, options: AuditOptions, taken: Sequence[int]) -> int | None:
    """The house's names come before ids, since they bring their games' terms."""
    if (named := game_column(table, options)) is not None:
        return named
    found = table.claim(tiers("bet", options), taken)
    return found["bet"] if found else game_column(table)


def _ids(table: InputTable, options: AuditOptions, names: int) -> Template | None:
    """An operator's `bet_id` is often the number of the round, and its `bet` a word such as Banker."""
    sure, loose, _ = tiers("bet", replace(options, bet_column=None))
    for role in (sure, loose):
        for column in (n for n in role.matches(table.header) if n != names):
            cells = [cell for cell in first_cells(table, column) if cell != ""]
            if any(map(looks_like_id, cells)) or (role is sure and not cells):
                return Template(None, (Key(column),)).by_name()
    return None


def _group(table: InputTable, options: AuditOptions, name: str, amounts: int) -> Key:
    """A column that is called `month` or `stake_band` is taken as it is. A time column that was named comes first."""
    role, period = Role("group", "--by", (), name), name.strip().lower()
    if period in PERIODS and (options.time_column or options.monitor or not role.matches(table.header)):
        return Key(time_column(table, options), period)
    if snake_case(name) == "stake_band" and not role.matches(table.header):
        return Key(amounts, is_stake_band=True)
    return Key(_named(table, role))


def _require_no_stakes(table: InputTable, options: AuditOptions, used: Sequence[int]) -> None:
    """For `--stake`."""
    if options.stake_column is not None:
        raise OddsError(f"Give either --stake or --stake-column. {_PRIZES_FOR}")
    sure, loose, nested = tiers("stake", options)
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


def find_columns(table: InputTable, options: AuditOptions) -> LogColumns:
    needed = ["stake"] * (not options.stake) + ["payout"] + ["bet"] * (options.bet is None)
    given = [name for name in needed if name != "bet" or options.bet_column]
    found = table.claim(role for name in given for role in tiers(name, options))
    if given != needed and (column := _bet_column(table, options, list(found.values()))) is not None:
        found["bet"] = column
    missing = [name for name in needed if name not in found]
    if not (options.stake_column or options.payout_column or options.profit_column):
        refuse_mix_as_log(table, None if missing else found["payout"])
    if missing:
        raise missing_column(table, missing[0], found.get("stake"))
    if options.bet is None:
        bet, ids = Template(None, (Key(found["bet"]),)), _ids(table, options, found["bet"])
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
