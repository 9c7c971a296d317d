"""A macro's error names the macro that was called, whichever inner one finds the fault."""

import json
import subprocess
import sys

import pytest

from support.macro_mistakes import mistakes
from support.tools import side_environment

CLIENT = """
import json, sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=True)
connection.execute("set enable_progress_bar = false")

def error_of(sql):
    try:
        connection.execute(sql).fetchall()
    except duckdb.Error as error:
        return str(error)

print(json.dumps({name: list(filter(None, map(error_of, calls))) for name, calls in json.load(sys.stdin).items()}))
"""


@pytest.mark.slow
@pytest.mark.parametrize("client", ["current", "old-client"])
def test_every_macro_raises_in_its_own_name(full, connection, client):
    python = sys.executable if client == "current" else side_environment(client) / "python"
    calls = json.dumps(mistakes(connection))
    errors = json.loads(subprocess.check_output([python, "-c", CLIENT, full], input=calls, text=True))
    assert len(errors) > 50
    assert [name for name in errors if not errors[name]] == []
    assert [
        (name, error) for name in errors for error in errors[name] if f" Error: {name}: " not in error
    ] == []
