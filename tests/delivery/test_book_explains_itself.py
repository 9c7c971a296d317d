"""What a reader with only the odds book is told, on screen, on paper and in its downloads."""

import csv
import re
from fractions import Fraction as F
from itertools import pairwise
from math import comb
from pathlib import Path

import pypdfium2
import pytest

import oddsdb
from oddsdb.core.sqltext import literal
from support.browser import charts, downloaded, downloaded_rows, open_table, opened, show, widget

pytestmark = pytest.mark.slow

ONE_DECK = "#blackjack?rules=Blackjack%3A+1+deck%2C+H17"


@pytest.fixture(scope="module")
def page(browser, whole_book):
    with opened(browser, whole_book, fragment=ONE_DECK, accept_downloads=True) as page:
        yield page


def printed(page, paper="Letter"):
    sheets = pypdfium2.PdfDocument(page.pdf(format=paper))
    return [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in sheets]


def test_the_strategy_chart_prints_with_its_title_rules_and_key_and_in_five_greys(page):
    page.evaluate("hash => { location.hash = hash; }", ONE_DECK)
    strategy, rule_sets, *_ = charts(page).all()
    first = printed(page)[0]
    for text in ("Blackjack", "Basic strategy", "no double after split", "P split", "R surrender", "Pair A"):
        assert text in first
    fills = strategy.locator(".role-legend-symbol path").evaluate_all(
        "keys => keys.map(key => key.getAttribute('fill'))"
    )
    greys = sorted(0.3 * r + 0.59 * g + 0.11 * b for r, g, b in (bytes.fromhex(fill[1:]) for fill in fills))
    assert len(greys) == 5 and min(b - a for a, b in pairwise(greys)) > 35
    assert "no double after split" in rule_sets.locator("p", has_text="1 deck, H17 6:5").inner_text()
    methods = open_table(rule_sets).locator("td:last-child").all_inner_texts()
    assert set(methods) == {"Exact", "Exact edge, approximate swings"}


@pytest.mark.parametrize("title", ["Hi-lo", "Limbo"])
def test_each_of_many_lines_has_a_symbol_of_its_own(page, title):
    keys = show(page, title).last.locator(".role-legend-symbol path")
    shapes = keys.evaluate_all("keys => keys.map(key => key.getAttribute('d'))")
    assert len(set(shapes)) == len(shapes) > 5


def test_an_open_bet_and_a_session_have_their_rules(page):
    for name in ("session", "overview"):
        assert (
            "no double after split"
            in widget(page, name, bet="blackjack/1d_h17").locator(".rules").inner_text()
        )
    assert "Exact edge" in page.locator(".open-bet dl").inner_text()


def test_a_long_run_prints_whole_and_its_chance_is_in_words(page):
    calls = ", ".join(["7 higher", "K same"] * 30 + ["2 lower"])
    assert "less than once in a billion trillion times" in widget(page, "hi-lo", calls=calls).inner_text()
    assert calls in printed(page)[0]
    said = widget(page, "hi-lo", calls=", ".join(["K same"] * 6)).inner_text()
    assert f"once in {13**6 / 1e6:.3f} million times" in said


def test_the_longest_odds_are_in_words(page):
    widget(page, "keno", picks=20)
    catches = charts(page).first
    odds = f"1 in {comb(80, 20) / 1e18:.3f} quintillion"
    assert odds in catches.locator("svg").text_content() and odds in open_table(catches).inner_text()
    assert not re.search(r"\de[+-]\d", catches.inner_text())


def test_fractions_sort_as_numbers(page):
    table = open_table(show(page, "Dice").last)
    table.get_by_role("button", name="As a fraction").click()
    ways = sorted(6 - abs(7 - total) for total in range(2, 13))
    assert table.locator("td:nth-child(3)").all_inner_texts() == [str(F(each, 36)) for each in ways]


def test_equity_is_downloaded_with_every_digit(page, rows):
    widget(page, "poker", opponent="AKs")
    figure = charts(page).filter(has_text="Equity before the flop")
    open_table(figure)
    stored = rows("select hero, equity from poker_matchups where villain = 'AKs'")
    assert {row["Hand"]: float(row["Equity"]) for row in downloaded_rows(figure)} == {
        row["hero"]: row["equity"] for row in stored
    }


def test_each_download_has_a_name_of_its_own(page):
    long_run = "7 higher, " * 20
    asked = [
        ("session", {}),
        ("limbo", {}),
        ("limbo", {"target": 3}),
        ("hi-lo", {"calls": f"{long_run}K same"}),
        ("hi-lo", {"calls": f"{long_run}A same"}),
    ]
    names = [
        downloaded(widget(page, name, **inputs).locator(".figures")).suggested_filename
        for name, inputs in asked
    ]
    assert len(set(names)) == len(asked)
    assert downloaded_rows(widget(page, "limbo").locator(".figures"))[0]["RTP"] == "0.99"
    assert all(
        name.startswith(where) and len(name) < 140 for name, (where, _) in zip(names, asked, strict=True)
    )


def test_downloads_guard_text_as_the_sheets_do(page, full):
    texts = [
        "9/6",
        "1/6",
        "3:2",
        "00",
        "-3/100",
        "May 5",
        "TRUE",
        "×6.00",
        "<0.01%",
        "AKs",
        "=1+1",
        "-x",
        "-",
    ]
    texts += ['8 to "1"', "Mo 3", "€5", "#N/A", " @x", "9" * 300]
    page.evaluate(
        """texts => document.querySelector('section:not([hidden])').append(Object.assign(
            book.table([{ field: 'text', title: '1/2', format: String }], texts.map(text => ({ text }))),
            { id: 'texts' }))""",
        texts,
    )
    ours = Path(downloaded(page.locator("#texts")).path())
    query = f'select unnest([{", ".join(map(literal, texts))}]) as "1/2"'
    theirs = oddsdb.export(query=query, name="texts", locale="de", db=full, out="sheets")[0]
    assert ours.read_text("utf-8").startswith("\ufeff")
    in_book, in_sheet = (
        list(csv.reader(path.read_text("utf-8-sig").splitlines())) for path in (ours, theirs)
    )
    assert in_book == in_sheet and in_book[1] == ['="9/6"']


def test_the_houses_cards_have_their_rules_and_download_every_digit(browser, harbour):
    with opened(browser, oddsdb.report("book.html", house=True, db=harbour), fragment="#skirmish") as page:
        assert "fresh shoe of 6 decks" in widget(page, "skirmish").first.locator(".rules").first.inner_text()
        row = downloaded_rows(widget(page, "skirmish").first)[0]
        assert "fresh shoe of 6 decks" in row["Rules"] and "At a stake of 5" in row["Terms"]
        games = {row["Game"]: row for row in downloaded_rows(widget(page, "house"))}
    ring = games["'=Ring <b>{1}</b> o'clock"]
    edge = F(3, 4) * F(2, 38) + F(1, 4) * F(1, 37)
    assert float(ring["Highest house edge"]) == pytest.approx(edge, abs=1e-12)
    assert float(ring["Lowest return"]) == pytest.approx(1 - edge, abs=1e-12)
