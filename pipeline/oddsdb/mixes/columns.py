"""Which columns of a mix hold what. A mix has a row for many rounds of one bet."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.words import first_few
from oddsdb.intake.tables.headers import Role, is_among, listed
from oddsdb.intake.tables.lookalikes import FLAT_STAKE, MEAN_STAKE, ROUNDS, TURNOVER, looks_like
from oddsdb.intake.tables.table import InputTable
from oddsdb.intake.values.dates import PERIODS
from oddsdb.intake.values.numbers import MISSING
from oddsdb.intake.values.typed import several
from oddsdb.mixes.win_columns import (
    EITHER_WIN,
    RESULTS,
    find_results,
    is_about_a_win,
    meaning_of,
    names_players,
)
from oddsdb.runtime.progress import note

# A game's pace in the settings is one player's, so these take a pace from the file.
_TABLE_HOURS = "table hours, hours open, open hours"
# Each column's headings, and looser ones that count only where none of the first is found.
_HEADINGS = {
    "bet_id": ("bet id, wett id", "bet, bet type, wette, wettart", "game, game id, id, spiel"),
    # It comes before the rounds, which would take "Hands (per hour)" for theirs.
    "rounds_per_hour": (
        "rounds per hour, hands per hour, spins per hour, decisions per hour, games per hour, rolls per hour, "
        "rounds hr, hands hr, spins hr, decisions hr, rounds hour, hands hour, runden pro stunde, spiele pro stunde",
        "pace, game pace, game speed, hph, dph",
    ),
    "rounds": (*ROUNDS, "bets, games, count, anzahl"),
    "hours": (
        "hours played, play hours, playing hours, player hours, patron hours, spielstunden",
        "hours, hrs, stunden",
        _TABLE_HOURS,
    ),
    "turnover": TURNOVER,
    "mean_stake": MEAN_STAKE,
    "stake": FLAT_STAKE,
    "stake_std_dev": (
        "stake std dev, stake sd, stake std, stake stdev, stake deviation, stake standard deviation",
    ),
    "max_stake": ("max stake, maximum stake, largest stake, max bet, table limit, höchsteinsatz",),
    # These three only help to find the header. `find_results` chooses their columns.
    "win": ("win, actual win, house win, net win, ggr",),
    "player_win": ("player win",),
    "payout": ("payout, payouts, actual payout, total payout, paid, coin out, auszahlung",),
    "drop": ("drop, table drop, total drop",),
    "extra_edge": ("extra edge",),
    "time": ("date, datum, gaming date, gaming day", "timestamp, time, day, tag"),
}
_SAID = {
    "bet_id": "the bet",
    "rounds": "the rounds",
    "hours": "the hours of play",
    "rounds_per_hour": "the rounds in an hour",
    "turnover": "the turnover",
    "mean_stake": "the mean stake",
    "stake": "the stake of every round",
    "stake_std_dev": "the stakes' deviation",
    "max_stake": "the largest stake",
    "win": "the house's win",
    "player_win": "the players' net win",
    "payout": "the payout with the stakes",
    EITHER_WIN: "a check of the payout",
    "drop": "the drop",
    "extra_edge": "the extra edge",
}
_LISTED = 20
# As a heading in --column, this says that there is no such column.
_NONE = "none"
# In "Stake (avg)" the brackets hold no unit, and change the meaning.
_QUALIFIED = re.compile(
    r"(stake|bet|wager)s?\s*[(\[](avg|average|mean|total|max|maximum)\.?[)\]]", re.IGNORECASE
)


@dataclass(frozen=True)
class Group:
    """A column's own cells, or a `period` of its times."""

    column: int
    period: str | None = None


@dataclass(frozen=True)
class MixColumns:
    """`places` has the columns that were found, under our names. The `labels` are unused ones that may name a row."""

    places: Mapping[str, int]
    groups: Sequence[Group]
    labels: Sequence[int]


def _tiers(name: str, given: str | None = None) -> list[Role]:
    return [Role(name, f"--column {name}=HEADING", listed(tier), given) for tier in _HEADINGS[name]]


def parse_headings(columns: Mapping[str, str] | Sequence[str] | str) -> dict[str, str]:
    """The values of `--column`.

    >>> parse_headings(["win = Net result"])
    {'win': 'Net result'}
    """
    if not isinstance(columns, Mapping):
        columns = dict(text.partition("=")[::2] for text in several(columns))
    headings = {name.strip().lower(): heading.strip() for name, heading in columns.items()}
    for name, heading in headings.items():
        if not heading:
            raise OddsError(
                f"--column {name[:40]} names no heading. Write it like --column 'win=Net result'."
            )
        if name not in _HEADINGS:
            raise unknown("column", name, _HEADINGS)
    return headings


def mix_roles(headings: Mapping[str, str]) -> list[Role]:
    """All that mark a row as the header."""
    return [role for name in _HEADINGS for role in _tiers(name, headings.get(name))]


def _claim(table: InputTable, names: Collection[str], headings: Mapping[str, str]) -> dict[str, int]:
    """The user's own choices come first, so that no guess takes their columns."""
    roles = [
        role
        for name in names
        if headings.get(name, "").lower() != _NONE
        for role in _tiers(name, headings.get(name))
    ]
    given = table.claim(role for role in roles if role.given)
    reworded = replace(table, header=tuple(_QUALIFIED.sub(r"\2 \1", heading) for heading in table.header))
    return given | reworded.claim((role for role in roles if not role.given), given.values())


def _missing(table: InputTable, name: str, places: Mapping[str, int]) -> OddsError:
    seen = ", ".join(repr(heading[:30]) for heading in table.header[:15])
    is_log = name == "rounds" and "stake" in places and any(map(meaning_of, table.header))
    what, other = name, ""
    if is_log:
        other = " A log with a row for each round goes to oddsdb audit."
    elif name == "rounds":
        other = " The players' hours of play will do too, with --column hours=HEADING."
    elif name == "turnover":
        what = "stake or turnover"
        other = " Or give each of the house's games its usual stake in the settings."
    lookalike = None if "rounds" in places else looks_like(table, "mix")
    return lookalike or OddsError(
        f"{table} has no {what} column among {seen}. Add one, or name it with --column {name}=HEADING.{other}"
    )


def _group(table: InputTable, name: str, headings: Mapping[str, str]) -> Group:
    """A column that is called `week` or `month` is taken as it is, unless a time column was named."""
    role, period = Role("group", "--by", (), name), name.strip().lower()
    may_be_period = period in PERIODS and ("time" in headings or not role.matches(table.header))
    if may_be_period and (found := _claim(table, ["time"], headings)):
        return Group(found["time"], period)
    if (column := role.find(table.header, table)) is None:
        raise OddsError("--by has an empty name. Name a column.")
    return Group(column)


def _note_columns(table: InputTable, places: Mapping[str, int], unused: Collection[str]) -> None:
    taken = (f"{table.header[n]!r} as {_SAID[name]}" for name, n in sorted(places.items(), key=itemgetter(1)))
    said = [f"Took {', '.join(taken)}."]
    if unused:
        said.append(f"Did not use {first_few([repr(heading[:40]) for heading in unused], _LISTED)}.")
    if unused and not places.keys() & set(RESULTS):
        said.append(
            "There is no actual win, and so no verdict. If a column has it, give --column win=HEADING."
        )
    note(" ".join(said))


def _takes_hours(table: InputTable, places: Mapping[str, int], is_named: bool) -> bool:
    """Hours stand in only where a row counts no rounds."""
    if "hours" not in places:
        return False
    is_of_tables = is_among(table.header[places["hours"]], listed(_TABLE_HOURS))
    if is_of_tables and not (is_named or "rounds_per_hour" in places):
        return False
    return "rounds" not in places or any(
        str(row.at(places["rounds"])).lower() in MISSING and row.at(places["hours"]) != ""
        for row in table.rows()
    )


def find_mix_columns(
    table: InputTable, headings: Mapping[str, str], by: Sequence[str], has_usual_stakes: bool
) -> MixColumns:
    sought = [name for name in _HEADINGS if name != "time" and (name in headings or name not in RESULTS)]
    places = _claim(table, sought, headings)
    if not _takes_hours(table, places, "hours" in headings):
        places = {name: column for name, column in places.items() if name not in ("hours", "rounds_per_hour")}
    stakes = [] if has_usual_stakes else [["turnover", "stake", "mean_stake"]]
    for needed in (["bet_id"], ["rounds", "hours", "turnover"], *stakes):
        if not places.keys() & set(needed):
            raise _missing(table, needed[0], places)
    if "stake" in places and "mean_stake" in places:
        raise OddsError(f"{table} has both a stake and a mean stake. Keep one of the columns.")
    if "win" in places and "player_win" in places:
        raise OddsError("--column names both a win and a player_win. Give one of them.")
    groups = [_group(table, name, headings) for name in by]

    def unused() -> dict[int, str]:
        used = {*places.values(), *(group.column for group in groups)}
        return {n: heading for n, heading in enumerate(table.header) if heading and n not in used}

    places |= find_results(table, unused(), headings, any(map(names_players, table.header)))
    _note_columns(table, places, unused().values())
    return MixColumns(places, groups, [n for n, heading in unused().items() if not is_about_a_win(heading)])
