"""Plinko boards as the game shows them: in one row. Two rows of pegs give the buckets 1, 2 and 1 paths in 4."""

from pathlib import Path

import polars as pl
import pytest

import oddsdb

LOW, HIGH = (2 * 1.5 + 2 * 0.4) / 4, (2 * 3 + 6 * 0.2) / 8


def returns(text):
    Path("board.csv").write_text(text, "utf-8")
    return dict(oddsdb.price("board.csv", plinko=True).select("bet_id", "return_to_player").rows())


@pytest.mark.parametrize(
    "text",
    [
        "1.5,0.4,1.5",
        "Our board;2031\n1,5;0,4;1,5\nChecked in May",
        "1.5× 0.4× 1.5×",
        "Multiplier,1.5,0.4,1.5",
        "Bucket,1,2,3\nMultiplier,1.5,0.4,1.5",
        "| 0 | 1 | 2 |\n|---|---|---|\n| 1.5x | 0.4x | 1.5x |",
    ],
)
def test_one_board(text):
    assert returns(text) == {"board/main": LOW}


def test_a_frame_of_one_row():
    frame = pl.DataFrame({"0": [1.5], "1": [0.4], "2": [1.5]})
    assert oddsdb.price(frame, plinko=True)["return_to_player"].item() == LOW


@pytest.mark.parametrize("header", ["", "rows,risk,0,1,2,3\n"])
def test_named_boards(header):
    found = returns(f"{header}2,low,1.5,0.4,1.5\n3,high,3,0.2,0.2,3")
    assert found == pytest.approx({"board/2/low": LOW, "board/3/high": HIGH})


@pytest.mark.parametrize(
    "text",
    [
        "2,1.5,0.4,1.5",
        "bucket,8,12,16\n0,1,2,1\n1,3,2,3",
        "bucket,1,2,3\n0,1,2,1\n1,3,2,3",
        "bucket,low,high,top\n0,1,2,3\n1,3,2,3",
        "a,b,c\n1,2,1",
        "low,1,2,1\nlow,3,2,3",
    ],
)
def test_a_row_that_may_be_something_else_is_refused(text):
    with pytest.raises(oddsdb.OddsError):
        returns(text)
