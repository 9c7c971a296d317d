"""The rules of winning, each as a small state machine that reads the reels from left to right.

A *lane* is one rule on its way through the window: along one payline, or across all rows for ways and scatters.
A spin wins the sum of what its lanes settle.
"""

from oddsdb.slots.lanes.lines import line_bonus, line_rules
from oddsdb.slots.lanes.rule import Rule
from oddsdb.slots.lanes.ways import ways_rules
from oddsdb.slots.lanes.window import on_full_screen, scatter, trigger, window_bonus
from oddsdb.slots.rules import Slot


def rules_of(slot: Slot) -> list[Rule]:
    rules = line_rules(slot) if slot.lines else [rule for pay in slot.pays for rule in ways_rules(slot, pay)]
    if slot.full_screen:
        rules = [on_full_screen(slot, slot.full_screen, rule) for rule in rules]
    rules += [scatter(slot, pay) for pay in slot.scatters]
    rules += [(line_bonus if bonus.on_line else window_bonus)(slot, bonus) for bonus in slot.bonuses]
    if slot.free_spins and slot.free_spins.spins:
        rules.append(trigger(slot, slot.free_spins))
    return rules
