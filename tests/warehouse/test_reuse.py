"""What a build may take over from the last one: answers to the same questions. Never a check's result."""

import shutil
from pathlib import Path

import duckdb
import pytest

import oddsdb
from oddsdb.risk import risk_rows as solver

RISK = "[risk]\nscenarios = [[3, 6]]\nsession_rounds = [10]\nresult_rounds = [10]\n"
PAYOUT = '[roulette.payouts]\ntop_line = "6.1 to 1"\n'
DATABASE = Path("data/odds.duckdb")


def build(*stages, settings=RISK, **options):
    Path("oddsdb.toml").write_text(settings)
    return oddsdb.build(stages, **options)


def execute(sql):
    with duckdb.connect(DATABASE) as connection:
        connection.execute(sql)


def risk_rows(db=DATABASE):
    names = ("risk_of_ruin", "session_risk", "session_results")
    return [oddsdb.query(f"from {name} order by all", db=db).rows() for name in names]


def listen(monkeypatch, module, function):
    """The second argument of each call. The function itself still runs."""
    heard, real = [], getattr(module, function)
    monkeypatch.setattr(module, function, lambda *arguments: heard.append(arguments[1]) or real(*arguments))
    return heard


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reuse")
    (folder / "settings.toml").write_text(RISK)
    return oddsdb.build(["roulette", "risk"], db=folder / DATABASE.name, config=folder / "settings.toml").path


@pytest.fixture(autouse=True)
def roulette(empty_working_folder, original):
    DATABASE.parent.mkdir()
    shutil.copy(original, DATABASE)


def test_a_changed_payout_solves_one_walk_and_gives_what_a_forced_build_gives(monkeypatch):
    before, solved = risk_rows(), listen(monkeypatch, solver, "solve")
    execute("create table mine as select 1")
    assert build("roulette", settings=RISK + PAYOUT).built == ("roulette", "risk")
    assert [float(steps.nets[-1]) for steps in solved] == [6.1]
    reused = risk_rows()
    solved.clear()
    build("risk", force=True)
    assert len(solved) == len(set(solved)) == oddsdb.query("from raw.risk_memo").height > 10
    assert risk_rows() == reused != before


@pytest.mark.parametrize("change", ["scenarios", "settings", "code", "stored answers"])
def test_answers_are_not_reused_after_a_change_of(change, monkeypatch):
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
