"""Runs the examples in the docs, and keeps the docs in step with the product."""

import contextlib
import re
import shlex
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
import typer

import oddsdb
from oddsdb.cli import app
from oddsdb.delivery.dictionary_page import dictionary_page
from oddsdb.warehouse.models.project import load_project
from oddsdb.warehouse.settings.file import read_settings
from support.settings import todays_settings
from support.tools import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands
MACROS = [macro for macro in load_project().macros.values() if macro.example]


def blocks(page, language):
    """(code, the Markdown table right below it) for each fenced block."""
    return re.findall(
        rf"^```{language}\n(.*?)^```\n(?:\n((?:\|[^\n]*\n)+))?", page.read_text("utf-8"), re.M | re.S
    )


def examples(language):
    return [
        pytest.param(*block, id=f"{page.stem}-{n}")
        for page in PAGES
        for n, block in enumerate(blocks(page, language))
    ]


def agrees(printed, actual):
    """A printed number may be rounded."""
    if isinstance(actual, float | Decimal):
        return abs(Decimal(printed) - Decimal(actual)) <= Decimal("0.500001").scaleb(
            Decimal(printed).as_tuple().exponent
        )
    return printed.lower() == str("" if actual is None else actual).lower()


@pytest.mark.parametrize(("sql", "table"), examples("sql"))
def test_queries_give_the_rows_shown(rows, sql, table):
    found = rows(sql)
    assert found
    if table:
        header, _, *shown = (
            [cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()
        )
        assert header == list(found[0])
        for printed, actual in zip(shown, found, strict=True):
            assert all(map(agrees, printed, actual.values())), actual


@pytest.mark.parametrize("path", sorted((ROOT / "sql").glob("**/examples/*.sql")), ids=lambda path: path.stem)
def test_example_queries_give_rows(rows, path):
    assert rows(path.read_text("utf-8"))


@pytest.mark.parametrize("macro", MACROS, ids=lambda macro: macro.name)
def test_macro_examples_give_what_they_say(rows, macro):
    assert agrees(macro.example_result, next(iter(rows(macro.example)[0].values())))


# The other pages are followed without one, as they promise or as they build their own.
NEED_THE_DATABASE = (
    "bi carnival commands odds-book originals poker-decisions poker-equity publishing risk sheets"
)
STARTS_WITH_A_BUILD = re.compile(r"\$ oddsdb build\b|import oddsdb\s+oddsdb\.build\(")


def steps(page):
    """(language, file name, code) for each block that a reader runs or saves, in page order."""
    fenced = re.findall(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', page.read_text("utf-8"), re.M | re.S)
    return [
        (language, file, code) for language, file, code in fenced if file or language in ("console", "python")
    ]


def run_session(cli, full, session):
    """Each line of output shown below a command must be in its output. A copy stands in for `make`."""
    for entry in re.split(r"^\$ ", session.replace("\\\n", ""), flags=re.M)[1:]:
        command, *shown = entry.splitlines()
        program, *arguments = shlex.split(command, comments=True)
        if (program, arguments) == ("make", []):
            shutil.copy(full, "data/odds.duckdb")
            continue
        assert Path(program).name == "oddsdb", f"Put `{command}` in an `sh` block, which is not run."
        result = cli(*arguments)
        assert result.code == 0, (command, result.err)
        printed = " ".join((result.out + result.err).split())
        for line in shown:
            assert " ".join(line.split()) in printed, (command, printed)


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(steps, PAGES)), ids=lambda page: page.stem)
def test_commands_and_python_run(cli, full, page, tmp_path_factory, monkeypatch):
    """Follows a page from the top, in a folder that has a database only if the page needs one.

    On such a page, a block that starts with a build runs aside, in a copy of the folder without the database.
    A block with a file name, as in ```sql title="models/cheap_bets.sql", is saved under that name.
    """
    shutil.copytree(ROOT / "data", "data", ignore=shutil.ignore_patterns("*.duckdb*", "sheets", "*.html"))
    monkeypatch.setenv("COLUMNS", "120")
    given_database = page.stem in NEED_THE_DATABASE.split()
    if given_database:
        shutil.copy(full, "data/odds.duckdb")
    for language, file, code in steps(page):
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(code, "utf-8")
            continue
        folder = Path.cwd()
        if given_database and STARTS_WITH_A_BUILD.match(code):
            folder = tmp_path_factory.mktemp("aside")
            shutil.copytree(".", folder, ignore=shutil.ignore_patterns("*.duckdb*"), dirs_exist_ok=True)
        with contextlib.chdir(folder):
            if language == "python":
                exec(code, {})
            else:
                run_session(cli, full, code)


@pytest.mark.parametrize(("text", "_"), examples("toml"))
def test_settings_are_accepted(text, _):
    shutil.copytree(ROOT / "data", "data", ignore=shutil.ignore_patterns("*.duckdb*", "sheets", "*.html"))
    defaults = todays_settings()
    Path("oddsdb.toml").write_text(text, "utf-8")
    assert todays_settings() != defaults or read_settings().folders


def test_the_data_dictionary_is_fresh(full):
    assert (ROOT / "docs" / "data-dictionary.md").read_text("utf-8") == dictionary_page(full), (
        "Run `make docs`."
    )


def test_the_glossary_has_no_unused_term(value):
    assert set(load_project().glossary) == set(
        value("select list(column_name) from data_dictionary where column_name is not null")
    ).union(*(model.column_types for model in load_project().models.values()))


def mentions(text, name):
    """Whole, so that `--stakes` does not pass for `--stake`."""
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)


def options_of(command):
    parts = [command, *getattr(command, "commands", {}).values()]
    return {name for part in parts for option in part.params for name in option.opts if name.startswith("--")}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_documented(name):
    """One that several commands share is explained once. Any other is on a page that names its command."""
    command, pages = COMMANDS[name], [page.read_text("utf-8") for page in PAGES]
    assert f"Example: oddsdb {name}" in command.help or command.commands
    own_pages = [page for page in pages if mentions(page, f"oddsdb {name}")]
    assert own_pages
    shared = set().union(*(options_of(other) for other in COMMANDS.values() if other is not command))
    for option in options_of(command):
        assert any(mentions(page, option) for page in (pages if option in shared else own_pages)), option


def test_every_exported_name_is_documented():
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in oddsdb.__all__ if not re.search(rf"`(oddsdb\.)?{name}[`(]", text)] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
