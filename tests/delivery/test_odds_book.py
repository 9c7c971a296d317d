"""The whole odds book in headless Chromium."""

from dataclasses import replace
from fractions import Fraction as F
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

import oddsdb
from oddsdb.delivery.book import book, overview, risk, stakes
from oddsdb.warehouse.plugins.discovery import our_games
from support.browser import charts, open_table, opened, show, titles, tooltip_of
from support.toys import toy_bet, toy_game

CUT_LABELS = """figure => [...figure.querySelectorAll('.plot text:not([opacity="0"])')].filter(label => {
    const [box, frame] = [label, label.closest('svg')].map(each => each.getBoundingClientRect());
    return box.width && (label.textContent.endsWith('…') || box.left < frame.left - 1 || box.right > frame.right + 1);
}).map(label => label.textContent)"""


@pytest.mark.slow
@pytest.mark.parametrize("width", [1280, 390])
def test_every_chart_draws_within_the_window_and_has_its_table_and_sql(browser, whole_book, width):
    with opened(browser, whole_book, width) as page:
        for title in titles(page):
            for figure in show(page, title).all():
                assert figure.locator("svg .role-mark :is(path, text)").count() >= 2
                assert figure.evaluate(CUT_LABELS) == []
                assert "_" not in open_table(figure).text_content()
                assert "select" in figure.locator("pre").text_content()
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        shown = page.locator("figcaption h2").all_text_contents()
    of_games = [chart for found in our_games() for chart in found.charts()]
    assert {chart.title for chart in (*overview.CHARTS, *of_games, *stakes.CHARTS, *risk.CHARTS)} <= set(
        shown
    )


@pytest.mark.slow
def test_every_page_passes_the_accessibility_check(browser, whole_book):
    with opened(browser, whole_book, 390) as page:
        for title in titles(page):
            for figure in show(page, title).all():
                open_table(figure)
            # A table's rows are all alike, and the check takes minutes over thousands of them.
            page.evaluate("document.querySelectorAll('tr:nth-child(n+4)').forEach(row => row.remove())")
            results = Axe().run(page)
            page.evaluate("document.querySelectorAll('.plot').forEach(plot => plot.replaceChildren())")
            assert not results.violations_count, f"{title}: {results.generate_report()}"


@pytest.mark.slow
def test_the_printed_list_says_that_it_is_cut_and_has_decks_in_words(browser, whole_book):
    with opened(browser, whole_book) as page:
        charts(page)
        bets = page.locator(".bets")
        assert "To print more" not in bets.inner_text()
        page.emulate_media(media="print")
        assert bets.inner_text().startswith("The first 200 of")
        for name in ("1 deck, hits soft 17", "6 decks, stands on soft 17, surrender", "Pontoon, 8 decks"):
            assert name in bets.inner_text()


@pytest.mark.slow
def test_a_chart_drawn_for_paper_keeps_its_last_row(browser, whole_book):
    with opened(browser, whole_book) as page:
        page.emulate_media(media="print")
        page.evaluate("location.hash = 'blackjack'")
        page.get_by_role("heading", name="Blackjack", exact=True, level=1).wait_for()
        chart = charts(page).first.locator("svg")
        frame, last = chart.bounding_box(), chart.get_by_text("Pair A", exact=True).bounding_box()
        assert last["y"] + last["height"] <= frame["y"] + frame["height"]


@pytest.mark.slow
def test_selectors_change_the_figures_in_a_tooltip(browser, whole_book):
    assert whole_book.stat().st_size < 5_000_000
    with opened(browser, whole_book) as page:
        figure = show(page, "Hi-lo").first
        ace = figure.locator("svg .role-mark path[aria-label]").first
        assert "2.1538%" in tooltip_of(page, ace)
        page.goto(f"{page.url}?rounding=Rounded+once&rtp=0.95")
        show(page, "Hi-lo")
        # 13 / 12 × 0.95 = 1.029166...
        assert "1.0291" in tooltip_of(page, ace)


@pytest.mark.slow
def test_ruin_that_a_double_rounds_to_one_is_not_shown_as_certain(browser, whole_book):
    """Limbo at ×1.01 doubles 100 units if it wins 10,000 times running."""
    with opened(browser, whole_book) as page:
        table = open_table(show(page, "Risk").first)
        assert ">99.9999999%" in table.get_by_role("row").filter(has_text="×1.01 ").inner_text()
        assert "100.0000%" not in table.inner_text()


@pytest.mark.slow
def test_the_risk_charts_follow_one_bet_and_say_how_long_it_plays(browser, whole_book):
    with opened(browser, whole_book) as page:
        ruin, spread = show(page, "Risk").all()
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
    with opened(browser, oddsdb.report("book.html")) as page:
        figure = show(page, "Stakes").first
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


def test_refusals(cli, small):
    assert cli("report", "--out", small).refused(".html")
    assert cli("report", "--db", "none.duckdb").refused("oddsdb build")
