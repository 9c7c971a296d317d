"""Diamonds: five gems are drawn, each in one of seven colours. Gems of one colour pay as a poker hand's ranks do."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from oddsdb.core.game import Offer, Settings
from oddsdb.core.seeds import SeedDraw
from oddsdb.core.wagers import LOSE, Draw, Pays, Result, Wager
from oddsdb.equipment.multiplier_tables import table_replay
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.schemes import STAKE
from oddsdb.equipment.table_game import table_game

COLOURS = ("green", "purple", "yellow", "red", "cyan", "pink", "blue")
GEMS = 5
# A hand is known by how many of the ten pairs of its gems match.
HANDS = {
    1: "pair",
    2: "two_pair",
    3: "three_of_a_kind",
    4: "full_house",
    6: "four_of_a_kind",
    10: "five_of_a_kind",
}
MATCHES = (0, *HANDS)


def _matches(gems: Any) -> Any:
    return sum(one == other for one, other in combinations(gems, 2))


def _ways() -> list[int]:
    ways = Counter(map(_matches, product(COLOURS, repeat=GEMS)))
    return [ways[matches] for matches in MATCHES]


def _hand_drawn(numbers: Any) -> Any:
    """Its place in `MATCHES`."""
    import numpy as np

    return np.searchsorted(MATCHES, _matches((numbers * len(COLOURS)).astype(int).T))


def _settle(matches: int, pays: Pays) -> Result:
    return (HANDS[matches], pays(HANDS[matches])) if matches in HANDS else LOSE


SEEDED = SeedDraw(STAKE, GEMS, lambda numbers: " ".join(COLOURS[int(n * len(COLOURS))] for n in numbers))
DRAW = Draw(MATCHES, _ways, lambda rng, rounds: _hand_drawn(rng.random((rounds, GEMS))))


def wagers(settings: Settings) -> Iterator[Wager[int]]:
    rules = "Five gems are drawn, each in one of seven equally likely colours. Gems of one colour make a poker hand."
    yield Wager("main", "Diamonds", DRAW, _settle, wager_label="Main bet", rules=rules)


_UNSEEDED = table_game(
    "diamonds",
    "Diamonds: five gems of seven colours",
    wagers,
    payouts=packaged("diamonds", "paytable"),
    family="originals",
    synonyms=("gems",),
    draws=lambda options: [SEEDED],
)


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    offer = _UNSEEDED.read_id and _UNSEEDED.read_id(bet_id, settings)
    if not offer or not offer.bet:
        return None
    # The outcomes are in the order of `MATCHES`.
    multipliers = [outcome.net_units + 1 for outcome in offer.bet.outcomes]
    return replace(offer, replays=[table_replay(SEEDED, multipliers, _ways(), _hand_drawn)])


GAME = replace(_UNSEEDED, read_id=read_id)
