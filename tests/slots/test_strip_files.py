"""Reel strips as designers save them."""

from pathlib import Path

import openpyxl
import pytest

import oddsdb
from oddsdb.core.errors import OddsError
from oddsdb.slots.file.reader import read_slot

STRIPS = [("ox", "7", "ox"), ("7", "ox", "7", "ox"), ("ox", "7")]
ONE_ROW = 'reels = "base.csv"\nrows = 1\npays_per = "total bet"\n'


def slot(text, reels='"base.csv"'):
    Path("game").mkdir(exist_ok=True)
    Path("game/base.csv").write_text(text, encoding="utf-8")
    Path("game/slot.toml").write_text(
        f'reels = {reels}\nrows = 1\npays_per = "line bet"\n[pays]\nox = {{ 3 = 3 }}\n7 = {{ 3 = 6 }}'
    )
    return [reel.symbols for reel in read_slot(Path("game/slot.toml")).reels]


@pytest.mark.parametrize(
    "text",
    [
        "ox,7,ox\n7,ox,7\nox,7\n,ox,\n\n",
        "\ufeffBase game\n\nStop;Reel 1;Reel 2;Reel 3\n0;OX;7;ox\n1;7;ox;7\n2;ox;7;\n3;;ox;",
        "1\tox\t7\tox\n2\t7\tox\t7\n3\tox\t7\n4\t\tox",
        "Pos,BG_Reel0,BG_Reel1,BG_Reel2\n\n01,ox,7.0,ox\n02,7,ox,7\n \n03,ox,7.0,\n04,,ox,\n05,,,",
        "sep=;\nox;7;ox\n7;ox;7\nox;7\n;ox",
        "Reel 1,ox,7,ox\nReel 2,7,ox,7,ox\nReel 3,ox,7",
        "line,R1,R2,R3\n0,ox,7,ox\n1,7,ox,7\n2,ox,7,-1\n3,-1,ox,-1",
        "ox,7,ox\n7,ox,7\nox,7,NaN\nNaN,ox,NaN",
        "Base game\nox|7|ox\n7|ox|7\nox|7\n|ox\nChecked by the lab in May",
        "R1,R2,R3\nox,7,ox\n7,ox,7\nox,7\n,ox",
        "#,first,second,third\n1,ox,7,ox\n2,7,ox,7\n3,ox,7\n4,,ox",
    ],
)
def test_layouts(text):
    assert slot(text) == STRIPS


def test_a_worksheet():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Base")
    for row in [["Reel1", "Reel2", "Reel3"], ["ox", 7, "ox"], [7, "ox", 7], ["ox", 7], [None, "ox"]]:
        sheet.append(row)
    book.save("strips.xlsx")
    assert slot("", '{ file = "../strips.xlsx", sheet = "base" }') == STRIPS
    assert slot("", '"../strips.xlsx"') == STRIPS
    book.copy_worksheet(sheet)
    book.save("strips.xlsx")
    with pytest.raises(OddsError, match=r'several sheets.*sheet = "Base"'):
        slot("", '"../strips.xlsx"')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ox,7,ox\n7,,7\nox,7,ox", "row 2, column 2 has an empty cell"),
        ("ox,7,ox\n7,#REF!,7", "#REF!"),
        ("Reel 1,Weight,Reel 2,Weight\nox,1,7,2", "'Weight' is no reel"),
        ("Reel 1,Reel 2,,Reel 1,Reel 2\nox,7,,7,ox", "numbered 1, 2, 1, 2"),
        ("Reel 3,Reel 1,Reel 2\nox,7,7", "numbered 3, 1, 2"),
        (",Reel 2,Reel 3\nox,7,7", "numbered 2, 3"),
        ("Reel 1,Reel 2,\nox,7,7", "column 3 has no heading"),
        ("Weight,Reel 1,Reel 2\n1,ox,7\n4,7,ox", "row 3, column 'Weight' has '4', not the stop number 2"),
        ("Stop,Reel 1,Reel 2\n1,1,2\n2,2,1\nStops,2,2", "row 4, column 'Stop' has 'Stops'"),
        ("Stop,Reel 1,Reel 2\n1,ox,7\n\n3,7,ox", "has '3', not the stop number 2"),
        ("Stop,Reel 1,Reel 2", "no strips below"),
        ("ox\n7,ox,7\nox,7,ox", "row 1 does not have a cell above each strip"),
        ("Reel 1,Reel 2\nox,7\n\n7,ox", "row 3, column 'Reel 1' has an empty cell"),
        ("Symbol,Reel 1,Reel 2\nox,1,2\n7,1.5,1", "row 3, column 'Reel 1': '1.5' is no count"),
        ("1,2,3\n3,1,2\n2,3,1", "could be reel numbers"),
        ("1,7,7\n2,3,7\n3,7,1", "could be stop numbers"),
        ("\n", "no table"),
    ],
)
def test_an_unclear_file_is_refused(text, cause):
    with pytest.raises(OddsError, match=cause):
        slot(text)


def test_what_stands_inside_a_strip_is_no_padding():
    Path("base.csv").write_text("R1,R2\nox,-1\n-1,ox\n-1,ox")
    Path("slot.toml").write_text(f'{ONE_ROW}blanks = ["-1"]\n[pays]\nox = {{ 2 = 4 }}')
    assert oddsdb.price("slot.toml")["return_to_player"].item() == pytest.approx(4 * 1 / 3 * 2 / 3)


def test_counts_are_enough_only_where_one_row_shows(cli):
    Path("base.csv").write_text("Symbol,Reel 1,Reel 2,Total\nox,1,2,3\n7,3,2,5\ncat,,1,1\nTotal,4,5,9")
    pays = 'blanks = ["cat"]\n[pays]\nox = { 2 = 6 }\n7 = { 2 = 1 }'
    Path("slot.toml").write_text(ONE_ROW + pays)
    assert oddsdb.price("slot.toml")["return_to_player"].item() == (1 * 2 * 6 + 3 * 2) / 20
    Path("slot.toml").write_text(ONE_ROW.replace("rows = 1", 'rows = 2\nlines = ["1 1"]') + pays)
    assert cli("price", "slot.toml").refused("counts", "order")


def test_strips_alone_give_a_slot_file_that_works(cli):
    Path("base.csv").write_text("ox,cat,ox\ncat,ox,cat\nox,cat,cat\ncat,ox,ox")
    refusal = cli("price", "base.csv")
    assert refusal.code == 2 and "reel strips" in refusal.err
    Path("base.toml").write_text(refusal.err.partition("\n\n")[2])
    assert oddsdb.price("base.toml")["return_to_player"].item() == 2 * 10 / 8


@pytest.mark.slow
def test_a_changed_strip_file_reruns_the_build():
    Path("oddsdb.toml").write_text('[own_games]\nfiles = ["game/slot.toml"]')
    for text, returned in [("ox,ox,ox\n7,7,7", 9 / 8), ("ox,ox,ox\n7,7,7\nox,ox,ox", 30 / 27)]:
        slot(text)
        oddsdb.build(["own_games"])
        assert oddsdb.query("select return_to_player from bet_metrics").item() == pytest.approx(returned)


@pytest.mark.slow
def test_a_built_slot_is_spun_only_from_the_file_that_was_built(cli, monkeypatch):
    Path("oddsdb.toml").write_text('[own_games]\nfiles = ["game/slot.toml"]')
    slot("ox,ox,ox\n7,7,7")
    oddsdb.build(["own_games"], db="odds.duckdb")
    simulate = ("simulate", "slot/spin", "--rounds", 100, "--db", Path("odds.duckdb").resolve())
    assert cli(*simulate).code == 0
    slot("ox,ox,ox\n7,7,7\nox,ox,ox")
    assert cli(*simulate).refused("has changed")
    monkeypatch.chdir("game")
    assert cli(*simulate).refused("where you ran the build")
