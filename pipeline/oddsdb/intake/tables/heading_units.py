"""Units in a column's heading that change what its numbers mean, such as `Prize (in thousands)` or `Chance ‰`."""

import re
from fractions import Fraction

from oddsdb.core.errors import OddsError
from oddsdb.intake.values.numbers import plain_text

_MONEY = r"(?:[$€£]|eur|usd|gbp|chf)?"
_COUNTS = {
    "hundred": 100,
    "cent": 100,
    "thousand": 1000,
    "tausend": 1000,
    "mille": 1000,
    "million": 10**6,
    "mio": 10**6,
}
# "per 1,000" or "out of 216", but not "per 5 coins", which names the stake.
_PER = re.compile(
    r"(?:\b(?:per|pro|je|out of|of|von)|/) ?"
    rf"(?P<count>\d{{1,3}}(?:[,.' ]\d{{3}})+|\d+|(?:{'|'.join(_COUNTS)})\b)(?![\d,.])(?P<times> ?(?:k|m|million)\b)?"
    r"(?! ?(?:[$€£¢]|p\b|coins?|credits?|units?|bet|stake|staked|wager|eur|usd|einsatz))(?: ?[a-z]+)?"
)


def _unit(words: str, letters: str = "", beside_money: bool = True) -> re.Pattern[str]:
    """The words anywhere, with or without "in". Its letters only in brackets, or beside a currency: (k) or $k."""
    forms = [
        rf"(?:\bin )?{_MONEY} ?(?<![a-z\d])(?<!mega )(?<!euro )(?:{words})(?![a-z\d])\.?(?: ?(?:of )?{_MONEY})"
    ]
    if letters:
        money = _MONEY if beside_money else ""
        forms.append(rf"[(\[](?:in )?{money} ?(?:{letters}) ?{money}[)\]]")
    if letters and beside_money:
        forms.append(rf"(?:\bin )?(?:[$€£](?:{letters})\b|\b(?:{letters})[$€£])")
    return re.compile("|".join(forms))


# C$ is the Canadian dollar.
CENTS = _unit("cents?|pence|pennies|rappen|hundredths|¢", "c|ct|p", beside_money=False)
_UNITS = {
    _unit("‰|promille|permille|per mil"): Fraction(1, 1000),
    _unit("‱|basis points?|bps?"): Fraction(1, 10_000),
    _unit("ppm"): Fraction(1, 10**6),
    _unit(r"thousands?|tausend|tsd|teur|(?:in )?1[,.' ]?000s|(?<![,.])'?000s?|in 1[,.' ]?000", "k"): Fraction(
        1000
    ),
    _unit("millions?|millionen|mio", "m|mn|mm"): Fraction(10**6),
    _unit("billions?|milliarden|mrd", "bn"): Fraction(10**9),
    CENTS: Fraction(1, 100),
}
# Beside a chance or a multiplier, (p) or (m) is its symbol in a formula.
_SYMBOL = re.compile(r"[(\[][a-z][)\]]")
# "×100" can mean that the numbers have been multiplied, or that they should be.
_UNCLEAR = re.compile(
    r"(?<![a-z])[x×*] ?1[0,.' ]*0|10 ?[\^⁰¹²³⁴-⁹⁻]|\b1e-?\d|\b(?:lakhs?|crores?|tenths)\b|%"
)


def without_units(heading: str) -> str:
    """
    >>> without_units("Prize in thousands").strip(), without_units("Wins per 1,000 spins").strip()
    ('prize', 'wins')
    """
    text = _PER.sub("", plain_text(heading))
    for unit in _UNITS:
        text = unit.sub("", text)
    return text


def heading_scale(heading: str, is_money: bool = True) -> Fraction:
    """What to multiply the column's numbers by. Refuses a unit that has two meanings.

    >>> [str(heading_scale(text)) for text in ("Prize ($000s)", "Hits per 10,000", "Stake (p)", "Pays (per $5)")]
    ['1000', '1/10000', '1/100', '1']
    """
    text, scales = plain_text(heading), []
    text = text if is_money else _SYMBOL.sub("", text)
    if per := _PER.search(text):
        count = _COUNTS.get(per["count"]) or int(re.sub(r"\D", "", per["count"]))
        times = {"": 1, "k": 1000}.get((per["times"] or "").strip(), 10**6)
        scales.append(Fraction(1, count * times or 1))
        text = text.replace(per[0], "")
    is_unclear = bool(_UNCLEAR.search(text))
    scales += [scale for unit, scale in _UNITS.items() if unit.search(text)]
    if is_unclear or len(scales) > 1:
        raise OddsError(
            f"The unit in the heading {heading[:60]!r} could be read in several ways. "
            "Take it out, and write the numbers in full."
        )
    return scales[0] if scales else Fraction(1)
