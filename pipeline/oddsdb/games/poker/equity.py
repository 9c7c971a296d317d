"""Hold'em equity and outs for typed ranges."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
import polars as pl

from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.deck import COMBOS, parse_cards, refuse_repeats
from oddsdb.games.poker.matchups import hand_ranking
from oddsdb.games.poker.outs import Race
from oddsdb.games.poker.ranges import parse_range
from oddsdb.games.poker.showdowns import Spot, showdowns
from oddsdb.intake.values.typed import parse_whole
from oddsdb.runtime.progress import SILENT, Progress, with_notes


def _spot(ranges: Sequence[str], board: str, dead: str, progress: Progress) -> Spot:
    if isinstance(ranges, str) or not 2 <= len(ranges) <= 9:
        raise OddsError('Give two to nine ranges, and put quotes around one with spaces: "QQ+ AKs" random.')
    shown, gone = parse_cards(board, "board"), parse_cards(dead, "dead cards")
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
    board: str = "",
    dead: str = "",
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
                "standard_error": None if result.is_exact else float(f"{error:.3g}"),
                "seed": None if result.is_exact else stream,
            }
        )
    return pl.DataFrame(rows, schema_overrides={"standard_error": pl.Float64, "seed": pl.Int64})


def outs(ranges: Sequence[str], *, board: str, dead: str = "", progress: Progress = SILENT) -> pl.DataFrame:
    """The next cards that put the first player ahead (`clean`) or level (`split`), or improve in vain (`dirty`).

    Against ranges, ahead means ahead of more than half of what the opponents can hold.
    """
    race = Race(_spot(ranges, board, dead, progress))
    if (now := race.standing()) and now[0] > 0.5:
        progress.note("The first player is ahead already, so the clean cards are those that keep the lead.")
    schema = {"next_card": str, "out": str, "category": str, "ahead_share": float, "level_share": float}
    return pl.DataFrame(list(race.outs()), schema=schema).sort("out", maintain_order=True)
