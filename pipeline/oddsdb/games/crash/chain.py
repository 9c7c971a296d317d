"""Crash rounds come from a chain of hashes, which is played backwards: each game's hash gives the one before it."""

import hashlib
import hmac
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from math import floor

from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.seeds import ChainRound
from oddsdb.equipment.targets import multiplier_text
from oddsdb.games.crash.seeds import ROOBET_SALTS, roobet_points, stake_point
from oddsdb.intake.values.typed import shown
from oddsdb.runtime.progress import note

# From bustabit/verifier. The first chain hashes the hex text, and the present one the bytes. The games between
# the two have a signature for their key, which no salt can stand in for.
FIRST_CHAIN_ENDS, SIGNED_GAMES_END = 10_000_000, 12_279_450
FIRST_SALT = "0000000000000000004d6ec16dafe9d8370958664c1dc422f452892264c59526"
SIGNED_SALT = "000000000000000000011f6e135efe67d7463dfe7bb955663ef88b1243b2deea"
PRESENT_SALT = "00000000000000000001e08b7fd44f95e3e950ac65650a8031a6d5e1750e34be"

_SCHEME_OF_SALT = {FIRST_SALT: "bustabit", PRESENT_SALT: "bustabit", **dict.fromkeys(ROOBET_SALTS, "roobet")}
# Each as its operator hashes it.
_SALTS = {salt.removeprefix("0x"): salt for salt in (*_SCHEME_OF_SALT, SIGNED_SALT)}
_DEFAULT_RTP = Fraction(99, 100)
_DOUBTS_NOTED = 5


def _digest(game_hash: str, salt: str) -> int:
    return int.from_bytes(hmac.digest(game_hash.encode(), salt.encode(), "sha256"))


def _stake(game_hash: str, salt: str, rtp: Fraction) -> list[int]:
    return [stake_point(_digest(game_hash, salt), rtp)]


def _roobet(game_hash: str, salt: str, rtp: Fraction) -> list[int]:
    if rtp != _DEFAULT_RTP:
        raise OddsError("Roobet's formula has no setting for the RTP. Leave out --rtp.")
    return roobet_points(_digest(game_hash, salt))


def _bustabit(game_hash: str, salt: str, rtp: Fraction) -> list[int]:
    """In doubles, as the operator computes it."""
    uniform = int(hmac.digest(salt.encode(), bytes.fromhex(game_hash), "sha256").hex()[:13], 16) / 2**52
    return [max(floor(float(100 * rtp) / (1 - uniform)), 100)]


# Each gives a game's crash point in hundredths, and then those under any other rules that are published.
SCHEMES = {"stake": _stake, "bustabit": _bustabit, "roobet": _roobet}


def _note_doubt(game: ChainRound, other: int, is_last: bool) -> None:
    name = f"Game {game.nonce:,}" if game.nonce else f"The game {game.game_hash[:8]}"
    note(
        f"{name} may have shown {multiplier_text(other)} in place of {game.result}, as published rules differ on "
        f"which games crash at once.{' So may about one in nine of the games before it.' * is_last}"
    )


def _bustabit_hashes_bytes(salt: str, number: int | None) -> bool:
    if salt in (FIRST_SALT, PRESENT_SALT):
        return salt == PRESENT_SALT
    if number is None:
        raise OddsError(
            "bustabit has had two kinds of chain. To walk back, give the game's number after the salt."
        )
    return number > SIGNED_GAMES_END


def rounds_back(
    game_hash: str, salt: str, number: int | None, scheme: str | None, rtp: Fraction
) -> Iterator[ChainRound]:
    """This game, and then each one before it, down to game 1 if its `number` is given."""
    salt = _SALTS.get(salt.strip().lower().removeprefix("0x"), salt)
    scheme, doubts = scheme or _SCHEME_OF_SALT.get(salt, "stake"), 0
    if scheme not in SCHEMES:
        raise unknown("scheme for crash", scheme, SCHEMES)
    if not re.fullmatch("[0-9a-f]{64}", game_hash := game_hash.strip().lower().removeprefix("0x")):
        raise OddsError(f"The game hash {shown(game_hash)} is no SHA-256. Give its 64 hexadecimal digits.")
    for back in count() if number is None else range(number):
        nonce = None if number is None else number - back
        has_signed_number = scheme == "bustabit" and FIRST_CHAIN_ENDS < (nonce or 0) <= SIGNED_GAMES_END
        if salt == SIGNED_SALT or has_signed_number:
            raise OddsError(
                f"bustabit's games {FIRST_CHAIN_ENDS + 1:,} to {SIGNED_GAMES_END:,} are keyed by a signature, "
                "and cannot be recomputed here. Use bustabit's own verifier, or keep to the games before or after."
            )
        point, *others = SCHEMES[scheme](game_hash, salt, rtp)
        game = ChainRound(nonce, multiplier_text(point), game_hash, scheme)
        if doubts < _DOUBTS_NOTED and (differing := set(others) - {point}):
            doubts += 1
            _note_doubt(game, differing.pop(), is_last=doubts == _DOUBTS_NOTED)
        yield game
        hashes_bytes = scheme == "bustabit" and _bustabit_hashes_bytes(salt, number)
        hashed = bytes.fromhex(game_hash) if hashes_bytes else game_hash.encode()
        game_hash = hashlib.sha256(hashed).hexdigest()
