"""A large mix against a core build."""

from collections.abc import Iterator

from benchmarks.bench import Bench, Measurement, fresh_build, oddsdb, seconds
from benchmarks.builds import CORE
from oddsdb import query

BETS, ROUNDS = 200, 10**9
STAKES = (0.1, 0.25, 1, 2, 5, 25)


def measure(bench: Bench) -> Iterator[Measurement]:
    """The games take turns, so that the mix has many kinds of bet. Every row has an actual win to judge."""
    bets = query(
        f"""select bet_id, house_edge from bet_metrics where is_featured
        order by row_number() over (partition by game order by bet_order), game limit {BETS}""",
        bench.database,
    )
    build = fresh_build(bench.folder / "core.duckdb", *CORE).seconds
    rounds, mix = ROUNDS // BETS, bench.folder / "mix.csv"
    for heading, what in (("stake,win", "flat stakes"), ("mean_stake,stake_std_dev,win", "uneven stakes")):
        lines = [f"bet_id,rounds,{heading}"]
        for number, (bet_id, edge) in enumerate(bets.iter_rows()):
            stake = STAKES[number % len(STAKES)]
            stakes = f"{stake},{2 * stake}" if "std_dev" in heading else stake
            lines.append(f"{bet_id},{rounds},{stakes},{rounds * stake * edge:.2f}")
        mix.write_text("\n".join(lines))
        took = seconds(lambda: oddsdb("hold", mix, "--db", bench.database))
        yield Measurement(f"`hold`, {BETS} bets and a billion rounds, {what}", took, "a core build", build, 1)
