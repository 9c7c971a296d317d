"""Odds sheets: tables and views, the wall sheets or a query, as CSV, Parquet or a workbook."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from duckdb import DuckDBPyConnection, ParserException

from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.words import first_few
from oddsdb.delivery.column_types import columns_of
from oddsdb.delivery.copy_descriptions import described_as_copy
from oddsdb.delivery.file_names import (
    QUERY_DESCRIPTION,
    QUERY_NAME,
    WALL_PREFIX,
    WORKBOOK_NAME,
    file_stems,
    free_names,
    safe_stem,
)
from oddsdb.delivery.files import reserve, reserve_file, writing_into
from oddsdb.delivery.game_choice import GameChoice, choose_games, choose_house_games
from oddsdb.delivery.selection import (
    Selection,
    narrowed,
    note_incomplete_joins,
    of_games,
    without_bulk_models,
)
from oddsdb.delivery.sheets import front_matter
from oddsdb.delivery.sheets.csv_files import ENGLISH, LOCALES, PLAIN, CsvSheet, Dialect
from oddsdb.delivery.sheets.csv_folder import (
    USUAL_NAME,
    package_name,
    untouched_in,
    write_csv_files,
    write_package,
)
from oddsdb.delivery.sheets.house_sheets import handouts
from oddsdb.delivery.sheets.parquet_files import write_parquet
from oddsdb.delivery.sheets.tidy_folder import write_tidy_folder
from oddsdb.delivery.sheets.wall_files import wall_sheets
from oddsdb.delivery.sheets.wall_sheets import WallSheet
from oddsdb.delivery.workbook.odds_workbook import write_workbook
from oddsdb.intake.values.typed import several
from oddsdb.runtime.paths import DEFAULT_SHEETS, StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.warehouse.reading.connections import reading, recording_reads
from oddsdb.warehouse.reading.published import Relation, Relations, published_relations, without
from oddsdb.warehouse.reading.queries import user_sql

_FORMATS = ("csv", "parquet", "xlsx")
# A workbook takes a longer relation only by name.
MOST_ROWS_UNASKED = 100_000
# The relations, and a function for the wall sheets, which are laid out while the large files are written.
_Sheets = tuple[list[Relation], Callable[[], list[WallSheet]]]


def _dialect(to: str, locale: str | None, tidy: bool) -> Dialect:
    if to not in _FORMATS:
        raise unknown("format", to, _FORMATS)
    if locale is None:
        return ENGLISH if tidy else PLAIN
    if locale.lower() not in LOCALES:
        raise unknown("locale", locale, LOCALES)
    if to != "csv":
        raise OddsError(f"--locale is for CSV, and {to} opens the same in every language. Leave it out.")
    return LOCALES[locale.lower()]


def _query_name(name: str | None, query: str | None, to: str) -> str:
    """The stem of the query's file. The name may have the file's extension."""
    if name is None:
        return QUERY_NAME
    if query is None:
        raise OddsError("--name names the result of a query. Add --query, or leave out --name.")
    stem = name.strip()
    if (extension := stem.rpartition(".")[2].lower()) in _FORMATS and "." in stem:
        if extension != to:
            raise OddsError(
                f"--name {name!r} is no {to} file. Add --to {extension}, or leave out the extension."
            )
        stem = stem.rpartition(".")[0]
    if not stem or safe_stem(stem) != stem:
        raise OddsError(
            f"--name {name!r} cannot name a file. Try {safe_stem(stem) or 'edges'!r}, and choose the folder with --out."
        )
    return stem


def _query_result(connection: DuckDBPyConnection, sql: str, name: str) -> Relation:
    """Runs the query once, before any file is written, so that counting and writing see the same rows."""
    with recording_reads(connection), user_sql(connection, sql) as last:
        try:
            connection.execute(f"create temp table oddsdb_query as\n{last}")
        except ParserException:
            # DESCRIBE, SHOW and SUMMARIZE give rows only as subqueries.
            try:
                connection.execute(f"create temp table oddsdb_query as from (\n{last.strip().rstrip(';')}\n)")
            except ParserException:
                raise OddsError("The last statement of --query gives no table. End with a SELECT.") from None
    source = "temp.oddsdb_query"
    return Relation(name, QUERY_DESCRIPTION + sql.strip(), columns_of(connection, source), source)


def _chosen(
    connection: DuckDBPyConnection, selection: Selection, choice: GameChoice | None, to: str
) -> _Sheets:
    """Named wall sheets are laid out at once, as a name may be wrong."""
    known = Relations(connection, selection.all_bets)
    tables, wall_names = _tables_and_walls(known, selection.names)
    excluded_tables, excluded_walls = _tables_and_walls(known, selection.exclude)

    @cache
    def walls() -> list[WallSheet]:
        takes_all = not selection.names and to != "parquet"
        found = wall_sheets(connection, (), choice) if takes_all else []
        # An excluded name is looked up too, so that a wrong one is refused.
        laid_out = {wall.name for wall in found}
        if rest := [name for name in dict.fromkeys(wall_names + excluded_walls) if name not in laid_out]:
            found += wall_sheets(connection, rest, choice)
        return [wall for wall in found if wall.name not in excluded_walls]

    if wall_names or excluded_walls:
        walls()
    if selection.names:
        relations, all_names = known.named(tables), known.names
    else:
        relations = known.published
        all_names = [relation.name for relation in relations]
    relations = without(connection, relations, excluded_tables)
    if selection.exclude and not relations and not walls():
        raise OddsError("--exclude leaves nothing to export. Exclude less.")
    if choice:
        relations = of_games(connection, relations, selection, choice)
        if not relations and not walls():
            raise OddsError(
                "None of these sheets has a row of the chosen games. Leave out the names, to get all that have one."
            )
    relations = narrowed(connection, relations, selection)
    if not selection.names:
        relations = without_bulk_models(relations)
    if selection.featured or selection.exclude or choice:
        relations = described_as_copy(connection, relations)

    def later() -> list[WallSheet]:
        note_incomplete_joins(connection, relations, selection)
        return walls()

    if to == "xlsx":
        return relations, later
    # Stems are shared out among all of the database's names, so that no export overwrites another table's file.
    stems = file_stems(all_names)
    return _named_apart([replace(relation, name=stems[relation.name]) for relation in relations]), later


def _tables_and_walls(known: Relations, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """A user's table may be called wall_something, and then the name is theirs."""
    tables = [name for name in names if known.find(name) or not name.strip().lower().startswith(WALL_PREFIX)]
    return tables, list(dict.fromkeys(name.strip().lower() for name in names if name not in tables))


def _named_apart(relations: list[Relation]) -> list[Relation]:
    names = free_names(relation.name for relation in relations)
    return [replace(relation, name=name) for relation, name in zip(relations, names, strict=True)]


def _write_csv_folder(
    connection: DuckDBPyConnection,
    relations: list[Relation],
    walls: Callable[[], list[WallSheet]],
    scratch: Path,
    folder: Path,
    front: front_matter.FrontMatter,
    dialect: Dialect,
) -> list[str]:
    def cards() -> list[CsvSheet]:
        return [card for wall in walls() for card in wall.as_csv(connection, dialect)]

    resources = write_csv_files(connection, relations, cards, scratch, dialect)
    package = folder / package_name(folder)
    write_package(package, scratch, resources, front.settings)
    if package.name != USUAL_NAME:
        note(f"{folder / USUAL_NAME} is left to its owner. Ours is {package.name}.")
    return [*(resource["path"] for resource in resources), package.name]


def _too_long(is_named: bool, relation: Relation, count: int) -> str | None:
    """Why a workbook leaves the relation out, if it does."""
    if is_named or count <= MOST_ROWS_UNASKED:
        return None
    why = f"it has over {MOST_ROWS_UNASKED:,} rows. Name it: oddsdb export {relation.name} --to xlsx"
    note(f"The workbook leaves out {relation.name}, as {why}")
    return f"Left out, as {why}"


def _note_other_files(folder: Path, written: list[Path]) -> None:
    """A folder of handouts is passed on whole, with whatever an earlier export left in it."""
    ours = {path.relative_to(folder).parts[0] for path in written}
    if others := sorted(path.name for path in folder.glob("[!.]*") if path.name not in ours):
        note(
            f"{folder} also holds {first_few(others, 3)}. For these sheets alone, give --out an empty folder."
        )


@with_notes
def export(
    names: Sequence[str] = (),
    *,
    out: StrPath = DEFAULT_SHEETS,
    to: str = "csv",
    query: str | None = None,
    locale: str | None = None,
    db: StrPath | None = None,
    all_bets: bool = False,
    featured: bool = False,
    exclude: Sequence[str] = (),
    name: str | None = None,
    tidy: bool = False,
    house: bool = False,
    game: str | Sequence[str] = (),
    progress: Progress = SILENT,
) -> list[Path]:
    """Writes all that is published, the named relations and wall sheets, or a query into the folder `out`.

    A table or view that you made by hand is written only if you name it, and so is `poker_three_way_matchups`.
    `featured` cuts every relation to featured bets, and leaves out bulk tables.
    `name` names the file of a query. `tidy` writes a folder for people: an index, the workbook and sorted CSV.
    `game` keeps the rows of one or more games, by our names or the house's. `house` writes only the house's games,
    under its names and as it pays them.
    Returns the files. For a workbook, `out` may also be the path of an .xlsx file.
    A file of yours that is in the way is kept as `<name>.yours.<extension>`.
    """
    to = to.lower()
    dialect = _dialect(to, locale, tidy)
    selection = Selection(several(names), all_bets, featured, several(exclude))
    games = several(game)
    for options, are_given in {
        "the names and --all": selection.names or all_bets,
        "--featured and --exclude": featured or selection.exclude,
        "--house and --game": house or games,
    }.items():
        if query is not None and are_given:
            raise OddsError(f"--query chooses its own rows. Leave out {options}, or leave out --query.")
    if tidy and (selection.names or query is not None or to != "csv"):
        raise OddsError(
            "--tidy writes everything, as CSV and as a workbook. Leave out names, --query and --to."
        )
    stem = _query_name(name, query, to)
    folder, workbook = user_path(out), WORKBOOK_NAME if query is None else f"{stem}.xlsx"
    names_a_file = folder.suffix.lower() == ".xlsx" and not folder.is_dir()
    if names_a_file:
        if to != "xlsx":
            raise OddsError(
                f"{folder} is the name of a workbook. Add --to xlsx, or name a folder with --out."
            )
        folder, workbook = folder.parent, folder.name
        reserve_file(folder / workbook)

    with reading(db) as connection:
        choice = None
        walls: Callable[[], list[WallSheet]]
        if house:
            choice = choose_house_games(connection, games)
            relations, cards = handouts(connection, selection, choice)
            walls = cards.copy
        elif query is not None:
            relations, walls = [_query_result(connection, query, stem)], list
        else:
            choice = choose_games(connection, games) if games else None
            relations, walls = _chosen(connection, selection, choice, to)
        front = front_matter.of_house(connection) if house else front_matter.of_database(connection, choice)
        if tidy:
            published = [] if choice else published_relations(connection)
            written = write_tidy_folder(
                connection, relations, walls(), published, front, folder, dialect, progress
            )
            if house:
                _note_other_files(folder, written)
            return written
        # The wall sheets are not laid out yet. The writer checks those.
        reserve([folder / workbook] if to == "xlsx" else (folder / f"{r.name}.{to}" for r in relations))
        with (
            writing_into(folder, None if names_a_file else untouched_in(folder, stem)) as scratch,
            recording_reads(connection),
            progress.step("sheets"),
        ):
            if to == "csv":
                files = _write_csv_folder(connection, relations, walls, scratch, folder, front, dialect)
            elif to == "parquet":
                sheets = relations + [card.relation for wall in walls() for card in wall.cards.values()]
                files = [write_parquet(connection, sheet, scratch) for sheet in _named_apart(sheets)]
            else:
                files = [workbook]
                is_named = bool(selection.names) or query is not None
                write_workbook(
                    connection, scratch / workbook, front, walls(), relations, partial(_too_long, is_named)
                )
    if not featured and any(relation.featured_only for relation in relations):
        note("Sheets that span all games hold the featured bets. --all takes every bet.")
    written = [folder / file for file in files]
    if house and not names_a_file:
        _note_other_files(folder, written)
    return written
