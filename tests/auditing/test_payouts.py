"""Every limit and p-value is compared with a law found another way: in fractions, or by direct convolution."""

from collections import defaultdict
from fractions import Fraction
from math import floor

import numpy as np
import pytest
from scipy.stats import binom

from oddsdb.auditing.payouts.limits import judge
from oddsdb.auditing.payouts.rules import PayoutRules
from oddsdb.auditing.payouts.total_bounds import Play
from oddsdb.risk.walks.steps import Steps


def bet(*pairs):
    return Steps.merged((Fraction(net), Fraction(weight)) for net, weight in pairs)


def limbo(target):
    chance = Fraction("0.99") / Fraction(target)
    return bet((-1, 1 - chance), (Fraction(target) - 1, chance))


DOUBLING = bet((-2, 4), (-1, 44), (0, 9), (1, 33), ("1.5", 4), (2, 6))
JACKPOT = bet((-1, 700_000), ("0.37", 250_000), ("9.5", 49_999), (99_999, 1))


def play(steps, cents, width=None):
    stakes = np.sort(np.asarray(cents)) / 100
    keys = np.floor(np.log(stakes) / width) if width else stakes
    _, first, rounds = np.unique(keys, return_index=True, return_counts=True)
    sums, squares = np.add.reduceat(stakes, first), np.add.reduceat(stakes**2, first)
    return Play(steps, rounds, sums, squares, stakes[first], stakes[first + rounds - 1])


def judged(plays, payout, alpha=0.05, decimals=2, rounding="down"):
    (result,) = judge([(plays, payout)], PayoutRules(decimals, rounding), alpha)
    assert (result.verdict == "low") == (payout < result.lower_payout)
    assert (result.verdict == "high") == (payout > result.upper_payout)
    assert (result.verdict == "ok") == (result.p_value > alpha)
    assert 0 < result.p_value <= 1
    return result


def brute_force(rounds, pay):
    """Total cents and their chances, a round at a time."""
    law = {0: Fraction(1)}
    for steps, cents in rounds:
        law, before = defaultdict(Fraction), law
        for net, chance in steps.pairs():
            paid = pay(int(cents) * (net + 1))
            for total, so_far in before.items():
                law[total + paid] += so_far * chance
    totals = sorted(law)
    return np.array(totals, dtype=float), np.array([law[total] for total in totals], dtype=float)


def convolved(rounds, pay=floor):
    low, masses = 0, np.ones(1)
    for steps, cents in rounds:
        paid = [pay(int(cents) * (net + 1)) for net in steps.nets]
        low, masses, before = low + paid[0], np.zeros(len(masses) + paid[-1] - paid[0]), masses
        for amount, chance in zip(paid, steps.chances, strict=True):
            masses[amount - paid[0] :][: len(before)] += float(chance) * before
    return low + np.flatnonzero(masses), masses[masses > 0]


def truth(law, alpha=0.05):
    """The totals in money, their p-values and the two limits."""
    totals, masses = law[0] / 100, law[1]
    below, above = masses.cumsum(), masses[::-1].cumsum()[::-1]
    p_values = np.minimum(2 * np.minimum(below, above), 1)
    return totals, p_values, totals[below > alpha / 2][0], totals[above > alpha / 2][-1]


def half_up(amount):
    return floor(amount + Fraction(1, 2))


def test_one_win_at_ten_thousand_trips_the_normal_band_but_not_this_test():
    steps, wins = limbo(10_000), np.arange(1001)
    outside = np.abs(10_000 * wins - 990) > 1.96 * np.sqrt(1000 * float(steps.variance))
    assert round(100 * binom.pmf(wins, 1000, 0.000099)[outside].sum(), 2) == 9.43
    results = [judged([play(steps, [100] * 1000)], 10_000 * k) for k in range(3)]
    assert [result.verdict for result in results] == ["ok", "ok", "high"]
    assert results[1].p_value == pytest.approx(2 * (1 - (1 - 0.000099) ** 1000))
    assert results[1].method == "exact"


@pytest.mark.parametrize(
    "games",
    [
        [(limbo("1.13"), [100] * 30)],
        [(limbo("1.55"), [10] * 40)],
        [(limbo("2.37"), [10, 10, 33, 250, 7, 7, 7])],
        [(DOUBLING, [100, 100, 100, 55])],
        [(DOUBLING, [100] * 20 + [300] * 5)],
        [(limbo("1.5"), [10] * 20), (limbo(30), [10] * 20), (DOUBLING, [20] * 6)],
        [(bet((-1, 5), ("1/12", 4), ("7/3", 2)), [10] * 12 + [25] * 10)],
        [(JACKPOT, [100] * 9)],
    ],
)
def test_exact_results_equal_brute_force(games):
    law = brute_force([(steps, c) for steps, cents in games for c in cents], floor)
    totals, p_values, lower, upper = truth(law)
    for place in np.linspace(0, len(totals) - 1, 9).astype(int):
        result = judged([play(*game) for game in games], totals[place])
        assert result.method == "exact"
        assert (result.lower_payout, result.upper_payout) == pytest.approx((lower, upper))
        assert result.p_value == pytest.approx(p_values[place], abs=1e-11)


@pytest.mark.parametrize(
    "steps",
    [
        limbo("2.37"),
        *(pytest.param(steps, marks=pytest.mark.slow) for steps in (limbo("1.01"), limbo("9.01"), DOUBLING)),
    ],
)
def test_bounds_never_understate_a_p_value_and_stay_close(steps):
    cents = np.random.default_rng(1).integers(300, 1200, 150)
    law = convolved([(steps, c) for c in cents])
    totals, p_values, lower, upper = truth(law)
    quantiles = law[1].cumsum().searchsorted([1e-9, 1e-4, 0.02, 0.3, 0.97, 1 - 1e-5])
    for width in (None, 0.01, 0.1):
        for place in [0, *quantiles, -1]:
            result = judged([play(steps, cents, width)], totals[place])
            assert result.p_value >= p_values[place] * (1 - 1e-9)
        spare = (upper - lower) * (0.03 + 2 * (width or 0)) + 1.5 * bool(width)
        assert lower - spare <= result.lower_payout <= lower
        assert upper <= result.upper_payout <= upper + spare


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(15))
def test_no_random_log_has_more_false_alarms_than_the_level(seed):
    random = np.random.default_rng(seed)
    steps = [limbo("1.01"), limbo("1.55"), limbo("1000.01"), limbo(7), DOUBLING][seed % 5]
    cents = np.ceil(random.lognormal(4, 3, 13 if len(steps.nets) == 2 else 5)).astype(int)
    cents[0], cents[1] = 10**4, 10**4 + 60
    rounding, alpha = ["down", "nearest", "unknown"][seed % 3], random.choice([0.2, 0.05, 1e-4, 1e-13])
    result = judged([play(steps, cents, [None, 0.01][seed % 2])], 0, alpha, rounding=rounding)
    pays = {"down": [floor, int], "nearest": [half_up, round], "unknown": [floor, half_up]}[rounding]
    totals, masses = brute_force([(steps, c) for c in cents], pays[seed // 3 % 2])
    assert masses[totals / 100 < result.lower_payout - 1e-9].sum() <= alpha / 2
    assert masses[totals / 100 > result.upper_payout + 1e-9].sum() <= alpha / 2


@pytest.mark.parametrize("target", ["1.01", "2", "1000"])
def test_a_whale_does_not_blur_the_limits(target):
    steps, whale = limbo(target), 10**9 + 1
    chance, wins = float(steps.chances[1]), np.arange(5001)
    small, masses = 100 * float(target) * wins, binom.pmf(wins, 5000, chance)
    totals = np.concatenate([small, small + floor(whale * Fraction(target))])
    _, _, lower, upper = truth((totals, np.concatenate([masses * (1 - chance), masses * chance])))
    result = judged([play(steps, [100] * 5000 + [whale])], 0)
    spare = 0.05 * np.sqrt(5000 * float(steps.variance))
    assert lower - spare <= result.lower_payout <= lower + 1e-6
    assert upper - 1e-6 <= result.upper_payout <= upper + spare


def test_a_jackpot_that_seldom_falls_does_not_blur_a_long_log():
    rounds, chance, jackpot = 10**7, 0.4, 1e-10
    steps = bet((-1, 6 * 10**9 - 1), ("1.37", 4 * 10**9), (10**11, 1))
    one = np.ones(1)
    result = judged([Play(steps, np.array([rounds]), rounds * one, rounds * one, one, one)], 0)
    none = (1 - jackpot) ** rounds
    lower, upper = 2.37 * binom.ppf([0.025 / none, 0.975 / none], rounds, chance)
    spare = 0.05 * (upper - lower)
    assert lower - spare <= result.lower_payout <= lower + 1e-6
    assert upper - 1e-6 <= result.upper_payout <= upper + spare


@pytest.mark.parametrize("seed", range(3))
def test_the_chance_of_winning_every_round_survives_large_amounts(seed):
    cents = np.random.default_rng(seed).integers(10**7, 10**8, 14)
    cents[0] = 1
    paid = sum(int(c) * 501 // 100 for c in cents) / 100
    exact = 2 * float(limbo("5.01").chances[1]) ** 14
    assert exact * (1 - 1e-9) <= judged([play(limbo("5.01"), cents)], paid).p_value <= 10 * exact


def test_rounding_shifts_what_an_honest_game_pays():
    plays, paid = [play(limbo("1.17"), [10] * 10_000)], 0.11 * 8462
    assert judged(plays, paid, decimals=3).verdict == "low"
    assert judged(plays, paid, rounding="nearest").verdict == "low"
    down, nearest, either = (judged(plays, paid, rounding=way) for way in ("down", "nearest", "unknown"))
    assert (either.lower_payout, either.upper_payout) == (down.lower_payout, nearest.upper_payout)
    assert (down.verdict, either.verdict, either.method) == ("ok", "ok", "bounded")


def test_a_tiny_p_value_keeps_its_magnitude():
    wins = np.arange(1001)
    exact = 2 * binom.pmf(wins, 1000, 0.495) @ binom.cdf((500 - wins) // 2, 500, 0.495)
    result = judged([play(limbo(2), [100] * 1000 + [200] * 500)], 1000)
    assert 0 < exact <= result.p_value <= 100 * exact < 1e-60
    assert judged([play(limbo(2), [100] * 5)], 12).p_value == 1e-300


def test_honest_pooled_logs_pass_and_short_paid_ones_do_not():
    random = np.random.default_rng(2)
    targets = np.unique(np.exp(random.uniform(4.7, 12, 400)).astype(int))
    cents = np.ceil(random.lognormal(4, 1, (len(targets), 1))).astype(int)
    plays = [play(limbo(Fraction(int(t), 100)), [c[0]] * 5) for t, c in zip(targets, cents, strict=True)]
    result = judged(plays, 0)
    totals = random.binomial(5, 99 / targets, (20_000, len(targets))) @ (targets * cents[:, 0] // 100) / 100
    for rate in (np.mean(totals < result.lower_payout), np.mean(totals > result.upper_payout)):
        assert 0.02 < rate < 0.025 + 3 * np.sqrt(0.025 / 20_000)
    assert result.verdict == "low"


@pytest.mark.parametrize("deviations", [-6, -2, 0.3, 4])
def test_a_long_log_is_exact_on_a_fine_lattice(deviations):
    """Its transform is faint but near the multiples of 1/100, where the two stakes almost share a lattice."""
    rounds, stakes = np.array([400_000, 3000]), np.array([1.0, 0.01])
    plays = [Play(limbo(2), rounds, rounds * stakes, rounds * stakes**2, stakes, stakes)]
    small = np.arange(3001)
    masses = binom.pmf(small, 3000, 0.495)

    def tails(payout):
        wins = (round(payout * 50) - small) / 100
        return masses @ binom.cdf(np.floor(wins), 400_000, 0.495), masses @ binom.sf(
            np.ceil(wins) - 1, 400_000, 0.495
        )

    payout = round(50 * (0.99 * 400_030 + deviations * 632)) / 50
    result = judged(plays, payout)
    assert result.method == "exact"
    assert 0 <= result.p_value - 2 * min(tails(payout)) < 1e-10
    assert tails(result.lower_payout - 0.02)[0] <= 0.025 < tails(result.lower_payout)[0]
    assert tails(result.upper_payout + 0.02)[1] <= 0.025 < tails(result.upper_payout)[1]


@pytest.mark.parametrize("rounding", ["down", "unknown"])
def test_tests_judged_together_do_not_affect_each_other(rounding):
    cents = np.random.default_rng(4).integers(100, 900, 300)
    tests = [
        [play(limbo(50), cents, 0.5)],
        [play(limbo(2), [100] * 9)],
        [play(DOUBLING, [100, 55])],
        [play(JACKPOT, cents, 0.1), play(limbo("1.13"), cents[:20])],
        [play(limbo(3), [10] * 200 + [30] * 200)],
        [play(limbo(9), cents, 0.5)],
    ]
    paid = [(plays, 0.9 * sum(each.stake_sums.sum() for each in plays)) for plays in tests]
    rules = PayoutRules(2, rounding)
    assert judge(paid, rules, 0.05, 6) == [judge([each], rules, 0.05, 6)[0] for each in paid]


def test_logs_that_leave_nothing_to_chance():
    push = [play(bet((0, 1)), [100, 250])]
    assert [judged(push, paid).verdict for paid in (3.49, 3.5, 3.51)] == ["low", "ok", "high"]
    tiny = [play(limbo("1.5"), [1] * 5000 + [2] * 5000)]
    assert [judged(tiny, paid, decimals=0).verdict for paid in (0, 1)] == ["ok", "high"]
    # Ten payouts of 0.10 sum to 0.9999999999999999.
    assert judged([play(bet((0, 1)), [10] * 10)], float(np.cumsum([0.1] * 10)[-1])).verdict == "ok"
