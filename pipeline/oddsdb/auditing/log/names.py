"""The house's names in a log, and the template that gives the bet in each name's rows."""

from collections import defaultdict
from collections.abc import Iterable

from oddsdb.auditing.log.columns import Key, LogColumns, Template, find_bust, find_template, require_template
from oddsdb.auditing.log.headings import game_column
from oddsdb.auditing.options import AuditOptions
from oddsdb.core.errors import OddsError, at
from oddsdb.core.house_games import HouseGame
from oddsdb.core.sqltext import literal
from oddsdb.intake.tables.json_logs import HEADER_ROWS, JsonTable
from oddsdb.intake.tables.sql_numbers import cell_of
from oddsdb.intake.tables.streams import Stream
from oddsdb.intake.values.numbers import TYPED

# A column with more different cells than this is not searched for names to its end.
_MOST_CELLS = 250_000


def cell_sql(text: str) -> str:
    """A cell may hold any character, even a zero."""
    return f"decode(unhex({literal(text.encode().hex())}))"


def multiplier_sql(text: str) -> str:
    """NULL for a number such as 1,234, which may have a thousands separator."""
    digits = rf"regexp_extract({text}, '^[{TYPED}xX× ]*(\d+([.,](\d\d?|\d{{4,}}))?)[xX× ]*$', 1)"
    return f"try_cast(replace({digits}, ',', '.') as double)"


def has_name_sql(names: Iterable[str]) -> str:
    return f"name in ({', '.join(map(literal, names))})"


class LogNames:
    """SQL cannot compare names as `name_key` does, so the log's spellings of them are learnt from its rows.

    A round's name is the one in the settings. It is "" if the round has only an id.
    """

    def __init__(self, stream: Stream, columns: LogColumns, options: AuditOptions) -> None:
        self._stream, self._columns, self._options = stream, columns, options
        # The column of ids or names. With --bet or --bet-template there is none.
        self.column = columns.bet.fields[0].column if options.bet is None else None
        self.spellings: dict[str, list[str]] = {}
        self.templates: dict[str, Template] = {}
        if options.name:
            self._require_one_game()

    def _games_in(self, text: str, relation: str) -> dict[str, HouseGame]:
        """By their spellings. `text` is SQL for a column of the relation."""
        found = self._stream.run(f"select distinct {text} from {relation} limit {_MOST_CELLS}")
        return {spelled: game for (spelled,) in found if (game := self._options.game(cell_of(spelled)))}

    def _require_one_game(self) -> None:
        """`--bet NAME` could be mistaken for a filter."""
        stream, name = self._stream, self._options.name
        if (column := game_column(stream.table, self._options)) is None:
            return
        named = {game.name for game in self._games_in(stream.text(column), stream.rows).values()}
        if others := named - {name}:
            raise OddsError(
                f"--bet would judge every round of {stream.table} as {name}, but its column "
                f"{stream.table.header[column]!r} names {min(others)}. Leave out --bet."
            )

    def _bust(self, name: str) -> int | None:
        """The first rows may all be of other games, so any row may show that a column has busts."""
        stream = self._stream

        def has_steps(column: int) -> bool:
            multiplier = multiplier_sql(stream.text(column))
            return bool(stream.run(f"select 1 from {stream.rows} where {multiplier} > 1 limit 1"))

        return find_bust(stream.table, self._options, name, has_steps)

    def _template(self, name: str, text: str) -> Template:
        table = self._stream.table
        with at(name):
            require_template(text)
        # In other games' rows the same column may hold anything, such as limbo's result.
        bust = self._bust(name) if text.lstrip("/").lower().startswith("crash/") else None
        try:
            return find_template(table, self._options, text, name, bust).by_name()
        except OddsError as error:
            if self._columns.ids:
                return self._columns.ids
            is_json = isinstance(table, JsonTable)
            late = f" A key must show within the first {HEADER_ROWS:,} rounds, if only as null." * is_json
            raise OddsError(f"{error} Correct the template under [house], or the heading.{late}") from error

    def learn(self, relation: str, value: str | None = None) -> bool:
        """Looks for names in a relation of the stream, or in its column `value`. Says if a spelling was new."""
        if self.column is None or not self._options.games:
            return False
        is_new = False
        for spelled, game in sorted(self._games_in(self._stream.text(self.column, value), relation).items()):
            if spelled not in self.spellings.setdefault(game.name, []):
                self.spellings[game.name].append(spelled)
                is_new = True
            if game.template and game.name not in self.templates:
                self.templates[game.name] = self._template(game.name, game.template)
        return is_new

    @property
    def possible(self) -> list[str]:
        """Every value of `sql`."""
        return [self._options.name, *self.spellings]

    def sql(self) -> str:
        """A row's name."""
        if self.column is None or not self.spellings:
            return literal(self._options.name)
        cases = (
            f"when {self._stream.text(self.column)} in ({', '.join(map(cell_sql, texts))}) then {literal(name)}"
            for name, texts in self.spellings.items()
        )
        return f"case {' '.join(cases)} else '' end"

    def readers(self) -> dict[Key, list[str]]:
        """The names in whose rows each further column is read."""
        readers = defaultdict(list)
        for name in self.spellings:
            for template in filter(None, (self._columns.ids, self.templates.get(name))):
                for field in template.fields:
                    readers[field].append(name)
        return dict(readers)
