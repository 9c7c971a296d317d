"""False alarms, power and speed of the audit's test. Logs are simulated in whole cents, from fixed seeds."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

import numpy as np
from scipy.special import ndtri

from benchmarks.audit_steps import steps_taken
from benchmarks.bench import Bench, Measurement, seconds
from oddsdb.auditing.payouts.limits import Judgement, judge
from oddsdb.auditing.payouts.rules import PayoutRules, Rounding
from oddsdb.auditing.payouts.total_bounds import Play
from oddsdb.core.arrays import Doubles, Ints
from oddsdb.risk.walks.steps import Steps
from oddsdb.warehouse.plugins.bet_finder import BetFinder

ALPHA = 0.05
LOGS = 100_000


@dataclass(frozen=True)
class Log:
    """`rounds[i]` rounds at a stake of `cents[i]`, which rise."""

    steps: Steps
    cents: Ints
    rounds: Ints

    def play(self, width: float | None = None) -> Play:
        stakes = self.cents / 100
        _, first = np.unique(np.floor(np.log(stakes) / width) if width else stakes, return_index=True)
        rounds = np.add.reduceat(self.rounds, first)
        sums, squares = (np.add.reduceat(self.rounds * stakes**power, first) for power in (1, 2))
        return Play(self.steps, rounds, sums, squares, stakes[first], np.maximum.reduceat(stakes, first))

    def totals(self, random: np.random.Generator, logs: int, to_nearest: bool = False) -> Doubles:
        chances, paid = np.array(self.steps.chances, dtype=float), np.zeros(logs, dtype=np.int64)
        for cents, rounds in zip(self.cents.tolist(), self.rounds.tolist(), strict=True):
            prizes = [(cents * (net + 1) + Fraction(to_nearest, 2)) // 1 for net in self.steps.nets]
            paid += random.multinomial(rounds, chances, logs) @ prizes
        return paid / 100


def _limbo(target: str | Fraction) -> Steps:
    chance = Fraction("0.99") / Fraction(target)
    return Steps((Fraction(-1), Fraction(target) - 1), (1 - chance, chance))


def _flat(steps: Steps, rounds: int, cents: int = 100) -> Log:
    return Log(steps, np.array([cents]), np.array([rounds]))


def _uneven(steps: Steps, rounds: int, random: np.random.Generator) -> Log:
    """Log-normal stakes with a median of 1.00: one in a hundred is over 32.00."""
    cents = np.ceil(100 * random.lognormal(0, 1.5, rounds)).astype(np.int64)
    return Log(steps, *np.unique(cents, return_counts=True))


def _limits(plays: Sequence[Play], alpha: float = ALPHA, rounding: Rounding = "down") -> Judgement:
    """The limits do not depend on the payout, so one call serves every simulated log."""
    return judge([(plays, 0)], PayoutRules(2, rounding), alpha)[0]


def _alarms(totals: Doubles, limits: Judgement) -> Doubles:
    return ((totals < limits.lower_payout - 1e-6) | (totals > limits.upper_payout + 1e-6)).astype(float)


def _normal_band(plays: Sequence[Play], alpha: float = ALPHA) -> Judgement:
    mean = sum(float(play.steps.mean + 1) * play.stake_sums.sum() for play in plays)
    variance = sum(float(play.steps.variance) * play.stake_squares.sum() for play in plays)
    reach = -ndtri(alpha / 2) * np.sqrt(variance)
    return Judgement(mean - reach, mean + reach, 1.0, "ok", "bounded")


def _rate(name: str, ours: Doubles, normal: Doubles) -> Measurement:
    """The budget allows three standard errors of the simulation."""
    work = f"False alarms: {name} (normal band {normal.mean():.2%})"
    budget = round(1 + 3 * float(np.sqrt((1 - ALPHA) / ALPHA / len(ours))), 2)
    return Measurement(work, 100 * float(ours.mean()), "level", 100 * ALPHA, budget, "%")


def _false_alarms(
    name: str,
    logs: Sequence[Log],
    *,
    width: float | None = None,
    rounding: Rounding = "down",
    count: int = LOGS,
) -> Measurement:
    random, plays = np.random.default_rng(1), [log.play(width) for log in logs]
    totals = sum((log.totals(random, count, rounding == "nearest") for log in logs), np.zeros(count))
    return _rate(
        name, _alarms(totals, _limits(plays, rounding=rounding)), _alarms(totals, _normal_band(plays))
    )


def _any_false_alarm(name: str, logs: Sequence[Log]) -> Measurement:
    random, level = np.random.default_rng(2), ALPHA / len(logs)
    ours, normal = np.zeros(LOGS), np.zeros(LOGS)
    for log in logs:
        totals = log.totals(random, LOGS)
        ours = np.maximum(ours, _alarms(totals, _limits([log.play()], level)))
        normal = np.maximum(normal, _alarms(totals, _normal_band([log.play()], level)))
    return _rate(name, ours, normal)


def _honest_logs() -> Iterator[Measurement]:
    random = np.random.default_rng(0)
    doubling = Steps.merged(
        (Fraction(net), Fraction(weight))
        for net, weight in (("-2", 4), ("-1", 44), ("0", 9), ("1", 33), ("1.5", 4), ("2", 6))
    )
    for target, rounds in (("2", 1000), ("10000", 1000), ("10000", 1_000_000)):
        yield _false_alarms(f"×{target}, {rounds:,} flat rounds", [_flat(_limbo(target), rounds)])
    yield _false_alarms(
        "a bet that can lose 2 stakes, 1,000 uneven rounds", [_uneven(doubling, 1000, random)]
    )
    for target in ("2", "1000"):
        yield _false_alarms(f"×{target}, 1,000 uneven rounds", [_uneven(_limbo(target), 1000, random)])
    for target in ("2", "2.37"):
        name, log = (
            f"×{target}, 100,000 uneven rounds in 1% classes",
            _uneven(_limbo(target), 100_000, random),
        )
        yield _false_alarms(name, [log], width=0.01, count=LOGS // 10)
    whale = Log(_limbo("10"), np.array([100, 1_000_001]), np.array([5000, 1]))
    yield _false_alarms("×10, 5,000 stakes of 1.00 and one of 10,000.01", [whale])
    dimes = [_flat(_limbo("1.17"), 10_000, 10)]
    roundings: tuple[Rounding, ...] = ("down", "nearest", "unknown")
    for rounding in roundings:
        yield _false_alarms(f"×1.17, 10,000 stakes of 0.10, rounding {rounding}", dimes, rounding=rounding)
    targets = [Fraction(int(t), 100) for t in np.unique(np.geomspace(101, 10**6, 5000).astype(int))]
    many = [_flat(_limbo(target), 1000) for target in targets[::25]]
    yield _any_false_alarm(f"any of {len(many)} targets, 1,000 flat rounds each", many)
    pool = [_uneven(_limbo(target), 3, random) for target in targets]
    yield _false_alarms(f"{len(pool):,} targets pooled, 3 uneven rounds each", pool, count=LOGS // 5)


def _rounds_to_catch(name: str, steps: Steps, power: float) -> Measurement:
    """A game whose wins are rarer by enough to return two points less, against the textbook sample size."""
    chance = steps.chances[1] - Fraction("0.02") / (steps.nets[1] - steps.nets[0])
    short = replace(steps, chances=(1 - chance, chance))

    def is_enough(rounds: int) -> bool:
        totals = _flat(short, rounds).totals(np.random.default_rng(3), LOGS)
        return bool(np.mean(totals < _limits([_flat(steps, rounds).play()]).lower_payout - 1e-6) >= power)

    sizes = np.geomspace(100, 10**10, 4000).astype(int).tolist()
    spreads = -ndtri(ALPHA / 2) * np.sqrt(float(steps.variance)) + ndtri(power) * np.sqrt(
        float(short.variance)
    )
    found = sizes[bisect_left(sizes, True, key=is_enough)]
    work = f"Rounds to catch 2 points at {power:.0%} power: {name}"
    return Measurement(work, found, "normal formula", float(spreads / 0.02) ** 2, 1.1, "")


def _speed() -> Iterator[Measurement]:
    random, targets = np.random.default_rng(4), [_limbo(Fraction(t, 100)) for t in range(101, 20_101)]
    flat = [_flat(steps, 100).play() for steps in targets]
    thin, thick = ([_uneven(steps, rounds, random).play() for steps in targets] for rounds in (3, 30))

    def one_by_one(plays: Sequence[Play]) -> None:
        for play in plays:
            _limits([play], ALPHA / len(plays))

    for name, work in (
        ("one by one, 100 flat rounds each", partial(one_by_one, flat)),
        ("one by one, 3 uneven rounds each", partial(one_by_one, thin)),
        ("one by one, 30 uneven rounds each", partial(one_by_one, thick)),
        ("pooled, 30 uneven rounds each", partial(_limits, thick)),
    ):
        yield Measurement(f"Judging 20,000 targets {name}", seconds(work, 1))


def measure(bench: Bench) -> Iterator[Measurement]:
    yield from _honest_logs()
    bets = {"roulette red": Steps.of(BetFinder().find("roulette/european/red"))}
    bets |= {f"×{target}": _limbo(target) for target in ("2", "10", "100", "10000")}
    for name, steps in bets.items():
        for power in (0.8, 0.9):
            yield _rounds_to_catch(name, steps, power)
    yield from steps_taken()
    yield from _speed()
