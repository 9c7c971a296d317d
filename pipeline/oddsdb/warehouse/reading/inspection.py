"""Questions about a database: its stages and its health."""

from dataclasses import asdict

import polars as pl

from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, with_notes
from oddsdb.warehouse.catalog import read_inventory
from oddsdb.warehouse.models.checks import CheckResult, run_checks
from oddsdb.warehouse.models.precedence import project_as_built
from oddsdb.warehouse.models.project import load_project
from oddsdb.warehouse.plugins.known_games import games_for_reading
from oddsdb.warehouse.reading.connections import reading, stored_in


def stages(db: StrPath | None = None) -> pl.DataFrame:
    """Every stage, whether the database holds it, and the settings that it was built with."""
    known = games_for_reading(stored_in(db))
    built = known.stored
    summaries = {
        name: f"{stage.summary}. On request: oddsdb build {name}" if stage.on_request else stage.summary
        for name, stage in known.stages.items()
    }
    summaries |= {name: built[name].summary for name in sorted(known.absent)}
    rows = [
        (name, name in built, summary, built[name].settings if name in built else None)
        for name, summary in summaries.items()
    ]
    schema = {"stage": pl.String, "is_built": pl.Boolean, "summary": pl.String, "settings": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


@with_notes
def check(db: StrPath | None = None, *, progress: Progress = SILENT) -> pl.DataFrame:
    """Runs the data checks: one row each, with `passed` and an example of what offends."""
    with reading(db) as connection:
        inventory = read_inventory(connection)
        lost = ", ".join(str(owned.key) for owned in inventory.lost)
        results = [
            CheckResult("no object is dropped or altered", not lost, len(inventory.lost), lost or None)
        ]
        present = inventory.ours.keys() | {owned.key for owned in inventory.lost}
        # If all is as it was built, only an earlier release can have left out a column that a check of ours reads.
        may_lack_columns = () if lost else load_project().checks
        results += run_checks(connection, project_as_built(inventory), present.__contains__, may_lack_columns)
    types = {"offending_rows": pl.Int64, "example": pl.String}
    return pl.DataFrame([asdict(result) for result in results], schema_overrides=types)
