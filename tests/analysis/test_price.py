"""`oddsdb price`, and users' files as games of the build."""

import csv
import shutil
from math import comb
from pathlib import Path

import openpyxl
import pytest
from pytest import approx

import oddsdb
from support.tools import ROOT

EXAMPLES = ROOT / "data" / "examples"


def test_a_roulette_number_prices_like_the_built_one(cli, row):
    Path("Number 17.csv").write_text("chance,pays\n1 in 37,35 to 1\n")
    (priced,) = cli("price", "Number 17.csv", "--rest-loses", "--format", "json").json
    built = row("from bet_metrics where bet_id = 'roulette/european/straight_up'")
    names = {"bet_id": "number_17/main", "game": "number_17", "bet_name": "Number 17", "bet_order": 1}
    labels = ("game_label", "family", "variant", "wager", "rtp", "sort_order")
    assert list(priced.items()) == [item for item in (built | names).items() if item[0] not in labels]
    assert not Path("data").exists()


@pytest.mark.parametrize("word", ["insurance", "Insurnce"])
def test_a_bare_word_that_is_no_file_gets_the_nearest_ids(cli, word):
    assert cli("price", word).refused("no file", "Did you mean insurance/")


def test_keno_levels_become_bets(cli):
    Path("keno.csv").write_text("level,picks,hits,multiplier\nA,2,1,1.9\nA,2,2,4.5\nB,2,1,0\nB,2,2,17\n")
    found = cli("price", "keno.csv", "--keno", "10/40", "--format", "json").json
    assert {bet["bet_id"]: bet["return_to_player"] for bet in found} == {
        "own_keno/a/2": approx(103 / 104, abs=1e-13),
        "own_keno/b/2": approx(17 * comb(10, 2) / comb(40, 2), abs=1e-13),
    }


def test_a_par_sheet_never_replaces_its_source(cli):
    shutil.copy(EXAMPLES / "wheel.csv", "wheel.xlsx")
    assert cli("price", "wheel.xlsx", "--par", "wheel.xlsx").refused("overwrite")
    assert cli("price", "missing.csv").refused("missing.csv")


def test_a_lumped_slot_names_its_best_paid_spin():
    """Three sevens come once in 8 spins and pay 5. Retriggers leave the whole round without a top."""
    Path("slot.toml").write_text("""
        rows = 1
        pays_per = "total bet"
        reels = ["seven seven star -", "seven seven star -", "seven seven star -"]
        pays = { seven = { 3 = 5 } }
        free_spins = { symbol = "star", spins = { 2 = 3 }, retrigger = true }
    """)
    assert oddsdb.price("slot.toml", par="par.xlsx")["method"].item() == "approximate"
    header, figures = list(openpyxl.load_workbook("par.xlsx")["Summary"].values)[2:4]
    assert [figures[header.index(name)] for name in ("Best paid spin", "Best paid spin, one in")] == [5, 8]


def test_a_lumped_slot_is_audited_by_its_total_alone():
    Path("oddsdb.toml").write_text(f"[own_games]\nfiles = '{EXAMPLES / 'slot_ways_free_spins.toml'}'")
    Path("log.csv").write_text("stake,payout\n" + "1,0\n1,1.5\n" * 500 + "1,300.05\n")
    (found,) = oddsdb.audit("log.csv", bet="slot_ways_free_spins/spin").to_dicts()
    assert (found["verdict"], found["method"], found["impossible_rows"]) == ("ok", "approximate", 0)


@pytest.mark.slow
def test_listed_files_become_games_and_outlive_their_files(cli, monkeypatch):
    name = "=1+1'; drop table bets; --<b>"
    Path("mine").mkdir()
    Path("mine/coin.csv").write_text(f"bet,outcome,weight,net\n{name},{name},1,0.9\n{name},loss,1,-1\n")
    Path("mine/own.toml").write_text("[Own-Games]\nfiles = [{ File = 'coin.csv', bet-column = 'bet' }]")
    bet_id, build = (
        "own_coin/1_1_drop_table_bets_b",
        ("build", "own_games", "risk", "--config", "mine/own.toml"),
    )

    assert cli(*build).code == 0
    assert oddsdb.query("select bet_id, bet_name, is_featured, house_edge from bet_metrics").rows() == [
        (bet_id, f"coin: {name}", True, 0.05)
    ]
    assert oddsdb.query(
        "select distinct method from risk_of_ruin join session_risk using (bet_id, method)"
    ).item()
    oddsdb.export(["bet_outcomes", "wall_bet_card"], out="sheets")
    with Path("sheets/bet_outcomes.csv").open() as sheet:
        assert [line["outcome"] for line in csv.DictReader(sheet)] == [f"'{name}", "loss"]
    assert Path("sheets/wall_bet_card_own_coin.csv").exists()

    Path("mine/coin.csv").write_text(Path("mine/coin.csv").read_text().replace("0.9", "1"))
    assert oddsdb.build("own_games", config="mine/own.toml").built == ("own_games", "risk")

    shutil.rmtree("mine")
    monkeypatch.setattr("oddsdb.warehouse.build.plan.code_digest", lambda: "a later release")
    assert oddsdb.build("coin").kept == ("own_games",)
    assert oddsdb.ruin(bet_id, bankroll=10, goal=40)["ruin_probability"].item() == 0.75


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ("'gone.csv'", ["gone.csv"]),
        ("'card.csv'", ["card.csv", "rest_loses = true"]),
        ("['card.csv', 'other/Card.xlsx']", ["both", "game ="]),
        ("{ file = 'card.csv', game = 'Limbo' }", ["'Limbo'"]),
        ("{ file = 'card.csv', rest_losses = true }", ["rest_losses", "rest_loses"]),
        (r'"games\new.csv"', ["single quotes"]),
        ("{ keno = '10/40' }", ["names no file"]),
    ],
)
def test_a_bad_entry_is_refused(cli, files, words):
    shutil.copy(EXAMPLES / "scratch_card.csv", "card.csv")
    Path("oddsdb.toml").write_text(f"[own_games]\nfiles = {files}")
    assert cli("build", "own_games").refused(*words)
    assert not Path("data/odds.duckdb").exists()
