"""A column of payouts as net units. Whether a bare number includes the stake is settled or asked, never guessed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TypeVar

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.number_columns import ReadNumber, ratio
from oddsdb.intake.tables.table import TakeNote
from oddsdb.intake.values.numbers import CENT_MARKS, Cell, has_currency, plain_text, scale_word
from oddsdb.intake.values.payouts import MAX_PAYOUT, marked_net
from oddsdb.paytables.options import Basis

# Where a prize stands: its row, or its row and column.
Key = TypeVar("Key")

# In a heading's or a title's words.
SAYS_TO_ONE = re.compile(r"\b(to (1|one)|net|profit)\b")
MAX_LOSS = 1_000
_LOST = ("-", "—", "lose", "loses", "loss", "lost", "nothing", "no win", "verlust", "verloren", "niete")
_JACKPOT = r"(?:the )?(?:(?:progressive )?jackpots?|progressive)\*?"
# A bare number is no share: "5000 jackpot" and "1 jackpot" could be amounts.
_SHARE = r"(?P<share>[\d.,]+ ?%|\d+/\d+|0[.,]\d+)"
_JACKPOT_SHARES = (
    re.compile(rf"(?:{_SHARE} ?(?:(?:of|des|vom|[x×*]) ?)?)?{_JACKPOT}"),
    re.compile(rf"{_JACKPOT} ?[(x×*]? ?{_SHARE}\)?"),
)


@dataclass(frozen=True)
class Prize:
    """`number` is in net units if the cell says what it means, and as printed if it is bare."""

    number: Fraction
    is_bare: bool = False
    # What the cell shows about its column.
    basis: Basis | None = None
    is_word_for_loss: bool = False
    is_money: bool = False
    is_cents: bool = False
    # Of a progressive meter. Such a prize has no number of its own.
    jackpot_share: Fraction | None = None

    @property
    def pays(self) -> bool:
        return bool(self.jackpot_share) or self.number > (0 if self.is_bare else -1)


def _jackpot_share(cell: str, read: ReadNumber) -> Fraction:
    found = next(filter(None, (form.fullmatch(plain_text(cell)) for form in _JACKPOT_SHARES)), None)
    if not found:
        raise OddsError(
            f"{cell[:60]!r} is no share of a jackpot. Write 'jackpot' or '10% of jackpot', or a number for a fixed "
            "prize. A table has one meter, so give any other jackpot as a number."
        )
    share = ratio(found["share"], read) if found["share"] else Fraction(1)
    if not 0 < share <= 1:
        raise OddsError(f"The share in {cell[:60]!r} must be above 0 and at most 100%.")
    return share


def mentions_jackpot(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(re.search("jackpot|progressive", cell, re.IGNORECASE))


def read_prize(cell: Cell, read: ReadNumber) -> Prize:
    text = plain_text(cell) if isinstance(cell, str) else ""
    if text in _LOST:
        return Prize(Fraction(-1), is_word_for_loss=True)
    if mentions_jackpot(cell):
        return Prize(Fraction(0), jackpot_share=_jackpot_share(str(cell), read))
    if (net := marked_net(text, partial(ratio, read=read))) is not None:
        basis: Basis = "to-one" if any(sign in text for sign in (":", "to", "zu", "even")) else "for-one"
        return Prize(net, basis=None if text == "push" else basis)
    number, is_money, is_cents = ratio(cell, read), has_currency(text), scale_word(text) in CENT_MARKS
    return Prize(number, True, "to-one" if number < 0 else None, is_money=is_money, is_cents=is_cents)


def _basis_shown(prizes: Mapping[Key, Prize]) -> Basis | None:
    shown = {prize.basis for prize in prizes.values()} - {None}
    has_loss = any(p.number < 0 for p in prizes.values())
    # Beside "35 to 1", people write 0 for a loss as often as for a push.
    is_zero_unclear = not has_loss and any(p.is_bare and not p.number for p in prizes.values())
    return None if len(shown) != 1 or (shown == {"to-one"} and is_zero_unclear) else shown.pop()


def net_units(
    prizes: Mapping[Key, Prize],
    basis: Basis | None,
    stake: Fraction,
    place: Callable[[Key], str],
    note: TakeNote,
    meter: Fraction,
) -> dict[Key, Fraction]:
    """Bare numbers are amounts for `stake`. `meter` is the jackpot in stakes, and is paid as they are."""
    bare = {row: prize.number for row, prize in prizes.items() if prize.is_bare}
    if bare and not basis:
        row = max(bare, key=bare.__getitem__)
        if not (basis := _basis_shown(prizes)):
            text = decimal_text(bare[row])
            raise OddsError(
                f"{place(row)}: {text} could mean {text} for 1 (the stake included) or {text} to 1 (without it). "
                "Say which with --pays for-one or --pays to-one."
            )
        note(
            f"{place(row)}: bare numbers are read as {basis}, as the rest of the column shows. --pays decides it."
        )
    nets = {row: prize.number for row, prize in prizes.items()}
    for row, number in bare.items():
        if number < 0 and basis == "for-one":
            raise OddsError(
                f"{place(row)}: a multiplier cannot be negative. For net results, name the column with --net-column."
            )
        nets[row] = number / stake - (1 if basis == "for-one" else 0)
        if not -MAX_LOSS <= nets[row] <= MAX_PAYOUT:
            raise OddsError(
                f"{place(row)}: the limits are a win of {MAX_PAYOUT:,} stakes and a loss of {MAX_LOSS:,}."
            )
    for row, prize in prizes.items():
        if prize.jackpot_share:
            if not (basis := basis or _basis_shown(prizes)):
                raise OddsError(
                    f"{place(row)}: the jackpot could be all that its winner gets (for one), or come on top of "
                    "the stake (to one). Say which with --pays for-one or --pays to-one."
                )
            nets[row] = prize.jackpot_share * meter - (1 if basis == "for-one" else 0)
    return nets
