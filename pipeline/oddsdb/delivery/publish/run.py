"""Copies tables and views to PostgreSQL or SQLite, in one transaction."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from duckdb import DuckDBPyConnection
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from oddsdb.core.errors import OddsError, first_line
from oddsdb.delivery.copy_descriptions import as_left, described_as_copy, is_dictionary
from oddsdb.delivery.files import reserve
from oddsdb.delivery.publish.address import Address, may_hold_password, parse_url
from oddsdb.delivery.publish.foreign_keys import tables_to_link
from oddsdb.delivery.publish.postgres import postgres_engine, postgres_target
from oddsdb.delivery.publish.postgres_types import fit_to_postgres
from oddsdb.delivery.publish.sqlite import fit_to_sqlite, sqlite_engine, sqlite_target
from oddsdb.delivery.publish.target import Target, new_columns, refuse_added_columns, with_key_checked
from oddsdb.delivery.selection import BETS, Selection, listed, narrowed, note_incomplete_joins
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, with_notes
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.reading.published import (
    Relation,
    chosen_relations,
    hand_made_objects,
    naming_failures,
    published_relations,
    without,
)

_DEFAULT_SCHEMA = "odds"
_BUSY = "Another publish or a long query holds a lock: try again when it ends."
_RIGHTS = "Publish as the user who owns the tables and may create more in the schema."
_IN_USE = "A view on the server uses a column that you removed or changed. Drop the view, and publish again."
# By PostgreSQL's SQLSTATE, or the name of SQLite's error.
_CURES = {
    "55P03": _BUSY,
    "40P01": _BUSY,
    "SQLITE_BUSY": _BUSY,
    "42501": _RIGHTS,
    "2BP01": _IN_USE,
    "0A000": _IN_USE,
    "42701": "Rename the column.",
    "22021": "PostgreSQL's text cannot hold a NUL character. Remove it, or cast the column to BLOB.",
    "SQLITE_NOTADB": "Name an SQLite file, or a new one.",
}


@contextmanager
def _explained(engine: Engine, address: Address, what: str, cure: str) -> Iterator[None]:
    """Turns a driver's error into one line. The original is left out, as a traceback could show a password."""
    try:
        yield
    except (SQLAlchemyError, engine.dialect.loaded_dbapi.Error, UnicodeError) as error:
        cause = getattr(error, "orig", None) or error
        code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", "")
        gist = first_line(Exception(address.without_passwords(str(cause)).strip().partition("\n")[0]))
        raise OddsError(f"{what}: {gist.rstrip('.')}. {_CURES.get(str(code), cure)}") from None


def _as_copy(
    source: DuckDBPyConnection, target: Target, relations: list[Relation], selection: Selection
) -> list[Relation]:
    """Adds the data dictionary if the server has it, since it must describe what is there now."""
    left = target.ours() - {relation.name for relation in relations}
    earlier = [relation for relation in published_relations(source) if relation.name in left]
    dictionary = without(source, list(filter(is_dictionary, earlier)), selection.exclude)
    beside = [
        as_left(r, target.comment(r.name), target.columns(r.name)) for r in earlier if r not in dictionary
    ]
    return described_as_copy(source, relations + dictionary, beside)


def _unlink(target: Target, links: set[str], progress: Progress) -> None:
    """If `bets` is gone or renamed, the keys that remain do not refer to the new one."""
    dropped = sorted(target.linked() - (links if BETS in target.ours() else set()))
    for name in dropped:
        target.unlink(name)
    if lost := [name for name in dropped if name not in links]:
        tables = ", ".join(lost) if links else "all tables"
        progress.note(
            f"Dropping the foreign key to bets from {tables}. A publish with --featured declares it."
        )


def _copy(target: Target, relations: Sequence[Relation], progress: Progress) -> dict[str, int]:
    ours = target.ours()
    if taken := [r.name for r in relations if r.name not in ours and target.exists(r.name)]:
        raise OddsError(
            f"oddsdb did not create {', '.join(taken)} there, and overwrites nothing of yours. "
            "Rename yours, publish elsewhere, or name the other relations."
        )
    refilled = [relation for relation in relations if relation.name in ours]
    additions = {r.name: new_columns(target, r) for r in refilled if not r.is_users}
    for relation in refilled:
        if relation.is_users:
            refuse_added_columns(target, relation)
    counts = {}
    for relation in relations:
        with progress.step(relation.name), naming_failures(relation):
            if relation.name in ours and relation.is_users:
                target.reshape(relation)
            elif relation.name in ours:
                target.empty(relation, additions[relation.name])
            else:
                target.create(relation)
            counts[relation.name] = target.fill(relation)
    return counts


def _fitted(source: DuckDBPyConnection, relations: Sequence[Relation], is_file: bool) -> list[Relation]:
    """The relations in types that the server has."""
    fit = fit_to_sqlite if is_file else fit_to_postgres
    fitted: dict[str, Relation] = {}
    for relation in relations:
        if relation.name in fitted:
            raise OddsError(f"Two of the relations would be the table {relation.name}. Rename one of them.")
        with naming_failures(relation):
            fitted[relation.name] = with_key_checked(source, fit(source, relation))
    return list(fitted.values())


def _note_left(source: DuckDBPyConnection, left: list[str], progress: Progress) -> None:
    published = {relation.name for relation in published_relations(source)}
    if skipped := [name for name in left if name in published]:
        progress.note(f"Left as published before, until you drop them: {', '.join(skipped)}.")
    hand_made = {made.label for made in hand_made_objects(source) if not made.is_macro}
    if gone := [name for name in left if name not in hand_made | published]:
        progress.note(f"Not in this database, and left as published before: {', '.join(gone)}.")
    if unnamed := [name for name in left if name in hand_made]:
        progress.note(f"Made by hand, and published again only if you name them: {', '.join(unnamed)}.")


@with_notes
def publish(
    url: str,
    names: Sequence[str] = (),
    *,
    schema: str = _DEFAULT_SCHEMA,
    db: StrPath | None = None,
    all_bets: bool = False,
    featured: bool = False,
    exclude: Sequence[str] = (),
    progress: Progress = SILENT,
) -> dict[str, int]:
    """Copies all published relations, or the named ones, to a server, and returns each table's number of rows.

    A table or view that you made by hand is copied only if you name it.
    `featured` cuts every relation to featured bets, leaves out bulk tables, and declares foreign keys.
    It is all or nothing, and changes no table that it did not create.
    """
    address = parse_url(url)
    selection = Selection(listed(names), all_bets, featured, listed(exclude))
    if any(map(may_hold_password, [schema, *selection.names, *selection.exclude])):
        raise OddsError("A name looks like a URL or a password. Give one URL, and then names of relations.")
    is_file = address.file is not None
    if is_file and schema not in (_DEFAULT_SCHEMA, "main"):
        raise OddsError("SQLite has no schemas. Leave out --schema, and name another file instead.")
    engine = sqlite_engine(address.file) if address.file else postgres_engine(address.options, schema)
    check = "Check free space and permissions." if is_file else "Check the server, and publish again."

    with reading(db) as source:
        chosen = without(source, chosen_relations(source, selection.names, all_bets), selection.exclude)
        if exclude and not chosen:
            raise OddsError("--exclude leaves nothing to publish. Exclude less.")
        note_incomplete_joins(source, chosen, selection, progress)
        relations = _fitted(source, narrowed(source, chosen, selection, progress), is_file)
        with _explained(
            engine, address, "Cannot connect", check if is_file else "Check the URL and the server."
        ):
            connection = engine.connect()
        # Closing the connection before the commit undoes everything.
        with _explained(engine, address, "Nothing was published", check), connection:
            target: Target = (
                sqlite_target(connection, source)
                if is_file
                else postgres_target(connection, schema, source, progress)
            )
            # SQLite has refused any file of another kind, but it would take an empty one.
            reserve([user_path(address.file)] if address.file else [])
            tables = _as_copy(source, target, relations, selection)
            links = tables_to_link(source, target, tables, selection)
            _unlink(target, links, progress)
            with target.loading(tables):
                counts = _copy(target, tables, progress)
            target.link(sorted(links - target.linked()))
            left = sorted(target.ours() - counts.keys())
            with _explained(
                engine, address, "The commit was not confirmed", f"The tables are all old or all new. {check}"
            ):
                connection.commit()
        if left and not names:
            _note_left(source, left, progress)
    return {relation.name: counts[relation.name] for relation in relations}
