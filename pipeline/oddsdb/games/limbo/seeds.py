"""The multiplier that a limbo round draws from its seeds, in hundredths, under each scheme."""

from fractions import Fraction
from functools import lru_cache

from oddsdb.core.arrays import Array, Doubles
from oddsdb.core.seeds import Numbers, Replay, SeedDraw
from oddsdb.equipment.schemes import BCGAME, BETKYO, STAKE
from oddsdb.equipment.targets import multiplier_text

BETKYO_HIGHEST = 1_000_000
# Stake's formula puts the number on a grid. These two grids circulate, as does none, and nobody outside knows
# which is live. The first is the one that the published rounds follow.
STAKE_GRIDS = (10**8, 2**24)


def betkyo_hundredths(uniform: Numbers, rtp: float) -> Array:
    """In doubles and in the engine's own order, so that it agrees bit for bit.

    A number that has rounded up to 1 divides by zero, and is clamped like any other.
    """
    import numpy as np

    with np.errstate(divide="ignore"):
        drawn: Array = np.clip(np.floor((rtp / (1 - uniform)) * 100), 100, BETKYO_HIGHEST)
    return drawn


def stake_hundredths(uniform: Numbers, rtp: Fraction, grid: int = STAKE_GRIDS[0]) -> Array:
    """rtp × grid / (floor(grid × u) + 1), floored to cents in integers, and at least 1."""
    import numpy as np

    places = np.floor(grid * uniform).astype(np.int64) + 1
    drawn: Array = np.maximum(100 * rtp.numerator * grid // (rtp.denominator * places), 100)
    return drawn


def bcgame_hundredths(uniform: Numbers, rtp: Fraction) -> Array:
    """In doubles, as the operator's verifier computes it. It has no highest multiplier."""
    import numpy as np

    drawn: Array = np.maximum(np.floor(float(100 * rtp) / (1 - uniform)), 100)
    return drawn


def pays_drawn(target: int, hundredths: Array) -> Doubles:
    paid: Array = (hundredths >= target) * (target / 100)
    return paid


@lru_cache(maxsize=64)
def draws(rtp: Fraction) -> tuple[SeedDraw, SeedDraw, SeedDraw]:
    return (
        SeedDraw(BETKYO, 1, lambda numbers: multiplier_text(int(betkyo_hundredths(numbers[0], float(rtp))))),
        SeedDraw(STAKE, 1, lambda numbers: multiplier_text(int(stake_hundredths(numbers[0], rtp)))),
        SeedDraw(BCGAME, 1, lambda numbers: multiplier_text(int(bcgame_hundredths(numbers[0], rtp)))),
    )


def replays(rtp: Fraction, target: int) -> list[Replay]:
    def betkyo_pays(numbers: Numbers) -> Array:
        return pays_drawn(target, betkyo_hundredths(numbers[:, 0], float(rtp)))

    def bcgame_pays(numbers: Numbers) -> Array:
        return pays_drawn(target, bcgame_hundredths(numbers[:, 0], rtp))

    def stake_pays(numbers: Numbers) -> Array:
        """A round that one of the three formulas wins and another loses is left open."""
        import numpy as np

        uniform = numbers[:, 0]
        wins = [stake_hundredths(uniform, rtp, grid) >= target for grid in STAKE_GRIDS]
        wins.append(uniform * target <= float(100 * rtp))
        return np.select([np.all(wins, axis=0), np.any(wins, axis=0)], [target / 100, np.nan], 0.0)

    betkyo, stake, bcgame = draws(rtp)
    return [
        *([Replay(betkyo, betkyo_pays)] if target <= BETKYO_HIGHEST else []),
        Replay(stake, stake_pays),
        Replay(bcgame, bcgame_pays),
    ]
