"""A payout as a rule card writes it. `35 to 1` leaves the stake out; `36 for 1` and `x36` include it."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.intake.values.numbers import plain_text
from oddsdb.intake.values.typed import parse_number, shown

MAX_PAYOUT = 10**12

_RATIO = re.compile(r"(.+?)[\s-]*(:|to|zu|for|für|fuer)[\s-]*(.+)")
_TIMES = re.compile(r"[x×*]\s*(.+)|(.+?)\s*(?:[x×]|-?fach)")
_WORDS = {"even": 1, "evens": 1, "even money": 1, "push": 0, "lose": -1}


def marked_net(text: str, number: Callable[[str], Fraction]) -> Fraction | None:
    """The net units of a payout that says whether it includes the stake; None for any other text.

    >>> [str(marked_net(text, Fraction)) for text in ("7 to 6", "35:1", "36 for 1", "x2.5", "2.5")]
    ['7/6', '35', '35', '3/2', 'None']
    """
    plain = plain_text(text)
    if plain in _WORDS:
        return Fraction(_WORDS[plain])
    if ratio := _RATIO.fullmatch(plain):
        won, staked, has_stake = number(ratio[1]), number(ratio[3]), ratio[2].startswith("f")
    elif times := _TIMES.fullmatch(plain):
        won, staked, has_stake = number(times[1] or times[2]), Fraction(1), True
    else:
        return None
    if won < 0 or staked < 0:
        raise OddsError(f"The payout {shown(text)} is negative. A lost stake is 0 for 1.")
    if not staked or won / staked > MAX_PAYOUT:
        raise OddsError(f"The payout {shown(text)} is over the limit of {MAX_PAYOUT:,} times the stake.")
    return won / staked - 1 if has_stake else won / staked


def parse_payout(value: Any) -> Fraction:
    """The net units of a typed payout. A bare number could mean either kind, and is refused."""
    try:
        bare = parse_number(value)
    except OddsError:
        net = marked_net(value, lambda text: parse_number(text, "payout")) if isinstance(value, str) else None
        if net is None:
            raise OddsError(
                f'{shown(value)} is not a payout. Write it like "35 to 1" or "36 for 1".'
            ) from None
        return net
    if bare < 0:
        raise OddsError(f"The payout {shown(value)} is negative. A lost stake is 0 for 1.")
    text = decimal_text(bare)
    raise OddsError(
        f'The payout {text} is ambiguous. Write "{text} to 1" if the stake comes back as well, or "{text} for 1".'
    )


def payout_text(net: Fraction) -> str:
    """The one spelling of a payout, which `parse_payout` reads back.

    >>> payout_text(Fraction(7, 6)), payout_text(Fraction(-1, 2))
    ('7 to 6', '1 for 2')
    """
    if net >= 0:
        return f"{net.numerator} to {net.denominator}"
    return f"{(net + 1).numerator} for {net.denominator}"
