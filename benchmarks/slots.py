"""The full distribution of the five-reel example, as it is and with each further mechanic."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, Measurement, oddsdb, seconds
from oddsdb.runtime.paths import ASSETS
from oddsdb.slots.bets import slot_game
from oddsdb.slots.file.reader import read_slot
from oddsdb.slots.rules import Slot

EXAMPLE = ASSETS / "data" / "examples" / "slot_five_reels.toml"

_BONUS = 'bonuses.extra = {{ symbol = "comet", count = 3, {}, prizes = "1:9 2:6 5:3 10:2 20 50" }}'
_FREE_SPINS = 'free_spins = {{ symbol = "comet", spins = {{ 3 = 10 }}, retrigger = true, {} }}'
# Keys that go before the example's own, and rules in place of those of its wild.
MECHANICS = {
    "both ways": "both_ways = true",
    "the better of both ways": 'both_ways = "best"',
    "a full screen": "full_screen = 2",
    "max_win": "max_win = 200",
    "a wheel on lines": _BONUS.format('on = "line"'),
    "picks": _BONUS.format("picks = 3"),
    "free spins capped at 50": _FREE_SPINS.format("max_spins = 50"),
    "free spins capped at 250": _FREE_SPINS.format("max_spins = 250"),
    "bought free spins": _FREE_SPINS.format("buy = 10"),
    "free spins with their own pays": _FREE_SPINS.format("pays.sun = { 3 = 100 }"),
}
WILDS = {
    "wilds that add": '{ multiplier = 2, stacking = "add" }',
    "expanding wilds": "{ expands = true }",
    "wilds as scatters": '{ counts_as = "comet" }',
}


def _mechanics(folder: Path) -> Iterator[tuple[str, Slot]]:
    text, path = EXAMPLE.read_text("utf-8"), folder / "mechanic.toml"
    variants = {name: f"{keys}\n{text}" for name, keys in MECHANICS.items()}
    variants |= {name: text.replace('"all"', rule) for name, rule in WILDS.items()}
    for name, variant in variants.items():
        path.write_text(variant, "utf-8")
        yield name, read_slot(path)


def measure(bench: Bench) -> Iterator[Measurement]:
    def counted(work: str, slot: Slot) -> Measurement:
        return Measurement(work, seconds(lambda: slot_game(slot, "example"), 9))

    yield counted("Slot of 312 million windows, counted", read_slot(EXAMPLE))
    mechanics = [
        counted(f"With its slowest mechanic, {name}", slot) for name, slot in _mechanics(bench.folder)
    ]
    yield max(mechanics, key=lambda measured: measured.value)
    first = oddsdb("price", EXAMPLE, NUMBA_CACHE_DIR=str(bench.folder / "slot_kernels"))
    yield Measurement("`price` of that slot, compiling included", first.seconds)
    yield Measurement("Its peak memory", first.peak_mb, "the limit", 2000, 1, "MB")
