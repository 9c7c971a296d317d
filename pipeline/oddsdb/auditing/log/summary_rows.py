"""Takes a log's totals, subtotals and averages out of the table `counted`, whatever their labels say.

Their search needs the rows in order, which is a second reading. It is made only where the first rows, the last rows
or the counted cells give a reason.
"""

from collections.abc import Callable

import duckdb
import numpy as np

from oddsdb.auditing.log.end_rows import MOST_END_ROWS, Sums, end_summaries
from oddsdb.auditing.log.rounds import KEEP_TOTALS, SAMPLE_ROWS, Kind, Log, listed_rows
from oddsdb.auditing.log.total_rows import Places, Rows, summary_rows
from oddsdb.core.errors import OddsError
from oddsdb.runtime.progress import Progress

# The search holds the stakes and payouts in memory.
MAX_SEARCHED = 12_000_000
_FOOTER_ROWS = 3
_QUICKLY_READ = 200_000


def _rows_of(log: Log, table: str) -> Rows:
    found = log.stream.connection.sql(f"select stake, payout, is_numbered from {table}").fetchnumpy()
    return Rows(*map(np.asarray, found.values()))


def _note(log: Log, count: int, rows: list[int], progress: Progress) -> None:
    what = "totals row" if count == 1 else "totals rows"
    progress.note(
        f"{log.layout}: skipped {count:,} {what} ({listed_rows(rows, count)}), whose stake and payout are the "
        f"sums or averages of other rows. {KEEP_TOTALS}"
    )


def _skip_lone_total(log: Log, progress: Progress) -> bool:
    """The usual case shows in the cells: one row is the sum of all others."""
    connection = log.stream.connection
    found = connection.execute("""
        select counted.rowid, counted.stake_sums
        from counted, (
            select sum(rounds) as rounds, fsum(stake_sums) as stake, fsum(payout) as payout
            from counted where kind = 0
        ) as whole
        where kind = 0 and counted.rounds = 1 and whole.rounds > 3 and whole.payout <> 0
            and abs(2 * counted.stake_sums - whole.stake) <= 1e-9 * whole.stake
            and abs(2 * counted.payout - whole.payout) <= 1e-9 * abs(whole.payout)""").fetchall()
    for cell, stake in found:
        connection.execute("delete from counted where rowid = ?", [cell])
        ((row,),) = log.first_rows(f"kind = 0 and stake = {stake:.17e}")
        log.total_stake = stake
        connection.execute(f"delete from {log.stream.sample_name} where stake = ?", [stake])
        _note(log, 1, [row], progress)
    return bool(found)


def _may_have_summaries(log: Log, rounds: int) -> bool:
    """Short blocks show among the first rows. The sums of long ones are huge stakes that return what the rest does."""
    first = _rows_of(log, log.stream.sample_name)
    if len(summary_rows(first)):
        return True
    if rounds <= len(first) or not len(first):
        return False
    ((share, own_return, whole_return),) = log.stream.connection.execute(
        """
        select fsum(stake_sums) filter (is_huge) / fsum(stake_sums),
            fsum(payout) filter (is_huge) / fsum(stake_sums) filter (is_huge), fsum(payout) / fsum(stake_sums)
        from (select *, highest_stakes > ? as is_huge from counted where kind = 0)""",
        [float(np.median(first.stakes)) * SAMPLE_ROWS / 100],
    ).fetchall()
    return bool(share and share > 0.2 and abs(own_return - whole_return) <= 0.02 * abs(whole_return))


def _whole(log: Log) -> Sums:
    (sums,) = log.stream.connection.execute(
        "select coalesce(sum(rounds), 0), fsum(stake_sums), fsum(payout) from counted where kind = 0"
    ).fetchall()
    return Sums(*sums)


def _skip_found(
    log: Log,
    find: Callable[[Rows], Places],
    recount: Callable[[], object],
    progress: Progress,
    among: str = "true",
) -> bool:
    """Reads the rounds in order, and leaves out those that `find` picks. `among` is SQL on a round's `place`."""
    connection = log.stream.connection
    log.stream.run(
        lambda source: (
            f"""
        create or replace table ordered as
        select ordinal, stake, payout, is_numbered, row_number() over () as place
        from {log.rows(source)} where kind = 0 qualify {among}"""
        ),
        numbered=True,
    )
    places = find(_rows_of(log, "ordered"))
    ordinals = np.asarray(connection.sql("select ordinal from ordered").fetchnumpy()["ordinal"])
    skipped = ordinals[places].tolist()
    connection.execute("drop table ordered")
    if skipped:
        _note(log, len(skipped), [log.stream.row_number(ordinal) for ordinal in skipped[:5]], progress)
        log.stream.leave_out(skipped)
        recount()
    return bool(skipped)


def _skip_summaries(log: Log, recount: Callable[[], object], progress: Progress) -> bool:
    rounds = _whole(log).count
    if not _may_have_summaries(log, rounds):
        return False
    if rounds > MAX_SEARCHED:
        progress.note(
            f"{log.layout} may have subtotals, which are looked for only up to {MAX_SEARCHED:,} rows. "
            "Remove them, or audit the log in parts."
        )
        return False
    return _skip_found(log, summary_rows, recount, progress)


def _may_have_end_rows(log: Log, whole: Sums) -> bool:
    rows = _rows_of(log, log.stream.sample_name)
    if len(rows) < whole.count:
        if not (tail := log.stream.tail()):
            # A long log is not worth a second reading, unless its first rows give a reason.
            return whole.count <= _QUICKLY_READ or bool(len(end_summaries(rows, whole)))
        try:
            last = _rows_of(log, f"{log.rows(tail)} where kind = 0")
        except duckdb.InvalidInputException:
            # The tail starts inside a quoted cell.
            return True
        rows = rows.followed_by(last[-MOST_END_ROWS:])
    return bool(len(end_summaries(rows, whole)))


def _skip_end_rows(log: Log, recount: Callable[[], object], progress: Progress) -> None:
    whole = _whole(log)
    ends = f"place <= {SAMPLE_ROWS} or place > {whole.count - MOST_END_ROWS}"
    _skip_found(log, lambda rows: end_summaries(rows, whole), recount, progress, among=ends)


def _require_true_totals(log: Log) -> None:
    """Many rows with a totals label are subtotals only if they add up. Otherwise the label is a round's own text."""
    summed = "payout" if log.options.stake else "stake_sums"
    ((count, ratio),) = log.stream.connection.execute(f"""
        select sum(rounds) filter (kind = {Kind.TOTAL} and {summed} is not null),
            fsum({summed}) filter (kind = {Kind.TOTAL}) / nullif(fsum({summed}) filter (kind = {Kind.ROUND}), 0)
        from counted""").fetchall()
    if (count or 0) > _FOOTER_ROWS and not (ratio and ratio > 0.5 and abs(ratio - round(ratio)) < 1e-3):
        ((row,),) = log.first_rows(f"kind = {Kind.TOTAL}")
        raise OddsError(
            f"{log.layout.place(row)} is the first of {count:,} rows that start like totals, but they do not add "
            f"up the others. Remove them. {KEEP_TOTALS}"
        )


def skip_totals(log: Log, recount: Callable[[], object], progress: Progress) -> None:
    """`recount` makes the table `counted` anew."""
    if log.options.keep_totals:
        return
    had_subtotals = not _skip_lone_total(log, progress) and _skip_summaries(log, recount, progress)
    # The first and last rows of the file may still hold those subtotals, and then tell nothing.
    if had_subtotals or _may_have_end_rows(log, _whole(log)):
        _skip_end_rows(log, recount, progress)
    _require_true_totals(log)
