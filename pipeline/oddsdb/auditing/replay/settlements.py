"""Recomputes rounds under one scheme, and compares what was due with what was paid."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.payouts.bounding_sums import NOISE
from oddsdb.auditing.payouts.caps import Caps, Doubles
from oddsdb.core.seeds import Scheme
from oddsdb.equipment.schemes import seeded_numbers

_AMOUNTS = ("stake", "payout", "lowest", "highest")
# A difference of sums of chances is no finer than this.
LEAST_CHANCE = 1e-15
NO_TABLE = -1


def _paid_as(bet: AuditedBet, amounts: Doubles, caps: Caps) -> tuple[Doubles, Doubles, Doubles]:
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
            capped = np.minimum(multipliers, (caps.at(stakes[odd]) / stakes[odd])[:, None])
            gaps = abs(capped - (payouts[odd] / stakes[odd])[:, None])
            first[odd], last[odd] = gaps.argmin(axis=1), len(multipliers) - 1 - gaps[:, ::-1].argmin(axis=1)
    return multipliers[first], multipliers[last], bet.chances_below[last + 1] - bet.chances_below[first]


def is_wrong() -> pl.Expr:
    """Whether `due` is outside the multipliers that a round's payout may stand for."""
    due, least, most = pl.col("due"), pl.col("least"), pl.col("most")
    return due.is_not_nan() & ~due.is_between(least - NOISE * least.abs(), most + NOISE * most.abs())


def settlements(rounds: pl.DataFrame, bets: Sequence[AuditedBet], scheme: str, caps: Caps) -> pl.DataFrame:
    """The rounds whose bet has the scheme, with the multiplier `due` and what `session_sums` needs.

    A round that the rule leaves open has a `due` of NaN. It agrees whatever it paid, and so proves nothing.
    If a table of prizes pays the bet, `table` is the bet's place and `result` the round's place in that table.
    """
    replays = {n: bets[n].replays[scheme] for n in rounds["bet"].unique() if scheme in bets[n].replays}
    # Bets that take the same numbers are hashed together.
    kinds: dict[tuple[Scheme, int], list[int]] = defaultdict(list)
    for place, replay in replays.items():
        kinds[replay.draw.scheme, replay.draw.count].append(place)
    found = [rounds.clear().with_columns(due=0.0, least=0.0, most=0.0, chance=1.0, table=0, result=0)]
    for (hashing, count), places in kinds.items():
        alike = rounds.filter(pl.col("bet").is_in(places)).sort("bet")
        numbers, amounts = seeded_numbers(hashing, alike, count), alike.select(_AMOUNTS).to_numpy()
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
            least[rows], most[rows], chance[rows] = _paid_as(bets[place], amounts[rows], caps)
        chance = np.where(np.isnan(due), 1, np.maximum(chance, LEAST_CHANCE))
        found.append(
            alike.with_columns(due=due, least=least, most=most, chance=chance, table=tables, result=results)
        )
    return pl.concat(found).with_columns(is_wrong=is_wrong())
