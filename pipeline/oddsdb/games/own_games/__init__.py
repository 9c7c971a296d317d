"""The user's own games: the paytables and slots whose files the settings list."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from oddsdb.core.bets import Bet
from oddsdb.core.errors import OddsError, at
from oddsdb.core.game import Game, Note, Offer, Player, Settings, on_first_round
from oddsdb.core.jackpots import meter_note
from oddsdb.games.own_games.files import game_name, is_slot, read_game, slot_file_player
from oddsdb.intake.toml_file import named_path, plain_keys
from oddsdb.intake.values.typed import several, shown
from oddsdb.paytables.options import Options, no_jackpot_in, parse_options

MAX_FILES, MAX_BETS = 100, 2_000
# No file that we read is larger.
_HASHED_BYTES = 2**28
# A file's entry is its options, and these.
_OWN_KEYS = ("file", "sha256")
_OPTIONS_AS_KEYS = (
    "In the settings an option is a key of the file's entry under [own_games]: --rest-loses is "
    'files = [{ file = "FILE", rest_loses = true }].'
)


def _options(entry: Settings) -> Options:
    return parse_options({key: value for key, value in entry.items() if key not in _OWN_KEYS})


def _parse_entry(value: Any) -> dict[str, Any]:
    entry = plain_keys(value, "An entry") if isinstance(value, dict) else {"file": value}
    if not isinstance(entry.get("file"), str) or not entry["file"].strip():
        raise OddsError(f'{shown(value)} names no file. Write "wheel.csv" or {{ file = "wheel.csv", ... }}.')
    if min(entry["file"]) < " ":
        raise OddsError(f"{entry['file']!r} has lost a backslash. Write a Windows path in single quotes.")
    with at(entry["file"]):
        options = {key: value for key, value in asdict(_options(entry)).items() if value and key != "played"}
    return {key: entry[key] for key in _OWN_KEYS if key in entry} | options


def _parse_files(value: Any) -> list[dict[str, Any]]:
    if len(entries := several(value)) > MAX_FILES:
        raise OddsError(f"The list has {len(entries):,} files, and the limit is {MAX_FILES}.")
    return list(map(_parse_entry, entries))


def _digest(path: Path) -> str | None:
    """None if the file cannot be read, which is an error only once the stage runs."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.sha256(file.read(_HASHED_BYTES)).hexdigest()
    return None


def _digests(path: Path) -> str | None:
    """Those of a slot's strip files follow its own."""
    if (digest := _digest(path)) and is_slot(path):
        from oddsdb.slots.file.strip_files import files_of

        return " ".join([digest, *(str(_digest(strips)) for strips in files_of(path))])
    return digest


def _locate(settings: Settings, folder: Path) -> Settings:
    located = ((entry, named_path(entry["file"], folder)) for entry in settings["files"])
    return {"files": [entry | {"file": path.as_posix(), "sha256": _digests(path)} for entry, path in located]}


def _games(settings: Settings) -> dict[str, Settings]:
    games: dict[str, Settings] = {}
    for entry in settings["files"]:
        name = game_name(Path(entry["file"]), _options(entry))
        if (first := games.setdefault(name, entry)) is not entry:
            raise OddsError(
                f'{first["file"]} and {entry["file"]} would both be the game {name!r}. Give one game = "another_name".'
            )
    return games


def bets(settings: Settings) -> Iterator[Bet | Note]:
    count = 0
    for name, entry in _games(settings).items():
        try:
            game = read_game(Path(entry["file"]), name, _options(entry))
        except OddsError as error:
            if is_slot(Path(entry["file"])):
                raise
            raise OddsError(f"{error} {_OPTIONS_AS_KEYS}") from error
        if (count := count + len(game.bets)) > MAX_BETS:
            raise OddsError(f"The files in [own_games] hold more than the limit of {MAX_BETS:,} bets.")
        yield from map(Note, game.notes)
        if jackpot := next((bet.jackpot for bet in game.bets if bet.jackpot), None):
            yield Note(meter_note(name, jackpot.amount, jackpot.stake))
        elif entry.get("jackpot"):
            raise OddsError(no_jackpot_in(entry["file"]))
        yield from game.bets


def _slot_player(entry: Settings, wager: str) -> Player:
    path = Path(entry["file"])
    if not path.exists() and not path.is_absolute():
        raise OddsError(f"There is no {path} in this folder. Run the command where you ran the build.")
    if _digests(path) != entry.get("sha256"):
        raise OddsError(f"{path} has changed or gone since the build. Run `oddsdb build own_games`.")
    return slot_file_player(path, wager)


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    """The odds are the listed ones, which outlast their file. Only a slot has rules to play."""
    game, _, wager = bet_id.lower().partition("/")
    if not (entry := _games(settings).get(game)):
        return None
    play = on_first_round(lambda: _slot_player(entry, wager))
    return Offer(play=play if is_slot(Path(entry["file"])) else None)


GAME = Game(
    name="own_games",
    summary="Your own paytables and slots, from the files in the settings",
    bets=bets,
    read_id=read_id,
    prefixes=_games,
    parsers={"files": _parse_files},
    locate=_locate,
)
