"""What every rule of winning consists of."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from oddsdb.core.arrays import Ints
from oddsdb.core.errors import OddsError
from oddsdb.slots.limits import MAX_CASES
from oddsdb.slots.rules import Column, Pay, Slot, reached

BONUS, TRIGGER = "bonus", "trigger"
FROM_RIGHT = " from the right"


class Win(NamedTuple):
    """Ordered so that the better win is the greater. Of equal ones, the longer and then the first listed is."""

    steps: int = 0
    length: int = 0
    precedence: int = 0
    kind: str = ""
    name: str = ""
    # The free spins of a trigger, or the draws or picks of a bonus.
    plays: int = 0
    # What a full screen has multiplied the steps by.
    screen: int = 1


NOTHING = Win()


@dataclass(frozen=True, eq=False)
class Rule:
    # For each of its lanes, the row on every reel.
    lanes: tuple[tuple[int, ...], ...]
    # All that a lane needs to know of a reel's column, given its row there.
    see: Callable[[Column, int], Hashable]
    start: Hashable
    # From a case, the reel and what was seen on it to the next case.
    step: Callable[[Any, int, Any], Hashable]
    settle: Callable[[Any], Win]


def one_lane(slot: Slot) -> tuple[tuple[int, ...], ...]:
    """For a rule that reads whole columns."""
    return ((0,) * len(slot.reels),)


def win_of(slot: Slot, kind: str, pay: Pay, count: int, times: int = 1, place: int = 0) -> Win:
    if not (length := reached(pay.prizes, count)):
        return NOTHING
    steps = slot.steps(pay.prizes[length]) * times * slot.multiplier
    return Win(steps, length, precedence=-place, kind=kind, name=pay.name)


def award_of(kind: str, name: str, plays: Mapping[int, int], count: int) -> Win:
    """The free spins, draws or picks that so many symbols win."""
    length = reached(plays, count)
    return Win(length=length, kind=kind, name=name, plays=plays[length]) if length else NOTHING


def paired(first: Rule, second: Rule, settle: Callable[[Any, Any], Win]) -> Rule:
    """Follows both rules along the lanes of the first. `settle` gets the last case of each."""
    first_step, second_step = cache(first.step), cache(second.step)
    return Rule(
        first.lanes,
        see=lambda column, row: (first.see(column, row), second.see(column, row)),
        start=(first.start, second.start),
        step=lambda case, reel, sight: (
            first_step(case[0], reel, sight[0]),
            second_step(case[1], reel, sight[1]),
        ),
        settle=lambda case: settle(*case),
    )


def better_of(first: Rule, second: Rule) -> Rule:
    first_win, second_win = cache(first.settle), cache(second.settle)
    return paired(first, second, lambda one, other: max(first_win(one), second_win(other)))


@dataclass(frozen=True)
class Course:
    """A rule written out as tables, for all that one set of reels can show it.

    Cases and sights are numbered afresh at each reel. Every lane starts in case 0.
    """

    sights: list[dict[Hashable, int]]
    # For each reel, by case and sight, the next case.
    moves: list[Ints]
    # By the case after the last reel.
    wins: list[Win]

    @classmethod
    def of(cls, rule: Rule, sights: Sequence[Sequence[Hashable]]) -> "Course":
        cases, moves = {rule.start: 0}, []
        for reel, seen in enumerate(sights):
            after: dict[Hashable, int] = {}
            table = []
            for case in cases:
                table.append([after.setdefault(rule.step(case, reel, sight), len(after)) for sight in seen])
                if len(after) > MAX_CASES:
                    raise OddsError(
                        f"The pays overlap in over {MAX_CASES:,} different cases, which is the limit. "
                        "Use fewer wilds, groups or pays_anywhere."
                    )
            cases = after
            moves.append(np.array(table, np.int64))
        numbered = [{sight: number for number, sight in enumerate(seen)} for seen in sights]
        return cls(numbered, moves, list(map(rule.settle, cases)))

    def combinations(self, weights: Sequence[Sequence[int]]) -> list[int]:
        """How many lead to each last case, given the weight of every sight on every reel."""
        counts = np.ones(1, np.int64)
        for moves, by_sight in zip(self.moves, weights, strict=True):
            before, counts = counts, np.zeros(moves.max() + 1, np.int64)
            np.add.at(counts, moves.ravel(), np.outer(before, by_sight).ravel())
        return list(counts.tolist())
