"""The SQL of real money, against `Terms` and against integers."""

import csv
import json
import random
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import duckdb
import pytest
from pytest import approx

import oddsdb
from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.terms import House, Terms
from support.tools import side_environment
from support.toys import toy_bet, toy_game

CLIENTS = ["current", pytest.param("old-client", marks=pytest.mark.slow)]
CLIENT = """
import json, sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=True)
connection.execute("set enable_progress_bar = false")

def answer(sql):
    try:
        return connection.execute(sql).fetchall()
    except duckdb.Error as error:
        return str(error)

print(json.dumps([answer(sql) for sql in json.load(sys.stdin)]))
"""
FIGURES = "return_to_player, house_edge, std_dev, rounding_edge, cap_edge, max_payout, method"
LONG_SHOT = toy_bet("long", {999: F(99, 100_000), -1: F(99_901, 100_000)})
SAFE = toy_bet("safe", {F(6, 100): F(12, 13), -1: F(1, 13)})


def answers(client, db, queries):
    """The rows of each query, or its error."""
    python = sys.executable if client == "current" else side_environment(client) / "python"
    return json.loads(
        subprocess.check_output([python, "-c", CLIENT, db], input=json.dumps(queries), text=True)
    )


def seeded_bet(rng, number):
    """It may lose several stakes, and win a prize whose numerator no integer type holds."""
    nets = [F(rng.randint(-3 * d, 40 * d), d) for d in rng.choices([1, 2, 3, 7, 20, 100, 10**4, 2**55], k=4)]
    outcomes = [Outcome(str(n), F(1, 4), net) for n, net in enumerate(nets)]
    if number % 3 == 0:
        prize = F(rng.randrange(10**60), 100)
        outcomes[:1] = Outcome("prize", F(1, 10**58), prize), Outcome("lose", F(1, 4) - F(1, 10**58), F(-1))
    return Bet(
        f"toy/{number}",
        "Toy",
        tuple(outcomes),
        is_paid_in_parts=number % 2 == 0,
        has_best_play=number % 5 < 2,
    )


def seeded_terms(rng):
    decimals = rng.choice([None, 0, 2, 2, 2, 8, 12])
    stake = F(
        rng.choice([1, 5, 10, 29, 113, rng.randint(1, 10**6)]), 10 ** (3 if decimals is None else decimals)
    )
    caps = {"max_profit": stake * 7 / 2, "max_payout": stake * 9, "max_multiplier": F(rng.randint(2, 40), 2)}
    caps = {name: cap for name, cap in caps.items() if rng.random() < 0.3}
    return Terms(stake, House(decimals=decimals, rounding=rng.choice(["down", "nearest"]), **caps))


def expected(bet, terms):
    paid, cap = terms.paid(bet), terms.house.cap(terms.stake)
    edge = paid.house_edge
    variance = sum(o.probability * (o.net_units + edge) ** 2 for o in paid.outcomes)
    figures = (1 - edge, edge, variance**0.5, *terms.added_edges(bet))
    close = [approx(float(figure), rel=1e-10, abs=1e-12) for figure in figures]
    if variance < 1e-4:
        # A variance is a difference of doubles, and a square root magnifies its error near 0.
        close[2] = approx(variance**0.5, abs=1e-6)
    return [*close, cap and approx(float(cap), rel=1e-14), paid.method]


def as_values(number, bet, terms):
    house = terms.house
    amounts = (terms.stake, house.max_profit, house.max_payout, house.max_multiplier)
    cells = ["null" if amount is None else f"'{decimal_text(amount)}'" for amount in amounts]
    decimals = "null" if house.decimals is None else house.decimals
    return f"({number}, '{bet.bet_id}', {decimals}, '{house.rounding}', {', '.join(cells)})"


@pytest.mark.parametrize("client", CLIENTS)
def test_the_macro_pays_as_terms_do_and_refuses_in_its_own_name(client):
    rng = random.Random(16)
    bets = [seeded_bet(rng, number) for number in range(60)]
    cases = [(bet, seeded_terms(rng)) for bet in bets for _ in range(10)]
    # 1.1 less a hair: no integer type holds the denominator, and a double cannot see the hair.
    unwieldy = toy_bet("unwieldy", {F(1, 10) - F(1, 10**50): F(1, 2), -1: F(1, 2)})
    with toy_game([*bets, SAFE, unwieldy]):
        oddsdb.build("toy", db="toy.duckdb")
    values = ", ".join(as_values(number, *case) for number, case in enumerate(cases))
    # The caller's columns have the names of the parameters, and are passed unqualified.
    lateral = f"""
        select {", ".join(f"paid.{name}" for name in FIGURES.split(", "))}
        from (values {values})
            as bets(n, bet_id, decimals, rounding, stake, max_profit, max_payout, max_multiplier),
        bet_at_stake(
            bet_id, {{}}, decimals := decimals, rounding := rounding, max_profit := max_profit,
            max_payout := max_payout, max_multiplier := max_multiplier
        ) as paid
        order by n"""
    stakes = ("stake", "stake::double", "stake::decimal(24, 12)")
    refusals = {
        "'toy/none', 1": "no bet has the id toy/none",
        "'toy/safe', 0.105": "the stake 0.105 is finer",
        "'toy/safe', 0.5, decimals := 0": "the stake 0.5 is finer",
        "'toy/safe', 0": "the stake must be",
        "'toy/safe', 'ten'": "the stake must be",
        "'toy/safe', 'nan'::double": "the stake must be",
        "'toy/safe', 1, decimals := 1.5": "decimals must be",
        "'toy/safe', 1, rounding := 'up'": "rounding must be",
        "'toy/safe', 10, max_payout := 9.99": "a payout is capped at 9.99",
        "'toy/safe', 10, max_multiplier := 0.5": "a payout is capped at 5",
        "'toy/safe', 10, max_profit := 'lots'": "a cap must be",
    }
    queries = [lateral.format(stake) for stake in stakes]
    queries += ["select method from bet_at_stake('toy/unwieldy', 1)", "from bet_at_stake('toy/safe', null)"]
    queries += [f"select count(*) from bet_at_stake({arguments})" for arguments in refusals]
    found = answers(client, "toy.duckdb", queries)

    for rows in found[:3]:
        for row, (bet, terms) in zip(rows, cases, strict=True):
            assert row == expected(bet, terms), (bet.bet_id, terms)
    assert found[3:5] == [[["approximate"]], []]
    for error, words in zip(found[5:], refusals.values(), strict=True):
        assert f"Error: bet_at_stake: {words}" in error


@pytest.mark.slow
@pytest.mark.parametrize("client", CLIENTS)
def test_every_limbo_target_is_floored_to_the_right_cent(built_once, client):
    """The win is the return over the chance to win, which is 0.99 / target."""
    queries = [
        f"""
        select count(*), count(*) filter (
            round(paid.return_to_player * t.target / 0.99 * {cents}) != round(t.target * 100)::bigint * {cents} // 100
        )
        from limbo_targets as t, bet_at_stake(t.bet_id, {cents} / 100) as paid"""
        for cents in (100, 37)
    ]
    assert answers(client, built_once("limbo", ["limbo"]), queries) == [[[999_900, 0]]] * 2


def test_the_table_and_its_sheet_follow_the_settings_and_a_wrong_row_fails_the_check(cli):
    Path("oddsdb.toml").write_text("[house]\nstakes = [0.10, 10]\nmax_profit = 5000\n")
    with toy_game([SAFE, LONG_SHOT]):
        oddsdb.build("toy")
        house = House(decimals=2, max_profit=F(5000))
        found = oddsdb.query(f"select {FIGURES} from stake_metrics order by bet_order, stake").rows()
        assert list(map(list, found)) == [
            expected(bet, Terms(stake, house)) for bet in (SAFE, LONG_SHOT) for stake in (F(1, 10), F(10))
        ]

        oddsdb.export(["wall_stake_card"], out="out")
        sheet = Path("out", "wall_stake_card_toy.csv")
        rows = list(csv.DictReader(sheet.read_text("utf-8").splitlines()))
        assert [row["House edge"] for row in rows] == ["7.6923%", "2.1538%", "1.0000%", "50.4010%"]

        with duckdb.connect("data/odds.duckdb") as connection:
            connection.execute("update stake_metrics set cap_edge = 0")
        checked = cli("check", "--format", "json")
    assert [row["check_name"] for row in json.loads(checked.out) if not row["passed"]] == [
        "stake_edges_add_up"
    ]


@pytest.mark.parametrize("client", CLIENTS)
def test_limbo_macros_pay_as_terms_do(full, client):
    rng = random.Random(29)
    cases = [(F(rng.randint(101, 3000), 100), seeded_terms(rng)) for _ in range(300)]
    values = ", ".join(
        as_values(number, SAFE, terms).replace("'toy/safe'", decimal_text(target)).replace("')", "'::double)")
        for number, (target, terms) in enumerate(cases)
    )
    named = ", ".join(f"{name} := {name}::double" for name in ("max_profit", "max_payout", "max_multiplier"))
    arguments = f"stake::double, target, decimals := decimals, rounding := rounding, {named}"
    (rows,) = answers(
        client,
        full,
        [
            f"""select limbo_payout({arguments}), limbo_house_edge({arguments}) from (values {values})
            as cases(n, target, decimals, rounding, stake, max_profit, max_payout, max_multiplier) order by n"""
        ],
    )
    for row, (target, terms) in zip(rows, cases, strict=True):
        paid = terms.payout(target)
        edge = 1 - F(99, 100) / target * paid / terms.stake
        assert row == [approx(float(paid), rel=1e-14), approx(float(edge), abs=1e-12)], (target, terms)


@pytest.fixture(scope="module")
def choices(tmp_path_factory):
    """Bets at the edges of ruin, and one with choices whose top prize a stake of 100 takes over the cap."""
    bets = [
        toy_bet("played", {99: F(1, 200), -1: F(199, 200)}, has_best_play=True),
        toy_bet("bleeding", {F(-1, 2): F(1, 2), -1: F(1, 2), 5: 0}),
        toy_bet("rarely_wins", {1: F(1, 10**20), -1: 1 - F(1, 10**20)}),
        toy_bet("rarely_loses", {1: 1 - F(1, 10**20), -1: F(1, 10**20)}),
    ]
    db = tmp_path_factory.mktemp("choices") / "odds.duckdb"
    with toy_game(bets):
        return oddsdb.build("toy", db=db, overrides=["house.max_payout=1000"]).path


def test_a_cap_that_cuts_a_bet_with_choices_makes_it_approximate(choices):
    """At a stake of 10 the prize just meets the cap."""
    found = oddsdb.query(
        "select method from stake_metrics where bet_id = 'toy/played' order by stake", db=choices
    )
    assert found["method"].to_list() == ["exact", "exact", "exact", "approximate"]
    oddsdb.export(["wall_stake_card"], out="out", db=choices)
    assert Path("out/wall_stake_card_toy.csv").read_text("utf-8").count("solved without the cap") == 1


@pytest.mark.parametrize("client", CLIENTS)
def test_ruin_within_is_0_or_1_only_if_that_is_certain(choices, client):
    """Ruin is a balance below 1. From 3 it takes three whole losses, or five half ones."""
    walks = ["'toy/bleeding', 3, 2", "'toy/bleeding', 3, 4", "'toy/bleeding', 3, 5"]
    walks += ["'toy/rarely_wins', 3, 50", "'toy/rarely_loses', 50, 50", "'toy/rarely_loses', 50, 49"]
    found = answers(client, choices, [f"select ruin_probability from ruin_within({walk})" for walk in walks])
    never, likely, always, nearly_always, nearly_never, out_of_reach = (rows[0][0] for rows in found)
    assert (never, likely, always, out_of_reach) == (0, 15 / 16, 1, 0)
    assert 1 - 1e-12 < nearly_always < 1
    assert 0 < nearly_never < 1e-290
