"""One xlsx workbook: a contents sheet, then a worksheet for each card and for each relation."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from oddsdb.core.errors import OddsError
from oddsdb.delivery.column_types import kind_of
from oddsdb.delivery.house_cap import Cap, built_cap
from oddsdb.delivery.seals import WORKBOOK_TITLE
from oddsdb.delivery.selection import row_count
from oddsdb.delivery.sheets.front_matter import FrontMatter
from oddsdb.delivery.sheets.wall_sheets import WallSheet
from oddsdb.delivery.workbook.cells import (
    LONGEST_TEXT,
    bound_format,
    chance_notation,
    number_format,
    rows_of,
    shortened,
    write_cell,
)
from oddsdb.delivery.workbook.file import (
    HEADING,
    INK,
    LINK,
    PROSE,
    ROWS_PER_WORKSHEET,
    TEXT,
    TITLE,
    Workbook,
    column_width,
    writing_workbook,
)
from oddsdb.delivery.workbook.wall_worksheets import CONTENTS, USUAL_FONT, write_card
from oddsdb.warehouse.reading.published import FEATURED_REMARK, Relation, naming_failures

_MOST_COLUMNS = 16_384

_SUBTITLE = {"bold": True, "font_size": 13, "font_color": INK}
_BESIDE_FILTER = {"align": "right", "indent": 2}


@dataclass(frozen=True)
class _Entry:
    """A line of the contents. What was left out has no worksheet."""

    name: str
    rows: int
    description: str
    has_worksheet: bool = True


def _write_table(
    workbook: Workbook, connection: DuckDBPyConnection, relation: Relation, count: int
) -> list[_Entry]:
    """Rows that one worksheet cannot hold go on in the next."""
    if len(relation.columns) > _MOST_COLUMNS:
        raise OddsError(
            f"{relation.name} has more than a worksheet's {_MOST_COLUMNS:,} columns. Use --to csv."
        )
    rows, entries = rows_of(connection, relation), []
    texts = [kind_of(column) == "string" for column in relation.columns]
    formats = [number_format(column) for column in relation.columns]
    notations = [chance_notation(column.name, formats[n]) for n, column in enumerate(relation.columns)]
    styles = [
        workbook.style(TEXT if is_text else {}, num_format=formats[n]) for n, is_text in enumerate(texts)
    ]
    for start in range(0, count or 1, ROWS_PER_WORKSHEET):
        size = min(count - start, ROWS_PER_WORKSHEET)
        sample = list(islice(rows, min(size, 20_000)))
        sheet = workbook.add_sheet(relation.name)
        sheet.freeze_panes(1, 1)
        sheet.repeat_rows(0)
        sheet.autofilter(0, 0, size, len(relation.columns) - 1)
        for n, column in enumerate(relation.columns):
            width = column_width([row[n] for row in sample], 60) + 3 * (size > len(sample))
            sheet.set_column(n, n, min(max(width, len(column.name) + 7, 13), 60))
            write_cell(
                sheet, 0, n, column.name, workbook.style(HEADING | (TEXT if texts[n] else _BESIDE_FILTER))
            )
            if column.description:
                note = shortened(column.description + " Part of the key." * column.is_key, LONGEST_TEXT)
                sheet.write_comment(0, n, note, {"width": 320, "height": 40 + 16 * (len(note) // 45)})
        for at, row in enumerate(chain(sample, islice(rows, size - len(sample))), 1):
            for n, value in enumerate(row):
                if value is not None:
                    bound = notations[n] and bound_format(notations[n], formats[n], value)
                    style = workbook.style({}, num_format=bound) if bound else styles[n]
                    write_cell(sheet, at, n, value, style)
        remark = FEATURED_REMARK * relation.featured_only
        remark += f" Rows {start + 1:,} to {start + size:,} of {count:,}." * (size < count)
        remark += f" Its full name is {relation.name}." * (not sheet.name.startswith(relation.name))
        entries.append(_Entry(sheet.name, size, (relation.description + remark).strip()))
    return entries


def _write_contents(
    workbook: Workbook, sheet: Any, entries: list[_Entry], front: FrontMatter, cap: Cap | None
) -> None:
    sheet.hide_gridlines(2)
    sheet.freeze_panes(2, 0)
    sheet.repeat_rows(1)
    for n, width in enumerate((36, 12, 100)):
        sheet.set_column(n, n, width)
    sheet.set_row(0, 28)
    write_cell(sheet, 0, 0, front.title, workbook.style(TITLE))
    if cap:
        remark = (
            f"{cap} Cards mark what that cuts, and stake_metrics prices it. Other tables have listed odds."
        )
        sheet.set_row(0, 34)
        write_cell(sheet, 0, 2, remark, workbook.style(PROSE, bold=True, indent=1))
    for n, (heading, side) in enumerate({"Sheet": "left", "Rows": "right", "What it holds": "left"}.items()):
        write_cell(sheet, 1, n, heading, workbook.style(HEADING, align=side, indent=1))
    count = workbook.style(PROSE, num_format="#,##0", align="right", indent=1)
    text = workbook.style(PROSE, indent=1)
    link = workbook.style(PROSE | LINK, indent=1)
    for at, entry in enumerate(entries, 2):
        sheet.set_row(at, min(15 * (len(entry.description) // 105 + 1) + 4, 400))
        if entry.has_worksheet:
            sheet.write_url(at, 0, f"internal:'{entry.name}'!A1", link, entry.name)
        else:
            write_cell(sheet, at, 0, entry.name, text)
        write_cell(sheet, at, 1, entry.rows, count)
        write_cell(sheet, at, 2, shortened(entry.description, 4000), text)
    if settings := front.settings:
        write_cell(sheet, len(entries) + 3, 0, "Settings", workbook.style(_SUBTITLE))
    for at, stage in enumerate((stage for stage in settings if settings[stage]), len(entries) + 4):
        values = json.dumps(settings[stage], ensure_ascii=False)
        shown = values if len(values) <= 1000 else "Too long to show: see `oddsdb stages`."
        write_cell(sheet, at, 0, stage, text)
        write_cell(sheet, at, 2, shown, text)


def write_workbook(
    connection: DuckDBPyConnection,
    path: Path,
    front: FrontMatter,
    walls: Sequence[WallSheet],
    relations: Sequence[Relation],
    left_out: Callable[[Relation, int], str | None],
) -> None:
    """`left_out` takes a relation and its number of rows. To leave it out, it says where to find it instead."""
    with writing_workbook(path, WORKBOOK_TITLE, USUAL_FONT) as workbook:
        contents = workbook.add_sheet(CONTENTS)
        # The cards of one wall sheet have the same description, so only the first gives it.
        entries = [
            _Entry(name, rows, card.title if n else card.relation.description)
            for wall in walls
            for n, card in enumerate(wall.cards.values())
            for name, rows in write_card(workbook, connection, wall, card)
        ]
        for relation in relations:
            count = row_count(connection, relation)
            if where := left_out(relation, count):
                entries.append(_Entry(relation.name, count, where, has_worksheet=False))
                continue
            with naming_failures(relation):
                entries += _write_table(workbook, connection, relation, count)
        cap = None if front.is_as_paid else built_cap(connection)
        _write_contents(workbook, contents, entries, front, cap)
