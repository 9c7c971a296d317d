"""The equity and the outs of a spot, as rows."""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import Any

import numpy as np
import polars as pl

from oddsdb.core.arrays import Ints
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.deck import DECK, card_name
from oddsdb.equipment.cards.evaluator import CARD_BITS, CATEGORY_SHIFT, strength
from oddsdb.equipment.cards.strength_tables import CARDS, COMBO_BITS
from oddsdb.games.poker.omaha.spots import omaha_showdowns
from oddsdb.games.poker.showdowns import MAX_DEALS, Spot, all_deals, showdowns
from oddsdb.games.poker.typed_spots import OmahaSpot
from oddsdb.runtime.progress import note


def equity_rows(ranges: Sequence[str], spot: Spot | OmahaSpot, seed: int) -> pl.DataFrame:
    """`ranges` are the players' as they were typed."""
    if isinstance(spot, OmahaSpot):
        result, is_counted = omaha_showdowns(spot.hands, spot.board, spot.dead, seed), True
        combos = [spot.combos_of(player) for player in range(len(ranges))]
    else:
        result, combos = showdowns(spot, seed), [len(each) for each in spot.combos]
        is_counted = not result.is_exact or not spot.is_weighted

    def count(weight: float) -> float:
        if is_counted:
            return round(weight)
        return significant(weight, 12) if weight > 1e-13 * result.total else 0.0

    pot_shares, rows = 1 / np.arange(1, len(ranges) + 1), []
    for player, (text, shared) in enumerate(zip(ranges, result.shared[:, 1:], strict=True)):
        mean, mean_square = (float(shared @ pot_shares**power) / result.total for power in (1, 2))
        error = sqrt(max(mean_square - mean**2, 0) / result.total)
        rows.append(
            {
                "player": player + 1,
                "range": text,
                "combos": combos[player],
                "equity": round(mean, 12),
                "wins": count(shared[0]),
                "ties": count(shared[1:].sum()),
                "losses": count(result.total - shared.sum()),
                "showdowns": count(result.total),
                "method": "exact" if result.is_exact else "simulated",
                "standard_error": None if result.is_exact else significant(error, 3),
                "seed": None if result.is_exact else seed,
            }
        )
    return pl.DataFrame(rows, schema_overrides={"standard_error": pl.Float64, "seed": pl.Int64})


class _Race:
    """One known hand against the others' ranges, on a flop or a turn, as if all were shown after the next card."""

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
            np.column_stack([CARDS[self._hands[live]], np.tile(board, (live.sum(), 1))]), self._spot.deck
        )
        shown, weights = strengths[self._places[possible]], self._weights[possible]
        lead = shown[:, 0] - shown[:, 1:].max(axis=1)
        return float(np.average(lead > 0, weights=weights)), float(np.average(lead == 0, weights=weights))

    def _place(self, cards: Sequence[int]) -> int:
        """Of their category, in the deck's order."""
        return int(strength(np.array([cards]), self._spot.deck)[0]) >> CATEGORY_SHIFT

    def _improves(self, card: int) -> bool:
        """A card that only pairs the board helps everyone alike, and is no improvement."""
        board = list(self._spot.board)
        gain = self._place([*self._hole, *board, card]) - self._place([*self._hole, *board])
        return gain > self._place([*board, card]) - self._place(board)

    def outs(self) -> Iterator[dict[str, Any]]:
        for card in reversed(DECK):
            if standing := self.standing([card]):
                ahead, level = standing
                kind = "clean" if ahead > 0.5 else "split" if ahead + level > 0.5 else "dirty"
                if kind != "dirty" or self._improves(card):
                    made = self._place([*self._hole, *self._spot.board, card])
                    yield {
                        "next_card": card_name(card),
                        "out": kind,
                        "category": self._spot.deck.categories[made],
                        "ahead_share": round(ahead, 12),
                        "level_share": round(level, 12),
                    }


def out_rows(spot: Spot) -> pl.DataFrame:
    race = _Race(spot)
    if (now := race.standing()) and now[0] > 0.5:
        note("The first player is ahead already, so the clean cards are those that keep the lead.")
    schema = {"next_card": str, "out": str, "category": str, "ahead_share": float, "level_share": float}
    return pl.DataFrame(list(race.outs()), schema=schema).sort("out", maintain_order=True)
