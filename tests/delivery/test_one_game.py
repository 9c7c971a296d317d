"""`export --game`."""

import csv
import json
from pathlib import Path

import pytest

import oddsdb


def column(path, name):
    with Path(path).open(newline="", encoding="utf-8") as sheet:
        return [row[name] for row in csv.DictReader(sheet)]


def stems(files):
    return {file.stem for file in files} - {"datapackage"}


def test_named_sheets_keep_the_chosen_games_by_name_or_label_in_any_case(full, cli):
    names = ["bet_metrics", "wall_bet_card", "wall_diamonds_card", "wall_mines_card", "hilo_calls"]
    finished = cli("export", *names, "--game", "SIC BO", "--game", "Diamonds", "--out", "out", "--db", full)
    cards = {"wall_bet_card_sic_bo", "wall_bet_card_diamonds", "wall_diamonds_card"}
    assert stems(Path("out").iterdir()) == {"bet_metrics", *cards}
    assert set(column("out/bet_metrics.csv", "game")) == {"sic_bo", "diamonds"}
    assert "wall_mines_card has nothing" in finished.err and "hilo_calls has nothing" in finished.err


def test_what_cannot_be_chosen_is_refused(small, cli):
    assert cli("export", "--game", "pokre").refused("Did you mean poker")
    assert cli("export", "hilo_calls", "--game", "poker").refused("chosen games")
    assert cli("export", "--query", "select 1", "--game", "poker").refused("--query")
    assert not Path("data/sheets").exists()


@pytest.mark.slow
def test_a_game_without_bets_has_its_own_tables_and_no_others(small):
    found = stems(oddsdb.export(game="poker", out="out"))
    assert {"poker_hand_frequencies", "wall_starting_hand_grid"} <= found
    assert not [name for name in found if "hilo" in name or "bet" in name]
    assert set(column("out/data_dictionary.csv", "object_name")) <= found
    assert "hilo" not in json.loads(Path("out/datapackage.json").read_bytes())["settings"]


@pytest.mark.slow
def test_a_houses_name_keeps_just_its_bets(harbour):
    files = oddsdb.export(game=["skirmish", "ROCKET"], out="out", db=harbour)
    assert set(column("out/bets.csv", "bet_id")) == {"casino_war/6d/best_play", "limbo/0.96/2.50"}
    assert column("out/wall_casino_war_strategy.csv", "Decks") == ["6"]
    assert column("out/house_games.csv", "name") == ["Rocket", "Skirmish"]
    assert not [name for name in stems(files) if "roulette" in name or "craps" in name]


@pytest.mark.slow
def test_where_a_name_is_both_the_houses_is_meant_and_a_note_says_how_to_get_ours(harbour, cli):
    assert "--game 'coin/*'" in cli("export", "bets", "--game", "coin", "--out", "one", "--db", harbour).err
    assert column("one/bets.csv", "bet_id") == ["coin/toss"]
    oddsdb.export("bets", game="coin/*", out="all", db=harbour)
    assert set(column("all/bets.csv", "bet_id")) == {"coin/toss", "coin/fair"}


@pytest.mark.slow
def test_a_users_sheet_is_cut_to_the_game_too(harbour):
    Path("sheets").mkdir()
    Path("oddsdb.toml").write_text('[project]\nsheets = ["sheets"]\n')
    Path("sheets/mine.sql").write_text("select count(bets.bet_id) as offered from {{ ref('bets') }}")
    Path("sheets/of_no_game.sql").write_text("select 1 as one")
    assert "wall_of_no_game" not in stems(oddsdb.export(game="gems", out="out", db=harbour))
    assert column("out/wall_mine.csv", "Offered") == ["3"]
