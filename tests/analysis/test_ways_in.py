"""Every function takes a bet in the same ways: an id, a file, a frame or a list, with NumPy's numbers too."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import oddsdb

TABLE = {"weight": [1, 4], "multiplier": [4.5, 0]}
CALLS = {
    oddsdb.price: {"stake": 2},
    oddsdb.ruin: {"bankroll": 50, "rounds": 10, "stake": 0.5},
    oddsdb.session: {"bankroll": 50, "rounds": 10, "stake": 0.5, "goal": 60},
    oddsdb.simulate: {"rounds": 100, "seed": 3},
    oddsdb.rebate: {"share": 0.25},
    oddsdb.limits: {"bank": 1000, "risk": 0.125},
    oddsdb.bonus: {"bonus": 10, "wagering": 2},
}
every_function = pytest.mark.parametrize("function", CALLS, ids=lambda function: function.__name__)


@pytest.fixture(autouse=True)
def table(empty_working_folder):
    pl.DataFrame(TABLE).write_csv("table.csv")


@every_function
def test_a_frame_and_numpy_numbers_give_what_a_file_and_plain_numbers_do(function):
    expected = function("table.csv", **CALLS[function])
    numbers = {
        name: np.int64(n) if isinstance(n, int) else np.float32(n) for name, n in CALLS[function].items()
    }
    for frame in (pl.DataFrame(TABLE), pl.LazyFrame(TABLE), pd.DataFrame(TABLE)):
        assert_frame_equal(function(frame, **numbers), expected)


@every_function
def test_a_list_gives_the_rows_of_each(function):
    for bets in (["coin/fair", pl.DataFrame(TABLE)], np.array(["coin/fair", "table.csv"])):
        found = function(bets, **CALLS[function])["bet_id"]
        assert found.unique(maintain_order=True).to_list() == ["coin/fair", "table/main"]
    with pytest.raises(oddsdb.OddsError, match="Give a bet's id"):
        function([], **CALLS[function])
    with pytest.raises(oddsdb.OddsError, match="not int"):
        function(7, **CALLS[function])


def test_lists_of_numbers_may_be_arrays():
    assert oddsdb.price("coin/fair", stake=np.array([1, 2]))["stake"].to_list() == [1, 2]
    assert oddsdb.icm(np.array([3, 1]), np.array([8.0])).equals(oddsdb.icm([3, 1], [8]))


def test_cards_may_be_a_list():
    hands = ["AsAh", "KsKh"]
    assert oddsdb.equity(hands, board=["2c", "3d", "9h"]).equals(oddsdb.equity(hands, board="2c3d9h"))


def test_a_command_takes_all_options_for_a_paytable_and_gives_a_row_for_each_of_its_bets(cli):
    Path("two.csv").write_text("risk,weight,multiplier\nlow,2,2\nhigh,1,2\n")
    ask = ("ruin", "two.csv", "--bankroll", 1, "--rounds", 1, "--bet-column", "risk", "--total-weight", 4)
    rows = cli(*ask, "--format", "json").json
    assert [(row["bet_id"], row["ruin_probability"]) for row in rows] == [
        ("two/low", 0.5),
        ("two/high", 0.75),
    ]


def test_a_terminal_gets_the_return_and_the_edge_first(cli):
    """Red wins 18 times in 38, and so returns 36/38."""
    lines = [line.split() for line in cli("price", "roulette/american/red").out.splitlines()[2:]]
    assert lines[1:3] == [["return_to_player", "94.7368%"], ["house_edge", "5.2632%"]]
    assert not {"bet_order", "is_featured"} & {line[0] for line in lines}
    assert {"bet_order", "is_featured"} < set(cli("price", "coin/fair", "--format", "json").json[0])
