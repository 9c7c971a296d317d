import os

import filelock
import pytest

import oddsdb
from support.servers import cluster, postgres, server, sqlite  # noqa: F401


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Calls `make` with the path of a file to write, once for all test processes. Returns that path."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def file(name, make):
        path = shared / name
        path.parent.mkdir(exist_ok=True)
        with filelock.FileLock(f"{path.parent}.lock"):
            if not path.exists():
                make(path)
        return path

    return file


@pytest.fixture(scope="session")
def whole_book(full, made_once):
    return made_once("book/book.html", lambda path: oddsdb.report(path, db=full))


HARBOUR = """
[house]
name = "Harbour"
decimals = 2
max_payout = 5000

[[house.games]]
name = "Rocket"
bet = "limbo/96%/2.5"
stake = 0.15
rounds_per_hour = 600

[[house.games]]
name = "Gems"
bet = "mines/0.97/22/*"
stake = 2
max_profit = 1000

[[house.games]]
name = "=Ring <b>{1}</b> o'clock"
bet = { "roulette/american/red" = "75%", "roulette/european/straight_up" = "25%" }
stake = 10
rounds_per_hour = 40
extra_edge = "1%"

[[house.games]]
name = "Skirmish"
bet = "casino_war/6d/best_play"
stake = 5

[[house.games]]
name = "Small skirmish"
bet = "casino_war/8d/best_play"
stake = 5
max_profit = 4

[[house.games]]
name = "Пай Гоу"
edge = "2.73%"
std_dev = 0.75

[[house.games]]
name = "Coin"
bet = "coin/toss"
"""


@pytest.fixture(scope="session")
def harbour(made_once):
    """A house's database, to read only. It has craps, which the house does not offer, and one bet of limbo."""

    def build(path):
        path.with_name("oddsdb.toml").write_text(HARBOUR, "utf-8")
        oddsdb.build(["house", "craps"], db=path, config=path.with_name("oddsdb.toml"))

    return made_once("harbour/odds.duckdb", build)
