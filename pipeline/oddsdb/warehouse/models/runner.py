"""Creates the macros and models, each after what it uses."""

import json
import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import asdict, replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import Any

import duckdb

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import CheckError, OddsError, first_line
from oddsdb.core.sqltext import literal
from oddsdb.risk.house import FEATURED, HOUSE_GAMES
from oddsdb.runtime.progress import note
from oddsdb.warehouse.catalog import BET_GAMES, EACH_GAME, Catalog, Name, Owned, outside_input
from oddsdb.warehouse.fingerprints import fingerprint_of
from oddsdb.warehouse.models.project import Macro, Model, Project
from oddsdb.warehouse.models.templates import Rendered, called_macros, referenced_models, render
from oddsdb.warehouse.plugins.blame import BlamedError, in_sql
from oddsdb.warehouse.settings.house import built_terms
from oddsdb.warehouse.stored_bets import BETS, OUTCOMES

# Stands for the tables that every build writes anew, such as the dictionary.
_BOOKKEEPING = "every-build"
# Stands for the stages with bets, until it is known which of them a table reads.
_ALL_BETS = "all-bets"
_SELF_CONTAINED = ("range", "generate_series", "unnest")


def in_order(project: Project) -> list[Model | Macro]:
    """Ours come first, so that a user's SQL finds them however it names them."""
    nodes = {node.place: node for node in project.parts}
    graph = {
        place: sorted(referenced_models(node, project) | called_macros(node, project), key=str)
        for place, node in nodes.items()
    }
    try:
        ordered = [nodes[place] for place in TopologicalSorter(graph).static_order()]
    except CycleError as error:
        circle = error.args[1]
        gist = f"Models refer to each other in a circle: {' > '.join(name.name for name in circle)}."
        if file := nodes[circle[-1]].file:
            text = nodes[circle[-1]].sql.lower()
            raise BlamedError(file, text[: text.rfind(circle[-2].name)].count("\n") + 1, gist) from error
        raise CheckError(gist) from error
    return sorted(ordered, key=lambda node: node.is_users)


def _parts(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for branch in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _parts(branch)


def _reads_outside(catalog: Catalog, node: Model | Macro, rendered: Rendered) -> bool:
    """Whether a user's SQL reads a file, a table that it names without ref(), or a macro made by hand."""
    if isinstance(node, Macro):
        return "from" in rendered.sql.lower().split()
    (tree,) = catalog.connection.execute("select json_serialize_sql(?)", [rendered.sql]).fetchall()[0]
    parts = list(_parts(json.loads(tree)))
    tables = {
        (p["schema_name"].lower(), p["table_name"].lower()) for p in parts if p.get("type") == "BASE_TABLE"
    }
    own_parts = {("", entry["key"].lower()) for p in parts for entry in p.get("cte_map", {}).get("map", ())}
    readers = {p["function"]["function_name"] for p in parts if p.get("type") == "TABLE_FUNCTION"}
    called = {Name("main", p["function_name"], is_macro=True) for p in parts if "function_name" in p}
    return bool(
        parts[0]["error"]
        or tables - own_parts - {(name.schema, name.name) for name in rendered.uses}
        or readers - {*_SELF_CONTAINED, *(name.name for name in rendered.uses)}
        or called & catalog.theirs.keys()
    )


def _try_out(catalog: Catalog, model: Model, sql: str) -> None:
    """Finds the mistakes in a user's model that creating it would not."""
    columns = [name.lower() for name, *_ in catalog.connection.execute(f"describe {sql}").fetchall()]
    if twice := [name for name in columns if columns.count(name) > 1]:
        raise OddsError(f"Two columns are named {twice[0]!r}. Rename one, or join with USING.")
    if model.kind == "view":
        catalog.connection.execute(f"select max(hash(columns(*))) from ({sql}\n)").fetchall()
    if model.order_by:
        try:
            catalog.connection.execute(f"describe from ({sql}\n) order by {model.order_by}").fetchall()
        except duckdb.ProgrammingError as error:
            raise BlamedError(*model.described_at, f"key or order_by: {first_line(error)}") from error


def _create(catalog: Catalog, node: Model | Macro, owned: Owned, sql: str) -> None:
    with in_sql(node.file, node.sql, node.lines_above):
        if node.is_users and isinstance(node, Model):
            _try_out(catalog, node, sql)
        catalog.create(owned, sql if isinstance(node, Macro) else f"as {sql}")


def try_out_sheets(catalog: Catalog, project: Project) -> None:
    """A mistake in a user's sheet should stop the build, and not a later export."""
    for sheet in (sheet for sheet in project.sheets.values() if sheet.is_users):
        if not (rendered := render(sheet, project, catalog.ours.__contains__)).missing:
            with in_sql(sheet.file, sheet.sql):
                catalog.connection.execute(f"describe {rendered.sql}").fetchall()


def with_built_macros(
    project: Project, connection: duckdb.DuckDBPyConnection, games: Mapping[str, str]
) -> Project:
    """Writes two facts of a build into our macros: the house's terms, and the fingerprints of its `games`.

    A stored macro reads the tables of the current database, even when it is called as `other.macro(...)`. Only its own
    text is sure to come from its own database. A parameter that is named like a term gets that term as its default.
    """
    terms = asdict(built.house) if (built := built_terms(connection)) else {}
    defaults = {
        name: literal(term) if isinstance(term, str) else decimal_text(Fraction(term))
        for name, term in terms.items()
        if term is not None
    }
    fingerprint = fingerprint_of(sorted(games.items()), sorted(map(str, project.displaced)))

    def default(parameter: re.Match[str]) -> str:
        return f"{parameter[1]} := {defaults.get(parameter[1], parameter[2])}"

    def filled(macro: Macro) -> Macro:
        parameters, _, body = macro.sql.partition(")")
        parameters = re.sub(r"(\w+) := ([^,\s]+)", default, parameters)
        # See raw.is_at_home in sql/macros/stakes.sql.
        return replace(macro, sql=f"{parameters}){body.replace('BETS_FINGERPRINT', fingerprint)}")

    macros = {name: macro if macro.is_users else filled(macro) for name, macro in project.macros.items()}
    return replace(project, macros=macros)


def drop_changed_games(catalog: Catalog, kept_games: list[str]) -> None:
    """Deletes their rows from the tables that are made game by game. `run_models` then adds the new ones."""
    for owned in catalog.ours.values():
        if EACH_GAME in owned.inputs.split():
            catalog.connection.execute(f"delete from {owned.key} where lower(game) not in ?", [kept_games])


def _add_missing_games(catalog: Catalog, table: Name, sql: str, games: set[str]) -> None:
    present = catalog.connection.execute(f"select distinct game from {table}").fetchall()
    if missing := ", ".join(map(literal, sorted(games - {game for (game,) in present}))):
        catalog.connection.execute(f"insert into {table} from ({sql}\n) where game in ({missing})")


def _stages_of_table(model: Model, behind: set[str], games: Set[str]) -> list[str]:
    """The stages whose change makes it anew. The models of one of our games read no other game's bets."""
    if _ALL_BETS not in behind:
        games = set()
    elif model.by_game:
        games = {EACH_GAME}
    elif model.home in games and not model.is_users:
        games = {model.home}
    return sorted((behind - {_ALL_BETS}).union(games))


def run_models(catalog: Catalog, project: Project, fingerprints: Mapping[str, str], games: Set[str]) -> None:
    """Creates every macro and model whose inputs are in the file. `games` are the stages with bets.

    A table that is still in the file is kept if its SQL and all the stages behind it are unchanged. So is a macro of
    ours if its SQL is.
    """
    stages_behind = {key: {owned.stage or _BOOKKEEPING} for key, owned in catalog.ours.items()}
    for view in (BETS, OUTCOMES, BET_GAMES):
        stages_behind[view.key] = {_ALL_BETS} | ({FEATURED.name, HOUSE_GAMES.name} & fingerprints.keys())
    # A bet's place in `sort_order` depends on which games there are, so their list counts as SQL.
    listed = catalog.connection.execute(
        f"select game, game_label, family, headline_variant, synonyms from {BET_GAMES.key} order by game"
    ).fetchall()
    sql_behind = {BET_GAMES.key: fingerprint_of(listed)}
    left_over = {key for key, owned in catalog.ours.items() if owned.fingerprint}

    def drop_left_over(names: Set[Name]) -> None:
        catalog.drop(catalog.ours[name] for name in names & left_over)
        left_over.difference_update(names)

    def exists(name: Name) -> bool:
        return name in catalog.ours and name not in left_over

    drop_left_over(left_over - {node.place for node in project.parts})
    for node in in_order(project):
        key, rendered = node.place, render(node, project, exists)
        if rendered.missing:
            if node.is_users:
                note(f"{node.file} waits for {min(rendered.missing, key=str).name}, which is not built.")
            drop_left_over({key})
            continue
        used = sorted(rendered.uses, key=str)
        stages_behind[key] = set().union(*(stages_behind[name] for name in used))
        if node.is_users and _reads_outside(catalog, node, rendered):
            stages_behind[key].add(outside_input(node.project_id))
        sql_behind[key] = fingerprint_of(rendered.sql, [sql_behind.get(name) for name in used])
        owned = Owned(node.schema, node.name, node.kind, node.description)
        if isinstance(node, Model) and node.kind == "table":
            stages = _stages_of_table(node, stages_behind[key], games)
            fingerprint = fingerprint_of(sql_behind[key], [fingerprints.get(stage) for stage in stages])
            owned = replace(owned, inputs=" ".join(stages), fingerprint=fingerprint)
        elif isinstance(node, Macro) and not node.is_users:
            owned = replace(owned, fingerprint=fingerprint_of(rendered.sql))
        if key in left_over and replace(catalog.ours[key], column_names=None) == owned:
            left_over.remove(key)
            if EACH_GAME in owned.inputs.split():
                _add_missing_games(catalog, key, rendered.sql, {game for game, *_ in listed})
        else:
            drop_left_over({key})
            _create(catalog, node, owned, rendered.sql)
