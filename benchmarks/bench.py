"""Clocks and the record of one measurement."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import nan
from pathlib import Path
from statistics import median

import duckdb

from oddsdb.core.sqltext import literal

REPEATS = 3
# A process starts out with the peak memory of its parent, so a small one stands between us and the command.
_PRINTS_PEAK = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


@dataclass(frozen=True)
class Measurement:
    """A figure, against a baseline if it has one. Without a budget, which caps their ratio, it is only reported.

    With `faster`, the ratio is a speed-up, and a budget is the least that it may be.
    """

    work: str
    value: float
    baseline_name: str = ""
    baseline: float = nan
    budget: float | None = None
    unit: str = "s"
    faster: bool = False

    @property
    def ratio(self) -> float:
        return self.baseline / self.value if self.faster else self.value / self.baseline

    @property
    def holds(self) -> bool:
        if self.budget is None:
            return True
        return self.ratio >= self.budget if self.faster else self.ratio <= self.budget


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    # The seconds of each step that the command reported.
    steps: dict[str, float]


def seconds_in_turns(
    work: Callable[[], object], baseline: Callable[[], object], runs: int = 3
) -> tuple[float, float]:
    """The median of each. They take turns, so that a busy spell of the machine slows both."""
    ours, bare = zip(*((seconds(work, 1), seconds(baseline, 1)) for _ in range(runs)), strict=True)
    return median(ours), median(bare)


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def oddsdb(*arguments: object, **environment: str) -> Run:
    """Runs the command in a process of its own, start-up included, away from any oddsdb.toml."""
    with tempfile.TemporaryDirectory() as empty:
        started = time.perf_counter()
        finished = subprocess.run(
            [sys.executable, "-S", "-c", _PRINTS_PEAK, sys.executable, "-m", "oddsdb", *map(str, arguments)],
            capture_output=True,
            text=True,
            cwd=empty,
            env=os.environ | environment,
        )
        elapsed = time.perf_counter() - started
    if finished.returncode:
        raise RuntimeError(finished.stderr)
    steps = re.findall(r"^  (\w+) +([\d.]+) s$", finished.stderr, re.MULTILINE)
    peak_mb = int(finished.stdout) / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(elapsed, peak_mb, {name: float(took) for name, took in steps})


def fresh_build(database: Path, *arguments: object, repeats: int = REPEATS, **environment: str) -> Run:
    runs = []
    for _ in range(repeats):
        database.unlink(missing_ok=True)
        runs.append(oddsdb("build", *arguments, "--db", database, **environment))
    return Run(median(run.seconds for run in runs), max(run.peak_mb for run in runs), runs[-1].steps)


def floor(database: Path) -> float:
    """The time that DuckDB needs to copy a finished database into a new file."""
    copy = database.with_name("floor.duckdb")

    def copy_once() -> None:
        with duckdb.connect() as connection:
            connection.execute(f"""
                set enable_progress_bar = false;
                attach {literal(database)} as source (read_only);
                attach {literal(copy)} as target;
                copy from database source to target""")
        copy.unlink()

    return seconds(copy_once)


class Bench:
    """A scratch folder and a full build in it, made on first use."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def database(self) -> Path:
        path = self.folder / "odds.duckdb"
        if not path.exists():
            oddsdb("build", "--db", path)
        return path

    @cached_property
    def full_floor(self) -> float:
        return floor(self.database)
