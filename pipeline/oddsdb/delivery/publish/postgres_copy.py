"""The rows of relations as PostgreSQL's COPY reads them, streamed through memory.

A table of booleans, integers, floats and text, as all of ours are, goes in the binary format, which the server
need not parse. A table with any other type goes as CSV, so that the server itself reads dates and decimals.
"""

import struct
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce

import duckdb
import numpy as np
import polars as pl
from numpy.typing import NDArray

from oddsdb.core.sqltext import identifier
from oddsdb.delivery.casts import as_text
from oddsdb.delivery.publish.target import key_of
from oddsdb.warehouse.frames import duckdb_error
from oddsdb.warehouse.reading.published import Column, Relation

# PostgreSQL's types of a fixed size, as NumPy spells them. ">" is big-endian.
_FIXED_SIZE = {
    "boolean": "?",
    "smallint": ">i2",
    "integer": ">i4",
    "bigint": ">i8",
    "real": ">f4",
    "double precision": ">f8",
}
# The signature, no flags and no extension.
_HEADER = b"PGCOPY\n\xff\r\n\0" + struct.pack(">ii", 0, 0)
_TRAILER = struct.pack(">h", -1)
_COUNT, _SIZE = np.dtype(">i2"), np.dtype(">i4")
_NULL_SIZE = -1

_CHUNK_ROWS = 32_768
_CHUNKS_AHEAD = 48


@dataclass(frozen=True)
class Load:
    """A relation, and the types of its columns on the server."""

    relation: Relation
    types: Sequence[str]

    @property
    def format(self) -> str:
        return "binary" if set(self.types) <= {*_FIXED_SIZE, "text"} else "csv"


def _put_numbers(buffer: NDArray[np.uint8], places: NDArray[np.int64], numbers: NDArray[np.generic]) -> None:
    """Writes each number at its place, through a view in which an element starts at every byte."""
    if len(places):
        at_every_byte = np.ndarray(len(buffer) - numbers.itemsize + 1, numbers.dtype, buffer, strides=1)
        at_every_byte[places] = numbers


def _put_texts(
    buffer: NDArray[np.uint8], places: NDArray[np.int64], sizes: NDArray[np.int64], joined: str
) -> None:
    """Moves each byte of the joined texts by as much as its text lies from its place."""
    targets = np.repeat(places - (np.cumsum(sizes) - sizes), sizes)
    targets += np.arange(len(targets))
    buffer[targets] = np.frombuffer(joined.encode(), np.uint8)


def binary_rows(frame: pl.DataFrame, types: Sequence[str]) -> bytes:
    """A row is its number of fields, and then each field's size and value. NULL has the size -1 and no value.

    >>> binary_rows(pl.DataFrame({"n": [7, None], "word": ["a", ""]}), ["smallint", "text"]).hex()
    '000200000002000700000001610002ffffffff00000000'
    """
    # Polars takes long to start on a task, so it measures all the texts in one, and joins them in another.
    text_sizes = frame.select(pl.col(pl.String).str.len_bytes().fill_null(0).cast(pl.Int64))
    joined = frame.select(pl.col(pl.String).str.join(""))
    present = [c.is_not_null().to_numpy() if c.has_nulls() else np.full(len(c), True) for c in frame]
    sizes = [
        text_sizes[name].to_numpy() if kind == "text" else has_value * np.dtype(_FIXED_SIZE[kind]).itemsize
        for name, kind, has_value in zip(frame.columns, types, present, strict=True)
    ]
    row_sizes = _COUNT.itemsize + _SIZE.itemsize * frame.width + reduce(np.add, sizes)
    buffer = np.empty(row_sizes.sum(), np.uint8)
    # Where each row's next byte goes. All rows are written at once, a column at a time.
    places = np.cumsum(row_sizes) - row_sizes
    _put_numbers(buffer, places, np.full(frame.height, frame.width, _COUNT))
    places += _COUNT.itemsize
    for column, kind, has_value, size in zip(frame, types, present, sizes, strict=True):
        _put_numbers(buffer, places, np.where(has_value, size, _NULL_SIZE).astype(_SIZE))
        places += _SIZE.itemsize
        if kind == "text":
            _put_texts(buffer, places, size, joined[column.name].item())
        else:
            values = column.drop_nulls() if column.has_nulls() else column
            _put_numbers(buffer, places[has_value], values.to_numpy().astype(_FIXED_SIZE[kind]))
        places += size
    return buffer.tobytes()


def _sent(column: Column, server_type: str, load: Load) -> str:
    """SQL for the value that is sent."""
    if load.format == "binary" and server_type in _FIXED_SIZE:
        return identifier(column.name)
    return rf"'\x' || hex({identifier(column.name)})" if server_type == "bytea" else as_text(column)


def _frames(source: duckdb.DuckDBPyConnection, load: Load) -> Iterator[pl.DataFrame]:
    relation = load.relation
    values = [_sent(column, kind, load) for column, kind in zip(relation.columns, load.types, strict=True)]
    # An index builds several times faster over rows that arrive in its order.
    key = ", ".join(map(identifier, key_of(relation)))
    rows = source.sql(f"select {', '.join(values)} from {relation.source}" + f" order by {key}" * bool(key))
    # Polars would take a name such as * for a pattern.
    rows = rows.project(", ".join(f"#{n} as column{n}" for n in range(1, len(values) + 1)))
    try:
        yield from pl.scan_arrow_c_stream(rows).collect_batches(chunk_size=_CHUNK_ROWS)
    except pl.exceptions.ComputeError as error:
        raise duckdb_error(error) from error


def _chunks(source: duckdb.DuckDBPyConnection, loads: Sequence[Load]) -> Generator[bytes | None]:
    """Each load's chunks, and then None."""
    for load in loads:
        frames = filter(len, _frames(source, load))
        if load.format == "binary":
            yield _HEADER
            yield from (binary_rows(frame, load.types) for frame in frames)
            yield _TRAILER
        else:
            # Quotes tell an empty text from NULL, and keep the text \. from ending the COPY.
            for frame in frames:
                yield frame.write_csv(include_header=False, quote_style="non_numeric").encode()
        yield None


@contextmanager
def copy_stream(source: duckdb.DuckDBPyConnection, loads: Sequence[Load]) -> Iterator[Iterator[bytes | None]]:
    """The loads' chunks in order, with None after each load. A thread prepares them while the server works."""
    # One thread keeps ahead of the server, and more would take the core from one on this machine.
    source.execute("set threads = 1; set arrow_large_buffer_size = true")
    chunks, reader = _chunks(source, loads), ThreadPoolExecutor(1)

    def read_ahead() -> Iterator[bytes | None]:
        while True:
            coming.append(reader.submit(next, chunks, None))
            yield coming.popleft().result()

    try:
        coming = deque(reader.submit(next, chunks, None) for _ in range(_CHUNKS_AHEAD))
        yield read_ahead()
    finally:
        reader.shutdown(wait=False, cancel_futures=True)
        source.interrupt()
        reader.shutdown()
        chunks.close()
