"""A mix in the house's own words: its names, hours of play, and a handle alone."""

import json
import tomllib
from math import sqrt
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom

import oddsdb
from oddsdb import OddsError

RED, NUMBER = "roulette/european/red", "roulette/european/straight_up"
GAMES = f"""
[[house.games]]
name = "Roulette"
bet = "{RED}"
stake = 10
rounds_per_hour = 40
extra_edge = "1%"

[[house.games]]
name = "Wheel Total"
bet = "{RED}"

[[house.games]]
name = "Mixed"
bet = {{ "coin/fair" = 0.99, "limbo/0.99/1000.00" = 0.005, "roulette/american/red" = 0.005 }}

[[house.games]]
name = "Rocket 1000/1"
bet = "limbo/0.99/1000.00"
max_payout = 5000

[[house.games]]
name = "Stud"
edge = "5%"
std_dev = 2
"""
FLOOR = """Table games, November
Pit,Game,Tables,Hands,Avg Bet,Drop,Win,Hold %
A,ROULETTE,12,"410,000",$42.00,"$2,150,000","$630,000",29.3%
A,Wheel Total,4,"37,000",$10.00,"$50,000","$9,000",18.0%
B,stud,1,"14,000",$15.00,"$60,000","$15,000",25.0%
,Total,17,"461,000",,"$2,260,000","$654,000",28.9%
"""
ALARMS = {"low", "high"}


@pytest.fixture
def house():
    Path("oddsdb.toml").write_text(GAMES, "utf-8")


def total(options=None, **cells):
    return oddsdb.hold(pl.DataFrame([cells]), **options or {}).row(-1, named=True)


def test_a_floor_report_runs_as_it_arrives(cli, house):
    Path("floor.csv").write_text(FLOOR, "utf-8")
    found = cli("hold", "floor.csv", "--format", "json").json
    assert [(row["name"], row["bet_id"], row["verdict"]) for row in found] == [
        ("Roulette", RED, "ok"),
        ("Wheel Total", RED, "ok"),
        ("Stud", "house/stud", "ok"),
        (None, "total", "ok"),
    ]
    wins = [410_000 * 42 * (1 / 37 + 0.01), 10_000, 10_500]
    assert [row["theoretical_win"] for row in found] == pytest.approx([*wins, sum(wins)])
    assert found[2]["win_std_dev"] == pytest.approx(2 * 15 * sqrt(14_000))
    assert cli("hold", "floor.csv").out.count("Wheel Total") == 4


def test_a_rows_own_figures_beat_its_games(house):
    usual = total(game="roulette", hours=92.5)
    assert (usual["rounds"], usual["turnover"], usual["theoretical_win"]) == (3700, 37_000, 1000 + 370)
    own = total(game="roulette", hours=74, pace=50, stake=1, extra_edge=0)
    assert (own["rounds"], own["turnover"], own["theoretical_win"]) == (3700, 3700, 100)
    assert usual["method"] == own["method"] == "approximate"


def test_a_games_own_terms_hold_for_it_alone_and_an_option_beats_them(house):
    mix = pl.DataFrame({"game": ["Rocket 1000/1", "limbo/0.99/1000.00"], "rounds": 1000, "stake": 10})
    assert oddsdb.hold(mix)["theoretical_win"].to_list() == [10_000 - 4950, 100, 5150]
    assert oddsdb.hold(mix, max_payout=1000)["theoretical_win"].to_list()[:2] == [10_000 - 990] * 2


def test_a_group_called_name_gives_way_only_to_the_houses_names(house):
    for game, column in ((RED, "name"), ("Roulette", "name_group")):
        assert total({"by": "name"}, game=game, name="Ann", rounds=5, stake=1)[column] == "Ann"


@pytest.mark.slow
def test_a_game_is_suggested_however_its_name_is_parted(cli, full):
    Path("mix.csv").write_text("game,rounds,stake\nUltimate Texas Hold'em,9,1\nSicbo,9,1\nMinesweeper,9,1\n")
    said = cli("hold", "mix.csv", "--db", full).err
    assert '# bet = "ultimate_texas_holdem/best_play"' in said and '# bet = "sic_bo/' in said
    assert "mines/" not in said


def test_all_unknown_names_are_listed_and_their_entries_work(cli, tiny):
    names = ["Coin Toss", 'Hold\'em "Plus" \\', "Blackjack 6/5", "Rouletta"]
    Path("oddsdb.toml").write_text(GAMES, "utf-8")
    mix = pl.DataFrame({"game": [*names, "COIN TOSS", "Roulette"], "rounds": 10**6, "stake": 1, "win": 10**6})
    mix.write_csv("mix.csv")
    said = cli("hold", "mix.csv")
    assert said.refused("4 names", *map(repr, names))
    entries = said.err[said.err.index("[[house.games]]") : said.err.index("Error: ")]
    assert [game["name"] for game in tomllib.loads(entries)["house"]["games"]] == names
    assert '# bet = "coin/toss"' in entries and "If this is your Roulette" in entries
    with pytest.raises(OddsError) as refusal:
        oddsdb.hold(mix)
    assert refusal.value.__notes__ == [entries.strip()]

    Path("oddsdb.toml").write_text(GAMES + entries, "utf-8")
    pasted = cli("hold", "mix.csv", "--format", "json")
    assert [row["verdict"] for row in json.loads(pasted.out)] == [None] * 4 + ["high", None]
    assert "still to be filled in" in pasted.err


def test_a_wrong_id_keeps_its_own_error_and_a_game_that_nobody_played_needs_no_entry():
    with pytest.raises(OddsError, match="Did you mean roulette/european/red"):
        total(game="roulette/european/rde", rounds=5, stake=1)
    assert oddsdb.hold(pl.DataFrame({"game": ["Closed", RED], "rounds": [0, 5], "stake": 1})).height == 2


@pytest.mark.parametrize("chance", [1e-8, 1e-6, 1e-5])
def test_a_jackpot_does_not_accuse_a_game_known_by_edge_and_deviation(house, chance):
    """Here Stud truly keeps nearly all its variance in one prize. Only a rare month may be called low."""
    rounds, prize = 10_000, 2 / sqrt(chance * (1 - chance))
    hits = int(binom.isf(0.025, rounds, chance))
    win = round(rounds * (0.05 + chance * prize) - hits * prize)
    assert total(game="Stud", rounds=rounds, stake=1, win=win)["verdict"] not in ALARMS


def test_a_game_known_by_edge_and_deviation_alarms_at_cantellis_bound(house):
    """The deviation of the win is 2,000, and 1 / (1 + k²) is 2.5% at k = 6.24."""
    found = [
        total(game="Stud", rounds=10**6, stake=1, win=50_000 + 2000 * k) for k in (-6.4, -6.2, 1, 6.2, 6.4)
    ]
    assert [row["verdict"] for row in found] == ["low", "unclear", "ok", "unclear", "high"]
    assert found[1]["to_settle"] == "give a paytable for Stud."


def test_a_small_game_of_unknown_shape_does_not_blunt_the_totals_alarm(house):
    mix = pl.DataFrame(
        {"game": [RED, "Stud"], "rounds": [370_000, 100], "stake": 1, "win": [10_000 - 3500, 5]}
    )
    assert oddsdb.hold(mix)["verdict"].to_list() == ["low", "ok", "low"]


@pytest.mark.parametrize("stakes", [{"stake": 1}, {"mean_stake": 1, "stake_std_dev": 0.01}])
@pytest.mark.parametrize(("chance", "pays"), [(0.5, 2), (0.00099, 1000), (18 / 38, 2)])
def test_other_shares_than_the_usual_accuse_nobody(house, stakes, chance, pays):
    """All rounds were on one of the three bets, and luck was as far out as alpha allows."""
    rounds = 100_000
    for hits in (binom.ppf(0.025, rounds, chance), binom.isf(0.025, rounds, chance)):
        assert total(game="Mixed", rounds=rounds, win=rounds - pays * hits, **stakes)["verdict"] not in ALARMS


def test_a_win_that_no_shares_explain_is_an_alarm(house):
    found = [total(game="Mixed", rounds=10**6, stake=1, win=win) for win in (-200_000, 50_000, 200_000)]
    assert [row["verdict"] for row in found] == ["low", "unclear", "high"]
    assert found[1]["to_settle"] == "give a row for each bet of Mixed."


@pytest.mark.parametrize(
    "heading", ["rounds_per_hour", "Hands per hour", "Hands (per hour)", "Spins/hr", "Pace"]
)
def test_hours_times_pace_stand_for_rounds(heading):
    counted = total(game=RED, rounds=3700, stake=10, win=800)
    assert total(game=RED, hours=92.5, stake=10, win=800, **{heading: 40}) == counted | {
        "method": "approximate"
    }


def test_hours_count_only_where_rounds_are_missing():
    assert total(game=RED, rounds=50, hours="7:30", pace="fast", stake=1)["method"] == "exact"
    mix = pl.DataFrame({"game": RED, "rounds": [50, None], "hours": [9, 2], "pace": 40, "stake": 1})
    assert oddsdb.hold(mix)["rounds"][-1] == 50 + 80


@pytest.mark.parametrize(
    "cells", [{"game": RED, "hours": 25_000, "pace": 40, "stake": 10}, {"game": "Roulette", "rounds": 10**6}]
)
def test_an_estimate_may_be_off_by_half_or_by_double(house, cells):
    """The estimates come to a turnover of ten million."""
    found = [
        total({"flat_stakes": True}, **cells, extra_edge=0, win=round(10**7 / 37 * times))["verdict"]
        for times in (0.2, 0.5, 1, 2, 2.5)
    ]
    assert found == ["low", "unclear", "ok", "unclear", "high"]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"game": RED, "hours": 5, "stake": 1}, "Hours need a pace"),
        ({"game": "Stud", "hours": 5, "stake": 1}, "give Stud one in the settings"),
        ({"game": "Stud", "rounds": 5}, "give Stud a stake"),
        ({"game": "Roulette", "hours": -5}, "hours is -5"),
        ({"game": "Roulette", "hours": 0, "win": 5}, "money but no round"),
        ({"game": "Roulette", "hours": 5, "payout": 1900}, "true turnover"),
        ({"game": "Roulette", "Table hours": 5}, "players' hours"),
    ],
)
def test_what_cannot_be_worked_out_is_refused(house, cells, words):
    with pytest.raises(OddsError, match=words):
        total(**cells)


def test_a_handle_alone_gives_the_theoretical_win_and_no_verdict(cli):
    Path("mix.csv").write_text(
        "month,game,handle,win\n2026-03,roulette/american/red,2000000,-980000", "utf-8"
    )
    said = cli("hold", "mix.csv", "--format", "json", "--report", "mix.html")
    known = {name: value for name, value in said.json[-1].items() if value is not None}
    assert known == {
        "bet_id": "total",
        "turnover": 2_000_000,
        "theoretical_win": pytest.approx(2_000_000 * 2 / 38),
        "method": "exact",
        "actual_win": -980_000,
    }
    assert "No verdict" in said.err and "No alarm" not in said.err
    assert "<svg" not in Path("mix.html").read_text("utf-8")


def test_a_handle_is_not_one_large_stake(house):
    capped = total({"max_payout": 500, "max_stake": 100}, game=RED, handle=37_000)
    assert (capped["theoretical_win"], capped["method"]) == (1000, "approximate")
    named = total(game="Roulette", handle=37_000, win=0)
    assert (named["theoretical_win"], named["rounds"], "verdict" in named) == (1370, None, False)


def test_a_handle_leaves_the_other_rows_their_verdicts():
    mix = pl.DataFrame({"game": [RED, NUMBER], "rounds": [10**6, None], "handle": 10**6, "win": 10**6})
    assert oddsdb.hold(mix)["verdict"].to_list() == ["high", None, None]


def test_a_handle_and_a_mean_stake_give_the_rounds():
    found = [total(game=RED, handle=handle, mean_stake=25, win=0) for handle in (1000, 1010)]
    assert [(row["rounds"], row["verdict"]) for row in found] == [(40, "ok"), (41, "ok")]


@pytest.mark.slow
def test_honest_floors_of_such_games_alarm_no_more_often_than_alpha(house):
    """Stud truly has a jackpot, Mixed has other shares every month, and Roulette another pace."""
    rng, rounds, alarms = np.random.default_rng(32), 20_000, 0
    for _ in range(20):
        fair, long_shots, reds = rng.multinomial(rounds, rng.dirichlet([1, 1, 1]))
        paid = (
            2 * rng.binomial(fair, 0.5)
            + 1000 * rng.binomial(long_shots, 0.00099)
            + 2 * rng.binomial(reds, 18 / 38)
        )
        spins = int(rounds * rng.uniform(0.5, 2))
        wins = [
            rounds * 0.06 - 400 * rng.binomial(rounds, 1 / 40_000),
            rounds - paid,
            spins - 2 * rng.binomial(spins, 18 / 37),
        ]
        mix = {"game": ["Stud", "Mixed", "Roulette"], "rounds": [rounds, rounds, None], "win": np.round(wins)}
        frame = pl.DataFrame(mix).with_columns(hours=rounds / 40, stake=1, extra_edge=0)
        alarms += bool(ALARMS & set(oddsdb.hold(frame)["verdict"]))
    assert alarms <= 1
