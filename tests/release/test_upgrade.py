"""Each release, installed from the history, builds and publishes. Today's code takes over and loses nothing."""

# ruff: noqa: F811
import filecmp
import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
import polars as pl
import pytest

import oddsdb
from release.releases import COMMITS, HERE, copy_project
from support.servers import cluster, postgres, server, sqlite  # noqa: F401
from support.tools import ROOT, require

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

DATABASE = Path("data/odds.duckdb")

OWN_BETS = {"plinko/main", "wheel/low", "wheel/high", "own_keno/main", "lucky_card/main", "slot/spin"}
MAY_DIFFER = {
    "build_info": {
        "summary",
        "settings",
        "fingerprint",
        "format_version",
        "oddsdb_version",
        "duckdb_version",
    },
    "data_dictionary": {"description", "object_description", "signature", "example"},
}
# A new game takes a place among the others, which keep their order.
PLACES = {"sort_order", "game_order"}
# Version 0.2.0 moved chances in these off 0 and 1, which moves a figure by a last digit. CHANGELOG.md says so.
MOVED = {
    "bet_outcomes",
    "bet_metrics",
    "hilo_ladders",
    "house_reserves",
    "limbo_hit_chances",
    "poker_variance",
    "session_results",
}
# In these it also labelled some exact rows approximate.
RELABELLED = {"risk_of_ruin", "featured_ruin", "session_risk", "stake_metrics"}
# A million rows or more each. They are compared in DuckDB and in the sheets.
TOO_LONG_TO_PUBLISH = {"limbo_targets", "poker_combo_matchups"}

USERS_NAMES = """(
    'games', 'featured_bets', 'featured_by_id', 'our_floor', 'our_promotions',
    'hits_in_ten', 'outcomes_of', 'turnover', 'expected_win')"""
USERS_QUERIES = [
    f"select sql, comment from duckdb_tables() where table_name in {USERS_NAMES} and schema_name != 'raw'",
    f"select sql from duckdb_views() where view_name in {USERS_NAMES} and schema_name != 'raw'",
    f"select sql from duckdb_indexes() where index_name in {USERS_NAMES}",
    f"select parameters, macro_definition from duckdb_functions() where function_name in {USERS_NAMES}",
    "from games",
    "from featured_bets",
    "from finance.expected_win",
    "select hits_in_ten(0.5)",
    "from outcomes_of('plinko/main')",
]


@dataclass(frozen=True)
class Release:
    """The released package, and the folder in which a user ran it."""

    commit: str
    site: Path
    project: Path

    def python(self, *arguments):
        environment = {name: value for name, value in os.environ.items() if name != "ODDSDB_DB"}
        finished = subprocess.run(
            [sys.executable, *arguments],
            cwd=self.project,
            env=environment | {"PYTHONPATH": str(self.site)},
            capture_output=True,
            encoding="utf-8",
        )
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    def oddsdb(self, *arguments):
        return self.python("-m", "oddsdb", *arguments)


def install_release(commit, folder):
    """Unpacks the release's wheel, and returns the folder to import it from."""
    archive, source, site = folder / "source.tar", folder / "source", folder / "site"
    command = ["git", "-C", ROOT, "archive", "--output", archive, commit]
    is_archived = shutil.which("git") and subprocess.run(command, capture_output=True).returncode == 0
    require(is_archived, f"Commit {commit}", "use a git clone with its whole history")
    with tarfile.open(archive) as files:
        files.extractall(source, filter="data")
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    (wheel,) = source.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as files:
        files.extractall(site)
    return site


@pytest.fixture(scope="module", params=COMMITS)
def release(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    release = Release(
        request.param, install_release(request.param, folder), copy_project(request.param, folder / "project")
    )
    imported = release.python("-c", "import oddsdb; print(oddsdb.__version__, *oddsdb.__path__)")
    assert imported.strip() == f"0.1.0 {release.site / 'oddsdb'}"

    release.oddsdb("build")
    with duckdb.connect(release.project / DATABASE) as connection:
        taken = f"from information_schema.tables where table_name in {USERS_NAMES} and table_schema = 'main'"
        replaced = connection.sql(f"select replace(table_type, 'BASE ', ''), table_name {taken}").fetchall()
        for kind, name in replaced:
            connection.execute(f"drop {kind} {name}")
        connection.execute((HERE / "user_objects.sql").read_text("utf-8"))
    if replaced:
        release.oddsdb("build")
    return release


@pytest.fixture
def old_project(release, tmp_path):
    """The working folder is a copy of the user's, as the release left it."""
    shutil.copytree(release.project, tmp_path, dirs_exist_ok=True)


@pytest.fixture(scope="module")
def rebuilt(release, tmp_path_factory):
    """The user's database after today's build. The latest release also gets the stages that are new since."""
    project = shutil.copytree(release.project, tmp_path_factory.mktemp("rebuilt"), dirs_exist_ok=True)
    with chdir(project):
        stages = set(oddsdb.query("select stage from build_info", DATABASE)["stage"])
        built = oddsdb.build([] if release.commit == COMMITS[-1] else sorted(stages), db=DATABASE).built
    assert stages <= set(built)
    return project / DATABASE


@contextmanager
def opened(database):
    with duckdb.connect() as connection:
        connection.execute(f"attach '{database}' as odds (read_only); use odds")
        yield connection


def lasting(relation, columns):
    """The columns whose values an upgrade must keep."""
    return [column for column in columns if column not in {*MAY_DIFFER.get(relation, ()), *PLACES}]


def quoted(columns):
    return ", ".join(f'"{column}"' for column in columns)


def columns_of(connection):
    """The names and types of the columns of each relation in `main`, the user's too."""
    relations = connection.sql("""
        select table_name, list((column_name, data_type) order by column_index) from duckdb_columns()
        where database_name = 'odds' and schema_name = 'main' and not internal group by all order by all""")
    return dict(relations.fetchall())


def hashed(relation, columns):
    compared = quoted(lasting(relation, dict(columns)))
    return f"(select hash({compared}) as row_hash, {compared} from {relation} {unless_bounded(relation)})"


def unless_bounded(relation):
    """Bounds may narrow, which has its own test."""
    return "where method != 'bounded'" if relation in ("risk_of_ruin", "featured_ruin") else ""


def corrected(relation, rows):
    """The rows as a set, without what a release has corrected on purpose."""

    def cell(value):
        if isinstance(value, float) and relation in MOVED | RELABELLED:
            return f"{value if abs(value) > 1e-299 else 0:.10g}"
        return repr("exact" if value == "approximate" and relation in RELABELLED else value)

    return {tuple(map(cell, row)) for row in rows}


def rows_among(connection, relation, columns, hashes):
    wanted = {"hashes": hashes["row_hash"].to_list()}
    sql = f"select * exclude (row_hash) from {hashed(relation, columns)} where row_hash in (select unnest($hashes))"
    return corrected(relation, connection.execute(sql, wanted).fetchall())


def row_hashes(connection, relation, columns):
    return pl.DataFrame(connection.sql(f"select row_hash from {hashed(relation, columns)}").fetchnumpy())


@pytest.fixture(scope="module")
def losses(release):
    """Lists what a database lacks of the one that the release built, or has changed in it."""
    with opened(release.project / DATABASE) as old:
        relations = columns_of(old)
        hashes = {name: row_hashes(old, name, columns) for name, columns in relations.items()}
        answers = {sql: sorted(old.sql(sql).fetchall(), key=repr) for sql in USERS_QUERIES}
        assert all(answers.values())
        assert {
            bet_id for (bet_id,) in old.sql("select bet_id from bets where is_featured").fetchall()
        } > OWN_BETS

        def find(database):
            with opened(database) as new:
                new_relations = columns_of(new)
                for name, columns in relations.items():
                    if new_relations.get(name, [])[: len(columns)] != columns:
                        yield f"{name} has lost or changed columns"
                        continue
                    now = row_hashes(new, name, columns)
                    if (gone := hashes[name].join(now, on="row_hash", how="anti")).height:
                        come = now.join(hashes[name], on="row_hash", how="anti")
                        if lost := rows_among(old, name, columns, gone) - rows_among(
                            new, name, columns, come
                        ):
                            yield f"{name} has lost {len(lost)} rows, such as {min(lost)}"
                for sql, rows in answers.items():
                    if sorted(new.sql(sql).fetchall(), key=repr) != rows:
                        yield f"The user's query has another answer: {sql}"

        yield lambda database: list(find(database))


def lost_rows(old, new, ignored=()):
    """The rows of `old` that `new` lacks, which may have more rows and more columns. Rows are dictionaries."""
    columns = [column for column in old[0] if column not in ignored]
    kept = {tuple(row[column] for column in columns) for row in new}
    return [row for row in old if tuple(row[column] for column in columns) not in kept]


@pytest.mark.parametrize(
    ("arguments", "ignored"),
    [
        (["query", "from our_floor"], []),
        (["describe", "bet_metrics"], MAY_DIFFER["data_dictionary"]),
        (["stages"], ["summary"]),
        (["ruin", "plinko/main", "--bankroll", "5", "--goal", "15"], []),
        (["ruin", "roulette/american/top_line", "--bankroll", "5", "--rounds", "20"], []),
        (["simulate", "slot/spin", "--rounds", "10000"], []),
    ],
    ids=["query", "describe", "stages", "ruin-own-game", "ruin-own-payout", "simulate"],
)
def test_the_old_database_gives_the_old_answers(release, cli, monkeypatch, arguments, ignored):
    monkeypatch.chdir(release.project)
    old = json.loads(release.oddsdb(*arguments, "--format", "json"))
    assert lost_rows(old, cli(*arguments, "--format", "json").json, ignored) == []


def test_the_old_database_is_checked_and_charted_as_it_is(release, old_project, cli):
    checks = cli("check", "--format", "json").json
    assert {check["passed"] for check in checks} == {True}
    report = cli("report", "--out", "book.html")
    assert report.code == 0
    book = Path("book.html").read_text("utf-8")
    # The pages of a user's games need a table that the first release lacks, so they are left out with a note.
    if release.commit == COMMITS[0]:
        assert "Run `oddsdb build`" in report.err and "roulette" in book
    else:
        assert [bet_id for bet_id in OWN_BETS if bet_id not in book] == []
    assert filecmp.cmp(DATABASE, release.project / DATABASE, shallow=False)


def test_the_old_database_exports_the_old_sheets(release, tmp_path):
    release.oddsdb("export", "--out", tmp_path / "old")
    oddsdb.export(out="new", db=release.project / DATABASE)
    names = sorted(path.name for path in Path("old").glob("*.csv"))
    assert {"bet_metrics.csv", "wall_blackjack_strategy_our_table.csv"} <= set(names)
    _, changed, missing = filecmp.cmpfiles("old", "new", names, shallow=False)
    # These cards need a table or a column that a release's database lacks until it is built again.
    waiting = ("wall_bet_card", "wall_stake_card", "wall_blackjack_strategy")
    assert [name for name in missing if not name.startswith(waiting)] == []
    for name in changed:
        old, new = (pl.read_csv(Path(folder, name), infer_schema=False) for folder in ("old", "new"))
        new = new.drop("Cut by the cap", strict=False)
        assert new.columns[: old.width] == old.columns, name
        # A card's notes state the cap.
        columns = lasting(name.removesuffix(".csv"), old.drop("About this card", strict=False).columns)
        if name == "wall_bet_card_blackjack.csv":
            # The release called the exact edge approximate.
            columns = [column for column in columns if column != "Method"]
        assert old.join(new, on=columns, how="anti", nulls_equal=True).head().rows() == [], name


def test_a_full_rebuild_loses_nothing(rebuilt, losses):
    assert "\n".join(losses(rebuilt)) == ""


def test_bets_keep_their_order(release, rebuilt):
    old, new = (
        oddsdb.query("from bets where is_featured", db) for db in (release.project / DATABASE, rebuilt)
    )
    order = ["sort_order"] if "sort_order" in old.columns else ["game", "bet_order"]
    old_ids = old.sort(order)["bet_id"].to_list()
    assert new.filter(pl.col("bet_id").is_in(old_ids)).sort(order)["bet_id"].to_list() == old_ids


def test_bounds_on_ruin_only_narrow(release, rebuilt):
    old = oddsdb.query("from risk_of_ruin where method = 'bounded'", release.project / DATABASE)
    both = old.join(oddsdb.query("from risk_of_ruin", rebuilt), on=["bet_id", "bankroll_units", "goal_units"])
    assert both.height == old.height > 0
    assert (both["ruin_lower_right"] >= both["ruin_lower"] - 1e-9).all()
    assert (both["ruin_upper_right"] <= both["ruin_upper"] + 1e-9).all()


def test_stored_settings_only_gain_keys(release, rebuilt):
    old, new = (
        {
            stage: json.loads(text)
            for stage, text in oddsdb.query("select stage, settings from build_info", db).rows()
        }
        for db in (release.project / DATABASE, rebuilt)
    )
    assert old["hilo"]["rtp"] == ["0.975"]
    assert {stage: {key: new[stage][key] for key in keys} for stage, keys in old.items()} == old


def test_a_rebuild_of_another_stage_needs_no_game_file_and_loses_nothing(old_project, losses):
    shutil.rmtree("paytables")
    assert "coin" in oddsdb.build("coin", force=True).built
    assert "\n".join(losses(DATABASE)) == ""


def test_a_loss_is_noticed(old_project, losses):
    with duckdb.connect(DATABASE) as connection:
        connection.execute("""
            update roulette_bets set house_edge = 0 where bet_id = 'roulette/american/red';
            alter table bingo_pots drop column separate_games_probability;
            create or replace macro hits_in_ten(p) as 0""")
    found = "\n".join(losses(DATABASE))
    assert "roulette_bets has lost 1 rows" in found
    assert "bingo_pots has lost or changed columns" in found
    assert "another answer: select hits_in_ten(0.5)" in found


def publishable(database):
    """The relations to publish, each with its columns."""
    relations = oddsdb.query(
        """select object_name, list(column_name order by column_order) from data_dictionary
        where column_name is not null group by all""",
        database,
    )
    return {name: columns for name, columns in relations.rows() if name not in TOO_LONG_TO_PUBLISH}


def test_publishing_again_loses_nothing(release, rebuilt, server):
    relations = publishable(release.project / DATABASE)
    release.oddsdb("publish", server.url, *relations)
    server(
        "create table targets (game text, edge real)",
        "insert into targets values ('plinko', 0.25)",
        "create view against_target as select bet_id, house_edge, edge from bet_metrics join targets using (game)",
    )
    # A copy's dictionary lists only what the copy holds, and there all are tables.
    relations.pop("data_dictionary")
    queries = {
        name: f"select {quoted(lasting(name, columns))} from {name} {unless_bounded(name)}"
        for name, columns in relations.items()
    }
    queries["against_target"] = "select * from against_target"
    queries["data_dictionary"] = (
        "select object_name, column_name, column_order, data_type, is_key from data_dictionary "
        f"where column_name is not null and object_name in {tuple(relations)}"
    )
    old = {name: corrected(name, server(sql)) for name, sql in queries.items()}
    assert all(old.values())
    # A publish that did nothing would leave this empty.
    server("delete from bet_metrics")

    counts = server.publish(rebuilt, *publishable(rebuilt))
    assert {name: server(f"select count(*) from {name}")[0][0] for name in counts} == counts
    for name, rows in old.items():
        assert rows - corrected(name, server(queries[name])) == set(), name
