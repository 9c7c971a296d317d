"""A game as a house names and offers it: some of our bets, or only an edge and a deviation."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from oddsdb.core.bets import Bet, Method, Outcome, win_or_lose


def name_key(name: str) -> str:
    """Names are equal whatever their letter case, spaces and kind of apostrophe.

    >>> name_key(" Ultimate  Hold’em") == name_key("ULTIMATE HOLD'EM")
    True
    """
    return " ".join(unicodedata.normalize("NFKC", name).replace("’", "'").casefold().split())


def is_pattern(bet: str) -> bool:
    return "*" in bet or "?" in bet


def is_file(bet: str) -> bool:
    """No id ends in an extension."""
    return bool(re.search(r"\.[A-Za-z]\w*$", bet))


@dataclass(frozen=True, kw_only=True)
class HouseGame:
    name: str
    # Ids, patterns or files. Each has its share of the rounds, or there is just one and it has none.
    bets: Mapping[str, Fraction | None] = field(default_factory=dict)
    edge: Fraction | None = None
    std_dev: Fraction | None = None
    stake: Fraction | None = None
    rounds_per_hour: Fraction | None = None
    # What players' mistakes add to the edge.
    extra_edge: Fraction | None = None
    # How the columns of a log spell the id of each round's bet.
    template: str | None = None
    # Whether its log has the cash-out that was "planned", or the steps "taken".
    steps: str | None = None
    # The fields of `House` that it sets for itself. None switches one of the house's off.
    terms: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_stand_in(self) -> bool:
        return self.edge is not None

    @property
    def _bet_id(self) -> str:
        return "house/" + "_".join(re.findall(r"[^\W_]+", name_key(self.name)))

    def stand_in(self) -> Bet:
        """A made-up bet with its edge and deviation: even money with pushes if that fits, and else one larger prize."""
        assert self.edge is not None and self.std_dev is not None
        decided, paid = self.std_dev**2 + self.edge**2, 1 - self.edge
        if abs(self.edge) <= decided <= 1:
            chances = {1: (decided - self.edge) / 2, 0: 1 - decided, -1: (decided + self.edge) / 2}
            outcomes = tuple(
                Outcome(f"{net:+}", chance, Fraction(net)) for net, chance in chances.items() if chance
            )
        else:
            prize = paid + self.std_dev**2 / paid
            outcomes = win_or_lose(paid / prize, prize)
        reason = "Only its edge and standard deviation are known."
        return Bet(
            self._bet_id, self.name, outcomes, method="approximate", method_reason=reason, is_stand_in=True
        )

    def mixed(self, bets: Sequence[tuple[Bet, Fraction]]) -> Bet:
        """Each round is one of these bets, picked by its share."""
        outcomes = tuple(
            replace(outcome, name=f"{outcome.name} ({bet.bet_id})", probability=share * outcome.probability)
            for bet, share in bets
            for outcome in bet.outcomes
        )
        methods = {bet.method for bet, _ in bets}
        inexact: Method = "simulated" if "simulated" in methods else "approximate"
        reasons = dict.fromkeys(bet.method_reason for bet, _ in bets if bet.method_reason)
        return Bet(
            self._bet_id,
            self.name,
            outcomes,
            method="exact" if methods == {"exact"} else inexact,
            method_reason=" ".join(reasons) or None,
            has_exact_edge=all(bet.house_edge_method == "exact" for bet, _ in bets),
            is_paid_in_parts=any(bet.is_paid_in_parts for bet, _ in bets),
            has_best_play=any(bet.has_best_play for bet, _ in bets),
        )
