"""A video poker machine: its wild cards and its paytable."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from oddsdb.equipment.draw_poker.hands import NOTHING, Hand, Wild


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
        return {hand.name: pay for hand, pay in zip(self.hands, self.pays, strict=True)} | {
            NOTHING: Fraction(0)
        }
