"""The terms of range notation and their combos. Python and SQL both look terms up in this one list."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from oddsdb.equipment.cards.deck import COMBOS, RANKS, card_name, combo_name, hand_name

# A term as it is published, the other ways to write it, and its combos as indices into COMBOS.
Term = tuple[str, list[str], list[int]]


@cache
def _classes() -> dict[str, list[int]]:
    classes: dict[str, list[int]] = {}
    for index, combo in enumerate(COMBOS):
        classes.setdefault(hand_name(combo), []).append(index)
        if len(hand_name(combo)) == 3:
            classes.setdefault(hand_name(combo)[:2], []).append(index)
    return classes


def _combos(names: list[str]) -> list[int]:
    return [index for name in names for index in _classes()[name]]


def _spans(line: list[str]) -> Iterator[Term]:
    """Every stretch of a line of classes, written from either end. One `s` or `o` serves both ends: AK-87s."""
    for first, last in combinations(range(len(line)), 2):
        top, bottom = line[first], line[last]
        name, *others = dict.fromkeys(
            spelling
            for start, end in ((top, bottom), (bottom, top))
            for spelling in (f"{start}-{end}", f"{start[:2]}-{end}", f"{start}-{end[:2]}")
        )
        yield name, others, _combos(line[first : last + 1])


def _line(names: list[str]) -> Iterator[Term]:
    """Classes from the best down: each alone, each with all above it, and the stretches between them."""
    for place, name in enumerate(names):
        reverse = name[1] + name[0] + name[2:]
        yield name, [reverse, f"{name}-{name}"], _combos([name])
        yield f"{name}+", [f"{reverse}+"], _combos(names[: place + 1])
    yield from _spans(names)


@cache
def terms() -> list[Term]:
    down = RANKS[::-1]
    found: list[Term] = [("random", ["any", "any2", "xx", "*"], list(range(len(COMBOS))))]
    found += [
        (combo_name(combo), [card_name(combo[1]) + card_name(combo[0])], [n])
        for n, combo in enumerate(COMBOS)
    ]
    found += _line([rank + rank for rank in down])
    for suffix in ("s", "o", ""):
        for place, high in enumerate(down):
            found += _line([high + low + suffix for low in down[place + 1 :]])
        for gap in range(1, 13):
            found += _spans([high + low + suffix for high, low in zip(down, down[gap:], strict=False)])
    return found


@cache
def spellings() -> dict[str, Term]:
    """Every accepted spelling, in lower case."""
    return {spelling.lower(): term for term in terms() for spelling in (term[0], *term[1])}
