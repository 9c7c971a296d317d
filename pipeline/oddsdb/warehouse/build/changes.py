"""What a build has to do, worked out from the settings, the user's folders and the database before anything runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from oddsdb.core.game import Settings
from oddsdb.core.stage import Stage
from oddsdb.intake.values.typed import Number
from oddsdb.risk.house import FEATURED
from oddsdb.warehouse.build.fingerprints import fingerprint_of
from oddsdb.warehouse.build.stage_plan import PlannedStage, Request, make_plan, named_stages
from oddsdb.warehouse.catalog import SqlFile, State, outside_input
from oddsdb.warehouse.models.precedence import project_to_build
from oddsdb.warehouse.models.project import Project
from oddsdb.warehouse.models.sql_files import users_files
from oddsdb.warehouse.plugins.known_games import Lineup, line_up, missing_folders, require_known
from oddsdb.warehouse.settings.file import SettingsFile, has_key, overridden, overrides_of
from oddsdb.warehouse.settings.overrides import Overrides


@dataclass(frozen=True)
class Work:
    state: State
    lineup: Lineup
    plan: list[PlannedStage]
    project: Project
    users_files: list[SqlFile]
    project_id: str
    # Whether the user's folders are here.
    is_in_project: bool
    # Whether the settings that were read today name the featured bets, and not only the database.
    has_todays_featured: bool
    notes: list[str]

    @property
    def built(self) -> tuple[str, ...]:
        return tuple(step.stage.name for step in self.plan if step.must_run)

    @property
    def kept(self) -> tuple[str, ...]:
        return tuple(step.stage.name for step in self.plan if not step.must_run)

    @property
    def stages_with_bets(self) -> list[str]:
        return [step.stage.name for step in self.plan if step.stage.has_bets]

    @property
    def featured(self) -> Sequence[str]:
        """The ids and patterns that the settings add to the featured bets."""
        return [
            pattern for step in self.plan if step.stage is FEATURED for pattern in step.settings["featured"]
        ]

    @property
    def behind_all_bets(self) -> set[str]:
        return {step.stage.name for step in self.plan if step.stage.has_bets or step.stage is FEATURED}

    @cached_property
    def unchanged(self) -> set[str]:
        """The inputs whose tables can stay. The files that another project's models read are elsewhere."""
        elsewhere = {file.project_id for file in self.users_files}
        elsewhere -= {self.project_id} if self.is_in_project else set()
        return {*self.kept, *map(outside_input, elsewhere)}

    @cached_property
    def sql_fingerprint(self) -> str:
        sql = self.project.models, self.project.macros, self.project.checks, self.project.sheets
        terms = self.project.glossary, self.project.users_glossary, self.project.displays
        return fingerprint_of(sql, terms, self.is_in_project and self.project_id)

    @property
    def is_up_to_date(self) -> bool:
        stored = self.state.stored.stages
        return (
            not self.built
            and not self.state.lost
            and stored.keys() == set(self.kept)
            and all(stage.project_fingerprint == self.sql_fingerprint for stage in stored.values())
            and all(owned.outlives(self.unchanged) for owned in self.state.ours.values() if owned.inputs)
        )


def _rtp_takers(lineup: Lineup, named: set[str]) -> list[Stage]:
    """`--rtp` goes to the game that leads it if that is named, and else to every named game that has an rtp."""
    stages = [stage for name, stage in lineup.stages.items() if name in named and has_key(stage, "rtp")]
    return [stage for stage in stages if stage.game and stage.game.takes_rtp_option] or stages


def _with_rtp(
    settings: dict[str, Settings], takers: Sequence[Stage], rtp: Number | Sequence[Number]
) -> Iterator[str]:
    """Puts `--rtp` into the settings, and yields a note if that has no effect."""
    values = [rtp] if isinstance(rtp, str) or not isinstance(rtp, Sequence) else list(rtp)
    if values and not takers:
        yield "--rtp has no effect, since none of the stages that you named has an rtp."
    for stage in takers if values else ():
        is_list = isinstance(settings[stage.name]["rtp"], list | tuple) or len(values) > 1
        changes: Overrides = {(stage.name, "rtp"): values if is_list else values[0]}
        settings[stage.name] = overridden(stage, settings[stage.name], changes, "--rtp")


def _removal_notes(before: Sequence[SqlFile], after: Sequence[SqlFile]) -> Iterator[str]:
    def models(files: Sequence[SqlFile]) -> set[str]:
        paths = (PurePosixPath(file.path.lower()) for file in files if file.kind == "models")
        return {path.stem for path in paths if path.suffix == ".sql"}

    for name in sorted(models(before) - models(after)):
        yield f"Your model {name} is no longer in its folder, and is removed. Views that read it will not work."


def prepare_build(
    file: SettingsFile, names: Sequence[str], rtp: Number | Sequence[Number], force: bool, state: State
) -> Work:
    notes = missing_folders(file, state.stored)
    lineup = line_up(file, state.stored, names or None)
    named = named_stages(names, lineup)

    require_known(file, lineup)
    settings = {name: file.settings_of(stage) for name, stage in lineup.stages.items()}
    notes += _with_rtp(settings, _rtp_takers(lineup, named), rtp)
    # A setting on the command line is meant for this build, so its stage counts as named.
    named |= {name for name, stage in lineup.stages.items() if overrides_of(stage, file.overrides)}
    customised = {name for name, stage in lineup.stages.items() if file.given(stage)}
    plan = make_plan(lineup, Request(named, settings, customised, force), state)

    game_folders = {name: found.path for name, found in lineup.games.items() if found.path}
    files = users_files(file, game_folders, lineup.absent, state.stored.files)
    project = project_to_build(state, files, [found.game.name for found in lineup.withheld])
    notes += [*lineup.notes, *_removal_notes(state.stored.files, files)]
    has_featured = bool(file.given(FEATURED) or overrides_of(FEATURED, file.overrides))
    is_in_project = bool(file.present("models") or game_folders)
    return Work(state, lineup, plan, project, files, file.project_id, is_in_project, has_featured, notes)
