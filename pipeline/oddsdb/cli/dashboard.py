"""The command that writes the Superset dashboard."""

from pathlib import Path
from typing import Annotated

import typer

import oddsdb
from oddsdb.cli.options import Database
from oddsdb.cli.terminal import TerminalProgress, say
from oddsdb.runtime.paths import DEFAULT_DASHBOARD

app = typer.Typer()


@app.command()
def dashboard(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The ZIP file to write.")] = DEFAULT_DASHBOARD,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="A published PostgreSQL copy. Default: the database file."),
    ] = None,
    schema: Annotated[
        str | None, typer.Option(metavar="NAME", help="The copy's schema. Default: odds.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A table that the copy lacks. Repeatable.")
    ] = None,
    db: Database = None,
) -> None:
    """Write a dashboard to import into Apache Superset.

    The bundle never holds a password. If the URL has one, Superset asks for it at the import.

    Example: oddsdb dashboard --out odds.zip --url postgresql://dashboards@localhost/bi
    """
    path = oddsdb.dashboard(
        out, url=url, schema=schema, exclude=exclude or (), db=db, progress=TerminalProgress()
    )
    say(f"Wrote {path}. In Superset, import it on the Dashboards page.")
