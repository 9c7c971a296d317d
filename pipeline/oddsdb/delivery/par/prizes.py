"""The prize table of a PAR sheet, its top prize, and the chances of large wins where the bet is lumped."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby

from oddsdb.core.bets import Bet
from oddsdb.equipment.own_game import BAND_STARTS, TOP_PRIZE, Banded, PayoutBand, TopPrize, Unlumped

_LONGEST_DENOMINATOR = 10**13
# So many of a lumped bet's largest outcomes may stand for all the wins beyond what was solved.
_TAIL_POINTS = 4
_FIRST_LARGE_WIN = 10


@dataclass(frozen=True)
class Prize:
    """`payout` includes the stake, and is the average where a row holds several. No return has no shares."""

    name: str
    payout: Fraction
    chance: Fraction
    is_exact: bool
    return_to_player: Fraction

    @property
    def fraction(self) -> str | None:
        return str(self.chance) if self.is_exact and self.chance.denominator <= _LONGEST_DENOMINATOR else None

    @property
    def contribution(self) -> Fraction:
        return self.payout * self.chance

    @property
    def share(self) -> Fraction | None:
        return self.contribution / self.return_to_player if self.return_to_player > 0 else None


def listed_prizes(bet: Bet) -> list[Prize]:
    """Every outcome, the highest payout first."""
    whole = 1 - bet.house_edge
    # Equal payouts follow the direction of the rest: keno's catches count down all the way.
    rising = bet.outcomes[0].net_units < bet.outcomes[-1].net_units
    outcomes = reversed(bet.outcomes) if rising else bet.outcomes
    return [
        Prize(outcome.name, 1 + outcome.net_units, outcome.probability, bet.method == "exact", whole)
        for outcome in sorted(outcomes, key=lambda outcome: outcome.net_units, reverse=True)
    ]


def merged(name: str, prizes: Sequence[Prize]) -> Prize:
    chance = sum((prize.chance for prize in prizes), Fraction(0))
    payout = sum(prize.contribution for prize in prizes) / chance if chance else prizes[0].payout
    return replace(prizes[0], name=name, payout=payout, chance=chance)


def band_name(payout: Fraction, open_from: int = BAND_STARTS[-1]) -> str:
    """No payout, part of the stake and the stake alone stay apart, so hits and wins can be added up.

    >>> band_name(Fraction(1, 2)), band_name(Fraction(5)), band_name(Fraction(900), 500)
    ('Under ×1', '×5 to under ×10', '×500 or more')
    """
    if payout >= open_from:
        return f"×{open_from:,} or more"
    if payout <= 1:
        return "No payout" if payout <= 0 else "Under ×1" if payout < 1 else "Stake back"
    place = bisect_right(BAND_STARTS, payout)
    start = f"×{BAND_STARTS[place - 1]:,}" if place else "Over ×1"
    return f"{start} to under ×{BAND_STARTS[place]:,}"


def _bands(bet: Bet, unlumped: Unlumped | None) -> Banded:
    """The game's own bands, or else its lumps, with an open band that holds the largest of them."""
    if unlumped and unlumped.banded:
        return unlumped.banded()
    lumps = [PayoutBand(1 + outcome.net_units, outcome.probability) for outcome in bet.outcomes]
    sound = sorted(lump.payout for lump in lumps)[-_TAIL_POINTS:][0]
    return Banded(lumps, max((start for start in BAND_STARTS if start <= sound), default=BAND_STARTS[0]))


def banded_prizes(bet: Bet, unlumped: Unlumped | None) -> tuple[list[Prize], dict[int, Fraction]]:
    """A lumped bet's prizes by band, and its chances of at least ×10, ×20, ×50 and so on. No lump is a prize."""
    (bands, open_from), whole = _bands(bet, unlumped), 1 - bet.house_edge
    parts = [Prize(band_name(b.payout, open_from), b.payout, b.chance, False, whole) for b in bands]
    parts.sort(key=lambda part: part.payout, reverse=True)
    prizes = [merged(name, list(group)) for name, group in groupby(parts, lambda part: part.name)]
    at_least = {
        start: sum((prize.chance for prize in prizes if prize.payout >= start), Fraction(0))
        for start in BAND_STARTS
        if min(_FIRST_LARGE_WIN, open_from) <= start <= min(open_from, prizes[0].payout)
    }
    return prizes, at_least


def top_prize(bet: Bet, unlumped: Unlumped | None) -> TopPrize | None:
    """None for a lumped bet that comes without its game."""
    if unlumped or bet.is_lumped:
        return unlumped.top_prize if unlumped else None
    most = max(outcome.net_units for outcome in bet.outcomes)
    chance = sum((o.probability for o in bet.outcomes if o.net_units == most), Fraction(0))
    return TopPrize(TOP_PRIZE, 1 + most, chance)
