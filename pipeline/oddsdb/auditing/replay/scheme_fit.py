"""Whether rounds follow a scheme, or agree with it only as often as any numbers would.

Under a wrong scheme or seed, a round agrees with the chance of the result that was logged. So a loss on a long
shot proves nothing, and a win much. The evidence is the likelihood ratio of "the scheme holds but for a share of
stray rounds" to "it is all chance". Chance alone takes such a ratio to R at most once in R times.
"""

from math import log

import polars as pl

# The evidence is averaged over these shares of stray rounds.
_STRAY_SHARES = {"logs_if_rare": 0.01, "logs_if_some": 0.1, "logs_if_many": 0.5}
_PROOF = 1_000
# Several wrong rounds in a session with less evidence than this may come from a wrong seed.
_DOUBT = 100
_FEW = 0.1
# So may one, unless another session proves its server seed, or this many show that seeds are right as a rule.
_MANY_SESSIONS = 10

# A session's rounds are summed apart for each table of prizes, whose order takes a proof of its own.
SESSION = ("game", "server_id", "session", "table")

_wrong, _rounds = pl.col("wrong"), pl.col("rounds")


def session_sums(replayed: pl.DataFrame) -> pl.DataFrame:
    """From each round's `is_wrong` and `chance` of agreeing. Sums of parts can be added up."""
    ratios = {
        name: (share + (1 - share) * ~pl.col("is_wrong") / pl.col("chance")).log()
        for name, share in _STRAY_SHARES.items()
    }
    return (
        replayed.with_columns(**ratios)
        .group_by(SESSION)
        .agg(
            pl.col(*ratios).sum(),
            rounds=pl.len().cast(pl.Int64),
            wrong=pl.col("is_wrong").sum().cast(pl.Int64),
        )
    )


def log_evidence(*, pooled: bool = False) -> pl.Expr:
    """Of each session, or of all together."""
    logs = [pl.col(name).sum() if pooled else pl.col(name) for name in _STRAY_SHARES]
    top = pl.max_horizontal(logs)
    return top + pl.mean_horizontal((each - top).exp() for each in logs).log()


def fitting_sessions(sums: pl.DataFrame, log_tries: float) -> pl.DataFrame:
    """Those of one game's sums that are to be judged by the scheme. `log_tries` counts the schemes and orders tried.

    A session may prove the scheme by itself. The others borrow the proof of the whole game: those with no
    wrong round always, and the rest if wrong rounds are few and scattered, as wrong seeds would not leave them.
    """
    sessions = sums.drop("table").group_by("game", "server_id", "session").sum()
    needed = log(_PROOF) + log_tries
    sessions = sessions.with_columns(is_proven=log_evidence() >= needed + log(sessions.height))
    is_proven = pl.col("is_proven")
    game_fits = is_proven.any() | (log_evidence(pooled=True) >= needed)
    trusts_seed = is_proven.any().over("server_id") | (sessions.height >= _MANY_SESSIONS)
    is_doubtful = ~is_proven & (_wrong > trusts_seed.cast(int)) & (log_evidence() < log(_DOUBT))
    is_stray = ~is_proven & ~is_doubtful
    strays, doubtful = (_wrong * is_stray).sum(), (_wrong * is_doubtful).sum()
    are_scattered = (strays > doubtful) & (strays + doubtful <= _FEW * _rounds.sum())
    fitting = sessions.filter(is_proven | (game_fits & ((_wrong == 0) | (is_stray & are_scattered))))
    return sums.join(fitting, on="session", how="semi")
