"""Exact decimal arithmetic on fractions. A floored float is wrong: floor(1.13 * 100) is 112."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from math import lcm


def floor_to(value: Fraction, decimals: int) -> Fraction:
    """Rounds down to a number of decimals.

    >>> floor_to(Fraction(13, 12), 2)
    Fraction(27, 25)
    """
    scale: int = 10**decimals
    return Fraction(value.numerator * scale // value.denominator, scale)


def sum_of_products(pairs: Iterable[tuple[Fraction, Fraction | int]]) -> Fraction:
    """Many times faster than `sum`, which reduces the fraction after every term.

    >>> sum_of_products([(Fraction(1, 6), Fraction(3, 2)), (Fraction(5, 6), -1)])
    Fraction(-7, 12)
    """
    by_denominator: dict[int, int] = defaultdict(int)
    for left, right in pairs:
        by_denominator[left.denominator * right.denominator] += left.numerator * right.numerator
    common = lcm(*by_denominator)
    return Fraction(sum(above * (common // below) for below, above in by_denominator.items()), common)


def decimal_text(value: Fraction, at_least: int = 0) -> str:
    """Writes a value exactly: as a decimal if it has a finite one, else as a fraction.

    >>> decimal_text(Fraction(197, 200)), decimal_text(Fraction(2), 2), decimal_text(Fraction(1, 3))
    ('0.985', '2.00', '1/3')
    """
    numerator, denominator = value.numerator, value.denominator
    if pow(10, denominator.bit_length(), denominator):
        return str(value)
    decimals = at_least
    while 10**decimals % denominator:
        decimals += 1
    whole, rest = divmod(abs(numerator) * 10**decimals // denominator, 10**decimals)
    sign = "-" if numerator < 0 else ""
    return f"{sign}{whole}.{rest:0{decimals}d}" if decimals else f"{sign}{whole}"


class Percentage(Fraction):
    """A share that is stored with its percent sign, because a large one is refused without it."""


def percent_text(value: Fraction) -> str:
    """
    >>> percent_text(Fraction(197, 200))
    '98.5%'
    """
    return f"{decimal_text(value * 100)}%"
