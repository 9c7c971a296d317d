"""What `--bet` and `--bet-template` say of the rounds' bets."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from oddsdb.auditing.catalogue import only_bet
from oddsdb.auditing.log.columns import FIELD, require_template
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.options import AuditOptions
from oddsdb.auditing.payouts.rules import as_logged
from oddsdb.auditing.tally import Tally, joined
from oddsdb.core.errors import OddsError, at
from oddsdb.intake.values.typed import Number, shown
from oddsdb.paytables.options import NOT_PLAYED, PlayedStakes
from oddsdb.pricing.jackpots import at_stake
from oddsdb.pricing.resolver import Resolver, played_at
from oddsdb.pricing.sources import BetSource
from oddsdb.warehouse.plugins.bet_finder import Listed


def _require_one_way_to_bets(bets: Sequence[BetSource], template: str | None, column: str | None) -> None:
    if len(bets) + (template is not None) + (column is not None) > 1:
        raise OddsError("Give only one of --bet, --bet-template and --bet-column, and to --bet only one bet.")
    if bets and isinstance(bet := bets[0], str) and (not bet.strip() or FIELD.search(bet)):
        raise OddsError(
            f"--bet takes one id or a file, and {shown(bet)} is neither. For ids from columns use --bet-template."
        )
    if template is not None:
        require_template(template)


def with_bets(
    resolver: Resolver, options: AuditOptions, stake: Number | None
) -> tuple[AuditOptions, Listed | None]:
    """The options with what `--bet` and the house's games add, and the one bet of all rounds if there is one."""
    _require_one_way_to_bets(resolver.sources, options.bet, options.bet_column)
    if not resolver.sources:
        # A mistake in the settings does not stop a log of ids.
        with suppress(OddsError):
            options = replace(options, games={} if options.bet else resolver.house_games)
        return options, None
    (source,) = resolver.sources
    if game := resolver.house_game(source):
        options = replace(options, name=game.name, games=resolver.house_games)
        if game.template:
            with at(game.name):
                require_template(game.template)
            return replace(options, bet=game.template), None
    elif options.stake_column is not None and not isinstance(source, str):
        # The log has the stakes played, so --stake can only be the one that the prizes are for.
        options = replace(options, stake=None)
    played = NOT_PLAYED if stake is None else played_at(stake)
    listed = only_bet(resolver, game) if game else resolver.one(source, played)
    return replace(options, bet=listed.bet.bet_id), listed


def at_logged_stake(listed: Listed, resolver: Resolver, log: Log, stake: Number | None) -> Listed:
    """A jackpot is money, and is counted in the stake of the first round."""
    if not (listed.bet.jackpot and listed.bet.jackpot.amount):
        return listed
    logged = log.run(f"select stake from {log.sample} where stake > 0 limit 1")
    first = tuple(as_logged(amount) for (amount,) in logged)
    if stake is None:
        return resolver.one(resolver.sources[0], PlayedStakes(first))
    return listed._replace(bet=at_stake(listed.bet, next(iter(first), None)))


def require_use_for_busts(options: AuditOptions) -> None:
    templates = {game.name: game.template for game in options.games.values()}
    if options.bet:
        templates = {options.name: options.bet}
    has_use = any(
        options.has_steps_taken(name) for name, text in templates.items() if FIELD.search(text or "")
    )
    if options.bust_column is not None and not has_use:
        raise OddsError(
            "--bust-column is for a log of the steps taken. Give --steps taken, and --bet-template or a game of "
            "the house that has a template."
        )


def ask_whether_prizes_are_money(resolver: Resolver, tallies: Sequence[Tally]) -> None:
    """Where most wins are impossible. A paytable's reader asks that, once it is given a stake other than 1."""
    rounds, stakes, losses = joined(tallies, "play.rounds", "play.lowest_stakes", "losses")
    wins = rounds.sum() - losses.sum()
    if (stakes != 1).any() and 2 * sum(tally.impossible_rows for tally in tallies) > wins:
        commonest = stakes[np.where(stakes == 1, 0, rounds).argmax()]
        resolver.one(resolver.sources[0], PlayedStakes((as_logged(commonest),)))
