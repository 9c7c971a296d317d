from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import comb
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import oddsdb
from oddsdb.equipment.cards.deck import card_name
from oddsdb.equipment.cards.evaluator import CATEGORIES, CATEGORY_SHIFT, short_deck, strength
from support.plain_poker import best_short_deck_value, cards

DECK = range(16, 52)
RULE = "short_deck.trips_beat_straight"
either_rule = pytest.mark.parametrize("trips_win", [False, True])


@either_rule
def test_hands_rank_as_the_rule_book_says(trips_win):
    """Every class of five cards, and sevens from decks that make the rare categories common."""
    fives = [[4 * rank for rank in ranks] for ranks in combinations(range(4, 13), 5)]
    fives += [
        [4 * rank + place % 4 for place, rank in enumerate(ranks)]
        for ranks in combinations_with_replacement(range(4, 13), 5)
        if ranks[0] != ranks[4]
    ]
    random, deck = np.random.default_rng(7), short_deck(trips_win)
    decks = [DECK, [card for card in DECK if card % 4 < 2], [*range(16, 36), *range(48, 52)]]
    sevens = [random.choice(each, 7, replace=False).tolist() for each in decks for _ in range(300)]
    for hands in (fives, sevens):
        fast = strength(np.array(hands), deck).tolist()
        pairs = sorted(
            set(zip((best_short_deck_value(hand, trips_win) for hand in hands), fast, strict=True))
        )
        assert [number for _, number in pairs] == sorted(set(fast))
        assert len(pairs) == len({value for value, _ in pairs})
        assert all(CATEGORIES[value[2]] == deck.categories[n >> CATEGORY_SHIFT] for value, n in pairs)


def test_five_card_frequencies_follow_from_the_rules(rows):
    """There are nine ranks and six straights."""
    other_ranks, mixed_suits = comb(9, 5) - 6, 4**5 - 4
    found = rows("from short_deck_hand_frequencies where cards = 5 order by category_rank")
    assert [(row["category"], row["combinations"]) for row in found] == [
        ("royal_flush", 4),
        ("straight_flush", 5 * 4),
        ("four_of_a_kind", 9 * 32),
        ("flush", other_ranks * 4),
        ("full_house", 9 * 4 * 8 * 6),
        ("straight", 6 * mixed_suits),
        ("three_of_a_kind", 9 * 4 * comb(8, 2) * 4**2),
        ("two_pair", comb(9, 2) * 6**2 * 28),
        ("one_pair", 9 * 6 * comb(8, 3) * 4**3),
        ("high_card", other_ranks * mixed_suits),
    ]


def seven_card_counts(db):
    found = dict(
        oddsdb.query(
            "select category, combinations from short_deck_hand_frequencies where cards = 7 order by category_rank",
            db=db,
        ).rows()
    )
    return [found.pop("royal_flush") + found.pop("straight_flush"), *found.values()]


def test_seven_card_frequencies(full):
    """These and the ones below are from a separate program in C++."""
    assert seven_card_counts(full) == [
        10560,
        44640,
        175560,
        633024,
        1169940,
        607200,
        3157056,
        2316600,
        233100,
    ]


def test_starting_hands(row):
    assert row("""
        select count(*) as classes, sum(combos) as combos, sum(combos * equity_vs_random) / 630 as mean,
            arg_min(hand, equity_rank) as best
        from short_deck_starting_hands
    """) == {"classes": 81, "combos": 630, "mean": approx(0.5, abs=1e-12), "best": "AA"}


def test_the_table_has_the_equity_of_the_command(row):
    hero = oddsdb.equity(["98s", "random"], game="short_deck").row(0, named=True)
    found = row("from short_deck_starting_hands where hand = '98s'")
    assert found["win_share_vs_random"] == approx(hero["wins"] / hero["showdowns"], rel=1e-12)
    assert found["equity_vs_random"] == approx(hero["equity"], abs=1e-12)


@pytest.mark.slow
@either_rule
def test_a_matchup_matches_dealing_all_201376_boards(trips_win):
    """The evaluator is checked against the rule book above."""
    players = ["Ah7h", "9h9c"]
    boards = np.array(list(combinations(set(DECK) - set(cards("".join(players))), 5)))
    mine, theirs = (
        strength(np.column_stack([boards, np.tile(cards(hand), (len(boards), 1))]), short_deck(trips_win))
        for hand in players
    )
    found = oddsdb.equity(players, game="short_deck", overrides={RULE: trips_win})
    assert found.select("wins", "losses", "showdowns").row(0) == (
        (mine > theirs).sum(),
        (mine < theirs).sum(),
        len(boards),
    )


@either_rule
@pytest.mark.parametrize(
    ("players", "board", "live"),
    [
        (["Ah6h,9s9c", "Th7c,Td7d"], "", "7h8h9h9d8cKhAs"),
        (["Ah6h,9s9c", "Th7c", "TdTs"], "", "7h8h9h9d8cKh"),
        (["Ah6h,9s9c", "Th7c,8s8d"], "9h8h7s", "7h9d8cKhAsJs6cTcQh6d7d"),
    ],
)
def test_equity_matches_dealing_every_board(players, board, live, trips_win):
    ranges = [[tuple(cards(combo)) for combo in text.split(",")] for text in players]
    in_play = {*cards(board + live), *(card for combos in ranges for combo in combos for card in combo)}
    value, results = cache(best_short_deck_value), Counter()
    for deal in product(*ranges):
        free = in_play - {*cards(board), *(card for hole in deal for card in hole)}
        for runout in combinations(sorted(free), 5 - len(board) // 2):
            mine, *others = (value((*hole, *cards(board), *runout), trips_win) for hole in deal)
            results["wins" if mine > max(others) else "ties" if mine == max(others) else "losses"] += 1
    dead = [card_name(card) for card in DECK if card not in in_play]
    found = oddsdb.equity(players, board=board, dead=dead, game="short_deck", overrides={RULE: trips_win})
    assert found.select("wins", "ties", "losses").row(0) == (
        results["wins"],
        results["ties"],
        results["losses"],
    )


def test_a_simulation_deals_from_the_short_deck(monkeypatch):
    spot = {"ranges": ["AA,KK", "A6s", "T9"], "board": "7s8h8d", "game": "short_deck"}
    exact = oddsdb.equity(**spot)
    monkeypatch.setattr("oddsdb.games.poker.showdowns.MAX_WORK", 0)
    monkeypatch.setattr("oddsdb.games.poker.showdowns.TRIALS", 100_000)
    simulated = oddsdb.equity(**spot)
    assert ((simulated["equity"] - exact["equity"]).abs() < 4 * simulated["standard_error"]).all()


def test_the_settings_file_decides_between_trips_and_a_straight():
    spot = {"ranges": ["7s7c", "JdTd"], "board": "7h8c9sKhAc", "game": "short_deck"}
    assert oddsdb.equity(**spot)["equity"].to_list() == [0, 1]
    Path("oddsdb.toml").write_text("[short_deck]\ntrips_beat_straight = true\n")
    assert oddsdb.equity(**spot)["equity"].to_list() == [1, 0]


def test_a_flush_is_an_out_against_a_full_house():
    """The nine of hearts makes quads, and no heart is below a six."""
    found = oddsdb.outs(["AhKh", "9s9c"], board="9dQhQs7h", game="short_deck")
    assert set(found.filter(out="clean").select("next_card", "category").rows()) == {
        (card, "flush") for card in ("Jh", "Th", "8h", "6h")
    }


def test_ranges_hold_only_the_decks_cards(cli, value):
    result = cli(
        "equity", "22+", "random", "10%", "--board", "6c6d7h7s8c", "--game", "short-deck", "--format", "json"
    )
    assert [player["combos"] for player in result.json[:2]] == [6 * 6 + 3 + 1 + 1, comb(31, 2)]
    assert "left out of the range" in result.err
    last = value("""
        select hand from short_deck_starting_hands
        qualify sum(combos) over (order by equity_rank) >= 63 order by equity_rank limit 1
    """)
    assert f"down to {last}." in result.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("AA,55", ["'55'", "below a six"]),
        ("AA --board 2c7d8h", ["no 2c"]),
        ("AA --dead 5s", ["no 5s"]),
        (f"AA --set {RULE}=maybe", ["trips_beat_straight"]),
        ("AA --set short_deck.trips=true", ["trips_beat_straight"]),
        ("AA --db none.duckdb", ["none.duckdb"]),
        ("AsAh --dead " + "".join(map(card_name, range(16, 46))), ["runs out"]),
    ],
)
def test_refusals(cli, arguments, words):
    assert cli("hands", "--game", "short_deck", *arguments.split()).refused(*words)


@pytest.mark.slow
def test_one_setting_holds_in_tables_sheets_and_commands(cli):
    def trips_win(*options):
        found = cli(
            "equity",
            "7s7c",
            "JdTd",
            "--board",
            "7h8c9sKhAc",
            "--game",
            "short_deck",
            *options,
            "--format",
            "json",
        )
        return found.json[0]["equity"] == 1, found.err

    assert trips_win() == (False, "Note: A straight beats trips, by default.\n")
    settings = Path("oddsdb.toml")
    settings.write_text("[short_deck]\ntrips_beat_straight = true\n")
    assert trips_win()[0]
    assert not trips_win("--set", f"{RULE}=false")[0]

    oddsdb.build("short_deck")
    assert seven_card_counts(None) == [
        10560,
        44640,
        175560,
        633024,
        637560,
        1139580,
        3157056,
        2316600,
        233100,
    ]
    assert cli("export", "wall_short_deck_grid", "wall_short_deck_frequencies", "--out", "cards").code == 0
    assert all(
        "trips beat a straight" in file.read_text("utf-8") for file in Path("cards").glob("wall_*.csv")
    )
    settings.unlink()
    assert trips_win()[0]
    stored = oddsdb.query("select equity_vs_random from short_deck_starting_hands where hand = 'JTs'").item()
    assert oddsdb.equity(["JTs", "random"], game="short_deck")["equity"][0] == approx(stored, abs=1e-12)

    settings.write_text("[short_deck]\ntrips_beat_straight = false\n")
    wins, notes = trips_win()
    assert (wins, "`oddsdb build short_deck` renews them" in notes) == (False, True)
    oddsdb.build("short_deck")
    assert (
        oddsdb.query("select equity_vs_random from short_deck_starting_hands where hand = 'JTs'").item()
        > stored
    )

    settings.write_text("[shortdeck]\ntrips_beat_straight = true\n")
    assert cli("hands", "AA", "--game", "short_deck").refused("shortdeck")
