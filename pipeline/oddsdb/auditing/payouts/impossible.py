"""Finds the rows whose payout their bet cannot produce."""

from collections.abc import Sequence
from fractions import Fraction

import polars as pl

from oddsdb.auditing.bad_rows import BadRow, BadRows
from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.rules import NOISE, RulesByName

# A table of the `name`, `bet`, `stake` and `payout` of some impossible rows of each log and name.
EXAMPLES = "impossible_examples"
_EXAMPLES_OF_EACH = 200


def store_multipliers(log: Log, bets: Sequence[AuditedBet]) -> None:
    """The table `multipliers` has each outcome of each bet, with a range just wide enough for the noise of doubles.

    A bet that lists its payouts in lumps may pay anything. Only a cap rules out its payouts.
    """
    outcomes = [
        (place, multiplier, chance, bet.is_lumped)
        for place, bet in enumerate(bets)
        for multiplier, chance in zip(bet.multipliers, bet.chances, strict=True)
    ]
    schema = {"bet": pl.Int32, "multiplier": float, "chance": float, "is_lumped": bool}
    multiplier = pl.col("multiplier")
    margin = pl.when("is_lumped").then(1e300).otherwise(NOISE * multiplier.abs())
    frame = pl.DataFrame(outcomes, schema, orient="row")
    log.store("multipliers", frame.with_columns(least=multiplier - margin, most=multiplier + margin))


def unexplained_sql(ranges: str) -> str:
    """The rows of a relation whose `bet` has no multiplier from their `lowest` to their `highest`."""
    return f"""(
        select ranges.* from {ranges} as ranges
        asof left join multipliers on ranges.bet = multipliers.bet and highest >= least
        where most is null or most < lowest)"""


def _store_unpayable(log: Log, rules: RulesByName) -> None:
    """Only the rows of cells that no one multiplier explains are looked at again, so an honest log is read once."""
    suspects = f"select distinct tally, ratio_class from {unexplained_sql('cells')}"
    if log.run(f"create or replace table suspects as {suspects}") == [(0,)]:
        return
    suspected = f"""(
        select ordinal, tally, name, bet, stake, payout
        from {log.rounds(numbered=True)} semi join suspects using (tally, ratio_class))"""
    log.run(f"""
        insert into impossible by name
        select * exclude (lowest, highest) from {unexplained_sql(rules.with_range_sql(suspected))}""")


def _list(log: Log, bets: Sequence[AuditedBet], listing: BadRows) -> None:
    found = log.stream.connection.execute("from impossible select * exclude (tally, name) order by ordinal")
    while listing.wants("impossible") and (row := found.fetchone()):
        ordinal, place, stake, payout, due = row
        nearest = bets[place].nearest(payout / stake, bets[place].rules.caps.multiplier_at(stake))
        possible = nearest if due is None else Fraction(str(due))
        listing.add(log, BadRow("impossible", ordinal, bets[place], stake, payout, possible))


def impossible_rows(
    log: Log, bets: Sequence[AuditedBet], rules: RulesByName, listing: BadRows
) -> dict[int, int]:
    """Their number in each tally. It takes the log's `cells`, and the `multipliers`."""
    log.run("""
        create or replace table impossible (
            ordinal bigint, tally integer, name varchar, bet integer, stake double, payout double, due double)""")
    _store_unpayable(log, rules)
    if due := log.due_by_bust():
        log.run(f"""
            insert into impossible by name
            select ordinal, tally, name, bet, stake, payout, {due} as due from {log.rounds(numbered=True)}
            where {due} is not null and ordinal not in (select ordinal from impossible)""")
    if counts := dict(log.run("select tally, count(*) from impossible group by tally")):
        log.run(f"""
            create table if not exists {EXAMPLES} (name varchar, bet integer, stake double, payout double);
            insert into {EXAMPLES}
            select name, bet, stake, payout from impossible
            qualify row_number() over (partition by name order by stake desc, ordinal) <= {_EXAMPLES_OF_EACH}""")
        _list(log, bets, listing)
    return counts
