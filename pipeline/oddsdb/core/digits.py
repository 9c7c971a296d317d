"""The one way to round a number for a person to read. Chances add a rule of their own, in chances.py."""

from fractions import Fraction
from math import floor, log10

# Outside these a number is written in powers of ten.
TINY, HUGE = 1e-9, 1e13


def significant(value: Fraction | float, digits: int) -> float:
    """Rounds to significant digits, and never gives -0.

    >>> significant(0.1 + 0.2, 12), significant(Fraction(2000, 3), 2)
    (0.3, 670.0)
    """
    return float(f"{float(value):.{digits}g}") + 0.0


def decimals_for(value: Fraction | float, at_least: int) -> int:
    """The decimals that show three digits of a value.

    >>> decimals_for(0.000123456, 2), decimals_for(12.3456, 2)
    (6, 2)
    """
    return max(at_least, 2 - floor(log10(abs(float(value))))) if value else at_least


def fixed(value: Fraction | float, decimals: int) -> str:
    """With exactly so many decimals, as in a column whose points line up.

    >>> fixed(1234.5, 2), fixed(-0.001, 2), fixed(10**18, 2)
    ('1,234.50', '0.00', '1e+18')
    """
    return f"{float(value):.6g}" if abs(float(value)) >= HUGE else f"{float(value):z,.{decimals}f}"


def percent(ratio: Fraction | float, decimals: int = 4) -> str:
    """A return or an edge, with exactly so many decimals.

    >>> percent(Fraction(1, 37)), percent(-0.005, 2)
    ('2.7027%', '-0.50%')
    """
    return f"{fixed(100 * ratio, decimals)}%"


def readable(value: Fraction | float, decimals: int = 4) -> str:
    """A number that stands alone: no trailing zeros, and more decimals where a small one needs them.

    >>> [readable(value) for value in (Fraction(5, 2), 1234567.891234, 0.000012345, 1000, 3e-12, 0)]
    ['2.5', '1,234,567.8912', '0.0000123', '1,000', '3e-12', '0']
    """
    value = float(value)
    if value and not TINY <= abs(value) < HUGE:
        return f"{value:.6g}"
    whole, _, rest = fixed(value, decimals_for(value, decimals)).partition(".")
    return f"{whole}.{rest}".rstrip("0").rstrip(".")
