from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsdb import OddsError
from oddsdb.intake.values.typed import parse_rtp
from support.settings import todays_settings

CLEAN = '# Rückgabe\n[hilo]\nrtp = ["98,5 %", 0.97]\n\n[risk]\nscenarios = [[5, 10]]\n'


def settings_of(data):
    Path("oddsdb.toml").write_bytes(data)
    return todays_settings()


@pytest.mark.parametrize(
    "text", ["0.985", "98.5%", "98,5 %", "0,985", " .9850 ", "98,5\u00a0%", "197/200", 0.985]
)
def test_spellings_of_one_setting(text):
    assert parse_rtp(text) == Fraction(197, 200)


@given(st.text("0123456789.,%/e-+ x", max_size=12))
def test_any_text_is_a_setting_or_a_clear_error(text):
    try:
        assert 0 < parse_rtp(text) <= 1
    except OddsError as error:
        assert "rtp" in str(error)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace('"98,5 %"', "“98,5 %”").encode(),
        CLEAN.replace("0.97]", "0.97, 0.985]").replace("[5, 10]", "{bankroll = 5, goal = 10}").encode(),
    ],
)
def test_a_file_as_people_save_it(data):
    settings = settings_of(data)
    assert settings == settings_of(CLEAN.encode())
    assert settings["hilo"]["rtp"] == (Fraction("0.97"), Fraction("0.985"))
    assert settings["limbo"]["rtp"] == (Fraction("0.99"),)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[hilo]\nrpt = [0.9]", ["'rpt'", "rtp"]),
        ("[hilow]\nrtp = 0.9", ["'hilow'", "hilo"]),
        ("rtp = 0.9", ["'rtp'", "[hilo]"]),
        ("hilo = 0.9", ["[hilo]"]),
        ("[hilo]\nrtp = [1.01]", ["1.01", "(0, 1]"]),
        ("[hilo]\nrtp = 0", ["(0, 1]"]),
        ("[hilo]\nrtp = 98.5", ["98.5%"]),
        ("[hilo]\nrtp = nan", ["not a number"]),
        ("[hilo]\nrtp = true", ["not a number"]),
        ("[hilo]\nrtp = 1e999999999", ["not a number"]),
        ("[hilo]\nrtp = []", ["empty"]),
        ("[hilo]\nrtp = 0.1234567", ["6 decimals"]),
        ("[hilo]\nrtp = [98.5%]", ["line 2", "quotes"]),
        ("[hilo]\nrtp = 0.9\nRTP = 0.8", ["twice"]),
        (f"[hilo]\nrtp = {[n / 1000 for n in range(1, 102)]}", ["limit is 100"]),
        (f"[limbo]\nrtp = {[n / 100 for n in range(1, 14)]}", ["limit is 12"]),
        ("[risk]\nscenarios = [[20, 10]]", ["goal 10", "bankroll 20"]),
        ("[risk]\nscenarios = [[0.5, 10]]", ["bankroll 0.5", "whole"]),
        ("[risk]\nscenarios = [10, 20]", ["each scenario"]),
        ("[risk]\nscenarios = [{bankroll = 1, gaol = 2}]", ["gaol"]),
        ("#" * (2**20 + 1), ["limit"]),
        ("\0\1\2", ["not a text file"]),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_bad_settings_are_refused_by_name(cli, text, words):
    Path("mine.toml").write_text(text)
    assert cli("build", "--config", "mine.toml").refused("mine.toml", *words)
    assert not Path("data").exists()


def test_bad_arguments_are_refused_by_name(cli):
    assert cli("build", "--config", "none.toml").refused("none.toml")
    assert cli("build", "limob").refused("'limob'", "limbo")
    assert cli("build", "--rtp", "120%").refused("--rtp", "120%")
