"""A PAR sheet says which game it is about, in words, to a reader who has nothing else."""

import re
import shutil
import subprocess
from math import comb
from pathlib import Path

import openpyxl
import pytest
from pypdfium2 import PdfDocument

import oddsdb
from support.browser import visited
from support.tools import require

pytestmark = pytest.mark.slow

SLOT = """
    name = "Twin"
    rows = 1
    pays_per = "total bet"
    reels = [["BAR", "Red Seven", "WILD", "-"], ["BAR", "Red Seven", "Gift", "-"]]
    wilds = { wild = "bar" }
    groups = { "Any Prize" = ["BAR", "red seven"] }
    pays = { Bar = { 2 = 2 }, "Any Prize" = { 2 = 1 } }
    bonuses.MegaWheel = { symbol = "gift", count = 1, prizes = "1 2" }
"""


@pytest.fixture(params=["html", "xlsx"])
def lines_of(request):
    """Prices bets, and gives each row or paragraph of their sheet with its cells parted by tabs."""

    def read(bets, **options):
        oddsdb.price(bets, par=(path := Path(f"par.{request.param}").absolute()), **options)
        if request.param == "xlsx":
            rows = (row for sheet in openpyxl.load_workbook(path) for row in sheet.values)
            return "\n".join("\t".join(str(cell) for cell in row if cell is not None) for row in rows)
        with visited(request.getfixturevalue("browser"), path, 390) as page:
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            return page.locator("main").inner_text()

    return read


def saved(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def test_blackjack_has_its_rules_and_says_why_it_is_approximate(lines_of, full):
    text = lines_of("blackjack/6d_s17", db=full)
    assert "6 decks" in text and "stands on soft 17" in text
    assert re.search(r"Why approximate\s+Split hands", text)
    assert "Return to player, exact" in text or "Method of return and edge" in text
    assert "Win 8 stakes\t" in text and "Lose 1 stake\t" in text


def test_keno_names_its_draw_and_a_tiny_chance_leaves_the_other_odds_plain():
    file = saved("k.csv", "picks,hits,multiplier\n20,5,3\n20,20,1000\n")
    for name in ("par.html", "par.xlsx"):
        oddsdb.price(file, keno="20/80", par=name)
    one_in = comb(80, 20) / (comb(20, 5) * comb(60, 15))
    page = Path("par.html").read_text("utf-8")
    assert "20 of 80" in page and re.search(rf">Catch 5<.*>{one_in:.2f}<", page) and "catch_" not in page
    book = openpyxl.load_workbook("par.xlsx")
    assert "20 of 80" in book["Summary"]["A2"].value
    rows = {row[1].value: (row[5].number_format, row[-1].value) for row in book["Prizes"].rows}
    assert (rows["Catch 5"], rows["Catch 20"]) == (("#,##0.00", "catch_5"), ("0.00000E+00", "catch_20"))
    assert re.search(rf">Catch 5<.*>{100 / one_in:.10f}%<", page)
    assert book["Summary"].print_area.endswith("$A$1:$J$4") and book["Summary"]["J3"].value == "Method"
    assert any("The top prize of ×1,000 is rarer" in str(row[1].value) for row in book["Notes"].rows)
    assert [cell.value for cell in book["Prizes"][3]][8:10] == ["Method", "Flag"]


def test_a_number_in_a_users_name_is_not_taken_for_its_prize():
    oddsdb.price(
        saved("own.csv", "outcome,probability,multiplier\nwin_3,0.1,9\nlose,0.9,0\n"), par="par.html"
    )
    assert ">win_3<" in Path("par.html").read_text("utf-8")


def test_set_is_named_and_only_a_return_over_100_percent_is_flagged(lines_of):
    text = lines_of(["coin/fair", "roulette/european/red"], overrides="roulette.payouts.red=2 to 1")
    assert "--set 'roulette.payouts.red=2 to 1'" in text
    # Summary's column of flags does not print, so Notes repeats them.
    assert text.count("The return is over 100%") == (2 if "Read the Notes sheet" in text else 1)
    assert "In 1 of the 4 bets the return is over 100%" in text or "Returns over 100%: 1." in text


def test_cashback_that_takes_the_return_over_100_percent_is_flagged(lines_of):
    text = lines_of("roulette/european/red", cashback="3%")
    assert f"With it, the return is {36 / 37 + 0.03:.4%}" in text
    assert "With cashback, the return is over 100%" in text


def test_each_bet_states_its_own_terms(lines_of):
    text = lines_of("limbo/0.99/1000.00", stake=[1, 5], max_profit=500)
    for stake in (1, 5):
        assert re.search(rf"\(stake {stake}\)[^%]*?as paid at a stake of {stake},", text)


def test_two_slots_of_one_name_and_their_notes_are_told_apart(lines_of):
    text = lines_of([saved("old.toml", SLOT), saved("new.toml", f"max_win = 2{SLOT}")])
    assert re.search(r"Twin \(old\)\t", text) and "Twin (old): One unit" in text
    assert re.findall(r"Twin \((\w+)\): [^\n]*max_win", text) == ["new"]


def test_symbols_groups_and_bonuses_are_spelled_as_in_the_file(lines_of):
    text = lines_of(saved("slot.toml", SLOT))
    assert "2 reels, 1 row and 1 line." in text
    assert "The group Any Prize is any mix of BAR, Red Seven." in text
    assert "MegaWheel\t1 Gift in the window" in text and "\nblank\t" in text
    assert not re.findall(r"\b(?:bar|red_seven|any_prize|megawheel|gift)\b", text)


def test_a_users_words_for_outcomes_stay_as_written(lines_of):
    text = lines_of(saved("own.csv", "outcome,weight,multiplier\nMEGA_win,1,5\nsmall,2,1\nlose,7,0\n"))
    assert all(f"{name}\t" in text for name in ("MEGA_win", "small", "lose"))


def test_a_long_table_is_whole_in_the_workbook_and_short_on_paper(tmp_path):
    prizes = "".join(f"1,{n}\n" for n in range(1, 301))
    oddsdb.price(
        saved("many.csv", f"weight,multiplier\n45000,0\n{prizes}"), max_multiplier=200, par="par.xlsx"
    )
    book = openpyxl.load_workbook("par.xlsx")
    assert book["Prizes"].max_row == 3 + 301
    grouped = list(book["Grouped prizes"].values)[3:]
    assert grouped[0][1] == "101 outcomes, ×200" and sum(row[4] for row in grouped) == pytest.approx(1)
    office = require(shutil.which("soffice"), "LibreOffice", "install libreoffice-calc")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        [office, profile, "--headless", "--convert-to", "pdf", "par.xlsx"], check=True, timeout=120
    )
    pages = [page.get_textpage().get_text_range() for page in PdfDocument("par.pdf")]
    assert len(pages) <= len(book.sheetnames) + 1
    assert any("301 rows" in " ".join(page.split()) for page in pages)
