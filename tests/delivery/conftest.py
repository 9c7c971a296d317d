import shutil

import pytest
from playwright.sync_api import sync_playwright

import oddsdb
from support.tools import require

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(program, "Chromium", "install it, and put it on the PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=QUIET) as launched,
    ):
        yield launched


@pytest.fixture(scope="session")
def whole_book(full, tmp_path_factory):
    return oddsdb.report(tmp_path_factory.mktemp("book") / "book.html", db=full)
