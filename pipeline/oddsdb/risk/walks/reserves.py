"""The bank, in stakes, that a house needs to take a bet. The steps are the player's.

The bank is ruined when the players' net winnings exceed it, so that it cannot pay a round in full.
"""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, exp, expm1, floor, inf, log, log1p
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from oddsdb.core.arrays import Doubles
from oddsdb.risk.walks.steps import Ruin, Steps, TooLargeError, grain
from oddsdb.risk.walks.to_goal import ruin_before_goal
from oddsdb.risk.walks.within import MAX_ROUNDS, ruin_within

# The ruin of each of some banks, within a limit on work.
Walk = Callable[[list[Fraction], float], list[Ruin]]

# exp(700) is near the largest double.
_LARGEST_EXPONENT = 700
# For all the walks of one search, in estimated nanoseconds.
_SEARCH_WORK = 6e9
# One walk answers for this many banks at once, unless the bet is win or lose.
_BANKS_AT_ONCE = 31
# Lundberg's bounds are not worth tightening if they are this close.
_CLOSE_RATIO = 0.9
# Some walks give ten decimals, which leave too few digits of a smaller risk.
_LEAST_WALKED_RISK = 1e-6
# A bank is safe for good once its chance of ruin is exp(-28), or 1e-12, times the accepted risk.
_LOG_NEVER = 28


class Reserve(NamedTuple):
    """The least bank that will do is from `lower` to `upper` stakes. It is infinite if none will."""

    lower: float
    upper: float


def _log_inverse(risk: Fraction) -> float:
    return log(risk.denominator) - log(risk.numerator) if risk < 0.5 else -log1p(risk - 1)


def kelly_reserve(steps: Steps) -> Reserve:
    """The bank whose logarithm grows fastest at a stake of one."""
    top, mean = float(steps.nets[-1]), float(steps.mean)
    if top <= 0 or mean >= 0:
        return Reserve(0, 0) if top <= 0 else Reserve(inf, inf)
    nets, chances = steps.doubles

    def slope(share: float) -> float:
        return mean + float(chances @ (share * nets**2 / (1 - share * nets)))

    most = (1 - 1e-14) / top
    bank = 1 / (brentq(slope, 0, most, xtol=1e-300, maxiter=500) if slope(most) > 0 else most)
    return Reserve(bank, bank)


def lundberg_reserve(steps: Steps, risk: Fraction) -> Reserve:
    """For ever. With E[exp(θ·net)] = 1, ruin has at most the chance exp(-θ·bank).

    The round that ruins the bank overshoots it by at most the top prize, which gives the other bound.
    """
    top, mean = float(steps.nets[-1]), float(steps.mean)
    if top <= 0 or mean >= 0:
        return Reserve(0, 0) if top <= 0 else Reserve(inf, inf)
    nets, chances = steps.doubles

    def growth(theta: float) -> float:
        """(E[exp(θ·net)] - 1) / θ, with the mean kept apart so that a small edge keeps its digits."""
        return mean + float(chances @ (np.expm1(theta * nets) - theta * nets)) / theta

    most = min(_log_inverse(steps.chances[-1]) + 1, _LARGEST_EXPONENT) / top
    if growth(most) <= 0:
        return Reserve(0, _log_inverse(risk) / most)
    bank = _log_inverse(risk) / brentq(growth, 1e-300, most, xtol=1e-300, maxiter=500)
    return Reserve(max(bank - top, 0), bank)


def _maximal_bound(nets: Doubles, chances: Doubles, log_inverse_risk: float, rounds: int) -> float:
    """Doob's inequality: for any t, ruin has at most the chance exp(-t·bank) · max(1, E[exp(t·net)]) ** rounds."""
    if (top := float(nets.max())) <= 0:
        return 0.0

    def bank(log_t: float) -> float:
        t = exp(log_t)
        return (log_inverse_risk + rounds * log1p(max(float(chances @ np.expm1(t * nets)), 0))) / t

    most = log(_LARGEST_EXPONENT / top)
    return min(float(minimize_scalar(bank, bounds=(most - 40, most), method="bounded").fun), rounds * top)


def doob_reserve(steps: Steps, risk: Fraction, rounds: int) -> Reserve:
    """Within `rounds`, by formula. Prizes that are unlikely to come at all may instead be charged to the risk."""
    nets, chances = steps.doubles
    banks = [lundberg_reserve(steps, risk).upper, _maximal_bound(nets, chances, _log_inverse(risk), rounds)]
    for part in (0.5, 0.99):
        is_rare = np.cumsum(chances[::-1])[::-1] < -expm1(log1p(-part * risk) / rounds)
        if is_rare.any():
            rest = _log_inverse(risk * (1 - Fraction(part)))
            banks.append(_maximal_bound(np.where(is_rare, nets[0], nets), chances, rest, rounds))
    return Reserve(0, min(banks))


def _search(walk: Walk, unit: Fraction, bound: Reserve, risk: Fraction, at_once: int) -> Reserve:
    """Narrows `bound` by trying `at_once` banks at a time, for as long as the walks fit the limit on work."""
    # In multiples of `unit`: a bank that may be too small, one that surely is, and one that will do.
    failing = surely_failing = floor(bound.lower / unit) - 1
    enough = ceil(bound.upper / unit)
    work = _SEARCH_WORK / ceil(log(enough - failing + 1, at_once + 1))
    while (gap := enough - failing) > 1:
        tried = sorted({failing + gap * k // (at_once + 1) for k in range(1, at_once + 1)} - {failing})
        try:
            # The solvers ruin a player below one unit, and the house is ruined below none.
            ruins = walk([bank * unit + 1 for bank in tried], work)
        except TooLargeError:
            break
        for bank, ruin in zip(tried, ruins, strict=True):
            if ruin.upper <= risk * (1 + 1e-11):
                enough = bank
                break
            failing = bank
            if ruin.lower > risk:
                surely_failing = bank
        # Walks that only bound the chance are not worth many more digits.
        if any(ruin.lower < ruin.upper for ruin in ruins) and enough - failing < enough / 100:
            break
    return Reserve(float((surely_failing + 1) * unit), min(float(enough * unit), bound.upper))


def _as_house(steps: Steps, fatal: int) -> Steps:
    """A prize of `fatal` or more ruins the bank whenever it comes, so its size does not matter."""
    return Steps.merged((-min(net, Fraction(fatal)), chance) for net, chance in steps.pairs())


def reserve_within(steps: Steps, risk: Fraction, rounds: int) -> Reserve:
    """By walking the bank. Where that is past the limit on work, the formula stands."""
    bound = doob_reserve(steps, risk, rounds)
    if rounds > MAX_ROUNDS or risk < _LEAST_WALKED_RISK or not bound.upper:
        return bound
    house = _as_house(steps, ceil(bound.upper) + rounds * max(ceil(-steps.nets[0]), 0) + 1)

    def walk(banks: list[Fraction], work: float) -> list[Ruin]:
        return ruin_within(house, banks, [rounds], limit=work)[0]

    found = _search(walk, grain(house.nets), bound, risk, 1 if len(house.moves.nets) == 2 else _BANKS_AT_ONCE)
    if found.lower < found.upper and lundberg_reserve(steps, risk).lower < found.upper:
        # What will do for ever will do for these rounds.
        return found._replace(upper=min(found.upper, reserve_for_ever(steps, risk).upper))
    return found


def reserve_for_ever(steps: Steps, risk: Fraction) -> Reserve:
    """Lundberg's, unless the top prize is so large a part of it that walking the bank may find much less."""
    bound = lundberg_reserve(steps, risk)
    if bound.lower >= _CLOSE_RATIO * bound.upper or risk < _LEAST_WALKED_RISK:
        return bound
    safe = ceil(bound.upper * (1 + _LOG_NEVER / _log_inverse(risk))) + 2
    house = _as_house(steps, safe)

    def walk(banks: list[Fraction], work: float) -> list[Ruin]:
        return [ruin_before_goal(house, bank, Fraction(safe), work) for bank in banks]

    return _search(walk, grain(house.nets), bound, risk, 1)
