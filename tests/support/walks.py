"""Plain solutions of walks in fractions, to compare the product with."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate
from math import ceil, inf, lcm

from oddsdb.risk.walks.steps import Steps


def _in_whole_steps(chances, bankroll, goal):
    """The steps in a stake, and then the chances by net, the bankroll and the goal in such steps."""
    stake = lcm(*(Fraction(amount).denominator for amount in (bankroll, *chances)))
    by_net = {int(Fraction(net) * stake): Fraction(p) for net, p in chances.items()}
    return stake, by_net, int(Fraction(bankroll) * stake), ceil(Fraction(goal) * stake) if goal else inf


def solve_to_goal(chances, bankroll, goal):
    """The chance of ruin and the expected rounds, by Gaussian elimination over every reachable balance."""
    if all(net == 0 for net in chances):
        return Fraction(0), None
    stake, chances, bankroll, goal = _in_whole_steps(chances, bankroll, goal)
    balances, frontier = set(), {bankroll}
    while frontier:
        balances |= frontier
        frontier = {b + net for b in frontier for net in chances if stake <= b + net < goal} - balances

    # Each balance is a linear form in other balances, "ruin" and "rounds".
    forms = {}
    for balance in balances:
        form = forms[balance] = {"rounds": Fraction(1)}
        for net, p in chances.items():
            if balance + net < goal:
                term = "ruin" if balance + net < stake else balance + net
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


def final_balances(chances, bankroll, rounds, goal=None):
    """{balance: probability} when play stops, and the expected rounds. Unlimited money starts at 0."""
    stake, chances, start, goal = _in_whole_steps(chances, bankroll or 0, goal)
    lowest, cases = stake if bankroll else -inf, lcm(*(p.denominator for p in chances.values()))
    weights = {net: int(p * cases) for net, p in chances.items()}
    # Each round has so many equally likely `cases`, and all of their sequences are counted.
    playing, stopped, played = Counter({start: cases**rounds}), Counter(), 0
    for _ in range(rounds):
        played += playing.total()
        after = Counter()
        for balance, ways in playing.items():
            for net, weight in weights.items():
                (after if lowest <= balance + net < goal else stopped)[balance + net] += (
                    ways // cases * weight
                )
        playing = after
    ends = sorted((stopped + playing).items())
    return {Fraction(end, stake): Fraction(ways, cases**rounds) for end, ways in ends}, Fraction(
        played, cases**rounds
    )


def solve_within(chances, bankroll, rounds, goal=None):
    """The chance of ruin and the expected rounds."""
    balances, played = final_balances(chances, bankroll, rounds, goal)
    return sum((p for balance, p in balances.items() if balance < 1), Fraction(0)), played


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
    return final_balances(chances, None, rounds)[0]


def steps_of(chances):
    return Steps.merged((Fraction(net), Fraction(p)) for net, p in chances.items())
