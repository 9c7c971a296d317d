"""Recomputes rounds under one scheme, and compares what was due with what was paid.

An operator may list a table's prizes in any order. The rounds that disagree with the best order are those that no
order explains: of a result that pays two ways, or of a prize that more results pay than the table lists.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import lgamma

import numpy as np
import polars as pl

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.payouts.rules import NOISE
from oddsdb.core.arrays import Doubles
from oddsdb.core.seeds import PrizeTable, Scheme
from oddsdb.equipment.schemes import seeded_numbers

# What `best_order` needs to know of a round.
PAID = ("table", "result", "least", "most")
AMOUNTS = ("stake", "payout", "lowest", "highest")
# A difference of sums of chances is no finer than this.
_LEAST_CHANCE = 1e-15
NO_TABLE = -1


def _paid_as(bet: AuditedBet, amounts: Doubles) -> tuple[Doubles, Doubles, Doubles]:
    """The least and the greatest multiplier that each payout may stand for, and the chance of one of those.

    A payout that no multiplier gives stands for the nearest. Its amount is judged with the impossible rows.
    """
    stakes, payouts, lowest, highest = amounts.T
    multipliers = np.array(bet.multipliers)
    first = multipliers.searchsorted(lowest - NOISE * abs(lowest))
    last = multipliers.searchsorted(highest * (1 + NOISE * np.sign(highest)), "right") - 1
    if (odd := first > last).any():
        if len(multipliers) == 2 and not multipliers[0]:
            first[odd] = last[odd] = payouts[odd] > 0
        else:
            capped = np.minimum(multipliers, (bet.rules.caps.at(stakes[odd]) / stakes[odd])[:, None])
            gaps = abs(capped - (payouts[odd] / stakes[odd])[:, None])
            first[odd], last[odd] = gaps.argmin(axis=1), len(multipliers) - 1 - gaps[:, ::-1].argmin(axis=1)
    chances_below = np.cumsum([0.0, *bet.chances])
    return multipliers[first], multipliers[last], chances_below[last + 1] - chances_below[first]


def _is_wrong() -> pl.Expr:
    """Whether `due` is outside the multipliers that a round's payout may stand for."""
    due, least, most = pl.col("due"), pl.col("least"), pl.col("most")
    return due.is_not_nan() & ~due.is_between(least - NOISE * least.abs(), most + NOISE * most.abs())


def settlements(
    rounds: pl.DataFrame, bets: Sequence[AuditedBet], scheme: str, is_named: bool = False
) -> pl.DataFrame:
    """The rounds whose bet has the scheme, with the multiplier `due` and the `chance` of agreeing with it.

    A round that the rule leaves open has a `due` of NaN. It agrees whatever it paid, and so proves nothing.
    If a table of prizes pays the bet, `table` is the bet's place and `result` the round's place in that table.
    Several bets may share a draw, as on one spin or one game of crash. The first of them `is_fresh`.
    """
    replays = {n: bets[n].replays[scheme] for n in rounds["bet"].unique() if scheme in bets[n].replays}
    # Bets that take the same numbers are hashed together.
    kinds: dict[tuple[Scheme, int], list[int]] = defaultdict(list)
    for place, replay in replays.items():
        kinds[replay.draw.scheme, replay.draw.count].append(place)
    empty = rounds.clear().with_columns(due=0.0, least=0.0, most=0.0, chance=1.0)
    found = [empty.with_columns(table=0, result=0, is_fresh=True)]
    for (hashing, count), places in kinds.items():
        alike = rounds.filter(pl.col("bet").is_in(places)).sort("bet", maintain_order=True)
        if hashing.salts and not is_named:
            alike = alike.filter(pl.col("client").is_in(hashing.salts))
        if alike.is_empty():
            continue
        numbers, amounts = seeded_numbers(hashing, alike, count), alike.select(AMOUNTS).to_numpy()
        due, least, most, chance = np.empty((4, alike.height))
        tables, results = np.full((2, alike.height), NO_TABLE, dtype=np.int32)
        start = 0
        for length, place in alike["bet"].rle().struct.unnest().rows():
            rows, start = slice(start, start + length), start + length
            if table := replays[place].table:
                tables[rows], results[rows] = place, table.result(numbers[rows])
                due[rows] = np.take(table.multipliers, results[rows])
            else:
                due[rows] = replays[place].pays(numbers[rows])
            least[rows], most[rows], chance[rows] = _paid_as(bets[place], amounts[rows])
        chance = np.where(np.isnan(due), 1, np.maximum(chance, _LEAST_CHANCE))
        is_fresh = (alike["session"] ^ pl.Series(numbers[:, 0]).hash()).is_first_distinct()
        settled = alike.with_columns(due=due, least=least, most=most, chance=chance)
        found.append(settled.with_columns(table=tables, result=results, is_fresh=is_fresh))
    return pl.concat(found).with_columns(is_wrong=_is_wrong())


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
    is_ours = bool((listed == prizes).all())
    return Order(replace(table, multipliers=listed.tolist()), is_ours, pays_one_way)


def _settled_by(table: PrizeTable, rounds: pl.DataFrame) -> pl.DataFrame:
    prizes = np.array(table.multipliers)
    rising = prizes.argsort()
    chances_below = np.cumsum([0, *np.take(table.weights, rising)]) / sum(table.weights)
    first = prizes[rising].searchsorted(rounds["least"].to_numpy() * (1 - NOISE))
    past = prizes[rising].searchsorted(rounds["most"].to_numpy() * (1 + NOISE), "right")
    chance = np.maximum(chances_below[past] - chances_below[first], _LEAST_CHANCE)
    due = prizes[rounds["result"].to_numpy()]
    return rounds.with_columns(due=due, chance=chance).with_columns(is_wrong=_is_wrong())


def in_orders(settled: pl.DataFrame, orders: Mapping[int, Order]) -> pl.DataFrame:
    """Rounds as `settlements` gives them, but with the tables of these bets in these orders."""
    moved = {place: order.table for place, order in orders.items() if not order.is_ours}
    again = (_settled_by(table, settled.filter(table=place)) for place, table in moved.items())
    return pl.concat([settled.filter(~pl.col("table").is_in(list(moved))), *again])
