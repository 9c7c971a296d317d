"""Where one game crashes, in hundredths. Its hash stands for the server seed, and the salt for the client's."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from math import floor

from oddsdb.core.arrays import Doubles
from oddsdb.core.seeds import Numbers, Replay, Scheme, SeedDraw
from oddsdb.equipment.targets import multiplier_text

# The hashes of Bitcoin's block 610,546 and of Ethereum's 17,985,520. The 0x is hashed too.
ROOBET_SALTS = (
    "0000000000000000000fa3b65e43e4240d71762a5bf397d5304b2596d116859c",
    "0xd2867566759e9158bda9bf93b343bbd9aa02ce1e0c5bc2b37a2d70d391b04f14",
)
# A game whose digest is a multiple of the divisor crashes at once. All three are published for the first salt, with
# no dates. The first is that of Roobet's own script, and of the live games that we have.
ROOBET_DIVISORS = (25, 20, 33)

STAKE = Scheme("stake", "{client}")
# Other operators share all of this scheme but the divisor, so it is only looked for under Roobet's salts.
ROOBET = Scheme("roobet", "{client}", salts=ROOBET_SALTS)
_WORDS = 8


def stake_point(digest: int, rtp: Fraction) -> int:
    first_word = digest >> 224
    return max(100 * rtp.numerator * 2**32 // (rtp.denominator * (first_word + 1)), 100)


def roobet_points(digest: int) -> list[int]:
    """Under each divisor. In doubles, as the operator computes it."""
    drawn, possible = float(digest >> 204), 2.0**52
    point = floor((100 * possible - drawn) / (possible - drawn))
    return [point if digest % divisor else 100 for divisor in ROOBET_DIVISORS]


def _digests(numbers: Numbers) -> list[int]:
    """Each row's numbers are the first 32-bit words of a digest."""
    words = (numbers * 2**32).astype(">u4")
    return [int.from_bytes(row.tobytes().ljust(4 * _WORDS, b"\0")) for row in words]


@lru_cache(maxsize=64)
def draws(rtp: Fraction) -> tuple[SeedDraw, SeedDraw]:
    return (
        SeedDraw(STAKE, 1, lambda row: multiplier_text(stake_point(_digests(row[None])[0], rtp))),
        SeedDraw(ROOBET, _WORDS, lambda row: multiplier_text(roobet_points(_digests(row[None])[0])[0])),
    )


def pays_point(target: int, points: Doubles) -> Doubles:
    """Sources differ on whether a crash at the very target pays, so that is left open."""
    import numpy as np

    return np.select([points > target, points == target], [target / 100, np.nan], 0.0)


def replays(rtp: Fraction, target: int) -> list[Replay]:
    def pays(readings: Callable[[int], list[int]], numbers: Numbers) -> Doubles:
        """A round that one reading wins and another loses is left open."""
        import numpy as np

        paid = pays_point(target, np.array([readings(digest) for digest in _digests(numbers)], dtype=float))
        return np.where((paid == paid[:, :1]).all(axis=1), paid[:, 0], np.nan)

    stake, roobet = draws(rtp)
    return [
        Replay(stake, partial(pays, lambda digest: [stake_point(digest, rtp)])),
        Replay(roobet, partial(pays, roobet_points)),
    ]
