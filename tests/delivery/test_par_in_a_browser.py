"""PAR sheets on paper, on a phone and by keyboard."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdfium2 import PdfDocument

import oddsdb
from support.browser import visited

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "data" / "examples"
GAMES = {
    "slot_ways_free_spins.toml": {},
    "slot_features.toml": {},
    "wheel.csv": {"bet_column": "risk"},
    "scratch_card.csv": {"rest_loses": True},
}
# Marks are taken out of the flow, so they move nothing.
MARK = """() => {
  const mark = (element, text) => element.insertAdjacentHTML(
    "afterbegin", `<span style="position: absolute; font-size: 4px; white-space: nowrap">${text}</span>`);
  const figures = [...document.querySelectorAll("figure:has(table)")];
  figures.forEach((figure, n) => {
    mark(figure.querySelector("h2, h3"), `@H${n}@`);
    mark(figure.querySelector("tbody td"), `@R${n}@`);
  });
  return figures.length;
}"""


@pytest.fixture(scope="module", params=GAMES)
def sheet(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("par") / "par.html"
    oddsdb.price(EXAMPLES / request.param, par=path, **GAMES[request.param])
    return path


@pytest.fixture
def page(browser, sheet):
    with visited(browser, sheet, 390) as page:
        yield page


def test_on_paper_no_heading_or_footer_stands_alone(page):
    tables = page.evaluate(MARK)
    for height in ("297mm", "279mm", "240mm", "210mm"):
        pdf = PdfDocument(page.pdf(width="210mm", height=height))
        pages = ["".join(each.get_textpage().get_text_range().split()) for each in pdf]
        assert "Computedbyoddsdb" in pages[-1] and "Definitions" in pages[-1], height
        for n in range(tables):
            assert [f"@R{n}@" in text for text in pages if f"@H{n}@" in text] == [True], height


def test_on_paper_no_table_is_cut_off(page):
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 less its margins.
    page.emulate_media(media="print")
    assert page.locator(".wide").evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth)")
    expect(page.locator("nav")).to_be_hidden()


def test_on_a_small_laptop_no_table_is_cut_off(page):
    page.set_viewport_size({"width": 1100, "height": 800})
    assert page.locator(".wide").evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth)")


def test_on_a_phone_only_tables_scroll_sideways(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator(".counts div").evaluate_all(
        "all => all.every(box => box.scrollWidth <= box.clientWidth)"
    )


def test_the_keyboard_skips_the_contents_and_scrolls_every_table(page):
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    for box in page.locator(".wide").all():
        page.keyboard.press("Tab")
        while page.evaluate("document.activeElement.matches('td a')"):
            page.keyboard.press("Tab")
        expect(box).to_be_focused()
        assert box.get_attribute("aria-label")
        if box.evaluate("box => box.scrollWidth > box.clientWidth"):
            page.keyboard.press("ArrowRight")
            expect(box).not_to_have_js_property("scrollLeft", 0)
