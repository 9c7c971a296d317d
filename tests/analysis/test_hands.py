"""`hands`, and how both poker commands tell the game."""

from collections import Counter
from itertools import combinations
from math import comb

import numpy as np
import pytest
from pytest import approx

import oddsdb
from oddsdb.equipment.cards.deck import COMBOS, card_name
from oddsdb.equipment.cards.evaluator import CATEGORIES
from oddsdb.games.poker.ranges import parse_range
from support.plain_draws import plain_events
from support.plain_poker import best_omaha_value, best_short_deck_value, best_value, cards

STREETS = {3: "flop", 4: "turn", 5: "river"}


def options(trips_beat_straight):
    """None is hold'em."""
    if trips_beat_straight is None:
        return {}
    return {"game": "short_deck", "overrides": {"short_deck.trips_beat_straight": trips_beat_straight}}


def deck_of(trips_beat_straight):
    return set(range(0 if trips_beat_straight is None else 16, 52))


def live_combos(text, free):
    return {COMBOS[n]: w for n, w in parse_range(text, list).weights.items() if free.issuperset(COMBOS[n])}


def counted(frame, *keys):
    return {tuple(row[:-1]): row[-1] for row in frame.select(*keys, "combinations").rows() if row[-1]}


def test_a_flush_draw(cli):
    found = cli("hands", "AhKh", "--board", "Qh7h2c", "--format", "json").json
    river = {row["category"]: row for row in found if row["street"] == "river"}
    assert [row["street"] for row in found] == ["flop"] * 10 + ["turn"] * 10 + ["river"] * 10
    assert river["flush"]["probability"] == approx(377 / 1081, rel=1e-12)
    assert (river["royal_flush"]["combinations"], river["royal_flush"]["deals"]) == (1, 1081)
    assert river["flush"]["cumulative_probability"] == approx(1 - comb(38, 2) / comb(47, 2), rel=1e-12)
    assert "full_house" not in cli("hands", "AhKh", "--board", "Qh7h2c").out


def all_but(text, deck):
    """Leaves so few cards that a test can deal every board before the flop."""
    return "".join(map(card_name, deck - set(cards(text))))


@pytest.mark.parametrize("rule", [None, False, True])
@pytest.mark.parametrize(
    ("text", "board", "dead"),
    [
        ("Ah6h:0.25,9s9c", "9h8h7c", "Th9d"),
        ("A6s,88:0.5,JTs", "7d8d9d9s", "Td"),
        ("random", "AsKs9s9h6d", "Qs"),
        ("Ah6h,9s9c:0.3,Th7c", "", None),
    ],
)
def test_categories_match_dealing_every_board(text, board, dead, rule):
    dead = all_but("Ah6h9s9cTh7c7h8h9h9d8cKhAs", deck_of(rule)) if dead is None else dead
    free, expected = deck_of(rule) - set(cards(board + dead)), Counter()
    for hole, weight in live_combos(text, free).items():
        for size in range(max(len(board) // 2, 3), 6):
            for runout in combinations(free - set(hole), size - len(board) // 2):
                hand = [*hole, *cards(board), *runout]
                category = best_value(hand)[0] if rule is None else best_short_deck_value(hand, rule)[2]
                expected[STREETS[size], CATEGORIES[category]] += weight
    found = oddsdb.hands(text, board=board, dead=dead, **options(rule))
    assert counted(found, "street", "category") == approx(expected)
    for street, category, chance in found.select("street", "category", "probability").rows():
        deals = sum(count for (other, _), count in expected.items() if other == street)
        assert chance == approx(expected[street, category] / deals, rel=1e-11)


def test_a_random_hand_makes_the_frequencies_of_the_deck(rows):
    found = counted(oddsdb.hands("random"), "street", "category")
    assert found == {
        (STREETS[row["cards"] - 2], row["category"]): comb(row["cards"], 2) * row["combinations"]
        for row in rows("from poker_hand_frequencies")
    }


def test_a_rare_miss_is_no_certainty():
    found = oddsdb.hands("AsAh,[0.000001]3s2c:0.000000000001[/0.000001]", board="AdAc9h8h7s")
    assert all(0 < chance < 1 for chance in found.filter(found["combinations"] > 0)["probability"])


def seeded_board(size):
    return "".join(map(card_name, np.random.default_rng(size).choice(range(16, 52), size, replace=False)))


@pytest.mark.parametrize("rule", [None, False, True])
@pytest.mark.parametrize(
    "board",
    [
        "Ah7h8c",
        "Kd7c7h",
        *(
            pytest.param(board, marks=pytest.mark.slow)
            for board in ("6c7d8h9s", "QhJhTh8h", seeded_board(4), seeded_board(5))
        ),
    ],
)
def test_draws_match_looking_at_every_combo(board, rule):
    text, expected = "random,77+:0.5", Counter()
    for hole, weight in live_combos(text, deck_of(rule) - set(cards(board))).items():
        for event in plain_events(hole, cards(board), rule):
            expected[STREETS[len(board) // 2], event] += weight
    found = oddsdb.hands(text, board=board, draws=True, **options(rule))
    assert counted(found, "street", "event") == expected
    assert found.filter("is_made_category")["probability"].sum() == approx(1)


@pytest.mark.parametrize(
    ("hand", "board", "game", "events"),
    [
        ("AhKh", "Qh7h2c", None, "high_card flush_draw two_overcards"),
        ("7s7c", "Qh7h2c", None, "three_of_a_kind pocket_pair_hit overcard_to_pair set"),
        ("AsKd", "5c6d7h8s", None, "high_card two_overcards"),
        ("Ts2d", "5c6d7h8s", None, "high_card gutshot"),
        ("7s6d", "8c9dKh", "short_deck", "high_card open_ender"),
        ("As6d", "7c8dKh", "short_deck", "high_card gutshot"),
    ],
)
def test_draws_in_players_words(hand, board, game, events):
    found = oddsdb.hands(hand, board=board, draws=True, game=game)
    assert found.filter(found["probability"] == 1)["event"].to_list() == events.split()


def test_draws_without_a_board_are_those_of_all_flops(rows):
    table = rows("from poker_flop_odds where hand = 'JTs' order by event_order")
    found = oddsdb.hands("JTs", draws=True)
    assert found["event"].to_list() == [row["event"] for row in table]
    assert found["probability"].to_list() == approx([row["probability"] for row in table], rel=1e-12)

    free = cards("AhKhAsKsAdKdQhJhTs9s2h2c7d")
    expected = Counter(
        (event,)
        for hole in live_combos("AKs", set(free))
        for flop in combinations(set(free) - set(hole), 3)
        for event in plain_events(hole, flop)
    )
    dead = [card_name(card) for card in range(52) if card not in free]
    assert counted(oddsdb.hands("AKs", dead=dead, draws=True), "event") == expected


@pytest.mark.parametrize(
    "typed", [["AsAhKsQd"], ["A♠ A♥ K♠ Q♦"], ["[As, Ah, Ks, Qd]"], ["AsAh KsQd", "--game", "Omaha"]]
)
def test_four_hole_cards_are_omaha(cli, typed):
    hole, board, expected = tuple(cards("AsAhKsQd")), cards("JsTs2h2c"), Counter()
    for river in set(range(52)) - {*hole, *board}:
        expected[CATEGORIES[best_omaha_value(hole, (*board, river))[0]]] += 1
    found = cli("hands", *typed, "--board", "JsTs2h2c", "--format", "json").json
    assert +Counter({r["category"]: r["combinations"] for r in found if r["street"] == "river"}) == expected


def test_omaha_equity(cli):
    first, second, board = (tuple(cards(text)) for text in ("AsAhKsQd", "9h8h7c6c", "JsTh2h"))
    values = [
        (best_omaha_value(first, board + runout), best_omaha_value(second, board + runout))
        for runout in combinations(set(range(52)) - {*first, *second, *board}, 2)
    ]
    result = cli("equity", "AsAhKsQd", "9h8h7c6c", "--board", "JsTh2h", "--format", "json")
    assert "the game is Omaha" in result.err
    assert (result.json[0]["wins"], result.json[0]["losses"]) == (
        sum(mine > theirs for mine, theirs in values),
        sum(mine < theirs for mine, theirs in values),
    )
    against_any = oddsdb.equity(["AsAhKsQd", "random"], board="JsTh2h3c4d")
    assert against_any.select("combos", "showdowns").rows() == [(1, comb(43, 4)), (comb(47, 4), comb(43, 4))]


def test_two_combos_stay_a_range_and_say_so(cli):
    spot = ("JJ", "--board", "2c3d9h8s", "--format", "json")
    spaced, listed = cli("equity", "AsKs QhQd", *spot), cli("equity", "AsKs,QhQd", *spot)
    assert (spaced.json[0]["combos"], spaced.json[0]["equity"]) == (2, listed.json[0]["equity"])
    assert "write AsKsQhQd or give --game omaha" in spaced.err
    assert listed.err == cli("equity", "AsKs QhQd", *spot, "--game", "holdem").err == ""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("hands|AKQJ", ["four cards with their suits"]),
        ("hands|AKQJ|--game|omaha", ["four cards with their suits"]),
        ("hands|AsKs-QhJh", ["Cannot read"]),
        ("hands|AsKsQhJh9c", ["more than two cards"]),
        ("hands|AsKsQhJh|--game|holdem", ["--game omaha"]),
        ("hands|AsKsQhJh|--game|short_deck", ["--game omaha"]),
        ("hands|AsKs,QhJh|--game|omaha", ["Ranges are for"]),
        ("hands|AsKsQhAs", ["As", "twice"]),
        ("hands|AsKsQhJh|--draws", ["--draws", "Omaha"]),
        ("hands|AsKs|--game|stud", ["game", "stud"]),
        ("hands|AsKs|--board|As2c3d", ["twice"]),
        ("hands|AA|--dead|AsAhAd", ["Every hand of the range"]),
        ("hands|AA|--set|short_deck.trips_beat_straight=true", ["--game short_deck"]),
        ("equity|AsKsQhJh|QQ", ["'QQ'", "Omaha hand"]),
        ("equity|AsKsQhJh|9s9c 8d8c", ["two hold'em hands", "9s9c8d8c"]),
        ("equity|AsKsQhJh|random|--board|2c3d4h|--outs", ["--outs", "Omaha"]),
    ],
)
def test_refusals(cli, arguments, words):
    assert cli(*arguments.split("|")).refused(*words)


@pytest.mark.parametrize("typed", ["Ah Th", "[Ah Th]", "[AhTh]", "10♥, A♥"])
def test_a_lone_hand_may_be_written_as_a_board_is(typed):
    assert oddsdb.hands(typed, board="Qh 7h 2c").equals(oddsdb.hands("AhTh", board="Qh7h2c"))


def test_a_players_range_must_be_text():
    with pytest.raises(oddsdb.OddsError, match="as text"):
        oddsdb.equity([["Ah", "Kh"], "QQ"])
