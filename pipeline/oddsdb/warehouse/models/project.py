"""The SQL side of the product, parsed: models with their YAML, the glossary, macros, checks and sheets."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

import yaml

from oddsdb.core.errors import CheckError, OddsError, unknown
from oddsdb.core.sqltext import identifier, literal
from oddsdb.warehouse.catalog import Name, SqlFile
from oddsdb.warehouse.models.display import Display
from oddsdb.warehouse.models.sql_files import our_files
from oddsdb.warehouse.plugins.blame import BlamedError

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CREATE_MACRO = r"^create\s+(?:or\s+replace\s+)?(?:macro|function)\s+"
_MACRO = re.compile(
    rf"""(?P<comment>(?:^--.*\n)*)
    {_CREATE_MACRO} (?:(?P<schema>raw)\.)? (?P<name>\w+) \s*
    (?P<definition>\((?s:.*?)) ;[ \t]*(?:--.*)?$""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_MATERIALIZED = re.compile(r"""\bconfig\([^)]*\bmaterialized\s*=\s*['"](\w+)""")
_READS_A_FILE = re.compile(r"\bread_\w+\s*\(|\b(?:from|join)\s+'", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Query:
    """SQL with Jinja in it. A user's has the `file` that a mistake is blamed on; ours has none."""

    sql: str
    file: str | None = None
    lines_above: int = 0
    # The game or topic that it belongs to.
    home: str = ""
    project_id: str = ""

    @property
    def is_users(self) -> bool:
        return self.file is not None


@dataclass(frozen=True, kw_only=True)
class Model(Query):
    """One SELECT and its entry in YAML."""

    name: str
    description: str
    schema: str
    # A view or a table.
    kind: str
    key: tuple[str, ...]
    order_by: str
    # Spans all games, so that sheets hold the featured bets only unless all are asked for.
    featured_only: bool
    # A table whose rows for a game come from that game's bets alone, so that a build renews only changed games.
    by_game: bool
    # The stage on request that it needs, if any. Its YAML then lists each column and type, for `describe`.
    on_request: str
    column_types: dict[str, str]
    # Too long for a sheet, so that `export` takes it only by name.
    is_bulk: bool
    # What this model adds to the glossary's definition of a column.
    notes: dict[str, str]
    # The columns `x` and `y` of a user's model in the odds book. False leaves it out.
    chart: dict[str, str] | bool
    # The file that has its entry, and that entry's line.
    described_at: tuple[str, int]

    @property
    def place(self) -> Name:
        return Name(self.schema, self.name)


@dataclass(frozen=True, kw_only=True)
class Macro(Query):
    """A `create macro` and the comment above it. `sql` starts at the parameter list."""

    schema: str
    name: str
    description: str
    example: str | None
    example_result: str | None

    @property
    def place(self) -> Name:
        return Name(self.schema, self.name, is_macro=True)

    @property
    def kind(self) -> str:
        return "table_macro" if re.match(r"\([^)]*\)\s*as\s+table\b", self.sql, re.I) else "macro"

    @property
    def signature(self) -> str:
        return f"{self.name}({' '.join(self.sql[1 : self.sql.index(')')].split())})"


@dataclass(frozen=True)
class Project:
    models: dict[str, Model] = field(default_factory=dict)
    macros: dict[str, Macro] = field(default_factory=dict)
    checks: dict[str, Query] = field(default_factory=dict)
    sheets: dict[str, Query] = field(default_factory=dict)
    glossary: dict[str, str] = field(default_factory=dict)
    # What the glossaries say under `_display`. A user's come first.
    displays: list[Display] = field(default_factory=list)
    sources: set[tuple[str, str]] = field(default_factory=set)
    # A user's own terms, which hold in their models alone.
    users_glossary: dict[str, str] = field(default_factory=dict)
    # The names that ours gave up, since a user's object has them.
    displaced: frozenset[Name] = frozenset()

    @property
    def parts(self) -> list[Macro | Model]:
        """All that becomes an object in the database."""
        return [*self.macros.values(), *self.models.values()]


def _one_line(text: object) -> str:
    return " ".join(str(text).split())


def _opening_comment(sql: str) -> str:
    lines = takewhile(lambda line: line.startswith("--"), map(str.strip, sql.strip().splitlines()))
    return _one_line(" ".join(line.removeprefix("--") for line in lines))


def _line_with(text: str, file: SqlFile) -> int:
    return file.text[: max(file.text.find(text), 0)].count("\n") + 1


@contextmanager
def _reading(file: SqlFile, is_users: bool, near: str = "") -> Iterator[None]:
    """Blames a user's file, at the line that holds `near`."""
    try:
        yield
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        raise BlamedError(file.path, mark and mark.line + 1, f"This is not valid YAML: {problem}.") from error
    except (OddsError, AttributeError, KeyError, TypeError, StopIteration) as error:
        if not is_users or isinstance(error, BlamedError):
            raise
        line = _line_with(near, file)
        gist = "This is not laid out as dbt's YAML: `models:`, a list of `- name:`, each with its keys below."
        raise BlamedError(file.path, line, str(error) if isinstance(error, OddsError) else gist) from error


def _model(file: SqlFile, entry: Mapping[str, Any], described_in: SqlFile, is_users: bool) -> Model:
    name = file.stem
    default = _opening_comment(file.text) or f"Your model in {PurePosixPath(file.path).name}."
    if not (description := entry.get("description") or (is_users and default)):
        raise CheckError(f"The model {name} has no description. Describe it in the YAML file beside it.")
    config, columns = entry.get("config") or {}, entry.get("columns") or ()
    meta = config.get("meta") or entry.get("meta") or {}
    key = tuple([meta["key"]] if isinstance(meta.get("key"), str) else meta.get("key", ()))
    # A view over a file would work only in this folder on this machine.
    usual = "table" if _READS_A_FILE.search(file.text) else "view"
    inline = _MATERIALIZED.search(file.text)
    kind = inline[1] if inline else config.get("materialized", usual)
    if kind not in ("view", "table"):
        raise unknown("materialized", str(kind), ("view", "table"))
    if (schema := config.get("schema", "main")) not in ("main", "raw"):
        raise unknown("schema", str(schema), ("main", "raw"))
    return Model(
        sql=file.text,
        file=file.path if is_users else None,
        home=file.home,
        project_id=file.project_id,
        name=name,
        description=_one_line(description),
        schema=schema,
        kind=kind,
        key=key,
        order_by=meta.get("order_by", ", ".join(key) or ("" if is_users else "all")),
        featured_only=meta.get("featured_only", False),
        by_game=not is_users and meta.get("by_game", False),
        on_request="" if is_users else meta.get("on_request", ""),
        column_types={c["name"]: c["data_type"].upper() for c in columns if "data_type" in c},
        is_bulk=not is_users and meta.get("bulk", False),
        notes={c["name"]: _one_line(c["description"]) for c in columns if c.get("description")},
        chart=meta.get("chart", True),
        described_at=(described_in.path, _line_with(name, described_in)),
    )


def _ref(model: str) -> str:
    return "{{ ref('" + model + "') }}"


def _unique(rows: str, columns: list[str]) -> str:
    """Equal rows have equal hashes, so the slow grouping by value runs only if two hashes are equal."""
    key = ", ".join(columns)
    return f"""
        select {key}, count(*) as occurrences from {rows}
        where hash({key}) in (select hash({key}) from {rows} group by all having count(*) > 1)
        group by all having count(*) > 1"""


def _yaml_test(model: str, column: str, test: str | dict[str, Any]) -> tuple[str, str]:
    """A test's name and SQL, with dbt's meaning: only `not_null` objects to NULL."""
    kind, body = (test, {}) if isinstance(test, str) else next(iter(test.items()))
    arguments = body.get("arguments", body)
    where = body.get("config", {}).get("where", "true")
    name = identifier(column)
    rows = f"(select {name} from {_ref(model)} where {where})"
    if kind == "not_null":
        sql = f"from {rows} where {name} is null"
    elif kind == "unique":
        sql = _unique(f"(from {rows} where {name} is not null)", [name])
    elif kind == "accepted_values":
        sql = f"from {rows} where {name} not in ({', '.join(map(literal, arguments['values']))})"
    elif kind == "relationships":
        parent, key = "{{ " + arguments["to"] + " }}", identifier(arguments["field"])
        sql = f"""from {rows} as child anti join {parent} as parent on child.{name} = parent.{key}
            where child.{name} is not null"""
    else:
        raise CheckError(f"{model}.{column} has the unknown test {kind!r}.")
    return f"{kind}: {model}.{column}", sql


def _model_tests(model: Model, entry: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The name and SQL of its key's check, and of the tests in its YAML. Each selects offending rows."""
    # Grouping a bulk model by its key would slow every build, so it has a cheaper check of its own.
    if model.key and not model.is_bulk:
        # Where a relation spans all games, its million other rows come from checked ones by the same SQL.
        rows = f"(from {_ref(model.name)} where {'is_featured' if model.featured_only else 'true'})"
        yield f"key: {model.name}", _unique(rows, [identifier(column) for column in model.key])
    for column in entry.get("columns") or ():
        for test in column.get("data_tests", column.get("tests")) or ():
            yield _yaml_test(model.name, column["name"], test)


def _macros(file: SqlFile, is_users: bool) -> Iterator[Macro]:
    """The comment may end in `Example: <select>` and `Gives: <its first value>`. Our published ones must."""
    matches = list(_MACRO.finditer(file.text))
    if not matches or len(matches) != len(re.findall(_CREATE_MACRO, file.text, re.M | re.I)):
        raise CheckError(
            "Start each macro on a new line with `create macro name(`, and end it with a semicolon."
        )
    for match in matches:
        name = match["name"].lower()
        description, _, example = _opening_comment(match["comment"]).partition(" Example: ")
        example, _, result = example.partition(" Gives: ")
        if not is_users and not (description and (match["schema"] or (example and result))):
            raise CheckError(f"The macro {name} needs a comment above it that ends with Example and Gives.")
        yield Macro(
            sql=match["definition"],
            file=file.path if is_users else None,
            lines_above=file.text[: match.start("definition")].count("\n"),
            home=file.home,
            project_id=file.project_id,
            schema=match["schema"] or "main",
            name=name,
            description=description or f"Your macro in {PurePosixPath(file.path).name}.",
            example=example or None,
            example_result=result or None,
        )


def _add(found: dict[str, Any], name: str, part: Query) -> None:
    if (first := found.setdefault(name, part)) is not part:
        raise CheckError(f"The name {name} is taken by {first.file or 'another file'}. Rename one.")


def _read_yaml(project: Project, file: SqlFile) -> dict[str, Any]:
    """Adds a glossary's terms or the declared sources, and returns the models' entries."""
    document = yaml.load(file.text, _LOADER) or {}
    if file.stem == "glossary":
        if display := document.pop("_display", None):
            project.displays.append(Display.parse(display))
        if twice := document.keys() & project.glossary.keys():
            raise CheckError(f"The glossary defines {min(twice)} twice. One name has one meaning.")
        project.glossary.update({column: _one_line(meaning) for column, meaning in document.items()})
        return {}
    if strangers := document.keys() - {"version", "models", "sources"}:
        raise unknown("key", str(min(strangers)), ("models", "sources"))
    for source in document.get("sources") or ():
        project.sources.update((source["name"], table["name"]) for table in source["tables"])
    return {entry["name"].lower(): entry for entry in document.get("models") or ()}


def parse_project(files: Sequence[SqlFile], is_users: bool = False) -> Project:
    project = Project()
    entries: dict[str, tuple[dict[str, Any], SqlFile]] = {}
    for file in (file for file in files if not file.is_sql):
        with _reading(file, is_users):
            entries |= {name: (entry, file) for name, entry in _read_yaml(project, file).items()}
    for file in (file for file in files if file.is_sql):
        name, blamed = file.stem, file.path if is_users else None
        with _reading(file, is_users):
            if not re.fullmatch(r"\w+", name):
                raise CheckError("Name the file in letters, digits and underscores, like cheap_bets.sql.")
            if file.kind == "macros":
                for macro in _macros(file, is_users):
                    _add(project.macros, macro.name, macro)
            elif file.kind != "models":
                found = project.checks if file.kind == "checks" else project.sheets
                _add(found, name, Query(sql=file.text, file=blamed, home=file.home))
            else:
                entry, described_in = entries.get(name, ({}, file))
                with _reading(described_in, is_users, near=name):
                    model = _model(file, entry, described_in, is_users)
                    tests = dict(_model_tests(model, entry))
                _add(project.models, name, model)
                project.checks.update({test: Query(sql=sql, home=file.home) for test, sql in tests.items()})
    for name in entries.keys() - project.models.keys():
        with _reading(entries[name][1], is_users, near=name):
            raise CheckError(
                f"There is no model {name}.sql to describe. Correct the name, or remove the entry."
            )
    return project


# A process that builds or exports again parses the same files again. Nobody changes a parsed project.
_parse_ours = lru_cache(maxsize=4)(parse_project)


def load_project(without: Collection[str] = ()) -> Project:
    """Ours alone, as it is where no name is taken. `without` names the games to leave out."""
    return _parse_ours(tuple(file for file in our_files() if file.home not in without))
