"""The CREATE TABLE of an SQLite table, which alone holds its comments and keys. To change them, it is made anew."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise

from sqlalchemy import Connection

from oddsdb.core.sqltext import identifier, literal
from oddsdb.delivery.publish.target import run

FOREIGN_KEY = 'foreign key ("bet_id") references "bets" ("bet_id") deferrable initially deferred'
# Comments, strings and quoted names, in which commas and brackets mean nothing.
_QUOTED = re.compile(r"""/\*.*?\*/|--[^\n]*|'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]""", re.S)


def comment(text: str) -> str:
    return f"/* {text.replace('*/', '* /')} */"


def _blanked(sql: str) -> str:
    return _QUOTED.sub(lambda quoted: " " * len(quoted[0]), sql)


def parts_of(definition: str) -> list[str]:
    """The columns and constraints.

    >>> parts_of('create table t (a /* x, y */ DECIMAL(3,1), primary key (a, b))')
    ['a /* x, y */ DECIMAL(3,1)', 'primary key (a, b)']
    """
    cuts, depth = [], 0
    for place, character in enumerate(_blanked(definition)):
        depth += character == "("
        if depth == 1 and character in "(,)":
            cuts.append(place)
        depth -= character == ")"
    return [definition[start + 1 : end].strip() for start, end in pairwise(cuts)]


def is_generated(part: str) -> bool:
    return bool(re.search(r"\bas\s*\(", _blanked(part), re.I))


def definition_of(connection: Connection, name: str) -> str:
    query = f"select sql from sqlite_master where type = 'table' and name = {literal(name)}"
    return str(run(connection, query).scalar_one())


def create_table(connection: Connection, name: str, parts: Sequence[str]) -> None:
    body = ",\n  ".join(parts)
    run(connection, f"create table {identifier(name)} (\n  {body}\n)")


def remake_table(connection: Connection, name: str, parts: Sequence[str], keep_rows: bool = False) -> None:
    """Its triggers stay, and so do the indexes whose columns do."""
    table = identifier(name)
    query = f"""
        select sql, (select json_group_array(lower(name)) from pragma_index_info(attached.name) where name not null)
        from sqlite_master as attached
        where tbl_name = {literal(name)} collate nocase and type != 'table' and sql is not null"""
    attached = run(connection, query).all()
    stored = run(connection, f"select name from pragma_table_info({literal(name)})").scalars()
    columns = ", ".join(map(identifier, stored))
    if keep_rows:
        run(connection, f"create temp table oddsdb_rows as select {columns} from {table}")
    run(connection, f"drop table {table}")
    create_table(connection, name, parts)
    if keep_rows:
        run(connection, f"insert into {table} ({columns}) select * from temp.oddsdb_rows")
        run(connection, "drop table temp.oddsdb_rows")
    kept = set(run(connection, f"select lower(name) from pragma_table_xinfo({literal(name)})").scalars())
    for statement, indexed in attached:
        if kept.issuperset(json.loads(indexed)):
            run(connection, statement)
