"""What a failed run leaves behind does not stop the next one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import oddsdb
from oddsdb.warehouse.settings.starter import STARTER
from support.tools import ROOT, require, run_oddsdb

# Runs `-c` under the version in VERSION. Its `venv` fails as Debian's does without python3-venv, if BROKEN is set.
PYTHON = f"""#!{sys.executable} -S
import os, pathlib, shutil, sys
if sys.argv[1] == "-c":
    sys.version_info = (3, int(os.environ["VERSION"]))
    exec(sys.argv[2])
elif sys.argv[2] == "venv":
    folder = pathlib.Path(sys.argv[-1], "bin")
    if "--clear" in sys.argv:
        shutil.rmtree(folder.parent, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(__file__, folder / "python")
    sys.exit(1) if os.environ["BROKEN"] else (folder / "pip").touch()
else:
    sys.exit(not pathlib.Path(__file__).with_name("pip").exists() and "No module named pip")
"""


@pytest.fixture
def make():
    program = require(shutil.which("make"), "make", "install it")
    shutil.copytree(ROOT / "requirements", "requirements")
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, name)
    Path("python").write_text(PYTHON)
    Path("python").chmod(0o755)

    def run(target, version="12", broken=""):
        environment = {"PATH": os.environ["PATH"], "VERSION": version, "BROKEN": broken}
        return subprocess.run(
            [program, target, "PYTHON=./python"], env=environment, capture_output=True, text=True
        )

    return run


@pytest.mark.parametrize("stamp", [".venv/runtime.stamp", ".venv-superset/stamp", ".venv-dbt/stamp"])
def test_make_recovers_from_a_failed_venv(make, stamp):
    for _ in range(2):
        failed = make(stamp, broken="yes")
        assert failed.returncode and "python3-venv" in failed.stderr
    assert make(stamp).returncode == 0
    # A whole environment is not made again when its requirements change.
    os.utime(stamp, (0, 0))
    assert make(stamp, broken="yes").returncode == 0
    assert Path(stamp).stat().st_mtime > 0


def test_make_dashboard_names_the_python_that_superset_needs(make):
    refused = make("dashboard", version="13")
    assert refused.returncode and "3.12 or earlier" in refused.stderr
    assert not list(Path().glob(".venv*"))
    assert make(".venv/runtime.stamp", version="13").returncode == 0


def on_a_full_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


@pytest.mark.slow
def test_init_heals_after_a_full_disk():
    failed = run_oddsdb("init", preexec_fn=on_a_full_disk, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert failed.returncode == 2 and "free space" in failed.stderr
    Path("oddsdb.toml").touch()
    assert len(oddsdb.init()) == 5
    assert Path("games/sevens.py").read_bytes() == (STARTER / "games/sevens.py").read_bytes()


KERNEL = """
from constants import FACTOR
from oddsdb.runtime.jit import kernel

@kernel
def scaled(number):
    return FACTOR * number

print(scaled(7), "cached" if scaled.stats.cache_hits else "compiled")
"""


@pytest.mark.slow
def test_a_kernel_is_compiled_again_if_its_cache_is_damaged_or_out_of_date():
    def run(**options):
        environment = os.environ | {"NUMBA_CACHE_DIR": "cache"}
        done = subprocess.run(
            [sys.executable, "-B", "scaled.py"], env=environment, capture_output=True, text=True, **options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    Path("scaled.py").write_text(KERNEL)
    Path("constants.py").write_text("FACTOR = 2")
    assert [run(preexec_fn=on_a_full_disk), run(), run()] == ["14 compiled", "14 compiled", "14 cached"]
    for pattern, damage in [
        ("*.nbi", lambda _: b""),
        ("*.nbc", lambda data: data[:100]),
        ("*.nbc", lambda data: data[:400] + bytes(400) + data[800:]),
    ]:
        (file,) = Path("cache").rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        assert [run(), run()] == ["14 compiled", "14 cached"]
    Path("constants.py").write_text("FACTOR = 3")
    assert run() == "21 compiled"
