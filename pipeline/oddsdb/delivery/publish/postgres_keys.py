"""Primary keys, foreign keys and replica identities in PostgreSQL. Tables are given by their quoted names.

Nothing is altered that is right already, since ALTER TABLE keeps readers waiting until the commit.
"""

from contextlib import suppress

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from oddsdb.core.sqltext import identifier, literal
from oddsdb.delivery.publish.target import run

FOREIGN_KEY = "oddsdb_bet_id"
_OUR_KEY = "Declared by oddsdb publish."


def _indexes(connection: Connection, table: str) -> list[tuple[str, list[str], bool, str | None]]:
    """Each plain index's name and columns, whether it is the primary key, and the name of a key that we declared."""
    query = f"""
        select
            indexrelid::regclass::text,
            array(
                select attname::text from unnest(indkey) with ordinality as k (attnum, place)
                join pg_attribute using (attnum) where attrelid = indrelid order by place
            ),
            indisprimary,
            (
                select conname from pg_constraint
                where conindid = indexrelid and obj_description(oid, 'pg_constraint') = {literal(_OUR_KEY)}
            )
        from pg_index where indrelid = {literal(table)}::regclass and indpred is null"""
    return [tuple(row) for row in run(connection, query)]


def drop_outdated_key(connection: Connection, table: str, key: list[str]) -> None:
    for _, columns, _, our_key in _indexes(connection, table):
        if our_key and columns != key:
            nullable = ", ".join(f"alter column {identifier(name)} drop not null" for name in columns)
            run(connection, f"alter table {table} drop constraint {identifier(our_key)}")
            run(connection, f"alter table {table} {nullable}")


def add_key(connection: Connection, table: str, key: list[str]) -> None:
    """It replaces the plain index on the same columns. A primary key that the user declared stays."""
    indexes = _indexes(connection, table)
    if any(is_primary for _, _, is_primary, _ in indexes):
        return
    run(connection, f"alter table {table} add primary key ({', '.join(map(identifier, key))})")
    query = f"select conname from pg_constraint where conrelid = {literal(table)}::regclass and contype = 'p'"
    name = identifier(run(connection, query).scalar_one())
    run(connection, f"comment on constraint {name} on {table} is {literal(_OUR_KEY)}")
    query = f"""
        select indexrelid::regclass::text from pg_index join pg_class on pg_class.oid = indexrelid
        where indrelid = {literal(table)}::regclass and not indisunique and relname ~ '_idx[0-9]*$'"""
    unnamed = set(run(connection, query).scalars())
    for index, columns, _, _ in indexes:
        if columns == key and index in unnamed:
            run(connection, f"drop index {index}")


def add_index(connection: Connection, table: str, key: list[str]) -> None:
    if all(columns != key for _, columns, _, _ in _indexes(connection, table)):
        run(connection, f"create index on {table} ({', '.join(map(identifier, key))})")


def identify_rows(connection: Connection, table: str, key: list[str]) -> None:
    """Under a publication, DELETE needs a replica identity: the primary key, or failing that the whole row."""
    if key:
        # If old rows break the key, it is added once they are gone.
        with suppress(IntegrityError), connection.begin_nested():
            add_key(connection, table, key)
    query = f"select relreplident = 'd' from pg_class where oid = {literal(table)}::regclass"
    has_key = any(is_primary for _, _, is_primary, _ in _indexes(connection, table))
    if not has_key and run(connection, query).scalar():
        run(connection, f"alter table {table} replica identity full")
