import csv
from pathlib import Path

import frictionless
import openpyxl
import pytest

import oddsdb


def lines(path):
    with Path("out", path).open(newline="", encoding="utf-8") as sheet:
        return list(csv.reader(sheet))


def files():
    return {path.relative_to("out").as_posix() for path in Path("out").rglob("*") if path.is_file()}


@pytest.mark.slow
def test_a_tidy_folder_supersedes_ours_and_keeps_theirs(small, monkeypatch):
    monkeypatch.setattr("oddsdb.delivery.sheets.tidy_folder.ROWS_PER_WORKSHEET", 10_000)
    oddsdb.export(out="out")
    ladders = lines("hilo_ladders.csv")
    oddsdb.export(["bets"], out="out", all_bets=True)
    oddsdb.export(query="select 1 as n", name="games", out="out")
    for name in ("notes.txt", "hilo_calls.csv", "index.csv"):
        Path("out", name).write_text("mine")
    theirs = {"bets.csv", "games.csv", "notes.txt", "hilo_calls.csv", "index.yours.csv"}

    oddsdb.export(out="out", tidy=True)
    index = {file: rows for file, rows, _ in lines("index.csv")[1:]}
    assert files() == set(index) | theirs
    first, second = (f"tables/hi_lo/hilo_ladders.part_{n}.csv" for n in (1, 2))
    assert lines(first) + lines(second)[1:] == ladders
    assert (index[first], index[second]) == ("10000", str(len(ladders) - 10_001))
    workbook = openpyxl.load_workbook("out/odds.xlsx", read_only=True)
    assert "hilo_buttons" in workbook.sheetnames and "hilo_ladders" not in workbook.sheetnames
    contents = {row[0]: row[-1] for row in workbook["Contents"].values if row}
    workbook.close()
    assert f"{first} and {second}" in contents["hilo_ladders"]
    card = "cards/hilo_price_card/wall_hilo_price_card_rtp_99_rounding_once.csv"
    assert lines(card)[0][0] == "Hi-lo price card: RTP 99%, rounding once"
    package = frictionless.Package("out/datapackage.json")
    assert all(
        resource.validate().valid for resource in package.resources if resource.path in (card, "index.csv")
    )

    Path("out", second).write_text("mine")
    oddsdb.export(out="out", tidy=True, exclude=["hilo_ladders"])
    assert files() == set(index) - {first} | theirs
    assert lines("index.csv")[-1][2].endswith("oddsdb export hilo_ladders")


@pytest.mark.parametrize("to", ["csv", "parquet", "xlsx"])
def test_each_named_query_has_its_own_file(small, to):
    for number, name in enumerate(["one", f"two.{to}", "one"]):
        oddsdb.export(query=f"select {number} as n", name=name, to=to, out="out")
    assert files() - {"datapackage.json"} == {f"one.{to}", f"two.{to}"}


def test_options_that_do_not_fit_are_refused(cli):
    assert cli("export", "--name", "x").refused("--query")
    assert cli("export", "--query", "select 1", "--name", "../x").refused("--out")
    assert cli("export", "--query", "select 1", "--name", "x.xlsx").refused("--to xlsx")
    assert cli("export", "bets", "--tidy").refused("--tidy")
