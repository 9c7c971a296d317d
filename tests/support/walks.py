"""Plain solutions of walks in fractions, to compare the product with."""

from fractions import Fraction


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
