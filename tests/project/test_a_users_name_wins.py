"""Where a name of ours is a user's, theirs stays, the build succeeds, and nothing of ours reads theirs."""

from pathlib import Path

import duckdb
import pytest

import oddsdb

pytestmark = pytest.mark.slow

DATABASE = "data/odds.duckdb"


def execute(sql):
    Path("data").mkdir(exist_ok=True)
    with duckdb.connect(DATABASE) as connection:
        return connection.execute(sql).fetchall()


def games():
    return dict(execute("select bet_id, house_edge from bet_metrics where game != 'coin'"))


def test_their_tables_views_and_macros_stay_and_ours_work_around_them(cli):
    execute("""
        create table "Bets" as select 'mine' as bet_id;
        create view bet_outcomes as select 1 as x;
        create table data_dictionary as select 2 as x;
        create table roulette_bets as select 3 as x;
        create table games as select 'chess' as title;
        create table featured_bets as select 6 as x;
        create table risk_of_ruin as select 7 as x;
        create macro ruin_within(x) as 4;
        create schema raw; create macro raw.significant(x) as 5;
    """)
    result = cli("build", "coin", "roulette")
    assert result.code == 0
    for name in ("bets", "bet_outcomes", "data_dictionary", "roulette_bets", "games", "ruin_within"):
        assert f" {name} keeps its name" in result.err
    theirs = (
        "select *, ruin_within(0), raw.significant(0) from bets, bet_outcomes, data_dictionary, roulette_bets"
    )
    assert execute(theirs) == [("mine", 1, 2, 3, 4, 5)]
    assert execute("select std_dev from bet_metrics where bet_id = 'coin/fair'") == [(1.0,)]
    assert execute("from games") == [("chess",)]
    assert execute("select distinct game_label from featured_ruin where game = 'coin'") == [("Coin toss",)]
    assert [cli(command).code for command in ("check", "describe", "export", "report")] == [0] * 4
    assert not Path("data/sheets/bets.csv").exists()
    assert "Three roulette wheels" in Path("data/odds-book.html").read_text("utf-8")
    assert not oddsdb.build("coin").changed

    execute('alter table "Bets" rename to my_bets')
    assert cli("check").code == 0
    assert " bets keeps" not in cli("build", "coin").err
    assert execute("select count(*) from bets where game = 'coin'") == [(2,)]


def test_their_model_takes_the_name_and_our_models_do_not_read_it(lean, cli, sevens, write):
    write("models/bets.sql", "select 'mine' as owner")
    write("models/reader.sql", "from {{ ref('bets') }}")
    assert "bets keeps its name" in cli("build", "sevens").err
    assert execute("from reader") == [("mine",)]
    assert games() == {"sevens/seven": pytest.approx(1 / 6)}


def test_their_paytable_keeps_its_ids_when_we_ship_a_game_of_that_name(lean, cli, write):
    write("plinko.csv", "probability,multiplier\n0.5,1.5\n0.5,0\n")
    write("keno.csv", "probability,multiplier\n0.5,1\n0.5,0\n")
    write("oddsdb.toml", '[own_games]\nfiles = ["plinko.csv", "keno.csv"]')
    oddsdb.build("own_games")
    result = cli("build", "own_games", "plinko")
    assert (result.code, "To get ours" in result.err) == (0, True)
    assert games() == {"plinko/main": 0.25, "own_keno/main": 0.5}
    assert oddsdb.ruin("plinko/main", bankroll=1, rounds=1)["ruin_probability"].item() == 0.5
    assert oddsdb.price("plinko.csv")["bet_id"].item() == "plinko/main"

    Path("oddsdb.toml").unlink()
    oddsdb.build("plinko")
    assert "plinko/8/low" not in games()
    write("oddsdb.toml", '[own_games]\nfiles = [{ file = "plinko.csv", game = "my_plinko" }]')
    oddsdb.build(["own_games", "plinko"])
    assert games().keys() >= {"my_plinko/main", "plinko/8/low"}


def test_their_python_game_replaces_ours_with_all_its_sql(cli, sevens, write):
    oddsdb.build(["roulette", "coin"])
    write("games/sevens.py", sevens.replace("sevens", "roulette"))
    assert "oddsdb's own roulette is left out" in cli("build", "roulette").err
    assert games() == {"roulette/seven": pytest.approx(1 / 6)}
    assert "roulette_bets" not in oddsdb.describe()["object_name"]

    Path("oddsdb.toml").unlink()
    oddsdb.build(["roulette", "coin"], force=True)
    assert oddsdb.ruin("roulette/seven", bankroll=1, rounds=1)["ruin_probability"].item() == pytest.approx(
        5 / 6
    )


def test_their_game_named_like_a_stage_of_poker_displaces_only_that_stage(cli, write):
    write("oddsdb.toml", '[project]\ngames = ["games"]\n[own_games]\nfiles = ["short_deck.csv"]')
    write("short_deck.csv", "weight,multiplier\n1,1.9\n1,0\n")
    write(
        "games/omaha.py",
        "from fractions import Fraction\nfrom oddsdb import Bet, Game, win_or_lose\n"
        "BETS = [Bet('omaha/main', 'Ours', win_or_lose(Fraction(1, 2), Fraction(2)))]\n"
        "GAME = Game(name='omaha', summary='A side bet', bets=lambda settings: BETS)\n",
    )
    assert "stage omaha is left out" in cli("build", "omaha", "own_games", "poker", "short_deck").err
    assert oddsdb.query("select bet_id from bets order by 1")["bet_id"].to_list() == [
        "omaha/main",
        "short_deck/main",
    ]
    assert oddsdb.query("from poker_hand_frequencies, short_deck_starting_hands").height


def test_their_game_may_be_named_like_the_houses_table(sevens, write):
    write("games/sevens.py", sevens.replace("sevens", "house_games"))
    offered = '[[house.games]]\nname = "Lucky"\nbet = "house_games/seven"'
    write("oddsdb.toml", f'[project]\ngames = ["games"]\n{offered}')
    oddsdb.build(["house_games", "house"])
    assert execute("select name, house_edge from house_games") == [("Lucky", pytest.approx(1 / 6))]
