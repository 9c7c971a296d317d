import pytest

import oddsdb


@pytest.fixture(scope="session")
def whole_book(full, tmp_path_factory):
    return oddsdb.report(tmp_path_factory.mktemp("book") / "book.html", db=full)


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
def harbour(tmp_path_factory):
    """A house's database, to read only. It has craps, which the house does not offer, and one bet of limbo."""
    folder = tmp_path_factory.mktemp("harbour")
    (folder / "oddsdb.toml").write_text(HARBOUR, "utf-8")
    oddsdb.build(["house", "craps"], db=folder / "odds.duckdb", config=folder / "oddsdb.toml")
    return folder / "odds.duckdb"
