"""A bet log as SQL: every row is a round, is skipped for a reason, or is refused."""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Any, NoReturn

import polars as pl

from oddsdb.auditing.log.columns import Key, find_columns
from oddsdb.auditing.log.names import LogNames, has_name_sql, multiplier_sql
from oddsdb.auditing.log.stake_and_payout import StakeAndPayout
from oddsdb.auditing.options import AuditOptions
from oddsdb.core.errors import OddsError, at
from oddsdb.core.sqltext import literal
from oddsdb.core.words import counted
from oddsdb.intake.tables.cell_errors import error_sql, unless_error_sql
from oddsdb.intake.tables.rows import REMARK, SPACES, STATISTIC_LABEL, SUMMARY_LABEL, RowKind
from oddsdb.intake.tables.sql_numbers import NumberReader, cell_of
from oddsdb.intake.tables.streams import Stream
from oddsdb.intake.values.dates import day_sql
from oddsdb.intake.values.numbers import LARGEST, SMALLEST, TYPED
from oddsdb.runtime.progress import note
from oddsdb.warehouse.frames import register

SAMPLE_ROWS = 10_000
KEEP_TOTALS = "If such rows are rounds, give --keep-totals."
# A note names this many skipped rows. That takes a second reading, so in a long log it only counts them.
NAMED_ROWS, _LONG_LOG = 5, 1_000_000
# Payouts of different prizes seldom share a class.
_RATIO_CLASS = (
    "case when payout = 0 then 0 else ceil(sign(payout) * ln(1 + abs(payout) / stake) * 64)::integer end"
)
# The power of ten that a stake reaches. One that was scaled from cents may fall short of it by a double's noise.
_STAKE_BAND = "case when kind = 0 then floor(log10(stake) + 1e-13)::integer end"


class Kind(IntEnum):
    ROUND = 0
    BLANK = 1
    TOTAL = 2
    HEADER = 3
    COMMENT = 4
    # A footnote, if no round follows it.
    LONE_TEXT = 5
    UNREADABLE = 6


_NOTED = {
    RowKind.SUMMARY: [Kind.TOTAL],
    RowKind.HEADER: [Kind.HEADER],
    RowKind.REMARK: [Kind.COMMENT, Kind.LONE_TEXT],
}


class Log:
    """`keys` are the distinct columns that make a round's bet and groups. In SQL they are k0, k1 and so on.

    `sample` is a table of the rounds among the first rows. `keys_table` has the `bet` and `tally` of each set of keys.
    """

    def __init__(self, stream: Stream, options: AuditOptions, numbers: NumberReader) -> None:
        self.stream, self.table, self.options, self._numbers = stream, stream.table, options, numbers
        self.run, self.sample, self.keys_table = stream.run, f"{stream.rows}_sample", f"{stream.rows}_keys"
        self.columns = find_columns(stream.table, options)
        self.amounts = StakeAndPayout(stream, self.columns, options)
        self.names = LogNames(stream, self.columns, options)
        self.names.learn(f"(from {stream.rows} limit {SAMPLE_ROWS})")
        self._choose_keys()
        # The first rows are read once. They settle the marks, and then only their rounds are kept.
        keep = f"create or replace table {self.sample} as select"
        self.run(f"{keep} {', '.join(f'c{n}' for n in self._seen)} from {stream.rows} limit {SAMPLE_ROWS}")
        self.amounts.settle_marks(self.sample)
        self.currencies = self.amounts.currencies(self.sample)
        columns = f"stake, payout, is_numbered, name, {self.key_list}"
        self.run(f"{keep} {columns} from {self.rows(self.sample)} where kind = 0")
        self.amounts.require_clear_units(self.sample)

    def _choose_keys(self) -> None:
        stream, self._readers = self.stream, self.names.readers()
        groups = (group.in_sql for group in self.columns.groups)
        self.keys = list(dict.fromkeys([*self.columns.bet.fields, *groups, *self._readers]))
        self.key_names = [f"k{n}" for n in range(len(self.keys))]
        self.key_list = ", ".join(["kind", *self.key_names])
        # Parquet and JSON are read by the column, so the others are left alone.
        used = {*self.amounts.columns, *(key.column for key in self.keys)}
        used |= {key.if_lost for key in self.keys if key.if_lost is not None}
        self._used = sorted(used)
        stream.table = stream.table.using(used, summed=self.amounts.columns)
        self._seen = [n for n in range(len(stream.types)) if not stream.has_named_cells or n in used]
        self._labels = [f"c{n}" for n in self._seen if stream.types[n] == "VARCHAR"] or ["null::varchar"]

    def frame(self, query: str) -> pl.DataFrame:
        return pl.DataFrame(self.stream.connection.sql(query))

    def store(self, table: str, frame: pl.DataFrame) -> None:
        register(self.stream.connection, "incoming", frame)
        self.stream.connection.execute(f"create or replace table {table} as from incoming")

    def learn_names(self, relation: str, value: str | None = None) -> bool:
        """As `LogNames.learn`. After a new spelling, rows that were read before have the wrong name and keys."""
        if is_new := self.names.learn(relation, value):
            self._choose_keys()
        return is_new

    def _where_read(self, key: Key, value: str) -> str:
        """NULL in the rows of games that do not need the column, whatever it holds there."""
        return f"case when {has_name_sql(self._readers[key])} then {value} end" if key.is_by_name else value

    def _key(self, key: Key) -> str:
        if key.is_stake_band:
            return _STAKE_BAND
        if key.if_lost is not None:
            lost, paid = map(self.stream.text, (key.if_lost, key.column))
            return f"case when payout = 0 then {lost} else {paid} end"
        return self.day_sql(key.column) if key.period else f"c{key.column}"

    def day_sql(self, column: int) -> str:
        """A date, or the text that `read_day` takes."""
        if self.stream.types[column].startswith(("DATE", "TIMESTAMP")):
            return f"c{column}::date"
        return day_sql(self.stream.text(column))

    def due_by_bust(self) -> str | None:
        """SQL for the multiplier that a round is due, where its cash-out and its bust contradict its payout.

        None if the log has no column of busts.
        """
        dues = []
        for key in self.keys:
            if key.if_lost is not None:
                cashed, bust = (multiplier_sql(self.stream.text(n)) for n in (key.column, key.if_lost))
                due = f"""case
                    when payout = 0 and {cashed} >= 1 and {cashed} < {bust} then {cashed}
                    when payout <> 0 and {bust} >= 1 and {cashed} > {bust} then 0 end"""
                dues.append(self._where_read(key, due))
        return f"coalesce({', '.join(dues)})" if dues else None

    def reads_busts(self, name: str) -> bool:
        template = self.names.templates.get(name, self.columns.bet)
        return any(key.if_lost is not None for key in template.fields)

    def key_texts(self) -> list[str]:
        """SQL for each key, as the text that `cell_of` reads."""
        return [
            f"{name}::varchar"
            if key.period or key.is_stake_band or key.if_lost is not None
            else self.stream.text(key.column, name)
            for key, name in zip(self.keys, self.key_names, strict=True)
        ]

    def _kind(self) -> str:
        """The classes of `Table.body`, in SQL. The tests that nearly every row ends at come first."""
        amount, first, spaces = self.amounts.columns[0], self._labels[0], literal(SPACES)
        label = f"coalesce({', '.join(self._labels)})"
        # Most rows start with a digit, which spares them the patterns. A statistic has no stake and payout, so a
        # row with both is a round, as of a player called RTP.
        is_total = f"""case
            when {self.options.keep_totals} or {first} between '0' and ':' then false
            when regexp_full_match({label}, {literal(SUMMARY_LABEL)}) is not true then false
            when not regexp_full_match({label}, {literal(STATISTIC_LABEL)}) then true
            else {bool(self.options.stake)} or stake is null or payout is null end"""
        texts = [key for key in self.keys if self.stream.types[key.column] == "VARCHAR"]
        errors = (self._where_read(key, error_sql(f"c{key.column}")) for key in texts)
        has_error = " or ".join(errors) or "false"
        cells = (
            f"c{n}::varchar" if n in self._used else unless_error_sql(f"c{n}::varchar") for n in self._seen
        )
        content = f"trim(concat({', '.join(cells)}), {spaces})"
        is_round = f"stake between {SMALLEST} and {LARGEST} and abs(payout) <= {LARGEST}"
        is_blank = f"{content} = ''"
        # Without a stake column, an object that lacks its payout is still a round, and a blank line still none.
        if self.options.stake and self.stream.has_named_cells:
            is_blank = "false"
        elif self.options.stake and self.options.missing_is_loss:
            is_round += f" and not {is_blank}"
        is_alone = f"{content} = trim({unless_error_sql(label)}, {spaces})"
        return f"""case
            when {is_total} then {Kind.TOTAL}
            when {has_error} then {Kind.UNREADABLE}
            when {is_round} then {Kind.ROUND}
            when {is_blank} then {Kind.BLANK}
            when lower(trim(c{amount}::varchar, {spaces} || '"')) = lower({literal(self.table.header[amount])})
                then {Kind.HEADER}
            when {is_alone} and regexp_matches({label}, {literal(REMARK)})
                then if(starts_with({label}, '#'), {Kind.COMMENT}, {Kind.LONE_TEXT})
            else {Kind.UNREADABLE} end"""

    def rows(self, source: str) -> str:
        """Adds `kind`, `name`, `stake`, `payout`, `ratio_class`, `is_numbered` and the keys to the stream's rows."""
        keys = [f", {self._where_read(key, self._key(key))} as k{n}" for n, key in enumerate(self.keys)]
        named = f"(select *, {self.names.sql()} as name from {source})"
        is_numbered = f"coalesce(ltrim({self._labels[0]}, ' {TYPED}') between '0' and ':', false)"
        return f"""(
            select *, case when kind = 0 then {_RATIO_CLASS} end as ratio_class, {is_numbered} as is_numbered
                {"".join(keys)}
            from (select *, {self._kind()}::utinyint as kind from {self.amounts.added_to(named)}))"""

    def with_bets(self, rows: str) -> str:
        """Keeps the rounds of a relation that has `kind` and the keys, and adds their `bet` and `tally`."""
        same = "".join(f" and played.{name} is not distinct from keys.{name}" for name in self.key_names)
        return f"""(
            select played.*, bet, tally
            from {rows} as played join {self.keys_table} as keys on played.kind = keys.kind{same})"""

    def rounds(self, numbered: bool = False) -> str:
        return self.with_bets(self.rows(self.stream.numbered if numbered else self.stream.rows))

    def read(self, count_kinds: Callable[[], Mapping[int, int]]) -> None:
        """Has the whole log read by `count_kinds`, and again if later rows change the decimal marks."""
        self._numbers.met_other_mark = False
        counts = count_kinds()
        is_open = Kind.UNREADABLE in counts and None in self.amounts.marks.values()
        if (is_open or self._numbers.met_other_mark) and self.amounts.settle_marks(self.stream.rows):
            counts = count_kinds()
        if Kind.UNREADABLE in counts:
            self._refuse_first(Kind.UNREADABLE)
        if Kind.LONE_TEXT in counts and self._has_round_below_text():
            self._refuse_first(Kind.LONE_TEXT)
        self._note_what_was_done(counts)

    def _has_round_below_text(self) -> bool:
        ((found,),) = self.run(f"""
            select max(ordinal) filter (kind = {Kind.ROUND}) > min(ordinal) filter (kind = {Kind.LONE_TEXT})
            from {self.rows(self.stream.numbered)}""")
        return bool(found)

    def _note_what_was_done(self, counts: Mapping[int, int]) -> None:
        for noted, kinds in _NOTED.items():
            if count := sum(counts.get(kind, 0) for kind in kinds):
                is_long, condition = sum(counts.values()) > _LONG_LOG, f"kind in {list(map(int, kinds))}"
                first = [] if is_long else [row for (row,) in self.first_rows(condition, limit=NAMED_ROWS)]
                cure = f" {KEEP_TOTALS}" if noted is RowKind.SUMMARY else ""
                note(self.table.skipped_note(noted, first, count) + cure)
        if self.stream.has_named_cells and (count := counts.get(Kind.BLANK, 0)):
            note(f"{self.table}: skipped {counted(count, 'row')} without stake and payout.")
        for column, scale in self.amounts.scales.items():
            if scale != 1:
                heading = self.table.header[column]
                note(f"{self.table}: {heading!r} is multiplied by {float(scale):,.15g} for its unit.")

    def first_rows(self, condition: str, values: Sequence[str] = (), limit: int = 1) -> list[tuple[Any, ...]]:
        """The number, and these values, of the first rows that meet a condition."""
        found = self.run(f"""
            select {", ".join(["ordinal", *values])} from {self.rows(self.stream.numbered)}
            where {condition} limit {limit}""")
        return [(self.stream.row_number(ordinal), *rest) for ordinal, *rest in found]

    def _refuse_first(self, kind: Kind) -> NoReturn:
        ((row, *texts),) = self.first_rows(f"kind = {kind}", list(map(self.stream.text, self._used)))
        cells = dict(zip(self._used, map(cell_of, texts), strict=True))
        for column, cell in cells.items():
            self.table.require_no_error(row, column, cell)
        for column in self.amounts.columns:
            with at(self.table.place(row, column)):
                self.amounts.check(cells[column], column)
        raise OddsError(f"{self.table.place(row)}: the stake or the payout is no amount. Correct the row.")
