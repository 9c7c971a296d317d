"""Hold'em equity and outs for typed ranges."""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import Any

import numpy as np
import polars as pl

from oddsdb.core.arrays import Ints
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.deck import (
    COMBOS,
    DECK,
    Cards,
    card_name,
    cards_text,
    parse_cards,
    refuse_repeats,
)
from oddsdb.equipment.cards.evaluator import CATEGORIES, CATEGORY_SHIFT, strength
from oddsdb.games.poker.matchups import hand_ranking
from oddsdb.games.poker.ranges import parse_range
from oddsdb.games.poker.showdowns import MAX_DEALS, Spot, all_deals, showdowns
from oddsdb.games.poker.strength_tables import CARD_BITS, CARDS, COMBO_BITS
from oddsdb.intake.values.typed import parse_whole
from oddsdb.runtime.progress import SILENT, Progress, with_notes


def _spot(ranges: Sequence[str], board: Cards, dead: Cards, progress: Progress) -> Spot:
    if isinstance(ranges, str) or not 2 <= len(ranges) <= 9:
        raise OddsError('Give two to nine ranges, and put quotes around one with spaces: "QQ+ AKs" random.')
    shown, gone = parse_cards(cards_text(board), "board"), parse_cards(cards_text(dead), "dead cards")
    if len(shown) not in (0, 3, 4, 5):
        raise OddsError(
            f"A board has three to five cards, not {len(shown)}. Cards that are only out of play are --dead."
        )
    parsed = [parse_range(text, hand_ranking) for text in ranges]
    held = [card for one in parsed if len(one.weights) == 1 for card in COMBOS[next(iter(one.weights))]]
    refuse_repeats([*shown, *gone, *held])
    if 5 + len(gone) + 2 * len(ranges) > 52:
        raise OddsError(f"With {len(gone)} dead cards the deck runs out. Give fewer.")
    for note in dict.fromkeys(note for one in parsed for note in one.notes):
        progress.note(note)
    return Spot.of([one.weights for one in parsed], shown, gone)


@with_notes
def equity(
    ranges: Sequence[str],
    *,
    board: Cards = "",
    dead: Cards = "",
    seed: int | str = 0,
    progress: Progress = SILENT,
) -> pl.DataFrame:
    """One row per player. `wins`, `ties` and `losses` count showdowns, weighted if a range has weights."""
    stream = parse_whole(seed, "seed", 0, 2**63 - 1)
    spot = _spot(ranges, board, dead, progress)
    result = showdowns(spot, stream)
    is_counted = not result.is_exact or all((weights == 1).all() for weights in spot.weights)

    def count(weight: float) -> float:
        return (
            round(weight) if is_counted else float(f"{weight:.12g}") if weight > 1e-13 * result.total else 0.0
        )

    pot_shares, rows = 1 / np.arange(1, len(ranges) + 1), []
    for player, (text, shared) in enumerate(zip(ranges, result.shared[:, 1:], strict=True)):
        mean, mean_square = (float(shared @ pot_shares**power) / result.total for power in (1, 2))
        error = sqrt(max(mean_square - mean**2, 0) / result.total)
        rows.append(
            {
                "player": player + 1,
                "range": text,
                "combos": len(spot.combos[player]),
                "equity": round(mean, 12),
                "wins": count(shared[0]),
                "ties": count(shared[1:].sum()),
                "losses": count(result.total - shared.sum()),
                "showdowns": count(result.total),
                "method": "exact" if result.is_exact else "simulated",
                "standard_error": None if result.is_exact else significant(error, 3),
                "seed": None if result.is_exact else stream,
            }
        )
    return pl.DataFrame(rows, schema_overrides={"standard_error": pl.Float64, "seed": pl.Int64})


def _category(cards: Sequence[int]) -> int:
    return int(strength(np.array([cards]))[0]) >> CATEGORY_SHIFT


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


def outs(
    ranges: Sequence[str], *, board: Cards, dead: Cards = "", progress: Progress = SILENT
) -> pl.DataFrame:
    """The next cards that put the first player ahead (`clean`) or level (`split`), or improve in vain (`dirty`).

    Against ranges, ahead means ahead of more than half of what the opponents can hold.
    """
    race = _Race(_spot(ranges, board, dead, progress))
    if (now := race.standing()) and now[0] > 0.5:
        progress.note("The first player is ahead already, so the clean cards are those that keep the lead.")
    schema = {"next_card": str, "out": str, "category": str, "ahead_share": float, "level_share": float}
    return pl.DataFrame(list(race.outs()), schema=schema).sort("out", maintain_order=True)
