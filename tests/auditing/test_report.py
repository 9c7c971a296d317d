"""The page of `audit --report`, in a browser. Expected figures come from sums by hand and the binomial law."""

import hmac
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest
from scipy.stats import binom

import oddsdb
from oddsdb.core.errors import OddsError

DOUBLE = "limbo/0.99/2.00"
SEED = "5ec4e7" * 10
# 688 pixels is A4 less the margins.
PHONE_AND_A4 = [(390, "screen"), (688, "print")]


def saved(name, header, rows):
    path = Path(name).resolve()
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [[header], *rows]))
    return path


def played(wins, rounds, *cells):
    return [(*cells, 1, 2 * (n < wins)) for n in range(rounds)]


@contextmanager
def shown(browser):
    """Fails if the page is wider than a phone or than A4, or asks for anything but its own file."""
    address, requests = Path("page.html").resolve().as_uri(), []
    with browser.new_page(viewport={"width": 390, "height": 900}) as page:
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        yield page
        for width in layouts(page):
            assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert requests == [address]


def layouts(page):
    for width, media in PHONE_AND_A4:
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(media=media)
        yield width


def cells(page, part):
    rows = page.locator(f"#{part} tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return [[" ".join(text.split()) for text in row] for row in rows]


@pytest.mark.slow
def test_an_alarm_opens_the_page_and_its_dot_lies_outside_the_limits(cli, browser):
    rows = played(495, 1000, "2026-01-05", "north") + played(400, 1000, "2026-03-31", "<b>south</b>")
    log = saved("log.csv", "date,brand,stake,payout", rows)
    asked = ("--bet", DOUBLE, "--by", "brand", "--max-profit", 50, "--report", "page.html")
    assert cli("audit", log, *asked).code == 1
    with shown(browser) as page:
        assert (
            page.locator("h2").first.inner_text()
            == f"Alarm: {DOUBLE} in <b>south</b> paid less than chance allows."
        )
        assert page.locator(".lead").inner_text() == "2026-01-05 to 2026-03-31"
        assert page.locator("dd").all_inner_texts() == ["2,000", "2,000.00", "89.50%", "99.00%"]
        ((_, actual, theory, limits, _, verdict),) = cells(page, "alarms")
        assert (actual, theory, verdict) == ("80.00%", "99.00%", "▼ Low")
        wins = binom.ppf([0.05 / 4, 1 - 0.05 / 4], 1000, 0.495)
        assert [float(limit[:-1]) for limit in limits.split(" to ")] == pytest.approx(wins / 5, abs=0.21)
        for _ in layouts(page):
            for row, is_within in ((".low", False), (".ok", True)):
                bar, dot = (
                    page.locator(f"#results {row} {mark}").bounding_box() for mark in ("rect", "circle")
                )
                assert (bar["x"] < dot["x"] < bar["x"] + bar["width"]) == is_within
        assert "maximum profit of 50" in cells(page, "games")[0][-1]


@pytest.mark.slow
def test_bad_rows_are_listed_without_seeds_or_folders(browser):
    def payout(nonce):
        digest = hmac.digest(SEED.encode(), f"me:{nonce}:0".encode(), "sha256")
        return 2 * (int.from_bytes(digest[:4]) / 2**32 < 0.495)

    rows = [(SEED, "me", nonce, 1, payout(nonce)) for nonce in range(100)]
    rows[3], rows[7] = (*rows[3][:4], 2 - payout(3)), (*rows[7][:4], 1.5)
    logs = [
        saved("north/log.csv", "stake,payout", [*played(1, 3), ("Total", "")]),
        saved("south/log.csv", "server_seed,client_seed,nonce,stake,payout", rows),
    ]
    oddsdb.audit(logs, bet=DOUBLE, report="page.html")
    html = Path("page.html").read_text(encoding="utf-8")
    assert SEED[:12] not in html and str(Path.cwd()) not in html and "south" not in html
    with shown(browser) as page:
        listed = [(row[0].split(" limbo")[0], *row[2:]) for row in cells(page, "bad-rows")]
        assert ("log.csv (2), row 9", "1.5", "2", "Impossible") in listed
        assert ("log.csv (2), row 5", str(2 - payout(3)), str(payout(3)), "Mismatched") in listed
        assert "1 row with a payout that the bet cannot produce" in page.locator("h2").first.inner_text()
        assert "log.csv (1): skipped" in page.locator("#notes").inner_text()
    with pytest.raises(OddsError, match="would show the seeds in 'server_seed'"):
        oddsdb.audit(logs[1], bet=DOUBLE, by="server_seed", report="page.html")


def test_the_page_states_an_alarm_and_shows_no_seed_or_folder():
    rows = [(SEED, "me", nonce, 1, 0) for nonce in range(40)]
    log = saved("south/log.csv", "server_seed,client_seed,nonce,stake,payout", rows)
    oddsdb.audit(log, bet=DOUBLE, scheme="stake", report="page.html")
    html = Path("page.html").read_text(encoding="utf-8")
    assert f"Alarm: {DOUBLE} paid less than chance allows" in html and "log.csv, row" in html
    assert SEED[:12] not in html and "south" not in html


@pytest.mark.slow
def test_among_thousands_of_results_the_alarm_is_shown_and_the_rest_are_counted(browser):
    rows = [(f"p{n}", 10, 0) for n in range(2000)] + played(0, 60, "zoe")
    oddsdb.audit(saved("log.csv", "player,stake,payout", rows), bet=DOUBLE, by="player", report="page.html")
    with shown(browser) as page:
        assert page.locator("#results tbody tr").count() == 100
        assert "zoe" in page.locator("#results .low").inner_text()
        assert "100 of the 2,001 results" in page.locator("#results .note").inner_text()


@pytest.mark.parametrize(
    ("order", "period"), [(None, "The period is not known"), ("day-first", "2026-04-03 to 2026-04-05")]
)
def test_unclear_dates_are_not_guessed_and_stop_nothing(order, period):
    log = pl.DataFrame({"date": ["03/04/2026", "05/04/2026"], "stake": [1, 1], "payout": [2, 0]})
    oddsdb.audit(log, bet=DOUBLE, date_order=order, report="page.html")
    html = Path("page.html").read_text(encoding="utf-8")
    assert f'"lead">{period}<' in html and f"No alarm in 2 rounds: {DOUBLE} is within" in html


@pytest.mark.slow
def test_steps_taken_show_their_losses_in_place_of_limits(browser):
    """Two rounds each turn one tile of 25, among 5 mines."""
    log = saved("log.csv", "picks,stake,payout", [(1, 100, 123.75), (1, 100, 0)])
    oddsdb.audit(log, bet_template="mines/0.99/5/{picks}", steps="taken", report="page.html")
    with shown(browser) as page:
        assert cells(page, "results")[0][3:] == ["–", "1 lost, 0.4 expected", "OK"]


@pytest.mark.slow
def test_the_monitors_page_dates_the_alarm_and_draws_the_evidence_across_its_limit(browser):
    """In the south, no round wins from the 11th on."""
    rows = [
        row
        for day in range(1, 21)
        for brand in ("north", "south")
        for row in played(0 if brand == "south" and day > 10 else 99, 200, f"2026-03-{day:02}", brand)
    ]
    log = saved("log.csv", "date,brand,stake,payout", rows)
    oddsdb.audit(log, bet=DOUBLE, by="brand", monitor=True, report="page.html")
    with shown(browser) as page:
        assert page.locator("h2").first.inner_text() == (
            f"Alarm as of 2026-03-20: {DOUBLE} in south paid less than chance allows, most likely from 2026-03-11 on."
        )
        assert [row[1:] for row in cells(page, "alarms")] == [
            ["2026-03-11", "2026-03-11", "2026-03-20", "▼ Low"]
        ]
        assert [row[1:4] for row in cells(page, "results")] == [
            ["99.00%"] * 3,
            ["49.50%", "99.00%", "49.50%"],
        ]
        for _ in layouts(page):
            for chart, crosses in zip(page.locator(".chart").all(), (True, False), strict=True):
                evidence, limit = (chart.locator(line).bounding_box() for line in (".evidence", ".limit"))
                assert (evidence["y"] < limit["y"]) == crosses
                assert chart.locator("rect").count() == 2 * crosses


def test_the_page_of_a_monitor_started_afresh_leaves_out_the_earlier_days():
    rows = [("2026-03-01", 1, 7), *played(0, 200, "2026-03-01"), *played(99, 200, "2026-03-02")]
    log = saved("log.csv", "date,stake,payout", rows)
    oddsdb.audit(log, bet=DOUBLE, monitor=True, since="2026-03-02", report="page.html")
    html = Path("page.html").read_text(encoding="utf-8")
    assert "No alarm in 200 rounds up to 2026-03-02" in html and "started afresh on 2026-03-02" in html
    assert 'id="bad-rows"' not in html


def test_the_chart_takes_the_theoretical_return_over_the_same_days_as_the_actual_one():
    """Each day pays just what is due: 0.99 at a stake of 1, and 0.7425 at 10, where a win is capped at 15."""
    rows = [
        (day, stake, win * (n < 99))
        for day, stake, win in (("2026-03-01", 1, 2), ("2026-03-30", 10, 15), ("2026-03-31", 1, 2))
        for n in range(200)
    ]
    log = saved("log.csv", "date,stake,payout", rows)
    oddsdb.audit(log, bet=DOUBLE, max_payout=15, monitor=True, report="page.html")
    html = Path("page.html").read_text(encoding="utf-8")
    theory, actual = (html.split(f'"{line}" points="')[1].split('"')[0] for line in ("theory", "rolling"))
    assert theory == actual and len(theory.split()) == 3


def test_a_name_that_is_no_page_is_refused_before_the_log_is_read():
    with pytest.raises(OddsError, match="is an HTML file"):
        oddsdb.audit("missing.csv", bet=DOUBLE, report="audit.pdf")
