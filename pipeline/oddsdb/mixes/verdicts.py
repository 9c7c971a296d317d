"""Judges actual wins. An alarm must hold for all that the input leaves open, such as rounding and stakes."""

from collections.abc import Sequence
from math import ceil, log
from typing import Literal, NamedTuple

from oddsdb.auditing.payouts.limits import SUMMING_NOISE, Tail
from oddsdb.core.chances import NEARLY_NEVER
from oddsdb.core.words import first_few
from oddsdb.mixes.pools import Pool, PricedRow
from oddsdb.mixes.tail_bounds import most_chance, suspects
from oddsdb.risk.totals.summands import Summands
from oddsdb.risk.walks.steps import grain

ALARMS = ("low", "high")
# Of the file's rows that are far out, only this many are reported.
MOST_FAR_ROWS = 50
# More play than this many times the file's is no advice.
_MOST_PLAY = 100


class Verdict(NamedTuple):
    """`low` and `high` are said of the house's win. It is `ok` just if the win is within the `limits`, ends included.

    An `unclear` one has what would settle it.
    """

    p_value: float
    verdict: Literal["ok", "unclear", "low", "high"]
    limits: tuple[float, float]
    to_settle: str | None = None


def _tails(pool: Pool, tests: int) -> dict[int, Tail]:
    """For each sign, the lower tail of that sign times the players' net, under the rounding that favours it."""

    def summands(sign: int) -> Summands:
        played = [(staked.favouring(sign), staked.stake, rounds) for staked, rounds in pool.played.items()]
        unit = grain(results.grain * stake for results, stake, _ in played)
        each = (
            (n, (sign * float(stake) * results.nets).tolist(), results.chances.tolist())
            for results, stake, n in played
        )
        return Summands.of(each, float(unit))

    high = Tail.of(summands(1), tests)
    is_mirrored = all(staked.least is staked.most for staked in pool.played)
    return {1: high, -1: high.mirrored() if is_mirrored else Tail.of(summands(-1), tests)}


def _facts_lacking(pool: Pool) -> list[str]:
    """What would replace our assumptions about the games, and about how much was played."""
    games = list(dict.fromkeys(row.bet for row in pool.rows))
    named = {
        "a paytable for": [bet.bet.name for bet in games if bet.bet.is_stand_in],
        "a row for each bet of": [bet.bet.name for bet in games if bet.parts],
    }
    counted = {"rounds": "the counted rounds", "mean_stake": "the true turnover"}
    return [
        *(f"{what} {first_few(sorted(set(names)), 3)}" for what, names in named.items() if names),
        *(what for name, what in counted.items() if any(name in row.reported.estimated for row in pool.rows)),
    ]


def _to_settle(pool: Pool, bound: float, level: float) -> str:
    """Only what the file lacks. `bound` is the p-value that holds for all stakes."""
    uneven = [row.reported.stakes for row in pool.rows if not row.reported.stakes.are_flat]
    if facts := _facts_lacking(pool):
        also = " It may also take a row for each stake." if uneven else ""
        return f"give {', and '.join(facts)}.{also}"
    ways = ["a row for each stake", "the rounds' log to oddsdb audit"] if uneven else []
    if bound < 2:
        # The logarithm of Chernoff's bound is in step with the play. Further rows take up to half of the level.
        times = ceil(log(level / 4) / log(bound / 2))
        if times <= _MOST_PLAY or not ways:
            ways.append(f"about {times:,} times the play in more rows that win at this rate")
    lacking = {
        "a stake_std_dev column": any(stakes.std_dev is None for stakes in uneven),
        "the table limit in --max-stake": any(
            stakes.limit is None or stakes.is_limit_assumed for stakes in uneven
        ),
    }
    helps = " or ".join(name for name, is_lacking in lacking.items() if is_lacking)
    easier = f" It may be enough to give {helps}." if helps else ""
    return f"give {', or '.join(ways or ['more play'])}.{easier}"


def _judged(pool: Pool, level: float, tests: int) -> Verdict:
    tails, actual = _tails(pool, tests), float(pool.win or 0)
    # For each sign, the least that it times the win would have been without the rounding of payouts.
    wins = {
        sign: sign * actual - pool.rounding(sign) - SUMMING_NOISE * float(pool.turnover) for sign in tails
    }

    def p_value(sign: int, error: float = 0.0) -> float:
        chance = tails[sign].chance(sign * pool.extra_win - wins[sign] + error)
        return min(max(2 * chance, NEARLY_NEVER), 1.0)

    def limit(sign: int, is_beyond: bool) -> float:
        """It and the p-value are separate bounds on one tail. Where they disagree on the win, the p-value counts."""
        most = sign * pool.extra_win + pool.rounding(sign) + pool.win_error - tails[sign].limit(level / 2)
        return sign * (min(most, sign * actual - pool.win_error) if is_beyond else max(most, sign * actual))

    found, sign = min((p_value(sign), sign) for sign in tails)
    # A figure that only its own rounding puts outside the limits is judged at its nearer end.
    nearer = found if found > level else p_value(sign, pool.win_error)
    is_out = nearer <= level
    limits = limit(-1, is_out and sign < 0), limit(1, is_out and sign > 0)
    if not is_out:
        return Verdict(nearer, "ok", limits)
    if not pool.is_fully_known:
        bound = 2 * most_chance(pool, wins[sign] - pool.win_error, sign)
        if bound > level:
            return Verdict(found, "unclear", limits, _to_settle(pool, bound, level))
        found = max(found, bound)
    return Verdict(found, "high" if sign > 0 else "low", limits)


def _far_rows(rows: Sequence[PricedRow], level: float) -> dict[Pool, Verdict]:
    """Alarms first. The search ends when there are enough of them."""
    suspected = suspects(rows, level)
    alarms: dict[Pool, Verdict] = {}
    unclear: dict[Pool, Verdict] = {}
    for row in suspected:
        found = _judged(pool := Pool([row]), level, len(suspected))
        if found.verdict != "ok":
            (alarms if found.verdict in ALARMS else unclear)[pool] = found
        if len(alarms) == MOST_FAR_ROWS:
            break
    return dict([*alarms.items(), *unclear.items()][:MOST_FAR_ROWS])


def verdicts(pools: Sequence[Pool], alpha: float) -> tuple[dict[Pool, Verdict], dict[Pool, Verdict]]:
    """For the pools that have rounds and an actual win, and for the single rows within them that are not `ok`.

    The chance of any false alarm among all these tests is at most `alpha`, by Bonferroni's inequality. They share
    it equally, but the single rows get at most half, so that a long file does not blunt the tests of its pools.
    """
    alone = {pool.rows[0] for pool in pools if len(pool.rows) == 1}
    every_row = dict.fromkeys(row for pool in pools for row in pool.rows)
    rows = [row for row in every_row if row.can_be_judged and row not in alone]
    known = [pool for pool in pools if all(row.can_be_judged for row in pool.rows)]
    for_rows = alpha * min(len(rows) / (len(rows) + len(known)), 0.5 if known else 1) if rows else 0.0
    judged = {pool: _judged(pool, (alpha - for_rows) / len(known), len(known)) for pool in known}
    return judged, _far_rows(rows, for_rows / len(rows)) if rows else {}
