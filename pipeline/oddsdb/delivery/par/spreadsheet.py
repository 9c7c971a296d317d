"""The PAR sheet as a workbook: each kind of figure on one worksheet, for all bets, ready to filter."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from oddsdb import __version__
from oddsdb.core.chances import Notation
from oddsdb.delivery.par import statements, tables
from oddsdb.delivery.par.columns import ParColumn, ParTable
from oddsdb.delivery.par.figures import Figures, Prize, Risk, listed_prizes
from oddsdb.delivery.seals import PAR_TITLE_END
from oddsdb.delivery.workbook.cells import LONGEST_TEXT, shortened, write_cell
from oddsdb.delivery.workbook.file import (
    HEADING,
    PROSE,
    ROWS_PER_WORKSHEET,
    TEXT,
    TITLE,
    Workbook,
    writing_workbook,
)
from oddsdb.equipment.own_game import OwnGame

# A title and a line of explanation stand above the headings.
_HEADER_ROW = 2
# The notes' column is this many characters wide. Heights are in points, and Excel allows a row 409.
_NOTE_WIDTH, _LINE_HEIGHT, _TALLEST_ROW = 110, 15, 400
# The least width of a column, in characters.
_NARROWEST = 13
# Excel shows a longer text as ### in a cell that is formatted as text.
_LONGEST_WORDS = 254
# A table up to this many characters wide prints upright. Of a bulk table, so many rows print.
_UPRIGHT_WIDTH, _BULK_ROWS_PRINTED = 110, 20


def _flags(figures: Figures) -> list[str]:
    flags = (statements.return_flag, statements.rare_prize_flag, statements.other_rare_prizes_flag)
    return [text for flag in flags if (text := flag(figures))]


def _summary(game: OwnGame, figures: Sequence[Figures]) -> ParTable:
    table, shared = tables.summary_table(figures), statements.shared_assumptions(figures)
    said = ["PAR sheet.", table.explanation, *(f"{heading}: {text}" for heading, text in shared.items())]
    if favourable := sum(bool(statements.return_flag(one)) for one in figures):
        said.append(f"Returns over 100%: {favourable}.")
    if rare := sum(one.has_rare_top_prize for one in figures):
        said.append(f"Top prizes rarer than 1 in 100 million: {rare}.")
    if others := sum(len(one.other_rare_prizes) for one in figures):
        said.append(f"Other prizes rarer than 1 in 100 million: {others:,}.")
    if any(one.top is None for one in figures):
        said.append(statements.WITHOUT_TOP)
    if game.notes or any(_flags(one) or statements.assumptions(one) != shared for one in figures):
        said.append("Read the Notes sheet with these figures.")
    columns = [
        *table.columns,
        ParColumn("Top prize flag", "text", list(map(statements.rare_prize_flag, figures))),
        ParColumn("Bet id", "text", [one.bet.bet_id for one in figures]),
    ]
    if others:
        columns.append(
            ParColumn("Other prizes flag", "text", list(map(statements.other_rare_prizes_flag, figures)))
        )
    if favourable:
        columns.append(ParColumn("Return flag", "text", list(map(statements.return_flag, figures))))
    if any(one.bet.house_edge_method != one.bet.method for one in figures):
        methods = [one.bet.house_edge_method for one in figures]
        columns.append(ParColumn("Method of return and edge", "method", methods))
    return ParTable(table.title, " ".join(said), columns, unprinted_columns=len(columns) - len(table.columns))


def _by_bet(
    figures: Sequence[Figures],
    table_of: Callable[[list[Any]], ParTable],
    rows_of: Callable[[Figures], Iterable[Any]],
    method: bool = False,
) -> ParTable:
    """One table of all bets' rows. Each has its bet's name in front, and with `method` the bet's method at the end."""
    rows = [(one.bet, row) for one in figures for row in rows_of(one) if row is not None]
    table = table_of([row for _, row in rows])
    names = ParColumn("Bet", "text", [bet.name for bet, _ in rows])
    methods = [ParColumn("Method", "method", [bet.method for bet, _ in rows])] if method else []
    return replace(table, columns=[names, *table.columns, *methods])


def _prize_tables(figures: Sequence[Figures]) -> list[ParTable]:
    """Every outcome, with its published name. If a bet has too many for paper, a second table groups them."""
    table_of = partial(tables.prize_table, has_bands=any(one.is_lumped for one in figures))
    whole = _by_bet(figures, table_of, lambda one: one.prizes, method=True)
    prizes = [prize for one in figures for prize in one.prizes]
    # Columns that only some sheets have come last, so that formulas find the others in one place.
    columns = sorted(whole.columns, key=lambda column: column.heading in ("Before terms", "Flag"))
    whole = replace(whole, columns=columns)
    if any(prize.published_name not in (None, prize.name) for prize in prizes):
        names = ParColumn("Name in the database", "text", [prize.published_name for prize in prizes])
        whole = replace(whole, columns=[*whole.columns, names], unprinted_columns=1)
    if all(len(one.prizes) <= tables.MOST_LISTED for one in figures):
        return [whole]
    grouped = _by_bet(figures, table_of, tables.grouped_prizes, method=True)
    return [
        replace(whole, is_bulk=True),
        replace(grouped, title="Grouped prizes", explanation=f"{grouped.explanation} {tables.GROUPED}"),
    ]


def _ruin_table(risks: Sequence[Risk]) -> ParTable:
    """A row for each question, where the page has a grid. Ruin is solved to 1e-9, so it gets no more decimals."""
    bounded = [risk if risk.lower != risk.upper else None for risk in risks]
    columns = [
        ParColumn("Bankroll", "whole", [risk.bankroll for risk in risks]),
        ParColumn("Goal", "whole", [risk.goal for risk in risks]),
        ParColumn("Plays", "whole", [risk.plays for risk in risks]),
        ParColumn("Ruin", "chance", [r.lower if r.lower == r.upper else None for r in risks], Notation()),
        ParColumn("Lower bound", "chance", [risk and risk.lower for risk in bounded], Notation()),
        ParColumn("Upper bound", "chance", [risk and risk.upper for risk in bounded], Notation()),
        ParColumn("Method", "method", [risk.method or tables.PAST_THE_LIMIT for risk in risks]),
    ]
    explanation = (
        "The chance of falling below one stake before the goal, or within the plays, at flat stakes."
    )
    return ParTable("Ruin", explanation, columns)


def _lumps_table(lumps: Sequence[Prize]) -> ParTable:
    columns = [
        ParColumn("Lump", "payout", [lump.payout for lump in lumps]),
        ParColumn("Weight", "chance", [lump.chance for lump in lumps]),
    ]
    explanation = (
        "Not prizes: numerical stand-ins with the bet's return and variance, used for bands and ruin."
    )
    return ParTable("Lumps", explanation, columns, is_bulk=len(lumps) > tables.MOST_LISTED)


def _storable(text: str) -> str:
    """A title taken from a file's name may hold bytes that are no characters."""
    return shortened(text.encode(errors="replace").decode(), LONGEST_TEXT)


def _put(sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
    if isinstance(value, str):
        value = _storable(value)
    write_cell(sheet, row, column, float(value) if isinstance(value, Fraction) else value, style)


def _width(column: ParColumn) -> int:
    """A number that does not fit shows as ###. Headings wrap, and leave room for the filter's button."""
    longest = min(max(map(len, column.texts())), 90)
    # A cell may show a payout or a number with up to three more decimals than the page does.
    spare = 6 if column.kind in ("payout", "number", "money") else 3
    return max(longest + spare, *(len(word) + 5 for word in column.heading.split() or [""]), _NARROWEST)


def _height(text: str, width: int) -> int:
    """Of a row in which the text wraps at so many characters."""
    return min(_LINE_HEIGHT * (len(text) // width + 1) + 4, _TALLEST_ROW)


def _write_explanation(workbook: Workbook, sheet: Any, table: ParTable, widths: Sequence[int]) -> None:
    """Wrapped over the columns that print, which have these widths."""
    style = workbook.style(PROSE, font_color="#5D6B7A")
    spanned, text = len(widths), table.explanation
    if table.is_bulk:
        text += f" Only the first {_BULK_ROWS_PRINTED} of these {table.row_count:,} rows are set to print."
    # Words do not fill a line to its end.
    sheet.set_row(1, _height(text, sum(widths) - 8))
    if spanned > 1:
        sheet.merge_range(1, 0, 1, spanned - 1, "", style)
    _put(sheet, 1, 0, text or None, style)


def _write_table(workbook: Workbook, title: str, table: ParTable) -> None:
    """Rows that one worksheet cannot hold go on in the next. A table without rows gets no worksheet."""
    most, formats = ROWS_PER_WORKSHEET - _HEADER_ROW, [column.cell_formats() for column in table.columns]
    for start in range(0, table.row_count, most):
        widths = list(map(_width, table.columns))
        printed = widths[: len(widths) - table.unprinted_columns]
        rows = range(table.row_count)[start : start + most]
        # What follows a comma in a title stays off the tab, so that formulas find it with or without terms.
        sheet = workbook.add_sheet(table.title.partition(", ")[0])
        sheet.freeze_panes(_HEADER_ROW + 1, 1)
        sheet.repeat_rows(0, _HEADER_ROW)
        sheet.autofilter(_HEADER_ROW, 0, _HEADER_ROW + len(rows), len(table.columns) - 1)
        sheet.set_footer("&RPage &P of &N")
        if sum(printed) <= _UPRIGHT_WIDTH:
            sheet.set_portrait()
        if table.is_bulk or table.unprinted_columns:
            last_row = _HEADER_ROW + (_BULK_ROWS_PRINTED if table.is_bulk else len(rows))
            sheet.print_area(0, 0, last_row, len(printed) - 1)
        sheet.set_row(0, 28)
        _put(sheet, 0, 0, f"{title}: {table.title}", workbook.style(TITLE))
        _write_explanation(workbook, sheet, table, printed)
        sheet.set_row(_HEADER_ROW, 48)
        styles = []
        for n, column in enumerate(table.columns):
            sheet.set_column(n, n, widths[n])
            look: Mapping[str, Any] = TEXT if formats[n][0] == "@" else {}
            side = look or {"align": "right", "indent": 2}
            _put(sheet, _HEADER_ROW, n, column.heading, workbook.style({**HEADING, **side}, text_wrap=True))
            if column.heading.lower().endswith("flag"):
                look = {**look, "bold": True, "font_color": "#9A3415"}
            styles.append({each: workbook.style(look, num_format=each) for each in dict.fromkeys(formats[n])})
        for at, row in enumerate(rows, _HEADER_ROW + 1):
            for n, column in enumerate(table.columns):
                if column.values[row] is not None:
                    _put(sheet, at, n, column.values[row], styles[n][formats[n][row]])


def _assumption_notes(figures: Sequence[Figures]) -> list[tuple[str, str]]:
    """What holds for every bet stands once. Anything else names its bet."""
    shared = statements.shared_assumptions(figures)
    own = [
        (heading, f"{one.bet.name}. {text}")
        for one in figures
        for heading, text in statements.assumptions(one).items()
        if heading not in shared
    ]
    return [*shared.items(), *own]


def _write_notes(workbook: Workbook, game: OwnGame, figures: Sequence[Figures]) -> None:
    sheet = workbook.add_sheet("Notes")
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 24)
    sheet.set_column(1, 1, _NOTE_WIDTH)
    sheet.set_row(0, 28)
    _put(sheet, 0, 0, f"{game.title}: Notes", workbook.style(TITLE))
    lines = [
        *((f"Note {n}", note) for n, note in enumerate(game.notes, 1)),
        *_assumption_notes(figures),
        *(("Flag", f"{one.bet.name}. {flag}") for one in figures for flag in _flags(one)),
        *statements.definitions(figures).items(),
        ("Computed by", f"oddsdb {__version__}"),
    ]
    for at, (term, text) in enumerate(lines, 2):
        sheet.set_row(at, _height(text, _NOTE_WIDTH))
        _put(sheet, at, 0, term, workbook.style(PROSE, bold=True))
        number_format = "@" if len(text) <= _LONGEST_WORDS else "General"
        _put(sheet, at, 1, text, workbook.style(PROSE, num_format=number_format))


def write_spreadsheet(game: OwnGame, figures: Sequence[Figures], path: Path) -> None:
    lumped = [one for one in figures if one.is_lumped]
    with writing_workbook(path, f"{_storable(game.title)[:200]}{PAR_TITLE_END}") as workbook:
        for table in (
            _summary(game, figures),
            _by_bet(figures, tables.effect_table, lambda one: [one.effect], method=True),
            _by_bet(figures, tables.jackpot_table, lambda one: [one.jackpot], method=True),
            _by_bet(figures, tables.long_run_table, lambda one: [one.long_run], method=True),
            _by_bet(figures, tables.large_wins_table, lambda one: one.at_least.items(), method=True),
            *_prize_tables(figures),
            _by_bet(figures, tables.bands_table, lambda one: one.bands),
            _by_bet(figures, _ruin_table, lambda one: one.risks),
        ):
            _write_table(workbook, game.title, table)
        _write_notes(workbook, game, figures)
        lumps = _by_bet(lumped, _lumps_table, lambda one: reversed(listed_prizes(one.bet)))
        for table in (*map(tables.detail_table, game.details), lumps):
            _write_table(workbook, game.title, table)
