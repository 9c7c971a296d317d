"""Hold'em ranges, as players paste them. sql/poker/macros/ranges.sql reads the same notation."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations

from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.deck import (
    COMBOS,
    EMOJI_STYLE,
    MAX_LENGTH,
    PLAIN_SYMBOLS,
    RANKS,
    SUITS,
    card_name,
    combo_name,
    hand_name,
)

_TOKEN = re.compile(
    r"""
    \[[^\]]*\]                              # a weight's tag: [50] or [/50]
    | [^\s,;\[:@-]+                         # a term: QQ+,
      (?:\s*(?:[-:@]\s*[^\s,;\[:@-]+|%))*   # which may go on past spaces: KTo - K7o, JTo : 0.2, QQ @ 25, 15 %
    | [\s,;]+                               # what parts two terms
    | .                                     # anything else, to be refused
    """,
    re.VERBOSE,
)
# JTo:0,2 or 12,5%.
_DECIMAL_COMMA = re.compile(r"[:@]\s*0,\d|(?:^|[\s,;@])\d+,\d+\s*%")
# 0.2, .2 or 20%.
_SHARE = re.compile(r"(?P<number>\d{1,3}(?:\.\d{1,12})?|\.\d{1,12})(?P<percent>%?)")
# After @ these could be shares or percentages: 0.25, .25 or 1.0.
_UNCLEAR_PERCENT = re.compile(r"0*\.\d+|1\.0+")
# Four to six cards: AsKsQhJh, As Ks Qh Jh, AAKK or AAxxds.
_OMAHA_CARDS = re.compile(rf"(?:(?:10|[2-9tjqka])[{SUITS}][\s,{EMOJI_STYLE}]*){{4,6}}")
_OMAHA_RANKS = re.compile(r"[2-9tjqka][2-9tjqkax*]{3}(?:ds|ss|r)?")
_IGNORED = re.compile(rf"[\s{EMOJI_STYLE}]")


# A term as it is published, the other ways to write it, and its combos as indices into COMBOS.
Term = tuple[str, list[str], list[int]]


@cache
def _classes() -> dict[str, list[int]]:
    classes: dict[str, list[int]] = {}
    for index, combo in enumerate(COMBOS):
        classes.setdefault(hand_name(combo), []).append(index)
        if len(hand_name(combo)) == 3:
            classes.setdefault(hand_name(combo)[:2], []).append(index)
    return classes


def _combos(names: list[str]) -> list[int]:
    return [index for name in names for index in _classes()[name]]


def _spans(line: list[str]) -> Iterator[Term]:
    """Every stretch of a line of classes, written from either end. One `s` or `o` serves both ends: AK-87s."""
    for first, last in combinations(range(len(line)), 2):
        top, bottom = line[first], line[last]
        name, *others = dict.fromkeys(
            spelling
            for start, end in ((top, bottom), (bottom, top))
            for spelling in (f"{start}-{end}", f"{start[:2]}-{end}", f"{start}-{end[:2]}")
        )
        yield name, others, _combos(line[first : last + 1])


def _line(names: list[str]) -> Iterator[Term]:
    """Classes from the best down: each alone, each with all above it, and the stretches between them."""
    for place, name in enumerate(names):
        reverse = name[1] + name[0] + name[2:]
        yield name, [reverse, f"{name}-{name}"], _combos([name])
        yield f"{name}+", [f"{reverse}+"], _combos(names[: place + 1])
    yield from _spans(names)


@cache
def terms() -> list[Term]:
    """Python and SQL both look terms up in this one list."""
    down = RANKS[::-1]
    found: list[Term] = [("random", ["any", "any2", "xx", "*"], list(range(len(COMBOS))))]
    found += [
        (combo_name(combo), [card_name(combo[1]) + card_name(combo[0])], [n])
        for n, combo in enumerate(COMBOS)
    ]
    found += _line([rank + rank for rank in down])
    for suffix in ("s", "o", ""):
        for place, high in enumerate(down):
            found += _line([high + low + suffix for low in down[place + 1 :]])
        for gap in range(1, 13):
            found += _spans([high + low + suffix for high, low in zip(down, down[gap:], strict=False)])
    return found


@cache
def spellings() -> dict[str, Term]:
    """Every accepted spelling, in lower case."""
    return {spelling.lower(): term for term in terms() for spelling in (term[0], *term[1])}


@dataclass(frozen=True)
class Range:
    """Weights above zero by index into COMBOS, and what the user should know about how the text was read."""

    weights: dict[int, float]
    notes: tuple[str, ...] = ()


def _share(text: str) -> Fraction | None:
    """`0.2` or `20%`, from 0 to 1."""
    found = _SHARE.fullmatch(text)
    share = Fraction(found["number"]) / (100 if found["percent"] else 1) if found else None
    return share if share is not None and share <= 1 else None


def _weight(suffix: str) -> Fraction | None:
    """What follows a term: nothing, a share as in `:0.2`, or a percentage as in `@25`."""
    if not suffix:
        return Fraction(1)
    if suffix.startswith(":"):
        return _share(suffix[1:])
    return None if _UNCLEAR_PERCENT.fullmatch(suffix[1:]) else _share(suffix[1:].removesuffix("%") + "%")


def _best(share: Fraction, ranking: Sequence[str]) -> list[int]:
    """The fewest best classes that hold at least this share of the deck's combos."""
    chosen: list[int] = []
    wanted = share * len(_combos(list(ranking)))
    for hand in ranking:
        if len(chosen) < wanted:
            chosen += _classes()[hand]
    return chosen


def _read_term(term: str, ranking: Callable[[], Sequence[str]], notes: list[str]) -> list[int] | None:
    if term.endswith("%"):
        if not (share := _share(term)):
            return None
        combos = _best(share, ranking())
        last = hand_name(COMBOS[combos[-1]])
        notes.append(
            f"{term} is the {len(combos)} best combos by equity against a random hand, down to {last}."
        )
        return combos
    if not (found := spellings().get(term.replace("10", "t"))):
        return None
    name, _, combos = found
    if name.endswith("+") and name[0] != "A" and 1 <= RANKS.index(name[0]) - RANKS.index(name[1]) <= 2:
        hands = ", ".join(dict.fromkeys(hand_name(COMBOS[index]) for index in combos))
        notes.append(
            f"{name} raises only the kicker, so it is {hands}. Write a run of connectors like KQs-T9s."
        )
    return combos


def parse_range(text: str, ranking: Callable[[], Sequence[str]], missing: Collection[int] = ()) -> Range:
    """A combo that is named twice counts once, with its last weight. `ranking` lists the classes, best first.

    Combos with a card that is `missing` from the deck are left out.

    >>> len(parse_range("QQ+, ajo+ [50]10♠9♠[/50]", list).weights)
    55
    """
    if len(text) > MAX_LENGTH:
        raise OddsError(f"A range may have {MAX_LENGTH:,} characters, and this one has {len(text):,}.")
    plain = text.translate(PLAIN_SYMBOLS).lower()

    def refusal(found: re.Match[str], cure: str) -> OddsError:
        word = text[found.start() : found.end()][:40]
        return OddsError(
            f"Cannot read {word!r} at position {found.start() + 1} of the range {text[:60]!r}. {cure}"
        )

    if comma := _DECIMAL_COMMA.search(plain):
        raise refusal(comma, "Write decimals with a point, and put a space after a comma between terms.")
    weights: dict[int, float] = {}
    notes: list[str] = []
    group: re.Match[str] | None = None
    group_weight = Fraction(1)
    for token in _TOKEN.finditer(plain):
        word = _IGNORED.sub("", token[0])
        if not word.strip(",;"):
            continue
        if word.startswith("["):
            share = _share(word[1:-1].removeprefix("/") + "%")
            if share is None or word.startswith("[/") != bool(group) or (group and share != group_weight):
                raise refusal(token, "Weigh terms like [50]AA,KK[/50], from 0 to 100.")
            group, group_weight = (None, Fraction(1)) if group else (token, share)
            continue
        term = re.split("[:@]", word)[0]
        if (weight := _weight(word.removeprefix(term))) is None:
            raise refusal(
                token, "A weight is from 0 to 1, like JTo:0.2, or a percentage, like JTo@20 or JTo@0.5%."
            )
        if (combos := _read_term(term, ranking, notes)) is None:
            if _OMAHA_RANKS.fullmatch(term) or any(map(_OMAHA_CARDS.fullmatch, (term, plain.strip()))):
                raise OddsError(
                    f"The range {text[:60]!r} has a hand of more than two cards. Put commas between hands of two, "
                    "like AsKs,QhJh. Omaha takes one hand of four cards with their suits, like AsKsQhJh --game omaha."
                )
            raise refusal(token, "Terms look like QQ+, AJo+, AK, KTo-K7o, T9s-65s, AsKs, 15% or random.")
        in_deck = [index for index in combos if COMBOS[index][1] not in missing]
        if not in_deck:
            raise refusal(token, "The short deck has no card below a six.")
        if len(in_deck) < len(combos) < len(COMBOS):
            notes.append(
                "The short deck has no card below a six, so hands with one are left out of the range."
            )
        weights |= dict.fromkeys(in_deck, float(weight * group_weight))
    if group:
        raise refusal(group, "Close it, like [50]AA[/50].")
    if not any(weights.values()):
        raise OddsError(f"The range {text[:60]!r} holds no hand. Give one, like QQ+,AKs.")
    held = {index: weight for index, weight in sorted(weights.items()) if weight}
    return Range(held, tuple(dict.fromkeys(notes)))
