"""The entries of `games` under [house], as people type them."""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, at, unknown
from oddsdb.core.house_games import HouseGame, is_pattern, name_key
from oddsdb.intake.tables.rows import TOTAL_LABEL
from oddsdb.intake.toml_file import plain_keys
from oddsdb.intake.values.house_terms import PAYOUT_TERMS, TERMS, parse_stake
from oddsdb.intake.values.typed import one_of, parse_number, parse_positive, several, shown

MAX_GAMES = 500
# A bare edge above this may well be a percentage that lost its sign.
_LARGEST_BARE_EDGE = Fraction(1, 10)


def parse_text(value: Any) -> str:
    if isinstance(value, bool | dict | list) or not str(value).strip() or not str(value).isprintable():
        raise OddsError(
            f"{shown(value)} is no line of text. Write it in quotes, and a Windows path in single quotes."
        )
    return str(value).strip()


def _name(value: Any) -> str:
    """A spreadsheet's cell may break its line."""
    name = parse_text(" ".join(value.split()) if isinstance(value, str) else value)
    if re.fullmatch(TOTAL_LABEL, name):
        raise OddsError(
            f"A report's totals would be taken for this game. Call it otherwise, such as '{name} bet'."
        )
    return name


def _steps(value: Any) -> str:
    return one_of(
        value, {"planned": "planned", "taken": "taken"}, f"{shown(value)} must be planned or taken."
    )


def _edge(value: Any) -> Fraction:
    edge = parse_number(value, "edge", '"2.73%" or 0.0273')
    if "%" not in str(value) and abs(edge) > _LARGEST_BARE_EDGE:
        whole = f' or "{decimal_text(100 * edge)}%"' if edge < 1 else ""
        raise OddsError(f'{shown(value)} may be a percentage. Write "{decimal_text(edge)}%"{whole}.')
    if not -1 < edge < 1:
        raise OddsError(f"{shown(value)} must lie between -100% and 100%.")
    return edge


def _bets(value: Any) -> dict[str, Fraction | None]:
    """Shares add up to 1, or to 100."""
    if not isinstance(value, dict):
        return {parse_text(value): None}
    shares = {parse_text(bet): parse_number(share, "share", '0.55 or "55%"') for bet, share in value.items()}
    total = sum(shares.values(), Fraction(0))
    is_in_percent = total == 100 and not any("%" in str(share) for share in value.values())
    if (total != 1 and not is_in_percent) or min(shares.values()) <= 0:
        raise OddsError(
            f"The shares must be above 0 and add up to 1, and these come to {decimal_text(total)}. "
            'Correct them. A third is "1/3".'
        )
    if any(map(is_pattern, shares)):
        raise OddsError("A share belongs to one bet. Give its id, and no pattern.")
    return {bet: shares[bet] / total for bet in sorted(shares, key=lambda bet: (-shares[bet], bet))}


PARSERS: dict[str, Callable[[Any], Any]] = {
    "name": _name,
    "bet": _bets,
    "edge": _edge,
    "std_dev": lambda value: parse_positive(value, "standard deviation"),
    "stake": parse_stake,
    "rounds_per_hour": lambda value: parse_positive(value, "pace"),
    "extra_edge": _edge,
    "template": parse_text,
    "steps": _steps,
    **TERMS,
}


def house_game(entry: Mapping[str, Any]) -> HouseGame:
    if "name" not in entry:
        raise OddsError('A game has no name. Add one, like name = "Blackjack".')
    with at(shown(entry["name"])):
        fields = {}
        for key, value in entry.items():
            if key not in PARSERS:
                raise unknown("key", key, PARSERS)
            with at(key):
                fields[key] = PARSERS[key](value)
        terms = {key: fields.pop(key) for key in TERMS if key in fields}
        game = HouseGame(bets=fields.pop("bet", {}), terms=terms, **fields)
        if (game.edge is None) != (game.std_dev is None) or (game.is_stand_in and game.bets):
            raise OddsError(
                "Give either a bet, or both edge and std_dev. To add to a bet's edge, give extra_edge."
            )
        if not (game.bets or game.is_stand_in or game.template):
            raise OddsError('Say what it is, with a bet such as "craps/pass", or with edge and std_dev.')
        if game.is_stand_in and (needless := [key for key in (*PAYOUT_TERMS, "template") if key in entry]):
            raise OddsError(f"Its payouts are unknown, so it can have no {needless[0]}.")
    return game


def house_games(entries: Iterable[Mapping[str, Any]]) -> dict[str, HouseGame]:
    """By `name_key`."""
    games: dict[str, HouseGame] = {}
    for game in map(house_game, entries):
        if games.setdefault(name_key(game.name), game) is not game:
            raise OddsError(f"Two games are named {game.name!r}. Give each a name of its own.")
        if len(games) > MAX_GAMES:
            raise OddsError(f"There are over {MAX_GAMES} games, which is the limit.")
    return games


def parse_entries(value: Any) -> list[dict[str, Any] | str]:
    """Checks the entries, and keeps them as they were typed. A text names a table of more."""
    listed = several(value)
    entries = [plain_keys(each, "A game") if isinstance(each, dict) else parse_text(each) for each in listed]
    house_games(entry for entry in entries if isinstance(entry, dict))
    return entries
