"""Plays rounds of a slot, free spins included. It reads the rules afresh, so that simulating checks the count."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from oddsdb.core.arrays import Array, Doubles, Flags, Ints, Random
from oddsdb.core.game import Player
from oddsdb.slots.expectation import SlotCounter, SlotWager, wagers_of
from oddsdb.slots.rules import SPIN, Bonus, FullScreen, Pay, Slot, reached

# For each reel, an entry for each spin, or for each line of each spin.
ByReel = list[Array]
# Among the prizes of a pick game.
_STOPPER = -1
# Spins drawn at once.
_BATCH = 2**15
_ENDLESS = 2**62


class _Spinner:
    """Spins one set of reels. Symbols are numbers here, and a reel's table has a row for each stop."""

    def __init__(self, slot: Slot) -> None:
        self._slot = slot
        self._names = sorted({symbol for reel in slot.reels for symbol in reel.symbols})
        self._limits = [np.cumsum(reel.weights) for reel in slot.reels]
        columns = [[reel.column(stop, slot.rows) for stop in range(len(reel.symbols))] for reel in slot.reels]
        self._shown = [np.searchsorted(self._names, each) for each in columns]
        self._expanded = [np.searchsorted(self._names, [*map(slot.expanded, each)]) for each in columns]

    def _by_count(self, prizes: Mapping[int, Fraction] | Mapping[int, int], times: int = 1) -> Ints:
        whole = {0: 0} | {count: int(prize * times) for count, prize in prizes.items()}
        return np.array([whole[reached(whole, n)] for n in range(len(self._shown) * self._slot.rows + 1)])

    def _prizes(self, pay: Pay) -> Ints:
        return self._by_count(pay.prizes, self._slot.stake)

    def _among(self, symbols: frozenset[str]) -> Ints:
        return np.array([name in symbols for name in self._names], np.int64)

    def _worth(self, pay: Pay) -> Ints:
        return np.array([self._slot.worth(name, pay) for name in self._names])

    def _in_window(self, symbols: frozenset[str], stops: ByReel) -> Ints:
        among = self._among(self._slot.with_stand_ins(symbols))
        counts: Ints = np.sum(
            [among[shown].sum(axis=1)[at] for shown, at in zip(self._shown, stops, strict=True)], axis=0
        )
        return counts

    def _on_lines(self, tables: ByReel, stops: ByReel) -> ByReel:
        """The symbol under every line of every spin."""
        by_reel = zip(tables, np.array(self._slot.lines).T, stops, strict=True)
        return [shown[:, rows].astype(np.uint8)[at].ravel() for shown, rows, at in by_reel]

    def _stacked(self, times: Ints, worths: Ints) -> Ints:
        together = {"multiply": np.multiply, "add": np.add, "once": np.maximum}[self._slot.stacking]
        return np.where(np.minimum(times, worths) > 1, together(times, worths), times * worths)

    def _with_both_ways(self, left: Ints, right: Ints, is_across: Flags) -> Ints:
        """A run across all reels is paid once."""
        return np.where(is_across | (self._slot.both_ways == "best"), np.maximum(left, right), left + right)

    def _ways_run(self, pay: Pay, tables: ByReel, stops: ByReel) -> tuple[Ints, Flags]:
        """The wins from the first of these reels on, and whether the run reaches the last."""
        prizes, worth = self._prizes(pay), self._worth(pay)
        # By multiplier, the ways of each spin.
        ways, won = {1: np.ones_like(stops[0])}, np.zeros_like(stops[0])
        for length, (shown, at) in enumerate(zip(tables, stops, strict=True), 1):
            longer: dict[int, Ints] = {}
            for each in set(worth.tolist()) - {0}:
                matches = (worth[shown] == each).sum(axis=1)[at]
                for times, count in ways.items():
                    stacked = self._slot.stacked(times, each)
                    longer[stacked] = longer.get(stacked, 0) + count * matches
            ways = longer
            paid = sum((times * count for times, count in ways.items()), np.zeros_like(won))
            won = np.where(paid, paid * prizes[length], won)
        return won, paid > 0

    def _ways(self, pay: Pay, stops: ByReel) -> Ints:
        left, is_across = self._ways_run(pay, self._expanded, stops)
        if not self._slot.both_ways:
            return left
        right, _ = self._ways_run(pay, self._expanded[::-1], stops[::-1])
        return self._with_both_ways(left, right, is_across)

    def _line_runs(self, symbols: ByReel) -> tuple[Ints, Flags]:
        """The best run from the first of these reels on, and whether some run reaches the last."""
        best, is_across = np.zeros(len(symbols[0]), np.int64), np.zeros(len(symbols[0]), bool)
        for pay in self._slot.pays:
            prizes, worth, among = self._prizes(pay), self._worth(pay), self._among(pay.symbols)
            alive = np.flatnonzero((worth > 0)[symbols[0]])
            times, natural, won = np.ones_like(alive), np.zeros_like(alive), np.zeros_like(best)
            for length, on_reel in enumerate(symbols, 1):
                seen = on_reel[alive]
                kept = np.flatnonzero(worth[seen])
                alive, seen = alive[kept], seen[kept]
                times, natural = self._stacked(times[kept], worth[seen]), natural[kept] | among[seen]
                if prizes[: length + 1].any():
                    wilds_alone = prizes[length] if self._slot.wilds_pay_as_symbols else 0
                    won[alive] = np.where(natural, prizes[length] * times, wilds_alone)
            best, is_across[alive] = np.maximum(best, won), True
        return best, is_across

    def _lines(self, stops: ByReel) -> Ints:
        slot, symbols = self._slot, self._on_lines(self._expanded, stops)
        best, is_across = self._line_runs(symbols)
        for pay in slot.pays_anywhere:
            counts = sum(self._among(pay.symbols)[each] for each in symbols)
            best = np.maximum(best, self._prizes(pay)[counts])
        if slot.both_ways:
            best = self._with_both_ways(best, self._line_runs(symbols[::-1])[0], is_across)
        won: Ints = best.reshape(-1, len(slot.lines)).sum(axis=1)
        return won

    def _screen_multipliers(self, screen: FullScreen, stops: ByReel) -> Ints:
        widest = np.zeros_like(stops[0])
        for symbol in screen.symbols:
            standing_in = self._slot.wilds.items() if screen.wilds_count else ()
            wilds = {name for name, wild in standing_in if symbol in wild.replaces}
            among, width = self._among(frozenset({symbol, *wilds})), np.zeros_like(widest)
            for reel, (shown, at) in enumerate(zip(self._expanded, stops, strict=True), 1):
                width = (width + 1) * among[shown].min(axis=1)[at]
                widest = np.maximum(widest, np.where(width == reel, width, 0) if screen.from_left else width)
        return np.maximum(self._by_count(screen.multipliers)[widest], 1)

    def _bonus(self, bonus: Bonus, stops: ByReel, random: Random) -> Ints:
        if bonus.on_line:
            among = self._among(bonus.symbols)
            matches = [among[each] for each in self._on_lines(self._shown, stops)]
            counts = np.cumprod(matches, axis=0).sum(axis=0)
        else:
            counts = self._in_window(bonus.symbols, stops)
        plays = self._by_count(bonus.plays)[counts]
        # With a trigger on lines there is an entry for each line of each spin.
        playing, won = np.flatnonzero(plays), np.zeros_like(stops[0])
        spins = playing // len(self._slot.lines) if bonus.on_line else playing
        np.add.at(won, spins, self._play_bonus(bonus, plays[playing], random))
        return won

    def _play_bonus(self, bonus: Bonus, plays: Ints, random: Random) -> Ints:
        """The steps won in each bonus, given its draws or picks."""
        most = max(bonus.plays.values())
        prizes = Counter({self._slot.steps(prize): weight for prize, weight in bonus.prizes.items()})
        if bonus.is_picked:
            items = np.tile([*prizes.elements(), *[_STOPPER] * bonus.stoppers], (len(plays), 1))
            drawn = random.permuted(items, axis=1)[:, :most]
            drawn[np.logical_or.accumulate(drawn == _STOPPER, axis=1)] = 0
        else:
            chances = [weight / prizes.total() for weight in prizes.values()]
            drawn = random.choice(list(prizes), (len(plays), most), p=chances)
        won: Ints = drawn.sum(axis=1, where=np.arange(most) < plays[:, None])
        return won

    def spin(self, random: Random, spins: int) -> tuple[Ints, Ints]:
        """The steps and the free spins that each spin wins."""
        slot, nothing = self._slot, np.zeros(spins, np.int64)
        stops = [
            np.searchsorted(ends, random.integers(ends[-1], size=spins), "right") for ends in self._limits
        ]
        won = (
            self._lines(stops) if slot.lines else sum((self._ways(pay, stops) for pay in slot.pays), nothing)
        )
        if slot.full_screen:
            won = won * self._screen_multipliers(slot.full_screen, stops)
        won = sum((self._prizes(pay)[self._in_window(pay.symbols, stops)] for pay in slot.scatters), won)
        won = sum((self._bonus(bonus, stops, random) for bonus in slot.bonuses), won * slot.multiplier)
        if not (feature := slot.free_spins):
            return won, nothing
        return won, self._by_count(feature.spins)[self._in_window(slot.members(feature.symbol), stops)]


def round_player(slot: Slot, wager: SlotWager) -> Player:
    """It gives the steps won before `max_win`. They are floats, exact up to 2**53, since a round has no last spin."""
    paid, free, feature = _Spinner(slot), _Spinner(slot.games[-1]), slot.free_spins
    max_spins = feature.max_spins if feature and feature.max_spins else _ENDLESS

    def play_batch(random: Random, rounds: int) -> Doubles:
        won, played = np.zeros(rounds), np.zeros(rounds, np.int64)
        awarded = np.full(rounds, wager.bought_spins)
        if not wager.bought_spins:
            won[:], awarded[:] = paid.spin(random, rounds)
        while (owed := np.minimum(awarded, max_spins) - played).any():
            waiting = np.flatnonzero(owed)
            owners = np.repeat(waiting, np.minimum(owed[waiting], _BATCH // len(waiting)))
            steps, more = free.spin(random, len(owners))
            won += np.bincount(owners, steps, rounds)
            np.add.at(awarded, owners, more)
            np.add.at(played, owners, 1)
        return won

    def play(random: Random, rounds: int) -> Doubles:
        batches = [play_batch(random, min(_BATCH, rounds - start)) for start in range(0, rounds, _BATCH)]
        return np.concatenate([np.empty(0), *batches])

    return play


def slot_player(slot: Slot, name: str = SPIN) -> Player:
    """Spins the reels, and plays out every free spin that a round wins. Refuses free spins that never end."""
    wagers = wagers_of(slot, SlotCounter(slot).expectation(slot))
    wager = next((each for each in wagers if each.name == name), wagers[0])
    play, stake = round_player(slot, wager), slot.steps(wager.price)
    return lambda random, rounds: (np.minimum(play(random, rounds), slot.cap or np.inf) - stake) / stake
