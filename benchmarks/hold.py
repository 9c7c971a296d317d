"""A mix of many bets, and a long file against a tenth of it."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from benchmarks.bench import Bench, Measurement, oddsdb, seconds
from oddsdb import query

BETS, ROUNDS = 200, 10**9
STAKES = (0.1, 0.25, 1, 2, 5, 25)
ROWS = 100_000


def _long_file(bench: Bench, rows: int) -> float:
    """Each row has its own mean stake, and an honest win. A false alarm would fail the run."""
    random, mix = np.random.default_rng(rows), bench.folder / "rows.csv"
    rounds, stakes = random.integers(50, 5000, rows), random.integers(100, 5000, rows) / 100
    wins = stakes * (rounds - 2 * random.binomial(rounds, 18 / 37))
    frame = pl.DataFrame({"rounds": rounds, "mean_stake": stakes, "win": wins.round(2)})
    frame.with_columns(bet_id=pl.lit("roulette/european/red")).write_csv(mix)
    return oddsdb("hold", mix, "--db", bench.database).seconds


def measure(bench: Bench) -> Iterator[Measurement]:
    """The games take turns, so that the mix has many kinds of bet. Every row has an actual win to judge."""
    bets = query(
        f"""select bet_id, house_edge from bet_metrics where is_featured
        order by row_number() over (partition by game order by bet_order), game limit {BETS}""",
        bench.database,
    )
    rounds, mix = ROUNDS // BETS, bench.folder / "mix.csv"
    for heading, what in (("stake,win", "flat stakes"), ("mean_stake,stake_std_dev,win", "uneven stakes")):
        lines = [f"bet_id,rounds,{heading}"]
        for number, (bet_id, edge) in enumerate(bets.iter_rows()):
            stake = STAKES[number % len(STAKES)]
            stakes = f"{stake},{2 * stake}" if "std_dev" in heading else stake
            lines.append(f"{bet_id},{rounds},{stakes},{rounds * stake * edge:.2f}")
        mix.write_text("\n".join(lines))
        took = seconds(lambda: oddsdb("hold", mix, "--db", bench.database))
        yield Measurement(f"`hold`, {BETS} bets and a billion rounds, {what}", took)
    whole, tenth = _long_file(bench, ROWS), _long_file(bench, ROWS // 10)
    yield Measurement(f"`hold`, {ROWS:,} rows", whole, "a tenth of the rows", tenth, 11)
