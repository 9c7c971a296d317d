"""The options of an audit, parsed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction

from oddsdb.core.errors import OddsError
from oddsdb.core.house_games import HouseGame, name_key
from oddsdb.intake.tables.rows import text_of
from oddsdb.intake.values.dates import PERIODS, Order
from oddsdb.intake.values.house_terms import parse_stake
from oddsdb.intake.values.numbers import LARGEST, SMALLEST, Cell, Mark
from oddsdb.intake.values.typed import Number, parse_number, shown


@dataclass(frozen=True)
class AuditOptions:
    """What the user asked for. `bet` is a template: an id in which `{column}` stands for a cell.

    `stake` is that of every round, for a log without a stake column. `games` are those of the house that the logs
    may name, by `name_key`, and `name` is the one that `--bet` gave. With `monitor`, the last group of `by` is the day.
    """

    alpha: float
    pool: bool
    monitor: bool
    # As YYYY-MM-DD, or "", which comes before every day.
    since: str
    scheme: str | None
    bet: str | None
    stake: Fraction | None
    stake_column: str | None
    payout_column: str | None
    profit_column: str | None
    bet_column: str | None
    steps: str | None
    bust_column: str | None
    time_column: str | None
    by: tuple[str, ...]
    sheet: str | None
    decimal_mark: Mark | None
    date_order: Order | None
    missing_is_loss: bool
    keep_totals: bool
    name: str = ""
    games: Mapping[str, HouseGame] = field(default_factory=dict)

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


def parse_alpha(value: Number) -> float:
    if not 1e-30 <= (alpha := parse_number(value, "alpha")) <= 0.5:
        raise OddsError(
            f"The alpha {shown(value)} must be above 0 and at most 0.5. Write it like 0.05 or 5%."
        )
    return float(alpha)


def lower_case(value: object) -> str | None:
    return None if value is None else str(value).strip().lower()


def parse_steps(value: object) -> str | None:
    if (word := lower_case(value)) not in (None, "planned", "taken"):
        raise OddsError(f"--steps {shown(value)} must be planned or taken.")
    return word


def parse_rounding(value: object) -> str | None:
    """As the other commands would have it. Where they round nothing, an audit does not know the rounding."""
    if (word := lower_case(value)) not in (None, "down", "floor", "nearest", "unknown", "none"):
        raise OddsError(f"The rounding {shown(value)} must be down, nearest or unknown.")
    return "none" if word == "unknown" else word


def parse_flat_stake(stake: Number | None) -> Fraction | None:
    flat = None if stake is None else parse_stake(stake)
    if flat and not SMALLEST <= flat <= LARGEST:
        raise OddsError(f"The stake {shown(stake)} is outside {SMALLEST:g} to {LARGEST:g}. Use another unit.")
    return flat


def groups_by_day(by: Sequence[str]) -> tuple[str, ...]:
    periods = {name: word for name in by if (word := lower_case(name)) in PERIODS}
    if longer := [name for name, word in periods.items() if word != "day"]:
        raise OddsError(f"--monitor follows each game from day to day. Leave out --by {longer[0]}.")
    return (*(name for name in by if name not in periods), "day")


def parse_since(value: date | str | None, monitor: bool) -> str:
    if value is None:
        return ""
    if not monitor:
        raise OddsError("--since is the day on which the monitor starts afresh. Give --monitor too.")
    try:
        return (value if isinstance(value, date) else date.fromisoformat(str(value).strip())).isoformat()[:10]
    except ValueError:
        raise OddsError(f"--since {shown(value)} is no day. Write it like 2026-03-31.") from None
