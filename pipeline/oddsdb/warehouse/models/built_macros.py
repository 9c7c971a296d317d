"""Writes two facts of a build into our macros: the house's terms, and which bets the database holds.

A stored macro reads the tables of the current database, even when it is called as `other.macro(...)`. Only its own
text is sure to come from its own database.
"""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from fractions import Fraction

from duckdb import DuckDBPyConnection

from oddsdb.core.decimals import decimal_text
from oddsdb.core.sqltext import literal
from oddsdb.warehouse.build.fingerprints import fingerprint_of
from oddsdb.warehouse.models.project import Macro, Project
from oddsdb.warehouse.settings.house import built_terms

# See raw.is_at_home in sql/macros/stakes.sql.
_PLACEHOLDER = "BETS_FINGERPRINT"


def _constant(term: Fraction | int | str) -> str:
    return literal(term) if isinstance(term, str) else decimal_text(Fraction(term))


def with_built_macros(project: Project, connection: DuckDBPyConnection, games: Mapping[str, str]) -> Project:
    """A parameter that is named like a term of [house] gets that term as its default.

    `games` has the fingerprint of each stage with bets.
    """
    terms = asdict(built.house) if (built := built_terms(connection)) else {}
    defaults = {name: _constant(term) for name, term in terms.items() if term is not None}
    fingerprint = fingerprint_of(sorted(games.items()), sorted(map(str, project.displaced)))

    def default(parameter: re.Match[str]) -> str:
        return f"{parameter[1]} := {defaults.get(parameter[1], parameter[2])}"

    def filled(macro: Macro) -> Macro:
        parameters, _, body = macro.sql.partition(")")
        parameters = re.sub(r"(\w+) := ([^,\s]+)", default, parameters)
        return replace(macro, sql=f"{parameters}){body.replace(_PLACEHOLDER, fingerprint)}")

    macros = {name: macro if macro.is_users else filled(macro) for name, macro in project.macros.items()}
    return replace(project, macros=macros)
