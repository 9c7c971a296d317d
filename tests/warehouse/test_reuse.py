"""What a build may take over from the last one: answers to the same questions, and rows of unchanged games.

Never a check's result.
"""

import shutil
from pathlib import Path

import duckdb
import pytest

import oddsdb
from oddsdb.risk import risk_rows as solver

pytestmark = pytest.mark.slow

RISK = "[risk]\nscenarios = [[3, 6]]\nsession_rounds = [10]\nresult_rounds = [10]\n"
PAYOUT = '[roulette.payouts]\ntop_line = "6.1 to 1"\n'
DATABASE = Path("data/odds.duckdb")


def build(*stages, settings=RISK, **options):
    Path("oddsdb.toml").write_text(settings)
    return oddsdb.build(stages, **options)


def execute(sql):
    with duckdb.connect(DATABASE) as connection:
        connection.execute(sql)


def all_rows():
    """Their count and a digest, of every table but the two that say how the file came about."""
    with duckdb.connect(DATABASE, read_only=True) as connection:
        tables = connection.sql("""
            select schema_name || '.' || table_name from duckdb_tables()
            where table_name not in ('oddsdb_stages', 'oddsdb_objects')""").fetchall()
        digest = "select count(*), sum(hash(entry)) from {} as entry"
        return {name: connection.execute(digest.format(name)).fetchone() for (name,) in tables}


def listen(monkeypatch, module, function):
    """The second argument of each call. The function itself still runs."""
    heard, real = [], getattr(module, function)
    monkeypatch.setattr(module, function, lambda *arguments: heard.append(arguments[1]) or real(*arguments))
    return heard


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reuse")
    (folder / "settings.toml").write_text(RISK)
    return oddsdb.build(
        ["coin", "roulette", "risk"], db=folder / DATABASE.name, config=folder / "settings.toml"
    ).path


@pytest.fixture(autouse=True)
def roulette(empty_working_folder, original):
    DATABASE.parent.mkdir()
    shutil.copy(original, DATABASE)


def test_a_changed_payout_solves_one_walk_and_gives_what_a_forced_build_gives(monkeypatch):
    before, solved = all_rows(), listen(monkeypatch, solver, "solve")
    assert build("roulette", settings=RISK + PAYOUT).built == ("roulette", "risk")
    assert [float(steps.nets[-1]) for steps in solved] == [6.1]
    reused = all_rows()
    solved.clear()
    build("coin", "roulette", "risk", settings=RISK + PAYOUT, force=True)
    assert len(solved) == len(set(solved)) == reused["raw.risk_memo"][0] > 10
    assert all_rows() == reused != before


def test_a_changed_payout_leaves_the_rows_of_other_games_alone():
    execute("update raw.bet_moments set bet_name = 'marked'; update roulette_bets set house_edge = 7")
    build("coin", settings=RISK + '[coin.payouts]\ntoss = "1 to 2"')
    assert (
        oddsdb.query("select distinct game from bet_metrics where bet_name = 'marked'").item() == "roulette"
    )
    assert oddsdb.query("select distinct house_edge from roulette_bets").item() == 7
    assert oddsdb.query("select house_edge from bet_metrics where bet_id = 'coin/toss'").item() == 0.25


def exported(folder):
    return {file.name: file.read_bytes() for file in oddsdb.export(out=folder, all_bets=True)}


def test_builds_by_any_route_give_the_same_rows_and_sheets():
    """By a new game, a featured bet and a payout, or at once. Hi-lo moves the other games in `sort_order`."""
    featured = (
        RISK + '[hilo]\nrtp = 0.99\nrules = ["once"]\n[house]\nfeatured = ["hilo/once/0.99/ladder/7x3"]\n'
    )
    build("hilo", settings=featured.partition("[house]")[0])
    build("featured", settings=featured)
    build("roulette", settings=featured + PAYOUT)
    step_by_step = all_rows() | exported("a")
    DATABASE.unlink()
    build("coin", "hilo", "roulette", "risk", settings=featured + PAYOUT)
    at_once = all_rows() | exported("b")
    assert [name for name in at_once | step_by_step if at_once.get(name) != step_by_step.get(name)] == []


@pytest.mark.parametrize("change", ["scenarios", "settings", "code", "stored answers"])
def test_answers_are_not_reused_after_a_change_of(lean, change, monkeypatch):
    solved, settings = listen(monkeypatch, solver, "solve"), RISK + PAYOUT
    if change == "scenarios":
        settings = settings.replace("[3, 6]", "[3, 7]")
    elif change == "settings":
        settings = settings.replace("result_rounds = [10]", "result_rounds = [11]")
    elif change == "code":
        monkeypatch.setattr("oddsdb.warehouse.build.plan.code_digest", lambda: "another release")
    else:
        execute("update raw.risk_memo set answer = 'mine'")
    build("roulette", "risk", settings=settings)
    assert len(solved) == oddsdb.query("from raw.risk_memo").height


def test_rows_that_a_user_changed_are_checked_again():
    execute("update raw.roulette_outcomes set probability = probability / 2")
    with pytest.raises(oddsdb.OddsError, match="probabilities_sum_to_one"):
        build("risk", force=True)


def test_a_new_check_runs_on_old_rows(project):
    (project / "sql" / "checks" / "no_bets.sql").write_text("from {{ ref('bets') }}")
    with pytest.raises(oddsdb.OddsError, match="no_bets"):
        build("roulette")
