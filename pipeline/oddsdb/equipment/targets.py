"""Games in which the player names a target. A drawn multiplier reaches it with the chance rtp / target, and pays it.

Targets and drawn multipliers are whole hundredths.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from oddsdb.core.arrays import Doubles, Random
from oddsdb.core.bets import Bet, win_or_lose
from oddsdb.core.decimals import decimal_text, percent_text
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Player
from oddsdb.core.seeds import Results
from oddsdb.core.words import label_of
from oddsdb.intake.values.typed import parse_number, parse_rtp, without_x

LOWEST_TARGET, HIGHEST_TARGET = 101, 100_000_000
MULTIPLIERS = Results("multiplier", decimals=2)

# A log can name thousands of targets of one setting.
_PLAIN_TARGET = re.compile(r"(\d{1,6})\.(\d\d)", re.ASCII)
_setting = lru_cache(maxsize=64)(parse_rtp)


@lru_cache(maxsize=64)
def patterns(game: str, rtp: Fraction) -> tuple[str, str]:
    """The id and the name of a bet, with `{}` for the target in two decimals."""
    return f"{game}/{decimal_text(rtp)}/{{}}", f"{label_of(game)} ×{{}} ({percent_text(rtp)})"


@dataclass(frozen=True)
class Targets:
    game: str
    featured: tuple[int, ...]
    rules: str

    def bet(self, rtp: Fraction, target: int) -> Bet:
        text = hundredths_text(target)
        bet_id, name = (pattern.format(text) for pattern in patterns(self.game, rtp))
        outcomes = win_or_lose(Fraction(100 * rtp.numerator, target * rtp.denominator), Fraction(target, 100))
        return Bet(
            bet_id, name, outcomes, target in self.featured, wager=f"x{text}", rtp=rtp, rules=self.rules
        )

    def read(self, bet_id: str, lowest: int = LOWEST_TARGET) -> tuple[Fraction, int] | None:
        """The setting and the target, or None if the id has another shape."""
        parts = bet_id.split("/")
        if len(parts) != 3:
            return None
        if (plain := _PLAIN_TARGET.fullmatch(parts[2])) and int(plain[1] + plain[2]) >= LOWEST_TARGET:
            return _setting(parts[1]), int(plain[1] + plain[2])
        rtp, target = _setting(parts[1]), 100 * parse_number(without_x(parts[2]), "target")
        if not lowest <= target <= HIGHEST_TARGET:
            raise OddsError(
                f"The target {parts[2]} is out of range. Targets run from {lowest / 100:.2f} to 1000000.00."
            )
        if target.denominator != 1:
            below, above = (self.bet(rtp, near(target)).bet_id for near in (floor, ceil))
            raise OddsError(
                f"The target {parts[2]} is off the grid of hundredths. The nearest are {below} and {above}."
            )
        return rtp, int(target)


def target_player(rtp: Fraction, target: int) -> Player:
    def play(random: Random, rounds: int) -> Doubles:
        import numpy as np

        drawn = np.floor(float(rtp) / (1 - random.random(rounds)) * 100)
        return np.where(drawn >= target, (target - 100) / 100, -1.0)

    return play


def hundredths_text(hundredths: int) -> str:
    """With both decimals, as in an id."""
    return f"{hundredths // 100}.{hundredths % 100:02d}"


def multiplier_text(hundredths: int) -> str:
    """
    >>> multiplier_text(100), multiplier_text(130), multiplier_text(380769231)
    ('1.0', '1.3', '3807692.31')
    """
    return hundredths_text(hundredths).removesuffix("0")
