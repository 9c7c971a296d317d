"""Walks of a bankroll over any outcome distribution. Nothing here knows a game."""

from collections.abc import Callable, Iterator
from typing import Any

from oddsdb.core.game import Table
from oddsdb.core.stage import Inputs, Stage
from oddsdb.intake.values.typed import list_of, parse_whole
from oddsdb.risk.house import FEATURED, HOUSE
from oddsdb.risk.scenarios import MAX_UNITS, SCENARIOS, risk_section


def _whole_numbers(what: str, highest: int) -> Callable[[Any], tuple[int, ...]]:
    return list_of(lambda value: parse_whole(value, what, 1, highest), 30)


def _tables(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.risk import featured, few_payouts, win_or_lose

    yield from featured.tables(inputs)
    scenarios = inputs.table("scenarios").rows()
    within_reach = [
        (bankroll, goal) for bankroll, goal in scenarios if goal <= inputs.settings["solve_all_up_to"]
    ]
    yield Table("risk_to_goal", win_or_lose.ruin_rows(inputs, within_reach))
    yield Table("risk_to_goal", few_payouts.ruin_rows(inputs, within_reach))


STAGES = (
    SCENARIOS,
    HOUSE,
    FEATURED,
    Stage(
        name="risk",
        summary="Exact ruin of featured bets and those of few payouts, and session results",
        run=_tables,
        section=risk_section(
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
