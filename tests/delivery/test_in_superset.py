"""The dashboard in a real Superset, started as `make dashboard` starts it, and in Chromium."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing, contextmanager
from decimal import Decimal
from urllib.parse import urlsplit

import pytest
import yaml
from playwright.sync_api import expect

import oddsdb
from oddsdb.delivery.dashboard import local_superset
from oddsdb.delivery.dashboard.charts import declared_tabs
from support.postgres import PASSWORD
from support.tools import side_environment

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

HOUSE_TAB, *TABS = declared_tabs()
CHARTS = {chart.title: chart for tab in TABS for chart in tab.charts}
BY_ID = {chart.id: chart for chart in CHARTS.values()}


@contextmanager
def started(browser, bundle, home, password=None):
    """Yields a signed-in browser, whose addresses are relative to the server, and what the server printed."""
    python, log_file = side_environment("superset") / "python", home.with_suffix(".log")
    command = [python, "-P", local_superset.__file__, bundle, "--home", home, "--port", "0"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with (
        log_file.open("w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True, env=environment) as server,
    ):
        try:
            printed = ""
            while "Sign in" not in printed and (line := server.stdout.readline()):
                printed += line
            found = re.search(r"(http://127\.0\.0\.1:\d+).*password (\w+)", printed, re.S)
            assert found, log_file.read_text()[-3000:]
            with browser.new_context(base_url=found[1], viewport={"width": 1500, "height": 2000}) as context:
                context.set_default_timeout(90_000)
                context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
                form = {"username": "admin", "password": password or found[2]}
                token = re.search(r'csrf_token"[^>]*value="([^"]+)"', context.request.get("/login/").text())
                context.request.post("/login/", form=form | {"csrf_token": token[1]})
                yield context, printed + log_file.read_text()
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("superset") / "home"


@pytest.fixture(scope="module")
def running(browser, full, home):
    with started(browser, oddsdb.dashboard(home.parent / "odds.zip", db=full), home) as (context, _):
        yield context


@pytest.fixture
def superset(running, home):
    """One server for all tests, as a start takes a quarter of a minute. Whatever a test changes in it is undone."""
    with (
        closing(sqlite3.connect(home / "superset.db")) as stored,
        closing(sqlite3.connect(":memory:")) as before,
    ):
        stored.backup(before)
        yield running
        for page in running.pages:
            page.close()
        before.backup(stored)


def api(superset, path):
    response = superset.request.get(f"/api/v1/{path}")
    assert response.ok, response.text()
    return response.json()["result"]


def saved_charts(superset):
    """Those that have our titles, by their numbers."""
    declared = CHARTS | {chart.title: chart for chart in HOUSE_TAB.charts}
    saved = api(superset, "chart/?q=(page_size:100)")
    return {chart["id"]: declared[chart["slice_name"]] for chart in saved if chart["slice_name"] in declared}


def import_again(superset, bundle, **fields):
    file = {"name": bundle.name, "mimeType": "application/zip", "buffer": bundle.read_bytes()}
    headers = {"X-CSRFToken": api(superset, "security/csrf_token/")}
    response = superset.request.post(
        "/api/v1/assets/import/", multipart={"bundle": file, **fields}, headers=headers
    )
    assert response.ok, response.text()


def expected_rows(rows, chart, chosen="true"):
    """Straight from the file. A bare column must have one value for each mark."""
    source = f"from {chart.dataset} where ({chart.where}) and {chosen}"
    stored = rows(f"from {chart.dataset} limit 1")[0]
    names = {
        name: name if name in stored else name.removesuffix("_label") for name in chart.show + chart.groups
    }
    selected = [f'"{column}" as "{name}"' for name, column in names.items()]
    selected += [f'{expression} as "{label}"' for label, expression in chart.values.items()]
    found = rows(f"select {', '.join(selected)} {source}" + (" group by all" if chart.values else ""))
    for row in found:
        for name in (name for name in names if name not in stored):
            is_text = isinstance(row[name], str)
            row[name] = row[name].replace("_", " ").capitalize() if is_text else f"{row[name] * 100:.1f}%"
    if chart.values:
        assert len({tuple(row[name] for name in names) for row in found}) == len(found), chart.id
    return found


def comparable(rows, names):
    def cell(value):
        if not isinstance(value, int | float | Decimal):
            return str(value)
        return "nearly 1" if 0.99999 <= float(value) < 1 else f"{float(value):.8g}"

    return sorted([cell(row[name]) for name in names] for row in rows)


def assert_same(shown, expected, chart):
    assert comparable(shown, expected[0]) == comparable(expected, expected[0]), chart.id


def assert_every_chart_is_right(superset, rows):
    charts = saved_charts(superset)
    assert len(charts) == len(CHARTS)
    for number, chart in charts.items():
        (result,) = api(superset, f"chart/{number}/data/?force=true")
        assert_same(result["data"], expected_rows(rows, chart), chart)
        if chart.id == "every_bet":
            found = [row["bet_name"] for row in result["data"] if "1000x limbo" in row["found_by"].lower()]
            assert found == ["Limbo ×1000.00 (99%)"]


def as_drawn(chart, expected):
    """A chart with axes gets a row for each place on the axis, and a column for each series."""
    if chart.kind == "scatter" or not chart.series:
        return expected
    (label,), places = chart.values, {}
    for row in expected:
        places.setdefault(row[chart.by], {chart.by: row[chart.by]})[row[chart.series]] = row[label]
    return list(places.values())


# Charts draw their text on a canvas. This keeps the side on which each text is anchored.
KEEP_LABELS = """
    const canvas = CanvasRenderingContext2D.prototype, draw = canvas.fillText;
    window.anchors = {};
    canvas.fillText = function (text, ...place) { anchors[text] = this.textAlign; draw.call(this, text, ...place); };
"""


class OpenDashboard:
    """Keeps the answer to the latest query that the browser made for each chart."""

    def __init__(self, superset):
        self.charts, self.answers, self.page = saved_charts(superset), {}, superset.new_page()
        self.page.on("response", self._keep)
        self.page.add_init_script(KEEP_LABELS)
        self.page.goto("/superset/dashboard/odds/")

    def _keep(self, response):
        if "/chart/data" in response.url:
            number = response.request.post_data_json["form_data"].get("slice_id")
            if number in self.charts:
                self.answers[self.charts[number].id] = response

    def show(self, tab):
        self.page.get_by_role("tab", name=tab.title).click()
        for chart in tab.charts:
            box = self.page.locator(f'[data-test-chart-name="{chart.title}"]')
            expect(box.locator("canvas, td, .header-line").first).to_be_visible(timeout=90_000)

    def table(self, name):
        return self.page.locator(f'[data-test-chart-name="{BY_ID[name].title}"]')

    def rows_of(self, name):
        return self.table(name).locator("tbody tr:visible")

    def search(self, name, words):
        self.table(name).locator(".dt-global-filter input").fill(words)
        return self.rows_of(name)

    def choose(self, values, reached):
        self.answers.clear()
        for name, value in values.items():
            self.page.get_by_role("combobox", name=f"NATIVE_FILTER-{name}").click()
            self.page.keyboard.type(value)
            offered = self.page.locator(".ant-select-item-option:visible")
            expect(offered).to_have_text([value])
            offered.click()
            self.page.keyboard.press("Escape")
        self.page.get_by_role("button", name="Apply filters").click()
        for _ in range(300):
            if reached <= set(self.answers):
                return
            self.page.wait_for_timeout(200)

    def check(self, rows, chart, chosen="true"):
        (result,) = self.answers[chart.id].json()["result"]
        assert_same(result["data"], as_drawn(chart, expected_rows(rows, chart, chosen)), chart)


def test_every_charts_data_is_that_of_the_file(superset, rows):
    assert_every_chart_is_right(superset, rows)


def assert_cheapest_and_dearest_are_legible(dashboard, rows):
    cheapest, *_, dearest = rows("from featured_bets where not is_fair order by house_edge")
    for name, bet in [("lowest_edge", cheapest), ("highest_edge", dearest)]:
        cells = dashboard.rows_of(name).first.locator("td")
        expect(cells).to_have_text([bet["bet_name"], f"{bet['house_edge']:.2%}"])
    # The value of a negative bar runs to the right, away from the bar's name.
    assert cheapest["house_edge"] < 0
    assert dashboard.page.evaluate("anchors")[f"{cheapest['house_edge']:.2%}"] == "left"


# For a table: what a reader types, and something of each row that it finds.
SEARCHES = {
    "every_bet": {
        "American roulette red": ["American roulette: red"],
        "red roulette": ["roulette: red"] * 3,
        "limbo x1000": ["Limbo ×1000.00", "Limbo ×10000.00"],
    },
    "hilo_buttons": {
        "king (97%, once": ["Lower or same", "Same"],
        "hi-lo king lower": ["Lower or same"] * 12,
    },
    "every_ruin": {"limbo x1.01": ["Limbo ×1.01"] * 3 + ["99.999999%"]},
    "poker_starting_hands": {"AKs": ["AKs"]},
}


def test_every_tab_is_drawn_from_the_right_rows_and_can_be_searched(superset, rows):
    dashboard = OpenDashboard(superset)
    for tab in TABS:
        dashboard.show(tab)
        for chart in tab.charts:
            dashboard.check(rows, chart)
            for words, found in SEARCHES.get(chart.id, {}).items():
                shown = dashboard.search(chart.id, words)
                expect(shown).to_have_count(len(found), timeout=30_000)
                expect(shown).to_contain_text(found)
                expect(shown.first.locator("td:visible")).to_have_count(len(chart.show))
        if tab is TABS[0]:
            assert_cheapest_and_dearest_are_legible(dashboard, rows)


def test_filters_narrow_the_charts_that_they_should(superset, rows):
    house, hilo, _, risk, poker = TABS
    dashboard = OpenDashboard(superset)
    dashboard.show(hilo)  # Superset then filters and draws it while it is closed.
    dashboard.show(house)
    # Limbo too is an original with an RTP of 99%, so each choice leaves out rows that the others keep.
    of_family, of_rtp = "family = 'originals'", "rtp = 0.99"
    of_all = f"{of_family} and game = 'hilo' and {of_rtp}"
    for values, chosen in [({"family": "Originals"}, of_family), ({"game": "Hi-lo", "rtp": "99%"}, of_all)]:
        dashboard.choose(values, {chart.id for chart in house.charts})
        for chart in house.charts:
            dashboard.check(rows, chart, chosen)
    for tab, chosen in [(hilo, of_rtp), (risk, of_all), (poker, "true")]:
        dashboard.show(tab)
        for chart in tab.charts:
            dashboard.check(rows, chart, chosen)
        if tab is hilo:
            expect(dashboard.rows_of("hilo_buttons")).to_have_count(52)


def test_a_later_import_moves_the_charts_to_postgres(superset, rows, full, postgres):
    """A copy of the featured bets is the least that the charts must work on."""
    before = set(saved_charts(superset))
    oddsdb.publish(postgres.url, schema="house", featured=True, db=full)
    bundle = oddsdb.dashboard("copy.zip", url=postgres.url, schema="house", db=full)
    import_again(superset, bundle, passwords=f'{{"databases/oddsdb.yaml": "{PASSWORD}"}}')
    import_again(superset, bundle)  # This one must keep the password.
    assert [database["backend"] for database in api(superset, "database/")] == ["postgresql"]
    assert set(saved_charts(superset)) == before
    assert_every_chart_is_right(superset, rows)


def send(superset, method, path, **fields):
    headers = {"X-CSRFToken": api(superset, "security/csrf_token/")}
    response = superset.request.fetch(f"/api/v1/{path}", method=method, data=fields, headers=headers)
    assert response.ok, response.text()
    return response.json()


def id_of(superset, kind, field, name):
    (found,) = (each["id"] for each in api(superset, f"{kind}/?q=(page_size:100)") if each[field] == name)
    return found


def add_own_metric(superset):
    """A calculated column and a metric. Returns their dataset."""
    number = id_of(superset, "dataset", "table_name", "featured_bets")
    dataset = api(superset, f"dataset/{number}")
    columns = [{key: column[key] for key in ("id", "column_name")} for column in dataset["columns"]]
    metrics = [{key: each[key] for key in ("id", "metric_name", "expression")} for each in dataset["metrics"]]
    columns.append({"column_name": "is_dear", "expression": "house_edge > 0.05", "description": "Mine"})
    metrics.append(
        {"metric_name": "dear", "expression": "count(*) filter (house_edge > 0.05)", "d3format": ",d"}
    )
    send(superset, "PUT", f"dataset/{number}", columns=columns, metrics=metrics)
    return number


def add_own_chart(superset, title, dataset, **fields):
    params = {"viz_type": "big_number_total", "metric": "dear", "datasource": f"{dataset}__table"}
    query = {"columns": ["is_dear"], "metrics": ["dear"]}
    context = {"datasource": {"id": dataset, "type": "table"}, "queries": [query]}
    fields |= {"slice_name": title, "datasource_id": dataset, "datasource_type": "table"}
    fields |= {"params": json.dumps(params), "query_context": json.dumps(context)}
    return send(superset, "POST", "chart/", viz_type="big_number_total", **fields)["id"]


OWN_STYLES = "h1 {\n  color: teal;\n}\nh2 {\n  color: teal;\n}"


def place(superset, chart, row):
    """As the dashboard's Save does. It also adds a filter and some styles."""
    dashboard = api(superset, "dashboard/odds")
    boxes, metadata = json.loads(dashboard["position_json"]), json.loads(dashboard["json_metadata"])
    meta = {"chartId": chart, "width": 4, "height": 30}
    boxes["CHART-mine"] = {"id": "CHART-mine", "type": "CHART", "children": [], "meta": meta}
    boxes[row]["children"].append("CHART-mine")
    filters = metadata["native_filter_configuration"]
    filters.append(filters[0] | {"id": "NATIVE_FILTER-mine", "name": "Mine"})
    send(
        superset,
        "PUT",
        f"dashboard/{dashboard['id']}",
        json_metadata=json.dumps(metadata | {"positions": boxes}),
        css=f"{dashboard['css']}\n{OWN_STYLES}",
    )


def retitled(bundle, new, titles):
    with zipfile.ZipFile(bundle) as old, zipfile.ZipFile(new, "w") as archive:
        for name in old.namelist():
            text = old.read(name).decode()
            for title in titles:
                text = text.replace(title, f"New {title}")
            archive.writestr(name, text)
    return new


def chart_titles(bundle):
    with zipfile.ZipFile(bundle) as archive:
        charts = (name for name in archive.namelist() if "/charts/" in name)
        return {yaml.safe_load(archive.read(name))["slice_name"] for name in charts}


def test_restarts_bring_new_bundles_and_keep_what_the_user_made(
    browser, superset, home, full, harbour, tmp_path
):
    """One restart adds the house's tab and drops poker's, where the user has a chart. The next undoes that."""
    house, *_, poker = TABS
    edited, renewed = (chart.title for chart in house.charts[:2])
    dataset, number = add_own_metric(superset), api(superset, "dashboard/odds")["id"]
    placed = add_own_chart(superset, "Placed", dataset)
    place(superset, placed, f"ROW-{poker.charts[0].id}")
    add_own_chart(superset, "Saved to it", dataset, dashboards=[number])
    send(superset, "PUT", f"chart/{id_of(superset, 'chart', 'slice_name', edited)}", slice_name="Edited")
    send(superset, "PUT", "me/", password="Chosen-by-me-1")
    own_home = shutil.copytree(home, tmp_path / "home")

    later = retitled(oddsdb.dashboard("harbour.zip", db=harbour), tmp_path / "later.zip", [edited, renewed])
    assert f"New {renewed}" in chart_titles(later) and poker.charts[0].title not in chart_titles(later)
    for bundle, db, first_tab in [(later, harbour, HOUSE_TAB), (home.parent / "odds.zip", full, house)]:

        def rows(sql, db=db):
            return oddsdb.query(sql, db=db).to_dicts()

        dear = len(rows("from featured_bets where house_edge > 0.05"))
        with started(browser, bundle, own_home, "Chosen-by-me-1") as (server, printed):
            assert (own_home / "password").read_text() not in printed
            assert 'You changed the chart "Edited"' in printed
            shown = {chart["slice_name"] for chart in api(server, "dashboard/odds/charts")}
            assert shown == chart_titles(bundle) - {edited, f"New {edited}"} | {
                "Placed",
                "Saved to it",
                "Edited",
            }
            (result,) = api(server, f"chart/{placed}/data/?force=true")
            assert {"is_dear": True, "dear": dear} in result["data"]
            stored = api(server, "dashboard/odds")
            assert stored["css"].endswith(OWN_STYLES) and stored["css"].count("tabpane-hidden") == 1
            metadata = json.loads(stored["json_metadata"])
            names = [each["name"] for each in metadata["native_filter_configuration"]]
            assert names == ["Family", "Game", "RTP", "Mine"]

            dashboard = OpenDashboard(server)
            selected = dashboard.page.get_by_role("tab", selected=True)
            expect(selected).to_contain_text(first_tab.title, timeout=90_000)
            if first_tab is HOUSE_TAB:
                dashboard.show(HOUSE_TAB)
                for chart in HOUSE_TAB.charts:
                    dashboard.check(rows, chart)
            dashboard.page.get_by_role("tab", name=poker.title).click()
            figure = dashboard.page.locator('[data-test-chart-name="Placed"] .header-line')
            expect(figure).to_have_text(str(dear), timeout=90_000)
            expect(figure).to_be_in_viewport()
