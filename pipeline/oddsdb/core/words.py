"""Names, counts and lists as a label or a message words them."""

import re
from collections.abc import Sequence


def label_of(name: str) -> str:
    """
    >>> label_of("sic_bo")
    'Sic bo'
    """
    return name.replace("_", " ").capitalize()


def snake_case(name: str) -> str:
    """
    >>> snake_case(" Sic-Bo "), snake_case("max  profit")
    ('sic_bo', 'max_profit')
    """
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "deck"), counted(6000, "round")
    ('1 deck', '6,000 rounds')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"


def first_few(names: Sequence[str], most: int) -> str:
    """
    >>> first_few("abcd", 2), first_few("ab", 2)
    ('a, b and 2 more', 'a, b')
    """
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) ", text)
