"""Cards, the workbook and the book state the house's cap, and mark what it cuts."""

import csv
from fractions import Fraction as F
from math import comb
from pathlib import Path

import pytest
from openpyxl import load_workbook

import oddsdb
from oddsdb.core.terms import House, Terms
from oddsdb.delivery.house_cap import Cap
from support.browser import downloaded_rows, open_table, opened, show

STATED = "The house caps a round's payout at 10,000, the stake included."


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("capped")
    (folder / "oddsdb.toml").write_text("[house]\nstakes = [1, 2000]\nmax_payout = 10_000\n")
    return oddsdb.build(
        ["mines", "casino_war"], db=folder / "odds.duckdb", config=folder / "oddsdb.toml"
    ).path


def card(name, db, file=""):
    oddsdb.export([name], out="out", db=db)
    return list(csv.DictReader(Path("out", f"{name}{file}.csv").read_text("utf-8").splitlines()))


def about(rows):
    return " ".join(row["About this card"] for row in rows)


def test_the_mines_card_gives_the_last_cent_that_is_paid_in_full(capped):
    rows = card("wall_mines_card", capped, "_rtp_99")
    assert STATED in about(rows)
    assert len(rows) == 300
    for row in rows:
        mines, picks = int(row["Mines"]), int(row["Picks"])
        cents = 1_000_000 // (F(99, 100) * comb(25, picks) / comb(25 - mines, picks))
        if cents >= 200_000:
            assert row["Cut by the cap"] == ""
        elif cents:
            assert F(row["Cut by the cap"].removeprefix("above a stake of ").replace(",", "")) * 100 == cents
        else:
            assert row["Cut by the cap"] == "at every stake"


def test_without_a_cap_a_card_has_no_marks(full):
    rows = card("wall_mines_card", full, "_rtp_99")
    assert "Cut by the cap" not in rows[0]
    assert "caps" not in about(rows)


@pytest.mark.parametrize(
    ("caps", "pays", "words"),
    [
        ({"max_profit": F(5000)}, 1000, "above a stake of 5"),
        ({"max_profit": F(10)}, 1 + 0.1, None),
        ({"max_profit": F(0)}, 1, None),
        ({"max_multiplier": F(100)}, 100, None),
        ({"max_multiplier": F(100), "max_payout": F(500)}, 100.01, "at every stake"),
        ({"max_multiplier": F(100), "max_payout": F(500)}, 40, "above a stake of 12.50"),
    ],
)
def test_each_kind_of_cap_marks_only_what_it_cuts(caps, pays, words):
    house = House(decimals=2, **caps)
    assert Cap(house, top_stake=F(100)).cuts(pays) == words
    exact = F(str(pays))
    assert (Terms(F(100), house).payout(exact) < 100 * exact) == bool(words)


def test_a_strategy_card_says_whether_the_cap_cuts_its_bet(capped):
    """A war that is won nets one stake, and a tie in it two."""
    assert f"{STATED} That cuts nothing here at stakes up to 2,000." in about(
        card("wall_casino_war_strategy", capped)
    )
    Path("sheets").mkdir()
    Path("oddsdb.toml").write_text('[project]\nsheets = ["sheets"]')
    Path("sheets/play.sql").write_text("-- best_play: id\nselect 'mines/0.99/24/1' as id, 'Stop' as play")
    (row,) = card("wall_play", capped)
    assert list(row) == ["Play", "About this card"]
    # One safe tile in 25 pays 24.75.
    assert "above a stake of 404.04. The play and its figures are solved without the cap." in about([row])


def test_pays_must_name_a_column_of_numbers(cli, capped):
    Path("sheets").mkdir()
    Path("oddsdb.toml").write_text('[project]\nsheets = ["sheets"]')
    Path("sheets/odds.sql").write_text("-- pays: odds\nselect '8 to 1' as odds")
    assert cli("export", "wall_odds", "--db", capped).refused("sheets/odds.sql", "column of numbers")


def test_the_workbook_states_the_cap_and_shows_the_marks_of_a_card_that_picks_its_columns(capped):
    (file,) = oddsdb.export(["wall_bet_card"], to="xlsx", db=capped)
    workbook = load_workbook(file)
    assert workbook["Contents"]["C1"].value.startswith(STATED)
    # The tie bet pays 10 to 1, and 10,000 / 11 is 909.09.
    marks = {row[6] for row in workbook["Casino War bets"].values if row[1] == "10 to 1"}
    assert marks == {"above a stake of 909.09"}


@pytest.mark.slow
def test_the_book_states_the_cap_and_draws_what_it_cuts_pale(browser, capped):
    pays = [F(99, 100) * comb(25, picks) / comb(22, picks) for picks in range(1, 23)]
    with opened(browser, oddsdb.report("book.html", db=capped)) as page:
        assert page.get_by_role("columnheader", name="Cut by the cap").first.is_visible()
        figure = show(page, "Mines").first
        assert STATED in page.locator("section:not([hidden])").first.inner_text()
        assert figure.locator('.mark-symbol path[opacity="0.35"]').count() == sum(x > 5 for x in pays)
        open_table(figure)
        assert [bool(row["Cut by the cap"]) for row in downloaded_rows(figure)] == [x > 5 for x in pays]
