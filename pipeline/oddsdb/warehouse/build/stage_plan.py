"""Decides which stages the new file holds, with which settings, and which of them must run."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.game import Game, Settings
from oddsdb.core.stage import Stage, stage_of
from oddsdb.warehouse.build.fingerprints import code_digest, fingerprint_of
from oddsdb.warehouse.catalog import Name, State
from oddsdb.warehouse.plugins.known_games import Lineup, read_by
from oddsdb.warehouse.settings.file import settings_json, stored_settings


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
class Request:
    """The stages that the user named, every stage's settings as they stand today, and those that the user set."""

    named: set[str]
    settings: Mapping[str, Settings]
    customised: set[str]
    force: bool


def named_stages(names: Sequence[str], lineup: Lineup) -> set[str]:
    """All stages if none is named. A game that is absent or left out may be named, and has its note."""
    excused = {*lineup.absent, *(stage.name for found in lineup.withheld for stage in found.stages)}
    for name in names:
        if name not in lineup.stages and name not in excused:
            raise unknown("stage", name, sorted(lineup.stages))
    return set(names or lineup.stages) & lineup.stages.keys()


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


def _absent(name: str, lineup: Lineup, state: State, damaged: set[str]) -> PlannedStage:
    """A stand-in for a game that is stored, and whose code is elsewhere. It never runs."""
    if name in damaged:
        raise OddsError(
            f"A table of your game {name} was dropped or altered, and its code is not here to make it again. "
            "List its folder under [project] games, or write games = [] there to remove it."
        )
    stored = lineup.stored[name]
    has_bets = Name("raw", f"{name}_bets") in state.ours
    game = Game(
        name=name, summary=stored.summary, bets=(lambda _: ()) if has_bets else None, tables=lambda _: ()
    )
    return PlannedStage(stage_of(game), json.loads(stored.settings), stored.fingerprint)


def make_plan(lineup: Lineup, request: Request, state: State) -> list[PlannedStage]:
    """Named stages take today's settings, as do needed ones that are new or that the user configured.

    Every other stage keeps its stored settings. A stage runs if its fingerprint (code, settings and
    the fingerprints of what it reads) differs from the stored one, or one of its tables is gone.
    """
    stored, damaged = lineup.stored, {owned.stage for owned in state.lost if owned.stage}
    if strangers := sorted(stored.keys() - lineup.stages.keys() - lineup.absent):
        raise OddsError(
            f"The database holds the stage {strangers[0]!r}, which this installation of oddsdb lacks. "
            "Use the installation that built it, or build into another file with --db."
        )
    plan = {name: _absent(name, lineup, state, damaged) for name in sorted(lineup.absent)}
    stages = {name: step.stage for name, step in plan.items()} | dict(lineup.stages)
    wanted = _with_needs(request.named, stages, stored)
    kept = _with_needs(stored, stages, stored)
    held = {name: stage for name, stage in stages.items() if name in wanted | kept}
    code = code_digest()
    for name, stage in held.items():
        if name in lineup.absent:
            continue
        is_todays = name in request.named or name not in stored or name in wanted & request.customised
        settings = request.settings[name] if is_todays else stored_settings(stage, stored[name].settings)
        own_code = lineup.games[name].digest if stage.game else ""
        context = fingerprint_of(name, code, own_code, settings_json(settings))
        fingerprint = fingerprint_of(
            context, sorted(plan[other].fingerprint for other in read_by(stage, held))
        )
        if stage.game and stage.game.locate and not is_todays:
            fingerprint = stored[name].fingerprint
        is_current = name in stored and stored[name].fingerprint == fingerprint and name not in damaged
        is_forced = request.force and name in request.named
        plan[name] = PlannedStage(
            stage, settings, fingerprint, is_forced or not is_current, is_forced, context
        )
    return list(plan.values())
