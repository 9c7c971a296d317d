"""`games`, `featured_bets` and `featured_ruin`. Expected payouts are those of the games' paytables."""

import duckdb
import pytest

import oddsdb

pytestmark = pytest.mark.slow

SETTINGS = """
[project]
games = ["games"]
[own_games]
files = ["Lucky wheel.csv"]
[hilo]
rules = ["once"]
rtp = [0.95, 0.97]
[crash]
rtp = [0.96, 1]
[baccarat]
decks = [1]
[craps.payouts]
buy_5 = "7 to 5"
"""
GAME = """
from fractions import Fraction
from oddsdb import Bet, Game, win_or_lose

def bets(settings):
    odds = win_or_lose(Fraction(1, 6), Fraction(5))
    yield Bet("Sevens/plain", "Any seven", odds)
    yield Bet("Sevens/big", "Big", odds, variant="high_roller", wager="big_red")
    yield Bet("Sevens/said", "Said", odds, variant_label="VIP", wager_label="Lucky 7", payout_label="5 for 1")

GAME = Game(name="sevens", summary="Two dice", bets=bets, headline_variant="high_roller")
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")
    (folder / "games").mkdir()
    (folder / "games" / "sevens.py").write_text(GAME)
    (folder / "Lucky wheel.csv").write_text("outcome,probability,multiplier\nstar,1/4,2.5\nblank,3/4,0\n")
    (folder / "oddsdb.toml").write_text(SETTINGS)
    stages = ["hilo", "crash", "baccarat", "coin", "craps", "lotto", "sevens", "own_games"]
    oddsdb.build(stages, db=folder / "odds.duckdb", config=folder / "oddsdb.toml")
    with duckdb.connect(folder / "odds.duckdb", read_only=True) as connection:
        yield lambda sql, *values: connection.execute(sql, values).fetchall()


@pytest.mark.parametrize(
    ("bet_id", "labels"),
    [
        ("baccarat/1d/tie", ("1 deck", "Tie", "8 to 1")),
        ("baccarat/1d/banker", ("1 deck", "Banker", "19 to 20")),
        ("craps/field", ("Standard", "Field", "up to 2 to 1")),
        ("craps/dont_pass/2x_odds", ("Standard", "Don't pass with 2× odds", "1 to 1 plus true odds")),
        ("craps/lay_4", ("Standard", "Lay 4", "1 to 2, 5% commission up front")),
        ("craps/buy_5", ("Standard", "Buy 5", "7 to 5")),
        ("crash/0.96/2.00", ("Standard", "×2.00", "×2.00")),
        # 13 × 0.97
        ("hilo/once/0.97/A/same", ("Rounded once", "Same on A", "×12.61")),
        ("Sevens/plain", ("Standard", "Any seven", "4 to 1")),
        ("Sevens/big", ("High roller", "Big red", "4 to 1")),
        ("Sevens/said", ("VIP", "Lucky 7", "5 for 1")),
        ("lucky_wheel/main", ("Standard", "Lucky wheel", "3 to 2")),
    ],
)
def test_labels_are_in_words(ask, bet_id, labels):
    found = ask("select variant_label, wager_label, payout_label from featured_bets where bet_id = ?", bet_id)
    assert found == [labels]


def test_each_game_has_one_headline_among_what_the_settings_build(ask):
    expected = [
        ("crash", None, 0.96),
        ("hilo", "once", 0.97),
        ("baccarat", "1d", None),
        ("coin", None, None),
        ("craps", None, None),
        ("lotto", None, None),
        ("lucky_wheel", None, None),
        ("Sevens", "high_roller", None),
    ]
    assert ask("select game, headline_variant, headline_rtp from games order by game_order") == expected
    marked = ask("select distinct game, variant, rtp from featured_bets where is_headline")
    assert set(marked) == {row for row in expected if row[0] != "lotto"}


def test_a_fair_bet_is_marked_and_is_no_headline(ask):
    found = ask("select bet_id, is_fair, is_headline from featured_bets where game = 'coin' order by 1")
    assert found == [("coin/fair", True, False), ("coin/toss", False, True)]


def test_sort_order_is_unique_and_follows_the_games(ask):
    assert ask("select count(distinct sort_order) from bets") == ask("select count(*) from bet_metrics")
    by_game = ask("select bet_id from bets join games using (game) order by game_order, bet_order")
    assert ask("select bet_id from bet_metrics order by sort_order") == by_game
    wagers = ask("select wager from featured_bets where game = 'hilo' and is_headline order by sort_order")
    assert [wager.partition("/")[0] for (wager,) in wagers[::2]] == ["A", *map(str, range(2, 11)), *"JQK"]


def test_featured_tables_hold_the_featured_rows(ask):
    for table, whole, columns in (
        ("featured_bets", "bet_metrics", "bet_id, house_edge, std_dev"),
        ("featured_ruin", "risk_of_ruin", "bet_id, bankroll_units, goal_units, ruin_probability, method"),
    ):
        expected = ask(f"select {columns} from {whole} where is_featured order by all")
        assert ask(f"select {columns} from {table} order by all") == expected
    first = "select scenario, ruin_probability from featured_ruin where bet_id = 'coin/fair' and scenario_order = 1"
    assert ask(first) == [("10 units to 20", 0.5)]
