"""Stakes, cents and caps. Expected values are worked by hand beside each test, or recomputed with Decimal."""

import json
import shutil
from decimal import ROUND_FLOOR, ROUND_HALF_UP, Decimal
from fractions import Fraction as F
from math import comb
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsdb
from oddsdb.core.terms import House, Terms

BUTTON = "hilo/per_call/0.99/K/lower_or_same"
JSON = ("--format", "json")
TIE = ("baccarat/8d/tie", "--set", "baccarat.payouts.tie=9 to 1")


def edges(rows):
    return [row["house_edge"] for row in rows]


@pytest.fixture(scope="module")
def built_with_terms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    (folder / "oddsdb.toml").write_text('[house]\nmax_profit = 2\ncashback = "20%"')
    return oddsdb.build("dice", rtp="2%", db=folder / "odds.duckdb", config=folder / "oddsdb.toml").path


@pytest.fixture
def with_terms(built_with_terms):
    """This test's own database of dice at an RTP of 2%, with a maximum profit of 2 and 20% cashback."""
    Path("data").mkdir()
    shutil.copy(built_with_terms, "data/odds.duckdb")


@given(
    st.decimals("0.01", 500, places=2),
    st.decimals(0, 2000, places=4),
    st.sampled_from([("down", ROUND_FLOOR), ("nearest", ROUND_HALF_UP)]),
    st.integers(1, 3000),
)
def test_a_payout_is_rounded_and_then_capped(stake, multiplier, way, profit):
    terms = Terms(F(stake), House(decimals=2, rounding=way[0], max_profit=F(profit)))
    assert terms.payout(F(multiplier)) == min(
        (stake * multiplier).quantize(Decimal("0.01"), way[1]), stake + profit
    )


def test_each_bet_and_stake_has_a_row(cli):
    """1.06 on 0.10 is floored to 0.10, so only the 1 in 13 losses are left. On 1.00 it is 1 - 1.06 × 12/13."""
    result = cli("price", BUTTON, "limbo/0.97/2", "--stake", "0.10", "--stake", 1, "--decimals", 2, *JSON)
    assert [(row["bet_id"], row["stake"]) for row in result.json] == [
        (bet, stake) for bet in (BUTTON, "limbo/0.97/2.00") for stake in (0.1, 1)
    ]
    assert edges(result.json) == pytest.approx([1 / 13, 1 - 1.06 * 12 / 13, 0.03, 0.03], abs=1e-12)
    assert result.json[0]["rounding_edge"] == pytest.approx(0.06 * 12 / 13)
    assert "rounded down at 2 decimals" in result.err


@pytest.mark.parametrize("cap", [{"max_profit": 5000}, {"max_payout": "5,010"}, {"max_multiplier": "x501"}])
def test_each_cap(cap):
    """It wins 501 stakes in place of 1000, with the chance 0.00099."""
    (row,) = oddsdb.price("limbo/0.99/1000.00", stake=10, **cap).to_dicts()
    assert (row["house_edge"], row["cap_edge"], row["max_payout"]) == (0.50401, 0.49401, 5010)


def test_a_player_who_can_never_gain_a_cent_is_ruined(cli):
    """1.05 on 0.10 is a push. Twenty losses in 700 rounds end it."""
    lose = 1 - F(99, 105)
    survives = sum(comb(700, n) * lose**n * (1 - lose) ** (700 - n) for n in range(20))
    ask = ("ruin", "limbo/0.99/1.05", "--bankroll", 2, "--stake", "0.10", "--rounds", 700, *JSON)
    (row,) = cli(*ask, "--decimals", 2).json
    assert (row["ruin_probability"], row["payout_decimals"]) == (pytest.approx(1 - survives, abs=1e-9), 2)
    unrounded = cli(*ask)
    assert ("payout_decimals" in unrounded.json[0], "from 1.00% to 5.71%" in unrounded.err) == (False, True)


def test_play_is_paid_on_the_same_terms():
    """In doubles 1.13 × 100 is floored to 112."""
    rows = oddsdb.simulate("limbo/0.99/1.13", rounds=5000, stake=1, decimals=2)
    assert rows["observed"].to_list() == oddsdb.simulate("limbo/0.99/1.13", rounds=5000)["observed"].to_list()
    floored = oddsdb.simulate(BUTTON, rounds=5000, stake="0.10", decimals=2).filter(
        statistic="win_probability"
    )
    assert floored.select("observed", "exact").row(0) == (0, 0)


def test_an_option_beats_the_setting_and_the_setting_beats_the_database(cli, with_terms):
    Path("oddsdb.toml").write_text("[house]\nstakes = [0.10]\ndecimals = 2")
    assert edges(cli("price", BUTTON, *JSON).json) == [pytest.approx(1 / 13)]
    assert edges(cli("price", BUTTON, "--rounding", "nearest", *JSON).json) == [
        pytest.approx(1 - 1.1 * 12 / 13)
    ]
    assert edges(cli("price", BUTTON, "--decimals", "none", *JSON).json) == [
        pytest.approx(1 - 1.06 * 12 / 13)
    ]
    ask = ("ruin", BUTTON, "--bankroll", 1, "--rounds", 1, *JSON)
    assert (cli(*ask).json[0]["stake"], cli(*ask, "--stake", 1).json[0]["stake"]) == (0.1, 1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--stake 0.105 --decimals 2", ["0.105", "finer"]),
        ("--stake 10 --max-payout 5", ["below the stake"]),
        ("--max-multiplier 0.5", ["below the stake"]),
        ("--decimals 2 --rounding up", ["down, nearest"]),
        ("--rest-loses", ["is an id"]),
        ("--set limbo.rpt=0.9", ["--set", "Did you mean rtp"]),
        ("--set rtp=0.9", ["section and key"]),
        ("--set baccarat.payouts.tie", ["no value"]),
        ("--set baccarat.payouts.tie=9", ["--set", "ambiguous"]),
    ],
)
def test_refusals(cli, options, words):
    assert cli("price", "limbo/0.99/2.00", *options.split()).refused(*words)


def test_a_bet_of_several_chips_is_exact_only_where_rounding_changes_nothing():
    """Voisins is nine chips."""
    rows = oddsdb.price("roulette/european/voisins", stake=[9, 1], decimals=2)
    assert rows["method"].to_list() == ["exact", "approximate"]


def test_a_changed_setting_stands_beside_the_current_one(cli):
    """A tie that pays 9 for 1 returns 9/10 of what it does at 10 for 1."""
    current, changed = cli("price", *TIE, *JSON).json
    assert (current["case"], changed["case"]) == ("current", "changed")
    assert changed["return_to_player"] == pytest.approx(current["return_to_player"] * 10 / 9)
    assert (round(current["house_edge"], 6), round(changed["house_edge"], 6)) == (0.143596, 0.04844)
    assert "changes none" in cli("price", "limbo/0.99/2.00", *TIE[1:]).err


@pytest.mark.slow
def test_a_setting_changes_a_built_game_for_one_call(cli):
    Path("oddsdb.toml").write_text('[coin.payouts]\nToss = "1 to 2"')
    oddsdb.build("coin")
    change = ("--set", "coin.payouts.toss=3 to 1")
    assert edges(cli("price", "coin/toss", *change, *JSON).json) == [0.25, -1]
    assert cli("simulate", "coin/toss", "--rounds", 10, *change, *JSON).json[3]["exact"] == -1
    assert (
        cli("ruin", "coin/toss", "--bankroll", 1, "--rounds", 3, *change, *JSON).json[0]["ruin_probability"]
        == 0.5
    )
    assert cli("build", "scenarios", *change).code == 0
    assert oddsdb.query("select house_edge from bet_metrics where bet_id = 'coin/toss'").item() == -1


@pytest.mark.slow
def test_a_setting_changes_a_built_game_of_the_users(cli):
    oddsdb.init()
    oddsdb.build("sevens")
    rows = cli("price", "sevens/seven", "--set", "sevens.payout_multiplier=6", *JSON).json
    assert edges(rows) == [pytest.approx(1 / 6), 0]


def test_a_file_of_one_bet_stands_for_an_id(cli):
    Path("card.csv").write_text("chance,prize\n1 in 4,$15\n")
    card = ("card.csv", "--stake", 5, "--rest-loses", "--pays", "for-one")
    assert cli("ruin", *card, "--bankroll", 5, "--rounds", 3, *JSON).json[0]["ruin_probability"] == 0.75
    assert cli("simulate", *card, "--rounds", 100, *JSON).json[2]["exact"] == 0.75
    assert edges(cli("price", "coin/fair", *card, *JSON).json) == [0, 0.25]
    Path("two.csv").write_text("risk,chance,multiplier\na,1,1\nb,1,1\n")
    assert cli("simulate", "two.csv").refused("--bet-column")


def test_bare_multiples_are_not_divided_by_a_stake_that_is_given_for_its_terms():
    Path("button.csv").write_text("weight,pays\n12,1.06\n1,0\n")
    rows = oddsdb.price("button.csv", pays="for-one", prizes_for=1, stake="0.10", decimals=2)
    assert rows["house_edge"].item() == pytest.approx(1 / 13)


def test_any_bet_has_a_par_sheet(cli):
    assert cli("price", *TIE, "--stake", 5, "--max-profit", 42, "--par", "tie.html").code == 0
    sheet = Path("tie.html").read_text("utf-8")
    assert all(text in sheet for text in ("baccarat/8d/tie (changed)", "a maximum profit of 42", "14.3596%"))


def test_rtp_goes_to_the_named_games_where_hilo_is_not_among_them(built_with_terms):
    assert json.loads(oddsdb.stages(built_with_terms).filter(stage="dice")["settings"].item())["rtp"] == [
        "0.02"
    ]


def test_the_terms_of_the_database_hold_and_are_named(cli, with_terms):
    """It pays 3 in place of 4, with the chance 0.2475. A cashback of 0.2 would be refused if it were typed."""
    result = cli("price", "limbo/0.99/4", *JSON)
    assert (edges(result.json), result.json[0]["cashback"]) == ([0.0575], 0.2)
    assert all(words in result.err for words in ("database", "max_profit", "taken as 1"))


@pytest.mark.slow
def test_a_build_of_the_house_resets_its_terms(cli, with_terms):
    terms = "select max_payout, cashback from bet_at_stake((select min(bet_id) from bets), 1)"
    assert oddsdb.query(terms).row(0) == (3, 0.2)
    oddsdb.build("house")
    assert not cli("price", "limbo/0.99/4").err
    assert oddsdb.query(terms).row(0) == (None, 0)


@pytest.mark.parametrize("command", ["price", "simulate --rounds 1"])
def test_a_stake_from_the_settings_does_not_pass_for_a_tickets_price(cli, command):
    Path("card.csv").write_text("chance,prize\n1 in 10,$15\n")
    ask = (*command.split(), "card.csv", "--rest-loses", "--pays", "for-one", "--set", "house.stakes=[2]")
    assert cli(*ask).refused("holds money")
    assert cli(*ask, "--stake", 2).code == 0


def test_an_id_takes_no_options_for_a_paytable(cli):
    assert cli("simulate", "coin/fair", "--rest-loses").refused("is an id")
