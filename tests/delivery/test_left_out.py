"""What names a table or a column that the database lacks is left out, with one note to build."""

import zipfile
from pathlib import Path

import duckdb
import pytest


@pytest.fixture
def older(small):
    """A database whose hi-lo buttons have no house edge."""
    with duckdb.connect(small) as connection:
        kind = connection.sql(
            "select table_type from information_schema.tables where table_name = 'hilo_buttons'"
        )
        connection.execute(f"""
            create table raw.fewer as select * exclude (house_edge) from hilo_buttons;
            drop {"view" if kind.fetchall() == [("VIEW",)] else "table"} hilo_buttons;
            create view hilo_buttons as from raw.fewer;
            delete from raw.oddsdb_dictionary where object_name = 'hilo_buttons' and column_name = 'house_edge'""")


def notes_to_build(finished):
    assert finished.code == 0, finished.err
    return [line for line in finished.err.splitlines() if "`oddsdb build`" in line]


@pytest.mark.slow
def test_the_book_keeps_the_other_charts(older, cli):
    assert len(notes_to_build(cli("report", "--out", "book.html"))) == 1
    book = Path("book.html").read_text("utf-8")
    assert ">Hand frequencies</h2>" in book and ">Edge by card</h2>" not in book


def test_the_sheets_keep_the_other_cards(older, cli):
    assert len(notes_to_build(cli("export", "--out", "out"))) == 1
    assert Path("out/wall_poker_frequencies.csv").exists() and not list(Path("out").glob("wall_hilo*"))
    assert cli("export", "wall_hilo_price_card").refused("oddsdb build")
    # So it is with a whole stage that is not built.
    assert not list(Path("out").glob("*limbo*"))
    assert cli("export", "wall_limbo_chart").refused("not built")


def test_the_dashboard_keeps_the_other_charts_and_columns(older, cli):
    (note,) = notes_to_build(cli("dashboard", "--out", "odds.zip"))
    assert "Hi-lo" in note
    with zipfile.ZipFile("odds.zip") as bundle:
        charts = {Path(name).stem: bundle.read(name) for name in bundle.namelist() if "/charts/" in name}
    assert "poker_hands" in charts
    assert b"std_dev" in charts["hilo_buttons"] and b"house_edge" not in charts["hilo_buttons"]


def test_an_unknown_column_in_a_users_sheet_is_a_mistake(tiny, cli):
    Path("sheets").mkdir()
    Path("sheets/mine.sql").write_text("select house_egde from {{ ref('bet_metrics') }}")
    Path("oddsdb.toml").write_text('[project]\nsheets = ["sheets"]\n')
    finished = cli("export", "--out", "out")
    assert finished.code != 0 and "mine.sql" in finished.err and "house_egde" in finished.err
