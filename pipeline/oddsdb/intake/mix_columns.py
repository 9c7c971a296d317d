"""Which columns of a mix hold what. A mix has a row for many rounds of one bet."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import polars as pl

from oddsdb.core.errors import OddsError, unknown
from oddsdb.intake.dates import PERIODS
from oddsdb.intake.headers import Role
from oddsdb.intake.layout import Layout
from oddsdb.intake.log_columns import Group
from oddsdb.intake.lookalikes import looks_like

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
    "win": ("win, actual win, house win", "ggr, gross gaming revenue, gross win, bruttospielertrag, bse"),
    "payout": (
        "payout, payouts, actual payout, total payout, auszahlung, auszahlungen",
        "paid, paid out, coin out, player win, player wins",
    ),
    "drop": ("drop, table drop, total drop",),
    "extra_edge": ("extra edge",),
    "time": ("date, datum, gaming date, gaming day", "timestamp, time, day, tag"),
}
_SAMPLE_ROWS = 50


@dataclass(frozen=True)
class MixColumns:
    """`places` has the columns that were found, under our names."""

    places: Mapping[str, int]
    groups: Sequence[Group]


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
    header = ["" if n in taken.values() else heading for n, heading in enumerate(layout.header)]
    found = (role.find(header, layout) for role in _tiers(name, given))
    return next((column for column in found if column is not None), None)


def _missing(layout: Layout, name: str, places: Mapping[str, int]) -> OddsError:
    listed = ", ".join(repr(heading[:30]) for heading in layout.header[:15])
    what = "stake or turnover" if name == "turnover" else name
    is_log = name == "rounds" and "stake" in places and places.keys() & {"payout", "win"}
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


def find_mix_columns(layout: Layout, headings: Mapping[str, str], by: Sequence[str]) -> MixColumns:
    places: dict[str, int] = {}
    # The user's own choices come first, so that no guess takes their columns.
    for name in sorted(_HEADINGS, key=lambda name: name not in headings):
        if name != "time" and (column := _find(layout, name, headings.get(name), places)) is not None:
            places[name] = column
    for needed in (["bet_id"], ["rounds"], ["turnover", "stake", "mean_stake"]):
        if not places.keys() & set(needed):
            raise _missing(layout, needed[0], places)
    if "stake" in places and "mean_stake" in places:
        raise OddsError(f"{layout} has both a stake and a mean stake. Keep one of the columns.")
    return MixColumns(places, [_group(layout, name, headings.get("time")) for name in by])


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
