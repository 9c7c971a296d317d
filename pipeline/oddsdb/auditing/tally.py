"""Adds up the logs, one after another, by bet, group and class of stake."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import polars as pl

from oddsdb.auditing.bad_rows import BadRows
from oddsdb.auditing.catalogue import Catalogue
from oddsdb.auditing.log.cells import MAX_KEYS, classes_for, read_cells
from oddsdb.auditing.log.keys import LogKeys, Texts
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.impossible import impossible_rows
from oddsdb.auditing.payouts.rounding import Coin
from oddsdb.auditing.payouts.withheld import require_stakes_within, withheld
from oddsdb.auditing.replay.mismatches import mismatched_rows
from oddsdb.core.errors import OddsError
from oddsdb.runtime.progress import Progress

# A bet's place in the catalogue, and the names of its groups.
Line = tuple[int, tuple[str, ...]]

_OWN_IDS = "If these are the operator's own ids, give --bet ID or --bet-template."


def bet_places(log: Log, found: Sequence[Texts], catalogue: Catalogue) -> list[int]:
    keys, places = LogKeys(log, found), []
    for texts in found:
        with keys.placed(texts):
            places.append(catalogue.place_of(keys.bet_id(texts), _OWN_IDS * (log.options.bet is None)))
    return places


class Tally:
    """`classes` has a row for each `line` (a place in `lines`) and class of stake, in that order."""

    def __init__(
        self,
        catalogue: Catalogue,
        coin: Coin,
        fineness: int,
        scheme: str | None,
        listing: BadRows,
        progress: Progress,
    ) -> None:
        self._catalogue, self._coin, self.fineness = catalogue, coin, fineness
        self._scheme, self._listing, self._progress = scheme, listing, progress
        self.lines: dict[Line, int] = {}
        self.classes = pl.DataFrame()
        self.impossible: Counter[int] = Counter()
        # Has only the lines of which some round was verified.
        self.mismatched: Counter[int] = Counter()
        # The money that the caps are expected to keep back.
        self.withheld: defaultdict[int, float] = defaultdict(float)
        # The place in the catalogue of each key's bet.
        self.places: dict[Log, list[int]] = {}

    def add(self, log: Log) -> None:
        classes = classes_for(log, self._coin, self.fineness)
        found, cells = read_cells(log, self._coin, classes, self._progress)
        require_stakes_within(log, cells, self._coin.caps)
        places, bets = bet_places(log, found, self._catalogue), self._catalogue.bets
        self.places[log] = places
        groups = map(LogKeys(log, found).groups, found)
        lines = [self.lines.setdefault(line, len(self.lines)) for line in zip(places, groups, strict=True)]
        if len(self.lines) > MAX_KEYS:
            raise OddsError(
                f"The logs have over {MAX_KEYS:,} combinations of bet and group, which is the limit. "
                "Use fewer columns in --by, or audit them in parts."
            )
        cells = cells.with_columns(
            bet=pl.Series(places, dtype=pl.Int32).gather(cells["key"]),
            line=pl.Series(lines, dtype=pl.Int32).gather(cells["key"]),
        )
        for key, money in withheld(log, cells, bets, self._coin.caps).items():
            self.withheld[lines[key]] += money
        for key, count in impossible_rows(log, cells, classes, bets, self._coin, self._listing).items():
            self.impossible[lines[key]] += count
        for key, count in mismatched_rows(
            log, places, bets, self._scheme, self._coin, self._listing, self._progress
        ).items():
            self.mismatched[lines[key]] += count
        self.classes = (
            pl.concat([self.classes, cells], how="diagonal")
            .group_by("line", "stake_class")
            .agg(
                pl.col("rounds", "losses", "stake_sums", "stake_squares", "payout").sum(),
                pl.col("lowest_stakes").min(),
                pl.col("highest_stakes").max(),
            )
            .sort("line", "stake_class")
        )
