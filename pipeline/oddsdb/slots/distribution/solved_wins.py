"""How far the wins of a round with free spins are solved step by step."""

import numpy as np

from oddsdb.slots.distribution.free_spins import FreeRun, Results
from oddsdb.slots.distribution.generating_function import (
    Solved,
    solved_chances,
    work_per_step,
)
from oddsdb.slots.limits import OutOfReachError

# The distribution is solved until this share of the triggered rounds is left, or for this many steps.
TAIL = 1e-7
MAX_STEPS = 2**19
# Under a cap on the win it is solved up to the cap, unless less than this share is left before.
CAPPED_TAIL = 1e-12
MAX_CAPPED_STEPS = 2**21
# The most products of complex numbers that `max_spins` may add to one solution.
_MOST_WORK = 2**31
# The steps of a first try.
_FIRST_STEPS = 2**13
# The most steps of a second, longer solution for the far tail.
_FAR_STEPS = 2**17


def _power_above(number: int) -> int:
    """The least power of two that is greater."""
    return 1 << number.bit_length()


def affordable_steps(triggers: Results, run: FreeRun, limit: int) -> int:
    """The `limit`, or a lower power of two if `max_spins` would make so many steps slow."""
    work = work_per_step(triggers, run)
    return min(limit, _power_above(int(_MOST_WORK / (2 * work)))) if work else limit


def _chances_until(tail: float, triggers: Results, run: FreeRun, stake: int, limit: int) -> Solved:
    """Solves ever more steps, until only `tail` is left beyond them, they are `limit`, or more would take too long."""
    most = affordable_steps(triggers, run, limit)
    if most <= stake:
        raise OutOfReachError("its free spins would have to be solved in too many steps")
    steps = min(max(_FIRST_STEPS, 2 * _power_above(stake)), most)
    while 1 - (chances := solved_chances(triggers, run, steps)).sum() > tail and steps < most:
        steps = min(4 * steps, most)
    return chances


def triggered_chances(triggers: Results, run: FreeRun, stake: int, cap: int | None) -> Solved:
    """Given a trigger, the chance that the round wins 0, 1, 2, ... steps: past the stake, and up to the far tail.

    With a `cap` on the win, they end just below it, if that is within reach.
    """
    if cap:
        needed = min(_power_above(max(cap - 1, stake)), MAX_CAPPED_STEPS)
        return _chances_until(CAPPED_TAIL, triggers, run, stake, needed)[:cap]
    chances = _chances_until(TAIL, triggers, run, stake, MAX_STEPS)
    tail_start = 1 + int(np.searchsorted(np.cumsum(chances), 1 - TAIL))
    return chances[: max(tail_start, stake + 1)]


def far_chances(triggers: Results, run: FreeRun, solved: Solved) -> Solved:
    """What `triggered_chances` solved, carried at least twice as far where that is quick."""
    steps = affordable_steps(triggers, run, min(2 * _power_above(len(solved)), _FAR_STEPS))
    return solved_chances(triggers, run, steps) if steps > len(solved) else solved
