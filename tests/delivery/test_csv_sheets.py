import csv
import resource
from pathlib import Path

import polars as pl
import pytest

import oddsdb
from support.tools import run_oddsdb


def read(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_every_published_relation_has_a_sheet(cli, full, value):
    finished = cli("export", "--out", "sheets", "--db", full)
    assert (finished.code, "Left out" in finished.err) == (0, False)
    for name in value("select list(distinct object_name) from data_dictionary where column_name is not null"):
        columns = value(
            f"select list(column_name order by column_order) from data_dictionary where object_name = '{name}'"
        )
        with Path("sheets", f"{name}.csv").open(encoding="utf-8") as file:
            assert file.readline().strip().split(",") == columns

    lines = Path("sheets/limbo_targets.csv").read_text().splitlines()
    assert len(lines) == 1 + 999_900
    assert [lines[n].split(",")[0] for n in (1, 900, -1)] == [
        "limbo/0.99/1.01",
        "limbo/0.99/10.00",
        "limbo/0.99/10000.00",
    ]
    featured = value("select count(*) from bets where is_featured")
    assert len(read("sheets/bets.csv")) == len(read("sheets/bet_metrics.csv")) == featured
    assert len(read("sheets/risk_of_ruin.csv")) == 4 * featured
    targets = [
        float(bet["bet_id"].split("/")[2]) for bet in read("sheets/bet_metrics.csv") if bet["game"] == "limbo"
    ]
    assert targets == sorted(targets)


def test_all_takes_every_bet(cli, small):
    featured, every = oddsdb.query("select count(*) filter (is_featured), count(*) from bets").row(0)
    cli("export", "bets", "--out", "it's here")
    assert len(read("it's here/bets.csv")) == featured < every
    cli("export", "BETS", "--out", "it's here", "--all")
    assert len(read("it's here/bets.csv")) == every


@pytest.mark.slow
def test_a_failed_export_leaves_the_folder_as_it_was(small):
    folder = Path("sheets")
    folder.mkdir()
    before = {"bets.csv": b"old", "mine.txt": b"mine"}
    for name, content in before.items():
        (folder / name).write_bytes(content)
    result = run_oddsdb(
        *("export", "bets", "hilo_ladders", "--out", folder),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (70_000, 70_000)),
    )
    assert (result.returncode, "free space" in result.stderr) == (2, True)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before
    oddsdb.export("bets", out=folder)
    assert (folder / "mine.txt").read_bytes() == b"mine"


def test_refusals(cli, tiny):
    assert cli("export", "bet_metric").refused("bet_metric", "bet_metrics")
    assert cli("export", "--out", tiny).refused("is a file")
    assert not Path("data/sheets").exists()
    assert cli("export", "--to", "pdf").refused("pdf", "xlsx")
    assert cli("export", "--locale", "fr").refused("fr", "de")
    assert cli("export", "--locale", "de", "--to", "xlsx").refused("for CSV")
    assert cli("export", "--out", "odds.xlsx").refused("--to xlsx")
    assert cli("export", "bets", "--query", "select 1").refused("--query")
    assert cli("export", "--query", "").refused("no query")
    assert cli("export", "--query", "drop view bets").refused("read-only")
    assert cli("export", "--query", "set threads = 1").refused("SELECT")
    assert cli("export", "--query", "from nowhere").refused("nowhere")
    assert not Path("data/sheets").exists()


def test_a_file_that_cannot_be_replaced_brings_the_others_back(cli, small, monkeypatch):
    """As on Windows, while Excel has the file open."""
    before = {file: file.read_bytes() for file in oddsdb.export(["bets", "hilo_cards"], out="out")}
    replace = Path.replace

    def unless_open(file, target):
        if target.name == "hilo_cards.csv":
            raise PermissionError(13, "Permission denied")
        return replace(file, target)

    monkeypatch.setattr(Path, "replace", unless_open)
    result = cli("export", "bets", "hilo_calls", "hilo_cards", "--locale", "de", "--out", "out")
    assert result.refused("close the files")
    assert {file: file.read_bytes() for file in Path("out").iterdir()} == before


@pytest.mark.parametrize(
    ("sql", "text"),
    [
        ("set variable n = 2; select getvariable('n') as n; -- two", "n\n2\n"),
        ("""select 'say "when", Zoë''s bet' as t""", 't\n"say ""when"", Zoë\'s bet"\n'),
        ("select 1 as a, 2 as a", "a,a_1\n1,2\n"),
        ("select 1 as a where false", "a\n"),
        ("pivot (select 'x' as k, 3 as v) on k using max(v)", "x\n3\n"),
        ("select '=1+1'::enum('=1+1') as e", "e\n'=1+1\n"),
    ],
)
def test_a_query_is_exported(tiny, sql, text):
    assert oddsdb.export(query=sql)[0].read_text("utf-8") == text


def test_a_long_query_keeps_its_order(tiny):
    file, _ = oddsdb.export(query="select n, 'x' || n as t from range(500000) as r(n) order by n desc")
    assert pl.read_csv(file)["n"].to_list() == list(reversed(range(500_000)))


def test_a_german_sheet_is_sorted_by_value(small):
    file, _ = oddsdb.export(["hilo_routes"], locale="de")
    rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines(), delimiter=";"))
    assert [float(row["target"].replace(",", ".")) for row in rows] == oddsdb.query(
        "select target from hilo_routes order by rounding desc, rtp, target"
    )["target"].to_list()


def test_parquet_has_the_rows_types_and_descriptions(small):
    (file,) = oddsdb.export(["poker_starting_hands"], to="parquet")
    assert pl.read_parquet(file).equals(oddsdb.query("from poker_starting_hands order by hand_order"))
    assert "combos" in pl.read_parquet_metadata(file)["columns"]


@pytest.mark.parametrize("to", ["csv", "parquet", pytest.param("xlsx", marks=pytest.mark.slow)])
def test_the_same_database_gives_the_same_bytes(small, to):
    names = ["bet_metrics", "data_dictionary", "wall_starting_hand_grid"]
    first, second = ([file.read_bytes() for file in oddsdb.export(names, to=to, out=out)] for out in "ab")
    assert first == second
