"""What wheels, pick games and jackpots pay, counted in whole weights."""

from collections import Counter
from collections.abc import Mapping
from math import factorial, gcd

from oddsdb.slots.limits import MAX_BONUS_WORK, OutOfReachError
from oddsdb.slots.rules import Bonus

# By the steps won.
Weights = Mapping[int, int]


class PrizeAdder:
    """Adds up independent prizes, until that has taken too much work."""

    def __init__(self, stake: int) -> None:
        self._stake, self._work = stake, 0

    def added(self, first: Weights, second: Weights) -> Counter[int]:
        """The sum of one draw from each."""
        self._work += len(first) * len(second)
        if self._work > MAX_BONUS_WORK:
            raise OutOfReachError("its bonuses add up to too many different wins")
        total: dict[int, int] = {}
        for steps, weight in first.items():
            for more, times in second.items():
                total[steps + more] = total.get(steps + more, 0) + weight * times
        return Counter(total)

    def prize(self, bonus: Bonus, plays: int) -> Weights:
        """Of one whole bonus."""
        listed = {int(prize * self._stake): weight for prize, weight in bonus.prizes.items()}
        total = Counter({0: 1})
        if bonus.is_picked:
            total = self._picked(listed, bonus.stoppers, plays)
        else:
            for _ in range(plays):
                total = self.added(total, listed)
        common = gcd(*total.values())
        return {steps: weight // common for steps, weight in total.items() if weight}

    def _picked(self, copies: Weights, stoppers: int, picks: int) -> Counter[int]:
        """Weights count the orders of all items, of which the first `picks` are taken, or those before a stopper."""
        items = sum(copies.values()) + stoppers
        # By their size, the sets of prizes with each sum.
        sets: list[Counter[int]] = [Counter({0: 1}), *(Counter() for _ in range(picks))]
        for steps in Counter(copies).elements():
            for size in reversed(range(picks)):
                sets[size + 1].update(self.added(sets[size], {steps: 1}))
        total: Counter[int] = Counter()
        for size, sums in enumerate(sets):
            rest = factorial(items - size) if size == picks else stoppers * factorial(items - size - 1)
            total.update(self.added(sums, {0: factorial(size) * rest}))
        return total
