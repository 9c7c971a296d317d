"""The daily monitor. Logs are played here with plain random numbers, and means are summed in fractions."""

import json
from dataclasses import replace
from datetime import date, timedelta
from fractions import Fraction
from math import comb, exp, floor
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import oddsdb
from oddsdb.auditing import tally
from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.monitor.evidence import by_lowest_level, starting_weights, watch
from oddsdb.auditing.monitor.faults import SHIFTS, WEIGHTS, payout_log_ratios
from oddsdb.auditing.payouts.rules import Caps, PayoutRules
from oddsdb.core.terms import House
from oddsdb.risk.walks.steps import Steps

DOUBLE, TEMPLATE = "limbo/0.99/2.00", "limbo/0.99/{target}"
PRIZES = {"0": 0.7, "0.37": 0.1, "1.98": 0.15, "3": 0.049, "500": 0.001}
SLOT = AuditedBet(
    name="",
    bet_id="slot",
    game="slot",
    rules=PayoutRules(2, "unknown"),
    extra_edge=0,
    steps=Steps.merged((Fraction(prize) - 1, Fraction(str(chance))) for prize, chance in PRIZES.items()),
    is_lumped=False,
    is_exact=True,
)


def day(number):
    return str(date(2026, 1, 1) + timedelta(number))


def limbo(returns, rounds=300, stakes=(1.0,), target=2, first=0):
    """A day for each of the `returns`."""
    random, days = np.random.default_rng(1), np.arange(len(returns)).repeat(rounds)
    staked = random.choice(stakes, len(days))
    won = random.random(len(days)) < np.array(returns)[days] / target
    times = np.array([f"{day(first + n)} 12:00" for n in range(len(returns))])[days]
    return pl.DataFrame({"time": times, "target": target, "stake": staked, "payout": staked * target * won})


def monitor(log, **options):
    return oddsdb.audit(log, **{"bet_template": TEMPLATE, "monitor": True} | options)


def test_the_figures_of_each_day_are_the_logs_own():
    log = limbo([0.99] * 50, 20, (0.5, 7.0)).filter(~pl.col("time").str.starts_with(day(25)))
    result = monitor(log.rename({"time": "day"}), by="day")
    assert (result.columns[:3], result.height, set(result["verdict"])) == (
        ["bet_id", "day", "rounds"],
        49,
        {"ok"},
    )
    for row in result.iter_rows(named=True):
        start = str(date.fromisoformat(row["day"]) - timedelta(29))
        for column, first in (("actual_rtp", row["day"]), ("rolling_rtp", start)):
            played = log.filter(pl.col("time").str.head(10).is_between(pl.lit(first), pl.lit(row["day"])))
            assert row[column] == pytest.approx(played["payout"].sum() / played["stake"].sum(), abs=1e-8)


@pytest.mark.parametrize(
    ("faulty", "verdict"), [(0.75, "low"), pytest.param(1.25, "high", marks=pytest.mark.slow)]
)
def test_a_late_fault_raises_an_alarm_that_stands_until_since(cli, faulty, verdict):
    log = limbo([0.99] * 40 + [faulty] * 5 + [0.99] * 40)
    log.with_columns(payout=pl.when(pl.int_range(pl.len()) == 3).then(0.5).otherwise("payout")).write_csv(
        "log.csv"
    )
    done = cli("audit", "log.csv", "--bet", DOUBLE, "--monitor", "--format", "json")
    rows = json.loads(done.out)
    raised = next(n for n, row in enumerate(rows) if row["evidence"] >= 1)
    assert 40 <= raised < 45
    assert [(row["verdict"], row["fault_began"]) for row in rows] == [("ok", None)] * raised + [
        (verdict, day(40))
    ] * (85 - raised)
    assert done.code == 1
    assert f"has been {verdict} since {day(raised)}. The fault most likely began on {day(40)}." in done.err
    afresh = cli("audit", "log.csv", "--bet", DOUBLE, "--monitor", "--since", day(45))
    assert (afresh.code, afresh.err.strip()) == (0, "No alarm in 12,000 rounds.")


def test_since_is_the_same_as_a_log_that_starts_then():
    old, new = limbo([0.5] * 3, target=3), limbo([0.99] * 4, first=3)
    assert monitor([old, new], since=date(2026, 1, 4)).equals(monitor(new))


@pytest.mark.slow
def test_a_longer_log_keeps_the_earlier_rows(monkeypatch):
    """Later come a new bet, higher and lower stakes, and so many cells that an audit would join its classes."""
    early = limbo([0.99] * 5 + [0.6] * 3, stakes=(0.1, 0.11, 0.13, 1.0, 1.01))
    stakes = np.arange(1, 90_000, 7) / 100
    later = [limbo([0.99] * 4, 3000, stakes, target, first=8) for target in (2, 5)]
    before = monitor(early)
    monkeypatch.setattr(tally, "MAX_CELLS", 10)
    after = monitor(pl.concat([*later, early]))
    assert "low" in before["verdict"]
    assert after.filter(pl.col("day") < day(8)).equals(before)


@pytest.mark.slow
def test_a_fault_at_high_stakes_is_not_drowned_by_the_low_ones():
    log = pl.concat([limbo([0.99] * 20, 1000), limbo([0.5] * 20, 10, (200.0,))])
    assert monitor(log)["verdict"][-1] == "low"


@pytest.mark.slow
def test_absurd_payouts_do_not_overflow():
    log = limbo([0.99] * 3, 5).with_columns(stake=0.01, payout=1e14)
    assert monitor(log).select("evidence", "verdict", "impossible_rows").rows() == [(1e12, "high", 5)] * 3


def mean_ratios(bet, outcomes, stake, lowest, highest):
    """Of one round, over these pairs of payout and chance."""
    payouts, chances = np.array(outcomes, dtype=float).T
    ones = np.ones(len(chances))
    return chances @ np.exp(payout_log_ratios(bet, ones, payouts / stake, lowest * ones, highest * ones))


@pytest.mark.parametrize("rounding", ["down", "nearest", "unknown"])
@pytest.mark.parametrize("cap", [None, Fraction("1.505")])
@pytest.mark.parametrize("cents", [[1], [10, 11], range(100, 114), [5000]])
def test_no_honest_round_is_expected_to_add_evidence(rounding, cap, cents):
    bet = replace(SLOT, rules=PayoutRules(2, rounding, Caps(House(max_profit=cap))))
    for stake in cents:
        for half in {"down": [0], "nearest": [1], "unknown": [0, 1]}[rounding]:
            due = [min(stake * Fraction(prize), stake + 100 * (cap or 10**9)) for prize in PRIZES]
            paid = [floor(amount + Fraction(half, 2)) / 100 for amount in due]
            outcomes = list(zip(paid, PRIZES.values(), strict=True))
            assert (
                mean_ratios(bet, outcomes, stake / 100, cents[0] / 100, cents[-1] / 100) <= 1 + 1e-12
            ).all()


def test_mistakes_within_the_extra_edge_add_no_evidence():
    honest = [(float(prize), chance) for prize, chance in PRIZES.items()]
    assert mean_ratios(SLOT, honest, 1, 1, 1) == pytest.approx(1, abs=1e-12)
    # A tenth of the wins of 1.98 are thrown away.
    careless = [*honest, (1.98, -0.015), (0, 0.015)]
    assert mean_ratios(SLOT, careless, 1, 1, 1).max() > 1.0001
    assert mean_ratios(replace(SLOT, extra_edge=0.0297), careless, 1, 1, 1).max() <= 1


def test_the_evidence_is_the_sum_over_starting_days_and_faults():
    random, days = np.random.default_rng(2), np.array([3, 4, 9, 200, 201])
    ratios, starts = random.normal(size=(5, len(SHIFTS))), random.random(5) / 1e4
    table, weights = by_lowest_level(5, np.array([30]), [(np.arange(5), np.full(5, 30), ratios)])
    plain = [
        sum(
            starts[s] * exp((days[s] - days[t]) / 90) * WEIGHTS @ np.exp(ratios[s : t + 1].sum(axis=0))
            for s in range(t + 1)
        )
        for t in range(5)
    ]
    assert watch(days, starts, table, weights)[0] == pytest.approx(plain, rel=1e-9)


@pytest.mark.parametrize("first_days", [[0], [0] * 40, range(0, 1500, 30), [0, 1200]])
def test_no_year_has_more_weight_than_alpha(first_days):
    """The weight of a year is that of its own days, and what is left of the earlier ones'."""
    days, given = np.arange(2000), np.zeros(2000)
    for first in first_days:
        given[first:] += starting_weights(days[first:], np.array(first_days), 0.05)
    years = [
        given[: start + 366] @ np.exp(np.minimum(days[: start + 366] - start, 0) / 90)
        for start in range(1600)
    ]
    assert 0.045 < max(years) <= 0.05


def mines(rigged):
    """The player aims for 4 picks among 3 mines. From the sixth day on, a share of safe picks is `rigged`."""
    random, rows = np.random.default_rng(3), []
    for n in range(3000):
        end = next((k for k in range(1, 5) if random.random() < 3 / (26 - k) + rigged * (n >= 1500)), None)
        rows.append((day(n // 300), end or 4, 1, 0.0 if end else floor(99 * comb(25, 4) / comb(22, 4)) / 100))
    return pl.DataFrame(rows, ["date", "picks", "stake", "payout"], orient="row")


@pytest.mark.slow
def test_the_steps_taken_are_monitored_and_never_taken_for_planned():
    options = {"bet_template": "mines/0.99/3/{picks}"}
    assert set(monitor(mines(0), steps="taken", **options)["verdict"]) == {"ok"}
    last = monitor(mines(0.05), steps="taken", **options).row(-1, named=True)
    assert (last["bet_id"], last["verdict"], last["fault_began"]) == ("mines/0.99/3/*", "low", day(5))
    with pytest.raises(oddsdb.OddsError, match="none if they were taken"):
        monitor(mines(0), **options)


def test_the_houses_names_have_their_own_terms_and_groups():
    Path("oddsdb.toml").write_text(f'[[house.games]]\nname = "Rocket"\nbet = "{DOUBLE}"\nmax_profit = 5\n')
    log = limbo([0.99] * 5, stakes=(10.0,)).with_columns(
        pl.col("payout").clip(0, 15), game=pl.lit("rocket"), evidence=1
    )
    result = monitor(log, bet_template=None, pool=True, by="evidence")
    assert result.columns[:4] == ["name", "game", "evidence_group", "day"]
    assert set(result.select("name", "return_to_player", "verdict").rows()) == {("Rocket", 0.7425, "ok")}


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"by": "month"}, "Leave out --by month"),
        ({"since": "3/4/26"}, "like 2026-03-31"),
        ({"since": "2027-01-01"}, "an earlier --since"),
        ({"since": "2026-01-01", "monitor": False}, "Give --monitor"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, cure):
    with pytest.raises(oddsdb.OddsError, match=cure):
        monitor(limbo([0.99]), **options)


@pytest.mark.slow
def test_what_the_log_leaves_open_is_asked_for(monkeypatch):
    with pytest.raises(oddsdb.OddsError, match="--time-column"):
        monitor(limbo([0.99]).drop("time"))
    small = limbo([0.99] * 2, stakes=(0.00001,))
    with pytest.raises(oddsdb.OddsError, match="--decimals 5"):
        monitor(small)
    assert set(monitor(small, decimals=5)["verdict"]) == {"ok"}
    monkeypatch.setattr(tally, "MAX_FIXED_CLASSES", 1)
    with pytest.raises(oddsdb.OddsError, match="a later --since"):
        monitor(small, decimals=5)
