"""Takes totals out of a log that has been counted.

The search for them needs the rounds in order, which is a second reading. A long log gets that only if its first rows,
its last rows or its largest stakes give a reason.
"""

import numpy as np
import polars as pl

from oddsdb.auditing.log.rounds import KEEP_TOTALS, NAMED_ROWS, SAMPLE_ROWS, Kind, Log
from oddsdb.auditing.log.total_rows import END_ROWS, Rows, Sums, total_rows
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.rows import RowKind
from oddsdb.runtime.progress import note

# The search holds the stakes and payouts in memory.
MAX_SEARCHED = 12_000_000
QUICKLY_READ = 200_000
_FOOTER_ROWS = 3


def _rounds_in(log: Log, relation: str) -> pl.DataFrame:
    return log.frame(f"select stake, payout, is_numbered from {relation} where kind = 0")


def _as_rows(rounds: pl.DataFrame) -> Rows:
    return Rows(*(column.to_numpy() for column in rounds))


def _has_huge_stakes(log: Log, whole: Sums) -> bool:
    """A grand total is much of the turnover by itself. Sums of long blocks are so together, and return what all do."""
    ((largest, stake, payout),) = log.run(f"""
        select max(highest_stakes), fsum(stake_sums), fsum(payout) from counted
        where kind = 0 and highest_stakes > (select 100 * median(stake) from {log.sample})""")
    if not stake or stake < whole.stake / 10:
        return False
    returns_as_all_do = np.isclose(payout / stake, whole.payout / whole.stake, rtol=0.02)
    return bool(largest > whole.stake / 10 or returns_as_all_do)


def _may_have_totals(log: Log, whole: Sums) -> bool:
    seen = _rounds_in(log, log.sample)
    if seen.height < whole.rounds:
        if whole.rounds <= QUICKLY_READ or _has_huge_stakes(log, whole):
            return True
        if tail := log.stream.tail():
            seen = pl.concat([seen, _rounds_in(log, log.rows(tail)).tail(END_ROWS)])
    return len(total_rows(_as_rows(seen), whole)) > 0


def skip_unlabelled_totals(log: Log) -> bool:
    """Hides the totals that only their numbers give away, and says if there were any."""
    (sums,) = log.run("select sum(rounds), fsum(stake_sums), fsum(payout) from counted where kind = 0")
    whole, searched = Sums(*sums), "true"
    if not whole.rounds or not _may_have_totals(log, whole):
        return False
    if whole.rounds > MAX_SEARCHED:
        searched = (
            f"place <= {SAMPLE_ROWS} or place > {whole.rounds - END_ROWS} or stake > {whole.stake / 10}"
        )
        note(
            f"{log.table} may have subtotals, which are looked for only up to {MAX_SEARCHED:,} rows. "
            "If it has, remove them, or audit the log in parts."
        )
    log.run(f"""
        create or replace table ordered as
        select ordinal, kind, stake, payout, is_numbered, row_number() over () as place
        from {log.rows(log.stream.numbered)} where kind = 0 qualify {searched}""")
    places = total_rows(_as_rows(_rounds_in(log, "ordered")), whole)
    ordinals = log.frame("select ordinal from ordered")["ordinal"].gather(places)
    log.run("drop table ordered")
    if count := len(ordinals):
        first = [log.stream.row_number(ordinal) for ordinal in ordinals[:NAMED_ROWS]]
        note(
            f"{log.table.skipped_note(RowKind.SUMMARY, first, count)} Their stake and payout are the sums or "
            f"averages of other rows. {KEEP_TOTALS}"
        )
        log.stream.leave_out(ordinals.to_list())
    return count > 0


def require_true_totals(log: Log) -> None:
    """Many rows with a totals label are subtotals only if they add up. Otherwise the label is a round's own text."""
    summed = "payout" if log.options.stake else "stake_sums"
    ((count, rounds, ratio),) = log.run(f"""
        select sum(rounds) filter (kind = {Kind.TOTAL} and {summed} is not null),
            sum(rounds) filter (kind = {Kind.ROUND}),
            fsum({summed}) filter (kind = {Kind.TOTAL}) / nullif(fsum({summed}) filter (kind = {Kind.ROUND}), 0)
        from counted""")
    # Each level of totals adds up all rounds once, and in fewer rows.
    add_up = ratio and ratio > 0.5 and abs(ratio - round(ratio)) < 1e-3 and count < 0.9 * ratio * rounds
    if (count or 0) > _FOOTER_ROWS and not add_up:
        ((row,),) = log.first_rows(f"kind = {Kind.TOTAL}")
        raise OddsError(
            f"{log.table.place(row)} is the first of {count:,} rows that start like totals, but they do not add "
            f"up the others. Remove them. {KEEP_TOTALS}"
        )
