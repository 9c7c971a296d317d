"""Plays a slot on random windows. It reads the rules afresh, so that simulating checks the count."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from oddsdb.core.game import Player
from oddsdb.games.own_games.slots.rules import Pay, Reels, Slot, reached
from oddsdb.games.own_games.slots.spin_bet import check_ending

Longs = NDArray[np.int64]

# Spins drawn at once.
_BATCH = 2**15


class _Machine:
    """One set of reels. Symbols are numbers here, and a reel's table has a row for each stop."""

    def __init__(self, slot: Slot, reels: Reels, awards: Mapping[int, int]) -> None:
        self._slot = slot
        self._names = sorted({symbol for reel in reels for symbol in reel.symbols})
        self._limits = [np.cumsum(reel.weights) for reel in reels]
        self._shown = [
            np.array([[*map(self._names.index, reel.column(n, slot.rows))] for n in range(len(reel.symbols))])
            for reel in reels
        ]
        self._expanded = [
            np.array(
                [
                    [*map(self._names.index, slot.expanded(reel.column(n, slot.rows)))]
                    for n in range(len(reel.symbols))
                ]
            )
            for reel in reels
        ]
        self._awards = self._by_count(awards, 1)

    def _by_count(self, prizes: Mapping[int, Fraction] | Mapping[int, int], times: int) -> Longs:
        whole = {0: 0} | {count: int(prize * times) for count, prize in prizes.items()}
        return np.array([whole[reached(whole, n)] for n in range(len(self._shown) * self._slot.rows + 1)])

    def _among(self, symbols: frozenset[str]) -> Longs:
        return np.array([name in symbols for name in self._names], np.int64)

    def _worth(self, pay: Pay) -> Longs:
        return np.array([self._slot.worth(name, pay) for name in self._names])

    def _in_window(self, symbols: frozenset[str], stops: list[Longs]) -> Longs:
        among = self._among(symbols)
        counts: Longs = np.sum(
            [among[shown].sum(axis=1)[at] for shown, at in zip(self._shown, stops, strict=True)], axis=0
        )
        return counts

    def _stacked(self, times: Longs, worths: Longs) -> Longs:
        together = {"multiply": np.multiply, "add": np.add, "once": np.maximum}[self._slot.stacking]
        return np.where(np.minimum(times, worths) > 1, together(times, worths), times * worths)

    def _ways(self, pay: Pay, stops: list[Longs]) -> Longs:
        prizes, worth = self._by_count(pay.prizes, self._slot.stake), self._worth(pay)
        # By multiplier, the ways of each spin.
        ways, won = {1: np.ones_like(stops[0])}, np.zeros_like(stops[0])
        for length, (shown, at) in enumerate(zip(self._expanded, stops, strict=True), 1):
            longer: dict[int, Longs] = {}
            for each in set(worth.tolist()) - {0}:
                matches = (worth[shown] == each).sum(axis=1)[at]
                for times, count in ways.items():
                    stacked = self._slot.stacked(times, each)
                    longer[stacked] = longer.get(stacked, 0) + count * matches
            ways = longer
            paid = sum((times * count for times, count in ways.items()), np.zeros_like(won))
            won = np.where(paid, paid * prizes[length], won)
        return won

    def _lines(self, stops: list[Longs]) -> Longs:
        slot = self._slot
        # By reel, the symbol under every line of every spin.
        symbols = [
            shown[:, rows].astype(np.uint8)[at].ravel()
            for shown, rows, at in zip(self._expanded, np.array(slot.lines).T, stops, strict=True)
        ]
        best = np.zeros(len(symbols[0]), np.int64)
        for pay in slot.pays:
            prizes, worth, among = (
                self._by_count(pay.prizes, slot.stake),
                self._worth(pay),
                self._among(pay.symbols),
            )
            alive = np.flatnonzero((worth > 0)[symbols[0]])
            times, natural = np.ones_like(alive), np.zeros_like(alive)
            for length, on_reel in enumerate(symbols, 1):
                seen = on_reel[alive]
                kept = np.flatnonzero(worth[seen])
                alive, seen = alive[kept], seen[kept]
                times, natural = self._stacked(times[kept], worth[seen]), natural[kept] | among[seen]
                if prizes[length]:
                    best[alive] = np.maximum(best[alive], prizes[length] * np.where(natural, times, 1))
        for pay in slot.pays_anywhere:
            counts = sum(self._among(pay.symbols)[on_reel] for on_reel in symbols)
            best = np.maximum(best, self._by_count(pay.prizes, slot.stake)[counts])
        won: Longs = best.reshape(-1, len(slot.lines)).sum(axis=1)
        return won

    def spin(self, random: np.random.Generator, spins: int) -> tuple[Longs, Longs]:
        """The steps and the free spins that each spin wins."""
        slot = self._slot
        stops = [
            np.searchsorted(ends, random.integers(ends[-1], size=spins), "right") for ends in self._limits
        ]
        won = self._lines(stops) if slot.lines else np.zeros(spins, np.int64)
        for pay in () if slot.lines else slot.pays:
            won += self._ways(pay, stops)
        for pay in slot.scatters:
            won += self._by_count(pay.prizes, slot.stake)[self._in_window(pay.symbols, stops)]
        trigger = frozenset([slot.free_spins.symbol] if slot.free_spins else [])
        return won, self._awards[self._in_window(trigger, stops)]


def player(slot: Slot) -> Player:
    check_ending(slot)
    feature = slot.free_spins
    paid = _Machine(slot, slot.reels, feature.spins if feature else {})
    free = _Machine(slot, feature.reels, feature.retriggers) if feature else paid

    def play_batch(random: np.random.Generator, rounds: int) -> NDArray[np.float64]:
        steps, owed = paid.spin(random, rounds)
        won = steps.astype(np.float64)
        while feature and len(waiting := np.flatnonzero(owed)):
            owners = np.repeat(waiting, np.minimum(owed[waiting], _BATCH // len(waiting)))
            steps, awarded = free.spin(random, len(owners))
            np.add.at(won, owners, steps * float(feature.multiplier))
            np.add.at(owed, owners, awarded - 1)
        return (won - slot.stake) / slot.stake

    def play(random: np.random.Generator, rounds: int) -> NDArray[np.float64]:
        batches = [play_batch(random, min(_BATCH, rounds - start)) for start in range(0, rounds, _BATCH)]
        return np.concatenate([np.empty(0), *batches])

    return play
