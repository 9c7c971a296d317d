"""A bet as a house pays it, with the notes and columns that say under which terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import polars as pl

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.digits import significant
from oddsdb.core.game import Player
from oddsdb.core.house_games import HouseGame
from oddsdb.core.terms import House, Terms
from oddsdb.pricing.jackpots import JackpotFigures
from oddsdb.runtime.progress import note

# Flooring to cents gets a note if it would move the edge by more.
NOTICEABLE_EDGE = Fraction(1, 1000)
TERMS_COLUMNS = pl.Schema(
    {"stake": float, "payout_decimals": pl.Int32, "payout_rounding": str, "max_payout": float}
)


def note_outdated_play(bet: Bet, terms: Terms) -> None:
    if terms.outdates_play(bet):
        note(
            f"The cap cuts prizes of {bet.bet_id}, but its play is the one that is best without a cap. Other play "
            "may return more, so the figures are labelled approximate.",
            kind="play",
        )


def as_paid(
    bet: Bet, stake: Fraction | None, house: House, game: HouseGame | None = None
) -> tuple[Bet, Terms]:
    """The bet is without cashback. Also notes the terms, and what the reader should know of their effect."""
    terms = Terms(stake or Fraction(1), house)
    paid = terms.paid(bet)
    if house.changes_results:
        note(f"Terms of {game.name}: {house}." if game and game.terms else f"Terms: {house}.")
    if stake is None and (house.decimals, house.max_profit, house.max_payout) != (None, None, None):
        note("What these terms cost depends on the stake, which is taken as 1. Give yours with --stake.")
    if bet.method == "exact" and terms.rounds_parts(bet):
        note(
            f"{bet.bet_id} is several chips, hands or lines, and a round's total is rounded once. A house that "
            "rounds each part pays a little differently, so the figures are labelled approximate.",
            kind="parts",
        )
    note_outdated_play(bet, terms)
    if stake and house.decimals is None and (stake * 100).denominator == 1:
        floored = Terms(stake, replace(house, decimals=2, rounding="down")).paid(bet).house_edge
        if abs(floored - paid.house_edge) > NOTICEABLE_EDGE:
            note(
                f"At a stake of {decimal_text(stake, 2)}, flooring payouts to cents would take the edge of "
                f"{bet.bet_id} from {float(paid.house_edge):.2%} to {float(floored):.2%}. "
                "Add --decimals 2 if the house does that.",
                kind="cents",
            )
    return paid, terms


def terms_row(terms: Terms) -> dict[str, Any]:
    house, cap = terms.house, terms.house.cap(terms.stake)
    rounding = None if house.decimals is None else house.rounding
    values = float(terms.stake), house.decimals, rounding, None if cap is None else float(cap)
    return dict(zip(TERMS_COLUMNS, values, strict=True))


def credited_metrics(metrics: pl.DataFrame, terms: Sequence[Terms]) -> pl.DataFrame:
    """Rows of `bet_metrics` with each one's `cashback`. It moves the return and the edge, and is no hit or prize."""
    if not any(each.house.cashback for each in terms):
        return metrics
    # The figures go through their digits, so that the sums have no float noise.
    means = [
        each.with_cashback(-Fraction(str(edge)))
        for each, edge in zip(terms, metrics["house_edge"], strict=True)
    ]
    return metrics.with_columns(
        return_to_player=pl.Series([float(1 + mean) for mean in means]),
        house_edge=pl.Series([float(-mean) for mean in means]),
        cashback=pl.Series([float(each.house.cashback or 0) for each in terms]),
    )


@dataclass(frozen=True)
class Staked:
    """One bet at one stake. `paid` is as the house pays it, and `play` deals it as listed."""

    listed: Bet
    paid: Bet
    terms: Terms
    play: Player | None = None
    # If it was asked for by one of the house's names.
    game: HouseGame | None = None

    @cached_property
    def bet(self) -> Bet:
        """As it moves a balance, so with cashback."""
        return self.terms.credited(self.paid)

    @property
    def name(self) -> str | None:
        return self.game.name if self.game else None

    def labelled(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Adds the columns that say which terms were used, if any were, and the house's `name` if that was."""
        if self.terms.house.changes_payouts:
            row = terms_row(self.terms)
            frame = frame.with_columns(
                pl.lit(row[name], kind).alias(name) for name, kind in TERMS_COLUMNS.items()
            )
        if cashback := self.terms.house.cashback:
            frame = frame.with_columns(cashback=float(cashback))
        return frame.with_columns(name=pl.lit(self.name)) if self.name else frame


@dataclass(frozen=True, kw_only=True)
class PricedBet(Staked):
    """A row of `price`. Under `--set` its `case` is current or changed. A given stake counts for `has_terms`."""

    case: str | None
    has_terms: bool
    jackpot: JackpotFigures | None = None


def stacked(frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The rows of several bets, of which only some may have terms or a name."""
    return pl.concat(frames, how="diagonal")


def player_edge_notes(bets: Iterable[Bet]) -> list[str]:
    """For the bets with choices that favour the player, and can lose."""
    notes = []
    for bet in bets:
        if bet.has_best_play and bet.house_edge < 0 and any(each.net_units < 0 for each in bet.outcomes):
            # These load Numba, which most prices do without.
            from oddsdb.risk.walks.lifetime import bankrolls_around
            from oddsdb.risk.walks.steps import Steps

            _, enough = bankrolls_around(Steps.of(bet), Fraction(1, 100))
            notes.append(
                f"{bet.bet_id} returns {float(1 - bet.house_edge):.2%}, which is over 100%, but only with perfect "
                "play. Keeping the chance of ever being ruined to 1% takes a bankroll of about "
                f"{significant(enough, 3):,.0f} stakes."
            )
    return list(dict.fromkeys(notes))
