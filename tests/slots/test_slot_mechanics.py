"""Each mechanic of a slot, against judging every window, playing every round out, and random play."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import oddsdb
from oddsdb.core.errors import OddsError
from oddsdb.slots.bets import slot_game
from oddsdb.slots.distribution import combinations, generating_function
from oddsdb.slots.distribution.combinations import count_spin
from oddsdb.slots.distribution.free_spins import FreeRun
from oddsdb.slots.expectation import HitCounter
from oddsdb.slots.file.reader import read_slot
from oddsdb.slots.rules import Bonus, FullScreen, Pay, Purchase, Wild
from oddsdb.slots.simulator import slot_player
from support.plain_slots import counted, figures, payouts, played_out, random_slot, spin_results, table


def priced(wild, lines='["1 1 1"]'):
    Path("slot.toml").write_text(f"""rows = 1
        lines = {lines}
        pays_per = "line bet"
        reels = ["fox -", "fox sun -", "fox sun -"]
        wilds.sun = {{ multiplier = 3{wild} }}
        pays.fox = {{ 3 = 1 }}""")
    game = slot_game(read_slot(Path("slot.toml")), "own")
    return 1 - game.bets[0].house_edge, " ".join(game.notes)


def wilds(expands=False, counts_as=""):
    return {"w": Wild(frozenset("abc"), 2, expands, frozenset(counts_as)), "v": Wild(frozenset("a"), 3)}


PRIZES = {Fraction(1, 4): 2, Fraction(3): 1, Fraction(0): 1}
STATED_ZEROS = {
    "wilds": {"v": Wild(frozenset("a"), 3)},
    "pays": (
        Pay("a", frozenset("a"), {2: Fraction(1)}),
        Pay("b", frozenset("b"), {1: Fraction(1, 2), 2: 0, 3: Fraction(3)}),
        Pay("c", frozenset("c"), {1: Fraction(2), 3: 0}),
    ),
    "scatters": (Pay("s", frozenset("s"), {1: Fraction(1), 2: 0}),),
    "bonuses": (Bonus("wheel", frozenset("s"), {2: 1, 3: 0}, PRIZES),),
}
MECHANICS = {
    "once": {"wilds": wilds(), "stacking": "once"},
    "add and expand": {"wilds": wilds(expands=True), "stacking": "add"},
    "multiply and expand": {"wilds": wilds(expands=True)},
    "wilds as scatters": {"wilds": wilds(expands=True, counts_as="s")},
    "wilds alone": {"wilds_pay_as_symbols": False},
    "both ways": {"both_ways": "both"},
    "the better way": {"both_ways": "best", "stacking": "once"},
    "full screen": {"full_screen": FullScreen(frozenset("ab"), {3: 2}, wilds_count=True)},
    "full reels": {"full_screen": FullScreen(frozenset("ab"), {1: 2, 2: 3}), "both_ways": "both"},
    "from the left": {"full_screen": FullScreen(frozenset("ab"), {2: 3}, from_left=True, wilds_count=True)},
    "a stated 0": STATED_ZEROS,
    "a stated 0, both ways": STATED_ZEROS | {"both_ways": "both"},
    "a stated 0, the better way": STATED_ZEROS | {"both_ways": "best"},
    "wheel": {"bonuses": (Bonus("wheel", frozenset("s"), {1: 1, 2: 2}, PRIZES),)},
    "picks": {"bonuses": (Bonus("box", frozenset("s"), {1: 2, 3: 4}, PRIZES, is_picked=True),)},
    "collect": {"bonuses": (Bonus("box", frozenset("s"), {1: 2, 2: 6}, PRIZES, is_picked=True, stoppers=2),)},
    "on lines": {
        "bonuses": (
            Bonus("wheel", frozenset("b"), {1: 1, 2: 2}, PRIZES, on_line=True),
            Bonus("jackpot", frozenset("sa"), {3: 1}, {Fraction(50): 1}),
        )
    },
}


def assert_plays_as(chances, played):
    _, mean, variance, hit, _ = figures(chances)
    assert played.mean() == pytest.approx(mean, abs=4.5 * (variance / len(played)) ** 0.5 + 1e-12)
    assert (played > 0).mean() == pytest.approx(hit, abs=4.5 * (0.25 / len(played)) ** 0.5)


@pytest.mark.parametrize("mechanic", MECHANICS)
@pytest.mark.parametrize(("seed", "ways"), [(0, False), (5, False), (7, False), (0, True), (7, True)])
def test_the_count_and_play_match_judging_every_window(seed, ways, mechanic):
    slot = replace(random_slot(seed, ways), **MECHANICS[mechanic])
    if ways:
        slot = replace(slot, bonuses=tuple(bonus for bonus in slot.bonuses if not bonus.on_line))
        slot = replace(slot, reels=(*slot.reels[:-1], slot.reels[0])) if slot.both_ways else slot
    plain, game = spin_results(slot), slot_game(slot, "own")
    assert counted(slot) == plain
    assert sum(row["return"] for row in table(game, "Return by source")) == 1 - game.bets[0].house_edge
    assert_plays_as(payouts(game), 1 + slot_player(slot)(np.random.default_rng(seed), 20_000))


PAID_REELS = {"reels": None, "retriggers": {2: 2, 3: 3}, "max_spins": 4, "multiplier": 2}
FEATURES = {
    "max_spins": ({}, {"max_spins": 4}),
    "a first award past max_spins": ({}, {"max_spins": 2}),
    "retriggers that would never end": ({}, {"max_spins": 7, "retriggers": {1: 2, 2: 3}}),
    "max_win": ({"max_win": Fraction(25, 2)}, {}),
    "both caps": ({"max_win": Fraction(20)}, {"max_spins": 5, "retriggers": {1: 1}}),
    "own rules": (
        {},
        {"pays": (Pay("c", frozenset("c"), {1: Fraction(1, 2)}),), "scatters": (), "wilds": wilds(True)},
    ),
    "a stated 0": (STATED_ZEROS, {"spins": {2: 2, 3: 0}, "retriggers": {1: 1, 2: 0}, "max_spins": 4}),
    "own retrigger": ({}, {"retrigger_symbol": "w", "retriggers": {3: 1}}),
    "a bonus is not multiplied": (MECHANICS["wheel"], {"multiplier": 3, "max_spins": 3}),
    "the paid reels with a bonus": (MECHANICS["wheel"], PAID_REELS),
    "the paid reels with another retrigger": ({}, PAID_REELS | {"retrigger_symbol": "c"}),
    "the paid reels": ({}, PAID_REELS),
}


@pytest.mark.parametrize("feature", FEATURES)
@pytest.mark.parametrize(("seed", "ways"), [(5, False), (3, True)])
def test_free_spins_and_their_purchase_match_playing_every_round_out(seed, ways, feature):
    slot, (of_slot, of_feature) = random_slot(seed, ways, free_spins=True), FEATURES[feature]
    slot = replace(
        slot, **of_slot, free_spins=replace(slot.free_spins, **of_feature, purchase=Purchase(Fraction(8), 3))
    )
    game = slot_game(slot, "own")
    assert [bet.bet_id for bet in game.bets] == ["own/spin", "own/buy"]
    bought = {won / 8: chance for won, chance in played_out(slot, bought=3).items()}
    for place, (wager, expected) in enumerate({"spin": played_out(slot), "buy": bought}.items()):
        assert sum(payouts(game, place).values()) == 1
        assert figures(payouts(game, place)) == pytest.approx(figures(expected), rel=1e-10, abs=1e-11)
        assert_plays_as(expected, 1 + slot_player(slot, wager)(np.random.default_rng(seed), 10_000))
        if slot.max_win:
            reached = expected.get(slot.max_win / (8 if place else 1), 0)
            assert (table(game, "Max win")[place]["probability"] or 0) == pytest.approx(reached, abs=1e-11)
    sources = sum(row["return"] for row in table(game, "Return by source") if "Total" not in row["source"])
    assert sources == pytest.approx(1 - game.bets[0].house_edge, rel=1e-12)
    assert table(game, "Bought")[0]["return"] == pytest.approx(figures(bought)[1], rel=1e-10) or slot.max_win


def test_an_outcome_counts_once_towards_the_limit_whichever_lines_play_its_bonuses(monkeypatch):
    Path("slot.toml").write_text("""rows = 2
        lines = ["1 1 1", "2 2 2"]
        pays_per = "total bet"
        reels = ["fox fox - -", "fox fox - -", "fox fox - -"]
        scatters.fox = { 6 = 1 }
        bonuses.den = { symbol = "fox", on = "line", draws = { 2 = 1, 3 = 2 }, prize = 1 }""")
    slot = read_slot(Path("slot.toml"))
    # Each of two lines plays no bonus or one of two, in six mixes. A window full of foxes has a mix to itself.
    monkeypatch.setattr(combinations, "MAX_RESULTS", 6)
    assert counted(slot) == spin_results(slot)


def test_a_cap_without_free_spins_is_exact_and_says_how_often_it_is_reached():
    slot = replace(random_slot(5), max_win=Fraction(3))
    expected = Counter()
    for (won, _), chance in spin_results(slot).items():
        expected[min(won, 3)] += chance
    game = slot_game(slot, "own")
    assert (game.bets[0].method, payouts(game)) == ("exact", expected)
    assert f"About 1 round in {float(1 / expected[3]):.3g} reaches max_win." in game.notes


@pytest.mark.parametrize("cap", [5, 8, 12])
def test_the_bands_of_a_purchase_end_at_a_cap_near_its_price(cap):
    slot = replace(random_slot(5, free_spins=True), max_win=Fraction(cap))
    slot = replace(slot, free_spins=replace(slot.free_spins, purchase=Purchase(Fraction(8), 3)))
    bands = slot_game(slot, "own").unlumped["own/buy"].banded().bands
    assert max(band.payout for band in bands) == Fraction(cap, 8)
    returned = figures(played_out(slot, bought=3))[1] / 8
    assert float(sum(band.payout * band.chance for band in bands)) == pytest.approx(returned, rel=1e-10)


@pytest.mark.parametrize(("max_spins", "retriggers"), [(60, {2: 2, 3: 5}), (90, {2: 3}), (80, {1: 2, 2: 3})])
def test_max_spins_is_followed_only_at_frequencies_where_it_matters(monkeypatch, max_spins, retriggers):
    slot = random_slot(5, free_spins=True)
    slot = replace(slot, free_spins=replace(slot.free_spins, max_spins=max_spins, retriggers=retriggers))
    paid, free = count_spin(HitCounter(slot)), count_spin(HitCounter(slot.free_game))
    solving = paid.triggers, FreeRun(free, max_spins)
    work, chances = (
        generating_function.work_per_step(*solving),
        generating_function.solved_chances(*solving, 512),
    )
    monkeypatch.setattr(generating_function, "_NEGLIGIBLE", 0.0)
    assert 0 < work < generating_function.work_per_step(*solving)
    assert chances == pytest.approx(generating_function.solved_chances(*solving, 512), abs=1e-14)


def test_a_purchase_that_always_reaches_the_cap_lists_no_loss():
    Path("slot.toml").write_text("""rows = 1
        pays_per = "total bet"
        reels = ["fox"]
        max_win = 8000
        pays.fox = { 1 = 8192 }
        free_spins = { symbol = "fox", spins = { 1 = 4 }, retrigger = false, buy = 10 }""")
    assert payouts(slot_game(read_slot(Path("slot.toml")), "own"), 1) == {800: 1}


@pytest.mark.parametrize(("stacking", "two_wilds"), [("once", 3), ("add", 6), ("multiply", 9)])
def test_two_tripling_wilds(stacking, two_wilds):
    returned, notes = priced(f', stacking = "{stacking}"')
    assert returned == Fraction(1 + 3 + 3 + two_wilds, 18)
    assert "stacking" not in notes


def test_without_the_key_the_refusal_gives_each_return():
    with pytest.raises(OddsError) as refusal:
        priced("")
    for stacking, two_wilds in {"once": 3, "add": 6, "multiply": 9}.items():
        assert f'stacking = "{stacking}" ({(7 + two_wilds) / 18:.4%})' in str(refusal.value)


@pytest.mark.parametrize(
    ("top", "reels", "expected"),
    [
        # Of 8 windows, a-a-a pays 1, three with one wild pay 3, and three with two wilds pay 3 once. w-w-w pays 1.
        ('stacking = "once"', '["a w", "a w", "a w"]', 20 / 8),
        # Both wilds together show no symbol to stand in for, so their multipliers never meet.
        ("", '["a w", "a w"]', 8 / 4),
    ],
)
def test_the_stacking_is_one_line_and_needed_only_where_it_matters(top, reels, expected):
    pays = f"a = {{ {reels.count('w')} = 1 }}"
    Path("slot.toml").write_text(
        f'{top}\nrows = 1\npays_per = "total bet"\nwilds_alone = "own pay"\nreels = {reels}\n'
        f"[wilds]\nw = {{ multiplier = 3 }}\n[pays]\n{pays}\n{pays.replace('a', 'w')}"
    )
    assert oddsdb.price("slot.toml")["return_to_player"].item() == expected


def test_a_line_listed_twice_is_bet_and_paid_twice():
    returned, notes = priced(', stacking = "multiply"', '["1 1 1", "111"]')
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


@pytest.mark.parametrize("prize", [2**30 - 1, 2**30, 2**31])
def test_lines_whose_wins_together_outgrow_32_bits(prize):
    Path("slot.toml").write_text(f"""rows = 1
        lines = ["1 1", "1 1"]
        pays_per = "total bet"
        reels = ["fox -", "fox -"]
        pays.fox = {{ 2 = {prize} }}""")
    assert counted(read_slot(Path("slot.toml"))) == {(0, 0): Fraction(3, 4), (2 * prize, 0): Fraction(1, 4)}
