"""A build never damages anything."""

import os
import resource
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

import oddsdb
from oddsdb.runtime.progress import Progress
from support.tools import run_oddsdb

pytestmark = pytest.mark.slow

# A fair coin that pays half the stake has an edge of a quarter.
HALF_PAY = "coin.payouts.toss=1 to 2"
ANALYSTS_WORK = """
    create type mood as enum ('up', 'down');
    create sequence ids start 7;
    create table "My notes" (id integer primary key default nextval('ids'), note varchar, feeling mood);
    insert into "My notes" (note, feeling) values ('it''s mine', 'up');
    create index by_note on "My notes" (note);
    comment on table "My notes" is 'kept';
    create schema team;
    create table team.bets as select 1 as x;
    create schema if not exists raw;
    create table raw.my_import as select 2 as x;
    create macro twice(x) as 2 * x;
    create macro noted() as table from "My notes";
"""


def execute(path, sql):
    with duckdb.connect(path) as connection:
        return connection.execute(sql).fetchall()


def assert_work_survives(path):
    execute(path, """insert into "My notes" (note) values ('next')""")
    assert execute(path, "from noted() order by id") == [(7, "it's mine", "up"), (8, "next", None)]
    assert execute(path, "select twice(a.x + b.x) from team.bets as a, raw.my_import as b") == [(6,)]
    assert execute(path, "select comment from duckdb_tables() where table_name = 'My notes'") == [("kept",)]
    assert execute(path, "select index_name from duckdb_indexes()") == [("by_note",)]


@contextmanager
def other_process(code):
    """Runs Python code, and holds whatever it opened until the block ends. Then it is killed."""
    script = (
        f"import duckdb\n{code}\nprint('ready', flush=True)\nwhile True: print(eval(input()), flush=True)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            yield process
        finally:
            process.kill()


def leftovers(path):
    return {file.name for file in path.parent.iterdir()} - {path.name, f"{path.name}.lock"}


def test_an_analysts_objects_survive_and_stay_unpublished(tiny):
    execute(tiny, ANALYSTS_WORK + "create view worst as select max(house_edge) from bet_metrics")
    tiny.chmod(0o640)
    oddsdb.build("coin", overrides=HALF_PAY)
    assert_work_survives(tiny)
    assert execute(tiny, "from worst") == [(0.25,)]
    assert not {"My notes", "twice"} & set(oddsdb.describe()["object_name"])
    assert tiny.stat().st_mode & 0o777 == 0o640


def test_an_analysts_own_database_is_kept_and_made_readable_for_old_clients(lean):
    execute("mine.duckdb", ANALYSTS_WORK)
    oddsdb.build("coin", db="mine.duckdb")
    assert_work_survives("mine.duckdb")
    assert execute(
        "mine.duckdb", "select tags['storage_version'] from duckdb_databases() where path is not null"
    ) == [("v1.0.0+",)]


def test_typed_macros_keep_their_types(lean, cli):
    execute("mine.duckdb", "create macro cubed(x bigint) as x * x * x")
    assert "cubed" in cli("build", "coin", "--db", "mine.duckdb").err
    assert execute("mine.duckdb", "select cubed(5000)") == [(5000**3,)]


def test_a_column_added_to_our_table_is_not_dropped(cli, tiny):
    execute(tiny, "alter table featured_bets add column note varchar default 'mine'")
    assert "featured_bets keeps its name" in cli("build", "coin", "--set", HALF_PAY).err
    execute(tiny, "alter table featured_bets rename to noted")
    oddsdb.build("coin", overrides=HALF_PAY)
    both = "select note, new.house_edge from noted join featured_bets as new using (bet_id)"
    assert execute(tiny, f"{both} where noted.house_edge != new.house_edge") == [("mine", 0.25)]


def test_a_database_that_needs_a_newer_format_keeps_it(lean, cli):
    execute("mine.duckdb", "create table v as select 5::variant as x")
    assert "keeps its storage format" in cli("build", "coin", "--db", "mine.duckdb").err
    assert execute("mine.duckdb", "select x::integer, (select count(*) from bets) from v") == [(5, 2)]


@pytest.mark.parametrize("content", [b"", b"rtp,edge\n0.99,0.01\n", b"SQLite format 3\0" + bytes(5000)])
@pytest.mark.parametrize("name", ["odds.duckdb", "odds.csv"])
def test_a_file_that_is_no_database_is_never_replaced(cli, content, name):
    Path(name).write_bytes(content)
    assert cli("build", "poker", "--db", name).refused(name, "not a DuckDB database")
    assert Path(name).read_bytes() == content


def test_paths(lean, cli):
    Path("folder").mkdir()
    assert cli("build", "poker", "--db", "folder").refused("folder")
    assert cli("build", "poker", "--db", "raw.duckdb").refused("raw")
    Path("link.duckdb").symlink_to("main.duckdb")
    for name in ["it's ü/my odds.v2.db", "memory.duckdb", "link.duckdb"]:
        oddsdb.build("scenarios", db=name)
        assert oddsdb.query("select stage from build_info", name).item() == "scenarios"
    assert oddsdb.check("main.duckdb")["passed"].all()
    oddsdb.build("scenarios", db="link.duckdb", force=True)
    assert Path("link.duckdb").is_symlink()


def test_an_open_reader_blocks_nothing_and_keeps_its_view(tiny):
    count = "select count(*) from bet_metrics where house_edge = 0.25"
    with (
        other_process(f"c = duckdb.connect({str(tiny)!r}, read_only=True)") as reader,
        oddsdb.engine(tiny).connect(),
    ):
        oddsdb.build("coin", overrides=HALF_PAY)
        reader.stdin.write(f"c.sql({count!r}).fetchall()\n")
        assert reader.stdout.readline() == "[(0,)]\n"
        assert oddsdb.query(count).item() == 1
        with oddsdb.engine(tiny).connect() as fresh:
            assert fresh.exec_driver_sql(count).scalar() == 1


@pytest.mark.parametrize("work", ["select 1", "create table mine as select 1"])
def test_a_live_writer_is_refused(cli, tiny, work):
    with other_process(f"c = duckdb.connect({str(tiny)!r}); c.execute({work!r})"):
        assert cli("build", "coin", "--force").refused("open for writing")
    with duckdb.connect(tiny):
        assert cli("build", "coin", "--force").refused("open for writing")


def test_neither_a_writer_nor_a_second_build_can_start_during_a_build(tiny):
    attempts = []

    class Intruder(Progress):
        @contextmanager
        def step(self, label):
            yield
            if label == "checks":
                writer = [sys.executable, "-c", f"import duckdb; duckdb.connect({str(tiny)!r})"]
                attempts.extend(
                    [subprocess.run(writer, capture_output=True, text=True), run_oddsdb("build", "coin")]
                )

    oddsdb.build("coin", force=True, progress=Intruder())
    assert "Could not set lock" in attempts[0].stderr
    assert (attempts[1].returncode, "Another build" in attempts[1].stderr) == (2, True)


def crash_a_writer(path):
    with other_process(f"c = duckdb.connect({str(path)!r}); c.execute('create table mine as select 1 as x')"):
        pass
    assert Path(f"{path}.wal").exists()


def test_work_in_a_crashed_writers_log_is_kept_once(tiny, lean):
    crash_a_writer(tiny)
    oddsdb.build("coin", force=True)
    assert not leftovers(tiny)
    assert execute(tiny, "from mine") == [(1,)]


def test_the_log_of_a_deleted_database_is_not_replayed(tiny, lean):
    crash_a_writer(tiny)
    tiny.unlink()
    oddsdb.build("coin")
    assert execute(tiny, "from duckdb_tables() where table_name = 'mine'") == []
    assert leftovers(tiny) == {"odds.duckdb.wal.orphan"}


KILLED_BUILD = """
import contextlib, os, sys, oddsdb
from oddsdb.runtime.progress import Progress

def kill_at(event):
    if event == {moment!r}:
        os.kill(os.getpid(), 9)

class Killer(Progress):
    @contextlib.contextmanager
    def step(self, label):
        yield
        kill_at(label)

sys.addaudithook(lambda event, values: event == "os.rename" and ".building" in str(values[0]) and kill_at("swap"))
oddsdb.build("coin", force=True, progress=Killer())
"""


@pytest.mark.parametrize("moment", ["swap", "coin", "checks"])
def test_after_a_kill_the_old_file_is_whole_and_the_next_build_cleans_up(tiny, moment):
    before, script = tiny.read_bytes(), KILLED_BUILD.format(moment=moment)
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert tiny.read_bytes() == before
    assert leftovers(tiny)
    oddsdb.build("coin")
    assert not leftovers(tiny)


@pytest.mark.parametrize("room", [0.5, 1.0])
def test_a_full_disk_leaves_the_old_file_whole(tiny, room):
    before = tiny.read_bytes()
    limit = int(len(before) * room)
    result = run_oddsdb(
        "build",
        "hilo",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (result.returncode, "free space" in result.stderr, "Traceback" in result.stderr) == (
        2,
        True,
        False,
    )
    assert tiny.read_bytes() == before
    assert not leftovers(tiny)
