"""A paytable's column of chances: what each cell says, and how far it may have been rounded."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import fsum

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import is_among, listed, words_of
from oddsdb.intake.tables.number_columns import NumberColumn, ReadNumber, exact, ratio
from oddsdb.intake.tables.rows import Row
from oddsdb.intake.values.numbers import Cell, is_fraction, plain_text, readings, scale_word
from oddsdb.paytables.options import ColonOdds, Options

ONE_IN = listed("one in, 1 in, 1 in x, 1 in n, odds 1 in, chance 1 in, chances 1 in, eins in")

_ONE_IN = re.compile(r"(one|eins?|[^a-z]+?) ?(?:in|out of|of|von|aus) ?(.+)")
_STARTS_LIKE_ODDS = re.compile(r"\D{0,8}(1|one|eins?) ?(in|out of|von|aus) ?\d")
_ABOUT = re.compile(r"^(?:[~≈]|approx\.?|approximately|about|ca\.|etwa) ?")
_COLON_ODDS = re.compile(r"1 ?(?::|to|zu) ?(\d.*)")
_OVERALL_ODDS = re.compile(r"overall\D{0,40}1 ?(?P<sign>in|:|to) ?(?P<tries>\d{1,3}[.,]\d\d?)(?!\d)")
_SAYS_ROUNDED = re.compile(r"approx|\brounded|\bca\.|ungefähr|gerundet")
# Overall odds are printed to one decimal or two.
_OVERALL_ROUNDING = 0.051
_SCALES = dict.fromkeys(("%", "percent", "prozent"), Fraction(1, 100)) | {"‰": Fraction(1, 1000)}


@dataclass(frozen=True)
class Chance:
    """`printed` is the decimal that may have been rounded. The chance is that number, or for odds "1 in" it."""

    value: Fraction
    printed: Decimal | None = None
    is_odds: bool = False
    # Whether the cell itself shows rounding, as 1 in 3.53 and ≈ 25% do.
    looks_rounded: bool = False

    def limits(self, room: float, times: int = 1) -> tuple[float, float]:
        """The lowest and the highest chance that print like this one. Odds are rounded cell by cell."""
        value = float(self.value)
        if not (self.is_odds and self.printed):
            return max(value - times * room, 0), value + times * room
        last_place = int(self.printed.as_tuple().exponent)
        half = times * 10.0 ** (last_place if self.looks_rounded else min(last_place, 0)) / 2
        tries = float(self.printed)
        return value * tries / (tries + half), min(value * tries / max(tries - half, 1e-300), 1)


def is_odds(cell: Cell) -> bool:
    """Whether it is written like `1 in 4`."""
    return isinstance(cell, str) and bool(_STARTS_LIKE_ODDS.match(plain_text(cell)))


def is_colon_odds(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_COLON_ODDS.fullmatch(_ABOUT.sub("", plain_text(cell))))


def is_one_in_heading(heading: str) -> bool:
    return is_among(heading, ONE_IN) or bool(re.search(r"\b(1|one|eins) in\b", words_of(heading)))


def _odds(tries_cell: Cell, read: ReadNumber, times: Fraction | int = 1, scale: Fraction | int = 1) -> Chance:
    """Of `times` wins in so many tries. A heading may `scale` the tries."""
    text = plain_text(tries_cell) if isinstance(tries_cell, str) else ""
    if (tries := ratio(tries_cell, read)) <= 0:
        raise OddsError(f"One in {tries} is no chance.")
    if is_fraction(text):
        return Chance(times / (tries * scale))
    printed = read(tries_cell)
    if tries == 1 and len(set(readings(text).values())) > 1:
        raise OddsError(f"One in {text} could be one in 1 or in 1000. Write it without the separator.")
    # 1 in 2.5 is a plain 0.4, and a worksheet's =7/3 is a fraction. 1 in 3.53 and 1 in 14 million are rounded.
    is_plain = tries.denominator == 1 or 10**4 % tries.numerator == 0 or tries != printed
    is_in_words = (scale_word(text) or scale > 1) and len(printed.as_tuple().digits) > 1
    return Chance(times / (tries * scale), printed, True, looks_rounded=bool(is_in_words) or not is_plain)


def _share(cell: Cell, read: ReadNumber, scale: Fraction) -> Chance:
    """It keeps its printed decimals, unless it is a fraction or its unit is no power of ten."""
    places = len(str(scale.denominator)) - 1
    if is_fraction(str(cell)) or (scale.numerator, scale.denominator) != (1, 10**places):
        return Chance(ratio(cell, read) * scale)
    printed = read(cell).scaleb(-places)
    return Chance(exact(printed), printed)


def _fraction(text: str, read: ReadNumber) -> Chance:
    """1/3.53 is as rounded as 1 in 3.53."""
    chance, (top, _, bottom) = Chance(ratio(text, read)), text.partition("/")
    odds = _odds(bottom.strip(), read) if top.strip() == "1" else chance
    return odds if odds.looks_rounded else chance


def _colon_odds(text: str, read: ReadNumber, way: ColonOdds | None) -> Chance:
    if not (found := _COLON_ODDS.fullmatch(text)):
        raise OddsError(f"{text[:60]!r} could be odds or a share. Write a chance like 1 in 4, 1/4 or 25%.")
    if not way:
        raise OddsError(
            f"{text[:60]!r} could mean 1 in {found[1][:60]}, or one win against {found[1][:60]} losses. "
            "Say which with --colon-odds one-in or --colon-odds against."
        )
    return _odds(read(found[1]) + 1 if way == "against" else found[1], read)


def _chance(
    cell: Cell, read: ReadNumber, scale: Fraction, is_one_in: bool, colon: ColonOdds | None
) -> Chance:
    """`0.25`, `25%`, `1/4` or `1 in 4`. `scale` and `is_one_in` say what the heading makes of a bare number."""
    whole_text = plain_text(cell) if isinstance(cell, str) else ""
    text = _ABOUT.sub("", whole_text)
    unit = next((unit for unit in _SCALES if text.endswith(unit)), None)
    number_cell = text.removesuffix(unit or "").strip() or cell
    # Under a heading with a unit, 1/4 is still the chance itself, but 12½ is in that unit.
    is_own_fraction = (
        not unit and bool(re.fullmatch(r"[^/]+/[^/]+", str(cell))) and not re.match(r"\d+ \d\d?/", text)
    )
    if re.search(r"\d ?(:|to|zu) ?\d", text):
        chance = _colon_odds(text, read, colon)
    elif one_in := _ONE_IN.fullmatch(text):
        chance = _odds(one_in[2], read, times=1 if one_in[1].isalpha() else exact(read(one_in[1])))
    elif is_own_fraction:
        chance = _fraction(text, read)
    elif is_one_in and not unit:
        chance = _odds(number_cell, read, scale=scale)
    else:
        chance = _share(number_cell, read, _SCALES[unit] if unit else scale)
    if not 0 <= chance.value <= 1:
        cure = " Write % after a percentage, or name the column with --weight-column." * (chance.value > 1)
        raise OddsError(f"The probability {str(cell)[:60]!r} is outside 0 to 1.{cure}")
    return replace(chance, looks_rounded=True) if text != whole_text else chance


def _scale_of_chances(column: NumberColumn, rest_loses: bool) -> Fraction:
    if shown := column.percent_scale():
        return shown
    if not column.is_headed_percent:
        return column.unit()
    # A workbook stores a cell that shows 25% as 0.25.
    cells = (row.at(column.place) for row in column.rows)
    if not all(isinstance(cell, Decimal) and cell <= 1 for cell in cells if cell != ""):
        return Fraction(1, 100)
    if rest_loses:
        raise OddsError(
            f"{column}: its numbers could be shares or percentages. If the cells show a % sign, take it out of "
            "the heading; if not, type it into the cells."
        )
    return Fraction(1)


def chance_reader(
    column: NumberColumn, options: Options, captions: Sequence[str], wins: Sequence[Row]
) -> Callable[[Row], Chance]:
    """`wins` are the rows that pay. A caption may say that their chances are rounded, or what 1:25 means."""
    scale, is_one_in = _scale_of_chances(column, options.rest_loses), is_one_in_heading(column.heading)
    if scale > 1 and not is_one_in:
        raise OddsError(f"{column}: this is no unit for a chance. Write it like 'per 1000'.")
    said = " ".join(captions)
    overall = _OVERALL_ODDS.search(said)

    def reader(colon: ColonOdds | None) -> Callable[[Row], Chance]:
        return column.reader(partial(_chance, scale=scale, is_one_in=is_one_in, colon=colon))

    def fits(colon: ColonOdds | None) -> bool | None:
        """Whether the overall odds in a caption are those of the wins. None if either is unknown."""
        with suppress(OddsError):
            if overall and (hit_chance := fsum(chance.value for chance in map(reader(colon), wins))):
                tries = float(overall["tries"].replace(",", "."))
                if overall["sign"] != "in" and colon == "against":
                    tries += 1
                return abs(tries - 1 / hit_chance) <= _OVERALL_ROUNDING
        return None

    colon = options.colon_odds or ("one-in" if is_one_in else None)
    if not colon and fits("one-in") != fits("against"):
        colon = "one-in" if fits("one-in") else "against"
    read, is_headed_rounded = reader(colon), _SAYS_ROUNDED.search(column.heading.lower())
    if not (is_headed_rounded or _SAYS_ROUNDED.search(said) or fits(colon) is False):
        return read

    def read_rounded(row: Row) -> Chance:
        chance = read(row)
        return replace(chance, looks_rounded=True) if chance.printed or is_headed_rounded else chance

    return read_rounded


def rounding_room(chances: Sequence[Chance]) -> list[float]:
    """How far each chance may be from the one that was rounded to print it.

    A column is rounded to some decimals or to some digits, and may have lost trailing zeros: beside 0.1667,
    0.5 is 0.5000.
    """
    printed = [chance.printed for chance in chances if chance.printed is not None]
    finest = min((int(number.as_tuple().exponent) for number in printed), default=0)
    digits = max((len(number.as_tuple().digits) for number in printed), default=0)
    # 0.9, 0.09 and 0.005 are round numbers, and no sign of a column that was rounded to one digit.
    as_long = sum(len(number.as_tuple().digits) == digits for number in printed)
    if digits < 2 or 2 * as_long < len(printed):
        digits = max(digits, 3)

    def room(chance: Chance) -> float:
        if chance.printed is None:
            return 0
        place = max(finest, chance.printed.adjusted() - digits + 1) if chance.printed else finest
        # No number is rounded more coarsely than to its own last digit, or to a whole number.
        place = min(place, int(chance.printed.as_tuple().exponent), 0)
        half: float = 10.0**place / 2
        return half * float(chance.value) / float(chance.printed) if chance.printed else half

    return [room(chance) for chance in chances]
