from functools import cache, reduce
from itertools import chain, combinations, permutations, product

import numpy as np
import polars as pl
import pytest
from pytest import approx

import oddsdb
from oddsdb.equipment.cards.deck import COMBOS, HANDS, hand_name
from oddsdb.equipment.cards.evaluator import FLUSH_STRENGTH, rank_strength
from oddsdb.games.poker.three_way import three_way_rows
from oddsdb.warehouse.reading.connections import attach

TABLE = "poker_three_way_matchups"
BOARDS = 1_370_754
BLOCKED = 2**31 - 1


@cache
def every_board():
    """The boards' ranks in each suit as bits, the distinct counts of ranks, and which of those each board has."""
    boards = np.fromiter(chain.from_iterable(combinations(range(52), 5)), np.int64).reshape(-1, 5)
    keys, shapes = np.unique((5 ** (np.arange(52) // 4))[boards].sum(axis=1), return_inverse=True)
    bits = (1 << np.arange(52) % 4 * 13 + np.arange(52) // 4)[boards].sum(axis=1)
    return (
        [(bits >> 13 * suit & 8191).astype(np.int16) for suit in range(4)],
        keys[:, None] // 5 ** np.arange(13) % 5,
        shapes,
    )


def strengths(combo):
    """On every board, and BLOCKED where it holds one of these cards. The evaluator is checked elsewhere."""
    suits, ranks, shapes = every_board()
    held = np.bincount([card // 4 for card in combo], minlength=13)
    best = rank_strength(ranks + held).astype(np.int32)[shapes]
    masks = [sum(1 << card // 4 for card in combo if card % 4 == suit) for suit in range(4)]
    for on_board, mask in zip(suits, masks, strict=True):
        flush = np.where(np.arange(8192) & mask, BLOCKED, FLUSH_STRENGTH[np.arange(8192) | mask])
        best = np.maximum(best, flush.astype(np.int32).take(on_board))
    return best


def deal_every_board(hands):
    """For each player: (showdowns, wins, sixths of split pots). One combo of the first stands for its class."""
    first, *others = ([combo for combo in COMBOS if hand_name(combo) == hand] for hand in hands)
    strengths_of, totals = cache(strengths), np.zeros((3, 3), dtype=np.int64)
    for deal in product(first[:1], *others):
        if len(set(chain(*deal))) == 6:
            players = [strengths_of(combo) for combo in deal]
            top = reduce(np.maximum, players)
            is_dealt = top != BLOCKED
            is_best = [(player == top) & is_dealt for player in players]
            sharers = sum(best.view(np.int8) for best in is_best)
            for total, best in zip(totals, is_best, strict=True):
                alone, of_two, of_three = (np.count_nonzero(best & (sharers == n)) for n in (1, 2, 3))
                total += np.count_nonzero(is_dealt), alone, 3 * of_two + 2 * of_three
    return (len(first) * totals).tolist()


@pytest.mark.slow
def test_every_order_of_three_classes_matches_dealing_every_board():
    """Shared ranks and suits are where the correction for flushes can go wrong."""
    hands = ("A5o", "A5s", "54s")
    rows = {row[:3]: row[3:] for row in pl.concat(three_way_rows(hands)).iter_rows()}
    expected = deal_every_board(hands)
    for seats in permutations(range(3)):
        deals, *counts = rows[tuple(hands[seat] for seat in seats)]
        assert [deals * BOARDS, *counts] == expected[seats[0]]


def test_three_pairs_have_the_counts_of_ompeval_and_no_six_cards_of_a_rank():
    pairs = ["AA", "KK", "QQ"]
    rows = {row[:3]: row[3:] for row in pl.concat(three_way_rows(pairs)).iter_rows()}
    assert set(rows) == {triple for triple in product(pairs, repeat=3) if len(set(triple)) > 1}
    deals, wins, _ = rows["AA", "KK", "QQ"]
    assert (deals * BOARDS, wins) == (296_082_864, 197_872_740)


@pytest.fixture(scope="module")
def database(built_once):
    return built_once("three_way", ["three_way"])


@pytest.fixture
def fetch(database):
    with attach(database) as connection:
        yield lambda sql, *values: connection.execute(sql, values).fetchall()


def figures(fetch, hero, *villains):
    where = "hero = ? and villain = ? and second_villain = ?"
    (found,) = fetch(f"select showdowns, wins, equity from {TABLE} where {where}", hero, *villains)
    return found


SAMPLE = np.random.default_rng(3).choice(HANDS, (2, 3)).tolist()


@pytest.mark.slow
def test_the_whole_table(fetch):
    """One test, so that one process builds it and deals the boards."""
    assert fetch(f"select count(*), count(distinct (hero, villain, second_villain)) from {TABLE}") == [
        (4_825_860, 4_825_860)
    ]
    for hands in [*SAMPLE, ["77", "77", "86s"], ["T9s", "T9s", "T9s"]]:
        for seat, (showdowns, wins, sixths) in enumerate(deal_every_board(hands)):
            equity = approx((wins + sixths / 6) / showdowns, abs=1e-12)
            assert figures(fetch, *hands[seat:], *hands[:seat]) == (showdowns, wins, equity)

    # As OMPEval enumerates them.
    assert figures(fetch, "AA", "KK", "QQ")[:2] == (296_082_864, 197_872_740)
    assert figures(fetch, "88", "QJs", "A2o")[:2] == (394_777_152, 145_235_448)
    # Against two random hands, from a separate count in C++. Its wins are those of one combo.
    totals = f"select sum(wins), sum(equity * showdowns) / sum(showdowns) from {TABLE} where hero = ?"
    assert fetch(totals, "AA") == [(6 * 1_386_584_557_216, approx(0.734352473476, abs=1e-12))]
    assert fetch(totals, "72o") == [(12 * 359_250_803_006, approx(0.204916259114, abs=1e-12))]


@pytest.mark.slow
def test_sheets_and_featured_copies_leave_it_out(database, cli, tmp_path):
    assert f"bulk tables: {TABLE}." in cli("export", "--tidy", "--out", "tidy", "--db", database).err
    assert f"run: oddsdb export {TABLE}" in (tmp_path / "tidy" / "index.csv").read_text(encoding="utf-8-sig")
    assert not list(tmp_path.rglob(f"{TABLE}*"))
    assert TABLE not in oddsdb.publish("sqlite:///copy.db", db=database, featured=True)
