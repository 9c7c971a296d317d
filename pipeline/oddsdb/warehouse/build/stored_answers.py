"""Keeps a stage's slow results in the file, so that its next run solves only what is new."""

import hashlib
import json
import zlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import identifier

Question = TypeVar("Question")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def memo_table(stage: str) -> str:
    return f"{stage}_memo"


def read_memo(connection: DuckDBPyConnection, stage: str) -> dict[str, bytes]:
    """The stored answers, less any that somebody has changed."""
    columns = "question::varchar, try_cast(answer as blob), checksum::varchar"
    rows = connection.sql(f"select {columns} from {identifier('raw', memo_table(stage))}").fetchall()
    return {
        question: answer
        for question, answer, checksum in rows
        if question and answer and checksum == _digest(question.encode() + answer)
    }


class Memo:
    """The answers of one run. `context` stands for the code and settings, so other ones never match."""

    def __init__(self, context: str, earlier: Callable[[], dict[str, bytes]]) -> None:
        self._context, self._earlier = context, earlier
        self._answers: dict[str, bytes] = {}

    def recall(
        self, questions: Sequence[Question], solve: Callable[[list[Question]], Sequence[Any]]
    ) -> list[Any]:
        keys = [_digest(repr((self._context, question)).encode()) for question in questions]
        known = self._earlier() | self._answers
        if new := {key: question for key, question in zip(keys, questions, strict=True) if key not in known}:
            for key, answer in zip(new, solve(list(new.values())), strict=True):
                known[key] = zlib.compress(json.dumps(answer).encode(), 1)
        self._answers |= {key: known[key] for key in keys}
        return [json.loads(zlib.decompress(known[key])) for key in keys]

    def rows(self) -> list[dict[str, str | bytes]]:
        """Only what this run asked for, so the table does not grow from build to build."""
        return [
            {"question": key, "answer": answer, "checksum": _digest(key.encode() + answer)}
            for key, answer in self._answers.items()
        ]
