"""The build: settings, stages, models, checks, swap."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from oddsdb import __version__
from oddsdb.core.stage import Stage
from oddsdb.intake.values.typed import Number, several
from oddsdb.risk.house import HOUSE_GAMES
from oddsdb.runtime.paths import StrPath, database_path
from oddsdb.runtime.progress import SILENT, Progress, with_notes
from oddsdb.warehouse.build.all_games import game_rows, join_all_bets, list_bet_games
from oddsdb.warehouse.build.plan import BuildPlan, plan_build
from oddsdb.warehouse.build.stored_answers import StoredAnswers
from oddsdb.warehouse.build.swap import replacing
from oddsdb.warehouse.catalog import FORMAT_VERSION, Catalog, Inventory, Stored, StoredStage, read_inventory
from oddsdb.warehouse.models import dictionary
from oddsdb.warehouse.models.checks import require_passed, run_checks
from oddsdb.warehouse.models.precedence import displacement_notes
from oddsdb.warehouse.models.runner import drop_changed_games, run_models, try_out_sheets, with_built_macros
from oddsdb.warehouse.settings.file import read_settings, settings_json
from oddsdb.warehouse.settings.overrides import Given, parse_overrides

if TYPE_CHECKING:
    from oddsdb.warehouse.build.loader import Loader


@dataclass(frozen=True)
class BuildResult:
    """Which stages ran and which were kept. `changed` is false if the file was already up to date."""

    path: Path
    built: tuple[str, ...]
    kept: tuple[str, ...]
    changed: bool
    has_bets: bool = True


@with_notes
def build(
    stages: str | Sequence[str] = (),
    *,
    db: StrPath | None = None,
    rtp: Number | Sequence[Number] = (),
    config: StrPath | None = None,
    force: bool = False,
    overrides: Given = (),
    progress: Progress = SILENT,
) -> BuildResult:
    """Builds all stages, or the named ones with what they need. `overrides` is the command's `--set`.

    The database is replaced only after every check has passed, and keeps whatever a user added to it.
    """
    path, file = database_path(db), read_settings(config, parse_overrides(overrides))
    names = [name.strip().lower() for name in several(stages)]
    plan_for = partial(plan_build, file, names, rtp, force)
    # A first build finds the mistakes in its settings before it makes any folder.
    first = None if path.exists() else plan_for(Inventory())
    with replacing(path, progress) as replacement:
        old = replacement.old
        plan = plan_for(read_inventory(old)) if old else first or plan_for(Inventory())
        for note in plan.notes:
            progress.note(note)
        changed, present = not plan.is_up_to_date, plan.old.ours
        if changed:
            catalog = Catalog(replacement.stage(), plan.old)
            _clear_what_changed(catalog, plan)
            _run_stages(catalog, plan, old, progress)
            with progress.step("models"):
                _run_models(catalog, plan)
            with progress.step("checks"):
                require_passed(run_checks(catalog.connection, plan.project, catalog.ours.__contains__))
            replacement.commit()
            present = catalog.ours
    for note in displacement_notes(plan.project, present):
        progress.note(note)
    return BuildResult(path, plan.built, plan.kept, changed, has_bets=bool(plan.stages_with_bets))


def _clear_what_changed(catalog: Catalog, plan: BuildPlan) -> None:
    catalog.drop(owned for owned in catalog.ours.values() if not owned.outlives(plan.unchanged))
    drop_changed_games(catalog, [row.game for row in plan.old.stored.games if row.stage in plan.kept])
    # Without a checkpoint the space of the old rows is not reused, and the file doubles.
    catalog.connection.execute("checkpoint")


def _with_its_inputs(stage: Stage, loader: "Loader", plan: BuildPlan) -> Stage:
    """Readies the bets of all games for a stage that reads them."""
    if stage.reads_bets:
        loader.wait()
    if stage is HOUSE_GAMES:
        from oddsdb.warehouse.build.house_bets import house_items

        items = house_items(loader.catalog, plan, _stored(loader.catalog, plan))
        return replace(stage, run=lambda _: items)
    if stage.reads_bets:
        join_all_bets(loader.catalog, plan)
    return stage


def _run_stages(
    catalog: Catalog, plan: BuildPlan, old: duckdb.DuckDBPyConnection | None, progress: Progress
) -> None:
    # It imports Polars, which a build with nothing to do can spare.
    from oddsdb.warehouse.build.loader import Loader, run_stage

    with Loader(catalog) as loader:
        for name in plan.built:
            step = plan.steps[name]
            with progress.step(name):
                stage = _with_its_inputs(step.stage, loader, plan)
                answers = StoredAnswers(name, step.context)
                if old and answers.table in plan.old.ours and not step.is_forced:
                    answers.read_from(old)
                run_stage(loader, stage, step.settings, answers)
        with progress.step("storing"):
            loader.wait()
    join_all_bets(catalog, plan)


def _stored(catalog: Catalog, plan: BuildPlan) -> Stored:
    """What the new file holds, once its games have run."""
    made_by = FORMAT_VERSION, __version__, duckdb.__version__, plan.sql_fingerprint
    stages = {
        name: StoredStage(name, step.stage.summary, settings_json(step.settings), step.fingerprint, *made_by)
        for name, step in plan.steps.items()
    }
    return Stored(stages, game_rows(catalog, plan), plan.users_files)


def _run_models(catalog: Catalog, plan: BuildPlan) -> None:
    stored = _stored(catalog, plan)
    fingerprints = {name: step.fingerprint for name, step in plan.steps.items()}
    catalog.connection.begin()
    catalog.record(stored)
    list_bet_games(catalog)
    dictionary.create_tables(catalog)
    of_games = {name: fingerprints[name] for name in plan.stages_with_bets}
    project = with_built_macros(plan.project, catalog.connection, of_games)
    run_models(catalog, project, fingerprints, of_games.keys())
    try_out_sheets(catalog, plan.project)
    dictionary.describe_published(catalog, project, {game.game: game.game_label for game in stored.games})
    catalog.record_objects()
    catalog.connection.commit()
