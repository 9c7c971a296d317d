"""Rounds of play as a sum of independent terms, enclosed where stakes or rounding are not known exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import lcm, log, sqrt
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from oddsdb.auditing.payouts.caps import NO_CAPS, Caps
from oddsdb.core.errors import OddsError
from oddsdb.risk.totals.summands import Doubles, Summands, Wholes
from oddsdb.risk.walks.steps import Steps

Rounding = Literal["down", "nearest", "unknown"]

# In classes of several stakes, the largest prizes, up to this many expected hits, take the extreme stakes.
_RARE_HITS = 30
# A product or quotient of doubles may miss its true value by this share.
NOISE = 2e-15


@dataclass(frozen=True)
class Play:
    """Rounds of one bet, by stake class, as parallel arrays. A class of one stake has lowest == highest."""

    steps: Steps
    rounds: NDArray[np.integer]
    stake_sums: Doubles
    stake_squares: Doubles
    lowest_stakes: Doubles
    highest_stakes: Doubles


@dataclass(frozen=True)
class Enclosure:
    """An honest total is at least `least` plus a remainder, and at most `most` plus the same remainder.

    The remainder comes of stakes that differ from their class's mean. It has mean 0, at most the variance
    `scatter`, and no round adds more than `jump` to it.
    """

    least: Summands
    most: Summands
    expected: float
    turnover: float
    scatter: float = 0.0
    jump: float = 0.0

    def slack(self, chance: float) -> float:
        """The remainder passes this, in one direction, with at most that chance (Bernstein's inequality)."""
        third = -log(chance) * self.jump / 3
        return third + sqrt(third**2 - 2 * log(chance) * self.scatter)


def rounded(amounts: Doubles, decimals: int | None, rounding: Rounding) -> tuple[Doubles, Doubles]:
    """The least and the most that is paid. A tie may go either way, and a debt be cut towards zero."""
    if decimals is None:
        return amounts, amounts
    coins = amounts * 10.0**decimals
    # 1.13 * 100 is 112.99999999999999 in doubles, and must not be cut to 112.
    noise = np.abs(coins) * NOISE
    least = np.ceil(coins - 0.5 - noise) if rounding == "nearest" else np.floor(coins + noise)
    most = np.trunc(coins + np.copysign(noise, coins))
    if rounding != "down":
        nearest = np.floor(coins + 0.5 + noise)
        most = nearest if rounding == "nearest" else np.maximum(most, nearest)
    return least / 10.0**decimals, most / 10.0**decimals


def paid_between(
    stakes: Doubles, multipliers: Doubles, decimals: int | None, rounding: Rounding, caps: Caps
) -> tuple[Doubles, Doubles]:
    """The least and the most that is paid under the caps. A cap between two coins may be paid as either."""
    least, most = rounded(stakes * multipliers, decimals, rounding)
    if not caps:
        return least, most
    cap = caps.at(stakes)
    below, above = rounded(cap, decimals, "down")[0], -rounded(-cap, decimals, "down")[0]
    return np.minimum(least, below), np.minimum(most, above)


def _is_whole(numbers: Doubles) -> NDArray[np.bool_]:
    whole: NDArray[np.bool_] = np.abs(numbers - np.rint(numbers)) <= NOISE * np.abs(numbers)
    return whole


def _unrounded_unit(plays: Sequence[Play], stakes: Doubles) -> float:
    bottom = 1
    for each in {net.denominator for play in plays for net in play.steps.nets}:
        if (bottom := lcm(bottom, each)) > 10**9:
            return 0.0
    return next((1 / (bottom * 10**k) for k in (0, 2, 8) if _is_whole(stakes * 10**k).all()), 0.0)


def _starts(sizes: Wholes) -> Wholes:
    return np.concatenate([[0], np.cumsum(sizes)])


def enclose(
    tests: Sequence[Sequence[Play]], decimals: int | None, rounding: Rounding, caps: Caps = NO_CAPS
) -> list[Enclosure | None]:
    """The total of each test, or None if nothing was staked. Small tests share the cost of each array step."""
    plays = [play for test in tests for play in test]
    columns = [(p.rounds, p.stake_sums, p.stake_squares, p.lowest_stakes, p.highest_stakes) for p in plays]
    found: list[Enclosure | None] = [None] * len(tests)
    if not columns:
        return found
    classes = np.array([np.concatenate(column) for column in zip(*columns, strict=True)], dtype=float)
    if not (np.isfinite(classes).all() and (classes >= 0).all()):
        raise OddsError("A stake is negative or not a finite number. Correct or remove its row.")
    rounds, *_, highest = classes
    played = (rounds > 0) & (highest > 0)
    if not played.any():
        return found
    rounds, sums, squares, lowest, highest = classes[:, played]
    outcomes = np.array([len(play.steps.nets) for play in plays])
    bets = np.repeat(np.arange(len(plays)), [len(play.rounds) for play in plays])[played]
    owners = np.repeat(np.arange(len(tests)), [len(test) for test in tests])[bets]
    staked, first_terms, test = np.unique(owners, return_index=True, return_inverse=True)
    starts, first_outcomes = _starts(outcomes[bets]), _starts(outcomes)[:-1]
    # One entry for each class and outcome.
    term, firsts = np.repeat(np.arange(len(bets)), outcomes[bets]), starts[first_terms]
    outcome = np.arange(starts[-1]) + (first_outcomes[bets] - starts[:-1])[term]
    ratios = [net.as_integer_ratio() for play in plays for net in play.steps.nets]
    pays = np.array([(top + bottom) / bottom for top, bottom in ratios])
    chances = np.array([p.numerator / p.denominator for play in plays for p in play.steps.chances])
    likeliest = np.lexsort((-chances, np.repeat(first_outcomes, outcomes)))[first_outcomes] - first_outcomes
    pays, chances, test = pays[outcome], chances[outcome], test[term]
    weights, counts, mixed = rounds[term] * chances, rounds.astype(np.int64), (lowest < highest)[term]

    # Within a class a payout is its centre, plus its slope times the stake's distance from the mean stake.
    means = np.clip(sums / rounds, lowest, highest)
    centres, slopes = means[term] * pays, pays.copy()
    capped = np.flatnonzero(mixed & (highest[term] * pays > caps.at(highest)[term]))
    chords = caps.chords(pays[capped], lowest[term[capped]], highest[term[capped]])
    centres[capped] = chords.at_lowest + chords.slopes * (means - lowest)[term[capped]]
    slopes[capped] = chords.slopes

    # The likeliest outcome is paid on the class's known turnover. Only the gaps from it meet unknown stakes.
    gaps = slopes - slopes[starts[:-1] + likeliest[bets]][term]
    order = np.lexsort((-np.abs(gaps) * means[term] * mixed, test))
    hits = np.cumsum(weights[order])
    rare = np.empty(len(order), dtype=bool)
    rare[order] = hits - np.append(0, hits)[firsts][test] <= _RARE_HITS
    to_lowest, to_highest = (rare * gaps * (stakes - means)[term] for stakes in (lowest, highest))
    cut, raised = np.zeros(len(pays)), np.zeros(len(pays))
    if decimals is not None:
        whole_stakes = _is_whole(lowest * 10.0**decimals) & _is_whole(highest * 10.0**decimals)
        coin = 10.0**-decimals * ~((pays == 0) | (_is_whole(pays) & whole_stakes[term]))
        cut = coin / 2 if rounding == "nearest" else coin
        raised = coin / 2 if rounding == "nearest" else coin * np.maximum(pays < 0, (rounding != "down") / 2)
        cut[capped] = raised[capped] = 10.0**-decimals
    raised[capped] += chords.bulges
    least, most = paid_between(lowest[term], pays, decimals, rounding, caps)
    expected = weights * np.where(mixed, centres + (raised - cut) / 2, (least + most) / 2)
    least = np.where(mixed, centres + np.minimum(to_lowest, to_highest) - cut, least)
    most = np.where(mixed, centres + np.maximum(to_lowest, to_highest) + raised, most)
    # The allowance covers the digits that the subtraction loses. The second bound is Bhatia and Davis's.
    deviations = np.minimum(
        np.maximum(squares - sums * means, 0) + 1e-9 * squares, rounds * (highest - means) * (means - lowest)
    )
    common = np.abs(gaps) * (mixed & ~rare)
    figures = (
        np.add.reduceat(expected, firsts),
        np.add.reduceat(sums, first_terms),
        np.add.reduceat(deviations[term] * chances * common**2, firsts),
        2 * np.maximum.reduceat(np.maximum(highest - means, means - lowest)[term] * common, firsts),
    )
    is_mixed, differ = (np.logical_or.reduceat(flags, firsts).tolist() for flags in (mixed, least != most))
    edges = pairwise([*first_terms.tolist(), len(bets)])
    for n, (row, (first, end)) in enumerate(zip(np.transpose(figures).tolist(), edges, strict=True)):
        unit = 0.0
        if not is_mixed[n] and decimals is not None:
            unit = 10.0**-decimals
        elif not is_mixed[n] and not caps:
            unit = _unrounded_unit(tests[staked[n]], lowest[first:end])
        own, entries = starts[first : end + 1] - starts[first], slice(starts[first], starts[end])
        low = Summands(counts[first:end], own, least[entries], chances[entries], unit)
        high = (
            Summands(low.rounds, own, most[entries], low.chances, unit) if is_mixed[n] or differ[n] else low
        )
        found[staked[n]] = Enclosure(low, high, *row)
    return found
