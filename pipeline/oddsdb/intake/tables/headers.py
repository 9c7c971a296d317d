"""Finds a column by the headings that people give it."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from oddsdb.core.errors import OddsError, unknown
from oddsdb.intake.tables.heading_units import heading_scale as heading_scale
from oddsdb.intake.tables.heading_units import without_units

_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
TOTAL = re.compile(
    r"(?:(?:grand |sub ?)?totals?|sum|(?:zwischen|gesamt|end)?summe|(?:ins)?gesamt(?:ergebnis)?)"
)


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


def is_total(text: object) -> bool:
    """Whether a cell is the label of a totals row."""
    is_short_word = isinstance(text, str) and len(text) < 24 and not text[-1:].isdigit()
    return is_short_word and bool(TOTAL.fullmatch(words_of(str(text))))


@dataclass(frozen=True)
class Role:
    """A column that a command looks for. `given` is the heading that the user named with `option`."""

    name: str
    option: str
    headings: Collection[str]
    given: str | None = None

    def matches(self, header: Sequence[str]) -> list[int]:
        """The columns that fit best: by the very text, else in full, else without a unit."""
        if self.given and (same := [n for n, heading in enumerate(header) if heading == self.given]):
            return same
        wanted = {_spellings(name)[0] for name in ([self.given] if self.given else self.headings)} - {""}
        spellings = [_spellings(heading) for heading in header]
        fits = ([n for n, spelled in enumerate(spellings) if spelled[level] in wanted] for level in (0, 1))
        return next(filter(None, fits), [])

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
