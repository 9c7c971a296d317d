"""Tells a game that breaks its scheme from an honest one whose scheme is only like ours.

An honest game has the same odds by any formula, and whichever numbers a bet really covered. So where it disagrees
with our scheme, it pays more as often as it pays less. A game that denies wins only pays less.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import polars as pl

from oddsdb.auditing.replay.scheme_fit import PROOF, Fit, Replayer
from oddsdb.auditing.replay.seeded_rounds import Batch
from oddsdb.auditing.replay.settlements import NO_TABLE

# A fault may touch the whole game, one pair of seeds or one bet. It may show in the rounds or only in the money.
_PARTS = ("game", "session", "bet")
_MEASURES = ("sign", "money")
# Another formula, or another bet, disagrees again and again. An odd round or two were altered.
_FEWEST_EACH_WAY = 3
# Tables of prizes are judged by their order.
_has_no_table = pl.col("table") == NO_TABLE


def _gaps(replayer: Replayer, batch: Batch, fit: Fit) -> pl.DataFrame:
    """What each mismatched round paid beyond its due."""
    wrong = replayer.judged(batch, fit).filter("is_wrong", _has_no_table).join(batch.read(), on="ordinal")
    gap = pl.col("due").clip("least", "most") - pl.col("due")
    return wrong.select(*_PARTS, "nonce", sign=gap.sign(), money=gap * pl.col("stake"))


def _leans(gaps: pl.DataFrame, part: str) -> bool:
    """Whether some part is further to one side than random signs would take it, by Hoeffding's inequality."""
    # Bets that share a draw are wrong together.
    draws = gaps.group_by(part, draw=pl.struct("session", "nonce")).agg(pl.col(_MEASURES).sum())
    measures = pl.col(_MEASURES)
    surprises = draws.group_by(part).agg((measures.sum() ** 2 / (2 * (measures**2).sum())).fill_nan(0))
    tries = len(_PARTS) * len(_MEASURES) * surprises.height
    return bool(surprises.select(_MEASURES).to_numpy().max() >= log(PROOF * tries))


def without_balanced_games(replayer: Replayer, batches: Sequence[Batch], fit: Fit) -> tuple[Fit, list[str]]:
    """The fit without the games whose mismatches go both ways alike, and a remark on each of those."""
    if not fit.sessions["wrong"].sum():
        return fit, []
    sessions, remarks = fit.sessions, []
    for gaps in pl.concat(_gaps(replayer, batch, fit) for batch in batches).partition_by("game"):
        game, more, less = gaps["game"][0], (gaps["sign"] > 0).sum(), (gaps["sign"] < 0).sum()
        if min(more, less) >= _FEWEST_EACH_WAY and not any(_leans(gaps, part) for part in _PARTS):
            sessions = sessions.filter((pl.col("game") != game) | ~_has_no_table)
            remarks.append(
                f"{game} comes near the {fit.scheme} scheme, but paid less than it gives in {less:,} of its rounds "
                f"and more in {more:,}. So would an honest game with another formula, or a log that writes one bet "
                f"for several, such as red for black. If the scheme and the bets are right, give --scheme "
                f"{fit.scheme} to count these rounds as mismatches."
            )
    return replace(fit, sessions=sessions), remarks
