"""`export --house`, `report --house`, and the house's games in the usual sheets and book. conftest.py has the house."""

import csv
import re
import shutil
import zipfile
from fractions import Fraction as F
from math import comb, floor, sqrt
from pathlib import Path

import duckdb
import frictionless
import pytest
from openpyxl import load_workbook
from pytest import approx

import oddsdb
from oddsdb.delivery.book import house_pages
from oddsdb.warehouse.plugins.discovery import our_games
from support.browser import assert_accessible, charts, opened, show, titles, widget

RING = "=Ring <b>{1}</b> o'clock"
WITH_CARDS = ["Rocket", "Gems", RING, "Skirmish", "Small skirmish", "Coin"]
RING_EDGE = F(3, 4) * F(2, 38) + F(1, 4) * F(1, 37)


def lines(path):
    with Path(path).open(newline="", encoding="utf-8") as sheet:
        return list(csv.DictReader(sheet))


def about(path):
    return " ".join(row["About this card"] for row in lines(path))


def other_games_in(text, but=()):
    offered = {"limbo", "mines", "roulette", "casino_war", "coin", "own_games", *but}
    games = [found.game for found in our_games() if found.game.name not in offered]
    names = {re.escape(name.lower()) for game in games for name in (game.name, game.label)}
    return re.findall(rf"(?<![a-z])(?:{'|'.join(names)}|limbo/0\.99|coin/fair)(?![a-z])", text.lower())


def text_of(file):
    if file.suffix == ".xlsx":
        with zipfile.ZipFile(file) as archive:
            return " ".join(archive.read(name).decode() for name in archive.namelist())
    if file.suffix == ".parquet":
        notes = duckdb.execute("select decode(value) from parquet_kv_metadata(?)", [str(file)]).fetchall()
        return str(notes + duckdb.execute("from read_parquet(?)", [str(file)]).fetchall())
    return file.read_text("utf-8")


@pytest.fixture(scope="module")
def sheets(harbour, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts")
    oddsdb.export(house=True, out=folder, db=harbour)
    return folder


def test_a_database_without_a_houses_games_is_refused(tiny, cli):
    assert cli("export", "--house").refused("[[house.games]]", "oddsdb build house")
    assert cli("report", "--house").refused("[[house.games]]", "oddsdb build house")
    assert cli("export", "wall_house_card").refused("no rows")
    assert not [file for file in Path("data").iterdir() if not file.name.startswith("odds.duckdb")]


@pytest.mark.slow
def test_each_game_has_a_card_under_its_name_and_a_strategy_if_its_bet_has_one(sheets):
    cards = {"all_games", "rocket", "gems", "ring_b_1_b_oclock", "skirmish", "small_skirmish", "coin"}
    strategies = {"skirmish_strategy", "small_skirmish_strategy"}
    tables = {"house_summary", "house_games", "house_payouts"}
    assert {file.stem for file in sheets.glob("*.csv")} == cards | strategies | tables
    assert [row["Decks"] for row in lines(sheets / "small_skirmish_strategy.csv")] == ["8"]
    report = frictionless.validate(sheets / "datapackage.json")
    assert report.valid, report.flatten(["type", "message"])[:3]


@pytest.mark.slow
def test_a_payout_is_rounded_at_the_games_own_stake(sheets):
    """0.15 × 2.5 is 0.375, which is paid as 0.37. It wins 96% / 2.5 of the time."""
    (row,) = lines(sheets / "rocket.csv")
    assert (row["Pays"], row["Payout"], row["Chance"]) == ("2.466667", "0.37", "38.400000%")
    assert "Return 94.7200% (exact)" in row["About this card"]
    assert "At a stake of 0.15. Payouts are rounded down to 0.01." in row["About this card"]


@pytest.mark.slow
def test_a_payout_is_cut_by_the_games_own_cap(sheets):
    rows = lines(sheets / "gems.csv")
    assert [row["Bet"] for row in rows] == [f"22 of 25 tiles, {n}" for n in ("1 pick", "2 picks", "3 picks")]
    for picks, row in enumerate(rows, 1):
        chance = F(comb(3, picks), comb(25, picks))
        paid = min(F(floor(2 * F("0.97") / chance * 100), 100), 1002)
        assert (F(row["Payout"]), row["Cut by the cap"]) == (paid, "yes" if picks == 3 else "")
        assert row["House edge"] == f"{float(1 - chance * paid / 2):.4%}"
    assert "a profit of at most 1,000.00" in about(sheets / "gems.csv")


@pytest.mark.slow
def test_a_cap_that_cuts_a_game_of_choices_is_said_on_both_its_cards(sheets):
    assert max(float(row["Net in money"]) for row in lines(sheets / "small_skirmish.csv")) == 4
    assert "(approximate). The play was solved without the cap" in about(sheets / "small_skirmish.csv")
    assert "before rounding and caps" in about(sheets / "small_skirmish_strategy.csv")
    assert "before rounding and caps" not in about(sheets / "skirmish_strategy.csv")


@pytest.mark.slow
def test_the_summary_mixes_shares_and_gives_a_range_where_there_are_none(sheets):
    games = {row["name"].lstrip("'"): row for row in lines(sheets / "house_summary.csv")}
    mean_square = F(3, 4) + F(1, 4) * F(35**2 + 36, 37)
    figures = [float(games[RING][name]) for name in ("house_edge", "std_dev", "cost_per_hour")]
    assert figures == approx([RING_EDGE, sqrt(mean_square - RING_EDGE**2), 400 * (RING_EDGE + F(1, 100))])
    assert (games["Gems"]["house_edge"], games["Gems"]["bet_count"]) == ("", "3")
    shown = {row["Game"]: row for row in lines(sheets / "all_games.csv")}
    assert shown["Gems"]["Return"] == f"{1002 / 2 / 2300:.4%} to 97.0000%"
    assert (shown["Пай Гоу"]["House edge"], shown["Пай Гоу"]["Method"]) == ("2.7300%", "approximate")


@pytest.mark.slow
def test_the_payouts_of_every_bet_give_its_edge(harbour):
    sums = oddsdb.query(
        """select sum(probability) as chance, any_value(house_edge) + sum(probability * net_units) as gap
        from house_payouts join house_games using (name, bet_id) group by name, bet_id""",
        db=harbour,
    )
    assert sums.rows() == [approx((1, 0), abs=1e-11)] * 9


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"locale": "de"}, {"to": "parquet"}, {"to": "xlsx"}, {"tidy": True}])
def test_no_format_names_another_game(harbour, options):
    files = oddsdb.export(house=True, out="out", db=harbour, **options)
    text = " ".join(f"{file} {text_of(file)}" for file in files)
    assert "Small skirmish strategy" in text and "Пай Гоу" in text
    assert other_games_in(text.replace("The wheel has", "Roulette's rules")) == []


@pytest.mark.slow
def test_the_workbook_has_a_tab_for_each_game_and_keeps_names_as_text(harbour):
    (file,) = oddsdb.export(house=True, to="xlsx", exclude=["house_games"], db=harbour)
    workbook = load_workbook(file)
    assert workbook.sheetnames[:4] == ["Contents", "All games", "Rocket", "Gems"]
    assert "house_games" not in workbook.sheetnames
    assert [cell.value for cell in workbook["Contents"][1] if cell.value] == ["Harbour"]
    title = workbook.worksheets[4]["A1"]
    assert (title.value, title.data_type) == (RING, "s")


@pytest.mark.slow
def test_some_of_the_houses_games_can_be_chosen(harbour, cli):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("Mine")
    finished = cli(
        "export", "--house", "--game", "MINES", "--game", "rocket", "--out", "out", "--db", harbour
    )
    assert [row["Game"] for row in lines("out/all_games.csv")] == ["Rocket", "Gems"]
    assert "also holds notes.txt" in finished.err and "lacks" not in finished.err
    assert cli("export", "--house", "--game", "craps", "--db", harbour).refused("craps", "Rocket")
    assert cli("export", "bet_metrics", "--house", "--db", harbour).refused("house_payouts", "--game")


@pytest.mark.slow
def test_a_users_table_with_the_name_of_one_of_ours_is_not_handed_out(harbour):
    with duckdb.connect(shutil.copy(harbour, "odds.duckdb")) as connection:
        connection.execute(
            "drop table house_payouts; create table house_payouts as select 'secret' as player"
        )
    shutil.copy(harbour.with_name("oddsdb.toml"), ".")
    oddsdb.build("house", db="odds.duckdb")
    files = oddsdb.export(house=True, db="odds.duckdb")
    assert lines("data/sheets/rocket.csv")[0]["Payout"] == "0.37"
    assert not [file for file in files if "secret" in text_of(file)]


@pytest.mark.slow
def test_the_usual_sheets_show_a_bet_whose_grid_is_not_built(harbour):
    oddsdb.export(["wall_bet_card", "wall_mines_card"], out="out", db=harbour)
    assert [row["Bet"] for row in lines("out/wall_bet_card_limbo.csv")] == ["Limbo ×2.50 (96%)"]
    assert [file.name for file in Path("out").glob("wall_mines*")] == ["wall_mines_card_rtp_99.csv"]


@pytest.mark.slow
def test_a_copy_takes_a_game_that_has_no_bet(harbour):
    counts = oddsdb.publish("sqlite:///copy.sqlite", featured=True, db=harbour)
    assert (counts["house_summary"], counts["house_games"]) == (7, 10)


@pytest.mark.slow
def test_the_houses_book_has_a_page_for_each_game_and_nothing_else(browser, harbour):
    book = oddsdb.report("book.html", house=True, db=harbour)
    # The chart library has a layout called dice, and listens to the mouse's wheel.
    assert other_games_in(book.read_text("utf-8"), but=["dice", "wheel"]) == []
    with opened(browser, book, 390) as page:
        assert titles(page) == ["All games", *WITH_CARDS]
        assert f"{RING} · {float(RING_EDGE):.2%}" in charts(page).first.locator("svg").text_content()
        for title in titles(page):
            show(page, title)
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.locator("main b").count() == 0
        cells = widget(page, "rocket").locator("td").all_inner_texts()
        assert cells == ["×2.466667", "0.37", "38.400000%", "2.60"]
        assert "Go to war" in widget(page, "skirmish").last.inner_text()
        assert_accessible(page)


@pytest.mark.slow
def test_the_whole_book_opens_on_the_house(browser, harbour):
    with opened(browser, oddsdb.report("book.html", db=harbour)) as page:
        assert titles(page)[:2] == ["Harbour", "Overview"]
        assert page.locator("section:not([hidden]) h1").inner_text() == "Harbour"
        cards = widget(page, "house").last
        cards.get_by_label("Game", exact=True).select_option("Gems")
        assert "×501.00" in cards.inner_text() and page.url.endswith("#house?game=Gems")
        show(page, "Limbo")
        assert page.locator("section:not([hidden]) .lead").inner_text().startswith("The house's own bets.")
        # A stake of 0.15 is paid 0.37 with a chance of 38.4%, so it loses 0.00792.
        session = widget(page, "session", rounds=1000, bankroll=1000)
        assert session.get_by_label("Game", exact=True).input_value() == "Rocket (your house)"
        assert "a loss of 7.92." in session.inner_text()
        # The top prize of Gems, 1 in 2,300, is cut to a profit of 1,000 on its stake of 2.
        session = widget(page, "session", bet="Gems:mines/0.97/22/3", rounds=23, bankroll=1000)
        assert f"a loss of {23 * (2 - 1002 / 2300):.2f}." in session.inner_text()
        session = widget(page, "session", bet="mines/0.97/22/3", rounds=23, bankroll=1000, stake=2)
        assert f"a loss of {23 * 2 * 0.03:.2f}." in session.inner_text()


@pytest.mark.slow
def test_a_card_that_is_too_long_for_the_book_is_cut_and_says_so(browser, monkeypatch):
    Path("spin.csv").write_text("weight,multiplier\n1000000,0\n" + "".join(f"1,{n}\n" for n in range(1, 161)))
    Path("oddsdb.toml").write_text('[house]\ngames = [{name = "Spin", bet = "spin.csv"}]\n')
    oddsdb.build("house")
    monkeypatch.setattr(house_pages, "MOST_ROWS", 100)
    with opened(browser, oddsdb.report("book.html", house=True)) as page:
        assert "the last 80 rows are left out" in widget(page, "spin").inner_text()
