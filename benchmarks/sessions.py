"""A whole session in SQL, against the chance of ruin alone."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench, Measurement, seconds_in_turns
from oddsdb.warehouse.reading.connections import reading

BETS = ("roulette/american/red", "limbo/0.99/100.00", "video_poker/jacks_or_better/9_6")


def measure(bench: Bench) -> Iterator[Measurement]:
    with reading(bench.database) as connection:

        def ask(macro: str, bet_id: str) -> None:
            connection.execute(f"from {macro}('{bet_id}', 100, 600)").fetchall()

        for bet_id in BETS:
            session, ruin = seconds_in_turns(
                partial(ask, "session_odds", bet_id), partial(ask, "ruin_within", bet_id), 5
            )
            yield Measurement(f"`session_odds`, 600 rounds of `{bet_id}`", session, "`ruin_within`", ruin)
