"""The public surface of the installed oddsdb, and what a later one breaks of it.

A surface is a list of things, each with its members, each with its traits:

    function build
        stages: position 1; by name; default ()

To pin a release, run this with that release installed and its default database built:

    python tests/release/surface.py data/odds.duckdb > tests/release/COMMIT/surface.txt
"""

import inspect
import json
import re
import sys
import tempfile
from enum import Enum
from pathlib import Path
from typing import Unpack, get_args, get_origin

import duckdb
import typer

import oddsdb
from oddsdb.cli import app

# The one trait that may be dropped and may not be added. For all others it is the other way round.
REQUIRED = "required"
# Of a key of `**options`, whose default no signature shows.
OPTIONAL = "optional"
# A stage's settings stand in the section of its name, except for these.
SECTIONS = {"scenarios": "risk", "featured": "house"}


def broken_promises(released, today):
    """One line for each way in which `today` is not `released` with additions."""
    broken = []
    for thing, members in released.items():
        if thing not in today:
            broken.append(f"{thing} is gone")
            continue
        for member, traits in members.items():
            if member not in today[thing]:
                broken.append(f"{thing}: {member} is gone")
                continue
            kept = today[thing][member]
            excused = (REQUIRED, "default") if OPTIONAL in kept else (REQUIRED,)
            lost = [trait for trait in traits if trait not in kept and not trait.startswith(excused)]
            broken += [f"{thing}: {member} has lost '{trait}'" for trait in lost]
        for member, traits in today[thing].items():
            if REQUIRED in traits and REQUIRED not in members.get(member, []):
                broken.append(f"{thing}: {member} is newly required")
    return broken


def to_text(surface):
    lines = []
    for thing, members in surface.items():
        lines.append(thing)
        lines += [
            f"    {member}: {'; '.join(traits)}".removesuffix(": ") for member, traits in members.items()
        ]
    return "\n".join(lines) + "\n"


def from_text(text):
    surface = {}
    for line in text.splitlines():
        if line.startswith(" "):
            member, _, traits = line.strip().partition(": ")
            surface[next(reversed(surface))][member] = traits.split("; ") if traits else []
        else:
            surface[line] = {}
    return surface


def read_surface(database):
    """`database` is a full build with the default settings."""
    commands = dict(command_surfaces(typer.main.get_command(app), "oddsdb"))
    with tempfile.TemporaryDirectory() as folder:
        exports = dict(export_surfaces(commands, Path(folder)))
    with duckdb.connect() as connection:
        connection.execute(f"attach '{database}' as odds (read_only); use odds")
        return exports | commands | dict(database_surfaces(connection))


def default_of(value):
    """Nothing for an object of ours, whose class is private."""
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, Path):
        value = value.as_posix()
    return [f"default {value!r}"] if isinstance(value, str | int | float | tuple | None) else []


def export_surfaces(commands, folder):
    for name in sorted(oddsdb.__all__):
        export = getattr(oddsdb, name)
        if inspect.isclass(export) and issubclass(export, Exception):
            bases = [base.__name__ for base in export.__mro__[1:]]
            yield (
                f"error {name}",
                {"is a": [base for base in bases if base in (*oddsdb.__all__, "Exception")]},
            )
        elif callable(export):
            parameters = dict(parameters_of(export))
            if name == "price":
                parameters = dict(price_options(commands["command oddsdb price"], folder)) | parameters
            yield f"function {name}", parameters
        else:
            yield f"constant {name}", {}

    (folder / "empty.toml").write_text("")
    result = oddsdb.build("coin", db=folder / "odds.duckdb", config=folder / "empty.toml")
    yield "result of build", {field: [] for field in dir(result) if not field.startswith("_")}


def parameters_of(function):
    if not (inspect.isfunction(function) or inspect.isclass(function)):
        return
    for position, parameter in enumerate(inspect.signature(function).parameters.values(), 1):
        ways = {
            parameter.POSITIONAL_ONLY: [f"position {position}"],
            parameter.POSITIONAL_OR_KEYWORD: [f"position {position}", "by name"],
            parameter.KEYWORD_ONLY: ["by name"],
        }
        if parameter.kind is parameter.VAR_KEYWORD and get_origin(parameter.annotation) is Unpack:
            (options,) = get_args(parameter.annotation)
            yield from ((name, ["by name", OPTIONAL]) for name in options.__annotations__)
        if parameter.kind in ways:
            default = [REQUIRED] if parameter.default is parameter.empty else default_of(parameter.default)
            yield parameter.name, ways[parameter.kind] + default


def price_options(flags, folder):
    """`price` takes its command's flags as `**options`, which no signature shows. So each is tried."""
    paytable = folder / "toss.csv"
    paytable.write_text("probability,multiplier\n0.5,0\n0.5,2\n")
    names = [flag.removeprefix("--").replace("-", "_") for flag in flags if flag.startswith("--")]
    for name in sorted([*names, "bet_columns"]):
        try:
            oddsdb.price(paytable, **{name: None})
        except (oddsdb.OddsError, TypeError):
            continue
        yield name, ["by name", OPTIONAL]


def command_surfaces(command, path):
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    options = [parameter for parameter in command.params if parameter.param_type_name == "option"]
    # A user types no argument's name, so only its position is promised.
    members = {f"argument {n}": traits_of(argument) for n, argument in enumerate(arguments, 1)}
    members |= {flag: traits_of(option) for option in options for flag in option.opts + option.secondary_opts}
    yield f"command {path}", members
    for name, subcommand in sorted(getattr(command, "commands", {}).items()):
        yield from command_surfaces(subcommand, f"{path} {name}")


def traits_of(parameter):
    traits = ["switch" if getattr(parameter, "is_flag", False) else "value"]
    if parameter.multiple or parameter.nargs == -1:
        traits.append("repeatable")
    if parameter.required:
        traits.append(REQUIRED)
    elif parameter.default is not None and "value" in traits:
        traits += default_of(parameter.default)
    return traits


def database_surfaces(connection):
    stages = connection.sql("select stage, settings from build_info order by stage").fetchall()
    yield "stages", {stage: [] for stage, _ in stages}
    keys = [f"{SECTIONS.get(stage, stage)}.{key}" for stage, stored in stages for key in json.loads(stored)]
    yield "settings", {key: [] for key in sorted(keys)}

    relations = connection.sql("""
        select table_name, list((column_name, column_index, data_type) order by column_index)
        from duckdb_columns() where database_name = 'odds' and schema_name = 'main' and not internal
        group by all order by all""")
    for name, columns in relations.fetchall():
        yield f"relation {name}", {column: [f"position {n}", kind] for column, n, kind in columns}

    # DuckDB lists a macro's parameters without their defaults, which the data dictionary has.
    macros = connection.sql("""
        select function_type, function_name, parameters, coalesce(signature, '')
        from duckdb_functions() left join data_dictionary on function_name = object_name
        where database_name = 'odds' and schema_name = 'main' and not internal order by function_name""")
    for kind, name, parameters, signature in macros.fetchall():
        defaults = {key: f"default {value}" for key, value in re.findall(r"(\w+) := ([^,)]+)", signature)}
        members = {key: [f"position {n}", defaults.get(key, REQUIRED)] for n, key in enumerate(parameters, 1)}
        yield f"{kind.replace('_', ' ')} {name}", members

    featured = connection.sql("select bet_id from bets where is_featured order by bet_id").fetchall()
    yield "featured bets", {bet_id: [] for (bet_id,) in featured}


if __name__ == "__main__":
    print(to_text(read_surface(sys.argv[1])), end="")
