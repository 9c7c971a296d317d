"""Joins a user's SQL to ours. Where a name is theirs, ours moves to a private name, and all of ours follows it."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from oddsdb.warehouse.catalog import Inventory, Name, SqlFile
from oddsdb.warehouse.models.project import Macro, Model, Project, Query, load_project, parse_project

Part = TypeVar("Part", bound=Query)
Named = TypeVar("Named", Model, Macro)

_PREFIX = "oddsdb_displaced_"


def private_name(name: Name) -> Name:
    """Where our object stands while a user has its name."""
    return Name("raw", _PREFIX + name.name, name.is_macro)


def redirected(sql: str, displaced: Iterable[Name]) -> str:
    """Our SQL, reading our objects where they stand now."""
    for name in displaced:
        moved = private_name(name)
        if name.is_macro:
            sql = re.sub(rf"(?<![\w.])(?:{name.schema}\.)?{name.name}\(", f"{moved}(", sql)
        else:
            sql = re.sub(rf"""\bref\(['"]{name.name}['"]\)""", f"ref('{moved.name}')", sql)
    return sql


def redirected_chart(sql: str, displaced: Collection[Name]) -> str:
    """A chart names its relations without ref(), right after FROM or JOIN."""
    for name in displaced:
        if not name.is_macro:
            sql = re.sub(rf"\b(from|join)\s+{name.name}\b", rf"\1 {private_name(name)} as {name.name}", sql)
    return redirected(sql, displaced)


def _joined(ours: Project, theirs: Project, taken: Collection[Name]) -> Project:
    models = {
        model.place for name, model in ours.models.items() if model.place in taken or name in theirs.models
    }
    macros = {
        macro.place for name, macro in ours.macros.items() if macro.place in taken or name in theirs.macros
    }
    displaced = frozenset(models | macros)

    def followed(parts: dict[str, Part]) -> dict[str, Part]:
        return {name: replace(part, sql=redirected(part.sql, displaced)) for name, part in parts.items()}

    def moved(parts: dict[str, Named]) -> dict[str, Named]:
        placed = (
            replace(part, schema="raw", name=private_name(part.place).name)
            if part.place in displaced
            else part
            for part in followed(parts).values()
        )
        return {part.name: part for part in placed}

    checks = followed(ours.checks)
    checks |= {f"yours: {name}" if name in checks else name: check for name, check in theirs.checks.items()}
    return Project(
        models=moved(ours.models) | theirs.models,
        macros=moved(ours.macros) | theirs.macros,
        checks=checks,
        sheets=followed(ours.sheets) | theirs.sheets,
        glossary=ours.glossary,
        displays=theirs.displays + ours.displays,
        sources=ours.sources,
        users_glossary=theirs.glossary,
        displaced=displaced,
    )


def project_to_build(
    inventory: Inventory, users_files: Sequence[SqlFile], withheld: Collection[str]
) -> Project:
    """`withheld` names our games that are left out."""
    return _joined(
        load_project(without=withheld), parse_project(users_files, is_users=True), inventory.theirs.keys()
    )


def project_as_built(inventory: Inventory, users_files: Sequence[SqlFile] | None = None) -> Project:
    """For reading a database. An object of ours that was altered since the build still stands for ours."""
    users_games = {game.game for game in inventory.stored.games if game.origin != "oddsdb"}
    ours = load_project(without=users_games)
    places = [model.place for model in ours.models.values()] + [macro.place for macro in ours.macros.values()]
    taken = {place for place in places if private_name(place) in inventory.ours}
    taken |= inventory.theirs.keys() - {owned.key for owned in inventory.lost}
    theirs = parse_project(inventory.stored.files if users_files is None else users_files, is_users=True)
    return _joined(ours, theirs, taken)


def displacement_notes(project: Project, built: Collection[Name]) -> list[str]:
    return [
        f"Your {'macro' if name.is_macro else 'table or view'} {name.name} keeps its name, and ours of that name is "
        "not published. (One of ours that you altered counts as yours, and is no longer updated.) "
        "To get ours, rename yours and build again."
        for name in sorted(project.displaced, key=str)
        if name.schema == "main" and private_name(name) in built
    ]
