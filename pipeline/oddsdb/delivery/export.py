"""Odds sheets: one CSV file for each published relation."""

from collections.abc import Sequence
from pathlib import Path

from oddsdb.delivery.files import writing_into
from oddsdb.paths import DEFAULT_SHEETS, StrPath, user_path
from oddsdb.progress import SILENT, Progress
from oddsdb.warehouse.published import published_relations
from oddsdb.warehouse.reading import reading
from oddsdb.warehouse.sqltext import literal


def export(
    names: Sequence[str] = (),
    *,
    out: StrPath = DEFAULT_SHEETS,
    db: StrPath | None = None,
    all_bets: bool = False,
    progress: Progress = SILENT,
) -> list[Path]:
    """Writes all published relations, or the named ones, into the folder `out`, and returns the files."""
    folder = user_path(out)
    with reading(db) as connection:
        relations = published_relations(connection, names, all_bets)
        with writing_into(folder) as scratch, progress.step("sheets"):
            for relation in relations:
                connection.execute(
                    f"copy ({relation.select()}) to {literal(scratch / f'{relation.name}.csv')}"
                )
    return [folder / f"{relation.name}.csv" for relation in relations]
