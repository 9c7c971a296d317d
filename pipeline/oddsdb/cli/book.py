"""The command that writes the odds book."""

from pathlib import Path
from typing import Annotated

import typer

import oddsdb
from oddsdb.cli.options import Database
from oddsdb.cli.terminal import TerminalProgress, say
from oddsdb.runtime.paths import DEFAULT_BOOK

app = typer.Typer()


@app.command()
def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write.")] = DEFAULT_BOOK,
    db: Database = None,
) -> None:
    """Write the odds book: charts in one offline HTML file.

    Example: oddsdb report --out odds-book.html
    """
    path = oddsdb.report(out, db=db, progress=TerminalProgress())
    say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a browser.")
