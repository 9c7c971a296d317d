"""A rule written out as tables, for all that one set of reels can show it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.errors import OddsError
from oddsdb.slots.lanes.rule import Rule, Win
from oddsdb.slots.limits import MAX_CASES

Longs = NDArray[np.int64]


@dataclass(frozen=True)
class Course:
    """Cases and sights are numbered afresh at each reel. Every lane starts in case 0."""

    sights: list[dict[Hashable, int]]
    # For each reel, by case and sight, the next case.
    moves: list[Longs]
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
