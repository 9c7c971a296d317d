"""What tournament stacks are worth in prizes."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import polars as pl

from oddsdb.core.arrays import Doubles
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError
from oddsdb.games.poker.icm import place_probabilities, required_equities, steps
from oddsdb.intake.values.amounts import parse_amounts
from oddsdb.intake.values.typed import Number
from oddsdb.runtime.progress import SILENT, Progress, with_notes

MOST_PLAYERS = 10_000
MOST_PLAYERS_FOR_CALLS = 100
# Enough for 24 players with every place paid, and for all the calls among 20.
MOST_STEPS = 600_000_000
MOST_STEPS_FOR_CALLS = 8_000_000_000


def _refuse_impossible(stacks: list[float], prizes: list[float]) -> None:
    if len(stacks) < 2 or not any(stacks):
        raise OddsError("Give two or more stacks, at least one of them with chips: 150000,98750.")
    for place, (better, worse) in enumerate(pairwise(prizes), 2):
        if worse > better:
            raise OddsError(
                f"Place {place} pays {worse:.15g}, more than the {better:.15g} above it. "
                "List the prizes from first place down, without thousands separators."
            )
    if not prizes:
        raise OddsError("Every prize is 0. Give at least one that pays.")
    if len(prizes) > len(stacks):
        raise OddsError(
            f"There are {len(prizes)} prizes for {len(stacks)} players. "
            "Leave out the prizes that are paid already, or add the missing stacks."
        )


def _refuse_too_large(players: int, places: int, calls: bool) -> None:
    most = next((k for k in range(places) if steps(players, k + 1) > MOST_STEPS), places)
    if most < places:
        raise OddsError(
            f"With {players:,} players, exact ICM reaches {most} paid places, not {places:,}. "
            "Give fewer prizes, or at most 24 players."
        )
    if calls and (
        players > MOST_PLAYERS_FOR_CALLS
        or players * (players - 1) * steps(players, places) > MOST_STEPS_FOR_CALLS
    ):
        raise OddsError(
            f"The all-ins among {players:,} players with {places} paid are too many to price. "
            "Leave out --calls, or give at most 20 players."
        )


def _significant(values: Doubles) -> list[float]:
    return [significant(value, 12) for value in values.tolist()]


@with_notes
def icm(
    stacks: str | Iterable[Number],
    prizes: str | Iterable[Number],
    *,
    calls: bool = False,
    progress: Progress = SILENT,
) -> pl.DataFrame:
    """One row per player, with `prize_equity` and the chance of each paid place, by Malmuth-Harville.

    `calls` adds `required_equity_vs_N`: the chance of winning that it takes to call player N's all-in.
    """
    held = parse_amounts(stacks, "stack", MOST_PLAYERS)
    offered = parse_amounts(prizes, "prize", MOST_PLAYERS)
    while offered and not offered[-1]:
        offered.pop()
    _refuse_impossible(held, offered)
    chips, paid = np.array(held), np.array(offered)
    _refuse_too_large(len(chips), len(paid), calls)
    if not chips.all():
        progress.note("Players without chips finish last, and share the prizes for those places equally.")

    chances = place_probabilities(chips, len(paid))
    columns: dict[str, object] = {
        "player": range(1, len(held) + 1),
        "stack": [int(stack) for stack in held] if all(stack.is_integer() for stack in held) else held,
        "chip_share": _significant(chips / chips.sum()),
        "prize_equity": _significant(paid @ chances),
    }
    columns |= {f"place_{place}_probability": _significant(row) for place, row in enumerate(chances, 1)}
    if calls:
        with progress.step("Pricing all-ins"):
            needed = required_equities(chips, paid).round(9)
        for opponent, column in enumerate(needed.T, 1):
            columns[f"required_equity_vs_{opponent}"] = pl.Series(column, nan_to_null=True)
    return pl.DataFrame(columns | {"method": ["exact"] * len(held)})
