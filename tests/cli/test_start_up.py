"""What a command loads before it starts work, and Ctrl-C meanwhile."""

import subprocess
import sys

import pytest

from oddsdb.runtime.paths import ASSETS

PRESS_ON_IMPORT = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)

def press():
    signal.raise_signal(signal.SIGINT)

def press_in_a_finalizer():
    type("Lock", (), {{"__del__": lambda _: press()}})()

def press_in_generated_code():
    exec("press()", globals())

def press_in_a_library():
    try:
        press()
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None

sys.addaudithook(lambda event, values: event == "import" and values[0] == {module!r} and {press}())
sys.argv = ["oddsdb", "query", "select 1"]
{start}
"""
SCRIPT, MODULE = "from oddsdb.cli import main; main()", "runpy.run_module('oddsdb', run_name='__main__')"


@pytest.mark.parametrize(
    ("start", "module", "press"),
    [
        (SCRIPT, "oddsdb.runtime.interrupts", "press"),
        (SCRIPT, "typer", "press"),
        (SCRIPT, "typer", "press_in_a_finalizer"),
        (SCRIPT, "duckdb", "press_in_a_library"),
        (MODULE, "oddsdb.cli", "press"),
        (MODULE, "typer", "press_in_generated_code"),
        (MODULE, "oddsdb.core.errors", "press"),
    ],
)
def test_ctrl_c_prints_no_traceback(tmp_path, start, module, press):
    (tmp_path / "pressing.py").write_text(PRESS_ON_IMPORT.format(start=start, module=module, press=press))
    result = subprocess.run([sys.executable, "-m", "pressing"], capture_output=True, text=True)
    assert result.returncode == 130, result.stderr
    assert result.stderr in ("Interrupted.\n", "")


def test_nothing_else_is_imported_before_main_runs():
    program = "import sys; had = set(sys.modules); import oddsdb.cli; print(*sorted(set(sys.modules) - had))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "oddsdb oddsdb.cli\n"


@pytest.mark.slow
def test_a_price_that_needs_no_kernel_does_not_wait_for_numba():
    bets = "limbo/0.99/2.00", ASSETS / "data" / "examples" / "wheel.csv"
    program = "import sys, oddsdb; print(len(oddsdb.price(sys.argv[1:])), 'numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program, *bets], text=True) == "2 False\n"
