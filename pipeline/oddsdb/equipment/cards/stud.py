"""Five cards, shown one by one, with chances to add to the bet. The whole bet is paid by the final hand.

Only a flush cares for suits, so a hand is its ranks and whether its cards are all of one suit. That leaves
2,535 hands of four cards. The best play is found backwards from the last card, and its endings are then counted
forwards. Values are whole numbers, so that two choices are equal only if they truly are.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from math import lcm, perm
from typing import Any, NamedTuple

from oddsdb.core.arrays import Array, Doubles, Random
from oddsdb.core.game import Game, Player, on_first_round
from oddsdb.core.wagers import Pays
from oddsdb.equipment.cards.deck import RANKS, deal
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.solved_wager import Ending, Solution, SolvedWager, odds_label
from oddsdb.equipment.table_game import table_game

# The lines that pay two pair and better, named as the evaluator's categories.
MADE_HANDS = (
    "royal_flush",
    "straight_flush",
    "four_of_a_kind",
    "full_house",
    "flush",
    "straight",
    "three_of_a_kind",
    "two_pair",
)
NO_LINE = "lose"
FOLD = -1
NO_CHOICE = {0: "wait"}


@dataclass(frozen=True)
class StudRules:
    # By the number of cards seen: the name of each choice, under the units that it adds, or under FOLD.
    choices: Mapping[int, Mapping[int, str]]
    # The lines that pay a single pair, each with its ranks.
    pairs: Mapping[str, str]

    @property
    def lines(self) -> tuple[str, ...]:
        return (*MADE_HANDS, *self.pairs)

    def line_of(self, category: str, rank: str) -> str:
        if category == "one_pair":
            return next((line for line, ranks in self.pairs.items() if rank in ranks), NO_LINE)
        return category if category in MADE_HANDS else NO_LINE


class Hand(NamedTuple):
    # From the highest down.
    ranks: tuple[int, ...]
    is_suited: bool


NO_CARDS = Hand((), True)


@cache
def _next_hands(hand: Hand) -> list[tuple[Hand, int]]:
    """The hands that one more card can make, and how many cards make each."""
    found = []
    for rank in range(13):
        ranks = tuple(sorted((*hand.ranks, rank), reverse=True))
        left = 4 - hand.ranks.count(rank)
        in_suit = 4 if not hand.ranks else int(hand.is_suited and left == 4)
        if in_suit:
            found.append((Hand(ranks, True), in_suit))
        if left > in_suit:
            found.append((Hand(ranks, False), left - in_suit))
    return found


@cache
def _hands(size: int) -> list[Hand]:
    if not size:
        return [NO_CARDS]
    return sorted({after for hand in _hands(size - 1) for after, _ in _next_hands(hand)}, reverse=True)


def _lines(rules: StudRules, cards: Array) -> tuple[list[str], Array]:
    """Lines of the paytable, and for each row of five cards the place of its own among them."""
    import numpy as np

    from oddsdb.equipment.cards.evaluator import CATEGORIES, strength

    # Without its kickers, a strength is a category and a mask of the ranks that make it.
    made, places = np.unique(strength(cards) >> 13, return_inverse=True)
    parts = (divmod(each, 1 << 13) for each in made.tolist())
    return [rules.line_of(CATEGORIES[kind], RANKS[mask.bit_length() - 1]) for kind, mask in parts], places


def _final_lines(rules: StudRules) -> dict[Hand, str]:
    import numpy as np

    ranks, is_suited = map(np.array, zip(*_hands(5), strict=True))
    # Equal ranks stand side by side, so suits dealt in rotation never repeat a card.
    suits = np.where(is_suited[:, None], 0, np.arange(5) % 4)
    lines, places = _lines(rules, 4 * ranks + suits)
    return {hand: lines[place] for hand, place in zip(_hands(5), places.tolist(), strict=True)}


class BestPlay:
    """A value is the net units summed over every order of the cards to come, times the payouts' `denominator`."""

    def __init__(self, rules: StudRules, pays: Pays) -> None:
        self.rules = rules
        self.nets = {NO_LINE: Fraction(-1)} | {line: pays(line) for line in rules.lines}
        self.denominator = lcm(*(net.denominator for net in self.nets.values()))
        self.final_lines = _final_lines(rules)
        # For each hand and the units wagered so far: the value of each choice, the best choice, and its value.
        self.values: dict[tuple[Hand, int], dict[int, int]] = {}
        self.best: dict[tuple[Hand, int], int] = {}
        self.worth: dict[tuple[Hand, int], int] = {}
        self._solve()
        self.reached, self.endings = self._follow()

    def one_unit(self, seen: int) -> int:
        return self.denominator * perm(52 - seen, 5 - seen)

    def choices(self, seen: int) -> Mapping[int, str]:
        return self.rules.choices.get(seen, NO_CHOICE)

    def stakes(self, seen: int) -> list[int]:
        """What can have been wagered before the choice on `seen` cards."""
        if not seen:
            return [1]
        raises = self.choices(seen - 1).keys() - {FOLD}
        return sorted({wagered + added for wagered in self.stakes(seen - 1) for added in raises})

    def _solve(self) -> None:
        paid = {line: int(net * self.denominator) for line, net in self.nets.items()}
        for seen in (4, 3, 2):
            stakes, next_stakes, unit = self.stakes(seen), self.stakes(seen + 1), self.one_unit(seen)
            for hand in _hands(seen):
                cards = _next_hands(hand)
                if seen == 4:
                    each = sum(ways * paid[self.final_lines[after]] for after, ways in cards)
                    going_on = {total: total * each for total in next_stakes}
                else:
                    going_on = {
                        total: sum(ways * self.worth[after, total] for after, ways in cards)
                        for total in next_stakes
                    }
                for wagered in stakes:
                    values = self.values[hand, wagered] = {
                        added: -wagered * unit if added == FOLD else going_on[wagered + added]
                        for added in self.choices(seen)
                    }
                    # Among choices of equal value this takes the largest bet.
                    best = max(zip(values.values(), values, strict=True))
                    self.worth[hand, wagered], self.best[hand, wagered] = best

    def _follow(self) -> tuple[Counter[tuple[Hand, int]], dict[Ending, int]]:
        """How many orders of the cards seen lead to each choice, and how many orders of five to each ending."""
        reached = Counter({(NO_CARDS, 1): 1})
        ended: Counter[tuple[str, int]] = Counter()
        for seen in range(5):
            for hand, wagered in [state for state in reached if len(state[0].ranks) == seen]:
                orders, added = reached[hand, wagered], self.best.get((hand, wagered), 0)
                if added == FOLD:
                    ended["fold", wagered] += orders * perm(52 - seen, 5 - seen)
                    continue
                for after, ways in _next_hands(hand):
                    if seen == 4:
                        ended[self.final_lines[after], wagered + added] += orders * ways
                    else:
                        reached[after, wagered + added] += orders * ways
        nets = self.nets | {"fold": Fraction(-1)}
        return reached, {
            Ending(f"{line}_on_{wagered}", nets[line] * wagered, wagered): orders
            for (line, wagered), orders in ended.items()
        }


def _holding(rules: StudRules, hand: Hand) -> str:
    """What a player would call the cards so far."""
    (rank, most), *others = Counter(hand.ranks).most_common()
    if most == 1:
        return "suited" if hand.is_suited else "unsuited"
    if most > 2:
        return "three_of_a_kind" if most == 3 else "four_of_a_kind"
    if others and others[0][1] == 2:
        return "two_pair"
    line = rules.line_of("one_pair", RANKS[rank])
    return "low_pair" if line == NO_LINE else line


def _choice_rows(play: BestPlay) -> Iterator[dict[str, Any]]:
    every_choice = {added: name for names in play.rules.choices.values() for added, name in names.items()}
    columns = {added: f"{name}_ev_units" for added, name in every_choice.items()}
    for seen, names in play.rules.choices.items():
        stakes, unit, orders = play.stakes(seen), play.one_unit(seen), perm(52, seen)
        for order, hand in enumerate(_hands(seen), 1):
            described = {
                "cards_seen": seen,
                "seen_ranks": "".join(RANKS[rank] for rank in hand.ranks),
                "is_one_suit": hand.is_suited,
                "holding": _holding(play.rules, hand),
                "seen_order": order,
            }
            for wagered in stakes:
                state = hand, wagered
                yield {
                    **described,
                    "wagered_units": wagered,
                    "probability": play.reached[state] / orders,
                    "best_choice": names[play.best[state]],
                    "best_ev_units": play.worth[state] / unit,
                    **{columns[added]: value / unit for added, value in play.values[state].items()},
                }


def _player(play: BestPlay) -> Player:
    import numpy as np

    # For each number of cards: the best choice, by the units wagered, whether they are suited, and their ranks.
    charts = {seen: np.zeros((max(play.stakes(5)) + 1, 2, *[13] * seen), np.int8) for seen in (2, 3, 4)}
    for (hand, wagered), added in play.best.items():
        charts[len(hand.ranks)][wagered, int(hand.is_suited), *hand.ranks] = added

    def play_rounds(random: Random, rounds: int) -> Doubles:
        cards = deal(1, 5, random, rounds)
        wagered, has_folded = np.ones(rounds, int), np.zeros(rounds, bool)
        for seen, chart in charts.items():
            ranks = np.sort(cards[:, :seen] // 4)[:, ::-1]
            is_suited = (cards[:, :seen] % 4 == cards[:, :1] % 4).all(axis=1)
            added = chart[wagered, is_suited.astype(int), *ranks.T]
            has_folded |= added == FOLD
            wagered += np.where(has_folded, 0, added)
        lines, places = _lines(play.rules, cards)
        nets = np.array(
            [[float(play.nets[line] * units) for units in range(wagered.max() + 1)] for line in lines]
        )
        return np.where(has_folded, -wagered, nets[places, wagered])

    return play_rounds


def _solve_stud(rules: StudRules, pays: Pays) -> Solution:
    play = BestPlay(rules, pays)
    label = f"up to {odds_label(max(play.nets.values()))} on each bet"
    return Solution(play.endings, on_first_round(partial(_player, play)), label, partial(_choice_rows, play))


def stud_game(name: str, label: str, wager_label: str, rules: StudRules, in_words: str = "") -> Game:
    """Its one bet is `<name>/best_play`."""
    wager = SolvedWager(
        "best_play",
        f"{label}: best play",
        wager_label,
        rules.lines,
        partial(_solve_stud, rules),
        rules=in_words,
    )
    summary, payouts = f"{label} under the best play", packaged(name, "paytable")
    return table_game(name, summary, lambda _: [wager], payouts=payouts, game_label=label, family="cards")
