"""Finds the scheme that rounds follow, as against one that they agree with only as often as any numbers would.

Under a wrong scheme or seed, a round agrees with the chance of the result that was logged. So a loss on a long
shot proves nothing, and a win much. The evidence is the likelihood ratio of "the scheme holds but for a share of
stray rounds" to "it is all chance". Chance alone takes such a ratio to R at most once in R times.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf, log
from pathlib import Path

import polars as pl

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.replay.seeded_rounds import SEEDS, Batch, read_frame
from oddsdb.auditing.replay.settlements import (
    AMOUNTS,
    NO_TABLE,
    PAID,
    Order,
    best_order,
    in_orders,
    log_orders,
    settlements,
)
from oddsdb.runtime.threads import in_parallel

# The evidence is averaged over these shares of stray rounds.
_STRAY_SHARES = {"logs_if_rare": 0.01, "logs_if_some": 0.1, "logs_if_many": 0.5}
PROOF = 1_000
# Several wrong rounds in a session with less evidence than this may come from a wrong seed.
_WEAK_EVIDENCE = 100
# So may one, unless another session proves its server seed, or this many show that seeds are right as a rule.
_MANY_SESSIONS = 10
# Wrong rounds are few up to this share.
_MOST_WRONG = 0.1
_SAMPLE_ROWS = 2_000
# A session's rounds are summed apart for each table of prizes, whose order takes a proof of its own.
_SESSION = ("game", "server_id", "session", "table")

_wrong, _rounds = pl.col("wrong"), pl.col("rounds")


def _session_sums(replayed: pl.DataFrame) -> pl.DataFrame:
    """From each round's `is_wrong` and `chance` of agreeing. Sums of parts can be added up.

    Bets that share a draw agree or disagree together, so only one of them is evidence.
    """
    ratios = {
        name: (share + (1 - share) * ~pl.col("is_wrong") / pl.col("chance")).log() * pl.col("is_fresh")
        for name, share in _STRAY_SHARES.items()
    }
    counts = {"rounds": pl.len().cast(pl.Int64), "wrong": pl.col("is_wrong").sum().cast(pl.Int64)}
    return replayed.with_columns(**ratios).group_by(_SESSION).agg(pl.col(*ratios).sum(), **counts)


def _log_evidence(*, pooled: bool = False) -> pl.Expr:
    """Of each session, or of all together."""
    logs = [pl.col(name).sum() if pooled else pl.col(name) for name in _STRAY_SHARES]
    top = pl.max_horizontal(logs)
    return top + pl.mean_horizontal((each - top).exp() for each in logs).log()


def _fitting_sessions(sums: pl.DataFrame, log_tries: float) -> pl.DataFrame:
    """Those of one game's sums that are to be judged by the scheme. `log_tries` counts the schemes and orders tried.

    A session may prove the scheme by itself. The others borrow the proof of the whole game: those with no
    wrong round always, and the rest if wrong rounds are few and scattered, as wrong seeds would not leave them.
    """
    sessions = sums.drop("table").group_by("game", "server_id", "session").sum()
    needed = log(PROOF) + log_tries
    sessions = sessions.with_columns(is_proven=_log_evidence() >= needed + log(sessions.height))
    is_proven = pl.col("is_proven")
    game_fits = is_proven.any() | (_log_evidence(pooled=True) >= needed)
    trusts_seed = is_proven.any().over("server_id") | (sessions.height >= _MANY_SESSIONS)
    may_have_wrong_seed = (
        ~is_proven & (_wrong > trusts_seed.cast(int)) & (_log_evidence() < log(_WEAK_EVIDENCE))
    )
    is_stray = ~is_proven & ~may_have_wrong_seed
    strays, under_wrong_seeds = (_wrong * is_stray).sum(), (_wrong * may_have_wrong_seed).sum()
    are_scattered = (strays > under_wrong_seeds) & (strays + under_wrong_seeds <= _MOST_WRONG * _rounds.sum())
    fitting = sessions.filter(is_proven | (game_fits & ((_wrong == 0) | (is_stray & are_scattered))))
    return sums.join(fitting, on="session", how="semi")


def _won_by(rival: pl.DataFrame, held: pl.DataFrame) -> pl.DataFrame:
    """The sessions that a rival explains better than the scheme that holds them. Ties go to the better overall."""
    theirs, ours = (sums.group_by("session").agg(_rounds.sum(), _wrong.sum()) for sums in (rival, held))
    both = theirs.join(ours, on=["session", "rounds"], suffix="_held")
    held_wrong = pl.col("wrong_held")
    wins_tie = (_wrong == held_wrong) & (_wrong.sum() < held_wrong.sum())
    return both.filter((_wrong < held_wrong) | wins_tie).select("session")


@dataclass(frozen=True)
class Fit:
    """Sessions that are judged by a scheme. Without `is_sure` they all agree, but so they might by chance."""

    scheme: str
    sessions: pl.DataFrame
    is_sure: bool = True
    # By the place of the bet. A table that has none here is in our order.
    orders: Mapping[int, Order] = field(default_factory=dict)

    @property
    def rounds(self) -> int:
        return int(self.sessions["rounds"].sum())


class Replayer:
    """Replays the batches under one scheme after another, and keeps each round's result beside its batch."""

    def __init__(
        self, batches: list[Batch], bets: Sequence[AuditedBet], schemes: list[str], is_named: bool
    ) -> None:
        self._batches, self._bets, self._schemes = batches, bets, schemes
        self._is_named = is_named

    def _file(self, batch: Batch, scheme: str) -> Path:
        return batch.path.with_suffix(f".{self._schemes.index(scheme)}")

    def sessions(self, scheme: str, done: Sequence[Fit] = ()) -> pl.DataFrame:
        """The sums of each session, but for those that are `done`."""

        def replay(batch: Batch) -> pl.DataFrame:
            rounds = batch.read()
            for fit in done:
                rounds = rounds.join(fit.sessions, on="session", how="anti")
            settled = settlements(rounds, self._bets, scheme, self._is_named)
            settled.drop("bet", *AMOUNTS, *SEEDS).write_ipc(self._file(batch, scheme))
            return _session_sums(settled)

        return pl.concat(in_parallel(replay, self._batches)).group_by(_SESSION).sum()

    def judged(self, batch: Batch, fit: Fit) -> pl.DataFrame:
        """The results that count, once `sessions` has replayed them."""
        rounds = read_frame(self._file(batch, fit.scheme)).join(fit.sessions, on=_SESSION, how="semi")
        return in_orders(rounds, fit.orders).with_columns(scheme=pl.lit(fit.scheme))

    def _summed(
        self, fit: Fit, sums: Callable[[pl.DataFrame], pl.DataFrame], by: Sequence[str]
    ) -> pl.DataFrame:
        parts = in_parallel(lambda batch: sums(self.judged(batch, fit)), self._batches)
        return pl.concat(parts).group_by(by).sum()

    def in_best_orders(self, fit: Fit) -> Fit:
        """The same sessions, with each table in the order that suits their rounds best."""
        with_wrong_rounds = fit.sessions.filter(pl.col("table") != NO_TABLE, _wrong > 0)["table"].unique()
        if with_wrong_rounds.is_empty():
            return fit
        paid = self._summed(fit, lambda rounds: rounds.group_by(PAID).len("rounds"), PAID)
        orders = {
            place: best_order(table, paid.filter(table=place))
            for place in with_wrong_rounds.sort()
            if (table := self._bets[place].replays[fit.scheme].table)
        }
        fit = replace(fit, orders=orders)
        return replace(fit, sessions=self._summed(fit, _session_sums, _SESSION))

    def _fitting(self, scheme: str, sums: pl.DataFrame) -> pl.DataFrame:
        """Those of one game's sums that fit the scheme, with their table in our order or in another.

        Some order agrees with a few rounds of any seeds. So the proof must outweigh the number of orders, and it
        holds only for its own table.
        """
        fitting = [_fitting_sessions(sums, log(len(self._schemes)))]
        if fitting[0].height < sums.height:
            best = self.in_best_orders(Fit(scheme, sums))
            fitting += [
                _fitting_sessions(
                    best.sessions.filter(table=place),
                    log(len(self._schemes) * len(best.orders)) + log_orders(order.table),
                )
                for place, order in best.orders.items()
                if not order.is_ours
            ]
        return sums.join(pl.concat(fitting), on=_SESSION, how="semi")

    def _evidence(self, scheme: str, sample: pl.DataFrame) -> float:
        """Its logarithm. It is lowest for a scheme that recomputes none of the rounds."""
        sums = _session_sums(settlements(sample, self._bets, scheme))
        return float(sums.select(_log_evidence(pooled=True)).item()) if sums.height else -inf

    def _likeliest_first(self) -> list[str]:
        """By a sample. The right scheme leaves no rounds for the others to hash."""
        if not self._schemes[1:]:
            return self._schemes
        sample = self._batches[0].read().head(_SAMPLE_ROWS)
        return sorted(self._schemes, key=lambda scheme: self._evidence(scheme, sample), reverse=True)

    def _rivals(self, fit: Fit) -> list[str]:
        """The other schemes that a sample of its rounds does not rule out."""
        rounds = (
            batch.read().join(fit.sessions, on="session", how="semi", maintain_order="left")
            for batch in self._batches
        )
        sample = next(some for some in rounds if some.height).head(_SAMPLE_ROWS)
        others = (scheme for scheme in self._schemes if scheme != fit.scheme)
        return [scheme for scheme in others if self._evidence(scheme, sample) > -log(PROOF)]

    def shared_with_rivals(self, fit: Fit) -> list[Fit]:
        """Two schemes may differ in only a few rounds, so that both are proven. The one that came first must not
        accuse the rounds of the other."""
        fits = [fit]
        for scheme in self._rivals(fit) if fit.sessions["wrong"].sum() else ():
            sums = self.sessions(scheme).join(fit.sessions, on="session", how="semi")
            rival = self.in_best_orders(Fit(scheme, self._fitting(scheme, sums)))
            won = _won_by(rival.sessions, pl.concat(each.sessions for each in fits))
            fits = [
                replace(each, sessions=each.sessions.join(won, on="session", how="anti")) for each in fits
            ]
            fits.append(replace(rival, sessions=rival.sessions.join(won, on="session", how="semi")))
        return [each for each in fits if each.sessions.height]

    def fits(self) -> list[Fit]:
        sure: list[Fit] = []
        unsure: dict[str, Fit] = {}
        for scheme in self._likeliest_first():
            if sum(fit.rounds for fit in sure) == sum(batch.rounds for batch in self._batches):
                break
            for (game,), sessions in self.sessions(scheme, sure).partition_by("game", as_dict=True).items():
                if (fitting := self._fitting(scheme, sessions)).height:
                    sure.append(Fit(scheme, fitting))
                    unsure.pop(game, None)
                elif not sessions["wrong"].sum():
                    unsure.setdefault(game, Fit(scheme, sessions, is_sure=False))
        return [*sure, *unsure.values()]
