"""A row of a mix as rounds of a bet, with what is known of their stakes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import ceil, floor, sqrt

from oddsdb.core.errors import OddsError
from oddsdb.mixes.reader import PLAY, MixRow
from oddsdb.mixes.win_columns import EITHER_WIN, RESULTS
from oddsdb.runtime.progress import note
from oddsdb.runtime.threads import kept

MAX_ROUNDS = 10**12
# Where a row says nothing of its largest stake, we assume one, or a single huge stake could explain almost any result.
# It is this many mean stakes, and beyond `ASSUMED_ROUNDS` it grows with the root of the rounds. A limit that kept in
# step with the turnover would leave a verdict unclear however many rounds were played.
ASSUMED_MEANS, ASSUMED_ROUNDS = 1000, 100_000
# Rounds that come from hours, and a stake that comes from the settings, are estimates. An alarm must hold if the truth
# was anywhere between these multiples of them.
_OFF_BY = (Fraction(1, 2), Fraction(2))
_LARGE_EXTRA_EDGE = Fraction(1, 5)


@dataclass(frozen=True)
class Stakes:
    """`std_dev` is 0 for flat stakes, and None if it is unknown. `limit` is a stake that none is above."""

    rounds: int
    turnover: Fraction
    std_dev: float | None
    limit: Fraction | None = None
    is_limit_assumed: bool = False

    @kept
    def mean(self) -> Fraction:
        return self.turnover / self.rounds

    @property
    def are_flat(self) -> bool:
        return self.std_dev == 0

    @kept
    def largest(self) -> float:
        """The most that one stake can have been. A deviation limits it by Samuelson's inequality."""
        most = float(min(self.turnover, self.limit or self.turnover))
        if self.std_dev is None:
            return most
        return min(most, float(self.mean) + self.std_dev * sqrt(self.rounds - 1))

    @property
    def most_squares(self) -> float:
        """The most that the squares of the stakes can add up to."""
        most = float(self.turnover) * self.largest
        if self.std_dev is None:
            return most
        return min(most, self.rounds * (float(self.mean) ** 2 + self.std_dev**2))

    def likely(self) -> list[tuple[Fraction, int]]:
        """One or two stakes, each with its rounds, that have this turnover and deviation.

        The larger is as rare as gives the skew of a gamma distribution, and keeps to the limit.

        >>> [(round(float(stake), 2), rounds) for stake, rounds in Stakes(100, Fraction(1000), 10).likely()]
        [(5.97, 86), (34.78, 14)]
        """
        if not self.std_dev:
            return [(self.mean, self.rounds)]
        rounds, mean, variance = self.rounds, float(self.mean), self.std_dev**2
        skewed = floor(rounds * (1 - sqrt(variance / (variance + mean**2))) / 2)
        within_limit = ceil(rounds * variance / (variance + (self.largest - mean) ** 2) - 1e-9)
        high_rounds = min(max(skewed, within_limit, 1), rounds - 1)
        high = Fraction(f"{mean + self.std_dev * sqrt((rounds - high_rounds) / high_rounds):.12g}")
        high = min(high, self.turnover / high_rounds, self.limit or high)
        low = (self.turnover - high * high_rounds) / (rounds - high_rounds)
        return [(low, rounds - high_rounds)] * (low > 0) + [(high, high_rounds)]


@dataclass(frozen=True)
class ReportedRow:
    """`win` is the house's actual win. The rounding of the row's figures may have moved it by `win_error`.

    Its "rounds" and its "mean_stake" may be `estimated`. Then the true stakes lie between the `extremes`.
    Without `has_rounds` it is a handle alone. That stands as one round, of which only the mean win counts.
    """

    name: str
    stakes: Stakes
    extremes: Sequence[Stakes]
    estimated: Collection[str]
    has_rounds: bool
    extra_edge: Fraction
    win: Fraction | None
    win_error: float
    drop: Fraction | None


def _shown(amount: Fraction | float) -> str:
    return f"{float(amount):,.12g}"


def _turnover(row: MixRow, rounds: int) -> tuple[Fraction, Fraction]:
    """The turnover, and how far rounding may have moved it, which is 0 if the row gives a flat stake."""
    figures, errors = row.figures, row.errors
    name = "stake" if "stake" in figures else "mean_stake"
    stake, turnover = figures.get(name), figures.get("turnover")
    if stake is None:
        if turnover is None:
            other = f", or give {row.game.name} a stake in the settings" if row.game else ""
            raise OddsError(f"There is no stake and no turnover. Fill in one of them{other}.")
        return turnover, errors["turnover"]
    is_flat = name == "stake" and not figures.get("stake_std_dev")
    if turnover is None:
        return stake * rounds, Fraction(0) if is_flat else errors[name] * rounds
    # A mean may have been cut, not rounded.
    if abs(turnover - stake * rounds) > 2 * (errors[name] * rounds + errors["turnover"]):
        raise OddsError(
            f"{rounds:,} rounds at {_shown(stake)} make {_shown(stake * rounds)}, but the turnover is "
            f"{_shown(turnover)}. Correct the row, or leave one of the two empty."
        )
    return turnover, Fraction(0) if is_flat and turnover == stake * rounds else errors["turnover"]


def _std_dev(row: MixRow, rounds: int, mean: Fraction, limit: Fraction | None) -> float | None:
    if (given := row.figures.get("stake_std_dev")) is None:
        return None
    # Bhatia and Davis's bound. A sample's deviation, or a rounded one, may be a little above it.
    most = sqrt((min(limit or mean * rounds, mean * rounds) - mean) * mean)
    if given - row.errors["stake_std_dev"] > 1.01 * most * sqrt(rounds / (rounds - 1)):
        raise OddsError(
            f"These stakes cannot deviate by {_shown(given)}, since {most:,.6g} is the most that their rounds, "
            "mean and maximum allow. Give the standard deviation of one round's stake."
        )
    return min(float(given), most)


def _win(row: MixRow, turnover: Fraction, turnover_error: Fraction) -> tuple[Fraction | None, float]:
    name, sign = ("player_win", -1) if "player_win" in row.figures else ("win", 1)
    win, payout = sign * row.figures[name] if name in row.figures else None, row.figures.get("payout")
    if payout is not None:
        error = turnover_error + row.errors["payout"]
        kept_back, either = turnover - payout, row.figures.get(EITHER_WIN)
        if either is not None and abs(abs(kept_back) - abs(either)) > 2 * (error + row.errors[EITHER_WIN]):
            raise OddsError(
                f"The turnover less the payout is {_shown(kept_back)}, but another column gives a result of "
                f"{_shown(either)}. Correct the row, or give --column win=none to go by the payout."
            )
        if win is None:
            return kept_back, float(error)
        if abs(kept_back - win) > 2 * (error + row.errors[name]):
            raise OddsError(
                f"The turnover less the payout is {_shown(kept_back)}, but the house's win is {_shown(win)}. "
                "A payout includes the stake. Correct the row, or give --column win=none or --column payout=none."
            )
    if win is None:
        return None, 0.0
    return win, float(row.errors[name]) + float(turnover_error) * abs(float(win)) / float(turnover)


def _extra_edge(row: MixRow) -> Fraction:
    extra = row.figures.get("extra_edge", (row.game and row.game.extra_edge) or Fraction(0))
    if abs(extra) >= 1:
        raise OddsError(
            f"The extra edge {_shown(extra)} is not a share of the stake. Write it like 0.015 or 1.5%."
        )
    if abs(extra) > _LARGE_EXTRA_EDGE:
        note(f"{row.place}: the extra edge is {float(extra):.0%}. For a percentage, add a % sign.", "extra")
    return extra


def is_played(row: MixRow) -> bool:
    return next((row.figures[name] for name in PLAY if name in row.figures), None) != 0


def _require_signs(row: MixRow) -> None:
    for name in ("stake", "mean_stake", "turnover", "max_stake", "hours", "rounds_per_hour"):
        if row.figures.get(name, 1) <= 0:
            raise OddsError(f"The {name} is {_shown(row.figures[name])}. It must be above 0.")
    for name in ("stake_std_dev", "drop"):
        if row.figures.get(name, 0) < 0:
            raise OddsError(f"The {name} is {_shown(row.figures[name])}. It must be 0 or more.")


def _completed(row: MixRow) -> tuple[MixRow, list[str]]:
    """With the rounds and the stake that follow from its other cells and its game, and which of those are estimates."""
    figures, errors, game, estimated = dict(row.figures), dict(row.errors), row.game, []
    stake = "stake" if "stake" in figures else "mean_stake"
    pace = figures.get("rounds_per_hour", game and game.rounds_per_hour)
    if "rounds" not in figures and stake in figures and "turnover" in figures:
        figures["rounds"] = Fraction(ceil(figures["turnover"] / figures[stake]))
        if figures["rounds"] * figures[stake] != figures["turnover"]:
            del figures[stake]
    elif "rounds" not in figures and "hours" in figures and pace:
        figures["rounds"] = Fraction(max(round(figures["hours"] * pace), 1))
        estimated.append("rounds")
    if stake not in figures and "turnover" not in figures and game and game.stake:
        figures["mean_stake"], errors["mean_stake"] = game.stake, Fraction(0)
        estimated.append("mean_stake")
    if estimated and "payout" in figures and "turnover" not in figures:
        raise OddsError(
            "A payout gives the win only beside the true turnover, and this one is an estimate. Add a turnover "
            "column, or give the house's win and --column payout=none."
        )
    return replace(row, figures=figures, errors=errors), estimated


def _rounds(row: MixRow) -> int:
    if (rounds := row.figures.get("rounds")) is None and "turnover" in row.figures:
        return 1
    if rounds is None and "hours" in row.figures:
        other = f", or give {row.game.name} one in the settings" if row.game else ""
        raise OddsError(f"Hours need a pace. Add a rounds_per_hour column{other}.")
    if rounds is None:
        raise OddsError("The number of rounds is missing. Fill it in, or remove the row.")
    if rounds.denominator != 1 or not 0 <= rounds <= MAX_ROUNDS:
        raise OddsError(f"The rounds, {_shown(rounds)}, must be a whole number from 0 to {MAX_ROUNDS:,}.")
    return int(rounds)


def _extremes(stakes: Stakes, estimated: Collection[str], is_turnover_known: bool) -> Iterator[Stakes]:
    factors = (_OFF_BY if name in estimated else (Fraction(1),) for name in ("rounds", "mean_stake"))
    for of_rounds, of_stake in product(*factors):
        rounds, mean = ceil(stakes.rounds * of_rounds), stakes.mean * of_stake
        turnover = stakes.turnover if is_turnover_known else rounds * min(mean, stakes.limit or mean)
        yield replace(stakes, rounds=rounds, turnover=turnover)


def _with_assumed_limit(stakes: Stakes) -> Stakes:
    assumed = stakes.mean * ceil(ASSUMED_MEANS * sqrt(max(stakes.rounds / ASSUMED_ROUNDS, 1)))
    return replace(stakes, limit=assumed, is_limit_assumed=True) if assumed < stakes.largest else stakes


def reported_row(
    row: MixRow, flat_stakes: bool, max_stake: Fraction | None, max_payout: Fraction | None
) -> ReportedRow | None:
    """None for a bet that nobody played."""
    if not is_played(row):
        if any(row.figures.get(name) for name in ("turnover", *RESULTS)):
            raise OddsError("There is money but no round. Fill in what was played, or remove the row.")
        return None
    _require_signs(row)
    row, estimated = _completed(row)
    figures, rounds = row.figures, _rounds(row)
    turnover, error = _turnover(row, rounds)
    has_rounds, stated_limit = "rounds" in figures, figures.get("max_stake", max_stake)
    # No house takes a stake above the most that it pays.
    limit = min(filter(None, (stated_limit, max_payout)), default=None) if has_rounds else None
    mean = turnover / rounds
    if limit and limit * rounds < turnover - error:
        raise OddsError(
            f"The mean stake of {_shown(mean)} is above the maximum of {_shown(limit)}. Correct one of them."
        )
    is_flat = (not error and "mean_stake" not in estimated) or rounds == 1 or (limit and limit <= mean)
    std_dev = 0.0 if is_flat else _std_dev(row, rounds, mean, limit)
    if std_dev is None and flat_stakes:
        std_dev = 0.0
    stakes = Stakes(rounds, turnover, std_dev, limit and max(limit, mean))
    extremes = list(_extremes(stakes, estimated, "turnover" in figures)) if estimated else []
    if stakes.std_dev is None and stated_limit is None:
        stakes, *extremes = map(_with_assumed_limit, (stakes, *extremes))
    win, win_error = _win(row, turnover, error)
    return ReportedRow(
        row.name,
        stakes,
        extremes or [stakes],
        estimated,
        has_rounds,
        _extra_edge(row),
        win,
        win_error,
        figures.get("drop"),
    )
