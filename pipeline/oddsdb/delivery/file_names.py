"""A table can have any name. A file needs one that every system accepts, and that no other file has."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain, count

WALL_PREFIX = "wall_"
WORKBOOK_NAME = "odds.xlsx"
QUERY_NAME = "query"
# How the description of a query's file starts.
QUERY_DESCRIPTION = "The result of: "

# What Windows forbids, and what a shell or a reader of data packages would expand.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*%$#\[\]]|\.{2,}|^[.~ -]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
# File systems allow 255, and the number and the extension need some.
_MOST_BYTES = 200


def safe_stem(name: str) -> str:
    """
    >>> [safe_stem(name) for name in ("My notes", "wins/losses", "../up", "aux", "lab.runs")]
    ['My notes', 'wins_losses', '__up', '_aux', 'lab.runs']
    """
    stem = _UNSAFE.sub("_", name.encode()[:_MOST_BYTES].decode(errors="ignore"))
    return f"_{stem}" if _DEVICE.match(stem) else stem


def _folded(name: str) -> str:
    """Windows and macOS take names that are equal in this form for one file."""
    return unicodedata.normalize("NFC", name).casefold()


def free_name(name: str, taken: Iterable[str]) -> str:
    """
    >>> free_name("bets", ["Bets", "bets_2"])
    'bets_3'
    """
    folded = set(map(_folded, taken))
    numbered = chain([name], (f"{name}_{n}" for n in count(2)))
    return next(candidate for candidate in numbered if _folded(candidate) not in folded)


def free_names(names: Iterable[str]) -> list[str]:
    """
    >>> free_names(["bets", "Bets", "games"])
    ['bets', 'Bets_2', 'games']
    """
    taken: list[str] = []
    for name in names:
        taken.append(free_name(name, taken))
    return taken


def file_stems(names: Sequence[str]) -> dict[str, str]:
    """A stem for each name. One that is safe as it stands has the first claim.

    >>> file_stems(["a/b", "a_b", "a:b"])
    {'a_b': 'a_b', 'a/b': 'a_b_2', 'a:b': 'a_b_3'}
    """
    in_turn = sorted(names, key=lambda name: safe_stem(name) != name)
    return dict(zip(in_turn, free_names(map(safe_stem, in_turn)), strict=True))
