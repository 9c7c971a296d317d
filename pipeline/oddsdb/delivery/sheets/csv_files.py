"""CSV files: verbatim for programs, or in a locale's form for its spreadsheets. DuckDB writes every row."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import identifier, literal
from oddsdb.delivery.column_types import kind_of
from oddsdb.delivery.workbook.cells import chance_notation
from oddsdb.warehouse.reading.published import Column, Relation


@dataclass(frozen=True)
class Dialect:
    delimiter: str = ","
    decimal_mark: str = "."
    true: str = "true"
    false: str = "false"
    # Starts with a byte order mark, and keeps text from being read as a number, a date or a time.
    for_spreadsheets: bool = False


PLAIN = Dialect()
ENGLISH = Dialect(for_spreadsheets=True)
LOCALES = {"en": ENGLISH, "de": Dialect(";", ",", "WAHR", "FALSCH", for_spreadsheets=True)}


@dataclass(frozen=True)
class CsvSheet:
    """`formats` gives a wall sheet's columns their spreadsheet number formats.

    `ready` is a query of the rows that `cells` has been applied to already.
    `above` are lines of text to stand above the headings.
    """

    relation: Relation
    formats: Mapping[str, str] = field(default_factory=dict)
    ready: str | None = None
    above: tuple[str, ...] = ()

    @property
    def file_name(self) -> str:
        return f"{self.relation.name}.csv"


_FORMULA = r"^\s*[=+@-]"
_SIGNED_NUMBER = r"[+-]?\d+(/\d+|(\.\d+)?([eE][+-]?\d+)?)|-"
_MONTHS = "j[aä]n|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]"
# Each query compiles these patterns anew, and all of Unicode's letters would make that slow.
_LETTER = "[a-zà-ÿ]"
_DAYS = (
    rf"(mon|tues?|wed|wednes|thu|thurs|fri|sat|satur|sun)(day)?|mo|di|mi|do|fr|sa|so|{_LETTER}+tag|mittwoch"
)
# Errs on the wide side, since text that is wrapped without need still shows as it was.
_CONVERTIBLE = (
    rf"(?i)\s*([\s(+.,:%\p{{Sc}}-]*\d.*|(({_MONTHS}){_LETTER}*|{_DAYS}|eur)[\s.,/-]*\d.*|({_DAYS})[\s.,].*\d.*"
    r"|(true|false|wahr|falsch)\s*|#[A-Z/0]+[!?]?)"
)
# Excel's limit on a string inside a formula. Longer text can be mistaken only for a number.
_LONGEST_QUOTED = 255


def guarded(text: str) -> str:
    """SQL that puts an apostrophe before a formula.

    The first test spares the patterns to letters, digits and a lost stake, the commonest signed text.
    An IN list there would become a join, which reorders rows.
    """
    return f"""case
        when {text} >= '0' and ({text} >= 'A' or {text} < ':') or {text} = '-1' then {text}
        when regexp_full_match({text}, '{_SIGNED_NUMBER}') then {text}
        when regexp_matches({text}, '{_FORMULA}') then '''' || {text}
        else {text} end"""


def _text(text: str, dialect: Dialect) -> str:
    if not dialect.for_spreadsheets:
        return guarded(text)
    return f"""case
        when length({text}) <= {_LONGEST_QUOTED} and regexp_full_match({text}, '{_CONVERTIBLE}')
            then '="' || replace({text}, '"', '""') || '"'
        when length({text}) > {_LONGEST_QUOTED} and regexp_full_match({text}, '[+-]?[0-9.,]+|[+-][0-9/]+')
            then '''' || {text}
        else {guarded(text)} end"""


def _rounded(number: str, number_format: str) -> str:
    """SQL for the decimals and the per cent sign of a format. Thousands marks would confuse a reader of CSV."""
    decimals = re.search(r"\.(0*)(#*)", number_format)
    fixed, optional = map(len, decimals.groups()) if decimals else (0, 0)
    scale, sign = (100, "%") if "%" in number_format else (1, "")
    digits = f"printf('%.{fixed + optional}f', round({number}::double * {scale}, {fixed + optional}))"
    return f"rtrim(regexp_replace({digits}, '0{{0,{optional}}}$', ''), '.') || '{sign}'"


def _bounded(column: Column, number_format: str) -> str:
    """As `_rounded`, but a chance that would be rounded to 0% or 100% reads like `<0.01%` or `>99.99%`."""
    value = identifier(column.name)
    if not (notation := chance_notation(column.name, number_format)):
        return _rounded(value, number_format)
    last_digit = 10.0 ** -(notation.decimals + 2)
    return f"""case
        when {value} > 0 and {value} < {last_digit} then '{notation.text(last_digit / 2)}'
        when {value} < 1 and {value} > {1 - last_digit} then '{notation.text(1 - last_digit / 2)}'
        else {_rounded(value, number_format)} end"""


def _cell(column: Column, dialect: Dialect, number_format: str | None, for_people: bool) -> str:
    value, kind = identifier(column.name), kind_of(column)
    if column.data_type == "INTERVAL" and not dialect.for_spreadsheets:
        return value  # A negative one is no formula, and with an apostrophe could not be read back.
    if kind == "string":
        return _text(f"{value}::varchar", dialect)
    if kind == "boolean" and dialect.true != PLAIN.true:
        return f"case {value} when true then '{dialect.true}' when false then '{dialect.false}' end"
    if number_format:
        value = _bounded(column, number_format) if for_people else _rounded(value, number_format)
    if dialect.decimal_mark != "." and (kind == "number" or number_format):
        return f"replace(({value})::varchar, '.', '{dialect.decimal_mark}')"
    return value


def cells(
    columns: Sequence[Column], formats: Mapping[str, str], dialect: Dialect, *, for_people: bool = False
) -> str:
    """A select list. It has no aliases, so that rows are sorted by their values and not by how they are written."""
    return ", ".join(_cell(column, dialect, formats.get(column.name), for_people) for column in columns)


def _headings(connection: DuckDBPyConnection, names: list[str], dialect: Dialect) -> list[str]:
    if not dialect.for_spreadsheets and all(name[:1].isalnum() for name in names):
        return names
    guard = f"select {_text('name', dialect)} from unnest([{', '.join(map(literal, names))}]) as names(name)"
    return [name for (name,) in connection.execute(guard).fetchall()]


def write_csv(connection: DuckDBPyConnection, sheet: CsvSheet, folder: Path, dialect: Dialect) -> list[str]:
    """Writes the file and returns its headings, which are guarded like any other text."""
    columns = sheet.relation.columns
    texts = _headings(connection, [*sheet.above, *(column.name for column in columns)], dialect)
    above, headings = texts[: len(sheet.above)], texts[len(sheet.above) :]
    header = io.StringIO()
    header.write("\ufeff" * dialect.for_spreadsheets)
    lines = [[line, *[""] * (len(columns) - 1)] for line in above]
    csv.writer(header, delimiter=dialect.delimiter, lineterminator="\n").writerows([*lines, headings])
    rows = sheet.ready or sheet.relation.select(cells(columns, sheet.formats, dialect))
    path = folder / sheet.file_name
    path.parent.mkdir(parents=True, exist_ok=True)
    (count,) = connection.execute(
        f"copy ({rows}) to {literal(path)} (format csv, header false, preserve_order, "
        f"delimiter {literal(dialect.delimiter)}, prefix {literal(header.getvalue())}, suffix '\n')"
    ).fetchall()[0]
    if not count:  # The suffix would be a blank row.
        path.write_bytes(header.getvalue().encode())
    return headings
