"""Craps. A round is one bet, played until it wins, loses or pushes. Odds are on top of the one-unit stake."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from oddsdb.core.arrays import Array, Random
from oddsdb.core.game import Settings
from oddsdb.core.wagers import LOSE, PUSH, Draw, Pays, Result, Wager, equally_likely, wins_if
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.solved_wager import odds_label
from oddsdb.equipment.table_game import table_game
from oddsdb.intake.values.payouts import payout_text

Roll = tuple[int, ...]
ROLLS = tuple(product(range(1, 7), repeat=2))
WAYS = {total: sum(sum(roll) == total for roll in ROLLS) for total in range(2, 13)}
POINTS = (4, 5, 6, 8, 9, 10)

# The multiple of the line bet that may be taken as odds on each point. A don't bettor lays enough to win it.
ODDS = {
    **{f"{n}x": dict.fromkeys(POINTS, n) for n in (1, 2)},
    "3_4_5x": {4: 3, 5: 4, 6: 5, 8: 5, 9: 4, 10: 3},
    **{f"{n}x": dict.fromkeys(POINTS, n) for n in (5, 10)},
}
NO_ODDS = dict.fromkeys(POINTS, 0)

# These stay up until their number or a seven is rolled.
ON_A_NUMBER = {"place": POINTS, "buy": POINTS, "lay": POINTS, "big": (6, 8), "hard": (4, 6, 8, 10)}
ONE_ROLL = {
    "any_seven": (7,),
    "any_craps": (2, 3, 12),
    "two": (2,),
    "three": (3,),
    "eleven": (11,),
    "twelve": (12,),
}
HOPS = {"hop_easy": (3, 4), "hop_hard": (3, 3)}
# The stake is divided evenly among these one-roll bets.
SPREADS = {
    "horn": ("two", "three", "eleven", "twelve"),
    "world": ("two", "three", "eleven", "twelve", "any_seven"),
    "c_and_e": ("any_craps", "eleven"),
}

WAGER_LABELS = {
    "c_and_e": "C and E",
    "field_triple_twelve": "Field, triple on 12",
    "hop_easy": "Easy hop",
    "hop_hard": "Hard hop",
}
SYNONYMS = {
    "pass": ("pass line",),
    "dont_pass": ("don't pass line", "dont pass"),
    "dont_come": ("dont come",),
    **{f"hard_{n}": (f"hardway {n}", "hardways") for n in ON_A_NUMBER["hard"]},
    "any_seven": ("big red",),
    "two": ("snake eyes", "aces"),
    "three": ("ace deuce",),
    "eleven": ("yo",),
    "twelve": ("boxcars", "midnight"),
    "world": ("whirl",),
}
COMMISSION = Fraction(5, 100)

# The come-out total, and whether a point was then made before a seven.
Line = tuple[int, bool]
LINES = (*((total, False) for total in WAYS), *((point, True) for point in POINTS))


def _line_chance(total: int, is_made: bool) -> Fraction:
    after = Fraction(WAYS[total if is_made else 7], WAYS[total] + WAYS[7]) if total in POINTS else 1
    return Fraction(WAYS[total], 36) * after


def _roll_until(rng: Random, numbers: Array) -> Array:
    """Rolls for each number until it or a seven comes, and gives the place in ROLLS of that last roll."""
    import numpy as np

    totals, rolling = np.sum(ROLLS, axis=1), np.arange(len(numbers))
    last: Array = np.zeros_like(numbers)
    while len(rolling):
        last[rolling] = rolled = rng.integers(36, size=len(rolling))
        rolling = rolling[(totals[rolled] != 7) & (totals[rolled] != numbers[rolling])]
    return last


def _deal_line(rng: Random, rounds: int) -> Array:
    import numpy as np

    totals = np.sum(ROLLS, axis=1)
    come_out = totals[rng.integers(36, size=rounds)]
    is_made, has_point = np.zeros(rounds, dtype=bool), np.isin(come_out, POINTS)
    is_made[has_point] = totals[_roll_until(rng, come_out[has_point])] != 7
    places: Array = np.where(is_made, len(WAYS) + np.searchsorted(POINTS, come_out), come_out - 2)
    return places


LINE = Draw(LINES, lambda: [_line_chance(*line) for line in LINES], _deal_line)
ONE = equally_likely(ROLLS)


def _until(number: int) -> Draw[Roll]:
    """The roll that ends a bet on a number: that number, or a seven."""

    def deal(rng: Random, rounds: int) -> Array:
        import numpy as np

        return _roll_until(rng, np.full(rounds, number))

    return Draw(ROLLS, lambda: [int(sum(roll) in (number, 7)) for roll in ROLLS], deal)


def _true_odds(point: int) -> Fraction:
    return Fraction(WAYS[7], WAYS[point])


def _on_point(verb: str, point: int, odds: int, net: Fraction) -> Result:
    return (f"{verb}_on_{min(point, 14 - point)}_or_{max(point, 14 - point)}" if odds else verb), net


def _pass(name: str, odds: Mapping[int, int], line: Line, pays: Pays) -> Result:
    total, is_made = line
    if total not in POINTS:
        return ("win", pays(name)) if total in (7, 11) else LOSE
    if is_made:
        return _on_point("win", total, odds[total], pays(name) + odds[total] * _true_odds(total))
    return _on_point("lose", total, odds[total], Fraction(-1 - odds[total]))


def _dont_pass(name: str, odds: Mapping[int, int], line: Line, pays: Pays) -> Result:
    total, is_made = line
    if total not in POINTS:
        return ("win", pays(name)) if total in (2, 3) else PUSH if total == 12 else LOSE
    if is_made:
        return _on_point("lose", total, odds[total], -1 - odds[total] * _true_odds(total))
    return _on_point("win", total, odds[total], pays(name) + odds[total])


def _field(twelve: str, roll: Roll, pays: Pays) -> Result:
    line = {2: "field_2", 12: twelve}.get(sum(roll), "field_other")
    return LOSE if 5 <= sum(roll) <= 8 else (line, pays(line))


def _spread(parts: tuple[str, ...], roll: Roll, pays: Pays) -> Result:
    for part in parts:
        if sum(roll) in ONE_ROLL[part]:
            return part, (1 + pays(part)) / len(parts) - 1
    return LOSE


def _totals(totals: tuple[int, ...]) -> Callable[[Roll], bool]:
    return lambda roll: sum(roll) in totals


def _shows(dice: Roll) -> Callable[[Roll], bool]:
    return lambda roll: sorted(roll) == sorted(dice)


def _with_odds_label(name: str, pays: Pays) -> str:
    return f"{payout_text(pays(name))} plus true odds"


def _commission_label(kind: str, number: int, pays: Pays) -> str | None:
    """For a buy or lay bet at its customary price. The commission is on the amount bought, or on what a lay wins."""
    odds = _true_odds(number) if kind == "buy" else 1 / _true_odds(number)
    cost = 1 + COMMISSION * (1 if kind == "buy" else odds)
    is_customary = 1 + pays(f"{kind}_{number}") == (1 + odds) / cost
    return f"{payout_text(odds)}, 5% commission up front" if is_customary else None


def _line_rules(name: str, odds: Mapping[int, int]) -> str:
    is_dont = name.startswith("dont")
    rules = [
        "A round lasts until the bet is decided.",
        *(["A 12 on its first roll pushes."] if is_dont else []),
    ]
    if any(odds.values()):
        multiples = f"{odds[4]}× on 4 or 10, {odds[5]}× on 5 or 9 and {odds[6]}× on 6 or 8"
        amount = f"{odds[4]}× on every point" if odds[4] == odds[6] else multiples
        rules.append(f"The player {'lays odds to win' if is_dont else 'takes odds of'} {amount}.")
        rules.append("The odds are always working. Figures include them, and are per unit of the flat bet.")
    return " ".join(rules)


def _number_rules(kind: str, number: int, pays: Pays) -> str:
    rules = f"The bet is always working, and a round lasts until {number} or 7 is rolled."
    if kind in ("buy", "lay") and _commission_label(kind, number, pays):
        on = "the amount bought" if kind == "buy" else "the win"
        return f"{rules} A commission of 5% of {on} is paid up front, and counts as part of the stake."
    return f"{rules} It wins only on two {number // 2}s." if kind == "hard" else rules


def _field_rules(twelve: str, pays: Pays) -> str:
    on_2, on_12, otherwise = (odds_label(pays(line)) for line in ("field_2", twelve, "field_other"))
    return f"One roll decides. A 2 pays {on_2}, a 12 pays {on_12}, and 3, 4, 9, 10 and 11 pay {otherwise}."


def _wager(
    path: str,
    draw: Draw[Any],
    settle: Any,
    rules: str | Callable[[Pays], str],
    rolls: Fraction | int = 1,
    odds: Fraction | int = 0,
    payout_label: Callable[[Pays], str | None] | None = None,
) -> Wager[Any]:
    words = path.replace("3_4_5", "3-4-5").replace("_", " ").replace("dont", "don't").replace("/", " with ")
    facts = {"wager": path, "expected_rolls": Fraction(rolls), "average_wager_units": Fraction(1 + odds)}
    return Wager(
        path,
        f"Craps: {words}",
        draw,
        settle,
        facts,
        is_paid_in_parts=bool(odds) or path in SPREADS,
        wager_label=WAGER_LABELS.get(path, words.capitalize().replace("x odds", "× odds")),
        payout_label=payout_label,
        rules=rules,
        synonyms=SYNONYMS.get(path.partition("/")[0], ()),
    )


def _line_bets() -> Iterator[Wager[Line]]:
    point_chances = {point: Fraction(WAYS[point], 36) for point in POINTS}
    rolls = 1 + sum(chance * Fraction(36, WAYS[point] + WAYS[7]) for point, chance in point_chances.items())
    for name in ("pass", "come", "dont_pass", "dont_come"):
        settle = _dont_pass if name.startswith("dont") else _pass
        yield _wager(name, LINE, partial(settle, name, NO_ODDS), _line_rules(name, NO_ODDS), rolls)
        for label, odds in ODDS.items():
            staked = {p: odds[p] * (1 if settle is _pass else _true_odds(p)) for p in POINTS}
            average = sum(chance * staked[point] for point, chance in point_chances.items())
            path, payout_label = f"{name}/{label}_odds", partial(_with_odds_label, name)
            rules = _line_rules(name, odds)
            yield _wager(path, LINE, partial(settle, name, odds), rules, rolls, average, payout_label)


def wagers(settings: Settings) -> Iterator[Wager[Any]]:
    yield from _line_bets()
    for kind, numbers in ON_A_NUMBER.items():
        for n in numbers:
            wins = _shows((n // 2, n // 2)) if kind == "hard" else _totals((7 if kind == "lay" else n,))
            path, rolls = f"{kind}_{n}", Fraction(36, WAYS[n] + WAYS[7])
            label = partial(_commission_label, kind, n) if kind in ("buy", "lay") else None
            rules = partial(_number_rules, kind, n)
            yield _wager(path, _until(n), wins_if(wins, path), rules, rolls, payout_label=label)
    for path, twelve in (("field", "field_12"), ("field_triple_twelve", "field_12_triple")):
        yield _wager(path, ONE, partial(_field, twelve), partial(_field_rules, twelve))
    for path, totals in ONE_ROLL.items():
        yield _wager(path, ONE, wins_if(_totals(totals), path), "One roll decides.")
    for path, dice in HOPS.items():
        named = f"One roll must show two named faces, such as {dice[0]} and {dice[1]}."
        yield _wager(path, ONE, wins_if(_shows(dice), path), named)
    for path, parts in SPREADS.items():
        among = f"{', '.join(parts[:-1])} and {parts[-1]}".replace("_", " ")
        yield _wager(
            path,
            ONE,
            partial(_spread, parts),
            f"One roll decides. The stake is divided evenly among {among}.",
        )


GAME = table_game(
    "craps",
    "Craps: line bets, odds, place bets, the field and propositions",
    wagers,
    payouts=packaged("craps", "paytable"),
    family="table",
)
