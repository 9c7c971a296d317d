"""Walks of a bankroll over any outcome distribution. Nothing here knows a game."""

from oddsdb.risk.scenarios import SCENARIOS

STAGES = (SCENARIOS,)
