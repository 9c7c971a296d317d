"""How often each of several ranges wins or shares a pot, with card removal."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import comb
from typing import TypeVar

import numpy as np

from oddsdb.core.arrays import Doubles, Ints, Random, Shorts
from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.evaluator import CARD_BITS, FULL_DECK, Deck
from oddsdb.equipment.cards.strength_tables import CARDS, COMBO_BITS, COMBO_OF, SUIT_SWAPS, subsets, tables
from oddsdb.games.poker.matchups import board_count, can_meet, preflop_wins
from oddsdb.games.poker.showdown_kernels import sweep, tally
from oddsdb.runtime.threads import in_parallel

T = TypeVar("T")

# Three or more ranges are enumerated up to this many deals, and this many deals × boards × players.
MAX_DEALS = 2_000_000
MAX_WORK = 4e9
TRIALS = 1_000_000

NO_DEAL = "These ranges cannot be dealt together: they need the same cards."


@dataclass(frozen=True)
class Spot:
    """Each range is its combos (indices into COMBOS) and their weights, without those that hold a known card.

    The cards that the deck lacks are among the dead ones.
    """

    combos: tuple[Ints, ...]
    weights: tuple[Doubles, ...]
    board: tuple[int, ...]
    dead: tuple[int, ...]
    deck: Deck

    @classmethod
    def of(
        cls,
        ranges: Sequence[Mapping[int, float]],
        board: Sequence[int],
        dead: Sequence[int],
        deck: Deck = FULL_DECK,
    ) -> "Spot":
        known = CARD_BITS[[*board, *dead]].sum()
        live = [
            {n: weight for n, weight in weights.items() if not COMBO_BITS[n] & known} for weights in ranges
        ]
        for player, weights in enumerate(live, 1):
            if not weights:
                whose = f"player {player}" if len(live) > 1 else "the range"
                raise OddsError(f"Every hand of {whose} holds a card that is on the board or dead.")
        combos, shares = zip(*((np.array(list(w)), np.array(list(w.values()))) for w in live), strict=True)
        return cls(combos, shares, tuple(board), (*dead, *deck.missing), deck)

    @property
    def is_weighted(self) -> bool:
        return any((weights != 1).any() for weights in self.weights)

    @property
    def known(self) -> int:
        return int(CARD_BITS[[*self.board, *self.dead]].sum())

    @property
    def runouts(self) -> int:
        """The boards that follow any one deal."""
        return comb(52 - len(self.board) - len(self.dead) - 2 * len(self.combos), 5 - len(self.board))


@dataclass(frozen=True)
class Showdowns:
    """`shared[player, n]` is the weight of the showdowns in which the player is one of n best hands."""

    shared: Doubles
    total: float
    is_exact: bool = True


def _over_boards(spot: Spot, hands: Ints, taken: int, work: Callable[[Shorts], T]) -> list[T]:
    """Gives `work` the hands' strengths on every board without the `taken` cards, in pieces."""
    boards = subsets(CARD_BITS[CARD_BITS & (spot.known | taken) == 0], 5 - len(spot.board))
    boards |= CARD_BITS[list(spot.board)].sum()

    lookup = tables(spot.deck)

    def piece(bits: Ints) -> T:
        strengths = lookup.strength(hands, lookup.read(bits[:, None]))
        strengths[bits[:, None] & COMBO_BITS[hands] != 0] = -1
        return work(strengths)

    pieces = min(len(boards), 2 + len(boards) * len(hands) // 100_000)
    return in_parallel(piece, np.array_split(boards, pieces))


def _heads_up(spot: Spot) -> Showdowns:
    (heroes, villains), (mine, theirs) = spot.combos, spot.weights
    deals = float(mine @ can_meet(heroes, villains) @ theirs)
    if not deals:
        raise OddsError(NO_DEAL)
    if spot.board:
        hands = np.union1d(heroes, villains)
        spread = [
            np.bincount(np.searchsorted(hands, c), w, len(hands)).astype(np.float64)
            for c, w in zip(spot.combos, spot.weights, strict=True)
        ]
        wins, losses = np.sum(_over_boards(spot, hands, 0, lambda s: sweep(s, CARDS[hands], *spread)), axis=0)
        total = deals * spot.runouts
    else:
        won = preflop_wins(heroes, villains, spot.dead, spot.deck)
        is_mirror = np.array_equal(heroes, villains)
        lost = won if is_mirror else preflop_wins(villains, heroes, spot.dead, spot.deck)
        wins, losses, total = mine @ won @ theirs, theirs @ lost @ mine, deals * board_count(spot.dead)
    ties = max(total - wins - losses, 0)
    return Showdowns(np.array([[0, wins, ties], [0, losses, ties]]), total)


def all_deals(spot: Spot) -> tuple[Ints, Doubles] | None:
    """Every way to give each player a combo, and its weight. None if there are too many."""
    order = np.argsort([len(combos) for combos in spot.combos], kind="stable")
    deals, used, weights = np.zeros((1, 0), dtype=np.int64), np.zeros(1, dtype=np.int64), np.ones(1)
    for player in order:
        combos = spot.combos[player]
        if len(deals) * len(combos) > 4 * MAX_DEALS:
            return None
        deal, combo = np.nonzero(used[:, None] & COMBO_BITS[combos] == 0)
        if len(deal) > MAX_DEALS:
            return None
        deals = np.column_stack([deals[deal], combos[combo]])
        used, weights = used[deal] | COMBO_BITS[combos[combo]], weights[deal] * spot.weights[player][combo]
    if not len(deals):
        raise OddsError(NO_DEAL)
    return np.ascontiguousarray(deals[:, np.argsort(order)]), weights


def _merge_alike(spot: Spot, deals: Ints, weights: Doubles) -> tuple[Ints, Doubles]:
    """Deals that differ by a swap of suits, which leaves the board and the dead cards alone, fare alike."""
    least = deals.copy()
    for swapped in SUIT_SWAPS:
        if all(set(swapped[list(cards)]) == set(cards) for cards in (spot.board, spot.dead)):
            image = COMBO_OF[*swapped[CARDS].T][deals]
            first_difference = (image != least).argmax(axis=1)[:, None]
            is_less = np.take_along_axis(image < least, first_difference, axis=1)[:, 0]
            least[is_less] = image[is_less]
    distinct, kind = np.unique(least, axis=0, return_inverse=True)
    return distinct, np.bincount(kind.ravel(), weights).astype(np.float64)


def _enumerated(spot: Spot) -> Showdowns | None:
    if not (found := all_deals(spot)):
        return None
    boards = comb(52 - len(spot.board) - len(spot.dead), 5 - len(spot.board))
    deals, weights = found
    # Merging the deals that are alike saves a factor of 24 at most.
    if deals.size * boards > len(SUIT_SWAPS) * MAX_WORK:
        return None
    if len(deals) > 1 and boards > 100:
        deals, weights = _merge_alike(spot, deals, weights)
    if deals.size * boards > MAX_WORK:
        return None
    hands, places = np.unique(deals, return_inverse=True)
    in_every_deal = int(np.bitwise_and.reduce(COMBO_BITS[deals].sum(axis=1)))
    tallies = _over_boards(
        spot, hands, in_every_deal, lambda s: tally(s, places.reshape(deals.shape), weights)
    )
    return Showdowns(np.sum(tallies, axis=0), float(weights.sum()) * spot.runouts)


def _random_showdowns(spot: Spot, random: Random, tries: int) -> Doubles:
    """A deal with a clash is dropped whole. Redrawing one hand would favour the players dealt first."""
    used, hands = np.full(tries, spot.known), np.zeros((tries, 0), dtype=np.int64)
    for combos, weights in zip(spot.combos, spot.weights, strict=True):
        drawn = random.choice(combos, len(used), p=weights / weights.sum() if np.ptp(weights) else None)
        free = used & COMBO_BITS[drawn] == 0
        used, hands = (used | COMBO_BITS[drawn])[free], np.column_stack([hands[free], drawn[free]])
    bits = np.full(len(used), CARD_BITS[list(spot.board)].sum())
    while len(short := np.flatnonzero(np.bitwise_count(bits) < 5)):
        bits[short] |= random.choice(CARD_BITS, len(short)) & ~used[short]
    lookup = tables(spot.deck)
    strengths = lookup.strength(hands, lookup.read(bits[:, None]))
    best = strengths == strengths.max(axis=1, keepdims=True)
    winners = best.sum(axis=1)
    return np.array(
        [np.bincount(winners[column], minlength=len(spot.combos) + 1) for column in best.T], dtype=float
    )


def _simulated(spot: Spot, seed: int) -> Showdowns:
    players = len(spot.combos)
    shared, total = np.zeros((players, players + 1)), 0.0
    tables(spot.deck)
    for wave in range(100):
        streams = [np.random.default_rng([seed, wave, part]) for part in range(8)]
        tallies = in_parallel(lambda random: _random_showdowns(spot, random, TRIALS // 8), streams)
        shared += np.sum(tallies, axis=0)
        total = round(float((shared[:, 1:] / np.arange(1, players + 1)).sum()))
        if total >= TRIALS:
            break
        if wave == 3 and total < 40:
            raise OddsError(f"{NO_DEAL[:-1]}, in all or nearly all deals. Widen a range.")
    return Showdowns(shared, total, is_exact=False)


def showdowns(spot: Spot, seed: int) -> Showdowns:
    """Exact for two players, for single hands, and within the limits above. Otherwise simulated."""
    if len(spot.combos) == 2:
        return _heads_up(spot)
    return _enumerated(spot) or _simulated(spot, seed)
