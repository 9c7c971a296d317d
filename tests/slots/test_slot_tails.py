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
from oddsdb.slots.bets import slot_game
from oddsdb.slots.distribution import coarse_wins, generating_function
from oddsdb.slots.file.reader import read_slot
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


@pytest.fixture(autouse=True)
def fewer_steps_under_a_cap(monkeypatch):
    """The jackpots lie beyond the solved wins either way, and this is much quicker."""
    monkeypatch.setattr(generating_function, "MAX_CAPPED_STEPS", 2**15)


@pytest.fixture
def fewer_steps(monkeypatch):
    """The same without a cap. The first test below solves as many as a user's slot would."""
    monkeypatch.setattr(generating_function, "MAX_STEPS", 2**15)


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


def test_one_grand_jackpot_is_as_surprising_to_an_audit_as_it_really_is(fewer_steps):
    Path("slot.toml").write_text(JACKPOTS)
    pl.DataFrame({"stake": 1, "payout": [0.0] * 600 + [1.21] * 400 + [50_000]}).write_csv("log.csv")
    # Only a grand jackpot, or five major ones, pays so much. The p-value is two-sided.
    one_sided = 1 - (1 - chance_from(49_000, jackpot_rounds())) ** 1001
    assert oddsdb.audit("log.csv", bet="slot.toml")["p_value"].item() == pytest.approx(
        2 * one_sided, rel=0.01
    )


def test_a_prize_too_rare_to_solve_moves_no_other_jackpot(fewer_steps):
    """One free spin in 10^12 shows both megas, and their prize holds nearly all the variance."""
    text = JACKPOTS.replace('s:50"', 's:50", "-"').replace('grand:5"', 'grand:5 mega:1", "-:999999 mega"')
    Path("slot.toml").write_text(text.replace("pays = {", "pays = { mega = { 2 = 100000000000 },"))
    listed, without_it = payouts(slot_game(read_slot(Path("slot.toml")), "own")), jackpot_rounds()
    for least in (9_900, 10_300, 49_500, 50_500):
        assert chance_from(least, listed) == pytest.approx(chance_from(least, without_it), rel=0.01)
    assert figures(listed)[2] == pytest.approx(figures(without_it)[2] + 10 / 200 * 1e-12 * 1e9**2, rel=1e-5)


def test_two_jackpots_in_the_last_ten_millionth_keep_their_sizes():
    text = JACKPOTS.replace('s:50"', 's:50", "-"').replace('grand:5"', 'grand:5", "-:99999 major grand"')
    Path("slot.toml").write_text(
        text.replace("major = { 1", "major = { 2").replace("grand = { 1", "grand = { 2")
    )
    listed = payouts(slot_game(read_slot(Path("slot.toml")), "own"))
    for least, stops in ((9_000, 205), (49_000, 5)):
        in_ten_spins = 10 * stops / 1_000_000 / 100_001
        assert chance_from(least, listed) == pytest.approx(in_ten_spins / 200, rel=0.01, abs=0)


def cap_chances(game):
    """What the note allows, given its three digits."""
    note = next(note for note in game.notes if "reaches max_win" in note)
    one_in = [float(number.replace(",", "")) for number in re.findall(r" in ([\d,.]*\d)", note)]
    return 0.985 / one_in[-1] if "About" in note or "at least" in note else 0, 1.015 / one_in[0]


def test_a_paid_spin_that_reaches_a_far_cap_counts_in_its_chance():
    text = JACKPOTS.replace("s:50", "s:49 top").replace(
        "pays.a", "max_win = 50000\npays.top = { 1 = 5000000 }\npays.a"
    )
    Path("slot.toml").write_text(text)
    game = slot_game(read_slot(Path("slot.toml")), "own")
    least, most = cap_chances(game)
    assert 1e-4 * 0.98 < least <= 1e-4 + 0.98 * chance_from(50_000, jackpot_rounds()) <= most < 1e-4 * 1.02
    assert "top prize" not in " ".join(game.notes)


def test_a_jackpot_within_a_grid_cell_of_the_cap_gives_its_chance_as_a_range():
    Path("slot.toml").write_text(f"max_win = 50000.01\n{JACKPOTS.replace('1 = 10 }', '1 = 1 }')}")
    notes = " ".join(slot_game(read_slot(Path("slot.toml")), "own").notes)
    # One free spin wins 50,000 at most, so no round reaches the cap. A grand is won in 5 / 1,000,000 / 200.
    assert "At most about 1 round in 40,000,000 reaches max_win." in notes


def doubts(game):
    said = re.search(r"off by up to (\S+), and the variance by up to (\S+)\. ", " ".join(game.notes))
    return float(said[1]), float(said[2])


@pytest.mark.parametrize(("cap", "max_spins"), [(40, None), (30, 9)])
@pytest.mark.parametrize(("points", "share_off"), [(1024, 0.01), (64, 0.2)])
def test_a_cap_past_what_is_solved_is_reached_on_a_coarse_grid(
    monkeypatch, max_spins, cap, points, share_off
):
    slot = random_slot(5, free_spins=True)
    slot = replace(slot, max_win=Fraction(cap), free_spins=replace(slot.free_spins, max_spins=max_spins))
    monkeypatch.setattr(generating_function, "MAX_CAPPED_STEPS", 64)
    monkeypatch.setattr(coarse_wins, "COARSE_POINTS", points)
    game, played = slot_game(slot, "own"), played_out(slot)
    found, expected = figures(payouts(game)), figures(played)
    uncapped = figures(played_out(replace(slot, max_win=None)))
    for moment, doubt in zip((1, 2), doubts(game), strict=True):
        error, cut_off = abs(found[moment] - expected[moment]), uncapped[moment] - expected[moment]
        assert error <= share_off * cut_off and error <= doubt < expected[moment]
    least, most = cap_chances(game)
    assert 0 < least <= played[cap] <= most
    assert max(payouts(game)) <= cap and table(game, "Max win")[0]["probability"] is None


def test_a_far_cap_that_no_round_reaches_leaves_the_moments_alone(monkeypatch):
    slot = random_slot(5, free_spins=True)
    monkeypatch.setattr(generating_function, "MAX_CAPPED_STEPS", 64)
    monkeypatch.setattr(coarse_wins, "COARSE_POINTS", 256)
    game = slot_game(replace(slot, max_win=Fraction(5_000)), "own")
    found, expected = figures(payouts(game)), figures(played_out(slot))
    assert found[1] == pytest.approx(expected[1], rel=1e-7)
    # Listing the tail on whole steps adds a variance of at most a quarter of a square step.
    assert found[2] == pytest.approx(expected[2], abs=0.25 / slot.stake**2)
    assert doubts(game)[0] < expected[1] / 100
