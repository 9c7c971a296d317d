"""What a bonus with a wagering requirement costs the house, on any bet."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, log10
from typing import Any, Unpack

import polars as pl

from oddsdb.analysis.bankrolls import MAX_UNITS
from oddsdb.core.chances import uncertain
from oddsdb.core.decimals import decimal_text
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError
from oddsdb.intake.values.typed import Number, parse_number, parse_positive, shown, without_x
from oddsdb.pricing.paid_bets import TERMS_COLUMNS, Staked, terms_row
from oddsdb.pricing.resolver import BetOptions, resolving
from oddsdb.pricing.sources import Bets
from oddsdb.risk.walks.playthrough import EXACT_WORK, Cashout, Plan, Playthrough
from oddsdb.risk.walks.steps import EXACT, Steps, TooLargeError
from oddsdb.risk.walks.within import MAX_ROUNDS
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.runtime.threads import in_parallel

# In nanoseconds on one core, estimated. Many bets share the work of four exact answers, down to this for each.
_LEAST_EXACT_WORK = 4e9
_MAX_WORK_IN_ALL = 3e11
_FEWER_ROUNDS = "Raise the --stake or the --weight, or lower the --wagering."

_SCHEMA = {
    "bet_id": str,
    "stake": float,
    "rounds": int,
    **dict.fromkeys(
        ("clear_probability", "expected_cashout", "expected_cost", "naive_cost", "expected_turnover"), float
    ),
    "method": str,
}


@dataclass(frozen=True)
class _Promotion:
    """In money. `turnover` is what must be staked on the bet, given its weight."""

    deposit: Fraction
    bonus: Fraction
    turnover: Fraction
    max_cashout: Fraction | None
    # What is taken back at cash-out: the bonus if it is sticky, else 0.
    sticky: Fraction

    def playthrough(self, found: Staked) -> Playthrough:
        stake, balance = found.terms.stake, self.deposit + self.bonus
        rounds = ceil(self.turnover / stake)
        if balance < stake:
            raise OddsError(
                f"The deposit and bonus come to {decimal_text(balance)}, which is less than one stake of "
                f"{decimal_text(stake)}. Lower the --stake."
            )
        if balance / stake > MAX_UNITS:
            raise OddsError(
                f"The deposit and bonus are past the limit of {MAX_UNITS:,} stakes. Raise the --stake."
            )
        if rounds > MAX_ROUNDS:
            raise OddsError(
                f"The wagering takes {rounds:,} rounds, past the limit of {MAX_ROUNDS:,}. {_FEWER_ROUNDS}"
            )
        cap = None if self.max_cashout is None else self.max_cashout / stake
        return Playthrough(Steps.of(found.bet), balance / stake, rounds, cap, self.sticky / stake)


def _promotion(
    deposit: Number,
    bonus: Number,
    wagering: Number,
    on: str,
    weight: Number,
    max_cashout: Number | None,
    sticky: bool,
) -> _Promotion:
    paid_in, given = parse_number(deposit, "deposit", "100 or 2.5"), parse_positive(bonus, "bonus")
    if paid_in < 0 or "%" in str(deposit):
        raise OddsError(f"The deposit {shown(deposit)} must be an amount of 0 or more.")
    times = parse_number(without_x(wagering), "wagering", "35 or 35x")
    if times < 0 or "%" in str(wagering):
        raise OddsError(f"The wagering {shown(wagering)} must be a multiple of 0 or more, such as 35.")
    share = parse_number(weight, "weight", "10% or 0.1")
    if not 0 < share <= 1:
        raise OddsError(
            f"The weight {shown(weight)} must be above 0 and at most 100%. Write it like 10% or 0.1."
        )
    base = {"bonus": given, "total": paid_in + given}.get(str(on).strip().lower())
    if base is None:
        raise OddsError(
            f"The wagering cannot be on {shown(on)}. Give --on bonus, or --on total to add the deposit."
        )
    cap = None if max_cashout is None else parse_positive(max_cashout, "maximum cash-out")
    if cap is not None and cap < paid_in:
        note(
            "The maximum cash-out includes the deposit, and is below it. To cap only winnings, add the deposit."
        )
    if sticky:
        note(
            "The player is taken to stop once the wagering is met. One who plays on with a sticky bonus can cost more."
        )
    return _Promotion(paid_in, given, times * base / share, cap, given if sticky else Fraction(0))


def _plans(names: dict[Playthrough, str]) -> dict[Playthrough, Plan]:
    """All work is weighed before any is done, so that a refusal comes at once."""
    exact_work = min(EXACT_WORK, max(_LEAST_EXACT_WORK, 4 * EXACT_WORK / len(names)))
    plans, work = {}, 0.0
    for walk, bet_id in names.items():
        try:
            plans[walk] = walk.plan(exact_work)
        except TooLargeError as error:
            raise TooLargeError(f"{bet_id}: {error} {_FEWER_ROUNDS}") from error
        work += plans[walk].work
        if work > _MAX_WORK_IN_ALL:
            raise TooLargeError(
                f"{walk.rounds:,} rounds of so many bets are past the limit of about five minutes' work. "
                "Name fewer bets, or raise the --stake."
            )
    return plans


def _without_noise(value: float, noise: float) -> float:
    """
    >>> _without_noise(13.807672753465837, 8e-11)
    13.807672753
    """
    return round(value, floor(-log10(2 * noise))) + 0.0


def _clear_probability(walk: Playthrough, solved: Cashout) -> float:
    """It is 0 or 1 only if it is so."""
    if walk.clears_if_always(walk.steps.nets[0]):
        return 1.0
    if not walk.clears_if_always(walk.steps.nets[-1]):
        return 0.0
    return uncertain(_without_noise(solved.clear, solved.noise))


def _method(found: Staked, walk: Playthrough, plan: Plan, solved: Cashout) -> str:
    """Each reason for `approximate` gets a note."""
    at_stake = max(float(walk.bankroll), solved.expected)
    reasons = {
        "A bet that can lose more than one stake is labelled approximate: the player is taken to make every "
        "raise, even one that the balance would not cover, and the debts that this leaves are taken off the "
        "cash-out.": walk.may_be_short_of_a_raise,
        "Where the exact walk is past the limit on work, payouts are spread over a coarser grid with the same "
        "RTP, and the figures are labelled approximate.": plan.grid is not None,
        "Where so many rounds or so high a cap leave fewer than nine sure digits, the figures are labelled "
        "approximate.": solved.noise * solved.scale > EXACT * at_stake,
    }
    for reason, applies in reasons.items():
        if applies:
            note(reason)
    return "approximate" if found.bet.method == "exact" and any(reasons.values()) else found.bet.method


def _row(
    promotion: _Promotion, found: Staked, walk: Playthrough, plan: Plan, solved: Cashout
) -> dict[str, Any]:
    stake = float(found.terms.stake)
    cashout = stake * max(solved.expected, 0.0)
    noise = stake * max(solved.scale, 1.0) * solved.noise
    turnover = None
    if solved.expected_rounds is not None:
        turnover = _without_noise(solved.expected_rounds * stake, solved.noise * (walk.rounds + 1) * stake)
    return {
        "bet_id": found.bet.bet_id,
        "stake": stake,
        "rounds": walk.rounds,
        "clear_probability": _clear_probability(walk, solved),
        "expected_cashout": _without_noise(cashout, noise),
        "expected_cost": _without_noise(cashout - promotion.deposit, noise),
        "naive_cost": significant(
            promotion.bonus - promotion.sticky + walk.steps.mean * promotion.turnover, 12
        ),
        "expected_turnover": turnover,
        "method": _method(found, walk, plan, solved),
        **terms_row(found.terms),
        "cashback": float(found.terms.house.cashback or 0),
        "name": found.name,
    }


@with_notes
def bonus(
    bet_ids: Bets = (),
    *,
    bonus: Number,
    deposit: Number = 0,
    wagering: Number = 35,
    on: str = "bonus",
    stake: Number | None = None,
    weight: Number = 1,
    max_cashout: Number | None = None,
    sticky: bool = False,
    featured: bool = False,
    db: StrPath | None = None,
    progress: Progress = SILENT,
    **options: Unpack[BetOptions],
) -> pl.DataFrame:
    """A row for each bet, with `clear_probability`, `expected_cashout`, `expected_cost` and `naive_cost`.

    The player stakes flat until `wagering` times the bonus (with `on="total"`, and the deposit) is met, or
    until the balance cannot cover a stake. `weight` is the share of a stake that counts.
    Both costs are net of the deposit: `naive_cost` is the bonus less the edge on the wagering.
    A `sticky` bonus is taken back at cash-out, before `max_cashout` applies.
    `featured` adds all featured bets, and puts the costliest first.
    """
    promotion = _promotion(deposit, bonus, wagering, on, weight, max_cashout, sticky)
    with resolving(bet_ids, db, options) as resolver:
        if not resolver.sources and not featured:
            raise OddsError("There is no bet to cost. Give a bet's id or a file, or --featured.")
        bets = resolver.staked(stake)
        if featured:
            if not (ids := resolver.featured_ids()):
                raise OddsError("This database has no featured bets. Run `oddsdb build`.")
            named = {found.bet.bet_id for found in bets}
            with progress.step("featured bets"):
                bets += resolver.staked(stake, [each for each in ids if each not in named])

    # Bets with the same distribution are the same walk, and are solved once.
    walks = [(found, promotion.playthrough(found)) for found in bets]
    plans = _plans({walk: found.bet.bet_id for found, walk in walks})
    shown_progress = progress if featured or sum(plan.work for plan in plans.values()) > 2e9 else SILENT
    solved: dict[Playthrough, Cashout] = {}
    for game in dict.fromkeys(found.bet.game for found in bets):
        due = {walk for found, walk in walks if found.bet.game == game} - solved.keys()
        longest_first = sorted(due, key=lambda walk: -plans[walk].work)
        with shown_progress.step(game):
            answers = in_parallel(lambda walk: plans[walk].solve(), longest_first)
        solved |= zip(longest_first, answers, strict=True)

    rows = [_row(promotion, found, walk, plans[walk], solved[walk]) for found, walk in walks]
    schema: dict[str, Any] = dict(_SCHEMA)
    if any(found.terms.house.changes_payouts for found in bets):
        schema |= TERMS_COLUMNS
    if any(found.terms.house.cashback for found in bets):
        schema["cashback"] = float
    if any(found.game for found in bets):
        schema["name"] = str
    frame = pl.DataFrame(rows, schema)
    return frame.sort("expected_cost", descending=True, maintain_order=True) if featured else frame
