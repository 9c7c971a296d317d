"""False alarms and delay of `audit --monitor`, on simulated daily tallies, and its time against `audit --by day`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import oddsdb
from benchmarks.audit import CASES, TEMPLATE, write_log
from benchmarks.bench import Bench, Measurement, seconds_in_turns
from benchmarks.bench import oddsdb as run_command
from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.monitor.evidence import Alarm, by_lowest_level, starting_weights, watch
from oddsdb.auditing.monitor.faults import payout_log_ratios
from oddsdb.auditing.payouts.rules import PayoutRules
from oddsdb.core.arrays import Doubles
from oddsdb.paytables.options import NOT_PLAYED
from oddsdb.pricing.resolver import resolving
from oddsdb.risk.walks.steps import Steps

ALPHA, YEAR, FAULT_DAY, FALL = 0.05, 365, 200, 0.04
ROUNDS = 2_000_000
SLOT = Path(__file__).parents[1] / "data/examples/slot_three_reels.toml"
# In cents, with their shares of the rounds.
FLAT = {100: 1.0}
UNEVEN = {10: 0.3, 25: 0.25, 100: 0.25, 500: 0.15, 2500: 0.04, 50_000: 0.01}


@dataclass(frozen=True)
class Game:
    """`rounds` a day at these `stakes`. Payouts are rounded down to cents, which the monitor is not told."""

    bet: AuditedBet
    rounds: int
    stakes: dict[int, float]

    def chances(self, fall: Doubles) -> Doubles:
        """All wins become rarer, by enough to take `fall` off the return."""
        chances = np.multiply.outer(1 - fall / self.bet.return_to_player, self.bet.chances)
        chances[..., 0] += 1 - chances.sum(axis=-1)
        return chances

    def alarms(self, runs: int, days: int, fall: float = 0, from_cents: int = 0) -> list[Alarm | None]:
        """Day 0 is the first, and the fault starts on `FAULT_DAY`."""
        random, cents, numbers = np.random.default_rng(1), np.array(list(self.stakes)), np.arange(days)
        paid = np.array([[c * (net + 1) // 1 / c for net in self.bet.steps.nets] for c in self.stakes])
        chances = self.chances(np.where(np.outer(numbers >= FAULT_DAY, cents >= from_cents), fall, 0.0))
        places, stakes = numbers.repeat(len(cents)), np.tile(cents / 100, days)
        levels, starts = np.floor(np.log(stakes)).astype(int), starting_weights(numbers, numbers[:1], ALPHA)

        def run() -> Alarm | None:
            rounds = random.multinomial(self.rounds, list(self.stakes.values()), days)
            sums = (random.multinomial(rounds, chances) * paid).sum(axis=2)
            ratios = payout_log_ratios(self.bet, rounds.ravel(), sums.ravel(), stakes, stakes)
            return watch(
                numbers, starts, *by_lowest_level(days, np.unique(levels), [(places, levels, ratios)])
            )[1]

        return [run() for _ in range(runs)]


def _bet(source: str | Path) -> AuditedBet:
    with resolving(source, None, {}) as resolver:
        bet = resolver.one(resolver.sources[0], NOT_PLAYED).bet
    return AuditedBet("", bet.bet_id, bet.game, PayoutRules(2, "unknown"), 0, Steps.of(bet), False, True)


def _false_alarms(name: str, game: Game, runs: int, year: int = 1) -> Measurement:
    """Among the games that had none before that year."""
    raised = [alarm.raised // YEAR + 1 if alarm else np.inf for alarm in game.alarms(runs, year * YEAR)]
    share = raised.count(year) / sum(each >= year for each in raised)
    return Measurement(
        f"Monitor, false alarms in year {year}: {name}", 100 * share, "level", 100 * ALPHA, 1, "%"
    )


def _delays(
    name: str, game: Game, runs: int, fall: float = FALL, from_cents: int = 0
) -> Iterator[Measurement]:
    """Of the runs that had no false alarm before the fault. Its first day counts as one."""
    alarms = [a for a in game.alarms(runs, YEAR, fall, from_cents) if not a or a.raised >= FAULT_DAY]
    delays = np.array([alarm.raised - FAULT_DAY + 1 if alarm else np.inf for alarm in alarms])
    errors = [abs(alarm.began - FAULT_DAY) for alarm in alarms if alarm]
    work = f"Monitor, {100 * abs(fall):g} points too {'low' if fall > 0 else 'high'}: {name}"
    yield Measurement(f"{work}, median delay", float(np.median(delays)), unit="days")
    yield Measurement(f"{work}, caught in 30 days", 100 * float(np.mean(delays <= 30)), unit="%")
    yield Measurement(f"{work}, median error of fault_began", float(np.median(errors)), unit="days")


def simulated() -> Iterator[Measurement]:
    double, slot = _bet("limbo/0.99/2.00"), _bet(SLOT)
    flat, uneven = Game(double, 1000, FLAT), Game(double, 1000, UNEVEN)
    spins = Game(slot, 20_000, FLAT)
    yield _false_alarms("×2", flat, 2000)
    yield _false_alarms("×2", flat, 1000, year=3)
    yield _false_alarms("×2, uneven stakes", uneven, 500)
    yield _false_alarms("×1.98, uneven stakes", Game(_bet("limbo/0.99/1.98"), 1000, UNEVEN), 500)
    yield _false_alarms("×10,000", Game(_bet("limbo/0.99/10000"), 1000, FLAT), 1000)
    yield _false_alarms("a slot", spins, 1000)
    yield from _delays("×2", flat, 2000)
    yield from _delays("×2", flat, 500, -FALL)
    yield from _delays("×2, uneven stakes", uneven, 500)
    yield from _delays("×2, only at the top 5% of stakes", uneven, 200, 5 * FALL, 2500)
    yield from _delays("a slot", spins, 500)


def _peak(path: Path, rounds: int) -> float:
    write_log(path, CASES[1], rounds, days=YEAR)
    return run_command("audit", path, "--bet-template", TEMPLATE, "--monitor", "--alpha", 1e-6).peak_mb


def timed(path: Path) -> Iterator[Measurement]:
    for case, days in ((CASES[0], YEAR), (CASES[1], 30), (CASES[2], 10)):
        write_log(path, case, ROUNDS, days=days)
        audit = partial(oddsdb.audit, path, bet_template=TEMPLATE, pool=case.pool)
        took, by_day = seconds_in_turns(partial(audit, monitor=True), partial(audit, by="day"), 1)
        yield Measurement(f"Monitor of 2 million rows, {days} days: {case.name}", took, "--by day", by_day, 2)


def measure(bench: Bench) -> Iterator[Measurement]:
    path = bench.folder / "days.csv"
    few, many = (_peak(path, rounds) for rounds in (ROUNDS, 4 * ROUNDS))
    yield Measurement("Monitor, peak memory at 8 million rows", many, "at 2 million", few, 1.5, unit="MB")
    yield from timed(path)
    yield from simulated()
