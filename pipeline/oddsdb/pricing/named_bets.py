"""The bets that one of the house's names stands for."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from oddsdb.core.arrays import Doubles, Random
from oddsdb.core.bets import Bet
from oddsdb.core.errors import OddsError
from oddsdb.core.game import Offer, Player
from oddsdb.core.house_games import HouseGame
from oddsdb.runtime.progress import note
from oddsdb.warehouse.plugins.bet_finder import BetFinder, Listed


def _mixed_player(players: Sequence[Player], shares: Sequence[Fraction]) -> Player:
    def play(random: Random, rounds: int) -> Doubles:
        import numpy as np

        counts = random.multinomial(rounds, list(map(float, shares))).tolist()
        return np.concatenate(
            [each(random, count) for each, count in zip(players, counts, strict=True) if count]
        )

    return play


def named_bets(game: HouseGame, finder: BetFinder, as_staked: Callable[[Bet], Bet]) -> list[Listed]:
    """Shares make one bet, and so do an edge and a deviation. A pattern or a paytable can have many."""
    if game.is_stand_in:
        note(
            f"{game.name} is known only by its edge and deviation. A simple bet with those two stands in for it, so "
            "the figures are approximate.",
            kind="stand-in",
        )
        return [Listed(game.stand_in(), Offer())]
    found = [(Listed(as_staked(bet), offer), share) for (bet, offer), share in finder.of_house(game)]
    if not found:
        raise OddsError("It has only a template, which is for logs. Give it a bet under [house].")
    shared = [(listed, share) for listed, share in found if share]
    if len(shared) < 2:
        return [listed for listed, _ in found]
    players = [listed.offer.play for listed, _ in shared if listed.offer.play]
    play = _mixed_player(players, [share for _, share in shared]) if len(players) == len(shared) else None
    return [Listed(game.mixed([(listed.bet, share) for listed, share in shared]), Offer(play=play))]
