"""Adds up the rounds of all logs by the house's name, bet, group and class of stake.

DuckDB reads each log once, into cells: its rounds by keys, class of stake and class of payout / stake. A cell also
holds the range of multipliers that explains every one of its rows. If the bet has a multiplier in that range, all of
those rows are possible, and the log needs no second reading.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from oddsdb.auditing.bad_rows import BadRows
from oddsdb.auditing.catalogue import AuditedBet, Catalogue
from oddsdb.auditing.log.keys import LogKeys
from oddsdb.auditing.log.names import has_name_sql
from oddsdb.auditing.log.rounds import SAMPLE_ROWS, Log
from oddsdb.auditing.log.total_search import require_true_totals, skip_unlabelled_totals
from oddsdb.auditing.log.unknown_names import require_known_names
from oddsdb.auditing.monitor.faults import CLASS_WIDTH
from oddsdb.auditing.payouts.impossible import impossible_rows, store_multipliers
from oddsdb.auditing.payouts.rules import RulesByName
from oddsdb.auditing.payouts.total_bounds import Play
from oddsdb.auditing.replay.mismatches import mismatched_rows, require_scheme
from oddsdb.auditing.terms import TermsInForce
from oddsdb.core.arrays import Doubles, Ints
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError

MAX_TALLIES = 250_000
MAX_CELLS = 1_000_000
# Classes of a fixed width cannot be joined. This many bounds the memory.
MAX_FIXED_CLASSES = 4_000_000
# How far ln(stake) may range within a class. The narrowest part stakes that differ by 0.012%, the next by 0.8%.
CLASS_WIDTHS = (1 / 8192, 1 / 128, 1 / 32, 1 / 8, 1 / 2)
# DuckDB groups at the speed of reading while its table stays about this small.
_QUICK_CELLS, _QUICK_CLASSES = 60_000, 2_000
# Fewer rows than this are quick with any classes.
_SHORT = 200_000


@dataclass(frozen=True)
class Tally:
    """The rounds of one bet, under one name, in one group.

    Each class of `play` has its `losses`, its sum of payout / stake, and floor(ln(stake)) as its level. The caps are
    expected to keep back `withheld`. `mismatched_rows` is None if no round could be verified.
    """

    bet: AuditedBet
    groups: tuple[str, ...]
    play: Play
    stake_levels: Ints
    losses: Ints
    multiplier_sums: Doubles
    turnover: float
    payout: float
    withheld: float
    impossible_rows: int
    mismatched_rows: int | None


def joined(tallies: Sequence[Tally], *arrays: str) -> list[NDArray[Any]]:
    """Each of these arrays, such as "play.rounds", for the classes of all the tallies."""
    return [np.concatenate(list(map(attrgetter(array), tallies))) for array in arrays]


def _quick_width(log: Log) -> float:
    """The narrowest classes that keep the reading quick, to judge by the first rows."""
    counts = ", ".join(f"count(distinct floor(ln(stake) / {width:.17e}))" for width in CLASS_WIDTHS)
    ((keys, *classes),) = log.run(f"select count(distinct row({log.key_list})), {counts} from {log.sample}")
    for width, count in zip(CLASS_WIDTHS, classes, strict=True):
        if keys * count <= _QUICK_CELLS and count <= _QUICK_CLASSES:
            return width
    return CLASS_WIDTHS[-1]


def _class_width(logs: Sequence[Log]) -> float:
    """The same rounds get the same in any format."""
    rows = sum(log.run(f"select count(*) from (from {log.stream.rows} limit {_SHORT})")[0][0] for log in logs)
    if rows <= SAMPLE_ROWS:
        return CLASS_WIDTHS[0]
    quick = max(map(_quick_width, logs))
    return min(quick, CLASS_WIDTHS[1]) if rows < _SHORT else quick


def _count(log: Log, terms: TermsInForce, width: float) -> None:
    """Makes the table `counted`, in which only the cells of `kind` 0 are rounds."""

    def query() -> str:
        return f"""
            create or replace table counted as
            select {log.key_list}, name, ratio_class,
                case when kind = 0 then floor(ln(stake) * {1 / width})::integer end as stake_class,
                count(*) as rounds, count_if(payout = 0)::bigint as losses,
                fsum(stake) as stake_sums, sum(stake * stake) as stake_squares,
                min(stake) as lowest_stakes, max(stake) as highest_stakes, fsum(payout) as payout,
                fsum(payout / stake) as multiplier_sums, max(lowest) as lowest, min(highest) as highest
            from {terms.among(log.names.possible).with_range_sql(log.rows(log.stream.rows))}
            group by all"""

    def count() -> dict[int, int]:
        log.run(query())
        if log.learn_names("counted", "k0"):
            log.run(query())
        return dict(log.run("select kind, sum(rounds) from counted group by kind"))

    log.read(count)
    if not log.options.keep_totals:
        if skip_unlabelled_totals(log):
            count()
        require_true_totals(log)


def _require_stakes_within(log: Log, by_name: RulesByName) -> None:
    for name, rules in by_name.rules.items():
        if not (most := rules.caps.house.max_payout):
            continue
        above = f"> {float(most):.17e} and {has_name_sql([name])}"
        if log.run(f"from cells where highest_stakes {above} limit 1"):
            ((row, stake),) = log.first_rows(f"kind = 0 and stake {above}", ["stake"])
            payout = f"max_payout for {name}" if name else "--max-payout"
            profit = "max_profit" if name else "--max-profit"
            raise OddsError(
                f"{log.table.place(row)}: the stake of {stake:.15g} is above the maximum payout of "
                f"{decimal_text(most)}, so even a win would lose money. Raise {payout}, or give {profit} if "
                "the cap leaves out the stake."
            )


def _withheld(log: Log, by_name: RulesByName) -> dict[int, float]:
    """The money that the caps are expected to keep back, in each tally that can reach one."""
    cap = by_name.sql(lambda rules: rules.caps.multiplier_sql())

    def at(stakes: str) -> dict[int, float]:
        query = f"""
            with prizes as (
                select bet, multiplier,
                    sum(chance) over larger as chance_from, sum(chance * multiplier) over larger as return_from
                from multipliers window larger as (partition by bet order by multiplier desc))
            select tally, fsum(rounds * stake * (return_from - cap * chance_from))
            from (select *, {cap} as cap from ({stakes})) as staked
            asof join prizes on staked.bet = prizes.bet and cap < multiplier
            group by tally"""
        return dict(log.run(query))

    in_cells = "select tally, name, bet, highest_stakes as stake, rounds from cells"
    # Where a cell of several stakes can reach a cap, each of its rounds counts at its own stake.
    if at(f"{in_cells} where lowest_stakes < highest_stakes"):
        return at(f"select tally, name, bet, stake, count(*) as rounds from {log.rounds()} group by all")
    return at(in_cells)


def _require_few_classes(log: Log) -> None:
    ((classes,),) = log.run("select count(distinct (tally, stake_class)) from all_cells")
    if classes > MAX_FIXED_CLASSES:
        raise OddsError(
            f"The logs have {classes:,} combinations of bet, group, day and class of stake, and the limit is "
            f"{MAX_FIXED_CLASSES:,}. Use fewer columns in --by, or give a later --since."
        )


def _classes(log: Log, width: float, is_fixed: bool) -> pl.DataFrame:
    """A row for each tally and class of stake. Where the first rows promised too few cells, classes are joined."""
    ((cells,),) = log.run("select count(*) from all_cells")
    together = 1 if is_fixed else 4 ** (cells // MAX_CELLS).bit_length()
    if is_fixed and cells > MAX_FIXED_CLASSES:
        _require_few_classes(log)
    query = f"""
        select tally, floor(min(stake_class) * {width:.17e})::bigint as stake_levels, sum(rounds)::bigint as rounds,
            fsum(stake_sums) as stake_sums, sum(stake_squares) as stake_squares,
            min(lowest_stakes) as lowest_stakes, max(highest_stakes) as highest_stakes,
            sum(losses)::bigint as losses, fsum(multiplier_sums) as multiplier_sums, fsum(payout) as payout
        from all_cells
        group by tally, floor(stake_class / {together})
        order by tally, lowest_stakes"""
    return log.frame(query)


def tally_logs(logs: Sequence[Log], catalogue: Catalogue, listing: BadRows) -> list[Tally]:
    """The monitor's classes of stake have a fixed width. Those of an audit suit its logs."""
    bets, options = catalogue.bets, catalogue.options
    since, width = options.since, CLASS_WIDTH if options.monitor else _class_width(logs)
    # In SQL, `tally` is the number given here to a bet's place in the catalogue and the names of its groups.
    numbers: dict[tuple[int, tuple[str, ...]], int] = {}
    withheld, impossible, mismatched = Counter[int](), Counter[int](), Counter[int]()
    for log in logs:
        _count(log, catalogue.terms, width)
        require_known_names(log, "counted", logs)
        keys = LogKeys.counted(log, MAX_TALLIES)
        places = keys.bets(catalogue.place_of)
        own = [
            None if since and groups[-1] < since else numbers.setdefault((place, groups), len(numbers))
            for place, groups in zip(places, keys.groups(), strict=True)
        ]
        if not (played := [place for place, number in zip(places, own, strict=True) if number is not None]):
            continue
        if len(numbers) > MAX_TALLIES:
            raise OddsError(
                f"The logs have over {MAX_TALLIES:,} combinations of bet and group, which is the limit. "
                "Use fewer columns in --by, or audit them in parts."
            )
        numbered = pl.DataFrame({"bet": places, "tally": own}, {"bet": pl.Int32, "tally": pl.Int32})
        log.store("numbers", numbered)
        log.run(f"""
            create or replace table {log.keys_table} as
                from {log.keys_table} positional join numbers where tally is not null;
            create or replace table cells as select * exclude ({log.key_list}) from {log.with_bets("counted")};
            create table if not exists all_cells as from cells limit 0;
            insert into all_cells from cells""")
        store_multipliers(log, bets)
        rules = catalogue.terms.among(log.names.possible)
        if rules.has_caps:
            _require_stakes_within(log, rules)
            withheld.update(_withheld(log, rules))
        impossible.update(impossible_rows(log, bets, rules, listing))
        mismatched.update(mismatched_rows(log, list(dict.fromkeys(played)), bets, rules, listing))
    if not numbers:
        raise OddsError(f"No round was played on or after {since}. Give an earlier --since, or a later log.")
    require_scheme(bets, options.scheme)

    columns = _classes(logs[0], width, is_fixed=options.monitor)
    tally, levels, *play, losses, multiplier_sums, payout = (column.to_numpy() for column in columns)
    edges = tally.searchsorted(np.arange(len(numbers) + 1))
    turnovers, payouts = (np.add.reduceat(sums, edges[:-1]).tolist() for sums in (play[1], payout))
    classes = [slice(start, end) for start, end in pairwise(edges.tolist())]
    return [
        Tally(
            bet=bets[place],
            groups=groups,
            play=Play(bets[place].steps, *(column[classes[n]] for column in play)),
            stake_levels=levels[classes[n]],
            losses=losses[classes[n]],
            multiplier_sums=multiplier_sums[classes[n]],
            turnover=turnovers[n],
            payout=payouts[n],
            withheld=withheld[n],
            impossible_rows=impossible[n],
            mismatched_rows=mismatched.get(n),
        )
        for (place, groups), n in numbers.items()
    ]
