"""The build: settings, stages, models, checks, swap."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb

from oddsdb import __version__
from oddsdb.intake.values.typed import Number
from oddsdb.runtime.paths import StrPath, database_path
from oddsdb.runtime.progress import SILENT, Progress, with_notes
from oddsdb.warehouse.build.changes import Work, prepare_build
from oddsdb.warehouse.build.game_rows import game_rows, list_bet_games
from oddsdb.warehouse.build.stage_plan import PlannedStage
from oddsdb.warehouse.build.stored_answers import Memo, memo_table, read_memo
from oddsdb.warehouse.build.swap import Replacement, replacing
from oddsdb.warehouse.catalog import (
    FORMAT_VERSION,
    Catalog,
    Name,
    State,
    Stored,
    StoredStage,
    read_state,
)
from oddsdb.warehouse.models import dictionary
from oddsdb.warehouse.models.built_macros import with_built_macros
from oddsdb.warehouse.models.checks import require_passed, run_checks
from oddsdb.warehouse.models.precedence import displacement_notes
from oddsdb.warehouse.models.runner import run_models, try_out_sheets
from oddsdb.warehouse.settings.file import read_settings, settings_json
from oddsdb.warehouse.settings.overrides import Given, parse_overrides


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
    names = [name.strip().lower() for name in ([stages] if isinstance(stages, str) else stages)]
    prepare = partial(prepare_build, file, names, rtp, force)
    # A first build finds the mistakes in its settings before it makes any folder.
    first = None if path.exists() else prepare(State())
    with replacing(path, progress) as replacement:
        work = prepare(read_state(replacement.old)) if replacement.old else first or prepare(State())
        for note in work.notes:
            progress.note(note)
        changed, present = not work.is_up_to_date, work.state.ours
        if changed:
            catalog = Catalog(replacement.stage(), work.state)
            _run_stages(catalog, work, replacement, progress)
            with progress.step("models"):
                _run_models(catalog, work, progress)
            with progress.step("checks"):
                results = run_checks(catalog.connection, work.project, catalog.ours.__contains__)
                require_passed(results, "The database was not changed.")
            replacement.commit()
            present = catalog.ours
    for note in displacement_notes(work.project, present):
        progress.note(note)
    return BuildResult(path, work.built, work.kept, changed, has_bets=bool(work.stages_with_bets))


def _memo(step: PlannedStage, replacement: Replacement, state: State) -> Memo:
    def earlier() -> dict[str, bytes]:
        is_stored = Name("raw", memo_table(step.stage.name)) in state.ours
        old = replacement.old
        return read_memo(old, step.stage.name) if old and is_stored and not step.is_forced else {}

    return Memo(step.context, earlier)


def _run_stages(catalog: Catalog, work: Work, replacement: Replacement, progress: Progress) -> None:
    from oddsdb.warehouse.build.featured_bets import added_ids
    from oddsdb.warehouse.build.loader import Loader, run_stage
    from oddsdb.warehouse.stored_bets import join_games

    def join_all_bets() -> None:
        if not catalog.has("raw", "bets"):
            join_games(catalog, work.stages_with_bets, added_ids(catalog, work))

    catalog.drop(owned for owned in catalog.ours.values() if not owned.outlives(work.unchanged))
    # Without a checkpoint the dropped tables' space is not reused, and the file doubles.
    catalog.connection.execute("checkpoint")
    with Loader(catalog) as loader:
        for step in (step for step in work.plan if step.must_run):
            with progress.step(step.stage.name):
                if step.stage.reads_bets:
                    loader.wait()
                    join_all_bets()
                run_stage(loader, step.stage, step.settings, _memo(step, replacement, work.state), progress)
        with progress.step("storing"):
            loader.wait()
    join_all_bets()


def _run_models(catalog: Catalog, work: Work, progress: Progress) -> None:
    games = game_rows(catalog, work.plan, work.lineup, work.state.stored, work.project_id)
    stages = {step.stage.name: _stored(step, work.sql_fingerprint) for step in work.plan}
    fingerprints = {name: stage.fingerprint for name, stage in stages.items()}
    catalog.connection.begin()
    catalog.record(Stored(stages, games, work.users_files))
    list_bet_games(catalog)
    dictionary.create_tables(catalog)
    of_games = {name: fingerprints[name] for name in work.stages_with_bets}
    project = with_built_macros(work.project, catalog.connection, of_games)
    run_models(catalog, project, fingerprints, work.behind_all_bets, progress)
    try_out_sheets(catalog, work.project)
    dictionary.describe_published(catalog, project, {game.game: game.game_label for game in games})
    catalog.record_objects()
    catalog.connection.commit()


def _stored(step: PlannedStage, sql_fingerprint: str) -> StoredStage:
    return StoredStage(
        step.stage.name,
        step.stage.summary,
        settings_json(step.settings),
        step.fingerprint,
        FORMAT_VERSION,
        __version__,
        duckdb.__version__,
        sql_fingerprint,
    )
