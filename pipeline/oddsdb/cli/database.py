"""Commands that build the database and ask it questions."""

import time
from pathlib import Path
from shlex import quote
from typing import Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import SET, Database, Format, Output, Passed, taking, typed_query
from oddsdb.cli.printing import print_frame, print_rows
from oddsdb.cli.terminal import TerminalProgress, say

app = typer.Typer()


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Default: the working folder.")] = Path(),
) -> None:
    """Start a project with a game, a model and a sheet of your own.

    Example: oddsdb init my-odds
    """
    written = oddsdb.init(folder, progress=TerminalProgress())
    say("".join(f"Wrote {path}\n" for path in written) + "Try next:")
    if folder != Path():
        say(f"  cd {quote(str(folder))}")
    say('  oddsdb build\n  oddsdb query "from edge_by_game"')


@app.command()
@taking(
    Passed("rtp", "R", "An RTP such as 98.5%, for hi-lo or else the named games. Repeatable.", repeats=True),
    Passed("config", "FILE", "The settings. Default: oddsdb.toml, if there is one."),
    Passed("force", None, "Run the stages even if nothing changed."),
    SET,
)
def build(
    stages: Annotated[
        list[str] | None, typer.Argument(metavar="[STAGE]...", help="Default: all. See `oddsdb stages`.")
    ] = None,
    db: Database = None,
    **options: Any,
) -> None:
    """Build the database, keeping whatever you added to it.

    Example: oddsdb build hilo --rtp 0.97 --rtp 98.5%
    """
    started = time.perf_counter()
    result = oddsdb.build(stages or (), db=db, progress=TerminalProgress(), **options)
    if result.changed:
        size = result.path.stat().st_size / 1e6
        kept = f" Unchanged: {', '.join(result.kept)}." if result.kept else ""
        say(f"Built {result.path} ({size:,.0f} MB) in {time.perf_counter() - started:.1f} s.{kept}")
    else:
        say(f"{result.path} is up to date. --force builds it again.")
    where = f" --db {quote(str(db))}" if db else ""
    sample = "select bet_id, house_edge from bet_metrics where is_featured limit 10"
    if not result.has_bets:
        sample = "from build_info"
    say("Try next:" + "".join(f"\n  oddsdb {c}{where}" for c in ("describe", f'query "{sample}"', "export")))


@app.command()
def stages(db: Database = None, output: Output = Format.TABLE) -> None:
    """List the stages, and the settings of those that are built.

    Example: oddsdb stages
    """
    print_frame(oddsdb.stages(db), output)


@app.command()
def check(db: Database = None, output: Output = Format.TABLE) -> None:
    """Run the data checks. Exits with 1 if any fails.

    Example: oddsdb check
    """
    results = oddsdb.check(db, progress=TerminalProgress())
    print_frame(results, output)
    if failed := results.height - int(results["passed"].sum()):
        raise oddsdb.CheckError(
            f"{failed} of {results.height} checks failed. Rename or drop any object of ours that you altered, "
            "then run `oddsdb build --force`."
        )
    say(f"All {results.height} checks passed.")


@app.command(context_settings={"ignore_unknown_options": True})
def query(
    sql: Annotated[str, typer.Argument(help="The query, or - to read it from standard input.")],
    db: Database = None,
    output: Output = Format.TABLE,
) -> None:
    """Run a read-only SQL query.

    Example: oddsdb query "select * from limbo_targets where target = 2"
    """
    from oddsdb.warehouse.reading.queries import streamed_query

    with streamed_query(typed_query(sql), db) as (columns, rows):
        print_rows(columns, rows, output)
