"""How high a table limit may go for a bank."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from math import floor, inf, log10
from typing import Any, Unpack

import polars as pl

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import floor_to
from oddsdb.core.errors import OddsError
from oddsdb.core.terms import House, Terms
from oddsdb.intake.values.typed import Number, parse_number, parse_positive, parse_whole, shown
from oddsdb.pricing.paid_bets import note_outdated_play
from oddsdb.pricing.resolver import BetOptions, played_at, resolving
from oddsdb.pricing.sources import Bets
from oddsdb.risk.walks.reserves import (
    Reserve,
    doob_reserve,
    kelly_reserve,
    lundberg_reserve,
    reserve_for_ever,
    reserve_within,
)
from oddsdb.risk.walks.steps import Steps
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes

MAX_ROUNDS = 10**12
MAX_BANK = 10**30
# Nearer to 1, a risk cannot be told from certainty in floats.
_MAX_RISK = 1 - Fraction(1, 10**9)
# Where the currency's decimals are not given, a stake is cut to this many digits.
_DIGITS = 10
# A cap under which a stake of this many banks is safe leaves no limit to set.
_ANY_STAKE = 10**6
# How often a search may raise the stake, by formula, and by the quick walks of a win-or-lose bet.
_RAISES_BY_FORMULA, _RAISES_BY_WALKS = 300, 3

_STAKES = ("max_stake", "max_stake_upper", "max_profit", "lundberg_stake", "kelly_stake", "kelly_max_profit")
_SCHEMA = {
    "bet_id": str,
    "bank": float,
    "accepted_risk": float,
    "rounds": int,
    **dict.fromkeys(_STAKES, float),
    "method": str,
}

Rule = Callable[[Steps], Reserve]


@dataclass(frozen=True)
class _Limit:
    """`stake` is None if no stake is too large. `upper` is a stake that the true limit does not exceed."""

    stake: Fraction | None
    upper: Fraction | None = None


@dataclass(frozen=True)
class _BankedBet:
    """One bet, taken by one bank."""

    listed: Steps
    house: House
    bank: Fraction

    @property
    def coin(self) -> Fraction:
        """The step from one stake to the next: 0 unless the currency's decimals are given."""
        return Fraction(0) if self.house.decimals is None else Fraction(1, 10**self.house.decimals)

    def paid(self, stake: Fraction, is_rounded: bool = True) -> Steps:
        """A stake of 0 stands for the smallest ones, which no cap in money touches."""
        house = self.house if is_rounded else replace(self.house, decimals=None)
        smallest = House(max_multiplier=house.max_multiplier, cashback=house.cashback)
        terms = Terms(stake, house) if stake else Terms(house=smallest)
        if not terms.house.changes_results:
            return self.listed
        return Steps.merged(
            (terms.with_cashback(terms.net_units(net)), chance) for net, chance in self.listed.pairs()
        )

    def stake_for(self, reserve: float) -> Fraction | None:
        """The largest stake that leaves the bank this many stakes. None if that is every stake it can take."""
        if reserve in (0, inf):
            return Fraction(0) if reserve else None
        # The nudge keeps a round stake from being floored by the last bit of a double.
        stake = self.bank / Fraction(reserve) * (1 + Fraction(1, 10**14))
        decimals = self.house.decimals
        stake = floor_to(stake, max(_DIGITS - 1 - floor(log10(stake)), 0) if decimals is None else decimals)
        return stake if self._is_offered(stake) else None

    def _is_offered(self, stake: Fraction) -> bool:
        if self.house.max_payout is not None:
            return stake <= self.house.max_payout
        return self.house.max_profit is None or stake <= _ANY_STAKE * self.bank

    def limit(self, rule: Rule, raises: int = _RAISES_BY_FORMULA, stake: Fraction = Fraction(0)) -> _Limit:
        """Raises a safe `stake` until the next one is not safe.

        A cap can make a large stake safe where a smaller one is not, so this cannot bisect. A cap cuts deeper as
        the stake rises, so every stake is safe up to the limit of the bet as it is capped at the present one.
        Rounding follows no such order, and its stakes are tried coin by coin.
        """
        rule = cache(rule)
        for _ in range(raises):
            capped, following = self.paid(stake, is_rounded=False), stake + self.coin
            raised = self.stake_for(rule(capped).upper)
            if raised is None or not self._is_offered(following):
                return _Limit(None)
            if raised <= stake and not (self.coin and self._is_safe(following, rule)):
                return self._settled(stake, rule)
            stake = max(raised, following)
        # The raises are used up. More is known only if the terms leave the bet as it was last worked out.
        if self.house.rounding == "nearest" or self.paid(stake) == capped:
            return self._settled(stake, rule)
        return _Limit(stake)

    def _is_safe(self, stake: Fraction, rule: Rule) -> bool:
        most = self.stake_for(rule(self.paid(stake)).upper)
        return most is None or stake <= most

    def _settled(self, stake: Fraction, rule: Rule) -> _Limit:
        """The limit for a stake that is safe before rounding, with the other bound."""
        # Rounding to the nearest can pay more than the stake was judged by.
        step = self.coin
        while step and self.house.rounding == "nearest" and stake and not self._is_safe(stake, rule):
            stake, step = max(stake - step, Fraction(0)), 2 * step

        paid = self.paid(stake + self.coin if self._is_offered(stake + self.coin) else stake)
        upper = self.stake_for(rule(paid).lower)
        if upper is None or upper <= stake:
            return _Limit(stake, None if upper is None else stake)
        # It holds only if the stake just past it is paid as the one that it was worked out for.
        holds = self._is_offered(upper + self.coin) and self.paid(upper + self.coin) == paid
        return _Limit(stake, upper if holds else None)

    def top_profit(self, stake: Fraction | None) -> Fraction | None:
        return stake and stake * max(Terms(stake, self.house).net_units(self.listed.nets[-1]), Fraction(0))


def _note_on_limit(bet: Bet, banked: _BankedBet, found: _Limit, rounds: int | None) -> None:
    if found.stake is None:
        if banked.listed.nets[-1] <= 0:
            cause = "a player can never win"
        elif banked.house.has_cap:
            cause = "the cap keeps the risk low enough"
        else:
            cause = "players are too unlikely to get ahead"
        note(f"No stake on {bet.bet_id} is too large: {cause}.", kind="no limit")
    elif not found.stake and rounds is None and banked.paid(Fraction(0)).mean >= 0:
        where = " at small stakes" if banked.house.changes_payouts else ""
        where += " after cashback" if banked.house.cashback else ""
        note(
            f"{bet.bet_id} has no house edge{where}, so in the end it ruins any bank. Set a horizon with --rounds.",
            kind="no edge",
        )
    elif not found.stake:
        note(f"The smallest stake on {bet.bet_id} is too large for this bank.", kind="no stake")
    elif (banked.top_profit(found.stake) or 0) > banked.bank:
        note(f"At max_stake, the top prize of {bet.bet_id} is more than the whole bank.", kind="top prize")


def _row(bet: Bet, banked: _BankedBet, risk: Fraction, rounds: int | None) -> dict[str, Any]:
    found = lundberg = banked.limit(partial(lundberg_reserve, risk=risk))
    by_walks = partial(reserve_for_ever, risk=risk)
    if rounds is not None:
        found = banked.limit(partial(doob_reserve, risk=risk, rounds=rounds))
        by_walks = partial(reserve_within, risk=risk, rounds=rounds)
    if found.stake is not None:
        raises = _RAISES_BY_WALKS if len(banked.listed.nets) == 2 else 1
        found = banked.limit(by_walks, raises, found.stake)
    kelly = banked.limit(kelly_reserve).stake
    _note_on_limit(bet, banked, found, rounds)

    method = bet.method
    if found.stake:
        # The search tried every stake with the listed play.
        terms, as_listed = Terms(found.stake, banked.house), replace(bet, solve_again=None)
        method = terms.paid(as_listed).method
        note_outdated_play(as_listed, terms)
    if found.stake != found.upper:
        method = "bounded" if method == "exact" else method
        is_lundbergs = found.stake == lundberg.stake
        source = "Lundberg's bound" if is_lundbergs else "a bound, as the search is past its limit"
        note(f"max_stake of {bet.bet_id} is {source}: it is safe, and a larger stake may be too.", "bound")
    profit, kelly_profit = banked.top_profit(found.stake), banked.top_profit(kelly)
    figures = found.stake, found.upper, profit, lundberg.stake, kelly, kelly_profit
    return {
        "bet_id": bet.bet_id,
        "bank": float(banked.bank),
        "accepted_risk": float(risk),
        "rounds": rounds,
        **{name: None if x is None else float(x) for name, x in zip(_STAKES, figures, strict=True)},
        "method": method,
    }


@with_notes
def limits(
    bet_id: Bets,
    *,
    bank: Number,
    risk: Number = "1%",
    rounds: int | str | None = None,
    stake: Number | None = None,
    db: StrPath | None = None,
    progress: Progress = SILENT,
    **options: Unpack[BetOptions],
) -> pl.DataFrame:
    """A row for each bet: the largest flat stake that `bank` can take at `risk`, for ever or for `rounds`.

    The bank is ruined when it cannot pay a round in full. A stake is null where none is too large.
    `stake` serves only as `prizes_for`, for a paytable in money. `options` are the house's terms, as in `ruin`.
    """
    money, accepted = parse_positive(bank, "bank"), parse_number(risk, "risk", "0.01 or 1%")
    if money > MAX_BANK:
        raise OddsError(
            f"The bank {shown(bank)} is past the limit of {MAX_BANK:.0e}. Give it in a larger unit."
        )
    if not 0 < accepted <= _MAX_RISK:
        raise OddsError(f"The risk {shown(risk)} must lie between 0 and 1. Write it like 0.01 or 1%.")
    horizon = None if rounds is None else parse_whole(rounds, "number of rounds", 1, MAX_ROUNDS)
    with resolving(bet_id, db, options) as resolver:
        bets = [
            (each.bet, resolver.house_for(source), resolver.house_game(source))
            for source in resolver.sources
            for each in resolver.listed(source, played_at(stake))
        ]
    if not bets:
        raise OddsError("There is no bet to set a limit for. Give a bet's id or a file.")
    rows = []
    for bet, house, game in bets:
        if house.changes_results:
            note(f"Terms: {house}.")
        if bet.jackpot and bet.jackpot.amount:
            note(
                f"The limit of {bet.bet_id} is for a jackpot in proportion to the stake, as with a meter for each "
                f"stake: {float(bet.jackpot.meter):,.2f} stakes."
            )
        row = _row(bet, _BankedBet(Steps.of(bet), house, money), accepted, horizon)
        rows.append(row | {"name": game and game.name})
    return pl.DataFrame(rows, _SCHEMA | ({"name": str} if any(game for *_, game in bets) else {}))
