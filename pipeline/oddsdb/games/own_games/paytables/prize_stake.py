"""The stake that a paytable's plain payouts are for. It is 1 where they are multiples of the stake.

The answer comes from the file or from `--prizes-for`. Where they leave it open, the user is asked.
"""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.games.own_games.paytables.captions import names_a_unit
from oddsdb.games.own_games.paytables.options import Options
from oddsdb.games.own_games.paytables.prizes import Prize
from oddsdb.intake.headers import words_of
from oddsdb.intake.heading_units import CENTS, heading_scale
from oddsdb.intake.numbers import has_currency, plain_text

_MULTIPLE_WORDS = re.compile(
    r"\b(multi?|multipliers?|multiples?|factor|odds|units|x|times|(to|for) (1|one)|\w*(multiplikator|faktor|quote))\b"
)
_PER_UNIT_STAKED = re.compile(r"\b(per|pro|je) (coin|credit|unit|dollar|euro|pound|stake|einsatz)\b")
_MONEY_WORDS = re.compile(r"\b(prizes?|winnings|cash|money|preise?|\w*betrag)\b")
_NUMBER = r"\d+(?:[.,]\d\d?)?"
_AMOUNT = rf"[$€£] ?{_NUMBER}(?![\w']|[.,]\d)|(?<![\d.,]){_NUMBER} ?(?:[$€£]|coins?\b|credits?\b)"
_STAKE_WORDS = r"\b(?:bet|wager|stake|ticket|play|game|einsatz)\b"
_STAKE_IN_CAPTION = re.compile(
    rf"(?:{_AMOUNT}) (?:per |a )?{_STAKE_WORDS}|{_STAKE_WORDS}(?: price| costs?)?(?::| of| is)? (?:{_AMOUNT})"
)


class PrizeStake(NamedTuple):
    amount: Fraction
    # Whether it was given for another purpose, or maybe in another unit. It is then questioned if no game returns so.
    is_unsure: bool = False


_MULTIPLES = PrizeStake(Fraction(1))


def is_in_stakes(heading: str) -> bool:
    """Whether a heading says that its payouts are multiples of the stake.

    >>> [is_in_stakes(heading) for heading in ("Pays to 1", "Prize (×)", "Win per coin", "Payout", "Net win")]
    [True, True, True, False, False]
    """
    words = words_of(heading.replace("×", " x "))
    return bool(
        _PER_UNIT_STAKED.search(words) or (_MULTIPLE_WORDS.search(words) and not has_currency(heading))
    )


def _stake_named(heading: str, captions: Sequence[str]) -> Fraction | None:
    """
    >>> _stake_named("Pays (per $5)", []), _stake_named("Prize", ["ticket price: 2,50 €"])
    (Fraction(5, 1), Fraction(5, 2))
    """
    found = re.search(_AMOUNT, plain_text(heading)) or _STAKE_IN_CAPTION.search(" ".join(captions))
    if not found:
        return None
    return Fraction(re.findall(_NUMBER, found[0])[0].replace(",", ".")) or None


def _is_money(heading: str) -> bool:
    return bool(
        has_currency(heading) or CENTS.search(plain_text(heading)) or _MONEY_WORDS.search(words_of(heading))
    )


def _question(place: str, finding: str, stake: Fraction | None) -> OddsError:
    amount = decimal_text(stake) if stake else "S"
    return OddsError(
        f"{place} {finding}. Give --prizes-for {amount} if the payouts are money won on a stake of {amount}, "
        "or --prizes-for 1 if they are multiples of the stake."
    )


def prize_stake(
    prizes: Collection[Prize],
    options: Options,
    place: str,
    heading: str = "",
    captions: Sequence[str] = (),
    stake_in_pays: Fraction | None = None,
) -> PrizeStake:
    """`place` starts a refusal. `stake_in_pays` is a stake that the game's rules show, as a lowest pay may."""
    plain = [prize for prize in prizes if prize.is_bare and prize.number]
    if not plain:
        return _MULTIPLES
    has_signs = any(prize.is_money for prize in plain)

    if is_in_stakes(heading) and not has_signs:
        if options.prizes_for not in (None, 1):
            raise OddsError(
                f"{place} holds multiples of the stake, by its heading. Leave out --prizes-for, or if they are "
                "money, head the column 'prize'."
            )
        return _MULTIPLES
    if options.prizes_for:
        return PrizeStake(options.prizes_for)

    # In a column of net results, the loss of the stake shows the unit. A raise or a surrender loses more or less.
    losses = {-prize.number for prize in plain if prize.number <= -1}
    played = {*options.played.stakes, *filter(None, [options.stake])}
    if 1 in losses and not (losses & played) - {1}:
        return _MULTIPLES
    is_money = has_signs or _is_money(heading)
    if not is_money and heading_scale(heading.replace("%", "")) < 1:
        return _MULTIPLES
    if options.stake:
        # Beside prizes in cents, the stake may have been given in cents too.
        is_cents = CENTS.search(plain_text(heading)) or all(prize.is_cents for prize in plain)
        return PrizeStake(options.stake, is_unsure=bool(is_cents))

    if unit := next(filter(names_a_unit, captions), None):
        raise OddsError(
            f"{place} stands under {unit[:60]!r}. Give the stake in the unit of the prizes, with --prizes-for."
        )
    named = _stake_named(heading, captions)
    if (shown := named or stake_in_pays or max(losses, default=None)) == 1:
        return _MULTIPLES
    if shown and not ((named or is_money) and played == {shown}):
        raise _question(place, f"seems to be for a stake of {decimal_text(shown)}", shown)
    if shown:
        return PrizeStake(shown)

    if is_money and len(played) == 1 and options.played.may_be_for_prizes:
        return PrizeStake(played.pop(), is_unsure=True)
    if is_money:
        raise _question(place, "holds money, and does not say for what stake", None)
    has_multiples = any(prize.basis and not prize.is_bare for prize in prizes)
    if has_multiples or played <= {1}:
        return _MULTIPLES
    raise _question(place, "does not say whether it is money", max(played - {1}))
