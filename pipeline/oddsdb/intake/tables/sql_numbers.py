"""`numbers.read_number` for columns that DuckDB streams.

A clean number is cast, and one with grouped digits or a common currency is matched by a pattern. Every other
cell goes to `read_number` itself, so a form that is missing here is only slower.
"""

import re
from decimal import Decimal
from functools import lru_cache

from duckdb import DuckDBPyConnection
from duckdb.func import FunctionNullHandling
from duckdb.sqltypes import DOUBLE, VARCHAR

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.rows import cell_text
from oddsdb.intake.values.numbers import MARKS, TYPED, Mark, marks_shown, read_number

_SPACE = r"[ \x{a0}\x{202f}]"
_UNIT = r"(?:[€$£¥₹₿]|EUR|USD|USDT|GBP|CHF|BTC)"


def cell_of(text: str | None) -> str | Decimal:
    """What `InputTable.rows()` gives for a text of a stream."""
    if text and text[0] == TYPED and re.fullmatch(rf"{TYPED}-?\d+(\.\d+)?(e[+-]?\d+)?", text):
        return Decimal(f"{float(text[1:]):.15g}" if "." in text else text[1:])
    return cell_text(text or "").lstrip(TYPED)


def _pattern(mark: Mark) -> str:
    """Only texts that `numbers.readings` reads under this mark."""
    groups = "|".join(
        rf"(?:{group}\d{{3}}){{1,5}}" for group in ("," if mark == "." else r"\.", "''", "’", _SPACE)
    )
    digits = rf"(?:\d{{1,20}}|[1-9]\d{{0,2}}(?:{groups}))(?:[{mark}]\d{{1,20}})?"
    return rf" {{0,9}}-?(?:{_UNIT}{_SPACE}?{digits}|{digits}(?:{_SPACE}?{_UNIT})?) {{0,9}}"


def _fits(text: str, mark: Mark) -> str:
    return f"regexp_full_match({text}, '{_pattern(mark)}')"


def _value(text: str, mark: Mark) -> str:
    return f"replace(regexp_replace({text}, '[^0-9{mark}-]+', '', 'g'), ',', '.')::double"


def cast_sql(text: str, mark: Mark | None) -> str:
    """DuckDB's own reading, which `number_sql` trusts only for a clean number."""
    pointed = f"replace({text}, ',', '.')" if mark == "," else text
    return f"try_cast({pointed} as double)"


def number_sql(text: str, cast: str, mark: Mark | None) -> str:
    """A DOUBLE, or NULL where `read_number` refuses the cell. `cast` is a column that holds `cast_sql`."""
    # DuckDB also casts nan, inf and +-1. A negative is clean if its sign comes first.
    is_clean = f"({cast} between 0 and 1e300 or ({cast} between -1e300 and 0 and starts_with({text}, '-')))"
    if mark != ".":
        is_clean += f" and not contains({text}, '.')"
    if mark:
        common = f"when {_fits(text, mark)} then {_value(text, mark)}"
    else:
        common = f"""
            when {_fits(text, ".")} and {_fits(text, ",")}
                then case
                    when {_value(text, ".")} = {_value(text, ",")} then {_value(text, ".")}
                    else read_number({text}, '') end
            when {_fits(text, ".")} then {_value(text, ".")}
            when {_fits(text, ",")} then {_value(text, ",")}"""
    return f"""case
        when {is_clean} then {cast}
        when {text} is null then null
        when starts_with({text}, '{TYPED}') then try_cast(substr({text}, 2) as double)
        {common}
        else read_number({text}, '{mark or ""}') end"""


def marks_sql(text: str) -> str:
    """An aggregate: the text of the marks that `marks_shown` finds in the column."""
    return f"""coalesce(string_agg(distinct case
        when {text} is null or starts_with({text}, '{TYPED}') then ''
        when {_fits(text, ".")} then case when {_fits(text, ",")} then '' else '.' end
        when {_fits(text, ",")} then ','
        else marks_shown({text}) end, ''), '')"""


def marks_in(text: str) -> set[Mark]:
    return {mark for mark in MARKS if mark in text}


@lru_cache(maxsize=2**15)
def _marks(text: str) -> str:
    return "".join(sorted(marks_shown([cell_of(text)])))


@lru_cache(maxsize=2**15)
def _number(text: str, mark: Mark | None) -> float | None:
    try:
        return float(read_number(cell_of(text), mark))
    except OddsError:
        return None


class NumberReader:
    """Gives a connection the functions that this SQL calls.

    `met_other_mark` is set when a cell shows a decimal mark other than the one that it was read with.
    """

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.met_other_mark = False
        connection.create_function("marks_shown", lambda text: _marks(text), [VARCHAR], VARCHAR)
        connection.create_function(
            "read_number", self._read, [VARCHAR, VARCHAR], DOUBLE, null_handling=FunctionNullHandling.SPECIAL
        )

    def _read(self, text: str | None, mark: str) -> float | None:
        if text is None:
            return None
        if mark and _marks(text).strip(mark):
            self.met_other_mark = True
        return _number(text, next(iter(marks_in(mark)), None))
