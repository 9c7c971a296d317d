import gc
import json
import os
import shutil
from dataclasses import dataclass

import filelock
import pytest
from hypothesis import HealthCheck, settings

import oddsdb
from oddsdb.cli import run
from oddsdb.runtime.paths import ASSETS
from oddsdb.warehouse.reading.connections import attach
from support.tools import require

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

# Thousands of collected tests make each full collection slow, and by default they come often.
gc.set_threshold(50_000, 20, 20)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def empty_working_folder(tmp_path, monkeypatch):
    """No test sees the checkout's oddsdb.toml or database."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ODDSDB_DB", raising=False)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """One process starts on the full database at once, while the others run the files that do not need it."""
    waiting = {item.path for item in items if "full" in item.fixturenames}
    first = min(waiting, default=None)
    items.sort(key=lambda item: (item.path != first, item.path in waiting))


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """Builds a database once for all test processes. In a `home` that outlasts the run, only what has changed."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder

    def build(name, stages, home=folder):
        path, config, done = home / name / "odds.duckdb", folder / f"{name}.toml", folder / f"{name}.done"
        with filelock.FileLock(folder / f"{name}.lock"):
            if not done.exists():
                config.write_text("")
                oddsdb.build(stages, db=path, config=config)
                done.touch()
        return path

    return build


@pytest.fixture(scope="session")
def full(built_once, pytestconfig):
    """The default database at full size. Read it only. `pytest --cache-clear` builds it from nothing."""
    return built_once("full", [], home=pytestconfig.cache.mkdir("databases"))


def at_the_default_path(database, folder):
    (folder / "data").mkdir()
    return shutil.copy(database, folder / "data" / "odds.duckdb")


@pytest.fixture
def small(built_once, tmp_path):
    """This test's own database of hi-lo and poker."""
    return at_the_default_path(built_once("small", ["hilo", "poker"]), tmp_path)


@pytest.fixture
def tiny(built_once, tmp_path):
    """This test's own database of the coin toss, which is the quickest to build again."""
    return at_the_default_path(built_once("tiny", ["coin"]), tmp_path)


@pytest.fixture(scope="session")
def connection(full):
    with attach(full) as connection:
        yield connection


@pytest.fixture(scope="session")
def rows(connection):
    """Runs a query on the full database, and returns its rows as dictionaries."""

    def fetch(sql):
        result = connection.execute(sql)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    return fetch


@pytest.fixture(scope="session")
def row(rows):
    def fetch(sql):
        (only,) = rows(sql)
        return only

    return fetch


@pytest.fixture(scope="session")
def value(row):
    def fetch(sql):
        (only,) = row(sql).values()
        return only

    return fetch


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(program, "Chromium", "install it, and put it on the PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=QUIET) as launched,
    ):
        yield launched


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def refused(self, *words):
        """Exit 2, with one line that has these words and no results."""
        assert (self.code, self.out) == (2, ""), self.err
        assert self.err.splitlines()[-1].startswith("Error: "), self.err
        assert all(word in self.err.splitlines()[-1] for word in words), self.err
        return True


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process."""

    def invoke(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Finished(code, *capsys.readouterr())

    return invoke


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A copy of the models, macros and checks for a test to change."""
    for folder in ("sql", "dbt_like_models"):
        shutil.copytree(ASSETS / folder, tmp_path / "project" / folder)
    monkeypatch.setattr("oddsdb.warehouse.models.sql_files.ASSETS", tmp_path / "project")
    return tmp_path / "project"
