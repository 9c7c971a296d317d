"""Cells that hold a spreadsheet's error in place of a value. In every kind of file they are texts such as #REF!."""

import re

from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import literal

# Stands for a formula that was saved without its result. The formula follows it.
NO_RESULT = "#NO RESULT ="

# Excel's own end in ! or ? in every language, except for its words for N/A. The others are LibreOffice's, Google
# Sheets', and what Excel saves of a column that is too narrow. DuckDB reads this pattern too.
ERROR = re.compile(
    r"(?is)#[^\s\d#!?][^\s#!?]{1,20}(?:/0)?[!?]|#(?:N/?[AVDB]|N\.A\.|I/T|YOK|SAKNAS|PUUTTUU|HIÁNYZIK)"
    "|#Н/Д"  # noqa: RUF001
    rf"|#NENÍ_K_DISPOZICI|#GETTING_DATA|#{{4,}}|(?:Err|Fehler): ?[57]\d\d|{NO_RESULT}.*"
)


def is_error(cell: object) -> bool:
    """
    >>> [is_error(cell) for cell in ("#DIV/0!", "#NV", "#¡VALOR!", "Err:502", "#1", "# of hits", "#note")]
    [True, True, True, True, False, False, False]
    """
    return isinstance(cell, str) and cell[:1] in "#EF" and bool(ERROR.fullmatch(cell))


def error_sql(text: str) -> str:
    """`is_error` in SQL. The first character spares nearly every cell the pattern."""
    pattern = literal(rf"\s*(?:{ERROR.pattern})\s*")
    is_possible = (
        f"({text} < '$' or ({text} >= 'Err:' and {text} < 'Err;') or starts_with({text}, 'Fehler:'))"
    )
    return f"case when {is_possible} then regexp_full_match({text}, {pattern}) end"


def unless_error_sql(text: str) -> str:
    return f"case when {error_sql(text)} then null else {text} end"


def address(row: int, column: int) -> str:
    """Rows count from 1 and columns from 0.

    >>> address(4, 1), address(10, 26)
    ('B4', 'AA10')
    """
    from xlsxwriter.utility import xl_col_to_name

    return f"{xl_col_to_name(column)}{row}"


def error_refusal(place: str, cell: str, error: str) -> OddsError:
    if error.startswith(NO_RESULT):
        formula = " ".join(f"={error.removeprefix(NO_RESULT)}"[:60].split())
        return OddsError(
            f"{place}: {cell} holds a formula{f', {formula},' * (formula != '=')} that was saved without its "
            "result. Open the workbook in a spreadsheet, recalculate all and save it, or type the value."
        )
    cure = "Widen the column and save again" if error.startswith("##") else "Correct the formula"
    return OddsError(f"{place}: {cell} holds the error {error}. {cure}, or type the value.")
