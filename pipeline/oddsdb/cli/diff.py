"""The command that compares two databases."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import Format, Output
from oddsdb.cli.printing import Figure, print_rows
from oddsdb.cli.terminal import TerminalProgress, say
from oddsdb.core.digits import percent, readable
from oddsdb.core.words import counted

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()

# More like changes than this are summed up, and only the largest few moves among them are listed.
_MOST_ALIKE, _LARGEST = 10, 3
_EDGES = ("house_edge_old", "house_edge_new")


def _cell(column: str, value: Any) -> Any:
    if isinstance(value, list):
        return Figure(" to ".join(dict.fromkeys(percent(end) for end in value if end is not None)))
    if isinstance(value, float):
        return Figure(percent(value) if column in _EDGES else readable(value))
    return Figure(f"{value:,}") if isinstance(value, int) else value


def _telling(rows: pl.DataFrame, *labels: str) -> pl.DataFrame:
    """The columns that say something about these rows. The deviation shows a move that the edge does not."""
    stake = ["stake"] if rows["stake"].count() else []
    spread = ["std_dev_old", "std_dev_new"] if (rows["house_edge_move"].abs() < 1e-6).any() else []
    method = ["method"] if (rows["method"] != "exact").any() else []
    return rows.select(*labels, "change", *stake, *_EDGES, *spread, *method)


def _print_for_people(changes: pl.DataFrame) -> None:
    import polars as pl

    odds = changes.filter(pl.col("change") != "setting")
    groups = (
        odds.with_row_index()
        .group_by("name", "game", "change", maintain_order=True)
        .agg(
            *(pl.concat_list(pl.min(edge), pl.max(edge)).first().alias(edge) for edge in _EDGES),
            bets=pl.len(),
            featured=pl.sum("is_featured"),
            first_rows=pl.col("index").head(_MOST_ALIKE),
        )
    )
    shown: list[int] = []
    for change, bets, rows in groups.select("change", "bets", "first_rows").iter_rows():
        if bets <= _MOST_ALIKE:
            shown += rows
        elif change not in ("added", "removed"):
            shown += rows[:_LARGEST]
    listed, summed = odds[sorted(shown)], groups.filter(pl.col("bets") > _MOST_ALIKE)
    name = ["name"] if summed["name"].count() else []
    parts = (
        changes.filter(change="setting").select("setting", "value_old", "value_new"),
        _telling(listed.drop_nulls("name"), "name", "bet_id"),
        _telling(listed.filter(pl.col("name").is_null()), "bet_id"),
        summed.select(*name, "game", "change", "bets", "featured", *_EDGES),
    )
    for part in (part for part in parts if part.height):
        rows = ([_cell(*cell) for cell in row.items()] for row in part.iter_rows(named=True))
        print_rows(part.columns, rows, Format.TABLE)
        print()
    if summed.height:
        say("Like changes are summed up in the last table. --format csv or --format json lists every bet.")


def _print_for_programs(changes: pl.DataFrame, output: Format) -> None:
    """Polars writes a million rows many times sooner than `print_frame`."""
    if output is Format.CSV:
        print(",".join(changes.columns))
        sys.stdout.writelines(part.write_csv(include_header=False) for part in changes.iter_slices(100_000))
        return
    opening = "[\n"
    for part in changes.iter_slices(100_000):
        sys.stdout.writelines((opening, part.write_ndjson().rstrip().replace("\n", ",\n")))
        opening = ",\n"
    print("\n]" if changes.height else "[]")


@app.command()
def diff(
    old: Annotated[Path, typer.Argument(help="The database before the change.")],
    new: Annotated[Path, typer.Argument(help="The database after it.")],
    output: Output = Format.TABLE,
) -> None:
    """List the settings and odds that differ between two databases. Exits with 1 if any do.

    Example: oddsdb diff before.duckdb data/odds.duckdb
    """
    changes = oddsdb.diff(old, new, progress=TerminalProgress())
    if output is Format.TABLE:
        _print_for_people(changes)
    else:
        _print_for_programs(changes, output)
    if changes.is_empty():
        say("The settings and the odds of all bets are the same.")
        return
    counts = {
        "setting": changes["setting"].count(),
        "house game": changes["name"].drop_nulls().n_unique(),
        "bet": changes["bet_id"].filter(changes["name"].is_null()).drop_nulls().n_unique(),
    }
    say(f"Differences: {', '.join(counted(count, noun) for noun, count in counts.items() if count)}.")
    raise typer.Exit(1)
