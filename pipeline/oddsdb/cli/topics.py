"""`oddsdb --help` lists the commands by what the reader wants to do."""

from typing import Any

from typer.core import TyperGroup

TOPICS = {
    "Get started": ("init", "build", "stages"),
    "Explore the database": ("describe", "query", "check"),
    "Share the odds": ("export", "publish", "report", "dashboard"),
    "Work out a bet or a hand": ("price", "ruin", "simulate", "draw", "equity", "icm"),
    "Answer the house's questions": ("hold", "bonus", "rebate", "limits"),
    "Check real play": ("verify", "audit"),
}
_THE_REST = "Other commands"


class CommandsByTopic(TyperGroup):
    """A topic may name a command that does not exist. A command in no topic is listed last."""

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
