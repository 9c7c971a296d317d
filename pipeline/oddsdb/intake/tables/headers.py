"""What a column's heading says: which role the column has, and in what unit its numbers are."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from oddsdb.core.errors import OddsError, unknown
from oddsdb.intake.values.numbers import Cell, plain_text

_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_MONEY = r"(?:[$€£]|eur|usd|gbp|chf)?"
_COUNTS = {
    **dict.fromkeys(("hundred", "cent"), 100),
    **dict.fromkeys(("thousand", "tausend", "mille"), 1000),
    **dict.fromkeys(("million", "mio"), 10**6),
}
# "per 1,000" or "out of 216", but not "per 5 coins", which names the stake.
_PER = re.compile(
    r"(?:\b(?:per|pro|je|out of|of|von)|/) ?"
    rf"(?P<count>\d{{1,3}}(?:[,.' ]\d{{3}})+|\d+|(?:{'|'.join(_COUNTS)})\b)(?![\d,.])(?P<times> ?(?:k|m|million)\b)?"
    r"(?! ?(?:[$€£¢]|p\b|coins?|credits?|units?|bet|stake|staked|wager|eur|usd|einsatz))(?: ?[a-z]+)?"
)


def _unit(words: str, letters: str = "", beside_money: bool = True) -> re.Pattern[str]:
    """The words anywhere, with or without "in". Its letters only in brackets, or beside a currency: (k) or $k."""
    forms = [
        rf"(?:\bin )?{_MONEY} ?(?<![a-z\d])(?<!mega )(?<!euro )(?:{words})(?![a-z\d])\.?(?: ?(?:of )?{_MONEY})"
    ]
    if letters:
        money = _MONEY if beside_money else ""
        forms.append(rf"[(\[](?:in )?{money} ?(?:{letters}) ?{money}[)\]]")
    if letters and beside_money:
        forms.append(rf"(?:\bin )?(?:[$€£](?:{letters})\b|\b(?:{letters})[$€£])")
    return re.compile("|".join(forms))


_THOUSANDS = r"thousands?|tausend|tsd|teur|(?:in )?1[,.' ]?000s|(?<![,.])'?000s?|in 1[,.' ]?000"
# C$ is the Canadian dollar.
CENTS = _unit("cents?|pence|pennies|rappen|hundredths|¢", "c|ct|p", beside_money=False)
_UNITS = {
    _unit("‰|promille|permille|per mil"): Fraction(1, 1000),
    _unit("‱|basis points?|bps?"): Fraction(1, 10_000),
    _unit("ppm"): Fraction(1, 10**6),
    _unit(_THOUSANDS, "k"): Fraction(1000),
    _unit("millions?|millionen|mio", "m|mn|mm"): Fraction(10**6),
    _unit("billions?|milliarden|mrd", "bn"): Fraction(10**9),
    CENTS: Fraction(1, 100),
}
# Beside a chance or a multiplier, (p) or (m) is its symbol in a formula.
_SYMBOL = re.compile(r"[(\[][a-z][)\]]")
# "×100" can mean that the numbers have been multiplied, or that they should be.
_UNCLEAR = re.compile(
    r"(?<![a-z])[x×*] ?1[0,.' ]*0|10 ?[\^⁰¹²³⁴-⁹⁻]|\b1e-?\d|\b(?:lakhs?|crores?|tenths)\b|%"
)


def without_units(heading: str) -> str:
    """
    >>> without_units("Prize in thousands").strip(), without_units("Wins per 1,000 spins").strip()
    ('prize', 'wins')
    """
    text = _PER.sub("", plain_text(heading))
    for unit in _UNITS:
        text = unit.sub("", text)
    return text


def heading_scale(heading: str, is_money: bool = True) -> Fraction:
    """What to multiply the column's numbers by. Refuses a unit that has two meanings.

    >>> [str(heading_scale(text)) for text in ("Prize ($000s)", "Hits per 10,000", "Stake (p)", "Pays (per $5)")]
    ['1000', '1/10000', '1/100', '1']
    """
    text, scales = plain_text(heading), []
    text = text if is_money else _SYMBOL.sub("", text)
    if per := _PER.search(text):
        count = _COUNTS.get(per["count"]) or int(re.sub(r"\D", "", per["count"]))
        times = {"": 1, "k": 1000}.get((per["times"] or "").strip(), 10**6)
        scales.append(Fraction(1, count * times or 1))
        text = text.replace(per[0], "")
    is_unclear = bool(_UNCLEAR.search(text))
    scales += [scale for unit, scale in _UNITS.items() if unit.search(text)]
    if is_unclear or len(scales) > 1:
        raise OddsError(
            f"The unit in the heading {heading[:60]!r} could be read in several ways. "
            "Take it out, and write the numbers in full."
        )
    return scales[0] if scales else Fraction(1)


def words_of(text: str) -> str:
    """
    >>> words_of(" Häufigkeit (%)"), words_of("betId"), words_of("BET_ID")
    ('haeufigkeit', 'bet id', 'bet id')
    """
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return " ".join(re.findall(r"[^\W_]+", parted.casefold().translate(_GERMAN)))


@lru_cache(maxsize=4096)
def _spellings(heading: str) -> tuple[str, ...]:
    """The heading without spaces: in full, and then without its unit, as in `Stake (EUR)` or `Chance in %`."""
    short = re.sub(r"[(\[].*|\s+in\s*(%|prozent|percent|[$€£]|eur|usd)\s*$", "", heading, flags=re.I | re.S)
    return tuple(words_of(text).replace(" ", "") for text in (heading, without_units(short) or short))


def listed(text: str) -> list[str]:
    """Headings are written as one text, with commas between them."""
    return text.split(", ")


def is_among(heading: str, headings: Collection[str]) -> bool:
    return bool(Role("", "", headings).matches([heading]))


@dataclass(frozen=True)
class Role:
    """A column that a command looks for. `given` is the heading that the user named with `option`."""

    name: str
    option: str = ""
    headings: Collection[str] = ()
    given: str | None = None
    # For headings that cannot be listed, such as "Reel 1".
    fits: Callable[[str], object] | None = None
    # What most of its cells must hold, unless the user named it.
    holds: Callable[[Cell], object] | None = None
    # How many of its columns count towards a row being the header.
    count: int = 1

    @cached_property
    def _wanted(self) -> set[str]:
        return {_spellings(name)[0] for name in ([self.given] if self.given else self.headings)} - {""}

    def matches(self, header: Sequence[str]) -> list[int]:
        """The columns that fit best: by the very text, else in full, else without a unit."""
        if self.given and (same := [n for n, heading in enumerate(header) if heading == self.given]):
            return same
        if self.fits and not self.given:
            return [n for n, heading in enumerate(header) if heading and self.fits(heading)]
        spellings = [_spellings(heading) for heading in header]
        in_full = [n for n, (full, _) in enumerate(spellings) if full in self._wanted]
        return in_full or [n for n, (_, short) in enumerate(spellings) if short in self._wanted]

    def find(self, header: Sequence[str], origin: object) -> int | None:
        """None if there is no such column. Refuses a choice of several, or a named one that is missing."""
        found = self.matches(header)
        if self.given and not found:
            raise OddsError(f"{origin}: {self.option}: {unknown('column', self.given, filter(None, header))}")
        if len(found) > 1:
            names = [header[n] for n in found]
            cure = f"Choose with {self.option}." if len(set(names)) > 1 else "Rename one."
            raise OddsError(f"{origin}: the {self.name} could be {' or '.join(map(repr, names))}. {cure}")
        return found[0] if found else None
