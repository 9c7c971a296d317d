"""Ruin before each goal for every bet that has one size of win and one of loss, featured or not."""

from collections.abc import Iterator
from fractions import Fraction
from math import nan, pi
from typing import Any, NamedTuple

import polars as pl

from oddsdb.core.stage import Inputs
from oddsdb.risk.walks.steps import Steps, TooLargeError
from oddsdb.runtime.threads import in_parallel

# A bet that fits no lane gets this much of the general solver's work.
_WORK_ALONE = 2e8
# The lanes give ten decimals, which leave too few digits of a smaller chance than this.
_LEAST_IN_LANES = 1e-6
_WALK = ("chance", "win", "loss")
# Bets that can share the lanes are stored and solved in batches of this many.
_BATCH = 256


class Batch(NamedTuple):
    """Walks as (the chance that a move is a win, the win, the loss), with the amounts as fractions in text."""

    bankroll: int
    goal: int
    has_lanes: bool
    walks: list[tuple[float, str, str]]


def _in_lanes(batch: Batch) -> Iterator[float]:
    import numpy as np

    from oddsdb.risk.walks.lanes import LANES, ruin_in_lanes

    # Repeating some walks fills the last lanes.
    shape = (-(-len(batch.walks) // LANES), LANES)
    chances = np.resize([chance for chance, _, _ in batch.walks], shape)
    ratios = [f"{win}/1".split("/") for _, win, _ in batch.walks]
    tops, bottoms = (np.resize([int(ratio[side]) for ratio in ratios], shape) for side in (0, 1))
    for bets in zip(chances, tops, bottoms, strict=True):
        yield from ruin_in_lanes(*bets, batch.bankroll - 1, batch.goal - 1).tolist()


def _alone(batch: Batch, chance: float, win: str, loss: str) -> float:
    from oddsdb.risk.walks.to_goal import ruin_before_goal

    steps = Steps.merged([(Fraction(win), Fraction(chance)), (Fraction(loss), 1 - Fraction(chance))])
    try:
        ruin = ruin_before_goal(steps, Fraction(batch.bankroll), Fraction(batch.goal), _WORK_ALONE)
    except TooLargeError:
        return nan
    return float(ruin.lower) if ruin.is_solved else nan


def solve(batch: Batch) -> list[float]:
    """The chance of ruin of each walk, or NaN where it is too long."""
    if not batch.has_lanes:
        return [_alone(batch, *walk) for walk in batch.walks]
    return [
        _alone(batch, *walk) if ruin < _LEAST_IN_LANES else round(ruin, 10)
        for walk, ruin in zip(batch.walks, _in_lanes(batch), strict=False)
    ]


def batches(bets: pl.DataFrame, bankroll: int, goal: int) -> Iterator[Batch]:
    """The distinct walks. Neighbours take about as long as each other, so that few lanes idle."""
    walks = (
        bets.filter(pl.col("win_units") < goal - 1)
        .unique(_WALK)
        .with_columns(
            # Both parts of the fraction must fit an integer.
            has_lanes=(pl.col("loss") == "-1") & pl.col("win").str.contains(r"^\d{1,18}(/\d{1,18})?$"),
            is_in_cents=pl.col("win").str.contains(r"^\d+(/(2|4|5|10|20|25|50|100))?$"),
        )
        .with_columns(whole=pl.when("has_lanes").then(_whole_part(pl.col("win"))))
        .sort("whole", "is_in_cents", _wins_to_settle(goal), *_WALK)
    )
    for (whole,), alike in walks.group_by("whole", maintain_order=True):
        for part in alike.iter_slices(_BATCH):
            yield Batch(bankroll, goal, whole is not None, part.select(_WALK).rows())


def _wins_to_settle(goal: int) -> pl.Expr:
    """Roughly, and up to a factor: walkers leave by the drift, and by spreading between ruin and the goal."""
    chance, payout = pl.col("chance"), 1 + pl.col("win_units")
    drift, variance = chance * payout - 1, chance * (1 - chance) * payout**2
    return chance / (drift**2 / variance + variance * (2 * pi / goal) ** 2)


def _whole_part(fraction: pl.Expr) -> pl.Expr:
    top, bottom = ((fraction + "/1").str.split("/").list.get(side).cast(int, strict=False) for side in (0, 1))
    return top // bottom


def questions(bets: pl.DataFrame, scenarios: list[tuple[int, int]]) -> list[Batch]:
    return [batch for bankroll, goal in scenarios for batch in batches(bets, bankroll, goal)]


def solve_all(asked: list[Batch]) -> list[Any]:
    return in_parallel(solve, asked)


def ruin_rows(inputs: Inputs, scenarios: list[tuple[int, int]]) -> pl.DataFrame:
    """Rows for `risk_to_goal`. Where one win reaches the goal, SQL has a closed form, and there is no row."""
    bets = inputs.win_or_lose_bets(max((goal for _, goal in scenarios), default=0))
    asked = questions(bets, scenarios)
    rows = [
        (batch.bankroll, batch.goal, *walk, answer)
        for batch, answers in zip(asked, inputs.recall(asked, solve_all), strict=True)
        for walk, answer in zip(batch.walks, answers, strict=True)
    ]
    schema = {"bankroll_units": int, "goal_units": int, "chance": float, "win": str, "loss": str}
    solved = pl.DataFrame(rows, schema | {"ruin": float}, orient="row").drop_nans()
    return bets.join(solved, on=_WALK, maintain_order="left_right").select(
        "bet_id",
        "bankroll_units",
        "goal_units",
        **dict.fromkeys(("ruin_probability", "ruin_lower", "ruin_upper"), pl.col("ruin")),
        expected_rounds=pl.lit(None, pl.Float64),
        method=pl.lit("exact"),
    )
