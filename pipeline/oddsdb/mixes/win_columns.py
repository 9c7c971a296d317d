"""Which column of a mix holds the actual result, and whose side it takes. The wrong side reverses a verdict."""

import re
from collections.abc import Collection, Mapping
from typing import Literal

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import listed, without_units, words_of
from oddsdb.intake.values.numbers import readings

# `win` and `player_win` are net, and each is the other with its sign turned. A `payout` includes the stakes.
RESULTS = ("win", "player_win", "payout")
# A net result of either side. Beside a payout it only checks that.
EITHER_WIN = "either_win"
# `house_win` is a win whose heading says whose it is, and `either` a net result whose heading does not.
# `unclear` has to do with the result, but may be a share, a count or a gross sum.
Meaning = Literal["house_win", "win", "player_win", "payout", "either", "unclear"]

_HOUSE = listed("house, casino, operator")
_PLAYER = listed("player, patron, customer, guest, member, client, user, punter, bettor, spieler")
_FILLERS = listed("actual, in, to, for, by, the, s")
_NET = (
    "win loss, win lose, win or loss, win or lose, w l, profit, profit loss, profit and loss, profit or loss, "
    "p l, pnl, result, gain, gain loss, ergebnis, net, netto"
)
_LOSS = "loss, losses, verlust"


def _also_net(headings: str) -> str:
    return ", ".join(f"{heading}, net {heading}, {heading} net" for heading in listed(headings))


# What each heading means: on its own, beside a word for the house, and beside a word for the players.
# It may also start with "total" or end in "amount".
_MEANINGS: dict[str, tuple[Meaning, Meaning, Meaning]] = {
    "win, net win, win net": ("win", "house_win", "player_win"),
    # Online reports use "Total win" and "Win amount" for the payout.
    "total win, win amount, total win amount, net wins, net winnings": ("unclear", "house_win", "player_win"),
    _also_net("gewinn"): ("unclear", "house_win", "player_win"),
    _also_net(_NET): ("either", "house_win", "player_win"),
    _also_net(_LOSS): ("either", "player_win", "house_win"),
    "revenue, revenues, gross revenue, gross revenues, gaming revenue, gaming revenues, gross win": (
        "win",
        "house_win",
        "unclear",
    ),
    "gaming win, table win, slot win, hold amount": ("win", "unclear", "unclear"),
    "slot win amount, table win amount, gaming win amount": ("unclear", "unclear", "unclear"),
    "winnings": ("unclear", "house_win", "unclear"),
    "ggr, ggy, gross gaming revenue, gross gaming revenues, gross gaming win, gross gaming yield, bse, "
    "bruttospielertrag": ("house_win", "house_win", "unclear"),
    "payout, payouts, paid, paid out, coin out, auszahlung, auszahlungen": ("payout", "unclear", "payout"),
}
# Exports drop the spaces between words.
_BY_SPELLING = {
    heading.replace(" ", ""): meanings
    for headings, meanings in _MEANINGS.items()
    for heading in listed(headings)
}
# These are looked for among a heading's words.
_NOT_ACTUAL = re.compile(r"\b(?:theo\w*|expected|exp|par|budget\w*|forecast|target|soll|max|maximum|limit)\b")
_ONLINE_REVENUE = re.compile(r"\b(?:ng[ry]|net gaming)\b")
_OF_THE_RESULT = re.compile(
    r"\b(?:(?:net|gross|total|house|player)?(?:wins?|winnings?|won|loss\w*|lost|hold|held|profit\w*|rev|revenues?)"
    r"|winloss|w ?l|p ?n?l|net|netto|actuals?|results?|outcome|gains?|[gna]g[rpy]|yield|margin|income|earnings"
    r"|take|takings|proceeds|receipts|pay ?outs?|paid|cash ?outs?|return(?:s|ed)?|prizes?|plus minus"
    r"|\w*(?:gewinn|verlust|ergebnis|ertrag)\w*)\b"
)


def _is_currency(word: str) -> bool:
    return word.isalpha() and 1 in readings(f"1 {word}").values()


def _parted(heading: str) -> tuple[str, str | None]:
    """The heading without spaces, units and fillers, and the word that it has for the house or the players.

    >>> _parted("Player's Net Win (EUR)"), _parted("Spielerverlust"), _parted("Coin out")
    (('netwin', 'player'), ('verlust', 'spieler'), ('coinout', None))
    """
    words = words_of(without_units(heading)).split()
    text = "".join(
        word for word in words if word not in _FILLERS and (word == "coin" or not _is_currency(word))
    )
    side = next((word for word in (*_HOUSE, *_PLAYER) if word in text), None)
    return (re.sub(f"((?<!net)to|for|by)?(the)?{side}s?", "", text) if side else text), side


def meaning_of(heading: str) -> Meaning | None:
    """All of the heading counts, brackets too. None if it is not about an actual result.

    >>> [meaning_of(text) for text in ("Net Win ($000s)", "Win (player)", "Win/Loss", "Hold %", "Win (theo)")]
    ['win', 'player_win', 'either', 'unclear', None]
    """
    words = words_of(heading)
    if _NOT_ACTUAL.search(words.replace("no limit", "")) and "actual" not in words.split():
        return None
    text, side = _parted(heading)
    is_money = re.search("[$€£]", heading) or any(map(_is_currency, words.split()))
    if text == "hold" and is_money and not side:
        text = "holdamount"
    meanings = _BY_SPELLING.get(text) or _BY_SPELLING.get(text.removeprefix("total").removesuffix("amount"))
    if meanings and "%" not in heading:
        alone, of_house, of_players = meanings
        return of_house if side in _HOUSE else of_players if side else alone
    return "unclear" if _OF_THE_RESULT.search(words) or "+/-" in heading else None


def _option(name: str, heading: str) -> str:
    quote = '"' if "'" in heading else "'"
    return f"--column {quote}{name}={heading}{quote}"


def _is_share(heading: str) -> bool:
    return bool(re.search(r"%|\b(?:percent|percentage|pct|rate)\b", heading.lower().replace("_", " ")))


def question(origin: object, heading: str) -> OddsError:
    """Asks what a column holds."""
    if _is_share(heading):
        return OddsError(
            f"{origin}: {heading!r} is a share, and a verdict needs the win in money. Add a column named win, "
            "or give --column win=none for the band alone."
        )
    return OddsError(
        f"{origin}: what does {heading!r} hold? Give {_option('win', heading)} for the house's net win in money, "
        f"{_option('player_win', heading)} for the players', {_option('payout', heading)} for what was paid with "
        "the stakes, or --column win=none for the band alone."
    )


def _several(origin: object, name: str, headings: Collection[str]) -> OddsError:
    other = ", or player_win=HEADING for the players" if name == "win" else ""
    cure = f"Choose with --column {name}=HEADING{other}." if len(set(headings)) > 1 else "Rename one."
    return OddsError(f"{origin}: the {name} could be {' or '.join(map(repr, headings))}. {cure}")


def find_results(
    origin: object, free: Mapping[int, str], given: Collection[str], has_players: bool
) -> dict[str, int]:
    """The columns among `free` for those of `RESULTS` that the user has not `given`.

    In a table that `has_players`, a "Net win" is as often theirs as the house's.
    """
    meanings = {column: meaning_of(heading) for column, heading in free.items()}

    def meaning(*wanted: Meaning) -> list[int]:
        return [column for column in free if meanings[column] in wanted]

    found = {}
    if "payout" not in given and (payouts := meaning("payout")):
        if len(payouts) > 1:
            raise _several(origin, "payout", [free[column] for column in payouts])
        found["payout"] = payouts[0]
    if "win" in given or "player_win" in given:
        return found
    # Beside a GGR, a plain "Win" is often the payout.
    nets = meaning("house_win") or meaning("win", "player_win", "either")
    if len(nets) == 1 and meanings[nets[0]] != "either":
        column = nets[0]
        may_be_players = has_players and "net" in free[column].lower()
        may_be_payout = not found and any(
            _ONLINE_REVENUE.search(words_of(heading)) for heading in free.values()
        )
        if meanings[column] != "win" or not (may_be_players or may_be_payout):
            return found | {"player_win" if meanings[column] == "player_win" else "win": column}
    if found or "payout" in given:
        others = nets or [n for n in free if words_of(free[n]) == "hold" and not _is_share(free[n])]
        return found | {EITHER_WIN: others[0]} if others else found
    if len(nets) > 1:
        raise _several(origin, "win", [free[column] for column in nets])
    if unclear := nets or meaning("unclear"):
        raise question(origin, free[min(unclear, key=lambda column: "%" in free[column])])
    return found


def is_about_a_win(heading: str) -> bool:
    """Actual or theoretical."""
    return bool(meaning_of(heading) or _NOT_ACTUAL.search(words_of(heading)))


def names_players(heading: str) -> bool:
    text, side = _parted(heading)
    return side in _PLAYER and text in ("", "id", "name", "number", "no")


def may_be_gross(heading: str) -> bool:
    """Some reports mean the payout by "Player win"."""
    text = _parted(heading)[0]
    return not any(word.replace(" ", "") in text for word in listed(f"{_NET}, {_LOSS}"))
