"""The command that recomputes played rounds. Its first word is the game."""

from decimal import Decimal
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import oddsdb
from oddsdb.cli.options import Format, Output, Passed, taking
from oddsdb.cli.printing import print_rows
from oddsdb.cli.terminal import TerminalProgress, say

_ANY_GAME = "GAME"
_SEEDS_MAY_START_WITH_A_DASH = {"ignore_unknown_options": True}

ServerSeed = Annotated[str, typer.Argument(help="The revealed server seed, as text.")]
ClientSeed = Annotated[str, typer.Argument(help="Your client seed.")]
Nonce = Annotated[str, typer.Argument(help="The number of the first round.")]
_COMMITMENT = Passed("commitment", "SHA256", "The hash shown before play. Exits with 1 if it differs.")
_COUNT = Passed("count", "N", "How many rounds in a row.", "1")
_RTP = Passed("rtp", "R", "The engine's setting.", "0.99")


class _Games(TyperGroup):
    """A game with no command of its own here gets the general one, so a new game needs no line in this file."""

    def get_command(self, context: Any, name: str) -> Any:
        return super().get_command(context, name.lower()) or super().get_command(context, _ANY_GAME)


app = typer.Typer()
verify = typer.Typer(cls=_Games)
app.add_typer(verify, name="verify", help="Recompute played rounds from their seeds.")


def _print(game: str, output: Format, *seeds: Any, **options: Any) -> None:
    rounds = oddsdb.verify(game, *seeds, progress=TerminalProgress(), **options)
    rows = (
        [Decimal(f"{cell:.2f}") if isinstance(cell, float) else cell for cell in row]
        for row in rounds.iter_rows()
    )
    print_rows(rounds.columns, map(tuple, rows), output)
    say(f"These are the results under the scheme {rounds['scheme'][0]}. Choose another with --scheme.")
    if "commitment" in options:
        say(
            "The server seed matches the commitment. If you saw that before play, the seed was fixed by then."
        )
    elif game != "crash":
        say(
            "No --commitment was given, so nothing here shows that the server seed was fixed before you played."
        )
    say(
        "If your rounds showed these results, they followed from these seeds. That does not prove that "
        "the seed was random or that you were paid correctly, and it does not remove the house edge."
    )


@verify.command(_ANY_GAME, context_settings=_SEEDS_MAY_START_WITH_A_DASH)
@taking(
    Passed("scheme", "NAME", "How seeds become numbers. Default: stake."),
    _COMMITMENT,
    _COUNT,
    Passed("mines", "N", "The number of mines, for mines."),
    Passed("rows", "N", "The rows of pegs, for plinko."),
    Passed("segments", "N", "The number of segments, for wheel."),
    Passed("cards", "N", "How many cards to show, for hilo. Default: 12."),
    Passed("difficulty", "NAME", "From easy to master, for tower."),
)
def any_game(
    context: typer.Context,
    server_seed: ServerSeed,
    client_seed: ClientSeed,
    nonce: Nonce,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """dice, hilo, mines, plinko, wheel, keno, tower, diamonds or roulette, under the scheme stake or your own.

    Example: oddsdb verify mines SERVER_SEED my-seed 1 --mines 3
    """
    _print(context.info_name or "", output, server_seed, client_seed, nonce, **options)


@verify.command(context_settings=_SEEDS_MAY_START_WITH_A_DASH)
@taking(Passed("scheme", "NAME", "How seeds become numbers. Default: betkyo."), _COMMITMENT, _COUNT, _RTP)
def limbo(
    server_seed: ServerSeed,
    client_seed: ClientSeed,
    nonce: Nonce,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Limbo's multipliers, under the scheme betkyo, stake, bcgame or your own.

    Example: oddsdb verify limbo SERVER_SEED my-seed 1 --count 10
    """
    _print("limbo", output, server_seed, client_seed, nonce, **options)


@verify.command()
@taking(
    Passed("scheme", "NAME", "Default: bustabit or roobet for their own salts, and else stake."),
    Passed("count", "N", "How many games, going back along the chain.", "1"),
    _RTP,
)
def crash(
    game_hash: Annotated[str, typer.Argument(help="The hash of the latest game to recompute.")],
    salt: Annotated[str, typer.Argument(help="The chain's public salt, as text.")],
    number: Annotated[str | None, typer.Argument(help="That game's number, if you know it.")] = None,
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Crash points along a chain of hashes, under the scheme stake, bustabit, roobet or your own.

    Example: oddsdb verify crash GAME_HASH SALT --scheme stake --count 10
    """
    _print("crash", output, game_hash, salt, number, **options)
