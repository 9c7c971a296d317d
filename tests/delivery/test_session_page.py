"""The page of `session --report`."""

import re
from pathlib import Path

import pytest
from pytest import approx

from support.browser import visited


@pytest.fixture
def report(cli):
    """From 20, a first win reaches the goal. After a loss, the second round leads to 0 or back to 20."""
    Path("coin.csv").write_text("bet,weight,multiplier\n<b>x</b>,1,2\n<b>x</b>,1,0\n")
    asked = ("--bankroll", 20, "--stake", 10, "--rounds", 2, "--goal", 30, "--report", "page.html")
    assert cli("session", "coin.csv", "--bet-column", "bet", *asked).code == 0
    return Path("page.html")


def test_the_bars_are_the_final_balances(report):
    bars = re.findall(r'<rect[^>]* height="([\d.]+)"><title>(.*?)</title>', report.read_text("utf-8"))
    heights, (ruin, between, goal) = [float(height) for height, _ in bars], [title for _, title in bars]
    assert (ruin, between[-6:], goal) == ("Ruin: 25.00%", "25.00%", "Goal: 50.00%")
    start, end = map(float, between.split(":")[0].split(" to "))
    assert 10 < start < 20 < end < 30
    assert heights == approx([heights[2] / 2, heights[2] / 2, heights[2]], abs=0.1)


@pytest.mark.slow
def test_the_page_fits_any_window_and_names_stay_text(report, browser):
    for width in (1280, 390):
        with visited(browser, report, width) as page:
            assert "<b>x</b>" in page.locator("h2").first.inner_text()
            assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_session_of_one_round_and_one_likely_end_reads_as_such(cli):
    assert (
        cli("session", "limbo/0.99/100.00", "--bankroll", 5, "--rounds", 1, "--report", "page.html").code == 0
    )
    text = Path("page.html").read_text(encoding="utf-8")
    assert "nine sessions in ten end at 4.00." in text and "lasts 1 round, and loses 0.01" in text
