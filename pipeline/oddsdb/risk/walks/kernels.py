"""The inner loops of the walks. Positions are whole numbers; a walk is ruined below position 0.

None of them subtracts probabilities, so even a tiny chance of ruin keeps its significant digits.
"""

import numpy as np

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.runtime.jit import kernel

# Smaller masses are dropped, because arithmetic on denormal numbers is slow.
NEGLIGIBLE = 1e-290
# The columns of `exits` in `eliminate`: the chances of leaving by each barrier, and the moves that it takes.
_RUINED, _ARRIVED, _MOVES = range(3)
# This many positions fit the first-level cache.
_BLOCK = 1024


@kernel
def eliminate(band: Doubles, down: int, ruined: Doubles, arrived: Doubles, start: int) -> tuple[float, float]:
    """The chance of ruin and the expected moves, by removing the positions one by one from the bottom.

    `band[down + j]` is the chance of a jump by j. `ruined[i]` and `arrived[i]` are the chances of leaving from
    position i in one move. Only the rows that can still reach the lowest position are held.
    """
    size, width = len(ruined), len(band)
    rows = np.zeros((down + 1, width))
    exits = np.zeros((down + 1, 3))
    walker = np.zeros(size + width)
    walker[start] = 1.0
    ruin = moves = 0.0
    for position in range(-down, size):
        entering = position + down
        if entering < size:
            slot = entering % (down + 1)
            for j in range(width):
                rows[slot, j] = band[j] if 0 <= position + j < size else 0.0
            exits[slot, _RUINED], exits[slot, _ARRIVED] = ruined[entering], arrived[entering]
            exits[slot, _MOVES] = 1.0
        if position < 0:
            continue
        slot = position % (down + 1)
        onward = rows[slot, down + 1 :]
        leaving = exits[slot, _RUINED] + exits[slot, _ARRIVED]
        for j in range(len(onward)):
            leaving += onward[j]
        for above in range(1, min(down, size - 1 - position) + 1):
            other = (position + above) % (down + 1)
            share = rows[other, down - above] / leaving
            if share > NEGLIGIBLE:
                target = rows[other, down - above + 1 :]
                for j in range(len(onward)):
                    target[j] += share * onward[j]
                for j in range(3):
                    exits[other, j] += share * exits[slot, j]
        share = walker[position] / leaving
        if share > NEGLIGIBLE:
            target = walker[position + 1 :]
            for j in range(len(onward)):
                target[j] += share * onward[j]
            ruin += share * exits[slot, _RUINED]
            moves += share * exits[slot, _MOVES]
    return ruin, moves


@kernel
def by_wins(
    up: int, down: int, p: float, q: float, size: int, start: int, most: int
) -> tuple[float, float, float]:
    """For one win and one loss: ruin, the expected moves, and the mass still walking after `most` wins.

    After a given number of wins all positions lie `down` apart, so the work does not depend on how fine
    the payout is. Where p + q < 1, the rest reaches the goal at once.
    """
    mass = np.zeros(size // down + 2)
    offset = start % down
    mass[start // down] = 1.0
    ruin = moves = 0.0
    walking = 1.0
    for _ in range(most):
        count = (size - offset + down - 1) // down
        shift, offset = min((offset + up) // down, len(mass)), (offset + up) % down
        # Winners move up to positions already passed, so one array and one pass serve.
        shifted = mass[shift:]
        falling = total = 0.0
        for i in range(count - 1, -1, -1):
            place = np.uint64(i)
            falling = falling * q + mass[place]
            total += falling
            if i < len(shifted):
                shifted[place] = p * falling if falling > 1e-280 else 0.0
        for i in range(count, len(shifted)):
            shifted[i] = 0.0
        for i in range(shift):
            mass[i] = 0.0
        ruin += q * falling
        moves += total
        walking = p * total
        if walking <= 1e-13 * ruin or walking < 1e-250:
            break
    return ruin, moves, walking


@kernel
def count_wins(
    up: int, down: int, p: float, q: float, size: int, start: int, moves: int, floor: float
) -> tuple[Doubles, Doubles, Doubles]:
    """For one win and one loss: the chance of ruin within 0, 1, ... moves, from the number of wins so far.

    Also the chance of being still in play at the end, with 0, 1, ... wins, and of reaching `size` at move 0, 1, ...
    """
    mass, after = np.zeros(moves + 2), np.zeros(moves + 2)
    ruin, arrived = np.zeros(moves + 1), np.zeros(moves + 1)
    mass[0] = 1.0
    low, high = 0, 1
    for move in range(1, moves + 1):
        ruin[move] = ruin[move - 1]
        if low == high:
            continue
        source, target = mass[low:high], after[low + 1 :]
        for i in range(len(source) - 1):
            target[i] = p * source[i] + q * source[i + 1]
        after[low], after[high] = q * mass[low], p * mass[high - 1]
        mass, after = after, mass
        high += 1
        if start + low * up - (move - low) * down < 0:
            ruin[move] += mass[low]
            low += 1
        if low < high and start + (high - 1) * up - (move - high + 1) * down >= size:
            arrived[move] = mass[high - 1]
            high -= 1
        while low < high and mass[high - 1] < floor:
            high -= 1
        while low < high and mass[low] < floor:
            low += 1
    for wins in range(len(mass)):
        if not low <= wins < high:
            mass[wins] = 0.0
    return ruin, mass, arrived


@kernel
def look_back(jumps: Ints, chances: Doubles, size: int, starts: Ints, moves: int, floor: float) -> Doubles:
    """For any rising jumps: the chance of ruin within 0, 1, ... moves (rows) from each start (columns).

    Ruin falls with the position, so each pass stops where it is below `floor`, or out of the starts' reach.
    """
    down, highest = -jumps[0], 0
    for start in starts:
        highest = max(highest, start)
    ruin, after = np.zeros(down + size), np.zeros(down + size)
    for i in range(down):
        ruin[i] = after[i] = 1.0
    found = np.zeros((moves + 1, len(starts)))
    known = 0
    for move in range(1, moves + 1):
        reach = min(size, known + down, highest + 1 + (moves - move) * max(jumps[-1], 0))
        for block in range(0, reach, _BLOCK):
            target = after[down + block : down + min(block + _BLOCK, reach)]
            for i in range(len(target)):
                target[i] = 0.0
            for k in range(len(jumps)):
                source, chance = ruin[down + block + jumps[k] : down + known], chances[k]
                for i in range(min(len(target), len(source))):
                    target[i] += chance * source[i]
        ruin, after = after, ruin
        known = reach
        while known and ruin[down + known - 1] < floor:
            known -= 1
        for k in range(len(starts)):
            found[move, k] = ruin[down + starts[k]] if starts[k] < known else 0.0
    return found


@kernel
def look_ahead(
    jumps: Ints, chances: Doubles, size: int, start: int, moves: int, floor: float
) -> tuple[Doubles, Doubles, Doubles, Doubles]:
    """For any jumps: where the walk stands after these moves, if it has stayed on positions 0 to size - 1.

    Also the chance of ruin at move 0, 1, ..., the chance of being ruined at position -1, -2, ..., and the expected
    number of moves that are made from each position.
    """
    down = max(-jumps[0], 0)
    mass, after = np.zeros(down + size), np.zeros(down + size)
    by_move, by_depth, visits = np.zeros(moves + 1), np.zeros(down), np.zeros(down + size)
    mass[down + start] = 1.0
    low, high = down + start, down + start + 1
    for move in range(1, moves + 1):
        target, source = visits[low:high], mass[low:high]
        for i in range(len(target)):
            target[i] += source[i]
        first, last = low - down, min(high + max(jumps[-1], 0), down + size)
        for block in range(first, last, _BLOCK):
            end = min(block + _BLOCK, last)
            target = after[block:end]
            for i in range(len(target)):
                target[i] = 0.0
            for k in range(len(jumps)):
                begin, stop = max(block, low + jumps[k]), min(end, high + jumps[k])
                if begin < stop:
                    target, source, chance = after[begin:stop], mass[begin - jumps[k] :], chances[k]
                    for i in range(len(target)):
                        target[i] += chance * source[i]
        mass, after = after, mass
        for i in range(first, down):
            by_move[move] += mass[i]
            by_depth[down - 1 - i] += mass[i]
        low, high = max(first, down), last
        while low < high and mass[high - 1] < floor:
            high -= 1
        while low < high and mass[low] < floor:
            low += 1
        if low == high:
            break
    for i in range(len(mass)):
        if not low <= i < high:
            mass[i] = 0.0
    return mass[down:], by_move, by_depth, visits[down:]
