"""The largest wins of free spins, which lie beyond those that are solved step by step."""

import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod
from pathlib import Path

import polars as pl
import pytest

import oddsdb
from oddsdb.games.own_games.slots import slot_game
from oddsdb.games.own_games.slots.distribution import coarse_wins, solved_wins
from oddsdb.games.own_games.slots.slot_file import read_slot
from support.plain_slots import figures, payouts, played_out, random_slot, table

# Ten free spins are won once in 200 paid ones. Their two jackpots are 10,000 and 50,000 total bets.
JACKPOTS = """rows = 1
pays_per = "line bet"
line_bets = 100
reels = ["-:6000 a:3950 s:50"]
pays.a = { 1 = 121 }
[free_spins]
symbol = "s"
spins = { 1 = 10 }
retrigger = false
reels = ["-:600000 b:399795 major:200 grand:5"]
pays = { b = { 1 = 1801 }, major = { 1 = 1000000 }, grand = { 1 = 5000000 } }"""


def jackpot_rounds():
    """The chance of each win in total bets, by the multinomial formula."""
    spin = {0: 0.6, 18.01: 0.399795, 10_000: 0.0002, 50_000: 0.000005}
    chances = Counter({0: 0.6, 1.21: 0.395})
    for wins in combinations_with_replacement(spin, 10):
        orders = factorial(10) / prod(map(factorial, Counter(wins).values()))
        chances[round(sum(wins), 2)] += orders * prod(spin[won] for won in wins) / 200
    return chances


def chance_from(least, chances):
    return float(sum(chance for won, chance in chances.items() if won >= least))


@pytest.mark.parametrize("cap", [None, 55_000])
def test_jackpots_beyond_the_solved_wins_keep_their_sizes_and_chances(cap):
    Path("slot.toml").write_text(JACKPOTS)
    game = slot_game(replace(read_slot(Path("slot.toml")), max_win=cap and Fraction(cap)), "own")
    expected = Counter()
    for won, chance in jackpot_rounds().items():
        expected[min(won, cap or won)] += chance
    assert "coarser grid" in " ".join(game.notes)
    assert figures(payouts(game)) == pytest.approx(figures(expected), rel=1e-7 if cap else 1e-11)
    for least in (9_000, 11_000, 21_000, 49_000, 51_000):
        assert chance_from(least, payouts(game)) == pytest.approx(chance_from(least, expected), rel=0.01)


def test_one_grand_jackpot_is_as_surprising_to_an_audit_as_it_really_is():
    Path("slot.toml").write_text(JACKPOTS)
    pl.DataFrame({"stake": 1, "payout": [0.0] * 600 + [1.21] * 400 + [50_000]}).write_csv("log.csv")
    # Only a grand jackpot, or five major ones, pays so much. The p-value is two-sided.
    one_sided = 1 - (1 - chance_from(49_000, jackpot_rounds())) ** 1001
    assert oddsdb.audit("log.csv", bet="slot.toml")["p_value"].item() == pytest.approx(
        2 * one_sided, rel=0.01
    )


def doubts(game):
    said = re.search(r"off by up to (\S+), and the variance by about (\S+)\. ", " ".join(game.notes))
    return float(said[1]), float(said[2])


@pytest.mark.parametrize(("cap", "max_spins"), [(40, None), (30, 9)])
@pytest.mark.parametrize(("points", "share_off"), [(1024, 0.01), (64, 0.2)])
def test_a_cap_past_what_is_solved_is_reached_on_a_coarse_grid(
    monkeypatch, max_spins, cap, points, share_off
):
    slot = random_slot(5, free_spins=True)
    slot = replace(slot, max_win=Fraction(cap), free_spins=replace(slot.free_spins, max_spins=max_spins))
    monkeypatch.setattr(solved_wins, "MAX_CAPPED_STEPS", 64)
    monkeypatch.setattr(coarse_wins, "COARSE_POINTS", points)
    game, played = slot_game(slot, "own"), played_out(slot)
    found, expected = figures(payouts(game)), figures(played)
    uncapped = figures(played_out(replace(slot, max_win=None)))
    for moment, doubt in zip((1, 2), doubts(game), strict=True):
        error, cut_off = abs(found[moment] - expected[moment]), uncapped[moment] - expected[moment]
        assert error <= share_off * cut_off and error <= doubt < expected[moment]
    said = re.search(r"About 1 round in (\S+) reaches max_win. That is an estimate", " ".join(game.notes))
    assert float(said[1].replace(",", "")) == pytest.approx(1 / played[cap], rel=max(share_off, 0.1))
    assert max(payouts(game)) <= cap and table(game, "Max win")[0]["probability"] is None


def test_a_far_cap_that_no_round_reaches_leaves_the_moments_alone(monkeypatch):
    slot = random_slot(5, free_spins=True)
    monkeypatch.setattr(solved_wins, "MAX_CAPPED_STEPS", 64)
    monkeypatch.setattr(coarse_wins, "COARSE_POINTS", 256)
    game = slot_game(replace(slot, max_win=Fraction(5_000)), "own")
    found, expected = figures(payouts(game)), figures(played_out(slot))
    assert found[1] == pytest.approx(expected[1], rel=1e-7)
    # Listing the tail on whole steps adds a variance of at most a quarter of a square step.
    assert found[2] == pytest.approx(expected[2], abs=0.25 / slot.stake**2)
    assert doubts(game)[0] < expected[1] / 100
