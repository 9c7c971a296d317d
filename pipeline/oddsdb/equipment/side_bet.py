"""Makes a game of one side bet on the top cards of a fresh shoe. Its ids are `<game>/<decks>d`."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from oddsdb.core.game import Game
from oddsdb.core.wagers import LOSE, Draw, Wager
from oddsdb.equipment.cards.first_cards import MAX_DECKS
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.table_game import table_game
from oddsdb.intake.values.typed import list_of, parse_whole


def _parse_decks(value: Any) -> int:
    return parse_whole(value, "number of decks", 1, MAX_DECKS)


def side_bet(
    name: str,
    label: str,
    summary: str,
    *,
    lines: Sequence[str],
    count: Callable[[int], Sequence[int]],
    deal: Callable[..., Any],
    headline_variant: str,
) -> Game:
    """`lines` are those of its paytable, and after them comes the loss.

    For a number of decks, `count` gives the ways of each, and `deal` the place of each round's among them.
    """

    def wager(decks: int) -> Wager[str | None]:
        shoe = f"{decks} deck{'s' * (decks > 1)}"
        return Wager(
            f"{decks}d",
            f"{label} ({shoe})",
            Draw((*lines, None), partial(count, decks), partial(deal, decks)),
            lambda line, pays: (line, pays(line)) if line else LOSE,
            variant=f"{decks}d",
            variant_label=shoe,
            wager=name,
            wager_label=label,
        )

    return table_game(
        name,
        summary,
        lambda settings: map(wager, settings["decks"]),
        payouts=packaged(name, "paytable"),
        read_path=lambda path: wager(_parse_decks(path[:-1])) if re.fullmatch(r"\d+d", path) else None,
        game_label=label,
        family="cards",
        headline_variant=headline_variant,
        defaults={"decks": list(range(1, MAX_DECKS + 1))},
        parsers={"decks": list_of(_parse_decks, MAX_DECKS)},
    )
