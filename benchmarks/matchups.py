"""All heads-up matchups against xiapl, which enumerates one at a time."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench, Measurement, seconds
from oddsdb.equipment.cards.strength_tables import tables
from oddsdb.games.poker import matchups
from oddsdb.games.poker.one_suit import suited_boards

# The pairs of combos that differ by more than a swap of suits or of the players.
DISTINCT_MATCHUPS = 47_008
SAMPLE = (("As", "Ks", "Qd", "Qc"), ("Ah", "9d", "As", "Kc"), ("7h", "6h", "2c", "2h"))


def _all_matchups() -> None:
    for cached in (tables, suited_boards, matchups.all_wins):
        cached.cache_clear()
    matchups.all_wins()


def measure(bench: Bench) -> Iterator[Measurement]:
    from xiapl.card import Card
    from xiapl.simulation import SimulationOptions, calculate_equity
    from xiapl.utils import cards_to_mask

    deals = [
        [cards_to_mask([Card.from_string(c) for c in hand]) for hand in (deal[:2], deal[2:])]
        for deal in SAMPLE
    ]
    one = min(seconds(partial(calculate_equity, hands, 0, SimulationOptions.exact())) for hands in deals)
    _all_matchups()
    work = "All heads-up matchups, lookup tables included"
    yield Measurement(
        work, seconds(_all_matchups, 5), "xiapl, scaled to 47,008", one * DISTINCT_MATCHUPS, faster=True
    )
