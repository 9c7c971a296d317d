"""Chances as people read them: one notation to a column, and 0% or 100% only for what is impossible or certain."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import floor, log10

Chance = Fraction | float

# A percentage with more decimals would show digits that a solved chance does not have.
_MOST_DECIMALS = 10
_SIGNIFICANT = 3
_NEARLY_NEVER, _NEARLY_ALWAYS = 1e-300, 1 - 1e-12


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
        """The notation that shows three digits of the column's smallest chance.

        >>> Notation.fitting([0.25, 1.18e-9]).text(1.18e-9), Notation.fitting([0.25, 1e-18]).text(0.25)
        ('0.000000118%', '2.50000e-01')
        """
        least = min((float(chance) for chance in column if chance and float(chance) > 0), default=1.0)
        decimals = max(cls.decimals, _SIGNIFICANT - 1 - floor(log10(100 * least)))
        return cls(decimals) if decimals <= _MOST_DECIMALS else cls(5, is_scientific=True)

    def _digits(self, value: float) -> str:
        return f"{value:.{self.decimals}e}" if self.is_scientific else f"{value:z,.{self.decimals}%}"

    def bound(self, chance: Chance) -> str | None:
        """What stands for a chance that lies nearer to 0 or 1 than the last digit."""
        last_digit = 10.0 ** -(self.decimals + (1 if self.is_scientific else 2))
        least = _NEARLY_NEVER if self.is_scientific else last_digit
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
    return min(max(chance, _NEARLY_NEVER), _NEARLY_ALWAYS)


def chance_text(chance: Chance | None) -> str:
    """A chance that stands alone."""
    return Notation.fitting([chance]).text(chance)
