"""Ruin before a goal for many bets at once. Each loses one unit or wins a fixed amount, and has a vector lane.

The walk is carried forward win by win. After a given number of wins, all balances have the same fraction, so
the chances are kept by *level*: the whole units above ruin. A win raises the level by the whole part of its
amount, and by one more whenever the fractions carry. docs/risk.md explains when the walk may stop.

A buffer holds a row of LANES chances for each level, flattened so that the compiler knows every stride.
"""

import numpy as np

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.runtime.jit import kernel

LANES = 64
# After this many wins, a payout in whole cents has the fraction that it started with.
CYCLE = 100
MOST_CYCLES = 5_000
TOLERANCE = 1e-10
# A lane's running sum stays in a register for this many levels.
_BLOCK = 8
# Adding the first keeps denormal numbers, which are slow, out of the walk. Chances below the second do not matter.
_FLOOR, _NEGLIGIBLE = 1e-200, 1e-18
# Where each row starts in the array of the lanes' own values.
_LOSS, _WIN_CARRIED, _WIN_PLAIN, _FALLING = range(0, 4 * LANES, LANES)


@kernel
def _lose_until_a_win(levels: Doubles, lanes: Doubles) -> None:
    """Lets the chances fall from the top level down, and replaces each by that of the winners.

    Level i then holds those who land on level i + 1 + the win's whole part.
    """
    for block in range(len(levels) // (_BLOCK * LANES) - 1, -1, -1):
        # With a slice, every place below is a constant plus the lane, and the compiler uses vectors.
        rows = levels[block * _BLOCK * LANES :]
        for lane in range(LANES):
            falling, loss = lanes[_FALLING + lane], lanes[_LOSS + lane]
            carried, plain = lanes[_WIN_CARRIED + lane], lanes[_WIN_PLAIN + lane]
            for level in range(_BLOCK):
                place = (_BLOCK - 1 - level) * LANES + lane
                above, falling = falling, falling * loss + rows[place]
                rows[place] = carried * falling + (plain * above + _FLOOR)
            lanes[_FALLING + lane] = falling


@kernel
def _fading(chance: float, win: float) -> float:
    """A rise by n units has at most this to the power n as its chance, by Lundberg's inequality."""
    valid, invalid = 1.0, 0.0
    for _ in range(30):
        middle = (valid + invalid) / 2
        if chance * middle**-win + (1 - chance) * middle <= 1:
            valid = middle
        else:
            invalid = middle
    return valid


@kernel
def _outlook(before: Doubles, after: Doubles, lane: int, fading: float) -> tuple[float, float, float]:
    """The chance of still walking, the most of it that can yet reach the goal, and the doubt.

    The doubt is the relative error of taking the cycles to come for a geometric series.
    """
    walking = hopeful = most = 0.0
    least = 1.0
    for place in range(lane, len(after), LANES):
        walking += after[place]
        hopeful = hopeful * fading + after[place]
        if max(before[place], after[place]) > _NEGLIGIBLE:
            shrink = after[place] / max(before[place], _FLOOR)
            least, most = min(least, shrink), max(most, shrink)
    is_geometric = 0 < least <= most < 1
    return walking, hopeful, min(most * (1 - least) / (least * (1 - most)) - 1, 1.0) if is_geometric else 1.0


@kernel
def _clear(cells: Doubles) -> None:
    for place in range(len(cells)):
        cells[place] = 0.0


@kernel
def _copy(source: Doubles, target: Doubles) -> None:
    for place in range(len(source)):
        target[place] = source[place]


@kernel
def ruin_in_lanes(chances: Doubles, tops: Ints, bottoms: Ints, start: int, size: int) -> Doubles:
    """The chance of ruin of LANES bets, or NaN if a walk is too long.

    A bet wins tops / bottoms with its chance, and all wins have the same whole part. Level `size` is the goal.
    """
    rise = (tops[0] // bottoms[0] + 1) * LANES
    width, padded = size * LANES, -(-size // _BLOCK) * _BLOCK * LANES
    # Levels rise by moving the origin down through the buffer, so that a win seldom copies anything.
    home = origin = padded + 4 * rise
    buffer, before, lanes = np.zeros(home + padded), np.zeros(width), np.zeros(4 * LANES)
    fractions, parts = np.zeros(LANES, dtype=np.int64), np.zeros(LANES, dtype=np.int64)
    ruined, arrived, walking = np.zeros(LANES), np.zeros(LANES), np.zeros(LANES)
    fading, found = np.zeros(LANES), np.zeros(LANES)
    for lane in range(LANES):
        buffer[origin + start * LANES + lane] = walking[lane] = 1.0
        lanes[_LOSS + lane], parts[lane] = 1 - chances[lane], tops[lane] % bottoms[lane]
        fading[lane], found[lane] = _fading(chances[lane], tops[lane] / bottoms[lane]), np.nan
    unsolved = LANES
    for _ in range(MOST_CYCLES):
        _copy(buffer[origin : origin + width], before)
        for _ in range(CYCLE):
            if origin < rise:
                _copy(buffer[origin : origin + width], buffer[home:])
                origin = home
            for lane in range(LANES):
                carries = fractions[lane] + parts[lane] >= bottoms[lane]
                fractions[lane] += parts[lane] - carries * bottoms[lane]
                lanes[_WIN_CARRIED + lane] = chances[lane] * carries
                lanes[_WIN_PLAIN + lane] = chances[lane] * (not carries)
                lanes[_FALLING + lane] = 0.0
            # Those above the top level have reached the goal, and leave.
            _clear(buffer[origin + width : origin + padded])
            _lose_until_a_win(buffer[origin : origin + padded], lanes)
            # New levels open below. Only the highest can be reached: from level 0, by a win that does not carry.
            _clear(buffer[origin - rise : origin - LANES])
            lowest = buffer[origin - LANES :]
            for lane in range(LANES):
                lowest[lane] = lanes[_WIN_PLAIN + lane] * lanes[_FALLING + lane]
                ruined[lane] += lanes[_LOSS + lane] * lanes[_FALLING + lane]
            origin -= rise

        for lane in range(LANES):
            if not np.isnan(found[lane]):
                continue
            left, hopeful, doubt = _outlook(before, buffer[origin : origin + width], lane, fading[lane])
            just_arrived = 1 - ruined[lane] - left - arrived[lane]
            if hopeful * (1.0 if CYCLE % bottoms[lane] else doubt) < TOLERANCE:
                # Those left will reach the goal in the same share as those who stopped in this cycle.
                to_arrive = just_arrived * left / max(walking[lane] - left, _FLOOR)
                found[lane] = ruined[lane] + left - min(max(to_arrive, 0.0), hopeful)
                unsolved -= 1
            arrived[lane] += just_arrived
            walking[lane] = left
        if not unsolved:
            break
    return found
