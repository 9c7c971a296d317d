"""Lookup tables, against sums of plain fractions."""

import random
from fractions import Fraction as F
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter
from pytest import approx

import oddsdb
from oddsdb import OddsError
from oddsdb.games.own_games.files import read_game
from oddsdb.paytables import lookup_table
from oddsdb.paytables.options import parse_options

PATH = Path("base.csv")
OUTCOMES = [("lose", F(3, 4), -1), ("x0.5", F(1, 8), F(-1, 2)), ("x7", F(1, 8), 6)]


def read(content, **options):
    if isinstance(content, list):
        with xlsxwriter.Workbook(PATH) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(content):
                sheet.write_row(number + 1, 1, row)
    else:
        PATH.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_game(PATH, "base", parse_options({"lookup_table": True, **options}))


def table(rows):
    return "".join(f"{n},{weight},{payout}\n" for n, (weight, payout) in enumerate(rows))


def moment(rows, power):
    return F(sum(weight * payout**power for weight, payout in rows), 100**power * sum(w for w, _ in rows))


@pytest.mark.parametrize(
    "content",
    [
        "1,4,0\n2,1,50\n3,2,0\n4,1,700\n5,0,9000",
        "Base game\npayout;id;weight\n0;1;6\n50;2;1\n700;3;1\n",
        'sim_1, 6.0, 0\n"2","1","50"\n3,1,700,,\n',
        '1,"6,000,000",0\n2,"1,000,000",50\n3,1000000,700.00\n',
        "Base game,v2\n1,6,0\n2,1,50\n3,1,700\nTotal,8,750\nChecked in May\n",
        "id,weight,payout,kind\n1,6,0,none\n2,1,50,part\n3,1,700,total\n",
        "1 6 0\n2  1  50\n3 1 700\n",
        "a\tb\tc\n1\t6\t0\n2\t1\t50\n3\t1\t700\n".encode("utf-16"),
        [[1, 6, 0], [2, 1, 50], [3, 1, 700]],
    ],
)
def test_the_usual_forms_open(content):
    (bet,) = read(content).bets
    assert [(o.name, o.probability, o.net_units) for o in bet.outcomes] == OUTCOMES
    assert bet.method == "exact"


def test_a_parquet_file_is_read_by_its_column_names():
    pl.DataFrame({"id": [1, 2, 3], "payout": [0, 50, 700], "weight": [6, 1, 1]}).write_parquet("base.parquet")
    assert oddsdb.price("base.parquet", lookup_table=True)["return_to_player"][0] == 7.5 / 8


@pytest.mark.parametrize("large", [2**64 - 1, 2**64, 10**31 - 1, 2**130])
def test_large_weights_add_up_exactly(large):
    rows = [(large, 0), (large, 190), (1, 190), (large, 100), (3, 10**9)]
    assert 1 - read(table(rows)).bets[0].house_edge == moment(rows, 1)
    assert oddsdb.price(PATH, lookup_table=True)["return_to_player"][0] == approx(moment(rows, 1), abs=1e-12)


@pytest.mark.parametrize(
    "line",
    ["2,x,50", "2,,50", "2,1", "2,-1,50", "2,1,2.5", "2,1,$5", "2,1,000,50", "All,7,50", '"2,1",5', "oops"],
)
def test_a_bad_row_is_named(line):
    with pytest.raises(OddsError, match=r"base\.csv, row 3\b"):
        read(f"1,6,0\n\n{line}\n3,1,700\n")


def test_what_cannot_be_priced_is_refused(monkeypatch):
    monkeypatch.setattr(lookup_table, "MAX_ROWS", 3)
    assert read("id,weight,payout\n" + table([(1, 50)] * 3)).bets
    for content, options, words in [
        (table([(1, 50)] * 4), {}, "limit of 3 rows"),
        ("0,x,50\n1,1,0\n", {}, "row 1, column 2: The weight"),
        ("1,6,0\nid,weight,payout\n2,1,50\n", {}, "row 2: the id 'id'"),
        ("id,weight,payout\n", {}, "no rows"),
        (table([(0, 50)]), {}, "every weight is 0"),
        (table([(1, 50)]), {"stake": 2}, "--stake does not apply"),
    ]:
        with pytest.raises(OddsError, match=words):
            read(content, **options)


def test_weights_that_a_spreadsheet_rounded_are_not_exact():
    game = read("1,1.84467E+19,0\n2,5,700\n")
    assert game.bets[0].method == "approximate"
    assert "row 1" in game.notes[0]


def test_many_payouts_are_priced_exactly_and_listed_in_lumps(monkeypatch):
    monkeypatch.setattr(lookup_table, "MAX_LISTED", 200)
    draw = random.Random(1)
    rows = [(draw.randrange(2**64), payout) for payout in range(3_000)] + [(2**78, 0)]
    mean, variance = moment(rows, 1), moment(rows, 2) - moment(rows, 1) ** 2
    game = read(table(rows))
    (bet,) = game.bets
    assert bet.is_lumped and len(bet.outcomes) <= 200
    assert game.unlumped[bet.bet_id].top_prize.payout == F(2999, 100)
    assert sum(o.probability for o in bet.outcomes) == 1
    assert float(1 - bet.house_edge) == approx(mean, abs=1e-15)
    (priced,) = oddsdb.price(PATH, lookup_table=True).to_dicts()
    skewness = (moment(rows, 3) - 3 * mean * variance - mean**3) / float(variance) ** 1.5
    assert priced["method"] == "exact"
    assert [priced[key] for key in ("return_to_player", "variance", "skewness")] == approx(
        [mean, variance, skewness], rel=1e-11
    )


@pytest.mark.slow
def test_a_par_sheet_and_a_build(cli):
    PATH.write_text("1,6,0\n2,1,50\n3,1,700\n")
    assert cli("price", PATH, "--lookup-table", "--par", "base.html").code == 0
    assert "93.7500%" in Path("base.html").read_text("utf-8")
    Path("oddsdb.toml").write_text('[own_games]\nfiles = [{ file = "base.csv", lookup_table = true }]\n')
    assert cli("build", "own_games").code == 0
    assert oddsdb.query("select bet_id, return_to_player from bet_metrics").rows() == [("base/main", 0.9375)]


def test_an_unusual_return_names_causes_that_a_lookup_table_can_have(cli):
    note = read("1,1,0\n2,1,2\n").notes[-1]
    assert "1.0%, which is unusually low" in note and "hundredths" in note and "--" not in note
    Path("base.csv").write_text("1,1,0\n2,1,20000\n")
    assert "bought feature" in cli("price", "base.csv", "--lookup-table").err
