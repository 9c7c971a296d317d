"""The audit under a house's terms. Honest payouts come from whole cents here, or from `Terms`."""

import csv
import json
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom

import oddsdb
from oddsdb.auditing import tally
from oddsdb.auditing.payouts.limits import judge
from oddsdb.auditing.payouts.rules import Caps, PayoutRules
from oddsdb.auditing.payouts.total_bounds import Play
from oddsdb.core.terms import House, Terms
from oddsdb.risk.walks.steps import Steps

DOUBLE, THOUSAND = "limbo/0.99/2.00", "limbo/0.99/1000.00"
WHEEL = {0: Fraction(70, 100), 2: Fraction(25, 100), 5: Fraction(4, 100), 20: Fraction(1, 100)}
CAPS = [
    {"max_profit": 30},
    {"max_payout": 45},
    {"max_multiplier": 4},
    {"max_profit": 30, "max_multiplier": 9},
]


def saved(text, name="log.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def log_of(rows, name="log.csv"):
    return saved("stake,payout\n" + "".join(f"{stake},{payout}\n" for stake, payout in rows), name)


def wheel(name="wheel.csv"):
    return saved("multiplier,probability\n" + "".join(f"{m},{float(p)}\n" for m, p in WHEEL.items()), name)


def house(caps):
    return House(**{key: Fraction(value) for key, value in caps.items()})


def cents_paid(cents, multipliers, caps):
    limits = (
        cents + 100 * caps.get("max_profit", np.inf),
        100 * caps.get("max_payout", np.inf),
        cents * caps.get("max_multiplier", np.inf),
    )
    return np.minimum.reduce(np.broadcast_arrays(cents * multipliers, *limits))


def test_a_capped_win_is_no_alarm_once_the_cap_is_given(cli):
    log = log_of([(10, 5010)] + [(10, 0)] * 999)
    done = cli("audit", log, "--bet", THOUSAND, "--max-profit", "5000", "--format", "json")
    (row,) = json.loads(done.out)
    assert (done.code, row["method"], row["return_to_player"]) == (0, "exact", 0.49599)
    assert row["upper_rtp"] == pytest.approx(binom(1000, 0.00099).isf(0.025) * 0.501)
    assert "a maximum profit of 5000" in done.err
    without = cli("audit", log, "--bet", THOUSAND)
    assert without.code == 1 and "Note: --max-profit 5000 or " in without.err


@pytest.mark.slow
@pytest.mark.parametrize("caps", CAPS)
def test_few_stakes_have_the_limits_of_all_ways_to_play_them(caps):
    stakes, paid = [1, 8, 8, 12, 40], lambda stake, m: Terms(Fraction(stake), house(caps)).payout(m)
    ways = sorted(
        (sum(map(paid, stakes, draws)), prod(WHEEL[m] for m in draws)) for draws in product(WHEEL, repeat=5)
    )
    played = [(stake, paid(stake, m)) for stake, m in zip(stakes, (20, 5, 0, 20, 2), strict=True)]
    (row,) = oddsdb.audit(log_of(played), bet=wheel(), **caps).to_dicts()
    below = np.cumsum([chance for _, chance in ways])
    upper, total = ways[np.argmax(below >= 0.975)][0], sum(payout for _, payout in played)
    assert (row["method"], row["impossible_rows"]) == ("exact", 0)
    assert row["upper_rtp"] == pytest.approx(upper / 69)
    assert row["return_to_player"] == pytest.approx(sum(won * chance for won, chance in ways) / 69)
    assert row["p_value"] == pytest.approx(2 * sum(chance for won, chance in ways if won >= total), rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("caps", CAPS)
@pytest.mark.parametrize("width", [1 / 2, 1 / 128])
def test_stakes_on_both_sides_of_a_cap_accuse_no_more_often_than_alpha(caps, width):
    draw = np.random.default_rng(1)
    cents = draw.integers(100, 4400, 600)
    stakes, classes = cents / 100, np.floor(np.log(cents / 100) / width)
    groups = [stakes[classes == each] for each in np.unique(classes)]
    figures = ([len(g), g.sum(), g @ g, g.min(), g.max()] for g in groups)
    steps = Steps.merged((Fraction(m - 1), chance) for m, chance in WHEEL.items())
    play = Play(steps, *map(np.array, zip(*figures, strict=True)))
    (found,) = judge([([play], 0.0)], PayoutRules(2, "down", Caps(house(caps))), 0.05)
    draws = draw.choice(list(WHEEL), (4000, len(cents)), p=list(map(float, WHEEL.values())))
    totals = cents_paid(cents, draws, caps).sum(axis=1) / 100
    assert found.method == "bounded"
    # Three standard errors above 2.5%.
    assert max((totals < found.lower_payout).mean(), (totals > found.upper_payout).mean()) < 0.0325
    # The true limits are 3.9 deviations apart. Classes 65% wide cost much, and those of 1% little.
    assert found.upper_payout - found.lower_payout < (7 if width == 1 / 2 else 4.2) * totals.std()


@pytest.mark.slow
def test_the_return_uses_each_rows_own_stake_in_wide_classes(monkeypatch):
    monkeypatch.setattr(tally, "CLASS_WIDTHS", [1 / 2])
    draw, caps = np.random.default_rng(2), CAPS[3]
    cents = draw.integers(100, 4400, 500)
    payouts = cents_paid(cents, draw.choice(list(WHEEL), 500, p=list(map(float, WHEEL.values()))), caps)
    rounds = pl.DataFrame({"stake": cents / 100, "payout": payouts / 100})
    (row,) = oddsdb.audit([rounds[:200], rounds[200:]], bet=wheel(), **caps).to_dicts()
    due = sum(float(chance) * cents_paid(cents, m, caps).sum() for m, chance in WHEEL.items())
    assert row["return_to_player"] == pytest.approx(due / cents.sum(), abs=1e-8)
    assert (row["method"], row["impossible_rows"]) == ("bounded", 0)


def test_a_payout_above_or_short_of_the_cap_is_impossible():
    log = log_of([(10, 5010), (10, 10000), (10, 5010.01), (10, 5009.99), (1, 1000), (1, 5001)])
    oddsdb.audit(log, bet=THOUSAND, max_profit=5000, bad_rows="bad.csv")
    with Path("bad.csv").open(encoding="utf-8") as file:
        listed = [(row["row"], row["possible_payout"]) for row in csv.DictReader(file)]
    assert listed == [("3", "5010"), ("4", "5010"), ("5", "5010"), ("7", "1000")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bet", "rows", "options", "hint"),
    [
        (DOUBLE, [(10, 20), (80, 130), (100, 150)], [], "--max-profit 50"),
        (DOUBLE, [(10, 20), (80, 150), (100, 150)], [], "--max-payout 150"),
        (THOUSAND, [(0.1, 25), (3, 750)], [], "--max-multiplier 250"),
        ("limbo/0.99/1.17", [(0.1, 0.12), (0.2, 0.23)], ["--rounding", "down"], "--rounding nearest"),
        ("limbo/0.99/1.17", [(10, 11), (20, 23), (100, 117)], [], "--decimals 0"),
        (DOUBLE, [(10, 20), (10, 15)], [], None),
        (DOUBLE, [(10, 20), (10, 19)], [], None),
        (DOUBLE, [(80, 130), (100, 150), (60, 120)], [], None),
        (DOUBLE, [(80, 130), (100, 150), (10, 19)], [], None),
        (DOUBLE, [(10, 25)], [], None),
        (DOUBLE, [(100, 200)], ["--max-profit", "50"], None),
        ("limbo/0.99/1.17", [(0.1, 0.12), (0.1, 0.11)], ["--rounding", "down"], None),
    ],
)
def test_an_option_is_named_only_if_it_explains_the_whole_log(cli, bet, rows, options, hint):
    logs = log_of(rows[:1], "first.csv"), log_of([*rows[1:], (1, 0)])
    command = ("audit", "--bet", bet, "--alpha", "1e-12", *options)
    done = cli(*command, *logs)
    assert done.code == 1
    assert f"Note: {hint} would explain" in done.err if hint else "would explain" not in done.err
    assert not hint or cli(*command, log_of([*rows, (1, 0)]), *hint.split()).code == 0


@pytest.mark.slow
def test_an_option_beats_a_setting_and_a_setting_the_default(cli):
    saved('[house]\nmax_profit = 50\nrounding = "down"\ndecimals = 1\n', "oddsdb.toml")
    command = ("audit", log_of([(100, 150), (1, 1.6), (1, 0)]), "--bet", "limbo/0.99/1.57")
    assert "rounded down at 1 decimals, a maximum profit of 50. From the settings" in cli(*command).err
    changes = ([], ["--rounding", "unknown"], ["--rounding", "unknown", "--max-profit", "none"])
    assert [cli(*command, *options).code for options in changes] == [1, 0, 1]


@pytest.mark.parametrize(
    ("texts", "options"),
    [
        (["payout\n1\n0\n\n1\n", "round,payout (cents)\n1,100\n2,0\n3,100\n"], {}),
        (
            [
                "round,payout\n1,1\n2,\n,\nround,payout\n3,1\nTotal,2\n",
                '[{"payout": 1}, {"payout": null}, {"payout": 1}]',
            ],
            {"missing_is_loss": True},
        ),
        (["round;net\n1;0,5\n2;-0,5\n3;0,5\n"], {"profit_column": "net"}),
    ],
)
def test_a_flat_stake_stands_in_for_the_column(texts, options):
    logs = [saved(text, f"{n}.log") for n, text in enumerate(texts)]
    result = oddsdb.audit(logs, bet=DOUBLE, stake="0.50", **options)
    assert result["rounds", "turnover", "actual_rtp", "impossible_rows"].row(0) == (
        3 * len(logs),
        1.5 * len(logs),
        1.33333333,
        0,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "paytable", ["chance,prize\n10%,$15\n", "chance,prize\n10%,15\n", "chance,payout\n10%,15\n"]
)
def test_prizes_in_money_are_scaled_to_each_logged_stake(cli, paytable):
    """15 for a ticket of 2 is 30 for one of 4, and returns 75% at a chance of a tenth."""
    log, table = log_of([(2, 15), (4, 30)] + [(2, 0)] * 18), saved(paytable, "card.csv")
    ask = ("audit", log, "--bet", table, "--rest-loses", "--pays", "for-one")
    assert cli(*ask).refused("--prizes-for") and cli(*ask, "--stake", 2).refused("--prizes-for")
    (row,) = cli(*ask, "--prizes-for", 2, "--format", "json").json
    assert (row["turnover"], row["return_to_player"], row["impossible_rows"]) == (42, 0.75, 0)
    assert cli(*ask, "--prizes-for", 1).code == 1


@pytest.mark.slow
def test_beside_a_stake_column_the_stake_is_that_of_prizes_in_money():
    table = saved("chance,prize\n1 in 10,$15\n", "card.csv")
    reading = {"rest_loses": True, "pays": "for-one", "stake": 2, "stake_column": "stake"}
    result = oddsdb.audit(log_of([(4, 30), (2, 0)]), bet=table, **reading)
    assert result["return_to_player", "impossible_rows"].row(0) == (0.75, 0)


@pytest.mark.slow
def test_the_stake_does_not_divide_net_units():
    table = saved("outcome,weight,net\nwin,18,1\nlose,19,-1\n", "red.csv")
    result = oddsdb.audit(saved("payout\n10\n0\n"), bet=table, stake=5)
    assert result["return_to_player", "impossible_rows"].row(0) == (round(36 / 37, 8), 0)


def test_a_bet_comes_from_a_frame():
    table = pl.DataFrame({"multiplier": list(WHEEL), "probability": list(map(float, WHEEL.values()))})
    result = oddsdb.audit(log_of([(1, 5), (1, 0), (1, 3)]), bet=table)
    assert result["return_to_player", "impossible_rows"].row(0) == (0.9, 1)


@pytest.mark.slow
def test_a_bet_comes_from_a_file_with_any_name():
    table = saved("pays,probability\n3,0.2\n", "my {new} table.csv")
    result = oddsdb.audit(log_of([(1, 4), (1, 0)]), bet=table, rest_loses=True, pays="to-one")
    assert result["return_to_player", "impossible_rows"].row(0) == (0.8, 0)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            "stake,payout\n1,2\n60,0\n",
            {"max_payout": 50},
            "row 3: the stake of 60 is above the maximum payout",
        ),
        ("stake,payout\n1,2\n", {"max_multiplier": 0.5}, "below the stake"),
        ("stake,payout\n1,2\n", {"stake": 1}, "has its stakes in 'stake'"),
        ("amount,payout\n1,2\n", {"stake": 1}, "has its stakes in 'amount'"),
        ("payout\n2\n", {"stake": 0.005, "decimals": 2}, "finer than"),
        ("payout\n2\n\n", {"stake": 1, "missing_is_loss": True}, "blank line"),
        ('[{"payout": 2}, {"payout": null}]', {"stake": 1}, "--missing-is-loss"),
        ("round,payout\n1,2\n", {}, "with --stake"),
    ],
)
def test_terms_that_do_not_fit_the_log_are_refused(text, options, message):
    with pytest.raises(oddsdb.OddsError, match=message):
        oddsdb.audit(saved(text), bet=DOUBLE, **options)
