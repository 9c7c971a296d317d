"""The full distribution of the five-reel example against plain Python, which is timed on a sample of its windows."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import sqrt
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.bench import Bench, Measurement, oddsdb, seconds_in_turns
from oddsdb.runtime.paths import ASSETS
from oddsdb.slots import slot_game
from oddsdb.slots.file.reader import read_slot
from oddsdb.slots.rules import Slot, cycle, reached

EXAMPLE = ASSETS / "data" / "examples" / "slot_five_reels.toml"
SAMPLE = 50_000
TURNS = 15
# Than plain Python. Any one mechanic may take three times as long as this allows.
TIMES_FASTER = 90_000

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


def _plain(slot: Slot) -> Callable[[Sequence[int]], int]:
    """The steps that a window wins, for a game with one wild and one scatter. It leaves a line at its first miss."""
    (wild,), (scatter,) = slot.wilds, slot.scatters
    prizes = {
        pay.name: [int(pay.prizes.get(reached(pay.prizes, n), 0) * slot.stake) for n in range(16)]
        for pay in (*slot.pays, scatter)
    }
    columns = [[reel.column(stop, slot.rows) for stop in range(len(reel.symbols))] for reel in slot.reels]

    def win(stops: Sequence[int]) -> int:
        window = [column[stop] for column, stop in zip(columns, stops, strict=True)]
        won = prizes[scatter.name][sum(column.count(scatter.name) for column in window)]
        for line in slot.lines:
            symbol, wilds, run = wild, 0, 0
            for reel, row in enumerate(line):
                seen = window[reel][row]
                if seen == scatter.name or (seen not in (wild, symbol) and symbol != wild):
                    break
                symbol = seen if symbol == wild else symbol
                wilds += symbol == wild
                run += 1
            won += max(prizes[wild][wilds], prizes[symbol][run])
        return won

    return win


def _mechanics(folder: Path) -> Iterator[tuple[str, Slot]]:
    text, path = EXAMPLE.read_text("utf-8"), folder / "mechanic.toml"
    variants = {name: f"{keys}\n{text}" for name, keys in MECHANICS.items()}
    variants |= {name: text.replace('"all"', rule) for name, rule in WILDS.items()}
    for name, variant in variants.items():
        path.write_text(variant, "utf-8")
        yield name, read_slot(path)


def measure(bench: Bench) -> Iterator[Measurement]:
    slot, draw = read_slot(EXAMPLE), random.Random(0)
    sample = [[draw.randrange(len(reel.symbols)) for reel in slot.reels] for _ in range(SAMPLE)]
    win, exact = _plain(slot), 1 - slot_game(slot, "example").bets[0].house_edge
    payouts = [win(stops) / slot.stake for stops in sample]
    if abs(fmean(payouts) - exact) > 4 * stdev(payouts) / sqrt(SAMPLE):
        raise AssertionError("The plain version plays another game.")
    baseline = f"plain Python, scaled from {SAMPLE:,} windows"

    def counted(name: str, game: Slot, budget: int) -> Measurement:
        took, sampled = seconds_in_turns(
            lambda: slot_game(game, "example"), lambda: Counter(map(win, sample)), TURNS
        )
        return Measurement(name, took, baseline, sampled * cycle(slot.reels) / SAMPLE, budget, faster=True)

    plain = counted("Slot of 312 million windows, counted", slot, TIMES_FASTER)
    yield plain
    for mechanic, game in _mechanics(bench.folder):
        yield replace(counted(f"With {mechanic}", game, TIMES_FASTER // 3), baseline_name="the same")
    first = oddsdb("price", EXAMPLE, NUMBA_CACHE_DIR=str(bench.folder / "slot_kernels"))
    yield replace(plain, work="`price` of that slot, compiling included", value=first.seconds, budget=100)
    yield Measurement("Its peak memory", first.peak_mb, "the limit", 2000, 1, "MB")
