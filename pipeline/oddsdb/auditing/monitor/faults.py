"""The faults that the monitor looks for, and how much likelier than an honest game each makes some rounds.

A fault tilts the chance of each multiplier x by exp(tilt * x), which shifts the return. In an honest game each round's
likelihood ratio has a mean of at most 1, whatever its stake and whatever came before.
"""

import numpy as np

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.payouts.rules import PayoutRules
from oddsdb.auditing.payouts.total_bounds import is_whole, rounding_errors
from oddsdb.auditing.survival_rates import step_log_ratios
from oddsdb.core.arrays import Doubles, Ints
from oddsdb.core.runs import Run

# How far ln(stake) ranges within a class. It is the same for every log, so that later rounds change no earlier day.
CLASS_WIDTH = 1 / 8
# Each size of a shift in the return, with its weight. A large one is soon seen even at a small weight.
_SIZES = {0.0025: 1, 0.005: 2, 0.01: 4, 0.02: 6, 0.04: 8, 0.08: 4, 0.16: 1, 0.32: 0.5, 0.64: 0.5}
SHIFTS = np.array([sign * size for sign in (-1, 1) for size in _SIZES])
IS_LOW = SHIFTS < 0
# Underpaying has twice the weight of overpaying. All add up to 1.
WEIGHTS = np.outer([2 / 3, 1 / 3], list(_SIZES.values())).ravel() / sum(_SIZES.values())

_TRIED_TILTS = 2 ** np.arange(-44, 7, 0.5)
# A shift goes at most this share of the way to the bet's least or greatest payout.
_FURTHEST = 0.75
# Pairs of class and outcome that are worked out at once.
_BATCH = 50_000


def _tilts(pays: Doubles, chances: Doubles) -> Doubles:
    """For each of the shifts, a tilt that comes near it. Any tilt is valid, so this need not be precise."""
    found = []
    for sign in (-1, 1):
        gains = sign * (pays - chances @ pays)
        tilted = chances * np.exp(np.outer(_TRIED_TILTS, gains - gains.max()))
        shifts = np.maximum.accumulate(tilted @ gains / tilted.sum(axis=1))
        wanted = np.minimum(list(_SIZES), _FURTHEST * gains.max())
        found.append(sign * np.interp(wanted, shifts, _TRIED_TILTS))
    return np.concatenate(found)


def _widened(rules: PayoutRules, lowest: Doubles, highest: Doubles) -> tuple[Doubles, Doubles]:
    """Several stakes stand for their whole class, so that the days share a few ranges."""
    start = np.floor(np.log(lowest) / CLASS_WIDTH) * CLASS_WIDTH
    low, high, coins = np.exp(start), np.exp(start + CLASS_WIDTH), 10.0**rules.decimals
    in_coins = is_whole(lowest * coins) & is_whole(highest * coins)
    low = np.minimum(lowest, np.where(in_coins, np.ceil(low * coins) / coins, low))
    high = np.maximum(highest, np.where(in_coins, np.floor(high * coins) / coins, high))
    return np.where(lowest < highest, low, lowest), np.where(lowest < highest, high, highest)


def _paid_per_stake(
    rules: PayoutRules, pays: Doubles, low: Doubles, high: Doubles
) -> tuple[Doubles, Doubles]:
    """The least and the most payout / stake at any stake from `low` to `high`, for each of the multipliers."""
    cut, added = rounding_errors(rules, pays, low, high)
    # A cap is the fewer stakes the higher the stake is, and may fall between two coins.
    tightest, loosest = rules.caps.at(high) / high, rules.caps.at(low) / low
    cut, added = (np.where(pays > tightest, rules.coin, error) for error in (cut, added))
    least = np.maximum(np.minimum(pays, tightest) - cut / low, np.where(pays < 0, -np.inf, 0))
    most = np.minimum(pays, loosest) + added / low
    is_known = (low == high) & is_whole(low * 10.0**rules.decimals)
    known_least, known_most = rules.paid_between(low, pays)
    return np.where(is_known, known_least / low, least), np.where(is_known, known_most / low, most)


def _log_means(bet: AuditedBet, tilts: Doubles, low: Doubles, high: Doubles) -> Doubles:
    """For each range of stakes and each tilt, at least ln E exp(tilt * payout / stake) of an honest round."""
    pays, outcomes = np.tile(bet.multipliers, len(low)), len(bet.multipliers)
    bounds = _paid_per_stake(bet.rules, pays, low.repeat(outcomes), high.repeat(outcomes))
    least, most = (bound.reshape(-1, 1, outcomes) for bound in bounds)
    exponents = tilts[:, None] * np.where(IS_LOW[:, None], least, most)
    steepest = exponents.max(axis=2)
    means = np.exp(exponents - steepest[:, :, None]) @ bet.chances
    # Mistakes may take the extra edge off any payouts. At worst that is where exp(tilt * x) is steepest.
    return np.asarray(steepest + np.log(means + np.maximum(-tilts * bet.extra_edge, 0)))


def payout_log_ratios(
    bet: AuditedBet, rounds: Ints, multiplier_sums: Doubles, lowest: Doubles, highest: Doubles
) -> Doubles:
    """A row for each class of stake, and a column for each fault. `multiplier_sums` add up payout / stake."""
    tilts = _tilts(np.array(bet.multipliers), np.array(bet.chances))
    low, high = _widened(bet.rules, lowest, highest)
    # As complex numbers, pairs are quick to sort.
    ranges, places = np.unique(low + 1j * high, return_inverse=True)
    batches = np.array_split(ranges, min(1 + len(ranges) * len(bet.multipliers) // _BATCH, len(ranges)))
    log_means = np.concatenate([_log_means(bet, tilts, batch.real, batch.imag) for batch in batches])
    return np.outer(multiplier_sums, tilts) - rounds[:, None] * log_means[places]


def survival_log_ratios(run: Run, rounds: Ints, losses: Ints) -> Doubles:
    """The same for a log of the steps taken. A shift of -4% makes a step about 4% likelier to be lost."""
    ratios = np.zeros((len(rounds), len(SHIFTS)))
    for steps, counts, is_lost in ((run.won, rounds - losses, False), (run.lost, losses, True)):
        if steps and counts.any():
            chances = np.array([step.chance for step in steps])
            ratios += np.outer(counts, step_log_ratios(chances, np.exp(-SHIFTS), is_lost).sum(axis=0))
    return ratios
