"""Walks of a bankroll over any outcome distribution. Nothing here knows a game."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.core.game import Table
from oddsdb.core.stage import Inputs, Section, Stage
from oddsdb.equipment.packaged import packaged
from oddsdb.intake.toml_file import plain_keys
from oddsdb.intake.values.typed import list_of, parse_whole
from oddsdb.risk.house import FEATURED, HOUSE, HOUSE_GAMES

MAX_SCENARIOS = 40
MAX_UNITS = 100_000


@dataclass(frozen=True, order=True)
class Scenario:
    bankroll: int
    goal: int


def _parse_scenario(value: Any) -> Scenario:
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


def _section(parsers: Mapping[str, Callable[[Any], Any]]) -> Section:
    """Two stages share [risk], and each has some of its keys."""
    return Section("risk", {key: packaged("risk")[key] for key in parsers}, parsers)


def _scenario_table(inputs: Inputs) -> Iterator[Table]:
    rows = [{"bankroll_units": s.bankroll, "goal_units": s.goal} for s in inputs.settings["scenarios"]]
    yield Table("scenarios", rows)


def _whole_numbers(what: str, highest: int) -> Callable[[Any], tuple[int, ...]]:
    return list_of(lambda value: parse_whole(value, what, 1, highest), 30)


def _tables(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.risk import distributions, win_or_lose

    yield from distributions.featured_tables(inputs)
    highest = inputs.settings["solve_all_up_to"]
    within_reach = [
        (bankroll, goal) for bankroll, goal in inputs.table("scenarios").rows() if goal <= highest
    ]
    yield Table("risk_to_goal", win_or_lose.ruin_rows(inputs, within_reach))
    yield Table("risk_to_goal", distributions.few_payout_rows(inputs, within_reach))


STAGES = (
    Stage(
        name="scenarios",
        summary="The bankrolls and goals of risk_of_ruin",
        run=_scenario_table,
        section=_section({"scenarios": list_of(_parse_scenario, MAX_SCENARIOS)}),
        comes_with_bets=True,
    ),
    HOUSE,
    FEATURED,
    HOUSE_GAMES,
    Stage(
        name="risk",
        summary="Exact ruin of featured bets and those of few payouts, and session results",
        run=_tables,
        section=_section(
            {
                "session_bankrolls": _whole_numbers("bankroll", MAX_UNITS),
                "session_rounds": _whole_numbers("number of rounds", 10_000),
                "result_rounds": _whole_numbers("number of rounds", 10_000_000),
                "solve_all_up_to": lambda value: parse_whole(value, "goal", 0, 1_000),
            },
        ),
        needs=("scenarios", "featured"),
        reads_bets=True,
    ),
)
