"""Ruin with neither goal nor limit on the rounds.

For a favourable bet, let θ > 0 solve E[exp(-θ·net)] = 1. A walk that is ruined by a fall of exactly d units
is ruined with the chance exp(-θ·d). The shortest and the longest such fall give bounds.
"""

from contextlib import suppress
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from math import ceil, exp, expm1, floor, log

from oddsdb.risk.walks.steps import Ruin, Steps, TooLargeError, grain
from oddsdb.risk.walks.to_goal import MAX_WORK, ruin_before_goal, solve_within_limit

# With one size of loss the bounds are close, and worth no more than these nanoseconds to tighten.
_QUICK_WORK = 3e9
# Bounds this close are not worth two more walks with rounded payouts.
_CLOSE_RATIO = 0.999
# exp(-35) is below 1e-15, and exp(700) is near the largest double.
_LOG_NEVER, _LARGEST_EXPONENT = -35, 700


def _decimal(number: Fraction) -> Decimal:
    return Decimal(number.numerator) / number.denominator


@lru_cache(maxsize=16)
def _decay(moves: Steps) -> float:
    """θ, by Newton's method. The function is convex, so from above the root every step falls toward it."""
    with localcontext() as context:
        # Near a fair bet the sum cancels to about mean² / variance.
        context.prec = 40 + len(str(ceil(moves.variance / moves.mean**2)))
        pairs = [(_decimal(net), _decimal(chance)) for net, chance in moves.pairs()]
        losses = [(net, chance) for net, chance in pairs if net < 0]
        theta = min(
            2 * _decimal(moves.mean) / sum(chance * net**2 for net, chance in losses),
            *(chance.ln() / net for net, chance in losses),
        )
        while True:
            terms = [(net, chance * (-theta * net).exp()) for net, chance in pairs]
            step = (sum(term for _, term in terms) - Decimal(1)) / -sum(net * term for net, term in terms)
            theta -= step
            if step < theta * Decimal("1e-18"):
                return float(theta)


def ruinous_falls(steps: Steps, bankroll: Fraction) -> tuple[Fraction, Fraction]:
    """The least and the most that a player has lost on being ruined. Equal if no balance can be jumped."""
    unit = grain(steps.nets)
    room = floor((bankroll - 1) / unit) * unit
    return room + unit, room - steps.nets[0]


def bankrolls_around(steps: Steps, risk: Fraction) -> tuple[int, int]:
    """For a favourable bet that can lose: the least whole bankroll that meets `risk` is from one to the other."""
    fall = float(-_decimal(risk).ln()) / _decay(steps.moves)
    return max(floor(fall + steps.nets[0]), 1), ceil(fall) + 1


def _distance_never_covered(moves: Steps) -> Fraction:
    """A distance that the walk covers against its drift with a chance below 1e-15, by Lundberg's inequality."""
    against = [(float(net if moves.mean < 0 else -net), float(chance)) for net, chance in moves.pairs()]
    longest = max(net for net, _ in against)
    if longest <= 0:
        return Fraction(1)
    # Any exponent with E[exp(t * net)] <= 1 gives a valid bound.
    t = min(min(-log(chance) / net for net, chance in against if net > 0), _LARGEST_EXPONENT / longest)
    while t > 1e-15 and sum(chance * expm1(t * net) for net, chance in against) > 0:
        t *= 0.9
    return Fraction(ceil(-_LOG_NEVER / max(t, 1e-15)))


def _favourable_ruin(steps: Steps, bankroll: Fraction) -> Ruin:
    shortest, longest = ruinous_falls(steps, bankroll)
    theta = _decay(steps.moves)
    lower, upper = exp(-theta * longest), exp(-theta * shortest)
    bounds = Ruin(lower, upper, None)
    if lower == upper:
        return bounds
    far_goal = bankroll + _distance_never_covered(steps.moves)
    exact_work, rounded_work = (_QUICK_WORK, _QUICK_WORK / 20) if steps.nets[1] >= 0 else (MAX_WORK, MAX_WORK)
    found = solve_within_limit(steps, bankroll, far_goal, exact_work)
    if not found and lower < _CLOSE_RATIO * upper:
        with suppress(TooLargeError):
            found = ruin_before_goal(steps, bankroll, far_goal, rounded_work)
    if not found:
        return bounds
    return Ruin(min(max(found.lower, lower), upper), max(min(found.upper, upper), lower), None)


def lifetime_ruin(steps: Steps, bankroll: Fraction) -> Ruin:
    """Ruin is certain unless the bet favours the player."""
    if steps.nets[0] >= 0:
        return Ruin.exactly(0, None)
    if steps.mean == 0:
        return Ruin.exactly(1, None)
    if steps.mean > 0:
        return _favourable_ruin(steps, bankroll)
    shortest, longest = ruinous_falls(steps, bankroll)
    if shortest == longest:
        # What the walk loses in all is known, so Wald's identity gives its length.
        return Ruin.exactly(1, float(shortest / -steps.mean))
    solved = solve_within_limit(steps, bankroll, bankroll + _distance_never_covered(steps.moves))
    return Ruin.exactly(1, solved.expected_rounds if solved else None)
