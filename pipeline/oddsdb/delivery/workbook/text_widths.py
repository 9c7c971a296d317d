"""How much room text takes in print, in ems. A workbook has to say so itself, as merged cells never grow to fit."""

import re
from functools import lru_cache
from math import ceil
from typing import Any
from unicodedata import east_asian_width

# Windows and macOS have this font, and what stands in for it on Linux is as wide. So a card prints alike on all three.
FONT = "Verdana"
DIGIT = 0.636
BOLD = 1.14
_WIDTHS = {
    letter: width
    for letters, width in {
        "ijl'": 0.3,
        " .,ftI": 0.37,
        'r:;/-()!"J': 0.44,
        "csz": 0.53,
        "abdeghknopquvxy": 0.62,
        "0123456789*": DIGIT,
        "wM×<>=+▲": 0.85,
        "mW%": 1.03,
    }.items()
    for letter in letters
}
# A spreadsheet shows at most so many characters of a number that has no format.
_GENERAL_DIGITS = 11


@lru_cache(maxsize=20_000)
def width_of(text: str) -> float:
    """That of its longest line."""
    return max(
        sum(_WIDTHS.get(letter) or (1.0 if east_asian_width(letter) == "W" else 0.74) for letter in line)
        for line in text.split("\n")
    )


def longest_word(text: str) -> float:
    return max(map(width_of, text.split()), default=0)


@lru_cache(maxsize=20_000)
def line_count(text: str, width: float) -> int:
    """
    >>> [line_count("one two three", width) for width in (8, 5, 3)]
    [1, 2, 3]
    """
    lines, space = 0, width_of(" ")
    for paragraph in text.split("\n"):
        lines, used = lines + 1, -space
        for word in map(width_of, paragraph.split()):
            if used + space + word <= width + 1e-6:
                used += space + word
            else:
                lines += (used > 0) + ceil(word / width) - 1
                used = min(word, width)
    return lines


def as_shown(value: Any, number_format: str) -> str:
    """Near enough to measure, for any format.

    >>> as_shown(1234.5, "×#,##0.00##"), as_shown(0.25, "0.00%"), as_shown(1e-9, '"<0.01%"')
    ('×1,234.50', '25.00%', '<0.01%')
    """
    if value is None or isinstance(value, str | bool):
        return "" if value is None else str(value)
    digits = re.fullmatch(r"([^#0\"]*)([#,]*)0(?:\.(0*)(#*))?(.*)", number_format.split(";")[-1])
    if not digits:
        return str(value)[:_GENERAL_DIGITS] if number_format == "General" else number_format.strip('"')
    before, thousands, fixed, optional, after = digits.groups("")
    scaled = float(value) * (100 if "%" in after else 1)
    whole, point, decimals = f"{scaled:{',' if thousands else ''}.{len(fixed + optional)}f}".partition(".")
    return before + whole + point + decimals.rstrip("0").ljust(len(fixed), "0") + after
