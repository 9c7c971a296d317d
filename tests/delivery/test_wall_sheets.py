import csv
from itertools import product
from pathlib import Path

import pytest
from openpyxl import load_workbook

import oddsdb


@pytest.fixture(scope="module")
def sheets(full, tmp_path_factory):
    names = "hilo_price_card limbo_chart poker_frequencies starting_hand_grid bet_card blackjack_strategy"
    folder = tmp_path_factory.mktemp("walls")
    oddsdb.export([f"wall_{name}" for name in names.split()], out=folder, db=full)
    return folder


def card(name, folder, file=""):
    with Path(folder, f"{name}{file}.csv").open(newline="", encoding="utf-8") as sheet:
        return {next(iter(row.values())): row for row in csv.DictReader(sheet)}


def test_the_price_card_of_a_setting(sheets):
    """A Same call wins 1 in 13, and pays 13 × 0.99."""
    rows = card("wall_hilo_price_card", sheets, "_rtp_99_rounding_per_call")
    assert list(rows) == ["A", *map(str, range(2, 11)), "J", "Q", "K"]
    assert [rows["K"][f"Same {what}"] for what in ("pays", "chance", "edge")] == ["12.87", "7.69%", "1.00%"]
    assert rows["K"]["Higher or same pays"] == rows["7"]["Same pays"] == ""
    assert len(list(sheets.glob("wall_hilo*.csv"))) == 6 * 2


def test_the_limbo_chart(sheets):
    rows = card("wall_limbo_chart", sheets, "_rtp_99")
    assert (len(rows), rows["1.98"]["Chance to win"], rows["10.00"]["One in"]) == (13, "50.0000%", "10.10")


def test_poker_frequencies(sheets):
    row = card("wall_poker_frequencies", sheets)["Full house"]
    assert (row["Five card hands"], row["Seven card hands"]) == (str(13 * 4 * 12 * 6), "3473184")


def test_the_grid_has_suited_hands_above_the_pairs(sheets):
    rows, ranks = card("wall_starting_hand_grid", sheets), "AKQJT98765432"
    assert list(rows) == list(rows["A"])[1:] == list(ranks)
    for (i, down), (j, across) in product(enumerate(ranks), repeat=2):
        hand = f"{down}{across}s (4)" if i < j else f"{across}{down}o (12)" if i > j else f"{down}{down} (6)"
        assert rows[down][across] == hand


def test_an_unknown_sheet_is_refused(cli, tiny):
    assert cli("export", "wall_limbo").refused("wall_limbo_chart")


def test_a_bet_card_has_the_tables_payout_and_calls_an_exact_edge_exact(sheets):
    assert card("wall_bet_card", sheets, "_baccarat")["Baccarat: tie (8 decks)"]["Pays"] == "8 to 1"
    with Path(sheets, "wall_bet_card_blackjack.csv").open(encoding="utf-8") as sheet:
        rows = {row["Bet"].removeprefix("Blackjack: "): row for row in csv.DictReader(sheet)}
    assert (rows["6d H17"]["Pays"], rows["6d H17 6:5"]["Pays"]) == ("3 to 2", "6 to 5")
    assert rows["6d H17"]["Method"] == "edge exact; chance and deviation approximate"
    assert rows["infinite S17"]["Method"] == "exact"
    assert not Path(sheets, "wall_bet_card_limbo.csv").exists()


def test_a_strategy_chart_explains_itself(sheets):
    rows = card("wall_blackjack_strategy", sheets, "_6d_h17_surrender")
    title, rules, edge, *legend = (row["About this card"] for row in rows.values())
    assert title == "Basic strategy: Blackjack, 6d H17 surrender"
    assert "6 decks; dealer hits soft 17; blackjack pays 3 to 2" in rules
    assert edge.endswith("(exact).")
    assert "Ds = Double if allowed, otherwise stand" in legend
    cells = [("pair 5", "6"), ("soft 18", "6"), ("hard 16", "A"), ("hard 17", "A"), ("pair 8", "A")]
    assert [rows[hand][upcard] for hand, upcard in cells] == ["Dh", "Ds", "Rh", "Rs", "Rp"]


def test_a_strategy_chart_explains_only_the_signs_that_it_uses(sheets):
    rows = card("wall_blackjack_strategy", sheets, "_infinite_s17").values()
    legend = {row["About this card"].split(" = ")[0] for row in rows if " = " in row["About this card"]}
    assert legend == {row[upcard] for row in rows for upcard in "23456789TA"}


def own_sheet(header):
    Path("sheets").mkdir(exist_ok=True)
    Path("oddsdb.toml").write_text('[project]\nsheets = ["sheets"]')
    Path("sheets/long.sql").write_text(f"{header}\nselect 'Hall' as room, n, 'H' as play from range(90) t(n)")


def test_every_printed_page_of_a_users_sheet_has_its_terms_and_legend(tiny):
    own_sheet("-- terms: =Played in the {room}\n-- legend: H = Hit\n-- show: play, n")
    (file,) = oddsdb.export(["wall_long"], to="xlsx")
    sheet = load_workbook(file)["Long"]
    rows, pages = [row[:2] for row in sheet.values], len(sheet.row_breaks.brk) + 1
    assert pages > 1
    for row in (("=Played in the Hall", None), ("Play", "N"), ("H = Hit.", None)):
        assert rows.count(row) == pages
    assert [n for _, n in rows if isinstance(n, int)] == list(range(90))
    oddsdb.export(["wall_long"], out="out")
    assert card("wall_long", "out")["1"]["About this card"] == "'=Played in the Hall"


def test_a_wrong_header_is_refused(cli, tiny):
    for header, word in (("-- terms: {rom}", "rom"), ("-- show: paly", "paly"), ("-- legend: H", "H = Hit")):
        own_sheet(header)
        assert cli("export", "wall_long").refused("sheets/long.sql", word)


@pytest.mark.slow
def test_only_what_is_impossible_or_certain_reads_0_or_100_per_cent(tiny):
    chances = "select unnest([0, 1e-9, 0.25, 1 - 1e-9, 1]::double[]) as win_probability"
    Path("mine").mkdir()
    Path("mine/ends.sql").write_text(f"-- format: win_probability = 0.00%\n{chances}")
    Path("oddsdb.toml").write_text('[project]\nsheets = ["mine"]\n')

    def last_five(path):
        return Path(path).read_text().splitlines()[-5:]

    def formats(path, sheet):
        cells = load_workbook(path)[sheet]["A"]
        return [cell.number_format for cell in cells if isinstance(cell.value, int | float)]

    oddsdb.export(["wall_ends"], out="plain")
    assert last_five("plain/wall_ends.csv") == ["0.00%", "0.00%", "25.00%", "100.00%", "100.00%"]
    oddsdb.export(out="tidy", tidy=True, featured=True)
    assert last_five("tidy/cards/wall_ends.csv") == ["0.00%", "<0.01%", "25.00%", ">99.99%", "100.00%"]
    assert formats("tidy/odds.xlsx", "Ends") == ["0.00%", '"<0.01%"', "0.00%", '">99.99%"', "0.00%"]
    oddsdb.export(query=chances, to="xlsx", out="query.xlsx")
    assert [each == '">99.9999%"' for each in formats("query.xlsx", "query")] == [0, 0, 0, 1, 0]
