"""No command writes over a file that it reads, and each keeps a file that is not ours."""

import gzip
import os
import shutil
import zipfile
from pathlib import Path

import duckdb
import openpyxl
import pytest

import oddsdb

STRIPS = [["Reel 1", "Reel 2", "Reel 3"], ["bell"] * 3, ["plum"] * 3]
SLOT = 'rows = 1\npays_per = "total bet"\nreels = "{}"\n[pays]\nbell = {{ 3 = 5 }}\nplum = {{ 3 = 2 }}\n'
AUDIT = "audit log.csv --bet slot.toml --bad-rows"


@pytest.fixture(autouse=True)
def inputs(empty_working_folder):
    Path("strips.csv").write_text("\n".join(map(",".join, STRIPS)))
    workbook = openpyxl.Workbook()
    for row in STRIPS:
        workbook.active.append(row)
    workbook.save("strips.xlsx")
    Path("slot.toml").write_text(SLOT.format("strips.csv"))
    Path("other.toml").write_text(SLOT.format("strips.xlsx"))
    Path("log.csv").write_text("stake,payout\n1,0\n1,5\n1,3\n")
    Path("packed.csv").write_bytes(gzip.compress(Path("log.csv").read_bytes()))
    Path("prizes.csv").write_text("probability,multiplier\n0.5,1.9\n0.5,0\n")
    Path("mix.csv").write_text("bet_id,rounds,stake\nlimbo/0.99/2.00,100,1\n")


def files():
    return {file.as_posix(): file.read_bytes() for file in Path().rglob("*") if file.is_file()}


def assert_refused(cli, *command):
    before = files()
    assert cli(*command).refused("overwrite", "another")
    assert files() == before


@pytest.mark.parametrize(
    ("command", "source"),
    [
        (AUDIT, "strips.csv"),
        ("audit packed.csv --bet slot.toml --bad-rows", "packed.csv"),
        ("audit log.csv --bet prizes.csv --bad-rows", "prizes.csv"),
        ("price other.toml --par", "strips.xlsx"),
        ("price slot.toml --target-rtp 87.5% --out", "slot.toml"),
    ],
)
def test_an_input_is_refused(cli, command, source):
    assert_refused(cli, *command.split(), source)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_refused_under_any_name(cli, link):
    link("strips.csv", "linked.csv")
    assert_refused(cli, *AUDIT.split(), "linked.csv")
    link("strips.xlsx", "linked.xlsx")
    assert_refused(cli, "price", "other.toml", "--par", "linked.xlsx")


def test_a_mix_and_the_files_that_it_names_are_refused(cli):
    Path("mix.csv").write_text("bet_id,rounds,stake\nprizes.csv,100,1\nslot.toml,100,1\n")
    for source in ("mix.csv", "prizes.csv", "strips.csv"):
        Path(f"{source}.html").symlink_to(source)
        assert_refused(cli, "hold", "mix.csv", "--report", f"{source}.html")


def test_what_the_settings_lead_to_is_refused_even_if_it_is_not_opened(cli):
    oddsdb.init()
    with Path("oddsdb.toml").open("a") as settings:
        settings.write('[own_games]\nfiles = ["prizes.csv", { file = "other.toml" }]\n')
    Path("games/weights.csv").write_text("face,weight\n")
    Path("model.html").symlink_to("models/edge_by_game.sql")
    for command in (
        f"{AUDIT} prizes.csv",
        f"{AUDIT} games/weights.csv",
        "price prizes.csv --par strips.xlsx",
        "price prizes.csv --par model.html",
        "price slot.toml --target-rtp 87.5% --out oddsdb.toml",
        "price slot.toml --target-rtp 87.5% --out other.toml",
    ):
        assert_refused(cli, *command.split())
    # Our own output may lie beside a game.
    for stake in ("1", "2"):
        assert cli("price", "limbo/0.99/2.00", "--stake", stake, "--par", "games/par.html").code == 0


def test_a_refusal_comes_before_the_counting(cli):
    Path("other.toml").write_text(SLOT.format("strips.xlsx").replace("3 = 5", '3 = "no number"'))
    assert_refused(cli, "price", "other.toml", "--par", "strips.xlsx")


def test_what_one_call_read_does_not_bind_the_next():
    oddsdb.price("other.toml")
    oddsdb.price("prizes.csv", par="strips.xlsx")
    assert Path("strips.yours.xlsx").exists()


def test_the_database_is_refused(cli, tiny):
    for name, command in [
        ("a.html", "report --out a.html"),
        ("a.xlsx", "export games --to xlsx --out a.xlsx"),
        ("games.csv", "export games --out ."),
        ("a.zip", "dashboard --out a.zip"),
        ("a.csv", f"{AUDIT} a.csv"),
    ]:
        Path(name).symlink_to(tiny)
        assert cli(*command.split()).refused("Will not overwrite", "odds.duckdb")


def test_sqlite_does_not_take_over_an_empty_settings_file(cli, tiny):
    Path("oddsdb.toml").touch()
    assert cli("publish", "sqlite:///oddsdb.toml", "games").refused("Will not overwrite")
    assert Path("oddsdb.toml").read_bytes() == b""


def test_a_file_that_a_query_or_a_view_reads_is_refused(cli, tiny):
    with duckdb.connect(tiny) as connection:
        connection.execute("create view prizes as from 'prizes.csv' where multiplier > 0")
    export = ["export", "--out", "."]
    assert_refused(cli, *export, "prizes")
    assert_refused(cli, *export, "--name", "log", "--query", "from read_csv('l' || '*.csv')")
    assert_refused(cli, *export, "--name", "log", "--query", "create temp table t as from 'log.csv'; from t")
    # Being ours does not make an input ours to replace.
    assert cli(*export, "--to", "parquet", "--query", "from 'log.csv'").code == 0
    again = [*export, "--to", "parquet", "--query", "select count(*) from 'query.parquet'"]
    assert_refused(cli, *again)
    assert cli(*again, "--name", "counted").code == 0


def append(path):
    with path.open("ab") as file:
        file.write(b"# checked\n")


def drop_a_row(path):
    path.write_text(path.read_text().splitlines()[0] + "\n")


def edit_workbook(path):
    workbook = openpyxl.load_workbook(path)
    workbook.active["Z1"] = "checked"
    workbook.save(path)


def edit_archive(path):
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(zipfile.ZipInfo("oddsdb/charts/mine.yaml"), "slice_name: Mine")


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("command", "choices", "name", "edit"),
    [
        ("price {} --par", ["prizes.csv", "limbo/0.99/2.00"], "par.html", append),
        ("price {} --par", ["prizes.csv", "limbo/0.99/2.00"], "par.XLSX", edit_workbook),
        ("price {} --target-rtp 87.5% --out", ["slot.toml", "commented.toml"], "tuned.toml", append),
        slow(
            "audit log.csv --bet {} --bad-rows", ["limbo/0.99/2.00", "limbo/0.99/3.00"], "bad.csv", drop_a_row
        ),
        slow("hold mix.csv --alpha {} --report", ["5%", "1%"], "hold.htm", append),
        ("export --query select({}) --to xlsx --out", ["1", "2"], "mine.xlsx", edit_workbook),
        slow("dashboard --url postgresql://{}/bi --out", ["a", "b"], "odds.zip", edit_archive),
    ],
)
def test_theirs_is_kept_and_ours_is_replaced_until_they_edit_it(cli, tiny, command, choices, name, edit):
    Path("commented.toml").write_text("# A comment\n" + Path("slot.toml").read_text())
    path = Path("out", name)
    first, second = (path.with_stem(f"{path.stem}.{word}") for word in ("yours", "yours_2"))

    def run(choice):
        result = cli(*command.format(choice).split(), path)
        assert result.code in (0, 1), result.err
        return [line for line in result.err.splitlines() if "is kept as" in line]

    path.parent.mkdir()
    path.write_text("mine")
    (note,) = run(choices[0])
    assert str(first) in note
    assert run(choices[1]) == []
    edit(path)
    edited = path.read_bytes()
    assert len(run(choices[0])) == 1
    assert set(path.parent.glob("[!.]*")) == {path, first, second}
    assert (first.read_bytes(), second.read_bytes()) == (b"mine", edited)


def test_a_list_of_bad_rows_is_known_by_its_content_and_equal_ones_never_pile_up(cli):
    def audit(target):
        assert cli("audit", "log.csv", "--bet", f"limbo/0.99/{target}", "--bad-rows", "bad.csv").code == 1

    audit("2.00")
    os.utime("bad.csv", (0, 0))
    audit("3.00")
    Path(".bad.csv.oddsdb-checksum").unlink()
    audit("3.00")
    assert not list(Path().glob("*yours*"))
    Path(".bad.csv.oddsdb-checksum").unlink()
    unrecorded = Path("bad.csv").read_bytes()
    audit("2.00")
    assert Path("bad.yours.csv").read_bytes() == unrecorded


def test_a_copy_of_our_page_or_slot_is_still_ours():
    oddsdb.price("prizes.csv", par="a.html")
    oddsdb.price("slot.toml", target_rtp="87.5%", out="once.toml")
    oddsdb.price("once.toml", target_rtp="87.5%", out="a.toml")
    assert Path("a.toml").read_bytes() == Path("once.toml").read_bytes()
    for suffix in ("html", "toml"):
        shutil.copyfile(f"a.{suffix}", f"b.{suffix}")
    Path("slot.toml").write_text("# A comment\n" + Path("slot.toml").read_text())
    oddsdb.price("limbo/0.99/2.00", par="b.html")
    oddsdb.price("slot.toml", target_rtp="87.5%", out="b.toml")
    assert not list(Path().glob("*.yours*"))
