"""Tests whether steps were survived as often as they should be, however the players chose to stop.

A rigged game might survive some steps with the chance p ** hazard in place of p. The likelihood ratio of that to an
honest game is a product over the steps played, and each factor has the mean 1 whatever came before. So has an average
of such ratios, which therefore ever reaches R with a chance of at most 1 / R (Ville's inequality).
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, log
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import logsumexp

from oddsdb.core.arrays import Doubles, Ints
from oddsdb.core.chances import NEARLY_NEVER
from oddsdb.core.runs import Run

# From a loss that is 0.4% likelier to one that is 55 times as likely, and then as much less likely.
_HARSH = np.exp(2.0 ** np.arange(-8, 2.5, 0.5))
_HAZARDS = np.concatenate([_HARSH, 1 / _HARSH])
# A level is floor(ln(stake)). These cover every stake that a log may have.
STAKE_LEVELS = range(-28, 36)
# What the rigging may touch: every step, one step, all from one step on, or all stakes from one level up.
_ALL, _EACH_OTHER = 1 / 2, 1 / 6


class Played(NamedTuple):
    """Rounds that ended at the same step, as parallel arrays. Of the `rounds`, `losses` were lost."""

    run: Run
    stake_levels: Ints
    rounds: Ints
    losses: Ints


@dataclass(frozen=True)
class Survived:
    """The verdict is "low" if too few steps were survived. `where` says which steps show that most."""

    p_value: float
    verdict: Literal["ok", "low", "high"]
    losses: int
    expected_losses: float
    where: str


class _Evidence:
    """Each row has the log likelihood ratio for each hazard, and then the losses and the expected losses."""

    def __init__(self, played: Iterable[Played]) -> None:
        played = list(played)
        self.names = {step.number: step.name for run, *_ in played for step in (*run.won, *run.lost)}
        self.by_step = np.zeros((max(self.names), len(_HAZARDS) + 2))
        self.by_level = np.zeros((len(STAKE_LEVELS), len(_HAZARDS) + 2))
        for run, levels, rounds, losses in played:
            for is_lost, counts in ((False, rounds - losses), (True, losses)):
                if counts.any() and (steps := run.lost if is_lost else run.won):
                    numbers, _, chances, risks = map(np.array, zip(*steps, strict=True))
                    rows = _round_rows(chances, risks, is_lost)
                    np.add.at(self.by_step, numbers - 1, counts.sum() * rows)
                    np.add.at(self.by_level, levels - STAKE_LEVELS[0], np.outer(counts, rows.sum(axis=0)))

    def parts(self) -> tuple[list[str], Doubles, Doubles]:
        """The name, the weight and the row of each part that may be rigged. The weights add up to at most 1."""
        numbers = np.arange(1, len(self.by_step) + 1)
        steps = [self.names.get(number, "") for number in numbers.tolist()]
        names = [
            "in all",
            *(f"at {step}" for step in steps),
            *(f"at {step} and beyond" for step in steps),
            *(f"at stakes from {exp(level):.3g} up" for level in STAKE_LEVELS),
        ]
        step_weights = _EACH_OTHER / (numbers * (numbers + 1))
        level_weights = np.full(len(STAKE_LEVELS), _EACH_OTHER / len(STAKE_LEVELS))
        from_step, from_level = (rows[::-1].cumsum(axis=0)[::-1] for rows in (self.by_step, self.by_level))
        return (
            names,
            np.concatenate([[_ALL], step_weights, step_weights, level_weights]),
            np.vstack([from_step[:1], self.by_step, from_step, from_level]),
        )


def step_log_ratios(chances: Doubles, hazards: Doubles, is_lost: bool) -> Doubles:
    """A row for each step of one round, and a column for each hazard."""
    logs = np.log(chances)
    ratios = np.outer(logs, hazards - 1)
    if is_lost:
        ratios[-1] = np.log(np.expm1(hazards * logs[-1]) / np.expm1(logs[-1]))
    return ratios


def _round_rows(chances: Doubles, risks: Doubles, is_lost: bool) -> Doubles:
    """A row as in `_Evidence` for each step of one round."""
    rows = np.column_stack([step_log_ratios(chances, _HAZARDS, is_lost), np.zeros(len(chances)), risks])
    rows[-1, -2] = is_lost
    return rows


def judge_survival(played: Iterable[Played], alpha: float) -> Survived:
    """An honest game is "low" or "high" with at most the chance alpha."""
    names, weights, rows = _Evidence(played).parts()
    evidence = rows[:, :-2] + np.log(weights / len(_HAZARDS))[:, None]
    p_value = exp(min(max(-logsumexp(evidence), log(NEARLY_NEVER)), 0))
    part, hazard = np.unravel_index(evidence.argmax(), evidence.shape)
    (losses, expected), (part_losses, part_expected) = rows[0, -2:], rows[part, -2:]
    return Survived(
        p_value,
        "ok" if p_value > alpha else "low" if _HAZARDS[hazard] > 1 else "high",
        round(losses),
        float(expected),
        f"{names[part]}, {part_losses:,.0f} rounds were lost where {part_expected:,.1f} are expected",
    )
