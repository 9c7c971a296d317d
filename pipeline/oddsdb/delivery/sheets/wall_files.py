"""Finds the SQL files of the wall sheets, ours and a user's, and runs them on the rows of the chosen games."""

from collections.abc import Collection
from contextlib import suppress

from duckdb import DuckDBPyConnection

from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.sqltext import identifier, literal
from oddsdb.delivery.file_names import WALL_PREFIX
from oddsdb.delivery.game_choice import NO_ROW, GameChoice
from oddsdb.delivery.house_cap import Cap, built_cap
from oddsdb.delivery.left_out import LACKING, note_left_out
from oddsdb.delivery.sheets.wall_headers import Header, covered_games, read_header
from oddsdb.delivery.sheets.wall_sheets import WallSheet, lay_out
from oddsdb.runtime.progress import note
from oddsdb.warehouse.catalog import Inventory, SqlFile, read_inventory
from oddsdb.warehouse.models.precedence import project_as_built
from oddsdb.warehouse.models.sql_files import listed_files
from oddsdb.warehouse.models.templates import Rendered, render
from oddsdb.warehouse.plugins.blame import in_sql
from oddsdb.warehouse.reading.connections import not_built
from oddsdb.warehouse.settings.file import read_settings


def _gather_from_games(connection: DuckDBPyConnection, covered: list[str]) -> None:
    """What games say of themselves, as views for the sheets that span all games and may name none.

    A game whose edges are better known than its other figures publishes `house_edge_method` beside `bet_id`.
    That overrules `featured_bets`, which has the column for every bet.
    """
    relations = connection.execute("""
        select object_name from raw.oddsdb_dictionary join raw.oddsdb_relations using (object_name)
        where column_name in ('bet_id', 'house_edge_method') group by object_name having count(*) = 2
    """).fetchall()
    methods = "".join(
        f" union all select bet_id::varchar, house_edge_method::varchar, {name == 'featured_bets'}"
        f" from {identifier('main', name)}"
        for (name,) in relations
    )
    connection.execute(f"""
        create or replace temp view oddsdb_edge_methods as
        select bet_id, first(method order by is_default, method) as house_edge_method
        from (select '' as bet_id, '' as method, false as is_default where false {methods})
        where method is not null group by bet_id;
        create or replace temp view oddsdb_covered_games as
        select unnest([{", ".join(map(literal, covered))}]::varchar[]) as game
    """)


def _users_files(state: Inventory) -> list[SqlFile]:
    """Their sheets are read from their folders if these are here, so that an edit needs no build."""
    stored = state.stored.files
    try:
        settings = read_settings()
    except OddsError:
        return stored
    return [file for file in stored if file.kind != "sheets" or file.home] + listed_files(
        "sheets", settings, stored
    )


def _for_games(connection: DuckDBPyConnection, rendered: Rendered, choice: GameChoice) -> str | None:
    """The SQL, with each table that it refers to cut to the chosen games. None if none of them has such rows.

    The cut tables are views of the same names in the session's own database, as the SQL may qualify a column by one.
    """
    ((database,),) = connection.execute("select current_database()").fetchall()
    sql, has_games = rendered.sql, False
    for name in (name for name in rendered.uses if not name.is_macro):
        whole = identifier(database, name.schema, name.name)
        if condition := choice.condition(name.name, connection.sql(f"from {whole}").columns):
            schema = identifier("memory", f"oddsdb_chosen_{name.schema}")
            view = f"{schema}.{identifier(name.name)}"
            connection.execute(f"create schema if not exists {schema}")
            connection.execute(f"create or replace view {view} as from {whole} where {condition}")
            sql = sql.replace(f"{name.schema}.{identifier(name.name)}", view)
            has_games |= condition != NO_ROW
    return sql if has_games else None


class WallFiles:
    """`queries` are by the names under which they are exported."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        self._state = read_inventory(connection)
        self.project = project_as_built(self._state, _users_files(self._state))
        sheets = self.project.sheets
        self.queries = {WALL_PREFIX + name.removeprefix(WALL_PREFIX): sheets[name] for name in sorted(sheets)}
        # The sheets that this database lacks a table or a column for.
        self.lacking: list[str] = []
        # The sheets that wait for a stage on request, with its name. A full build lacks them too, so no note is due.
        self.on_request: dict[str, str] = {}
        _gather_from_games(connection, [game for q in self.queries.values() for game in covered_games(q.sql)])

    def header(self, name: str) -> Header:
        query = self.queries[name]
        with in_sql(query.file, query.sql):
            return read_header(name, query.sql)

    def laid_out(self, name: str, choice: GameChoice | None, cap: Cap | None) -> WallSheet | None:
        """None if it has no card."""
        query = self.queries[name]
        if choice and choice.rules_out(query.home):
            return None
        rendered = render(query, self.project, self._state.ours.__contains__)
        if not rendered.missing:
            # An unknown column in a user's sheet is a mistake, and `in_sql` names its line.
            with suppress(*LACKING), in_sql(query.file, query.sql):
                sql: str | None = rendered.sql
                if choice and query.home not in choice.games:
                    sql = _for_games(self._connection, rendered, choice)
                if sql is None:
                    return None
                sheet = lay_out(self._connection, name, read_header(name, query.sql), sql, cap)
                return sheet if sheet.cards else None
        missing = [model for model in self.project.models.values() if model.place in rendered.missing]
        if stage := next((model.on_request for model in missing if model.on_request), None):
            self.on_request[name] = stage
        else:
            self.lacking.append(name)
        return None


def wall_sheets(
    connection: DuckDBPyConnection, names: Collection[str] = (), choice: GameChoice | None = None
) -> list[WallSheet]:
    """The named sheets, or all that the database has the tables and columns for."""
    files, cap, sheets = WallFiles(connection), built_cap(connection), []
    for name in names or files.queries:
        if name not in files.queries:
            raise unknown("wall sheet", name, files.queries)
        if sheet := files.laid_out(name, choice, cap):
            sheets.append(sheet)
        elif names and name in (*files.lacking, *files.on_request):
            raise not_built(name, files.on_request.get(name, ""))
        elif names and choice:
            note(f"{name} has nothing of the chosen games, and is left out.")
        elif names:
            raise OddsError(f"{name} has no rows, as what it shows is not built. Run `oddsdb build`.")
    note_left_out("wall sheets", files.lacking)
    return sheets
