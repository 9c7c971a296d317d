"""Logs in every layout give the sums that Python finds in their rounds."""

import gzip
import json
import shlex
from pathlib import Path

import polars as pl
import pytest

import oddsdb
from oddsdb.core.errors import OddsError
from oddsdb.intake.values.dates import orders_possible, read_day

DOUBLE = "limbo/0.99/2.00"
ROUNDS = [{"stake": 1.125, "payout": 2.25}, {"stake": 3, "payout": 0}, {"payout": "1.00", "stake": "0.50"}]
LINES = "\n".join(map(json.dumps, ROUNDS))
NESTED = [{"bet": {"amount": r["stake"]}, "result": {"payout": r["payout"]}, "tags": [{}]} for r in ROUNDS]


def saved(content, name="log.dat"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def sums(log, **options):
    result = oddsdb.audit(log, bet=DOUBLE, **options)
    return result.select("rounds", "turnover", "actual_rtp", "impossible_rows").row(0)


def test_json_and_gzip_are_known_by_their_content():
    contents = [
        json.dumps(NESTED, indent=2),
        json.dumps(ROUNDS).encode("utf-16"),
        json.dumps({"stake": 9, "payout": 9, "links": [{"url": ""}], "data": {"bets": NESTED}}),
        json.dumps({"bets": ROUNDS[:1]}) + "\n" + json.dumps({"bets": ROUNDS[1:]}),
        "\n".join(json.dumps({**r, "legs": [{"stake": 7, "payout": 7}]}, indent=1) for r in ROUNDS),
        gzip.compress(LINES.encode(), mtime=0),
        gzip.compress(b"[Export]\nstake;payout\n1,125;2,25\n3;0\n0,5;1\n", mtime=0),
    ]
    logs = [saved(content, f"{n}.dat") for n, content in enumerate(contents)]
    assert sums(logs) == (3 * len(logs), 4.625 * len(logs), round(3.25 / 4.625, 8), 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LINES + '\n{"stake": 1,', "log.dat, row 4 is not valid JSON"),
        (json.dumps(ROUNDS)[:-1] + ",", "row 4 is not valid JSON"),
        (LINES + '\n{"stake": 1}', "row 4, column 'payout'.*--missing-is-loss"),
        (json.dumps([*ROUNDS, 3]), "row 4 is no JSON object"),
        (json.dumps({"old": ROUNDS, "new": ROUNDS}), "'old', 'new'.*--sheet"),
        (gzip.compress(LINES.encode(), mtime=0)[:-9], "log.dat is a damaged"),
        (gzip.compress(b"stake,payout\n1,2\nx,0\n", mtime=0), "^log.dat, row 3"),
        (gzip.compress(b"", mtime=0), "^log.dat is empty"),
        ("stake,Net Profit\n1,1\n", "--profit-column 'Net Profit'"),
        ("stake,payout\r\n1,2\n\n1,0\r\nx,0\r\n", "row 5, column 'stake'"),
        ("Title\n\nstake,payout\n\n1,2\n\n\nx,0\n", "row 8, column 'stake'"),
        ("Stake (cents),Payout\n100,200\n300,0\n", "unit of each"),
    ],
    ids=range(12),
)
def test_faults_are_named(content, message):
    with pytest.raises(OddsError, match=message):
        sums(saved(content))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Result,Wagered,Profit\nwin,2,2\nlose,2,-2\n", "--profit-column Profit"),
        ("Result,Wagered,Balance change\n71.3,2,2\n0,2,(2)\n", "--profit-column 'Balance change'"),
        ("Win,Wagered,Net\ntrue,2,2\nfalse,2,-2\n", "--profit-column Net"),
        ("Result,Wagered,Profit\n,2,2\n,2,NA\n", "--profit-column Profit --missing-is-loss"),
        ("Wagered,Result\n2,4\n2,0\n", "--payout-column Result"),
    ],
)
def test_a_suggested_column_rests_on_its_cells_and_works(cli, content, options):
    command = ("audit", saved(content), "--bet", "limbo/0.99/2.00")
    assert cli(*command).err.split(", give ")[1].startswith(f"{options}.")
    (row,) = cli(*command, *shlex.split(options), "--format", "json").json
    assert (row["turnover"], row["actual_rtp"], row["impossible_rows"]) == (4, 1, 0)


@pytest.mark.parametrize("cell", ["win", "71.3"])
def test_words_and_rolls_are_never_suggested(cli, cell):
    done = cli("audit", saved("Wagered,Result\n" + f"2,{cell}\n" * 30), "--bet", "limbo/0.99/2.00")
    assert done.refused("no payout column among") and "column Result" not in done.err


def test_a_missing_profit_is_a_loss_only_when_told():
    log = saved("Bet,Profit\n10,10\n20,NA\n5,(5)\n1,-1\n2,\n2,-\n")
    with pytest.raises(OddsError, match=r"row 3.*'NA'.*--missing-is-loss"):
        sums(log, profit_column="profit")
    assert sums(log, profit_column="profit", missing_is_loss=True) == (6, 40, 0.5, 0)


@pytest.mark.slow
def test_a_profit_adds_no_noise():
    """In doubles 0.3 - (0.1 + 0.2) is below 0."""
    stake = 98765.43210987
    frame = pl.DataFrame({"stake": [0.3, stake, stake], "net": [-(0.1 + 0.2), stake, -stake * (1 + 2e-16)]})
    _, _, paid, impossible = sums(frame, profit_column="net", rounding="down", decimals=8)
    assert (paid, impossible) == (round(2 * stake / (2 * stake + 0.3), 8), 0)


def test_units_in_headings():
    logs = [
        saved("Stake (cents),Payout in thousands\n150,0.003\n250,0\n", "both.csv"),
        saved("Stake (cents),Payout\n150,3\n250,0\n"),
    ]
    assert sums(logs) == (4, 8, 0.75, 0)


def test_frames_stand_beside_files():
    frame = pl.DataFrame({"stake": [1, 2], "result": [{"payout": 2}, {"payout": 0}], "remark": None})
    assert sums([frame, saved(LINES), frame.lazy()])[:2] == (7, 10.625)
    with pytest.raises(OddsError, match=r"^Frame 1, row 2, column 'stake'"):
        sums(pl.DataFrame({"stake": [1, None], "payout": [0, 0]}))
    for wrong in (3, ROUNDS, ROUNDS[0], b"log.csv"):
        with pytest.raises(OddsError, match="must be a path"):
            sums(wrong)


@pytest.mark.slow
def test_a_pandas_frame_with_missing_profits():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"Bet": [10, 20], "Profit": [10, None], "brand": pandas.Categorical(["a", "a"])})
    assert sums(frame, profit_column="Profit", missing_is_loss=True, by="brand") == (2, 30, 0.66666667, 0)


@pytest.mark.parametrize(
    ("column", "day"),
    [
        (["26-01-05", "26-01-15"], None),
        (["26/01/05"], None),
        (["26.01.05", "26.01.15"], None),
        (["26-Jan-05", "26-Jan-15"], None),
        (["05.01.26", "15.01.26"], "2026-01-05"),
        (["05-Jan-26"], "2026-01-05"),
        (["01/05/26", "01/15/26"], "2026-01-05"),
        (["26-01-05", "26-1-6"], "2026-01-05"),
    ],
)
def test_a_year_that_could_come_first_is_a_question(column, day):
    if day:
        assert str(read_day(column[0], None, orders_possible(column))) == day
    else:
        with pytest.raises(OddsError, match="--date-order year-first"):
            read_day(column[0], None, orders_possible(column))
        assert str(read_day(column[0], "year-first")) == "2026-01-05"


@pytest.mark.slow
def test_a_text_is_a_footnote_only_below_the_last_round():
    rounds = ["player,stake,payout", "Ann,1,2", "# checked", "Bob,3,0"]
    assert sums(saved("\n".join([*rounds, "Source: our own count"])))[:2] == (2, 4)
    with pytest.raises(OddsError, match="row 5, column 'stake': The cell is empty"):
        sums(saved("\n".join([*rounds, "Carla", "Dan,1,0"])))


@pytest.mark.slow
def test_a_loose_heading_counts_above_the_empty_cells_of_losses():
    assert sums(saved("Bet,Win\n" + "1,\n" * 49 + "1,2\n"), missing_is_loss=True) == (50, 50, 0.04, 0)


def test_a_loop_of_links_is_refused():
    Path("loop.csv").symlink_to("loop.csv")
    with pytest.raises(OddsError, match=r"loop\.csv"):
        sums("loop.csv")
    with pytest.raises(OddsError, match=r"loop\.csv"):
        sums(saved(LINES), bad_rows="loop.csv")
