"""Markdown tables and frames, and what a refusal says of a file that is something else."""

import gzip
import io
import subprocess
import sys
import zipfile
from fractions import Fraction as F
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import oddsdb
from oddsdb import OddsError
from oddsdb.games.own_games.files import read_game
from oddsdb.intake.tables.frames import as_polars
from oddsdb.paytables.options import parse_options

TABLE = "| Outcome | Weight | Multiplier |\n|:--|--:|:-:|\n| lose | 6 | 0 |\n| 7\\|7 | 4 | 2 |\n"
OUTCOMES = [("lose", F(6, 10), -1), ("7|7", F(4, 10), 1)]


def saved(content):
    Path("file").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path("file")


def outcomes(source, **options):
    (bet,) = read_game(source, "game", parse_options(options)).bets
    return [(o.name, o.probability, o.net_units) for o in bet.outcomes]


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "Outcome | Weight | Multiplier\n--- | --- | ---\nlose | 6 | 0\n7\\|7 | 4 | 2",
        "|**Outcome**|_Weight_|`Multiplier`|\n|-|-|-|\n|*lose*|6|0|\n\n|`7\\|7`|**4**|**2**x|\n",
        f'# A "wheel\n\nIt lists outcome, weight, multiplier.\n\n{TABLE}\nSee a | b, 2024\n\n|a|b|c|\n|-|-|-|\n|x|1|9|',
        "".join(f"> {line}\n" for line in TABLE.splitlines()),
    ],
)
def test_markdown_tables(content):
    assert outcomes(saved(content)) == OUTCOMES


def test_markdown_that_could_be_misread_is_refused():
    with pytest.raises(OddsError, match="line 4 has 4 cells"):
        outcomes(saved(TABLE.replace("\\", "")))
    two = saved(TABLE.replace("6", "9") + "\n" + TABLE)
    with pytest.raises(OddsError, match=r"1 \(line 1\), 2 \(line 6\).*--sheet"):
        outcomes(two)
    assert outcomes(two, sheet="2") == OUTCOMES


@pytest.mark.slow
def test_a_small_file_is_opened_once():
    path = saved("weight,multiplier\n6,0\n4,2\n").absolute()
    # A hook cannot be removed, so it has a process of its own.
    script = f"""
import sys, oddsdb
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
oddsdb.price({str(path)!r})
print(opened.count({str(path)!r}))"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "1\n"


def zipped():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("table.csv", "weight,multiplier\n1,1")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "what"),
    [
        ('[{"weight": 6, "multiplier": 0}, {"weight": 4, "multiplier": 2}]', "JSON"),
        ('{\n "pays": [\n  0,\n  2\n ]\n}', "JSON"),
        ("<!DOCTYPE html>\n<table><tr><th>weight</th></tr></table>", "HTML"),
        (b"%PDF-1.7\n", "a PDF"),
        (gzip.compress(b"weight,multiplier\n1,1", mtime=0), "a gzip archive"),
        (zipped(), "a zip archive"),
        ("A,K,Q\nK,Q,A\nQ,A,A\n", "a slot's reel strips"),
        ("Reel 1;Reel 2;Reel 3\n1;2;3\n2;1;1\n", "a slot's reel strips"),
        ("time,stake,payout\n2026-01-01,1,2\n", "a log .* oddsdb audit"),
        ("spots,0,1,2\n1,0,3,\n2,0,1,9\n", "a keno grid .* --keno"),
        ("Catch,Pick 1,Pick 2\n0,0,0\n1,3,1\n2,,9\n", "a keno grid .* --keno"),
        ("1,60,0\n2,30,150\n3,10,500\n", "a lookup table .* --lookup-table"),
        ("lose,0.6,0\nwin,0.4,2\n", "a table without a header"),
    ],
)
def test_price_says_what_a_refused_file_looks_like(content, what):
    with pytest.raises(OddsError, match=f"looks like {what}"):
        outcomes(saved(content))


@pytest.mark.parametrize(
    ("content", "what"), [(TABLE, "a paytable.* oddsdb price"), ("1,2\n1,0\n", "a table without a header")]
)
def test_audit_says_what_a_refused_file_looks_like(content, what):
    with pytest.raises(OddsError, match=f"looks like {what}"):
        oddsdb.audit(saved(content), bet="limbo/0.99/2.00")


COLUMNS = {
    "outcome": ["lose", None, "7|7"],
    "probability": [0.6, float("nan"), 0.4],
    "multiplier": [0, None, 2],
}


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS).cast({"probability": pl.Float32, "outcome": pl.Categorical}),
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).convert_dtypes().set_index("outcome"),
        pd.DataFrame(COLUMNS | {"probability": [F(3, 5), None, "40%"]}),
    ],
)
def test_frames_keep_their_shortest_decimals(frame):
    assert outcomes(as_polars(frame)) == OUTCOMES


def test_price_takes_a_frame_or_parquet_and_nothing_else():
    found = oddsdb.price(pd.DataFrame(COLUMNS)).select("bet_id", "return_to_player", "method")
    assert found.rows() == [("table/main", 0.8, "exact")]
    pl.DataFrame(COLUMNS).write_parquet("table.parquet")
    assert outcomes(Path("table.parquet")) == OUTCOMES
    for wrong in (COLUMNS, 7, pl.Series([1]), b"file"):
        with pytest.raises(OddsError, match="a Polars or pandas frame"):
            oddsdb.price(wrong)


def test_a_frame_may_be_a_lookup_table_or_a_keno_grid():
    rounds = pd.DataFrame([[1, 6, 0], [2, 4, 200]])
    assert [found[1:] for found in outcomes(as_polars(rounds), lookup_table=True)] == [
        o[1:] for o in OUTCOMES
    ]
    grid = pd.DataFrame({0: [0], 1: [3]}, index=pd.Index([1], name="picks"))
    assert [found[1:] for found in outcomes(as_polars(grid), keno="20/80")] == [(F(3, 4), -1), (F(1, 4), 2)]
