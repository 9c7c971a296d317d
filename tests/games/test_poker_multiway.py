import csv
from fractions import Fraction
from itertools import combinations, product
from math import sqrt
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import oddsdb
from oddsdb.equipment.cards.deck import COMBOS, HANDS
from oddsdb.equipment.cards.evaluator import CARD_BITS, strength
from oddsdb.equipment.cards.strength_tables import tables
from oddsdb.games.poker.multiway.counted import chips_by_ranks, chips_in_suit
from oddsdb.games.poker.multiway.dealt import kept_shares
from oddsdb.games.poker.multiway.graph_kernels import POT
from oddsdb.games.poker.one_suit import kinds_of
from support.plain_poker import cards


def pots_over_every_deal(hero, board):
    """Against one, two and three opponents. The matrix products visit every pair and triple of hands."""
    hands = np.array(list(combinations(sorted(set(range(52)) - {*hero, *board}), 2)))
    lead = strength(np.array([[*hero, *board]])) - strength(
        np.hstack([hands, np.tile(board, (len(hands), 1))])
    )
    bits = (1 << hands).sum(axis=1)
    by_ties = [bits[lead > 0], bits[lead == 0]]
    apart = [[(these[:, None] & those == 0).astype(float) for those in by_ties] for these in by_ties]
    return [
        sum(Fraction(len(by_ties[a]), 1 + a) for a in (0, 1)),
        sum(Fraction(int(apart[a][b].sum()), 1 + a + b) for a, b in product((0, 1), repeat=2)),
        sum(
            Fraction(int((apart[a][b] @ apart[b][c] * apart[a][c]).sum()), 1 + a + b + c)
            for a, b, c in product((0, 1), repeat=3)
        ),
    ]


def counted_pots(hero, board):
    """Clubs are the only suit in which the board may have three cards."""
    combo = COMBOS.index(tuple(sorted(hero, reverse=True)))
    rank_board = tables().read(CARD_BITS[board].sum(keepdims=True)).rank_boards
    clubs, others = ([card // 4 for card in board if (card % 4 == 0) == is_club] for is_club in (True, False))
    if len(clubs) < 3:
        chips = chips_by_ranks(rank_board)[1][:, 0, tables().pair_of_combo[combo]]
    else:
        mask, kind = sum(1 << rank for rank in clubs), kinds_of(np.arange(len(COMBOS)))[1][0, combo]
        chips = chips_in_suit(np.array(others, dtype=int), np.array([mask]), rank_board)[1][:, 0, kind]
    return [Fraction(int(won), POT) for won in chips]


def seeded_deal(seed):
    """Seeds take turns at boards of two to five clubs."""
    random, clubs = np.random.default_rng([33, seed]), 2 + seed % 4
    board = [*random.permutation(range(0, 52, 4))[:clubs]]
    board += [4 * random.integers(13) + suit for suit in (1, 2, 3)[: 5 - clubs]]
    return random.permutation(sorted(set(range(52)) - set(board)))[:2].tolist(), board


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 60))]
)
def test_seeded_boards_match_every_deal(seed):
    assert counted_pots(*seeded_deal(seed)) == pots_over_every_deal(*seeded_deal(seed))


@pytest.mark.parametrize(
    ("hero", "board"),
    [
        pytest.param("2d2h", "AcKcQcJcTc", id="everyone ties"),
        pytest.param("AcKc", "QcJcTc2d2h", id="nobody ties"),
        pytest.param("AdAh", "7c7d7h7sKd", id="a kicker for quads"),
        pytest.param("2c3d", "5c6d7h8s9c", id="the board's straight"),
        pytest.param("KcKd", "Ac9c4c2c9d", id="a pair with one flush card"),
        pytest.param("AsQc", "AcKc5cKdKh", id="shared full houses"),
    ],
)
def test_boards_full_of_ties_match_every_deal(hero, board):
    assert counted_pots(cards(hero), cards(board)) == pots_over_every_deal(cards(hero), cards(board))


@pytest.fixture
def table(rows):
    return {(row["hand"], row["opponents"]): row for row in rows("from poker_multiway_equity")}


def test_exact_figures(table, value):
    """Those against two opponents are from a separate count in C++."""
    assert [table[hand, 2]["equity"] for hand in ("AA", "AKs", "72o")] == approx(
        [0.734352473476, 0.507237424210, 0.204916259114], abs=1e-12
    )
    joined = "from poker_multiway_equity join poker_starting_hands using (hand)"
    assert value(f"select max(abs(equity - equity_vs_random)) {joined} where opponents = 1") < 1e-14
    assert value(f"select sum(combos * equity) {joined} where opponents = 3") == approx(1326 / 4, rel=1e-13)


def test_each_row_says_how_good_it_is(table):
    assert set(table) == set(product(HANDS, range(1, 9)))
    for (hand, opponents), row in table.items():
        if opponents <= 3:
            assert (row["method"], row["standard_error"]) == ("exact", None)
        else:
            assert row["method"] == "simulated" and 0 < row["standard_error"] <= 0.001
        assert opponents == 1 or 0 < row["equity"] < table[hand, opponents - 1]["equity"]


def test_the_simulation_misses_exact_figures_by_its_standard_error(table):
    exact = np.array([[table[hand, opponents]["equity"] for opponents in (1, 2, 3)] for hand in HANDS])
    kept, errors = kept_shares(fewest=1, batches=40)
    misses = (kept[:, 2:4] - exact[:, 1:] / exact[:, :1]) / errors[:, 2:4]
    assert sqrt(np.mean(misses**2)) == approx(1, abs=0.25)
    assert np.abs(misses).max() < 4.5


@pytest.mark.slow
@pytest.mark.parametrize(("hand", "combo"), [("AA", "AsAh"), ("65s", "6d5d"), ("K2o", "Kc2h")])
def test_a_plain_simulation_agrees(table, hand, combo):
    deals, hero = 50_000, cards(combo)
    decks = np.random.default_rng(hero).permuted(
        np.tile(sorted(set(range(52)) - set(hero)), (deals, 1)), axis=1
    )
    held = [np.tile(hero, (deals, 1)), *np.split(decks[:, 5:21], 8, axis=1)]
    strengths = np.array([strength(np.hstack([decks[:, :5], hole])) for hole in held])
    for opponents in range(3, 9):
        is_best = strengths[: opponents + 1] == strengths[: opponents + 1].max(axis=0)
        shares = is_best[0] / is_best.sum(axis=0)
        assert table[hand, opponents]["equity"] == approx(shares.mean(), abs=4 * shares.std() / sqrt(deals))


def test_the_wall_sheet_marks_hands_above_an_even_share(full):
    oddsdb.export(["wall_multiway_equity"], out="out", db=full)
    assert len(list(Path("out").glob("*.csv"))) == 8
    with Path("out", "wall_multiway_equity_2_opponents.csv").open(newline="", encoding="utf-8") as sheet:
        grid = {row["Rank"]: row for row in csv.DictReader(sheet)}
    assert (grid["A"]["A"], grid["A"]["K"], grid["2"]["7"]) == ("AA 73.4% ▲", "AKs 50.7% ▲", "72o 20.5%")
