"""The PAR sheet as a workbook: each kind of figure on one worksheet, for all bets, ready to filter."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from oddsdb import __version__
from oddsdb.delivery.cells import CHANCE, LARGE, LONGEST_TEXT, write_cell
from oddsdb.delivery.par import phrases
from oddsdb.delivery.par.figures import Figures
from oddsdb.delivery.workbook import ROWS_PER_WORKSHEET
from oddsdb.delivery.workbook_file import HEADING, PROSE, TEXT, TITLE, Workbook, writing_workbook
from oddsdb.equipment.own_game import Detail, OwnGame

_WORDS, _WHOLE, _PERCENT, _DECIMAL = "@", "#,##0", "0.0000%", "#,##0.0000"
_FLAG = "Top prize flag"
# A title and a line of explanation stand above the headings.
_HEADER_ROW = 2
# The notes' column is this many characters wide. Heights are in points, and Excel allows a row 409.
_NOTE_WIDTH, _LINE_HEIGHT, _TALLEST_ROW = 110, 15, 400
# Excel shows a longer text as ### in a cell that is formatted as text.
_LONGEST_WORDS = 254


@dataclass(frozen=True)
class _Table:
    name: str
    explanation: str
    # Each heading with its number format.
    columns: Sequence[tuple[str, str]]
    rows: Sequence[Sequence[Any]]


def _summary(game: OwnGame, figures: Sequence[Figures]) -> _Table:
    metrics = {
        "return_to_player": ("Return to player", _PERCENT),
        "house_edge": ("House edge", _PERCENT),
        "hit_probability": ("Hit frequency", CHANCE),
        "win_probability": ("Win frequency", CHANCE),
        "std_dev": ("Standard deviation", _DECIMAL),
        "volatility_index_90": ("Volatility index", _DECIMAL),
    }
    last = {
        "Top prize": LARGE,
        "Top prize, one in": LARGE,
        "Method": _WORDS,
        _FLAG: _WORDS,
        "Bet id": _WORDS,
    }
    rows = [
        (
            one.bet.name,
            *(one.metrics[name] for name in metrics),
            one.top_payout,
            one.top_one_in,
            one.bet.method,
            phrases.rare_prize_flag(one),
            one.bet.bet_id,
        )
        for one in figures
    ]
    rare = sum(one.has_rare_top_prize for one in figures)
    explanation = "PAR sheet. Amounts are multiples of the stake."
    if rare:
        explanation += f" Top prizes rarer than 1 in 100 million: {rare}."
    if game.notes:
        explanation += " Read the Notes sheet with these figures."
    return _Table("Summary", explanation, [("Bet", _WORDS), *metrics.values(), *last.items()], rows)


def _prizes(figures: Sequence[Figures]) -> _Table:
    columns = {
        "Bet": _WORDS,
        "Outcome": _WORDS,
        "Payout": LARGE,
        "Chance": CHANCE,
        "Exact fraction": _WORDS,
    }
    columns |= {"One in": LARGE, "Contribution": CHANCE, "Share of return": CHANCE, "Method": _WORDS}
    rows = [
        (
            one.bet.name,
            p.name,
            p.payout,
            p.chance,
            p.fraction,
            p.one_in,
            p.contribution,
            p.share,
            one.bet.method,
        )
        for one in figures
        for p in one.prizes
    ]
    return _Table("Prizes", "Every outcome. A payout includes the stake.", list(columns.items()), rows)


def _bands(figures: Sequence[Figures]) -> _Table:
    columns = {"Bet": _WORDS, "Plays": _WHOLE, "Normal low": _PERCENT, "Normal high": _PERCENT}
    columns |= {"5th percentile": _PERCENT, "95th percentile": _PERCENT, "Method of percentiles": _WORDS}
    rows = [
        (one.bet.name, band.plays, band.normal_low, band.normal_high, band.low, band.high, band.method)
        for one in figures
        for band in one.bands
    ]
    explanation = "Where the return lies in nine runs out of ten. The normal band is an approximation."
    return _Table("Return bands", explanation, list(columns.items()), rows)


def _ruin(figures: Sequence[Figures]) -> _Table:
    columns = {"Bet": _WORDS, "Bankroll": _WHOLE, "Goal": _WHOLE, "Plays": _WHOLE, "Ruin": CHANCE}
    columns |= {"Lower bound": CHANCE, "Upper bound": CHANCE, "Method": _WORDS}
    rows = [
        (
            one.bet.name,
            risk.bankroll,
            risk.goal,
            risk.plays,
            *((risk.lower, None, None) if risk.lower == risk.upper else (None, risk.lower, risk.upper)),
            risk.method or phrases.PAST_THE_LIMIT,
        )
        for one in figures
        for risk in one.risks
    ]
    explanation = (
        "The chance of falling below one stake before the goal, or within the plays, at flat stakes."
    )
    return _Table("Ruin", explanation, list(columns.items()), rows)


def _detail(detail: Detail) -> _Table:
    def number_format(key: str) -> str:
        kinds = {type(row[key]) for row in detail.rows if row.get(key) is not None}
        if kinds <= {str}:
            return _WORDS
        return CHANCE if phrases.is_ratio(key) else _WHOLE if kinds <= {int, str} else LARGE

    keys = dict.fromkeys(key for row in detail.rows for key in row)
    columns = [(phrases.heading(key), number_format(key)) for key in keys]
    return _Table(detail.title, "", columns, [[row.get(key) for key in keys] for row in detail.rows])


def _storable(text: str) -> str:
    """A title taken from a file's name may hold bytes that are no characters."""
    text = text.encode(errors="replace").decode()
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"


def _put(sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
    if isinstance(value, str):
        value = _storable(value)
    write_cell(sheet, row, column, float(value) if isinstance(value, Fraction) else value, style)


def _tab_name(title: str) -> str:
    """Excel keeps "History" for itself, and counts a character beyond the basic plane as two."""
    name = "".join(c if c.isprintable() and ord(c) < 0x10000 else " " for c in title).strip()
    return {"": "Table", "history": f"{name} table"}.get(name.lower(), name)


def _width(heading: str, number_format: str, values: Iterator[Any]) -> int:
    """A number that does not fit shows as ###. Headings wrap, and leave room for the filter's button."""
    if number_format == _WORDS:
        needed = min(max((len(value) for value in values if value), default=0), 90)
    else:
        largest = max((abs(value) for value in values if not isinstance(value, str | None)), default=0)
        needed = min(len(f"{float(largest):,.4f}") + (len("00%") if "%" in number_format else 0), 30)
    return max(needed + 3, *(len(word) + 5 for word in heading.split() or [""]), 13)


def _write_table(workbook: Workbook, title: str, table: _Table) -> None:
    """Rows that one worksheet cannot hold go on in the next."""
    most = ROWS_PER_WORKSHEET - _HEADER_ROW
    for start in range(0, len(table.rows), most):
        rows, sheet = table.rows[start : start + most], workbook.add_sheet(_tab_name(table.name))
        sheet.freeze_panes(_HEADER_ROW + 1, 1)
        sheet.repeat_rows(0, _HEADER_ROW)
        sheet.autofilter(_HEADER_ROW, 0, _HEADER_ROW + len(rows), len(table.columns) - 1)
        sheet.set_footer("&RPage &P of &N")
        sheet.set_row(0, 28)
        _put(sheet, 0, 0, f"{title}: {table.name}", workbook.style(TITLE))
        _put(sheet, 1, 0, table.explanation or None, workbook.style({"font_color": "#5D6B7A"}))
        sheet.set_row(_HEADER_ROW, 34)
        styles = []
        for n, (heading, number_format) in enumerate(table.columns):
            sheet.set_column(n, n, _width(heading, number_format, (row[n] for row in rows)))
            side: Mapping[str, Any] = TEXT if number_format == _WORDS else {"align": "right", "indent": 2}
            _put(sheet, _HEADER_ROW, n, heading, workbook.style({**HEADING, **side}, text_wrap=True))
            alarm = {"bold": True, "font_color": "#9A3415"} if heading == _FLAG else {}
            styles.append(
                workbook.style(TEXT if number_format == _WORDS else {}, num_format=number_format, **alarm)
            )
        for at, row in enumerate(rows, _HEADER_ROW + 1):
            for n, value in enumerate(row):
                if value is not None:
                    _put(sheet, at, n, value, styles[n])


def _write_notes(workbook: Workbook, game: OwnGame) -> None:
    sheet = workbook.add_sheet("Notes")
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 24)
    sheet.set_column(1, 1, _NOTE_WIDTH)
    sheet.set_row(0, 28)
    _put(sheet, 0, 0, f"{game.title}: Notes", workbook.style(TITLE))
    lines = [
        *((f"Note {n}", note) for n, note in enumerate(game.notes, 1)),
        *phrases.DEFINITIONS.items(),
        ("Computed by", f"oddsdb {__version__}"),
    ]
    for at, (term, text) in enumerate(lines, 2):
        sheet.set_row(at, min(_LINE_HEIGHT * (len(text) // _NOTE_WIDTH + 1) + 4, _TALLEST_ROW))
        _put(sheet, at, 0, term, workbook.style(PROSE, bold=True))
        number_format = _WORDS if len(text) <= _LONGEST_WORDS else "General"
        _put(sheet, at, 1, text, workbook.style(PROSE, num_format=number_format))


def write_spreadsheet(game: OwnGame, figures: Sequence[Figures], path: Path) -> None:
    with writing_workbook(path, f"{_storable(game.title)[:200]}: PAR sheet") as workbook:
        for table in (_summary(game, figures), _prizes(figures), _bands(figures), _ruin(figures)):
            _write_table(workbook, game.title, table)
        _write_notes(workbook, game)
        for detail in game.details:
            _write_table(workbook, game.title, _detail(detail))
