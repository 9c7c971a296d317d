"""Punto banco, off the top of a fresh shoe. A hand is worth the last digit of its cards' sum.

With 8 or 9 in either hand both stand. Otherwise the player draws on 0 to 5, and then the banker by the
tableau. Every coup is counted as an ordered deal of six cards, used or not.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations_with_replacement, product
from math import perm
from typing import TYPE_CHECKING, Any

from oddsdb.core.game import Settings
from oddsdb.core.wagers import LOSE, PUSH, Draw, Pays, Result, Wager, wins_if
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.table_game import table_game
from oddsdb.intake.values import list_of, parse_whole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WINNERS = ("player", "banker", "tie")
STOOD = 10
# The player's third cards on which each banker total draws. If the player stood, 0 to 5 draw.
TABLEAU: dict[int, tuple[int, ...]] = {
    **dict.fromkeys((0, 1, 2), (*range(10), STOOD)),
    3: (0, 1, 2, 3, 4, 5, 6, 7, 9, STOOD),
    4: (2, 3, 4, 5, 6, 7, STOOD),
    5: (4, 5, 6, 7, STOOD),
    6: (6, 7),
}
MAX_DECKS = 12


def _winner(player: int, banker: int) -> str:
    return "tie" if player == banker else "player" if player > banker else "banker"


def _finishes(player: int, banker: int, shoe: list[int]) -> Iterator[tuple[str, int]]:
    """The winner after each choice of third cards, and the ways to deal two more cards that give it."""
    left = sum(shoe)
    if max(player, banker) >= 8:
        yield _winner(player, banker), left * (left - 1)
        return
    for third in range(10) if player <= 5 else (STOOD,):
        # A card that nobody takes is counted last, among whatever remains.
        total, ways = (player, left - 1) if third == STOOD else ((player + third) % 10, shoe[third])
        if third in TABLEAU.get(banker, ()):
            for card, count in enumerate(shoe):
                yield _winner(total, (banker + card) % 10), ways * (count - (card == third))
        else:
            yield _winner(total, banker), ways * (left if third == STOOD else left - 1)


@cache
def count_coups(decks: int) -> tuple[int, ...]:
    """How many six-card deals each of WINNERS takes."""
    counts: Counter[str] = Counter()
    for player, banker in product(combinations_with_replacement(range(10), 2), repeat=2):
        shoe, ways = [16 * decks, *[4 * decks] * 9], len(set(player)) * len(set(banker))
        for card in (*player, *banker):
            ways *= shoe[card]
            shoe[card] -= 1
        for winner, finishes in _finishes(sum(player) % 10, sum(banker) % 10, shoe):
            counts[winner] += ways * finishes
    return tuple(counts[winner] for winner in WINNERS)


def _ranks(decks: int, cards: int, rng: np.random.Generator, rounds: int) -> NDArray[Any]:
    """The top cards of shuffled shoes, from 1 (ace) to 13. A deal that repeats a card is made again."""
    import numpy as np

    dealt, again = np.empty((rounds, cards), dtype=np.int16), np.arange(rounds)
    while len(again):
        dealt[again] = rng.integers(52 * decks, size=(len(again), cards), dtype=np.int16)
        again = again[(np.diff(np.sort(dealt[again])) == 0).any(axis=1)]
    return dealt.T % 13 + 1


def _deal_coups(decks: int, rng: np.random.Generator, rounds: int) -> NDArray[Any]:
    import numpy as np

    cards = np.minimum(_ranks(decks, 6, rng, rounds), 10) % 10
    player, banker = (cards[0] + cards[2]) % 10, (cards[1] + cards[3]) % 10
    is_open = np.maximum(player, banker) < 8
    third = np.where(is_open & (player <= 5), cards[4], STOOD)
    draws = np.array([[card in TABLEAU.get(total, ()) for card in range(11)] for total in range(10)])
    banker = (banker + (is_open & draws[banker, third]) * np.where(third == STOOD, cards[4], cards[5])) % 10
    player = (player + third) % 10
    return np.select([player > banker, player < banker], [0, 1], 2)


def _deal_pairs(decks: int, rng: np.random.Generator, rounds: int) -> NDArray[Any]:
    first, second = _ranks(decks, 2, rng, rounds)
    is_pair: NDArray[Any] = (first == second).astype(int)
    return is_pair


def _backing(side: str, winner: str, pays: Pays) -> Result:
    return ("win", pays(side)) if winner == side else PUSH if winner == "tie" else LOSE


def _table(decks: int) -> Iterator[Wager[Any]]:
    coups = Draw(WINNERS, partial(count_coups, decks), partial(_deal_coups, decks))
    pairs = Draw((False, True), lambda: (48 * decks, 4 * decks - 1), partial(_deal_pairs, decks))
    layout: dict[str, tuple[Draw[Any], Any]] = {
        "banker": (coups, partial(_backing, "banker")),
        "player": (coups, partial(_backing, "player")),
        "tie": (coups, partial(_backing, "tie")),
        "pair": (pairs, wins_if(bool, "pair")),
    }
    for kind, (draw, settle) in layout.items():
        facts = {"decks": decks, "wager": kind, "deals": perm(52 * decks, 6)}
        shoe = f"{decks} deck{'s' * (decks > 1)}"
        yield Wager(
            f"{decks}d/{kind}",
            f"Baccarat: {kind} ({shoe})",
            draw,
            settle,
            facts,
            variant=f"{decks}d",
            variant_label=shoe,
        )


def wagers(settings: Settings) -> Iterator[Wager[Any]]:
    for decks in settings["decks"]:
        yield from _table(decks)


def parse_decks(value: Any) -> int:
    return parse_whole(value, "number of decks", 1, MAX_DECKS)


def read_path(path: str) -> Wager[Any] | None:
    decks = re.match(r"(\d+)d/", path)
    return (
        next((wager for wager in _table(parse_decks(decks[1])) if wager.path == path), None)
        if decks
        else None
    )


GAME = table_game(
    "baccarat",
    "Baccarat: banker, player, tie and pair",
    wagers,
    payouts=packaged("baccarat", "paytable"),
    family="table",
    headline_variant="8d",
    read_path=read_path,
    defaults=packaged("baccarat"),
    parsers={"decks": list_of(parse_decks, MAX_DECKS)},
)
