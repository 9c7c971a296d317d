"""Touch, keyboard, links, downloads and print, on pages whose every figure is written here."""

from fractions import Fraction as F

import pypdfium2
import pytest

import oddsdb
from support.browser import charts, downloaded_rows, open_table, opened, show, tooltip_of
from support.toys import game_module, toy_bet, toy_game

pytestmark = pytest.mark.slow

URNS = '''
from fractions import Fraction
from oddsdb import Bet, Game, Outcome
from oddsdb.core.charts import Chart, Page, Selector
from oddsdb.equipment.charts.style import tip

GAME = Game(name="urns", summary="Urns", bets=lambda _: [Bet("urns/x", "x", (Outcome("push", Fraction(1), 0),))])
PAGE = Page(5, "Urns, old & new?", "Draws.")
ROWS = """select urn, balls, draw, chance::double / balls as chance
    from (values ('small_urn'), ('large_urn')) as urns(urn), (values (1), (3), (70)) as sizes(balls),
        (values ('red_or_black', 0.999999999), ('=1+1', 0.000000002), ('green', 0.25)) as draws(draw, chance)
    where urn = 'small_urn' or balls > 1
    order by urn desc, balls, draw desc"""
URN, BALLS = Selector("urn", "Urn"), Selector("balls", "Balls", is_slider=True)

def bars(base):
    return base.transform_calculate(miss="1 - datum.chance").mark_bar().encode(
        x="chance:Q", y={"field": "draw", "type": "nominal", "sort": None},
        tooltip=[tip("draw", "Draw"), tip("chance", "Chance", ".2%"), tip("miss", "Miss", ".1%")])

CHARTS = (
    Chart(PAGE, "First draw", "One.", ROWS, bars, (URN, BALLS)),
    Chart(PAGE, "Second draw", "Two.", ROWS, bars, (URN, BALLS), height=900),
    Chart(PAGE, "Other urns", "Three.", "select unnest(['jar', 'hat']) as urn, 0.5 as chance",
        lambda base: base.mark_bar().encode(x="chance:Q"), (URN,)),
)
'''
TITLE, ANCHOR = "Urns, old & new?", "#urns%2C-old-%26-new%3F"


@pytest.fixture(scope="module")
def urns(tmp_path_factory):
    folder = tmp_path_factory.mktemp("urns")
    with pytest.MonkeyPatch.context() as patch, game_module("urns", URNS):
        patch.chdir(folder)
        oddsdb.build("urns")
        return oddsdb.report(folder / "book.html")


def settings(page):
    return charts(page).locator(".settings").all_text_contents()


def column(table, place):
    return table.locator(f"td:nth-child({place})").all_inner_texts()


def test_a_tap_on_or_beside_a_mark_shows_its_figures(browser, urns):
    with opened(browser, urns, 390, has_touch=True, is_mobile=True) as page:
        assert not page.get_by_role("navigation").is_visible()
        figure = show(page, TITLE).first
        bars = figure.locator(".role-mark path")
        bars.nth(1).tap()
        assert figure.locator(".readout dd").all_inner_texts() == ["Green", "25.00%", "75.0%"]
        hairline = bars.last.bounding_box()
        page.touchscreen.tap(hairline["x"] + 15, hairline["y"] + hairline["height"] / 2)
        assert figure.locator(".readout dd").all_inner_texts() == ["=1+1", "0.0000002%", "99.9999998%"]


def test_the_keyboard_reaches_sliders_marks_and_the_table(browser, urns):
    with opened(browser, urns, fragment=ANCHOR) as page:
        figure = charts(page).first
        figure.get_by_label("Urn").focus()
        for key in ("Tab", "End"):
            page.keyboard.press(key)
        assert figure.get_by_role("slider").get_attribute("aria-valuetext") == "70"
        charts(page)
        for key in ("Tab", "ArrowRight", "ArrowRight"):
            page.keyboard.press(key)
        assert figure.locator(".readout dd").all_inner_texts()[:2] == ["Green", f"{0.25 / 70:.2%}"]
        for key in ("Tab", "Enter"):
            page.keyboard.press(key)
        figure.get_by_role("table").wait_for()
        for key in ("Tab", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        assert figure.locator("[aria-sort=ascending]").inner_text() == "Chance"
        assert column(figure, 1) == ["=1+1", "Green", "Red or black"]
        page.keyboard.press("Enter")
        assert column(figure, 1) == ["Red or black", "Green", "=1+1"]


def test_no_chance_is_rounded_to_nothing_or_to_certainty(browser, urns):
    with opened(browser, urns, fragment=ANCHOR) as page:
        figure = charts(page).first
        assert column(open_table(figure), 2) == ["99.9999999%", "25.00%", "0.0000002%"]
        tooltip = tooltip_of(page, figure.locator(".role-mark path").first)
        assert all(text in tooltip for text in ("Red or black", "99.9999999%", "0.0000001%"))
        assert page.evaluate("[0, 1].map(chance => book.format.chance(chance))") == ["0%", "100%"]


def test_the_csv_has_the_chosen_rows_with_every_digit_and_no_formula(browser, urns):
    with opened(browser, urns, fragment=f"{ANCHOR}?urn=large_urn") as page:
        open_table(charts(page).first)
        rows = downloaded_rows(charts(page).first)
        assert column(open_table(charts(page).last), 2) == ["0.5"]
    assert [row["Draw"] for row in rows] == ["Red or black", "Green", "'=1+1"]
    assert {(row["Urn"], row["Balls"]) for row in rows} == {("Large urn", "3")}
    assert (float(rows[1]["Chance"]), float(rows[1]["Miss"])) == (0.25 / 3, 1 - 0.25 / 3)


def test_a_choice_is_shared_and_outlives_a_reload_until_the_back_button(browser, urns):
    with opened(browser, urns, fragment=f"{ANCHOR}?balls=1") as page:
        before = settings(page)
        charts(page).last.get_by_label("Urn", exact=True).select_option(label="Hat")
        charts(page).nth(1).get_by_label("Urn").select_option(label="Large urn")
        after = ["Urn: Large urn · Balls: 3"] * 2 + ["Urn: Hat"]
        assert settings(page) == after
        assert page.url.endswith("?urn_2=hat&urn=large_urn")
        page.reload()
        assert settings(page) == after
        show(page, "Overview")
        show(page, TITLE)
        assert settings(page) == after
        for _ in range(4):
            page.go_back()
        page.wait_for_function("document.querySelector('section:not([hidden]) output').textContent == 1")
        assert settings(page) == before


@pytest.mark.parametrize(
    ("fragment", "heading", "notice"),
    [
        ("#urns,-old-&-new%3F", TITLE, ""),
        (f"{ANCHOR}?urn=<b>vase", TITLE, "“<b>vase” as Urn"),
        (f"{ANCHOR}?balls=%", TITLE, "“%” as Balls"),
        ("#nowhere", "Overview", "no page “nowhere”"),
    ],
)
def test_a_link_opens_its_page_and_says_what_the_book_lacks(browser, urns, fragment, heading, notice):
    with opened(browser, urns, fragment=fragment) as page:
        assert page.get_by_role("heading", level=1).inner_text() == heading
        said = page.locator("section:not([hidden]) .notices").inner_text()
        assert notice in said if notice else not said


def test_paper_has_each_chart_with_its_heading_and_settings_and_no_navigation(browser, urns):
    with opened(browser, urns, fragment=f"{ANCHOR}?urn=large_urn&balls=70") as page:
        charts(page)
        sheets = [sheet.get_textpage() for sheet in pypdfium2.PdfDocument(page.pdf(format="A4"))]
        page.emulate_media(media="print")
        for figure in charts(page).all():
            frame, chart = figure.bounding_box(), figure.locator("svg").bounding_box()
            assert chart["x"] + chart["width"] <= frame["x"] + frame["width"]
    texts = [sheet.get_text_range() for sheet in sheets]
    for heading in ("First draw", "Second draw"):
        (text,) = (text for text in texts if heading in text)
        assert "Urn: Large urn · Balls: 70" in text
        assert "Red or black" in text
    assert not any(word in text for text in texts for word in ("Overview", "SQL", "Table and CSV"))


def test_a_game_without_charts_gets_a_page(browser):
    with toy_game([toy_bet("long", {2: F(1, 4), -1: F(3, 4)}), toy_bet("even", {1: F(1, 2), -1: F(1, 2)})]):
        oddsdb.build("toy")
        path = oddsdb.report("book.html")
    with opened(browser, path, fragment="#toy?bet=long") as page:
        costs, pays = charts(page).all()
        assert "even · fair, no edge" in costs.locator("svg").text_content()
        assert column(open_table(costs), 2) == ["0.0000%", "25.0000%"]
        assert column(open_table(pays), 1) == ["×3", "×0"]
        assert column(open_table(pays), 2) == ["25%", "75%"]
