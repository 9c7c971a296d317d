"""Creates the macros and models, each after what it uses."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

import duckdb

from oddsdb.core.errors import CheckError, OddsError, first_line
from oddsdb.runtime.progress import SILENT, Progress
from oddsdb.warehouse.build.fingerprints import fingerprint_of
from oddsdb.warehouse.catalog import BET_GAMES, Catalog, Name, Owned, outside_input
from oddsdb.warehouse.models.project import Macro, Model, Project
from oddsdb.warehouse.models.templates import Rendered, called_macros, referenced_models, render
from oddsdb.warehouse.plugins.blame import BlamedError, in_sql

# Stands for the tables that every build writes anew, such as the dictionary.
_BOOKKEEPING = "every-build"
_SELF_CONTAINED = ("range", "generate_series", "unnest")


def in_order(project: Project) -> list[Model | Macro]:
    """Ours come first, so that a user's SQL finds them however it names them."""
    parts: list[Model | Macro] = [*project.macros.values(), *project.models.values()]
    nodes = {node.place: node for node in parts}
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
    if model.materialized == "view":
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


def run_models(
    catalog: Catalog,
    project: Project,
    fingerprints: Mapping[str, str],
    games: set[str],
    progress: Progress = SILENT,
) -> None:
    """Creates every macro and model whose inputs are in the file.

    A table that is still in the file is kept if its SQL and all the stages behind it are unchanged.
    """
    stages_behind = {
        key: {owned.stage} if owned.stage else {_BOOKKEEPING} for key, owned in catalog.ours.items()
    }
    stages_behind |= {Name("raw", "bets"): games, Name("raw", "outcomes"): games, BET_GAMES.key: games}
    sql_behind: dict[Name, str] = {}
    left_over = {key for key, owned in catalog.ours.items() if owned.fingerprint}

    def exists(name: Name) -> bool:
        return name in catalog.ours and name not in left_over

    for node in in_order(project):
        key, rendered = node.place, render(node, project, exists)
        if rendered.missing:
            if node.is_users:
                progress.note(
                    f"{node.file} waits for {min(rendered.missing, key=str).name}, which is not built."
                )
            continue
        used = sorted(rendered.uses, key=str)
        stages_behind[key] = set().union(*(stages_behind[name] for name in used))
        if node.is_users and _reads_outside(catalog, node, rendered):
            stages_behind[key].add(outside_input(node.project_id))
        sql_behind[key] = fingerprint_of(rendered.sql, [sql_behind.get(name) for name in used])
        kind = node.kind if isinstance(node, Macro) else node.materialized
        owned = Owned(node.schema, node.name, kind, node.description)
        if kind == "table":
            stages = sorted(stages_behind[key])
            fingerprint = fingerprint_of(sql_behind[key], [fingerprints.get(stage) for stage in stages])
            owned = replace(owned, inputs=" ".join(stages), fingerprint=fingerprint)
        if key in left_over:
            left_over.remove(key)
            if replace(catalog.ours[key], column_names=None) == owned:
                continue
            catalog.drop([catalog.ours[key]])
        _create(catalog, node, owned, rendered.sql)
    catalog.drop(catalog.ours[key] for key in left_over)
