"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


Database = Annotated[
    Path | None,
    typer.Option("--db", metavar="PATH", help="The database. Default: $ODDSDB_DB, or data/odds.duckdb."),
]
Output = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the results.")]
AllBets = Annotated[bool, typer.Option("--all", help="Take every bet, not only the featured ones.")]
BetId = Annotated[str, typer.Argument(help="A bet's id, built or not, such as limbo/0.99/2.00.")]
