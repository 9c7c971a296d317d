"""What a house's caps are expected to keep back from the rounds of a log."""

from collections.abc import Sequence

import polars as pl

from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.log.cells import join_keys
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.caps import Caps
from oddsdb.auditing.payouts.impossible import store
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError


def require_stakes_within(log: Log, cells: pl.DataFrame, caps: Caps) -> None:
    most = caps.house.max_payout
    if most is not None and (cells["highest_stakes"] > float(most)).any():
        ((row, stake),) = log.first_rows(f"kind = 0 and stake > {float(most):.17e}", ["stake"])
        raise OddsError(
            f"{log.layout.place(row)}: the stake of {stake:.15g} is above the maximum payout of "
            f"{decimal_text(most)}, so even a win would lose money. Raise --max-payout, or give --max-profit if "
            "the cap leaves out the stake."
        )


def _prizes(bets: Sequence[AuditedBet], places: pl.Series) -> pl.DataFrame:
    """For each multiplier, the chance of it or a larger one, and what those return on a stake of 1."""
    rows = [
        (place, multiplier, float(chance))
        for place in places.unique().to_list()
        for multiplier, chance in zip(bets[place].multipliers, bets[place].steps.chances, strict=True)
    ]
    multiplier, chance = pl.col("multiplier"), pl.col("chance")
    return pl.DataFrame(rows, {"bet": pl.Int32, "multiplier": float, "chance": float}, orient="row").select(
        "bet",
        multiplier,
        chance_from=chance.cum_sum(reverse=True).over("bet"),
        return_from=(chance * multiplier).cum_sum(reverse=True).over("bet"),
    )


def withheld(log: Log, cells: pl.DataFrame, bets: Sequence[AuditedBet], caps: Caps) -> dict[int, float]:
    """The money, for each key. The log is read again if a cap is in reach of a cell of several stakes."""
    if not caps:
        return {}
    tops = pl.Series([bet.multipliers[-1] for bet in bets]).gather(cells["bet"]).to_numpy()
    highest = cells["highest_stakes"].to_numpy()
    cells = cells.filter(highest * tops > caps.at(highest))
    if cells.is_empty():
        return {}
    store(log.stream.connection, "capped_cells", cells)
    store(log.stream.connection, "prizes", _prizes(bets, cells["bet"]))

    def stakes(source: str) -> str:
        if (cells["lowest_stakes"] == cells["highest_stakes"]).all():
            return "select key, bet, highest_stakes as stake, rounds from capped_cells"
        return f"""
            select keys.key, bet, stake, count(*) as rounds
            from {log.rows(source)} as played {join_keys(log)}
            join (select distinct key, bet from capped_cells) as capped on keys.key = capped.key
            group by all"""

    found = log.stream.run(
        lambda source: (
            f"""
        select key, fsum(rounds * stake * (return_from - cap * chance_from))
        from (select *, {caps.multiplier_sql()} as cap from ({stakes(source)})) as staked
        asof join prizes on staked.bet = prizes.bet and cap <= multiplier
        group by key"""
        )
    )
    return dict(found)
