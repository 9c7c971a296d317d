"""`oddsdb diff` of two full builds, against the full floor."""

import shutil
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.bench import Bench, Measurement, oddsdb, seconds

CHANGES = {
    "one payout changed": ("roulette", "--set", "roulette.payouts.straight_up=34 to 1"),
    "a cap that moves a million bets": ("house", "--set", "house.max_profit=5000"),
    "a million bets removed and a million added": ("limbo", "--rtp", "0.97"),
}


def measure(bench: Bench) -> Iterator[Measurement]:
    new, full_floor = bench.folder / "changed.duckdb", bench.full_floor

    def compare() -> None:
        command = [sys.executable, "-m", "oddsdb", "diff", str(bench.database), str(new), "--format", "csv"]
        finished = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if "Differences:" not in finished.stderr:
            raise RuntimeError(finished.stderr)

    for change, arguments in CHANGES.items():
        shutil.copy(bench.database, new)
        oddsdb("build", *arguments, "--db", new)
        yield Measurement(f"`diff` as CSV, {change}", seconds(compare), "full floor", full_floor, 1)
    new.unlink()
