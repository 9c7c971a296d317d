"""Ruin within a number of rounds, with or without a goal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import ceil, floor, inf, log, sqrt

import numpy as np

from oddsdb.core.arrays import Doubles
from oddsdb.risk.walks import kernels
from oddsdb.risk.walks.steps import Ruin, Steps, TooLargeError, grain, round_grids

MAX_ROUNDS = 10_000_000
# In nanoseconds on one core, estimated.
MAX_WORK = 2e10
MAX_POSITIONS = 20_000_000
# Rounded payouts are first tried on this many points per unit, and then on ever fewer.
_FINEST_GRID = 100_000


@dataclass(frozen=True)
class _Passage:
    """A walk on whole positions that ends below 0, or at `size` and above, within `moves` moves."""

    jumps: tuple[int, ...]
    chances: tuple[float, ...]
    size: int
    starts: tuple[int, ...]
    moves: int

    @property
    def floor(self) -> float:
        """Chances below this are dropped. Short sessions keep the digits of the tiniest; long ones need speed."""
        return kernels.NEGLIGIBLE if self.moves <= 2000 else 1e-20

    def cheapest(self) -> tuple[float, Callable[[], Doubles]]:
        """The least work, and the method that needs it. The factors are rough nanoseconds for each step."""
        jumps, chances = np.array(self.jumps, dtype=float), np.array(self.chances)
        deviations = sqrt(-2 * log(self.floor))
        counting = looking = transforming = inf
        if len(jumps) == 2 and jumps[1] > 0 and np.abs(jumps).max() * self.moves + self.size < 2**62:
            spread = 2 * deviations * sqrt(self.moves * chances.prod()) + deviations**2
            width = min(self.moves / 2, spread, self.size / -jumps[0] + 2)
            counting = 0.3 * len(self.starts) * self.moves * width
        if self.size - self.jumps[0] <= MAX_POSITIONS:
            drift = float(chances @ jumps)
            spread = deviations * sqrt(self.moves * float(chances @ jumps**2)) + max(-drift, 0) * self.moves
            looking = 0.2 * self.moves * (len(jumps) + 1) * (min(self.size * 0.7, spread) + 50)
            transforming = self.moves * (40_000 + 40 * self.size)
        methods = [(counting, self._count), (looking, self._look_back), (transforming, self._transform)]
        return min(methods, key=lambda method: method[0])

    def _count(self) -> Doubles:
        (loss, win), (q, p) = self.jumps, self.chances
        walk = partial(kernels.count_wins, win, -loss, p, q, self.size)
        return np.column_stack([walk(start, self.moves, self.floor)[0] for start in self.starts])

    def _look_back(self) -> Doubles:
        jumps, chances, starts = np.array(self.jumps), np.array(self.chances), np.array(self.starts)
        return kernels.look_back(jumps, chances, self.size, starts, self.moves, self.floor)

    def _transform(self) -> Doubles:
        """As `look_back`, by FFT, for hundreds of different jumps. Its noise is rounded away."""
        from scipy.fft import irfft, next_fast_len, rfft

        down = -self.jumps[0]
        length = next_fast_len(down + self.size + max(self.jumps[-1], 0), real=True)
        circle = np.zeros(length)
        circle[np.negative(self.jumps)] = self.chances
        symbol, ruin = rfft(circle), np.concatenate([np.ones(down), np.zeros(self.size)])
        found = np.zeros((self.moves + 1, len(self.starts)))
        for move in range(1, self.moves + 1):
            ruin[down:] = irfft(symbol * rfft(ruin, length), length)[down : down + self.size]
            found[move] = ruin[down:].take(self.starts)
        return found.round(11)


def _passage(moves: Steps, rooms: Sequence[Fraction], width: Fraction | None, count: int) -> _Passage:
    """`rooms` is what each start can lose and still play. A goal lies `width` above the lowest playable balance."""
    safe = count * -moves.nets[0]
    ceiling = safe if width is None else width
    inside = [(net, chance) for net, chance in moves.pairs() if net < min(ceiling, safe)]
    unit = grain(net for net, _ in inside)
    starts = tuple(floor(min(room, safe) / unit) for room in rooms)
    size = min(ceil(safe / unit), inf if width is None else starts[0] + ceil((width - rooms[0]) / unit))
    if inside and len(inside) == len(moves.nets):
        # No walker climbs higher than by winning every move.
        size = min(size, max(starts) + count * max(int(inside[-1][0] / unit), 0) + 1)
    return _Passage(
        jumps=tuple(int(net / unit) for net, _ in inside),
        chances=tuple(float(chance) for _, chance in inside),
        size=int(max(size, max(starts) + 1)),
        starts=starts,
        moves=count,
    )


def _made_within(moving: float, rounds: int) -> Doubles:
    """The chance that these rounds hold at least 1, 2, ... `rounds` moves."""
    if moving == 1:
        return np.ones(rounds)
    from scipy.special import betainc

    moves = np.arange(1, rounds + 1)
    chances: Doubles = betainc(moves, rounds - moves + 1, moving)
    return chances


def _solve(
    steps: Steps, bankrolls: Sequence[Fraction], horizons: Sequence[int], goal: Fraction | None, limit: float
) -> list[list[Ruin]] | None:
    if not steps.moving:
        return [[Ruin.exactly(0, float(rounds))] * len(bankrolls) for rounds in horizons]
    moves, count = steps.moves, max(horizons)
    passages: dict[str, _Passage] = {}
    if steps.nets[0] < 0:
        rooms = [bankroll - 1 for bankroll in bankrolls]
        passages["ruin"] = _passage(moves, rooms, None if goal is None else goal - 1, count)
    if goal is not None and steps.nets[-1] > 0:
        # Mirrored, reaching the goal is being ruined. Half a grain swaps which barrier is inclusive.
        half = grain([*moves.nets, goal - bankrolls[0], bankrolls[0] - 1]) / 2
        mirrored = Steps.merged((-min(net, goal), chance) for net, chance in moves.pairs())
        half = min(half, grain([*mirrored.nets, half]))
        passages["goal"] = _passage(mirrored, [goal - bankrolls[0] - half], goal - 1, count)
    methods = {name: passage.cheapest() for name, passage in passages.items()}
    if sum(work for work, _ in methods.values()) > limit:
        return None
    never = np.zeros((count + 1, len(bankrolls)))
    ruined, arrived = (methods[name][1]() if name in methods else never for name in ("ruin", "goal"))

    results = []
    for rounds in horizons:
        made = _made_within(float(steps.moving), rounds)
        chances = made @ np.diff(ruined[: rounds + 1], axis=0)
        played = made @ (1 - ruined - arrived)[:rounds] / float(steps.moving)
        results.append(list(map(Ruin.exactly, chances.tolist(), played.tolist())))
    return results


def ruin_within(
    steps: Steps,
    bankrolls: Sequence[Fraction],
    horizons: Sequence[int],
    goal: Fraction | None = None,
    limit: float = MAX_WORK,
) -> list[list[Ruin]]:
    """By horizon, then bankroll; with a goal, for one bankroll. Exact, or bounded by payouts rounded up and down."""
    solve = partial(_solve, bankrolls=bankrolls, horizons=horizons, goal=goal, limit=limit)
    if solved := solve(steps):
        return solved
    for grid in round_grids(_FINEST_GRID):
        better, worse = steps.better_and_worse(grid)
        if (upper := solve(worse)) and (lower := solve(better)):
            return [list(map(Ruin.between, *pair)) for pair in zip(lower, upper, strict=True)]
    raise TooLargeError(f"{max(horizons):,} rounds are past the limit on work for this bet. Ask for fewer.")
