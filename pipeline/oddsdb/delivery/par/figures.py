"""Every figure of a PAR sheet. The page and the workbook only lay them out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import sqrt
from typing import Any

from oddsdb.core.bets import Bet, Method
from oddsdb.delivery.par.prizes import Prize, banded_prizes, listed_prizes, top_prize
from oddsdb.equipment.own_game import TOP_PRIZE, TopPrize, Unlumped
from oddsdb.pricing.metrics import bet_metrics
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

# In nanoseconds, estimated. A sheet asks many questions, so each gets less work than `oddsdb ruin` allows.
_GOAL_WORK = 3e8
_SESSION_WORK = 1e9
_BEST_FIRST: tuple[Method, ...] = ("exact", "bounded", "approximate", "simulated")

# A bankroll, with either a goal or a number of plays.
_Question = tuple[int, int | None, int | None]


@dataclass(frozen=True)
class Band:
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
class Figures:
    bet: Bet
    # The bet's row of `bet_metrics`.
    metrics: Mapping[str, Any]
    # The highest payout first. A lumped bet has bands of payouts, and the chances of at least some payouts.
    prizes: Sequence[Prize]
    at_least: Mapping[int, Fraction]
    is_lumped: bool
    top: TopPrize | None
    bands: tuple[Band, ...]
    risks: tuple[Risk, ...]

    def chance_above(self, payout: int) -> Fraction:
        """In fractions, since `metrics` round a chance near 1 to 1."""
        return sum((o.probability for o in self.bet.outcomes if 1 + o.net_units > payout), Fraction(0))

    @property
    def top_label(self) -> str:
        return self.top.label if self.top else TOP_PRIZE

    @property
    def top_one_in(self) -> float | None:
        return one_in(self.top.chance) if self.top and self.top.payout > 0 else None

    @property
    def has_rare_top_prize(self) -> bool:
        return self.top is not None and self.top.payout > 0 and self.top.chance * RARE_ONE_IN < 1


def one_in(chance: Fraction | float) -> float | None:
    """None for what never happens, or too seldom for a double."""
    return float(1 / chance) if chance > 1e-308 else None


def _worse(*methods: Method) -> Method:
    return max(methods, key=_BEST_FIRST.index)


def _band(bet: Bet, metrics: Mapping[str, Any], plays: int, total: Mapping[str, Any]) -> Band:
    middle, reach = metrics["return_to_player"], metrics["volatility_index_90"] / sqrt(plays)
    low, high = (float(1 + Fraction(str(total[f"net_p{level}_units"])) / plays) for level in ("05", "95"))
    return Band(plays, middle - reach, middle + reach, low, high, _worse(bet.method, total["method"]))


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


def figures_of(bets: Sequence[Bet], unlumped: Mapping[str, Unlumped]) -> list[Figures]:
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
        known = unlumped.get(bet.bet_id)
        is_lumped = bet.is_lumped or known is not None
        prizes, at_least = banded_prizes(bet, known) if is_lumped else (listed_prizes(bet), {})
        bands = tuple(_band(bet, metrics, plays, answers[place, plays]) for plays in PLAYS)
        risks = tuple(_risk(bet, distinct[place], *pair) for pair in answers[place, None].items())
        found.append(Figures(bet, metrics, prizes, at_least, is_lumped, top_prize(bet, known), bands, risks))
    return found
