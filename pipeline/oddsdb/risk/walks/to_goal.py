"""Ruin before a goal, with no limit on the rounds. docs/methods.md explains the three methods."""

from fractions import Fraction
from math import ceil, inf, pi

from oddsdb.risk.walks import kernels
from oddsdb.risk.walks.lattice import Lattice
from oddsdb.risk.walks.steps import EXACT, Ruin, Steps, TooLargeError, grain, round_grids

# Work is estimated in nanoseconds on one core, to choose a method and to refuse before starting.
MAX_WORK = 3e10
MAX_POSITIONS = 2_100_000
_SPECTRAL_START, _SPECTRAL_PER_POSITION = 2e7, 5000


def _elimination_work(lattice: Lattice) -> float:
    if lattice.size > 10 * MAX_POSITIONS or lattice.down * (lattice.down + lattice.up) > 2e7:
        return inf
    return lattice.size * (20 + lattice.up + (lattice.down + 1) * (10 + 0.2 * lattice.up))


def _work_by_wins(lattice: Lattice) -> float:
    """The walkers die out at a rate set by the drift, the diffusion between the barriers, and the escapes."""
    if not lattice.is_win_or_lose or max(lattice.size, -lattice.jumps[0]) > 2**60:
        return inf
    drift, variance = lattice.drift_and_variance()
    reach = lattice.size + lattice.up
    rate = drift**2 / (2 * variance) + pi**2 * variance / (2 * reach**2) + lattice.escape if variance else 1
    moves = 30 / rate + reach / max(abs(drift), variance / reach)
    return 2 * (30 + moves * lattice.chances[1]) * (lattice.size / lattice.down + 10)


def _spectral_work(lattice: Lattice) -> float:
    return _SPECTRAL_START + _SPECTRAL_PER_POSITION * lattice.size if lattice.size <= MAX_POSITIONS else inf


def solve_within_limit(
    steps: Steps, bankroll: Fraction, goal: Fraction, limit: float = MAX_WORK
) -> Ruin | None:
    """None if no method fits the limit."""
    if not steps.moving:
        return Ruin.exactly(0, None)
    moves, pace = steps.moves, float(1 / steps.moving)
    if moves.nets[0] > 0:
        # Never ruined. It takes as long as its mirror image, in which the goal is ruin, takes to be ruined.
        unit = grain(moves.nets)
        room = (ceil((goal - bankroll) / unit) - 1) * unit
        mirrored = solve_within_limit(
            Steps.merged((-net, chance) for net, chance in steps.pairs()), 1 + room, 1 + room + unit, limit
        )
        return Ruin.exactly(0, mirrored.expected_rounds if mirrored else None)

    lattice = Lattice.of(moves, bankroll, goal)
    eliminating, by_wins = _elimination_work(lattice), _work_by_wins(lattice)
    least = min(eliminating, by_wins, _spectral_work(lattice))
    if least > limit:
        return None
    if least == eliminating:
        ruined, arrived = lattice.exits()
        ruin, count = kernels.eliminate(lattice.band(), lattice.down, ruined, arrived, lattice.start)
        return Ruin.exactly(ruin, count * pace)
    if least == by_wins:
        (loss, win), (q, p) = lattice.jumps, lattice.chances
        most = int(MAX_WORK / (lattice.size / lattice.down + 10))
        ruin, count, walking = kernels.by_wins(win, -loss, p, q, lattice.size, lattice.start, most)
        if walking < EXACT / 10:
            return Ruin.exactly(ruin, count * pace)
        return Ruin(ruin, min(ruin + walking, 1), None)

    from oddsdb.risk.walks.spectral import solve

    ruin, count, error = solve(lattice)
    if error < EXACT / 2:
        return Ruin.exactly(round(ruin, 10), float(f"{count * pace:.10g}"))
    return Ruin(min(max(ruin - error, 0), 1), max(min(ruin + error, 1), 0), None)


def ruin_before_goal(steps: Steps, bankroll: Fraction, goal: Fraction, limit: float = MAX_WORK) -> Ruin:
    """Exact if any method fits the limit, else bounded by payouts rounded up and down."""
    if solved := solve_within_limit(steps, bankroll, goal, limit):
        return solved
    positions = int(min(MAX_POSITIONS, max(limit - _SPECTRAL_START, 0) / _SPECTRAL_PER_POSITION))
    if grids := round_grids(positions / float(goal)):
        rounded = steps.better_and_worse(grids[0])
        better, worse = (solve_within_limit(each, bankroll, goal, limit) for each in rounded)
        if better and worse:
            return Ruin.between(better, worse)
    raise TooLargeError(
        f"A goal of {float(goal):,.0f} units is past the limit for this bet: its walk has over "
        f"{positions:,} balances. Choose a nearer goal or a larger stake."
    )
