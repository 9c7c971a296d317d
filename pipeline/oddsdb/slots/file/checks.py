"""Refuses a slot whose parts do not fit together, or whose rules makers differ on."""

from collections.abc import Collection
from itertools import product

from oddsdb.core.errors import OddsError, unknown
from oddsdb.slots.file.strips import BLANK
from oddsdb.slots.rules import Bonus, Pay, Slot


def check_wilds(slot: Slot) -> None:
    """Where they may stand on the reels."""
    for game in slot.games:
        for number, reel in enumerate(game.reels, 1):
            wilds = sorted(game.wilds.keys() & set(reel.symbols))
            if len(names := [name for name in wilds if game.wilds[name].expands]) > 1:
                raise OddsError(
                    f"{names[0]!r} and {names[1]!r} expand on one reel, which is not modelled. Keep one there."
                )
            starts_runs = number == 1 or (slot.both_ways and number == len(game.reels))
            if wilds and starts_runs and not slot.lines:
                raise OddsError(
                    f"The wild {wilds[0]!r} is on reel {number}, which is not modelled for ways. Take it off."
                )


def _check_ways(game: Slot) -> None:
    """Makers differ on how these pay, so no rule is guessed."""
    if game.pays_anywhere:
        raise OddsError("[pays_anywhere] needs lines. In a ways game, move these pays to [scatters].")
    for pay in game.pays:
        if pay.symbols != {pay.name} or pay.name in game.wilds:
            raise OddsError(f"[pays] {pay.name}: ways pays of a group or a wild are not modelled. Remove it.")


def _check_ended_runs(game: Slot) -> None:
    """On some machines a wild always stands in, and on others only where that pays more."""
    for pay, wild in product(game.pays, game.wilds):
        if pay.ends_at and wild not in pay.symbols and game.worth(wild, pay):
            raise OddsError(
                f"[pays] {pay.name} pays 0 for {pay.ends_at[0]}, and it is unclear whether the wild {wild!r} can "
                f'spoil a shorter run. Give that count a pay, or the wild except = "{" ".join(sorted(pay.symbols))}".'
            )


def _counted_in_window(game: Slot) -> set[str]:
    """The symbols of scatters, free spins and bonuses that count wherever they land."""
    return game.scattered.union(*(bonus.symbols for bonus in game.bonuses if not bonus.on_line))


def _roles(game: Slot) -> set[str]:
    paying: list[Pay | Bonus] = [*game.pays, *game.pays_anywhere, *game.bonuses]
    return _counted_in_window(game).union(game.wilds, *(each.symbols for each in paying))


def _check_roles(slot: Slot, blanks: Collection[str]) -> None:
    """A symbol that does nothing is most likely misspelled."""
    if not any(game.pays or game.pays_anywhere or game.scatters or game.bonuses for game in slot.games):
        raise OddsError("Nothing pays. Add [pays], with entries like seven = { 3 = 100 }.")
    used = {BLANK, *blanks}.union(*map(_roles, slot.games))
    counted = set().union(*map(_counted_in_window, slot.games))
    for prefix, game in zip(("", "[free_spins] "), slot.games, strict=False):
        for number, reel in enumerate(game.reels, 1):
            if idle := set(reel.symbols) - used:
                raise OddsError(
                    f"{prefix}reel {number}: {unknown('symbol', min(idle), sorted(used), listed=False)} "
                    "Give it a pay, or list it in blanks."
                )
        for name, wild in game.wilds.items():
            if strays := wild.counts_as - counted:
                raise OddsError(
                    f"The wild {name!r} counts as {min(strays)!r}, which is no scatter or trigger. "
                    "For a symbol on a line, use replaces."
                )


def check_rules(slot: Slot, blanks: Collection[str]) -> None:
    _check_roles(slot, blanks)
    if slot.both_ways == "both" and slot.pays_anywhere and slot.lines:
        raise OddsError(
            "[pays_anywhere] has no direction, so it is unclear which runs it is added to. "
            'Write both_ways = "best", or move these pays to [pays].'
        )
    for game in slot.games:
        _check_ended_runs(game)
        if not slot.lines:
            _check_ways(game)
    check_wilds(slot)


def lost_role_notes(slot: Slot) -> list[str]:
    """A table of the free spins replaces the whole table of that name, and the writer may have meant to add to it."""
    if not (free := slot.free_game) or not slot.free_spins:
        return []
    shown = {symbol for reel in free.reels for symbol in reel.symbols}
    before, after = (
        {*game.wilds, *(symbol for pay in (*game.pays, *game.scatters) for symbol in pay.symbols)}
        for game in (slot, free)
    )
    if not (lost := sorted((before - after) & shown)):
        return []
    return [
        f"In free spins nothing is paid for {', '.join(lost)}, as the feature's own tables replace the game's whole."
    ]
