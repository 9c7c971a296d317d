"""Reads the odds book as a person does."""

import csv
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

CHARTS = "section:not([hidden]) figure:not([data-widget])"


@contextmanager
def opened(browser, path, width=1280, fragment="", **options):
    """Fails if the page complains, or asks for anything but its own file."""
    address, troubles = Path(path).resolve().as_uri(), []
    with browser.new_page(viewport={"width": width, "height": 900}, **options) as page:
        page.on(
            "console", lambda message: message.type in ("error", "warning") and troubles.append(message.text)
        )
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(address) or troubles.append(request.url))
        page.goto(address + fragment)
        page.wait_for_function("window.book")
        yield page
    assert troubles == []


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
    page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()
    page.get_by_role("heading", name=title, exact=True, level=1).wait_for()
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


def downloaded_rows(figure):
    with figure.page.expect_download() as download:
        figure.get_by_role("button", name="Download CSV").click()
    # Chromium drops downloads that come more than ten a second.
    figure.page.wait_for_timeout(110)
    with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
