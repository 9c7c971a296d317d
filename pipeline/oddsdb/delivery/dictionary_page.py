"""Writes docs/data-dictionary.md from a built database: `python -m oddsdb.delivery.dictionary_page`."""

import sys

from oddsdb.runtime.paths import StrPath
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.reading.published import published_relations

_HEAD = """# Data dictionary

Generated from `data_dictionary` by `make docs`. `oddsdb describe NAME` prints the same.
Ratios are unscaled: 0.01 is 1%. Columns in bold identify a row.
"""


def _cell(text: str) -> str:
    return text.replace("|", "\\|").replace("*", "\\*")


def dictionary_page(db: StrPath | None = None) -> str:
    with reading(db) as connection:
        relations = published_relations(connection)
        macros = connection.sql("""
            select signature, description, example, example_result
            from raw.oddsdb_dictionary where signature is not null order by object_name
        """).fetchall()
    contents = [f"[{relation.name}](#{relation.name})" for relation in relations] + [
        "[macros](#macros)"
    ] * bool(macros)
    lines = [_HEAD, " · ".join(contents)]
    for relation in relations:
        lines += [
            f"\n## {relation.name}\n",
            relation.description,
            "\n| Column | Type | Meaning |\n|---|---|---|",
        ]
        for column in relation.columns:
            name = f"**`{column.name}`**" if column.is_key else f"`{column.name}`"
            lines.append(f"| {name} | {column.data_type} | {_cell(column.description)} |")
    if macros:
        lines.append("\n## Macros\n\n| Macro | Meaning | Example | Gives |\n|---|---|---|---|")
        for signature, description, example, result in macros:
            lines.append(f"| `{signature}` | {_cell(description)} | `{example}` | {result} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(dictionary_page().encode())
