"""The bankrolls and goals for which `risk_of_ruin` has rows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.core.game import Table
from oddsdb.core.stage import Inputs, Section, Stage
from oddsdb.equipment.packaged import packaged
from oddsdb.intake.toml_file import plain_keys
from oddsdb.intake.values.typed import list_of, parse_whole

MAX_SCENARIOS = 40
MAX_UNITS = 100_000


@dataclass(frozen=True, order=True)
class Scenario:
    bankroll: int
    goal: int


def parse_scenario(value: Any) -> Scenario:
    """Reads `{ bankroll = 10, goal = 20 }` or `[10, 20]`."""
    if isinstance(value, dict):
        fields = {key.removesuffix("_units"): item for key, item in plain_keys(value, "A scenario").items()}
        if len(value) != 2 or fields.keys() != {"bankroll", "goal"}:
            raise OddsError(f"A scenario has the keys bankroll and goal, not {', '.join(value) or 'none'}.")
        value = [fields["bankroll"], fields["goal"]]
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise OddsError("Write each scenario as { bankroll = 10, goal = 20 } or [10, 20].")
    bankroll = parse_whole(value[0], "bankroll", 1, MAX_UNITS)
    goal = parse_whole(value[1], "goal", 1, MAX_UNITS)
    if goal <= bankroll:
        raise OddsError(
            f"The goal {goal} must be above the bankroll {bankroll}: it is a balance, not a profit."
        )
    return Scenario(bankroll, goal)


def risk_section(parsers: Mapping[str, Callable[[Any], Any]]) -> Section:
    """Two stages share [risk], and each has some of its keys."""
    return Section("risk", {key: packaged("risk")[key] for key in parsers}, parsers)


def _tables(inputs: Inputs) -> Iterator[Table]:
    rows = [{"bankroll_units": s.bankroll, "goal_units": s.goal} for s in inputs.settings["scenarios"]]
    yield Table("scenarios", rows)


SCENARIOS = Stage(
    name="scenarios",
    summary="The bankrolls and goals of risk_of_ruin",
    run=_tables,
    section=risk_section({"scenarios": list_of(parse_scenario, MAX_SCENARIOS)}),
    comes_with_bets=True,
)
