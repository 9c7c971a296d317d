"""Figures are those of the Betkyo Journal's hi-lo article, or recomputed here by brute force."""

from collections import Counter
from decimal import ROUND_DOWN, Decimal, localcontext
from fractions import Fraction as F
from functools import cache
from math import ceil, floor, prod

import numpy as np
import pytest
from pytest import approx

from oddsdb.games.hilo import routes
from oddsdb.games.hilo.routes import best_route
from oddsdb.games.hilo.rules import Pricing, chance

AT_99 = "rtp = 0.99 and rounding = 'per_call'"


def win_sets(rank):
    if rank in (1, 13):
        return [{rank}, set(range(1, 14)) - {rank}]
    return [set(range(rank, 14)), set(range(1, rank + 1))]


@cache
def step(rounding, k):
    return F(1300 // k, 100) if rounding == "per_call" else F(13, k)


def paid(rounding, rtp, product):
    scale = 100 if rounding == "per_call" else 10_000
    return F(floor(product * rtp * scale), scale)


def test_what_each_floor_costs(rows):
    calls = {call["winning_ranks"]: call for call in rows(f"from hilo_calls where {AT_99}")}
    assert len(calls) == 12
    assert [k for k in sorted(calls) if calls[k]["step_floor_cost"] == 0] == [1, 2, 4, 5, 10]
    assert calls[7]["step_floor_cost"] == approx(0.003846, abs=5e-7)
    assert [calls[k]["payout_floor_cost"] for k in (6, 8)] == approx([0.003928, 0.002369], abs=5e-7)
    assert (calls[12]["first_call_multiplier"], calls[12]["later_call_multiplier"]) == (1.06, 1.08)
    assert rows("select distinct step_floor_cost as c from hilo_calls where rounding = 'once'") == [{"c": 0}]


@pytest.mark.parametrize(("rtp", "likelier", "equal"), [(0.99, [6, 8], [7]), (0.985, [], [4, 6, 7, 8, 10])])
def test_the_cheaper_side(rows, rtp, likelier, equal):
    cards = rows(f"from hilo_cards where rounding = 'per_call' and rtp = {rtp} order by card_rank")
    expected = [
        "likelier" if r in likelier else "equal" if r in equal else "unlikelier" for r in range(1, 14)
    ]
    assert [card["cheaper_side"] for card in cards] == expected


def test_published_ladders(row, value):
    def ladder(ranks, calls, where=AT_99):
        return row(f"from hilo_ladders where {where} and winning_ranks = {ranks} and calls = {calls}")

    ten, sixty = ladder(12, 10), ladder(12, 60)
    assert (ten["payout_multiplier"], sixty["payout_multiplier"]) == (2.13, 100.24)
    assert ten["win_probability"] == approx(0.4491, abs=5e-5)
    assert [ten["house_edge"], sixty["house_edge"]] == approx([0.043338, 0.177161], abs=5e-7)
    assert [ladder(12, n, "rtp = 0.99 and rounding = 'once'")["payout_multiplier"] for n in (10, 60)] == [
        2.2042,
        120.6039,
    ]
    assert (ladder(7, 10)["payout_multiplier"], round(ladder(7, 10)["one_in"])) == (464.89, 488)
    assert ladder(1, 6, "rtp = 0.96 and rounding = 'per_call'")["payout_multiplier_fraction"] == "4633736.64"
    assert value(
        "select list(distinct house_edge) from hilo_ladders where rtp = 0.99 and winning_ranks = 1"
    ) == [0.01]
    assert value("select bool_and(isfinite(skewness)) from bet_metrics where game = 'hilo'")


def test_every_ladder_pays_what_long_decimals_give(rows):
    ladders = rows("from hilo_ladders")
    assert len(ladders) == 2 * 6 * 12 * 100
    with localcontext(prec=400):
        for ladder in ladders:
            k, n, rtp = ladder["winning_ranks"], ladder["calls"], Decimal(str(ladder["rtp"]))
            if ladder["rounding"] == "per_call":
                payout = ((Decimal(1300 // k) / 100) ** n * rtp).quantize(Decimal("0.01"), ROUND_DOWN)
            else:
                payout = (13**n * rtp / k**n).quantize(Decimal("0.0001"), ROUND_DOWN)
            assert (ladder["payout_multiplier_fraction"], ladder["payout_multiplier"]) == (
                str(payout),
                float(payout),
            )
            assert abs(ladder["house_edge"] - float(1 - payout * k**n / 13**n)) < 1e-13


@pytest.mark.parametrize(("ranks", "calls"), [(12, 20), (7, 4), (9, 10), (3, 8), (1, 5)])
def test_skips_match_a_chain_over_the_table_card(row, ranks, calls):
    # state[card, skips used], given that every call so far was right
    state = np.zeros((13, 900))
    state[:, 0] = 1 / 13
    offers = {r: next((s for s in win_sets(r) if len(s) == ranks), None) for r in range(1, 14)}
    skipping = [r - 1 for r in offers if not offers[r]]
    per_attempt = before = 0
    for made in range(calls):
        for skips in range(899):
            state[:, skips + 1] += state[skipping, skips].sum() / 13
            state[skipping, skips] = 0
        mean = state.sum(axis=0) @ np.arange(900)
        per_attempt, before = per_attempt + (mean - before) * (ranks / 13) ** made, mean
        state = np.array(
            [sum(state[r - 1] * (c in offers[r]) / ranks for r in offers if offers[r]) for c in range(1, 14)]
        )
    found = row(f"from hilo_ladders where {AT_99} and winning_ranks = {ranks} and calls = {calls}")
    assert (found["expected_skips"], found["expected_skips_per_attempt"]) == approx(
        (mean, per_attempt), abs=1e-9
    )
    assert found["skips_suffice_probability"] == approx(state[:, :53].sum(), abs=1e-12)


def test_published_strategies(rows, row):
    edges = {
        s["strategy"]: s["house_edge"] for s in rows(f"from hilo_strategies where {AT_99} and calls = 1")
    }
    published = {
        "cheaper": 0.012249,
        "dearer": 0.018166,
        "likelier": 0.017929,
        "unlikelier": 0.012485,
        "random": 0.015207,
    }
    assert edges == approx(published, abs=5e-7)
    three = row(f"from hilo_strategies where {AT_99} and strategy = 'likelier' and calls = 3")
    assert (three["win_probability"], three["house_edge"]) == approx((0.434824, 0.019075), abs=5e-7)


@pytest.mark.parametrize("strategy", ["cheaper", "dearer", "likelier", "unlikelier", "random"])
@pytest.mark.parametrize(("rounding", "rtp"), [("per_call", "0.985"), ("once", "0.95")])
def test_strategies_match_every_sequence_of_cards(rows, strategy, rounding, rtp):
    @cache
    def score(k):
        returns = paid(rounding, F(rtp), step(rounding, k)) * k
        return {"cheaper": returns, "dearer": -returns, "likelier": k, "unlikelier": -k, "random": 0}[
            strategy
        ]

    # Two equally likely picks on each card, so that every sequence of cards and picks weighs the same.
    picks, sequences = {}, Counter()
    for card in range(1, 14):
        best = [s for s in win_sets(card) if score(len(s)) == max(score(len(t)) for t in win_sets(card))]
        picks[card] = best[0], best[-1]

    def deal(card, calls):
        for wins in picks[card]:
            if len(calls) == 2:
                sequences[*calls, len(wins)] += len(wins)
            else:
                for drawn in wins:
                    deal(drawn, (*calls, len(wins)))

    for card in picks:
        deal(card, ())
    expected = Counter()
    for calls, count in sequences.items():
        expected[paid(rounding, F(rtp), prod(step(rounding, k) for k in calls)) - 1] += F(count, 13 * 26**3)
    expected[-1] = 1 - sum(expected.values())
    found = rows(f"from bet_outcomes where bet_id = 'hilo/{rounding}/{rtp}/strategy/{strategy}/3'")
    assert {F(o["net_units_fraction"]): F(o["probability_fraction"]) for o in found} == expected


@pytest.mark.parametrize("rtp", ["0.99", "0.3", pytest.param("0.05", marks=pytest.mark.slow)])
@pytest.mark.parametrize("rounding", ["per_call", "once"])
def test_dropping_routes_early_changes_no_best_route(rounding, rtp, monkeypatch):
    pricing, targets = Pricing(rounding, F(rtp)), [F(2), F(10), F(25)]
    found = [best_route(pricing, target) for target in targets]
    monkeypatch.setattr(routes, "_half", routes._half.__wrapped__)
    monkeypatch.setattr(routes, "_has_safer_twin", lambda pricing, one, other: False)
    monkeypatch.setattr(routes, "_is_beaten", lambda worth, cost: worth < 0)
    assert [best_route(pricing, target) for target in targets] == found


def test_the_route_to_double(row, value):
    route = row(f"from hilo_routes where {AT_99} and target = 2")
    assert (route["bet_id"], route["route"], route["calls"]) == (
        "hilo/per_call/0.99/run/12-10-9",
        "12-10-9",
        3,
    )
    assert (route["win_probability"], route["safe_ladder_win_probability"]) == approx(
        (0.491579, 0.449137), abs=5e-7
    )
    assert value("select count(*) from hilo_routes where payout_multiplier >= target") == 2 * 6 * 8


@pytest.mark.parametrize("rounding", ["per_call", "once"])
@pytest.mark.parametrize(
    ("rtp", "target"),
    [
        pytest.param("0.99", 25, marks=pytest.mark.slow),
        ("0.95", 10),
        ("1", 13),
        ("1", "1.69"),
        ("0.5", "1.5"),
    ],
)
def test_routes_match_an_exhaustive_search(rounding, rtp, target):
    scale, steps = 100 if rounding == "per_call" else 10_000, [step(rounding, k) for k in range(1, 13)]
    ratios, needed, cases = [each.as_integer_ratio() for each in steps], ceil(F(target) * scale), 13**50

    def best(top, bottom, ways, highest):
        """A cash-out pays top // bottom in last decimals, and is reached in so many of all `cases`."""
        if top // bottom >= needed:
            return ways
        calls = enumerate(ratios[:highest], 1)
        return max(best(top * up, bottom * down, ways // 13 * k, k) for k, (up, down) in calls)

    likeliest = F(best(*(F(rtp) * scale).as_integer_ratio(), cases, 12), cases)
    assert chance(best_route(Pricing(rounding, F(rtp)), F(target))) == likeliest
