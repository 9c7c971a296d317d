"""The rules of a table, as data. docs/blackjack.md says what each one means."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from oddsdb.core.errors import OddsError, at, unknown
from oddsdb.core.words import counted
from oddsdb.equipment.own_game import id_part
from oddsdb.equipment.packaged import packaged
from oddsdb.intake.toml_file import plain_keys
from oddsdb.intake.values.payouts import marked_net, payout_text
from oddsdb.intake.values.typed import parse_number, parse_switch, parse_whole, shown

# Ten-valued cards in a deck. A Spanish deck keeps its jacks, queens and kings.
TENS = {"blackjack": 16, "spanish_21": 12, "pontoon": 12}
_HOLE_CARD_RULES = {
    "peek": "dealer peeks",
    "lose_all": "no hole card, and a dealer's blackjack takes all bets",
    "lose_original_and_busted": "no hole card, and a dealer's blackjack takes original and busted bets",
}
_DOUBLING_RULES = {
    "any_cards": "double on any number of cards",
    "any_two": "double on any two cards",
    "9_to_11": "double on 9 to 11",
    "10_to_11": "double on 10 to 11",
    "none": "no doubling",
}
HOLE_CARDS, DOUBLES = tuple(_HOLE_CARD_RULES), tuple(_DOUBLING_RULES)
MAX_DECKS, MAX_HANDS, MAX_SETS = 12, 4, 100


@dataclass(frozen=True)
class Rules:
    variant: str
    # None is an infinite shoe.
    decks: int | None
    dealer_hits_soft_17: bool
    blackjack_pays: Fraction
    hole_card: str
    double_on: str
    double_after_split: bool
    max_hands: int
    resplit_aces: bool
    hit_split_aces: bool
    late_surrender: bool
    twenty_one_wins: bool
    pays_bonuses: bool
    super_bonus_units: int
    double_rescue: bool
    doubled_ace_is_one: bool

    @property
    def shoe(self) -> tuple[int, ...]:
        """The cards of each value, from ace to ten."""
        return tuple(count * (self.decks or 1) for count in (*[4] * 9, TENS[self.variant]))

    @property
    def in_words(self) -> str:
        shoe = counted(self.decks, "deck") if self.decks else "Infinite shoe"
        extras = {
            "resplit aces": self.resplit_aces,
            "no resplitting aces": self.max_hands > 2 and not self.resplit_aces,
            "hit split aces": self.hit_split_aces,
            "one card to split aces": self.max_hands > 1 and not self.hit_split_aces,
            "late surrender": self.late_surrender,
            "no surrender": not self.late_surrender,
            "your 21 always wins": self.twenty_one_wins,
            "bonuses on 21": self.pays_bonuses,
            "no super bonus": self.pays_bonuses and not self.super_bonus_units,
            f"super bonus of {self.super_bonus_units} stakes": self.super_bonus_units > 0,
            "double rescue": self.double_rescue,
            "aces count 1 when doubling": self.doubled_ace_is_one,
        }
        clauses = [
            shoe if self.variant == "blackjack" else f"{shoe} of 48 cards",
            f"dealer {'hits' if self.dealer_hits_soft_17 else 'stands on'} soft 17",
            f"blackjack pays {payout_text(self.blackjack_pays)}",
            _HOLE_CARD_RULES[self.hole_card],
            _DOUBLING_RULES[self.double_on],
            "double after split" if self.double_after_split else "no double after split",
            "no splitting" if self.max_hands == 1 else f"split to {self.max_hands} hands",
            *(words for words, holds in extras.items() if holds),
        ]
        return f"{'; '.join(clauses)}."


def _choice(what: str, choices: tuple[str, ...]) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        name = id_part(str(value).replace("-1", " to 1").replace("any 2", "any two"))
        if name not in choices:
            raise unknown(what, str(value), choices)
        return name

    return parse


def _decks(value: Any) -> int | None:
    if value is None or str(value).strip().lower() in ("infinite", "inf", "infinity"):
        return None
    try:
        return parse_whole(value, "number of decks", 1, MAX_DECKS)
    except OddsError as error:
        raise OddsError(f'{error} An infinite shoe is "infinite".') from error


def _blackjack_pays(value: Any) -> Fraction:
    marked = marked_net(value, parse_number) if isinstance(value, str) else None
    net = parse_number(value, "payout") if marked is None else marked
    if not 1 <= net <= 3 or net.denominator > 100:
        raise OddsError(
            f'{shown(value)} must be from 1:1 to 3:1, in at most hundredths. Write it like "3:2".'
        )
    return net


_PARSERS: dict[str, Callable[[Any], Any]] = dict.fromkeys(Rules.__dataclass_fields__, parse_switch) | {
    "variant": _choice("variant", tuple(TENS)),
    "decks": _decks,
    "blackjack_pays": _blackjack_pays,
    "hole_card": _choice("hole card rule", HOLE_CARDS),
    "double_on": _choice("doubling rule", DOUBLES),
    "max_hands": lambda value: parse_whole(value, "number of hands", 1, MAX_HANDS),
    "super_bonus_units": lambda value: parse_whole(value, "super bonus", 0, 100_000),
}

# A rule that means nothing without another: the rule, the other, and the values of the other that allow it.
_NEEDS = (
    ("double_after_split", "max_hands", (2, 3, 4)),
    ("double_after_split", "double_on", DOUBLES[:-1]),
    ("resplit_aces", "max_hands", (3, 4)),
    ("hit_split_aces", "max_hands", (2, 3, 4)),
    ("double_rescue", "double_on", DOUBLES[:-1]),
    ("doubled_ace_is_one", "double_on", DOUBLES[:-1]),
    ("super_bonus_units", "pays_bonuses", (True,)),
)


def changed(base: Mapping[str, Any], given: Mapping[str, Any]) -> Rules:
    """An inherited rule that a change leaves without meaning is switched off. One that is given is refused."""
    values = {**base, **given}
    for rule, other, allowed in _NEEDS:
        if values[rule] and values[other] not in allowed:
            if rule in given:
                raise OddsError(
                    f"{rule} contradicts {other} = {str(values[other]).lower()}. Change one of them."
                )
            values[rule] = False if isinstance(values[rule], bool) else 0
    return Rules(**values)


def _declared(table: Any, known: Mapping[str, Rules]) -> Rules:
    if not isinstance(table, dict):
        raise OddsError("A rule set is a table. Write [blackjack.rules.<name>], and its rules below it.")
    entries, given = plain_keys(table, "The rule set"), {}
    like = entries.pop("like", None)
    for key, value in entries.items():
        if key not in _PARSERS:
            raise unknown("rule", key, ["like", *_PARSERS])
        with at(key):
            given[key] = _PARSERS[key](value)
    if like is None:
        variant = given.get("variant", "blackjack")
        alike = (asdict(rules) for rules in known.values() if rules.variant == variant)
        return changed(next(alike, {}), given)
    base = known[known_name(like, known)]
    if given.get("variant", base.variant) != base.variant:
        raise OddsError(f"variant = {given['variant']} contradicts like = {like}, which is {base.variant}.")
    return changed(asdict(base), given)


def known_name(value: Any, known: Mapping[str, Rules]) -> str:
    if (name := id_part(str(value).lower().removeprefix("blackjack/"))) not in known:
        raise unknown("rule set", str(value), known)
    return name


def _added(tables: Mapping[str, Any], known: Mapping[str, Rules]) -> dict[str, Rules]:
    sets = dict(known)
    for given, table in tables.items():
        if (name := id_part(given)) in sets:
            raise OddsError(
                f'There is already a rule set {name!r}. Choose another name, and write like = "{name}".'
            )
        with at(name):
            sets[name] = _declared(table, sets)
    return {name: rules for name, rules in sets.items() if name not in known}


@cache
def shipped() -> dict[str, Rules]:
    return _added(packaged("blackjack", "rule_sets"), {})


def parse_rule_sets(value: Any) -> dict[str, Rules]:
    """The user's own sets, by name."""
    if not isinstance(value, dict | None) or len(value or {}) > MAX_SETS:
        raise OddsError(
            f"Write [blackjack.rules.<name>] and its rules below it, for at most {MAX_SETS} names."
        )
    return _added(value or {}, shipped())


_ALTERNATIVES: dict[str, tuple[Any, ...]] = {
    "decks": (1, 2, 4, 6, 8, None),
    "dealer_hits_soft_17": (False, True),
    "blackjack_pays": (Fraction(1), Fraction(6, 5), Fraction(3, 2), Fraction(2)),
    "hole_card": HOLE_CARDS,
    "double_on": DOUBLES,
    "max_hands": (1, 2, 3, 4),
    "super_bonus_units": (0, 200),
}


def single_changes(rules: Rules) -> Iterator[tuple[str, Rules]]:
    """Each rule at each of its other customary values, where that contradicts nothing."""
    base = asdict(rules)
    for rule in list(_PARSERS)[1:]:
        for value in _ALTERNATIVES.get(rule, (False, True)):
            is_allowed = all(base[other] in allowed for needy, other, allowed in _NEEDS if needy == rule)
            if value != base[rule] and is_allowed:
                yield rule, changed(base, {rule: value})
