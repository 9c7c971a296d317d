"""Figures are those of the Betkyo Journal's hi-lo article, or recomputed here in decimal arithmetic."""

from decimal import ROUND_DOWN, Decimal

import pytest
from pytest import approx

import oddsdb


def winners(rank, button):
    if button == "same":
        return [rank]
    ranks = [r for r in range(1, 14) if (r >= rank if button == "higher_or_same" else r <= rank)]
    return [r for r in ranks if r != rank] if rank in (1, 13) else ranks


def test_every_button_is_priced_as_a_decimal_back_end_would(rows):
    buttons = rows("from hilo_buttons")
    assert len(buttons) == 2 * 6 * 26
    for button in buttons:
        k, rtp = len(winners(button["card_rank"], button["button"])), Decimal(str(button["rtp"]))
        if button["rounding"] == "per_call":
            step = (Decimal(13) / k).quantize(Decimal("0.01"), ROUND_DOWN)
            payout = (step * rtp).quantize(Decimal("0.01"), ROUND_DOWN)
        else:
            step, payout = Decimal(13) / k, (13 * rtp / k).quantize(Decimal("0.0001"), ROUND_DOWN)
        assert button["winning_ranks"] == k
        assert (button["step_multiplier"], button["payout_multiplier"]) == (
            float(f"{step:.13g}"),
            float(payout),
        )
        assert button["hit_probability"] == approx(k / 13, abs=1e-13)
        assert button["win_probability"] == approx(k / 13 * (payout > 1), abs=1e-13)
        assert button["house_edge"] == float(round(1 - payout * k / 13, 13))


@pytest.mark.parametrize(
    ("rounding", "ranks", "payout", "edge"),
    [
        ("per_call", 12, 1.06, 0.021538),
        ("per_call", 7, 1.83, 0.014615),
        ("per_call", 1, 12.87, 0.01),
        ("once", 12, 1.0725, 0.01),
        ("once", 7, 1.8385, 0.010038),
        ("once", 1, 12.87, 0.01),
    ],
)
def test_published_prices(row, rounding, ranks, payout, edge):
    found = row(f"""
        select distinct payout_multiplier, house_edge from hilo_buttons
        where rtp = 0.99 and rounding = '{rounding}' and winning_ranks = {ranks}""")
    assert found == {"payout_multiplier": payout, "house_edge": approx(edge, abs=5e-7)}


def test_mean_edge_of_the_26_buttons(value):
    mean = value("select avg(house_edge) from hilo_buttons where rtp = 0.99 and rounding = 'per_call'")
    assert mean == approx(0.015207, abs=5e-7)


def test_ace_and_king_offer_same(rows):
    ids = rows(
        "select bet_id from hilo_buttons where rtp = 0.985 and rounding = 'per_call' and card in ('A', 'K')"
    )
    endings = {found["bet_id"].removeprefix("hilo/per_call/0.985/") for found in ids}
    assert endings == {"A/higher_or_same", "A/same", "K/same", "K/lower_or_same"}


@pytest.mark.parametrize(("rtp", "payout"), [("0.93", 1.0), ("0.9", 0.97)])
def test_a_right_call_that_returns_no_more_than_the_stake_is_a_hit_but_no_win(rtp, payout):
    (button,) = oddsdb.price(f"hilo/per_call/{rtp}/2/higher_or_same").to_dicts()
    assert (button["top_payout_multiplier"], button["win_probability"]) == (payout, 0)
    assert button["hit_probability"] == approx(12 / 13)
