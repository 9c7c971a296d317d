"""Figures are those of the Betkyo Journal's limbo article and its verifier, or recomputed here."""

import hmac
from decimal import Decimal, localcontext
from fractions import Fraction as F
from math import floor, sqrt

import duckdb
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import oddsdb
from oddsdb.games.limbo.seeds import betkyo_hundredths

SEED = "0" * 63 + "1"
COMMITMENT = "c386d8e8d07342f2e39e189c8e6c57bb205bb373fe4e3a6f69404a8bb767b417"


def test_bands(rows):
    bands = {band["lowest_multiplier"]: band for band in rows("from limbo_outcome_bands")}
    assert sum(F(band["probability_fraction"]) for band in bands.values()) == 1
    assert bands[1]["probability_fraction"] == "2/101"
    assert (bands[10]["at_least_probability"], bands[10000]["probability"]) == (0.099, 0.000099)
    assert (bands[2]["band"], bands[2]["median_multiplier"]) == ("×2.00 to ×2.99", 1.98)


def test_hit_chances_match_the_binomial(rows, row):
    published = row("from limbo_hit_chances where target = 100 and rounds = 100")
    assert published["at_least_one_win_probability"] == approx(0.6303, abs=5e-5)
    with localcontext(prec=60):
        for found in rows("from limbo_hit_chances"):
            p, n = Decimal("0.99") / Decimal(str(found["target"])), found["rounds"]
            q = 1 - p
            expected = [q**n, n * p * q ** (n - 1), n * (n - 1) * p * p * q ** (n - 2) / 2, 1 - q**n]
            figures = [
                found[f"{name}_probability"] for name in ("no_win", "one_win", "two_wins", "at_least_one_win")
            ]
            assert figures == approx([float(x) for x in expected], rel=1e-10, abs=1e-300)
            for percent in (50, 95, 99):
                needed = found[f"rounds_for_{percent}"]
                assert 100 * (1 - q ** (needed - 1)) < percent <= 100 * (1 - q**needed)


@pytest.mark.parametrize("p", ["0", "1e-15", "1e-12", "0.0099", "0.5", "0.999", "1"])
@pytest.mark.parametrize("n", [1, 100, 10**12])
def test_at_least_once_keeps_full_precision(value, p, n):
    with localcontext(prec=60):
        assert value(f"select at_least_once({p}, {n})") == approx(
            float(1 - (1 - Decimal(p)) ** n), rel=1e-14, abs=0
        )


@given(st.integers(1, 10**9), st.integers(101, 10**6), st.sampled_from(["", "::double"]))
def test_payouts_are_floored_in_integers(value, cents, target, cast):
    call = f"limbo_payout({Decimal(cents) / 100}{cast}, {Decimal(target) / 100}{cast})"
    assert value(f"select {call}") == cents * target // 100 / 100


def test_published_payouts_and_edges(value):
    assert value("select [limbo_payout(0.37, 1.23), limbo_payout(0.05, 1.40), limbo_payout(1, 1.13)]") == [
        0.45,
        0.07,
        1.13,
    ]
    assert value("select limbo_house_edge(2, 10000, max_profit := 2000)") == approx(1 - 0.0991, abs=5e-6)
    assert value("select limbo_house_edge(0.37, 1.23)") == approx(1 - 0.99 / 1.23 * 45 / 37)
    assert value("select limbo_house_edge(5, 2, rtp := 0.97)") == 0.03
    assert (
        value("select [limbo_payout(null, 2), at_least_once(0.5, null), tries_needed(0, 0.5)]") == [None] * 3
    )


@pytest.mark.parametrize(
    "call",
    [
        "limbo_payout(-1, 2)",
        "limbo_payout(1, 2.005)",
        "limbo_payout(1, 1)",
        "at_least_once(1.1, 2)",
        "at_least_once(0.5, -1)",
    ],
)
def test_impossible_arguments_raise(value, call):
    with pytest.raises(duckdb.InvalidInputException, match=call.partition("(")[0]):
        value(f"select {call}")


def test_the_published_round(cli):
    result = cli("verify", "limbo", SEED, "betkyo", 1, "--commitment", COMMITMENT.upper(), "--format", "json")
    assert result.json == [{"nonce": 1, "drawn_multiplier": 1.86, "result": "1.86", "scheme": "betkyo"}]
    assert "does not prove" in result.err
    wrong = cli("verify", "limbo", SEED, "betkyo", 1, "--commitment", "0" * 64)
    assert (wrong.code, wrong.out, COMMITMENT in wrong.err) == (1, "", True)


def test_rounds_match_the_recipe_in_plain_python():
    for nonce, drawn in oddsdb.verify_limbo("sëed", "a-b 007", 5, count=2000).rows():
        digest = hmac.new("sëed".encode(), f"a-b 007-{nonce}-0".encode(), "sha256").hexdigest()
        u = int(digest[:8], 16) / 2**32 + int(digest[8:16], 16) / 2**64
        assert drawn == min(max(floor((0.99 / (1 - u)) * 100), 100), 1_000_000) / 100


@pytest.mark.filterwarnings("error")
def test_both_clamps_and_a_uniform_that_rounds_to_one():
    top = (2**32 - 1) / 2**32 + (2**32 - 1) / 2**64
    assert top == 1
    assert betkyo_hundredths(np.array([0, 0.99999, top]), 0.99).tolist() == [100, 1_000_000, 1_000_000]


@pytest.mark.slow
def test_replayed_rounds_agree_with_the_bands(rows):
    drawn = oddsdb.verify_limbo(SEED, "betkyo", 0, count=100_000)["drawn_multiplier"]
    for band in rows("from limbo_outcome_bands"):
        p, share = (
            band["probability"],
            drawn.is_between(band["lowest_multiplier"], band["highest_multiplier"]).mean(),
        )
        assert abs(share - p) < 4 * sqrt(p * (1 - p) / 100_000)


def test_verify_refusals(cli):
    assert cli("verify", "limbo", SEED, "c", "-1").refused("nonce")
    assert cli("verify", "limbo", SEED, "c", "1.5").refused("nonce")
    assert cli("verify", "limbo", "", "c", 1).refused("server seed")
    assert cli("verify", "limbo", SEED, "c", 1, "--count", 10**7).refused("count", "1,000,000")
    assert cli("verify", "limbo", SEED, "c", 1, "--commitment", "abc").refused("64")
