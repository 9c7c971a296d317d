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
from oddsdb.delivery.publish.postgres import DEFER_THE_KEY, PostgresTarget, postgres_engine
from oddsdb.delivery.publish.postgres_rows import fit_to_postgres
from oddsdb.delivery.publish.sqlite import SqliteTarget, fit_to_sqlite, sqlite_engine
from oddsdb.delivery.publish.target import Target, refuse_lost_columns, with_key_checked
from oddsdb.delivery.selection import BET_ID, BETS, Selection, is_bets, narrowed, note_incomplete_joins
from oddsdb.intake.values.typed import several
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.reading.published import (
    FEATURED_REMARK,
    Relation,
    Relations,
    chosen_relations,
    naming_failures,
    published_relations,
    without,
)

_DEFAULT_SCHEMA = "odds"
_BUSY = "Another publish or a long query holds a lock: try again when it ends."
# By PostgreSQL's SQLSTATE, or the name of SQLite's error.
_CURES = {
    "55P03": _BUSY,
    "40P01": _BUSY,
    "SQLITE_BUSY": _BUSY,
    "42501": "Publish as the user who owns the tables and may create more in the schema.",
    "2BP01": "Drop what depends on it, and publish again.",
    "23503": f"{DEFER_THE_KEY} Rows that it refers to must be in the new copy too.",
    "42701": "Rename the column.",
    "22021": "PostgreSQL's text cannot hold a NUL character. Remove it, or cast the column to BLOB.",
    "22P05": "Publish to a database that was created with ENCODING 'UTF8'.",
    "SQLITE_NOTADB": "Name an SQLite file, or a new one.",
}


def _reason_and_cure(error: BaseException, usual_cure: str) -> tuple[str, str]:
    """The reason is in the server's own words."""
    code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", "")
    report = getattr(error, "diag", None)
    # Classes 08 and 57 are a connection that failed or was ended.
    if not (report and report.message_primary) or str(code).startswith(("08", "57")):
        return str(error).strip().partition("\n")[0], _CURES.get(code, usual_cure)
    reason = ". ".join(filter(None, [report.message_primary, report.message_detail]))
    # The server's hint for a dependency is CASCADE, which would drop the user's objects unseen.
    hint = None if code == "2BP01" else report.message_hint
    return reason, hint or _CURES.get(code, "Change that on the server, and publish again.")


@contextmanager
def _explained(
    engine: Engine, address: Address, what: str, cure: str, if_cut_off: str = ""
) -> Iterator[None]:
    """Turns a driver's error into one line. The original is left out, as a traceback could show a password.

    `if_cut_off` is said in place of `what` if the connection was lost.
    """
    try:
        yield
    except (SQLAlchemyError, engine.dialect.loaded_dbapi.Error, UnicodeError) as error:
        reason, known_cure = _reason_and_cure(getattr(error, "orig", None) or error, cure)
        if getattr(error, "connection_invalidated", False):
            what = if_cut_off or what
        gist = first_line(Exception(address.without_passwords(reason))).rstrip(".")
        raise OddsError(f"{what}: {gist}. {known_cure}") from None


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


def _bets_are_featured(target: Target, new_bets: Relation | None) -> bool:
    if new_bets:
        return is_bets(new_bets) and new_bets.featured_only
    return BETS in target.ours() and target.comment(BETS).endswith(FEATURED_REMARK)


def _tables_to_link(
    source: DuckDBPyConnection, target: Target, relations: Sequence[Relation], selection: Selection
) -> set[str]:
    """The tables that are to have a foreign key from `bet_id` to `bets`.

    `--featured` adds such keys. One that is there stays while it holds, unless the whole copy changes kind.
    Only a `bets` of featured bets is referred to: with every bet, a refill would check millions of rows one by one.
    """
    new = {relation.name: relation for relation in relations}
    if not (selection.featured or selection.names) or not _bets_are_featured(target, new.get(BETS)):
        return set()

    def bet_ids(name: str) -> set[str]:
        if name not in new:
            return target.bet_ids(name)
        with naming_failures(new[name]):
            query = f"select distinct bet_id from (from {new[name].source}) where bet_id is not null"
            return {bet_id for (bet_id,) in source.execute(query).fetchall()}

    wanted = target.linked() | {relation.name for relation in relations if relation.refers_to_bets}
    wanted -= {r.name for r in relations if all(column.name != BET_ID for column in r.columns)}
    bets = bet_ids(BETS) if wanted else set()
    return {name for name in wanted if bet_ids(name) <= bets}


def _unlink(target: Target, links: set[str]) -> None:
    """If `bets` is gone or renamed, the keys that remain do not refer to the new one."""
    dropped = sorted(target.linked() - (links if BETS in target.ours() else set()))
    for name in dropped:
        target.unlink(name)
    if lost := [name for name in dropped if name not in links]:
        tables = ", ".join(lost) if links else "all tables"
        note(f"Dropping the foreign key to bets from {tables}. A publish with --featured declares it.")


def _copy(target: Target, relations: Sequence[Relation], progress: Progress) -> dict[str, int]:
    ours = target.ours()
    if taken := [r.name for r in relations if r.name not in ours and target.exists(r.name)]:
        raise OddsError(
            f"oddsdb did not create {', '.join(taken)} there, and overwrites nothing of yours. "
            "Rename yours, publish elsewhere, or name the other relations."
        )
    for relation in relations:
        if relation.name in ours:
            refuse_lost_columns(target, relation)
    counts = {}
    for relation in relations:
        with progress.step(relation.name), naming_failures(relation):
            if relation.name in ours:
                target.empty(relation)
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


def _note_left(source: DuckDBPyConnection, left: list[str]) -> None:
    known = Relations(source)
    published, hand_made = {each.name for each in known.published}, {made.label for made in known.hand_made}
    if skipped := [name for name in left if name in published]:
        note(f"Left as published before, until you drop them: {', '.join(skipped)}.")
    if gone := [name for name in left if name not in hand_made | published]:
        note(f"Not in this database, and left as published before: {', '.join(gone)}.")
    if unnamed := [name for name in left if name in hand_made]:
        note(f"Made by hand, and published again only if you name them: {', '.join(unnamed)}.")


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
    selection = Selection(several(names), all_bets, featured, several(exclude))
    if any(map(may_hold_password, [schema, *selection.names, *selection.exclude])):
        raise OddsError("A name looks like a URL or a password. Give one URL, and then names of relations.")
    is_file = address.file is not None
    if is_file and schema not in (_DEFAULT_SCHEMA, "main"):
        raise OddsError("SQLite has no schemas. Leave out --schema, and name another file instead.")
    engine = sqlite_engine(address.file) if address.file else postgres_engine(address.options, schema)
    check = "Check free space and permissions." if is_file else "Check the server, and publish again."

    with reading(db) as source:
        chosen = without(source, chosen_relations(source, selection.names, all_bets), selection.exclude)
        if selection.exclude and not chosen:
            raise OddsError("--exclude leaves nothing to publish. Exclude less.")
        note_incomplete_joins(source, chosen, selection)
        relations = _fitted(source, narrowed(source, chosen, selection), is_file)
        with _explained(
            engine, address, "Cannot connect", check if is_file else "Check the URL and the server."
        ):
            connection = engine.connect()
        # Closing the connection before the commit undoes everything.
        with _explained(engine, address, "Nothing was published", check), connection:
            target: Target = (
                SqliteTarget(connection, source) if is_file else PostgresTarget(connection, schema, source)
            )
            # SQLite has refused any file of another kind, but it would take an empty one.
            reserve([user_path(address.file)] if address.file else [])
            tables = _as_copy(source, target, relations, selection)
            links = _tables_to_link(source, target, tables, selection)
            _unlink(target, links)
            counts = _copy(target, tables, progress)
            target.link(sorted(links - target.linked()))
            left = sorted(target.ours() - counts.keys())
            unconfirmed = "The commit was not confirmed, so the tables are all old or all new"
            with _explained(engine, address, "Nothing was published", check, if_cut_off=unconfirmed):
                connection.commit()
        if left and not selection.names:
            _note_left(source, left)
    return {relation.name: counts[relation.name] for relation in relations}
