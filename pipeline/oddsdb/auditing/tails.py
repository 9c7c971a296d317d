"""The tails of a total, never understated. The upper tail is the lower tail of the negated total."""

from math import log

import numpy as np

from oddsdb.auditing.kernels import (
    Total,
    capped,
    chernoff,
    kernel_of_parts,
    log_floor_chance,
    negated,
    part,
    total_of,
)
from oddsdb.auditing.laws import OUTSIDE, Law, at_most, law_of, limit_of, mirrored
from oddsdb.auditing.terms import Doubles, Wholes

# A law is sharp enough where its blur changes a chance by less than this factor.
_SHARP = 1.03
# Below this many rounds, totals near the floor are likely enough that `_reach` gains little from a search.
_LONG = 1000


@part
def _reach(total: Total, amount: float) -> float:
    """A draw this far above its least carries the sum past `amount`, but for a chance within a law's noise."""
    reach = 1.25 * (amount - total.floor) + 1e-9 * total.widest
    if total.draws >= _LONG:
        guess = 2 * (amount - chernoff(total, np.nan, log(OUTSIDE)))
        if 0 < 3 * guess < min(reach, total.widest):
            others = capped(total, guess, 0.0)
            if others.widest and chernoff(others, np.nan, log(OUTSIDE)) + guess > amount:
                return guess
    return reach


@part
def _closer(total: Total, law: Law, effort: float, low: float, high: float) -> tuple[bool, Law]:
    """Whether a jackpot or a whale has stretched the grid, and then a sharper law from `low` to `high`.

    A draw that alone carries the total out of that range does so whatever its size, so it can be cut.
    """
    if not law.blur or at_most(law, high) < _SHARP * at_most(law, low - 2 * law.blur):
        return False, law
    opposite = negated(total)
    above, below = _reach(total, high), _reach(opposite, -low)
    reach = min(above, below)
    if not 0 < 3 * reach < total.widest:
        return False, law
    reach = total.unit * np.ceil(reach / total.unit) if total.unit else reach
    cut = capped(total if above < below else opposite, reach, reach)
    return True, law_of(cut if above < below else negated(cut), effort)


@part
def _chance(total: Total, law: Law, effort: float, amount: float) -> float:
    """At least the chance of this total or less. Over a half it is not refined: the p-value is 1."""
    if amount < total.floor:
        return 0.0
    chance = at_most(law, amount)
    if log_floor_chance(total) > log(0.5) or at_most(law, amount - 2 * law.blur) > 0.51:
        return chance
    is_found, closer = _closer(total, law, effort, amount, amount)
    if is_found:
        chance = min(chance, at_most(closer, amount))
    return min(chance, chernoff(total, amount, np.nan)) if chance < 2 * law.noise else chance


@part
def _limit(total: Total, law: Law, effort: float, level: float) -> float:
    """Totals below this have a chance of at most `level` together."""
    if level < 2 * law.noise:
        return max(limit_of(law, level), chernoff(total, np.nan, log(level)))
    if law.blur and log_floor_chance(total) > log(level):
        return total.floor
    limit = max(limit_of(law, level), total.floor)
    # A second look follows where the first only showed how much can be cut.
    for _ in range(3):
        high = limit + 3 * law.blur
        is_found, closer = _closer(total, law, effort, limit, high)
        if not is_found:
            break
        limit, gain, law = max(limit, min(limit_of(closer, level), high)), closer.blur / law.blur, closer
        if not 0 < gain < 0.25:
            break
    return limit


@part
def _fill(
    found: Doubles, whole: Total, tests: int, signs: Doubles, payout: float, level: float, trials: Doubles
) -> None:
    if not whole.widest:
        for side in range(2):
            found[side, 0] = signs[side] * whole.floor
            found[side, 1] = 1.0 if signs[side] * payout + trials[1, 0] >= found[side, 0] else trials[0, 0]
        return
    # A short log has a short, lumpy law, and there may be very many of them.
    effort = min(max(16 * whole.draws, 2.0**11), 2.0**17, max(2.0**22 / tests, 2.0**10))
    shared = law_of(whole, effort)
    for side in range(2):
        if not signs[side]:
            continue
        total, law = (whole, shared) if signs[side] > 0 else (negated(whole), mirrored(shared))
        chance = 1.0
        for n in range(trials.shape[1]):
            chance = min(
                chance, _chance(total, law, effort, signs[side] * payout + trials[1, n]) + trials[0, n]
            )
            if chance > 10 * trials[0, n]:
                break
        found[side, 0], found[side, 1] = _limit(total, law, effort, level), chance
        found[side, 2] = np.inf if law.blur else law.noise


@kernel_of_parts
def tails(
    terms: tuple[Wholes, Wholes, Doubles, Doubles],
    edges: Wholes,
    figures: Doubles,
    trials: Doubles,
    tests: int,
) -> Doubles:
    """For each total times each sign: its lower limit, the chance of the payout or less, and the law's error.

    `terms` has the arrays of `Terms`, one total after another, and `edges` each total's first term and first entry.
    A row of `figures` is the unit, the payout, the level and two signs, of which a 0 is skipped. A column of a
    total's `trials` has a chance to add and an amount to allow, and the least result counts. The error of a blurred
    law is infinite. One call takes many totals, so that threads seldom wait for the interpreter's lock.
    """
    (rounds, starts, values, chances), found = terms, np.zeros((len(figures), 2, 3))
    for n in range(len(figures)):
        first, end, own = edges[n, 0], edges[n + 1, 0], slice(edges[n, 1], edges[n + 1, 1])
        whole = total_of(
            rounds[first:end], starts[first + n : end + n + 1], values[own], chances[own], figures[n, 0]
        )
        _fill(found[n], whole, tests, figures[n, 3:], figures[n, 1], figures[n, 2], trials[n])
    return found
