"""What a file says above and below its paytable: that the odds are rounded, or that prizes are in some unit."""

import re
from collections import deque
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.heading_units import heading_scale
from oddsdb.intake.tables.layout import Layout
from oddsdb.intake.tables.rows import encoding_of
from oddsdb.intake.values.numbers import plain_text

_LAST_ROWS = 20
_SAYS_ROUNDED = re.compile(r"approx|\brounded|\bca\.|ungefähr|gerundet")
_OVERALL_ODDS = re.compile(r"overall\D{0,40}1 ?(?:in|:) ?(\d{1,3}[.,]\d\d?)(?!\d)")


def captions(layout: Layout) -> list[str]:
    """Titles, footnotes and the prose around a Markdown table, in lower case."""
    if layout.markdown_line:
        lines = layout.path.read_text(encoding_of(layout.path)).splitlines()
        texts = [line for line in lines if "|" not in line]
    else:
        every_row = replace(layout, header_row=0, used=None, summed=()).rows()
        above = list(takewhile(lambda row: row.number < layout.header_row, every_row))
        below = [row for row in deque(every_row, _LAST_ROWS) if sum(cell != "" for cell in row.cells) == 1]
        texts = [" ".join(map(str, row.cells)) for row in above + below]
    return [text for text in map(plain_text, texts) if text]


def says_rounded(texts: list[str], hit_chance: float) -> bool:
    """In so many words, or by overall odds that the rows do not add up to."""
    text = " ".join(texts)
    overall = _OVERALL_ODDS.search(text)
    is_off = overall and hit_chance and abs(float(overall[1].replace(",", ".")) - 1 / hit_chance) > 0.051
    return bool(_SAYS_ROUNDED.search(text) or is_off)


def names_a_unit(text: str) -> bool:
    with suppress(OddsError):
        return heading_scale(text.replace("%", "")) != Fraction(1)
    return False
