"""Finds the scheme of a log's rounds, and the rounds that were not settled as their seeds say."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import log as ln
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from oddsdb.auditing.bad_rows import BadRow, BadRows
from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.rounding import Coin
from oddsdb.auditing.replay.scheme_fit import SESSION, fitting_sessions, log_evidence, session_sums
from oddsdb.auditing.replay.seeded_rounds import SEEDS, Part, read_frame, seeded_parts
from oddsdb.auditing.replay.settlements import NO_TABLE, settlements
from oddsdb.auditing.replay.table_orders import PAID, Order, best_order, in_orders, log_orders
from oddsdb.core.errors import OddsError, unknown
from oddsdb.equipment.schemes import seeded_numbers
from oddsdb.runtime.progress import Progress
from oddsdb.runtime.threads import in_parallel

NO_REPLAY = "none"
_SAMPLE_ROWS = 2_000
_SETTLED = ("ordinal", "key", "game", "server_id", "session", *PAID, "due", "chance", "is_wrong")


@dataclass(frozen=True)
class _Fit:
    """Sessions that are judged by a scheme. Without `is_sure` they all agree, but so they might by chance."""

    scheme: str
    sessions: pl.DataFrame
    is_sure: bool = True
    # By the place of the bet. A table that has none here is in our order.
    orders: Mapping[int, Order] = field(default_factory=dict)


def _joined(names: Iterable[str]) -> str:
    return " and ".join(sorted(set(names)))


class _Replayer:
    """Replays the parts under one scheme after another, and keeps each round's result beside its part."""

    def __init__(self, parts: list[Part], bets: Sequence[AuditedBet], schemes: list[str], coin: Coin) -> None:
        self._parts, self._bets, self._schemes, self._caps = parts, bets, schemes, coin.caps

    def _file(self, part: Part, scheme: str) -> Path:
        return part.path.with_suffix(f".{self._schemes.index(scheme)}")

    def sessions(self, scheme: str, done: Sequence[_Fit] = ()) -> pl.DataFrame:
        """The sums of each session, but for those that are `done`."""

        def replay(part: Part) -> pl.DataFrame:
            rounds = part.read()
            for fit in done:
                rounds = rounds.join(fit.sessions, on="session", how="anti")
            settled = settlements(rounds, self._bets, scheme, self._caps)
            settled.select(_SETTLED).write_ipc(self._file(part, scheme))
            return session_sums(settled)

        return pl.concat(in_parallel(replay, self._parts)).group_by(SESSION).sum()

    def judged(self, part: Part, fit: _Fit) -> pl.DataFrame:
        """The results that count, once `sessions` has replayed them."""
        rounds = read_frame(self._file(part, fit.scheme)).join(fit.sessions, on=SESSION, how="semi")
        return in_orders(rounds, fit.orders).with_columns(scheme=pl.lit(fit.scheme))

    def _summed(
        self, fit: _Fit, sums: Callable[[pl.DataFrame], pl.DataFrame], by: Sequence[str]
    ) -> pl.DataFrame:
        return (
            pl.concat(in_parallel(lambda part: sums(self.judged(part, fit)), self._parts)).group_by(by).sum()
        )

    def in_best_orders(self, fit: _Fit) -> _Fit:
        """The same sessions, with each table in the order that suits their rounds best."""
        doubted = fit.sessions.filter(pl.col("table") != NO_TABLE, pl.col("wrong") > 0)["table"].unique()
        if doubted.is_empty():
            return fit
        paid = self._summed(fit, lambda rounds: rounds.group_by(PAID).len("rounds"), PAID)
        orders = {
            place: best_order(table, paid.filter(table=place))
            for place in doubted.sort()
            if (table := self._bets[place].replays[fit.scheme].table)
        }
        fit = replace(fit, orders=orders)
        return replace(fit, sessions=self._summed(fit, session_sums, SESSION))

    def _fitting(self, scheme: str, sums: pl.DataFrame) -> pl.DataFrame:
        """Those of one game's sums that fit the scheme, with their table in our order or in another.

        Some order agrees with a few rounds of any seeds. So the proof must outweigh the number of orders, and it
        holds only for its own table.
        """
        fitting = [fitting_sessions(sums, ln(len(self._schemes)))]
        if fitting[0].height < sums.height:
            best = self.in_best_orders(_Fit(scheme, sums))
            fitting += [
                fitting_sessions(
                    best.sessions.filter(table=place),
                    ln(len(self._schemes) * len(best.orders)) + log_orders(order.table),
                )
                for place, order in best.orders.items()
                if not order.is_ours
            ]
        return sums.join(pl.concat(fitting), on=SESSION, how="semi")

    def _likeliest_first(self) -> list[str]:
        """By a sample. The right scheme leaves no rounds for the others to hash."""
        sample = self._parts[0].read().head(_SAMPLE_ROWS)

        def evidence(scheme: str) -> float:
            sums = session_sums(settlements(sample, self._bets, scheme, self._caps))
            return float(sums.select(log_evidence(pooled=True)).item())

        return sorted(self._schemes, key=evidence, reverse=True) if self._schemes[1:] else self._schemes

    def fits(self) -> list[_Fit]:
        sure: list[_Fit] = []
        unsure: dict[str, _Fit] = {}
        for scheme in self._likeliest_first():
            if sum(fit.sessions["rounds"].sum() for fit in sure) == sum(part.rounds for part in self._parts):
                break
            for (game,), sessions in self.sessions(scheme, sure).partition_by("game", as_dict=True).items():
                if (fitting := self._fitting(scheme, sessions)).height:
                    sure.append(_Fit(scheme, fitting))
                    unsure.pop(game, None)
                elif not sessions["wrong"].sum():
                    unsure.setdefault(game, _Fit(scheme, sessions, is_sure=False))
        return [*sure, *unsure.values()]


def _list(log: Log, wrong: pl.DataFrame, bets: Sequence[AuditedBet], listing: BadRows) -> None:
    drawn: dict[int, str] = {}
    draws = [bets[place].replays[scheme].draw for place, scheme in wrong["bet", "scheme"].rows()]
    kinds = pl.Series([hash((draw.scheme, draw.count)) for draw in draws])
    for alike in wrong.with_row_index().with_columns(kind=kinds).partition_by("kind"):
        draw = draws[alike["index"][0]]
        numbers = seeded_numbers(draw.scheme, alike, draw.count)
        drawn |= {n: draws[n].text(row) for n, row in zip(alike["index"], numbers, strict=True)}
    for n, (ordinal, place, stake, payout, due) in enumerate(
        wrong["ordinal", "bet", "stake", "payout", "due"].rows()
    ):
        bet = bets[place]
        listing.add(log, BadRow("mismatched", ordinal, bet.bet_id, stake, payout, bet.nearest(due), drawn[n]))


def _said(fit: _Fit, is_named: bool) -> str:
    games, rounds, wrong = fit.sessions["game"].unique(), *fit.sessions["rounds", "wrong"].sum().row(0)
    said = f"recomputed {rounds:,} {_joined(games)} rounds from their seeds; {wrong:,} did not match."
    if not fit.is_sure:
        return f"{said} They agree with the {fit.scheme} scheme, but so few wins and losses may by chance."
    if not is_named:
        return f"{said} The {fit.scheme} scheme fits."
    doubt = " Is that the operator's, and is the server seed the revealed one, and not its hash?"
    return f"{said} The scheme is {fit.scheme}, as given.{doubt * (rounds >= 20 and wrong > rounds / 5)}"


def _order_said(order: Order, wrong: int) -> str:
    if not order.pays_one_way:
        return "pays the same result in two ways, which no order of its table explains."
    if wrong:
        return (
            "pays each result one way, but its prizes are no reordering of the table. If the operator publishes "
            "other prizes, put them in the settings."
        )
    return "" if order.is_ours else "pays its prizes in another order than ours, which is no mismatch."


def _remarks(parts: Sequence[Part], fits: Sequence[_Fit], schemes: Sequence[str], is_named: bool) -> str:
    said = [_said(fit, is_named) for fit in fits]
    said[1:] = [f"Also {each}" for each in said[1:]]
    if left := sum(part.rounds for part in parts) - sum(fit.sessions["rounds"].sum() for fit in fits):
        said.append(
            f"{left:,}{' more' * bool(fits)} round{'s' * (left != 1)} could not be verified: no known scheme "
            f"({', '.join(schemes)}) clearly fits. That is no sign of a fault. The operator may have another "
            "scheme, the rounds may be too few to tell, or the log may hold a seed's hash in place of the seed, "
            "or a seed whose letter case, spaces or leading zeros have changed."
        )
    if unrevealed := sum(part.unrevealed for part in parts):
        said.append(f"{unrevealed:,} {'more' if said else 'rounds'} have no server seed.")
    return " ".join(said)


def _schemes(bets: Sequence[AuditedBet], named: str | None) -> list[str]:
    known = list(dict.fromkeys(name for bet in bets for name in bet.replays))
    if not named:
        return known
    games = _joined(bet.game for bet in bets)
    if not known:
        raise OddsError(
            f"No scheme recomputes this log's bets of {games}, such as {bets[0].bet_id}. Leave out --scheme."
        )
    if named not in known:
        raise unknown(f"scheme for {games}", named, [*known, NO_REPLAY])
    return [named]


def mismatched_rows(
    log: Log,
    places: Sequence[int],
    bets: Sequence[AuditedBet],
    named: str | None,
    coin: Coin,
    listing: BadRows,
    progress: Progress,
) -> dict[int, int]:
    """Their number, for each key of which any round was verified. `places` has each key's place in `bets`."""
    played = [bets[place] for place in dict.fromkeys(places)]
    if named == NO_REPLAY:
        return {}
    if not (schemes := _schemes(played, named)):
        if len(log.columns.seeds) == len(SEEDS) and played:
            progress.note(
                f"{log.layout}: the seeds are not used, as a log cannot show how {played[0].bet_id} was drawn. "
                "Only the payouts are tested."
            )
        return {}
    if len(log.columns.seeds) < len(SEEDS):
        if log.columns.seeds or named:
            progress.note(
                f"{log.layout}: to recompute rounds, give the columns server_seed, client_seed and nonce."
            )
        return {}
    if named and (lacking := [bet.bet_id for bet in played if named not in bet.replays]):
        others = f" and {len(lacking) - 1:,} more" * (len(lacking) > 1)
        progress.note(f"{log.layout}: the {named} scheme does not recompute {lacking[0]}{others}.")
    wanted = {key: (n, bets[n].game) for key, n in enumerate(places) if bets[n].replays.keys() & schemes}
    counts = Counter[int]()
    with TemporaryDirectory(prefix="oddsdb-replay-") as folder:
        parts = seeded_parts(log, wanted, coin, Path(folder))
        replayer = _Replayer(parts, bets, schemes, coin)
        fits = [_Fit(named, replayer.sessions(named))] if named else replayer.fits()
        fits = [replayer.in_best_orders(fit) for fit in fits if fit.sessions.height]
        for part in parts if fits else ():
            judged = pl.concat(replayer.judged(part, fit) for fit in fits)
            counts.update(dict(judged.group_by("key").agg(pl.col("is_wrong").sum()).rows()))
            if listing.wants("mismatched") and (wrong := judged.filter("is_wrong")).height:
                _list(log, wrong.join(part.read(), on="ordinal").sort("ordinal"), bets, listing)
    progress.note(f"{log.layout}: {_remarks(parts, fits, schemes, bool(named))}")
    for fit in fits:
        for place, order in fit.orders.items():
            if said := _order_said(order, int(fit.sessions.filter(table=place)["wrong"].sum())):
                progress.note(f"{log.layout}: {bets[place].bet_id} {said}")
    return dict(counts)
