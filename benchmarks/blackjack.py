"""Real shoes against the analysis: the edge of each variant, and what the convention for splits does to the spread."""

import sys
from collections.abc import Iterator

import oddsdb
from benchmarks.bench import Bench, Measurement

# Splits matter most in one deck, so it gets the most rounds.
ROUNDS = {"1d_h17": 2 * 10**9, "6d_s17": 5 * 10**8, "spanish_21_6d_s17": 5 * 10**8, "pontoon_8d": 5 * 10**8}


def measure(bench: Bench) -> Iterator[Measurement]:
    for name, rounds in ROUNDS.items():
        played = {
            row["statistic"]: row for row in oddsdb.simulate(f"blackjack/{name}", rounds=rounds).to_dicts()
        }
        for figures in (played["house_edge"], played["std_dev"]):
            line = "{bet_id} {statistic}: {exact:.6f}, dealt {observed:.6f} ± {standard_error:.6f}"
            print(line.format(**figures), file=sys.stderr)
        if (off := abs(played["house_edge"]["z_score"])) > 4:
            raise AssertionError(f"The dealt edge of blackjack/{name} is {off:.1f} standard errors off.")
        yield Measurement(f"`blackjack/{name}`, dealt edge off by", off, unit="standard errors")
