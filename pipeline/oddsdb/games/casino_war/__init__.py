"""Casino War, off the top of a fresh shoe. Player and dealer get a card each, and the higher rank wins; aces are high.

On a tie the player surrenders half the stake, or goes to war with a second, equal bet and each gets another card.
The dealer's higher card takes both bets. Otherwise the second bet is paid and the first pushes. The tie bet wins if
the first two cards tie. Cards that are burned unseen change no chance, and are left out.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from oddsdb.core.arrays import Doubles, Random
from oddsdb.core.wagers import Pays
from oddsdb.core.words import counted
from oddsdb.equipment.cards.deck import deal
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.solved_wager import Ending, Solution, SolvedWager, odds_label
from oddsdb.equipment.table_game import shoe_game, shoe_rule

LOSE = Ending("lose", Fraction(-1))


def tie_chance(decks: int) -> Fraction:
    return Fraction(4 * decks - 1, 52 * decks - 1)


def second_tie_chance(decks: int) -> Fraction:
    """The first tie has taken two cards of one rank."""
    left = [4 * decks - 2, *[4 * decks] * 12]
    return Fraction(sum(count * (count - 1) for count in left), sum(left) * (sum(left) - 1))


def _after_war(name: str, net: Fraction) -> Ending:
    """A win is paid on the second bet alone, and a loss falls on both."""
    return Ending(name, net if net > 0 else 2 * net, wagered_units=2)


def solve_main_bet(decks: int, pays: Pays) -> Solution:
    win, surrender = Ending("win", pays("win")), Ending("surrender", pays("surrender"))
    war_win, war_tie = _after_war("war_win", pays("war_win")), _after_war("war_tie", pays("war_tie"))
    war_loss = _after_war("war_loss", Fraction(-1))
    tie, second_tie = tie_chance(decks), second_tie_chance(decks)
    war = {war_win: (1 - second_tie) / 2, war_tie: second_tie, war_loss: (1 - second_tie) / 2}
    war_value = sum(chance * ending.net_units for ending, chance in war.items())
    # Where the two are of equal value, the player goes to war.
    goes_to_war = war_value >= surrender.net_units
    after_tie = war if goes_to_war else {surrender: Fraction(1)}
    endings = {win: (1 - tie) / 2, LOSE: (1 - tie) / 2} | {end: tie * p for end, p in after_tie.items()}

    def play(random: Random, rounds: int) -> Doubles:
        import numpy as np

        player, dealer, war_player, war_dealer = deal(decks, 4, random, rounds).T // 4
        rule_card = [
            (player > dealer, win),
            (player < dealer, LOSE),
            (np.full(rounds, not goes_to_war), surrender),
            (war_player > war_dealer, war_win),
            (war_player == war_dealer, war_tie),
            (war_player < war_dealer, war_loss),
        ]
        return np.select([case for case, _ in rule_card], [float(end.net_units) for _, end in rule_card])

    choice = {
        "decks": decks,
        "probability": tie,
        "best_choice": "war" if goes_to_war else "surrender",
        "best_ev_units": max(war_value, surrender.net_units),
        "war_ev_units": war_value,
        "surrender_ev_units": surrender.net_units,
        "win_units": win.net_units,
    }
    return Solution(endings, play, odds_label(win.net_units), lambda: [choice])


def solve_tie_bet(decks: int, pays: Pays) -> Solution:
    win = Ending("win", pays("tie"))

    def play(random: Random, rounds: int) -> Doubles:
        import numpy as np

        player, dealer = deal(decks, 2, random, rounds).T // 4
        return np.where(player == dealer, float(win.net_units), -1.0)

    return Solution({win: tie_chance(decks), LOSE: 1 - tie_chance(decks)}, play, odds_label(win.net_units))


def _table(decks: int) -> Iterator[SolvedWager]:
    shoe = counted(decks, "deck")
    wager = partial(SolvedWager, variant=f"{decks}d", variant_label=shoe)
    yield wager(
        f"{decks}d/best_play",
        f"Casino War: best play ({shoe})",
        "Main bet",
        ("win", "war_win", "war_tie", "surrender"),
        partial(solve_main_bet, decks),
        rules=f"{shoe_rule(decks)} The higher card wins, and aces are high. On a tie the player surrenders or goes to "
        "war with a second, equal bet, whichever is better. A lost war takes both bets. "
        "If it is won or tied, only the second bet is paid.",
    )
    yield wager(
        f"{decks}d/tie",
        f"Casino War: tie ({shoe})",
        "Tie",
        ("tie",),
        partial(solve_tie_bet, decks),
        is_side_bet=True,
        rules=f"{shoe_rule(decks)} The first two cards must be of one rank.",
    )


GAME = shoe_game(
    "casino_war",
    "Casino War under the best play, and its tie bet",
    _table,
    most_decks=12,
    game_label="Casino War",
    family="cards",
    headline_variant="6d",
    defaults=packaged("casino_war"),
)
