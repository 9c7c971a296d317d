"""A reader who has only a card can open it, find it, read it on a wall and tell what it assumes."""

import csv
import re
import resource
import shutil
import subprocess
from itertools import combinations, pairwise
from pathlib import Path

import pypdfium2
import pytest
from openpyxl import load_workbook

import oddsdb
from support.tools import require, run_oddsdb

NAMES = ["wall_bet_card", "wall_blackjack_strategy", "wall_hilo_price_card"]
GAMES = ["baccarat", "blackjack", "craps", "hilo"]
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def file(full, made_once):
    return made_once(
        "cards/cards.xlsx", lambda path: oddsdb.export(NAMES, game=GAMES, to="xlsx", out=path, db=full)
    )


@pytest.fixture(scope="module")
def cards(file):
    return load_workbook(file)


def text_of(sheet):
    return " ".join(str(value) for row in sheet.values for value in row if value)


@slow
def test_the_contents_link_to_a_hilo_card_that_explains_its_rounding_and_ties(cards):
    links = {row[2].value: row[0].hyperlink for row in cards["Contents"].iter_rows(min_row=3)}
    for rounding, other in (("per call", "once"), ("once", "per call")):
        title = f"Hi-lo price card: RTP 97%, rounding {rounding}"
        sheet = cards[links[title].location.split("'")[1]]
        text = text_of(sheet).lower()
        assert sheet["A1"].value == title
        assert f"{rounding} means" in text and f"{other} means" not in text
        assert "on an ace or a king, a tie loses" in text


@slow
def test_a_note_is_on_the_page_of_each_bet_that_it_holds_for(cards):
    sheet = cards["Blackjack bets"]
    rows, ends = list(sheet.values), [0, *(brk.id for brk in sheet.row_breaks.brk), sheet.max_row]
    rules = {}
    for start, end in pairwise(ends):
        notes = dict(re.findall(r"\[(\d+)] ([^[]+)", " ".join(row[0] or "" for row in rows[start:end])))
        for row in rows[start:end]:
            if isinstance(row[2], float):
                rules[row[0]] = " ".join(notes[mark] for mark in row[6].split(","))
    assert "no double after split" in rules["1d H17"] and "edge exact" in rules["1d H17"]
    assert "; double after split" in rules["6d H17"]
    assert "Method: exact." in rules["infinite S17"]


@slow
def test_the_main_plays_of_a_chart_differ_in_black_and_white(cards):
    def grey(cell):
        red, green, blue = bytes.fromhex(cell.fill.fgColor.rgb[2:])
        return 0.299 * red + 0.587 * green + 0.114 * blue

    cells = (cell for row in cards["Blackjack 6d H17 surrender"].iter_rows(min_col=2) for cell in row)
    greys = {cell.value: grey(cell) for cell in cells if cell.value in ("H", "S", "Dh", "P", "Rh")}
    assert len(greys) == 5 and min(greys.values()) > 125
    assert all(abs(one - other) > 20 for one, other in combinations(greys.values(), 2))


@slow
@pytest.mark.parametrize("paper", [pytest.param(9, id="A4"), pytest.param(1, id="Letter")])
def test_cards_print_in_large_type_that_fills_the_page(file, paper):
    """LibreOffice prints them, and the letters are measured in its PDF."""
    office = require(shutil.which("soffice"), "LibreOffice", "install libreoffice-calc")
    workbook, wanted = load_workbook(file), ("Baccarat bets", "Craps bets", "Blackjack 6d H17")
    for sheet in workbook.worksheets:
        sheet.page_setup.paperSize = paper
        if sheet.title not in wanted:
            workbook.remove(sheet)
    workbook.save("cards.xlsx")
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    command = [office, profile, "--headless", "--convert-to", "pdf", "cards.xlsx"]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    pages = list(pypdfium2.PdfDocument("cards.pdf"))
    assert len(pages) == sum(len(sheet.row_breaks.brk) + 1 for sheet in workbook)
    for page in pages:
        text = page.get_textpage()
        words = text.get_text_range()
        assert words.startswith(("Bet card", "Basic strategy")) and "###" not in words
        in_table = words.index("hard 16" if "strategy" in words else " to 1")
        assert pypdfium2.raw.FPDFText_GetFontSize(text.raw, in_table + 1) >= 11
        lowest = min(text.get_rect(n)[1] for n in range(text.count_rects()))
        assert lowest < 0.2 * page.get_height()


def test_rules_are_for_people_and_leave_plain_csv_as_it_is(tiny):
    Path("sheets").mkdir()
    Path("oddsdb.toml").write_text('[project]\nsheets = ["sheets"]')
    Path("sheets/hall.sql").write_text(
        "-- rules: Played in the {room}.\n-- bets: id\n-- notes: dealer\n-- tab: {room}\n"
        "select 'attic' as room, 'coin/toss' as id, unnest(['9/6', '×6.00']) as pays, unnest(['A', 'B']) as dealer"
    )
    oddsdb.export(["wall_hall"], out="plain")
    assert Path("plain/wall_hall.csv").read_text("utf-8") == "Pays,Dealer\n9/6,A\n×6.00,B\n"
    (workbook,) = oddsdb.export(["wall_hall"], to="xlsx")
    assert text_of(load_workbook(workbook)["attic"]).endswith(
        "Pays Note 9/6 1 ×6.00 2 Played in the attic. [1] Dealer: A. [2] Dealer: B."
    )


@slow
def test_the_folder_for_people_is_written_for_excel_and_has_the_rules(harbour):
    files = oddsdb.export(tidy=True, house=True, out="out", db=harbour)
    texts = {file.name: file.read_text("utf-8") for file in files if file.suffix == ".csv"}
    assert all(text.startswith("\ufeff") for text in texts.values())
    above, _ = texts["skirmish.csv"].split("\nResult,")
    assert "fresh shoe of 6 decks" in above
    (ring,) = (text for name, text in texts.items() if name.startswith("ring"))
    *_, american, european = csv.reader(ring.splitlines())
    assert "38 pockets" in american[-1] and "37 pockets" in european[-1]


@slow
def test_a_row_of_a_csv_card_has_its_bets_rules_word_for_word(harbour):
    oddsdb.export(tidy=True, game="craps", out="out", db=harbour)
    card = Path("out/cards/bet_card/wall_bet_card_craps.csv").read_text("utf-8")
    on_card = {row[0]: row[-1] for row in csv.reader(card.splitlines()) if row[0].startswith("Craps: ")}
    with Path("out/tables/bets/featured_bets.csv").open(encoding="utf-8-sig") as bets:
        assert on_card == {bet["bet_name"]: bet["rules"] for bet in csv.DictReader(bets)}


@slow
def test_a_users_model_has_the_last_word_on_the_method_of_an_edge(tiny):
    Path("models").mkdir()
    Path("oddsdb.toml").write_text('[project]\nmodels = ["models"]')
    Path("models/mine.sql").write_text("select 'coin/toss' as bet_id, 'simulated' as house_edge_method")
    oddsdb.build(["coin"])
    oddsdb.export(["wall_bet_card"], out="out")
    assert "edge simulated;" in Path("out/wall_bet_card_coin.csv").read_text("utf-8")


@slow
def test_many_cards_need_few_open_files(tiny):
    Path("sheets").mkdir()
    Path("oddsdb.toml").write_text('[project]\nsheets = ["sheets"]')
    Path("sheets/many.sql").write_text(
        "-- split: card\nselect range as card, range as n from range(80) order by 1"
    )
    result = run_oddsdb(
        "export",
        "wall_many",
        "--to",
        "xlsx",
        "--out",
        "many.xlsx",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (50, 50)),
    )
    assert result.returncode == 0, result.stderr
    assert load_workbook("many.xlsx", read_only=True).sheetnames[1:] == [f"Many {n}" for n in range(80)]


def test_long_text_gets_a_column_wide_enough_to_show_it(tiny):
    """Set a word to a line it would allow larger type, but no row is that tall."""
    Path("sheets").mkdir()
    Path("oddsdb.toml").write_text('[project]\nsheets = ["sheets"]')
    Path("sheets/long.sql").write_text(
        "select repeat('W', 90) as a, repeat('x', 35) as b, repeat('word ', 120) as c"
    )
    sheet = load_workbook(oddsdb.export(["wall_long"], to="xlsx")[0])["Long"]
    assert sheet.column_dimensions["C"].width > 20
