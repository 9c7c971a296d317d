import csv
import resource
from pathlib import Path

import oddsdb
from support.tools import run_oddsdb
from support.toys import toy_bet, toy_game


def read(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_every_published_relation_has_a_sheet(cli, full, value):
    assert cli("export", "--out", "sheets", "--db", full).code == 0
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


def test_all_takes_every_bet_and_text_stays_whole(cli):
    name = 'say "when", Zoë\'s bet'
    with toy_game([toy_bet(name, {0: 1}), toy_bet("plain", {0: 1}, is_featured=False)]):
        oddsdb.build("toy")
    cli("export", "bets", "--out", "it's here")
    assert [bet["bet_name"] for bet in read("it's here/bets.csv")] == [name]
    cli("export", "BETS", "--out", "it's here", "--all")
    assert [bet["bet_name"] for bet in read("it's here/bets.csv")] == [name, "plain"]


def test_a_failed_export_leaves_the_folder_as_it_was(small):
    folder = Path("sheets")
    folder.mkdir()
    before = {"bets.csv": b"old", "mine.txt": b"mine"}
    for name, content in before.items():
        (folder / name).write_bytes(content)
    result = run_oddsdb(
        "export",
        "--out",
        folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (70_000, 70_000)),
    )
    assert (result.returncode, "free space" in result.stderr) == (2, True)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before
    oddsdb.export(out=folder)
    assert (folder / "mine.txt").read_bytes() == b"mine"


def test_refusals(cli, small):
    assert cli("export", "bet_metric").refused("bet_metric", "bet_metrics")
    assert cli("export", "--out", small).refused("is a file")
    assert not Path("data/sheets").exists()
