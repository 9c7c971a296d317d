"""Opens the files and frames of an audit as logs."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from oddsdb.auditing.log.columns import header_roles
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.options import AuditOptions
from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import literal
from oddsdb.intake.tables.sources import Source, file_source, frame_source
from oddsdb.intake.tables.sql_numbers import NumberReader
from oddsdb.intake.tables.streams import Stream
from oddsdb.intake.values.typed import several
from oddsdb.pricing.sources import as_source
from oddsdb.warehouse.reading.connections import in_memory


def log_sources(logs: object) -> list[Source]:
    given = several(logs)
    sources = [as_source(log, "A log") for log in given]
    if not sources:
        raise OddsError("There is no log to audit. Name a CSV, JSON, xlsx or Parquet file.")
    seen = set()
    for log, source in zip(given, sources, strict=True):
        # A frame of another library is converted anew each time.
        if (same := os.path.realpath(source) if isinstance(source, Path) else id(log)) in seen:
            name = source if isinstance(source, Path) else "A frame"
            raise OddsError(f"{name} is given twice, and its rounds would count twice. Give it once.")
        seen.add(same)
    return sources


@contextmanager
def open_logs(sources: Sequence[Source], options: AuditOptions) -> Iterator[list[Log]]:
    """The logs share one connection. What does not fit in its memory goes to a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="oddsdb-audit-") as folder, in_memory() as connection:
        connection.execute(f"""
            set memory_limit = '1GB';
            set temp_directory = {literal(Path(folder, "spill"))};
            set global timezone = 'UTC'""")
        numbers, logs = NumberReader(connection), []
        try:
            for n, source in enumerate(sources, 1):
                copy = Path(folder, f"{n}.plain")
                if isinstance(source, Path):
                    file = file_source(source, copy)
                else:
                    file = frame_source(source, f"Frame {n}", copy)
                stream = Stream(connection, file, header_roles(options), options.sheet, folder)
                logs.append(Log(stream, options, numbers))
            yield logs
        finally:
            # After Ctrl-C the query runs on, and closing would wait for it.
            connection.interrupt()
