"""Reads a TOML file as people type it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.core.words import snake_case
from oddsdb.intake.text import read_text
from oddsdb.runtime.inputs import record_input
from oddsdb.runtime.paths import written_path

MAX_BYTES = 2**20

# Word processors swap these in while one types. Within a string or a comment they are meant.
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "„": '"', "\u00a0": " ", "\u202f": " "})
_STRING_OR_COMMENT = r""""{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*"""
_TYPESET = re.compile(rf"(?P<meant>{_STRING_OR_COMMENT})|[“„].*?[”“\"]|[”\u00a0\u202f]")
_BARE_NUMBER = re.compile(r"\d\s*%|\d,\d")


def toml_text(path: Path) -> str:
    """The file's text, with a word processor's quotes and spaces put right."""
    text = read_text(path, MAX_BYTES)
    return _TYPESET.sub(lambda found: found["meant"] or found[0].translate(_TYPOGRAPHY), text)


def named_path(name: str, folder: Path) -> Path:
    """The file that a TOML file in this folder names, with either kind of slash."""
    return folder / written_path(name)


def _file_names(value: Any) -> Iterator[str]:
    """The texts, at any depth, that end in an extension."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _file_names(item)
    elif isinstance(value, str) and re.search(r"\.\w+\s*$", value):
        yield value


def read_toml(path: Path) -> dict[str, Any]:
    """Parses a TOML file, keeping its decimals exact.

    The files that it names are inputs too, even if this command does not come to open them.
    """
    text = toml_text(path)
    try:
        table = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise OddsError(f"{path} is not valid TOML: {error}. {_cure(text, str(error))}") from error
    for file in (named_path(name, path.parent) for name in _file_names(table)):
        if record_input(file) and file.suffix.lower() == ".toml" and file.is_file():
            # A mistake in it is for its own reader to explain.
            with suppress(OddsError):
                read_toml(file)
    return table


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
        name = snake_case(key)
        if name in plain:
            raise OddsError(f"{where} gives {name!r} twice. Keep one.")
        plain[name] = value
    return plain
