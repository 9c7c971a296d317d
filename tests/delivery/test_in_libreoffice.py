"""Loads exports as a spreadsheet would, with special numbers detected, and reads back what it made of them."""

import csv
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest

import oddsdb
from oddsdb.core.sqltext import literal
from support.tools import require

pytestmark = pytest.mark.slow

HONEST = [
    *(
        "1/13",
        "4:1",
        "-1",
        "-3/100",
        "1-18",
        "1.5",
        "1,5",
        "22",
        "1e5",
        "50%",
        "(5)",
        "$5",
        "5 €",
        "2020-01-02",
    ),
    *("Mai 5", "Dec 1", "1 PM", "true", "WAHR", "AKs", '3 "x"; y', "Zoë", "<r>&</r>", "1/" + "3" * 300),
]
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", " =1+1"]
TEXTS = HONEST + FORMULAS
QUERY = f"""
    select unnest([{", ".join(map(literal, TEXTS))}]) as "=2+2",
        1234.5::double as "1/2", -1.5e-7 as tiny, 1.125 as decimal, true as yes
"""
NUMBERS = (1234.5, -1.5e-7, 1.125, True)


def loaded(file, *options):
    office = require(shutil.which("soffice"), "LibreOffice", "install libreoffice-calc")
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    command = [office, profile, "--headless", *options, "--convert-to", "xlsx", "--outdir", "loaded", file]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    return list(openpyxl.load_workbook(f"loaded/{file.stem}.xlsx", data_only=True).worksheets[-1].values)


def csv_filter(delimiter, language):
    """UTF-8, quoted fields not forced to text, special numbers detected, formulas evaluated."""
    return f"--infilter=CSV:{ord(delimiter)},34,76,1,,{language},false,true,false,false,false,0,true"


@pytest.mark.parametrize(("locale", "delimiter", "language"), [("de", ";", 1031), ("en", ",", 1033)])
def test_csv_for_a_locale_has_numbers_as_numbers_and_text_as_text(tiny, locale, delimiter, language):
    file, _ = oddsdb.export(query=QUERY, locale=locale)
    assert file.read_text("utf-8").startswith(f"\ufeff'=2+2{delimiter}")
    with file.open("a") as sheet:
        sheet.write(f"4:1{delimiter}=1+1\n")
    header, *rows, unguarded = loaded(file, csv_filter(delimiter, language))
    assert header[:2] == ("'=2+2", "1/2")
    assert [row[0] for row in rows] == [*HONEST, "'=1+1", "+1+1", "-1+1", "'@SUM(1)", "'\t=1+1", "' =1+1"]
    assert {row[1:] for row in rows} == {NUMBERS}
    assert (isinstance(unguarded[0], str), unguarded[1]) == (False, 2)


def test_plain_csv_is_verbatim_but_runs_no_formula(tiny):
    file, _ = oddsdb.export(query=QUERY)
    guarded = [f"'{text}" for text in FORMULAS]
    with file.open(newline="", encoding="utf-8") as sheet:
        assert [row[0] for row in csv.reader(sheet)] == ["'=2+2", *HONEST, *guarded]
    assert [row[0] for row in loaded(file, csv_filter(",", 1033))[-len(FORMULAS) :]] == guarded


def test_the_workbook_keeps_all_text_as_it_is(tiny):
    (file,) = oddsdb.export(query=QUERY, to="xlsx")
    header, *rows = loaded(file)
    assert header[:2] == ("=2+2", "1/2")
    assert rows == [(text, *NUMBERS) for text in TEXTS]
