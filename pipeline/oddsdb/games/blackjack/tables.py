"""What the stage stores of each rule set."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import polars as pl

from oddsdb.core.arrays import Doubles
from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.game import Table
from oddsdb.core.words import counted, label_of
from oddsdb.games.blackjack.dealer import BLACKJACK, RESULTS
from oddsdb.games.blackjack.endings import DOUBLED, doubled_endings
from oddsdb.games.blackjack.hands import CARDS, SUITS, all_hands
from oddsdb.games.blackjack.kernels import ACTIONS, DOUBLE, RESCUED, SPLIT
from oddsdb.games.blackjack.round_solver import Solution, solve_all
from oddsdb.games.blackjack.rules import Rules, shipped, single_changes
from oddsdb.intake.values.payouts import payout_text

_VARIANTS = {"blackjack": "Blackjack", "spanish_21": "Spanish 21", "pontoon": "Pontoon"}
# Hands of more cards are counted with those of this many.
_MOST_CARDS = 6
# Of a doubled hand. The first stands for 16 or less. The last shows where rescuing ends.
RESCUE_TOTALS = (16, 17, 18)
_SHOE_NAMES = {1: ("single deck",), 2: ("double deck",)}
_WHY_APPROXIMATE = (
    "Split hands draw from one shoe but are treated as independent. That changes the spread of results a little, "
    "and not the edge at the listed payouts."
)
_EFFECT_COLUMNS = {"bet_id": str, "rule": str, "rule_value": str, "changed_value": str, "changed_edge": float}


def _title(name: str, rules: Rules) -> str:
    words = name.removeprefix(f"{rules.variant}_").replace("6_to_5", "6:5").split("_")
    shown = (word.title() if word in ("s17", "h17", "european") else word for word in words)
    return f"{_VARIANTS[rules.variant]}: {' '.join(shown)}"


def _variant_label(name: str, rules: Rules) -> str:
    """A user's rule set goes by the name that they gave it."""
    if name not in shipped():
        return label_of(name)
    shoe = counted(rules.decks, "deck") if rules.decks else "infinite shoe"
    words = [shoe, f"{'hits' if rules.dealer_hits_soft_17 else 'stands on'} soft 17"]
    if rules.variant != "blackjack":
        return ", ".join([_VARIANTS[rules.variant], *words])
    if rules.late_surrender:
        words.append("surrender")
    if rules.hole_card != "peek":
        words.append("no hole card")
    if rules.blackjack_pays != Fraction(3, 2):
        words.append(f"pays {payout_text(rules.blackjack_pays)}")
    return ", ".join(words).capitalize()


def bet_of(name: str, solution: Solution) -> Bet:
    """The chances are doubles, kept to 15 digits. The likeliest takes up what that leaves of 1."""
    rules = solution.game.rules
    law = {net: Fraction(f"{chance:.14e}") for net, chance in sorted(solution.law().items(), reverse=True)}
    law[max(law, key=law.__getitem__)] += 1 - sum(law.values())
    outcomes = tuple(
        Outcome(f"{'win' if net > 0 else 'lose'}_{decimal_text(abs(net))}" if net else "push", chance, net)
        for net, chance in law.items()
    )
    is_exact = rules.decks is None or rules.max_hands == 1
    label = _variant_label(name, rules)
    return Bet(
        f"blackjack/{name}",
        _title(name, rules),
        outcomes,
        method="exact" if is_exact else "approximate",
        variant=name,
        is_paid_in_parts=True,
        has_best_play=True,
        variant_label=label,
        wager_label="Main bet",
        payout_label=payout_text(rules.blackjack_pays),
        rules=f"{rules.in_words} Each hand is played in the best way, off the top of a fresh shoe.",
        method_reason=None if is_exact else _WHY_APPROXIMATE,
        has_exact_edge=True,
        full_name=f"Blackjack {label}" + ("" if rules.double_after_split else ", no double after split"),
        synonyms=_SHOE_NAMES.get(rules.decks or 0, ()),
    )


def _by_upcard(columns: Mapping[str, Any]) -> pl.DataFrame:
    """Columns by hand, or by hand and upcard, as a row for each hand and upcard."""
    arrays = {name: np.asarray(column) for name, column in columns.items()}
    flat = {name: each.ravel() if each.ndim == 2 else each.repeat(10) for name, each in arrays.items()}
    frame = pl.DataFrame(flat, nan_to_null=True)
    return frame.with_columns(upcard=pl.Series(list(CARDS) * (frame.height // 10)))


def _decisions(solution: Solution) -> pl.DataFrame:
    """Each two-card hand against each upcard. Values are given that a peek found no blackjack."""
    hands, shoe, rules = all_hands(), solution.game.shoe, solution.game.rules
    places = np.flatnonzero(solution.dealt)
    results = shoe.results[shoe.rows[places]]
    in_play = results[:, :, : BLACKJACK + (rules.hole_card != "peek")].sum(axis=2)
    values = solution.values[places] / in_play[:, :, None]
    values[~np.isfinite(values)] = np.nan
    has_suits = np.append(hands.suits[1:], 0)[places] + hands.suits[places] > 0
    limits = np.full((len(places), 10), np.nan)
    for card, split in solution.splits.items():
        limits[hands.counts[places, card] == 2] = split.limits
    return _by_upcard(
        {
            "low_card": [CARDS[hands.cards[place][0]] for place in places],
            "high_card": [CARDS[hands.cards[place][1]] for place in places],
            "suits": np.where(has_suits & rules.pays_bonuses, np.array(SUITS)[hands.suits[places]], "any"),
            "total": hands.total[places],
            "is_soft": (hands.total != hands.hard)[places],
            "probability": solution.dealt[places, None] * results.sum(axis=2),
            "weight": solution.dealt[places, None] * in_play,
            "action": np.array(ACTIONS)[solution.actions[places]],
            "split_limit": np.where(solution.actions[places] == SPLIT, limits, np.nan),
            **{f"{action}_value": values[:, :, n] for n, action in enumerate(ACTIONS)},
        }
    )


def _later_decisions(solution: Solution) -> pl.DataFrame:
    """The best action for each total of three or more cards, over the ways in which the best play gets there."""
    hands, shoe = all_hands(), solution.game.shoe
    is_possible = (shoe.depletion * hands.counts <= shoe.cards).all(axis=1)
    places = np.flatnonzero((hands.size > 2) & (hands.total < 21) & is_possible)
    keys = np.stack([hands.total, hands.total != hands.hard, np.minimum(hands.size, _MOST_CARDS)], axis=1)
    classes, groups = np.unique(keys[places], axis=0, return_inverse=True)
    members = groups == np.arange(len(classes))[:, None]
    # Where the best play never gets to a total, all ways count alike.
    reach, values = solution.reach[places] + 1e-30, solution.strategy.values[places]
    sums = np.array([np.einsum("hu,hua->ua", reach[member], values[member]) for member in members])
    allowed = solution.strategy.allowed[places[members.argmax(axis=1)]]
    frame = _by_upcard(
        {
            "total": classes[:, 0],
            "is_soft": classes[:, 1] > 0,
            "card_count": classes[:, 2],
            "action": np.array(ACTIONS)[np.where(allowed[:, None], sums, -np.inf).argmax(axis=2)],
            "is_possible": sums.any(axis=2),
        }
    )
    return frame.filter("is_possible").drop("is_possible")


def kept_values(solution: Solution) -> Doubles:
    """By doubled total and upcard: the value of standing, given that a peek found no blackjack.

    It averages the unsplit hands that the best play doubles, or where there is none, those that it might.
    """
    hands, game, shoe = all_hands(), solution.game, solution.game.shoe
    places = np.flatnonzero(solution.strategy.allowed[:, DOUBLE] & solution.reach.any(axis=1))
    reach = solution.reach[places] * ((solution.actions[places] == DOUBLE) + 1e-30)
    left = np.maximum(shoe.cards - shoe.depletion * hands.counts[places], 0)
    chances = left / left.sum(axis=1, keepdims=True)
    made, endings = hands.child[places], doubled_endings(game.rules)[places]
    pays, values = game.payoffs.in_play, []
    for total in RESCUE_TOTALS:
        ending = DOUBLED + total - 16
        hand, card = np.nonzero((made >= 0) & (endings == ending))
        results = shoe.results[shoe.rows[made[hand, card]]]
        masses = np.einsum("hu,h,hur->ur", reach[hand], chances[hand, card], results)
        # A rescue loses one stake to every result that is still in play.
        values.append(masses @ pays[ending] / -(masses @ pays[RESCUED]))
    return np.array(values)


def _rescues(solution: Solution) -> pl.DataFrame:
    """No rows where the rules have no rescue."""
    may_rescue = solution.game.rules.double_rescue
    values = kept_values(solution) if may_rescue else np.zeros((len(RESCUE_TOTALS), 10))
    frame = _by_upcard({"total": RESCUE_TOTALS, "stand_value": values})
    return frame if may_rescue else frame.clear()


def _dealer(solution: Solution) -> pl.DataFrame:
    results = solution.game.shoe.results[0].T
    return _by_upcard({"dealer_result": RESULTS, "probability": results / results.sum(axis=0)})


@dataclass(frozen=True)
class _Stored:
    edge: float
    average_wager: float
    bets: dict[str, Bet]
    frames: dict[str, pl.DataFrame]


def _text(value: Any) -> str:
    if isinstance(value, Fraction):
        return decimal_text(value)
    return "infinite" if value is None else str(value).lower()


def listing(sets: Mapping[str, Rules], effects_of: Sequence[str]) -> Iterator[Bet | Table]:
    def keep(solution: Solution) -> _Stored:
        names = [name for name, rules in sets.items() if rules == solution.game.rules]
        makers = {
            "decisions": _decisions,
            "later_decisions": _later_decisions,
            "doubled_hands": _rescues,
            "dealer_results": _dealer,
        }
        frames = {table: make(solution) for table, make in makers.items() if names}
        bets = {name: bet_of(name, solution) for name in names}
        return _Stored(solution.house_edge(), solution.average_wager() if names else 0, bets, frames)

    changes = [(name, *change) for name in effects_of for change in single_changes(sets[name])]
    solved = solve_all([*sets.values(), *(rules for _, _, rules in changes)], keep)
    tables: dict[str, list[pl.DataFrame]] = {}
    rows = []
    for name, rules in sets.items():
        stored, bet = solved[rules], solved[rules].bets[name]
        yield bet
        figures = {"solved_edge": stored.edge, "average_wager_units": stored.average_wager}
        rows.append({"bet_id": bet.bet_id, **asdict(rules), **figures})
        for table, frame in stored.frames.items():
            tables.setdefault(table, []).append(frame.with_columns(bet_id=pl.lit(bet.bet_id)))
    yield Table("blackjack_rule_sets", rows)
    for table, frames in tables.items():
        yield Table(f"blackjack_{table}", pl.concat(frames, rechunk=True))
    effects = []
    for name, rule, new in changes:
        before, after = getattr(sets[name], rule), getattr(new, rule)
        effects.append((f"blackjack/{name}", rule, _text(before), _text(after), solved[new].edge))
    yield Table("blackjack_changes", pl.DataFrame(effects, _EFFECT_COLUMNS, orient="row"))
