"""`query` and `engine` in Python."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import oddsdb
from oddsdb import OddsError

ID = "123e4567-e89b-12d3-a456-426614174000"
DAY = timedelta(days=1)
VALUES = {
    "interval '90 minutes'": timedelta(minutes=90),
    "interval '1 year 1 month -2 days 1 microsecond'": timedelta(days=13 * 30 - 2, microseconds=1),
    "10::hugeint": 10,
    f"{10**38 - 1}::hugeint": 10**38 - 1,
    f"{2**127 - 1}::hugeint": 2**127 - 1,
    f"{2**128 - 1}::uhugeint": 2**128 - 1,
    f"'{10**50}'::bignum": str(10**50),
    f"'{ID}'::uuid": ID,
    "'b'::enum('a', 'b')": "b",
    "timetz '01:02:03+05:30'": "01:02:03+05:30",
    "timetz '01:02:03+02'": "01:02:03+02:00",
    "time '01:02:03'": time(1, 2, 3),
    "date '2024-02-29'": date(2024, 2, 29),
    "date 'infinity'": date.max,
    "'0101'::bit": "0101",
    "union_value(n := 1)": "1",
    "1.50": Decimal("1.50"),
    "[[interval 1 day, null], null]": [[DAY, None], None],
    "[interval 1 day]::interval[1]": [DAY],
    f"[{2**127 - 1}::hugeint]": [2**127 - 1],
    "{'a \"b': [{'wait': interval 1 day}, null], 'n': 1}": {'a "b': [{"wait": DAY}, None], "n": 1},
    "map {'a': interval 1 day}": {"a": DAY},
    "(1, interval 1 day)": {"element1": 1, "element2": DAY},
}


@pytest.fixture
def db(tmp_path):
    duckdb.connect(tmp_path / "empty.duckdb").close()
    return tmp_path / "empty.duckdb"


def test_every_type_keeps_its_value_and_an_empty_result_its_columns(db):
    row = ", ".join(f"{sql} as c{n}" for n, sql in enumerate(VALUES))
    found = oddsdb.query(f"select {row} union all by name select null as c0 order by c0", db)
    assert found.rows() == [tuple(VALUES.values()), (None,) * len(VALUES)]
    empty = oddsdb.query(f"select {row} where false", db)
    assert empty.shape == (0, len(VALUES))
    assert empty.dtypes[:3] == [pl.Duration("us"), pl.Duration("us"), pl.Decimal(38, 0)]


def test_repeated_names_are_numbered_as_in_json(db, cli):
    sql = 'select 1 as a, 2 as a, 3 as "A", 4 as a_1, 5 as "*"'
    assert oddsdb.query(sql, db).to_dicts() == [{"a": 1, "a_1": 2, "A": 3, "a_1_1": 4, "*": 5}]
    assert (
        '{"a": 1, "a_1": 2, "A": 3, "a_1_1": 4, "*": 5}'
        in cli("query", sql, "--db", db, "--format", "json").out
    )


def test_parameters_are_values_and_never_sql(db):
    assert oddsdb.query("select ? + 1, ?", db, params=[1, "it's"]).rows() == [(2, "it's")]
    assert oddsdb.query("select $2, $1", db, params=(DAY, None)).rows() == [(None, DAY)]
    sql = "set variable k = 2; select getvariable('k') * $n from range($n)"
    assert oddsdb.query(sql, db, params={"n": 3}).rows() == [(6,)] * 3


@pytest.mark.parametrize(
    ("sql", "params", "message"),
    [
        ("select ?", None, "not provided"),
        ("select $a", {"a": 1, "b": 2}, "excess"),
        ("select ?", "a", "in a list"),
        ("select ?", 1, "in a list"),
        ("select ?", [object()], "Unable to transform"),
        ("select if(range < 1500000, '1', 'x')::integer from range(1500001)", None, "^Could not convert"),
    ],
)
def test_a_bad_query_gets_one_line(db, sql, params, message):
    with pytest.raises(OddsError, match=message) as raised:
        oddsdb.query(sql, db, params=params)
    assert "\n" not in str(raised.value)


def test_parameters_in_place_of_the_database_are_refused():
    with pytest.raises(OddsError, match="params="):
        oddsdb.query("select ?", [1])


def test_numpy_values_are_parameters(db):
    values = [np.int64(3), np.float32(0.5), np.bool_(True), np.array([1, 2]), [np.uint8(7)]]
    assert oddsdb.query("select ?, ?, ?, ?, ?", db, params=values).rows() == [(3, 0.5, True, [1, 2], [7])]
    assert oddsdb.query("select ? * ?", db, params=np.array([6, 7])).item() == 42
    named = {"at": np.datetime64("2024-02-29T12:00", "ns"), "wait": np.timedelta64(1, "D")}
    assert oddsdb.query("select $at + $wait", db, params=named).item() == datetime(2024, 3, 1, 12)


@pytest.mark.parametrize(
    "frame", [pl.DataFrame, pl.LazyFrame, pd.DataFrame, lambda data: pd.DataFrame(data).set_index("bet_id")]
)
def test_a_frame_is_read_by_its_name(full, frame):
    mine = frame({"bet_id": ["roulette/european/red", "roulette/american/red", None], "handle": [37, 380, 5]})
    sql = "select sum(handle * house_edge) from mine join bet_metrics using (bet_id) where game = ?"
    assert oddsdb.query(sql, full, frames={"mine": mine}, params=["roulette"]).item() == pytest.approx(1 + 20)
    assert oddsdb.query('from "My floor" as a, "My floor" as b', full, frames={"My floor": mine}).height == 9


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        ({"Bets": pl.DataFrame({"a": [1]})}, "Choose another name"),
        ({"mine": [1, 2]}, "Polars or pandas"),
        ({"mine": pl.DataFrame({"a": [object()]})}, "Python objects"),
        (pl.DataFrame({"a": [1]}), "dict of names"),
    ],
)
def test_a_bad_frame_is_refused(full, frames, message):
    with pytest.raises(OddsError, match=message):
        oddsdb.query("from mine", full, frames=frames)


def test_neither_query_nor_engine_downloads_extensions(db):
    sql = "select current_setting('autoinstall_known_extensions')"
    assert oddsdb.query(sql, db).item() is False
    engine = oddsdb.engine(db)
    for _ in range(2):
        with engine.connect() as connection:
            assert connection.exec_driver_sql(sql).scalar() is False
