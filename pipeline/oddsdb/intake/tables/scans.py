"""The SQL with which DuckDB reads a CSV or JSON file as columns of text."""

import re
from dataclasses import dataclass
from pathlib import Path

from oddsdb.core.sqltext import literal
from oddsdb.intake.tables.json_logs import JsonLayout
from oddsdb.intake.values.numbers import TYPED as TYPED

BLOCK = 2**22
_TAIL_BYTES = 2**16


def exactly(path: Path) -> str:
    """DuckDB takes a path for a pattern."""
    return literal(re.sub(r"[*?\[]", r"[\g<0>]", str(path.absolute())))


def read_csv_sql(path: Path, width: int, options: str) -> str:
    columns = ", ".join(f"'c{n}': 'varchar'" for n in range(width))
    return (
        f"read_csv({exactly(path)}, auto_detect = false, compression = 'none', hive_partitioning = false, "
        f"""quote = '"', escape = '"', buffer_size = {2 * BLOCK}, columns = {{{columns}}}, {options})"""
    )


def copy_last_lines(path: Path, copy: Path) -> None:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
        copy.write_bytes(b"\n".join(file.read().splitlines()[1:]))


@dataclass(frozen=True)
class Scan:
    """`numbered` has the column `ordinal` as well, and is read on one core.

    `csv_path` is the CSV file that is read, if any.
    """

    relation: str
    numbered: str
    skips_empty_lines: bool = False
    has_fallback: bool = False
    csv_path: Path | None = None


def json_scan(layout: JsonLayout, form: str) -> Scan:
    """Gives the texts that the copy of `layout.rows()` would have."""
    outer = {key: f"j{n}" for n, key in enumerate(dict.fromkeys(keys[0] for keys in layout.keys))}
    cells = []
    for n, (key, *inner) in enumerate(layout.keys):
        pointer = "".join("/" + part.replace("~", "~0").replace("/", "~1") for part in inner)
        value = f"json_extract({outer[key]}, {literal(pointer)})" if inner else outer[key]
        cells.append(
            f"case when {value}::varchar between '-' and ':' then '{TYPED}' || {value}::varchar "
            f"else {value} ->> '$' end as c{n}"
        )
    columns = ", ".join(f"{literal(key)}: 'json'" for key in outer)
    source = (
        f"read_json({exactly(layout.source.path)}, format = '{form}', records = true, compression = 'uncompressed', "
        f"hive_partitioning = false, columns = {{{columns}}})"
    )
    texts, names = ", ".join(cells), ", ".join(outer.values())
    return Scan(
        f"(select {texts} from {source} as objects({names}))",
        f"(select {texts}, ordinal from {source} with ordinality as objects({names}, ordinal))",
        has_fallback=True,
    )
