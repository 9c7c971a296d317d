import csv
import re
from itertools import groupby
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest

import oddsdb
from oddsdb.equipment.cards.deck import HANDS
from oddsdb.games.poker.push_fold import PushOrFold, deals_of, refine
from oddsdb.runtime.paths import ASSETS

CHECK = ASSETS / "sql/poker/checks/push_fold_cannot_be_exploited.sql"
CHECK_SQL = re.sub(r"{{ ref\('(\w+)'\) }}", r"\1", CHECK.read_text("utf-8"))


def frame_of(connection, sql):
    columns = connection.sql(sql).fetchnumpy()
    return pl.DataFrame(
        {name: list(cells) if cells.dtype == object else cells for name, cells in columns.items()}
    )


@pytest.fixture(scope="module")
def games(connection):
    """Each game's published columns as arrays, by stack and ante."""
    frame = frame_of(connection, "from poker_push_fold order by hand_order")
    return {
        key: {name: game[name].to_numpy() for name in game.columns}
        for key, game in frame.partition_by("stack_bb", "ante_bb", as_dict=True).items()
    }


def test_every_stack_and_ante_has_every_hand(games):
    assert set(games) == {(halves / 2, ante) for halves in range(3, 41) for ante in (0, 0.125)}
    for game in games.values():
        assert tuple(game["hand"]) == HANDS
        assert all(0 <= share <= 1 for share in [*game["push_frequency"], *game["call_frequency"]])


def test_no_best_response_gains_and_the_stated_figures_follow(games, rows):
    """Works in final stacks, from the published matchups."""
    pairs, equity = np.zeros((2, 169, 169))
    for deal in rows("select hero, villain, combo_pairs, equity from poker_matchups"):
        cell = HANDS.index(deal["hero"]), HANDS.index(deal["villain"])
        pairs[cell], equity[cell] = deal["combo_pairs"], deal["equity"]
    summaries = rows("from poker_push_fold_summary")
    assert len(summaries) == len(games)
    for stated in summaries:
        stack, ante = stated["stack_bb"], stated["ante_bb"]
        game = games[stack, ante]
        push, call, dealt = game["push_frequency"], game["call_frequency"], game["combos"] / 1326
        pushing = np.average(call * 2 * stack * equity + (1 - call) * (stack + 1 + ante), 1, pairs)
        calling = np.average(2 * stack * equity, 1, pairs * push)
        sb_folding, bb_folding = stack - 0.5 - ante, stack - 1 - ante
        faced = pairs @ push / pairs.sum(axis=1)
        best_sb = dealt @ np.maximum(pushing, sb_folding)
        best_bb = dealt @ (faced * np.maximum(calling, bb_folding) + (1 - faced) * (stack + 0.5 + ante))

        assert best_sb + best_bb - 2 * stack == pytest.approx(stated["exploitability_bb"], abs=1e-11)
        assert stated["exploitability_bb"] < 1e-9
        assert stated["sb_ev_bb"] == pytest.approx(best_sb - stack, abs=1e-9)
        assert [stated["push_share"], stated["call_share"]] == pytest.approx([dealt @ push, dealt @ call])
        np.testing.assert_allclose(game["push_gain_bb"], pushing - sb_folding, rtol=0, atol=1e-9)
        np.testing.assert_allclose(game["call_gain_bb"], calling - bb_folding, rtol=0, atol=1e-9)


def test_the_reference_figures(rows):
    by_stack = {game["stack_bb"]: game for game in rows("from poker_push_fold_summary where ante_bb = 0")}
    assert [round(by_stack[10][share], 4) for share in ("push_share", "call_share")] == [0.5828, 0.3738]
    assert [round(by_stack[stack]["sb_ev_bb"], 6) for stack in (5, 10, 20)] == [0.056201, -0.045371, -0.18319]


@pytest.mark.parametrize("action", ["push", "call"])
def test_a_hand_mixes_only_where_it_is_indifferent(games, action):
    for game in games.values():
        frequency, gain = game[f"{action}_frequency"], game[f"{action}_gain_bb"]
        assert (frequency[gain > 0] == 1).all()
        assert (frequency[gain < 0] == 0).all()


def test_63s_pushes_folds_and_pushes_again(games):
    """The manual's example of a hand with no single threshold."""
    pushes = [
        game["push_frequency"][HANDS.index("63s")] for (_, ante), game in sorted(games.items()) if not ante
    ]
    assert [frequency for frequency, _ in groupby(pushes)] == [1, 0, 1, 0]


@pytest.fixture(scope="module")
def deals(connection):
    return deals_of(frame_of(connection, "from raw.poker_showdowns"))


@pytest.fixture(scope="module")
def copy(connection, tmp_path_factory):
    """Of the tables that the data check reads."""
    with duckdb.connect() as copy:
        for name in ("poker_matchups", "poker_push_fold", "poker_push_fold_summary"):
            file = str(tmp_path_factory.mktemp("copy") / f"{name}.parquet")
            frame_of(connection, f"from {name}").write_parquet(file)
            copy.read_parquet(file).create(name)
        assert copy.sql(CHECK_SQL).fetchall() == []
        yield copy


@pytest.mark.parametrize(("stack", "ante"), [(1.5, 0.125), (10, 0), (17.5, 0.125)])
def test_a_useless_guess_leads_to_the_same_equilibrium(games, deals, stack, ante):
    game = PushOrFold(deals, stack, ante)
    push, call = refine(game, np.ones(169), np.zeros(169))
    assert push == pytest.approx(games[stack, ante]["push_frequency"], abs=1e-8)
    assert call == pytest.approx(games[stack, ante]["call_frequency"], abs=1e-8)


@pytest.mark.parametrize(
    "damage",
    [
        "update poker_push_fold set push_frequency = 0.99 where hand = 'AA' and stack_bb = 10",
        "update poker_push_fold set call_frequency = 0.01 where hand = '72o' and stack_bb = 10",
        "update poker_push_fold_summary set sb_ev_bb = sb_ev_bb + 1e-6 where stack_bb = 10",
        "update poker_push_fold_summary set exploitability_bb = 1e-6 where stack_bb = 10",
        "delete from poker_push_fold where stack_bb = 10",
    ],
)
def test_the_data_check_finds_damage(copy, damage):
    copy.execute(f"begin; {damage}")
    found = copy.execute(CHECK_SQL).fetchall()
    copy.execute("rollback")
    assert sorted(row[:2] for row in found) == [(10, 0), (10, 0.125)]


def test_the_wall_sheet_gives_back_every_choice(full, games):
    oddsdb.export(["wall_push_fold"], out="out", db=full)
    for seat, action in (("small_blind_pushes", "push"), ("big_blind_calls", "call")):
        for label, ante in (("no_ante", 0), ("ante_0_125", 0.125)):
            lines = Path(f"out/wall_push_fold_{seat}_{label}.csv").read_text("utf-8").splitlines()
            cells = dict(cell.split(": ") for line in csv.reader(lines[1:]) for cell in line[1:])
            for place, hand in enumerate(HANDS):
                text = cells[hand].replace("always", "1.5-20").replace("never", "0")
                runs = [[float(end) for end in run.split("-")] for run in text.split("; ")]
                for stack in np.arange(1.5, 20.5, 0.5):
                    plays = games[stack, ante][f"{action}_frequency"][place] >= 0.5
                    assert plays == any(run[0] <= stack <= run[-1] for run in runs)
