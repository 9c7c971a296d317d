"""Looks for a cap or a rounding under which an audit would have found no impossible row.

A few of the impossible rows suggest terms. Terms are named only if every round of every log is possible under them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import polars as pl

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.log.cells import join_keys
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.caps import NO_CAPS, Caps
from oddsdb.auditing.payouts.impossible import EXAMPLES, impossible_sql, store, store_multipliers
from oddsdb.auditing.payouts.limits import Rounding
from oddsdb.auditing.payouts.rounding import MAX_DECIMALS, Coin, fits_sql
from oddsdb.core.decimals import decimal_text

_MULTIPLIER_DECIMALS = range(3)


@dataclass(frozen=True)
class _Guess:
    """`ruled_out_by` is SQL on a row. It ends the reading of a log at the first row that speaks against the guess."""

    options: str
    coin: Coin
    ruled_out_by: str


def _cap_guesses(coin: Coin, key: str, amounts: Iterable[Fraction]) -> Iterator[_Guess]:
    for amount in dict.fromkeys(amounts):
        if amount >= 1 if key == "max_multiplier" else amount > 0:
            caps = Caps(replace(coin.caps.house, **{key: amount}))  # type: ignore[arg-type]
            capped, option = replace(coin, caps=caps), f"--{key.replace('_', '-')} {decimal_text(amount)}"
            yield _Guess(option, capped, f"{capped.is_above_cap_sql()} or {caps.multiplier_sql()} < 1")


def _rounding_guesses(coin: Coin, shown: int) -> Iterator[_Guess]:
    """The least change comes first. `shown` is the decimals of the impossible rows, which may all end in 0."""
    other: Rounding = "down" if coin.rounding == "nearest" else "nearest"
    possible = range(shown, min(max(coin.decimals, shown + 1), MAX_DECIMALS) + 1)
    for decimals in sorted(possible, key=lambda decimals: abs(decimals - coin.decimals)):
        fits = f"{fits_sql('stake', decimals)} and {fits_sql('payout', decimals)}"
        option = f"--decimals {decimals} " * (decimals != coin.decimals)
        # More decimals allow less, unless the rounding changes too.
        if decimals < coin.decimals:
            yield _Guess(option.strip(), replace(coin, decimals=decimals), f"not ({fits})")
        if coin.rounding != "unknown":
            changed = replace(coin, decimals=decimals, rounding=other)
            yield _Guess(f"{option}--rounding {other}", changed, f"not ({fits})")


class _Search:
    def __init__(self, logs: Mapping[Log, Sequence[int]], bets: Sequence[AuditedBet]) -> None:
        self._logs, self._bets = logs, bets
        self._connection = next(iter(logs)).stream.connection
        self.examples = self._connection.execute(
            f"select bet, stake, payout from {EXAMPLES} order by stake desc, payout desc"
        ).fetchall()

    def fits_examples(self, coin: Coin) -> bool:
        store_multipliers(self._connection, self._bets, [place for place, *_ in self.examples])
        return not self._connection.execute(f"{impossible_sql(EXAMPLES, coin)} limit 1").fetchall()

    def _fits_log(self, log: Log, coin: Coin) -> bool:
        places = self._logs[log]
        store_multipliers(self._connection, self._bets, places)
        bet_of_key = pl.DataFrame({"bet": places}, {"bet": pl.Int32}).with_row_index("key")
        store(self._connection, "bet_of_key", bet_of_key)

        def rounds(source: str) -> str:
            return f"""(
                select distinct bet, stake, payout
                from {log.rows(source)} as played {join_keys(log)}
                join bet_of_key on keys.key = bet_of_key.key)"""

        return not log.stream.run(lambda source: f"{impossible_sql(rounds(source), coin)} limit 1")

    @staticmethod
    def _has_round(log: Log, condition: str) -> bool:
        where = f"case when kind = 0 then {condition} end"
        return bool(log.stream.run(lambda source: f"select 1 from {log.rows(source)} where {where} limit 1"))

    def first_that_fits(self, guesses: Iterable[_Guess]) -> str | None:
        """The cheap tests come first."""
        for guess in guesses:
            if (
                self.fits_examples(guess.coin)
                and not any(self._has_round(log, guess.ruled_out_by) for log in self._logs)
                and all(self._fits_log(log, guess.coin) for log in self._logs)
            ):
                return guess.options
        return None


def explaining_options(
    logs: Mapping[Log, Sequence[int]], bets: Sequence[AuditedBet], coin: Coin
) -> list[str]:
    """Each of them alone explains all impossible rows. `logs` gives the place in `bets` of each of a log's keys."""
    search = _Search(logs, bets)
    amounts = [Fraction(f"{amount:.15g}") for _, *both in search.examples for amount in both]
    shown = next(
        (n for n in range(MAX_DECIMALS) if all(10**n % amount.denominator == 0 for amount in amounts)),
        MAX_DECIMALS,
    )
    if rounding := search.first_that_fits(_rounding_guesses(coin, shown)):
        return [rounding]
    # Rounds that were paid in full show no cap.
    if coin.caps and search.fits_examples(replace(coin, caps=NO_CAPS)):
        return []
    # The largest stake tells the multiplier best.
    stake, payout = amounts[:2]
    caps = {
        "max_profit": [payout - stake],
        "max_payout": [payout],
        "max_multiplier": [round(payout / stake, decimals) for decimals in _MULTIPLIER_DECIMALS],
    }
    found = (search.first_that_fits(_cap_guesses(coin, key, values)) for key, values in caps.items())
    return [option for option in found if option]
