"""Commands that get the odds out of the database."""

from typing import Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import DB, Passed, taking, typed_query
from oddsdb.cli.terminal import TerminalProgress, say
from oddsdb.core.words import counted
from oddsdb.runtime.paths import DEFAULT_BOOK, DEFAULT_DASHBOARD, DEFAULT_SHEETS

app = typer.Typer()

_HOUSE = Passed("house", None, "Only your house's games, under its names and as it pays them.")
_SELECTION = (
    Passed("all_bets", None, "Take every bet, not only the featured ones.", flag="--all"),
    Passed("featured", None, "Cut every table to the featured bets, and leave out bulk tables."),
    Passed("exclude", "NAME", "Leave this one out. May be repeated.", repeats=True),
)


@app.command()
@taking(
    Passed("out", "DIR", "The folder to write into.", DEFAULT_SHEETS),
    Passed("to", "csv|parquet|xlsx", "The kind of file.", "csv"),
    Passed("query", "SQL", "Export this query's result; - reads standard input."),
    Passed("name", "NAME", "The name of the query's file. Default: query."),
    Passed("tidy", None, "Write a folder for people: an index, the workbook and sorted CSV."),
    Passed("locale", "en|de", "Write CSV for that language's Excel."),
    _HOUSE,
    Passed("game", "NAME", "Only this game, by our name or your house's. May be repeated.", repeats=True),
    *_SELECTION,
    DB,
)
def export(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Tables, views and wall sheets. Default: all."),
    ] = None,
    **options: Any,
) -> None:
    """Write odds sheets as CSV, Parquet or one workbook.

    Example: oddsdb export hilo_buttons bet_metrics --out sheets
    """
    if "query" in options:
        options["query"] = typed_query(options["query"])
    files = oddsdb.export(names or (), progress=TerminalProgress(), **options)
    say(f"Wrote {files[0]}." if len(files) == 1 else f"Wrote {len(files)} files to {options['out']}.")


@app.command()
@taking(Passed("schema", "NAME", "The schema in PostgreSQL.", "odds"), *_SELECTION, DB)
def publish(
    url: Annotated[
        str, typer.Argument(metavar="URL", help="postgresql://USER@HOST/DATABASE or sqlite:///FILE.")
    ],
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Tables and views. Default: all.")
    ] = None,
    **options: Any,
) -> None:
    """Copy the odds to PostgreSQL or SQLite, all or nothing.

    Keep the password out of the command: put it in ~/.pgpass or PGPASSWORD.

    Example: oddsdb publish postgresql://analyst@localhost/bi --schema odds
    """
    counts = oddsdb.publish(url, names or (), progress=TerminalProgress(), **options)
    say(f"Published {counted(len(counts), 'table')}, with {sum(counts.values()):,} rows.")
    if not options["all_bets"] and not options["featured"]:
        say("Tables that span all games hold the featured bets. --all takes every bet.")


@app.command()
@taking(Passed("out", "FILE", "The HTML file to write.", DEFAULT_BOOK), _HOUSE, DB)
def report(**options: Any) -> None:
    """Write the odds book: charts in one offline HTML file.

    Example: oddsdb report --out odds-book.html
    """
    path = oddsdb.report(progress=TerminalProgress(), **options)
    say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a browser.")


@app.command()
@taking(
    Passed("out", "FILE", "The ZIP file to write.", DEFAULT_DASHBOARD),
    Passed("url", "URL", "A published PostgreSQL copy. Default: the database file."),
    Passed("schema", "NAME", "The copy's schema. Default: odds."),
    Passed("exclude", "NAME", "A table that the copy lacks. Repeatable.", repeats=True),
    DB,
)
def dashboard(**options: Any) -> None:
    """Write a dashboard to import into Apache Superset.

    The bundle never holds a password. If the URL has one, Superset asks for it at the import.

    Example: oddsdb dashboard --out odds.zip --url postgresql://dashboards@localhost/bi
    """
    path = oddsdb.dashboard(progress=TerminalProgress(), **options)
    say(f"Wrote {path}. In Superset, import it on the Dashboards page.")
