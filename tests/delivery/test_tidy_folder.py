import csv
import re
from pathlib import Path

import frictionless
import openpyxl
import pytest

import oddsdb
from oddsdb.delivery.sheets import tidy_folder


def lines(path):
    """As a spreadsheet shows them."""
    with Path("out", path).open(newline="", encoding="utf-8-sig") as sheet:
        return [
            [cell[2:-1].replace('""', '"') if cell.startswith('="') else cell for cell in row]
            for row in csv.reader(sheet)
        ]


def files():
    return {path.relative_to("out").as_posix() for path in Path("out").rglob("*") if path.is_file()}


@pytest.mark.slow
def test_a_tidy_folder_supersedes_ours_and_keeps_theirs(tiny, monkeypatch):
    """The data dictionary stands for a table that is too long for the workbook, and for one file."""
    oddsdb.export(out="out")
    whole = lines("data_dictionary.csv")
    most = len(whole) - 50
    monkeypatch.setattr(tidy_folder, "ROWS_PER_WORKSHEET", most)
    monkeypatch.setattr(tidy_folder, "MOST_ROWS_IN_WORKBOOK", 100)
    oddsdb.export(["bets"], out="out", all_bets=True)
    oddsdb.export(query="select 1 as n", name="games", out="out")
    for name in ("notes.txt", "bet_metrics.csv", "index.csv"):
        Path("out", name).write_text("mine")
    theirs = {"bets.csv", "games.csv", "notes.txt", "bet_metrics.csv", "index.yours.csv"}

    oddsdb.export(out="out", tidy=True)
    index = {file: rows for file, rows, _ in lines("index.csv")[1:]}
    assert files() == set(index) | theirs
    first, second = (file for file in index if "data_dictionary" in file)
    assert re.fullmatch(r"tables/\w+/data_dictionary\.part_1\.csv", first)
    assert lines(first) + lines(second)[1:] == whole
    assert (index[first], index[second]) == (str(most), "49")
    workbook = openpyxl.load_workbook("out/odds.xlsx", read_only=True)
    assert "bet_outcomes" in workbook.sheetnames and "data_dictionary" not in workbook.sheetnames
    contents = {row[0]: row[-1] for row in workbook["Contents"].values if row}
    workbook.close()
    assert f"{first} and {second}" in contents["data_dictionary"]
    card = "cards/bet_card/wall_bet_card_coin.csv"
    assert lines(card)[0][0].startswith("Bet card: Coin")
    package = frictionless.Package("out/datapackage.json")
    assert all(
        resource.validate().valid for resource in package.resources if resource.path in (card, "index.csv")
    )

    Path("out", second).write_text("mine")
    oddsdb.export(out="out", tidy=True, exclude=["data_dictionary"])
    assert files() == set(index) - {first} | theirs
    assert lines("index.csv")[-1][2].endswith("oddsdb export data_dictionary")


@pytest.mark.parametrize("to", ["csv", "parquet", "xlsx"])
def test_each_named_query_has_its_own_file(tiny, to):
    for number, name in enumerate(["one", f"two.{to}", "one"]):
        oddsdb.export(query=f"select {number} as n", name=name, to=to, out="out")
    assert files() - {"datapackage.json"} == {f"one.{to}", f"two.{to}"}


def test_options_that_do_not_fit_are_refused(cli):
    assert cli("export", "--name", "x").refused("--query")
    assert cli("export", "--query", "select 1", "--name", "../x").refused("--out")
    assert cli("export", "--query", "select 1", "--name", "x.xlsx").refused("--to xlsx")
    assert cli("export", "bets", "--tidy").refused("--tidy")
