"""Turns the cells that a log was grouped by into the house's name, a bet's id and the names of its groups."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from decimal import Decimal
from functools import cache, cached_property

from oddsdb.auditing.log.columns import FIELD, Template
from oddsdb.auditing.log.names import cell_sql, has_name_sql
from oddsdb.auditing.log.rounds import Kind, Log
from oddsdb.core.errors import OddsError, at
from oddsdb.intake.tables.rows import text_of
from oddsdb.intake.tables.sql_numbers import cell_of
from oddsdb.intake.values.dates import Order, orders_possible, period_of, read_day
from oddsdb.intake.values.numbers import MISSING, Mark, marks_shown, read_number, readings, scale_word

Texts = Sequence[str | None]

_TIMES = re.compile(r"[x×]\s*([\d.,' ]+)|([\d.,' ]+?)\s*[x×]", re.IGNORECASE)
# Whole numbers stay as written, since roulette's 00 is not 0.
_AS_WRITTEN = re.compile(r"\d+(\.\d\d?)?", re.ASCII)
_ZERO = re.compile(r"[x× ]*0[.,]?0*[x× ]*")
_OWN_IDS = (
    "If these are the operator's own ids, give --bet ID or --bet-template, or name a column of the house's games "
    "with --bet-column."
)


class LogKeys:
    """`found` has a row for each distinct combination of the log's keys."""

    def __init__(self, log: Log, found: Sequence[Texts]) -> None:
        self._log, self._found = log, found
        self._names = {text: name for name, texts in log.names.spellings.items() for text in texts}
        self._group_keys = [log.keys.index(group.in_sql) for group in log.columns.groups]
        self._keys_of = cache(lambda template: list(map(log.keys.index, template.fields)))
        self._mark, self._group = cache(self._column_mark), cache(self._group_name)

    @classmethod
    def counted(cls, log: Log, most: int) -> "LogKeys":
        """Those in the table `counted`, in the order in which this stores them in the log's `keys_table`."""
        ((count,),) = log.run(f"""
            create table {log.keys_table} as
            select distinct {log.key_list} from counted where kind = 0 order by all""")
        if not count:
            raise OddsError(f"{log.table} has a header and no rounds. Give a log with a row for each round.")
        if count > most:
            raise OddsError(
                f"{log.table} has {count:,} combinations of bet and group, and the limit is {most:,}. "
                "Use fewer columns in --by, or audit the log in parts."
            )
        return cls(log, log.run(f"select {', '.join([*log.key_texts(), 'null'])} from {log.keys_table}"))

    def _name(self, texts: Texts) -> str:
        return self._names.get(texts[0] or "", "") if self._names else self._log.options.name

    @contextmanager
    def _placed(self, texts: Texts, keys: Sequence[int], template: Template | None = None) -> Iterator[None]:
        """Puts the first row with these cells before an error. With a `template`, the keys are its fields."""
        log = self._log
        try:
            yield
        except OddsError as error:
            if not keys:
                raise
            same = [f"kind = {Kind.ROUND}", *(_equals_sql(log.key_texts()[key], texts[key]) for key in keys)]
            if template:
                same.append(has_name_sql([self._name(texts)]))
            ((row, is_lost),) = log.first_rows(" and ".join(same), ["payout = 0"])
            last = log.keys[keys[-1]]
            column = last.if_lost if is_lost and last.if_lost is not None else last.column
            step = text_of(cell_of(texts[keys[-1]])).lower()
            has_no_step = step in MISSING or _ZERO.fullmatch(step)
            message = f"{log.table.place(row, column if len(keys) == 1 else None)}: {error}"
            if is_lost and has_no_step and template:
                message += self._cure_for_loss(self._name(texts), template.bust)
            raise OddsError(message) from error

    def _cure_for_loss(self, name: str, bust: int | None) -> str:
        """For a lost round whose id has no last step."""
        is_taken = self._log.options.has_steps_taken(name)
        if bust is not None and not is_taken:
            taken = self._log.options.way_to_say(name, "taken")
            return f" If {self._log.table.header[bust]!r} says where a lost round ended, give {taken}."
        if is_taken and bust is None:
            return (
                " A lost round must count the step that lost it, such as the mine among its picks. "
                "In crash, name the column of busts with --bust-column."
            )
        return ""

    def _column(self, key: int) -> set[str | Decimal]:
        return {cell_of(text) for text in {texts[key] for texts in self._found}}

    def _column_mark(self, key: int) -> Mark | None:
        marks = marks_shown(self._column(key)) or set(filter(None, self._log.amounts.marks.values()))
        return self._log.options.decimal_mark or (marks.pop() if len(marks) == 1 else None)

    def _field(self, key: int, text: str | None) -> str:
        cell = _filled(text)
        if isinstance(cell, Decimal) or _AS_WRITTEN.fullmatch(cell):
            return text_of(cell)
        bare = (match[1] or match[2]).strip() if (match := _TIMES.fullmatch(cell)) else cell
        if bare.isdigit():
            return bare
        number, percent, rest = bare.partition("%")
        # 10p or 5k may be a label. If the id needs a number there, its game reads it.
        if rest or (scale_word(number) or "").isalpha() or not (found := readings(number)):
            return "_".join(cell.split())
        mark = self._mark(key) if len(set(found.values())) > 1 else None
        return text_of(read_number(number, mark) / (100 if percent else 1))

    def _template(self, name: str, texts: Texts) -> Template | None:
        """A round's own id comes first. None for a round that has only its name."""
        log = self._log
        if not name or log.options.name:
            return log.columns.bet
        if (ids := log.columns.ids) and cell_of(texts[self._keys_of(ids)[0]]) != "":
            return ids
        return log.names.templates.get(name)

    def _bet_id(self, template: str | None, keys: Sequence[int], texts: Texts) -> str:
        if template is None:
            return text_of(_filled(texts[keys[0]]))
        fields = (self._field(key, texts[key]) for key in keys)
        return FIELD.sub(lambda _: next(fields), template)

    def bets(self, place_of: Callable[[str, str | None, str], int]) -> list[int]:
        """`place_of` takes a name, an id if the round has one, and the cure if that names no game."""
        places = []
        for texts in self._found:
            name = self._name(texts)
            if template := self._template(name, texts):
                keys, cure = self._keys_of(template), "" if name or template.text else _OWN_IDS
                with self._placed(texts, keys, template), at(name) if name else nullcontext():
                    places.append(place_of(name, self._bet_id(template.text, keys, texts), cure))
            else:
                with self._placed(texts, [0]):
                    places.append(place_of(name, None, ""))
        return places

    @cached_property
    def _orders(self) -> set[Order]:
        times = (key for key, group in enumerate(self._log.keys) if group.period)
        return orders_possible(text_of(c) for key in times for c in self._column(key))

    def _group_name(self, key: int, period: str | None, text: str | None) -> str:
        name = text_of(cell_of(text))
        if self._log.keys[key].is_stake_band:
            return _stake_band(int(name))
        if not period:
            # The first key may be the house's names, whose spellings are one group.
            return self._names.get(text or "", name) if key == 0 else name
        with self._placed([text] * (key + 1), [key]):
            return period_of(read_day(name, self._log.options.date_order, self._orders), period)

    def groups(self) -> list[tuple[str, ...]]:
        pairs = list(zip(self._group_keys, self._log.columns.groups, strict=True))
        return [
            tuple(self._group(key, group.period, texts[key]) for key, group in pairs) for texts in self._found
        ]


def _equals_sql(value: str, text: str | None) -> str:
    return f"{value} is null" if text is None else f"{value} = {cell_sql(text)}"


def _stake_band(power: int) -> str:
    """
    >>> _stake_band(-1), _stake_band(2)
    ('0.1 to under 1', '100 to under 1000')
    """
    return f"{Decimal(10) ** power:f} to under {Decimal(10) ** (power + 1):f}"


def _filled(text: str | None) -> str | Decimal:
    if (cell := cell_of(text)) == "":
        raise OddsError("The bet is missing. Fill it in, or remove the row.")
    return cell
