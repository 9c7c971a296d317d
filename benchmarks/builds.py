"""The budgets of the build."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.bench import REPEATS, Bench, Measurement, Run, floor, fresh_build, oddsdb
from oddsdb import stages

CORE = ("hilo", "limbo", "poker")
# The number of stages that get a row of their own.
SHOWN = 3


def _single_stages(database: Path, full: Run, full_floor: float) -> Iterator[Measurement]:
    """Those that took longest in the full build stand for the rest."""
    others = set(stages(database)["stage"]).intersection(full.steps).difference(CORE)
    for stage in sorted(others, key=full.steps.__getitem__, reverse=True)[:SHOWN]:
        took = median(oddsdb("build", stage, "--force", "--db", database).seconds for _ in range(REPEATS))
        yield Measurement(f"`build {stage} --force`", took, "full floor", full_floor, 5)

    # The last payout is the default, which leaves the file as the other benchmarks expect it.
    config, times = database.with_name("payout.toml"), []
    for odds in range(35 - REPEATS + 1, 36):
        config.write_text(f'[roulette.payouts]\nstraight_up = "{odds} to 1"\n' if odds < 35 else "")
        times.append(oddsdb("build", "roulette", "--config", config, "--db", database).seconds)
    yield Measurement(
        "`build roulette` with a changed payout, risk included", median(times), "full floor", full_floor, 1.5
    )


def measure(bench: Bench) -> Iterator[Measurement]:
    core = bench.folder / "core.duckdb"
    run = fresh_build(core, *CORE)
    yield Measurement(
        f"`build {' '.join(CORE)}` ({core.stat().st_size / 1e6:.0f} MB)",
        run.seconds,
        "its floor",
        floor(core),
        4,
    )

    database = bench.folder / "odds.duckdb"
    full, full_floor = fresh_build(database), bench.full_floor
    yield Measurement(
        f"Full build ({database.stat().st_size / 1e6:.0f} MB)", full.seconds, "full floor", full_floor, 10
    )
    cold = fresh_build(core, repeats=1, NUMBA_CACHE_DIR=str(bench.folder / "cold"))
    yield Measurement("First build, kernels not yet compiled", cold.seconds, "full floor", full_floor, 20)
    yield from _single_stages(database, full, full_floor)
    unchanged = median(oddsdb("build", "--db", database).seconds for _ in range(REPEATS))
    yield Measurement("Build with nothing changed", unchanged, "full build", full.seconds, 0.1)
    yield Measurement("Peak memory of a full build", full.peak_mb, "limit", 2000, 1, "MB")

    config = bench.folder / "tenfold.toml"
    hilo, limbo = [n / 1000 for n in range(940, 1000)], [n / 100 for n in range(90, 100)]
    config.write_text(f"[hilo]\nrtp = {hilo}\n[limbo]\nrtp = {limbo}\n")
    tenfold = fresh_build(core, "--config", config, repeats=1)
    core.unlink()
    yield Measurement("Ten times the settings", tenfold.seconds, "full build", full.seconds, 11)
    yield Measurement("Peak memory at ten times the settings", tenfold.peak_mb, "limit", 4000, 1, "MB")

    trace = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "oddsdb", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in trace.stderr.splitlines()}
    heavy = {"duckdb", "polars", "numba"}
    yield Measurement(
        "`oddsdb --help` imports", len(heavy & imported), "DuckDB, Polars, Numba", len(heavy), 0, ""
    )
