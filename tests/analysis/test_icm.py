"""ICM against a plain walk over every finishing order, in fractions."""

import json
import subprocess
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import prod

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oddsdb
from support.tools import side_environment


@cache
def plain_places(*stacks):
    places = [[Fraction(0)] * len(stacks) for _ in stacks]

    def finish(left, chance):
        chips = sum(stacks[player] for player in left)
        for player in left:
            takes = chance * (Fraction(stacks[player], chips) if chips else Fraction(1, len(left)))
            places[player][len(stacks) - len(left)] += takes
            if takes:
                finish(left - {player}, takes)

    finish(set(range(len(stacks))), Fraction(1))
    return places


def plain_equities(stacks, prizes):
    return [sum(map(prod, zip(places, prizes, strict=False))) for places in plain_places(*stacks)]


def close(expected):
    return pytest.approx([float(value) for value in expected], rel=1e-10, abs=0)


@st.composite
def tables(draw):
    stack = st.integers(0, 3) | st.integers(1, 10**12)
    stacks = draw(st.lists(stack, min_size=2, max_size=6).filter(any))
    return stacks, sorted(draw(st.lists(st.integers(1, 999), min_size=1, max_size=len(stacks))), reverse=True)


@given(tables())
def test_subsets_agree_with_finishing_orders(table):
    stacks, prizes = table
    found = oddsdb.icm(stacks, prizes)
    assert found["prize_equity"].to_list() == close(plain_equities(stacks, prizes))
    for row, places in zip(found.select("^place_.*$").rows(), plain_places(*stacks), strict=True):
        assert list(row) == close(places[: len(prizes)])


@settings(max_examples=20)
@given(tables())
def test_the_macro_agrees_with_finishing_orders(rows, table):
    stacks, prizes = table
    found = rows(f"from icm({stacks}, {prizes})")
    assert [row["prize_equity"] for row in found] == close(plain_equities(stacks, prizes))
    for row, places in zip(found, plain_places(*stacks), strict=True):
        assert row["place_probabilities"] == close(places[: len(prizes)])


@pytest.mark.slow
def test_the_macro_takes_a_final_table_in_duckdb_1_1(full):
    stacks, prizes = [90, 0, 71, 64, 55, 40, 33, 0, 12, 1], list(range(100, 0, -10))
    client = "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True); "
    client += (
        "c.execute('set enable_progress_bar = false'); print([r[0] for r in c.sql(sys.argv[2]).fetchall()])"
    )
    sql = f"select prize_equity from icm({stacks}, {prizes})"
    printed = subprocess.check_output([side_environment("old-client") / "python", "-c", client, full, sql])
    assert json.loads(printed) == close(oddsdb.icm(stacks, prizes)["prize_equity"])


@pytest.mark.parametrize(
    "arguments",
    [
        "[1], [1]",
        "range(13), [1]",
        "[1, -1], [1]",
        "[0, 0], [1]",
        "[1, 2], []",
        "[1, 2], [1, 500]",
        "[1, 2], [3, 2, 1]",
        "[1, 'nan'::double], [1]",
    ],
)
def test_the_macro_refuses_the_impossible(rows, arguments):
    with pytest.raises(duckdb.Error, match="icm: "):
        rows(f"from icm({arguments})")


@pytest.mark.parametrize("arguments", ["null, [1]", "[1, 2], null", "[1, null], [1]"])
def test_the_macro_gives_nothing_for_null(rows, arguments):
    assert rows(f"from icm({arguments})") == []


@pytest.mark.parametrize(("players", "paid"), [(20, 20), (60, 4), (500, 2)])
def test_one_leader_in_a_large_field_of_equal_stacks(players, paid):
    """The leader takes a place by missing each better one, against one opponent fewer every time."""
    takes = [Fraction(7, 7 + players - 1 - place) for place in range(paid)]
    expected = [prod(1 - chance for chance in takes[:place]) * takes[place] for place in range(paid)]
    found = oddsdb.icm([1, 1, 7] + [1] * (players - 3), range(paid, 0, -1)).select("^place_.*$")
    assert list(found.row(2)) == close(expected)
    assert list(found.row(-1)) == close((1 - chance) / (players - 1) for chance in expected)


@pytest.mark.parametrize("prizes", [[50, 30, 20, 10], [50, 30, 20], [1, 1], [1]])
def test_calling_at_the_required_equity_is_as_good_as_folding(prizes):
    stacks = [70, 30, 30, 9]
    found = oddsdb.icm(stacks, prizes, calls=True).select("^required_.*$").rows()
    for caller, opponent in permutations(range(4), 2):
        bet = min(stacks[caller], stacks[opponent])
        lost, folded, won = (
            plain_equities(
                [s + gain * ((i == caller) - (i == opponent)) for i, s in enumerate(stacks)], prizes
            )[caller]
            for gain in (-bet, 0, bet)
        )
        assert found[caller][opponent] == pytest.approx(float((folded - lost) / (won - lost)), abs=1e-9)
        assert found[caller][caller] is None


def test_calls_with_nothing_at_stake_are_null():
    def needed(stacks, prizes):
        return oddsdb.icm(stacks, prizes, calls=True).select("^required_.*$").rows()

    assert needed([5, 0, 3], [9, 5, 1]) == [(None, None, 0.5), (None,) * 3, (0.5, None, None)]
    assert needed([5, 4, 3], [7, 7, 7]) == [(None,) * 3] * 3


def test_the_command_prices_a_final_table(cli):
    found = cli(
        "icm", "--stacks", "150000,98750,45500,13250", "--prizes", "425,280,130,75", "--format", "json"
    )
    assert [round(row["prize_equity"], 2) for row in found.json] == [323.20, 278.12, 195.79, 112.89]


@pytest.mark.parametrize(
    ("typed", "meant", "is_noted"),
    [
        ("150,000 98,750", [150000, 98750], True),
        ("150,000, 98,750", [150000, 98750], True),
        ("$150,000,$98,750", [150000, 98750], True),
        ("150 000 €; 98 750 €", [150000, 98750], True),
        ("150\u202f000 98\u202f750", [150000, 98750], True),
        ("1.500.000;1.500,50;99,5", [1500000, 1500.5, 99.5], True),
        ("500,300,200", [500, 300, 200], True),
        ("12;500;8;750", [12, 500, 8, 750], False),
        ("£1500,£45.50,£0.125", [1500, 45.5, 0.125], False),
    ],
)
def test_typed_amounts(cli, typed, meant, is_noted):
    result = cli("icm", "--stacks", typed, "--prizes", "1", "--format", "json")
    assert [row["stack"] for row in result.json] == meant
    assert ("Read the stacks as" in result.err) == is_noted


@pytest.mark.parametrize(
    ("stacks", "prizes", "words"),
    [
        ("150,000,98,750", "1", "thousands separators"),
        ("150 000 98 750", "1", "thousands separators"),
        ("12,500,8,750", "1", "ambiguous"),
        ("150.000;98.750", "1", "Write 150000"),
        ("50,30 20", "1", "not an amount"),
        ("5,,3", "1", "not an amount"),
        ("5$3,2", "1", "not an amount"),
        ("5,-3", "1", "0 or more"),
        ("5,nan", "1", "not an amount"),
        ("5,1e99", "1", "another unit"),
        ("5,4,3", "1,500,900", "first place down"),
        ("5,4", "$5;€3", "one currency"),
        ("5,4", "3,2,1", "3 prizes for 2 players"),
        ("5,4", "0", "Every prize"),
        ("0,0", "1", "with chips"),
        ("", "1", "0 stacks"),
        pytest.param("5;" * 1000, "1;" * 150, "reaches 3 paid places", id="large"),
        pytest.param("5;" * 21, "1;" * 21, "Leave out --calls", id="large calls"),
    ],
)
def test_refusals(cli, stacks, prizes, words):
    assert cli("icm", "--stacks", stacks, "--prizes", prizes, "--calls").refused(words)
