"""Omaha by dealing everything, with the evaluator that follows the rule book."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations, product

import numpy as np

from support.plain_poker import five_card_value


@cache
def _number(ranks, is_flush):
    """A five-card hand's value as one number, whose first of six digits in base 15 is the category."""
    category, ties = five_card_value([4 * rank + (n == 0 and not is_flush) for n, rank in enumerate(ranks)])
    return category * 15**5 + sum((rank + 1) * 15 ** (4 - n) for n, rank in enumerate(ties))


def category(value):
    return value // 15**5


def values(hands, board):
    """Of each row of four cards: the best of any two of them with any three of the board."""
    hands, best = np.array(hands), np.zeros((52, 52), dtype=np.int32)
    for two in combinations(np.flatnonzero(np.bincount(hands.ravel())).tolist(), 2):
        best[two] = best[two[::-1]] = max(
            _number(tuple(sorted([card // 4 for card in five])), len({card % 4 for card in five}) == 1)
            for five in (two + three for three in combinations(board, 3))
        )
    return np.max([best[hands[:, a], hands[:, b]] for a, b in combinations(range(4), 2)], axis=0)


def deals(hands, board, dead, cards=5):
    """For each board: the values of all deals, with a row for each deal. At most one hand may be None, or random."""
    unseen = sorted(set(range(52)) - {*board, *dead, *(card for hand in hands for card in hand or ())})
    for runout in combinations(unseen, cards - len(board)):
        others = (
            list(combinations([card for card in unseen if card not in runout], 4)) if None in hands else []
        )
        columns = [values([hand] if hand else others, (*board, *runout)) for hand in hands]
        yield np.column_stack(np.broadcast_arrays(*columns))


def suit_swaps(cards):
    return {
        tuple(sorted(card // 4 * 4 + suits[card % 4] for card in cards)) for suits in permutations(range(4))
    }


def class_wins_and_ties(heroes, ranks):
    """For each hero's whole class: the wins and ties against every hand, on every board of these ranks."""
    boards = {tuple(sorted(cards)) for cards in product(*(range(4 * rank, 4 * rank + 4) for rank in ranks))}
    # A class fares alike on boards that differ by a swap of suits.
    distinct = Counter(min(suit_swaps(board)) for board in boards if len(set(board)) == 5)
    places, totals = np.array(list(combinations(range(47), 4))), np.zeros((len(heroes), 2), dtype=np.int64)
    classes = list(map(suit_swaps, heroes))
    for board, count in distinct.items():
        hands = np.setdiff1d(range(52), board)[places]
        bits, strengths = (1 << hands).sum(axis=1), values(hands, board)
        for total, combos in zip(totals, classes, strict=True):
            for combo in (combo for combo in combos if not set(combo) & set(board)):
                mine, is_free = values([combo], board), bits & sum(1 << card for card in combo) == 0
                results = is_free & (mine > strengths), is_free & (mine == strengths)
                total += [count * np.count_nonzero(each) for each in results]
    return totals
