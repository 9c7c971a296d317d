"""Chances as people read them: one notation to a column, and 0% or 100% only for what is impossible or certain."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import nextafter

from oddsdb.core.digits import decimals_for, percent, significant

Chance = Fraction | float

# A percentage with more decimals would show digits that a solved chance does not have.
_MOST_DECIMALS = 10
# These stand for any chance that rounds to 0 or 1. A spreadsheet keeps 15 digits. raw.uncertain has the same two.
NEARLY_NEVER, NEARLY_ALWAYS = 1e-300, 0.999999999999999


@dataclass(frozen=True)
class Notation:
    """Percentages with so many decimals, or plain ratios in powers of ten.

    >>> [Notation(2).text(chance) for chance in (0, 1e-9, 0.390579, 1 - 1e-9, 1)]
    ['0.00%', '<0.01%', '39.06%', '>99.99%', '100.00%']
    """

    decimals: int = 4
    is_scientific: bool = False

    @classmethod
    def fitting(cls, column: Iterable[Chance | None]) -> "Notation":
        """The notation that shows three digits of the column's smallest chance, as far as percentages can.

        It is powers of ten only if every chance is too small for a percentage.

        >>> [Notation.fitting([large, 1e-18]).text(large) for large in (0.25, 1e-17)]
        ['25.0000000000%', '1.00000e-17']
        """
        sizes = (float(chance) for chance in column if chance)
        needed = [decimals_for(100 * size, cls.decimals) for size in sizes if size > 0] or [cls.decimals]
        if min(needed) > _MOST_DECIMALS:
            return cls(5, is_scientific=True)
        return cls(min(max(needed), _MOST_DECIMALS))

    def _digits(self, value: float) -> str:
        return f"{value:.{self.decimals}e}" if self.is_scientific else percent(value, self.decimals)

    def bound(self, chance: Chance) -> str | None:
        """What stands for a chance that lies nearer to 0 or 1 than the last digit."""
        last_digit = 10.0 ** -(self.decimals + (1 if self.is_scientific else 2))
        least = NEARLY_NEVER if self.is_scientific else last_digit
        if 0 < chance < 1 and float(chance) < least:
            return f"<{self._digits(least)}"
        if 0 < chance < 1 and float(chance) > 1 - last_digit:
            return f">{self._digits(1 - last_digit)}"
        return None

    def text(self, chance: Chance | None) -> str:
        return "–" if chance is None else self.bound(chance) or self._digits(float(chance))

    def cell_format(self, chance: Chance) -> str:
        """The number format under which a spreadsheet shows the chance as `text` does."""
        if bound := self.bound(chance):
            return f'"{bound.upper()}"'
        return f"0.{'0' * self.decimals}{'E+00' if self.is_scientific else '%'}"


def uncertain(chance: float) -> float:
    """A computed chance of something that may or may not happen, moved off 0 or 1 if rounding put it there."""
    return min(max(chance, NEARLY_NEVER), NEARLY_ALWAYS)


def rounded_chance(chance: float, digits: int) -> float:
    """To so many significant digits, but 0 or 1 only if it was.

    >>> rounded_chance(1 - 1e-11, 10), rounded_chance(1.0, 10)
    (0.999999999999999, 1.0)
    """
    rounded = significant(chance, digits)
    return uncertain(rounded) if 0 < chance < 1 else rounded


def nearest_double(value: Fraction) -> float:
    """Except that it is 0 or 1 only if the fraction is. A stored chance is summed, so it moves by one bit at most.

    >>> nearest_double(1 - Fraction(1, 13**15)), nearest_double(Fraction(1))
    (0.9999999999999999, 1.0)
    """
    double = float(value)
    return nextafter(double, 0.5) if double in (0, 1) and 0 < value < 1 else double


def chance_text(chance: Chance | None) -> str:
    """A chance that stands alone."""
    return Notation.fitting([chance]).text(chance)
