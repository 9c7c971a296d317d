"""Punto banco off the top of a fresh shoe, and its side bets."""

from collections.abc import Iterator
from functools import partial
from math import perm
from typing import Any

from oddsdb.core.decimals import percent_text
from oddsdb.core.game import Settings, Table
from oddsdb.core.wagers import LOSE, PUSH, Draw, Pays, Result, Wager, on_a_tie, tie_rule, wins_if
from oddsdb.core.words import counted
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.solved_wager import with_payouts
from oddsdb.equipment.table_game import shoe_game, shoe_rule
from oddsdb.games.baccarat.coups import COUPS, Coup, count_coups, coup_weights, deal_coups, deal_pairs

MAIN_BETS = ("banker", "player", "tie", "banker_no_commission")
DRAGON_BONUS_LINES = ("natural_win", *(f"win_by_{margin}" for margin in range(4, 10)))


def _backing(side: str, coup: Coup, pays: Pays) -> Result:
    if coup.winner == side:
        return "win", pays(side)
    return on_a_tie(pays) if coup.winner == "tie" else LOSE


def _is_dragon_7(coup: Coup) -> bool:
    return (coup.winner, coup.banker_total, coup.banker_card_count) == ("banker", 7, 3)


def _is_panda_8(coup: Coup) -> bool:
    return (coup.winner, coup.player_total, coup.player_card_count) == ("player", 8, 3)


def _without_commission(coup: Coup, pays: Pays) -> Result:
    if coup.winner == "tie":
        return on_a_tie(pays)
    if _is_dragon_7(coup):
        return PUSH
    return ("win", pays("banker_no_commission")) if coup.winner == "banker" else LOSE


def _dragon_bonus(side: str, coup: Coup, pays: Pays) -> Result:
    margin = abs(coup.player_total - coup.banker_total)
    if coup.winner == side and (coup.is_natural or margin >= 4):
        line = "natural_win" if coup.is_natural else f"win_by_{margin}"
        return line, pays(line)
    return PUSH if coup.is_natural and coup.winner == "tie" else LOSE


def _rules(decks: int, kind: str, pays: Pays) -> str:
    rules = f"Punto banco. {shoe_rule(decks)}"
    if kind.startswith("dragon_bonus"):
        wins = "The hand must win with a natural, or by 4 points or more. A tie of naturals pushes."
        return with_payouts(f"{rules} {wins}", DRAGON_BONUS_LINES, pays)
    if kind == "banker" and 0 < (commission := 1 - pays("banker")) < 1:
        rules += f" A win is paid less {percent_text(commission)} commission."
    own = {
        "banker": tie_rule(pays),
        "player": tie_rule(pays),
        "tie": "The two hands must end on the same total.",
        "pair": "The first two cards of one named hand must be of one rank.",
        "banker_no_commission": f"A win with a three-card 7 pushes. {tie_rule(pays)}",
        "dragon_7": "The banker must win with a three-card 7.",
        "panda_8": "The player must win with a three-card 8.",
    }
    return f"{rules} {own[kind]}"


def _table(decks: int) -> Iterator[Wager[Any]]:
    coups = Draw(COUPS, partial(coup_weights, decks), partial(deal_coups, decks))
    pairs = Draw((False, True), lambda: (48 * decks, 4 * decks - 1), partial(deal_pairs, decks))
    layout: dict[str, tuple[str, Draw[Any], Any]] = {
        "banker": ("banker", coups, partial(_backing, "banker")),
        "player": ("player", coups, partial(_backing, "player")),
        "tie": ("tie", coups, partial(_backing, "tie")),
        "pair": ("pair", pairs, wins_if(bool, "pair")),
        "banker_no_commission": ("banker without commission", coups, _without_commission),
        "dragon_bonus_player": ("Dragon Bonus on the player", coups, partial(_dragon_bonus, "player")),
        "dragon_bonus_banker": ("Dragon Bonus on the banker", coups, partial(_dragon_bonus, "banker")),
        "dragon_7": ("Dragon 7", coups, wins_if(_is_dragon_7, "dragon_7")),
        "panda_8": ("Panda 8", coups, wins_if(_is_panda_8, "panda_8")),
    }
    shoe = counted(decks, "deck")
    for kind, (name, draw, settle) in layout.items():
        yield Wager(
            f"{decks}d/{kind}",
            f"Baccarat: {name} ({shoe})",
            draw,
            settle,
            {"decks": decks, "wager": kind, "deals": perm(52 * decks, 6)},
            variant=f"{decks}d",
            variant_label=shoe,
            wager_label=name[0].upper() + name[1:],
            rules=partial(_rules, decks, kind),
            is_side_bet=kind not in MAIN_BETS,
        )


def _coup_table(settings: Settings) -> Iterator[Table]:
    rows = [
        {"decks": decks, **coup._asdict(), "winner": coup.winner, "is_natural": coup.is_natural}
        | {"is_player_pair": pairs[0], "is_banker_pair": pairs[1], "combinations": count}
        for decks in settings["decks"]
        for (coup, pairs), count in count_coups(decks).items()
    ]
    yield Table("baccarat_coup_counts", rows)


GAME = shoe_game(
    "baccarat",
    "Baccarat: banker, player, tie, pair and side bets",
    _table,
    most_decks=12,
    refunds=["tie_refund"],
    tables=_coup_table,
    family="table",
    synonyms=("punto banco",),
    headline_variant="8d",
    defaults=packaged("baccarat"),
)
