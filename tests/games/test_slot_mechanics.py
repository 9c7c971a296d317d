"""Wilds that stack and expand, repeated lines and long strips, against judging every window, plain counts and play."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from oddsdb.core.errors import OddsError
from oddsdb.games.own_games.slots import slot_game, slot_player
from oddsdb.games.own_games.slots.combinations import count_spin
from oddsdb.games.own_games.slots.rules import Wild
from oddsdb.games.own_games.slots.slot_file import read_slot
from support.plain_slots import random_slot, spin_results


def priced(wild, lines='["1 1 1"]'):
    Path("slot.toml").write_text(f"""rows = 1
        lines = {lines}
        pays_per = "line bet"
        reels = ["fox -", "fox sun -", "fox sun -"]
        wilds.sun = {{ multiplier = 3{wild} }}
        pays.fox = {{ 3 = 1 }}""")
    game = slot_game(read_slot(Path("slot.toml")), "own")
    return 1 - game.bets[0].house_edge, " ".join(game.notes)


@pytest.mark.parametrize("ways", [False, True])
@pytest.mark.parametrize(("stacking", "expands"), [("once", False), ("add", True), ("multiply", True)])
@pytest.mark.parametrize("seed", [0, 5, 7])
def test_the_count_and_play_match_judging_every_window(seed, stacking, expands, ways):
    wilds = {"w": Wild(frozenset("abc"), 2, expands), "v": Wild(frozenset("a"), 1 + seed % 3)}
    slot = replace(random_slot(seed, ways), wilds=wilds, stacking=stacking)
    spin, plain = count_spin(slot, slot.reels, {}), spin_results(slot, slot.reels, {})
    assert {(Fraction(steps, slot.stake), n): count for (steps, n), count in spin.results.items()} == plain
    played = 1 + slot_player(slot)(np.random.default_rng(seed), 20_000)
    mean = sum(won * count for (won, _), count in plain.items()) / spin.cycle
    assert abs(played.mean() - mean) < 4.5 * played.std() / 20_000**0.5 + 1e-12


@pytest.mark.parametrize(("stacking", "two_wilds"), [("once", 3), ("add", 6), ("multiply", 9)])
def test_two_tripling_wilds(stacking, two_wilds):
    returned, notes = priced(f', stacking = "{stacking}"')
    assert returned == Fraction(1 + 3 + 3 + two_wilds, 18)
    assert "stacking" not in notes


def test_without_the_key_they_multiply_and_a_note_says_so():
    returned, notes = priced("")
    assert returned == Fraction(16, 18) and 'stacking = "once"' in notes


def test_a_line_listed_twice_is_bet_and_paid_twice():
    returned, notes = priced("", '["1 1 1", "111"]')
    assert returned == Fraction(16, 18) and "Line 2 repeats line 1" in notes


@pytest.mark.parametrize(("key", "cause"), [('stacking = "ones"', "once"), ("expands = 3", "true or false")])
def test_an_unclear_wild_is_refused(key, cause):
    with pytest.raises(OddsError, match=cause):
        priced(f", {key}")


@pytest.mark.slow
def test_five_long_reels_are_counted():
    strips = np.random.default_rng(1).choice(list("abcdefghij"), (5, 219))
    pays = "".join(f"pays.{symbol} = {{ 3 = 5, 4 = 20, 5 = 100 }}\n" for symbol in "abcdefghij")
    head = 'rows = 3\nlines = ["22222", "11111", "12321"]\npays_per = "line bet"\n'
    Path("slot.toml").write_text(f"{head}reels = {[' '.join(strip) for strip in strips]}\n{pays}")
    runs = np.array([(strips == symbol).mean(axis=1) for symbol in "abcdefghij"]).cumprod(axis=1).sum(axis=0)
    (bet,) = slot_game(read_slot(Path("slot.toml")), "own").bets
    assert float(1 - bet.house_edge) == pytest.approx(runs[2:] @ [5, 15, 80], abs=1e-12)
