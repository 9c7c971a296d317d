"""Results on stdout: a table for people, CSV or JSON for programs."""

from __future__ import annotations

import csv
import json
import math
import shutil
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING, Any

from oddsdb.cli.options import Format
from oddsdb.cli.terminal import say
from oddsdb.core.sqltext import distinct_names

if TYPE_CHECKING:
    import polars as pl

Row = Sequence[Any]

TABLE_ROWS = 1000
# Longer text wraps. Numbers and ids never do, and nothing is ever cut.
_PROSE = 48
# Up to this many rows that are too wide for the screen stand side by side, if they fit that way.
TURNED_ROWS = 4


class Figure(str):
    """A number that is already written out. A table sets it to the right."""


def print_frame(frame: pl.DataFrame, output: Format) -> None:
    print_rows(frame.columns, frame.iter_rows(), output)


def print_rows(columns: Sequence[str], rows: Iterable[Row], output: Format) -> None:
    {Format.TABLE: _print_table, Format.CSV: _print_csv, Format.JSON: _print_json}[output](columns, rows)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Decimal):
        return format(value, "f")
    return "" if value is None else str(value)


def _print_csv(columns: Sequence[str], rows: Iterable[Row]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(_text, row) for row in rows)


def _json(value: Any) -> str:
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else "null"
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_json, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_json(str(key))}: {_json(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, default=str, ensure_ascii=False)


def _print_json(columns: Sequence[str], rows: Iterable[Row]) -> None:
    keys = [_json(name) for name in distinct_names(columns)]
    opening = "[\n"
    for row in rows:
        fields = ", ".join(f"{key}: {_json(value)}" for key, value in zip(keys, row, strict=True))
        sys.stdout.write(f"{opening}  {{{fields}}}")
        opening = ",\n"
    print("[]" if opening == "[\n" else "\n]")


def _print_table(columns: Sequence[str], rows: Iterable[Row]) -> None:
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = list(islice(rows, TABLE_ROWS + 1))
    cells = [
        ["".join(c if c.isprintable() else " " for c in _text(v)) for v in row] for row in shown[:TABLE_ROWS]
    ]
    widths = [max(map(cell_len, texts)) for texts in zip(columns, *cells, strict=True)]
    screen = shutil.get_terminal_size((120, 24)).columns
    if len(cells) == 1 and len(columns) > 2 and sum(widths) + 3 * len(widths) > screen:
        _print_table(["column", "value"], zip(columns, cells[0], strict=True))
        return
    if 1 < len(cells) <= TURNED_ROWS < len(columns) and sum(widths) + 3 * len(widths) > screen:
        turned = sum(max(map(cell_len, texts)) + 3 for texts in (columns, *cells))
        if turned <= screen:
            heads = [columns[0], *(row[0] for row in cells)]
            _print_table(heads, list(zip(columns, *cells, strict=True))[1:])
            return

    prose = [i for i, width in enumerate(widths) if width > _PROSE and any(" " in row[i] for row in cells)]
    room = screen - 3 * len(widths) - sum(width for i, width in enumerate(widths) if i not in prose)
    for i in prose:
        widths[i] = min(widths[i], max(_PROSE, room // len(prose)))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for i, column in enumerate(columns):
        numeric = any(
            isinstance(row[i], int | float | Decimal | Figure) and not isinstance(row[i], bool)
            for row in shown
        )
        table.add_column(
            Text(column), justify="right" if numeric else "left", width=widths[i], overflow="fold"
        )
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=sum(widths) + 3 * len(widths), height=24).print(table)
    if len(shown) > TABLE_ROWS:
        say(f"These are the first {TABLE_ROWS:,} rows. --format csv or --format json prints them all.")
