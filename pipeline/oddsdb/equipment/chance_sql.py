"""SQL for the odds book that keeps a chance off 0 and 1 where a double has rounded it to one of them."""


def short_of_certain(chance: str, can_fail: str) -> str:
    """At most the last double below 1, where `can_fail` holds."""
    return f"if({can_fail} and {chance} = 1, 1 - pow(2, -53), {chance}) as {chance}"


def above_impossible(chance: str, can_happen: str = "true") -> str:
    """At least the first double above 0, where `can_happen` holds."""
    return f"if({can_happen} and {chance} = 0, pow(2, -1074), {chance}) as {chance}"


# A bet that can win can reach any goal, and can end any session ahead.
RUIN_SQL = short_of_certain("ruin_probability", "goal_units is not null and win_probability > 0")
TEXTBOOK_RUIN_SQL = short_of_certain("ruin_normal_approx", "goal_units is not null")
AHEAD_SQL = above_impossible("ahead_probability", "win_probability > 0")
