"""The verdicts of `oddsdb hold` on single rows, under unknown rounding, and where they are unclear."""

import html
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom

import oddsdb

RED, SHORT_ODDS = "roulette/european/red", "limbo/0.99/1.05"


def p_value(hits, rounds, chance):
    return np.minimum(2 * np.minimum(binom.cdf(hits, rounds, chance), binom.sf(hits - 1, rounds, chance)), 1)


def red_tables(*reds):
    tables = {"table": [f"R-{n}" for n in range(len(reds))], "win": [20_000 - 20 * each for each in reds]}
    return pl.DataFrame(tables).with_columns(bet_id=pl.lit(RED), rounds=2000, stake=10, theo_win=540.54)


def verdict(bet_id, options=None, **cells):
    return oddsdb.hold(pl.DataFrame([{"bet_id": bet_id, **cells}]), **options or {})["verdict"][-1]


def on_the_page(path):
    """The lines of the last finding."""
    finding = re.findall(r'<section class="flag.*?</section>', Path(path).read_text("utf-8"), re.S)[-1]
    return [html.unescape(text) for text in re.findall(r"<(?:h2|p)>(.*?)</", finding)]


def test_a_far_row_is_named_though_its_bet_is_in_band(cli):
    red_tables(930, 1080, 920, 950).write_csv("floor.csv")
    found = oddsdb.hold("floor.csv")
    assert found.select("bet_id", "file_row", "verdict").rows() == [
        (RED, None, "ok"),
        (RED, "row 3 (table R-1)", "low"),
        ("total", None, "ok"),
    ]
    assert found["p_value"][1] == pytest.approx(p_value(1080, 2000, 18 / 37), rel=1e-5)
    said = cli("hold", "floor.csv", "--report", "floor.html")
    headline, detail = on_the_page("floor.html")
    assert (said.code, headline) == (1, "Alarm: Look at row 3 (table R-1).")
    assert "is low: -1,600.00 against 540.54 expected" in detail
    assert f"{headline} {detail}" in said.err


@pytest.mark.parametrize(("others", "level"), [((973,), 1 / 4), ((973,) * 9, 1 / 20)])
def test_rows_and_pools_share_alpha(others, level):
    """The rows have half of it, and the pool the other half."""
    mix, p = red_tables(1030, *others), p_value(1030, 2000, 18 / 37)
    assert "file_row" in oddsdb.hold(mix, alpha=1.01 * p / level).columns
    assert "file_row" not in oddsdb.hold(mix, alpha=0.99 * p / level).columns
    pooled = p_value(1030 + 1030, 4000, 18 / 37)
    found = [oddsdb.hold(red_tables(1030, 1030), alpha=2 * pooled * k)["verdict"][-1] for k in (1.01, 0.99)]
    assert found == ["low", "ok"]


@pytest.mark.parametrize("alpha", [0.2, 1e-6])
@pytest.mark.parametrize(
    ("bet", "chance", "pays"), [(RED, 18 / 37, 2), ("limbo/0.99/1000.00", 0.00099, 1000)]
)
def test_the_screen_lets_no_far_row_pass(bet, chance, pays, alpha):
    """The rows are the results on either side of each limit."""
    sizes = np.array([1, 8, 40, 300, 5000, 10**5, 10**7, 10**9])
    level = alpha / 2 / (4 * len(sizes))
    low, high = binom.ppf(level / 2, sizes, chance), binom.isf(level / 2, sizes, chance)
    rounds = np.tile(sizes, 4)
    hits = np.clip(np.concatenate([low - 1, low, high, high + 1]), 0, rounds)
    mix = pl.DataFrame({"rounds": rounds, "win": 5 * (rounds - pays * hits)})
    found = oddsdb.hold(mix.with_columns(bet_id=pl.lit(bet), stake=5), alpha=alpha)
    far = np.flatnonzero(p_value(hits, rounds, chance) <= level)
    named = [int(name.removeprefix("row ")) for name in found["file_row"].drop_nulls()]
    assert len(far) > 8
    assert [n - named[0] for n in named] == (far - far[0]).tolist()


def test_only_so_many_far_rows_are_listed(cli):
    red_tables(*[1200] * 80).write_csv("floor.csv")
    said = cli("hold", "floor.csv", "--format", "csv")
    assert (said.out.count("(table R-"), "There may be more" in said.err) == (50, True)


@pytest.mark.parametrize("stakes", [{"stake": 0.1}, {"turnover": 100_000}])
def test_unknown_rounding_is_allowed_for_and_no_more(stakes):
    """A win on 0.10 is due 0.105."""
    rounds = 10**6
    hits = round(rounds * 0.99 / 1.05)

    def paying(amount, **options):
        win = round(100_000 - amount * hits, 2)
        return verdict(SHORT_ODDS, {"max_stake": 1} | options, rounds=rounds, win=win, **stakes)

    assert [paying(amount) for amount in (0.09, 0.10, 0.105, 0.11, 0.12)] == ["high", "ok", "ok", "ok", "low"]
    assert [paying(amount, decimals=2) for amount in (0.10, 0.11)] == ["ok", "low"]
    assert paying(0.10, decimals=3) == "high"


def test_the_files_own_decimals_narrow_the_allowance():
    assert verdict(SHORT_ODDS, rounds=100_000, stake=0.1, win=571.40123) == "high"


@pytest.mark.parametrize(
    ("bet", "kept"), [(RED, 0.06), ("limbo/0.99/100.00", 1), ("limbo/0.99/100.00", -0.5)]
)
def test_more_rounds_settle_a_verdict(bet, kept):
    found = [verdict(bet, rounds=n, turnover=n, win=kept * n) for n in (10**5, 10**11)]
    assert found == ["unclear", "high" if kept > 0 else "low"]


def test_unclear_says_what_would_settle_it_and_that_does(cli):
    row = {"bet_id": RED, "rounds": 9000, "mean_stake": 180, "table limit": 1000, "win": -30_000}
    pl.DataFrame([row]).write_csv("mix.csv")
    said = cli("hold", "mix.csv", "--report", "mix.html")
    headline, _, text = on_the_page("mix.html")
    assert (said.code, headline, text in said.err) == (0, "Not settled: The total looks low.", True)
    assert not any(words in said.err for words in ("No alarm", "--max-stake"))
    times = int(re.search(r"about (\d+) times the play", text)[1])
    assert oddsdb.hold(pl.DataFrame([row] * times))["verdict"][-1] == "low"
    assert verdict(RED, rounds=9000, stake=180, win=-30_000) == "low"


def test_many_mean_stakes_keep_their_band():
    stakes = np.random.default_rng(1).integers(100, 5000, 400) / 100
    mix = pl.DataFrame({"mean_stake": stakes}).with_columns(bet_id=pl.lit(RED), rounds=1000)
    found = oddsdb.hold(mix).row(-1, named=True)
    mean, deviation = 1000 * stakes.sum() / 37, np.sqrt(1000 * (1 - 37**-2) * (stakes**2).sum())
    assert (found["theoretical_win"], found["win_std_dev"]) == pytest.approx((mean, deviation))
    assert found["win_p99"] - mean == pytest.approx(2.3263 * deviation, rel=0.005)
