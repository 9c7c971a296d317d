"""Makes a game of one side bet on the top cards of a fresh shoe. Its ids are `<game>/<decks>d`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from oddsdb.core.arrays import Array, Random
from oddsdb.core.game import Game
from oddsdb.core.wagers import LOSE, Draw, Wager
from oddsdb.core.words import counted
from oddsdb.equipment.cards.first_cards import MAX_DECKS
from oddsdb.equipment.solved_wager import with_payouts
from oddsdb.equipment.table_game import shoe_game, shoe_rule


def side_bet(
    name: str,
    label: str,
    summary: str,
    *,
    lines: Sequence[str],
    count: Callable[[int], Sequence[int]],
    deal: Callable[[int, Random, int], Array],
    headline_variant: str,
    rules: str = "",
    synonyms: Sequence[str] = (),
) -> Game:
    """`lines` are those of its paytable, and after them comes the loss.

    For a number of decks, `count` gives the ways of each, and `deal` the place of each round's among them.
    """

    def table(decks: int) -> Iterator[Wager[str | None]]:
        yield Wager(
            f"{decks}d",
            f"{label} ({counted(decks, 'deck')})",
            Draw((*lines, None), partial(count, decks), partial(deal, decks)),
            lambda line, pays: (line, pays(line)) if line else LOSE,
            variant=f"{decks}d",
            variant_label=counted(decks, "deck"),
            wager=name,
            wager_label=label,
            rules=partial(with_payouts, f"{shoe_rule(decks)} {rules}", lines),
            is_side_bet=True,
        )

    return shoe_game(
        name,
        summary,
        table,
        most_decks=MAX_DECKS,
        game_label=label,
        family="cards",
        headline_variant=headline_variant,
        synonyms=synonyms,
        defaults={"decks": list(range(1, MAX_DECKS + 1))},
    )
