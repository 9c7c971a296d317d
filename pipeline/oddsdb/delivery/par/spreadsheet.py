"""The PAR sheet as a workbook: each kind of figure on one worksheet, for all bets, ready to filter."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from oddsdb import __version__
from oddsdb.core.chances import Notation
from oddsdb.delivery.par import phrases
from oddsdb.delivery.par.figures import Figures
from oddsdb.delivery.par.worksheets import (
    CHANCE,
    FINE,
    FLAG,
    ONE_IN,
    RUIN,
    WORDS,
    Table,
    figure_tables,
    further_tables,
)
from oddsdb.delivery.seals import PAR_TITLE_END
from oddsdb.delivery.workbook.cells import LONGEST_TEXT, write_cell
from oddsdb.delivery.workbook.file import HEADING, PROSE, TEXT, TITLE, Workbook, writing_workbook
from oddsdb.delivery.workbook.odds_workbook import ROWS_PER_WORKSHEET
from oddsdb.equipment.own_game import OwnGame

# A title and a line of explanation stand above the headings.
_HEADER_ROW = 2
# The notes' column is this many characters wide. Heights are in points, and Excel allows a row 409.
_NOTE_WIDTH, _LINE_HEIGHT, _TALLEST_ROW = 110, 15, 400
# The least width of a column, in characters.
_NARROWEST = 13
# Excel shows a longer text as ### in a cell that is formatted as text.
_LONGEST_WORDS = 254


def _cell_formats(number_format: str, values: Sequence[Any]) -> list[str]:
    """One notation for the whole column."""
    if number_format in (CHANCE, RUIN):
        notation = Notation.fitting(values) if number_format == CHANCE else Notation()
        return [notation.cell_format(value or 0) for value in values]
    if number_format == ONE_IN:
        number_format = "0.00000E+00" if max(filter(None, values), default=0) >= phrases.HUGE else "#,##0.00"
    return [number_format] * len(values)


def _storable(text: str) -> str:
    """A title taken from a file's name may hold bytes that are no characters."""
    text = text.encode(errors="replace").decode()
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"


def _put(sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
    if isinstance(value, str):
        value = _storable(value)
    write_cell(sheet, row, column, float(value) if isinstance(value, Fraction) else value, style)


def _tab_name(title: str) -> str:
    """Excel keeps "History" for itself, and counts a character beyond the basic plane as two."""
    name = "".join(c if c.isprintable() and ord(c) < 0x10000 else " " for c in title).strip()
    return {"": "Table", "history": f"{name} table"}.get(name.lower(), name)


def _width(heading: str, number_format: str, values: Iterator[Any]) -> int:
    """A number that does not fit shows as ###. Headings wrap, and leave room for the filter's button."""
    if number_format == WORDS:
        needed = min(max((len(value) for value in values if value), default=0), 90)
    elif number_format in (CHANCE, RUIN):
        needed = len("100.0000000000%")
    else:
        largest = max((abs(value) for value in values if not isinstance(value, str | None)), default=0)
        decimals = 9 if number_format == FINE else 4
        needed = min(len(f"{float(largest):,.{decimals}f}") + (len("00%") if "%" in number_format else 0), 30)
    return max(needed + 3, *(len(word) + 5 for word in heading.split() or [""]), _NARROWEST)


def _write_explanation(workbook: Workbook, sheet: Any, table: Table) -> None:
    """Wrapped over the width of the table, so that it prints whole."""
    style = workbook.style(PROSE, font_color="#5D6B7A")
    spanned = len(table.columns)
    sheet.set_row(1, _LINE_HEIGHT * (len(table.explanation) // (_NARROWEST * spanned) + 1) + 4)
    if spanned > 1:
        sheet.merge_range(1, 0, 1, spanned - 1, "", style)
    _put(sheet, 1, 0, table.explanation or None, style)


def _write_table(workbook: Workbook, title: str, table: Table) -> None:
    """Rows that one worksheet cannot hold go on in the next."""
    most = ROWS_PER_WORKSHEET - _HEADER_ROW
    for start in range(0, len(table.rows), most):
        rows, sheet = table.rows[start : start + most], workbook.add_sheet(_tab_name(table.name))
        sheet.freeze_panes(_HEADER_ROW + 1, 1)
        sheet.repeat_rows(0, _HEADER_ROW)
        sheet.autofilter(_HEADER_ROW, 0, _HEADER_ROW + len(rows), len(table.columns) - 1)
        sheet.set_footer("&RPage &P of &N")
        sheet.set_row(0, 28)
        _put(sheet, 0, 0, f"{title}: {table.name}", workbook.style(TITLE))
        _write_explanation(workbook, sheet, table)
        sheet.set_row(_HEADER_ROW, 34)
        styles = []
        for n, (heading, number_format) in enumerate(table.columns):
            sheet.set_column(n, n, _width(heading, number_format, (row[n] for row in rows)))
            side: Mapping[str, Any] = TEXT if number_format == WORDS else {"align": "right", "indent": 2}
            _put(sheet, _HEADER_ROW, n, heading, workbook.style({**HEADING, **side}, text_wrap=True))
            alarm = {"bold": True, "font_color": "#9A3415"} if heading == FLAG else {}
            look = {**(TEXT if number_format == WORDS else {}), **alarm}
            formats = _cell_formats(number_format, [row[n] for row in rows])
            by_format = {each: workbook.style(look, num_format=each) for each in dict.fromkeys(formats)}
            styles.append([by_format[each] for each in formats])
        for at, row in enumerate(rows, _HEADER_ROW + 1):
            for n, value in enumerate(row):
                if value is not None:
                    _put(sheet, at, n, value, styles[n][at - _HEADER_ROW - 1])


def _write_notes(workbook: Workbook, game: OwnGame, figures: Sequence[Figures]) -> None:
    sheet = workbook.add_sheet("Notes")
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 24)
    sheet.set_column(1, 1, _NOTE_WIDTH)
    sheet.set_row(0, 28)
    _put(sheet, 0, 0, f"{game.title}: Notes", workbook.style(TITLE))
    lines = [
        *((f"Note {n}", note) for n, note in enumerate(game.notes, 1)),
        *phrases.definitions(figures).items(),
        ("Computed by", f"oddsdb {__version__}"),
    ]
    for at, (term, text) in enumerate(lines, 2):
        sheet.set_row(at, min(_LINE_HEIGHT * (len(text) // _NOTE_WIDTH + 1) + 4, _TALLEST_ROW))
        _put(sheet, at, 0, term, workbook.style(PROSE, bold=True))
        number_format = WORDS if len(text) <= _LONGEST_WORDS else "General"
        _put(sheet, at, 1, text, workbook.style(PROSE, num_format=number_format))


def write_spreadsheet(game: OwnGame, figures: Sequence[Figures], path: Path) -> None:
    with writing_workbook(path, f"{_storable(game.title)[:200]}{PAR_TITLE_END}") as workbook:
        for table in figure_tables(game, figures):
            _write_table(workbook, game.title, table)
        _write_notes(workbook, game, figures)
        for table in further_tables(game, figures):
            _write_table(workbook, game.title, table)
