"""Notes the likely cause of impossible rows, above all a cap or a rounding under which there would be none.

A few of the impossible rows suggest terms. Terms are named only if every round of every log is possible under them.
Each of the house's games is looked at by itself, as it may have terms of its own.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm

from oddsdb.auditing.log.names import has_name_sql
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.impossible import EXAMPLES, unexplained_sql
from oddsdb.auditing.payouts.rules import NO_CAPS, Caps, PayoutRules, Rounding, RulesByName, as_logged
from oddsdb.auditing.tally import Tally
from oddsdb.core.decimals import decimal_text
from oddsdb.intake.values.house_terms import MAX_DECIMALS
from oddsdb.runtime.progress import note

_MULTIPLIER_DECIMALS = range(3)
# Each takes some readings of the log.
_GAMES_EXPLAINED = 5


@dataclass(frozen=True)
class _Guess:
    """`ruled_out_by` is SQL on a row. It ends the reading of a log at the first row that speaks against the guess."""

    terms: dict[str, str]
    rules: PayoutRules
    ruled_out_by: str


def _cap_guesses(rules: PayoutRules, key: str, amounts: Iterable[Fraction]) -> Iterator[_Guess]:
    for amount in dict.fromkeys(amounts):
        if amount > 0:
            caps = Caps(replace(rules.caps.house, **{key: amount}))  # type: ignore[arg-type]
            capped, terms = replace(rules, caps=caps), {key: decimal_text(amount)}
            yield _Guess(terms, capped, f"{capped.is_above_cap_sql()} or {caps.multiplier_sql()} < 1")


def _rounding_guesses(rules: PayoutRules, shown: int) -> Iterator[_Guess]:
    """The least change comes first. `shown` is the decimals of the impossible rows, which may all end in 0."""
    other: Rounding = "down" if rules.rounding == "nearest" else "nearest"
    possible = range(shown, min(max(rules.decimals, shown + 1), MAX_DECIMALS) + 1)
    for decimals in sorted(possible, key=lambda decimals: abs(decimals - rules.decimals)):
        has_more_decimals = " or ".join(
            f"abs({amount} - round({amount}, {decimals})) > 1e-13 * abs({amount})"
            for amount in ("stake", "payout")
        )
        terms = {} if decimals == rules.decimals else {"decimals": str(decimals)}
        # More decimals allow less, unless the rounding changes too.
        if decimals < rules.decimals:
            yield _Guess(terms, replace(rules, decimals=decimals), has_more_decimals)
        if rules.rounding != "unknown":
            changed = replace(rules, decimals=decimals, rounding=other)
            yield _Guess(terms | {"rounding": other}, changed, has_more_decimals)


def _explains(name: str, rules: PayoutRules, log: Log, rounds: str) -> bool:
    distinct = f"(select distinct name, bet, stake, payout from {rounds} where {has_name_sql([name])})"
    return not log.run(f"from {unexplained_sql(RulesByName({name: rules}).with_range_sql(distinct))} limit 1")


def _worded(name: str, terms: dict[str, str]) -> str:
    """
    >>> _worded("", {"max_profit": "50"}), _worded("Dice", {"decimals": "3", "rounding": "down"})
    ('--max-profit 50', 'decimals = 3 with rounding = "down"')
    """
    if not name:
        return " ".join(f"--{key.replace('_', '-')} {value}" for key, value in terms.items())
    return " with ".join(
        f'{key} = "{value}"' if value.isalpha() else f"{key} = {value}" for key, value in terms.items()
    )


def _first_that_fits(name: str, guesses: Iterable[_Guess], logs: Sequence[Log]) -> str | None:
    """The cheap tests come first."""
    for guess in guesses:
        against = f"case when kind = 0 and {has_name_sql([name])} then {guess.ruled_out_by} end"
        if (
            _explains(name, guess.rules, logs[0], EXAMPLES)
            and not any(log.first_rows(against) for log in logs)
            and all(_explains(name, guess.rules, log, log.rounds()) for log in logs)
        ):
            return _worded(name, guess.terms)
    return None


def _explaining_terms(logs: Sequence[Log], name: str, rules: PayoutRules) -> list[str]:
    """Each of them alone explains all impossible rows of this name. They are its settings, or else options."""
    logs = [log for log in logs if name in log.names.possible]
    examples = logs[0].run(
        f"select stake, payout from {EXAMPLES} where {has_name_sql([name])} order by stake desc, payout desc"
    )
    amounts = [as_logged(amount) for row in examples for amount in row]
    common = lcm(*(amount.denominator for amount in amounts))
    shown = next((n for n in range(MAX_DECIMALS) if 10**n % common == 0), MAX_DECIMALS)
    if rounding := _first_that_fits(name, _rounding_guesses(rules, shown), logs):
        return [rounding]
    # Rounds that were paid in full show no cap.
    if rules.caps and _explains(name, replace(rules, caps=NO_CAPS), logs[0], EXAMPLES):
        return []
    # The largest stake tells the multiplier best.
    stake, payout = amounts[:2]
    caps = {
        "max_profit": [payout - stake],
        "max_payout": [payout],
        "max_multiplier": [round(payout / stake, decimals) for decimals in _MULTIPLIER_DECIMALS],
    }
    found = (_first_that_fits(name, _cap_guesses(rules, key, values), logs) for key, values in caps.items())
    return list(filter(None, found))


def _note_likely_cause(name: str, tallies: Sequence[Tally], logs: Sequence[Log]) -> None:
    """Of the impossible rows among the tallies of one name."""
    count, bet = sum(tally.impossible_rows for tally in tallies), tallies[0].bet
    game = logs[0].options.game(name)
    # No cap or rounding explains a round that goes against its bust.
    if not any(log.reads_busts(name) for log in logs) and (terms := _explaining_terms(logs, name, bet.rules)):
        rows = "the impossible row" if count == 1 else f"all {count:,} impossible rows"
        whose = f"For {name}, the setting " * bool(name)
        note(f"{whose}{' or '.join(terms)} would explain {rows}. Give that only if it is the house's rule.")
    elif deep := [tally.bet for tally in tallies if tally.impossible_rows and tally.bet.multipliers[0] < 0]:
        note(
            f"{deep[0].bet_id} can lose more than its stake. Log the first stake, and as the payout that stake plus "
            "the round's net result, which may be below 0."
        )
    elif count > max(sum(tally.play.rounds.sum() for tally in tallies) / 100, 5):
        note(
            "So many impossible rows often mean a wrong bet id, a payout column without the stake (see "
            "--profit-column), or other --decimals or --rounding."
        )
        if game and not game.template and len({tally.bet.bet_id for tally in tallies}) == 1:
            note(f"Every round of {name} is judged as {bet.bet_id}. If players choose, give it a template.")


def note_likely_causes(tallies: Sequence[Tally], logs: Sequence[Log]) -> None:
    for name in sorted({tally.bet.name for tally in tallies if tally.impossible_rows})[:_GAMES_EXPLAINED]:
        _note_likely_cause(name, [tally for tally in tallies if tally.bet.name == name], logs)
