"""Errors, formulas and merged cells in what a spreadsheet saved, for paytables and for logs."""

import re
import shutil
import subprocess
from fractions import Fraction as F
from pathlib import Path

import duckdb
import openpyxl
import pytest
import xlsxwriter

import oddsdb
from oddsdb import OddsError
from oddsdb.games.own_games.files import read_game
from oddsdb.intake.tables.cell_errors import error_sql, is_error
from oddsdb.paytables.options import parse_options

HEADER = ["outcome", "weight", "multiplier"]
NEEDS_LIBREOFFICE = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice"),
]
LIMBO = {"bet_template": "limbo/0.99/{target}"}


def workbook(rows, merges=(), left=0):
    """A pair is a formula and its saved result. Merged ranges keep the value of their first cell."""
    with xlsxwriter.Workbook("book.xlsx") as book:
        sheet = book.add_worksheet()
        for cells in merges:
            sheet.merge_range(cells, "")
        for number, row in enumerate(rows):
            for column, cell in enumerate(row, left):
                if isinstance(cell, tuple):
                    sheet.write_formula(number, column, cell[0], None, cell[1])
                elif cell is not None:
                    sheet.write(number, column, cell)
    return Path("book.xlsx")


def text(content):
    Path("table.csv").write_text(content, encoding="utf-8")
    return Path("table.csv")


def returns(path, **options):
    bets = read_game(path, "game", parse_options(options)).bets
    return [sum(o.probability * (o.net_units + 1) for o in bet.outcomes) for bet in bets]


def saved_by_libreoffice(kind, folder):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "out", "book.xlsx"], check=True
    )
    return Path(f"out/book.{kind}")


def error(name):
    return "=Z99", name


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ([error("#REF!")] * 3, "cell B4 holds the error #REF!"),
        ([error("#N/A"), 1, 5], "cell B4 holds the error #N/A"),
        (["top", 1, error("#DIV/0!")], "cell D4 holds the error #DIV/0!"),
        (["top", 1, "=23/2"], "cell D4 holds a formula, =23/2, that was saved without its result"),
        (["top", "=C3/4", 5], "cell C4 holds a formula, =C3/4,"),
    ],
)
def test_an_error_in_a_used_column_is_named(row, said):
    with pytest.raises(OddsError, match=re.escape(said)):
        returns(workbook([HEADER, ["lose", 6, 0], ["win", 4, 2], row], left=1))


def test_a_last_row_of_formulas_without_results_is_not_blank():
    book = openpyxl.Workbook()
    for row in [["weight", "multiplier"], [6, 0], [4, 2], ["=A3/4", "=B3*2"]]:
        book.active.append(row)
    book.save("book.xlsx")
    with pytest.raises(OddsError, match="cell A4 holds a formula"):
        returns(Path("book.xlsx"))
    book.active["A4"], book.active["B4"] = "=SUM(A2:A3)", "=SUMPRODUCT(A2:A3,B2:B3)"
    book.save("book.xlsx")
    assert returns(Path("book.xlsx")) == [F(8, 10)]


@pytest.mark.parametrize(
    "rows",
    [
        [["lose", 6, ("=1-1", 0)], ["win", 4, 2]],
        [["lose", 6, ("=IF(B2>5,0,2)", 0)], ["win", 4, ("=IF(B3>5,0,2)", 2)]],
        [["lose", 6, 0, error("#N/A")], ["win", 4, 2, "=B3*C3"], [None, None, None, error("#DIV/0!")]],
        [["lose", 6, 0], ["win", 4, 2], ["Total", "=SUM(B2:B3)", error("#VALUE!")]],
    ],
)
def test_real_zeros_and_errors_elsewhere_stop_nothing(rows):
    assert returns(workbook([[*HEADER, "share"], *rows])) == [F(8, 10)]


@pytest.mark.parametrize(
    "name", ["#REF!", "#N/A", "#NV", "#DIV/0!", "#BEZUG!", "#NAME?", "#¡VALOR!", "Err:502"]
)
def test_an_error_saved_as_text_is_no_remark_and_no_bet(name):
    start = "risk,weight,multiplier\n# a remark\nlow,6,0\nlow,4,2\n"
    for last in (name, f"{name},1,5"):
        with pytest.raises(OddsError, match=re.escape(f"cell A5 holds the error {name}")):
            returns(text(start + last), bet_columns=["risk"])


def test_sql_knows_the_same_errors():
    cells = [
        "#N/A",
        "#NV",
        "#DIV/0!",
        "#ЗНАЧ!",
        "Err:502",
        "Fehler:502",
        "#####",
        "#1",
        "#7!",
        "# of",
        "Error",
        "",
    ]
    found = duckdb.execute(f"select {error_sql('cell')} from unnest(?) as cells(cell)", [cells]).fetchall()
    assert [bool(row[0]) for row in found] == list(map(is_error, cells)) == [True] * 7 + [False] * 5


@pytest.mark.parametrize("is_text", [True, False])
def test_errors_in_a_log(is_text):
    def log(*last):
        rows = [["target", "stake", "payout", "note"], [2, 1, 2, "#N/A"], [2, 3, 0, "x"], last]
        if is_text:
            return text("\n".join(",".join(map(str, row)) for row in rows))
        return workbook([[error(cell) if str(cell)[:1] == "#" else cell for cell in row] for row in rows])

    assert oddsdb.audit(log("", "", "", "#DIV/0!"), **LIMBO).select("rounds", "turnover").rows() == [(2, 4)]
    for last, said in [
        (["#REF!"] * 4, "A4 .* #REF!"),
        (["#N/A", 1, 0], "A4 .* #N/A"),
        ([2, 1, "#NUM!"], "C4"),
    ]:
        with pytest.raises(OddsError, match=f"cell {said}"):
            oddsdb.audit(log(*last), **LIMBO)


def test_merged_labels_and_payouts_hold_for_each_of_their_rows():
    rows = [
        ["Wheel"],
        ["risk", *HEADER],
        ["low", "a", 6, 0],
        [None, "b", 3, 2],
        [None, "c", 1, None],
        ["high", "a", 9, 0],
        [None, "b", 1, 9],
        ["Figures are from May"],
    ]
    path = workbook(rows, ["A1:D1", "A3:A5", "D4:D5", "A6:A7", "A8:D8"])
    assert returns(path, bet_columns=["risk"]) == [F(8, 10), F(9, 10)]


def test_a_merged_weight_counts_once_or_is_refused():
    tall = [HEADER, ["lose", 6, 0], ["win", 4, 2], []]
    assert returns(workbook(tall, ["A3:A4", "B3:B4", "C3:C4"])) == [F(8, 10)]
    with pytest.raises(OddsError, match="cell B4 is merged with cell B3, so 4 could count once or for each"):
        returns(workbook([*tall[:3], ["other", None, 3]], ["B3:B4"]))


@pytest.mark.parametrize(
    ("upper", "lower", "merges", "expected"),
    [
        (["Outcome", "Game"], [None, "Weight", "Multiplier"], ["A1:A2", "B1:C1"], F(8, 10)),
        (["Outcome", "Weight", "Pays"], [None, None, "to 1", "note"], ["A1:A2", "B1:B2", "C1:D1"], F(18, 10)),
        (["Outcome", "Chance", "Multiplier"], [None, "%"], ["A1:A2", "C1:C2"], F(8, 10)),
        (["Hand", None, "Money"], HEADER, ["A1:B1"], F(8, 10)),
    ],
)
def test_headings_in_two_rows(upper, lower, merges, expected):
    assert returns(workbook([upper, lower, ["lose", 60, 0], ["win", 40, 2]], merges)) == [expected]


def test_a_log_with_merged_cells():
    rows = [["target", "Money"], [None, "stake", "payout"], [2, 1, 2], [None, 3, 0], [4, 5, 0]]
    found = oddsdb.audit(workbook(rows, ["A1:A2", "B1:C1", "A3:A4"]), **LIMBO)
    assert found.select("rounds", "turnover").rows() == [(2, 4), (1, 5)]


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=NEEDS_LIBREOFFICE) for kind in ("xlsx", "xls", "ods")]
)
def test_workbooks_that_libreoffice_calculated(kind, tmp_path):
    book = openpyxl.Workbook()
    good = [[*HEADER, "share"], ["lose", 6, "=B2-6", "=1/0"], ["win", 4, 2], ['=""', '=""', '=""']]
    for name, rows in {"good": good, "bad": [*good, ["=1/0"] * 3]}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None, *(cell.replace("B2", "C2") if cell == "=B2-6" else cell for cell in row)])
    book.save("book.xlsx")
    path = saved_by_libreoffice(kind, tmp_path)
    assert returns(path, sheet="good") == [F(8, 10)]
    with pytest.raises(OddsError, match="cell B5 holds the error #DIV/0!"):
        returns(path, sheet="bad")


def test_a_keno_grid_passes_over_an_error_beside_it():
    grid = [["picks", 0, 1, 2, "RTP"], [1, 0, 3, None, error("#DIV/0!")], [2, 0, 0, 12]]
    assert returns(workbook(grid), keno="20/80") == [F(3, 4), 12 * F(20 * 19, 80 * 79)]


def test_a_value_far_from_the_table_is_refused():
    with xlsxwriter.Workbook("book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write(8_000, 2_600, "stray")
    with pytest.raises(OddsError, match="Delete stray cells"):
        returns(Path("book.xlsx"))


@pytest.mark.parametrize(
    "kind", ["xlsx", *(pytest.param(kind, marks=NEEDS_LIBREOFFICE) for kind in ("xls", "ods"))]
)
def test_a_percent_sign_that_is_only_text_counts(kind, tmp_path):
    """Each shows a chance of 0.50% or 50.00% and a payout of 100 or 180%."""
    sheets = {"chance": ([0.5, 100], ['0.00"%"', "0"]), "payout": ([0.5, 180], ["0.00%", "0\\%"])}
    with xlsxwriter.Workbook("book.xlsx") as book:
        for name, (values, codes) in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.write_row(2, 2, ["probability", "multiplier"])
            for column, (value, code) in enumerate(zip(values, codes, strict=True), 2):
                sheet.write(3, column, value, book.add_format({"num_format": code}))
    path = Path("book.xlsx") if kind == "xlsx" else saved_by_libreoffice(kind, tmp_path)
    assert [returns(path, sheet=name, rest_loses=True) for name in sheets] == [[F(1, 2)], [F(9, 10)]]
