"""Every kind of untidiness against every kind of table. Each file must give the figure of the tidy one."""

import csv
import io
import json
import re
from dataclasses import dataclass
from fractions import Fraction as F
from math import comb
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter


@dataclass(frozen=True)
class Kind:
    """`total` and `average` are the cells that follow those labels."""

    header: list
    rows: list
    total: list
    average: list
    options: list
    figure: object


def caught(picks, hits):
    return F(comb(20, hits) * comb(60, picks - hits), comb(80, picks))


HANDS = "Royal flush, Straight flush, Four of a kind, Full house, Flush, Straight, Three of a kind, Two pair"
JACKS = zip([*HANDS.split(", "), "Jacks or better"], [800, 50, 25, 9, 6, 4, 3, 2, 1], strict=True)
RED = "roulette/european/red"
KINDS = {
    "paytable": Kind(
        ["Outcome", "Weight", "Multiplier"],
        [["Niete", 7000, 0], ["groß", 2500, 1.5], ["Top", 500, 11.5]],
        [10_000, 13],
        [3333.33, 4.33],
        [],
        [0.95],
    ),
    "keno grid": Kind(
        ["Picks", 1, 2, 3],
        [[1, 3.5, "", ""], [2, 0, 14, ""], [3, 0, 2.5, 40]],
        [3.5, 16.5, 40],
        [1.17, 8.25, 40],
        ["--keno", "20/80"],
        [3.5 * caught(1, 1), 14 * caught(2, 2), 2.5 * caught(3, 2) + 40 * caught(3, 3)],
    ),
    "plinko board": Kind(
        ["Bucket", "Multiplier"],
        [[0, 3], [1, 0.9], [2, 0.4], [3, 0.9], [4, 3]],
        [8.2],
        [1.64],
        ["--plinko"],
        [(2 * 3 + 8 * 0.9 + 6 * 0.4) / 16],
    ),
    # 9/6 Jacks or Better, whose return test_video_poker.py checks against its source.
    "video poker": Kind(
        ["Hand", "1 coin", "5 coins"],
        [[hand, pay, 5 * pay] for hand, pay in JACKS],
        [900, 4500],
        [100, 500],
        ["--video-poker"],
        [0.995439],
    ),
    "lookup table": Kind(
        ["Id", "Weight", "Payout"],
        [[1, 6_000_000, 0], [2, 1_000_000, 50], [3, 1_000_000, 700]],
        [8_000_000, 750],
        [2_666_666.67, 250],
        ["--lookup-table"],
        [7.5 / 8],
    ),
    "strips": Kind(
        ["Stop", "Reel 1", "Reel 2"],
        [[1, "bär", 7], [2, 7, "bär"], [3, "bär", 7], [4, "", "bär"]],
        [3, 4],
        [7, 7],
        [],
        [(2 * 2 * 2 + 1 * 2 * 1.5) / 12],
    ),
    # Its figures are the turnover and the house's win.
    "mix": Kind(
        ["Bet", "Rounds", "Stake", "Win"],
        [[RED, 2000, 2.5, 135], [RED, 1000, 4, -20], [RED, 600, 10, 150.5]],
        [3600, "", 265.5],
        [1200, 5.5, 88.5],
        [],
        [15_000, 265.5],
    ),
    # Its figures are the rounds and the turnover.
    "log": Kind(
        ["Round", "Stake", "Payout"],
        [[1, 2.5, 5], [2, 1200, 0], [3, 4, 8], [4, 1, 0]],
        [1207.5, 13],
        [301.88, 3.25],
        ["--bet", "limbo/0.99/2.00"],
        [4, 1207.5],
    ),
}
# Each of their files takes a command of its own.
ONE_AT_A_TIME = ("mix", "log")


def delimited(rows, delimiter=",", encoding="utf-8", end="\n", **options):
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator=end, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def markdown(header, rows):
    lines = [[f"**{cell}**" for cell in header], ["--:"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, cells))} |\n" for cells in lines).encode()


def workbook(rows, top=0, left=0):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        book.add_worksheet("Cover").write(0, 0, "Confidential")
        sheet = book.add_worksheet("Figures")
        for number, row in enumerate(rows, top):
            sheet.write_row(number, left, row)
        # Up to this blank the sheet has more than the limit of 20 million cells.
        sheet.write_blank(8_000, 2_600, None, book.add_format({"bold": True}))
    return content.getvalue()


def parquet(header, rows):
    texts = [[str(cell) or None for cell in row] for row in rows]
    pl.DataFrame(texts, list(map(str, header)), orient="row").write_parquet(content := io.BytesIO())
    return content.getvalue()


def with_numbers(rows, write):
    return [[cell if isinstance(cell, str) else write(cell) for cell in row] for row in rows]


def in_german(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


TITLES = [["Spielbank Süd"], ["Exported on", "2031-05-04"], []]
FOOTNOTE = "Source: our own count in May"


def untidy_files(kind):
    """By the name of each kind of untidiness: the file, and what a note must say was skipped."""
    head, rows = kind.header, kind.rows
    tidy, shouted = [head, *rows], [str(heading).upper() for heading in head]
    total, average = ["Total", *kind.total], ["Average", *kind.average]
    nothing = [""] * (len(head) - 2)
    whole_report = [*TITLES, head, *rows[:2], shouted, *rows[2:], [], total, average, [FOOTNOTE]]
    return {
        "tidy": (delimited(tidy), None),
        "tabs in utf 16": (delimited(tidy, "\t", "utf-16", "\r\n"), None),
        "utf 16 without a mark": (delimited(tidy, encoding="utf-16-be"), None),
        "pipes in windows 1252": (delimited(tidy, "|", "cp1252", "\r"), None),
        "quotes and a byte order mark": (delimited(tidy, encoding="utf-8-sig", quoting=csv.QUOTE_ALL), None),
        "decimal commas": (b"sep=;\n" + delimited(with_numbers(tidy, in_german), ";"), None),
        "grouped digits": (delimited(with_numbers(tidy, lambda number: f"{number:,}")), None),
        "floats": (delimited(with_numbers(tidy, float)), None),
        "capitals and spaces": (delimited([[f" {cell} " for cell in row] for row in [shouted, *rows]]), None),
        "empty columns": (delimited([[*row, "", ""] for row in tidy]), None),
        "titles": (delimited([*TITLES, *tidy]), None),
        "blank rows": (delimited([head, [], *rows[:2], [""] * len(head), *rows[2:], [], []]), None),
        "repeated header": (delimited([head, *rows[:2], shouted, *rows[2:]]), "repeated header"),
        "total": (delimited([*tidy, total]), "totals row"),
        "total on top": (delimited([head, ["** SUMME: **", *kind.total], *rows]), "totals row"),
        "average": (delimited([*tidy, average]), "totals row"),
        "rtp": (delimited([*tidy, ["RTP", *nothing, "95%"]]), "totals row"),
        "total with errors": (delimited([*tidy, ["Total", *nothing, "#DIV/0!"]]), "totals row"),
        "footnote": (delimited([*tidy, [], [FOOTNOTE]]), "remark"),
        "code fence": (b"```csv\n" + delimited(tidy) + b"```\n", "remark"),
        "comment": (delimited([head, rows[0], ["# checked twice"], *rows[1:]]), "remark"),
        "whole report": (delimited(whole_report, ";"), "totals row"),
        "markdown": (b"# Our game\n\nSee a | b, 2031\n\n" + markdown(head, rows) + b"\nThat is all.\n", None),
        "markdown with a total": (
            markdown(head, [*rows, total]) + b"\n|By|On|\n|-|-|\n|Ann||\n",
            "totals row",
        ),
        "workbook": (workbook(tidy, top=2, left=1), None),
        "whole report in a workbook": (workbook(whole_report), "totals row"),
        "parquet": (parquet(head, rows), None),
    }


def saved(name, content):
    """No name tells what its file is."""
    (path := Path(name.replace(" ", "_") + ".dat")).write_bytes(content)
    return path


def slot_on(strips):
    pays = '[pays]\n"bär" = { 2 = 2 }\n7 = { 2 = 1.5 }'
    path = strips.with_suffix(".toml")
    path.write_text(f'reels = "{strips}"\nrows = 1\npays_per = "total bet"\n{pays}', "utf-8")
    return path


def command(name, paths):
    files = map(slot_on, paths) if name == "strips" else paths
    return [
        {"mix": "hold", "log": "audit"}.get(name, "price"),
        *files,
        *KINDS[name].options,
        "--format",
        "json",
    ]


def figures(cli, name, paths):
    """By file, and all that the commands said. `price` takes all files at once, which is much quicker."""
    if name not in ONE_AT_A_TIME:
        done = cli(*command(name, paths))
        found = {
            path: [row for row in done.json if row["bet_id"].startswith(f"{path.stem}/")] for path in paths
        }
        return {path: [row["return_to_player"] for row in rows] for path, rows in found.items()}, done.err
    keys = ("turnover", "actual_win") if name == "mix" else ("rounds", "turnover")
    runs = {path: cli(*command(name, [path])) for path in paths}
    found = {
        path: [json.loads(run.out)[-1][key] for key in keys] if run.out else run.err
        for path, run in runs.items()
    }
    return found, "".join(run.err for run in runs.values())


@pytest.mark.parametrize(
    ("name", "ways"),
    [
        *((name, "whole report" if name in ONE_AT_A_TIME else "") for name in KINDS),
        *(pytest.param(name, "", marks=pytest.mark.slow) for name in ONE_AT_A_TIME),
    ],
)
def test_an_untidy_table_gives_the_tidy_figures_and_says_what_it_skipped(cli, name, ways):
    """Of the files whose names start with `ways`."""
    files = untidy_files(KINDS[name]).items()
    skipped = {saved(way, content): what for way, (content, what) in files if way.startswith(ways)}
    found, said = figures(cli, name, list(skipped))
    assert found == dict.fromkeys(skipped, pytest.approx(KINDS[name].figure, abs=1e-6))
    notes = {
        path: re.findall(rf"\b{path}.*: skipped \d+ (totals row|repeated header|remark)", said)
        for path in skipped
    }
    assert {path: what for path, what in skipped.items() if what and what not in notes[path]} == {}
    assert {path: notes[path] for path, what in skipped.items() if notes[path] and not what} == {}


def test_a_row_that_shares_only_its_figures_with_the_header_is_no_repeat(cli):
    glass = saved("glass", b",1,2\nJacks or beter,1,2\nFlush,6,12")
    assert cli("price", glass, "--video-poker").refused("Unknown hand 'Jacks or beter'")


@pytest.mark.parametrize("name", KINDS)
def test_a_faulty_table_is_refused_by_its_row(cli, name):
    head, (first, second, *rest) = KINDS[name].header, KINDS[name].rows
    faults = {
        "error": (
            delimited([head, first, [second[0], "#REF!", *second[2:]], *rest]),
            "cell B3 holds the error",
        ),
        "formula": (
            workbook([head, first, [second[0], "=7/2", *second[2:]], *rest]),
            "cell B3 holds a formula",
        ),
        "split number": (delimited([head, first, [*second[:-1], 1, "250"], *rest]), "row 3"),
    }
    for fault, (content, words) in faults.items():
        assert cli(*command(name, [saved(fault, content)])).refused(words)
