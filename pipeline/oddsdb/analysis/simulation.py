"""Plays a bet by its game's own rules, and sets what happened beside the exact figures."""

from fractions import Fraction
from functools import cache
from math import sqrt
from typing import Unpack

import numpy as np
import polars as pl

from oddsdb.core.arrays import Doubles, Random
from oddsdb.core.bets import Bet
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Player
from oddsdb.intake.values.typed import Number, parse_whole
from oddsdb.pricing.metrics import bet_metrics
from oddsdb.pricing.paid_bets import Staked, credited_metrics, stacked
from oddsdb.pricing.resolver import BetOptions, staked_bets
from oddsdb.pricing.sources import Bets
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, with_notes
from oddsdb.runtime.threads import in_parallel

MAX_ROUNDS = 2_000_000_000
# Each batch has its own stream of the seed, so results do not depend on the number of cores.
BATCH = 2**17


def _totals(play: Player, rounds: int, seed: int) -> Doubles:
    """Hits, wins, and the sums of the net results and of their squares."""

    def batch(start: int) -> Doubles:
        nets = play(np.random.default_rng([seed, start // BATCH]), min(BATCH, rounds - start))
        return np.array(
            [np.count_nonzero(nets > -1), np.count_nonzero(nets > 0), nets.sum(), np.square(nets).sum()]
        )

    totals: Doubles = np.sum(in_parallel(batch, range(0, rounds, BATCH)), axis=0)
    return totals


def _paid(play: Player, found: Staked) -> Player:
    """Applies the terms to each round. A floored float is wrong, so a result first becomes its exact fraction."""
    exact = {float(outcome.net_units): outcome.net_units for outcome in found.listed.outcomes}

    @cache
    def paid(net: float) -> float:
        return float(found.terms.net_units(exact.get(net) or Fraction(net).limit_denominator(10**6)))

    def play_for_money(random: Random, rounds: int) -> Doubles:
        nets, places = np.unique(play(random, rounds), return_inverse=True)
        return np.array([paid(net) for net in nets.tolist()])[places]

    return play_for_money


def _spread_of_deviation(bet: Bet, mean: float, std_dev: float) -> float:
    """The standard error of an observed deviation, times the square root of the rounds."""
    if not std_dev:
        return 0.0
    kurtosis = sum(float(o.probability) * ((float(o.net_units) - mean) / std_dev) ** 4 for o in bet.outcomes)
    return std_dev * sqrt(max(kurtosis - 1, 0)) / 2


def _z_score(gap: float, spread: float, rounds: int) -> float | None:
    return round(gap * sqrt(rounds) / spread, 2) + 0.0 if spread > 1e-6 else None


def _rows(found: Staked, count: int, stream: int, progress: Progress) -> pl.DataFrame:
    bet = found.bet
    if bet.is_stand_in:
        raise OddsError(f"{bet.name} has only an edge and a deviation, and no rules to play. Leave it out.")
    if (play := found.play) is None:
        raise OddsError(
            f"{bet.bet_id} is only a list of outcomes, with no rules to play. `bet_metrics` has its figures."
        )
    if found.terms.house.changes_payouts and found.listed.solve_again:
        play = found.listed.solve_again(found.terms.net_units).play
    elif found.terms.house.changes_payouts:
        play = _paid(play, found)
    exact = credited_metrics(bet_metrics([found.paid]), [found.terms]).row(0, named=True)
    with progress.step("playing"):
        hits, wins, mean, mean_square = (_totals(play, count, stream) / count).tolist()

    credited = mean + float(found.terms.house.cashback or 0)
    hit, win, std_dev = exact["hit_probability"], exact["win_probability"], exact["std_dev"]
    if 0 < win * count < 10:
        progress.note(f"Only {win * count:.2g} wins are expected, too few for standard errors to mean much.")
    figures = {
        "hit_probability": (hits, sqrt(hit * (1 - hit))),
        "win_probability": (wins, sqrt(win * (1 - win))),
        "return_to_player": (1 + credited, std_dev),
        "house_edge": (-credited, std_dev),
        "std_dev": (
            sqrt(max(mean_square - mean**2, 0)),
            _spread_of_deviation(bet, -exact["house_edge"], std_dev),
        ),
    }
    rows = [
        {
            "bet_id": bet.bet_id,
            "statistic": name,
            "observed": round(observed, 10) + 0.0,
            "exact": exact[name],
            "standard_error": significant(spread / sqrt(count), 6),
            "z_score": _z_score(observed - exact[name], spread, count),
            "rounds": count,
            "seed": stream,
            "method": "simulated",
        }
        for name, (observed, spread) in figures.items()
    ]
    return found.labelled(pl.DataFrame(rows, schema_overrides={"z_score": pl.Float64}))


@with_notes
def simulate(
    bet_id: Bets,
    *,
    rounds: int | str = 1_000_000,
    seed: int | str = 0,
    stake: Number | None = None,
    db: StrPath | None = None,
    progress: Progress = SILENT,
    **options: Unpack[BetOptions],
) -> pl.DataFrame:
    """A row for each bet and statistic: `observed`, `exact`, and the `standard_error` that the exact odds imply."""
    count = parse_whole(rounds, "number of rounds", 1, MAX_ROUNDS)
    stream = parse_whole(seed, "seed", 0, 2**63 - 1)
    return stacked(_rows(found, count, stream, progress) for found in staked_bets(bet_id, stake, db, options))
