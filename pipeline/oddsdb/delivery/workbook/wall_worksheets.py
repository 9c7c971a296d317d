"""A card as a worksheet to print. Every page has its title, terms, headings, legend and rules."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from oddsdb.delivery.column_types import kind_of
from oddsdb.delivery.house_cap import CUT
from oddsdb.delivery.sheets.card_rules import footnoted
from oddsdb.delivery.sheets.wall_headers import first_match, heading
from oddsdb.delivery.sheets.wall_sheets import Card, WallSheet
from oddsdb.delivery.workbook.card_layout import MARGIN, TALLEST_ROW, Layout, Prose, Wording, best_layout
from oddsdb.delivery.workbook.cells import bound_format, chance_notation, number_format, rows_of, write_cell
from oddsdb.delivery.workbook.file import HEADING, INK, LINK, PROSE, TITLE, Workbook
from oddsdb.delivery.workbook.text_widths import DIGIT, FONT, as_shown
from oddsdb.warehouse.reading.published import Column

CONTENTS = "Contents"
# The workbook's own font. Columns are measured in its digits.
USUAL_FONT = {"font_name": FONT, "font_size": 9}
_DIGIT_POINTS = DIGIT * 9
_RULED = {"border": 1, "border_color": "#8A94A3", "valign": "vcenter"}
_PROSE_STYLES = {"title": PROSE | TITLE, "terms": PROSE | {"bold": True}, "plain": PROSE}
_CUT_COLOUR = "#F6CFC9"
_NOTE = Column("Note", "VARCHAR", description="The numbers of the row's footnotes.")
# A taller card needs the room, so its legend is one paragraph.
_MOST_ROWS_WITH_A_KEY = 25
# A worksheet holds 1,023 page breaks.
_MOST_PAGES = 1_024


class _Cell(NamedTuple):
    value: Any
    number_format: str


def _cells(wall: WallSheet, column: Column, values: Sequence[Any]) -> list[_Cell]:
    usual = wall.formats.get(column.name) or number_format(column)
    notation = chance_notation(column.name, usual)
    if kind_of(column) == "string" and any(
        fnmatchcase(column.name, heading(p)) for p in wall.header.two_lines
    ):
        values = [text and text.replace(" ", "\n", 1) for text in values]
    return [_Cell(value, bound_format(notation, usual, value) or usual) for value in values]


def _worded(
    connection: DuckDBPyConnection, wall: WallSheet, card: Card
) -> tuple[Wording, list[tuple[_Cell, ...]]]:
    """What need not be in the table is taken out of it, which leaves room for larger type."""
    values = list(zip(*rows_of(connection, wall.for_people(card)), strict=True))
    game = card.title.rpartition(": ")[2] + ": "
    values[0] = tuple(name.removeprefix(game) if isinstance(name, str) else name for name in values[0])
    table = {column: _cells(wall, column, own) for column, own in zip(wall.shown, values, strict=True)}
    notes = [list(own) for own in card.row_rules]
    for column in wall.shown[1:]:
        if column.name in map(heading, wall.header.notes):
            for own, cell in zip(notes, table.pop(column), strict=True):
                own += [f"{column.name}: {cell.value}."] * (cell.value is not None)
        elif all(cell.value is None for cell in table[column]):
            del table[column]
    shared, numbered = footnoted(notes)
    if numbered:
        marks = (
            ",".join(str(number) for number, rows in enumerate(numbered.values(), 1) if row in rows)
            for row in range(card.row_count)
        )
        table[_NOTE] = [_Cell(mark or None, "@") for mark in marks]

    legend = [Prose(text, sign=sign) for sign, text in card.legend.items()]
    if legend and (len(table) == 1 or card.row_count > _MOST_ROWS_WITH_A_KEY):
        legend = [Prose(" ".join(f"{line.sign} = {line.text.rstrip('.')}." for line in legend))]
    rows = list(zip(*table.values(), strict=True))
    wording = Wording(
        card.title,
        above=[*(Prose(line, "terms") for line in card.terms), Prose(wall.header.description)],
        headings=[column.name for column in table],
        is_text=[kind_of(column) == "string" for column in table],
        rows=[[as_shown(*cell) for cell in row] for row in rows],
        below=[*legend, *map(Prose, filter(None, [*card.rules, shared]))],
        footnotes={f"[{n}] {text}": own for n, (text, own) in enumerate(numbered.items(), 1)},
    )
    return wording, rows


class _Printer:
    """Writes pages into a new worksheet, from the top down."""

    def __init__(self, workbook: Workbook, wall: WallSheet, name: str, layout: Layout) -> None:
        self.workbook, self.colours, self.layout = workbook, wall.header.colours, layout
        self.sheet, self.last = workbook.add_sheet(name, in_memory=True), len(layout.widths) - 1
        self.at = 0
        self.page_starts: list[int] = []
        self.sheet.hide_gridlines(2)
        self.sheet.set_tab_color(INK)
        self.sheet.center_horizontally()
        self.sheet.set_margins(*[MARGIN / 72] * 4)
        if layout.is_upright:
            self.sheet.set_portrait()
        for n, width in enumerate(layout.widths):
            # XlsxWriter adds five pixels to a width, which are five sevenths of a digit.
            self.sheet.set_column(n, n, width / _DIGIT_POINTS - 5 / 7)
        self.sheet.write_url(0, self.last + 2, f"internal:{CONTENTS}!A1", workbook.style(LINK), CONTENTS)

    def _write_prose(self, line: Prose) -> None:
        size, first = self.layout.size_of(line), int(bool(line.sign))
        style = self.workbook.style(_PROSE_STYLES[line.kind], font_size=size, valign="vcenter", indent=first)
        self.sheet.set_row(self.at, min(self.layout.height_of(line), TALLEST_ROW))
        if line.sign:
            colour = first_match(self.colours, line.sign) or "#FFFFFF"
            key = self.workbook.style(
                PROSE, font_size=size, bold=True, align="center", valign="vcenter", bg_color=colour
            )
            write_cell(self.sheet, self.at, 0, line.sign, key)
        if self.last > first:
            self.sheet.merge_range(self.at, first, self.at, self.last, "", style)
        write_cell(self.sheet, self.at, first, line.text or None, style)
        self.at += 1

    def _style(self, n: int, cell: _Cell, is_striped: bool) -> Any:
        wording = self.layout.wording
        colour = (
            first_match(self.colours, cell.value.replace("\n", " "))
            if n and isinstance(cell.value, str)
            else None
        )
        if cell.value and wording.headings[n].startswith(CUT):
            colour = _CUT_COLOUR
        return self.workbook.style(
            _RULED,
            font_size=self.layout.size,
            bold=n == 0,
            align="center" if wording.is_text[n] else "right",
            num_format=cell.number_format,
            bg_color=colour or ("#F1F4F8" if is_striped else "#FFFFFF"),
            # A number that does not fit would show as ###.
            **{"text_wrap" if wording.is_text[n] else "shrink": True},
        )

    def write_page(self, rows: list[tuple[_Cell, ...]], page: range, title_ending: str) -> None:
        self.page_starts.append(self.at)
        above, below = self.layout.wording.prose_on(page, title_ending)
        for line in above:
            self._write_prose(line)
        for at, height in enumerate(self.layout.row_heights(page), self.at):
            self.sheet.set_row(at, min(height, TALLEST_ROW))
        style = self.workbook.style(HEADING, font_size=self.layout.size, align="center", text_wrap=True)
        for n, name in enumerate(self.layout.wording.headings):
            write_cell(self.sheet, self.at, n, name, style)
        for offset, row in enumerate(rows[page.start : page.stop], 1):
            # Among colours, stripes would seem to mean something.
            is_striped = offset % 2 == 0 and not self.colours
            for n, cell in enumerate(row):
                write_cell(self.sheet, self.at + offset, n, cell.value, self._style(n, cell, is_striped))
        self.at += len(page) + 1
        for line in below:
            self._write_prose(line)

    def finish(self) -> None:
        self.sheet.print_area(0, 0, self.at - 1, self.last)
        self.sheet.set_h_pagebreaks(self.page_starts[1:])
        if len(self.page_starts) == 1:
            self.sheet.fit_to_pages(1, 1)


def write_card(
    workbook: Workbook, connection: DuckDBPyConnection, wall: WallSheet, card: Card
) -> Iterator[tuple[str, int]]:
    """Yields the name of each worksheet that it takes, with its number of rows."""
    wording, rows = _worded(connection, wall, card)
    layout = best_layout(wording)
    count = len(layout.pages)
    for start in range(0, count, _MOST_PAGES):
        printer, pages = _Printer(workbook, wall, card.tab, layout), layout.pages[start : start + _MOST_PAGES]
        for number, page in enumerate(pages, start + 1):
            printer.write_page(rows, page, f" ({number} of {count})" * (count > 1))
        printer.finish()
        yield printer.sheet.name, sum(map(len, pages))
