"""A JSON log as a table: an object is a row, and its keys, dotted where nested, are the columns.

The objects stand in an array, one after another (JSON Lines), or in an array under a key. Rows count from 1.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice
from types import SimpleNamespace
from typing import Any

import ijson

from oddsdb.core.errors import OddsError, unknown
from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.rows import Row, cell_text
from oddsdb.intake.tables.sources import TableFile
from oddsdb.intake.tables.table import MAX_COLUMNS, Table
from oddsdb.intake.values.numbers import Cell

# The columns are the keys of this many first rows.
HEADER_ROWS = 10_000
# Where the rows are, as ijson names it. An array under a key is `key.item`.
LINES, ARRAY = "", "item"

_SHAPES = "Give an array of objects, or one object a line, with an object for each round."

Keys = tuple[str, ...]


def _start(source: TableFile) -> str:
    with source.text(whole=False) as file:
        return file.read(4096).lstrip()


def is_json(source: TableFile) -> bool:
    """A title or heading such as `[Export]` is not."""
    return bool(re.match(r'\{\s*["}]|\[\s*[{\[\]]', _start(source)))


@contextmanager
def _in_utf8(source: TableFile) -> Iterator[Any]:
    encoding = source.encoding(whole=False)
    with source.open() as file:
        # ijson would use `readinto`, which the recoder passes on to the raw file.
        recoded = SimpleNamespace(read=codecs.EncodedFile(file, "utf-8", encoding, "replace").read)
        yield file if encoding == "utf-8" else recoded


def _malformed(place: str, error: Exception) -> OddsError:
    cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    return OddsError(
        f"{place} is not valid JSON: {cause.splitlines()[0].rstrip('.')}. Correct it, or export the log again."
    )


def _leaves(record: dict[str, Any], outer: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*outer, key))
        else:
            yield (*outer, key), value


def _cell(value: Any) -> Cell:
    if isinstance(value, str):
        return cell_text(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Decimal):
        # Written out in full, 1e999999999 would fill the disk.
        return Decimal(value) if abs(Decimal(value).adjusted()) < 100 else str(value)
    return "" if value is None else str(value)


@dataclass(frozen=True, kw_only=True)
class JsonLayout(Table):
    """`keys` has the way to each column's value within a row."""

    source: TableFile
    prefix: str = LINES
    keys: tuple[Keys, ...] = ()

    def records(self) -> Iterator[dict[Keys, Any]]:
        done = 0
        try:
            with _in_utf8(self.source) as file:
                for record in ijson.items(file, self.prefix, multiple_values=True):
                    if not isinstance(record, dict | None):
                        raise OddsError(f"{self.place(done + 1)} is no JSON object. {_SHAPES}")
                    yield dict(_leaves(record or {}))
                    done += 1
        except (ijson.JSONError, ValueError, ArithmeticError, RecursionError) as error:
            if isinstance(error, OddsError):
                raise
            raise _malformed(self.place(done + 1), error) from error

    def rows(self) -> Iterator[Row]:
        for number, record in enumerate(self.records(), 1):
            yield Row(number, tuple(_cell(record.get(keys)) for keys in self.keys))

    def duckdb_format(self) -> str | None:
        """None for a file that DuckDB's own reader cannot stream, or would take for whole though it is cut off."""
        if self.source.encoding(whole=False) != "utf-8" or self.prefix not in (LINES, ARRAY):
            return None
        if self.prefix == LINES:
            return "newline_delimited"
        with self.source.open() as file:
            file.seek(max(self.source.path.stat().st_size - 4096, 0))
            return "array" if file.read().rstrip().endswith(b"]") else None


def _outline(source: TableFile) -> tuple[dict[str, set[str]], bool]:
    """The dotted keys of the file's first object and of the objects in each of its arrays, and if more follows."""
    found: dict[str, set[str]] = defaultdict(set)
    arrays: list[str] = []
    is_closed = False
    try:
        with _in_utf8(source) as file:
            for prefix, event, value in ijson.parse(file, multiple_values=True):
                if is_closed:
                    return found, True
                is_closed = event == "end_map" and not prefix
                if event == "start_array":
                    arrays.append(f"{prefix}.item")
                elif event == "end_array":
                    arrays.pop()
                elif event == "map_key" and len(arrays) < 2 and len(found) < MAX_COLUMNS:
                    rows = arrays[0] if arrays else LINES
                    if len(found[rows]) < MAX_COLUMNS:
                        found[rows].add(f"{prefix}.{value}".removeprefix(rows).lstrip("."))
    except (ijson.JSONError, ValueError, ArithmeticError):
        # The fault is met again when the rows are read, and then its row is known.
        return found, is_closed
    return found, False


def _find_rows(source: TableFile, roles: Sequence[Role], sheet: str | None) -> str:
    """The prefix whose objects have the most of these columns."""
    if _start(source).startswith("["):
        return ARRAY
    outline, has_more = _outline(source)
    named = {}
    for prefix, keys in outline.items():
        header = sorted(keys | {key.rpartition(".")[2] for key in keys})
        named[prefix] = len({column for role in roles for column in role.matches(header)[:1]})
    own = named.pop(LINES, 0)
    arrays = {prefix.removesuffix(".item"): prefix for prefix in named}
    if sheet is not None and arrays:
        if sheet not in arrays:
            raise OddsError(f"{source.name}: {unknown('array', sheet, arrays)}")
        return arrays[sheet]
    best = max(named, key=named.__getitem__, default=None)
    # Beside the one array of a file, a stake and a payout are its totals. In each of many objects, they are a round.
    if best is None or (own >= min(named[best], 2) if has_more else own > named[best] < 2):
        return LINES
    if len(rivals := [key for key, prefix in arrays.items() if named[prefix] > 1]) > 1:
        raise OddsError(
            f"{source.name} has rounds under the keys {', '.join(map(repr, rivals[:10]))}. Choose with --sheet."
        )
    return best


def json_layout(source: TableFile, roles: Sequence[Role], sheet: str | None) -> JsonLayout:
    layout = JsonLayout(source.name, source=source, prefix=_find_rows(source, roles, sheet))
    keys: dict[Keys, Any] = {}
    for record in islice(layout.records(), HEADER_ROWS):
        keys |= record
        if len(keys) > MAX_COLUMNS:
            raise OddsError(f"{layout} has over {MAX_COLUMNS:,} different keys. {_SHAPES}")
    if not keys:
        raise OddsError(f"{layout} has no rounds. {_SHAPES}")
    # An object that is null in some rows is no column of its own.
    objects = {way[:depth] for way in keys for depth in range(1, len(way))}
    columns = tuple(way for way in keys if way not in objects)
    return replace(layout, keys=columns, header=tuple(".".join(way)[:200] for way in columns))
