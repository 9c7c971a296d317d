"""The sheets as a folder for people: an index, the workbook, and CSV files in folders, each short enough for Excel."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import literal
from oddsdb.delivery.file_names import QUERY_DESCRIPTION, WALL_PREFIX, WORKBOOK_NAME, safe_stem
from oddsdb.delivery.files import reserve, writing_into
from oddsdb.delivery.selection import row_count
from oddsdb.delivery.sheets.csv_files import CsvSheet, Dialect
from oddsdb.delivery.sheets.csv_folder import (
    Json,
    listed_in,
    package_name,
    untouched_in,
    write_csv_files,
    write_package,
)
from oddsdb.delivery.sheets.front_matter import FrontMatter
from oddsdb.delivery.sheets.wall_sheets import WallSheet
from oddsdb.delivery.workbook.file import ROWS_PER_WORKSHEET
from oddsdb.delivery.workbook.odds_workbook import write_workbook
from oddsdb.runtime.inputs import is_input
from oddsdb.runtime.progress import Progress, note
from oddsdb.warehouse.reading.connections import recording_reads
from oddsdb.warehouse.reading.published import FEATURED_REMARK, Column, Relation, topics

# A cell of a workbook takes about a hundred times as long to write as one of CSV.
MOST_ROWS_IN_WORKBOOK = 5_000
_ABOUT_WORKBOOK = (
    f"The workbook: every card, ready to print, and every table of up to {MOST_ROWS_IN_WORKBOOK:,} rows."
)
_ABOUT_PACKAGE = "For programs: the columns and hashes of the CSV files, and the settings."
_TABLES, _CARDS, _INDEX = "tables", "cards", "index"
_INDEX_COLUMNS = (Column("File", "VARCHAR"), Column("Rows", "BIGINT"), Column("What it holds", "VARCHAR"))


class _IndexLine(NamedTuple):
    file: str
    rows: int | None
    description: str


def _parts(connection: DuckDBPyConnection, relation: Relation, topic: str) -> Iterator[tuple[Relation, int]]:
    """The relation's files, each with its number of rows."""
    count = row_count(connection, relation)
    subfolder = safe_stem("_".join(re.findall(r"\w+", topic.lower())) or "other")
    name = f"{_TABLES}/{subfolder}/{relation.name}"
    if count <= ROWS_PER_WORKSHEET:
        yield replace(relation, name=name), count
        return
    for number, start in enumerate(range(0, count, ROWS_PER_WORKSHEET), 1):
        size = min(count - start, ROWS_PER_WORKSHEET)
        description = f"{relation.description} Rows {start + 1:,} to {start + size:,} of {count:,}."
        source = f"({relation.select()} limit {size} offset {start})"
        yield replace(relation, name=f"{name}.part_{number}", description=description, source=source), size


def _cards(
    connection: DuckDBPyConnection, wall: WallSheet, dialect: Dialect
) -> Iterator[tuple[CsvSheet, int]]:
    """A sheet of several cards has a folder of its own."""
    subfolder = f"{wall.name.removeprefix(WALL_PREFIX)}/" if wall.header.split else ""
    for sheet, card in zip(wall.as_handouts(connection, dialect), wall.cards.values(), strict=True):
        name = f"{_CARDS}/{subfolder}{card.relation.name}"
        yield replace(sheet, relation=replace(sheet.relation, name=name)), card.row_count


def _index(entries: list[_IndexLine]) -> CsvSheet:
    rows = ", ".join(
        f"({literal(e.file)}, {'null' if e.rows is None else e.rows}, {literal(e.description)})"
        for e in entries
    )
    source = f'(values {rows}) as entries("File", "Rows", "What it holds")'
    return CsvSheet(Relation(_INDEX, "What each file in this folder is.", _INDEX_COLUMNS, source))


def _is_tidy(path: str) -> bool:
    parts = PurePosixPath(path).parts
    return len(parts) > 1 and parts[0] in (_TABLES, _CARDS) and ".." not in parts


def _is_for_programs(path: Path) -> bool:
    """A file that was written for a locale starts with a byte order mark."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(BOM_UTF8)) != BOM_UTF8
    return False


def _loose_sheets(
    folder: Path, earlier: dict[str, Json], published: list[Relation], cards: list[CsvSheet]
) -> list[str]:
    """The files of one plain export of everything. What was exported with options of its own is the user's."""
    if any(map(_is_tidy, earlier)) or "data_dictionary.csv" not in earlier:
        return []
    names = {f"{relation.name}.csv" for relation in published}
    names |= {PurePosixPath(card.file_name).name for card in cards}
    featured = {f"{relation.name}.csv" for relation in published if relation.featured_only}

    def is_plain(path: str) -> bool:
        description = str(earlier[path].get("description"))
        return (
            not description.startswith(QUERY_DESCRIPTION)
            and description.endswith(FEATURED_REMARK) == (path in featured)
            and _is_for_programs(folder / path)
        )

    return [path for path in earlier if path in names and is_plain(path)]


def _outdated(folder: Path, coming: set[str], published: list[Relation], cards: list[CsvSheet]) -> list[str]:
    """Earlier sheets that the new folder supersedes, and that are still byte for byte as we wrote them.

    One that a view or the settings read stays.
    """
    earlier, is_untouched = listed_in(folder), untouched_in(folder)
    paths = [*filter(_is_tidy, earlier), *_loose_sheets(folder, earlier, published, cards)]
    return [
        path
        for path in paths
        if path not in coming and not (folder / path).is_symlink()
        if not is_input(folder / path) and is_untouched(folder / path)
    ]


def _remove(folder: Path, paths: list[str]) -> None:
    for path in paths:
        try:
            (folder / path).unlink()
        except OSError as error:
            note(f"{folder / path} is out of date, and cannot be removed: {error.strerror}.")
        if _is_tidy(path):
            with suppress(OSError):  # Only an empty folder goes.
                (folder / path).parent.rmdir()
    if paths:
        note(f"Removed {len(paths)} unedited sheets of an earlier export, which the new ones supersede.")


def write_tidy_folder(
    connection: DuckDBPyConnection,
    relations: list[Relation],
    walls: list[WallSheet],
    published: list[Relation],
    front: FrontMatter,
    folder: Path,
    dialect: Dialect,
    progress: Progress,
) -> list[Path]:
    """The index says how to get each of the `published` relations that is not among `relations`."""
    topic_of = topics(connection)
    parts_of = {each.name: list(_parts(connection, each, topic_of.get(each.name, ""))) for each in relations}
    parts = sorted(chain(*parts_of.values()), key=lambda part: PurePosixPath(part[0].name).parent)
    counted_cards = [card for wall in walls for card in _cards(connection, wall, dialect)]
    tables, cards = [part for part, _ in parts], [card for card, _ in counted_cards]
    taken, package = {relation.name for relation in relations}, folder / package_name(folder)
    entries = [
        _IndexLine(f"{_INDEX}.csv", None, "This list."),
        _IndexLine(WORKBOOK_NAME, None, _ABOUT_WORKBOOK),
        *(_IndexLine(card.file_name, count, card.relation.comment) for card, count in counted_cards),
        *(_IndexLine(f"{part.name}.csv", count, part.comment) for part, count in parts),
        _IndexLine(package.name, None, _ABOUT_PACKAGE),
        *(
            _IndexLine("", None, f"Left out: {relation.name}. To get it, run: oddsdb export {relation.name}")
            for relation in published
            if safe_stem(relation.name) not in taken
        ),
    ]
    written = [folder / entry.file for entry in entries if entry.file]
    reserve(written)

    def where_to_find(relation: Relation, count: int) -> str | None:
        if count <= MOST_ROWS_IN_WORKBOOK:
            return None
        files = " and ".join(f"{part.name}.csv" for part, _ in parts_of[relation.name])
        return f"Too long for this workbook: open {files} in its folder. {relation.comment}"

    with writing_into(folder, untouched_in(folder)) as scratch:

        def workbook_then_cards() -> list[CsvSheet]:
            """The workbook takes one core, so it is written while DuckDB writes the tables."""
            write_workbook(connection, scratch / WORKBOOK_NAME, front, walls, relations, where_to_find)
            return [*cards, _index(entries)]

        with recording_reads(connection), progress.step("sheets"):
            resources = write_csv_files(connection, tables, workbook_then_cards, scratch, dialect)
        outdated = _outdated(folder, {entry.file for entry in entries}, published, cards)
        write_package(package, scratch, resources, front.settings, dropped=outdated)
    _remove(folder, outdated)
    return written
