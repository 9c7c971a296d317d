"""The settings file: the user's folders, and each stage's keys over their defaults."""

import dataclasses
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from oddsdb.core.decimals import Percentage, decimal_text, percent_text
from oddsdb.core.errors import OddsError, at, unknown
from oddsdb.core.game import Settings
from oddsdb.core.stage import Section, Stage
from oddsdb.intake.toml_file import named_path, plain_keys, read_toml
from oddsdb.intake.values.typed import parse_number, parse_switch, several, shown
from oddsdb.risk.house import HOUSE, HOUSE_GAMES
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import SILENT, listening
from oddsdb.warehouse.catalog import StoredStage
from oddsdb.warehouse.fingerprints import fingerprint_of
from oddsdb.warehouse.settings.house_files import with_files_of_the_house, with_tables_read
from oddsdb.warehouse.settings.overrides import Overrides, replaced

LOCAL_FILE = Path("oddsdb.toml")
PROJECT = "project"
FOLDER_KINDS = ("games", "models", "sheets")
_PROJECT_KEYS = (*FOLDER_KINDS, "stages")


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    sections: Mapping[str, Any]
    # The lists that [project] gives, by kind. A folder may be missing on this machine.
    folders: Mapping[str, tuple[Path, ...]]
    overrides: Overrides = dataclasses.field(default_factory=dict)
    # The stages on request that [project] lists.
    stages: tuple[str, ...] = ()

    def present(self, kind: str) -> list[Path]:
        return [folder for folder in self.folders.get(kind, ()) if folder.is_dir()]

    def files(self) -> Iterator[Path]:
        """The SQL and YAML in the folders, and anything in a folder of games, whose code may open it."""
        for kind in FOLDER_KINDS:
            for file in (file for folder in self.present(kind) for file in folder.rglob("*")):
                if kind == "games" or file.suffix.lower() in (".sql", ".yml", ".yaml"):
                    yield file

    @property
    def project_id(self) -> str:
        """Tells this project's parts in a database from those of another. It gives no path away."""
        return fingerprint_of(str(self.path.resolve().parent))

    def has_deleted(self, kind: str, project_id: str) -> bool:
        """Whether a stored game, model or sheet that is in none of the folders is to go.

        It is if this project stored it and no folder is missing, or if the list of folders is empty.
        """
        folders = self.folders.get(kind)
        if folders is None:
            return False
        return not folders or (project_id == self.project_id and all(folder.is_dir() for folder in folders))

    def require_known(self, stages: Collection[Stage], spared: Collection[str] = ()) -> None:
        """Refuses a section or key that no stage reads, unless the section is `spared`."""
        known = _known_keys(stages)
        require_known_overrides(self.overrides, stages)
        for name, table in self.sections.items():
            if name in known:
                _section(self.path, name, table, known[name])
            elif name not in spared:
                if homes := [f"[{section}]" for section, keys in known.items() if name in keys]:
                    raise OddsError(f"{self.path}: the key {name!r} belongs under {' or '.join(homes)}.")
                what = "section" if isinstance(table, dict) else "key"
                gone = " If its game is gone, delete the section." if "games" in self.folders else ""
                raise OddsError(f"{self.path}: {unknown(what, name, known)}{gone}")

    def _table(self, section: str) -> dict[str, Any]:
        return _section(self.path, section, self.sections.get(section, {}))

    def given(self, stage: Stage) -> dict[str, Any]:
        table = self._table(stage.section.name)
        given = {key: table[key] for key in _parsers(stage.section) if key in table}
        if stage is HOUSE_GAMES and "games" in given:
            return given | {"games": self._house_entries}
        if stage.game and stage.game.locate and self._house_entries:
            return with_files_of_the_house(given, self._house_entries)
        return given

    @cached_property
    def _house_entries(self) -> list[dict[str, Any]]:
        games = self._table(HOUSE.name).get("games")
        with at(f"{self.path}: [{HOUSE.name}] games"):
            return with_tables_read(games, self.path.parent)

    def settings_of(self, stage: Stage) -> Settings:
        settings = overridden(stage, parse_settings(stage, self.given(stage), str(self.path)), self.overrides)
        return stage.game.locate(settings, self.path.parent) if stage.game and stage.game.locate else settings


def _known_keys(stages: Iterable[Stage]) -> dict[str, list[str]]:
    known: dict[str, list[str]] = {PROJECT: list(_PROJECT_KEYS)}
    for stage in stages:
        if keys := _parsers(stage.section):
            known.setdefault(stage.section.name, []).extend(keys)
    return known


def require_known_overrides(overrides: Overrides, stages: Iterable[Stage]) -> None:
    known = _known_keys(stages)
    for section, key, *_ in overrides:
        if section not in known:
            raise OddsError(f"--set: {unknown('section', section, known)}")
        if key not in known[section]:
            raise OddsError(f"--set: [{section}]: {unknown('key', key, known[section])}")


def overrides_of(stage: Stage, overrides: Overrides) -> Overrides:
    """Those of one stage's keys, without the section."""
    name, keys = stage.section.name, _parsers(stage.section)
    return {path[1:]: value for path, value in overrides.items() if path[0] == name and path[1] in keys}


def overridden(stage: Stage, settings: Settings, overrides: Overrides, origin: str = "--set") -> Settings:
    """Settings in their stored spelling take the changes, so that a key is found however a file spelled it."""
    if not (changes := overrides_of(stage, overrides)):
        return settings
    values = json.loads(settings_json(settings))
    for path, value in changes.items():
        values = replaced(values, path, value)
    return parse_settings(stage, values, origin)


def _section(path: Path, name: str, table: Any, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise OddsError(f"{path}: {name!r} is a section. Write [{name}] and its keys below it.")
    section = plain_keys(table, f"{path}: [{name}]")
    for key in section:
        if keys is not None and key not in keys:
            raise OddsError(f"{path}: [{name}]: {unknown('key', key, keys)}")
    return section


def _folders(path: Path, kind: str, value: Any) -> tuple[Path, ...]:
    names = value if isinstance(value, list) else [value]
    for name in names:
        if not isinstance(name, str) or not name.strip() or min(name) < " ":
            raise OddsError(
                f'{path}: [{PROJECT}] {kind}: {shown(name)} names no folder. Write {kind} = ["{kind}"], '
                "and a Windows path in single quotes."
            )
    folders = (named_path(name, path.parent) for name in names)
    return tuple({folder.resolve(): folder for folder in folders}.values())


def read_settings(config: StrPath | None = None, overrides: Overrides | None = None) -> SettingsFile:
    """Reads `config`, or `oddsdb.toml` in the working folder if there is one."""
    path = user_path(config) if config else LOCAL_FILE
    sections = plain_keys(read_toml(path), str(path)) if config or path.exists() else {}
    lists = _section(path, PROJECT, sections.get(PROJECT, {}), _PROJECT_KEYS)
    lists |= {key[1]: value for key, value in (overrides or {}).items() if key[0] == PROJECT}
    stages = tuple(str(name).strip().lower() for name in several(lists.pop("stages", None)))
    folders = {kind: _folders(path, kind, value) for kind, value in lists.items()}
    return SettingsFile(path, sections, folders, overrides or {}, stages)


def _whole_if_it_is(value: Any) -> Fraction | int:
    number = parse_number(value)
    return int(number) if number.denominator == 1 else number


def _parser_like(default: Any) -> Callable[[Any], Any]:
    """
    >>> _parser_like([0.99])("98,5 %"), _parser_like(6)("8"), _parser_like(False)("yes")
    ((Fraction(197, 200),), 8, True)
    """
    match default:
        case bool():
            return parse_switch
        case int():
            return _whole_if_it_is
        case float() | Decimal() | Fraction():
            return parse_number
        case list() | tuple():
            parse = _parser_like(next(iter(default), ""))
            return lambda value: tuple(map(parse, value if isinstance(value, list | tuple) else [value]))
        case dict():
            parse = _parser_like(next(iter(default.values()), ""))
            return lambda value: {key: parse(item) for key, item in _table(value).items()}
    return lambda value: None if value is None else str(value)


def _table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise OddsError(f"{shown(value)} is not a table. Write it like {{ name = 1 }}.")
    return value


def _parsers(section: Section) -> dict[str, Callable[[Any], Any]]:
    return {**{key: _parser_like(default) for key, default in section.defaults.items()}, **section.parsers}


def parse_settings(stage: Stage, given: Mapping[str, Any], origin: str) -> Settings:
    """A stage's typed settings: `given` over its defaults."""
    section, settings = stage.section, {}
    values = {**section.defaults, **given}
    for key, parse in _parsers(section).items():
        with at(f"{origin}: [{section.name}] {key}"):
            settings[key] = parse(values.get(key))
    with at(f"{origin}: [{section.name}]"):
        if section.check:
            section.check(settings)
    return settings


def stored_settings(stage: Stage, stored: Mapping[str, StoredStage]) -> Settings:
    """Those that it was built with, or its defaults if it is not built."""
    given = json.loads(stored[stage.name].settings) if stage.name in stored else {}
    # A stored 1.125 has one reading, and needs no note.
    with listening(SILENT):
        return parse_settings(stage, given, "Stored settings")


def settings_json(settings: Settings) -> str:
    """The one spelling of a stage's settings, which `stored_settings` reads back."""

    def encode(value: Any) -> Any:
        if isinstance(value, Percentage):
            return percent_text(value)
        if isinstance(value, Fraction | Decimal):
            return decimal_text(Fraction(value))
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return dataclasses.asdict(value)
        raise OddsError(
            f"The setting {shown(value)} cannot be stored. A parser gives numbers, text or lists."
        )

    return json.dumps(settings, default=encode, sort_keys=True, ensure_ascii=False)
