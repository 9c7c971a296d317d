"""Commands that get the odds out of the database."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

import oddsdb
from oddsdb.cli.options import AllBets, Database, Exclude, FeaturedCopy
from oddsdb.cli.terminal import TerminalProgress, say
from oddsdb.core.words import counted
from oddsdb.runtime.paths import DEFAULT_BOOK, DEFAULT_DASHBOARD, DEFAULT_SHEETS

app = typer.Typer()

HouseOnly = Annotated[
    bool, typer.Option("--house", help="Only your house's games, under its names and as it pays them.")
]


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
    house: HouseOnly = False,
    game: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this game, by our name or your house's. May be repeated."),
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
        house=house,
        game=game or (),
        locale=locale,
        db=db,
        all_bets=all_bets,
        featured=featured,
        exclude=exclude or (),
        progress=TerminalProgress(),
    )
    say(f"Wrote {files[0]}." if len(files) == 1 else f"Wrote {len(files)} files to {out}.")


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
    say(f"Published {counted(len(counts), 'table')}, with {sum(counts.values()):,} rows.")
    if not all_bets and not featured:
        say("Tables that span all games hold the featured bets. --all takes every bet.")


@app.command()
def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write.")] = DEFAULT_BOOK,
    house: HouseOnly = False,
    db: Database = None,
) -> None:
    """Write the odds book: charts in one offline HTML file.

    Example: oddsdb report --out odds-book.html
    """
    path = oddsdb.report(out, db=db, house=house, progress=TerminalProgress())
    say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a browser.")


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
