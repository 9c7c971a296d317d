"""Logs that name the house's games. Honest rounds are dealt here from each game's rules, in whole cents."""

import csv
import hmac
import json
import random
import tomllib
from math import comb
from pathlib import Path

import polars as pl
import pytest
from scipy.stats import binom

import oddsdb
from oddsdb.auditing.log.rounds import SAMPLE_ROWS
from oddsdb.core.errors import OddsError

GAMES = """
[[house.games]]
name = "Rocket"
template = "limbo/0.99/{target}"
max_profit = 20

[[house.games]]
name = "Limbo"
bet = "limbo/0.99/2.00"
template = "limbo/0.99/{target}"

[[house.games]]
name = "Mines"
bet = "mines/0.99/3/*"
template = "mines/0.99/{mines}/{picks}"

[[house.games]]
name = "Crash"
template = "crash/0.99/{target}"

[[house.games]]
name = "Devil's Red 1/1"
bet = "roulette/european/red"

[[house.games]]
name = "Roulette"
bet = { "roulette/european/red" = 0.9, "roulette/european/black" = 0.1 }

[[house.games]]
name = "Any mines"
bet = "mines/0.99/3/*"

[[house.games]]
name = "Pai Gow"
edge = "2.73%"
std_dev = 0.75
"""
RED = "Devil's Red 1/1"
COLUMNS = ("game", "target", "mines", "picks", "stake", "payout")


@pytest.fixture(autouse=True)
def house(empty_working_folder):
    settings(GAMES)


def settings(text):
    Path("oddsdb.toml").write_text(text, "utf-8")


def saved(rounds, name="log.csv", columns=None):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns or list(dict.fromkeys(key for each in rounds for key in each)))
        writer.writeheader()
        writer.writerows(rounds)
    return name


def limbo(rng, game="Limbo", max_profit=None):
    target, stake = rng.choice([2, 10]), rng.choice([1, 5])
    won = stake * target * (rng.random() < 0.99 / target)
    return {"game": game, "target": target, "stake": stake, "payout": min(won, stake + (max_profit or won))}


def red(rng):
    return {"game": RED, "stake": 2, "payout": 4 * (rng.randrange(37) < 18)}


def mines(rng, is_taken=False):
    """Three mines, and a player who wants five tiles."""
    first_mine = min(rng.sample(range(1, 26), 3))
    cents = 99 * comb(25, 5) // comb(22, 5) * (first_mine > 5)
    picks = min(first_mine, 5) if is_taken else 5
    return {"game": "Mines", "mines": 3, "picks": picks, "stake": 1, "payout": cents / 100}


def lobby(rounds=150):
    rng = random.Random(32)
    return [
        each for _ in range(rounds) for each in (limbo(rng), limbo(rng, "Rocket", 20), red(rng), mines(rng))
    ]


def by_name(result):
    return {row["name"]: row for row in result.to_dicts()}


def test_each_name_has_its_own_columns_and_terms(cli):
    rounds = lobby()
    for n, each in enumerate(rounds):
        each["game"] = (each["game"], each["game"].upper(), f" {each['game'].lower()}".replace("'", "’"))[
            n % 3
        ]
    done = cli("audit", saved(rounds), "--pool", "--format", "json")
    assert [(row["name"], row["game"], row["rounds"], row["impossible_rows"]) for row in done.json] == [
        (RED, "roulette", 150, 0),
        ("Limbo", "limbo", 150, 0),
        ("Mines", "mines", 150, 0),
        ("Rocket", "limbo", 150, 0),
    ]
    wheel, plain, _, capped = done.json
    rockets = rounds[1::4]
    due = sum(min(r["stake"] * r["target"], r["stake"] + 20) * 0.99 / r["target"] for r in rockets)
    assert capped["return_to_player"] == pytest.approx(due / sum(r["stake"] for r in rockets))
    assert plain["return_to_player"] == 0.99
    # Four results share alpha.
    assert wheel["lower_rtp"] == pytest.approx(2 * binom(150, 18 / 37).ppf(0.025 / 4) / 150)
    assert "Terms of Rocket: " in done.err and "Terms of Limbo" not in done.err


def test_a_payout_is_right_in_one_game_and_wrong_in_another(cli):
    rounds = [{"game": game, "target": 10, "stake": 5, "payout": 0} for game in ("Limbo", "Rocket") * 9]
    rounds += [{**rounds[n % 2], "payout": payout} for n, payout in enumerate((50, 25, 25, 50))]
    done = cli("audit", saved(rounds), "--bad-rows", "bad.csv")
    assert done.code == 1
    assert pl.read_csv("bad.csv")["row", "name", "payout"].rows() == [(22, "Limbo", 25), (23, "Rocket", 50)]
    assert "Rocket (limbo/0.99/10.00) paid 50 on a stake of 5. The nearest possible payout is 25." in done.err


@pytest.mark.slow
def test_bet_takes_a_name_with_its_template_and_terms():
    rounds = [{key: each[key] for key in ("target", "stake", "payout")} for each in lobby()[1::4]]
    named = oddsdb.audit(saved(rounds), bet="ROCKET")
    assert named["name"].to_list() == ["Rocket"] * 2
    assert named.drop("name").equals(
        oddsdb.audit("log.csv", bet_template="limbo/0.99/{target}", max_profit=20)
    )


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("Roulette", ["only typical", 'template = "roulette/european/{wager}"']),
        pytest.param(
            "Any mines", ["several bets", 'template = "mines/0.99/3/{wager}"'], marks=pytest.mark.slow
        ),
        ("Pai Gow", ["edge and deviation", "oddsdb hold"]),
        pytest.param("Limbo", ["the template of Limbo", "'target'"], marks=pytest.mark.slow),
    ],
)
def test_a_round_whose_bet_is_not_known_is_refused(cli, game, words):
    log = saved([{"game": game, "stake": 1, "payout": 2}])
    assert cli("audit", log).refused(game, *words)
    assert cli("audit", log, "--bet", game).refused(game, *words)


@pytest.mark.slow
def test_all_unknown_names_are_listed_with_entries_that_can_be_pasted(cli):
    names = ["Dice", "DICE", 'The "Big" 6/5', RED]
    first = saved([{"game": game, "stake": 1, "payout": 0} for game in names], "a.csv")
    second = saved([{"game": game, "stake": 1, "payout": 0} for game in ("Rocet", "Keno", "Total")], "b.csv")
    done = cli("audit", first, second)
    assert done.refused("4 names", "'Keno', 'Rocet'") and "If this is your Rocket" in done.err
    entries = done.err[done.err.index("[[house.games]]") : done.err.index("Error: ")]
    pasted = [entry["name"].lower() for entry in tomllib.loads(entries)["house"]["games"]]
    assert pasted == ["dice", "keno", "rocet", 'the "big" 6/5']
    settings(GAMES + entries)
    assert cli("audit", first, second).refused("the template of", "'column'")
    settings(GAMES + entries.replace('template = "game/{column}"', 'bet = "craps/pass"'))
    assert sum(row["rounds"] for row in cli("audit", first, second, "--format", "json").json) == 6


@pytest.mark.slow
def test_files_formats_and_orders_give_one_result():
    rounds = lobby()
    whole = oddsdb.audit(saved(rounds))
    apart = [saved(rounds[n::4], f"{n}.csv") for n in range(4)]
    frame = pl.DataFrame(rounds, infer_schema_length=None)
    frame.write_parquet("log.parquet")
    Path("log.json").write_text(json.dumps(rounds))
    for logs in (apart, frame.reverse(), "log.parquet", "log.json"):
        assert oddsdb.audit(logs).equals(whole)


@pytest.mark.slow
def test_each_game_has_the_result_of_its_own_audit():
    rounds = lobby()
    whole = oddsdb.audit(saved(rounds), pool=True, alpha=0.04).drop("name").rows()
    alone = [
        (2, {"bet": "roulette/european/red"}),
        (0, {"bet_template": "limbo/0.99/{target}"}),
        (3, {"bet_template": "mines/0.99/{mines}/{picks}"}),
        (1, {"bet_template": "limbo/0.99/{target}", "max_profit": 20}),
    ]
    for row, (n, options) in zip(whole, alone, strict=True):
        assert row == oddsdb.audit(saved(rounds[n::4]), pool=True, alpha=0.01, **options).row(0)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize(("heading", "first"), [("game", RED), ("bet_id", "roulette/european/red")])
@pytest.mark.slow
def test_a_name_may_first_appear_late(suffix, heading, first):
    rng = random.Random(1)
    rounds = [red(rng) | {"game": first} for _ in range(SAMPLE_ROWS + 5)]
    rounds += [limbo(rng, "rocket", 20) for _ in range(200)]
    frame = pl.DataFrame(rounds, infer_schema_length=None).rename({"game": heading})
    getattr(frame, f"write_{suffix}")(f"log.{suffix}")
    result = oddsdb.audit(f"log.{suffix}", pool=True)
    assert result["name", "rounds", "verdict", "impossible_rows"].rows() == [
        (RED if first == RED else None, SAMPLE_ROWS + 5, "ok", 0),
        ("Rocket", 200, "ok", 0),
    ]


@pytest.mark.slow
def test_other_games_rows_may_hold_anything_in_a_templates_column(monkeypatch):
    rounds = lobby()
    clean = oddsdb.audit(saved(rounds))
    monkeypatch.setattr("oddsdb.auditing.tally.MAX_TALLIES", 10)
    filled = [{"target": n / 7, "picks": "#N/A", "mines": "-"} | each for n, each in enumerate(rounds)]
    assert oddsdb.audit(saved(filled, columns=COLUMNS)).equals(clean)


@pytest.mark.slow
def test_an_empty_cell_of_a_games_own_column_names_its_row(cli):
    rounds = lobby(3)
    rounds[9]["target"] = None
    assert cli("audit", saved(rounds)).refused("row 11, column 'target'", "Rocket", "missing")


@pytest.mark.slow
def test_a_rounds_own_id_gives_the_bet_and_its_name_the_terms():
    rows = [
        ("Roulette", "roulette/european/black", 10),
        ("Rocket", "limbo/0.99/10", 25),
        (RED, "", 10),
    ]
    rounds = [{"game": game, "bet_id": bet, "stake": 5, "payout": paid} for game, bet, paid in rows]
    assert oddsdb.audit(saved(rounds))["name", "bet_id", "impossible_rows"].rows() == [
        (RED, "roulette/european/red", 0),
        ("Rocket", "limbo/0.99/10.00", 0),
        ("Roulette", "roulette/european/black", 0),
    ]
    assert oddsdb.audit(saved(rounds[:2]), bet_column="bet_id")["impossible_rows"].to_list() == [1, 0]


@pytest.mark.slow
def test_the_numbers_of_rounds_are_neither_ids_nor_names(cli):
    rounds = [{"bet_id": f"r{n}"} | each for n, each in enumerate(lobby(10))]
    assert oddsdb.audit(saved(rounds), pool=True)["rounds"].to_list() == [10] * 4
    renamed = pl.read_csv("log.csv").rename({"game": "Produkt"})
    renamed.write_csv("log.csv")
    assert cli("audit", "log.csv").refused("own ids", "--bet-column")
    assert oddsdb.audit(renamed, bet_column="produkt", pool=True).height == 4


@pytest.mark.slow
def test_totals_are_no_names():
    rounds = lobby(10)
    sums = {key: round(sum(each[key] for each in rounds), 2) for key in ("stake", "payout")}
    assert oddsdb.audit(saved([*rounds, {"game": "Harbour", **sums}]))["rounds"].sum() == 40


@pytest.mark.slow
def test_groups_join_the_spellings_of_a_name():
    rounds = [
        {"game": game, "name": player, "stake": 1, "payout": 2}
        for game, player in ((RED, "Ann"), (RED.upper(), "Ann"), (RED, "Bo"))
    ]
    result = oddsdb.audit(saved(rounds), by=["game", "name"], pool=True)
    assert result["name", "game", "game_group", "name_group", "rounds"].rows() == [
        (RED, "roulette", RED, "Ann", 2),
        (RED, "roulette", RED, "Bo", 1),
    ]


@pytest.mark.slow
def test_a_log_of_ids_is_as_it_is_without_the_house():
    log = saved([{"game": 7, "bet_id": "limbo/0.99/10", "stake": 5, "payout": 50}])
    result = oddsdb.audit(log)
    settings("")
    assert result.equals(oddsdb.audit(log)) and result.columns[0] == "bet_id"


def test_a_house_without_settings_is_told_its_names():
    settings("")
    with pytest.raises(OddsError, match="4 names") as caught:
        oddsdb.audit(saved(lobby(2)))
    assert caught.value.__notes__[0].count("[[house.games]]") == 4


@pytest.mark.slow
def test_a_name_is_no_filter_and_no_id(cli):
    assert cli("audit", saved(lobby(2)), "--bet", "Limbo").refused("'game'", "Leave out --bet")
    log = saved([{"game": "Roulette", "stake": 1, "payout": 2}])
    assert cli("audit", log, "--bet-template", "{game}").refused("no id", "--bet-column")


@pytest.mark.slow
def test_an_option_holds_over_a_games_terms_and_those_over_the_house():
    settings("[house]\nmax_profit = 30\n" + GAMES)
    rows = (("Limbo", 35), ("Rocket", 25))
    log = saved([{"game": game, "target": 10, "stake": 5, "payout": paid} for game, paid in rows])
    assert oddsdb.audit(log)["return_to_player", "impossible_rows"].rows() == [(0.693, 0), (0.495, 0)]
    assert oddsdb.audit(log, max_profit=30)["impossible_rows"].to_list() == [0, 1]


@pytest.mark.slow
def test_one_games_decimals_are_not_taken_for_the_currencys():
    settings(GAMES.replace("max_profit = 20", 'decimals = 4\nrounding = "down"'))
    rows = (("Limbo", 0.16), ("Rocket", 0.1665), ("Rocket", 0.16))
    log = saved([{"game": game, "target": 1.11, "stake": 0.15, "payout": paid} for game, paid in rows])
    assert oddsdb.audit(log)["impossible_rows"].to_list() == [0, 1]


@pytest.mark.slow
def test_a_missing_cap_is_named_as_a_setting_of_its_game(cli):
    settings(GAMES.replace("max_profit = 20", ""))
    done = cli("audit", saved(lobby()))
    assert done.code == 1 and "For Rocket, the setting max_profit = 20 or " in done.err


@pytest.mark.slow
def test_a_stake_above_a_games_maximum_payout_is_refused(cli):
    settings(GAMES.replace("max_profit = 20", "max_payout = 4"))
    assert cli("audit", saved(lobby(9))).refused("max_payout for Rocket")


@pytest.mark.slow
def test_players_may_lose_the_extra_edge_or_nothing():
    entry = '[[house.games]]\nname = "Even"\nbet = "limbo/0.99/2.00"\n'
    frame = pl.DataFrame({"stake": 1, "payout": [2] * 4750 + [0] * 5250})
    lower, upper = (2 * binom(10_000, 0.495).ppf(level) / 10_000 for level in (0.025, 0.975))
    for extra, verdict, limits in (
        (0, "low", (lower, upper)),
        (0.03, "ok", (lower - 0.03, upper)),
        (-0.03, "low", (lower, upper + 0.03)),
    ):
        settings(f"{entry}extra_edge = {extra}")
        (row,) = oddsdb.audit(frame, bet="even").to_dicts()
        assert (row["verdict"], row["method"]) == (verdict, "approximate" if extra else "exact")
        assert (row["lower_rtp"], row["upper_rtp"]) == pytest.approx(limits)


@pytest.mark.slow
def test_a_name_may_stand_for_a_paytable():
    Path("prizes.csv").write_text("multiplier,probability\n0,0.75\n3,0.25\n")
    settings('[[house.games]]\nname = "Big Wheel"\nbet = "prizes.csv"\n')
    log = saved([{"game": "big wheel", "stake": 2, "payout": paid} for paid in (0, 0, 6, 5)])
    for options in ({}, {"bet": "Big Wheel"}):
        assert oddsdb.audit(log, **options)["return_to_player", "impossible_rows"].rows() == [(0.75, 1)]


@pytest.mark.slow
def test_only_crash_reads_the_busts():
    rng = random.Random(2)
    rounds = [limbo(rng) | {"bust": 1} for _ in range(200)] + [mines(rng, True) for _ in range(300)]
    for _ in range(300):
        bust = max(int(99 / (1 - rng.random())), 100) / 100
        rounds.append({"game": "Crash", "target": 2, "bust": bust, "stake": 1, "payout": 2 * (bust >= 2)})
    rounds.append({"game": "Crash", "target": 2, "bust": 1.5, "stake": 1, "payout": 2})
    for log in (saved(rounds), pl.DataFrame(rounds, infer_schema_length=None)):
        found = by_name(oddsdb.audit(log, steps="taken", pool=True))
        assert {row["verdict"] for row in found.values()} == {"ok"}
        assert [row["impossible_rows"] for row in found.values()] == [1, 0, 0]
        for name in ("Crash", "Mines"):
            assert found[name]["losses"] == sum(r["game"] == name and not r["payout"] for r in rounds)
        assert found["Limbo"]["losses"] is None


@pytest.mark.slow
def test_it_asks_whether_a_games_steps_were_taken(cli):
    rng = random.Random(3)
    log = saved([each for _ in range(400) for each in (mines(rng, True), red(rng))])
    assert cli("audit", log).refused("Mines mines/0.99/3/1 raises an alarm", 'Mines the key steps = "taken"')


TWO_MINES = """
[[house.games]]
name = "Mines"
template = "mines/0.99/{{mines}}/{{picks}}"
{}
[[house.games]]
name = "Auto mines"
template = "mines/0.99/{{mines}}/{{picks}}"
{}
"""


def taken_and_planned():
    rng = random.Random(5)
    pairs = ((mines(rng, True), mines(rng) | {"game": "Auto mines"}) for _ in range(400))
    return [each for pair in pairs for each in pair]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "misread"),
    [((), "Mines"), (("--steps", "planned"), "Mines"), (("--steps", "taken"), "Auto mines")],
)
def test_a_lobby_of_steps_taken_and_planned_is_asked_about_and_not_accused(cli, steps, misread):
    settings(TWO_MINES.format("", ""))
    done = cli("audit", saved(taken_and_planned()), *steps)
    assert done.refused(f"Error: {misread} mines/0.99/3/", f'Give {misread} the key steps = "planned"')


@pytest.mark.slow
@pytest.mark.parametrize("steps", [None, "planned", "taken"])
def test_each_game_is_read_by_its_own_steps(steps):
    settings(TWO_MINES.format('steps = "Taken"', 'steps = "planned"'))
    rounds = taken_and_planned()
    found = by_name(oddsdb.audit(saved(rounds), steps=steps, pool=True))
    assert {row["verdict"] for row in found.values()} == {"ok"}
    assert found["Mines"]["losses"] == sum(not each["payout"] for each in rounds[::2])
    assert found["Auto mines"]["losses"] is None


@pytest.mark.slow
def test_steps_beside_one_name_beat_its_key():
    settings(TWO_MINES.format('steps = "taken"', ""))
    log = saved([each | {"game": "Mines"} for each in taken_and_planned()[1::2]])
    assert oddsdb.audit(log, bet="Mines")["verdict"].item() != "ok"
    assert oddsdb.audit(log, bet="Mines", steps="planned")["verdict"].item() == "ok"


@pytest.mark.slow
def test_one_bet_cannot_show_the_steps_taken(cli):
    settings('[[house.games]]\nname = "Mines"\nbet = "mines/0.99/3/5"\n')
    log = saved([{"game": "Mines", "stake": 1, "payout": 0}])
    assert cli("audit", log, "--steps", "taken").refused("row 2", "a template under [house]")


@pytest.mark.parametrize("scheme", [None, "stake"])
@pytest.mark.slow
def test_seeds_are_checked_under_each_games_cap(scheme):
    rounds = []
    for nonce in range(400):
        digest = hmac.digest(b"server", b"client:%d:0" % nonce, "sha256")
        is_won = 10 * ((int.from_bytes(digest[:4]) * 10**8 >> 32) + 1) <= 99 * 10**6
        game, prize = (("Limbo", 50), ("Rocket", 25))[nonce % 2]
        seeds = {"server_seed": "server", "client_seed": "client", "nonce": nonce}
        rounds.append({"game": game, "target": 10, "stake": 5, "payout": prize * is_won, **seeds})
    withheld = next(n for n, each in enumerate(rounds) if each["payout"] == 25)
    rounds[withheld]["payout"] = 0
    logs = [saved([red(random.Random(4))], "table.csv"), saved(rounds)]
    result = oddsdb.audit(logs, scheme=scheme, bad_rows="bad.csv")
    assert result["name", "mismatched_rows"].rows() == [(RED, None), ("Limbo", 0), ("Rocket", 1)]
    assert pl.read_csv("bad.csv")["row", "name", "possible_payout"].rows() == [(withheld + 2, "Rocket", 25)]
