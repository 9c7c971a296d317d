"""The whole odds book in headless Chromium."""

from dataclasses import replace
from fractions import Fraction as F
from pathlib import Path

import pytest

import oddsdb
from oddsdb.delivery.book import book, overview, risk, stakes
from oddsdb.warehouse.plugins.discovery import our_games
from support.browser import assert_accessible, charts, open_table, opened, show, titles, tooltip_of
from support.toys import toy_bet, toy_game

# One call for all of a page's charts, as each call takes longer than the reading.
OPEN_TABLES = "figures => figures.forEach(figure => { figure.querySelector('.rows').open = true; })"
READ_CHARTS = """figures => figures.map(figure => ({
    title: figure.querySelector('h2').textContent,
    marks: figure.querySelectorAll('svg .role-mark :is(path, text)').length,
    table: figure.querySelector('.rows table').textContent,
    sql: figure.querySelector('pre').textContent,
    cut_labels: [...figure.querySelectorAll('.plot text:not([opacity="0"])')].filter(label => {
        const [box, frame] = [label, label.closest('svg')].map(each => each.getBoundingClientRect());
        const juts = box.left < frame.left - 1 || box.right > frame.right + 1;
        return box.width && (juts || label.textContent.endsWith('…'));
    }).map(label => label.textContent),
}))"""
# A table's rows are all alike, and so are the drawings, which a screen reader does not see. One drawing stays.
THIN_OUT = """() => {
    document.querySelectorAll('tr:nth-child(n+4)').forEach(row => row.remove());
    [...document.querySelectorAll('.plot')].slice(1).forEach(plot => plot.replaceChildren());
}"""


def leaf_through(page, width):
    """Checks every chart of every page, and leaves their tables open."""
    for title in titles(page):
        figures = show(page, title)
        figures.evaluate_all(OPEN_TABLES)
        page.wait_for_function("!document.querySelector('section:not([hidden]) .rows[open] > div:empty')")
        for chart in figures.evaluate_all(READ_CHARTS):
            assert chart["marks"] >= 2 and chart["cut_labels"] == [], chart["title"]
            assert "_" not in chart["table"] and "select" in chart["sql"], chart["title"]
        assert page.evaluate("document.documentElement.scrollWidth") <= width, title
        page.evaluate(THIN_OUT)


@pytest.mark.slow
def test_every_chart_draws_within_the_window_and_has_its_table_and_sql(browser, whole_book, rows):
    with opened(browser, whole_book, 1280) as page:
        leaf_through(page, 1280)
        shown = set(page.locator("figcaption h2").all_text_contents())
        assert {row["game_label"] for row in rows("from games")} <= set(titles(page))
    of_games = [chart for found in our_games() for chart in found.charts()]
    assert {chart.title for chart in (*overview.CHARTS, *of_games, *stakes.CHARTS, *risk.CHARTS)} <= shown


@pytest.mark.slow
def test_every_page_fits_a_phone_and_passes_the_accessibility_check(browser, whole_book):
    """All pages are checked at once, as each check reads the whole document."""
    with opened(browser, whole_book, 390) as page:
        leaf_through(page, 390)
        page.locator("section[data-page]").evaluate_all(
            "pages => pages.forEach(page => { page.hidden = false; })"
        )
        assert_accessible(page)


@pytest.mark.slow
def test_the_printed_list_says_that_it_is_cut_and_has_decks_in_words(browser, whole_book):
    with opened(browser, whole_book) as page:
        charts(page)
        bets = page.locator(".bets")
        assert "To print more" not in bets.inner_text()
        page.emulate_media(media="print")
        assert bets.inner_text().startswith("The first 200 of")
        for name in (
            "1 deck, hits soft 17, no double after split",
            "6 decks, stands on soft 17, surrender",
            "Pontoon, 8 decks",
        ):
            assert name in bets.inner_text()


@pytest.mark.slow
def test_a_chart_drawn_for_paper_keeps_its_last_row(browser, whole_book):
    with opened(browser, whole_book, fragment="#coin") as page:
        page.emulate_media(media="print")
        page.evaluate("location.hash = 'blackjack'")
        page.get_by_role("heading", name="Blackjack", exact=True, level=1).wait_for()
        chart = charts(page).first.locator("svg")
        frame, last = chart.bounding_box(), chart.get_by_text("Pair A", exact=True).bounding_box()
        assert last["y"] + last["height"] <= frame["y"] + frame["height"]


@pytest.mark.slow
def test_selectors_change_the_figures_in_a_tooltip(browser, whole_book):
    assert whole_book.stat().st_size < 5_000_000
    with opened(browser, whole_book, fragment="#hi-lo") as page:
        figure = charts(page).first
        ace = figure.locator("svg .role-mark path[aria-label]").first
        assert "2.1538%" in tooltip_of(page, ace)
        page.goto(f"{page.url}?rounding=Rounded+once&rtp=0.95")
        show(page, "Hi-lo")
        # 13 / 12 × 0.95 = 1.029166...
        assert "1.0291" in tooltip_of(page, ace)


@pytest.mark.slow
def test_ruin_that_a_double_rounds_to_one_is_not_shown_as_certain(browser, whole_book):
    """Limbo at ×1.01 doubles 100 units if it wins 10,000 times running."""
    with opened(browser, whole_book, fragment="#risk") as page:
        table = open_table(charts(page).first)
        assert ">99.9999999%" in table.get_by_role("row").filter(has_text="×1.01 ").inner_text()
        assert "100.0000%" not in table.inner_text()


@pytest.mark.slow
def test_the_risk_charts_follow_one_bet_and_say_how_long_it_plays(browser, whole_book):
    with opened(browser, whole_book, fragment="#risk") as page:
        ruin, spread = charts(page).all()
        spread.get_by_label("Bet").select_option(label="Limbo ×2.00 (99%)")
        charts(page)
        # The closed forms of an even-money walk from 100 to 200 that loses 0.01 a round.
        ruined = 1 - 1 / (1 + (505 / 495) ** 100)
        rounds = (100 - 200 * (1 - ruined)) / 0.01
        assert ruin.get_by_label("Bet", exact=True).locator(":checked").inner_text() == "Limbo ×2.00 (99%)"
        assert f"{ruined:.2%}" in ruin.locator("svg").text_content()
        assert f"{rounds:,.1f} rounds on average" in ruin.locator("svg").text_content()
        assert "Limbo ×10.00" in open_table(ruin).inner_text()
        ruin.get_by_label("Game").select_option(label="Craps")
        first, second = charts(page).locator(".settings").all_text_contents()
        assert first.split("Bet: ")[1] == second.split("Bet: ")[1]
        assert "in stakes" in first and "with unlimited money" in open_table(spread).inner_text()


@pytest.mark.slow
def test_the_stake_chart_has_the_cents_at_one_end_and_the_settings_cap_at_the_other(browser):
    Path("oddsdb.toml").write_text("[house]\nmax_profit = 20\n")
    with toy_game([toy_bet("x", {F(6, 100): F(12, 13), -1: F(1, 13)})]):
        oddsdb.build("toy")
    with opened(browser, oddsdb.report("book.html"), fragment="#stakes") as page:
        figure = charts(page).first
        assert "20 (your settings)" in figure.get_by_label("Cap").locator("option:checked").inner_text()
        dots = figure.locator("svg .role-mark.mark-symbol path")
        # At 0.10 a win is floored to the stake. At 1,500 it is capped at 1,520.
        assert f"{1 / 13:.4%}" in tooltip_of(page, dots.first)
        assert f"{1 - 12 / 13 * 1520 / 1500:.4%}" in tooltip_of(page, dots.last)


@pytest.mark.slow
def test_users_text_stays_text(browser):
    name = "</script><img src=x onerror=alert(1)><!-- {{ 7 * 7 }}"
    with toy_game([replace(toy_bet("x", {2: F(1, 4), -1: F(3, 4)}), name=name)]):
        oddsdb.build(["toy", "risk"])
    with opened(browser, oddsdb.report("book.html")) as page:
        assert titles(page) == ["Overview", "Session", "Toy", "Stakes", "Risk"]
        assert name in tooltip_of(page, show(page, "Overview").first.locator("svg .role-mark path"))
        assert name in open_table(show(page, "Toy").first).inner_text()
        assert name in show(page, "Risk").last.locator("option").all_inner_texts()
        show(page, "Session")
        assert name in page.locator("section:not([hidden]) option").all_inner_texts()
        assert page.locator("img").count() == 0


@pytest.mark.slow
def test_a_large_database_is_cut_to_size_and_says_so(small, monkeypatch):
    monkeypatch.setattr(book, "MAX_BYTES", oddsdb.report("whole.html").stat().st_size - 30_000)
    cut = oddsdb.report("cut.html")
    assert cut.stat().st_size <= book.MAX_BYTES
    assert "rows are left out" in cut.read_text("utf-8")
    assert "rows are left out" not in Path("whole.html").read_text("utf-8")


def test_refusals(cli, tiny):
    assert cli("report", "--out", tiny).refused(".html")
    assert cli("report", "--db", "none.duckdb").refused("oddsdb build")
