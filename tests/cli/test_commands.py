import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import oddsdb
from support.tools import run_oddsdb


def test_help_imports_nothing_heavy():
    result = run_oddsdb("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"duckdb", "polars", "numba", "numpy"}


def test_help_cuts_no_summary_short(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert "..." not in cli("--help").out.partition("Options:")[2]


def test_a_few_wide_rows_stand_side_by_side(cli, small, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    wide = ", ".join(f"n * {times} as a_long_column_name_{times}" for times in range(2, 8))
    lines = cli(
        "query", f"select 'bet_' || n as bet, {wide} from range(1, 3) t(n) order by n"
    ).out.splitlines()
    assert lines[0].split() == ["bet", "bet_1", "bet_2"]
    assert lines[-1].split() == ["a_long_column_name_7", "7", "14"]


def test_build_reports_on_stderr_and_says_what_to_try(cli):
    result = cli("build", "coin")
    assert (result.code, result.out) == (0, "")
    assert "Built" in result.err
    assert "oddsdb describe" in result.err
    assert "up to date" in cli("build", "coin").err


def test_formats(cli, small):
    sql = (
        "select 1.50 as a, 1e-20 as b, null as c, true as d, '[red]x, \"y\"' as e, 'nan'::double as f, 2 as a"
    )
    assert cli("query", sql, "--format", "json").json == [
        {"a": 1.5, "b": 1e-20, "c": None, "d": True, "e": '[red]x, "y"', "f": None, "a_1": 2}
    ]
    assert (
        cli("query", sql, "--format", "csv").out == 'a,b,c,d,e,f,a\n1.50,1e-20,,true,"[red]x, ""y""",nan,2\n'
    )
    assert '[red]x, "y"' in cli("query", sql).out
    assert cli("query", "from bets limit 0", "--format", "json").json == []


def test_a_table_cuts_no_figure_and_says_when_it_stops(cli, small):
    assert (
        "0.0215384615385" in cli("query", "from bet_metrics where bet_id like 'hilo/per_call/0.99/K/%'").out
    )
    result = cli("query", "from range(1001)")
    assert "first 1,000 rows" in result.err
    assert len(cli("query", "from range(25000)", "--format", "json").json) == 25_000


def test_query_from_stdin_and_the_environment(small):
    moved = small.rename("elsewhere.duckdb")
    sql = "\ufeff-- aces\r\nselect combos from poker_starting_hands where hand = 'AA';\r\n"
    result = run_oddsdb(
        "query", "-", "--format", "csv", input=sql, env=os.environ | {"ODDSDB_DB": str(moved)}
    )
    assert result.stdout == "combos\n6\n"


@pytest.mark.slow
def test_a_closed_pipe_is_no_error(small):
    command = f"'{sys.executable}' -m oddsdb query 'from range(500000)' --format csv | head -1"
    result = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("range\n", "")


def test_query_is_read_only(cli, small):
    before = small.read_bytes()
    for sql in (
        "drop table hilo_buttons",
        "create table mine as select 1",
        "select 1; delete from hilo_buttons",
        "copy bets to 'data/odds.duckdb'",
        "explain analyze copy bets to 'data/odds.duckdb'",
        "copy (pivot hilo_buttons on rounding using count(*)) to 'data/odds.duckdb'",
        "attach 'data/new.duckdb'",
    ):
        assert cli("query", sql).refused("read-only"), sql
    assert small.read_bytes() == before


def test_query_allows_variables_pivots_and_the_users_files(small):
    Path("mine.csv").write_text("hand\nAA\n")
    assert oddsdb.query("select combos from 'mine.csv' join poker_starting_hands using (hand)").item() == 6
    assert oddsdb.query("set variable n = 3; select getvariable('n')").item() == 3
    assert oddsdb.query("pivot (select kind from poker_starting_hands) on kind using count(*)").rows() == [
        (78, 13, 78)
    ]


def test_mistakes_get_one_line(cli, small):
    assert cli("query", "selec 1").refused("selec")
    assert cli("query", "from bet_metric").refused("bet_metric", "describe")
    assert cli("query", " -- nothing").refused("no query")
    assert cli("query", "select 'a'::integer").refused("convert")
    assert cli("query", "select 1", "--format", "xml").refused("xml", "oddsdb query --help")
    assert cli("query").refused("Missing")
    assert cli("biuld").refused("biuld")
    for command in (["query", "select 1"], ["describe"], ["check"], ["export"]):
        assert cli(*command, "--db", "none.duckdb").refused("none.duckdb", "oddsdb build")
    assert not Path("none.duckdb").exists()


def test_stages_with_and_without_a_database(cli, small):
    built = {stage["stage"]: stage["is_built"] for stage in cli("stages", "--format", "json").json}
    assert (built["hilo"], built["limbo"]) == (True, False)
    assert not any(stage["is_built"] for stage in cli("stages", "--db", "none", "--format", "json").json)


def test_describe_a_relation_or_a_column(cli, small):
    listing = cli("describe")
    assert "hilo_buttons" in listing.out and "describe NAME" in listing.err
    assert "Example:" not in listing.out and "Example:" in cli("describe", "at_least_once").out
    assert "One row per bet and scenario" in cli("describe", "Risk_of_Ruin").out
    assert {"bet_metrics", "hilo_buttons"} <= {
        e["object_name"] for e in cli("describe", "house_edge", "--format", "json").json
    }
    (entry,) = cli("describe", "bets.game", "--format", "json").json
    assert entry["data_type"] == "VARCHAR"


@pytest.mark.slow
def test_ctrl_c_in_a_query_is_no_traceback(small):
    process = subprocess.Popen(
        [sys.executable, "-m", "oddsdb", "query", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A background job inherits a shell that ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        # More than a pipe holds, so the write returns only once the command is reading.
        process.stdin.write(
            " " * 200_000 + "set threads = 1; select sum(hash(range)) from range(1_000_000_000_000)"
        )
        process.stdin.close()
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert (process.wait(20), process.stderr.read().strip()) == (130, "Interrupted.")
    finally:
        process.kill()


def test_a_relation_of_an_unbuilt_stage(cli, small):
    assert cli("query", "from limbo_targets").refused("not built", "oddsdb build")
