"""Logs of the steps taken. The games are played here with tiles, cards and plain random numbers."""

import random
from fractions import Fraction
from math import comb, floor, prod
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import oddsdb
from oddsdb.auditing.survival_rates import Played, judge_survival
from oddsdb.games import crash, mines

MINES, CRASH = "mines/0.99/3/{picks}", "crash/0.99/{cashed}"
JSON = ("--format", "json")


def mines_rounds(rounds=600, is_rigged=lambda rng, pick, stake: False, planned=False):
    """The player goes deeper and doubles the stake after each loss."""
    rng, lost, rows = random.Random(1), 0, []
    for _ in range(rounds):
        goal, stake, hidden = min(2 + lost, 8), 2 ** min(lost, 5), rng.sample(range(1, 26), 3)
        end = next((n for n in range(1, goal + 1) if n in hidden or is_rigged(rng, n, stake)), None)
        payout = 0 if end else floor(Fraction(99 * stake * comb(25, goal), comb(22, goal))) / 100
        rows.append((goal if planned else end or goal, stake, float(payout)))
        lost = lost + 1 if end else 0
    return pl.DataFrame(rows, ["picks", "stake", "payout"], orient="row")


def crash_rounds(rtp=0.99):
    rng, rows = random.Random(2), []
    for _ in range(1500):
        goal, bust = rng.choice([1.2, 2.0, 5.0]), max(floor(100 * rtp / (1 - rng.random())), 100) / 100
        rows.append((goal if goal <= bust else None, bust, 1, goal * (goal <= bust)))
    return pl.DataFrame(rows, ["cashed", "Busted at", "stake", "payout"], orient="row")


def saved(frame):
    frame.write_csv("log.csv")
    return "log.csv"


def taken(log, template=MINES, **options):
    return oddsdb.audit(log, bet_template=template, steps="taken", **options)


def test_an_honest_log_of_steps_taken_is_asked_about_and_then_passes(cli):
    log = mines_rounds()
    command = ("audit", saved(log), "--bet-template", MINES)
    assert cli(*command, "--bad-rows", "bad.csv").refused("--steps planned", "--steps taken")
    assert not Path("bad.csv").exists()
    assert cli(*command, "--steps", "planned").code == 1
    (row,) = cli(*command, "--steps", "taken", *JSON).json
    assert (row["bet_id"], row["rounds"], row["verdict"]) == ("mines/0.99/3/*", 600, "ok")
    assert (row["return_to_player"], row["lower_rtp"], row["losses"]) == (
        0.99,
        None,
        (log["payout"] == 0).sum(),
    )
    expected = sum(3 / (25 - made) for picks in log["picks"] for made in range(picks))
    assert row["expected_losses"] == pytest.approx(expected, abs=0.005)


def test_a_log_of_planned_steps_needs_no_option():
    assert set(oddsdb.audit(mines_rounds(planned=True), bet_template=MINES)["verdict"]) == {"ok"}


@pytest.mark.parametrize("planned", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_rigged_game_raises_an_alarm_without_a_question(cli, planned):
    log = saved(mines_rounds(is_rigged=lambda rng, pick, stake: rng.random() < 0.1, planned=planned))
    done = cli("audit", log, "--bet-template", MINES)
    assert done.code == 1 and "Read as taken, they raise an alarm too" in done.err


def test_rigging_of_one_step_or_of_large_stakes_is_found(cli):
    one_step = mines_rounds(is_rigged=lambda rng, pick, stake: pick == 3 and rng.random() < 0.3)
    high_stakes = mines_rounds(is_rigged=lambda rng, pick, stake: stake >= 8 and rng.random() < 0.2)
    log = pl.concat([one_step.with_columns(site=1), high_stakes.with_columns(site=2)])
    done = cli("audit", saved(log), "--bet-template", MINES, "--steps", "taken", "--by", "site")
    assert done.code == 1 and "mines/0.99/3/* 1 is low" in done.err and "mines/0.99/3/* 2 is low" in done.err
    assert "* 1: at pick 3," in done.err and "* 2: at stakes from 7.39 up," in done.err


@pytest.mark.slow
def test_a_win_must_pay_for_its_steps(cli):
    log = pl.concat([mines_rounds(), pl.DataFrame({"picks": 5, "stake": 1, "payout": 1.47})])
    assert taken(log)["verdict", "impossible_rows"].row(0) == ("ok", 1)
    assert cli("audit", saved(log), "--bet-template", MINES).code == 1


@pytest.mark.slow
def test_a_crash_loss_needs_only_its_bust(cli):
    log = crash_rounds()
    assert cli("audit", saved(log), "--bet-template", CRASH).refused("'Busted at'", "--steps taken")
    result = taken("log.csv", CRASH)
    assert result["verdict", "impossible_rows", "losses"].row(0) == ("ok", 0, log["cashed"].null_count())
    reached = [round(100 * (cashed or bust + 0.01)) for cashed, bust, *_ in log.rows()]
    expected = sum(2 / 101 + sum(1 / t for t in range(102, end + 1)) for end in reached)
    assert result["expected_losses"].item() == pytest.approx(expected, abs=0.005)
    one_column = log.select("stake", "payout", cashed=pl.coalesce("cashed", "Busted at"))
    assert taken(one_column, CRASH).equals(result)
    assert cli("audit", saved(one_column), "--bet-template", CRASH).refused("--steps taken")
    renamed = log.rename({"Busted at": "end"}).with_columns(bust=pl.col("cashed").is_null().cast(int))
    assert cli("audit", saved(renamed), "--bet-template", CRASH, "--steps", "taken").refused("--bust-column")
    assert taken(renamed, CRASH, bust_column="end").equals(result)
    assert taken(crash_rounds(rtp=0.95), CRASH)["verdict"].item() == "low"


def test_a_payout_must_agree_with_the_cash_out_and_the_bust():
    rows = [
        "1.50x;3,20;10;0",
        "5.00;1.20;10;50",
        "2;1.5;10;0",
        "2;2;10;20",
        "2;1,234.50;10;20",
        "5;1.2;10;49",
    ]
    Path("log.csv").write_text("\n".join(["cashed;bust;stake;payout", *rows]))
    assert taken("log.csv", CRASH, bad_rows="bad.csv")["impossible_rows"].item() == 3
    assert pl.read_csv("bad.csv")["row", "possible_payout"].rows()[:2] == [(2, 15), (3, 0)]


@pytest.mark.slow
def test_a_cash_out_at_one_returns_the_stake():
    log = pl.DataFrame({"cashed": [1.0, 1.0, 1.0], "stake": 10, "payout": [10, 0, 15]})
    assert taken(log, "crash/1/{cashed}")["losses", "impossible_rows"].row(0) == (1, 1)


def towers_and_calls(extra):
    """Each step is lost with a chance that is higher by `extra`."""
    rng, rows = random.Random(3), []
    for _ in range(700):
        goal = rng.randint(1, 4)
        end = next((n for n in range(1, goal + 1) if rng.random() < 1 / 4 + extra), None)
        rows.append((f"tower/0.98/easy/{end or goal}", 0.0 if end else 0.98 * (4 / 3) ** goal))
        calls = rng.choices([7, 9, 11], k=goal)
        end = next((n for n, ranks in enumerate(calls, 1) if rng.random() > ranks / 13 - extra), None)
        payout = 0.0 if end else prod(0.99 * 13 / ranks for ranks in calls)
        rows.append((f"hilo/compounding/0.99/run/{'-'.join(map(str, calls[:end]))}", payout))
    return pl.DataFrame(rows, ["bet_id", "payout"], orient="row").with_columns(pl.col("payout").round(8))


def test_tower_and_hilo():
    extras = {"high": -0.1, "low": 0.1, "ok": 0}
    log = pl.concat(towers_and_calls(extra).with_columns(site=pl.lit(site)) for site, extra in extras.items())
    result = oddsdb.audit(log, stake=1, steps="taken", by="site", alpha=0.15)
    assert result["bet_id", "return_to_player", "verdict", "impossible_rows"].rows() == [
        (bet, rtp, verdict, 0)
        for bet, rtp in (("hilo/compounding/0.99/*", None), ("tower/0.98/easy/*", 0.98))
        for verdict in extras
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--bet-template", MINES, "--steps", "some"], ["planned or taken"]),
        (["--bet-template", "limbo/0.99/{picks}", "--steps", "taken"], ["crash", "leave out --steps"]),
        (["--bet", "mines/0.99/3/2", "--steps", "taken"], ["--bet-template"]),
        (["--bet-template", MINES, "--bust-column", "picks"], ["--steps taken"]),
        (["--bet-template", "mines/0.99/3/{gems}", "--steps", "taken"], ["row 2", "the step that lost"]),
        (["--bet-template", "hilo/once/0.99/strategy/likelier/{picks}", "--steps", "taken"], ["run/12-10-9"]),
    ],
)
def test_refusals(cli, arguments, words):
    assert cli(
        "audit", saved(pl.DataFrame({"picks": 2, "gems": 0, "stake": 1, "payout": 0})), *arguments
    ).refused(*words)


@pytest.mark.parametrize("game", ["mines", pytest.param("crash", marks=pytest.mark.slow)])
def test_no_way_of_stopping_raises_more_alarms_than_the_level(game):
    """Every course of five rounds, with its chance. The goal follows the past, and the log ends at the first alarm."""

    def endings(goal):
        if game == "mines":
            reach = [comb(13, n) / comb(25, n) for n in range(goal + 1)]
            ids, read = [f"mines/0.99/12/{n + 1}" for n in range(goal)], mines.read_run
            won = ids[-1]
        else:
            reach = [1, *(50 / (100 + n) for n in range(1, goal + 1))]
            ids, read = [f"crash/0.5/1.0{n}" for n in range(goal)], crash.read_run
            won = f"crash/0.5/1.0{goal}"
        return [(read(won, {}), 0, reach[-1])] + [
            (read(bet_id, {}), 1, reach[n] - reach[n + 1]) for n, bet_id in enumerate(ids)
        ]

    after = {lost: endings(1 + lost) for lost in (0, 1)}

    def alarm_chance(played, level):
        if played and judge_survival(played, level).verdict != "ok":
            return 1
        following = after[int(played[-1].losses[0]) if played else 0] if len(played) < 5 else []
        return sum(
            chance * alarm_chance([*played, Played(run, *np.array([[0], [1], [lost]]))], level)
            for run, lost, chance in following
        )

    assert all(0 < alarm_chance([], level) <= level for level in (0.9, 0.5))
