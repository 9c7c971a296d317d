"""What `oddsdb hold` tells a manager: in the terminal, on a phone and on paper."""

import re
from pathlib import Path

import polars as pl
import pytest
from pypdfium2 import PdfDocument
from scipy.stats import binom

import oddsdb

RED = "roulette/european/red"
ROUNDS, STAKE = 37_000, 10
# Each table should win 10,000, give or take 1,923.
ONE_BAD = [11_000, 12_000, -1000, 11_400, 10_600, 11_000, 10_200, 11_800, 10_000, 11_000]
ALL_LOW = [8600] * 9 + [7600]
# The texts that reach beyond the screen, or beyond their own box.
CUT_OFF = """() => [...document.querySelectorAll("h1, h2, p, dd, th, td, li, text")].filter(element => {
  const box = element.getBoundingClientRect(), isText = element.tagName == "text";
  return box.left < 0 || box.right > innerWidth || (!isText && element.scrollWidth > element.clientWidth + 1);
}).map(element => element.textContent)"""


def floor(wins, **cells):
    tables = pl.DataFrame({"table": [f"R-{n:02d}" for n in range(1, len(wins) + 1)], "win": wins})
    columns = {"bet_id": RED, "rounds": ROUNDS, "stake": STAKE, "drop": 50_000} | cells
    tables.with_columns(pl.lit(cell).alias(name) for name, cell in columns.items() if cell).write_csv(
        "floor.csv"
    )
    return "floor.csv"


def limits(rounds, level):
    """The furthest wins on either side that are not rarer than half of `level`."""
    reds = binom.isf(level / 2, rounds, 18 / 37), binom.ppf(level / 2, rounds, 18 / 37)
    return [STAKE * (rounds - 2 * int(each)) for each in reds]


def test_the_limits_are_those_of_the_verdict():
    """Ten tables and their total share alpha. A win in whole units may be off by a half."""
    low, high = limits(ROUNDS, 0.05 / 11)
    found = oddsdb.hold(floor([low - 20, low, high, high + 20] + [10_000] * 6), by="table")
    tables = found.filter(pl.col("bet_id") == RED)
    assert tables["verdict"].to_list()[:4] == ["low", "ok", "ok", "high"]
    assert set(tables.select("lower_win", "upper_win").rows()) == {(low - 0.5, high + 0.5)}


def test_one_bad_table_is_named_once_in_a_month_that_is_in_band(cli):
    said = cli("hold", floor(ONE_BAD), "--by", "table")
    month, alarm = (line for line in said.err.splitlines() if not line.startswith("Note: "))
    assert said.code == 1
    assert month.startswith("The total is in band. The house won 98,000 against 100,000 expected.")
    assert alarm.startswith(
        f"Alarm: Look at table R-03. The win of table R-03 ({RED}) is low: -1,000 against 10,000"
    )
    assert not re.search(r"\de-\d", said.err)
    assert re.findall(r"^total.*R-", said.out, re.M) == []


def test_a_low_month_within_its_limits_is_called_unusual(cli):
    said = cli("hold", floor(ALL_LOW), "--by", "table", "--report", "floor.html")
    low, high = limits(10 * ROUNDS, 0.05 / 11)
    times = 1 / binom.sf((10 * ROUNDS - sum(ALL_LOW) / STAKE) / 2 - 1, 10 * ROUNDS, 18 / 37)
    for text in (said.err, Path("floor.html").read_text("utf-8")):
        assert "The total is unusually low" in text
        assert f"The limits are {low - 5:,.0f} to {high + 5:,.0f}." in text
        assert f"about 1 time in {round(times, -1):.0f}." in text
        assert "Furthest below expected: table R-10 by 2,400;" in text
    assert (said.code, said.err.splitlines()[-1]) == (0, "No alarm.")
    assert 'class="flag good"' not in text


def test_the_page_has_the_name_of_the_house():
    Path("oddsdb.toml").write_text('[house]\nname = "Rose & <Crown>"\n')
    oddsdb.hold(floor(ONE_BAD), report="floor.html")
    assert "<h1>Rose &amp; &lt;Crown&gt;: the house's win on " in Path("floor.html").read_text("utf-8")


def test_a_group_of_several_games_keeps_its_total(cli):
    mix = {"pit": ["A", "A", "B"], "bet_id": [RED, "coin/fair", RED], "win": [-5000, -500, 10_000]}
    pl.DataFrame(mix).with_columns(rounds=ROUNDS, stake=STAKE).write_csv("mix.csv")
    said = cli("hold", "mix.csv", "--by", "pit")
    first_table = said.out.split("\n\n")[0].splitlines()[2:]
    assert [line.split()[:2] for line in first_table] == [
        [RED, "A"],
        ["coin/fair", "A"],
        ["total", "A"],
        [RED, "B"],
        ["total", "111,000"],
    ]
    assert f"Look at pit A ({RED}), pit A as a whole." in said.err


@pytest.fixture
def opened(browser):
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:

        def open_report(mix):
            oddsdb.hold(mix, by="table", report="floor.html")
            page.goto(Path("floor.html").resolve().as_uri())
            return page

        yield open_report


@pytest.mark.slow
def test_a_phones_first_screen_says_where_to_look_and_the_row_is_marked(opened):
    page = opened(floor(ONE_BAD))
    assert page.locator(".flag h2").all_inner_texts() == [
        "The total is in band.",
        "Alarm: Look at table R-03.",
    ]
    assert page.locator(".counts").evaluate("cards => cards.getBoundingClientRect().bottom") < 800
    rows = page.locator(".wins tbody tr")
    colours = rows.evaluate_all("rows => rows.map(row => getComputedStyle(row).backgroundColor)")
    assert (len(colours), colours.count(colours[2])) == (11, 1)
    assert (
        rows.nth(2).inner_text().split()[:9]
        == f"R-03 {RED} -1,000 hold -2.0% 10,000 hold 20.0% -11,000".split()
    )
    assert "Low" in rows.nth(2).inner_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wins", "cells"),
    [
        (ONE_BAD, {}),
        ([win * 10**4 for win in ALL_LOW[:2]], {"stake": STAKE * 10**4, "drop": None}),
        (ONE_BAD[:2], {"rounds": None, "stake": None, "handle": 370_000}),
        ([None, None], {}),
    ],
    ids=["verdicts", "large amounts", "a handle", "no wins"],
)
def test_on_a_phone_every_figure_is_whole_and_under_its_heading(opened, wins, cells):
    page = opened(floor(wins, **cells))
    assert page.evaluate(CUT_OFF) == []
    edges = page.locator(".wins tr").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('.amount')].map(each => each.getBoundingClientRect().right))"
    )
    assert all(row == pytest.approx(edges[0], abs=2) for row in edges)


@pytest.mark.slow
def test_on_a4_ten_tables_fit_the_first_page_in_nine_points(opened):
    first, *_ = pages = list(PdfDocument(opened(floor(ONE_BAD)).pdf(format="A4")))
    text = first.get_textpage().get_text_range()
    assert len(pages) <= 2
    assert all(words in text for words in ("Look at table R-03", "R-10", "Total", "-11,000", "Low"))
    sizes = [
        each.get_font_size() * abs(each.get_matrix().a)
        for page in pages
        for each in page.get_objects()
        if hasattr(each, "get_font_size")
    ]
    assert min(sizes) >= 8.95
