"""Heads-up push or fold: the small blind moves all-in or folds, and the big blind calls or folds.

Amounts are in big blinds. A strategy is one frequency for each hand, in the order of HANDS.

Equilibria come from linear programming, over the few hands whose two choices are close. A rough iteration only
proposes which hands those are. The answer is accepted when no hand at all has a better choice, so a poor proposal
costs time and never accuracy.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.optimize import linprog

from oddsdb.core.arrays import Doubles, Flags
from oddsdb.core.errors import CheckError
from oddsdb.core.game import Table
from oddsdb.equipment.cards.deck import HANDS
from oddsdb.equipment.cards.strength_tables import HAND_OF

SMALL_BLIND, BIG_BLIND = 0.5, 1.0
# A stack is counted before the blind and the ante are posted.
STACKS = tuple(halves / 2 for halves in range(3, 41))
ANTES = (0.0, 0.125)

_ROUNDS = 150
# Two choices are close if they are within this many big blinds after the rough iteration.
_CLOSE = 0.03
_MOST_EXPLOITABLE = 1e-9
# HiGHS's tolerances are absolute, so the program counts in combo pairs and not in chances.
_SCALE = 1326 * 1225


@dataclass(frozen=True)
class Deals:
    """The small blind's hand is the row, and the big blind's the column."""

    # The chance of the deal, with card removal. It is symmetric.
    chance: Doubles
    # That chance, times the small blind's chance to win a showdown less its chance to lose it.
    lead: Doubles
    # The chance of one player's hand.
    hand_chance: Doubles


def deals_of(showdowns: pl.DataFrame) -> Deals:
    """Sums the combo pairs by class. The sums are whole numbers below 2^53, so they are exact."""
    heroes, villains = (HAND_OF[showdowns[side].to_numpy() - 1] for side in ("hero_order", "villain_order"))
    cells = heroes * len(HANDS) + villains
    wins, ties, losses = (
        np.bincount(cells, showdowns[result].to_numpy()).reshape(len(HANDS), -1)
        for result in ("wins", "ties", "losses")
    )
    boards = wins + ties + losses
    return Deals(boards / boards.sum(), (wins - losses) / boards.sum(), boards.sum(axis=1) / boards.sum())


@dataclass(frozen=True)
class PushOrFold:
    deals: Deals
    stack: float
    ante: float

    @property
    def steal(self) -> Doubles:
        """What pushing each hand adds to the small blind's value if nobody calls: the blinds and antes."""
        return (SMALL_BLIND + BIG_BLIND + 2 * self.ante) * self.deals.hand_chance

    @property
    def called(self) -> Doubles:
        """What a call changes in that, by deal: a showdown for the stacks, in place of the big blind's posts."""
        return self.stack * self.deals.lead - (BIG_BLIND + self.ante) * self.deals.chance

    def push_gains(self, call: Doubles) -> Doubles:
        """Pushing less folding, for a small blind who holds the hand."""
        return (self.steal + self.called @ call) / self.deals.hand_chance

    def call_gains(self, push: Doubles) -> Doubles:
        """Calling less folding, for a big blind who holds the hand and faces a push."""
        return -(push @ self.called) / (push @ self.deals.chance)

    def value(self, push: Doubles, call: Doubles) -> float:
        """The small blind's expected net result of one deal."""
        return float(push @ (self.steal + self.called @ call)) - SMALL_BLIND - self.ante

    def exploitability(self, push: Doubles, call: Doubles) -> float:
        """What the two players would gain, in sum, if each alone changed to a best response."""
        best_push, best_call = (np.array([self.push_gains(call), self.call_gains(push)]) > 0).astype(float)
        return max(0.0, self.value(best_push, call) - self.value(push, best_call))


def _rough(games: Sequence[PushOrFold]) -> tuple[Doubles, Doubles]:
    """Regret matching (Tammelin's CFR+) on all games at once, a row for each. They share their deals."""
    by_deal = np.array([games[0].deals.lead, games[0].deals.chance], dtype=np.float32)
    stacks = np.array([[game.stack] for game in games])
    posts = np.array([[BIG_BLIND + game.ante] for game in games])
    steals = np.array([game.steal for game in games])
    now, total = np.full((2, *steals.shape), 0.5), np.zeros((2, *steals.shape))
    to_play, to_fold = np.zeros_like(now), np.zeros_like(now)
    for weight in range(1, _ROUNDS + 1):
        for seat, base in enumerate((steals, 0.0)):
            # Not `@`: BLAS would share each small product among threads, which stalls on a busy machine.
            behind, met = np.einsum("gh,mhk->mgk", now[1 - seat].astype(np.float32), by_deal)
            gain = base - stacks * behind + (posts if seat else -posts) * met
            to_play[seat] = (to_play[seat] + (1 - now[seat]) * gain).clip(0)
            to_fold[seat] = (to_fold[seat] - now[seat] * gain).clip(0)
            regret = to_play[seat] + to_fold[seat]
            np.divide(to_play[seat], regret, out=now[seat], where=regret > 0)
        total += weight**2 * now
    push, call = total / sum(weight**2 for weight in range(1, _ROUNDS + 1))
    return push, call


def _program(game: PushOrFold, fixed: Doubles, is_free: Flags) -> Doubles:
    """The equilibrium when only the free hands may choose. Each array has a row of pushes and a row of calls.

    The small blind maximises its value over the pushes and, for each calling hand, one variable that is at most
    0 (it folds) and at most what its call changes. The duals of those last constraints are the calls.
    """
    strategies = np.where(is_free, 0.0, fixed)
    pushers, callers = map(np.flatnonzero, is_free)
    called = _SCALE * game.called
    worth = _SCALE * game.steal + called @ strategies[1]
    solved = linprog(
        -np.concatenate([worth[pushers], np.ones(len(callers))]),
        A_ub=np.hstack([-called[np.ix_(pushers, callers)].T, np.eye(len(callers))]),
        b_ub=(strategies[0] @ called)[callers],
        bounds=[(0, 1)] * len(pushers) + [(None, 0)] * len(callers),
        method="highs-ds",
        options={"presolve": False},
    )
    if not solved.success:
        raise CheckError(f"Push or fold at {game.stack:g} big blinds was not solved: {solved.message}")
    strategies[0, pushers] = solved.x[: len(pushers)]
    strategies[1, callers] = -solved.ineqlin.marginals
    return strategies.clip(0, 1)


def refine(game: PushOrFold, push: Doubles, call: Doubles) -> tuple[Doubles, Doubles]:
    """The equilibrium, from any guess that pushes some hand. Frequencies have ten decimals."""
    gains = np.array([game.push_gains(call), game.call_gains(push)])
    strategies = (gains > 0).astype(float)
    # The closest hand of each seat is always free, so that the program is never empty.
    is_free = abs(gains) <= abs(gains).min(axis=1, keepdims=True).clip(_CLOSE)
    while True:
        strategies = _program(game, strategies, is_free)
        gains = np.array([game.push_gains(strategies[1]), -strategies[0] @ game.called])
        is_wrong = ~is_free & (strategies != (gains > 0))
        if not is_wrong.any():
            break
        is_free |= is_wrong
    push, call = strategies.round(10)
    if not game.exploitability(push, call) < _MOST_EXPLOITABLE:
        raise CheckError(f"Push or fold at {game.stack:g} big blinds did not reach an equilibrium.")
    return push, call


def tables(showdowns: pl.DataFrame) -> Iterator[Table]:
    deals = deals_of(showdowns)
    games = [PushOrFold(deals, stack, ante) for ante in ANTES for stack in STACKS]
    hands, values = [], []
    for game, *guess in zip(games, *_rough(games), strict=True):
        push, call = refine(game, *guess)
        key = {"stack_bb": game.stack, "ante_bb": game.ante}
        actions = {
            "push_frequency": push,
            "call_frequency": call,
            "push_gain_bb": game.push_gains(call),
            "call_gain_bb": game.call_gains(push),
        }
        hands.append(pl.DataFrame({**key, "hand": HANDS, **actions}))
        values.append(
            {**key, "sb_ev_bb": game.value(push, call), "exploitability_bb": game.exploitability(push, call)}
        )
    yield Table("push_fold_hands", pl.concat(hands))
    yield Table("push_fold_values", values)
