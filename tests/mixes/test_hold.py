"""`oddsdb hold`, against binomial laws worked out with SciPy and against simulated months."""

import gzip
import json
from fractions import Fraction
from itertools import product
from math import prod, sqrt
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom

import oddsdb

RED, LONG_SHOT = "roulette/european/red", "limbo/0.99/1000.00"
LEVELS = {"win_p01": 0.01, "win_p05": 0.05, "win_p50": 0.5, "win_p95": 0.95, "win_p99": 0.99}


def saved(*lines, name="mix.csv"):
    Path(name).write_text("\n".join(lines), "utf-8")
    return name


def total(*lines, **options):
    return oddsdb.hold(saved(*lines), **options).row(-1, named=True)


def test_a_skewed_mix_has_the_percentiles_of_its_two_binomials(cli):
    reds, hits = np.arange(2001), np.arange(20)
    wins = np.add.outer(20_000 - 20 * reds, 5000 - 10_000 * hits).ravel()
    chances = np.outer(binom.pmf(reds, 2000, 18 / 37), binom.pmf(hits, 500, 0.00099)).ravel()
    order, mean = wins.argsort(), wins @ chances
    mix = saved("bet_id,rounds,stake", f"{RED},2000,10", f"{LONG_SHOT},500,10")
    *bets, found = cli("hold", mix, "--format", "json").json
    assert [row["bet_id"] for row in (*bets, found)] == [RED, LONG_SHOT, "total"]
    assert found == {
        "bet_id": "total",
        "rounds": 2500,
        "turnover": 25_000,
        "theoretical_win": pytest.approx(mean),
        "win_std_dev": pytest.approx(sqrt((wins - mean) ** 2 @ chances)),
        **{name: wins[order][chances[order].cumsum().searchsorted(p)] for name, p in LEVELS.items()},
        "loss_probability": pytest.approx(chances[wins < 0].sum()),
        "method": "exact",
    }


@pytest.mark.parametrize(("reds", "verdict"), [(1000, "ok"), (1100, "low"), (850, "high")])
@pytest.mark.parametrize("column", ["win", "payout"])
def test_an_actual_is_judged_from_the_houses_side(cli, reds, verdict, column):
    win = 20_000 - 20 * reds
    mix = saved(
        f"bet_id,rounds,stake,{column},drop", f"{RED},2000,10,{win if column == 'win' else 20 * reds},4000"
    )
    result = cli("hold", mix, "--format", "json")
    found = json.loads(result.out)[-1]
    tail = min(binom.cdf(reds, 2000, 18 / 37), binom.sf(reds - 1, 2000, 18 / 37))
    assert (result.code, found["verdict"], found["actual_win"]) == (int(verdict != "ok"), verdict, win)
    assert found["p_value"] == pytest.approx(2 * tail, rel=1e-5)
    assert (found["hold"], found["theoretical_hold"]) == pytest.approx((win / 4000, 5 / 37))


def test_turnover_alone_raises_no_alarm_that_one_large_stake_could_explain(cli):
    mix = saved("bet_id,rounds,turnover,win", f"{RED},100000,1000000,-100000")
    unsure = cli("hold", mix)
    assert (unsure.code, "unclear" in unsure.out, "widen the band" in unsure.err) == (0, True, True)
    assert [cli("hold", mix, *known).code for known in (["--flat-stakes"], ["--max-stake", 100])] == [1, 1]
    assert total("bet_id,rounds,turnover,win", f"{RED},100,1000,1200")["verdict"] == "high"
    assert (
        total("bet_id,rounds,turnover,stake_sd,win", f"{RED},100000,1000000,30,-100000")["verdict"] == "low"
    )


@pytest.mark.parametrize("terms", [(), ("--max-payout", 2_000_000)])
@pytest.mark.parametrize(("win", "verdict"), [(500_000, "high"), (-1_000_000, "low")])
def test_an_absurd_win_alarms_on_turnover_alone_under_a_stated_assumption(cli, win, verdict, terms):
    mix = saved("bet_id,rounds,turnover,win", f"{RED},100000,1000000,{win}")
    found = cli("hold", mix, *terms)
    assert (found.code, f"is {verdict}" in found.err, "1,000 times" in found.err) == (1, True, True)
    allowed = cli("hold", mix, "--max-stake", 1_000_000, *terms)
    assert (allowed.code, "1,000 times" in allowed.err) == (0, False)


@pytest.mark.parametrize("sigma", [1, 2, 3])
def test_honest_months_with_whales_do_not_alarm_on_turnover_alone(sigma):
    rng = np.random.default_rng(sigma)
    stakes = rng.lognormal(0, sigma, (12, 100_000))
    wins = (stakes * np.where(rng.random(stakes.shape) < 18 / 37, -1, 1)).sum(axis=1)
    months = {"month": range(12), "turnover": stakes.sum(axis=1).round(2), "win": wins.round(2)}
    mix = pl.DataFrame(months).with_columns(bet_id=pl.lit(RED), rounds=100_000)
    assert set(oddsdb.hold(mix, by="month")["verdict"]) <= {"ok", "unclear"}


@pytest.mark.slow
@pytest.mark.parametrize("known", [(), ("stake_std_dev",), ("max_stake",)])
@pytest.mark.parametrize(("bet", "chance", "pays"), [(RED, 18 / 37, 2), ("limbo/0.99/50.00", 0.0198, 50)])
def test_honest_play_at_uneven_stakes_is_accused_no_more_often_than_alpha(known, bet, chance, pays):
    """Every month that 300 stakes of 1, 4 of 40 and one of 500 can give, with its chance."""
    counts, stakes = (300, 4, 1), np.array([1, 40, 500])
    each, turnover = np.repeat(stakes, counts), int(stakes @ counts)
    laws = [binom.pmf(np.arange(count + 1), count, chance) for count in counts]
    months = sorted(
        (turnover - pays * int(stakes @ hits), prod(law[n] for law, n in zip(laws, hits, strict=True)))
        for hits in product(*(range(count + 1) for count in counts))
    )
    facts = {"stake_std_dev": float(each.std()), "max_stake": 500}
    for side in (months, months[::-1]):
        # The furthest month beyond which, itself included, lies more than half of alpha.
        win = side[np.cumsum([p for _, p in side]).searchsorted(0.025, "right")][0]
        row = {"bet_id": bet, "rounds": 305, "turnover": turnover, "win": win} | {k: facts[k] for k in known}
        assert oddsdb.hold(pl.DataFrame([row]))["verdict"][-1] in ("ok", "unclear")


@pytest.mark.parametrize(
    "lines",
    [
        ("bet_id,rounds,stake,win", f"{LONG_SHOT},5,0.333,1.67"),
        ("bet_id,rounds,turnover,win", f"{LONG_SHOT},5,17,17.4"),
        ("bet_id,rounds,average bet,win", f"{LONG_SHOT},50,3.3,167.25"),
        ("bet_id,rounds,stake,turnover,win", f"{RED},10000,10.00,100031.50,-20000"),
        ("bet_id,rounds,stake,extra_edge,win", "limbo/0.99/1.01,50,1,2%,-0.50"),
    ],
)
def test_rounded_figures_and_absent_mistakes_accuse_nobody(lines):
    assert total(*lines)["verdict"] in ("ok", "unclear")


def test_the_stakes_deviation_widens_the_band_as_real_stakes_do():
    stakes = np.random.default_rng(1).gamma(0.5, 20, 3000)
    found = total("bet_id,rounds,turnover,stake_std_dev", f"{RED},3000,{stakes.sum():.6f},{stakes.std():.6f}")
    deviation = sqrt((1 - 37**-2) * (stakes**2).sum())
    assert (found["win_std_dev"], found["method"]) == (pytest.approx(deviation), "approximate")
    assert found["win_p05"] == pytest.approx(stakes.sum() / 37 - 1.645 * deviation, abs=0.03 * deviation)


def test_terms_files_and_extra_edge():
    assert total("bet_id,rounds,stake", "limbo/0.99/1.98,1000,0.10", decimals=2)["theoretical_win"] == 5
    capped = total("bet_id,rounds,stake", f"{LONG_SHOT},1000,10", max_payout=5000)
    assert capped["theoretical_win"] == pytest.approx(10_000 - 0.99 * 5000)
    uneven = total("bet_id,rounds,turnover,stake_sd", f"{RED},1000,10000,60", max_payout=500)
    assert uneven["theoretical_win"] > 10_000 / 37
    Path("pit").mkdir()
    saved("probability,multiplier", "0.4,2", "0.6,0", name="pit/own.csv")
    mix = saved("bet_id,rounds,stake,Extra edge (%)", "own.csv,100,5,1.5", name="pit/mix.csv")
    assert oddsdb.hold(mix)["theoretical_win"][-1] == float(500 * Fraction("0.215"))


def test_groups_have_totals_and_a_missing_actual_is_not_zero():
    rows = f"2026-01-05,{RED},10,1,2", f"2026-01-20 14:00,{RED},20,2,0", f"2026-02-01,{RED},30,1,"
    found = oddsdb.hold(saved("date,bet_id,rounds,stake,win", *rows), by="month")
    assert found.select("bet_id", "month", "turnover", "actual_win").rows() == [
        (RED, "2026-01", 50, 2),
        ("total", "2026-01", 50, 2),
        (RED, "2026-02", 30, None),
        ("total", "2026-02", 30, None),
        ("total", None, 80, None),
    ]


def test_a_mix_may_be_json_parquet_or_a_frame():
    clean = oddsdb.hold(saved("bet_id,rounds,stake,win", f"{RED},2000,2.5,-35"))
    row = {"betId": RED, "spins": 2000, "stake": 2.5, "GGR": -35}
    Path("mix.gz").write_bytes(gzip.compress(json.dumps([row]).encode()))
    pl.DataFrame([row]).write_parquet("mix.parquet")
    assert all(oddsdb.hold(source).equals(clean) for source in ("mix.gz", "mix.parquet", pl.DataFrame([row])))


@pytest.mark.parametrize(
    ("header", "cells", "words"),
    [
        ("rounds,stake", "2.5,1", ["row 2", "whole number"]),
        ("rounds,stake", "10,-1", ["row 2", "above 0"]),
        ("rounds,stake", "10,ten", ["row 2", "'stake'", "not a number"]),
        ("rounds,stake", "0,1", ["0 rounds"]),
        ("rounds,stake,turnover", "10,5,500", ["make 50", "500"]),
        ("rounds,stake,win,payout", "10,5,40,40", ["house's"]),
        ("rounds,stake,extra_edge", "10,5,2", ["1.5%"]),
        ("rounds,turnover,stake_std_dev", "4,40,90", ["cannot deviate"]),
        ("rounds,turnover,max_stake", "4,40,9", ["above the maximum"]),
        ("stake,payout", "1,2", ["no rounds column", "oddsdb audit"]),
        ("rounds", "10", ["no stake or turnover column"]),
    ],
)
def test_bad_rows_are_refused(cli, header, cells, words):
    assert cli("hold", saved(f"bet_id,{header}", f"{RED},{cells}")).refused(*words)


@pytest.mark.parametrize("columns", ["turnover,payout", "stake,payout", "stake,drop"])
def test_audit_points_to_hold(cli, columns):
    assert cli("audit", saved(f"bet_id,rounds,{columns}", f"{RED},2000,10,19000")).refused("oddsdb hold")


def test_audit_still_takes_a_log_that_numbers_its_rounds(cli):
    log = saved("bet_id,rounds,stake,payout", *(f"{RED},{100 + n},1,{2 * (n % 2)}" for n in range(6)))
    assert cli("audit", log).code == 0


def test_the_page_is_written_on_an_alarm_and_escapes_the_file(cli):
    mix = saved("pit,bet_id,rounds,stake,win", f"<b>,{RED},2000,10,-9000")
    assert cli("hold", mix, "--by", "pit", "--report", "out/hold.html").code == 1
    page = Path("out/hold.html").read_text("utf-8")
    assert all(text in page for text in ("Actual -9,000.00, off the scale", "&lt;b&gt; <small>", "540.54"))
    assert not any(text in page for text in ("<script", "//", "src="))
    assert cli("hold", mix, "--report", mix).refused("HTML")
