"""`describe`: a user's own objects, searching, and the listing by topic. Also the help's topics."""

import duckdb
import pytest
import typer

import oddsdb
from oddsdb.cli import app, commands


@pytest.fixture
def make(small):
    def run(sql):
        with duckdb.connect(small) as connection:
            connection.execute(sql)

    return run


@pytest.fixture
def notes(make):
    make("""
        create table "My notes" (seat integer primary key, Remark varchar);
        comment on table "My notes" is 'One row per sitting. Kept by hand.';
        comment on column "My notes".Remark is 'What the croupier said.';
        create schema lab; create view lab.seats as select seat from "My notes";
        create table gone (a int); create view broken as from gone; drop table gone;
        create macro twice(x) as 2 * x, (x, y) as 2 * (x + y); comment on macro twice is 'Doubles.'""")


def headings(text):
    return [line for line in text.splitlines() if line and not line.startswith(" ")]


def test_ours_are_the_rows_of_the_dictionary(small):
    expected = oddsdb.query("from data_dictionary where object_name = 'bets' order by column_order")
    found = oddsdb.describe("main.Bets")
    assert found.equals(expected) and found.schema == expected.schema


def test_a_hand_made_table_is_described_like_ours(notes, cli):
    frame = oddsdb.describe("my NOTES")
    assert frame.schema == oddsdb.query("from data_dictionary limit 0").schema
    about = ("One row per sitting. Kept by hand.", None, None, None)
    assert frame.rows() == [
        ("My notes", "table", "seat", 1, "INTEGER", True, "", *about, "#,##0", False, None),
        (
            "My notes",
            "table",
            "Remark",
            2,
            "VARCHAR",
            False,
            "What the croupier said.",
            *about,
            None,
            False,
            None,
        ),
    ]
    assert oddsdb.describe("my notes.remark").rows() == oddsdb.describe("remark").rows() == frame.rows()[1:]
    assert oddsdb.describe("lab.seats").select("object_type", "is_key").rows() == [("view", False)]
    assert "croupier" in cli("describe", "My notes").out
    assert cli("describe", "broken").refused("Your view broken", "gone")
    assert cli("describe", "raw.oddsdb_objects").refused("Nothing matches")


def test_a_hand_made_macro(notes, cli):
    assert oddsdb.describe("Twice()")["signature"].to_list() == ["twice(x)", "twice(x, y)"]
    assert cli("describe", "twice").out.startswith("twice(x) (macro)\n\nDoubles.")


@pytest.mark.slow
def test_a_users_table_may_take_the_dictionarys_name(make):
    make("drop view data_dictionary; create table data_dictionary (word varchar)")
    assert oddsdb.describe("data_dictionary")["column_name"].to_list() == ["word"]
    assert "bets" in oddsdb.describe()["object_name"]


def test_a_search_puts_names_before_descriptions(full, cli):
    found = oddsdb.describe("Ruin", full)
    assert found.schema == oddsdb.query("from data_dictionary limit 0", full).schema
    fields = ("object_name", "column_name", "object_description", "description")
    places = [["ruin" in (text or "").lower() for text in row].index(True) for row in found[fields].rows()]
    assert places == sorted(places) and places[0] == 0 and places[-1] >= 2
    printed = cli("describe", "ruin", "--db", full).out
    assert headings(printed) == ["Names with 'ruin'", "Descriptions with 'ruin'"]
    assert printed.count("\n  risk_of_ruin ") == 1


def test_a_search_takes_several_words_and_finds_a_users_comments(notes, cli):
    assert oddsdb.describe("said croup").select("object_name", "column_name").rows() == [
        ("My notes", "Remark")
    ]
    assert "In My notes." in cli("describe", "croupier").out


def test_what_matches_nothing_is_refused(small, cli):
    assert cli("describe", "bet_metricz").refused("Did you mean bet_metrics")
    assert cli("describe", "limbo_targets").refused("not built")
    for text in ("jackpot", "", " ", ".*(\\"):
        refusal = cli("describe", text)
        assert refusal.refused("Nothing matches") and refusal.err.count(",") == 1


def test_the_listing_is_by_topic(notes, make, cli):
    make("""
        create or replace table raw.oddsdb_topics as
        select distinct object_name, if(object_name like 'hilo%', 'Hi-lo', 'Bets') as topic,
            if(topic = 'Hi-lo', 1, 2) as topic_order, false as is_users
        from raw.oddsdb_dictionary""")
    listing = oddsdb.describe()
    assert listing.columns == [
        "object_name",
        "object_type",
        "object_description",
        "signature",
        "example",
        "topic",
    ]
    assert listing["topic"].rle().struct.field("value").to_list() == ["Hi-lo", "Bets", "On request"]
    printed = cli("describe").out
    assert headings(printed) == ["Hi-lo", "Bets", "On request", "Your tables and views"]
    theirs = [" ".join(line.split()) for line in printed.partition("Your tables and views")[2].splitlines()]
    assert {"broken view", "My notes table One row per sitting.", "lab.seats view"} <= set(theirs)
    assert "My notes" not in cli("describe", "--format", "csv").out


@pytest.mark.slow
def test_what_the_file_lacks_is_left_out_with_a_note(make, cli):
    make("drop table raw.oddsdb_topics; alter table raw.oddsdb_dictionary drop column display_format")
    for command in (["describe"], ["describe", "hilo_buttons"], ["export", "hilo_buttons"]):
        result = cli(*command)
        assert (result.code, result.err.count("Run `oddsdb build`")) == (0, 1)
    assert "hilo_buttons" in oddsdb.describe()["object_name"]
    assert set(oddsdb.describe("hilo_buttons")["display_format"]) == {None}


def test_help_lists_each_command_once_under_its_topic(cli, monkeypatch):
    assert headings(cli("--help").out)[2:] == [f"{topic}:" for topic in commands.TOPICS]
    monkeypatch.setattr(commands, "TOPICS", {"First": ("planned", "query"), "Empty": ("planned",)})
    printed = cli("--help").out.partition("First:\n")[2]
    assert headings(printed) == ["Other commands:"]
    listed = [line.split()[0] for line in printed.splitlines() if line.startswith("  ")]
    assert listed[0] == "query" and sorted(listed) == sorted(typer.main.get_command(app).commands)
