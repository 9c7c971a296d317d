"""The Superset bundle, read without Superset."""

import json
import zipfile
from pathlib import Path

import duckdb
import pytest
import yaml

import oddsdb
from oddsdb.delivery.dashboard.charts import declared_tabs
from support.toys import toy_bet, toy_game


def read(path):
    with zipfile.ZipFile(path) as bundle:
        return {
            name.removeprefix("oddsdb/").removesuffix(".yaml"): yaml.load(bundle.read(name), yaml.CSafeLoader)
            for name in bundle.namelist()
        }


def boxes(files, kind):
    position = files["dashboards/odds"]["position"].values()
    return [box for box in position if isinstance(box, dict) and box["type"] == kind]


@pytest.fixture(scope="module")
def whole(full, tmp_path_factory):
    return read(oddsdb.dashboard(tmp_path_factory.mktemp("bundle") / "odds.zip", db=full))


def test_every_declared_chart_is_there_once(whole):
    titles = [box["meta"]["text"] for box in boxes(whole, "TAB")]
    assert titles == ["The whole house", "Hi-lo", "Limbo", "Risk", "Poker"]
    declared = [chart.id for tab in declared_tabs() if not tab.optional for chart in tab.charts]
    assert [name for name in whole if name.startswith("charts/")] == [f"charts/{id}" for id in declared]


def test_each_filter_reaches_whole_tabs(whole):
    tabs = {box["id"]: box["meta"]["text"] for box in boxes(whole, "TAB")}
    tab_of = {box["meta"]["chartId"]: tabs[box["parents"][3]] for box in boxes(whole, "CHART")}
    games = {"Hi-lo", "Limbo", "Poker"}
    unreached = {"Family": games, "Game": games, "RTP": {"Poker"}}
    filters = whole["dashboards/odds"]["metadata"]["native_filter_configuration"]
    assert {found["name"]: found["scope"]["excluded"] for found in filters} == {
        name: [number for number, tab in tab_of.items() if tab in left] for name, left in unreached.items()
    }


def test_datasets_are_described_formatted_and_sorted(whole):
    bets = whole["datasets/featured_bets"]
    assert bets["description"]
    assert all(column["description"] for column in bets["columns"])
    metrics = {metric["metric_name"]: metric for metric in bets["metrics"]}
    assert metrics["lowest_house_edge"]["d3format"].endswith("%")
    assert "total_house_edge" not in metrics
    order = whole["charts/hilo_buttons"]["params"]["order_by_cols"]
    assert "card_rank" in [json.loads(column)[0] for column in order]


def test_side_bets_are_marked_and_no_two_columns_look_alike(whole):
    assert "is_side_bet" in [column["column_name"] for column in whole["datasets/featured_bets"]["columns"]]
    for dataset in (fields for name, fields in whole.items() if name.startswith("datasets/")):
        headings = [column["verbose_name"].lower() for column in dataset["columns"]]
        assert len(set(headings)) == len(headings), dataset["table_name"]


def test_only_a_certain_chance_is_shown_as_0_or_100_percent_and_a_table_has_it_in_full(whole):
    stored = [0, 1e-12, 0.5, 0.9999999999, 1, None]
    bars = whole["charts/least_ruin"]["params"]
    table = {
        c["label"]: c for c in whole["charts/every_ruin"]["params"]["all_columns"] if isinstance(c, dict)
    }
    for column, expected in [
        (bars["metrics"][0], [0, 0.00001, 0.5, 0.99999, 1, None]),
        (table["ruin_probability"], [0, 0.00000001, 0.5, 0.99999999, 1, None]),
        (table["ruin_probability_in_full"], stored),
    ]:
        sql = f"""
            select {column["sqlExpression"]} from unnest(?::double[]) given(ruin_probability)
            group by given.ruin_probability order by given.ruin_probability"""
        assert [value for (value,) in duckdb.execute(sql, [stored]).fetchall()] == expected


def test_a_copys_bundle_has_the_same_ids_and_no_password(tiny, cli):
    ids = [file.get("uuid") for file in read(oddsdb.dashboard()).values()]
    for url, uri in {
        "postgres://me:hush@127.0.0.1:5433/bi": "me:XXXXXXXXXX@127.0.0.1:5433/bi",
        "postgresql://me@%2Ftmp/bi?password=hush&sslpassword=hush": "me:XXXXXXXXXX@/bi?host=%2Ftmp",
    }.items():
        finished = cli("dashboard", "--out", "x.zip", "--url", url, "--schema", "house")
        files = read("x.zip")
        assert "hush" not in str(files) + finished.err
        assert files["databases/oddsdb"]["sqlalchemy_uri"] == f"postgresql+psycopg2://{uri}"
        assert files["datasets/games"]["schema"] == "house"
        assert [file.get("uuid") for file in files.values()] == ids


def test_what_a_database_lacks_is_left_out(small, cli):
    finished = cli("dashboard", "--exclude", "hilo_cards")
    files = read("data/odds-dashboard.zip")
    assert "lacks: Limbo" in finished.err
    # Most databases have no house, so its tab is not missed.
    assert "Your games" not in finished.err
    assert "charts/poker_hands" in files
    assert not [name for name in files if "limbo" in name or "hilo_cards" in name or "by_card" in name]
    assert files["databases/oddsdb"]["sqlalchemy_uri"] == f"duckdb:///{Path(small).as_posix()}"


def test_bad_input_is_refused(small, cli):
    assert cli("dashboard", "--out", small).refused(".zip")
    assert cli("dashboard", "--url", "sqlite:///odds.sqlite").refused("PostgreSQL")
    assert cli("dashboard", "--schema", "odds").refused("--url")
    assert cli("dashboard", "--exclude", "hilo_card").refused("hilo_cards")


@pytest.mark.slow
def test_a_new_game_is_on_the_dashboard_with_no_declaration():
    with toy_game([toy_bet("flip", {1: "2/5", -1: "3/5"}, is_featured=True)]):
        oddsdb.build(["toy"])
    files = read(oddsdb.dashboard())
    assert [box["meta"]["text"] for box in boxes(files, "TAB")] == ["The whole house", "Risk"]
    (query,) = json.loads(files["charts/lowest_edge"]["query_context"])["queries"]
    sql = f"select {query['columns'][-1]} from featured_bets where {query['extras']['where']}"
    assert oddsdb.query(sql).item() == pytest.approx(0.2)


@pytest.mark.slow
def test_the_houses_games_have_the_first_tab_which_no_filter_reaches(harbour):
    files = read(oddsdb.dashboard(db=harbour))
    first, *others = boxes(files, "TAB")
    assert (first["meta"]["text"], others[0]["meta"]["text"]) == ("Your games", "The whole house")
    on_it = {box["meta"]["chartId"] for box in boxes(files, "CHART") if first["id"] in box["parents"]}
    filters = files["dashboards/odds"]["metadata"]["native_filter_configuration"]
    assert len(on_it) == 4 and all(on_it <= set(each["scope"]["excluded"]) for each in filters)
