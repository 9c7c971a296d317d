"""False alarms and power of `audit --steps taken`. The players are simulated from fixed seeds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from benchmarks.bench import Measurement
from oddsdb.auditing.survival_rates import Played, judge_survival
from oddsdb.core.arrays import Doubles, Ints
from oddsdb.core.runs import Run
from oddsdb.games import crash, mines

ALPHA = 0.05
LOGS = 2_000
TILES, MINES, MOST_PICKS = 25, 3, 8
HAZARDS = MINES / (TILES - np.arange(MOST_PICKS))


@dataclass(frozen=True)
class Habit:
    """The next round's goal and stake in each log, from the number of rounds lost in a row."""

    goal: Callable[[np.random.Generator, Ints], Ints]
    stake: Callable[[Ints], Doubles] = lambda lost: np.ones(len(lost))


FIXED = Habit(lambda random, lost: np.full(len(lost), 3))
RANDOM = Habit(lambda random, lost: random.integers(1, MOST_PICKS + 1, len(lost)))
CHASING = Habit(
    lambda random, lost: np.minimum(2 + lost, MOST_PICKS), lambda lost: 2.0 ** np.minimum(lost, 8)
)

# The chance that the game turns a safe pick into a mine, from the picks' numbers and a column of stakes.
Rigging = Callable[[Ints, Doubles], Any]


@dataclass(frozen=True)
class Logs:
    """Arrays with a row for each log and a column for each round."""

    run: Callable[[int], Run]
    ends: Ints
    is_lost: Ints
    stakes: Doubles

    def alarms(self, log: int, rounds: int) -> bool:
        levels = np.floor(np.log(self.stakes[log, :rounds])).astype(np.int64)
        ends, is_lost = self.ends[log, :rounds], self.is_lost[log, :rounds]
        played = [
            Played(self.run(end), levels[ends == end], np.ones_like(lost := is_lost[ends == end]), lost)
            for end in np.unique(ends).tolist()
        ]
        return judge_survival(played, ALPHA).verdict != "ok"

    def share(self, lengths: Callable[[int], list[int]] | None = None) -> float:
        """Of the logs that raise an alarm at any of their `lengths`."""
        logs, rounds = self.ends.shape
        looks = lengths or (lambda log: [rounds])
        return float(np.mean([any(self.alarms(log, n) for n in looks(log)) for log in range(logs)]))

    def worst_moment(self, log: int) -> list[int]:
        """For a player who hands in the log up to where the losses stood out most."""
        expected = np.cumsum(HAZARDS)[self.ends[log] - 1]
        excess = np.cumsum(self.is_lost[log] - expected) / np.sqrt(np.cumsum(expected))
        return [int(excess.argmax()) + 1]


@cache
def _mines_run(picks: int) -> Run:
    run = mines.read_run(f"mines/0.99/{MINES}/{picks}", {})
    assert run
    return run


@cache
def _crash_run(hundredths: int) -> Run:
    run = crash.read_run(f"crash/0.99/{hundredths / 100:.2f}", {})
    assert run
    return run


def _mines(habit: Habit, rounds: int, logs: int = LOGS, rigging: Rigging = lambda picks, stakes: 0.0) -> Logs:
    random, lost_in_a_row, picks = np.random.default_rng(1), np.zeros(logs, int), np.arange(1, MOST_PICKS + 1)
    played = []
    for _ in range(rounds):
        goals, stakes = habit.goal(random, lost_in_a_row), habit.stake(lost_in_a_row)
        hazards = HAZARDS + (1 - HAZARDS) * rigging(picks, stakes[:, None])
        first_mine = (random.random((logs, MOST_PICKS)) >= hazards).cumprod(axis=1).sum(axis=1) + 1
        is_lost = (first_mine <= goals).astype(int)
        played.append((np.minimum(first_mine, goals), is_lost, stakes))
        lost_in_a_row = (lost_in_a_row + 1) * is_lost
    return Logs(_mines_run, *(np.column_stack(each) for each in zip(*played, strict=True)))


def _crash(rounds: int, logs: int, rtp: float = 0.99) -> Logs:
    """The player waits for 1.50 after a bust below 2, and for 3.00 after any other."""
    busts = np.maximum(100 * rtp / (1 - np.random.default_rng(2).random((logs, rounds + 1))), 100).astype(int)
    goals, busts = np.where(busts[:, :-1] < 200, 150, 300), busts[:, 1:]
    return Logs(_crash_run, np.minimum(busts, goals), (busts < goals).astype(int), np.ones(busts.shape))


def _false_alarms(name: str, share: float) -> Measurement:
    return Measurement(f"False alarms: {name}", 100 * share, "level", 100 * ALPHA, 1, "%")


def _missed(name: str, share: float) -> Measurement:
    return Measurement(f"Rigged logs missed: {name}", 100 * (1 - share), "all", 100, 0.25, "%")


def steps_taken() -> Iterator[Measurement]:
    for name, habit in (("3 picks", FIXED), ("1 to 8 picks", RANDOM), ("chasing losses", CHASING)):
        yield _false_alarms(f"mines, {name}", _mines(habit, 1000).share())
    logs = _mines(RANDOM, 1000)
    yield _false_alarms("mines, audited every 100 rounds", logs.share(lambda _: list(range(100, 1001, 100))))
    yield _false_alarms("mines, cut off at its worst", logs.share(logs.worst_moment))
    yield _false_alarms("crash, following the last bust", _crash(1000, LOGS // 4).share())
    riggings: list[tuple[str, Habit, int, Rigging]] = [
        ("5% of safe picks", RANDOM, 500, lambda picks, stakes: 0.05),
        ("1% of safe picks", RANDOM, 10_000, lambda picks, stakes: 0.01),
        ("5% of first picks", RANDOM, 2_000, lambda picks, stakes: 0.05 * (picks == 1)),
        ("5% of picks from the fifth", RANDOM, 5_000, lambda picks, stakes: 0.05 * (picks >= 5)),
        ("5% of picks at stakes from 8", CHASING, 10_000, lambda picks, stakes: 0.05 * (stakes >= 8)),
    ]
    for name, habit, rounds, rigging in riggings:
        yield _missed(f"mines, {name}, {rounds:,} rounds", _mines(habit, rounds, 400, rigging).share())
    yield _missed("crash at 97% in place of 99%, 3,000 rounds", _crash(3000, 400, 0.97).share())
