"""The rules that a card's bets assume, each said once."""

import re
from collections import defaultdict
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import identifier
from oddsdb.warehouse.catalog import as_far_as_built
from oddsdb.warehouse.stored_bets import BET_COLUMNS, BETS

_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z0-9])")


def rules_of_rows(connection: DuckDBPyConnection, table: str, bet_column: str | None) -> dict[int, list[str]]:
    """Sentences by rowid: the rules of the row's bet, and why its figures are not exact."""
    if not bet_column:
        return {}
    bets = as_far_as_built(connection, BETS, BET_COLUMNS)
    rows = connection.sql(f"""
        select card.rowid, concat_ws(' ', bets.rules, bets.method_reason)
        from {table} as card join {bets} as bets on bets.bet_id = card.{identifier(bet_column)}::varchar
    """).fetchall()
    return {row: _BETWEEN_SENTENCES.split(text) for row, text in rows if text}


def shared(sentences_by_row: Sequence[Sequence[str]]) -> list[str]:
    """The sentences that hold for every row."""
    return [each for each in sentences_by_row[0] if all(each in own for own in sentences_by_row)]


def footnoted(sentences_by_row: Sequence[Sequence[str]]) -> tuple[str, dict[str, frozenset[int]]]:
    """What holds for every row, and each other note with the rows that it holds for.

    >>> footnoted([["Aces are low.", "6 decks."], ["Aces are low."]])
    ('Aces are low.', {'6 decks.': frozenset({0})})
    """
    rows_of: dict[str, set[int]] = defaultdict(set)
    for row, sentences in enumerate(sentences_by_row):
        for sentence in sentences:
            rows_of[sentence].add(row)
    notes: dict[frozenset[int], list[str]] = defaultdict(list)
    for sentence, rows in rows_of.items():
        notes[frozenset(rows)].append(sentence)
    common = notes.pop(frozenset(range(len(sentences_by_row))), [])
    return " ".join(common), {" ".join(sentences): rows for rows, sentences in notes.items()}
