"""Renders the part of dbt's Jinja that models use: ref(), source(), load_relation() and config()."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import duckdb
import jinja2
from jinja2.sandbox import SandboxedEnvironment

from oddsdb.core.errors import CheckError, unknown
from oddsdb.core.sqltext import identifier
from oddsdb.warehouse.catalog import Name
from oddsdb.warehouse.models.project import Macro, Project, Query
from oddsdb.warehouse.plugins.blame import in_sql
from oddsdb.warehouse.plugins.user_games import raw_table

# A user's SQL can come from a database file, so a template must not be able to run Python.
_JINJA = SandboxedEnvironment(undefined=jinja2.StrictUndefined)


@dataclass(frozen=True)
class Rendered:
    """`missing` is what it reads or calls that is not in the file. Only SQL that misses nothing can run."""

    sql: str
    uses: frozenset[Name]
    missing: frozenset[Name]


@dataclass(frozen=True)
class _Relation:
    """Counts as read only once it is written into the SQL, so a query can ask whether it exists."""

    name: Name
    reads: set[Name]

    def __str__(self) -> str:
        self.reads.add(self.name)
        return f"{self.name.schema}.{identifier(self.name.name)}"


@cache
def _template(text: str) -> jinja2.Template:
    """A tag's line breaks are put behind it, so that every line of the SQL keeps its number."""

    def on_one_line(tag: re.Match[str]) -> str:
        return tag[0].replace("\n", " ") + "\n" * tag[0].count("\n")

    return _JINJA.from_string(re.sub(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}", on_one_line, text, flags=re.S))


def _code(text: str) -> str:
    return re.sub(r"--.*", "", text).lower()


@cache
def _calls(sql: str) -> frozenset[str]:
    return frozenset(re.findall(r"\b(\w+)\s*\(", _code(sql)))


def referenced_models(query: Query, project: Project) -> set[Name]:
    """Every model named in a ref(), in whichever branch. A user's may also be named right after FROM or JOIN."""
    names = set(re.findall(r"""\bref\(\s*['"](\w+)['"]\s*\)""", _code(query.sql)))
    if query.is_users:
        own_parts = re.findall(r"(\w+)\s+as\s+(?:materialized\s+)?\(", _code(query.sql))
        names |= set(re.findall(r'\b(?:from|join)\s+(?:main\.)?"?(\w+)', _code(query.sql))) - set(own_parts)
    return {project.models[name].place for name in names & project.models.keys()}


def called_macros(query: Query, project: Project) -> set[Name]:
    """Ours never call a user's, whatever that is named."""
    names = project.macros.keys() & _calls(query.sql)
    return {
        project.macros[name].place for name in names if query.is_users or not project.macros[name].is_users
    }


def _one_select(sql: str) -> str:
    """Without its semicolon. Anything but one SELECT could change the database."""
    statements, encoded = duckdb.extract_statements(sql), sql.encode()
    # Tokens are given by their place in bytes.
    tokens = [
        (start, encoded[start : start + 6].lower())
        for start, kind in duckdb.tokenize(sql)
        if kind.name != "comment"
    ]
    is_select = [statement.type.name for statement in statements] in (["SELECT"], ["MULTI"])
    if not is_select or tokens[0][1].startswith((b"create", b"insert", b"copy", b"update", b"delete")):
        raise CheckError("The file must hold one SELECT and nothing else. oddsdb gives it the file's name.")
    return encoded[: next((start for start, text in tokens if text.startswith(b";")), None)].decode()


def render(query: Query, project: Project, exists: Callable[[Name], bool]) -> Rendered:
    reads: set[Name] = set()

    def ref(model: str) -> _Relation:
        if model.lower() not in project.models:
            hint = unknown("model", model, project.models, listed=False)
            raise CheckError(f"ref({model!r}) names no model. {hint} A table made by hand needs no ref().")
        return _Relation(project.models[model.lower()].place, reads)

    def source(stage: str, table: str) -> _Relation:
        if (stage, table) in project.sources:
            return _Relation(Name("raw", table), reads)
        if not query.is_users:
            raise CheckError(f"source({stage!r}, {table!r}) is not declared in any YAML file.")
        name = Name("raw", raw_table(stage, table))
        if not exists(name) and exists(Name("raw", f"{stage}_bets")):
            raise CheckError(f"The game {stage} gives no Table named {table!r}.")
        return _Relation(name, reads)

    def load_relation(relation: _Relation) -> _Relation | None:
        return relation if exists(relation.name) else None

    with in_sql(query.file, query.sql, query.lines_above):
        sql = query.sql
        if "{" in sql:
            sql = _template(sql).render(
                ref=ref, source=source, load_relation=load_relation, config=lambda **_: ""
            )
        if query.is_users and not isinstance(query, Macro):
            sql = _one_select(sql)
        elif query.is_users and len(duckdb.extract_statements(f"create macro one{sql}")) > 1:
            raise CheckError("End each macro with a semicolon at the end of a line.")
    uses = frozenset(reads | called_macros(query, project))
    return Rendered(sql.rstrip(), uses, frozenset(name for name in uses if not exists(name)))
