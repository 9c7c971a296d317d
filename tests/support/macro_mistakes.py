"""Calls of every published macro with an argument that may be out of range."""

from functools import partial

# For a parameter that is no plain number: a value that is right, and some that are wrong.
_NOT_NUMBERS = {
    "hero_range": ("'AA'", ["'ZZ'", "''"]),
    "villain_range": ("'KK'", ["'ZZ'"]),
    "hand_range": ("'AK'", ["'ZZ'"]),
    "visible_cards": ("'As'", ["'AsAs'"]),
    "hole_cards": ("'AsAhKsKh'", ["'AsAsKsKh'", "'AAKK'"]),
    "bet_id": ("'roulette/european/red'", ["'no/such/bet'"]),
    "rounding": ("'down'", ["'up'"]),
    "probabilities": ("[0.5, 0.5]", ["[0.5]", "[0.5, 0.6]"]),
    "results": ("[1, 2]", []),
    "stacks": ("[1, 2]", ["[1]", "[-1, 2]"]),
    "prizes": ("[2, 1]", ["[1, 2]"]),
}
# DuckDB 1.1 takes these by name only.
_DEFAULTED = {"max_profit", "rtp", "bonus_draws", "second_drum_balls", "in_favour", "z", "buy_in_bb"}
_DEFAULTED |= {"decimals", "rounding", "max_payout", "max_multiplier", "cashback"}
_RIGHT_NUMBERS = {"cashback": "0.01", "target": "2", "goal": "2", "decimal_odds": "2", "american_odds": "100"}
_DEFAULTED_IN = {"session_odds": {"stake", "goal"}, "session_balances": {"stake", "goal"}}


def _call(name, kind, arguments):
    return f"{'from' if 'table' in kind else 'select'} {name}({', '.join(arguments)})"


def mistakes(connection):
    """For each macro's name, calls in which one argument at a time is spoilt."""
    calls = {}
    macros = (
        "from duckdb_functions() where not internal and schema_name = 'main' and function_type like '%macro'"
    )
    for name, kind, parameters in connection.sql(
        f"select distinct function_name, function_type, parameters {macros}"
    ).fetchall():
        choices = [
            _NOT_NUMBERS.get(p) or (_RIGHT_NUMBERS.get(p, "1"), ["-1", "'inf'::double"]) for p in parameters
        ]
        call, defaulted = partial(_call, name, kind), _DEFAULTED | _DEFAULTED_IN.get(name, set())
        calls[name] = [
            call(
                (f"{parameter} := " if parameter in defaulted else "") + (wrong if n == spoilt else right)
                for n, (parameter, (right, _)) in enumerate(zip(parameters, choices, strict=True))
            )
            for spoilt, (_, wrongs) in enumerate(choices)
            for wrong in wrongs
        ]
    return calls
