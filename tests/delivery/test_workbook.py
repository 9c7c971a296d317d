import resource
from pathlib import Path

import openpyxl
import pytest

import oddsdb
from support.tools import run_oddsdb


def test_the_workbook_is_ready_to_read(cli, small, monkeypatch):
    monkeypatch.setattr("oddsdb.delivery.sheets.export.MOST_ROWS_UNASKED", 400)
    slow_to_write = ("wall_stake_card", "bets", "bet_metrics", "featured_bets", "poker_starting_hands")
    result = cli("export", "--to", "xlsx", "--out", "out", *(f"--exclude={name}" for name in slow_to_write))
    assert "leaves out hilo_ladders" in result.err
    book = openpyxl.load_workbook("out/odds.xlsx")
    contents = {row[0].value: row for row in book["Contents"].iter_rows(min_row=3)}
    assert book.sheetnames[:2] == ["Contents", "Hi-lo 99% per call"]
    assert all(contents[name][0].hyperlink.location == f"'{name}'!A1" for name in book.sheetnames[1:])
    assert "hilo_ladders" not in book.sheetnames
    assert contents["hilo_ladders"][2].value.startswith("Left out")

    sheet, stored = book["hilo_buttons"], oddsdb.query("from hilo_buttons")
    assert set(sheet.iter_rows(min_row=2, values_only=True)) == set(stored.rows())
    assert (sheet.freeze_panes, sheet.auto_filter.ref[:3]) == ("B2", "A1:")
    assert all(cell.comment.text for cell in sheet[1])
    assert sheet[2][stored.columns.index("house_edge")].number_format == "0.0000%"
    assert sum(name.startswith("Hi-lo 9") for name in book.sheetnames) == stored.n_unique(["rounding", "rtp"])
    assert book["Hi-lo 99% per call"].page_setup.orientation == "landscape"


def test_a_long_relation_that_is_named_is_split_and_whole(small, monkeypatch):
    monkeypatch.setattr("oddsdb.delivery.sheets.export.MOST_ROWS_UNASKED", 10)
    monkeypatch.setattr("oddsdb.delivery.workbook.odds_workbook.ROWS_PER_WORKSHEET", 663)
    (file,) = oddsdb.export(["poker_starting_combos"], to="xlsx", out="combos.xlsx")
    _, *parts = openpyxl.load_workbook(file)
    assert [part.title for part in parts] == ["poker_starting_combos", "poker_starting_combos (2)"]
    assert [row for part in parts for row in part.iter_rows(min_row=2, values_only=True)] == oddsdb.query(
        "from poker_starting_combos order by combo_order"
    ).rows()


def test_what_a_cell_cannot_hold_is_text_or_refused(cli, tiny):
    sql = "select 1234567890123456789 as a, 'inf'::double as b, [1] as c, 1.25 as d, date '1800-01-01' as e"
    (file,) = oddsdb.export(query=sql, to="xlsx")
    assert list(openpyxl.load_workbook(file)["query"].values)[1] == (
        "1234567890123456789",
        "inf",
        "[1]",
        1.25,
        "1800-01-01",
    )
    before = file.read_bytes()
    assert cli("export", "--to", "xlsx", "--query", "select repeat('x', 40000)").refused("32,767", "csv")
    assert [found.read_bytes() for found in file.parent.iterdir()] == [before]


def test_a_cell_is_measured_as_excel_measures_it(cli, tiny):
    fitting = "🎲" * 16_383 + "x"
    (file,) = oddsdb.export(query=f"select '{fitting}' as text", to="xlsx")
    assert openpyxl.load_workbook(file)["query"]["A2"].value == fitting
    assert cli("export", "--to", "xlsx", "--query", f"select '{fitting}x'").refused("32,767", "csv")


@pytest.mark.slow
def test_a_card_past_the_last_page_break_goes_on_in_another_worksheet(tiny, monkeypatch):
    monkeypatch.setattr("oddsdb.delivery.workbook.wall_worksheets._MOST_PAGES", 3)
    Path("sheets").mkdir()
    Path("sheets/many.sql").write_text("select range as n from range(160) order by 1")
    Path("oddsdb.toml").write_text('[project]\nsheets = ["sheets"]\n')
    contents, *sheets = openpyxl.load_workbook(oddsdb.export("wall_many", to="xlsx")[0])
    assert [len(sheet.row_breaks.brk) for sheet in sheets] == [2, 0]
    assert [row[:2] for row in list(contents.values)[2:4]] == [("Many", 120), ("Many (2)", 40)]
    assert [n for sheet in sheets for n, *_ in sheet.values if isinstance(n, int)] == list(range(160))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "limit"), [("hilo_buttons", 20_000), ("build_info", 6_000)])
def test_a_full_disk_leaves_the_earlier_workbook(small, name, limit):
    Path("out").mkdir()
    Path("out/odds.xlsx").write_bytes(b"old")
    result = run_oddsdb(
        *("export", name, "--to", "xlsx", "--out", "out"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (result.returncode, "free space" in result.stderr, "Traceback" in result.stderr) == (
        2,
        True,
        False,
    )
    assert [file.read_bytes() for file in Path("out").iterdir()] == [b"old"]
