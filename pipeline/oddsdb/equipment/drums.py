"""A drum of numbered balls, and the chances that a player's picks are among those drawn."""

import re
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.core.wagers import Draw
from oddsdb.intake.values.typed import shown

MAX_BALLS, MAX_PICKS = 200, 40

_FORMAT = re.compile(r"(\d{1,9})[\s_]*(?:/|of)[\s_]*(\d{1,9})", re.ASCII)


@dataclass(frozen=True, order=True)
class Format:
    balls: int
    draws: int

    def __str__(self) -> str:
        return f"{self.draws}/{self.balls}"

    @property
    def path(self) -> str:
        """As it stands in ids."""
        return f"{self.draws}_of_{self.balls}"

    @property
    def rules(self) -> str:
        return f"{self.draws} of {self.balls} numbers are drawn, and a ticket is paid by the picks that it catches."


def parse_format(value: Any) -> Format:
    """
    >>> parse_format("10/40"), str(parse_format("20 of 80"))
    (Format(balls=40, draws=10), '20/80')
    """
    if not (match := isinstance(value, str) and _FORMAT.fullmatch(value.strip().lower())):
        raise OddsError(f'{shown(value)} is not a keno format. Write drawn/balls, like "10/40".')
    draws, balls = int(match[1]), int(match[2])
    if not 0 < draws < balls:
        raise OddsError(
            f'The format {shown(value)} must draw some balls and leave some. Write drawn/balls, like "10/40".'
        )
    if balls > MAX_BALLS:
        raise OddsError(f"The format {shown(value)} has {balls:,} balls, and the limit is {MAX_BALLS}.")
    return Format(balls, draws)


def possible_catches(balls: int, draws: int, picks: int) -> range:
    return range(max(0, picks + draws - balls), min(picks, draws) + 1)


def catch_chances(balls: int, draws: int, picks: int) -> dict[int, Fraction]:
    """The chance of each possible number of catches, from the fewest up.

    >>> catch_chances(80, 20, 1)
    {0: Fraction(3, 4), 1: Fraction(1, 4)}
    """
    if not (0 <= draws <= balls and 0 <= picks <= balls):
        raise OddsError(f"Draws and picks must be from 0 to the {balls} balls, not {draws} and {picks}.")
    return {
        caught: Fraction(comb(draws, caught) * comb(balls - draws, picks - caught), comb(balls, picks))
        for caught in possible_catches(balls, draws, picks)
    }


def chance_columns(chance: Fraction) -> dict[str, Fraction | str]:
    return {"probability": chance, "probability_fraction": str(chance), "one_in": 1 / chance}


def ticket_draw(game: Format, picks: int) -> Draw[int]:
    """How many of a ticket's picks are caught."""
    catches = possible_catches(game.balls, game.draws, picks)
    return Draw(
        catches,
        lambda: list(catch_chances(game.balls, game.draws, picks).values()),
        lambda rng, rounds: rng.hypergeometric(picks, game.balls - picks, game.draws, rounds) - catches.start,
    )
