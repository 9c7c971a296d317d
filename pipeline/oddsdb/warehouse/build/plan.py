"""What a build has to do, worked out from the settings, the user's folders and the database before anything runs."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.game import Game, Settings
from oddsdb.core.house_games import is_file
from oddsdb.core.stage import Stage, stage_of
from oddsdb.intake.values.house_entries import house_games
from oddsdb.intake.values.typed import Number, several
from oddsdb.risk.house import HOUSE, HOUSE_GAMES
from oddsdb.warehouse.catalog import EACH_GAME, Inventory, Name, SqlFile, outside_input
from oddsdb.warehouse.fingerprints import code_digest, fingerprint_of
from oddsdb.warehouse.models.precedence import with_users_sql
from oddsdb.warehouse.models.project import Project, load_project
from oddsdb.warehouse.models.sql_files import users_files
from oddsdb.warehouse.plugins.known_games import (
    KnownGames,
    known_games,
    missing_folders,
    read_by,
    require_known,
)
from oddsdb.warehouse.settings.file import (
    SettingsFile,
    overridden,
    overrides_of,
    settings_json,
    stored_settings,
)
from oddsdb.warehouse.settings.overrides import Overrides


@dataclass(frozen=True)
class PlannedStage:
    stage: Stage
    settings: Settings
    fingerprint: str
    must_run: bool = False
    is_forced: bool = False
    # A digest of the code and the stage's own settings, without what it reads.
    context: str = ""


@dataclass(frozen=True)
class BuildPlan:
    file: SettingsFile
    old: Inventory
    known: KnownGames
    # Every stage of the new file by name, each after the stages that it reads.
    steps: Mapping[str, PlannedStage]
    project: Project
    users_files: list[SqlFile]
    notes: list[str]

    @property
    def built(self) -> tuple[str, ...]:
        return tuple(name for name, step in self.steps.items() if step.must_run)

    @property
    def kept(self) -> tuple[str, ...]:
        return tuple(name for name, step in self.steps.items() if not step.must_run)

    @property
    def stages_with_bets(self) -> list[str]:
        return [name for name, step in self.steps.items() if step.stage.has_bets]

    @property
    def _is_in_project(self) -> bool:
        """Whether the user's folders are here."""
        return bool(self.file.present("models")) or any(found.path for found in self.known.games.values())

    @cached_property
    def unchanged(self) -> set[str]:
        """The inputs whose tables can stay. The files that another project's models read are elsewhere."""
        elsewhere = {file.project_id for file in self.users_files}
        if self._is_in_project:
            elsewhere.discard(self.file.project_id)
        return {*self.kept, EACH_GAME, *map(outside_input, elsewhere)}

    @cached_property
    def sql_fingerprint(self) -> str:
        sql = self.project.models, self.project.macros, self.project.checks, self.project.sheets
        terms = self.project.glossary, self.project.users_glossary, self.project.displays
        return fingerprint_of(sql, terms, self._is_in_project and self.file.project_id)

    @property
    def is_up_to_date(self) -> bool:
        stored = self.old.stored.stages
        return (
            not self.built
            and not self.old.lost
            and stored.keys() == self.steps.keys()
            and all(stage.project_fingerprint == self.sql_fingerprint for stage in stored.values())
            and all(owned.outlives(self.unchanged) for owned in self.old.ours.values() if owned.inputs)
        )


def _named_stages(names: Sequence[str], known: KnownGames, requested: Sequence[str]) -> set[str]:
    """If none is named: all but the stages on request that are neither `requested` by the settings nor built.

    A game that is absent or left out may be named, and has its note.
    """
    excused = {*known.absent, *(stage.name for found in known.withheld for stage in found.stages)}
    for name in (*names, *requested):
        if name not in known.stages and name not in excused:
            raise unknown("stage", name, sorted(known.stages))
    usual = [name for name, stage in known.stages.items() if not stage.on_request or name in known.stored]
    named = set(names or (*usual, *requested)) & known.stages.keys()
    return named | {HOUSE_GAMES.name} if HOUSE.name in named else named


def _with_rtp(settings: dict[str, Settings], named: Sequence[Stage], rtp: Sequence[Number]) -> bool:
    """Gives `--rtp` to the game that leads it if that is named, else to every named game that has an rtp, if any."""
    with_rtp = [stage for stage in named if "rtp" in settings[stage.name]]
    for stage in [stage for stage in with_rtp if stage.game and stage.game.takes_rtp_option] or with_rtp:
        is_list = isinstance(settings[stage.name]["rtp"], list | tuple) or len(rtp) > 1
        changes: Overrides = {(stage.name, "rtp"): rtp if is_list else rtp[0]}
        settings[stage.name] = overridden(stage, settings[stage.name], changes, "--rtp")
    return bool(with_rtp)


def _with_needs(wanted: Collection[str], stages: Mapping[str, Stage], stored: Collection[str]) -> set[str]:
    wanted = set(wanted)
    games = {name for name, stage in stages.items() if stage.has_bets}
    if any(stages[name].reads_bets for name in wanted) and not games & {*wanted, *stored}:
        wanted |= games
    if wanted & games:
        wanted |= {name for name, stage in stages.items() if stage.comes_with_bets}
    for name in reversed(list(stages)):
        if name in wanted:
            wanted.update(stages[name].needs)
    return wanted


def _games_behind(house: Settings, known: KnownGames, todays: Mapping[str, Settings]) -> set[str]:
    """The stages of the games that the house offers. Of a large one, only the house's bets are built."""
    bets = [bet for game in house_games(house["games"]).values() for bet in game.bets]
    prefixes = {bet.strip(" /").partition("/")[0].lower() for bet in bets if not is_file(bet)}
    return {
        name
        for name, found in known.games.items()
        if bets and found.game.bets and not found.game.is_large
        if found.is_users
        or prefixes & found.game.owned_prefixes(todays[name])
        or (found.game.locate and any(map(is_file, bets)))
    }


def _absent(name: str, known: KnownGames, old: Inventory, damaged: set[str]) -> PlannedStage:
    """A stand-in for a game that is stored, and whose code is elsewhere. It never runs."""
    if name in damaged:
        raise OddsError(
            f"A table of your game {name} was dropped or altered, and its code is not here to make it again. "
            "List its folder under [project] games, or write games = [] there to remove it."
        )
    stored = known.stored[name]
    has_bets = Name("raw", f"{name}_bets") in old.ours
    game = Game(
        name=name, summary=stored.summary, bets=(lambda _: ()) if has_bets else None, tables=lambda _: ()
    )
    return PlannedStage(stage_of(game), json.loads(stored.settings), stored.fingerprint)


def _steps(
    file: SettingsFile,
    known: KnownGames,
    old: Inventory,
    named: set[str],
    todays: Mapping[str, Settings],
    force: bool,
) -> dict[str, PlannedStage]:
    """Named stages take today's settings, as do needed ones that are new or that the user configured.

    Every other stage keeps its stored settings. A stage runs if its fingerprint (code, settings and
    the fingerprints of what it reads) differs from the stored one, or one of its tables is gone.
    """
    stored, damaged = known.stored, {owned.stage for owned in old.lost if owned.stage}
    if strangers := sorted(stored.keys() - known.stages.keys() - known.absent):
        raise OddsError(
            f"The database holds the stage {strangers[0]!r}, which this installation of oddsdb lacks. "
            "Use the installation that built it, or build into another file with --db."
        )
    steps = {name: _absent(name, known, old, damaged) for name in sorted(known.absent)}
    stages = {name: step.stage for name, step in steps.items()} | dict(known.stages)
    is_house_renewed = HOUSE_GAMES.name in named or HOUSE_GAMES.name not in stored or file.given(HOUSE_GAMES)
    if is_house_renewed and not any(todays[HOUSE_GAMES.name].values()):
        del stages[HOUSE_GAMES.name]
    wanted = _with_needs(named & stages.keys(), stages, stored)
    if is_house_renewed and HOUSE_GAMES.name in wanted:
        wanted |= _with_needs(_games_behind(todays[HOUSE_GAMES.name], known, todays), stages, stored)
    kept = _with_needs(stored.keys() & stages.keys(), stages, stored)
    if HOUSE_GAMES.name not in stored:
        kept.discard(HOUSE_GAMES.name)
    held = {name: stage for name, stage in stages.items() if name in wanted | kept}
    code = code_digest()
    for name, stage in held.items():
        if name in known.absent:
            continue
        is_todays = name in named or name not in stored or (name in wanted and file.given(stage))
        settings = todays[name] if is_todays else stored_settings(stage, stored)
        own_code = known.games[name].digest if stage.game else ""
        context = fingerprint_of(name, code, own_code, settings_json(settings))
        fingerprint = fingerprint_of(
            context, sorted(steps[other].fingerprint for other in read_by(stage, held))
        )
        if stage.game and stage.game.locate and not is_todays:
            # It reads the user's files, which may be gone.
            fingerprint = stored[name].fingerprint
        is_current = name in stored and stored[name].fingerprint == fingerprint and name not in damaged
        is_forced = force and name in named
        steps[name] = PlannedStage(
            stage, settings, fingerprint, is_forced or not is_current, is_forced, context
        )
    return steps


def _model_names(files: Sequence[SqlFile]) -> set[str]:
    return {file.stem for file in files if file.kind == "models" and file.is_sql}


def plan_build(
    file: SettingsFile, names: Sequence[str], rtp: Number | Sequence[Number], force: bool, old: Inventory
) -> BuildPlan:
    notes = missing_folders(file, old.stored)
    known = known_games(file, old.stored, names or None)
    named = _named_stages(names, known, file.stages)

    require_known(file, known)
    settings = {name: file.settings_of(stage) for name, stage in known.stages.items()}
    stages = [stage for name, stage in known.stages.items() if name in named]
    if (rtps := several(rtp)) and not _with_rtp(settings, stages, rtps):
        notes.append("--rtp has no effect, since none of the stages that you named has an rtp.")
    # A setting on the command line is meant for this build, so its stage counts as named.
    named |= {name for name, stage in known.stages.items() if overrides_of(stage, file.overrides)}
    steps = _steps(file, known, old, named, settings, force)

    game_folders = {name: found.path for name, found in known.games.items() if found.path}
    files = users_files(file, game_folders, known.absent, old.stored.files)
    ours = load_project(without=[found.game.name for found in known.withheld])
    notes += known.notes
    notes += [
        f"Your model {name} is no longer in its folder, and is removed. Views that read it will not work."
        for name in sorted(_model_names(old.stored.files) - _model_names(files))
    ]
    return BuildPlan(file, old, known, steps, with_users_sql(ours, files, old.theirs), files, notes)
