import json
from pathlib import Path

import frictionless
import pytest

import oddsdb


def package(path="out/datapackage.json"):
    report = frictionless.validate(path)
    assert report.valid, report.flatten(["type", "message"])[:3]
    found = json.loads(Path(path).read_bytes())
    return found, {resource["name"]: resource for resource in found["resources"]}


@pytest.mark.parametrize("locale", [None, pytest.param("de", marks=pytest.mark.slow)])
def test_frictionless_accepts_the_folder(small, locale):
    names = ["bet_outcomes", "hilo_buttons", "data_dictionary", "build_info"]
    oddsdb.export([*names, "wall_poker_frequencies", "wall_starting_hand_grid"], out="out", locale=locale)
    oddsdb.export(
        query="""select date '2020-01-02' as "=d", timestamp '2020-01-02 03:04:05' as t, [1, 2] as l, 1.5 as n""",
        out="out",
        locale=locale,
    )
    found, resources = package()
    assert {resource["path"] for resource in resources.values()} == {
        f.name for f in Path("out").glob("*.csv")
    }
    assert "0.985" in found["settings"]["hilo"]["rtp"]
    schema = resources["hilo_buttons"]["schema"]
    assert schema["primaryKey"] == ["rounding", "rtp", "card_rank", "button"]
    assert {field["type"] for field in schema["fields"]} == {"string", "number", "integer"}
    assert all(field["description"] for field in schema["fields"])

    sheet = Path("out/hilo_buttons.csv")
    sheet.write_bytes(sheet.read_bytes().replace(b"95", b"94", 1))
    assert ["hash-count"] in frictionless.validate("out/datapackage.json").flatten(["type"])


def test_a_later_export_keeps_the_package_true(small, full):
    oddsdb.export(["hilo_buttons", "hilo_cards", "hilo_calls", "poker_starting_hands"], out="out")
    Path("out/hilo_cards.csv").unlink()
    Path("out/hilo_calls.csv").write_text("edited\n")
    oddsdb.export(["poker_starting_hands", "limbo_outcome_bands"], out="out", db=full, locale="de")
    found, resources = package()
    assert list(resources) == ["hilo_buttons", "limbo_outcome_bands", "poker_starting_hands"]
    assert "limbo" in found["settings"]
    assert "limbo" not in resources["hilo_buttons"]["settings"]
    assert Path("out/hilo_calls.csv").read_text() == "edited\n"


@pytest.mark.parametrize("theirs", [b'{"name": "oddsdb", "resources": []}', b"[]", b"\xff not JSON"])
def test_a_package_that_is_not_ours_is_left_alone(cli, tiny, theirs):
    Path("out").mkdir()
    Path("out/datapackage.json").write_bytes(theirs)
    assert "oddsdb.datapackage.json" in cli("export", "games", "--out", "out").err
    assert Path("out/datapackage.json").read_bytes() == theirs
    assert list(package("out/oddsdb.datapackage.json")[1]) == ["games"]
