"""A wall sheet as a worksheet to print. Every page has its card's title, terms, headings and legend."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import ceil
from textwrap import wrap
from typing import Any

from duckdb import DuckDBPyConnection

from oddsdb.delivery.column_types import kind_of
from oddsdb.delivery.house_cap import CUT
from oddsdb.delivery.sheets.wall_headers import first_match
from oddsdb.delivery.sheets.wall_sheets import Card, WallSheet
from oddsdb.delivery.workbook.cells import bound_format, chance_notation, number_format, rows_of, write_cell
from oddsdb.delivery.workbook.file import HEADING, INK, PROSE, TITLE, Workbook, column_width
from oddsdb.warehouse.reading.published import Column

_RULED = {"border": 1, "border_color": "#C5CCD6", "valign": "vcenter"}
_CUT_COLOUR = "#F6CFC9"
# In points: A4 inside its margins, a character's width, and the heights of rows.
_SHORT_SIDE, _LONG_SIDE, _MARGIN = 523, 770, 36
_CHARACTER, _LINE, _TITLE_LINE, _ROOMY_ROW, _TIGHT_ROW, _TALLEST_ROW = 5.4, 15, 26, 24, 16, 400
# Programs differ a little in how wide they print a column.
_USABLE = 0.94
# A tall card prints upright, unless it has so many characters across. One of few rows is never split.
_MOST_ROWS_LYING, _WIDEST_UPRIGHT, _FEW_ROWS = 20, 125, 40
# A worksheet holds 1,023 page breaks.
_MOST_PAGES = 1_024

Row = Sequence[Any]


def _line_count(text: str, width: float) -> int:
    return len(wrap(text, max(int(width), 1))) or 1


def _usual_width(values: Row, is_text: bool) -> int:
    """A few long texts are set smaller, so that they do not shrink the whole page."""
    if not is_text:
        return max(column_width(values, 60), 13)
    usual = sorted(values, key=lambda text: len(text or ""))[: ceil(0.9 * len(values))]
    return max(column_width(usual, 60), ceil(0.65 * column_width(values, 80)), 8)


def _widths(wall: WallSheet, rows: list[Row]) -> list[int]:
    return [
        max(
            _usual_width(values, kind_of(column) == "string"),
            *(len(word) + 4 for word in column.name.split()),
        )
        for column, values in zip(wall.shown, zip(*rows, strict=True), strict=True)
    ]


@dataclass(frozen=True)
class _Text:
    """A row of prose across the card, behind its `sign` if it belongs to the legend."""

    text: str
    style: Mapping[str, Any]
    height: float
    sign: str | None = None


class _Printer:
    """Writes pages from the top down."""

    def __init__(self, workbook: Workbook, wall: WallSheet, widths: list[int], upright: bool) -> None:
        self.workbook, self.wall, self.widths = workbook, wall, widths
        self.upright = upright
        self.sheet: Any = None
        self.at = 0
        self.page_starts: list[int] = []
        # The number of the cards' rows on each worksheet, by its name.
        self.written: Counter[str] = Counter()
        self.across, self.down = (_SHORT_SIDE, _LONG_SIDE) if upright else (_LONG_SIDE, _SHORT_SIDE)
        lines = (_line_count(c.name, width - 2) for c, width in zip(wall.shown, widths, strict=True))
        self.headings_height = _LINE * max(lines) + 8

    def _above(self, card: Card, title: str) -> list[_Text]:
        width = sum(self.widths)
        prose = [(line, {**PROSE, "bold": True}) for line in card.terms]
        prose.append((self.wall.header.description, {**PROSE}))
        return [
            _Text(title, {**PROSE, **TITLE}, _TITLE_LINE * _line_count(title, width / 1.7) + 2),
            *(_Text(text, style, _LINE * _line_count(text, width) + 5) for text, style in prose),
        ]

    def _below(self, card: Card) -> list[_Text]:
        legend, width = card.legend, sum(self.widths[1:])
        if not width:
            return [_Text(f"{sign} = {text}", PROSE, 3 * _LINE) for sign, text in legend.items()]
        style = {**PROSE, "indent": 1}
        lines = [
            _Text(text, style, _LINE * _line_count(text, width) + 1, sign) for sign, text in legend.items()
        ]
        return [_Text("", PROSE, 8), *lines] if lines else []

    def _room(self, card: Card) -> float:
        """The height left for rows. A card that is wider than the page is shrunk, and then more of them fit."""
        page = _USABLE * self.down * max(1, _CHARACTER * sum(self.widths) / self.across)
        around = sum(
            line.height for line in self._above(card, f"{card.title} (10 of 10)") + self._below(card)
        )
        return max(page - around - self.headings_height, page / 3)

    def fit_each_to_a_page(self, cards: list[Card]) -> None:
        while any(self._room(card) < _TIGHT_ROW * card.row_count for card in cards):
            self.widths = [width + 1 for width in self.widths]

    def _start_page(self) -> None:
        if 0 < len(self.page_starts) < _MOST_PAGES:
            self.page_starts.append(self.at)
            self.sheet.set_h_pagebreaks(self.page_starts[1:])
            return
        self.sheet, self.at, self.page_starts = self.workbook.add_sheet(self.wall.header.title), 0, [0]
        self.sheet.hide_gridlines(2)
        self.sheet.set_tab_color(INK)
        self.sheet.center_horizontally()
        self.sheet.set_margins(*[_MARGIN / 72] * 4)
        if self.upright:
            self.sheet.set_portrait()
        for n, width in enumerate(self.widths):
            self.sheet.set_column(n, n, width)

    def _write_text(self, line: _Text) -> None:
        style, first, last = self.workbook.style(line.style), int(bool(line.sign)), len(self.widths) - 1
        self.sheet.set_row(self.at, min(line.height, _TALLEST_ROW))
        if line.sign:
            colour = first_match(self.wall.header.colours, line.sign) or "#FFFFFF"
            key = self.workbook.style(PROSE, bold=True, align="center", bg_color=colour)
            write_cell(self.sheet, self.at, 0, line.sign, key)
        if last > first:
            self.sheet.merge_range(self.at, first, self.at, last, "", style)
        write_cell(self.sheet, self.at, first, line.text or None, style)
        self.at += 1

    def _number_format(self, column: Column, value: object) -> str:
        usual = self.wall.formats.get(column.name) or number_format(column)
        return bound_format(chance_notation(column.name, usual), usual, value) or usual

    def _write_table(self, rows: list[Row], height: float) -> None:
        self.sheet.set_row(self.at, self.headings_height)
        heading = self.workbook.style(HEADING, align="center", text_wrap=True)
        for n, column in enumerate(self.wall.shown):
            write_cell(self.sheet, self.at, n, column.name, heading)
        self.at += 1
        for offset, row in enumerate(rows):
            self.sheet.set_row(self.at, height)
            for n, (column, value) in enumerate(zip(self.wall.shown, row, strict=True)):
                colour = (
                    first_match(self.wall.header.colours, value) if n and isinstance(value, str) else None
                )
                if value and column.name.startswith(CUT):
                    colour = _CUT_COLOUR
                style = self.workbook.style(
                    _RULED,
                    align="center" if kind_of(column) == "string" else "right",
                    num_format=self._number_format(column, value),
                    bg_color=colour or ("#F1F4F8" if offset % 2 else "#FFFFFF"),
                    bold=n == 0,
                    shrink=isinstance(value, str),
                )
                write_cell(self.sheet, self.at, n, value, style)
            self.at += 1

    def write_card(self, card: Card, rows: list[Row]) -> None:
        """Rows close up to fit one page. If they still do not, they are shared evenly among several."""
        below, room = self._below(card), self._room(card)
        per_page = ceil(len(rows) / ceil(len(rows) / (room // _TIGHT_ROW)))
        pages = [rows[start : start + per_page] for start in range(0, len(rows), per_page)]
        for number, page in enumerate(pages, 1):
            self._start_page()
            for line in self._above(card, card.title + f" ({number} of {len(pages)})" * (len(pages) > 1)):
                self._write_text(line)
            self._write_table(page, min(room // per_page, _ROOMY_ROW))
            for line in below:
                self._write_text(line)
            self.at += 1
            self.written[self.sheet.name] += len(page)


def write_wall(workbook: Workbook, connection: DuckDBPyConnection, wall: WallSheet) -> dict[str, int]:
    """Starts each card on a new page. Returns the name of each worksheet that it took, with its number of rows."""
    cards = list(wall.cards.values())
    rows: list[list[Row]] = [list(rows_of(connection, wall.for_people(card))) for card in cards]
    widths, tallest = _widths(wall, list(chain(*rows))), max(map(len, rows))
    upright = tallest > _MOST_ROWS_LYING and sum(widths) <= _WIDEST_UPRIGHT
    printer = _Printer(workbook, wall, widths, upright)
    if upright and tallest <= _FEW_ROWS:
        printer.fit_each_to_a_page(cards)
    for card, own in zip(cards, rows, strict=True):
        printer.write_card(card, own)
    return printer.written
