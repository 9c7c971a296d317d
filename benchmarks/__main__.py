"""Prints the table of docs/performance.md. Arguments choose groups; exit 1 means a budget is missed."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.bench import Bench, Measurement

GROUPS = (
    "simulation",
    "audit",
    "monitor",
    "lookup_table",
    "builds",
    "three_way",
    "queries",
    "deliveries",
    "publish",
    "diff",
    "risk",
    "sessions",
    "bonus",
    "every_target",
    "matchups",
    "omaha",
    "icm",
    "hold",
    "slots",
    "blackjack",
    "audit_power",
)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _row(m: Measurement) -> str:
    value, against, ratio, budget = f"{_figure(m.value)} {m.unit}".strip(), "", "", ""
    if m.baseline_name:
        against = f"{m.baseline_name}, {_figure(m.baseline)} {m.unit}".strip()
        ratio = _figure(m.ratio) + "× faster" * m.faster
    if m.budget is not None:
        budget = f"{'≥' if m.faster else '≤'} {m.budget:,g}{'' if m.holds else ' **missed**'}"
    return f"| {m.work} | {value} | {against} | {ratio} | {budget} |"


def main(groups: list[str]) -> int:
    if strangers := set(groups) - set(GROUPS):
        sys.exit(f"Unknown group {min(strangers)}. Choose from: {', '.join(GROUPS)}.")
    missed = 0
    print("| Work | Measured | Against | Ratio | Budget |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for group in groups or GROUPS:
            for m in import_module(f"benchmarks.{group}").measure(bench):
                missed += not m.holds
                print(_row(m), flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
