"""A house's games under its own names: in the settings, in commands and in the database."""

import shutil
from fractions import Fraction as F
from math import comb, sqrt
from pathlib import Path

import pytest
import xlsxwriter
from polars.testing import assert_frame_equal
from pytest import approx

import oddsdb

SETTINGS = """
[house]
name = "Harbour"
max_profit = 100

[[house.games]]
name = "Red"
bet = "roulette/american/red"
stake = 25
rounds_per_hour = 38
extra_edge = "1%"

[[house.games]]
name = "Wheel 50/50"
bet = { "roulette/american/red" = "50%", "roulette/european/straight_up" = "50%" }
stake = 2
rounds_per_hour = 10

[[house.games]]
name = "Pai Gow’s Poker"
edge = "2.73%"
std_dev = 0.75

[[house.games]]
name = "Mines"
bet = "mines/2_decimals/0.97/22/*"
stake = 1
max_profit = 1000

[[house.games]]
name = "Rocket"
bet = "limbo/96%/500"
stake = 1
max_profit = "none"

[[house.games]]
name = "St.Spin"
bet = "paytables/spin.csv"
"""
MIXED_EDGE = (F(2, 38) + F(1, 37)) / 2


def write_house(folder):
    (folder / "paytables").mkdir()
    (folder / "paytables" / "spin.csv").write_text("weight,multiplier\n1,4.5\n4,0\n")
    (folder / "oddsdb.toml").write_text(SETTINGS, "utf-8")


@pytest.fixture
def house(tmp_path):
    write_house(tmp_path)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """From another folder, so that paths must start at the settings file."""
    folder = tmp_path_factory.mktemp("harbour")
    write_house(folder)
    return oddsdb.build("house", db=folder / "odds.duckdb", config=folder / "oddsdb.toml").path


def mines_edge(picks):
    chance = F(comb(3, picks), comb(25, picks))
    return 1 - chance * min(F(97 // chance, 100), 1001)


def test_the_table_has_each_name_and_bet_as_paid(built):
    rows = oddsdb.query(
        "select name, bet_id, house_edge, cost_per_hour, method from house_games", built
    ).rows()
    assert rows == [
        ("Red", "roulette/american/red", approx(2 / 38), approx(25 * 38 * (2 / 38 + 0.01)), "exact"),
        ("Wheel 50/50", "roulette/american/red", approx(2 / 38), approx(10 * 2 / 38), "exact"),
        ("Wheel 50/50", "roulette/european/straight_up", approx(1 / 37), approx(10 / 37), "exact"),
        ("Pai Gow’s Poker", None, 0.0273, None, "approximate"),
        *(
            ("Mines", f"mines/2_decimals/0.97/22/{n}", approx(mines_edge(n)), None, "exact")
            for n in (1, 2, 3)
        ),
        ("Rocket", "limbo/0.96/500.00", 0.04, None, "exact"),
        ("St.Spin", "spin/main", 0.1, None, "exact"),
    ]


def test_an_id_outside_the_grid_costs_one_bet_and_all_are_featured(built):
    assert oddsdb.query(
        "select game_label, is_featured from bet_metrics where game = 'limbo'", built
    ).rows() == [("Limbo", True)]
    missing = "from house_games anti join featured_bets using (bet_id) where bet_id is not null"
    assert oddsdb.query(missing, built).is_empty()
    assert oddsdb.check(built)["passed"].all()


def test_names_give_the_same_from_the_settings_and_from_the_database(built, tmp_path):
    names = ["RED", "wheel  50/50", "pai gow's poker", "mines", "rocket", "st.spin"]
    stored = oddsdb.price(names, db=built)
    write_house(tmp_path)
    assert_frame_equal(oddsdb.price(names), stored)
    assert stored["house_edge"].to_list() == approx(
        [2 / 38, MIXED_EDGE, 0.0273, *map(mines_edge, (1, 2, 3)), 0.04, 0.1]
    )
    stand_in = stored.row(2, named=True)
    assert (stand_in["std_dev"], stand_in["method"], stand_in["win_probability"]) == (
        0.75,
        "approximate",
        None,
    )
    squares = (1 + (35**2 + 36) / 37) / 2
    assert stored["std_dev"][1] == approx(sqrt(squares - MIXED_EDGE**2))


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (oddsdb.session, {"bankroll": 100, "rounds": 5}),
        (oddsdb.ruin, {"bankroll": 100, "rounds": 5}),
        (oddsdb.simulate, {"rounds": 100}),
        (oddsdb.rebate, {"share": 0.5}),
        (oddsdb.bonus, {"bonus": 100, "wagering": 1}),
        (oddsdb.limits, {"bank": 1000}),
    ],
)
def test_a_name_is_its_bet_at_its_stake_and_terms(house, function, options):
    by_name = function(["rocket", "wheel 50/50"], **options)
    by_id = function("limbo/0.96/500.00", stake=1, max_profit="none", **options)
    assert by_name["name"].unique(maintain_order=True).to_list() == ["Rocket", "Wheel 50/50"]
    assert_frame_equal(by_name.select(by_id.columns).head(by_id.height), by_id)


def test_an_option_beats_a_games_own_stake_and_terms(house):
    assert oddsdb.price("Rocket", stake=2, max_profit=98)["house_edge"].item() == approx(1 - 0.96 / 10)


def test_a_session_takes_the_games_pace_and_extra_edge(house):
    found = oddsdb.session(["red", "wheel 50/50"], bankroll=100, hours=0.5, report="page.html")
    assert found["rounds"].to_list() == [19, 5]
    assert found["cost_per_hour"].to_list() == approx([25 * 38 * (2 / 38 + 0.01), 20 * MIXED_EDGE])
    assert "At 2.00 a round for up to 5 rounds" in Path("page.html").read_text("utf-8")


def test_shares_are_played_by_their_games_rules(house):
    assert oddsdb.simulate("wheel 50/50", rounds=200_000)["z_score"].abs().max() < 4


def test_draw_takes_a_name():
    Path("oddsdb.toml").write_text('[[house.games]]\nname = "9/5"\nbet = "video_poker/jacks_or_better/9_5"')
    hand = "Ks Qs Js 9s 4d"
    assert_frame_equal(oddsdb.draw(hand, "9/5"), oddsdb.draw(hand, "video_poker/jacks_or_better/9_5"))


@pytest.mark.parametrize("std_dev", [0.1, 0.75, 1, 4.94])
def test_a_stand_in_has_the_edge_and_deviation(std_dev):
    Path("oddsdb.toml").write_text(f'[[house.games]]\nname = "X"\nedge = "2.5%"\nstd_dev = {std_dev}')
    assert oddsdb.price("x").select("house_edge", "std_dev").row(0) == (0.025, std_dev)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ('bet = "craps/pass"\nextra_edge = 0.75', '"0.75%" or "75%"'),
        ("edge = 2.73\nstd_dev = 1", 'Write "2.73%".'),
        ('edge = "2%"', "both edge and std_dev"),
        ('bet = "craps/pass"\nedge = "2%"\nstd_dev = 1', "extra_edge"),
        ('edge = "2%"\nstd_dev = 1\nmax_profit = 5', "no max_profit"),
        ("stake = 5", "Say what it is"),
        ('bet = "craps/pass"\nsteak = 5', "Did you mean stake"),
        ('bet = { "craps/pass" = 0.5, "craps/field" = 0.4 }', "come to 0.9"),
        ('bet = { "craps/*" = 1 }', "no pattern"),
        ('bet = "craps/pas"', "Did you mean craps/pass"),
        ('bet = "craps/x*"', "matches no bet"),
        ('bet = "limbo/0.96/*"', "over 1,000 bets"),
        ('bet = "gone.csv"', "gone.csv"),
        ('template = "limbo/0.99/{target}"', "only a template"),
        ('bet = "craps/pass"\n[[house.games]]\nname = "GAME"\nbet = "craps/field"', "Two games"),
    ],
)
def test_mistakes_are_refused(cli, entry, words):
    Path("oddsdb.toml").write_text(f'[[house.games]]\nname = "Game"\n{entry}')
    cli("price", "game").refused(words)


def test_what_needs_true_payouts_refuses_a_stand_in_and_a_wrong_name_lists_the_right_ones(cli, house):
    cli("simulate", "pai gow's poker").refused("no rules to play")
    cli("price", "pai gow's poker", "--par", "par.html").refused("only an edge")
    cli("price", "Rockett").refused("Red, Wheel 50/50")


TABLE = [
    ["Name", "Bet", "Share", "Edge", "Std dev", "Stake", "Hands per hour", "Pit"],
    ["Craps", "craps/pass", "80%", "", "", "$15", 30, "A"],
    ["Craps", "craps/field", "20%", "", "", "", "", "A"],
    ["Total 10", "roulette/american/red", "", "", "", "$1,000.50", 40, "B"],
    ["Keno", "", "", "25%", 4.5, "$2", 6, "B"],
]
AS_ENTRIES = """
[house]
games = [
  { name = "Craps", bet = { "craps/pass" = 80, "craps/field" = 20 }, stake = 15, rounds_per_hour = 30 },
  { name = "Total 10", bet = "roulette/american/red", stake = 1000.5, rounds_per_hour = 40 },
  { name = "Keno", edge = "25%", std_dev = 4.5, stake = 2, rounds_per_hour = 6 },
]"""


@pytest.mark.parametrize("file", ["floor.csv", "floor.xlsx"])
def test_a_table_gives_what_entries_do(file):
    Path("floor.csv").write_text("Our floor\n" + "\n".join(";".join(map(str, row)) for row in TABLE))
    with xlsxwriter.Workbook("floor.xlsx") as workbook:
        sheet, percent = workbook.add_worksheet(), workbook.add_format({"num_format": "0%"})
        for n, row in enumerate(TABLE):
            for column, cell in enumerate(row):
                sheet.write(n, column, *((int(cell[:-1]) / 100, percent) if "%" in str(cell) else (cell,)))

    def sessions(settings):
        Path("oddsdb.toml").write_text(settings)
        return oddsdb.session(["craps", "total 10", "keno"], bankroll=5000, hours=0.5)

    assert_frame_equal(sessions(f'[house]\ngames = "{file}"'), sessions(AS_ENTRIES))


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("A,craps/pass,,1\nA,craps/field,,1", "second row"),
        ("A,craps/pass,0.5,1\nA,craps/field,0.5,2", "another stake"),
        ("A,craps/pass,0.5,1\n,craps/field,0.5,1", "name is missing"),
    ],
)
def test_an_unclear_table_is_refused(cli, rows, words):
    Path("floor.csv").write_text(f"name,bet,share,stake\n{rows}\n")
    Path("oddsdb.toml").write_text('[house]\ngames = "floor.csv"')
    cli("price", "a").refused("floor.csv, row 3", words)


@pytest.mark.slow
def test_a_build_follows_the_settings_and_keeps_the_games_elsewhere(built):
    db = shutil.copy(built, "odds.duckdb")
    ask = "select list(bet_id order by bet_id) from bet_metrics where game = 'limbo'"
    brief = {"risk.scenarios": [[3, 6]], "risk.session_rounds": [10], "risk.result_rounds": [10]}
    oddsdb.build(["coin", "risk"], db=db, overrides=brief)
    assert oddsdb.query("select count(*) from session_risk where game = 'limbo'", db).item() > 0
    assert not oddsdb.build("coin", db=db).changed

    Path("oddsdb.toml").write_text('[[house.games]]\nname = "Rocket"\nbet = "limbo/0.95/?.00"')
    oddsdb.build("house", db=db)
    assert oddsdb.query(ask, db).item().to_list() == [f"limbo/0.95/{n}.00" for n in range(2, 10)]

    Path("oddsdb.toml").write_text("")
    oddsdb.build("house", db=db)
    assert oddsdb.query(ask, db).item() is None
    assert oddsdb.query("from house_games", db).is_empty()
    assert "limbo" not in oddsdb.query("from games", db)["game"]
    assert oddsdb.query("from bets where game = 'mines' and variant is not null", db).is_empty()


@pytest.mark.slow
def test_a_lone_bet_does_not_become_the_headline_of_its_game():
    Path("oddsdb.toml").write_text('[[house.games]]\nname = "Gems"\nbet = "mines/0.995/3/5"\n')
    oddsdb.build(["mines", "house"])
    assert oddsdb.query("select headline_rtp from games where game = 'mines'").item() == 0.99


@pytest.mark.parametrize(
    ("row", "words"), [("Total,coin/toss,", "'Total bet'"), ("Coin,coin/toss,auto", "planned or taken")]
)
def test_a_name_like_a_total_and_unknown_steps_are_refused(cli, row, words):
    Path("floor.csv").write_text(f"name,bet,steps\n{row}\n")
    Path("oddsdb.toml").write_text('[house]\ngames = "floor.csv"\n')
    assert cli("price", "coin").refused(words)


def test_a_name_may_break_its_line_and_a_note_says_whose_terms_hold(cli):
    Path("floor.csv").write_text(
        'name,bet,max profit\n"Big\u00a0red\nwheel",roulette/american/red,5\n', "utf-8"
    )
    Path("oddsdb.toml").write_text('[house]\ngames = "floor.csv"\n')
    done = cli("price", "big red wheel", "--format", "json")
    assert done.json[0]["name"] == "Big red wheel" and "Terms of Big red wheel: " in done.err


def test_the_example_of_init_works_once_its_comment_signs_are_gone():
    oddsdb.init()
    head, sign, example = Path("oddsdb.toml").read_text("utf-8").partition("# [house]")
    Path("oddsdb.toml").write_text(head + (sign + example).replace("# ", ""), "utf-8")
    assert oddsdb.price("Baccarat")["method"].item() == "exact"


def test_a_mistake_among_the_games_does_not_stop_an_id():
    Path("oddsdb.toml").write_text('[[house.games]]\nname = "Game"')
    assert oddsdb.price("roulette/american/red")["house_edge"].item() == approx(2 / 38)
