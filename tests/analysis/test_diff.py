"""`oddsdb diff`, against odds worked out by hand, the houses' terms in fractions, and stake_metrics."""

import csv
import io
import json
import shutil
from fractions import Fraction
from pathlib import Path

import duckdb
import pytest

import oddsdb
from oddsdb.core.terms import House, Terms
from oddsdb.warehouse.reading.connections import reading
from oddsdb.warehouse.stored_bets import read_bets
from release.releases import COMMITS
from release.test_upgrade import Release, install_release

pytestmark = pytest.mark.slow

OLD = """
[own_games]
files = ["spread.csv", "split.csv", "gone.csv"]
[house]
max_profit = 1000
games = [
    { name = "Wheel", bet = "roulette/european/red" },
    { name = "Mix", bet = { "roulette/european/red" = 0.5, "roulette/american/red" = 0.5 } },
    { name = "Pai Gow", edge = "2.73%", std_dev = 0.75 },
    { name = "Tower", bet = "tower/0.98/master/*", stake = 1, max_profit = 100_000 },
    { name = "Red", bet = "roulette/american/red" },
]
"""
NEW = """
[own_games]
files = ["spread.csv", "split.csv", "come.csv"]
[roulette.payouts]
straight_up = "34 to 1"
[house]
max_profit = 500
rounding = "nearest"
games = [
    { name = "WHEEL", bet = "roulette/american/red" },
    { name = "Mix", bet = { "roulette/european/red" = 0.25, "roulette/american/red" = 0.75 } },
    { name = "Sic Bo", edge = "2.78%", std_dev = 1 },
    { name = "Tower", bet = "tower/0.98/master/*", stake = 1, max_profit = 50_000 },
    { name = "Red", bet = "roulette/american/red" },
]
"""
HEAD = "outcome,weight,multiplier\n"
PAYTABLES = {
    "old": {"spread": "win,9,2\nlose,11,0", "split": "win,4,2\nlose,6,0", "gone": "win,1,3\nlose,3,0"},
    "new": {"spread": "win,9,4\nlose,31,0", "split": "a,1,2\nb,3,2\nc,6,0", "come": "win,1,4\nlose,4,0"},
}
STAKES = [Fraction(stake) for stake in ("0.1", "1", "10", "100")]


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diff")
    for side, settings in (("old", OLD), ("new", NEW)):
        for name, rows in PAYTABLES[side].items():
            (folder / f"{name}.csv").write_text(HEAD + rows)
        (folder / "oddsdb.toml").write_text(settings)
        oddsdb.build(
            ["roulette", "mines", "tower", "own_games"],
            db=folder / f"{side}.duckdb",
            config=folder / "oddsdb.toml",
        )
    return folder / "old.duckdb", folder / "new.duckdb"


@pytest.fixture(scope="module")
def changes(pair):
    return oddsdb.diff(*pair)


def of_bets(changes, change):
    return {row["bet_id"]: row for row in changes.to_dicts() if row["change"] == change and not row["name"]}


def edges(row):
    return pytest.approx((row["house_edge_old"], row["house_edge_new"]), abs=1e-12)


def edited(database, sql):
    copy = shutil.copy(database, "edited.duckdb")
    with duckdb.connect(copy) as connection:
        connection.execute(sql)
    return copy


def test_bets_added_and_removed(changes):
    assert [(bet_id, edges(row)) for bet_id, row in of_bets(changes, "removed").items()] == [
        ("gone/main", (0.25, None))
    ]
    assert [(bet_id, edges(row)) for bet_id, row in of_bets(changes, "added").items()] == [
        ("come/main", (None, 0.2))
    ]


def test_a_payout_that_changed(changes):
    changed = of_bets(changes, "changed")
    assert edges(changed["roulette/european/straight_up"]) == (1 / 37, 2 / 37)
    assert edges(changed["roulette/american/straight_up"]) == (2 / 38, 3 / 38)
    assert "roulette/european/red" not in changed


def test_other_odds_at_the_same_edge_count_and_other_names_of_outcomes_do_not(changes):
    row = of_bets(changes, "changed")["spread/main"]
    assert (row["house_edge_old"], row["house_edge_new"], row["house_edge_move"]) == (0.1, 0.1, 0)
    assert (row["std_dev_old"], row["std_dev_new"]) == pytest.approx((0.99**0.5, 2.79**0.5))
    assert "split/main" not in changes["bet_id"]


def test_every_bet_that_the_terms_move_is_given_at_its_largest_move(pair, changes):
    houses = House(decimals=2, max_profit=1000), House(decimals=2, rounding="nearest", max_profit=500)
    with reading(pair[0]) as old, reading(pair[1]) as new:
        before, after = ({bet.bet_id: bet for bet in read_bets(side, "true")} for side in (old, new))
    found = of_bets(changes, "changed_as_paid")
    expected = set()
    for bet_id in before.keys() & after.keys():
        paid = [[Terms(stake, house).paid(after[bet_id]) for house in houses] for stake in STAKES]
        if any(one.outcomes != other.outcomes for one, other in paid):
            expected.add(bet_id)
            row, moves = found[bet_id], [abs(one.house_edge - other.house_edge) for one, other in paid]
            stake = Fraction(str(row["stake"]))
            assert moves[STAKES.index(stake)] == pytest.approx(max(moves), rel=1e-7)
            assert edges(row) == tuple(
                float(Terms(stake, house).paid(bets[bet_id]).house_edge)
                for house, bets in zip(houses, (before, after), strict=True)
            )
    assert found.keys() == expected
    assert {row["is_featured"] for row in found.values()} == {True, False}


def test_figures_as_paid_are_those_of_stake_metrics(pair, changes):
    old, new = (
        {(row["bet_id"], row["stake"]): row for row in oddsdb.query("from stake_metrics", db).to_dicts()}
        for db in pair
    )
    featured = [row for row in of_bets(changes, "changed_as_paid").values() if row["is_featured"]]
    for row in featured:
        before, after = (side[row["bet_id"], row["stake"]] for side in (old, new))
        assert edges(row) == (before["house_edge"], after["house_edge"])
        assert (row["std_dev_old"], row["std_dev_new"]) == pytest.approx(
            (before["std_dev"], after["std_dev"])
        )
        assert (row["method"] == "exact") == (before["method"] == after["method"] == "exact")
    assert {row["method"] for row in featured} == {"exact", "approximate"}


def test_the_houses_games_are_followed_by_name(changes):
    named = {(row["name"], row["bet_id"]): row for row in changes.drop_nulls("name").to_dicts()}
    assert {key: (row["change"], edges(row)) for key, row in named.items()} == {
        ("WHEEL", "roulette/american/red"): ("changed_as_paid", (1 / 37, 2 / 38)),
        ("Mix", None): ("changed_as_paid", (1 / 74 + 1 / 38, 1 / 148 + 3 / 76)),
        ("Pai Gow", None): ("removed", (0.0273, None)),
        ("Sic Bo", None): ("added", (None, 0.0278)),
        # One tile in four is safe, so the top two levels are reached once in 4**8 and 4**9 rounds.
        ("Tower", "tower/0.98/master/8"): ("changed_as_paid", (1 - 64225.28 / 4**8, 1 - 50001 / 4**8)),
        ("Tower", "tower/0.98/master/9"): ("changed_as_paid", (1 - 100001 / 4**9, 1 - 50001 / 4**9)),
    }
    assert named["Mix", None]["std_dev_old"] == pytest.approx((1 - (1 / 74 + 1 / 38) ** 2) ** 0.5)
    assert named["Sic Bo", None]["method"] == "approximate"


def test_the_largest_moves_come_first(changes):
    moves = changes["house_edge_move"].abs().to_list()
    known = [move for move in moves if move is not None]
    assert moves[: len(known)] == sorted(known, reverse=True)


def test_every_format_has_the_settings_and_exits_with_1(cli, pair, changes):
    table, as_csv, as_json = (cli("diff", *pair, "--format", kind) for kind in ("table", "csv", "json"))
    assert (table.code, as_csv.code, as_json.code) == (1, 1, 1)
    assert json.loads(as_json.out) == changes.to_dicts()
    rows = list(csv.DictReader(io.StringIO(as_csv.out)))
    settings = {row["setting"]: (row["value_old"], row["value_new"]) for row in rows}
    assert len(rows) == changes.height
    assert settings["house.max_profit"] == ("1000", "500")
    assert settings["house.games.Tower.max_profit"] == ("100000", "50000")
    assert "house.games.Red.bet" not in settings
    assert "house.max_profit 1000 500" in " ".join(table.out.split())


def test_like_changes_are_summed_up(cli, pair, changes):
    out = cli("diff", *pair).out
    mines = changes.filter(game="mines")
    assert f"mines changed_as_paid {mines.height} " in " ".join(out.split())
    assert [line.split()[0] for line in out.splitlines() if line.startswith("mines/")] == list(
        mines["bet_id"][:3]
    )


def test_a_file_is_the_same_as_itself_and_is_only_read(cli, pair):
    copy = Path(shutil.copy(pair[0], "it's.duckdb"))
    with reading(copy):
        assert cli("diff", pair[0], copy, "--format", "json").json == []
    result = cli("diff", copy, copy)
    assert (result.code, result.out) == (0, "")
    assert copy.read_bytes() == pair[0].read_bytes()
    assert list(Path().iterdir()) == [copy]


@pytest.mark.parametrize(("noise", "moved"), [("1e-15", []), ("1e-10", ["roulette/european/red"])])
@pytest.mark.parametrize("column", ["probability", "net_units"])
def test_float_noise_is_no_change(pair, column, noise, moved):
    change = f"update raw.roulette_outcomes set {column} = {column} * (1 + {noise})"
    new = edited(pair[0], f"{change} where bet_id = 'roulette/european/red' and net_units > 0")
    assert list(oddsdb.diff(pair[0], new)["bet_id"]) == moved


def test_a_stake_that_one_house_refuses_is_left_out(cli, pair):
    new = edited(pair[0], "update raw.oddsdb_house_terms set decimals = 0, stake = '7'")
    result = cli("diff", pair[0], new, "--format", "json")
    assert "stake of 0.1" in result.err
    assert {row["stake"] for row in json.loads(result.out)} <= {1, 7, 10, 100}
    assert result.code == 1


def test_a_file_without_bets(pair):
    oddsdb.build(["poker"], db="poker.duckdb")
    changes = oddsdb.diff("poker.duckdb", pair[1])
    assert of_bets(changes, "added").keys() == set(oddsdb.query("select bet_id from bets", pair[1])["bet_id"])
    (stages,) = changes.filter(setting="stages").to_dicts()
    assert "poker" in stages["value_old"]
    assert "roulette" in stages["value_new"]


def test_bad_files_are_refused(cli, pair):
    Path("text.duckdb").write_text("bet_id,stake\n" * 1000)
    duckdb.connect("empty.duckdb").close()
    assert cli("diff", pair[0], "missing.duckdb").refused("no database at missing.duckdb")
    assert cli("diff", "text.duckdb", pair[0]).refused("text.duckdb is not a DuckDB database")
    assert cli("diff", pair[0], "empty.duckdb").refused("empty.duckdb holds no odds")
    assert not Path("missing.duckdb").exists()


def test_a_cap_moves_a_million_bets(cli, full):
    new = edited(full, "update raw.oddsdb_house_terms set max_profit = 5000")
    out = cli("diff", full, new).out
    # At a stake of 100 it cuts each target from 51.01 to 10,000.00.
    assert "limbo changed_as_paid 994,900 " in " ".join(out.split())
    assert len(out.splitlines()) < 100


@pytest.mark.parametrize("commit", COMMITS)
def test_a_file_from_an_earlier_release(commit, tmp_path, pair):
    Release(commit, install_release(commit, tmp_path), tmp_path).oddsdb(
        "build", "roulette", "--db", "old.duckdb"
    )
    shutil.copy(pair[1], "new.duckdb")
    for files, expected in (("old", "new"), (1 / 37, 2 / 37)), (("new", "old"), (2 / 37, 1 / 37)):
        changes = oddsdb.diff(*(f"{name}.duckdb" for name in files))
        changed = of_bets(changes, "changed")
        assert edges(changed["roulette/european/straight_up"]) == expected
        assert "roulette/european/red" not in changes.filter(changes["name"].is_null())["bet_id"]
        assert "roulette.payouts.straight_up" in changes["setting"]
