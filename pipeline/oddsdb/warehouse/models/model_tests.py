"""The SQL of a model's key and of the tests in its YAML. Each selects offending rows."""

from collections.abc import Iterator, Sequence
from typing import Any

from oddsdb.core.errors import CheckError
from oddsdb.core.sqltext import identifier, literal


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
    rows = f"(select {name} from {{{{ ref('{model}') }}}} where {where})"
    if kind == "not_null":
        sql = f"from {rows} where {name} is null"
    elif kind == "unique":
        sql = _unique(f"(from {rows} where {name} is not null)", [name])
    elif kind == "accepted_values":
        sql = f"from {rows} where {name} not in ({', '.join(map(literal, arguments['values']))})"
    elif kind == "relationships":
        parent = (
            f"{{{{ {arguments['to']} }}}} as parent on child.{name} = parent.{identifier(arguments['field'])}"
        )
        sql = f"from {rows} as child anti join {parent} where child.{name} is not null"
    else:
        raise CheckError(f"{model}.{column} has the unknown test {kind!r}.")
    return f"{kind}: {model}.{column}", sql


def model_tests(
    model: str, key: Sequence[str], featured_only: bool, columns: Sequence[dict[str, Any]]
) -> Iterator[tuple[str, str]]:
    if key:
        # Where a relation spans all games, its million other rows come from checked ones by the same SQL.
        rows = f"(from {{{{ ref('{model}') }}}} where {'is_featured' if featured_only else 'true'})"
        yield f"key: {model}", _unique(rows, [identifier(column) for column in key])
    for column in columns:
        for test in column.get("data_tests", column.get("tests")) or ():
            yield _yaml_test(model, column["name"], test)
