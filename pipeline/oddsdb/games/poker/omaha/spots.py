"""Omaha showdowns and categories for given hands, a board and dead cards. A hand of None is a random one.

`typed_spots` has checked that one deck can deal the cards.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from oddsdb.core.arrays import Ints, Random, Shorts
from oddsdb.equipment.cards.deck import DECK
from oddsdb.equipment.cards.evaluator import BIT_COUNT, CARD_BITS, CATEGORIES, MASKS, suit_masks
from oddsdb.equipment.cards.strength_tables import MASK_KEYS, subsets
from oddsdb.games.poker.matchup_kernels import bit_count
from oddsdb.games.poker.omaha.strengths import HOLE_CARDS, five_cards, hand_strengths, labels, pair_strengths
from oddsdb.games.poker.showdowns import TRIALS, Showdowns
from oddsdb.runtime.jit import kernel
from oddsdb.runtime.threads import in_parallel

Hand = Sequence[int] | None

_BOARDS_AT_ONCE = 4_000


@kernel
def _count_weaker(pairs: Shorts, unseen: Ints, limits: Ints, counts: Ints) -> None:
    """`counts[board, n]`: the hands of four of `unseen[board]`, which are labels, that stay below `limits[board, n]`.

    Such a hand is four cards of which every two stay below it. `weak[card]` has a bit for each earlier card that does.
    """
    weak = np.empty(unseen.shape[1], dtype=np.int64)
    for board, cards in enumerate(unseen):
        hands = weak_pairs = 0
        for n, limit in enumerate(limits[board]):
            weak_pairs_before, weak_pairs = weak_pairs, 0
            for a in range(len(cards)):
                bits = np.int64(0)
                for b in range(a):
                    bits |= (1 if pairs[board, cards[a], cards[b]] < limit else 0) << b
                weak[a] = bits
                weak_pairs += bit_count(weak[a])
            # A limit that lets in no further pair lets in no further hand.
            if weak_pairs != weak_pairs_before:
                hands = 0
                for a in range(len(cards)):
                    for b in range(a):
                        if weak[a] >> b & 1:
                            with_both = weak[a] & weak[b]
                            for c in range(b):
                                hands += bit_count(with_both & weak[c]) * (with_both >> c & 1)
            counts[board, n] = hands


@dataclass(frozen=True)
class _KnownCards:
    """Random hands are left out."""

    hands: Sequence[Sequence[int]]
    board: Sequence[int]
    dead: Sequence[int]

    @property
    def held(self) -> Ints:
        return np.array(self.hands, dtype=np.int64).ravel()

    @property
    def unseen(self) -> Ints:
        return np.setdiff1d(DECK, [*self.held, *self.board, *self.dead])

    def distinct_boards(self, cards: int) -> tuple[Ints, Ints]:
        """One board, as bits, for all that have its ranks and its three or more of a suit; and how many those are."""
        boards = subsets(CARD_BITS[self.unseen], cards - len(self.board)) | CARD_BITS[list(self.board)].sum()
        # Two suits are interchangeable if each hand, and the dead cards, have the same ranks in both.
        known = [
            [{card // 4 for card in group if card % 4 == suit} for group in (*self.hands, self.dead)]
            for suit in range(4)
        ]
        keys = np.zeros_like(boards)
        for suit, masks in enumerate(suit_masks(boards)):
            flush_keys = (4 * MASKS + known.index(known[suit])) * (BIT_COUNT >= 3)
            keys += (MASK_KEYS * 4 * len(MASKS) + flush_keys)[masks]
        _, first, counts = np.unique(keys, return_index=True, return_counts=True)
        return boards[first], counts


class _Boards:
    """Some boards of a spot, each standing for `weights` boards, and the known hands' strengths on them."""

    def __init__(self, spot: _KnownCards, bits: Ints, weights: Ints) -> None:
        on_board = bits[:, None] & CARD_BITS != 0
        is_unseen = ~on_board & np.isin(DECK, spot.unseen)
        self._cards = np.nonzero(on_board)[1].reshape(len(bits), -1)
        self._unseen = np.nonzero(is_unseen)[1].reshape(len(bits), -1)
        self._pairs = pair_strengths(labels(self._cards, self._cards))
        self.strengths = hand_strengths(self._pairs, labels(spot.held, self._cards))
        self.weights = weights

    @property
    def random_hands(self) -> int:
        return comb(self._unseen.shape[1], HOLE_CARDS)

    def random_hands_below(self, limits: Ints) -> Ints:
        """`[board, n]`: how many hands of the unseen cards are weaker than `limits[board, n]`."""
        counts = np.empty(limits.shape, dtype=np.int64)
        _count_weaker(self._pairs, labels(self._unseen, self._cards), limits.astype(np.int64), counts)
        return counts


def _sum_over_boards(spot: _KnownCards, cards: int, count: Callable[[_Boards], Ints]) -> Ints:
    bits, weights = spot.distinct_boards(cards)
    pieces = [slice(start, start + _BOARDS_AT_ONCE) for start in range(0, len(bits), _BOARDS_AT_ONCE)]
    five_cards()
    total: Ints = np.sum(in_parallel(lambda at: count(_Boards(spot, bits[at], weights[at])), pieces), axis=0)
    return total


def _tally(strengths: Shorts | Ints, weights: Ints) -> Ints:
    """`[player, n]`: the weight of the showdowns (rows of `strengths`) in which the player is one of n best hands."""
    is_best = strengths == strengths.max(axis=1, keepdims=True)
    winners = is_best.sum(axis=1)
    return np.column_stack([(weights * (winners == n)) @ is_best for n in range(strengths.shape[1] + 1)])


def _tally_with_random_hand(boards: _Boards, seat: int) -> Ints:
    """The random hand is below the best known one, level with it or above it."""
    best = boards.strengths.max(axis=1)
    below, not_above = boards.random_hands_below(np.column_stack([best, best + 1])).T
    cases = ((best - 1, below), (best, not_above - below), (best + 1, boards.random_hands - not_above))
    tallies = [
        _tally(np.insert(boards.strengths, seat, strength, axis=1), boards.weights * hands)
        for strength, hands in cases
    ]
    total: Ints = np.sum(tallies, axis=0)
    return total


def _tally_of_random_deals(spot: _KnownCards, hands: Sequence[Hand], random: Random) -> Ints:
    """Each row is a deal: the players' cards and then the board's, with -1 until a card is drawn."""
    given = [card for hand in hands for card in hand or [-1] * HOLE_CARDS]
    given += [*spot.board] + [-1] * (5 - len(spot.board))
    deals, is_drawn = np.tile(given, (_BOARDS_AT_ONCE, 1)), np.array(given) < 0
    decks = random.permuted(np.tile(spot.unseen, (_BOARDS_AT_ONCE, 1)), axis=1)
    deals[:, is_drawn] = decks[:, : is_drawn.sum()]
    labelled = labels(deals, deals[:, -5:])
    strengths = hand_strengths(pair_strengths(labelled[:, -5:]), labelled[:, :-5])
    return _tally(strengths, np.ones(len(deals), dtype=np.int64))


def omaha_showdowns(hands: Sequence[Hand], board: Sequence[int], dead: Sequence[int], seed: int) -> Showdowns:
    """Exact with at most one random hand. Otherwise simulated."""
    spot = _KnownCards([hand for hand in hands if hand is not None], board, dead)
    random_seats = [seat for seat, hand in enumerate(hands) if hand is None]
    if len(random_seats) > 1:
        streams = [np.random.default_rng([seed, part]) for part in range(TRIALS // _BOARDS_AT_ONCE)]
        five_cards()
        tallies = in_parallel(lambda random: _tally_of_random_deals(spot, hands, random), streams)
        return Showdowns(np.sum(tallies, axis=0, dtype=float), len(streams) * _BOARDS_AT_ONCE, is_exact=False)

    to_come = 5 - len(board)
    total = comb(len(spot.unseen), to_come)
    if random_seats:
        shared = _sum_over_boards(spot, 5, lambda boards: _tally_with_random_hand(boards, random_seats[0]))
        total *= comb(len(spot.unseen) - to_come, HOLE_CARDS)
    else:
        shared = _sum_over_boards(spot, 5, lambda boards: _tally(boards.strengths, boards.weights))
    return Showdowns(shared.astype(float), total)


def omaha_categories(hand: Hand, board: Sequence[int], dead: Sequence[int], cards: int) -> dict[str, int]:
    """In how many deals the hand has each category, once the board has `cards` cards (three to five)."""
    # The least strength that is above each category.
    limits = np.searchsorted(five_cards().category_of_strength, range(len(CATEGORIES)), side="right")

    def at_most(boards: _Boards) -> Ints:
        if hand is None:
            return boards.weights @ boards.random_hands_below(np.tile(limits, (len(boards.weights), 1)))
        return boards.weights @ (boards.strengths < limits)

    spot = _KnownCards([] if hand is None else [hand], board, dead)
    counts = np.diff(_sum_over_boards(spot, cards, at_most), prepend=0)
    return dict(zip(CATEGORIES, counts.tolist(), strict=True))
