"""Totals of many rounds, against fractions, direct convolution and sums of binomials."""

from fractions import Fraction as F
from itertools import accumulate, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binom

from oddsdb.risk.totals import Total, session_result
from oddsdb.risk.totals.fourier import Waves, on_lattice
from oddsdb.risk.totals.jackpots import splits
from oddsdb.risk.totals.methods import law_of
from oddsdb.risk.totals.summands import Summands
from oddsdb.risk.walks.steps import PERCENTILES, Steps
from support.toys import distributions
from support.walks import steps_of, total_of


@pytest.mark.parametrize("rounds", [1, 2, 7])
def test_every_split_gives_the_distribution_counted_in_fractions(rounds):
    chances = {0: F(23, 50), 6: F(23, 50), 101: F(1, 20), 1000: F(1, 50), 10**5 + 3: F(1, 100)}
    law = dict(sorted(total_of(chances, rounds).items()))
    found = list(splits(Summands.of([(rounds, list(chances), list(map(float, chances.values())))], 1)))
    assert [len(split.jackpots) for split in found] == [1, 2, 3]
    for mixture in (split.law() for split in found):
        for (total, chance), cumulative in zip(law.items(), accumulate(law.values()), strict=True):
            sides = mixture.at_most(total - 1), mixture.at_most(total), mixture.mirrored().at_most(-total)
            expected = cumulative - chance, cumulative, 1 - cumulative + chance
            assert sides == approx(tuple(map(float, expected)), abs=1e-12)


def test_a_split_of_a_mix_gives_what_one_transform_gives():
    terms = Summands.of(
        [(900, [-3, 3], [0.52, 0.48]), (1000, [0, 9, 90, 50_000], [0.97, 0.02, 0.009996, 4e-6])], 1
    )
    apart, whole = law_of(terms, 2**12), on_lattice(terms)
    assert not apart.smoothing and type(apart) is not type(whole)
    for amount in (-100, 700, 1500, 50_000, 51_000, 101_000):
        assert apart.at_most(amount) == approx(whole.at_most(amount), abs=1e-11)


def test_a_mix_with_a_crowded_bet_equals_direct_convolution():
    prizes = np.random.default_rng(1).choice(200, 40, replace=False)
    crowded = Steps.merged((F(int(prize) - 50, 10), F(1 + n)) for n, prize in enumerate(prizes))
    plays = [(crowded, 30), (steps_of({-1: "0.6", "1.3": "0.4"}), 50)]
    masses, lowest = np.ones(1), sum(steps.nets[0] * rounds for steps, rounds in plays)
    for steps, rounds in plays:
        one = np.bincount(
            [int(10 * (net - steps.nets[0])) for net in steps.nets], list(map(float, steps.chances))
        )
        for _ in range(rounds):
            masses = np.convolve(masses, one)
    total, cumulative = Total.of(plays), masses.cumsum()
    for level in (0.01, 0.5, 0.99):
        place = int(cumulative.searchsorted(level))
        assert total.percentile(level) == float(lowest + F(place, 10))
        assert total.below(lowest + F(place, 10)) == approx(cumulative[place - 1], abs=1e-10)
    assert total.method == "exact"


def test_two_jackpots_do_not_blur_the_percentiles_that_they_miss():
    shots = [(steps_of({-1: 1 - F(1, 10**8), prize: F(1, 10**8)}), 1000) for prize in (10**8 + 7, 3 * 10**7)]
    total = Total.of([(steps_of({-1: F(19, 37), 1: F(18, 37)}), 10**5), *shots])
    wins = binom.ppf(0.05 / (1 - 1e-8) ** 2000, 10**5, 18 / 37)
    assert (total.percentile(0.05), total.method) == (2 * wins - 10**5 - 2000, "exact")


def test_a_million_lottery_tickets_are_exact():
    rounds, prizes = 10**6, {F(25, 2): 0.02, F(1_000_001, 4): 2e-6, F(20_000_000): 1e-7}
    pairs = [(prize - 1, F(chance)) for prize, chance in prizes.items()]
    found = session_result(Steps.merged([*pairs, (F(-1), 1 - sum(p for _, p in pairs))]), rounds)
    (small, p), (second, q), (top, r) = prizes.items()

    def at_most(total):
        return sum(
            binom.pmf(i, rounds, r)
            * binom.pmf(j, rounds - i, q / (1 - r))
            * binom.cdf((total + rounds - i * top - j * second) // small, rounds - i - j, p / (1 - r - q))
            for i, j in product(range(2), range(25))
        )

    assert (found["method"], found["ahead_probability"]) == ("exact", approx(1 - at_most(0), abs=1e-10))
    median = F(found["net_p50_units"])
    assert at_most(median - F(1, 4)) < 0.5 <= at_most(median)


def expected_result(chances, totals_by_value, rounds):
    mean = sum(net * p for net, p in chances.items())
    variance = sum(p * (net - mean) ** 2 for net, p in chances.items())
    ordered = sorted(totals_by_value)
    cumulative = list(accumulate(totals_by_value[total] for total in ordered))
    return {
        "ahead_probability": float(sum(p for total, p in totals_by_value.items() if total > 0)),
        "outside_band_probability": float(
            sum(
                p
                for total, p in totals_by_value.items()
                if (total - rounds * mean) ** 2 > 9 * rounds * variance
            )
        ),
    } | {
        f"net_p{percent:02d}_units": float(
            next(t for t, c in zip(ordered, cumulative, strict=True) if 100 * c >= percent)
        )
        for percent in PERCENTILES
    }


@settings(max_examples=100)
@given(distributions(), st.integers(1, 12))
def test_session_totals(chances, rounds):
    found = session_result(steps_of(chances), rounds)
    assert found.pop("method") == "exact"
    assert found == approx(expected_result(chances, total_of(chances, rounds), rounds), abs=1e-10)


def test_a_jackpot_beyond_every_level_stays_exact():
    chances = {F(10**9): F(1, 10**13), F(3, 2): F(3, 10), F(-1): F(7, 10) - F(1, 10**13)}
    found = session_result(steps_of(chances), 10)
    assert found.pop("method") == "exact"
    assert found == approx(expected_result(chances, total_of(chances, 10), 10), abs=1e-10)


def test_a_million_rounds_with_pushes_match_a_sum_of_binomials():
    rounds, moves = 10**6, np.arange(895_000, 905_000)
    found = session_result(steps_of({1: "0.4497", 0: "0.1", -1: "0.4503"}), rounds)
    expected = binom.pmf(moves, rounds, 0.9) @ binom.sf(moves // 2, moves, 0.4497 / 0.9)
    assert (found["method"], found["ahead_probability"]) == ("exact", approx(expected, abs=1e-10))


def test_totals_on_too_fine_a_lattice_are_labelled_and_close(monkeypatch):
    steps = steps_of({"2.37": "0.2", "0.11": "0.28", -1: "0.52"})
    exact = session_result(steps, 10_000)
    monkeypatch.setattr("oddsdb.risk.totals.total.EFFORT", 2**11)
    coarse = session_result(steps, 10_000)
    assert (exact["method"], coarse["method"]) == ("exact", "approximate")
    assert coarse["ahead_probability"] == approx(exact["ahead_probability"], abs=2e-3)
    assert coarse["net_p05_units"] == approx(exact["net_p05_units"], abs=1.5)


def test_a_smooth_total_read_from_its_frequencies_equals_a_sum_over_two_binomials():
    law = on_lattice(Summands.of([(4 * 10**7, [0, 2], [0.51, 0.49]), (10**7, [0, 7], [0.86, 0.14])], 1))
    assert isinstance(law, Waves)
    sevens = np.arange(1_390_000, 1_410_000)
    for amount in (48_960_000, 48_999_999, 49_000_000, 49_013_001):
        expected = binom.pmf(sevens, 10**7, 0.14) @ binom.cdf((amount - 7 * sevens) // 2, 4 * 10**7, 0.49)
        assert law.at_most(amount) == approx(expected, abs=1e-10)
        assert law.mirrored().at_most(-amount - 1) == approx(1 - expected, abs=1e-10)
        assert law.first_past(expected - 1e-9) == amount
