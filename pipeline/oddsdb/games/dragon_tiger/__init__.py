"""Dragon Tiger, off the top of a fresh shoe. Dragon and Tiger get a card each, and the higher rank wins; aces are low.

A tie returns half of a bet on either. Big, small and suit are bets on one card, and a 7 loses them all. They have
the same odds on either card and any suit, so they are listed once.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from oddsdb.core.wagers import LOSE, Draw, Pays, Result, Wager, on_a_tie, tie_rule, wins_if
from oddsdb.core.words import counted, label_of
from oddsdb.equipment.cards.deck import DECK, RANKS, SUITS, deal
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.table_game import shoe_game, shoe_rule


class Card(NamedTuple):
    # From 1 for an ace to 13 for a king.
    rank: int
    suit: str


class Coup(NamedTuple):
    dragon: Card
    tiger: Card


CARDS = [Card("A23456789TJQK".index(RANKS[card // 4]) + 1, SUITS[card % 4]) for card in DECK]
COUPS = [Coup(*cards) for cards in product(CARDS, CARDS)]


def _backing(side: str, coup: Coup, pays: Pays) -> Result:
    if coup.dragon.rank == coup.tiger.rank:
        return on_a_tie(pays)
    winner = "dragon" if coup.dragon.rank > coup.tiger.rank else "tiger"
    return ("win", pays(side)) if winner == side else LOSE


LAYOUT: dict[str, Callable[[Coup, Pays], Result]] = {
    "dragon": partial(_backing, "dragon"),
    "tiger": partial(_backing, "tiger"),
    "tie": wins_if(lambda coup: coup.dragon.rank == coup.tiger.rank, "tie"),
    "suited_tie": wins_if(lambda coup: coup.dragon == coup.tiger, "suited_tie"),
    "big": wins_if(lambda coup: coup.dragon.rank > 7, "big"),
    "small": wins_if(lambda coup: coup.dragon.rank < 7, "small"),
    "suit": wins_if(lambda coup: coup.dragon.suit == "s" and coup.dragon.rank != 7, "suit"),
}
SIDE_BETS = {
    "suited_tie": "The two cards must be of one rank and one suit.",
    "big": "One named card must be over 7. A 7 loses.",
    "small": "One named card must be under 7. A 7 loses.",
    "suit": "One named card must be of a named suit. A 7 loses.",
}


def _rules(decks: int, kind: str, pays: Pays) -> str:
    main = (
        "The two cards must be of one rank." if kind == "tie" else f"The higher card wins. {tie_rule(pays)}"
    )
    return f"{shoe_rule(decks)} Aces are low. {SIDE_BETS.get(kind, main)}"


def _table(decks: int) -> Iterator[Wager[Coup]]:
    coups = Draw(
        COUPS,
        lambda: [decks * (decks - (dragon == tiger)) for dragon, tiger in COUPS],
        lambda random, rounds: deal(decks, 2, random, rounds) @ [len(CARDS), 1],
    )
    shoe = counted(decks, "deck")
    for kind, settle in LAYOUT.items():
        # One deck has no two cards alike.
        if kind != "suited_tie" or decks > 1:
            name = f"Dragon Tiger: {label_of(kind).lower()} ({shoe})"
            yield Wager(
                f"{decks}d/{kind}",
                name,
                coups,
                settle,
                variant=f"{decks}d",
                variant_label=shoe,
                rules=partial(_rules, decks, kind),
                is_side_bet=kind in SIDE_BETS,
            )


GAME = shoe_game(
    "dragon_tiger",
    "Dragon Tiger: either side, ties, and bets on one card",
    _table,
    most_decks=12,
    refunds=["tie_refund"],
    game_label="Dragon Tiger",
    family="table",
    headline_variant="8d",
    defaults=packaged("dragon_tiger"),
)
