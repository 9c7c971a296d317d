"""Plain solutions of walks in fractions, to compare the product with."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate

from oddsdb.risk.walks.steps import Steps


def solve_to_goal(chances, bankroll, goal):
    """The chance of ruin and the expected rounds, by Gaussian elimination over every reachable balance."""
    if all(net == 0 for net in chances):
        return Fraction(0), None
    balances, frontier = set(), {Fraction(bankroll)}
    while frontier:
        balances |= frontier
        frontier = {b + net for b in frontier for net in chances if 1 <= b + net < goal} - balances

    # Each balance is a linear form in other balances, "ruin" and "rounds".
    forms = {}
    for balance in balances:
        form = forms[balance] = {"rounds": Fraction(1)}
        for net, p in chances.items():
            if balance + net < goal:
                term = "ruin" if balance + net < 1 else balance + net
                form[term] = form.get(term, 0) + p
    for balance in [*sorted(balances - {bankroll}), bankroll]:
        form = forms.pop(balance)
        leaving = 1 - form.pop(balance, 0)
        form = {term: weight / leaving for term, weight in form.items()}
        for other in forms.values():
            if share := other.pop(balance, 0):
                for term, weight in form.items():
                    other[term] = other.get(term, 0) + share * weight
    return form.get("ruin", Fraction(0)), form["rounds"]


def solve_within(chances, bankroll, rounds, goal=None):
    """The chance of ruin and the expected rounds, by carrying every balance forward."""
    balances, ruin, played = {Fraction(bankroll): Fraction(1)}, Fraction(0), Fraction(0)
    for _ in range(rounds):
        played += sum(balances.values())
        after = {}
        for balance, mass in balances.items():
            for net, p in chances.items():
                if balance + net < 1:
                    ruin += mass * p
                elif goal is None or balance + net < goal:
                    after[balance + net] = after.get(balance + net, 0) + mass * p
        balances = after
    return ruin, played


def final_balances(chances, bankroll, rounds, goal=None):
    """{balance: probability} when play stops, and the expected rounds. Unlimited money starts at 0."""
    playing, stopped, played = {Fraction(bankroll or 0): Fraction(1)}, Counter(), Fraction(0)
    for _ in range(rounds):
        played += sum(playing.values())
        after = Counter()
        for balance, mass in playing.items():
            for net, p in chances.items():
                stops = (bankroll and balance + net < 1) or (goal and balance + net >= goal)
                (stopped if stops else after)[balance + net] += mass * p
        playing = after
    return dict(sorted((stopped + Counter(playing)).items())), played


def session_figures(chances, bankroll, rounds, goal=None, stake=1):
    """The columns of `session_odds`. The bankroll and the goal are in stakes."""
    balances, played = final_balances(chances, bankroll, rounds, goal)
    results = {stake * (balance - (bankroll or 0)): p for balance, p in balances.items()}
    reached = list(zip(results, accumulate(results.values()), strict=True))
    figures = {
        "ruin_probability": sum(p for balance, p in balances.items() if bankroll and balance < 1),
        "goal_probability": goal and sum(p for balance, p in balances.items() if balance >= goal),
        "ahead_probability": sum(p for result, p in results.items() if result > 0),
        "expected_rounds": played,
        "expected_result": sum(result * p for result, p in results.items()),
        **{f"result_p{n:02d}": next(r for r, p in reached if p >= Fraction(n, 100)) for n in (5, 50, 95)},
    }
    return {name: None if figure is None else float(figure) for name, figure in figures.items()}


def total_of(chances, rounds):
    """{total: probability} after these rounds."""
    totals = {Fraction(0): Fraction(1)}
    for _ in range(rounds):
        after = {}
        for total, mass in totals.items():
            for net, p in chances.items():
                after[total + net] = after.get(total + net, 0) + mass * p
        totals = after
    return totals


def steps_of(chances):
    return Steps.merged((Fraction(net), Fraction(p)) for net, p in chances.items())
