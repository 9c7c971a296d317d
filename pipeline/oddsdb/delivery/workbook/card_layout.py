"""How a card goes on paper: upright or lying, on how many pages, and in the largest type that they hold."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from math import ceil, floor
from typing import Literal, NamedTuple

from oddsdb.delivery.workbook.text_widths import BOLD, line_count, longest_word, width_of

# In points: A4 inside that margin, and the height of US Letter.
MARGIN, _SHORT_SIDE, _LONG_SIDE, _LETTER_HEIGHT = 28, 536, 782, 732
# A worksheet allows no more.
TALLEST_ROW = 409
# Sizes of type. A card takes more pages rather than go below the readable size. One of few rows is slower to split.
_LEAST, _READABLE_IF_SHORT, _READABLE, _LARGEST = 9, 10, 12, 22
_FEW_ROWS = 40
# In ems: a line's height, the room around a cell's text, and the widths at which a column's text may wrap.
_LINE, _ABOVE_AND_BELOW, _BESIDE = 1.22, 0.1, 0.55
_WRAP_WIDTHS = (30, 17, 12, 7, 5, 1)
_MOST_STRETCH = 1.7
# In characters. Short footnotes are run together.
_SHORT_NOTE = 90


class Prose(NamedTuple):
    """A row of text across the card, behind its `sign` if it belongs to the legend."""

    text: str
    kind: Literal["title", "terms", "plain"] = "plain"
    sign: str | None = None


@dataclass(frozen=True)
class Wording:
    """All that a card prints. The first column is bold, and only columns of text wrap."""

    title: str
    above: Sequence[Prose]
    headings: Sequence[str]
    is_text: Sequence[bool]
    rows: Sequence[Sequence[str]]
    below: Sequence[Prose]
    # Each is printed on the pages that have one of its rows.
    footnotes: Mapping[str, frozenset[int]]

    def prose_on(self, page: range, title_ending: str) -> tuple[list[Prose], list[Prose]]:
        """What stands above the table and below it."""
        notes = (note for note, rows in self.footnotes.items() if not rows.isdisjoint(page))
        below = list(self.below)
        for is_short, run in groupby(notes, lambda note: len(note) <= _SHORT_NOTE):
            below += map(Prose, [" ".join(run)] if is_short else run)  # noqa: B031
        return [Prose(self.title + title_ending, "title"), *self.above], below


def _prose_size(size: float) -> float:
    return min(max(round(0.7 * size), _LEAST), 14)


@dataclass(frozen=True)
class _Table:
    """In ems, so that it holds for any size of type."""

    widths: list[float]
    heights: list[float]


def _tables(wording: Wording) -> Iterator[_Table]:
    """From the widest to the narrowest and tallest."""
    columns = [set(texts) for texts in zip(*wording.rows, strict=True)]
    weights = [BOLD, *[1.0] * (len(columns) - 1)]
    whole = [max(map(width_of, texts)) for texts in columns]
    # No word of a heading, a cell or a sign of the legend is broken.
    least = [
        max(BOLD * longest_word(heading), weight * max(map(longest_word, texts)), 2)
        for heading, texts, weight in zip(wording.headings, columns, weights, strict=True)
    ]
    least[0] = max([least[0], *(BOLD * longest_word(line.sign or "") for line in wording.below)])
    choices = (
        tuple(
            max(min(least[n], _WRAP_WIDTHS[0]), min(weights[n] * whole[n], most) if is_text else whole[n])
            for n, is_text in enumerate(wording.is_text)
        )
        for most in _WRAP_WIDTHS
    )
    for widths in dict.fromkeys(choices):
        room = {n: width / weights[n] for n, width in enumerate(widths) if wording.is_text[n]}
        lines = [max((line_count(row[n], room[n]) for n in room), default=1) for row in wording.rows]
        yield _Table([width + _BESIDE for width in widths], [_LINE * n + _ABOVE_AND_BELOW for n in lines])


@dataclass(frozen=True)
class Layout:
    """Its measures are in points. The columns fill the page's width."""

    wording: Wording
    table: _Table
    is_upright: bool
    size: float

    @property
    def _across(self) -> int:
        return _SHORT_SIDE if self.is_upright else _LONG_SIDE

    @property
    def widest(self) -> float:
        """The largest type, in half points, in which the table goes across the page."""
        return min(floor(2 * self._across / sum(self.table.widths)) / 2, _LARGEST)

    @cached_property
    def widths(self) -> list[float]:
        """A table that is too wide even in the least type is shrunk by the printer."""
        scale = max(self._across / sum(self.table.widths), self.size)
        return [scale * width for width in self.table.widths]

    @cached_property
    def _headings_height(self) -> float:
        widths = ((width / self.size - _BESIDE) / BOLD for width in self.widths)
        return _LINE * max(map(line_count, self.wording.headings, widths)) + 2 * _ABOVE_AND_BELOW

    def size_of(self, line: Prose) -> float:
        return min(max(round(1.3 * self.size), 16), 26) if line.kind == "title" else _prose_size(self.size)

    def height_of(self, line: Prose) -> float:
        size, first = self.size_of(line), self.widths[0] if line.sign else 0
        weight = 1 if line.kind == "plain" else BOLD
        lines = line_count(line.text, ((sum(self.widths) - first) / size - 1) / weight)
        if line.sign:
            lines = max(lines, line_count(line.sign, (first / size - _BESIDE) / BOLD))
        return size * (_LINE * lines + 2 * _ABOVE_AND_BELOW)

    def _room(self, page: range) -> float:
        """For the rows, in ems. They get a quarter of the page, however much prose there is."""
        is_one_of_several = len(page) < len(self.wording.rows)
        # A printer shrinks a single page to fit other paper. Of several it fits only the width.
        upright = _LETTER_HEIGHT if is_one_of_several else _LONG_SIDE
        down = upright if self.is_upright else _SHORT_SIDE
        above, below = self.wording.prose_on(page, " (10 of 10)" * is_one_of_several)
        prose = sum(map(self.height_of, above + below))
        return max(down - prose, down / 4) / self.size - self._headings_height

    def _holds(self, page: range) -> bool:
        return sum(self.table.heights[page.start : page.stop]) <= self._room(page)

    def row_heights(self, page: range) -> list[float]:
        """The headings' first. Rows move apart to fill the page."""
        heights = self.table.heights[page.start : page.stop]
        stretch = min(max(self._room(page) / sum(heights), 1), _MOST_STRETCH)
        return [self.size * self._headings_height, *(self.size * stretch * each for each in heights)]

    @cached_property
    def pages(self) -> list[range]:
        """The rows of each. They are shared evenly."""
        count = len(self.wording.rows)
        for most in range(min(count, int(_LONG_SIDE / self.size / _LINE)), 0, -1):
            each = ceil(count / ceil(count / most))
            pages = [range(start, min(start + each, count)) for start in range(0, count, each)]
            if each == most and all(map(self._holds, pages)):
                break
        return pages

    def enlarged(self) -> "Layout":
        """In the largest type that its pages hold."""
        largest = min(self.widest, TALLEST_ROW / max(self.table.heights))
        halves = range(int(2 * self.size) + 1, int(2 * largest) + 1)
        larger = [replace(self, size=half / 2) for half in halves]
        fitting = bisect_left(larger, True, key=lambda other: not all(map(other._holds, self.pages)))
        return larger[fitting - 1] if fitting else self


def best_layout(wording: Wording) -> Layout:
    """That no cell is cut off comes first, then readable type, then few pages, then large type."""
    enough = _READABLE_IF_SHORT if len(wording.rows) <= _FEW_ROWS else _READABLE
    layouts = [
        Layout(wording, table, is_upright, enough)
        for table in _tables(wording)
        for is_upright in (False, True)
    ]
    layouts = [replace(each, size=max(min(each.widest, enough), _LEAST)) for each in layouts]
    layouts = _least(layouts, lambda each: max(each.size * max(each.table.heights), TALLEST_ROW))
    layouts = _least(layouts, lambda each: -min(each.widest, enough))
    layouts = _least(layouts, lambda each: len(each.pages))
    return max((each.enlarged() for each in layouts), key=lambda each: each.size)


def _least(layouts: list[Layout], measure: Callable[[Layout], float]) -> list[Layout]:
    least = min(map(measure, layouts))
    return [layout for layout in layouts if measure(layout) == least]
