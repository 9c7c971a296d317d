import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import comb, sqrt

import numpy as np
import pytest

from oddsdb.core.errors import OddsError
from oddsdb.runtime.paths import ASSETS
from oddsdb.slots.bets import slot_game
from oddsdb.slots.distribution import combinations, generating_function, rounds, sampled_rounds
from oddsdb.slots.file.reader import read_slot
from oddsdb.slots.rules import FreeSpins, Pay, Reel, Slot
from oddsdb.slots.simulator import slot_player
from support.plain_slots import counted, figures, payouts, played_out, random_slot, spin_results, table

EXAMPLES = ["slot_three_reels", "slot_five_reels", "slot_ways_free_spins", "slot_features"]


@cache
def example(name):
    slot = read_slot(ASSETS / "data" / "examples" / f"{name}.toml")
    return slot, slot_game(slot, name)


def one_reel(symbols, weights, pays, spins, retriggers):
    reels = (Reel(tuple(symbols), weights),)
    scatters = tuple(Pay(name, frozenset(name), {1: Fraction(pay)}) for name, pay in pays.items())
    feature = FreeSpins("s", spins, retriggers, 1, reels)
    return Slot("One reel", 1, reels, ((0,),), (), scatters=scatters, free_spins=feature)


@pytest.mark.parametrize("ways", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_the_count_matches_judging_every_window(seed, ways, monkeypatch):
    # Tiny batches take a small game down the path of a large one.
    monkeypatch.setattr(combinations, "BATCH", 7 if seed % 3 else combinations.BATCH)
    # Wins on both sides of this limit, and all on one side.
    monkeypatch.setattr(combinations, "SMALL_WINS", (0, 5, 40, combinations.SMALL_WINS)[seed % 4])
    slot = random_slot(seed, ways, free_spins=True)
    plain = spin_results(slot)
    assert counted(slot) == plain

    game = slot_game(replace(slot, free_spins=None), "own")
    expected = Counter()
    for (won, _), chance in plain.items():
        expected[won] += chance
    assert (game.bets[0].bet_id, game.bets[0].method, payouts(game)) == ("own/spin", "exact", expected)
    assert sum(row["return"] for row in table(game, "Pays")) == 1 - game.bets[0].house_edge


def test_three_reel_hits_are_the_products_of_the_symbol_counts():
    _, game = example("slot_three_reels")
    hits = {(row["symbol"], row["count"]): row["hits"] for row in table(game, "Pays")}
    assert hits["bell", 3] == 2 * 2 * 1
    assert hits["seven", 3] == (2 + 2) * (2 + 2) * (2 + 1) - hits["bell", 3]
    assert hits["cherry", 1] == 4 * 62 * 62 + 2 * (60 * 2 * 62)
    assert table(game, "Symbols")[-1] == {"symbol": "All symbols", "reel_1": 64, "reel_2": 64, "reel_3": 64}


@pytest.mark.parametrize(
    ("seed", "ways"), [(0, False), (5, False), (2, True), (3, True), (4, False), (7, True)]
)
def test_free_spins_match_playing_every_round_out(seed, ways):
    slot = random_slot(seed, ways, free_spins=True)
    game, expected = slot_game(slot, "own"), played_out(slot)
    chances = payouts(game)
    assert sum(chances.values()) == 1
    assert min(chances.values()) > 0
    assert figures(chances) == pytest.approx(figures(expected), rel=1e-12, abs=1e-12)
    assert float(sum(row["variance"] for row in table(game, "Variance"))) == pytest.approx(
        figures(expected)[2], rel=1e-12
    )
    for level in (2, 5, 10):
        ours, theirs = (sum(p for x, p in each.items() if x <= level) for each in (chances, expected))
        assert float(ours) == pytest.approx(theirs, abs=2e-7)
    assert game.bets[0].method == "approximate"
    assert "lump" in game.notes[1]


def test_retriggers_follow_the_catalan_numbers():
    # Every trigger pays 1 and awards two spins, so a round is a binary tree that pays its inner nodes.
    chances = payouts(slot_game(one_reel("sx", (2, 3), {"s": 1}, {1: 2}, {1: 2}), "own"))
    for n in range(60):
        assert float(chances[n]) == pytest.approx(
            comb(2 * n, n) / (n + 1) * 0.4**n * 0.6 ** (n + 1), abs=1e-13
        )
    assert figures(chances)[1:3] == pytest.approx([0.4 / 0.2, 0.4 * 0.6 / 0.2**3], rel=1e-13)


@pytest.mark.parametrize("pay", [Fraction(1, 4), 2, 10**7])
def test_free_spins_that_pay_below_the_stake_or_beyond_what_is_solved(pay, monkeypatch):
    monkeypatch.setattr(generating_function, "MAX_STEPS", 2**15)
    # A trigger only spins again, so the round ends on either other symbol with the same chance.
    chances = payouts(slot_game(one_reel("sax", (1, 1, 1), {"a": pay}, {1: 1}, {1: 1}), "own"))
    assert figures(chances) == pytest.approx(figures({0: 0.5, pay: 0.5}), rel=1e-12, abs=1e-12)


@pytest.mark.parametrize("use", [slot_player, lambda slot: slot_game(slot, "own")])
def test_free_spins_that_never_end_are_refused(use):
    with pytest.raises(OddsError, match="retriggers 1 more on average"):
        use(one_reel("sx", (1, 1), {"s": 1}, {1: 2}, {1: 2}))


def test_too_many_wins_are_lumped_with_the_same_figures(monkeypatch):
    slot, exact = example("slot_five_reels")
    monkeypatch.setattr(rounds, "MAX_LISTED", 200)
    game = slot_game(slot, "own")
    assert len(payouts(game)) <= 200 < len(payouts(exact))
    assert figures(payouts(game)) == pytest.approx(figures(payouts(exact)), rel=1e-13)
    assert (game.bets[0].method, exact.bets[0].method) == ("approximate", "exact")


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_WORK", "stay alive"), ("MAX_RESULTS", "different outcomes")]
)
def test_a_distribution_out_of_reach_is_simulated_and_keeps_its_exact_return(limit, cause, monkeypatch):
    slot, exact = example("slot_five_reels")
    monkeypatch.setattr(combinations, limit, 100)
    monkeypatch.setattr(sampled_rounds, "SPINS", 20_000)
    game = slot_game(slot, "own")
    assert (game.bets[0].method, game.bets[0].house_edge) == ("simulated", exact.bets[0].house_edge)
    assert cause in game.notes[1] and "20,000 simulated rounds" in game.notes[2]
    assert figures(payouts(game))[3:] == pytest.approx(figures(payouts(exact))[3:], abs=0.015)
    assert table(game, "Pays") == table(exact, "Pays")


@pytest.mark.parametrize(
    ("counts", "mean"),
    [
        ({0: 90, 1: 9, 900: 1}, 1),
        ({0: 1, 2: 9}, 500),
        ({3: 10}, 2),
        ({3: 10}, 3),
        ({0: 5}, 1),
        ({3: 5, 7: 5}, 3),
    ],
)
def test_a_sample_far_from_the_return_is_still_weighted_to_it(counts, mean):
    weights = sampled_rounds.with_mean(Counter(counts), Fraction(mean))
    assert min(weights.values()) > 0
    assert sum(steps * weight for steps, weight in weights.items()) == mean * sum(weights.values())


def with_rare_prize(prize, max_win):
    """Every other spin pays 1. Three stars, once in 10**12 spins, pay the prize."""
    rare = Reel(("s", "x"), (1, 9_999))
    reels = (Reel(("a", "x"), (1, 1)), rare, rare, rare)
    scatters = (Pay("a", frozenset("a"), {1: Fraction(1)}), Pay("s", frozenset("s"), {3: Fraction(prize)}))
    return Slot("Rare", 1, reels, ((0,) * 4,), (), scatters=scatters, max_win=max_win and Fraction(max_win))


def test_a_simulated_return_leaves_out_what_the_cap_cuts_off_a_rare_prize(monkeypatch):
    monkeypatch.setattr(combinations, "MAX_RESULTS", 1)
    monkeypatch.setattr(sampled_rounds, "SPINS", 20_000)
    (bet,) = slot_game(with_rare_prize(3 * 10**11, max_win=100), "own").bets
    assert (bet.method, float(1 - bet.house_edge)) == ("simulated", pytest.approx(0.5, abs=0.015))


def test_simulated_rounds_are_cut_to_the_cap(monkeypatch):
    monkeypatch.setattr(combinations, "MAX_RESULTS", 1)
    monkeypatch.setattr(sampled_rounds, "SPINS", 20_000)
    slot = replace(random_slot(5), max_win=Fraction(3))
    game = slot_game(slot, "own")
    mean = sum(min(won, 3) * chance for (won, _), chance in spin_results(slot).items())
    assert (game.bets[0].method, max(payouts(game))) == ("simulated", 3)
    assert figures(payouts(game))[1] == pytest.approx(mean, abs=0.05)


def test_digits_are_not_claimed_where_a_prize_is_too_rare_to_solve():
    slot = with_rare_prize(10**6, max_win=10**8)
    rarer = (*slot.reels[:3], Reel(("s", "x"), (1, 99_999)))
    game = slot_game(replace(slot, reels=rarer, free_spins=FreeSpins("a", {1: 1}, {}, 1)), "own")
    notes = " ".join(game.notes)
    # A round is one spin and a half on average.
    error = abs(1 - game.bets[0].house_edge - Fraction(3, 2) * (Fraction(1, 2) + Fraction(1, 10**7)))
    doubt = re.search(r"off by up to (\S+),", notes)
    assert 1e-9 < error <= float(doubt[1]) * 1.05 and "The return, the variance" not in notes


def test_rounds_too_long_to_simulate_are_refused(monkeypatch):
    monkeypatch.setattr(combinations, "MAX_RESULTS", 1)
    with pytest.raises(OddsError, match="give max_spins"):
        slot_game(one_reel("sx", (999_999, 1), {"s": 1}, {1: 1}, {1: 1}), "own")


def test_a_cap_on_many_wins_is_kept_out_of_the_lumps(monkeypatch):
    slot, uncapped = example("slot_five_reels")
    monkeypatch.setattr(rounds, "MAX_LISTED", 200)
    chances = payouts(slot_game(replace(slot, max_win=Fraction(50)), "own"))
    assert float(chances[50]) == float(sum(p for won, p in payouts(uncapped).items() if won >= 50))
    mean = sum(min(won, 50) * p for won, p in payouts(uncapped).items())
    assert figures(chances)[1] == pytest.approx(mean, rel=1e-13)


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_return_what_their_pays_add_up_to(name):
    _, game = example(name)
    returned = 1 - game.bets[0].house_edge
    assert 0.90 < returned < 0.97
    sources = [row for row in table(game, "Return by source") if not row["source"].startswith("Total")]
    pays = [row for each in game.details if each.title.startswith(("Pays", "Bonuses")) for row in each.rows]
    for rows in (pays + [row for row in sources if "max win" in row["source"]], sources):
        assert float(sum(row["return"] for row in rows)) == pytest.approx(float(returned), abs=1e-15)
    assert sum(row.get("return_share", 0) for row in sources) == 1


@pytest.mark.parametrize("which", [*EXAMPLES, 0, 1, 2, 3])
def test_spinning_agrees_with_the_count(which):
    if which in EXAMPLES:
        slot, game = example(which)
    else:
        slot = random_slot(which, which > 1, free_spins=True)
        game = slot_game(slot, "own")
    _, mean, variance, hit, win = figures(payouts(game))
    nets = slot_player(slot)(np.random.default_rng(1), 100_000)
    for seen, expected, spread in [
        (nets + 1, mean, variance),
        (nets > -1, hit, hit * (1 - hit)),
        (nets > 0, win, win * (1 - win)),
    ]:
        assert seen.mean() == pytest.approx(expected, abs=4 * sqrt(spread / len(nets)) + 1e-12)


@pytest.mark.parametrize("most", [12, 50, 300])
def test_a_round_that_always_wins_the_same_lists_no_larger_win(most):
    """Every spin pays 1 and retriggers, so the paid one and `most` free ones are played."""
    slot = one_reel("s", (1,), {"s": 1}, {1: 10}, {1: 10})
    game = slot_game(replace(slot, free_spins=replace(slot.free_spins, max_spins=most)), "own")
    assert max(payouts(game)) == 1 + most
    assert float(payouts(game)[1 + most]) == pytest.approx(1, abs=1e-12)
