"""The stage's rows: exact against up to three opponents, and simulated from there."""

from collections.abc import Iterator
from typing import Any

from oddsdb.equipment.cards.deck import HANDS
from oddsdb.games.poker.multiway.counted import exact_equities
from oddsdb.games.poker.multiway.dealt import MOST_OPPONENTS, kept_shares


def equity_rows() -> Iterator[dict[str, Any]]:
    """Only what further opponents take away is simulated. That has the smaller error, and equity can only fall."""
    exact = exact_equities()
    counted = len(exact["AA"])
    kept, errors = kept_shares(fewest=counted)
    for index, hand in enumerate(HANDS):
        for opponents, equity in enumerate(exact[hand], 1):
            yield {"hand": hand, "opponents": opponents, "equity": float(equity), "standard_error": None}
        last_exact = float(exact[hand][-1])
        for opponents in range(counted + 1, MOST_OPPONENTS + 1):
            yield {
                "hand": hand,
                "opponents": opponents,
                "equity": last_exact * float(kept[index, opponents]),
                "standard_error": last_exact * float(errors[index, opponents]),
            }
