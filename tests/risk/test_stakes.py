"""The SQL of real money, against `Terms` and against integers."""

import csv
import json
import random
import shutil
from fractions import Fraction as F
from pathlib import Path

import duckdb
import pytest
from pytest import approx

import oddsdb
from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.terms import House, Terms
from support.toys import toy_bet, toy_database

FIGURES = "return_to_player, house_edge, std_dev, rounding_edge, cap_edge, max_payout, method"
LONG_SHOT = toy_bet("long", {999: F(99, 100_000), -1: F(99_901, 100_000)})
SAFE = toy_bet("safe", {F(6, 100): F(12, 13), -1: F(1, 13)})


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
        is_featured=False,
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


SEEDED = [seeded_bet(random.Random(number), number) for number in range(60)]
# At a stake of 10, the prize of the first just meets the cap of `toys`, and that of the second is cut.
PLAYED = [
    toy_bet(f"played/{net}", {net: F(1, 600), -1: F(599, 600)}, has_best_play=True) for net in (500, 501)
]
UNFEATURED = {
    # 1.1 less a hair: no integer type holds the denominator, and a double cannot see the hair.
    "unwieldy": {F(1, 10) - F(1, 10**50): F(1, 2), -1: F(1, 2)},
    "bleeding": {F(-1, 2): F(1, 2), -1: F(1, 2), 5: 0},
    "rarely_wins": {1: F(1, 10**20), -1: 1 - F(1, 10**20)},
    "rarely_loses": {1: 1 - F(1, 10**20), -1: F(1, 10**20)},
}


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    others = [toy_bet(*bet, is_featured=False) for bet in UNFEATURED.items()]
    settings = "[house]\nstakes = [0.10, 10]\nmax_profit = 5000\n"
    return toy_database(tmp_path_factory, [SAFE, LONG_SHOT, *PLAYED, *SEEDED, *others], settings)


def test_the_macro_pays_as_terms_do_and_refuses_in_its_own_name(toys, answers):
    rng = random.Random(16)
    cases = [(bet, seeded_terms(rng)) for bet in SEEDED for _ in range(10)]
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
    found = answers(toys, *queries)

    for (bet, terms), *rows in zip(cases, *found[:3], strict=True):
        assert rows == [expected(bet, terms)] * 3, (bet.bet_id, terms)
    assert found[3:5] == [[["approximate"]], []]
    for error, words in zip(found[5:], refusals.values(), strict=True):
        assert f"Error: bet_at_stake: {words}" in error


@pytest.mark.slow
def test_limbo_targets_are_floored_to_the_right_cent(full, answers):
    """All up to 200, and every 53rd beyond. The win is the return over the chance to win, which is 0.99 / target."""
    queries = [
        f"""
        with targets as materialized (
            select bet_id, target, round(target * 100)::bigint as hundredths from limbo_targets
            where target <= 200 or round(target * 100) % 53 = 0
        )
        select count(*), count(*) filter (
            round(paid.return_to_player * t.target / 0.99 * {cents}) != t.hundredths * {cents} // 100
        )
        from targets as t, bet_at_stake(t.bet_id, {cents} / 100) as paid"""
        for cents in (100, 37)
    ]
    assert answers(full, *queries) == [[[19_900 + 1_000_000 // 53 - 20_000 // 53, 0]]] * 2


def test_the_table_and_its_sheet_follow_the_settings(toys):
    house, stakes = House(decimals=2, max_profit=F(5000)), (F(1, 10), F(10))
    found = oddsdb.query(f"select {FIGURES} from stake_metrics order by bet_order, stake", toys)
    assert list(map(list, found.rows())) == [
        expected(bet, Terms(stake, house)) for bet in (SAFE, LONG_SHOT, *PLAYED) for stake in stakes
    ]
    # Only a cap that cuts a bet with choices makes it approximate.
    assert found["method"].to_list() == ["exact"] * 7 + ["approximate"]

    oddsdb.export(["wall_stake_card"], out="out", db=toys)
    sheet = Path("out", "wall_stake_card_toy.csv").read_text("utf-8")
    edges = [row["House edge"] for row in csv.DictReader(sheet.splitlines())]
    assert edges[:4] == ["7.6923%", "2.1538%", "1.0000%", "50.4010%"]
    assert sheet.count("solved without the cap") == 1


def test_a_wrong_row_fails_the_check(toys, cli):
    with duckdb.connect(shutil.copy(toys, "damaged.duckdb")) as connection:
        connection.execute("update stake_metrics set cap_edge = 0")
    checked = json.loads(cli("check", "--db", "damaged.duckdb", "--format", "json").out)
    assert [row["check_name"] for row in checked if not row["passed"]] == ["stake_edges_add_up"]


def test_limbo_macros_pay_as_terms_do(full, answers):
    rng = random.Random(29)
    cases = [(F(rng.randint(101, 3000), 100), seeded_terms(rng)) for _ in range(300)]
    values = ", ".join(
        as_values(number, SAFE, terms).replace("'toy/safe'", decimal_text(target)).replace("')", "'::double)")
        for number, (target, terms) in enumerate(cases)
    )
    named = ", ".join(f"{name} := {name}::double" for name in ("max_profit", "max_payout", "max_multiplier"))
    arguments = f"stake::double, target, decimals := decimals, rounding := rounding, {named}"
    (rows,) = answers(
        full,
        f"""select limbo_payout({arguments}), limbo_house_edge({arguments}) from (values {values})
        as cases(n, target, decimals, rounding, stake, max_profit, max_payout, max_multiplier) order by n""",
    )
    for row, (target, terms) in zip(rows, cases, strict=True):
        paid = terms.payout(target)
        edge = 1 - F(99, 100) / target * paid / terms.stake
        assert row == [approx(float(paid), rel=1e-14), approx(float(edge), abs=1e-12)], (target, terms)


def test_ruin_within_is_0_or_1_only_if_that_is_certain(toys, answers):
    """Ruin is a balance below 1. From 3 it takes three whole losses, or five half ones."""
    walks = ["'toy/bleeding', 3, 2", "'toy/bleeding', 3, 4", "'toy/bleeding', 3, 5"]
    walks += ["'toy/rarely_wins', 3, 50", "'toy/rarely_loses', 50, 50", "'toy/rarely_loses', 50, 49"]
    found = answers(toys, *(f"select ruin_probability from ruin_within({walk})" for walk in walks))
    never, likely, always, nearly_always, nearly_never, out_of_reach = (rows[0][0] for rows in found)
    assert (never, likely, always, out_of_reach) == (0, 15 / 16, 1, 0)
    assert 1 - 1e-12 < nearly_always < 1
    assert 0 < nearly_never < 1e-290
