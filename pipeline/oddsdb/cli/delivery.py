"""Commands that get the odds out of the database."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

import oddsdb
from oddsdb.cli.options import AllBets, Database, Exclude, FeaturedCopy
from oddsdb.cli.terminal import TerminalProgress, say
from oddsdb.runtime.paths import DEFAULT_SHEETS

app = typer.Typer()


@app.command()
def export(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Tables, views and wall sheets. Default: all."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")] = DEFAULT_SHEETS,
    to: Annotated[str, typer.Option(metavar="csv|parquet|xlsx", help="The kind of file.")] = "csv",
    query: Annotated[
        str | None, typer.Option(metavar="SQL", help="Export this query's result; - reads standard input.")
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="The name of the query's file. Default: query."),
    ] = None,
    tidy: Annotated[
        bool, typer.Option("--tidy", help="Write a folder for people: an index, the workbook and sorted CSV.")
    ] = False,
    locale: Annotated[
        str | None, typer.Option(metavar="de", help="Write CSV for that language's Excel.")
    ] = None,
    all_bets: AllBets = False,
    featured: FeaturedCopy = False,
    exclude: Exclude = None,
    db: Database = None,
) -> None:
    """Write odds sheets as CSV, Parquet or one workbook.

    Example: oddsdb export hilo_buttons bet_metrics --out sheets
    """
    from oddsdb.intake.text import decode

    if query == "-":
        query = decode(sys.stdin.buffer.read(), "Standard input")
    elif query is not None:
        query = decode(os.fsencode(query), "The query")
    files = oddsdb.export(
        names or (),
        out=out,
        to=to,
        query=query,
        name=name,
        tidy=tidy,
        locale=locale,
        db=db,
        all_bets=all_bets,
        featured=featured,
        exclude=exclude or (),
        progress=TerminalProgress(),
    )
    say(f"Wrote {files[0]}." if len(files) == 1 else f"Wrote {len(files)} files to {out}.")
