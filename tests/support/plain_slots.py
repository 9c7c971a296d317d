"""Slots judged one window at a time, and small random ones to judge."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, permutations, product, takewhile
from math import prod

from oddsdb.slots.distribution.combinations import count_spin
from oddsdb.slots.expectation import HitCounter
from oddsdb.slots.rules import FreeSpins, Pay, Reel, Slot, Wild


def prize(table, count):
    return next((table[needed] for needed in range(count, 0, -1) if needed in table), 0)


def stands_for(slot, symbol, pay):
    return symbol in pay.symbols or (symbol in slot.wilds and slot.wilds[symbol].replaces & pay.symbols)


def run_win(slot, pay, run):
    """What these symbols, from the first reel on, win as `pay`; None if one of them does not match."""
    wilds = [symbol for symbol in run if symbol not in pay.symbols]
    if not all(stands_for(slot, wild, pay) for wild in wilds):
        return None
    if len(wilds) == len(run):
        return prize(pay.prizes, len(run)) * slot.wilds_pay_as_symbols
    boosts = [slot.wilds[w].multiplier for w in wilds if slot.wilds[w].multiplier > 1]
    together = {"multiply": prod, "add": sum, "once": max}[slot.stacking]
    return prize(pay.prizes, len(run)) * (together(boosts) if boosts else 1)


def in_window(slot, symbols, window):
    def counts(symbol):
        return symbol in symbols or (symbol in slot.wilds and bool(slot.wilds[symbol].counts_as & symbols))

    return sum(counts(symbol) for column in window for symbol in column)


def two_directions(slot, left, right, is_across):
    return max(left, right) if is_across or slot.both_ways == "best" else left + right


def line_win(slot, symbols):
    def best_run(symbols):
        wins = [0]
        for pay in slot.pays:
            runs = [run_win(slot, pay, symbols[: n + 1]) for n in range(len(symbols))]
            runs = [won for won in runs if won is not None]
            # Where a 0 is stated, a run is paid for its whole length, and not for a part of it.
            wins += runs[-1:] if 0 in pay.prizes.values() else runs
        return max(wins)

    anywhere = [prize(pay.prizes, sum(s in pay.symbols for s in symbols)) for pay in slot.pays_anywhere]
    left = max([best_run(symbols), *anywhere])
    if not slot.both_ways:
        return left
    is_across = any(run_win(slot, pay, symbols) is not None for pay in slot.pays)
    return two_directions(slot, left, best_run(symbols[::-1]), is_across)


def ways_win(slot, pay, window):
    def every_way(columns):
        reached = list(takewhile(bool, columns))
        return sum(run_win(slot, pay, way) for way in product(*reached))

    matching = [[symbol for symbol in column if stands_for(slot, symbol, pay)] for column in window]
    left = every_way(matching)
    return two_directions(slot, left, every_way(matching[::-1]), all(matching)) if slot.both_ways else left


def screen_multiplier(slot, window):
    screen, found = slot.full_screen, [1]
    for symbol in screen.symbols if screen else ():
        wilds = [name for name, wild in slot.wilds.items() if screen.wilds_count and symbol in wild.replaces]
        for first, end in combinations(range(len(window) + 1), 2):
            is_full = {seen for column in window[first:end] for seen in column} <= {symbol, *wilds}
            if is_full and not (first and screen.from_left):
                found.append(prize(screen.multipliers, end - first))
    return max(found)


def window_win(slot, window, on_line):
    """Without bonuses. `on_line` is `line_win` for this slot."""
    scattered = sum(prize(pay.prizes, in_window(slot, pay.symbols, window)) for pay in slot.scatters)
    for name in (name for name, wild in slot.wilds.items() if wild.expands):
        window = [[name] * slot.rows if name in column else column for column in window]
    won = sum(on_line(along(line, window)) for line in slot.lines)
    won += sum(ways_win(slot, pay, window) for pay in slot.pays if not slot.lines)
    return (won * screen_multiplier(slot, window) + scattered) * slot.multiplier


def along(line, window):
    return tuple(column[row] for column, row in zip(window, line, strict=True))


def bonus_prizes(bonus, plays):
    """Every equally likely course of a bonus, as what it pays."""
    items = [*Counter(bonus.prizes).elements(), *[None] * bonus.stoppers]
    courses = permutations(items, plays) if bonus.is_picked else product(items, repeat=plays)
    return Counter(sum(takewhile(lambda item: item is not None, course)) for course in courses)


def bonuses_played(slot, window):
    """The place of each, and its draws or picks."""
    for place, bonus in enumerate(slot.bonuses):
        runs = [len([*takewhile(bonus.symbols.__contains__, along(line, window))]) for line in slot.lines]
        for count in runs if bonus.on_line else [in_window(slot, bonus.symbols, window)]:
            if plays := prize(bonus.plays, count):
                yield place, plays


def judged_windows(slot):
    """Weights by the win without bonuses, the free spins won and the bonuses played."""
    judged, above, feature = Counter(), (slot.rows - 1) // 2, slot.free_spins
    on_line = cache(partial(line_win, slot))
    for stops in product(*(range(len(reel.symbols)) for reel in slot.reels)):
        placed = list(zip(slot.reels, stops, strict=True))
        window = [
            (reel.symbols * 3)[len(reel.symbols) + stop - above :][: slot.rows] for reel, stop in placed
        ]
        spins = prize(feature.spins, in_window(slot, slot.members(feature.symbol), window)) if feature else 0
        result = window_win(slot, window, on_line), spins, tuple(bonuses_played(slot, window))
        judged[result] += prod(reel.weights[stop] for reel, stop in placed)
    return judged


def spin_results(slot):
    """Chances by the total bets and the free spins won."""

    @cache
    def paid_by(played):
        if not played:
            return {0: 1}
        (place, plays), paid = played[0], Counter()
        prizes = prizes_of(place, plays)
        for (won, chance), (more, count) in product(paid_by(played[1:]).items(), prizes.items()):
            paid[won + more] += chance * Fraction(count, prizes.total())
        return paid

    prizes_of = cache(lambda place, plays: bonus_prizes(slot.bonuses[place], plays))
    results, cycle = Counter(), prod(sum(reel.weights) for reel in slot.reels)
    for (won, spins, played), weight in judged_windows(slot).items():
        for more, chance in paid_by(played).items():
            results[won + more, spins] += chance * Fraction(weight, cycle)
    return results


def free_spin_results(slot):
    feature = slot.free_spins
    own = {key: getattr(feature, key) for key in ("reels", "pays", "scatters", "wilds")}
    retrigger = FreeSpins(feature.retrigger_symbol or feature.symbol, feature.retriggers, {}, 1)
    changed = {key: value for key, value in own.items() if value is not None}
    return spin_results(replace(slot, **changed, free_spins=retrigger, multiplier=feature.multiplier))


def played_out(slot, bought=0):
    """The payouts of a round in total bets, by following the free spins one at a time. Pays are in quarters."""
    most, owing, ended = slot.free_spins.max_spins, Counter(), Counter()
    for (won, spins), chance in ({(0, bought): 1} if bought else spin_results(slot)).items():
        owing[int(won * 4), spins] += float(chance)
    free = [(int(won * 4), spins, float(share)) for (won, spins), share in free_spin_results(slot).items()]
    cap, played = int(4 * (slot.max_win or 10**9)), 0
    while owing:
        before, owing = owing, Counter()
        for (quarters, spins), chance in before.items():
            if not spins or played == most or quarters >= cap:
                ended[min(quarters, cap) / 4] += chance
            elif chance > 1e-22:
                for more, awarded, share in free:
                    owing[quarters + more, spins - 1 + awarded] += chance * share
        played += 1
    return ended


def payouts(game, bet=0):
    return {outcome.net_units + 1: outcome.probability for outcome in game.bets[bet].outcomes}


def figures(chances):
    """The total chance, mean, variance, and chances of a hit and of a win."""
    mean = sum(x * p for x, p in chances.items())
    variance = sum((x - mean) ** 2 * p for x, p in chances.items())
    hit, win = (sum(p for x, p in chances.items() if x > level) for level in (0, 1))
    return [float(value) for value in (sum(chances.values()), mean, variance, hit, win)]


def table(game, title):
    return next(detail.rows for detail in game.details if detail.title.startswith(title))


def counted(slot):
    """What `spin_results` gives, from the product."""
    spin = count_spin(HitCounter(slot))
    total = spin.total
    return {
        (Fraction(steps, slot.stake), n): Fraction(count, total) for (steps, n), count in spin.results.items()
    }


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
