"""The command that copies the odds to a SQL server."""

from typing import Annotated

import typer

import oddsdb
from oddsdb.cli.options import AllBets, Database, Exclude, FeaturedCopy
from oddsdb.cli.terminal import TerminalProgress, say

app = typer.Typer()


@app.command()
def publish(
    url: Annotated[
        str, typer.Argument(metavar="URL", help="postgresql://USER@HOST/DATABASE or sqlite:///FILE.")
    ],
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Tables and views. Default: all.")
    ] = None,
    schema: Annotated[str, typer.Option(metavar="NAME", help="The schema in PostgreSQL.")] = "odds",
    all_bets: AllBets = False,
    featured: FeaturedCopy = False,
    exclude: Exclude = None,
    db: Database = None,
) -> None:
    """Copy the odds to PostgreSQL or SQLite, all or nothing.

    Keep the password out of the command: put it in ~/.pgpass or PGPASSWORD.

    Example: oddsdb publish postgresql://analyst@localhost/bi --schema odds
    """
    counts = oddsdb.publish(
        url,
        names or (),
        schema=schema,
        db=db,
        all_bets=all_bets,
        featured=featured,
        exclude=exclude or (),
        progress=TerminalProgress(),
    )
    say(f"Published {len(counts)} table{'s' * (len(counts) != 1)}, with {sum(counts.values()):,} rows.")
    if not all_bets and not featured:
        say("Tables that span all games hold the featured bets. --all takes every bet.")
