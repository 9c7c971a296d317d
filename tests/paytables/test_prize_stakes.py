"""What `--stake` and `--prizes-for` do to a paytable. Each table pays 4.5 stakes one time in five, and returns 90%."""

import re
from pathlib import Path

import polars as pl
import pytest

import oddsdb

COMMANDS = {
    "price": [],
    "ruin": ["--bankroll", 100, "--rounds", 5],
    "rebate": ["--share", "10%"],
    "bonus": ["--bonus", 100, "--wagering", 1],
    "limits": ["--bank", 1000],
    "simulate": ["--rounds", 100],
}


def saved(heading, win, loss="0", title="", name="game.csv"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(f"{title}\nweight,{heading}\n1,{win}\n4,{loss}\n".lstrip(), "utf-8")
    return name


def returned(cli, *arguments):
    return [row["return_to_player"] for row in cli("price", *arguments, "--format", "json").json]


# By the value of --pays: the heading, the win and the loss.
MULTIPLES = {
    None: [
        ("multiplier", 4.5, 0),
        ("Faktor", 4.5, 0),
        ("Pays to 1", 3.5, -1),
        ("Net odds", 3.5, "lose"),
        ("Pays", 3.5, -1),
        ("net", 3.5, -1),
        ("Prize", 3.5, -1),
        ("Prize", "x4.5", 0),
    ],
    "to-one": [("Odds", 3.5, "lose")],
    "for-one": [
        ("Payout (x)", 4.5, 0),
        ("Payout (per $1)", "$4.50", 0),
        ("Prize (per dollar)", "$4.50", 0),
        ("Payout (per coin)", 4.5, 0),
    ],
}


@pytest.mark.parametrize("stake", ["0.50", 1, 10])
@pytest.mark.parametrize("pays", MULTIPLES)
def test_a_stake_divides_no_multiple(pays, stake):
    files = [saved(*table, name=f"game_{n}.csv") for n, table in enumerate(MULTIPLES[pays])]
    assert oddsdb.price(files, pays=pays, stake=stake)["return_to_player"].to_list() == [0.9] * len(files)


@pytest.mark.parametrize(
    ("heading", "win"), [("prize", 9), ("payout", "$9"), ("Payout (EUR)", 9), ("Prize (cents)", 900)]
)
def test_money_needs_its_stake(cli, heading, win):
    ask = [saved(heading, win), "--pays", "for-one"]
    assert cli("price", *ask).refused("holds money", "--prizes-for")
    assert cli("price", *ask, "--stake", 2, "--stake", 4).refused("holds money", "--prizes-for")
    assert cli("price", *ask, "--stake", 200).refused("0.9%", "--prizes-for")
    assert returned(cli, *ask, "--stake", 2) == [0.9]
    assert returned(cli, *ask, "--prizes-for", 2, "--stake", 5, "--stake", 200) == [0.9, 0.9]


@pytest.mark.parametrize(
    ("table", "stake"),
    [
        (("payout", 9), ["--stake", 2]),
        (("payout", 9, 0, "Max bet $2"), ["--stake", 2]),
        (("payout", 9, 0, "For a $2 bet"), ["--stake", 2]),
        (("prize", 9, 0, "$2 Lucky Sevens"), ["--stake", 3]),
        (("net", 0.875, -0.25), []),
        (("win", 9), ["--stake", 2]),
        (("payout", 9, 0, "Prizes for a $2 bet"), []),
        (("prize", 9, 0, "Ticket price: €2.00"), ["--stake", 3]),
        (("Prize ($2 bet)", 9), ["--stake", 3]),
        (("net", 7, -2), []),
        (("profit", "$7", "-$2"), ["--stake", 3]),
    ],
)
def test_an_open_question_is_asked_and_its_advice_works(cli, table, stake):
    ask = [saved(*table), *stake, *([] if table[0] in ("net", "profit") else ["--pays", "for-one"])]
    refusal = cli("price", *ask)
    assert refusal.refused("--prizes-for 1")
    assert returned(cli, *ask, *re.findall(r"Give (--prizes-for) (\S+)", refusal.err)[0]) == [0.9]


def test_bare_payouts_are_multiples_at_a_stake_of_one(cli):
    ask = [saved("payout", 4.5), "--pays", "for-one"]
    assert returned(cli, *ask) == returned(cli, *ask, "--stake", 1) == [0.9]
    assert returned(cli, *ask, "--stake", 10, "--prizes-for", 1) == [0.9]


def test_a_unit_in_a_title_is_not_passed_over(cli):
    ask = [saved("payout", 0.009, title="Prizes in thousands"), "--pays", "for-one"]
    assert cli("price", *ask, "--stake", 2).refused("in thousands", "--prizes-for")
    assert returned(cli, *ask, "--prizes-for", "0.002") == [0.9]


def test_a_multiplier_that_is_said_to_be_money_is_refused(cli):
    assert cli("price", saved("multiplier", 9), "--prizes-for", 2).refused("multiples", "'prize'")
    assert cli("price", saved("net", 3.5, -1), "--prizes-for", 2).refused("multiples")


def test_tickets_of_two_prices_do_not_share_the_option(cli):
    saved("prize", 9, name="two.csv"), saved("prize", 22.5, name="five.csv")
    Path("mix.csv").write_text("bet_id,rounds,stake\ntwo.csv,10,2\nfive.csv,10,5\n")
    assert cli("hold", "mix.csv", "--pays", "for-one", "--prizes-for", 2).refused("five.csv", "[own_games]")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_reads_money_as_the_same_multiples(cli, command):
    ask = [command, *COMMANDS[command], "--stake", 10, "--format", "json"]
    expected = cli(*ask, saved("multiplier", 4.5)).json
    assert cli(*ask, saved("payout", 9), "--pays", "for-one").refused("--prizes-for")
    assert cli(*ask, "game.csv", "--pays", "for-one", "--prizes-for", 2).json == expected


def test_the_option_passes_over_an_id_beside_a_paytable(cli):
    ask = ["--bank", 1000, "--pays", "for-one", "--prizes-for", 2]
    assert len(cli("limits", saved("prize", 9), "coin/fair", *ask, "--format", "json").json) == 2
    assert cli("limits", "coin/fair", *ask).refused("is an id")


@pytest.mark.parametrize(
    ("names", "games"),
    [
        (["a/g.csv", "b/g.csv"], ["a_g", "b_g"]),
        (["g.csv", "g.txt"], ["g_csv", "g_txt"]),
        (["A+.csv", "A-.csv"], ["a_1", "a_2"]),
        (["a/g.csv", "b/g.csv", "a_g.csv"], ["g_1", "g_2", "a_g"]),
    ],
)
def test_two_files_never_share_an_id(cli, names, games):
    files = [saved("multiplier", 4 + place / 4, name=name) for place, name in enumerate(names)]
    ids = [f"{game}/main" for game in games]
    assert oddsdb.price(files, par="par.html")["bet_id"].to_list() == ids
    assert all(bet_id in Path("par.html").read_text("utf-8") for bet_id in ids)
    assert oddsdb.limits(files, bank=1000)["bet_id"].to_list() == ids
    assert oddsdb.bonus(files, bonus=5, wagering=1)["bet_id"].sort().to_list() == sorted(ids)


def test_frames_a_shared_name_and_a_listed_game_are_told_apart():
    frames = [pl.DataFrame({"weight": [1, 4], "multiplier": [win, 0]}) for win in (4, 3)]
    assert oddsdb.price(frames)["bet_id"].to_list() == ["table_1/main", "table_2/main"]
    files = [saved("multiplier", 4, name="a/g.csv"), saved("multiplier", 3, name="b/h.csv")]
    assert oddsdb.price(files, game="ours")["bet_id"].to_list() == ["ours_g/main", "ours_h/main"]
    Path("oddsdb.toml").write_text('own_games.files = ["a/g.csv"]')
    both = oddsdb.price(["g/main", saved("multiplier", 3, name="b/g.csv")])
    assert both.select("bet_id", "return_to_player").rows() == [("g/main", 0.8), ("b_g/main", 0.6)]


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        (("payout", 9), 'pays = "for-one", stake = 2'),
        (("prize", 9), 'pays = "for-one", prizes_for = 2'),
        (("multiplier", 4.5), "stake = 2"),
    ],
)
def test_the_settings_give_a_files_own_stake(cli, table, keys):
    Path("oddsdb.toml").write_text(f'own_games.files = [{{ file = "{saved(*table)}", {keys} }}]')
    assert returned(cli, "game/main", "--stake", 7) == [0.9]


@pytest.mark.parametrize("heading", ["prize", "payout"])
def test_a_mix_asks_too_and_may_hold_ids(cli, heading):
    """2,000 rounds at 2 on a game that returns 90% should win the house 400."""
    Path("mix.csv").write_text(f"bet_id,rounds,stake,win\n{saved(heading, 9)},2000,2,400\ncoin/fair,10,1,0\n")
    assert cli("hold", "mix.csv", "--pays", "for-one").refused("--prizes-for")
    rows = cli("hold", "mix.csv", "--pays", "for-one", "--prizes-for", 2, "--format", "json").json
    assert [(row["theoretical_win"], row["verdict"]) for row in rows] == [(400, "ok"), (0, "ok"), (400, "ok")]


def test_two_files_of_one_name_are_not_pooled():
    saved("multiplier", 4.5, name="a/g.csv"), saved("multiplier", 4.5, name="b/g.csv")
    mix = pl.DataFrame({"bet_id": ["a/g.csv", "b/g.csv"], "rounds": 10**5, "stake": 1, "win": [2000, 18_000]})
    verdicts = [("a_g/main", "low"), ("b_g/main", "high"), ("total", "ok")]
    assert oddsdb.hold(mix).select("bet_id", "verdict").rows() == verdicts
