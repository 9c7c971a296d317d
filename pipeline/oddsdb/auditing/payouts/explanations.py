"""Looks for a cap or a rounding under which an audit would have found no impossible row.

A few of the impossible rows suggest terms. Terms are named only if every round of every log is possible under them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.impossible import EXAMPLES, unexplained_sql
from oddsdb.auditing.payouts.rules import NO_CAPS, Caps, PayoutRules, Rounding
from oddsdb.core.decimals import decimal_text
from oddsdb.intake.values.house_terms import MAX_DECIMALS

_MULTIPLIER_DECIMALS = range(3)


@dataclass(frozen=True)
class _Guess:
    """`ruled_out_by` is SQL on a row. It ends the reading of a log at the first row that speaks against the guess."""

    options: str
    rules: PayoutRules
    ruled_out_by: str


def _cap_guesses(rules: PayoutRules, key: str, amounts: Iterable[Fraction]) -> Iterator[_Guess]:
    for amount in dict.fromkeys(amounts):
        if amount > 0:
            caps = Caps(replace(rules.caps.house, **{key: amount}))  # type: ignore[arg-type]
            capped, option = replace(rules, caps=caps), f"--{key.replace('_', '-')} {decimal_text(amount)}"
            yield _Guess(option, capped, f"{capped.is_above_cap_sql()} or {caps.multiplier_sql()} < 1")


def _rounding_guesses(rules: PayoutRules, shown: int) -> Iterator[_Guess]:
    """The least change comes first. `shown` is the decimals of the impossible rows, which may all end in 0."""
    other: Rounding = "down" if rules.rounding == "nearest" else "nearest"
    possible = range(shown, min(max(rules.decimals, shown + 1), MAX_DECIMALS) + 1)
    for decimals in sorted(possible, key=lambda decimals: abs(decimals - rules.decimals)):
        has_more_decimals = " or ".join(
            f"abs({amount} - round({amount}, {decimals})) > 1e-13 * abs({amount})"
            for amount in ("stake", "payout")
        )
        option = "" if decimals == rules.decimals else f"--decimals {decimals} "
        # More decimals allow less, unless the rounding changes too.
        if decimals < rules.decimals:
            yield _Guess(option.strip(), replace(rules, decimals=decimals), has_more_decimals)
        if rules.rounding != "unknown":
            changed = replace(rules, decimals=decimals, rounding=other)
            yield _Guess(f"{option}--rounding {other}", changed, has_more_decimals)


def _explains(rules: PayoutRules, log: Log, rounds: str) -> bool:
    distinct = f"(select distinct bet, stake, payout from {rounds})"
    return not log.run(f"from {unexplained_sql(rules.with_range_sql(distinct))} limit 1")


def _first_that_fits(guesses: Iterable[_Guess], logs: Sequence[Log]) -> str | None:
    """The cheap tests come first."""
    for guess in guesses:
        if (
            _explains(guess.rules, logs[0], EXAMPLES)
            and not any(log.first_rows(f"case when kind = 0 then {guess.ruled_out_by} end") for log in logs)
            and all(_explains(guess.rules, log, log.rounds()) for log in logs)
        ):
            return guess.options
    return None


def explaining_options(logs: Sequence[Log], rules: PayoutRules) -> list[str]:
    """Each of them alone explains all impossible rows."""
    examples = logs[0].run(f"select stake, payout from {EXAMPLES} order by stake desc, payout desc")
    amounts = [Fraction(f"{amount:.15g}") for row in examples for amount in row]
    shown = next(
        (n for n in range(MAX_DECIMALS) if all(10**n % amount.denominator == 0 for amount in amounts)),
        MAX_DECIMALS,
    )
    if rounding := _first_that_fits(_rounding_guesses(rules, shown), logs):
        return [rounding]
    # Rounds that were paid in full show no cap.
    if rules.caps and _explains(replace(rules, caps=NO_CAPS), logs[0], EXAMPLES):
        return []
    # The largest stake tells the multiplier best.
    stake, payout = amounts[:2]
    caps = {
        "max_profit": [payout - stake],
        "max_payout": [payout],
        "max_multiplier": [round(payout / stake, decimals) for decimals in _MULTIPLIER_DECIMALS],
    }
    found = (_first_that_fits(_cap_guesses(rules, key, values), logs) for key, values in caps.items())
    return [option for option in found if option]
