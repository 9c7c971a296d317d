"""The tables of a slot's PAR sheet. Their figures are counted, whatever the bet's list lumps."""

from collections.abc import Sequence
from fractions import Fraction

from oddsdb.equipment.own_game import Detail
from oddsdb.slots.distribution.combinations import Spin
from oddsdb.slots.distribution.free_spins import FreeRun
from oddsdb.slots.expectation import Expectation
from oddsdb.slots.par_tables import features
from oddsdb.slots.par_tables.pays import Phase, pays_table, sources_table
from oddsdb.slots.par_tables.strips import symbols_table
from oddsdb.slots.rules import Slot


def par_tables(
    slot: Slot, expected: Expectation, bets: Sequence[features.Priced], paid: Spin | None, run: FreeRun | None
) -> tuple[Detail, ...]:
    """`paid` and `run` are None where the distribution is out of reach."""
    played, total = expected.free_spins_per_paid_spin, expected.returned
    base = Phase(expected.paid, Fraction(1), is_free=False)
    is_bought = len(bets) > 1
    free = Phase(expected.free, played, is_free=True) if expected.free and (played or is_bought) else None
    phases = [base, free] if free else [base]
    as_paid = 1 - bets[0].bet.house_edge
    tables: list[Detail | None] = [
        sources_table(phases, total, lost_to_cap=total - as_paid if slot.max_win else None),
        pays_table(base, total),
        symbols_table("Symbols by reel", slot),
        features.full_screens(phases),
        features.bonuses(phases),
        features.bonus_prizes(slot),
    ]
    if free:
        tables += [features.free_spins(expected, free), features.triggers(phases), pays_table(free, total)]
        tables += [features.variances(slot, paid, run)] if paid and run else []
        if free.hits.slot.reels != slot.reels:
            tables.append(symbols_table("Symbols by reel in free spins", free.hits.slot))
        tables += [features.purchase(slot, each.wager, free) for each in bets[1:]]
    tables.append(features.max_win(slot, bets))
    return tuple(table for table in tables if table and table.rows)
