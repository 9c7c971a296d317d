"""What the commands share in taking a house's terms, and in saying which they took."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict, cast

import polars as pl

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.game import Offer, Settings
from oddsdb.core.terms import House, Terms
from oddsdb.games.own_games.files import is_slot, names_apart
from oddsdb.intake.values.house_terms import TERMS, house_of, parse_stake, with_options
from oddsdb.intake.values.typed import Number
from oddsdb.pricing.bet_finder import PAYTABLE_OPTIONS, BetFinder, bet_finder, names_a_file
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import note
from oddsdb.warehouse.settings.house import house_settings
from oddsdb.warehouse.settings.overrides import Given, parse_overrides

# Flooring to cents gets a note if it would move the edge by more.
NOTICEABLE_EDGE = Fraction(1, 1000)
TERMS_COLUMNS = pl.Schema(
    {"stake": float, "payout_decimals": pl.Int32, "payout_rounding": str, "max_payout": float}
)


class BetOptions(TypedDict, total=False):
    """The house's terms, the command's `--set`, and how to read a paytable. Take them as `**options`."""

    decimals: int | str | None
    rounding: str | None
    max_profit: Number | None
    max_payout: Number | None
    max_multiplier: Number | None
    overrides: Given
    rest_loses: bool
    pays: str | None
    prizes_for: Number | None


class _NotGiven(int):
    """A stake of 1 that gives way to the settings."""


UNIT_STAKE = _NotGiven(1)


def house_in_force(settings: Settings) -> House:
    if settings["rounding"] and settings["decimals"] is None:
        note("Payouts are not rounded, since no --decimals are given.")
    return house_of(settings)


def note_outdated_play(bet: Bet, terms: Terms) -> None:
    if terms.outdates_play(bet):
        note(
            f"The cap cuts prizes of {bet.bet_id}, but its play is the one that is best without a cap. Other play "
            "may return more, so the figures are labelled approximate.",
            kind="play",
        )


def as_paid(bet: Bet, stake: Fraction | None, house: House) -> tuple[Bet, Terms]:
    """Also notes the terms, and what the reader should know of their effect."""
    terms = Terms(stake or Fraction(1), house)
    paid = terms.paid(bet)
    if house.changes_payouts:
        note(f"Terms: {house}.")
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


@dataclass(frozen=True)
class Staked:
    """One bet at one stake. `bet` is as the house pays it."""

    listed: Bet
    offer: Offer
    bet: Bet
    terms: Terms

    def with_terms(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Adds the columns that say which terms were used, if any were."""
        if not self.terms.house.changes_payouts:
            return frame
        row = terms_row(self.terms)
        return frame.with_columns(pl.lit(row[name], kind).alias(name) for name, kind in TERMS_COLUMNS.items())


def bet_options_among(arguments: Mapping[str, Any]) -> BetOptions:
    """For a function that names each option in its signature, and so has them in its `locals()`."""
    return cast("BetOptions", {name: arguments[name] for name in BetOptions.__annotations__})


def _is_paytable(bet: StrPath) -> bool:
    return names_a_file(bet) and not is_slot(user_path(bet))


@dataclass(frozen=True)
class Lookup:
    """Finds any number of bets under one house's terms, with the database opened once."""

    finder: BetFinder
    settings: Settings
    house: House
    options: BetOptions
    # All the ids and files of the call. A paytable's options pass over the others, and no two share an id.
    bets: Sequence[StrPath]

    def listed(
        self, bet_id: StrPath, stake: Fraction | None = None, logged_stakes: Sequence[Fraction] = ()
    ) -> tuple[Bet, Offer]:
        """Before any terms. `stake` is the command's `--stake`, and `logged_stakes` are those of a mix."""
        options = {name: self.options.get(name) for name in PAYTABLE_OPTIONS}
        if self._paytables and not _is_paytable(bet_id):
            options = {}
        is_shared = self._paytables > 1 and logged_stakes and options.get("prizes_for")
        if is_shared and parse_stake(options["prizes_for"]) not in logged_stakes:
            raise OddsError(
                f"--prizes-for is for all paytables, and {bet_id} is played at another stake. List each file with "
                "its own prizes_for under [own_games], and give the bets' ids."
            )
        game = self._game_names.get(user_path(bet_id))
        return self.finder.offer_in(bet_id, stake=stake, logged_stakes=logged_stakes, game=game, **options)

    @property
    def usual_stake(self) -> Fraction | None:
        """The one stake of the settings, if they list just one."""
        listed: tuple[Fraction, ...] = self.settings["stakes"] or ()
        if len(listed) > 1:
            note("The settings list several stakes, so 1 is used. Choose one with --stake.")
        if len(listed) == 1:
            note(f"The stake of {decimal_text(listed[0])} comes from the settings.")
        return listed[0] if len(listed) == 1 else None

    @cached_property
    def _paytables(self) -> int:
        return sum(map(_is_paytable, self.bets))

    @cached_property
    def _game_names(self) -> dict[Path, str | None]:
        files = [user_path(bet) for bet in self.bets if names_a_file(bet)]
        ids = [str(bet) for bet in self.bets if files and not names_a_file(bet)]
        return dict(zip(files, names_apart(files, self.finder.users_games_among(ids)), strict=True))

    def staked(self, bet_id: StrPath, stake: Number | None) -> Staked:
        given = None if stake is None or stake is UNIT_STAKE else parse_stake(stake)
        listed, offer = self.listed(bet_id, given)
        chosen = given or self.usual_stake
        return Staked(listed, offer, *as_paid(listed, chosen, self.house))


@contextmanager
def looking_up(db: StrPath | None, options: BetOptions, bets: Sequence[StrPath] = ()) -> Iterator[Lookup]:
    """The terms are the options over the settings."""
    for name in options.keys() - BetOptions.__annotations__.keys():
        raise unknown("option", name, BetOptions.__annotations__)
    changes = parse_overrides(options.get("overrides") or ())
    settings = with_options(house_settings(db, changes), **{name: options.get(name) for name in TERMS})
    with bet_finder(db, changes) as finder:
        yield Lookup(finder, settings, house_in_force(settings), options, bets)


def staked(bet_id: StrPath, stake: Number | None, db: StrPath | None, options: BetOptions) -> Staked:
    """Finds one bet by its id or in its file, and applies the terms."""
    with looking_up(db, options) as lookup:
        return lookup.staked(bet_id, stake)
