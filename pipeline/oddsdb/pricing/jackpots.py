"""What a progressive jackpot adds to a bet: now, at break-even, and in the long run."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from oddsdb.core.bets import Bet
from oddsdb.core.errors import OddsError
from oddsdb.core.jackpots import MAX_METER, at_meter, has_frozen_play, meter_note
from oddsdb.core.terms import Terms
from oddsdb.intake.values.typed import Number, parse_number, shown
from oddsdb.paytables.options import parse_jackpot
from oddsdb.runtime.progress import note

# Video poker is solved in 64-bit integers as long as a meter's denominator is no larger.
_FINEST_TRIAL = 10**6
_MOST_TRIALS = 100
# In stakes. With wild cards, a hand may be paid as another one until the meter is about this high.
_SECOND_TRIAL = Fraction(10_000)


class Funding(NamedTuple):
    """The money at which the meter starts again, and the share of every stake that is added to it."""

    seed: Fraction
    rate: Fraction


class LongRun(NamedTuple):
    funding: Funding
    return_to_player: Fraction
    mean_jackpot: Fraction
    # Between wins of any share, and of the whole meter. None if no prize is the whole meter.
    rounds_between_hits: Fraction
    rounds_between_full_hits: Fraction | None


@dataclass(frozen=True)
class JackpotFigures:
    """Amounts are money. The two returns add up to the bet's."""

    stake: Fraction
    amount: Fraction
    base_return: Fraction
    jackpot_return: Fraction
    break_even: Fraction | None
    long_run: LongRun | None


def parse_funding(seed: Number | None, rate: Number | None) -> Funding | None:
    if seed is None and rate is None:
        return None
    if seed is None or rate is None:
        raise OddsError("The long run needs both --jackpot-seed and --jackpot-rate. Either may be 0.")
    share = parse_number(rate, "jackpot rate", "2% or 0.02")
    if not 0 <= share < 1:
        raise OddsError(f"The jackpot rate {shown(rate)} must be a share of the stake below 100%, like 2%.")
    return Funding(parse_jackpot(seed, "jackpot seed"), share)


def at_stake(bet: Bet, stake: Fraction | None) -> Bet:
    """A bet whose jackpot is counted in this stake, with a note that says so. Any other bet stays as it is."""
    if not bet.jackpot:
        return bet
    stake = stake or bet.jackpot.stake
    note(meter_note(bet.game, bet.jackpot.amount, stake), kind="meter")
    return at_meter(bet, bet.jackpot.amount, stake)


def stake_of(bet: Bet, given: Fraction | None) -> Fraction | None:
    """If nobody gave a stake, a bet with a jackpot is played at the one that its meter is counted in."""
    return given or (bet.jackpot.stake if bet.jackpot and bet.jackpot.stake != 1 else None)


def _edge_and_slope(bet: Bet, terms: Terms, meter: Fraction) -> tuple[Fraction, Fraction]:
    """The edge after all terms at a meter of so many stakes, and what each further stake in the meter takes off it.

    The jackpot itself is not rounded, so that the edge has no steps.
    """
    listed = at_meter(bet, meter * terms.stake, terms.stake)
    assert listed.jackpot
    paid, cap = terms.paid(listed), terms.house.cap(terms.stake)
    edge, slope = terms.credited(paid).house_edge, Fraction(0)
    for outcome in paid.outcomes:
        if share := listed.jackpot.shares.get(outcome.name):
            amount = listed.jackpot.payout(outcome.name) * terms.stake
            if cap is None or amount < cap:
                edge -= outcome.probability * (amount - terms.house.rounded(amount)) / terms.stake
                slope += outcome.probability * share
    return edge, slope


def _break_even_meter(bet: Bet, terms: Terms) -> Fraction | None:
    """The least meter, in stakes, at which the edge is gone. None if there is none.

    The edge falls along straight lines, which bend where best play changes or a cap sets in. Newton's method
    follows them, and ends on the line that holds the root. A step out of the known bounds halves these instead.
    """
    low = meter = Fraction(0)
    high = Fraction(MAX_METER)
    for _ in range(_MOST_TRIALS):
        edge, slope = _edge_and_slope(bet, terms, meter)
        if edge <= 0 and not meter:
            return meter
        low, high = (meter, high) if edge > 0 else (low, meter)
        if slope:
            root = meter + edge / slope
            if (trial := root.limit_denominator(_FINEST_TRIAL)) == meter:
                return root
        elif edge > 0 and meter:
            return None
        else:
            trial = meter or _SECOND_TRIAL
        meter = trial if low < trial < high else ((low + high) / 2).limit_denominator(_FINEST_TRIAL)
    return None


def _long_run(bet: Bet, terms: Terms, funding: Funding) -> LongRun | None:
    """A win takes its share of the meter, and the house puts back that share of the seed.

    All that is fed to the meter is won in the end, whatever the play. So the best play in the long run is the one
    that is best at the seed.
    """
    if terms.house.has_cap:
        note("A cap would cut a jackpot that has grown, so there are no figures for the long run.")
        return None
    edge, weighted_chance = _edge_and_slope(bet, terms, funding.seed / terms.stake)
    if not weighted_chance:
        note(f"Best play of {bet.bet_id} never wins the jackpot at its seed, so it has no long run.")
        return None
    if bet.has_best_play:
        note(f"The long run of {bet.bet_id} is for the play that is best at the seed, kept at every meter.")
    assert bet.jackpot
    shares, outcomes = bet.jackpot.shares, terms.paid(at_meter(bet, funding.seed, terms.stake)).outcomes
    hit = sum((o.probability for o in outcomes if o.name in shares), Fraction(0))
    full_hit = sum((o.probability for o in outcomes if shares.get(o.name) == 1), Fraction(0))
    mean = funding.seed + funding.rate * terms.stake / weighted_chance
    return LongRun(funding, 1 - edge + funding.rate, mean, 1 / hit, 1 / full_hit if full_hit else None)


def jackpot_figures(bet: Bet, terms: Terms, funding: Funding | None) -> JackpotFigures | None:
    """`bet` is as listed, at the stake of `terms`. None if it has no jackpot."""
    if not (jackpot := bet.jackpot):
        return None
    paid, empty = terms.credited(terms.paid(bet)), replace(jackpot, amount=Fraction(0))
    won = (
        o.probability * (terms.payout(jackpot.payout(o.name)) - terms.payout(empty.payout(o.name)))
        for o in paid.outcomes
        if o.name in jackpot.shares
    )
    added = sum(won, Fraction(0)) / terms.stake
    figures = JackpotFigures(terms.stake, jackpot.amount, 1 - paid.house_edge - added, added, None, None)
    if has_frozen_play(bet):
        note(
            f"The play of {bet.bet_id} changes with the meter. For its break-even and long run, price its file."
        )
        return figures
    if (meter := _break_even_meter(bet, terms)) is None:
        note(f"{bet.bet_id} breaks even at no jackpot that can be paid.", kind="break-even")
    return replace(
        figures,
        break_even=None if meter is None else meter * terms.stake,
        long_run=_long_run(bet, terms, funding) if funding else None,
    )
