"""What each next card does for the hero, if the hands were shown right after it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.deck import DECK, card_name
from oddsdb.equipment.cards.evaluator import CATEGORIES, CATEGORY_SHIFT, Ints, strength
from oddsdb.games.poker.showdowns import MAX_DEALS, Spot, all_deals
from oddsdb.games.poker.strength_tables import CARD_BITS, CARDS, COMBO_BITS


def _category(cards: Sequence[int]) -> int:
    return int(strength(np.array([cards]))[0]) >> CATEGORY_SHIFT


class Race:
    """One known hand against the other players' ranges, on a flop or a turn."""

    def __init__(self, spot: Spot) -> None:
        if len(spot.board) not in (3, 4):
            raise OddsError("Outs need a card to come. Give a --board of three or four cards.")
        if len(spot.combos[0]) != 1:
            raise OddsError("Outs are those of one hand. Give the first player two cards, like AsKs.")
        if not (found := all_deals(spot)):
            raise OddsError(
                f"The opponents have over {MAX_DEALS:,} deals, too many for outs. Narrow their ranges."
            )
        self._spot, (deals, self._weights) = spot, found
        self._hole = CARDS[spot.combos[0][0]].tolist()
        self._held = COMBO_BITS[deals].sum(axis=1) | spot.known
        self._hands, places = np.unique(deals, return_inverse=True)
        self._places: Ints = places.reshape(deals.shape)

    def standing(self, extra: Sequence[int] = ()) -> tuple[float, float] | None:
        """The shares of the deals in which the hero is alone ahead, and level. None if the card cannot come."""
        possible = self._held & CARD_BITS[list(extra)].sum() == 0
        if not possible.any():
            return None
        board = np.array([*self._spot.board, *extra])
        live = COMBO_BITS[self._hands] & CARD_BITS[board].sum() == 0
        strengths = np.zeros(len(self._hands), dtype=np.int64)
        strengths[live] = strength(
            np.column_stack([CARDS[self._hands[live]], np.tile(board, (live.sum(), 1))])
        )
        shown, weights = strengths[self._places[possible]], self._weights[possible]
        lead = shown[:, 0] - shown[:, 1:].max(axis=1)
        return float(np.average(lead > 0, weights=weights)), float(np.average(lead == 0, weights=weights))

    def _improves(self, card: int) -> bool:
        """A card that only pairs the board helps everyone alike, and is no improvement."""
        board = list(self._spot.board)
        gain = _category([*self._hole, *board, card]) - _category([*self._hole, *board])
        return gain > _category([*board, card]) - _category(board)

    def outs(self) -> Iterator[dict[str, Any]]:
        for card in reversed(DECK):
            if standing := self.standing([card]):
                ahead, level = standing
                kind = "clean" if ahead > 0.5 else "split" if ahead + level > 0.5 else "dirty"
                if kind != "dirty" or self._improves(card):
                    yield {
                        "next_card": card_name(card),
                        "out": kind,
                        "category": CATEGORIES[_category([*self._hole, *self._spot.board, card])],
                        "ahead_share": round(ahead, 12),
                        "level_share": round(level, 12),
                    }
