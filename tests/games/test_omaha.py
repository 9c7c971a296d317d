import csv
import json
import random
import subprocess
from collections import Counter
from itertools import combinations
from math import comb, sqrt
from pathlib import Path

import duckdb
import numpy as np
import pytest

import oddsdb
from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.deck import card_name
from oddsdb.equipment.cards.evaluator import CATEGORIES
from oddsdb.equipment.cards.strength_tables import tables
from oddsdb.games.poker.omaha.against_random import wins_and_ties
from oddsdb.games.poker.omaha.spots import omaha_categories, omaha_showdowns
from oddsdb.games.poker.omaha.stage import classes
from oddsdb.runtime.progress import Progress
from support import plain_omaha
from support.plain_poker import cards
from support.tools import side_environment

# Royal flush first. From a separate program in C++, as are the equities.
FINAL_HANDS = [
    *(42_807_600, 368_486_160, 2_225_270_496, 29_424_798_576, 31_216_782_384),
    *(52_289_648_688, 40_712_657_408, 170_775_844_104, 122_655_542_152, 13_851_662_832),
]
EQUITIES = {"AsAhTsTh": 0.715263049152, "AsAhKsKh": 0.706780748330, "2s2h2d2c": 0.092913889227}
# Frank Jerome's count of the classes, in the rec.gambling.poker FAQ.
SHAPES = {
    ("monotone", "unpaired"): 715,
    ("three_of_a_suit", "unpaired"): 2860,
    ("three_of_a_suit", "paired"): 858,
    ("double_suited", "unpaired"): 2145,
    ("double_suited", "paired"): 858,
    ("double_suited", "double_paired"): 78,
    ("single_suited", "unpaired"): 4290,
    ("single_suited", "paired"): 2574,
    ("single_suited", "double_paired"): 78,
    ("single_suited", "trips"): 156,
    ("rainbow", "unpaired"): 715,
    ("rainbow", "paired"): 858,
    ("rainbow", "double_paired"): 78,
    ("rainbow", "trips"): 156,
    ("rainbow", "quads"): 13,
}


def text(hand):
    return "".join(map(card_name, hand))


def seeded_spot(seed, players, shown, unseen):
    """Hands, of which those that `players` marks `?` are random; a board; and all but `unseen` other cards dead."""
    deck = random.Random(seed).sample(range(52), 52)
    # Odd seeds deal two suits first and leave them unseen, for flushes and straight flushes.
    if seed % 2:
        deck.sort(key=lambda card: card % 4 < 2)
    hands = [None if player == "?" else [deck.pop() for _ in range(4)] for player in players]
    return hands, [deck.pop() for _ in range(shown)], deck[:-unseen]


@pytest.mark.parametrize(
    ("hand", "board", "category"),
    [
        ("AsKdQd2c", "Ks9s5s3s8h", "one_pair"),
        ("AsKsQsJs", "Ts9h8d2c3c", "straight"),
        ("7s7h7d7c", "AsKh2d", "one_pair"),
        ("Ks3h4d9c", "KhKdQsQh2c", "three_of_a_kind"),
        ("2s2h5d9c", "AsAhAdAcKs", "full_house"),
        ("As2sKhKd", "3s4s5sKsKc", "straight_flush"),
    ],
)
def test_exactly_two_hole_cards_play(hand, board, category):
    counts = omaha_categories(cards(hand), cards(board), [], len(board) // 2)
    assert {name: count for name, count in counts.items() if count} == {category: 1}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("players", "shown", "unseen"),
    [("xx", 0, 11), ("xxxx", 3, 16), ("x?", 0, 10), ("?x", 3, 11), ("x?x", 4, 14), ("x?", 5, 43)],
)
def test_showdowns_are_those_of_dealing_everything(seed, players, shown, unseen):
    spot = seeded_spot(seed, players, shown, unseen)
    dealt = np.concatenate(list(plain_omaha.deals(*spot)))
    is_best = dealt == dealt.max(axis=1, keepdims=True)
    shared = [np.bincount(is_best.sum(axis=1)[seat], minlength=len(players) + 1) for seat in is_best.T]
    found = omaha_showdowns(*spot, seed=0)
    assert (found.is_exact, found.total, found.shared.tolist()) == (
        True,
        len(dealt),
        np.array(shared).tolist(),
    )


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("player", "shown", "street", "unseen"),
    [("x", 0, 3, 16), ("x", 3, 5, 20), ("?", 3, 4, 14), ("?", 3, 3, 24)],
)
def test_categories_are_those_of_dealing_everything(seed, player, shown, street, unseen):
    hands, board, dead = seeded_spot(seed, player, shown, unseen)
    dealt = plain_omaha.category(np.concatenate(list(plain_omaha.deals(hands, board, dead, street))))
    counts = np.bincount(dealt.ravel(), minlength=10).tolist()
    assert omaha_categories(hands[0], board, dead, street) == dict(zip(CATEGORIES, counts, strict=True))


def test_suits_are_merged_only_where_the_known_cards_are_alike():
    hands, live = [cards("AsAhKsKh"), cards("QsQdJsJd")], cards("TsThTdTc9s9h9d9c8s8h8d8c")
    dead = sorted(set(range(52)) - {*hands[0], *hands[1], *live})
    for players, gone in ((hands, dead), (hands[:1], dead + hands[1])):
        dealt = np.concatenate(list(plain_omaha.deals(players, [], gone)))
        if len(players) == 2:
            assert omaha_showdowns(players, [], gone, 0).shared[0, 1] == (dealt[:, 0] > dealt[:, 1]).sum()
        else:
            assert (
                omaha_categories(players[0], [], gone, 5)["flush"] == (plain_omaha.category(dealt) == 5).sum()
            )


@pytest.mark.slow
def test_several_random_hands_are_simulated():
    hero, board, unseen = cards("KsQh8d7d"), cards("Kd9d6s2c"), cards("AdKhQsJdTh9c8s7h5c3s")
    dead, shares = sorted(set(range(52)) - {*hero, *board, *unseen}), []
    for other in combinations(unseen, 4):
        for dealt in plain_omaha.deals([None, hero, other], board, dead):
            is_best = dealt == dealt.max(axis=1, keepdims=True)
            shares.extend(is_best[:, 1] / is_best.sum(axis=1))
    found = omaha_showdowns([None, hero, None], board, dead, seed=1)
    assert not found.is_exact and np.std(shares) > 0.1
    error = np.std(shares) / sqrt(found.total)
    assert found.shared[1, 1:] @ [1, 1 / 2, 1 / 3] / found.total == pytest.approx(
        np.mean(shares), abs=4 * error
    )


def test_impossible_spots_are_refused():
    with pytest.raises(OddsError, match="As is given twice"):
        oddsdb.equity(["AsAhKsKh", "random"], board="As2c3c")
    with pytest.raises(OddsError, match="deck runs out"):
        oddsdb.equity(["AsAhKsKh", "random"], dead=[rank + suit for rank in "23456789TJ" for suit in "shdc"])


@pytest.mark.slow
@pytest.mark.parametrize("ranks", ["6789J", "A2355", "KKKQT", "QQ774"])
def test_a_sample_of_classes_has_the_results_of_dealing_every_opponent(ranks):
    board = ["23456789TJQKA".index(rank) for rank in ranks]
    place = tables().boards.tolist().index(np.bincount(board, minlength=13).tolist())
    heroes = [random.Random(f"{ranks}{n}").sample(range(52), 4) for n in range(3)]
    heroes += [cards("AsJs5h4h"), cards("Ts5s4s4h")]
    combos = [[len(plain_omaha.suit_swaps(hero))] for hero in heroes]
    found = wins_and_ties(np.array(heroes), [place]) * combos
    assert found.tolist() == plain_omaha.class_wins_and_ties(heroes, board).tolist()


def test_straight_flushes_by_one_suit_alone():
    """Alspach (Poker Digest 5, 2002) has 144 more. Only one suit can make one, so no deal counts twice here."""
    runs = [0b11111 << low for low in range(9)] + [0b1_0000_0000_1111]
    masks, total = np.arange(2**13), 0
    for shown in (3, 4, 5):
        for held in (2, 3, 4):
            board, hand = (
                masks[np.bitwise_count(masks) == shown, None],
                masks[np.bitwise_count(masks) == held],
            )
            made = [
                (np.bitwise_count(board & run) == 3) & (np.bitwise_count(hand & run) == 2) for run in runs
            ]
            in_suit = int((np.any(made, axis=0) & (board & hand == 0)).sum())
            total += 4 * in_suit * comb(39, 5 - shown) * comb(39 - (5 - shown), 4 - held)
    assert total == sum(FINAL_HANDS[:2]) == 411_293_904 - 144


def test_omaha_class_is_the_same_for_every_swap_of_suits(connection):
    hands, combos = classes()
    assert (len(hands), combos.sum()) == (16_432, comb(52, 4))
    generator, typed, expected = random.Random(0), [], []
    for place in generator.sample(range(len(hands)), 150):
        swaps = plain_omaha.suit_swaps(hands[place].tolist())
        assert len(swaps) == combos[place]
        typed += [text(generator.sample(swap, 4)) for swap in swaps]
        expected += [(text(hands[place]),)] * len(swaps)
    found = connection.execute("select omaha_class(cards) from unnest(?) as t(cards)", [typed]).fetchall()
    assert found == expected


@pytest.mark.parametrize(
    "typed", ["AsAhTsTh", "tdacadtc", "TDACADTC", "[10♦, A♣, A♦\ufe0f, 10♣]", " Td-Ac Ad;Tc "]
)
def test_omaha_class_takes_cards_as_players_type_them(connection, typed):
    found = connection.execute("select omaha_class(?), omaha_class(null)", [typed]).fetchone()
    assert found == ("AsAhTsTh", None)


def test_omaha_class_refuses_what_is_not_four_cards(connection):
    for typed in ("", "AsKs", "AsAsKsKh", "AsAhKsKhQd", "AsAsAhKsKh", "AAKKds", "AsAhKsKx", "AsAhKsKh!"):
        with pytest.raises(duckdb.Error, match="omaha_class: give four different cards"):
            connection.execute("select omaha_class(?)", [typed]).fetchall()


def test_before_it_is_built_every_way_in_says_how_to_get_it(cli, tiny):
    assert cli("query", "from omaha_starting_hands").refused("`oddsdb build omaha`")
    assert cli("export", "omaha_hand_frequencies").refused("`oddsdb build omaha`")
    assert cli("export", "wall_omaha_best_hands").refused("`oddsdb build omaha`")
    described = cli("describe", "omaha_starting_hands")
    assert "oddsdb build omaha" in described.out + described.err and "equity_vs_random" in described.out
    assert "oddsdb build omaha" in oddsdb.stages().filter(stage="omaha")["summary"].item()


class Bar(Progress):
    def __init__(self):
        self.shares = []

    def advance(self, share):
        self.shares.append(share)


OLD_CLIENT = """
import json, sys, duckdb
print(json.dumps(duckdb.connect(sys.argv[1], read_only=True).execute(sys.argv[2]).fetchall()))
"""


@pytest.mark.slow
def test_the_whole_stage(tiny):
    bar = Bar()
    oddsdb.build(["omaha"], progress=bar)
    assert bar.shares == sorted(bar.shares) and len(bar.shares) > 50 and bar.shares[-1] == 1
    # Once built, it is not counted again, and stays through other builds.
    bar.shares.clear()
    oddsdb.build(["omaha", "coin"], progress=bar)
    oddsdb.build(["coin"])
    assert not bar.shares

    assert oddsdb.query("from omaha_hand_frequencies")["combinations"].to_list() == FINAL_HANDS
    table = oddsdb.query("from omaha_starting_hands")
    assert Counter(table.select("suit_pattern", "pairing").rows()) == SHAPES
    assert (table["hand"][0], table["hand"][-1]) == ("AsAhTsTh", "2s2h2d2c")
    assert (table["equity_rank"][-1], table["cumulative_probability"][-1]) == (16_432, 1)
    for hand, equity in EQUITIES.items():
        assert table.filter(hand=hand)["equity_vs_random"].item() == pytest.approx(equity, abs=1e-12)

    # A spot is counted in another way: board by board, for the one hand.
    for row in table.sample(2, seed=0).to_dicts():
        spot = omaha_showdowns([cards(row["hand"]), None], [], [], 0)
        shares = [row["win_share_vs_random"], row["tie_share_vs_random"]]
        assert shares == pytest.approx(spot.shared[0, 1:] / spot.total, rel=1e-12)

    sql = "select count(*) from omaha_starting_hands where hand = omaha_class(upper(hand[5:] || hand[:4]))"
    old = subprocess.check_output([side_environment("old-client") / "python", "-c", OLD_CLIENT, tiny, sql])
    assert json.loads(old) == [[16_432]]

    oddsdb.export(["wall_omaha_best_hands"], out="out")
    with Path("out/wall_omaha_best_hands.csv").open(encoding="utf-8-sig") as sheet:
        rows = list(csv.DictReader(sheet))
    assert (len(rows), rows[0]["Hand"], rows[0]["Suits"]) == (30, "A♠ A♥ T♠ T♥", "double suited")
