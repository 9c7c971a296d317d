"""The Frictionless `datapackage.json` that describes a folder of CSV files."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from oddsdb.delivery.column_kinds import kind_of
from oddsdb.delivery.file_names import free_name
from oddsdb.delivery.selection import BET_ID, BETS
from oddsdb.delivery.sheets.csv_files import CsvSheet, Dialect
from oddsdb.warehouse.reading.published import Column

Json = dict[str, Any]

USUAL_NAME = "datapackage.json"
_OTHER_NAME = "oddsdb.datapackage.json"
_GENERATOR = "oddsdb"
_HEAD = {
    "name": "oddsdb",
    "title": "Exact odds of games of chance",
    "profile": "tabular-data-package",
    "generator": _GENERATOR,
}
_REFERENCE = {"resource": BETS, "fields": [BET_ID]}
# The package's hash of itself, which shows whether it has been edited.
_SEAL = "oddsdb_hash"
# All that oddsdb 0.1.0, which wrote no seal, put in a resource, its schema and its fields.
_UNSEALED_KEYS = (
    {"name", "path", "profile", "description", "format", "mediatype", "encoding", "bytes", "hash"}
    | {"dialect", "schema", "settings", "fields", "primaryKey"}
    | {"type", "decimalChar", "bareNumber", "trueValues", "falseValues"}
)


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


def stored_settings(connection: DuckDBPyConnection) -> Json:
    rows = connection.execute("select stage, settings from raw.oddsdb_stages order by stage").fetchall()
    return {stage: json.loads(settings) for stage, settings in rows}


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()


def _as_bytes(package: Json) -> bytes:
    return json.dumps(package, indent=2, ensure_ascii=False).encode() + b"\n"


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


def _is_unedited(package: Json, path: Path) -> bool:
    if _SEAL in package:
        return bool(package[_SEAL] == _seal(package))
    resources = list(_resources(package).values())
    if not all("hash" in resource and isinstance(resource.get("schema"), dict) for resource in resources):
        return False
    schemas = [resource["schema"] for resource in resources]
    fields = [field for schema in schemas for field in schema["fields"]]
    expected = _HEAD | {"settings": package.get("settings"), "resources": resources}
    only_our_keys = all(set(part) <= _UNSEALED_KEYS for part in resources + schemas + fields)
    return only_our_keys and path.read_bytes() == _as_bytes(expected)


def as_written(folder: Path) -> Callable[[Path], bool]:
    """A test of whether the folder's package, or a file that it lists, is as an export left it."""
    name = package_name(folder)
    package = _ours(folder / name) or {}
    resources = _resources(package)

    def test(path: Path) -> bool:
        if path == folder / name:
            return _is_unedited(package, path)
        resource = resources.get(path.relative_to(folder).as_posix())
        return resource is not None and resource.get("hash") == _hash(path)

    return test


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


def describe_file(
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
        "hash": _hash(path),
        "dialect": {"delimiter": dialect.delimiter, "doubleQuote": True, "skipInitialSpace": False}
        | header_row,
        "schema": schema,
    }


def _still_true(earlier: Json, folder: Path, replaced: set[str]) -> Iterator[Json]:
    """Earlier resources whose files are as they were written, each with the settings of its own export."""
    for name, resource in _resources(earlier).items():
        if name in replaced or not (folder / name).is_file():
            continue
        if resource.get("hash") == _hash(folder / name):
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
