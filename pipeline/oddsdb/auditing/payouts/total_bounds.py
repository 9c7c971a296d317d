"""Two sums of independent rounds between which an honest total lies, where stakes or rounding are not known exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from oddsdb.auditing.payouts.rules import NOISE, ROUNDING_ERRORS, Caps, PayoutRules
from oddsdb.core.arrays import Doubles, Ints
from oddsdb.risk.totals.summands import Summands
from oddsdb.risk.walks.steps import Steps

# In classes of several stakes, the largest prizes, up to this many expected hits, take the extreme stakes.
_RARE_HITS = 30


@dataclass(frozen=True)
class Play:
    """Rounds of one bet, by class of stake, as parallel arrays. A class of one stake has lowest == highest."""

    steps: Steps
    rounds: Ints
    stake_sums: Doubles
    stake_squares: Doubles
    lowest_stakes: Doubles
    highest_stakes: Doubles


@dataclass(frozen=True)
class TotalBounds:
    """An honest total is at least `least` plus a remainder, and at most `most` plus the same remainder.

    The remainder comes of stakes that differ from their class's mean. It has mean 0, at most this `variance`, and
    no round adds more than `jump` to it.
    """

    least: Summands
    most: Summands
    turnover: float
    variance: float
    jump: float


def bernstein_margin(variance: float, jump: float, chance: float) -> float:
    """A sum passes its mean by this with at most `chance`, if no part of it is over `jump` above its own mean."""
    third = -log(chance) * jump / 3
    return third + sqrt(third**2 - 2 * log(chance) * variance)


def is_whole(numbers: Doubles) -> NDArray[np.bool_]:
    return np.asarray(np.abs(numbers - np.rint(numbers)) <= NOISE * np.abs(numbers))


def _starts(sizes: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes)])


def _chords(caps: Caps, pays: Doubles, lowest: Doubles, highest: Doubles) -> tuple[Doubles, Doubles, Doubles]:
    """Lines below the capped payouts, from the lowest stake to the highest: their start, slope and greatest error.

    A capped payout is the least of some straight lines, and so concave. A concave function is nowhere further above
    its chord than twice what it is in the middle.
    """
    first, middle, last = (
        np.minimum(stakes * pays, caps.at(stakes)) for stakes in (lowest, (lowest + highest) / 2, highest)
    )
    slopes = np.clip((last - first) / (highest - lowest), 0, pays)
    return first, slopes, np.maximum(2 * middle - first - last, 0)


def rounding_errors(
    rules: PayoutRules, pays: Doubles, lowest: Doubles, highest: Doubles
) -> tuple[Doubles, Doubles]:
    """The most money that rounding can cut from a payout at any stake of a class, and the most that it can add."""
    cut, added = ROUNDING_ERRORS[rules.rounding]
    has_whole_stakes = is_whole(lowest * 10.0**rules.decimals) & is_whole(highest * 10.0**rules.decimals)
    coins = np.where((pays == 0) | (is_whole(pays) & has_whole_stakes), 0, rules.coin)
    # A debt that is cut towards zero adds to the payout.
    return coins * cut, coins * np.where(pays < 0, cut, added)


def bound_totals(tests: Sequence[Sequence[Play]], rules: PayoutRules) -> list[TotalBounds]:
    """Of each test's plays. All are worked out in the same arrays, so that small tests share the cost of each step."""
    # These arrays have an item for each class of stake.
    plays = [play for test in tests for play in test]
    columns = [(p.rounds, p.stake_sums, p.stake_squares, p.lowest_stakes, p.highest_stakes) for p in plays]
    rounds, sums, squares, lowest, highest = map(np.concatenate, zip(*columns, strict=True))
    means = np.clip(sums / rounds, lowest, highest)
    play_of_class = np.repeat(np.arange(len(plays)), [len(play.rounds) for play in plays])
    test_of_class = np.repeat(np.arange(len(tests)), [len(test) for test in tests])[play_of_class]
    first_classes = test_of_class.searchsorted(np.arange(len(tests)))

    # These have an entry for each class and outcome. A class starts at `starts`, and a test at `firsts`.
    outcomes = np.array([len(play.steps.nets) for play in plays])
    starts, first_outcomes = _starts(outcomes[play_of_class]), _starts(outcomes)[:-1]
    of_class, firsts = np.repeat(np.arange(len(rounds)), outcomes[play_of_class]), starts[first_classes]
    outcome = np.arange(starts[-1]) + (first_outcomes[play_of_class] - starts[:-1])[of_class]
    ratios = [net.as_integer_ratio() for play in plays for net in play.steps.nets]
    pays = np.array([(top + bottom) / bottom for top, bottom in ratios])
    chances = np.array([p.numerator / p.denominator for play in plays for p in play.steps.chances])
    likeliest = np.lexsort((-chances, np.repeat(first_outcomes, outcomes)))[first_outcomes] - first_outcomes
    pays, chances, test = pays[outcome], chances[outcome], test_of_class[of_class]
    low, mean, high = lowest[of_class], means[of_class], highest[of_class]
    is_mixed = low < high

    # Within a class a payout is its centre, plus its slope times the stake's distance from the mean stake.
    centres, slopes = mean * pays, pays.copy()
    cut, added = rounding_errors(rules, pays, low, high)
    capped = np.flatnonzero(is_mixed & (high * pays > rules.caps.at(high)))
    at_lowest, slopes[capped], errors = _chords(rules.caps, pays[capped], low[capped], high[capped])
    centres[capped] = at_lowest + slopes[capped] * (mean - low)[capped]
    cut[capped], added[capped] = rules.coin, rules.coin + errors

    # The likeliest outcome is paid on the class's known turnover. Only the gaps from it meet unknown stakes.
    gaps = slopes - slopes[starts[:-1] + likeliest[play_of_class]][of_class]
    largest_first = np.lexsort((-np.abs(gaps) * mean * is_mixed, test))
    hits = np.cumsum((rounds[of_class] * chances)[largest_first])
    is_rare = np.empty(len(pays), dtype=bool)
    is_rare[largest_first] = hits - np.append(0, hits)[firsts][test] <= _RARE_HITS
    to_lowest, to_highest = is_rare * gaps * (low - mean), is_rare * gaps * (high - mean)
    least, most = rules.paid_between(low, pays)
    least = np.where(is_mixed, centres + np.minimum(to_lowest, to_highest) - cut, least)
    most = np.where(is_mixed, centres + np.maximum(to_lowest, to_highest) + added, most)

    # The gaps that are not rare make the remainder. The stakes' squared deviations have two bounds. The first allows
    # for the digits that its subtraction loses, and the second is Bhatia and Davis's.
    deviations = np.minimum(
        np.maximum(squares - sums * means, 0) + 1e-9 * squares, rounds * (highest - means) * (means - lowest)
    )
    common = np.abs(gaps) * (is_mixed & ~is_rare)
    turnovers = np.add.reduceat(sums, first_classes).tolist()
    variances = np.add.reduceat(deviations[of_class] * chances * common**2, firsts).tolist()
    jumps = (2 * np.maximum.reduceat(np.maximum(high - mean, mean - low) * common, firsts)).tolist()

    found = []
    for n, (first, end) in enumerate(pairwise([*first_classes.tolist(), len(rounds)])):
        own_starts, own = starts[first : end + 1] - starts[first], slice(starts[first], starts[end])
        counts, unit = rounds[first:end], 0.0 if is_mixed[own].any() else rules.coin
        lower = upper = Summands(counts, own_starts, least[own], chances[own], unit)
        if not unit or (least[own] != most[own]).any():
            upper = Summands(counts, own_starts, most[own], chances[own], unit)
        found.append(TotalBounds(lower, upper, turnovers[n], variances[n], jumps[n]))
    return found
