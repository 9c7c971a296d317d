"""Every figure of a PAR sheet. The page and the workbook only lay them out."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, product
from math import sqrt
from typing import Any, get_args

from oddsdb.core.bets import Bet, Method
from oddsdb.core.terms import Terms
from oddsdb.delivery.par.outcome_names import outcome_labels
from oddsdb.equipment.own_game import BAND_STARTS, TOP_PRIZE, Banded, PayoutBand, TopPrize, Unlumped
from oddsdb.pricing.jackpots import JackpotFigures, LongRun
from oddsdb.pricing.metrics import bet_metrics
from oddsdb.pricing.paid_bets import PricedBet
from oddsdb.risk.totals import session_result
from oddsdb.risk.walks.steps import Ruin, Steps, TooLargeError
from oddsdb.risk.walks.to_goal import ruin_before_goal
from oddsdb.risk.walks.within import ruin_within
from oddsdb.runtime.threads import in_parallel

PLAYS = (1_000, 10_000, 100_000, 1_000_000, 10_000_000)
BANKROLLS = (20, 50, 100)
# Multiples of the bankroll.
GOALS = (Fraction(3, 2), Fraction(2))
SESSIONS = (100, 1_000)
RARE_ONE_IN = 100_000_000
_LONGEST_DENOMINATOR = 10**13
# So many of a lumped bet's largest outcomes may stand for all the wins beyond what was solved.
_TAIL_POINTS = 4
_FIRST_LARGE_WIN = 10

# In nanoseconds, estimated. A sheet asks many questions, so each gets less work than `oddsdb ruin` allows.
_GOAL_WORK = 3e8
_SESSION_WORK = 1e9

# A bankroll, with either a goal or a number of plays.
_Question = tuple[int, int | None, int | None]


@dataclass(frozen=True)
class Prize:
    """`payout` includes the stake, and is the average where a row holds several. No return has no shares."""

    name: str
    payout: Fraction
    chance: Fraction
    is_exact: bool
    return_to_player: Fraction
    jackpot_share: Fraction | None = None
    # Whether all the outcomes that win this prize are together rarer than RARE_ONE_IN.
    is_rare: bool = False
    # For one outcome: its name in `bet_outcomes`, and its payout before any terms that the bet has.
    published_name: str | None = None
    listed_payout: Fraction | None = None

    @property
    def fraction(self) -> str | None:
        return str(self.chance) if self.is_exact and self.chance.denominator <= _LONGEST_DENOMINATOR else None

    @property
    def contribution(self) -> Fraction:
        return self.payout * self.chance

    @property
    def share(self) -> Fraction | None:
        return self.contribution / self.return_to_player if self.return_to_player > 0 else None


def listed_prizes(bet: Bet, before_terms: Bet | None = None) -> list[Prize]:
    """Every outcome: the shares of a jackpot, and then the highest payout first."""
    whole = 1 - bet.house_edge
    # Equal payouts follow the direction of the rest: keno's catches count down all the way.
    rising = bet.outcomes[0].net_units < bet.outcomes[-1].net_units
    outcomes = reversed(bet.outcomes) if rising else bet.outcomes
    shares, is_exact = bet.jackpot.shares if bet.jackpot else {}, bet.method == "exact"
    labels = outcome_labels(bet, before_terms)
    listed = {o.name: 1 + o.net_units for o in before_terms.outcomes} if before_terms else {}
    prizes = [
        Prize(
            labels[o.name],
            1 + o.net_units,
            o.probability,
            is_exact,
            whole,
            jackpot_share=shares.get(o.name),
            published_name=o.name,
            listed_payout=listed.get(o.name),
        )
        for o in outcomes
    ]
    prizes.sort(key=lambda prize: (prize.jackpot_share or 0, prize.payout), reverse=True)
    return prizes


def _flagged(prizes: Sequence[Prize]) -> list[Prize]:
    """A jackpot is a prize even while its meter is empty."""
    chances: dict[object, Fraction] = defaultdict(Fraction)
    for prize in prizes:
        chances[prize.jackpot_share, prize.payout] += prize.chance
    return [
        replace(prize, is_rare=True)
        if (prize.jackpot_share or prize.payout > 0)
        and chances[prize.jackpot_share, prize.payout] * RARE_ONE_IN < 1
        else prize
        for prize in prizes
    ]


def merged(name: str, prizes: Sequence[Prize]) -> Prize:
    chance = sum((prize.chance for prize in prizes), Fraction(0))
    payout = sum(prize.contribution for prize in prizes) / chance if chance else prizes[0].payout
    is_rare = any(prize.is_rare for prize in prizes)
    return Prize(name, payout, chance, prizes[0].is_exact, prizes[0].return_to_player, is_rare=is_rare)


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


def _payout_bands(bet: Bet, unlumped: Unlumped | None) -> Banded:
    """The game's own bands, or else its lumps, with an open band that holds the largest of them."""
    if unlumped and unlumped.banded:
        return unlumped.banded()
    lumps = [PayoutBand(1 + outcome.net_units, outcome.probability) for outcome in bet.outcomes]
    sound = sorted(lump.payout for lump in lumps)[-_TAIL_POINTS:][0]
    return Banded(lumps, max((start for start in BAND_STARTS if start <= sound), default=BAND_STARTS[0]))


def banded_prizes(bet: Bet, unlumped: Unlumped | None) -> tuple[list[Prize], dict[int, Fraction]]:
    """A lumped bet's prizes by band, and its chances of at least ×10, ×20, ×50 and so on. No lump is a prize."""
    (bands, open_from), whole = _payout_bands(bet, unlumped), 1 - bet.house_edge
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


@dataclass(frozen=True)
class ReturnBand:
    """Where the return of this many plays lies nine times in ten: by custom, and in truth."""

    plays: int
    normal_low: float
    normal_high: float
    low: float
    high: float
    method: Method


@dataclass(frozen=True)
class Risk:
    """Ruin before a goal or within a number of plays. Past the solver's limit, bounds and method are None."""

    bankroll: int
    goal: int | None
    plays: int | None
    lower: float | None
    upper: float | None
    method: Method | None


@dataclass(frozen=True)
class TermsEffect:
    """The return of a bet as listed, and what rounding and then the cap add to it."""

    terms: Terms
    listed_return: Fraction
    of_rounding: Fraction
    of_cap: Fraction

    @classmethod
    def of(cls, priced: PricedBet) -> "TermsEffect":
        rounding_edge, cap_edge = priced.terms.added_edges(priced.listed)
        return cls(priced.terms, 1 - priced.listed.house_edge, -rounding_edge, -cap_edge)


@dataclass(frozen=True)
class Figures:
    bet: Bet
    # The bet's row of `bet_metrics`.
    metrics: Mapping[str, Any]
    # The highest payout first. A lumped bet has bands of payouts, and the chances of at least some payouts.
    prizes: Sequence[Prize]
    at_least: Mapping[int, Fraction]
    is_lumped: bool
    top: TopPrize | None
    bands: tuple[ReturnBand, ...]
    risks: tuple[Risk, ...]
    jackpot: JackpotFigures | None
    # None where no terms round or cap a payout.
    effect: TermsEffect | None
    cashback: Fraction | None

    def chance_above(self, payout: int) -> Fraction:
        """In fractions, since `metrics` round a chance near 1 to 1."""
        return sum((o.probability for o in self.bet.outcomes if 1 + o.net_units > payout), Fraction(0))

    @property
    def long_run(self) -> LongRun | None:
        return self.jackpot.long_run if self.jackpot else None

    @property
    def top_label(self) -> str:
        return self.top.label if self.top else TOP_PRIZE

    @property
    def top_one_in(self) -> float | None:
        return one_in(self.top.chance) if self.top and self.top.payout > 0 else None

    @property
    def has_rare_top_prize(self) -> bool:
        return self.top is not None and self.top.payout > 0 and self.top.chance * RARE_ONE_IN < 1

    @property
    def other_rare_prizes(self) -> list[Prize]:
        """One for each rare prize but the top one, named after its first outcome."""
        flagged_top = self.top.payout if self.top and self.has_rare_top_prize else None
        rare = (prize for prize in self.prizes if prize.is_rare and prize.payout != flagged_top)
        groups = (list(group) for _, group in groupby(rare, lambda p: (p.jackpot_share, p.payout)))
        return [replace(merged(same[0].name, same), jackpot_share=same[0].jackpot_share) for same in groups]

    @property
    def has_rare_prize(self) -> bool:
        return self.has_rare_top_prize or any(prize.is_rare for prize in self.prizes)


def one_in(chance: Fraction | float) -> float | None:
    """None for what never happens, or too seldom for a double."""
    return float(1 / chance) if chance > 1e-308 else None


def _worse(*methods: Method) -> Method:
    return max(methods, key=get_args(Method).index)


def _return_band(bet: Bet, metrics: Mapping[str, Any], plays: int, total: Mapping[str, Any]) -> ReturnBand:
    middle, reach = metrics["return_to_player"], metrics["volatility_index_90"] / sqrt(plays)
    low, high = (float(1 + Fraction(str(total[f"net_p{level}_units"])) / plays) for level in ("05", "95"))
    return ReturnBand(plays, middle - reach, middle + reach, low, high, _worse(bet.method, total["method"]))


def _before_goal(steps: Steps, bankroll: int, goal: int) -> Ruin | None:
    try:
        return ruin_before_goal(steps, Fraction(bankroll), Fraction(goal), _GOAL_WORK)
    except TooLargeError:
        return None


def _ruins(steps: Steps) -> dict[_Question, Ruin | None]:
    """By bankroll, goal and plays, in the order of the sheet."""
    within: Sequence[Sequence[Ruin | None]]
    try:
        within = ruin_within(steps, list(map(Fraction, BANKROLLS)), SESSIONS, limit=_SESSION_WORK)
    except TooLargeError:
        within = [[None] * len(BANKROLLS)] * len(SESSIONS)
    found: dict[_Question, Ruin | None] = {}
    for n, bankroll in enumerate(BANKROLLS):
        for goal in (int(bankroll * multiple) for multiple in GOALS):
            found[bankroll, goal, None] = _before_goal(steps, bankroll, goal)
        for at, plays in enumerate(SESSIONS):
            found[bankroll, None, plays] = within[at][n]
    return found


def _risk(bet: Bet, steps: Steps, question: _Question, ruin: Ruin | None) -> Risk:
    if ruin is None:
        return Risk(*question, lower=None, upper=None, method=None)
    bankroll, goal, plays = question
    ruin = ruin.qualified(steps, Fraction(bankroll), None if goal is None else Fraction(goal), plays)
    settled: dict[str, Any] = ruin.columns()
    return Risk(*question, settled["ruin_lower"], settled["ruin_upper"], _worse(bet.method, ruin.method))


def figures_of(
    bets: Sequence[Bet],
    unlumped: Mapping[str, Unlumped],
    priced: Mapping[str, PricedBet],
) -> list[Figures]:
    """Bets with one distribution are solved once. Each question is a job, so one bet too fills the cores."""
    places: dict[Steps, int] = {}
    place_of = [places.setdefault(Steps.of(bet), len(places)) for bet in bets]
    distinct = list(places)

    def answer(job: tuple[int, int | None]) -> Any:
        place, plays = job
        return _ruins(distinct[place]) if plays is None else session_result(distinct[place], plays)

    rows = bet_metrics(bets).to_dicts()
    jobs = list(product(range(len(distinct)), (None, *reversed(PLAYS))))
    answers = dict(zip(jobs, in_parallel(answer, jobs), strict=True))
    found = []
    for bet, metrics, place in zip(bets, rows, place_of, strict=True):
        known, row = unlumped.get(bet.bet_id), priced.get(bet.bet_id)
        effect = TermsEffect.of(row) if row and row.terms.house.changes_payouts else None
        listed = row.listed if row and effect else None
        is_lumped = bet.is_lumped or known is not None
        prizes, at_least = (
            banded_prizes(bet, known) if is_lumped else (_flagged(listed_prizes(bet, listed)), {})
        )
        bands = tuple(_return_band(bet, metrics, plays, answers[place, plays]) for plays in PLAYS)
        risks = tuple(_risk(bet, distinct[place], *pair) for pair in answers[place, None].items())
        top = top_prize(bet, known)
        jackpot, cashback = (row.jackpot, row.terms.house.cashback) if row else (None, None)
        found.append(
            Figures(bet, metrics, prizes, at_least, is_lumped, top, bands, risks, jackpot, effect, cashback)
        )
    return found
