"""What becomes of a file that is in a writer's way."""

import json
import os
import tempfile
from pathlib import Path

import duckdb
import openpyxl
import polars as pl
import pytest

import oddsdb
from support.tools import ROOT

FORMATS = [("csv", "query.csv"), ("parquet", "query.parquet"), ("xlsx", "query.xlsx")]


@pytest.fixture
def export(cli, tiny):
    """Exports one number into `out`, and returns the notes."""
    Path("out").mkdir()

    def run(number, *options):
        result = cli("export", "--query", f"select {number} as n", "--out", "out", *options)
        assert result.code == 0, result.err
        return [line for line in result.err.splitlines() if line.startswith("Note")]

    return run


def contents():
    return {file.name: file.read_bytes() for file in Path("out").iterdir()}


@pytest.mark.parametrize(("to", "name"), FORMATS)
def test_a_users_file_is_kept_and_ours_is_replaced_in_silence(export, to, name):
    for number, kept in enumerate((f"query.yours.{to}", f"query.yours_2.{to}")):
        Path("out", name).write_text(f"mine {number}")
        (note,) = export(1, "--to", to)
        assert kept in note
    before = contents()
    assert export(2, "--to", to) == []
    assert contents().keys() == before.keys()
    assert contents()[name] != before[name]
    assert [contents()[f"query.{word}.{to}"] for word in ("yours", "yours_2")] == [b"mine 0", b"mine 1"]


def edit_workbook(path):
    workbook = openpyxl.load_workbook(path)
    workbook["query"]["A2"] = 7
    workbook.save(path)


def edit_package(path):
    path.write_text(path.read_text().replace("The result of", "My result of"))


@pytest.mark.parametrize(
    ("to", "name", "edit"),
    [
        ("csv", "query.csv", lambda path: path.write_text("n\n7\n")),
        ("csv", "datapackage.json", edit_package),
        ("parquet", "query.parquet", lambda path: pl.read_parquet(path.read_bytes()).write_parquet(path)),
        ("parquet", "query.parquet", lambda path: duckdb.connect().execute(f"copy (select 7) to '{path}'")),
        ("xlsx", "query.xlsx", edit_workbook),
    ],
)
def test_a_sheet_that_was_edited_is_the_users(export, to, name, edit):
    export(1, "--to", to)
    edit(Path("out", name))
    edited = contents()[name]
    assert len(export(2, "--to", to)) == 1
    assert contents()[name.replace(".", ".yours.")] == edited
    assert export(3, "--to", to) == []


def test_a_package_without_its_hash_is_kept(export):
    export(1)
    package = json.loads(contents()["datapackage.json"])
    del package["oddsdb_hash"]
    Path("out/datapackage.json").write_text(json.dumps(package))
    assert len(export(2)) == 1
    assert json.loads(contents()["datapackage.yours.json"]) == package


def test_a_result_that_was_renamed_is_the_users(export):
    export(1, "--to", "parquet")
    Path("out/query.parquet").rename("out/games.parquet")
    oddsdb.export(["games"], out="out", to="parquet")
    assert pl.read_parquet("out/games.yours.parquet").rows() == [(1,)]


def test_a_failed_export_renames_nothing(export, monkeypatch):
    Path("out/query.csv").write_text("mine")
    replace = Path.replace

    def unless_open(file, target):
        if target.name == "query.csv":
            raise PermissionError(13, "In use")
        return replace(file, target)

    monkeypatch.setattr(Path, "replace", unless_open)
    with pytest.raises(oddsdb.OddsError, match="In use"):
        oddsdb.export(query="select 1", out="out")
    assert contents() == {"query.csv": b"mine"}


def test_a_users_file_behind_a_link_is_kept(export):
    Path("mine.csv").write_text("mine")
    Path("out/query.csv").symlink_to("../mine.csv")
    assert len(export(1)) == 1
    assert (Path("mine.csv").read_text(), contents()["query.yours.csv"]) == ("n\n1\n", b"mine")


@pytest.mark.parametrize(
    ("target", "words"),
    [("query.csv", "symbolic links"), ("datapackage.json", "one file"), ("pipe", "a pipe")],
)
def test_a_link_that_leads_to_no_file_of_its_own_is_refused(cli, export, target, words):
    os.mkfifo("out/pipe")
    Path("out/query.csv").symlink_to(target)
    assert cli("export", "--query", "select 1", "--out", "out").refused(words)


@pytest.fixture
def elsewhere(request, tmp_path):
    if request.param == "file system" and not os.access("/dev/shm", os.W_OK):
        pytest.skip("There is no second file system.")
    with tempfile.TemporaryDirectory(dir=tmp_path if request.param == "folder" else "/dev/shm") as folder:
        yield Path(folder)


def slow(*values):
    return pytest.param("file system", *values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("elsewhere", "name", "command"),
    [
        ("folder", "query.csv", ["export", "--query", "select 1", "--out", "."]),
        ("file system", "query.csv", ["export", "--query", "select 1", "--out", "."]),
        ("file system", "named.xlsx", ["export", "games", "--to", "xlsx", "--out", "named.xlsx"]),
        slow("book.html", ["report", "--out", "book.html"]),
        slow("par.xlsx", ["price", ROOT / "data/examples/wheel.csv", "--par", "par.xlsx"]),
        slow("bad.csv", ["audit", "log.csv", "--bet", "limbo/0.99/2.00", "--bad-rows", "bad.csv"]),
        slow("odds.sqlite", ["publish", "sqlite:///odds.sqlite", "games"]),
        slow("linked.duckdb", ["build", "coin", "--force", "--db", "linked.duckdb"]),
    ],
    indirect=["elsewhere"],
)
def test_a_writer_follows_a_link_and_keeps_mode_and_owner(cli, tiny, elsewhere, name, command):
    Path("log.csv").write_text("stake,payout\n1,2\n1,0\n")
    target = elsewhere / name
    Path(name).symlink_to(target)
    first = cli(*command)
    assert first.code == 0, first.err
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(target, *owner)
    target.chmod(0o640)
    os.utime(target, (0, 0))
    second = cli(*command)
    assert second.code == 0, second.err
    status = target.stat()
    assert Path(name).readlink() == target
    assert status.st_mtime > 0
    assert (status.st_mode & 0o777, status.st_uid, status.st_gid) == (0o640, *owner)
    assert [file for file in elsewhere.iterdir() if file.suffix != ".lock"] == [target]
