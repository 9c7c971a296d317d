"""What the cards and the odds book say of the house's cap, and which payouts they mark as cut by it."""

from dataclasses import dataclass
from fractions import Fraction

from duckdb import DuckDBPyConnection

from oddsdb.core.decimals import decimal_text, floor_to
from oddsdb.core.terms import House
from oddsdb.warehouse.settings.house import built_terms

CUT = "Cut by the cap"


def _amount(amount: Fraction) -> str:
    """
    >>> _amount(Fraction(10_000)), _amount(Fraction(25, 2))
    ('10,000', '12.50')
    """
    whole, point, decimals = decimal_text(amount, at_least=0 if amount.denominator == 1 else 2).partition(".")
    return f"{int(whole):,}{point}{decimals}"


@dataclass(frozen=True)
class Cap:
    """A cap in money cuts every win at some stake. So payouts are judged up to the house's largest stake."""

    house: House
    top_stake: Fraction

    def __str__(self) -> str:
        limits = {
            "a profit of {}": self.house.max_profit,
            "{}, the stake included": self.house.max_payout,
            "×{}": self.house.max_multiplier,
        }
        said = [words.format(_amount(limit)) for words, limit in limits.items() if limit is not None]
        return f"The house caps a round's payout at {', and at '.join(said)}."

    @property
    def reach(self) -> str:
        """The stakes that the marks hold for."""
        is_money = (self.house.max_profit, self.house.max_payout) != (None, None)
        return f"at stakes up to {_amount(self.top_stake)}" if is_money else "at any stake"

    def cuts(self, multiplier: float | None) -> str | None:
        """The stakes at which this payout is above the cap. None if the house's largest stake is paid in full.

        >>> cap = Cap(House(decimals=2, max_payout=Fraction(10_000)), top_stake=Fraction(100))
        >>> [cap.cuts(multiplier) for multiplier in (100, 3_000, 5_044_291.38)]
        [None, 'above a stake of 3.33', 'at every stake']
        """
        if multiplier is None:
            return None
        # The last digits of a double are noise, which would mark a payout that just meets the cap.
        house, pays = self.house, Fraction(f"{multiplier:.14g}")
        if (cap := house.cap(self.top_stake)) is None or self.top_stake * pays <= cap:
            return None
        in_full = [self.top_stake]
        if house.max_profit is not None:
            in_full.append(house.max_profit / (pays - 1))
        if house.max_payout is not None:
            in_full.append(house.max_payout / pays)
        if house.max_multiplier is not None and pays > house.max_multiplier:
            in_full.append(Fraction(0))
        stake = floor_to(min(in_full), 2 if house.decimals is None else house.decimals)
        return f"above a stake of {_amount(stake)}" if stake else "at every stake"


def built_cap(connection: DuckDBPyConnection) -> Cap | None:
    terms = built_terms(connection)
    return Cap(terms.house, terms.top_stake) if terms and terms.house.has_cap else None
