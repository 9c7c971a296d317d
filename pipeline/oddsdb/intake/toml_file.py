"""Reads a TOML file as people type it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.intake.text import read_text
from oddsdb.runtime.inputs import record_input
from oddsdb.runtime.paths import user_path

MAX_BYTES = 2**20

# Word processors swap these in while one types.
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "„": '"', "\u00a0": " ", "\u202f": " "})
_BARE_NUMBER = re.compile(r"\d\s*%|\d,\d")


def _parsed(path: Path) -> tuple[str, dict[str, Any]]:
    text = read_text(path, MAX_BYTES)
    try:
        return text, tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        try:
            return (plain := text.translate(_TYPOGRAPHY)), tomllib.loads(plain, parse_float=Decimal)
        except (ValueError, RecursionError):
            raise OddsError(f"{path} is not valid TOML: {error}. {_cure(text, str(error))}") from error


def _file_names(value: Any) -> Iterator[str]:
    """The texts, at any depth, that end in an extension."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _file_names(item)
    elif isinstance(value, str) and re.search(r"\.\w+\s*$", value):
        yield value.strip().replace("\\", "/")


def read_toml(path: Path) -> dict[str, Any]:
    """Parses a TOML file, keeping its decimals exact.

    The files that it names are inputs too, even if this command does not come to open them.
    """
    table = _parsed(path)[1]
    for file in (path.parent / user_path(name) for name in _file_names(table)):
        if record_input(file) and file.suffix.lower() == ".toml" and file.is_file():
            # A mistake in it is for its own reader to explain.
            with suppress(OddsError):
                read_toml(file)
    return table


def toml_text(path: Path) -> str:
    """The file as valid TOML, with a word processor's quotes put right."""
    return _parsed(path)[0].replace("\r\n", "\n")


def _cure(text: str, complaint: str) -> str:
    place = re.search(r"line (\d+)", complaint)
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    if _BARE_NUMBER.search(line):
        return 'Put quotes around a number with a percent sign or a decimal comma: "98,5 %".'
    if "\\" in line:
        return "Write a Windows path in single quotes."
    return f"Correct the line {line.strip()[:60]!r}."


def plain_keys(table: Mapping[str, Any], where: str) -> dict[str, Any]:
    """The same table with its keys in lower snake case."""
    plain: dict[str, Any] = {}
    for key, value in table.items():
        name = re.sub(r"[\s-]+", "_", key.strip().lower())
        if name in plain:
            raise OddsError(f"{where} gives {name!r} twice. Keep one.")
        plain[name] = value
    return plain
