"""A lookup table as one bet. A slot's maths hands over such a table: an id, a weight and a payout for every round."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

import polars as pl

from oddsdb.core.bets import LUMP, Bet, Method, Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.equipment.lumping.lumps import GRID, lumped
from oddsdb.equipment.lumping.payout_bands import payout_bands
from oddsdb.equipment.own_game import TOP_PRIZE, Banded, OwnGame, TopPrize, Unlumped
from oddsdb.intake.tables.layout import Source, name_of
from oddsdb.paytables.lookup_rows import STAKE, Weights, read_weights
from oddsdb.paytables.options import Options

# The most payouts that a PAR sheet or a database lists. Risk is solved over all of them.
MAX_LISTED = 5_000
_OPTIONS = ("lookup_table", "game", "sheet", "decimal_mark", "weight_column", "multiplier_column")


def _outcome(payout: int, chance: Fraction, prefix: str = "x") -> Outcome:
    multiplier = Fraction(payout, STAKE)
    return Outcome(f"{prefix}{decimal_text(multiplier)}" if payout else "lose", chance, multiplier - 1)


@dataclass(frozen=True)
class LookupTable:
    # Has no outcomes: a million of them are too slow as objects.
    bet: Bet
    weights: Weights
    notes: tuple[str, ...]

    @property
    def outcomes(self) -> pl.DataFrame:
        """The `probability` and `net_units` of every payout, as doubles."""
        return self.weights.as_doubles().select(
            probability=pl.col("weight") / float(self.weights.total),
            net_units=(pl.col("payout") - STAKE) / STAKE,
        )

    def as_game(self, with_outcomes: bool = True) -> OwnGame:
        """The list of outcomes is lumped like a slot's if it would be too long."""
        if not with_outcomes:
            return OwnGame(self.bet.name, (self.bet,), self.notes)
        weights, total = self.weights.by_payout(), self.weights.total
        if len(weights) <= MAX_LISTED:
            outcomes = tuple(_outcome(payout, Fraction(weights[payout], total)) for payout in sorted(weights))
            return OwnGame(self.bet.name, (replace(self.bet, outcomes=outcomes),), self.notes)
        chances, width = _lumped_chances(weights, total)
        outcomes = tuple(_outcome(payout, chances[payout], LUMP) for payout in sorted(chances))
        note = (
            f"{self.bet.name} has {len(weights):,} different payouts. A PAR sheet or a database lists at most "
            f"{MAX_LISTED:,}, and labels the bet approximate: payouts within {width:.1%} of each other are lumped "
            "into fewer with the same chance, mean and variance. `oddsdb price` does not lump a table that it prices "
            "alone, with no stake, terms or --set."
        )
        bet, top = replace(self.bet, outcomes=outcomes, method="approximate"), max(weights)
        top_prize = TopPrize(TOP_PRIZE, Fraction(top, STAKE), Fraction(weights[top], total))
        unlumped = Unlumped(top_prize, lambda: Banded(payout_bands(weights, total, STAKE)))
        return OwnGame(bet.name, (bet,), (*self.notes, note), unlumped={bet.bet_id: unlumped})


def _lumped_chances(weights: Counter[int], total: int) -> tuple[dict[int, Fraction], float]:
    kept, width = lumped(weights, total, STAKE, MAX_LISTED)
    # Rounding leaves the sum a hair off, which the likeliest payout takes up.
    kept[max(kept, key=kept.__getitem__)] += GRID - kept.total()
    return {payout: Fraction(weight, GRID) for payout, weight in kept.items()}, width


def read_lookup_table(path: Source, game: str, options: Options) -> LookupTable:
    for name, value in vars(options).items():
        if value and name not in (*_OPTIONS, "played"):
            option = name.replace("bet_columns", "bet_column").replace("_", "-")
            raise OddsError(f"--{option} does not apply to a lookup table. Leave it out.")
    notes: list[str] = []
    weights = read_weights(path, options, notes.append)
    method: Method = "approximate" if weights.is_rounded else "exact"
    return LookupTable(
        Bet(f"{game}/main", options.game or name_of(path), (), method=method), weights, tuple(notes)
    )
