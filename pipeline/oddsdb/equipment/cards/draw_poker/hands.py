"""The hands that a video poker paytable lists, and their names as machines print them."""

import re
from dataclasses import dataclass
from typing import Literal

from oddsdb.core.errors import OddsError, unknown
from oddsdb.equipment.cards.deck import RANKS
from oddsdb.intake.values.numbers import plain_text

Wild = Literal["deuces", "joker"] | None

# From the highest down.
KINDS = (
    "royal_flush",
    "four_deuces",
    "wild_royal_flush",
    "five_of_a_kind",
    "straight_flush",
    "four_of_a_kind",
    "full_house",
    "flush",
    "straight",
    "three_of_a_kind",
    "two_pair",
    "pair",
)
NOTHING = "nothing"

_PLURALS = dict(
    zip(RANKS, [*(f"{n}s" for n in range(2, 10)), "tens", "jacks", "queens", "kings", "aces"], strict=True)
)
_SINGULARS = dict(zip(RANKS, [*"23456789", "10", "jack", "queen", "king", "ace"], strict=True))
_RANK_WORDS = "deuce|two three|trey four five six|sixe seven eight nine ten|10 jack queen king ace"
_RANK_OF = {
    word + plural: rank
    for rank, words in zip(RANKS, _RANK_WORDS.split(), strict=True)
    for word in (rank.lower(), *words.split("|"))
    for plural in ("", "s")
}

_WILD_CARD = "(?:wild ?cards?|wilds?|deuces?|jokers?|2s)"
_ROYAL = "royal(?: straight)?(?: flush)?"
_NATURAL_ROYAL = f"(?:natural|nat) {_ROYAL}|{_ROYAL} (?:natural|(?:no|without) {_WILD_CARD})"
_OF_A_KIND = "(?:of a kind|of kind|oak|kind|k)"
_SPELLINGS = {
    "royal_flush": f"{_ROYAL}|{_NATURAL_ROYAL}",
    "wild_royal_flush": f"{_WILD_CARD} {_ROYAL}|{_ROYAL} (?:with )?(?:a )?{_WILD_CARD}",
    "five_of_a_kind": f"(?:five|5) ?{_OF_A_KIND}|quints",
    "straight_flush": "(?:straight|str|st) flush",
    "four_of_a_kind": f"(?:four|4) ?{_OF_A_KIND}|quads",
    "full_house": "full ?house",
    "flush": "flush",
    "straight": "straight",
    "three_of_a_kind": f"(?:three|3) ?{_OF_A_KIND}|trips",
    "two_pair": "(?:two|2) ?pairs?",
    "pair": "(?:one |1 )?pair",
}
_OF_RANKS = re.compile(rf"(four|4|quad|five|5) (?:{_OF_A_KIND} )?(.+?)(?: with (.+))?")
_HIGH_PAIR = re.compile(
    r"(?:(?:one |1 |a )?pair (?:of )?)?(\w+) (?:or better|or higher|and up|with)|pair (?:of )?(aces)"
)
_LOSING = re.compile(r"nothing|none|no (?:win|pay|hand)|(?:all )?others?(?: hands)?|los[es]s?|losing hands?")


@dataclass(frozen=True)
class Hand:
    """One line of a paytable. `ranks` narrows a pair, or four or five of a kind, and `kickers` the fifth card."""

    kind: str
    ranks: str = RANKS
    kickers: str = RANKS

    @property
    def name(self) -> str:
        """
        >>> Hand("four_of_a_kind", "234", "234A").name, Hand("pair", "KA").name
        ('four_2s_to_4s_with_ace_to_4', 'kings_or_better')
        """
        name = self.kind
        if self.ranks != RANKS and self.kind == "pair":
            name = f"{_PLURALS[self.ranks[0]]}_or_better"
        elif self.ranks != RANKS:
            name = f"{self.kind.partition('_')[0]}_{_listed(self.ranks, _PLURALS)}"
        return name if self.kickers == RANKS else f"{name}_with_{_listed(self.kickers, _SINGULARS)}"

    @property
    def precedence(self) -> tuple[int, int, int, str]:
        """Sorts the highest hand first, and within a kind the narrowest."""
        return KINDS.index(self.kind), len(self.ranks), len(self.kickers), self.name


def _listed(ranks: str, words: dict[str, str]) -> str:
    ace_low = "A" + ranks[:-1] if ranks.endswith("A") else ranks
    for run, order in ((ranks, RANKS), (ace_low, "A" + RANKS)):
        if len(run) > 2 and run in order:
            return f"{words[run[0]]}_to_{words[run[-1]]}"
    return "_".join(words[rank] for rank in ranks)


def _words(text: str) -> str:
    """
    >>> _words("4 2's,3's w/ A-4"), _words("Four-of-a-Kind")
    ('4 2s 3s with a - 4', 'four - of - a - kind')
    """
    plain = re.sub(r"['’`]", "", plain_text(text[:200]))
    plain = re.sub(r"\bw/o\b", " without ", plain)
    plain = re.sub(r"\bw\b/?|\+|\bplus\b", " with ", plain)
    words = re.findall(r"[^\W_]+|-", re.sub("[–—]", "-", plain))
    return " ".join(word for word in words if word not in ("any", "kicker", "kickers"))


def _ranks(text: str) -> str | None:
    """
    >>> _ranks("2s 3s or 4s"), _ranks("5s thru ks"), _ranks("a - 4"), _ranks("2 - 3 - 4"), _ranks("hearts")
    ('234', '56789TJQK', '234A', '234', None)
    """
    words = [word for word in text.split() if word not in ("or", "and", "an")]
    found: set[str] = set()
    for place, word in enumerate(words):
        if word in _RANK_OF:
            found.add(_RANK_OF[word])
        elif word in ("-", "to", "thru", "through") and 0 < place < len(words) - 1:
            first, last = _RANK_OF.get(words[place - 1]), _RANK_OF.get(words[place + 1])
            order = "A" + RANKS if first == "A" and last in tuple("23456789") else RANKS
            if not first or not last:
                return None
            low, high = sorted((order.index(first), order.index(last)))
            found.update(order[low : high + 1])
        else:
            return None
    return "".join(rank for rank in RANKS if rank in found) or None


def _unhyphenated(text: str) -> str:
    return " ".join(word for word in _words(text).split() if word != "-")


def hand_named(text: str) -> Hand | None:
    """
    >>> [hand_named(text).name for text in ("4 ACES WITH ANY 2,3,4", "Royal flush w/ deuces", "Four 5-K")]
    ['four_aces_with_2_to_4', 'wild_royal_flush', 'four_5s_to_kings']
    """
    plain = _unhyphenated(text)
    for kind, spelling in _SPELLINGS.items():
        if re.fullmatch(f"(?:(?:all )?other )?(?:{spelling})(?: (?:all )?others?)?", plain):
            return Hand(kind)
    if (pair := _HIGH_PAIR.fullmatch(plain)) and (lowest := _RANK_OF.get(pair[1] or pair[2])):
        return Hand("pair", RANKS[RANKS.index(lowest) :])
    # A hyphen between ranks is a range. Those in "four-of-a-kind - aces" are not.
    ranged = re.sub(r"^(\w+) (?:- )?(?:of (?:- )?a (?:- )?kind (?:- )?)?", r"\1 ", _words(text))
    if not (found := _OF_RANKS.fullmatch(ranged)):
        return None
    # In "four aces with a 2", the a is an article: no fifth ace exists.
    ranks, kickers = _ranks(found[2]), _ranks(found[3]) if found[3] else RANKS
    if ranks == "A" and kickers and kickers != RANKS:
        kickers = kickers.removesuffix("A")
    if not ranks or not kickers:
        return None
    if found[1] in ("five", "5"):
        return Hand("five_of_a_kind", ranks) if kickers == RANKS else None
    if found[2] == "deuces":
        return Hand("four_deuces", kickers=kickers)
    return Hand("four_of_a_kind", ranks, kickers)


def says_natural(text: str) -> bool:
    return bool(re.fullmatch(_NATURAL_ROYAL, _unhyphenated(text)))


def names_no_win(text: str) -> bool:
    return bool(_LOSING.fullmatch(_unhyphenated(text)))


def parse_hand(text: str, wild: Wild) -> Hand:
    """Refuses a name that is unknown, and a hand that the deck cannot make."""
    if not (hand := hand_named(text)):
        kinds = [kind.replace("_", " ") for kind in KINDS[:-1]]
        raise unknown("hand", text, [*kinds, "four aces", "four 2s to 4s", "jacks or better"])
    if wild == "deuces" and hand.kind == "four_of_a_kind" and hand.ranks == "2":
        return Hand("four_deuces", kickers=hand.kickers)
    if hand.kind in ("four_deuces", "wild_royal_flush", "five_of_a_kind"):
        named = [card for card in ("deuces", "joker") if card[:5] in text.lower()]
        if wild not in (fitting := named or ["deuces", "joker"]):
            raise OddsError(f"{text[:60]!r} needs wild cards. Give --wild {' or --wild '.join(fitting)}.")
    return hand


def parse_wild(value: object) -> Wild:
    cards: dict[str, Wild] = {"deuces": "deuces", "deuce": "deuces", "joker": "joker", "none": None}
    if (word := str(value).strip().lower()) not in cards:
        raise unknown("wild card", str(value), ("deuces", "joker"))
    return cards[word]
