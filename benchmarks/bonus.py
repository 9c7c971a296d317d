"""The cost of a bonus over 35,000 rounds of a slot."""

from collections.abc import Iterator
from fractions import Fraction

from benchmarks.bench import Bench, Measurement, seconds
from oddsdb.pricing.resolver import staked_bets
from oddsdb.risk.walks.playthrough import Playthrough
from oddsdb.risk.walks.steps import Steps
from oddsdb.runtime.paths import ASSETS

BANKROLL, ROUNDS = Fraction(1000), 35_000


def measure(bench: Bench) -> Iterator[Measurement]:
    steps = Steps.of(staked_bets(ASSETS / "data/examples/slot_five_reels.toml", None, None, {})[0].bet)
    took = seconds(lambda: Playthrough(steps, BANKROLL, ROUNDS).plan().solve())
    yield Measurement(f"A bonus over {ROUNDS:,} rounds of a five-reel slot", took)
