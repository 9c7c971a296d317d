"""PAR sheets, read back by openpyxl and Chromium and compared with textbook formulas and plain recursions."""

from dataclasses import replace
from fractions import Fraction as F
from math import sqrt

import numpy as np
import openpyxl
import pytest
from scipy.stats import binom, norm

from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.errors import OddsError
from oddsdb.delivery.par import figures, require_par_name, write_par
from oddsdb.equipment.own_game import Detail, OwnGame
from support.browser import visited

SCRIPT = "<script>alert(1)</script>"


def bet(name, *prizes, method="exact"):
    """From (chance, payout) pairs. The rest loses."""
    outcomes = [Outcome(f"pays {payout}", F(chance), F(payout) - 1) for chance, payout in prizes]
    if rest := 1 - sum(outcome.probability for outcome in outcomes):
        outcomes.append(Outcome("loses", rest, F(-1)))
    return Bet(f"own/{name}", name, tuple(outcomes), method=method)


RED = bet("red", ("18/37", 2))
GAME = OwnGame(
    f"=1+1 {SCRIPT}",
    (
        RED,
        bet("keno", ("5/13", "1.9"), ("3/52", "4.5")),
        bet("limbo", ("0.000099", 10_000)),
        bet("rounded", ("18/37", 2), method="approximate"),
        bet("push", (1, 1)),
        bet("lost"),
        bet("no_win", ("1/2", "1/2")),
        bet("advantage", ("0.55", 2)),
        bet("remote", ("1e-18", 10**9), ("0.49", 2)),
        bet("on_the_line", ("5e-9", 1000), ("5e-9", 1000)),
        bet("many", *((F(1, 100_000), F(k, 2)) for k in range(1, 201))),
        Bet("own/named", "=1+1", (Outcome(SCRIPT, F(1, 3), F(1)), Outcome("=2+2", F(2, 3), F(-1)))),
    ),
    notes=(f"=3+3 {SCRIPT}",),
    details=(
        Detail("Ruin", [{"symbol": "=4+4", "stops": 3, "hit_probability": F(1, 8)}, {"symbol": SCRIPT}]),
        Detail("'a/b:[c]*?" + "x" * 40, [{"n": 1}]),
        Detail("History", [{"n": 1}]),
        Detail("Empty", []),
    ),
)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    write_par(GAME, path := tmp_path_factory.mktemp("par") / "par.xlsx")
    return openpyxl.load_workbook(path)


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    write_par(GAME, path := tmp_path_factory.mktemp("par") / "par.html")
    with visited(browser, path, 380) as page:
        yield page


def table(book, sheet, name=None):
    header, *rows = book[sheet].iter_rows(min_row=3, values_only=True)
    return [dict(zip(header, row, strict=True)) for row in rows if name in (None, row[0])]


def shown(page, name, kind):
    rows = page.locator(f"section:has(code:text-is('own/{name}')) table.{kind} tbody tr").all_inner_texts()
    return [row.split("\t") for row in rows]


def test_two_spot_keno_has_the_figures_worked_by_hand(book):
    (row,) = table(book, "Summary", "keno")
    deviation = sqrt(5 / 13 * 1.9**2 + 3 / 52 * 4.5**2 - (103 / 104) ** 2)
    assert list(row.values())[1:9] == pytest.approx(
        [103 / 104, 1 / 104, 23 / 52, 23 / 52, deviation, norm.ppf(0.95) * deviation, 4.5, 52 / 3]
    )
    assert [list(prize.values())[2:8] for prize in table(book, "Prizes", "keno")] == [
        pytest.approx([4.5, 3 / 52, "3/52", 52 / 3, 27 / 104, 27 / 103]),
        pytest.approx([1.9, 5 / 13, "5/13", 13 / 5, 76 / 104, 76 / 103]),
        pytest.approx([0, 29 / 52, "29/52", 52 / 29, 0, 0]),
    ]


@pytest.mark.parametrize(
    ("name", "chance", "payout"), [("red", 18 / 37, 2), ("limbo", 0.000099, 10_000), ("no_win", 0.5, 0.5)]
)
def test_bands_are_the_normal_and_the_binomial_quantiles(book, name, chance, payout):
    bands = table(book, "Return bands", name)
    assert [band["Plays"] for band in bands] == [10**power for power in range(3, 8)]
    for band in bands:
        n = band["Plays"]
        normal = norm.interval(0.9, chance * payout, payout * sqrt(chance * (1 - chance) / n))
        true = binom.ppf([0.05, 0.95], n, chance) * payout / n
        assert list(band.values())[2:] == pytest.approx([*normal, *true, "exact"])


def ruined_within(chance, bankroll, plays):
    balances = np.zeros(bankroll + plays + 2)
    balances[bankroll], ruined = 1, 0
    for _ in range(plays):
        balances = chance * np.roll(balances, 1) + (1 - chance) * np.roll(balances, -1)
        ruined, balances[0] = ruined + balances[0], 0
    return ruined


@pytest.mark.parametrize(("name", "chance"), [("red", 18 / 37), ("advantage", 0.55), ("remote", 0.49)])
def test_ruin_is_the_gamblers_ruin(book, name, chance):
    rows, ratio = table(book, "Ruin", name), (1 - chance) / chance
    assert len(rows) == 12
    for row in rows:
        if goal := row["Goal"]:
            expected = (ratio ** row["Bankroll"] - ratio**goal) / (1 - ratio**goal)
        else:
            expected = ruined_within(chance, row["Bankroll"], row["Plays"])
        assert (row["Ruin"], row["Method"]) == (pytest.approx(expected, abs=1e-9), "exact")


def test_certain_results_have_no_spread(book):
    for name, returned in (("push", 1), ("lost", 0)):
        bands = table(book, "Return bands", name)
        assert {value for band in bands for value in list(band.values())[2:6]} == {returned}
        assert {row["Ruin"] for row in table(book, "Ruin", name)} == {1 - returned}
    assert table(book, "Prizes", "lost")[0]["Share of return"] is None


def test_only_a_top_prize_rarer_than_one_in_100_million_is_flagged(book):
    assert [row["Bet"] for row in table(book, "Summary") if row["Top prize flag"]] == ["remote"]


def test_no_figure_is_labelled_better_than_its_bet(book):
    for sheet in ("Summary", "Prizes", "Return bands", "Ruin"):
        rows = table(book, sheet, "rounded")
        assert {row.get("Method") or row["Method of percentiles"] for row in rows} == {"approximate"}
    assert {row["Exact fraction"] for row in table(book, "Prizes", "rounded")} == {None}


def test_only_what_is_certain_or_impossible_is_shown_so(book):
    assert all(0 < row["Ruin"] < 1 for name in ("red", "remote") for row in table(book, "Ruin", name))
    assert book["Ruin"]["E14"].number_format == '"<0.0001%"'


def test_a_column_of_chances_has_one_notation(book):
    formats = {cell.number_format for cell in book["Prizes"]["D"][3:]}
    assert formats == {"0.0000000000%", '"<0.0000000001%"'}


def test_the_workbook_lists_every_outcome(book):
    assert len(table(book, "Prizes", "many")) == 201


def test_names_stay_text(book):
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    assert {"=1+1", "=2+2", GAME.notes[0], "=4+4", SCRIPT} <= {cell.value for cell in cells}
    assert book.sheetnames[5:] == ["Notes", "Ruin (2)", "a b  c   " + "x" * 22, "History (2)"]
    assert table(book, "Ruin (2)")[0] == {"Symbol": "=4+4", "Stops": 3, "Hit probability": 0.125}


@pytest.mark.slow
class TestThePage:
    def test_it_shows_the_figures(self, page):
        assert shown(page, "keno", "prizes")[0][1:7] == [
            "×4.5",
            "5.7692%",
            "3/52",
            "17.33",
            "25.9615%",
            "26.21%",
        ]
        # No win in 1,000 plays has a chance of 90.6%, and at most one of 99.5%.
        assert shown(page, "limbo", "bands")[0][3:] == ["0.0000%", "1,000.0000%", "exact"]
        assert shown(page, "red", "ruin")[0][2] == f"{1 - 1 / (1 + (19 / 18) ** 20):.4%} exact"
        assert page.locator("table.summary tbody tr").count() == len(GAME.bets)
        assert page.evaluate("document.documentElement.scrollWidth") <= 380

    def test_only_a_top_prize_rarer_than_one_in_100_million_is_flagged(self, page):
        assert page.locator("section:has(.flag:has-text('⚑')) h2").all_inner_texts() == ["remote"]
        assert "1 in 1e+18" in page.locator("section .flag:has-text('⚑')").inner_text()

    def test_no_figure_is_labelled_better_than_its_bet(self, page):
        assert set(page.locator("#bet-4 .method").all_inner_texts()) == {"approximate"}

    def test_only_what_is_certain_or_impossible_is_shown_so(self, page):
        # Losing 100 stakes in 100 plays takes 100 losses in a row.
        assert shown(page, "red", "ruin")[2][3] == "<0.0001% exact"
        assert shown(page, "no_win", "ruin")[0][1] == "100.0000% exact"
        assert shown(page, "push", "ruin")[0][1] == "0.0000% exact"
        assert shown(page, "many", "ruin")[0][1] != "100.0000% exact"

    def test_a_column_of_chances_has_one_notation(self, page):
        assert [row[2] for row in shown(page, "remote", "prizes")][:2] == ["<0.0000000001%", "49.0000000000%"]
        chances = [row[2] for row in shown(page, "on_the_line", "prizes")]
        assert chances == ["0.000000500%", "0.000000500%", "99.999999000%", "100.000000000%"]

    def test_many_outcomes_are_grouped(self, page):
        *rows, _ = shown(page, "many", "prizes")
        assert ["20 outcomes, ×10 to ×19.5", "×14.75", "0.02000%", "1/5000"] in [row[:4] for row in rows]
        assert len(rows) < 25 and sum(F(row[3]) for row in rows) == 1
        assert "grouped into bands" in page.locator("#bet-11").inner_text()

    def test_names_stay_text(self, page):
        assert page.locator("script").count() == 0
        assert page.locator("h1").inner_text() == GAME.title
        assert page.locator("main").inner_text().count(SCRIPT) == 4


def test_the_workbook_is_formatted(book):
    assert {book[name].freeze_panes for name in book.sheetnames[:4]} == {"B4"}
    assert book["Summary"]["B4"].number_format == "0.0000%"
    assert book["Prizes"].column_dimensions["C"].width >= len("1,000,000,000.00")


@pytest.mark.slow
def test_a_huge_jackpot_does_not_blur_the_bands_of_fine_payouts(tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "_GOAL_WORK", 3e7)
    monkeypatch.setattr(figures, "_SESSION_WORK", 1e7)
    fine = bet("fine", ("1/3", "1.2345671"), ("1/9", "3.1415926"), ("1e-8", 10**9))
    write_par(OwnGame("Fine", (fine,)), tmp_path / "par.xlsx")
    book = openpyxl.load_workbook(tmp_path / "par.xlsx")
    draws = np.random.default_rng(9).multinomial(10_000, [1 / 3, 1 / 9, 5 / 9], 100_000)
    simulated = np.quantile(draws @ [1.2345671, 3.1415926, 0] / 10_000, [0.05, 0.95])
    band = table(book, "Return bands")[1]
    assert [band["5th percentile"], band["95th percentile"]] == pytest.approx(simulated, abs=3e-4)

    # The margin is three standard errors.
    rng, balances = np.random.default_rng(9), np.full(100_000, 20.0)
    for _ in range(100):
        balances += (balances >= 1) * rng.choice([0.2345671, 2.1415926, -1], 100_000, p=[1 / 3, 1 / 9, 5 / 9])
    row = table(book, "Ruin")[2]
    assert (row["Plays"], row["Ruin"], row["Method"]) == (100, None, "bounded")
    assert row["Lower bound"] - 0.005 < np.mean(balances < 1) < row["Upper bound"] + 0.005


def test_ruin_past_the_limit_is_said_plainly(tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "_GOAL_WORK", 0)
    monkeypatch.setattr(figures, "_SESSION_WORK", 0)
    write_par(OwnGame("Red", (RED,)), tmp_path / "par.html")
    assert (tmp_path / "par.html").read_text("utf-8").count("<td>past the limit</td>") == 12


@pytest.mark.parametrize("name", ["par.HTM", "par.xlsx"])
def test_the_same_game_gives_the_same_bytes(tmp_path, name):
    game = replace(GAME, title="Gl\udcfcck", bets=GAME.bets[:1])
    write_par(game, tmp_path / name)
    write_par(game, tmp_path / "new" / name)
    assert (tmp_path / name).read_bytes() == (tmp_path / "new" / name).read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", name]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("par.csv", ".html or .xlsx"),
        ("par", ".html or"),
        ("a.html", "is a folder"),
        ("b/p.html", "is a file"),
    ],
)
def test_a_name_that_cannot_be_written_is_refused(tmp_path, name, message):
    (tmp_path / "a.html").mkdir()
    (tmp_path / "b").touch()
    with pytest.raises(OddsError, match=message):
        require_par_name(tmp_path / name)
