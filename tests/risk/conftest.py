import inspect
import json
import subprocess

import pytest

from support.tools import side_environment


def run_queries(db, queries):
    """As JSON. The old client runs the source of this function, so it imports for itself."""
    import json

    import duckdb

    def answer(sql):
        try:
            return connection.execute(sql).fetchall()
        except duckdb.Error as error:
            return str(error)

    with duckdb.connect(str(db), read_only=True) as connection:
        connection.execute("set enable_progress_bar = false")
        return json.dumps([answer(sql) for sql in queries], default=float)


@pytest.fixture(params=["current", pytest.param("old-client", marks=pytest.mark.slow)])
def answers(request):
    """Gives the rows of each query, or its error, in today's DuckDB and in the oldest that is supported."""
    if request.param == "current":
        return lambda db, *queries: json.loads(run_queries(db, queries))
    python = side_environment(request.param) / "python"

    def in_the_old_client(db, *queries):
        program = f"{inspect.getsource(run_queries)}\nprint(run_queries({str(db)!r}, {queries!r}))"
        return json.loads(subprocess.check_output([python, "-"], input=program, text=True))

    return in_the_old_client
