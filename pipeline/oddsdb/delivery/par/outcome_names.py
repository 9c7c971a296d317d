"""The published names of outcomes, such as `catch_3`, as a reader would write them."""

import re
from math import isclose

from oddsdb.core.bets import Bet, Outcome

_CODE = re.compile(r"[a-z0-9._]+")
# A user's plain words, such as `blank` and `small`, have none of these.
_SIGN_OF_CODE = re.compile(r"_|^x\d|^(lose|wrong)$")
_AMOUNT = re.compile(r"(x|pays_|win_|lose_)(\d+(?:\.\d+)?)")
_WORDINGS = {
    r"^(?:x|pays_)(\d[\d.]*)$": r"prize of ×\1",
    r"^(win|lose)_1$": r"\1 1 stake",
    r"^(win|lose)_(\d[\d.]*)$": r"\1 \2 stakes",
    r"_on_1$": ", 1 stake bet",
    r"_on_(\d+)$": r", \1 stakes bet",
    r"_no_qualifier": " (dealer does not qualify)",
    r"_": " ",
}


def _worded(name: str) -> str:
    """
    >>> [_worded(name) for name in ("catch_3", "win_8", "x2.5", "flush_on_10", "lose_on_4_or_10")]
    ['Catch 3', 'Win 8 stakes', 'Prize of ×2.5', 'Flush, 10 stakes bet', 'Lose on 4 or 10']
    """
    for pattern, words in _WORDINGS.items():
        name = re.sub(pattern, words, name)
    return name.capitalize()


def _means_another_number(outcome: Outcome) -> bool:
    """A user's `win_3` may be their third prize, and not a win of 3 stakes."""
    if not (found := _AMOUNT.fullmatch(outcome.name)):
        return False
    net = outcome.net_units
    amount = {"win_": net, "lose_": -net}.get(found[1], 1 + net)
    return not isclose(float(found[2]), amount, rel_tol=1e-3)


def outcome_labels(bet: Bet, before_terms: Bet | None = None) -> dict[str, str]:
    """By name. Names that a user wrote as words stay as written, and so does the id that ends a name in a mix."""
    codes = {outcome.name: outcome.name.partition(" (")[0] for outcome in bet.outcomes}
    are_codes = all(map(_CODE.fullmatch, codes.values())) and any(map(_SIGN_OF_CODE.search, codes.values()))
    if are_codes and not any(map(_means_another_number, (before_terms or bet).outcomes)):
        return {name: _worded(code) + name.removeprefix(code) for name, code in codes.items()}
    return {name: name for name in codes}
