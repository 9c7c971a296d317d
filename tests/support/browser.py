"""Reads our pages, and above all the odds book, as a person does."""

import csv
import re
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlencode

from axe_playwright_python.sync_playwright import Axe

CHARTS = "section:not([hidden]) figure:not([data-widget])"


@lru_cache(maxsize=1)
def _shared_tab(browser):
    """A tab that has compiled the chart libraries opens the next book in half the time."""
    return browser.new_page()


@contextmanager
def visited(browser, path, width=1280, fragment="", **options):
    """Any of our pages, newly loaded. Fails if it complains, or asks for anything but its own file.

    With `options`, such as `has_touch`, it gets a tab of its own. Without, only one page can be open at a time.
    """
    address, troubles = Path(path).resolve().as_uri(), []
    listeners = {
        "console": lambda message: message.type in ("error", "warning") and troubles.append(message.text),
        "pageerror": lambda error: troubles.append(str(error)),
        "dialog": lambda dialog: (troubles.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.url.startswith(address) or troubles.append(request.url),
    }
    with ExitStack() as leaving:
        page = leaving.enter_context(browser.new_page(**options)) if options else _shared_tab(browser)
        leaving.callback(page.goto, "about:blank")
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(media="null")
        page.mouse.move(0, 0)
        for event, listener in listeners.items():
            page.on(event, listener)
            leaving.callback(page.remove_listener, event, listener)
        page.goto(address + fragment)
        yield page
    assert troubles == []


@contextmanager
def opened(browser, path, width=1280, fragment="", **options):
    """The odds book. A `fragment` such as #limbo spares it drawing the overview first."""
    with visited(browser, path, width, fragment, **options) as page:
        page.wait_for_function("window.book")
        yield page


def assert_accessible(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def titles(page):
    return page.locator("nav a").all_text_contents()


def charts(page):
    """Those of the page on screen, once they are drawn."""
    page.wait_for_function(
        f"window.book && [...document.querySelectorAll('{CHARTS}')].every(f => f.ariaBusy == 'false')"
    )
    answered(page)
    return page.locator(CHARTS)


def show(page, title):
    if page.locator("#menu").is_visible():
        page.locator("#menu").click()
    # `get_by_role` would take most of a second in the whole book.
    page.locator("nav a").nth(titles(page).index(title)).click()
    page.wait_for_function(
        "title => document.querySelector('section:not([hidden]) h1').textContent == title", arg=title
    )
    return charts(page)


def widget(page, name, **selections):
    """That of the named page with these selections, once it has answered."""
    page.evaluate(
        "hash => { location.hash = hash; dispatchEvent(new Event('hashchange')); }",
        f"{name}?{urlencode(selections)}",
    )
    return answered(page)


def answered(page):
    page.wait_for_function("!document.querySelector('section:not([hidden]) .widget [aria-busy=true]')")
    return page.locator("section:not([hidden]) .widget")


def tooltip_of(page, mark):
    mark.hover()
    return page.locator("#vg-tooltip-element.visible").inner_text()


def open_table(figure):
    figure.locator(".rows").evaluate("details => { details.open = true; }")
    table = figure.locator(".rows table")
    table.wait_for()
    return table


def downloaded(figure):
    with figure.page.expect_download() as download:
        figure.get_by_role("button", name="Download CSV").click()
    # Chromium drops downloads that come more than ten a second.
    figure.page.wait_for_timeout(110)
    return download.value


def downloaded_rows(figure):
    """As a spreadsheet shows them, so `="9/6"` is 9/6."""
    with Path(downloaded(figure).path()).open(encoding="utf-8-sig", newline="") as file:
        rows = [[re.sub(r'^="(.*)"$', r"\1", cell) for cell in row] for row in csv.reader(file)]
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
