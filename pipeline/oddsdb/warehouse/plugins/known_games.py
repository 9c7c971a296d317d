"""Decides which games count, of ours, the user's and those that a database holds. A user's name always wins."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter

from oddsdb import risk
from oddsdb.core.errors import OddsError
from oddsdb.core.stage import Stage, stage_of
from oddsdb.warehouse.catalog import Stored, StoredStage
from oddsdb.warehouse.plugins.discovery import Found, our_games, their_code
from oddsdb.warehouse.plugins.user_schemes import with_schemes
from oddsdb.warehouse.settings.file import LOCAL_FILE, SettingsFile, read_settings, stored_settings
from oddsdb.warehouse.settings.overrides import Overrides


@dataclass(frozen=True)
class KnownGames:
    games: Mapping[str, Found]
    # Every stage by name, each after the stages that it reads.
    stages: Mapping[str, Stage]
    # The stored stages that still count.
    stored: Mapping[str, StoredStage]
    # A user's stored games whose code is not on this machine. They stay as they were built.
    absent: Set[str]
    # Those that the user has deleted from their folder since the last build.
    deleted: Set[str]
    # Our games that are left out, since a user's game has their name or their ids.
    withheld: Sequence[Found]
    notes: Sequence[str]


def read_by(stage: Stage, stages: Mapping[str, Stage]) -> list[str]:
    """The stages among `stages` whose output `stage` reads."""
    with_bets = [name for name, other in stages.items() if other.has_bets and other is not stage]
    return [*stage.needs, *(with_bets if stage.reads_bets else ())]


def _in_order(listed: Sequence[Stage]) -> dict[str, Stage]:
    stages = {stage.name: stage for stage in sorted(listed, key=lambda s: not (s.game and s.game.is_large))}
    if len(stages) < len(listed):
        raise ValueError("Two of oddsdb's stages have one name.")
    graph = {name: read_by(stage, stages) for name, stage in stages.items()}
    return {name: stages[name] for name in TopologicalSorter(graph).static_order()}


def _users_names(
    games: Sequence[Found], file: SettingsFile, stored: Stored, renewed: Collection[str] | None
) -> set[str]:
    """The names and id prefixes of a user's games, whether written in Python or read from files.

    Files count with the ids that they have today, and with those in the database if it keeps them.
    """
    names: set[str] = set()
    for found in games:
        game, stage = found.game, stage_of(found.game)
        if found.is_users:
            names |= game.owned_prefixes(file.settings_of(stage))
        elif game.locate:
            prefixes = game.owned_prefixes(file.settings_of(stage))
            if game.name in stored.stages and renewed is not None and game.name not in renewed:
                prefixes |= game.owned_prefixes(stored_settings(stage, stored.stages))
            names |= prefixes - {game.name}
    return names


def _names_of(found: Found) -> set[str]:
    declared = () if callable(found.game.prefixes) else found.game.prefixes
    return {found.game.name, *declared}


def _in_the_way(games: Iterable[Found], users_stages: Collection[str]) -> set[str]:
    """Our games' further stages that have the name of a user's game, and those that need one of them."""
    names: set[str] = set()
    for stage in (stage for found in games for stage in found.stages[1:]):
        if stage.name in users_stages or names.intersection(stage.needs):
            names.add(stage.name)
    return names


def _not_found(theirs: Sequence[Found], file: SettingsFile, stored: Stored) -> tuple[set[str], set[str]]:
    """A user's stored games whose code is not here: those that they deleted, and those that are elsewhere."""
    here = {found.game.name for found in theirs}
    rows = [row for row in stored.games if row.is_users_code and row.stage not in here]
    deleted = {
        row.stage for row in rows if row.origin == "folder" and file.has_deleted("games", row.project_id)
    }
    return deleted, {row.stage for row in rows} - deleted


def known_games(file: SettingsFile, stored: Stored, renewed: Collection[str] | None = ()) -> KnownGames:
    """`renewed` names the stages that are about to take today's settings. None stands for all."""
    ours, (theirs, schemes) = our_games(), their_code(file.present("games"))
    extended = with_schemes((found.game for found in ours), schemes)
    ours = [replace(found, game=extended.get(found.game.name, found.game)) for found in ours]
    deleted, absent = _not_found(theirs, file, stored)
    users_rows = [row for row in stored.games if row.is_users_code and row.stage not in deleted]
    taken = _users_names([*ours, *theirs], file, stored, renewed) | {row.game for row in users_rows}

    withheld = [found for found in ours if _names_of(found) & taken]
    games = {found.game.name: found for found in [*ours, *theirs] if found not in withheld}
    left_out = _in_the_way(games.values(), {*absent, *(found.game.name for found in theirs)})
    of_games = [stage for found in games.values() for stage in found.stages]
    of_games = [stage for stage in of_games if stage.game or stage.name not in left_out]
    stages = _in_order([*of_games, *risk.STAGES])

    # What the file holds under a withheld name is ours and goes, unless the user's game has been built there.
    displaced = {stage.name for found in withheld for stage in found.stages} | left_out
    displaced -= {row.stage for row in users_rows}
    still_stored = {name: stage for name, stage in stored.stages.items() if name not in deleted | displaced}
    notes = [
        f"Your game {name} is no longer in its folder, and is removed from the database." for name in deleted
    ]
    notes += [f"Your game {name} is kept as it was built, since its code is not here." for name in absent]
    notes += [
        f"Your game {min(_names_of(found) & taken)} keeps its name and its ids, so oddsdb's own "
        f"{found.game.name} is left out. To get ours, give yours another name and build again."
        for found in withheld
    ]
    notes += [
        f"oddsdb's stage {name} is left out, since a game of yours has that name or the name of one that it needs. "
        "To get it, give yours another name and build again."
        for name in left_out
    ]
    return KnownGames(games, stages, still_stored, absent, deleted, withheld, sorted(notes))


def games_for_reading(stored: Stored, overrides: Overrides | None = None) -> KnownGames:
    """For commands that build nothing. A mistake in the settings stops only those that need a setting."""
    file = SettingsFile(LOCAL_FILE, {}, {})
    try:
        file = read_settings(overrides=overrides)
        return known_games(file, stored)
    except OddsError:
        return known_games(SettingsFile(file.path, {}, file.folders), stored)


def require_known(file: SettingsFile, known: KnownGames) -> None:
    """Refuses settings that nothing reads. Those of a game that is absent, just deleted or left out may stay."""
    spared = {*known.absent, *known.deleted, *(found.game.name for found in known.withheld)}
    file.require_known(known.stages.values(), spared)


def missing_folders(file: SettingsFile, stored: Stored) -> list[str]:
    """A note for each. It is a mistake instead, unless the database has a project's parts to fall back on."""
    has_project = stored.files or any(game.origin == "folder" for game in stored.games)
    notes = []
    for kind, folders in file.folders.items():
        for folder in (folder for folder in folders if not folder.is_dir()):
            if not has_project:
                raise OddsError(
                    f"{file.path}: [project] {kind}: There is no folder {folder}. Correct or remove it."
                )
            notes.append(f"There is no folder {folder} here. Any {kind} of yours in the database are kept.")
    return notes
