"""The order in which an operator lists the prizes of a table, as its rounds show it.

Any order is honest. The rounds that disagree with the best one are those that no order explains: of a
result that pays two ways, or of a prize that more results pay than the table lists.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import lgamma

import numpy as np
import polars as pl

from oddsdb.auditing.payouts.bounding_sums import NOISE
from oddsdb.auditing.replay.settlements import LEAST_CHANCE, is_wrong
from oddsdb.core.seeds import PrizeTable

# What `best_order` needs to know of a round.
PAID = ("table", "result", "least", "most")


@dataclass(frozen=True)
class Order:
    """`is_ours` if the prizes lie as we list them. With `pays_one_way`, no result was paid as two prizes."""

    table: PrizeTable
    is_ours: bool
    pays_one_way: bool


def log_orders(table: PrizeTable) -> float:
    """The logarithm of the number of different orders."""
    repeats = Counter(table.multipliers).values()
    return lgamma(len(table.multipliers) + 1) - sum(lgamma(count + 1) for count in repeats)


def best_order(table: PrizeTable, paid: pl.DataFrame) -> Order:
    """The order with which most rounds agree, and of those the nearest to ours. `paid` counts rounds by `PAID`."""
    from scipy.optimize import linear_sum_assignment

    prizes = np.array(table.multipliers)
    # By result and prize.
    agreeing = np.zeros((len(prizes), len(prizes)))
    rounds = np.zeros(len(prizes))
    for result, least, most, count in paid["result", "least", "most", "rounds"].rows():
        agreeing[result] += count * ((prizes >= least * (1 - NOISE)) & (prizes <= most * (1 + NOISE)))
        rounds[result] += count
    if pays_one_way := bool((agreeing.max(axis=1) == rounds).all()):
        # If too many results pay one prize, the rarest of them is no likelier to be the wrong one.
        agreeing = (agreeing == rounds[:, None]).astype(float)
    # All of these together weigh less than one round, so they only break ties.
    is_in_place = (prizes[:, None] == prizes) / (len(prizes) + 1)
    listed = prizes[linear_sum_assignment(agreeing + is_in_place, maximize=True)[1]]
    return Order(
        replace(table, multipliers=listed.tolist()),
        is_ours=bool((listed == prizes).all()),
        pays_one_way=pays_one_way,
    )


def _settled_by(table: PrizeTable, rounds: pl.DataFrame) -> pl.DataFrame:
    prizes = np.array(table.multipliers)
    rising = prizes.argsort()
    chances_below = np.cumsum([0, *np.take(table.weights, rising)]) / sum(table.weights)
    first = prizes[rising].searchsorted(rounds["least"].to_numpy() * (1 - NOISE))
    past = prizes[rising].searchsorted(rounds["most"].to_numpy() * (1 + NOISE), "right")
    chance = np.maximum(chances_below[past] - chances_below[first], LEAST_CHANCE)
    return rounds.with_columns(due=prizes[rounds["result"].to_numpy()], chance=chance).with_columns(
        is_wrong=is_wrong()
    )


def in_orders(settled: pl.DataFrame, orders: Mapping[int, Order]) -> pl.DataFrame:
    """Rounds as `settlements` gives them, but with the tables of these bets in these orders."""
    moved = {place: order.table for place, order in orders.items() if not order.is_ours}
    again = (_settled_by(table, settled.filter(table=place)) for place, table in moved.items())
    return pl.concat([settled.filter(~pl.col("table").is_in(list(moved))), *again])
