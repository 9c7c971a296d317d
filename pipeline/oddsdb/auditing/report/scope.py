"""What an audit covered, in words that may leave this machine: no folders and no server seeds."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from oddsdb.auditing.log.headings import time_column
from oddsdb.auditing.log.rounds import Log
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.rows import text_of
from oddsdb.intake.tables.sql_numbers import cell_of
from oddsdb.intake.values.dates import orders_possible, read_day

# A column with more different days than this holds something else.
_MOST_DAYS = 50_000


class LogFile(NamedTuple):
    """`days` are its first and its last, or none if they are not known."""

    name: str
    days: tuple[date, ...]


def require_no_seed_groups(logs: Sequence[Log]) -> None:
    """A seed that is still in use tells every coming result."""
    for log in logs:
        for heading in (log.table.header[group.column] for group in log.columns.groups):
            if "seed" in heading.lower() and not re.search("client|hash", heading.lower()):
                raise OddsError(
                    f"The page of --report would show the seeds in {heading!r}. Group by another column, such as "
                    "their hash, or leave out --report."
                )


def without_folders(paths: Sequence[Path]) -> Callable[[str], str]:
    """Rewrites a text that names these files. Files of one name are numbered in the order given.

    >>> without_folders([Path("a/log.csv"), Path("b/log.csv"), Path("b/c.csv")])("b/log.csv, row 2, and b/c.csv")
    'log.csv (2), row 2, and c.csv'
    """
    distinct = list(dict.fromkeys(paths))
    alike, seen, names = Counter(path.name for path in distinct), Counter[str](), {}
    for path in distinct:
        seen[path.name] += 1
        names[str(path)] = f"{path.name} ({seen[path.name]})" if alike[path.name] > 1 else path.name
    if not names:
        return str
    longest_first = sorted(names, key=len, reverse=True)
    pattern = re.compile("|".join(rf"(?<!\w){re.escape(name)}" for name in longest_first))
    return lambda text: pattern.sub(lambda match: names[match[0]], text)


def _days(log: Log) -> list[date]:
    """Empty unless every round has a day that is beyond doubt. An audit that needs no times is not stopped by them."""
    try:
        day = log.day_sql(time_column(log.table, log.options))
        found = log.run(
            f"select distinct ({day})::varchar from {log.rows(log.stream.rows)} where kind = 0 limit {_MOST_DAYS}"
        )
        texts = [text_of(cell_of(text)) for (text,) in found]
        orders = orders_possible(texts)
        return [read_day(text, log.options.date_order, orders) for text in texts if len(texts) < _MOST_DAYS]
    except OddsError:
        return []


def log_file(log: Log) -> LogFile:
    """It takes one more reading of a log that has times."""
    days = _days(log)
    return LogFile(str(log.table), (min(days), max(days)) if days else ())
