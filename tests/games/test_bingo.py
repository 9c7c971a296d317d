from collections import Counter, defaultdict
from fractions import Fraction as F
from itertools import combinations, permutations, product
from math import comb, perm

import duckdb
import pytest

from oddsdb.core.errors import OddsError
from oddsdb.core.stage import stage_of
from oddsdb.games.bingo import GAME
from oddsdb.warehouse.settings.file import parse_settings


def by_call(rows, pattern):
    found = rows(f"from bingo_calls where pattern = '{pattern}'")
    return {r["balls_drawn"]: F(r["cumulative_probability_fraction"]) for r in found}


def test_the_published_figures(value, row):
    line = (
        "select round(cumulative_probability, 10) from bingo_calls where pattern = 'line' and balls_drawn = "
    )
    assert (value(line + "20"), value(line + "42")) == (0.0228744533, 0.5230026881)
    summary = row("from bingo_patterns where pattern = 'line'")
    assert round(summary["mean_balls_drawn"], 6) == 41.368574
    # Five unmarked squares can block all twelve lines, and four cannot.
    assert [summary[f"{name}_balls_drawn"] for name in ("fewest", "median", "most")] == [4, 42, 71]


def test_lines_agree_with_a_count_of_the_cards_that_have_none(rows):
    """Marks the card row by row, keeping the columns and diagonals that are still whole."""
    cards = Counter({(0b11111, True, True, 0): 1})
    for r in range(5):
        before, cards = cards, Counter()
        for ((columns, down, up, marked), ways), marks in product(before.items(), range(31)):
            if r != 2 or marks & 0b100:
                diagonals = down and bool(marks >> r & 1), up and bool(marks >> 4 - r & 1)
                cards[columns & marks, *diagonals, marked + marks.bit_count() - (r == 2)] += ways
    lineless = {marked: ways for (*whole, marked), ways in cards.items() if not any(whole)}
    assert by_call(rows, "line") == {
        n: 1 - F(sum(ways * comb(51, n - m) for m, ways in lineless.items() if m <= n), comb(75, n))
        for n in range(1, 76)
    }


@pytest.mark.parametrize(("pattern", "squares"), [("corners", 4), ("blackout", 24)])
def test_a_single_shape_waits_for_its_last_ball(rows, value, pattern, squares):
    assert by_call(rows, pattern) == {n: F(perm(n, squares), perm(75, squares)) for n in range(1, 76)}
    mean = value(f"select mean_balls_drawn from bingo_patterns where pattern = '{pattern}'")
    assert mean == pytest.approx(76 * squares / (squares + 1), rel=1e-12)


def test_cards_in_one_game_are_not_independent(rows):
    """The figures of the docs. Given the calls in the B and O columns, random cards are independent."""
    one_card = any_of_100 = 0
    for b, o in product(range(16), repeat=2):
        if b + o <= 20:
            calls = F(comb(15, b) * comb(15, o) * comb(45, 20 - b - o), comb(75, 20))
            corners = F(comb(b, 2) * comb(o, 2), comb(15, 2) ** 2)
            one_card += calls * corners
            any_of_100 += calls * (1 - (1 - corners) ** 100)
    assert one_card == by_call(rows, "corners")[20]
    assert (f"{float(any_of_100):.1%}", f"{float(1 - (1 - one_card) ** 100):.1%}") == ("27.4%", "32.9%")


def test_one_game_against_separate_games(rows, row):
    five = row("from bingo_pots where bingo_cards = 5 and bingo_players = 10")
    assert (round(five["one_game_probability"], 4), five["separate_games_probability"]) == (0.3571, 0.40951)
    for r in rows("from bingo_pots where bingo_cards > 1"):
        assert r["separate_games_probability"] > r["one_game_probability"]


def test_shared_wins_leave_the_share_of_the_pot_unchanged(value):
    """Every game of three two-number cards and four balls, where most wins are shared. We hold two cards."""
    shares = defaultdict(int)
    for calls, cards in product(permutations(range(4)), product(combinations(range(4), 2), repeat=3)):
        done = [max(map(calls.index, card)) for card in cards]
        shares[F(done[:2].count(min(done)), done.count(min(done)))] += 1
    assert F(1, 2) in shares
    expected = float(sum(share * games for share, games in shares.items()) / sum(shares.values()))
    assert value("select bingo_pot_share(2, 3)") == pytest.approx(expected)
    assert value("select bingo_one_game_chance(2, 2)") == pytest.approx(expected)


@pytest.mark.parametrize("macro", ["bingo_pot_share", "bingo_one_game_chance", "bingo_separate_games_chance"])
def test_the_macros_at_their_edges(row, value, macro):
    assert list(row(f"select {macro}(0, 1), {macro}(1, 1), {macro}(null, 3)").values()) == [0, 1, None]
    for arguments in ("-1, 10", "1, 0", "1.5, 10", "1, 'inf'::double"):
        with pytest.raises(duckdb.Error, match=f"{macro}: "):
            value(f"select {macro}({arguments})")


def test_a_game_without_players_is_refused():
    with pytest.raises(OddsError, match="players 0 must be"):
        parse_settings(stage_of(GAME), {"players": [0]}, "test")
