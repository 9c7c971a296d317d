"""How a publish finds PostgreSQL, and how its rows get there."""

import shutil
import subprocess
import sys
from urllib.parse import quote

import duckdb
import pytest

import oddsdb
from oddsdb import OddsError
from oddsdb.delivery.publish.address import parse_url
from support.postgres import PASSWORD, running_pooler
from support.servers import database_of, edition
from support.tools import require


@pytest.mark.parametrize(
    ("url", "options"),
    [
        ("postgresql://%2Frun%2Fmy%20pg/bi", {"host": "/run/my pg", "dbname": "bi"}),
        ("postgres://a:1,[::1]:2,c", {"host": "a,::1,c", "port": "1,2,"}),
        ("postgresql://a?ssl=true", {"host": "a", "sslmode": "require"}),
        ("postgresql://?password=a+b&application_name=c+d", {"password": "a+b", "application_name": "c+d"}),
        ("postgresql://a/bi?user=me@work", {"host": "a", "dbname": "bi", "user": "me@work"}),
        ("postgresql://?host=::1", {"host": "::1"}),
        (" PostgreSQL+psycopg://me:5%25%20a%2Fb:c@a ", {"user": "me", "password": "5% a/b:c", "host": "a"}),
        ("postgresql://?options=-c%20a%3D1", {"options": "-c a=1"}),
    ],
)
def test_a_url_is_read(url, options):
    assert parse_url(url).options == options


@pytest.mark.parametrize(
    "rest",
    [
        "me:a/b?hush@a/bi",
        "me:1/b?hush@a/bi",
        "me:a?hush@a/bi",
        "me:1/hush@a/bi",
        "me:a@hush/b@a/bi",
        "me:a@hush?b@a/bi",
        "me:hush%@a",
        "me:hush%ff@a",
        "me:hush%00@a",
        "me:hush@[::1",
    ],
)
def test_an_unreadable_url_is_not_repeated(rest):
    with pytest.raises(OddsError) as raised:
        parse_url(f"postgresql://{rest}")
    assert "hush" not in str(raised.value)


def test_a_socket_folder_and_a_list_of_hosts_reach_the_server(postgres, cluster):
    name, db = postgres.url.rpartition("/")[2], edition(1)
    ours = f"{quote(cluster.socket_folder, safe='')}:{cluster.port}"
    without_server = quote(f"{cluster.socket_folder}/data", safe="")
    for hosts in (ours, f"{without_server}:{cluster.port},127.0.0.1:{cluster.port}"):
        assert oddsdb.publish(f"postgresql://admin:{PASSWORD}@{hosts}/{name}", db=db) == {"a": 1, "b": 1}


@pytest.mark.slow
def test_publishing_again_works_behind_pgbouncer(postgres, cluster):
    """In transaction mode, the second publish gets the server's session that the first one used."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    require(program, "pgbouncer", "install the pgbouncer package")
    tables = {f"t{n}": "select 1 as id" for n in range(8)}
    with running_pooler(program, cluster) as pooler:
        for _ in range(3):
            counts = oddsdb.publish(pooler.url(postgres.url.rpartition("/")[2]), db=database_of(**tables))
            assert counts == dict.fromkeys(tables, 1)


@pytest.mark.slow
def test_only_postgres_needs_psycopg(sqlite, cluster):
    script = f"""
import sys
sys.modules["psycopg"] = None
import oddsdb
print(oddsdb.publish({sqlite.url!r}, db={edition(1)!r}))
try:
    oddsdb.publish({cluster.url()!r})
except oddsdb.OddsError as error:
    print(error)"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    counts, refusal = output.splitlines()
    assert counts == "{'a': 1, 'b': 1}"
    assert "pip install" in refusal


def test_numbers_and_text_arrive_whole(postgres):
    """Every type that our own tables have, with NULLs in different rows, over several chunks."""
    values = [
        "n % 2 = 0",
        "(n % 256 - 128)::tinyint",
        "(n % 256)::utinyint",
        "n::usmallint",
        "(-n)::integer",
        "(4294967295 - n)::uinteger",
        "9223372036854775807 - n",
        "(n % 64 / 4)::float",
        "[n / 7, 5e-324, '-inf'::double][n % 3 + 1]",
        "repeat('é♠\"\n', n % 4)",
        "'red'::enum('red')",
        "null::varchar",
    ]
    columns = ", ".join(f"if(n % {i} = 1, null, {value}) as c{i}" for i, value in enumerate(values, 2))
    rows = f"select n, {columns} from range(35000) as numbers (n) order by n"
    postgres.publish(database_of(a=rows, b="select null::boolean as lone", c="select 'x' as id where false"))
    assert postgres("select * from a order by n") == duckdb.sql(rows).fetchall()
    assert postgres("select * from b") == [(None,)]
    assert postgres("select * from c") == []


@pytest.mark.slow
def test_a_view_that_fails_after_a_million_rows_publishes_nothing(postgres, tiny):
    with duckdb.connect(tiny) as connection:
        connection.execute(
            "create view late as select if(range < 1500000, '1', 'x')::integer as n from range(1500001)"
        )
    with pytest.raises(OddsError, match="Cannot read late: Could not convert"):
        postgres.publish(tiny, "late")
    assert postgres("select to_regclass('late')") == [(None,)]
