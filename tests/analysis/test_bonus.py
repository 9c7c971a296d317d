"""`oddsdb bonus`. The second method here is `walked`, in floats; the solver's own tests walk in fractions."""

from collections import Counter
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import oddsdb
from oddsdb.pricing.resolver import staked_bets
from oddsdb.risk.walks.playthrough import EXACT_WORK, Playthrough
from oddsdb.risk.walks.steps import Steps
from support.tools import ROOT

RED, STRAIGHT = "roulette/european/red", "roulette/european/straight_up"


def row(*bets, **options):
    return oddsdb.bonus(*bets, **options).row(0, named=True)


def walked(chances, start, rounds, cap=np.inf):
    """For payouts of 0, 1, 2... stakes with these chances: the chance of clearing, and the cash-out."""
    mass = np.eye(start + 1)[start]
    for _ in range(rounds):
        mass = np.convolve(mass[1:4000], chances)
    return mass[1:].sum(), mass @ np.minimum(np.arange(len(mass)), cap)


@pytest.mark.parametrize(
    ("bet", "options", "clears", "cashout", "naive"),
    [
        (RED, {"bonus": 40}, 0.35978405, 13.807673, 2.162),
        (STRAIGHT, {"bonus": 40}, 0.11911826, 30.798806, 2.162),
        (STRAIGHT, {"bonus": 40, "max_cashout": 100}, 0.11911826, 11.228929, 2.162),
        ("limbo/0.99/2.00", {"deposit": 100, "bonus": 100, "stake": 5}, 0.80935031, 167.266596, 65),
    ],
)
def test_known_costs(bet, options, clears, cashout, naive):
    found = row(bet, wagering=35, **options)
    assert found["clear_probability"] == pytest.approx(clears, abs=5e-9)
    assert found["expected_cashout"] == pytest.approx(cashout, abs=5e-7)
    assert found["expected_cost"] == pytest.approx(cashout - options.get("deposit", 0), abs=5e-7)
    assert found["naive_cost"] == pytest.approx(naive, abs=5e-4)
    assert found["method"] == "exact"

    multiplier, chance = {RED: (2, 18 / 37), STRAIGHT: (36, 1 / 37)}.get(bet, (2, 0.495))
    chances, stake = [1 - chance, *[0] * (multiplier - 1), chance], options.get("stake", 1)
    clear, units = walked(chances, 40, found["rounds"], options.get("max_cashout", np.inf))
    assert (clear, units * stake) == pytest.approx(
        (found["clear_probability"], found["expected_cashout"]), rel=1e-9
    )


@pytest.mark.parametrize(
    ("options", "rounds"),
    [
        ({}, 100),
        ({"on": "total"}, 400),
        ({"weight": "20%"}, 500),
        ({"stake": 3}, 34),
        ({"wagering": "0x"}, 0),
    ],
)
def test_the_rounds_are_those_that_meet_the_wagering(options, rounds):
    assert row(RED, **{"deposit": 30, "bonus": 10, "wagering": "10x"} | options)["rounds"] == rounds


def test_a_remainder_is_forfeited_only_before_the_wagering_is_met():
    # 1.5 stakes. A lost first round leaves 0.5, which is kept only if that round met the wagering.
    assert row("coin/fair", bonus=3, stake=2, wagering="2/3")["expected_cashout"] == 3
    assert row("coin/fair", bonus=3, stake=2, wagering="4/3")["expected_cashout"] == 2.5


def test_a_paytable_under_a_cap(cli):
    Path("wheel.csv").write_text("outcome,probability,payout_multiplier\nlose,0.7,0\nwin,0.2,2\ntop,0.1,5\n")
    (found,) = cli("bonus", "wheel.csv", "--bonus", 10, "--max-multiplier", 4, "--format", "json").json
    expected = walked([0.7, 0, 0.2, 0, 0.1], 10, 350)
    assert (found["clear_probability"], found["expected_cashout"]) == pytest.approx(expected, abs=1e-9)
    assert found["max_payout"] == 4


def test_a_chance_is_0_or_1_only_if_it_is():
    assert 0 < row(RED, bonus=2, wagering=100_000)["clear_probability"] < 1e-9
    assert 1 - 1e-9 < row(RED, bonus=1000, wagering=2)["clear_probability"] < 1
    assert row(RED, bonus=1000, wagering=0.5)["clear_probability"] == 1


def test_a_raise_that_the_balance_may_not_cover_is_not_exact():
    assert row("craps/pass/10x_odds", bonus=40)["method"] == "approximate"
    assert row("craps/pass/10x_odds", bonus=400, wagering=0.05)["method"] == "exact"


@cache
def pass_line(balance):
    """Results and their chances for a player who takes as much of 3-4-5x odds as the balance covers, in tenths."""
    results = [(10, 8 / 36), (-10, 4 / 36)]
    for ways, most, pays in ((3, 3, 20), (4, 4, 15), (5, 5, 12)):
        odds, point, made = min(most, balance // 10 - 1), 2 * ways / 36, ways / (ways + 6)
        results += [(10 + odds * pays, point * made), (-10 - 10 * odds, point * (1 - made))]
    return results


@cache
def balances_on_the_pass_line(rounds):
    balances = {40: 1.0}
    for _ in range(rounds):
        after = Counter()
        for balance, mass in balances.items():
            # From six stakes on, the balance covers all odds.
            for net, chance in pass_line(min(balance, 60)) if balance >= 10 else ():
                after[balance + net] += mass * chance
        balances = after
    return balances


@pytest.mark.parametrize(("wagering", "cap", "off"), [(1, None, 0.005), (20, None, 0.03), (20, 500, 0.06)])
def test_raises_on_credit_cost_about_what_a_player_without_credit_does(wagering, cap, off):
    balances = balances_on_the_pass_line(4 * wagering)
    truth = sum(min(2.5 * balance, cap or np.inf) * mass for balance, mass in balances.items())
    found = row("craps/pass/3_4_5x_odds", bonus=100, stake=25, wagering=wagering, max_cashout=cap)
    assert 100 > found["expected_cost"] == pytest.approx(truth, rel=off)


@pytest.mark.slow
def test_featured_bets_are_ranked(small, cli):
    result = cli("bonus", "--featured", "--bonus", 10, "--format", "json")
    costs = [found["expected_cost"] for found in result.json]
    assert costs == sorted(costs, reverse=True)
    assert len(costs) == oddsdb.query("select count(*) from bets where is_featured").item()
    assert "hilo" in result.err


def test_a_cap_below_the_deposit_gets_a_note(cli):
    assert (
        "includes the deposit" in cli("bonus", RED, "--bonus", 10, "--deposit", 100, "--max-cashout", 50).err
    )


@pytest.mark.slow
@pytest.mark.parametrize(("slot", "stake", "rounds"), [("three_reels", 0.1, 35_000), ("five_reels", 1, 3500)])
def test_a_slot_is_exact_over_many_rounds(slot, stake, rounds):
    found = row(ROOT / f"data/examples/slot_{slot}.toml", bonus=100, stake=stake)
    assert (found["rounds"], found["method"]) == (rounds, "exact")
    assert found["naive_cost"] < 0 < found["expected_cost"]


@pytest.mark.slow
def test_35000_rounds_of_five_reels_need_no_coarser_grid():
    (slot,) = staked_bets(ROOT / "data/examples/slot_five_reels.toml", 0.1, None, {})
    assert (
        Playthrough(Steps.of(slot.bet), Fraction(1000), 35_000, None, Fraction(0)).plan(EXACT_WORK).grid
        is None
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "--featured"),
        (["--featured"], "oddsdb build"),
        ([RED, "--stake", 50], "less than one stake"),
        ([RED, "--weight", 10], "at most 100%"),
        ([RED, "--weight", 0], "above 0"),
        ([RED, "--on", "deposit"], "--on total"),
        ([RED, "--deposit", -1], "0 or more"),
        ([RED, "--wagering", "lots"], "not a number"),
        ([RED, "--max-cashout", 0], "above 0"),
        ([RED, "--stake", "0.0001"], "limit of 10,000,000"),
    ],
)
def test_refusals(cli, arguments, words):
    assert cli("bonus", "--bonus", 40, *arguments).refused(words)


@pytest.mark.parametrize("most", [None, 100])
def test_a_sticky_bonus_over_many_rounds(cli, most):
    chances = [36 / 37, *[0] * 35, 1 / 37]
    (_, whole), (_, taken_back) = (walked(chances, 40, 1400, cap) for cap in (40 + (most or np.inf), 40))
    capped = ["--max-cashout", most] if most else []
    (found,) = cli("bonus", STRAIGHT, "--bonus", 40, "--sticky", *capped, "--format", "json").json
    assert found["expected_cost"] == pytest.approx(whole - taken_back, abs=1e-7)
