"""The stake that a paytable's plain payouts are for. It is 1 where they are multiples of the stake.

The answer comes from the file or from `--prizes-for`. Where they leave it open, the user is asked.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Literal, NamedTuple

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import CENTS, heading_scale, words_of
from oddsdb.intake.values.numbers import has_currency, plain_text
from oddsdb.paytables.options import Options
from oddsdb.paytables.prizes import Prize

_MULTIPLE_WORDS = re.compile(
    r"\b(multi?|multipliers?|multiples?|factor|odds|units|x|times|(to|for) (1|one)|\w*(multiplikator|faktor|quote))\b"
)
_PER_UNIT_STAKED = re.compile(r"\b(per|pro|je) (coin|credit|unit|dollar|euro|pound|stake|einsatz)\b")
_MONEY_WORDS = re.compile(r"\b(prizes?|winnings|cash|money|preise?|\w*betrag)\b")
_NUMBER = r"\d+(?:[.,]\d\d?)?"
_AMOUNT = rf"[$€£] ?{_NUMBER}(?![\w']|[.,]\d)|(?<![\d.,]){_NUMBER} ?(?:[$€£]|coins?\b|credits?\b)"
_STAKE_WORDS = r"\b(?:bet|wager|stake|ticket|play|game|einsatz)\b"
# "$2 Lucky Sevens", "a $2 bet" or "Ticket price: $2". A table's limit is no stake of its pays.
_STAKE_IN_CAPTION = re.compile(
    rf"^(?:{_AMOUNT})|(?:{_AMOUNT}) (?:per |a )?{_STAKE_WORDS}"
    rf"|{_STAKE_WORDS}(?: price| costs?)?(?::| of| is)? (?:{_AMOUNT})"
)
_LIMIT = re.compile(r"\b(min|max|minimum|maximum|limit|jackpot)\b")

Unit = Literal["multiples", "money", "unstated"]


class PrizeStake(NamedTuple):
    amount: Fraction
    # Whether it was given for another purpose, or maybe in cents. It is then questioned if it gives an odd return.
    is_unsure: bool = False


def is_in_stakes(heading: str) -> bool:
    """Whether a heading says that its payouts are multiples of the stake.

    >>> [is_in_stakes(heading) for heading in ("Pays to 1", "Prize (×)", "Win per coin", "Payout", "Net win")]
    [True, True, True, False, False]
    """
    words = words_of(heading.replace("×", " x "))
    return bool(
        _PER_UNIT_STAKED.search(words) or (_MULTIPLE_WORDS.search(words) and not has_currency(heading))
    )


def _amount_in(pattern: str | re.Pattern[str], text: str) -> Fraction | None:
    if not (found := re.search(pattern, plain_text(text))):
        return None
    return Fraction(re.findall(_NUMBER, found[0])[0].replace(",", "."))


def _stake_hinted(plain: Sequence[Prize], heading: str, captions: Sequence[str]) -> Fraction | None:
    """The stake that the heading or a caption names. In a column of net results, the lost stake shows it.

    >>> _stake_hinted([], "Pays (per $5)", []), _stake_hinted([], "Prize", ["max bet $9", "ticket price: 2,50 €"])
    (Fraction(5, 1), Fraction(5, 2))
    """
    losses = {-prize.number for prize in plain if prize.number < 0}
    hints = [
        Fraction(1) if 1 in losses else None,
        _amount_in(_AMOUNT, heading),
        *(_amount_in(_STAKE_IN_CAPTION, text) for text in captions if not _LIMIT.search(text)),
        max(losses, default=None),
    ]
    return next(filter(None, hints), None)


def _unit(prizes: Collection[Prize], heading: str) -> Unit:
    has_signs = any(prize.is_money for prize in prizes if prize.number)
    if _PER_UNIT_STAKED.search(words_of(heading)) or (is_in_stakes(heading) and not has_signs):
        return "multiples"
    says_money = has_currency(heading) or CENTS.search(plain_text(heading))
    if has_signs or says_money or _MONEY_WORDS.search(words_of(heading)):
        return "money"
    # As under "Pays per 100", or among cells such as x2 or 35 to 1.
    has_multiples = any(prize.basis and not prize.is_bare for prize in prizes)
    return "multiples" if heading_scale(heading.replace("%", "")) < 1 or has_multiples else "unstated"


def _names_a_unit(text: str) -> bool:
    with suppress(OddsError):
        return heading_scale(text.replace("%", "")) != Fraction(1)
    return False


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
    if not (plain := [prize for prize in prizes if prize.is_bare and prize.number]):
        return PrizeStake(Fraction(1))
    unit, hint = _unit(prizes, heading), stake_in_pays or _stake_hinted(plain, heading, captions)
    played = set(options.played.stakes)
    # A loss of 1 may be a surrender, if another loss is as large as a stake that was given.
    given = {*played, options.prizes_for, options.stake} - {1}
    if hint == 1 and (lost := [-prize.number for prize in plain if -prize.number in given]):
        hint = lost[0]

    if unit == "multiples" or hint == 1:
        if options.prizes_for not in (None, 1):
            raise OddsError(
                f"{place} shows that it holds multiples of the stake. Leave out --prizes-for, or if they are money, "
                "head the column 'prize'. Files that need different options can be listed under [own_games]."
            )
        return PrizeStake(Fraction(1))
    if options.prizes_for:
        return PrizeStake(options.prizes_for)
    if options.stake:
        is_cents = CENTS.search(plain_text(heading)) or all(prize.is_cents for prize in plain)
        return PrizeStake(options.stake, is_unsure=bool(is_cents))

    if caption := next(filter(_names_a_unit, captions), None):
        raise OddsError(
            f"{place} stands under {caption[:60]!r}. Give the stake in the unit of the prizes, with --prizes-for."
        )
    if unit == "money" and options.played.may_be_for_prizes and len(played) == 1 and hint in (None, *played):
        return PrizeStake(played.pop(), is_unsure=True)
    if hint:
        raise _question(place, f"seems to be for a stake of {decimal_text(hint)}", hint)
    if unit == "money":
        raise _question(place, "holds money, and does not say for what stake", None)
    if played - {1}:
        raise _question(place, "does not say whether it is money", max(played - {1}))
    return PrizeStake(Fraction(1))
