"""Totals with the rare prizes set apart, against fractions, one whole transform, and sums of binomials."""

from fractions import Fraction as F
from itertools import accumulate, product

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom

from oddsdb.risk import jackpots, totals
from oddsdb.risk.steps import Steps
from support.walks import total_of


@pytest.mark.parametrize("rounds", [1, 2, 7])
def test_every_split_gives_the_distribution_counted_in_fractions(rounds):
    chances = {0: F(23, 50), 6: F(23, 50), 101: F(1, 20), 1000: F(1, 50), 10**5 + 3: F(1, 100)}
    law = dict(sorted(total_of(chances, rounds).items()))
    splits = list(jackpots._splits(list(chances), np.array(list(chances.values()), dtype=float), rounds))
    assert [len(split.jackpots) for split in splits] == [1, 2, 3]
    for split in splits:
        at_most = split.at_most()
        for (total, chance), cumulative in zip(law.items(), accumulate(law.values()), strict=True):
            found = at_most(int(total) - 1), at_most(int(total))
            assert found == approx((float(cumulative - chance), float(cumulative)), abs=1e-12)


@pytest.mark.parametrize("rounds", [100, 100_000])
def test_a_split_gives_what_one_transform_gives(rounds, monkeypatch):
    steps = Steps.merged([(F(-1), F(10**6)), (F(8), F(20_000)), (F(89), F(2400)), (F(49_999), F(4))])
    found = []
    monkeypatch.setattr(
        totals, "cheapest_split", lambda *a: found.append(jackpots.cheapest_split(*a)) or found[0]
    )
    apart = totals.session_result(steps, rounds)
    assert found[0]
    monkeypatch.setattr(totals, "cheapest_split", lambda *_: None)
    assert apart == approx(totals.session_result(steps, rounds), abs=1e-10)


def test_a_million_lottery_tickets_are_exact():
    rounds, prizes = 10**6, {F(25, 2): 0.02, F(1_000_001, 4): 2e-6, F(20_000_000): 1e-7}
    pairs = [(prize - 1, F(chance)) for prize, chance in prizes.items()]
    found = totals.session_result(Steps.merged([*pairs, (F(-1), 1 - sum(p for _, p in pairs))]), rounds)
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
