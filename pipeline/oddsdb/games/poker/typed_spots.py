"""Reads a spot as a player types it: the game, each player's hand or range, the board and the dead cards."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

from oddsdb.core.errors import OddsError, unknown
from oddsdb.equipment.cards.deck import (
    COMBOS,
    DECK,
    EMOJI_STYLE,
    PLAIN_SYMBOLS,
    SUITS,
    Cards,
    card_name,
    cards_text,
    parse_cards,
    refuse_repeats,
)
from oddsdb.equipment.cards.evaluator import Deck
from oddsdb.games.poker.matchups import hand_ranking
from oddsdb.games.poker.ranges import parse_range
from oddsdb.games.poker.showdowns import Spot
from oddsdb.runtime.progress import note

GAMES = HOLDEM, OMAHA, SHORT_DECK = ("holdem", "omaha", "short_deck")

_CARD = rf"(?:10|[2-9tjqka])[{SUITS}]"
# No hold'em range is written in these ways: AsKsQhJh, As Ks Qh Jh or [As,Ks,Qh,Jh].
_FOUR_CARDS = re.compile(rf"\[?\s*(?:(?:{_CARD}){{4}}|{_CARD}(?:[\s,]+{_CARD}){{3}})\s*\]?")
# One hand as a hand history writes it: As Ks or [As Ks].
_TWO_CARDS = re.compile(rf"\[?\s*({_CARD})[\s,]*({_CARD})\s*\]?")
# AsKs QhJh is a hold'em range of two combos, and could be meant as one Omaha hand.
_TWO_AND_TWO = re.compile(rf"(?:{_CARD}){{2}}\s+(?:{_CARD}){{2}}")
_ANY_FOUR_CARDS = ("random", "any", "*", "xxxx", "****", "100%")


@dataclass(frozen=True)
class OmahaSpot:
    """A hand of None is a random one."""

    hands: Sequence[Sequence[int] | None]
    board: Sequence[int]
    dead: Sequence[int]

    def combos_of(self, player: int) -> int:
        return 1 if self.hands[player] else comb(len(DECK) - len(self.board) - len(self.dead), 4)


def _plain(text: str) -> str:
    return text.translate(PLAIN_SYMBOLS).replace(EMOJI_STYLE, "").lower().strip()


def _could_be_either(text: str) -> bool:
    return bool(_TWO_AND_TWO.fullmatch(_plain(text))) and len(set(parse_cards(text, "hand"))) == 4


def game_of(ranges: Sequence[str], given: str | None) -> str:
    """The one of GAMES that is given. Otherwise Omaha if a hand can only be four cards, and else hold'em."""
    if given is not None:
        by_letters = {game.replace("_", ""): game for game in GAMES}
        if not (game := by_letters.get(re.sub(r"[\W_]", "", str(given).lower()))):
            raise unknown("game", str(given), GAMES)
        return game
    four_cards = next((text for text in ranges if _FOUR_CARDS.fullmatch(_plain(text))), None)
    for text in filter(_could_be_either, ranges):
        cure = f"For one Omaha hand, write {''.join(text.split())} or give --game omaha."
        if four_cards:
            raise OddsError(f"{four_cards!r} is an Omaha hand, but {text!r} is two hold'em hands. {cure}")
        note(f"{text!r} is read as a range of two hold'em hands. {cure}")
    if four_cards:
        note(f"{four_cards!r} is one hand of four cards, so the game is Omaha.")
    return OMAHA if four_cards else HOLDEM


def _known_cards(board: Cards, dead: Cards) -> tuple[list[int], list[int]]:
    shown, gone = parse_cards(cards_text(board), "board"), parse_cards(cards_text(dead), "dead cards")
    if len(shown) not in (0, 3, 4, 5):
        raise OddsError(
            f"A board has three to five cards, not {len(shown)}. Cards that are only out of play are --dead."
        )
    return shown, gone


def _require_enough_cards(deck_size: int, hole_cards: int, dead: Sequence[int]) -> None:
    if 5 + hole_cards + len(dead) > deck_size:
        raise OddsError(f"With {len(dead)} dead cards the deck runs out. Give fewer.")


def _omaha_hand(text: str) -> list[int] | None:
    if _plain(text) in _ANY_FOUR_CARDS:
        return None
    if not (_FOUR_CARDS.fullmatch(_plain(text)) or _TWO_AND_TWO.fullmatch(_plain(text))):
        raise OddsError(
            f"Cannot read {text[:60]!r} as an Omaha hand. Give four cards with their suits, like AsKsQhJh, "
            "or random. Ranges are for hold'em and short deck."
        )
    return parse_cards(text, "hand")


def read_omaha_spot(hands: Sequence[str], board: Cards, dead: Cards) -> OmahaSpot:
    shown, gone = _known_cards(board, dead)
    held = [_omaha_hand(text) for text in hands]
    refuse_repeats([*shown, *gone, *(card for hand in held for card in hand or ())])
    _require_enough_cards(len(DECK), 4 * len(hands), gone)
    return OmahaSpot(held, shown, gone)


def _as_range(text: str) -> str:
    """In a range a space parts two terms, so the two cards of a lone hand are joined."""
    found = _TWO_CARDS.fullmatch(_plain(text))
    return found[1].capitalize() + found[2].capitalize() if found else text


def read_spot(ranges: Sequence[str], board: Cards, dead: Cards, deck: Deck) -> Spot:
    """For the games with two hole cards."""
    shown, gone = _known_cards(board, dead)
    for card in (*shown, *gone):
        if card in deck.missing:
            raise OddsError(
                f"The short deck has no {card_name(card)}. Its cards run from the six to the ace."
            )
    parsed = [parse_range(_as_range(text), lambda: hand_ranking(deck), deck.missing) for text in ranges]
    held = [card for one in parsed if len(one.weights) == 1 for card in COMBOS[next(iter(one.weights))]]
    refuse_repeats([*shown, *gone, *held])
    _require_enough_cards(len(DECK) - len(deck.missing), 2 * len(ranges), gone)
    for one in parsed:
        for text in one.notes:
            note(text)
    return Spot.of([one.weights for one in parsed], shown, gone, deck)
