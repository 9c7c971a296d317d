"""The cost of a refund of losses, against plain value iteration and the gambler's ruin formula."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import oddsdb
from oddsdb.risk.walks import refund
from oddsdb.risk.walks.steps import Steps


def by_value_iteration(chances, per_unit, share, reach):
    """`chances` maps jumps, in parts of a unit, to their chances. No shape of strategy is assumed."""
    pad = max(map(abs, chances))
    totals = np.arange(-reach * per_unit - pad, reach * per_unit + pad + 1) / per_unit
    kept = np.where(totals < 0, (1 - share) * totals, totals)
    value, change = kept.copy(), 1
    while change > 1e-13:
        playing = sum(p * value[pad + jump : len(value) - pad + jump] for jump, p in chances.items())
        better = np.maximum(kept[pad:-pad], playing)
        change, value[pad:-pad] = np.abs(better - value[pad:-pad]).max(), better
    plays = totals[value > kept + 1e-10]
    assert -reach < plays.min() and plays.max() < reach
    return value[len(value) // 2], plays.max() + 1 / per_unit, 1 / per_unit - plays.min()


def figures(frame):
    return frame.select("expected_cost_units", "quit_ahead_units", "quit_behind_units").row(0)


def test_even_money_matches_the_best_pair_of_gamblers_ruin_barriers(cli):
    def cost(ahead, behind):
        up = (1 - (505 / 495) ** behind) / (1 - (505 / 495) ** (ahead + behind))
        return up * ahead - (1 - up) * 0.8 * behind

    best = max((cost(a, b), a, b) for a in range(1, 30) for b in range(1, 30))
    (row,) = cli("rebate", "limbo/0.99/2.00", "--share", "20%", "--stake", 50, "--format", "json").json
    assert (row["expected_cost_units"], row["quit_ahead_units"], row["quit_behind_units"]) == pytest.approx(
        best
    )
    assert (row["expected_cost"], row["method"]) == (pytest.approx(50 * best[0]), "exact")
    assert row["brownian_cost_units"] == pytest.approx(0.278420, abs=5e-7)


@pytest.mark.parametrize(
    ("bet_id", "terms", "chances", "per_unit", "reach"),
    [
        ("limbo/0.99/1.50", {}, {-2: 0.34, 1: 0.66}, 2, 12),
        ("limbo/0.9/10.00", {}, {-1: 0.91, 9: 0.09}, 1, 40),
        ("limbo/0.99/3.00", {"stake": 10, "max_profit": 19}, {-10: 0.67, 19: 0.33}, 10, 15),
    ],
)
def test_ids_match_value_iteration(bet_id, terms, chances, per_unit, reach):
    found = oddsdb.rebate(bet_id, share=0.3, **terms)
    assert figures(found) == pytest.approx(by_value_iteration(chances, per_unit, 0.3, reach), abs=1e-8)


def test_a_paytable_with_a_push_and_a_jackpot_matches_value_iteration():
    Path("card.csv").write_text("probability,multiplier\n0.1,0.5\n0.2,1\n0.2,2.5\n0.001,200\n")
    found = oddsdb.rebate("card.csv", share="25%", rest_loses=True)
    chances = {-2: 0.499, -1: 0.1, 0: 0.2, 3: 0.2, 398: 0.001}
    assert figures(found) == pytest.approx(by_value_iteration(chances, 2, 0.25, 120), abs=1e-8)
    assert found["method"].item() == "exact"


def test_a_coarse_grid_errs_high_and_by_little(monkeypatch):
    steps = Steps.merged([(Fraction(-1), Fraction(67)), (Fraction("1.97"), Fraction(33))])
    true = by_value_iteration({-100: 0.67, 197: 0.33}, 100, 0.2, 10)[0]
    monkeypatch.setattr(refund, "_EXACT_POSITIONS", 200)
    monkeypatch.setattr(refund, "_COARSE_POSITIONS", 200)
    best, method = refund.best_stopping(steps, Fraction(1, 5))
    assert method == "bounded"
    assert true < best.cost < true * 1.001


@pytest.mark.slow
def test_a_long_shot_costs_in_proportion_to_its_target():
    near, far = (oddsdb.rebate(f"limbo/0.99/{target}.00", share=0.2) for target in (2000, 1000000))
    assert (near["method"].item(), far["method"].item()) == ("exact", "bounded")
    assert figures(far) == pytest.approx([500 * figure for figure in figures(near)], rel=2e-3)


def test_a_refund_below_the_edge_costs_nothing():
    # One round gives the house 0.01, and the refund 0.01 * 0.505.
    assert figures(oddsdb.rebate("limbo/0.99/2.00", share="1%")) == (0, 0, 0)


def test_a_fair_bet_has_no_greatest_cost(cli):
    result = cli("rebate", "limbo/1/2.00", "--share", "10%", "--format", "json")
    assert result.json[0]["expected_cost_units"] is None
    assert "without limit" in result.err


@pytest.mark.parametrize("share", ["20", "0", "100%", "-0.1", "much"])
def test_a_wrong_share_is_refused(cli, share):
    assert cli("rebate", "limbo/0.99/2.00", f"--share={share}").refused("share", "20%")


def test_a_misspelt_term_is_refused():
    with pytest.raises(oddsdb.OddsError, match="max_profit"):
        oddsdb.rebate("limbo/0.99/2.00", share=0.2, max_proft=5)
