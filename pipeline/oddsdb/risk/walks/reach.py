"""How far a walk can plausibly go, by Chernoff's bound."""

from fractions import Fraction
from math import ceil, inf

import numpy as np
from scipy.special import logsumexp

from oddsdb.core.arrays import Doubles
from oddsdb.risk.walks.steps import Steps

# A tail with less than the chance e**-40 is out of reach.
OUT_OF_REACH = 40
# The bound holds at any rate, so the best of these is taken.
RATES = np.geomspace(1e-9, 10, 100)


def log_mean_exp(rates: Doubles, values: Doubles, chances: Doubles) -> Doubles:
    """log E[exp(rate * value)] for each rate: what Chernoff's bound on a tail is made of."""
    return np.asarray(logsumexp(np.outer(rates, values), b=chances, axis=1))


def reach(steps: Steps, rounds: int, way: int) -> int:
    """The stakes by which the balance can rise (`way` is 1) or fall (-1) at any time within the rounds."""
    nets, chances = steps.doubles
    growth = rounds * np.maximum(log_mean_exp(RATES, way * nets, chances), 0)
    farthest = rounds * max(way * steps.nets[0], way * steps.nets[-1], Fraction(0))
    return min(ceil(((OUT_OF_REACH + growth) / RATES).min()), ceil(farthest))


def longest_play(steps: Steps, below: Fraction, above: Fraction) -> float:
    """The rounds that play can last if it stops at a loss of over `below` or a profit of `above`, or infinity."""
    nets, chances = steps.doubles
    # Any longer step ends play from every balance.
    goes_on = np.array([abs(net) < below + above for net in steps.nets]) & (chances > 0)
    if not goes_on.any():
        return 1
    longest = inf
    for way, room in ((1, below), (-1, above)):
        decay = -log_mean_exp(RATES, way * nets[goes_on], chances[goes_on])
        longest = ((OUT_OF_REACH + RATES * float(room))[decay > 0] / decay[decay > 0]).min(initial=longest)
    return float(longest)
