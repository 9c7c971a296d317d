"""A log's stake and payout as SQL, from cells that may be in other units, or a profit, or missing for a loss."""

from oddsdb.auditing.log.columns import LogColumns
from oddsdb.auditing.options import AuditOptions
from oddsdb.core.errors import OddsError, at
from oddsdb.core.sqltext import literal
from oddsdb.intake.tables.headers import heading_scale
from oddsdb.intake.tables.rows import SPACES, text_of
from oddsdb.intake.tables.sql_numbers import cast_sql, marks_in, marks_sql, number_sql
from oddsdb.intake.tables.streams import Stream
from oddsdb.intake.values.numbers import (
    LARGEST,
    MISSING,
    SMALLEST,
    Cell,
    Mark,
    read_number,
    readings,
    settle_marks,
)


class StakeAndPayout:
    """`columns` are the stake's, if any, and the payout's or profit's. `marks` and `scales` have an entry for each."""

    def __init__(self, stream: Stream, columns: LogColumns, options: AuditOptions) -> None:
        self._stream, self._options = stream, options
        self._is_profit = options.profit_column is not None
        self._stake, self._returned = columns.stake, columns.payout
        self.columns = tuple(column for column in (columns.stake, columns.payout) if column is not None)
        self.marks: dict[int, Mark | None] = {}
        with at(stream.table):
            self.scales = {column: heading_scale(stream.table.header[column]) for column in self.columns}

    def settle_marks(self, rows: str) -> bool:
        """Takes the decimal marks that these rows show, and says whether that changed any."""
        shown: dict[int, set[Mark]] = {column: set() for column in self.columns}
        texts = [column for column in self.columns if not self._stream.is_numeric(column)]
        if texts and not self._options.decimal_mark:
            found = ", ".join(marks_sql(self._stream.text(column)) for column in texts)
            (row,) = self._stream.run(f"select {found} from {rows}")
            shown |= dict(zip(texts, map(marks_in, row), strict=True))
        earlier, self.marks = self.marks, settle_marks(shown, self._options.decimal_mark)
        return self.marks != earlier

    def currencies(self, rows: str) -> list[str]:
        """The signs and codes beside the stakes."""
        if self._stake is None:
            return []
        query = rf"""
            select distinct regexp_extract(c{self._stake}::varchar, '\p{{Sc}}|[A-Z]{{3,4}}') as sign from {rows}
            where sign <> '' and regexp_matches(c{self._stake}::varchar, '\d')"""
        return [sign for (sign,) in self._stream.run(query)]

    def _cast(self, column: int) -> str:
        if not self._stream.is_numeric(column):
            return cast_sql(self._stream.text(column), self.marks[column])
        # A single's shortest text is the amount that was meant.
        return f"c{column}{'::varchar' * (self._stream.types[column] == 'FLOAT')}::double"

    def _amount(self, column: int) -> str:
        amount, scale = f"cast{column}", self.scales[column]
        if not self._stream.is_numeric(column):
            amount = number_sql(self._stream.text(column), amount, self.marks[column])
        return amount if scale == 1 else f"({amount}) * {scale.numerator} / {scale.denominator}"

    def _payout(self) -> str:
        """The sum of a stake and a profit is cut to the 15 digits that they hold: 1000.1 - 1000 is 0.1 again."""
        column = self._returned
        payout = self._amount(column)
        if self._is_profit:
            size = f"least(greatest(abs(stake) + abs(profit), {SMALLEST}), {LARGEST})"
            payout = f"round(stake + profit, 14 - floor(log10({size}))::integer)"
        if not self._options.missing_is_loss:
            return payout
        cell = f"lower(trim(coalesce(c{column}::varchar, ''), {literal(SPACES)}))"
        return f"case when {cell} in ({', '.join(map(literal, MISSING))}) then 0 else {payout} end"

    def added_to(self, source: str) -> str:
        """SQL that adds `stake` and `payout` to a relation of the stream."""
        flat = f"{float(self._options.stake or 0):.17e}"
        stake = flat if self._stake is None else self._amount(self._stake)
        returned = self._amount(self._returned)
        casts = ", ".join(f"{self._cast(column)} as cast{column}" for column in self.columns)
        profit = f", {returned} as profit" if self._is_profit else ""
        return f"""(
            select *, {self._payout()} as payout
            from (select *, {stake} as stake{profit} from (select *, {casts} from {source})))"""

    def require_clear_units(self, sample: str) -> None:
        """Beside "Stake (cents)", a bare "Payout" may be in cents too. The first rounds show if it looks so."""
        if self._stake is None:
            return
        stake, payout = (self.scales[column] for column in self.columns)
        if stake == payout or 1 not in (stake, payout):
            return
        table = self._stream.table
        marked, bare = (table.header[column] for column in self.columns[:: 1 if payout == 1 else -1])
        # Either is near 1 when the units are right.
        size = "max(1 - payout / stake)" if self._is_profit else "sum(payout) / sum(stake)"
        ((as_headed,),) = self._stream.run(f"select {size} from {sample}")
        if not as_headed or as_headed < 0 or not bare.replace("_", "").replace(" ", "").isalpha():
            return
        as_alike = as_headed * stake / payout
        if max(as_alike, 1 / as_alike) < max(as_headed, 1 / as_headed):
            raise OddsError(
                f"{table}: {marked!r} names a unit and {bare!r} none, but their amounts look alike. "
                "Put the unit of each in brackets in its heading."
            )

    def check(self, cell: Cell, column: int) -> None:
        """Says why a cell is no amount."""
        is_stake = column == self._stake
        if cell == "" and is_stake:
            raise OddsError("The cell is empty. Fill it in, or remove the row.")
        if not is_stake and str(cell).lower() in MISSING:
            raise OddsError(
                f"{f'What does {cell!r} mean?' if cell else 'The cell is empty.'} If such a cell is a lost stake, "
                "give --missing-is-loss. Otherwise write the amount, and remove open rounds."
            )
        try:
            amount = read_number(cell, self.marks[column])
        except OddsError as error:
            # The refusal of a number that is only ambiguous has a cure of its own.
            cure = "" if readings(str(cell)) else " Correct the cell, or remove the row."
            raise OddsError(f"{error}{cure}") from error
        if is_stake and amount <= 0:
            raise OddsError(
                f"The stake {text_of(amount)} is not above 0. Write stakes without a sign, remove cancelled "
                "rounds, and add what a free round paid to the round that won it."
            )
        size = abs(float(amount)) * self.scales[column]
        if size > LARGEST or (is_stake and size < SMALLEST):
            raise OddsError(f"{amount:.6g} is outside {SMALLEST:g} to {LARGEST:g}. Use another unit.")
