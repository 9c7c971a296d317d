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
from oddsdb.intake.values.typed import shown

# From bustabit/verifier. The first chain hashes the hex text, and the present one the bytes. The games between
# the two have a signature for their key, which no salt can stand in for.
FIRST_CHAIN_ENDS, SIGNED_GAMES_END = 10_000_000, 12_279_450
FIRST_SALT = "0000000000000000004d6ec16dafe9d8370958664c1dc422f452892264c59526"
SIGNED_SALT = "000000000000000000011f6e135efe67d7463dfe7bb955663ef88b1243b2deea"
PRESENT_SALT = "00000000000000000001e08b7fd44f95e3e950ac65650a8031a6d5e1750e34be"


def _stake(game_hash: str, salt: str, rtp: Fraction) -> int:
    number = int.from_bytes(hmac.digest(game_hash.encode(), salt.encode(), "sha256")[:4])
    return max(floor(100 * rtp * 2**32 / (number + 1)), 100)


def _bustabit(game_hash: str, salt: str, rtp: Fraction) -> int:
    """In doubles, as the operator computes it."""
    uniform = int(hmac.digest(salt.encode(), bytes.fromhex(game_hash), "sha256").hex()[:13], 16) / 2**52
    return max(floor(float(100 * rtp) / (1 - uniform)), 100)


# Each gives a game's crash point in hundredths. The first is the default.
SCHEMES = {"stake": _stake, "bustabit": _bustabit}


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
    if (plain := salt.strip().lower().removeprefix("0x")) in (FIRST_SALT, SIGNED_SALT, PRESENT_SALT):
        salt = plain
    scheme = scheme or ("bustabit" if salt in (FIRST_SALT, PRESENT_SALT) else "stake")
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
        yield ChainRound(nonce, multiplier_text(SCHEMES[scheme](game_hash, salt, rtp)), game_hash, scheme)
        hashes_bytes = scheme == "bustabit" and _bustabit_hashes_bytes(salt, number)
        game_hash = hashlib.sha256(
            bytes.fromhex(game_hash) if hashes_bytes else game_hash.encode()
        ).hexdigest()
