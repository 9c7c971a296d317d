"""A bet log as SQL: every row is a round, is skipped for a reason, or is refused."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from enum import IntEnum
from functools import cache, partial
from typing import Any, NoReturn

from oddsdb.auditing.log.columns import Group, LogColumns, LogOptions, find_columns
from oddsdb.auditing.log.stake_and_payout import LARGEST, SMALLEST, SPACES, StakeAndPayout
from oddsdb.core.errors import OddsError
from oddsdb.core.sqltext import literal
from oddsdb.intake.tables.cell_errors import error_sql, unless_error_sql
from oddsdb.intake.tables.lookalikes import refuse_mix_as_log
from oddsdb.intake.tables.rows import SUMMARY_LABEL
from oddsdb.intake.tables.scans import TYPED
from oddsdb.intake.tables.sql_numbers import NumberReader, marks_in, marks_sql
from oddsdb.intake.tables.streams import Stream, cell_of
from oddsdb.intake.values.dates import day_sql
from oddsdb.intake.values.numbers import Mark, settle_marks
from oddsdb.runtime.progress import Progress

SAMPLE_ROWS = 10_000
_FIRST_ROWS = 200
KEEP_TOTALS = "If such rows are rounds, give --keep-totals."
# Above this, skipped rows are counted but not named, which would take a second reading.
_NAMED_ROWS = 1_000_000
_SPACES = literal(SPACES)
# A bit for the space and each letter that a totals label starts with. It spares most rows the pattern.
_INITIALS = sum(1 << (ord(letter) & 31) for letter in " adeghimoprstvz")
_NO_LABEL = "null::varchar"


class Kind(IntEnum):
    ROUND = 0
    BLANK = 1
    TOTAL = 2
    HEADER = 3
    UNREADABLE = 4


def listed_rows(first: Sequence[int], count: int) -> str:
    return f"row{'s' * (count > 1)} {', '.join(map(str, first))}{', ...' * (count > len(first))}"


def _multiplier_sql(text: str) -> str:
    """NULL for a number such as 1,234, which may have a thousands separator."""
    digits = rf"regexp_extract({text}, '^[xX× ]*(\d+([.,](\d\d?|\d{{4,}}))?)[xX× ]*$', 1)"
    return f"try_cast(replace({digits}, ',', '.') as double)"


def _first_cells(stream: Stream) -> list[list[str | Decimal]]:
    columns = range(len(stream.types))
    rows = stream.run(
        lambda source: f"select {', '.join(map(stream.text, columns))} from {source} limit {_FIRST_ROWS}"
    )
    filled = [row for row in rows if any(row)]
    return [[cell_of(row[n]) for row in filled] for n in columns]


def _log_columns(stream: Stream, options: LogOptions) -> LogColumns:
    """Refuses a table of totals, unless the user has said which columns to read."""
    layout, first_cells = stream.layout, cache(partial(_first_cells, stream))
    if options.stake_column or options.payout_column or options.profit_column:
        return find_columns(layout, options, first_cells)
    try:
        columns = find_columns(layout, options, first_cells)
    except OddsError:
        refuse_mix_as_log(layout, None)
        raise
    refuse_mix_as_log(layout, columns.payout, stream.is_parquet)
    return columns


class Log:
    """`keys` are the distinct columns that make a round's bet and groups. In SQL they are k0, k1 and so on."""

    def __init__(self, stream: Stream, options: LogOptions, numbers: NumberReader) -> None:
        self.stream, self.layout, self.options, self._numbers = stream, stream.layout, options, numbers
        self.columns = _log_columns(stream, options)
        groups = (Group(group.column, group.period and "day") for group in self.columns.groups)
        self.keys = list(dict.fromkeys([*self.columns.bet, *groups]))
        self.key_names = [f"k{n}" for n in range(len(self.keys))]
        self.amounts = StakeAndPayout(stream, self.columns, options)
        # The stake of a totals row without a label, which shows only once all rows are added up.
        self.total_stake: float | None = None
        # Parquet and JSON are read by the column, so the others are left alone.
        used = {*self.amounts.columns, *(key.column for key in self.keys)}
        used |= {key.if_lost for key in self.keys if key.if_lost is not None}
        self._used = sorted(used)
        stream.layout = stream.layout.using(used, summed=self.amounts.columns)
        self._seen = [n for n in range(len(stream.types)) if not stream.has_named_cells or n in used]
        self._labels = [f"c{n}" for n in self._seen if stream.types[n] == "VARCHAR"] or [_NO_LABEL]
        # The first rows are read once. They settle the marks, and then only their rounds are kept.
        sample, seen = stream.sample_name, ", ".join(f"c{n}" for n in self._seen)
        keep = f"create or replace table {sample} as select"
        stream.run(lambda source: f"{keep} {seen} from {source} limit {SAMPLE_ROWS}")
        self.amounts.marks = self._settled_marks(sample)
        self.currencies = self._currencies(sample)
        names = ", ".join(["kind", "stake", "payout", "is_numbered", *self.key_names])
        stream.run(lambda _: f"{keep} {names} from {self.rows(sample)} where kind = 0")
        self.amounts.require_clear_units(sample)

    def _currencies(self, table: str) -> list[str]:
        """The signs and codes beside the stakes."""
        if (stake := self.columns.stake) is None or self.stream.is_numeric(stake):
            return []
        query = rf"""
            select distinct regexp_extract(c{stake}::varchar, '\p{{Sc}}|[A-Z]{{3,4}}') as sign from {table}
            where sign <> '' and regexp_matches(c{stake}::varchar, '\d') order by sign"""
        return [sign for (sign,) in self.stream.run(lambda _: query)]

    def _settled_marks(self, table: str = "") -> dict[int, Mark | None]:
        shown: dict[int, set[Mark]] = {column: set() for column in self.amounts.columns}
        texts = [column for column in self.amounts.columns if not self.stream.is_numeric(column)]
        if texts and not self.options.decimal_mark:
            found = ", ".join(marks_sql(self.stream.text(column)) for column in texts)
            (row,) = self.stream.run(lambda source: f"select {found} from {table or source}")
            shown |= dict(zip(texts, map(marks_in, row), strict=True))
        return settle_marks(shown, self.options.decimal_mark)

    def _key(self, key: Group) -> str:
        kind = self.stream.types[key.column]
        if key.if_lost is not None:
            lost, paid = map(self.stream.text, (key.if_lost, key.column))
            return f"case when payout = 0 then {lost} else {paid} end"
        if not key.period:
            return f"c{key.column}"
        if kind.startswith(("DATE", "TIMESTAMP")):
            return f"c{key.column}::date"
        return day_sql(self.stream.text(key.column))

    def due_by_bust(self) -> str | None:
        """SQL for the multiplier that a round is due, where its cash-out and its bust contradict its payout.

        None if the log has no column of busts.
        """
        for key in self.keys:
            if key.if_lost is not None:
                cashed, bust = (
                    _multiplier_sql(self.stream.text(column)) for column in (key.column, key.if_lost)
                )
                return f"""case
                    when payout = 0 and {cashed} >= 1 and {cashed} < {bust} then {cashed}
                    when payout <> 0 and {bust} >= 1 and {cashed} > {bust} then 0 end"""
        return None

    def key_texts(self) -> list[str]:
        """SQL for each key, as the text that `cell_of` reads."""
        return [
            f"{name}::varchar"
            if key.period or key.if_lost is not None
            else self.stream.text(key.column, name)
            for key, name in zip(self.keys, self.key_names, strict=True)
        ]

    def _label(self) -> str:
        return f"coalesce({', '.join(self._labels)})"

    def _initial(self) -> str:
        """The code of the label's first character, or 0 for a digit, which is usual and quicker to tell."""
        return f"case when {self._labels[0]} between '0' and ':' then 0 else ascii({self._label()}) end"

    def _kind(self) -> str:
        amount, label, seen = self.amounts.columns[0], self._label(), self._seen
        total = literal(SUMMARY_LABEL)
        is_sum = f"stake = {self.total_stake:.17e}" if self.total_stake else "false"
        texts = [f"c{key.column}" for key in self.keys if self.stream.types[key.column] == "VARCHAR"]
        has_error = " or ".join(map(error_sql, texts)) or "false"
        cells = ", ".join(
            f"c{n}::varchar" if n in self._used else unless_error_sql(f"c{n}::varchar") for n in seen
        )
        ignores_labels = self.options.keep_totals or self._labels == [_NO_LABEL]
        is_label = "false" if ignores_labels else f"regexp_full_match({label}, {total})"
        is_blank = f"trim(concat({cells}), {_SPACES}) = ''"
        is_round = f"stake between {SMALLEST} and {LARGEST} and abs(payout) <= {LARGEST}"
        # Without a stake column, an object that lacks its payout is still a round, and a blank line still none.
        if self.options.stake and self.stream.has_named_cells:
            is_blank = "false"
        elif self.options.stake and self.options.missing_is_loss:
            is_round += f" and not {is_blank}"
        return f"""case
            when {is_sum} then {Kind.TOTAL}
            when case when (initial > 64 or initial = 32) and ({_INITIALS} >> (initial & 31)) & 1 = 1
                then {is_label} end then {Kind.TOTAL}
            when {has_error} then {Kind.UNREADABLE}
            when {is_round} then {Kind.ROUND}
            when {is_blank} then {Kind.BLANK}
            when lower(trim(c{amount}::varchar, {_SPACES} || '"')) = lower({literal(self.layout.header[amount])})
                then {Kind.HEADER}
            else {Kind.UNREADABLE} end"""

    def rows(self, source: str) -> str:
        """SQL that adds `kind`, `stake`, `payout`, `is_numbered` and the keys to a relation of the stream."""
        keys = "".join(f", {self._key(key)} as k{n}" for n, key in enumerate(self.keys))
        is_numbered = f"coalesce(ltrim({self._labels[0]}, ' {TYPED}') between '0' and ':', false)"
        return f"""(
            select *, {self._kind()}::utinyint as kind, {is_numbered} as is_numbered{keys}
            from (select *, {self._initial()} as initial from {self.amounts.added_to(source)}))"""

    def repeated(self) -> str | None:
        """A table that `rows` takes in place of the stream, in which a row stands for `repeats` of them.

        Text is left out: any of its columns may hold a label, and one that numbers the rows makes all distinct.
        """
        return self.stream.repeated(self._seen) if self.stream.is_parquet else None

    def sample(self, query: Callable[[str], str]) -> list[tuple[Any, ...]]:
        """Runs a query over the rounds among the first rows."""
        return self.stream.run(lambda _: query(self.stream.sample_name))

    def read(self, count_kinds: Callable[[], Mapping[int, int]], progress: Progress) -> None:
        """Has the whole log read by `count_kinds`, and again if later rows change the decimal marks."""
        self._numbers.met_other_mark = False
        counts = count_kinds()
        is_open = Kind.UNREADABLE in counts and None in self.amounts.marks.values()
        if (is_open or self._numbers.met_other_mark) and (
            marks := self._settled_marks()
        ) != self.amounts.marks:
            self.amounts.marks = marks
            counts = count_kinds()
        if Kind.UNREADABLE in counts:
            self._refuse_unreadable()
        skipped = {Kind.TOTAL: "totals row", Kind.HEADER: "repeated header"}
        if self.stream.has_named_cells:
            skipped[Kind.BLANK] = "row without stake and payout"
        for kind, what in skipped.items():
            if count := counts.get(kind):
                named = (
                    self.first_rows(f"kind = {kind}", limit=5) if sum(counts.values()) <= _NAMED_ROWS else []
                )
                plural = what.replace("row", "rows").replace("header", "headers") if count > 1 else what
                where = f" ({listed_rows([row for (row,) in named], count)})" if named else ""
                cure = f" {KEEP_TOTALS}" if kind == Kind.TOTAL else ""
                progress.note(f"{self.layout}: skipped {count:,} {plural}{where}.{cure}")
        for column, scale in self.amounts.scales.items():
            if scale != 1:
                heading = self.layout.header[column]
                progress.note(
                    f"{self.layout}: {heading!r} is multiplied by {float(scale):,.15g} for its unit."
                )

    def first_rows(self, condition: str, values: Sequence[str] = (), limit: int = 1) -> list[tuple[Any, ...]]:
        """The number, and these values, of the first rows that meet a condition."""
        found = self.stream.run(
            lambda source: (
                f"select {', '.join(['ordinal', *values])} from {self.rows(source)} "
                f"where {condition} limit {limit}"
            ),
            numbered=True,
        )
        return [(self.stream.row_number(ordinal), *rest) for ordinal, *rest in found]

    def _refuse_unreadable(self) -> NoReturn:
        ((row, *cells),) = self.first_rows(
            f"kind = {Kind.UNREADABLE}", list(map(self.stream.text, self._used))
        )
        for column, text in zip(self._used, cells, strict=True):
            self.layout.require_no_error(row, column, cell_of(text))
        for column in self.amounts.columns:
            try:
                self.amounts.check(cell_of(cells[self._used.index(column)]), column)
            except OddsError as error:
                raise OddsError(f"{self.layout.place(row, column)}: {error}") from error
        raise OddsError(f"{self.layout.place(row)}: the stake or the payout is no amount. Correct the row.")
