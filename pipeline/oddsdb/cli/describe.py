"""The command that explains the database."""

from __future__ import annotations

import shutil
import textwrap
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

import oddsdb
from oddsdb.cli.options import Database, Format, Output
from oddsdb.cli.printing import print_frame, print_rows
from oddsdb.cli.terminal import TerminalProgress, say
from oddsdb.core.words import first_few, sentences
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import listening

if TYPE_CHECKING:
    from oddsdb.warehouse.models.dictionary import Entry
    from oddsdb.warehouse.reading.describe import Answer

app = typer.Typer()

_MORE = "`oddsdb describe NAME` says more: a table's columns, or a macro's arguments and an example."
# A longer name pushes its own line to the right, and not every line.
_NAME_WIDTH = 36
_TABLES_NAMED = 3


class _Line(NamedTuple):
    name: str
    kind: str
    description: str


def _first_sentence(text: str | None) -> str:
    return sentences(" ".join((text or "").split()))[0]


def _print_sections(sections: dict[str, list[_Line]]) -> None:
    """Each under its heading, with the columns lined up from the first section to the last."""
    screen = shutil.get_terminal_size((120, 24)).columns
    lines = [line for section in sections.values() for line in section]
    names = min(max((len(line.name) for line in lines), default=0), _NAME_WIDTH)
    kinds = max((len(line.kind) for line in lines), default=0)
    for n, (heading, section) in enumerate(sections.items()):
        print(f"\n{heading}" if n else heading)
        for name, kind, description in section:
            start = f"  {name:<{names}}  {kind.replace('_', ' '):<{kinds}}  "
            wrapped = textwrap.wrap(description, max(screen - len(start), 30))
            print((start + ("\n" + " " * len(start)).join(wrapped)).rstrip())


def _print_listing(db: StrPath | None) -> None:
    from oddsdb.warehouse.reading.describe import hand_made_tables

    sections: dict[str, list[_Line]] = {}
    for name, kind, description, *_, topic in oddsdb.describe(db=db).iter_rows():
        sections.setdefault(topic or "", []).append(_Line(name, kind, _first_sentence(description)))
    if theirs := [
        _Line(made.label, made.kind, _first_sentence(made.comment)) for made in hand_made_tables(db)
    ]:
        sections["Your tables and views"] = theirs
    _print_sections(sections)
    say(f"{_MORE} `oddsdb describe WORD` searches.")


def _column_line(entries: list[Entry]) -> _Line:
    """One line for a column, however many tables have it."""
    tables = first_few([entry.object_name for entry in entries], _TABLES_NAMED)
    meaning = f"{_first_sentence(entries[0].description)} In {tables}."
    return _Line(str(entries[0].column_name), "column", meaning.strip())


def _print_search(answer: Answer, words: str) -> None:
    from oddsdb.warehouse.reading.describe import Match

    # By whether it is a column, and its name. The first entry of each has its best match.
    found: dict[tuple[bool, str | None], list[tuple[Match, Entry]]] = {}
    for match, entry in zip(answer.matches, answer.entries, strict=True):
        is_column = match in (Match.COLUMN_NAME, Match.COLUMN_DESCRIPTION)
        name = entry.column_name if is_column else entry.object_name
        found.setdefault((is_column, name), []).append((match, entry))
    sections: dict[str, list[_Line]] = {}
    for (is_column, _), hits in found.items():
        match, entry = hits[0]
        place = "Names" if match <= Match.COLUMN_NAME else "Descriptions"
        sections.setdefault(f"{place} with {words.strip()!r}", []).append(
            _column_line([entry for _, entry in hits])
            if is_column
            else _Line(entry.object_name, entry.object_type, _first_sentence(entry.object_description))
        )
    _print_sections(sections)
    say(_MORE)


def _print_object(entries: list[Entry]) -> None:
    first = entries[0]
    print(f"{first.signature or first.object_name} ({first.object_type.replace('_', ' ')})\n")
    if first.object_description:
        print(textwrap.fill(first.object_description, 100), end="\n\n")
    if first.example:
        print(f"Example: {first.example}\nGives:   {first.example_result}")
    if first.column_name:
        _print_columns(entries, "column_name", "data_type", "is_key", "description")


def _print_columns(entries: list[Entry], *fields: str) -> None:
    print_rows(fields, ([getattr(entry, field) for field in fields] for entry in entries), Format.TABLE)


@app.command()
def describe(
    name: Annotated[
        str | None,
        typer.Argument(help="A table, view, macro or column, or words to search for. Default: list all."),
    ] = None,
    db: Database = None,
    output: Output = Format.TABLE,
) -> None:
    """Explain the tables, columns and macros, or search them.

    Example: oddsdb describe risk_of_ruin
    """
    from oddsdb.warehouse.reading.describe import look_up

    with listening(TerminalProgress()):
        if output is not Format.TABLE:
            print_frame(oddsdb.describe(name, db), output)
        elif name is None:
            _print_listing(db)
        elif (answer := look_up(name, db)).matches:
            _print_search(answer, name)
        elif len({entry.object_name.lower() for entry in answer.entries}) > 1:
            _print_columns(answer.entries, "object_name", "column_name", "data_type", "description")
        else:
            for _, entries in groupby(answer.entries, key=lambda entry: entry.signature):
                _print_object(list(entries))
