"""Table limits, against closed forms and a plain walk of the bank."""

from collections import defaultdict
from fractions import Fraction
from math import exp, floor, log
from pathlib import Path

import numpy as np
import pytest

import oddsdb
from oddsdb.risk.walks.reserves import doob_reserve
from oddsdb.risk.walks.steps import Steps

CARD = {-1: 0.7, 0: 0.1, 1: 0.19, 19: 0.01}


def limit(bet_id, **options):
    return oddsdb.limits(bet_id, **options).row(0, named=True)


def ruin_within(chances, bank, rounds):
    """The bank is ruined when the players are ahead by more than it."""
    ahead = {0: 1.0}
    for _ in range(rounds):
        after = defaultdict(float)
        for total, mass in ahead.items():
            for net, chance in chances.items():
                if total + net <= bank:
                    after[total + net] += mass * chance
        ahead = after
    return 1 - sum(ahead.values())


def ruin_ever(chances, size=500):
    """For each bank below `size`, from which ruin is taken as impossible."""
    system = np.eye(size) - sum(chance * np.eye(size, k=-net) for net, chance in chances.items())
    return np.linalg.solve(
        system, [sum(p for net, p in chances.items() if net > bank) for bank in range(size)]
    )


def meets_lundberg(chance, profit, stake, bank):
    t = log(100) / bank
    return chance * exp(t * profit) + (1 - chance) * exp(-t * stake) <= 1


@pytest.fixture
def card():
    Path("card.csv").write_text(
        "probability,multiplier\n" + "".join(f"{p},{n + 1}\n" for n, p in CARD.items())
    )
    return "card.csv"


def test_lundbergs_stake_is_labelled_a_bound(cli):
    result = cli("limits", "limbo/0.99/500.00", "limbo/0.99/2.00", "--bank", "2,000,000", "--format", "json")
    long_shot, even = result.json
    stake = long_shot["max_stake"]
    assert (round(stake, 2), long_shot["method"], long_shot["lundberg_stake"]) == (17.46, "bounded", stake)
    assert [meets_lundberg(0.00198, 499 * s, s, 2e6) for s in (stake - 1e-6, stake + 1e-6)] == [True, False]
    assert long_shot["max_profit"] == pytest.approx(499 * stake)
    # For one size of win, Kelly's greatest profit is the edge's share of the bank.
    assert (long_shot["kelly_stake"], long_shot["kelly_max_profit"]) == pytest.approx((20000 / 499, 20000))
    # At even money a bank of n whole stakes is ruined with the chance (495 / 505) ** (n + 1).
    assert even["max_stake"] <= 2e6 / floor(log(100) / log(505 / 495)) <= even["max_stake_upper"]
    assert "Lundberg's bound" in result.err


def test_a_large_prize_is_walked_for_ever(card):
    row = limit(card, bank=1000)
    assert row["max_stake"] == pytest.approx(1000 / np.argmax(ruin_ever(CARD) <= 0.01))
    assert row["method"] == "exact"
    assert row["lundberg_stake"] < row["max_stake"]


def test_the_kelly_stake_grows_the_bank_fastest(card):
    stakes = np.arange(0.01, 52, 0.01)
    growth = sum(chance * np.log(1000 - stakes * net) for net, chance in CARD.items())
    assert limit(card, bank=1000)["kelly_stake"] == pytest.approx(stakes[growth.argmax()], abs=0.01)


@pytest.mark.parametrize(
    ("bet_id", "chances"),
    [
        ("card.csv", CARD),
        ("limbo/0.99/10.00", {-1: 0.901, 9: 0.099}),
        ("limbo/1/2.00", {-1: 0.5, 1: 0.5}),
    ],
)
def test_a_horizon_matches_a_plain_walk(card, bet_id, chances):
    row = limit(bet_id, bank=1000, risk="5%", rounds=40)
    stakes = round(1000 / row["max_stake"])
    assert (row["max_stake"], row["method"]) == (pytest.approx(1000 / stakes), "exact")
    assert ruin_within(chances, stakes, 40) <= 0.05 < ruin_within(chances, stakes - 1, 40)


@pytest.mark.parametrize("chances", [CARD, {-1: 0.4, 1: 0.6}, {-1: 0.5999, 1: 0.4, 5000: 0.0001}])
def test_the_formula_for_a_horizon_is_safe(chances):
    steps = Steps.merged((Fraction(net), Fraction(chance)) for net, chance in chances.items())
    bank = doob_reserve(steps, Fraction(1, 100), 30).upper
    assert bank < 100
    assert ruin_within(chances, bank, 30) <= 0.01


def test_a_cap_that_bites_late_leaves_the_limit_and_an_early_one_lifts_it():
    late, early = (limit("limbo/0.99/500.00", bank=2e6, max_profit=cap) for cap in (10000, 5000))
    assert round(late["max_stake"], 2) == 17.46
    assert early["max_stake"] is None
    assert all(meets_lundberg(0.00198, min(499 * s, 5000), s, 2e6) for s in np.geomspace(0.01, 1e7, 500))


@pytest.mark.slow
def test_a_capped_top_prize_raises_the_limit():
    Path("two.csv").write_text("probability,multiplier\n0.5099,0\n0.49,2\n0.0001,101\n")
    t = log(100) / 10000
    stakes = np.arange(1, 100, 0.001)
    moment = 0.5099 * np.exp(-t * stakes) + 0.49 * np.exp(t * stakes)
    moment += 0.0001 * np.exp(t * np.minimum(100 * stakes, 1000))
    found = limit("two.csv", bank=10000, max_profit=1000)["lundberg_stake"]
    assert found == pytest.approx(stakes[np.argmax(moment > 1)], abs=0.002)


def test_with_rounding_every_stake_up_to_the_limit_is_safe():
    first_unsafe = next(
        s for s in range(1, 999) if not meets_lundberg(0.99 / 1.05, s * 105 // 100 - s, s, 600)
    )
    assert limit("limbo/0.99/1.05", bank=600, decimals=0)["lundberg_stake"] == first_unsafe - 1


def test_a_fair_bet_has_no_safe_stake_for_ever(cli):
    result = cli("limits", "limbo/1/2.00", "--bank", 1000, "--format", "json")
    assert (result.json[0]["max_stake"], result.json[0]["kelly_stake"]) == (0, 0)
    assert "--rounds" in result.err


def test_a_win_that_is_less_likely_than_the_risk_sets_no_limit():
    assert limit("limbo/0.99/1000000.00", bank=1000, rounds=100)["max_stake"] is None


@pytest.mark.parametrize(
    ("option", "word"),
    [("--risk=5", "1%"), ("--risk=0", "1%"), ("--bank=0", "bank"), ("--rounds=0", "rounds")],
)
def test_wrong_numbers_are_refused(cli, option, word):
    assert cli("limits", "limbo/0.99/2.00", "--bank=100", option).refused(word)


@pytest.mark.parametrize("options", [{"bank": "1e300"}, {"bank": 100, "risk": "0.999999999999"}])
def test_figures_past_floats_are_refused(options):
    with pytest.raises(oddsdb.OddsError, match=r"past the limit|between 0 and 1"):
        oddsdb.limits("roulette/european/red", **options)
