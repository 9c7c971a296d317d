"""Heads-up push or fold: the small blind moves all-in or folds, and the big blind calls or folds."""

from collections.abc import Iterator

from oddsdb.core.game import Table
from oddsdb.core.stage import Inputs, Stage

# In big blinds. A stack is counted before the blind and the ante are posted.
STACKS = tuple(halves / 2 for halves in range(3, 41))
ANTES = (0.0, 0.125)


def _tables(inputs: Inputs) -> Iterator[Table]:
    import polars as pl

    from oddsdb.equipment.cards.deck import HANDS
    from oddsdb.games.poker.push_fold.equilibria import equilibria
    from oddsdb.games.poker.push_fold.rules import Game, deals_of

    deals = deals_of(inputs.table("poker_showdowns"))
    games = [Game(deals, stack, ante) for ante in ANTES for stack in STACKS]
    hands, values = [], []
    for game, (push, call) in zip(games, equilibria(games), strict=True):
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


STAGE = Stage(
    name="push_fold",
    summary="Poker: heads-up push or fold, at equilibrium",
    run=_tables,
    needs=("matchups",),
)
