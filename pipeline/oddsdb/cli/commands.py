"""All subcommands under one name, and the exit code for each way in which one can end."""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import oddsdb
from oddsdb.cli import (
    INTERRUPTED,
    audit,
    bets,
    database,
    delivery,
    describe,
    diff,
    house,
    poker,
    verify,
)
from oddsdb.cli.terminal import say
from oddsdb.core.errors import first_line

TOPICS = {
    "Get started": ("init", "build", "stages"),
    "Explore the database": ("describe", "query", "check", "diff"),
    "Share the odds": ("export", "publish", "report", "dashboard"),
    "Work out a bet or a hand": ("price", "session", "ruin", "simulate", "draw", "hands", "equity", "icm"),
    "Answer the house's questions": ("hold", "bonus", "rebate", "limits"),
    "Check real play": ("verify", "audit"),
}
_THE_REST = "Other commands"


class CommandsByTopic(TyperGroup):
    """`--help` lists the commands by what the reader wants to do. One in no topic comes last."""

    # Typer keeps the types of its context and formatter private.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        commands = {name: command for name, command in self.commands.items() if not command.hidden}
        placed = {name for names in TOPICS.values() for name in names}
        the_rest = tuple(name for name in commands if name not in placed)
        width = max(map(len, commands))
        for topic, names in {**TOPICS, _THE_REST: the_rest}.items():
            rows = [
                (name.ljust(width), commands[name].get_short_help_str(formatter.width - width - 6))
                for name in names
                if name in commands
            ]
            if rows:
                with formatter.section(topic):
                    formatter.write_dl(rows)


app = typer.Typer(
    name="oddsdb",
    cls=CommandsByTopic,
    help="Exact odds of games of chance, in one DuckDB database. Start with: oddsdb build",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for module in (database, describe, diff, delivery, bets, poker, house, verify, audit):
    app.add_typer(module.app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"oddsdb {oddsdb.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def _discard_output() -> None:
    """Python would fail again when it flushes at exit."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


@cache
def _parser() -> Callable[..., object]:
    """Calling `app` itself would work out every command's options anew each time."""
    return typer.main.get_command(app)


def run_command(arguments: list[str]) -> int:
    try:
        code = _parser()(arguments or ["--help"], prog_name="oddsdb", standalone_mode=False)
        sys.stdout.flush()
    except oddsdb.OddsError as error:
        say(f"Error: {error}")
        return error.exit_code
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "oddsdb")
        say(f"Error: {' '.join(error.format_message().split())} See `{command} --help`.")
        return 2
    except (typer.Abort, KeyboardInterrupt) as error:
        # Typer takes any EOFError for Ctrl-D at a prompt. We have no prompts, so a file has ended early.
        if isinstance(error.__cause__, EOFError):
            raise error.__cause__ from None
        code = INTERRUPTED
    except RuntimeError as error:
        # This is how DuckDB reports Ctrl-C.
        if str(error) != "Query interrupted":
            raise
        code = INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        _discard_output()
        return 0
    except OSError as error:
        say(
            f"Error: {first_line(error)}: {error.filename or 'the output'}. Check free space and permissions."
        )
        _discard_output()
        return 2
    if code == INTERRUPTED:
        say("Interrupted.")
    return code if isinstance(code, int) else 0
