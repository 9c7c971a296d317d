"""The budgets of the build."""

import subprocess
import sys
from collections.abc import Iterator
from statistics import median

from benchmarks.measuring import REPEATS, Bench, Measurement, floor, fresh_build, oddsdb
from oddsdb.warehouse.registry import all_stages

CORE = ("hilo", "limbo", "poker")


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

    database = bench.database
    full, full_floor = fresh_build(database), floor(database)
    yield Measurement(
        f"Full build ({database.stat().st_size / 1e6:.0f} MB)", full.seconds, "full floor", full_floor, 15
    )
    cold = fresh_build(core, repeats=1, NUMBA_CACHE_DIR=str(bench.folder / "cold"))
    yield Measurement("First build, kernels not yet compiled", cold.seconds, "full floor", full_floor, 30)
    for stage in sorted(all_stages().keys() - set(CORE)):
        took = median(oddsdb("build", stage, "--force", "--db", database).seconds for _ in range(REPEATS))
        yield Measurement(f"`build {stage} --force`", took, "full floor", full_floor, 3)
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
