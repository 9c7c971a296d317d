"""The terms that each of the house's games is judged under."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from oddsdb.auditing.log.names import has_name_sql
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.rules import USUAL_DECIMALS, Caps, PayoutRules, RulesByName, decimals_shown
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, at
from oddsdb.core.game import Settings
from oddsdb.core.terms import Terms
from oddsdb.intake.values.house_terms import PAYOUT_TERMS, house_of
from oddsdb.pricing.resolver import Resolver
from oddsdb.runtime.progress import note


class TermsInForce:
    """The options that were `given` hold over a game's own terms, and those over [house]. Notes say which are used."""

    def __init__(self, resolver: Resolver, given: Mapping[str, Any], logs: Sequence[Log]) -> None:
        self._resolver, self._given, self._logs = resolver, given, logs
        self.of = cache(self._rules)

    def _has_own(self, name: str) -> bool:
        game = self._logs[0].options.game(name)
        return bool(game and game.terms.keys() & PAYOUT_TERMS)

    def _settings(self, name: str) -> Settings:
        return self._resolver.settings_for(name) if self._has_own(name) else self._resolver.settings

    @cached_property
    def _decimals_shown(self) -> int:
        """By the first wins of the games whose decimals are not stated."""

        def shown_by(log: Log) -> int:
            names = [name for name in log.names.possible if self._settings(name)["decimals"] is None]
            query = f"select stake, payout from {log.sample} where payout <> 0 and {has_name_sql(names)}"
            return decimals_shown(np.reshape(log.run(query) if names else [], (-1, 2)), noise=1e-13)

        if (decimals := max(map(shown_by, self._logs))) != USUAL_DECIMALS[0]:
            if self._logs[0].options.monitor:
                raise OddsError(
                    f"The amounts show {decimals} decimals. A longer log may show others, which would change the "
                    f"monitor's earlier days. Give the currency's own, such as --decimals {decimals}."
                )
            note(f"The amounts show {decimals} decimals. If the currency has others, give --decimals.")
        return decimals

    def _rules(self, name: str) -> PayoutRules:
        settings, stake = self._settings(name), self._logs[0].options.stake
        # A logged payout does not include cashback.
        house = house_of(settings).without_cashback
        with at(name) if self._has_own(name) else nullcontext():
            if house.max_multiplier is not None and house.max_multiplier < 1:
                raise OddsError(
                    f"A maximum multiplier of {decimal_text(house.max_multiplier)} is below the stake. "
                    "Give 1 or more."
                )
            if stake:
                # It refuses a stake that this house could not take.
                Terms(stake, house)
        decimals = self._decimals_shown if house.decimals is None else house.decimals
        rules = PayoutRules(decimals, settings["rounding"] or "unknown", Caps(replace(house, decimals=None)))
        in_force = [key for key in PAYOUT_TERMS if settings[key] is not None]
        if stake or in_force or self._has_own(name):
            whose = f" of {name}" * self._has_own(name)
            staked = f"a stake of {decimal_text(stake)}, " if stake else ""
            stated = ", ".join(key for key in in_force if self._given[key] is None)
            note(f"Terms{whose}: {staked}{rules}." + f" From the settings: {stated}." * bool(stated))
        return rules

    def among(self, names: Iterable[str]) -> RulesByName:
        return RulesByName({name: self.of(name) for name in names})
