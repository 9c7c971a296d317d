"""Lotto: a ticket has as many numbers as are drawn. Prizes come from pools, so there are odds and no bets.

Bonus balls come either from what is left in the drum, and count if they are among the ticket's other numbers,
or from a second drum, for which the ticket has numbers of its own.
"""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import product
from math import comb
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.core.game import Game, Settings, Table
from oddsdb.equipment.drums import chance_columns
from oddsdb.equipment.packaged import packaged
from oddsdb.intake.values.typed import list_of, shown

# The count of tickets must fit a BIGINT.
MAX_BALLS, MAX_BONUS, MAX_TICKETS, MAX_FORMATS = 200, 10, 10**18, 100

_DRUM = r"(\d{1,9}) ?(?:/|of) ?(\d{1,9})"
_FORMAT = re.compile(rf"{_DRUM}(?: ?(?:\+|with) ?(?:{_DRUM}|(\d{{1,9}})? ?(bonus)))?", re.ASCII)


@dataclass(frozen=True)
class Lottery:
    balls: int
    draws: int
    bonus_draws: int = 0
    # 0 if the bonus balls come from the main drum.
    second_drum_balls: int = 0

    def __str__(self) -> str:
        main = f"{self.draws} of {self.balls}"
        if self.second_drum_balls:
            return f"{main} + {self.bonus_draws} of {self.second_drum_balls}"
        return main + {0: "", 1: " + bonus"}.get(self.bonus_draws, f" + {self.bonus_draws} bonus")

    @property
    def all_tickets(self) -> int:
        second = comb(self.second_drum_balls, self.bonus_draws) if self.second_drum_balls else 1
        return comb(self.balls, self.draws) * second

    def tickets(self, matches: int, bonus_matches: int) -> int:
        """How many of all tickets match exactly this much of a draw."""
        hits = comb(self.draws, matches) * comb(self.bonus_draws, bonus_matches)
        undrawn, misses = self.balls - self.draws, self.draws - matches
        if self.second_drum_balls:
            second = comb(self.second_drum_balls - self.bonus_draws, self.bonus_draws - bonus_matches)
            return hits * comb(undrawn, misses) * second
        if bonus_matches > misses:
            return 0
        return hits * comb(undrawn - self.bonus_draws, misses - bonus_matches)


def parse_lottery(value: Any) -> Lottery:
    """
    >>> [str(parse_lottery(text)) for text in ("6/49", "6/49 + bonus", "7/35+2 bonus", "5/50 + 2/12")]
    ['6 of 49', '6 of 49 + bonus', '7 of 35 + 2 bonus', '5 of 50 + 2 of 12']
    """
    if not (match := isinstance(value, str) and _FORMAT.fullmatch(" ".join(value.lower().split()))):
        raise OddsError(
            f'{shown(value)} is not a lotto format. Write it like "6/49", "6/49 + bonus" or "5/50 + 2/12".'
        )
    draws, balls, second_draws, second, bonus_balls = (int(number or 0) for number in match.groups()[:5])
    has_second_drum, says_bonus = match[3] is not None, match[6] is not None
    # The word "bonus" without a number is one ball.
    bonus = 1 if says_bonus and match[5] is None else second_draws or bonus_balls
    named = f"The format {shown(value)}"
    if not 0 < draws < balls or (has_second_drum and not 0 < bonus < second):
        raise OddsError(
            f'{named} must draw some balls of a drum and leave some. Write drawn/balls, like "6/49".'
        )
    if says_bonus and not 0 < bonus <= balls - draws:
        raise OddsError(f"{named} can have from 1 to {balls - draws} bonus balls, as that many are left.")
    if max(balls, second) > MAX_BALLS or bonus > MAX_BONUS:
        raise OddsError(f"{named} is over the limit of {MAX_BALLS} balls a drum and {MAX_BONUS} bonus balls.")
    if (lottery := Lottery(balls, draws, bonus, second)).all_tickets > MAX_TICKETS:
        raise OddsError(f"{named} is over the limit of 10^18 different tickets. Try the keno_odds macro.")
    return lottery


def _rows(lottery: Lottery) -> Iterator[dict[str, Any]]:
    for matches, bonus_matches in product(range(lottery.draws + 1), range(lottery.bonus_draws + 1)):
        if tickets := lottery.tickets(matches, bonus_matches):
            yield {
                "draw_format": str(lottery),
                **asdict(lottery),
                "matches": matches,
                "bonus_matches": bonus_matches,
                "tickets": tickets,
                **chance_columns(Fraction(tickets, lottery.all_tickets)),
            }


def _tables(settings: Settings) -> Iterator[Table]:
    yield Table("lotto_counts", [row for text in settings["formats"] for row in _rows(parse_lottery(text))])


GAME = Game(
    name="lotto",
    summary="Lotto: match odds, with bonus balls or a second drum",
    tables=_tables,
    family="lottery",
    synonyms=("lottery", "Powerball", "EuroMillions"),
    defaults=packaged("lotto"),
    parsers={"formats": list_of(lambda value: str(parse_lottery(value)), MAX_FORMATS)},
)
