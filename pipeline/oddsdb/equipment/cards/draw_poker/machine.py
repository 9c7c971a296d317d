"""A video poker machine: its wild cards and its paytable."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from oddsdb.core.bets import Bet, SolvedPlay
from oddsdb.core.decimals import decimal_text
from oddsdb.core.game import on_first_round
from oddsdb.equipment.cards.draw_poker.hands import NOTHING, Hand, Wild


@dataclass(frozen=True)
class Machine:
    """`pays` are for each coin, the stake included. The highest hand comes first."""

    wild: Wild
    hands: tuple[Hand, ...]
    pays: tuple[Fraction, ...]

    @staticmethod
    def paying(pays: Mapping[Hand, Fraction], wild: Wild) -> "Machine":
        hands = tuple(sorted(pays, key=lambda hand: hand.precedence))
        return Machine(wild, hands, tuple(pays[hand] for hand in hands))

    @property
    def deck_size(self) -> int:
        return 53 if self.wild == "joker" else 52

    @property
    def lines(self) -> dict[str, Fraction]:
        """Every way to end, with what it pays. A line's number is its place here, so the last one loses."""
        paying = {hand.name: pay for hand, pay in zip(self.hands, self.pays, strict=True)}
        return paying | {NOTHING: Fraction(0)}

    @property
    def rules(self) -> str:
        wild = {None: "none wild", "deuces": "deuces wild", "joker": "one of them a wild joker"}[self.wild]
        lines = zip(self.hands, self.pays, strict=True)
        pays = ", ".join(f"{hand.name.replace('_', ' ')} ({decimal_text(pay)})" for hand, pay in lines)
        return (
            f"{self.deck_size} cards, {wild}. Every deal is held and drawn in the best way. "
            f"Payouts for each coin, the stake included: {pays}."
        )

    def as_paid(self, net_units: Callable[[Fraction], Fraction]) -> "Machine":
        return replace(self, pays=tuple(1 + net_units(pay - 1) for pay in self.pays))

    def solved(self) -> SolvedPlay:
        from oddsdb.equipment.cards.draw_poker.best_play import best_play
        from oddsdb.equipment.cards.draw_poker.dealer import player_of

        return SolvedPlay(best_play(self).outcomes, on_first_round(partial(player_of, self)))

    def bet(self, bet_id: str, name: str) -> Bet:
        """One coin under best play."""
        return Bet(
            bet_id,
            name,
            self.solved().outcomes,
            has_best_play=True,
            rules=self.rules,
            solve_again=lambda net_units: self.as_paid(net_units).solved(),
        )
