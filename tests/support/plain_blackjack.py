"""Blackjack the plain way, card by card. Cards are their values, with 1 for an ace."""

from collections import Counter
from fractions import Fraction as F
from functools import cache

from oddsdb.games.blackjack.hands import all_hands
from oddsdb.games.blackjack.kernels import ACTIONS


def total(cards):
    return sum(cards) + 10 * (1 in cards and sum(cards) <= 11)


def with_card(cards, card):
    return tuple(sorted((*cards, card)))


@cache
def draws(shoe, is_infinite=False):
    """Each card, its chance, and the shoe that it leaves."""
    return [
        (n + 1, count / sum(shoe), shoe if is_infinite else (*shoe[:n], count - 1, *shoe[n + 1 :]))
        for n, count in enumerate(shoe)
        if count
    ]


@cache
def dealer(cards, shoe, hits_soft_17, is_infinite=False):
    """The law of the final total: 0 for a bust, and 22 for a blackjack."""
    best = total(cards)
    if best > 17 or (best == 17 and not (hits_soft_17 and sum(cards) == 7)):
        return {0 if best > 21 else 22 if (best, len(cards)) == (21, 2) else best: 1}
    law = Counter()
    for card, chance, rest in draws(shoe, is_infinite):
        for result, later in dealer(with_card(cards, card), rest, hits_soft_17, is_infinite).items():
            law[result] += chance * later
    return law


def best_value(cards, up, shoe, hits_soft_17):
    """Of standing, hitting and doubling, with a hole card that is known to make no blackjack."""

    @cache
    def stand(cards, shoe):
        law = dealer((up,), shoe, hits_soft_17)
        signs = {
            result: -1 if sum(cards) > 21 else (total(cards) > result) - (total(cards) < result)
            for result in law
        }
        return sum(signs[result] * chance for result, chance in law.items() if result != 22)

    @cache
    def play(cards, shoe):
        if total(cards) >= 21:
            return stand(cards, shoe)
        return max(stand(cards, shoe), sum(p * play(with_card(cards, c), rest) for c, p, rest in draws(shoe)))

    double = 2 * sum(p * stand(with_card(cards, c), rest) for c, p, rest in draws(shoe))
    return max(play(cards, shoe), double) / (1 - dealer((up,), shoe, hits_soft_17).get(22, 0))


def dealt_out(solution, shoe):
    """The law of a round of plain blackjack under the solution's strategy, following every card of every split hand."""
    rules, places = (
        solution.game.rules,
        {cards: n for n, cards in reversed(list(enumerate(all_hands().cards)))},
    )
    is_infinite = rules.decks is None

    def action(actions, cards, up):
        return ACTIONS[actions[places[tuple(card - 1 for card in cards)], up - 1]]

    def finished(actions, cards, up, shoe):
        """((total or -1, stake), chance, shoe left)"""
        if sum(cards) > 21 or (chosen := action(actions, cards, up)) == "stand":
            yield (total(cards) if sum(cards) <= 21 else -1, 1), 1, shoe
            return
        for card, chance, rest in draws(shoe, is_infinite):
            made = with_card(cards, card)
            if chosen == "double":
                yield (total(made) if sum(made) <= 21 else -1, 2), chance, rest
            else:
                yield from ((end, chance * p, left) for end, p, left in finished(actions, made, up, rest))

    def split(card, up, shoe):
        plan, states, ends = solution.splits[card - 1], Counter({((), 2, shoe): 1}), Counter()
        while states:
            following = Counter()
            for (done, hands, left), chance in states.items():
                if len(done) == hands:
                    ends[done, left] += chance
                    continue
                for second, p, rest in draws(left, is_infinite):
                    if second == card and hands < plan.limits[up - 1]:
                        following[done, hands + 1, rest] += chance * p
                        continue
                    for end, q, last in finished(plan.strategy.actions, with_card((card,), second), up, rest):
                        following[tuple(sorted((*done, end))), hands, last] += chance * p * q
            states = following
        return ends

    def net(done, result):
        if result == 22 and rules.hole_card == "peek":
            return -1
        spared = result == 22 and rules.hole_card != "lose_all"
        return sum(
            -1 if spared and own > 0 else stake * ((own > result) - (own < result)) for own, stake in done
        )

    law, deals = Counter(), Counter()
    for first, p, rest in draws(shoe, is_infinite):
        for second, q, later in draws(rest, is_infinite):
            for up, r, left in draws(later, is_infinite):
                deals[with_card((first,), second), up, left] += p * q * r
    for (cards, up, left), chance in deals.items():
        chosen, ends = action(solution.actions, cards, up), Counter()
        if total(cards) == 21 or chosen == "surrender":
            blackjack = dealer((up,), left, rules.dealer_hits_soft_17, is_infinite).get(22, 0)
            law[0 if total(cards) == 21 else -1] += chance * blackjack
            law[rules.blackjack_pays if total(cards) == 21 else F(-1, 2)] += chance * (1 - blackjack)
        elif chosen == "split":
            ends = split(cards[0], up, left)
        else:
            for end, p, rest in finished(solution.actions, cards, up, left):
                ends[(end,), rest] += p
        for (done, rest), p in ends.items():
            for result, q in dealer((up,), rest, rules.dealer_hits_soft_17, is_infinite).items():
                law[net(done, result)] += chance * p * q
    return {F(result): chance for result, chance in law.items() if chance}
