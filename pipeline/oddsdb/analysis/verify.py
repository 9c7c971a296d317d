"""Recomputes played rounds from their seeds."""

import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

import polars as pl

from oddsdb.core.errors import CheckError, OddsError, unknown
from oddsdb.core.game import Game
from oddsdb.core.seeds import ChainRound, SeedDraw
from oddsdb.equipment.schemes import commitment_of, plain_numbers
from oddsdb.intake.values.typed import MAX_NONCE, Number, parse_rtp, parse_whole, shown
from oddsdb.runtime.progress import SILENT, Progress, with_notes
from oddsdb.warehouse.catalog import Stored
from oddsdb.warehouse.plugins.known_games import games_for_reading

MAX_COUNT = 1_000_000
# Some games need hundreds of numbers a round.
_ROUNDS_AT_ONCE = 10_000


def _game(name: str) -> Game:
    """One of ours still verifies where a user's paytable has taken its name."""
    available = games_for_reading(Stored())
    games = (found.game for found in (*available.withheld, *available.games.values()))
    known = {game.name: game for game in games if game.draws or game.chain}
    if (wanted := name.strip().lower().replace("-", "")) not in known:
        raise unknown("game to verify", name, sorted(known))
    return known[wanted]


def _check_commitment(server_seed: str, commitment: str) -> None:
    promised = commitment.strip().lower().removeprefix("0x")
    if not re.fullmatch("[0-9a-f]{64}", promised):
        raise OddsError(f"The commitment {shown(commitment)} is no SHA-256. Give its 64 hexadecimal digits.")
    if (actual := commitment_of(server_seed)) != promised:
        hint = ""
        if commitment_of(server_seed.strip()) == promised:
            hint = " It matches without the spaces around the seed."
        elif commitment_of(server_seed.strip().lower()) == promised:
            hint = " It matches with the seed in lower case."
        elif server_seed.strip().lower() == promised:
            hint = " The seed that you gave is the commitment itself. Rotate the seed to have it revealed."
        raise CheckError(f"The server seed does not match the commitment: its SHA-256 is {actual}.{hint}")


def _note_changed_seed(name: str, seed: str, progress: Progress) -> None:
    """A seed is hashed as text, so a careless copy gives other results."""
    if seed != seed.strip():
        progress.note(f"The {name} has spaces around it. If the game showed none, leave them out.")
    elif re.fullmatch("[0-9A-F]{32,}", seed) and seed.isupper():
        progress.note(f"The {name} is in capitals. Letter case counts, so give it as the game showed it.")


def _draw(game: Game, scheme: str | None, given: Mapping[str, Any]) -> SeedDraw:
    options = {**game.draw_options, **given}
    if missing := [name for name, value in options.items() if value is None]:
        raise OddsError(f"The result of {game.name} depends on --{missing[0]}. Give it.")
    draws = {draw.scheme.name: draw for draw in game.draws(options)} if game.draws else {}
    if scheme and scheme not in draws:
        raise unknown(f"scheme for {game.name}", scheme, draws)
    return draws[scheme or next(iter(draws))]


def _seeded_rounds(draw: SeedDraw, server_seed: str, client_seed: str, nonces: range) -> pl.DataFrame:
    results: list[str] = []
    for start in range(0, len(nonces), _ROUNDS_AT_ONCE):
        seeds = ((server_seed, client_seed, nonce) for nonce in nonces[start : start + _ROUNDS_AT_ONCE])
        results += map(draw.text, plain_numbers(draw.scheme, seeds, draw.count))
    return pl.DataFrame({"nonce": nonces, "result": results, "scheme": draw.scheme.name})


@with_notes
def verify(
    game: str,
    server_seed: str,
    client_seed: str,
    nonce: int | str | None = None,
    *,
    scheme: str | None = None,
    commitment: str | None = None,
    count: int | str = 1,
    progress: Progress = SILENT,
    **options: Number | None,
) -> pl.DataFrame:
    """`nonce`, `result` and `scheme` of `count` rounds. Raises CheckError if the seed is not the committed one.

    The options are `mines`, `rows`, `segments`, `cards`, `difficulty` and `rtp`, each for the game that needs it.
    For a game with a chain of hashes, the seeds are the game's hash and the salt, and the rounds go backwards.
    """
    found, rounds = _game(game), parse_whole(count, "count", 1, MAX_COUNT)
    first = None if nonce is None else parse_whole(nonce, "nonce", 1 if found.chain else 0, MAX_NONCE)
    scheme = scheme and scheme.strip().lower()
    given = {name: value for name, value in options.items() if value is not None}
    if strangers := given.keys() - found.draw_options.keys():
        raise OddsError(f"--{min(strangers)} does not apply to {found.name}. Leave it out.")
    if not server_seed:
        raise OddsError("The server seed is empty. Give the seed that was revealed when you rotated it.")
    if re.search("[\ud800-\udfff]", server_seed + client_seed):
        raise OddsError("A seed is not valid UTF-8 text. Paste it again.")
    if commitment is not None:
        _check_commitment(server_seed, commitment)

    if not found.chain:
        _note_changed_seed("server seed", server_seed, progress)
    _note_changed_seed("salt" if found.chain else "client seed", client_seed, progress)

    if found.chain:
        rtp = parse_rtp({**found.draw_options, **given}["rtp"])
        chain = islice(found.chain(server_seed, client_seed, first, scheme, rtp), rounds)
        schema = dict.fromkeys(ChainRound._fields, str) | {"nonce": int}
        return pl.DataFrame(list(chain), schema, orient="row")
    if first is None:
        raise OddsError(f"A round of {found.name} has a nonce. Give it after the client seed.")
    nonces = range(first, first + rounds)
    frame = _seeded_rounds(_draw(found, scheme, given), server_seed, client_seed, nonces)
    if found.result_column:
        return frame.insert_column(1, frame["result"].cast(float).alias(found.result_column))
    return frame


def verify_limbo(
    server_seed: str,
    client_seed: str,
    nonce: int | str,
    *,
    commitment: str | None = None,
    count: int | str = 1,
    rtp: float | str | Fraction = 0.99,
    scheme: str | None = None,
) -> pl.DataFrame:
    """As `verify("limbo", ...)`, with only the columns `nonce` and `drawn_multiplier`."""
    rounds = verify(
        "limbo", server_seed, client_seed, nonce, scheme=scheme, commitment=commitment, count=count, rtp=rtp
    )
    return rounds.select("nonce", "drawn_multiplier")
