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
    """A chart names its relations without ref(), right after FROM or JOIN, and any alias with AS."""
    for name in displaced:
        if not name.is_macro:
            read = rf"\b(from|join)\s+{name.name}\b"
            sql = re.sub(rf"{read}(?=\s+as\b)", rf"\1 {private_name(name)}", sql)
            sql = re.sub(read, rf"\1 {private_name(name)} as {name.name}", sql)
    return redirected(sql, displaced)


def with_users_sql(ours: Project, files: Sequence[SqlFile], taken: Collection[Name]) -> Project:
    """`taken` names the objects that they made by hand."""
    theirs = parse_project(files, is_users=True)
    displaced = frozenset(
        part.place
        for part in ours.parts
        if part.place in taken or part.name in (theirs.macros if part.place.is_macro else theirs.models)
    )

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
    return replace(
        ours,
        models=moved(ours.models) | theirs.models,
        macros=moved(ours.macros) | theirs.macros,
        checks=checks,
        sheets=followed(ours.sheets) | theirs.sheets,
        displays=theirs.displays + ours.displays,
        users_glossary=theirs.glossary,
        displaced=displaced,
    )


def project_as_built(inventory: Inventory, users_files: Sequence[SqlFile] | None = None) -> Project:
    """For reading a database. An object of ours that was altered since the build still stands for ours."""
    users_games = {game.game for game in inventory.stored.games if game.origin != "oddsdb"}
    ours = load_project(without=users_games)
    taken = {part.place for part in ours.parts if private_name(part.place) in inventory.ours}
    taken |= inventory.theirs.keys() - {owned.key for owned in inventory.lost}
    return with_users_sql(ours, inventory.stored.files if users_files is None else users_files, taken)


def displacement_notes(project: Project, built: Collection[Name]) -> list[str]:
    return [
        f"Your {'macro' if name.is_macro else 'table or view'} {name.name} keeps its name, and ours of that name is "
        "not published. (One of ours that you altered counts as yours, and is no longer updated.) "
        "To get ours, rename yours and build again."
        for name in sorted(project.displaced, key=str)
        if name.schema == "main" and private_name(name) in built
    ]
