"""The one grammar of numbers, for cells, options and settings: grouped digits, either decimal mark, currency signs,
fractions, and marks that scale a value. A mark that is not understood makes the text no number. None is dropped.

`1,000` has two readings. In a table the rest of its column decides, or else the file's other numbers, or else the
user. `typed.parse_number` has the rule for a typed value.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from datetime import date, time, timedelta
from decimal import Context, Decimal
from fractions import Fraction
from itertools import groupby
from typing import Literal, TypeVar

from oddsdb.core.errors import OddsError

# Text has no surrounding spaces. Only a workbook or a frame has cells of the other types.
Cell = str | Decimal | date | time | timedelta
Mark = Literal[".", ","]
Key = TypeVar("Key")

MARKS: tuple[Mark, Mark] = (".", ",")
MAX_LENGTH = 90
# The limits of an amount of money in a log or a mix.
SMALLEST, LARGEST = 1e-12, 1e15
MISSING = ("", "na", "n/a", "n.a.", "nan", "null", "none", "nil", "-", "--", "\u2013", "\u2014", "\u2212")
# In SQL it stands before a number that the file stored as a number, whose point is never a thousands separator.
TYPED = "\x01"
_ALL_DIGITS = Context(prec=MAX_LENGTH)

_UNIT = re.compile(
    r"(?<![a-z])(?:us(?=\$)|usd[tc]?|eur(?:os?)?|gbp|chf|cad|aud|nzd|sek|nok|dkk|pln|jpy|cny|inr|brl|btc|eth|s?fr\.|kr\.?"
    r"|credits?|coins?)(?![a-z])"
)
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:\d+|[1-9]\d{{0,2}}([{group}' ])(?:\d{{3}}\1)*\d{{3}}|[1-9]\d?(?:,\d\d)+,\d{{3}}|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d*)?(?:e[+-]?\d{{1,3}})?",
        re.ASCII,
    )
    for mark, group in zip(MARKS, ",.", strict=True)
}
_DIGITS = re.compile(r"[.,]?\d(?:[\d.,']| (?=\d{3}(?!\d)))*(?:e[+-]?\d+)?", re.ASCII)
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "’": "'", "‘": "'", "⁄": "/"})  # noqa: RUF001
# Digits that have one reading and need no cleaning, as most have.
_PLAIN = re.compile(r"(\d+(\.\d{1,2}|\.\d{4,})?|0\.\d+)(e[+-]?\d{1,3})?", re.ASCII)

# Money has no third decimal, so where nothing else decides, $1,000 and 1.000 € are a thousand.
_WHOLE_MONEY = re.compile(r"[$£€] ?\d+,\d{3}\)?$|\d\.\d{3}\s?€")

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# ½, or the same typeset from a raised and a lowered digit.
_SMALL_FRACTION = re.compile(rf"[¼-¾⅐-⅞]|[{_RAISED}]+[⁄/][₀-₉]+")  # noqa: RUF001
_FRACTION = re.compile(r"\d ?/ ?\d")
# 1.5×10⁶, 10^6 or 10⁻⁴. On their own 10¹, 10² and 10³ are as likely to be a 10 with a footnote.
_POWER = re.compile(
    rf"(?:(?P<times>.*\d) ?[x×*·] ?)?10(?:\^(?P<typed>-?\d\d?)|(?P<raised>[-⁻]?[{_RAISED}]{{1,2}}))"
)

CENT_MARKS = ("¢", "c", "ct", "cent", "cents", "p", "pence")
# The power of ten that each word after a number stands for.
_SCALES = {
    **dict.fromkeys(CENT_MARKS, -2),
    **dict.fromkeys(("k", "thousand", "tausend", "tsd"), 3),
    **dict.fromkeys(("m", "mn", "mio", "million", "millions", "millionen"), 6),
    **dict.fromkeys(("bn", "billion", "mrd", "milliarde", "milliarden"), 9),
}
_SCALED = re.compile(rf"(?P<digits>.*\d) ?(?P<word>{'|'.join(_SCALES)})\.?")
# Currency signs that name a part of a unit, and so cannot be dropped: the cent, the mill and the pfennig.
PARTS_OF_A_UNIT = "¢₥₰"


class DivisionByZeroError(OddsError):
    pass


def plain_text(text: str) -> str:
    """Lower case, with plain spaces, signs and digits. Raised, lowered and circled digits stay as they are.

    >>> plain_text("1½ TO 1"), plain_text("9¹")
    ('1 1/2 to 1', '9¹')
    """
    if not text.isascii():
        text = _SMALL_FRACTION.sub(lambda found: " " + unicodedata.normalize("NFKC", found[0]), text)
        runs = groupby(text, key=lambda character: unicodedata.category(character) == "No")
        text = "".join(
            "".join(run) if stays else unicodedata.normalize("NFKC", "".join(run)) for stays, run in runs
        )
    return " ".join(text.translate(_TYPOGRAPHY).lower().split())


def _without_currency(text: str) -> str:
    """One between digits stays, and makes the text no number: 2€50 is not 250."""
    if _PLAIN.fullmatch(text):
        return text
    marked = "".join("$" if unicodedata.category(c) == "Sc" and c not in PARTS_OF_A_UNIT else c for c in text)
    marked = _UNIT.sub("$", marked)
    return marked if re.search(r"\d ?\$+ ?\d", marked) else marked.replace("$", "").strip(" '")


def has_currency(text: str) -> bool:
    plain = plain_text(text)
    return _without_currency(plain) != plain.strip("'") or scale_word(plain) in CENT_MARKS


def _unsigned(text: str) -> tuple[str, str]:
    """The sign, and the rest. Accountants write a loss as (2) or 2-."""
    if loss := re.fullmatch(r"\((.*)\)|([\d.,' ]*\d)-", text):
        return "-", (loss[1] or loss[2] or "").strip()
    return (text[0], text[1:].strip()) if text.startswith(("+", "-")) else ("", text)


def _scale_of(text: str) -> tuple[str, str | None]:
    """The digits, and the word that scales them."""
    scaled = _SCALED.fullmatch(re.sub(r"^¢ ?(.*)", r"\1¢", text))
    return (scaled["digits"], scaled["word"]) if scaled else (text, None)


def scale_word(text: str) -> str | None:
    """
    >>> scale_word("$2 Million"), scale_word("(50p)"), scale_word("50")
    ('million', 'p', None)
    """
    return _scale_of(_unsigned(_without_currency(plain_text(text)))[1])[1]


def _power_of_ten(text: str) -> tuple[str, int]:
    """The digits before a power of ten, and its exponent. Other text comes back as it is."""
    if not (power := _POWER.fullmatch(text)):
        return text, 0
    exponent = int(power["typed"] or unicodedata.normalize("NFKC", power["raised"]).translate(_TYPOGRAPHY))
    if power["raised"] and not power["times"] and 0 <= exponent <= 3:
        return text, 0
    return power["times"] or "1", exponent


def readings(text: str) -> dict[Mark, Decimal]:
    """The value under each decimal mark that makes the text a number.

    >>> readings("1,000"), readings("€ 1.234,5"), readings("(2)")["."], readings("two")
    ({'.': Decimal('1000'), ',': Decimal('1.000')}, {',': Decimal('1234.5')}, Decimal('-2'), {})
    >>> [f"{readings(text)['.']:f}" for text in ("50¢", "$2.5 million", "3×10⁴")], readings("9¹")
    (['0.50', '2500000', '30000'], {})
    """
    if len(text) > MAX_LENGTH:
        return {}
    if _PLAIN.fullmatch(text):
        return {".": Decimal(text)} if "." in text else dict.fromkeys(MARKS, Decimal(text))
    plain = plain_text(text)
    bare = _without_currency(plain)
    if bare == "-" != plain:
        # The accounting format writes zero as a currency sign and a dash.
        bare = "0"
    sign, unsigned = _unsigned(bare)
    digits, word = _scale_of(unsigned)
    if word in CENT_MARKS and bare != plain.strip("'"):
        # $50¢ is in two units at once.
        return {}
    digits, exponent = (digits, _SCALES[word]) if word else _power_of_ten(digits)
    if re.fullmatch(r"0[.,](\d{3} )+\d{1,3}", digits):
        # Tables of odds group their decimals: 0.010 000.
        digits = digits.replace(" ", "")
    # 5,- is five and no cents, and 1_000 is a thousand.
    digits = sign + re.sub(r"(?<=\d)[.,]-+$|(?<=\d)_(?=\d)", "", digits).strip()
    return {
        mark: Decimal(re.sub(rf"[^\de+{mark}-]", "", digits).replace(",", ".")).scaleb(exponent, _ALL_DIGITS)
        for mark, form in _FORMS.items()
        if form.fullmatch(digits)
    }


def fraction_of(cell: Cell, read: Callable[[Cell], Fraction]) -> Fraction:
    """A number, a fraction such as `7/6` or `1½`, or a percentage of either. `read` reads each plain number."""
    text = plain_text(cell) if isinstance(cell, str) else ""
    if text.endswith("%") and text.count("%") == 1:
        return fraction_of(text[:-1].strip(), read) / 100
    if not is_fraction(text):
        return read(cell)
    top, _, bottom = (part.strip() for part in text.partition("/"))
    if not (divisor := read(bottom)):
        raise DivisionByZeroError(f"{text[:60]!r} divides by zero.")
    if mixed := re.fullmatch(r"(\d+) (\d{1,2})", top):
        return int(mixed[1]) + int(mixed[2]) / divisor
    return read(top) / divisor


def is_fraction(plain: str) -> bool:
    return bool(_FRACTION.search(plain))


def not_a_number(text: str) -> OddsError:
    if any(digit in text for digit in _RAISED):
        return OddsError(
            f"{text[:60]!r} has a raised digit, which could be a power or a footnote. Write it out."
        )
    return OddsError(f"{text[:60]!r} is not a number." if text else "The cell is empty. Fill it in.")


def marks_shown(cells: Iterable[Cell]) -> set[Mark]:
    """The decimal marks that some number among the cells can only be read with."""
    texts = {plain_text(cell) for cell in cells if isinstance(cell, str) and len(cell) <= MAX_LENGTH}
    numbers = (readings(digits) for text in texts for digits in _DIGITS.findall(text))
    return {mark for found in numbers if len(found) == 1 for mark in found}


def marks_hinted(cells: Iterable[Cell]) -> set[Mark]:
    """The decimal marks that amounts such as $1,000 make likely, for a file in which no number shows one."""
    amounts = (cell for cell in cells if isinstance(cell, str) and _WHOLE_MONEY.search(cell))
    return {"." if "," in amount else "," for amount in amounts}


def settle_marks(shown: Mapping[Key, set[Mark]], given: Mark | None) -> dict[Key, Mark | None]:
    """Each column's decimal mark, from the marks that each column shows. None where nothing decides it."""
    in_file = set().union(*shown.values())
    settled = {}
    for column, own in shown.items():
        marks = own or in_file
        settled[column] = given or (next(iter(marks)) if len(marks) == 1 else None)
    return settled


def read_number(cell: Cell, mark: Mark | None, delimiter: str | None = None) -> Decimal:
    """Keeps the printed decimals. Between commas a lone point is a decimal point, as CSV has it."""
    if isinstance(cell, Decimal):
        return cell
    if not isinstance(cell, str):
        raise OddsError(
            f"The spreadsheet has turned this cell into the date or time {cell}. Format the column as text, "
            "and type it again."
        )
    found = readings(cell)
    if not found:
        raise not_a_number(cell)
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    if mark := mark or ("." if delimiter == "," and "," not in cell else None):
        return found[mark]
    if _WHOLE_MONEY.search(cell):
        return max(found.values(), key=abs)
    options = " or ".join(f"{value.normalize():f}" for value in sorted(found.values()))
    raise OddsError(
        f"{cell!r} could be {options}. Say which with --decimal-mark point or --decimal-mark comma."
    )


def parse_mark(value: object) -> Mark | None:
    """The value of `--decimal-mark`."""
    names: dict[str, Mark] = {".": ".", "point": ".", "dot": ".", ",": ",", "comma": ","}
    if (mark := names.get(str(value).strip().lower())) or value is None:
        return mark
    raise OddsError(f"The decimal mark {str(value)[:20]!r} must be point or comma.")
