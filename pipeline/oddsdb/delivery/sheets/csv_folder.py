"""A folder of CSV files, and the Frictionless `datapackage.json` that describes them and holds their hashes."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import identifier
from oddsdb.delivery.column_types import kind_of
from oddsdb.delivery.file_names import QUERY_NAME, free_name
from oddsdb.delivery.seals import WORKBOOK_TITLE, file_hash, is_sealed
from oddsdb.delivery.selection import BET_ID, BETS, is_bets
from oddsdb.delivery.sheets.csv_files import CsvSheet, Dialect, write_csv
from oddsdb.delivery.sheets.parquet_files import is_our_parquet
from oddsdb.warehouse.reading.published import Column, Relation, naming_failures

Json = dict[str, Any]

USUAL_NAME = "datapackage.json"
_OTHER_NAME = "oddsdb.datapackage.json"
_GENERATOR = "oddsdb"
_HEAD = {
    "name": "oddsdb",
    "title": WORKBOOK_TITLE,
    "profile": "tabular-data-package",
    "generator": _GENERATOR,
}
_REFERENCE = {"resource": BETS, "fields": [BET_ID]}
# The package's hash of itself, which shows whether it has been edited.
_SEAL = "oddsdb_hash"


def _ours(path: Path) -> Json | None:
    try:
        package = json.loads(path.read_bytes()) if path.is_file() else None
    except (OSError, ValueError):
        return None
    return package if isinstance(package, dict) and package.get("generator") == _GENERATOR else None


def package_name(folder: Path) -> str:
    """The usual name, unless someone else's file has it or had it at an earlier export."""
    for name in (_OTHER_NAME, USUAL_NAME):
        if _ours(folder / name):
            return name
    return _OTHER_NAME if (folder / USUAL_NAME).exists() else USUAL_NAME


def _as_bytes(package: Json) -> bytes:
    return json.dumps(package, indent=2, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _seal(package: Json) -> str:
    rest = {key: value for key, value in package.items() if key != _SEAL}
    return "sha256:" + hashlib.sha256(_as_bytes(rest)).hexdigest()


def _resources(package: Json) -> dict[str, Json]:
    """By path. The user may have put anything there."""
    listed = package.get("resources")
    return {
        resource["path"]: resource
        for resource in (listed if isinstance(listed, list) else [])
        if isinstance(resource, dict) and isinstance(resource.get("path"), str)
    }


def untouched_in(folder: Path, query_name: str = QUERY_NAME) -> Callable[[Path], bool]:
    """A test of whether a file in the folder is as an export left it. `query_name` is that of the coming query."""
    name = package_name(folder)
    package = _ours(folder / name) or {}
    resources = _resources(package)

    def is_untouched(path: Path) -> bool:
        if path.suffix == ".parquet":
            return is_our_parquet(path, query_name)
        if path.suffix == ".xlsx":
            return is_sealed(path)
        if path == folder / name:
            return package.get(_SEAL) == _seal(package)
        return _has_listed_hash(resources.get(path.relative_to(folder).as_posix(), {}), path)

    return is_untouched


def _has_listed_hash(resource: Json, path: Path) -> bool:
    try:
        return path.is_file() and "hash" in resource and resource["hash"] == file_hash(path)
    except OSError:
        return False


def listed_in(folder: Path) -> dict[str, Json]:
    """The resources of earlier exports, by path."""
    return _resources(_ours(folder / package_name(folder)) or {})


def _field(column: Column, heading: str, dialect: Dialect, number_format: str) -> Json:
    field: Json = {"name": heading, "type": "number" if number_format else kind_of(column)}
    if column.description:
        field["description"] = column.description
    if field["type"] == "number":
        field["decimalChar"] = dialect.decimal_mark
    if "%" in number_format:
        field |= {"bareNumber": False, "description": "In per cent."}
    if field["type"] == "boolean":
        field |= {"trueValues": [dialect.true], "falseValues": [dialect.false]}
    if field["type"] == "datetime":
        field["format"] = "any"
    return field


def _describe_file(
    sheet: CsvSheet, headings: list[str], folder: Path, dialect: Dialect, has_bets: bool
) -> Json:
    """The resource for a file that has been written. `has_bets` says that `bets` is written with it."""
    relation, path = sheet.relation, folder / sheet.file_name
    columns = list(zip(relation.columns, headings, strict=True))
    schema: Json = {
        "fields": [_field(c, heading, dialect, sheet.formats.get(c.name, "")) for c, heading in columns]
    }
    if key := [heading for column, heading in columns if column.is_key]:
        schema["primaryKey"] = key
    if has_bets and relation.refers_to_bets:
        bet_id = next(heading for column, heading in columns if column.name.lower() == BET_ID)
        schema["foreignKeys"] = [{"fields": [bet_id], "reference": _REFERENCE}]
    header_row = {"headerRows": [len(sheet.above) + 1]} if sheet.above else {}
    return {
        # The standard allows a resource's name no other characters.
        "name": re.sub(r"[^a-z0-9._-]", "_", relation.name.lower()),
        "path": sheet.file_name,
        "profile": "tabular-data-resource",
        "description": relation.comment,
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "bytes": path.stat().st_size,
        "hash": file_hash(path),
        "dialect": {"delimiter": dialect.delimiter, "doubleQuote": True, "skipInitialSpace": False}
        | header_row,
        "schema": schema,
    }


def _still_true(earlier: Json, folder: Path, replaced: set[str]) -> Iterator[Json]:
    """Earlier resources whose files are as they were written, each with the settings of its own export."""
    for name, resource in _resources(earlier).items():
        if name not in replaced and _has_listed_hash(resource, folder / name):
            yield resource | {"settings": resource.get("settings", earlier.get("settings"))}


def _unlink(resource: Json) -> None:
    """Drops our foreign key, and keeps those that the user added."""
    schema = resource.get("schema")
    if isinstance(schema, dict) and isinstance(keys := schema.get("foreignKeys"), list):
        schema["foreignKeys"] = [
            k for k in keys if not isinstance(k, dict) or k.get("reference") != _REFERENCE
        ]
        if not schema["foreignKeys"]:
            del schema["foreignKeys"]


def write_package(
    target: Path, scratch: Path, resources: list[Json], settings: Json, dropped: Collection[str] = ()
) -> None:
    """Writes into `scratch` what is to replace `target`. Properties that the user added to it are kept."""
    earlier = _ours(target) or {}
    kept = list(
        _still_true(earlier, target.parent, {*dropped, *(resource["path"] for resource in resources)})
    )
    # A file from an earlier export may name bets that another list of bets lacks.
    old_bets = _resources(earlier).get(f"{BETS}.csv", {}).get("hash")
    same_bets = any(r["path"] == f"{BETS}.csv" and r["hash"] == old_bets for r in [*kept, *resources])
    for resource in kept:
        if not same_bets:
            _unlink(resource)
        if resource["settings"] == settings:
            del resource["settings"]
    names = [str(resource.get("name")) for resource in kept]
    for resource in resources:
        resource["name"] = free_name(resource["name"], names)
        names.append(resource["name"])
    package = {
        **_HEAD,
        **earlier,
        "settings": settings,
        "resources": sorted([*kept, *resources], key=lambda resource: resource["path"]),
    }
    (scratch / target.name).write_bytes(_as_bytes(package | {_SEAL: _seal(package)}))


def _beside(relations: list[Relation], cards: Iterable[CsvSheet]) -> list[CsvSheet]:
    """A card of a wall sheet that is named like a relation gives way."""
    taken, named = [relation.name for relation in relations], []
    for card in cards:
        taken.append(free_name(card.relation.name, taken))
        named.append(replace(card, relation=replace(card.relation, name=taken[-1])))
    return named


def write_csv_files(
    connection: DuckDBPyConnection,
    relations: list[Relation],
    cards: Callable[[], Iterable[CsvSheet]],
    scratch: Path,
    dialect: Dialect,
) -> list[Json]:
    """Small sheets keep only one core busy, so published relations go on two sessions beside the wall sheets.

    Returns the resources of a data package.
    """
    has_bets = any(map(is_bets, relations))
    sessions: list[DuckDBPyConnection] = []
    (database,) = connection.execute("select current_database()").fetchall()[0]

    def write(session: DuckDBPyConnection, sheet: CsvSheet) -> Json:
        with naming_failures(sheet.relation):
            headings = write_csv(session, sheet, scratch, dialect)
        return _describe_file(sheet, headings, scratch, dialect, has_bets)

    def write_apart(relation: Relation) -> Json:
        with connection.cursor() as session:
            sessions.append(session)
            session.execute(f"set enable_progress_bar = false; use {identifier(database)}")
            return write(session, CsvSheet(relation))

    # A query's result is a temporary table, which only its own session sees.
    apart = [relation for relation in relations if not relation.source.startswith("temp.")]
    pool = ThreadPoolExecutor(2)
    try:
        published = pool.map(write_apart, apart)
        sheets = [CsvSheet(relation) for relation in relations if relation not in apart]
        own = [write(connection, sheet) for sheet in sheets + _beside(relations, cards())]
        return [*published, *own]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for session in sessions:
            with suppress(duckdb.Error):
                session.interrupt()
        pool.shutdown()
