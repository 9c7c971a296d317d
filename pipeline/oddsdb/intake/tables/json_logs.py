"""A JSON log as a table: an object is a row, and its keys, dotted where nested, are the columns.

The objects stand in an array, one after another (JSON Lines), or in an array under a key. Rows count from 1.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import islice
from types import SimpleNamespace
from typing import Any

import ijson

from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.sqltext import literal
from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.rows import Row, cell_text
from oddsdb.intake.tables.sources import TableFile
from oddsdb.intake.tables.table import MAX_COLUMNS, InputTable
from oddsdb.intake.values.numbers import TYPED, Cell

# The columns are the keys of this many first rows.
HEADER_ROWS = 10_000
# A table's `first_rows`, which show what its columns hold.
FIRST_ROWS = 130
# Where the rows are, as ijson names it. An array under a key is `key.item`.
LINES, ARRAY = "", "item"

_SHAPES = "Give an array of objects, or one object a line, with an object for each round."

Keys = tuple[str, ...]


def is_json(file: TableFile) -> bool:
    """A title or heading such as `[Export]` is not."""
    start = file.start[:4096].replace(b"\0", b"")
    return bool(re.match(rb'[\xef\xbb\xbf\xfe\xff]*\s*(\{\s*["}]|\[\s*[{\[\]])', start))


@contextmanager
def _in_utf8(file: TableFile) -> Iterator[Any]:
    encoding = file.encoding(whole=False)
    with file.open() as raw:
        # ijson would use `readinto`, which the recoder passes on to the raw file.
        recoded = SimpleNamespace(read=codecs.EncodedFile(raw, "utf-8", encoding, "replace").read)
        yield raw if encoding == "utf-8" else recoded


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


def _records(file: TableFile, prefix: str) -> Iterator[dict[Keys, Any]]:
    number = 1
    try:
        with _in_utf8(file) as content:
            for record in ijson.items(content, prefix, multiple_values=True):
                if not isinstance(record, dict | None):
                    raise OddsError(f"{file.name}, row {number} is no JSON object. {_SHAPES}")
                yield dict(_leaves(record or {}))
                number += 1
    except (ijson.JSONError, ValueError, ArithmeticError, RecursionError) as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        raise OddsError(
            f"{file.name}, row {number} is not valid JSON: {cause.splitlines()[0].rstrip('.')}. "
            "Correct it, or export the log again."
        ) from error


def _rows(file: TableFile, prefix: str, columns: Sequence[Keys]) -> Iterator[Row]:
    for number, record in enumerate(_records(file, prefix), 1):
        yield Row(number, tuple(_cell(record.get(keys)) for keys in columns))


@dataclass(frozen=True)
class JsonTable(InputTable):
    """`keys` has the way to each column's value within a row."""

    prefix: str = LINES
    keys: tuple[Keys, ...] = ()

    @property
    def outer_keys(self) -> list[str]:
        return list(dict.fromkeys(keys[0] for keys in self.keys))

    def duckdb_options(self) -> str | None:
        """For `read_json`. None for a file that it cannot stream, or would take for whole though it is cut off."""
        assert self.file
        if self.file.encoding(whole=False) != "utf-8" or self.prefix not in (LINES, ARRAY):
            return None
        with self.file.open() as content:
            content.seek(max(self.file.path.stat().st_size - 4096, 0))
            if self.prefix == ARRAY and not content.read().rstrip().endswith(b"]"):
                return None
        columns = ", ".join(f"{literal(key)}: 'json'" for key in self.outer_keys)
        return f"""format = '{"array" if self.prefix == ARRAY else "newline_delimited"}', records = true,
            compression = 'uncompressed', hive_partitioning = false, columns = {{{columns}}}"""

    def cells_sql(self) -> str:
        """The texts of `rows`, from the values of the `outer_keys` in `file.c0`, `file.c1` and so on."""
        cells = []
        for n, (key, *inner) in enumerate(self.keys):
            pointer = "".join("/" + part.replace("~", "~0").replace("/", "~1") for part in inner)
            value = f"file.c{self.outer_keys.index(key)}"
            value = f"json_extract({value}, {literal(pointer)})" if inner else value
            is_number = f"{value}::varchar between '-' and ':'"
            cells.append(
                f"case when {is_number} then '{TYPED}' || {value}::varchar else {value} ->> '$' end as c{n}"
            )
        return ", ".join(cells)


def _outline(file: TableFile) -> tuple[dict[str, set[str]], bool]:
    """The dotted keys of the file's first object and of the objects in each of its arrays, and if more follows."""
    found: dict[str, set[str]] = defaultdict(set)
    arrays: list[str] = []
    is_closed = False
    try:
        with _in_utf8(file) as content:
            for prefix, event, value in ijson.parse(content, multiple_values=True):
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


def _find_rows(file: TableFile, roles: Sequence[Role], sheet: str | None) -> str:
    """The prefix whose objects have the most of these columns."""
    if re.match(rb"[^{]*\[", file.start):
        return ARRAY
    outline, has_more = _outline(file)
    named = {}
    for prefix, keys in outline.items():
        header = sorted(keys | {key.rpartition(".")[2] for key in keys})
        named[prefix] = len({column for role in roles for column in role.matches(header)[:1]})
    own = named.pop(LINES, 0)
    arrays = {prefix.removesuffix(".item"): prefix for prefix in named}
    if sheet is not None and arrays:
        if sheet not in arrays:
            raise OddsError(f"{file.name}: {unknown('array', sheet, arrays)}")
        return arrays[sheet]
    if not named:
        return LINES
    best = max(named, key=named.__getitem__)
    # Each of many objects is a round if it has a stake and a payout, or as much as an array in it.
    if has_more and (own >= 2 or own >= named[best]):
        return LINES
    # A file's one object is a round only if no array in it has rounds. Beside those, its figures are totals.
    if named[best] < 2 and own > named[best]:
        return LINES
    if len(rivals := [key for key, prefix in arrays.items() if named[prefix] > 1]) > 1:
        raise OddsError(
            f"{file.name} has rounds under the keys {', '.join(map(repr, rivals[:10]))}. Choose with --sheet."
        )
    return best


def json_table(file: TableFile, roles: Sequence[Role], sheet: str | None) -> JsonTable:
    prefix = _find_rows(file, roles, sheet)
    keys: dict[Keys, Any] = {}
    for record in islice(_records(file, prefix), HEADER_ROWS):
        keys |= record
        if len(keys) > MAX_COLUMNS:
            raise OddsError(f"{file.name} has over {MAX_COLUMNS:,} different keys. {_SHAPES}")
    if not keys:
        raise OddsError(f"{file.name} has no rounds. {_SHAPES}")
    # An object that is null in some rows is no column of its own.
    objects = {way[:depth] for way in keys for depth in range(1, len(way))}
    columns = tuple(way for way in keys if way not in objects)
    header, rows = tuple(".".join(way)[:200] for way in columns), partial(_rows, file, prefix, columns)
    return JsonTable(
        file.name, file, header, 0, rows, tuple(islice(rows(), FIRST_ROWS)), prefix=prefix, keys=columns
    )
