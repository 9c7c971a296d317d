"""Slots judged one window at a time, and small random ones to judge."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

from oddsdb.games.own_games.slots.rules import FreeSpins, Pay, Reel, Slot, Wild


def prize(table, count):
    return max((value for needed, value in table.items() if needed <= count), default=0)


def run_win(slot, pay, run):
    """What these symbols, from the first reel on, win as `pay`; None if one of them does not match."""
    wilds = [symbol for symbol in run if symbol not in pay.symbols]
    if not all(w in slot.wilds and slot.wilds[w].replaces & pay.symbols for w in wilds):
        return None
    boosts = [slot.wilds[w].multiplier for w in wilds if slot.wilds[w].multiplier > 1]
    together = {"multiply": prod, "add": sum, "once": max}[slot.stacking]
    times = together(boosts) if boosts and len(wilds) < len(run) else 1
    return prize(pay.prizes, len(run)) * times


def window_win(slot, window):
    everything = [symbol for column in window for symbol in column]
    won = sum(prize(pay.prizes, sum(s in pay.symbols for s in everything)) for pay in slot.scatters)
    for name in (name for name, wild in slot.wilds.items() if wild.expands):
        window = [[name] * slot.rows if name in column else column for column in window]
    for line in slot.lines:
        symbols = [column[row] for column, row in zip(window, line, strict=True)]
        wins = [run_win(slot, pay, symbols[: n + 1]) or 0 for pay in slot.pays for n in range(len(symbols))]
        wins += [prize(pay.prizes, sum(s in pay.symbols for s in symbols)) for pay in slot.pays_anywhere]
        won += max(wins)
    for pay in () if slot.lines else slot.pays:
        for length in range(len(window), 0, -1):
            ways = [run_win(slot, pay, path) for path in product(*window[:length])]
            if ways := [way for way in ways if way is not None]:
                won += sum(ways)
                break
    return won


def spin_results(slot, reels, awards):
    """Combinations by the total bets and the free spins won."""
    results, above = Counter(), (slot.rows - 1) // 2
    for stops in product(*(range(len(reel.symbols)) for reel in reels)):
        placed = list(zip(reels, stops, strict=True))
        window = [
            (reel.symbols * 3)[len(reel.symbols) + stop - above :][: slot.rows] for reel, stop in placed
        ]
        triggers = sum(column.count(slot.free_spins.symbol) for column in window) if awards else 0
        weight = prod(reel.weights[stop] for reel, stop in placed)
        results[window_win(slot, window), prize(awards, triggers)] += weight
    return results


def random_slot(seed, ways=False, free_spins=False):
    draw = random.Random(seed)
    width, rows = draw.randint(3, 4), draw.randint(1, 2 if ways else 3)

    def reels():
        strips = [
            [*draw.choices("aabbc" if ways and not n else "aabbcwv", k=draw.randint(2, 3)), "s"]
            for n in range(width)
        ]
        return tuple(Reel(tuple(strip), tuple(draw.choices([1, 2, 5], k=len(strip)))) for strip in strips)

    def pay(name, symbols=None, most=width):
        counts = sorted(draw.sample(range(1, most + 1), 2))
        values = sorted(Fraction(draw.randint(1, 12), 4) for _ in counts)
        return Pay(name, frozenset(symbols or name), dict(zip(counts, values, strict=True)))

    lines = list(product(range(rows), repeat=width))
    retriggers = {width: 1} if rows == 1 or seed % 2 else {}
    return Slot(
        name="Random",
        rows=rows,
        reels=reels(),
        lines=() if ways else tuple(draw.sample(lines, min(len(lines), draw.randint(1, 5)))),
        pays=(pay("a"), pay("b"), *([pay("c")] if ways else [pay("w"), pay("any", "ab")])),
        pays_anywhere=() if ways or seed % 2 else (pay("c"),),
        scatters=(pay("s", most=width + 1),),
        wilds={"w": Wild(frozenset("abc")), "v": Wild(frozenset("a"), draw.randint(1, 3))},
        free_spins=FreeSpins("s", {2: 2, 3: 3}, retriggers, draw.randint(1, 3), reels())
        if free_spins
        else None,
    )
