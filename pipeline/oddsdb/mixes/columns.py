"""Which columns of a mix hold what. A mix has a row for many rounds of one bet."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from operator import itemgetter

import polars as pl

from oddsdb.auditing.log.columns import Group
from oddsdb.core.errors import OddsError, unknown
from oddsdb.intake.tables.headers import Role
from oddsdb.intake.tables.layout import Layout
from oddsdb.intake.tables.lookalikes import looks_like
from oddsdb.intake.values.dates import PERIODS
from oddsdb.mixes.win_columns import (
    EITHER_WIN,
    RESULTS,
    find_results,
    is_about_a_win,
    meaning_of,
    names_players,
)
from oddsdb.runtime.progress import note

# Each column's headings, and looser ones that count only where none of the first is found.
_HEADINGS = {
    "bet_id": ("bet id, wett id", "bet, bet type, wette, wettart", "game, game id, id, spiel"),
    "rounds": (
        "rounds, number of rounds, round count, rounds played, runden, anzahl runden",
        "spins, hands, hands played, plays, games played, decisions, bet count, number of bets, spiele",
        "bets, games, count, anzahl",
    ),
    "turnover": (
        "turnover, umsatz",
        "handle, coin in, wagered, amount wagered, total wagered, staked, total staked, total stake, "
        "total stakes, total bet, gesamteinsatz",
    ),
    "mean_stake": (
        "mean stake, average stake, avg stake, mean bet, average bet, avg bet, average wager, "
        "durchschnittseinsatz, mittlerer einsatz",
    ),
    "stake": ("stake, flat stake, stake per round, einsatz", "bet size, bet amount, wager, bet"),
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
_SAMPLE_ROWS, _LISTED = 50, 20
# As a heading in --column, this says that there is no such column.
_NONE = "none"
# In "Stake (avg)" the brackets hold no unit, and change the meaning.
_QUALIFIED = re.compile(
    r"(stake|bet|wager)s?\s*[(\[](avg|average|mean|total|max|maximum)\.?[)\]]", re.IGNORECASE
)


@dataclass(frozen=True)
class MixColumns:
    """`places` has the columns that were found, under our names. The `labels` are unused ones that may name a row."""

    places: Mapping[str, int]
    groups: Sequence[Group]
    labels: Sequence[int]


def _tiers(name: str, given: str | None = None) -> list[Role]:
    return [Role(name, f"--column {name}=HEADING", tier.split(", "), given) for tier in _HEADINGS[name]]


def parse_headings(columns: Mapping[str, str] | Sequence[str] | str) -> dict[str, str]:
    """The values of `--column`.

    >>> parse_headings(["win = Net result"])
    {'win': 'Net result'}
    """
    if not isinstance(columns, Mapping):
        typed = [columns] if isinstance(columns, str) else columns
        columns = dict(text.partition("=")[::2] for text in typed)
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


def _find(layout: Layout, name: str, given: str | None, taken: Mapping[str, int]) -> int | None:
    if given and given.lower() == _NONE:
        return None
    header = ["" if n in taken.values() else heading for n, heading in enumerate(layout.header)]
    if not given:
        header = [_QUALIFIED.sub(r"\2 \1", heading) for heading in header]
    found = (role.find(header, layout) for role in _tiers(name, given))
    return next((column for column in found if column is not None), None)


def _missing(layout: Layout, name: str, places: Mapping[str, int]) -> OddsError:
    listed = ", ".join(repr(heading[:30]) for heading in layout.header[:15])
    what = "stake or turnover" if name == "turnover" else name
    is_log = name == "rounds" and "stake" in places and any(map(meaning_of, layout.header))
    other = " A log with a row for each round goes to oddsdb audit." if is_log else ""
    lookalike = None if "rounds" in places else looks_like(layout, "mix")
    return lookalike or OddsError(
        f"{layout} has no {what} column among {listed}. Add one, or name it with --column {name}=HEADING.{other}"
    )


def _group(layout: Layout, name: str, time: str | None) -> Group:
    """A column that is called `week` or `month` is taken as it is, unless a time column was named."""
    role, period = Role("group", "--by", (), name), name.strip().lower()
    may_be_period = period in PERIODS and (time or not role.matches(layout.header))
    if may_be_period and (times := _find(layout, "time", time, {})) is not None:
        return Group(times, period)
    if (column := role.find(layout.header, layout)) is None:
        raise OddsError("--by has an empty name. Name a column.")
    return Group(column)


def _note_columns(layout: Layout, places: Mapping[str, int], unused: Collection[str]) -> None:
    taken = (
        f"{layout.header[n]!r} as {_SAID[name]}" for name, n in sorted(places.items(), key=itemgetter(1))
    )
    said = [f"Took {', '.join(taken)}."]
    if unused:
        more = f" and {len(unused) - _LISTED:,} more" if len(unused) > _LISTED else ""
        said.append(
            f"Did not use {', '.join(repr(heading[:40]) for heading in islice(unused, _LISTED))}{more}."
        )
    if unused and not places.keys() & set(RESULTS):
        said.append(
            "There is no actual win, and so no verdict. If a column has it, give --column win=HEADING."
        )
    note(" ".join(said))


def find_mix_columns(layout: Layout, headings: Mapping[str, str], by: Sequence[str]) -> MixColumns:
    places: dict[str, int] = {}
    # The user's own choices come first, so that no guess takes their columns.
    for name in sorted(_HEADINGS, key=lambda name: name not in headings):
        is_sought = name != "time" and (name in headings or name not in RESULTS)
        if is_sought and (column := _find(layout, name, headings.get(name), places)) is not None:
            places[name] = column
    for needed in (["bet_id"], ["rounds"], ["turnover", "stake", "mean_stake"]):
        if not places.keys() & set(needed):
            raise _missing(layout, needed[0], places)
    if "stake" in places and "mean_stake" in places:
        raise OddsError(f"{layout} has both a stake and a mean stake. Keep one of the columns.")
    if "win" in places and "player_win" in places:
        raise OddsError("--column names both a win and a player_win. Give one of them.")
    groups = [_group(layout, name, headings.get("time")) for name in by]

    def unused() -> dict[int, str]:
        used = {*places.values(), *(group.column for group in groups)}
        return {n: heading for n, heading in enumerate(layout.header) if heading and n not in used}

    places |= find_results(layout, unused(), headings, any(map(names_players, layout.header)))
    _note_columns(layout, places, unused().values())
    return MixColumns(places, groups, [n for n, heading in unused().items() if not is_about_a_win(heading)])


def _counts_many_rounds(layout: Layout, rounds: int, payout: int) -> bool:
    """In a log such a column numbers the rounds, or counts a few hands, and many rows pay nothing."""
    rows = []
    with suppress(OddsError):
        rows = list(islice(layout.rows(), _SAMPLE_ROWS))
    counts = [int(re.sub(r"[^0-9]", "", str(row.at(rounds)))[:18] or 0) for row in rows]
    steps = [after - before for before, after in pairwise(counts)]
    is_numbering = set(steps) in ({1}, {-1}) or (len(steps) > 10 and (min(steps) >= 0 or max(steps) <= 0))
    paying = sum(bool(re.search("[1-9]", str(row.at(payout)))) for row in rows)
    many = sum(count >= 20 for count in counts)
    return bool(rows) and not is_numbering and min(many, paying) >= len(rows) / 2


def refuse_mix_as_log(layout: Layout, payout: int | None, is_parquet: bool = False) -> None:
    """`payout` is the log's column of payouts, or None if the table cannot be read as a log."""

    def matching(*names: str) -> list[int]:
        return [n for name in names for role in _tiers(name)[:2] for n in role.matches(layout.header)]

    rounds = matching("rounds")
    if not rounds or not matching("turnover", "stake", "mean_stake"):
        return
    if is_parquet:
        layout = replace(layout, frame=pl.scan_parquet(layout.path, glob=False).head(_SAMPLE_ROWS).collect())
    if payout is None or _counts_many_rounds(layout, rounds[0], payout):
        raise OddsError(
            f"{layout} has totals of many rounds in a row, which {layout.header[rounds[0]]!r} counts. Give it to "
            "oddsdb hold. If each row is one round, name its columns with --stake-column and --payout-column."
        )
