"""Finds the names in the logs that the settings lack."""

from collections.abc import Sequence

from oddsdb.auditing.log.columns import looks_like_id
from oddsdb.auditing.log.headings import game_column
from oddsdb.auditing.log.rounds import Log
from oddsdb.core.house_games import name_key
from oddsdb.intake.tables.rows import text_of
from oddsdb.intake.tables.sql_numbers import cell_of
from oddsdb.intake.values.house_entries import MAX_GAMES
from oddsdb.pricing.entries_to_paste import unknown_names

_FEW = 20
# We guess no game's odds. Pasted as it is, this leaves the settings valid, and the audit asks for the column.
_BLANK = 'template = "game/{column}"  # Fill this in, or put bet = "ID" in its place.'


def _unknown(log: Log, rows: str) -> dict[str, str]:
    """By `name_key`. Where nothing points to names, a wrong cell is left to the error of a wrong id."""
    column, options = log.names.column, log.options
    if column is None or not (options.games or options.bet_column or column == game_column(log.table)):
        return {}
    found = log.run(f"""
        select {log.key_texts()[0]} as text, count(*) from {rows}
        where kind = 0 and name = '' and (not contains(text, '/') or contains(trim(text), ' '))
        group by text order by text limit {MAX_GAMES + 1}""")
    cells = (" ".join(text_of(cell_of(text)).split()) for text, _ in found)
    names = [cell for cell in cells if cell and not looks_like_id(cell)]
    never_repeat = len(found) > _FEW and all(count == 1 for _, count in found)
    are_round_ids = never_repeat or len(found) > MAX_GAMES or all(map(str.isdigit, names))
    return {} if are_round_ids and not log.names.spellings else {name_key(name): name[:200] for name in names}


def require_known_names(log: Log, rows: str, logs: Sequence[Log]) -> None:
    """If these `rows` of one log have an unknown name, refuses those of all `logs`."""
    if not _unknown(log, rows):
        return
    unknown: dict[str, str] = {}
    for each in logs:
        each.learn_names(each.stream.rows)
        unknown = _unknown(each, each.rows(each.stream.rows)) | unknown
    if unknown:
        raise unknown_names(
            "The logs have" if logs[1:] else f"{log.table} has",
            {unknown[key]: _BLANK for key in sorted(unknown)},
            log.options.games,
            "In each, write the bet's id as a template, such as 'limbo/0.99/{target}', or give the game's one bet. "
            "If these are no games, give --bet ID, --bet-template or --bet-column.",
        )
