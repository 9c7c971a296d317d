"""A stage's slow results, kept in the file so that its next run solves only what is new."""

import json
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any

from duckdb import DuckDBPyConnection

from oddsdb.core.game import Table
from oddsdb.warehouse.catalog import Name


class StoredAnswers:
    """`context` stands for the code and settings, so answers to other ones never match."""

    def __init__(self, stage: str, context: str) -> None:
        self.table = Name("raw", f"{stage}_memo")
        self._context = context
        self._known: dict[str, bytes] = {}
        # Only these are stored, so the table does not grow from build to build.
        self._asked: dict[str, bytes] = {}

    def read_from(self, old: DuckDBPyConnection) -> None:
        query = f"select question, try_cast(answer as blob) from {self.table} where answer is not null"
        for question, answer in old.execute(query).fetchall():
            # zlib's checksum tells an answer that somebody has changed.
            with suppress(zlib.error):
                self._known[question] = zlib.decompress(answer)

    def recall(self, questions: Sequence[Any], solve: Callable[[list[Any]], Sequence[Any]]) -> list[Any]:
        keys = [sha256(repr((self._context, question)).encode()).hexdigest()[:32] for question in questions]
        if new := {key: each for key, each in zip(keys, questions, strict=True) if key not in self._known}:
            for key, answer in zip(new, solve(list(new.values())), strict=True):
                self._known[key] = json.dumps(answer).encode()
        self._asked |= {key: self._known[key] for key in keys}
        return [json.loads(self._known[key]) for key in keys]

    def tables(self) -> list[Table]:
        rows = [{"question": key, "answer": zlib.compress(text, 1)} for key, text in self._asked.items()]
        return [Table(self.table.name, rows)] if rows else []
