"""A reviewer's check: each row of a PAR sheet follows from the sheet's other figures, as they are shown."""

import html
import re
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import comb, floor, prod, sqrt
from pathlib import Path

import openpyxl
import pytest

import oddsdb
from oddsdb.core.bets import Bet, Outcome
from oddsdb.delivery.par import write_par
from oddsdb.equipment.own_game import OwnGame

EXAMPLES = Path(__file__).parents[2] / "data" / "examples"
# The sheet of one bet, and without the caps, whose effects no formula on it gives.
FEATURES = re.sub(r"(?m)^(buy|max_).*", "", (EXAMPLES / "slot_features.toml").read_text("utf-8"))
WAYS = """
    rows = 2
    ways = true
    pays_per = "line bet"
    line_bets = 5
    reels = ["a a b star - - -", "a wild b star - - -", "a b b star - - -"]
    wilds = { wild = "all" }
    pays = { a = { 2 = 1, 3 = 6 }, b = { 3 = 4 } }
    scatters = { star = { 3 = 2 } }
    free_spins = { symbol = "star", spins = { 3 = 5 }, retrigger = true, multiplier = 2 }
"""
# Few enough wins for the page to list each, with a max win that cuts two of them.
CAPPED = """
    rows = 1
    pays_per = "total bet"
    max_win = 12
    reels = ["7 BAR BAR Bell Bell Bell - -", "7 BAR BAR Bell Bell Bell - -", "7 BAR BAR Bell Bell Bell - -"]
    pays = { 7 = { 3 = 60 }, BAR = { 2 = 1.25, 3 = 14.5 }, Bell = { 2 = 0.75, 3 = 7.35 } }
"""
TERMS = {"stake": "0.10", "decimals": 2, "max_profit": "0.90"}
# Each spin pays 1 or 0 with equal chances, and a star brings 20 more spins, which pay tenfold.
COINS = """
    rows = 1
    pays_per = "total bet"
    reels = ["coin -", "star - - -"]
    scatters = { coin = { 1 = 1 } }
    free_spins = { symbol = "star", spins = { 1 = 20 }, retrigger = false, multiplier = 10 }
"""
BEFORE_TERMS = ", before the house's terms"


def ends(cell):
    """The least and the most that a cell can stand for."""
    if not isinstance(cell, str):
        return cell * (1 - 1e-11), cell * (1 + 1e-11)
    shown = Decimal(re.sub("[×%,<>]", "", cell).replace("−", "-"))
    half = Decimal(5).scaleb(shown.as_tuple().exponent - 1) if re.search(r"\.", cell) else 0
    scale = 100 if "%" in cell else 1
    return 0 if "<" in cell else float(shown - half) / scale, 1 if ">" in cell else float(
        shown + half
    ) / scale


def value(cell):
    return sum(ends(cell)) / 2


def overlaps(cell, results):
    low, high = sorted(ends(cell))
    return min(results) - 1e-11 <= high * (1 + 1e-12) and low <= (max(results) + 1e-11) * (1 + 1e-12)


def follows(cell, formula, *cells):
    return overlaps(cell, [formula(*corner) for corner in product(*map(ends, cells))])


def adds_up(total, cells):
    return overlaps(total, [sum(side) for side in zip(*map(ends, cells), strict=True)])


def texts(pattern, text):
    return [html.unescape(re.sub("<.*?>", "", found)) for found in re.findall(pattern, text, re.S)]


def read(path):
    """The tables by title, with the Summary's row and all the words. For a sheet of one bet."""
    if path.suffix == ".xlsx":
        sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(path)]
        tables = {
            s[0][0].split(": ")[-1].removesuffix(BEFORE_TERMS): [
                dict(zip(s[2], row, strict=True)) for row in s[3:]
            ]
            for s in sheets
        }
        return tables, tables["Summary"][0], str(sheets)
    page, tables = path.read_text("utf-8"), {}
    for figure in re.findall("<figure.*?</figure>", page, re.S):
        if "<table" in figure:
            header = texts("<th[ >].*?</th>", figure.split("</thead>")[0].split("<tr>")[-1])
            rows = [texts("<td.*?</td>", row) for row in figure.split("<tbody>")[1].split("</tr>")[:-1]]
            title = texts("<h3>.*?</h3>", figure)[0].removesuffix(BEFORE_TERMS)
            tables[title] = [dict(zip(header, row, strict=True)) for row in rows]
    cards = zip(texts("<dt>.*?</dt>", page), texts("<dd>.*?</dd>", page), strict=True)
    page = html.unescape(page)
    return tables, {name.split(",")[0]: shown for name, shown in reversed(list(cards))}, page


def sheet_of(game, path, **options):
    if "reels =" in str(game):
        (path.parent / "slot.toml").write_text(game)
        game = path.parent / "slot.toml"
    oddsdb.price(game, par=path, **options)
    return read(path)


def check_prizes(tables, summary, words):
    rows = [row for row in tables["Prizes"] if "Total" not in row.values()]
    payouts = [row["Payout"] for row in rows]
    returned, deviation, index = (
        summary[k] for k in ("Return to player", "Standard deviation", "Volatility index")
    )
    for row, payout in zip(rows, payouts, strict=True):
        assert follows(row["Contribution"], lambda x, p: x * p, payout, row["Chance"]), row
        assert follows(row["Chance"], lambda n: 1 / n, row["One in"]), row
        assert follows(row["Share of return"], lambda c, r: c / r, row["Contribution"], returned), row
        assert not row.get("Exact fraction") or overlaps(row["Chance"], [Fraction(row["Exact fraction"])])
    assert adds_up(1, [row["Chance"] for row in rows])
    assert adds_up(returned, [row["Contribution"] for row in rows])
    assert follows(summary["House edge"], lambda r: 1 - r, returned)

    def chances(is_counted):
        return [row["Chance"] for row, x in zip(rows, payouts, strict=True) if is_counted(round(value(x), 9))]

    assert adds_up(summary["Hit frequency"], chances(lambda x: x > 0))
    assert adds_up(summary["Win frequency"], chances(lambda x: x > 1))
    for row in tables.get("Large wins", ()):
        least = round(value(row["Payout of at least"]))
        assert adds_up(row["Chance"], chances(lambda x, least=least: x >= least)), row
    factor = float(re.search(r"([\d.]+) times the standard deviation", words)[1])
    assert follows(index, lambda sd: factor * sd, deviation)
    for row in tables["Return bands"]:
        root = sqrt(value(row["Plays"]))
        for side, sign in (("Low", -1 / root), ("High", 1 / root)):
            cell = row[f"Normal {side.lower()}"]
            assert follows(cell, lambda r, i, sign=sign: r + sign * i, returned, index), row
    if "Bet id" in summary:
        listed = [(r["Lump"], r["Weight"]) for r in tables.get("Lumps", ())]
        listed = listed or [(r["Payout"], r["Chance"]) for r in rows]
        assert deviation**2 == pytest.approx(sum(p * (x - returned) ** 2 for x, p in listed))


def check_pays(rows, cycle, scale, returned, words):
    line_bets = re.search(r"line bets by (\d+)", words)
    lines = re.search(r"summed over (\d+) lines", words)
    *pays, total = rows
    for row in pays:
        times = value(row.get("Ways", row.get("Times paid", row["Hits"])))
        unit = int(line_bets[1]) if row["Pay unit"] == "line bet" else 1
        lanes = int(lines[1]) if lines and row["Kind"].startswith("line") else 1
        assert overlaps(row["Probability"], [value(row["Hits"]) / cycle / lanes]), row
        assert overlaps(row["Return"], [value(row["Pay"]) / unit * times / cycle * s for s in scale]), row
        assert follows(row["Return share"], lambda part, r: part / r, row["Return"], returned), row
    assert adds_up(total["Return"], [row["Return"] for row in pays])
    return total["Return"]


def check_terms(tables, summary, words):
    """Pays each prize again by the terms that the sheet states."""
    (effect,) = tables["Effect of the terms"]
    parts = [effect[name] for name in ("Return before terms", "Effect of rounding", "Effect of the cap")]
    assert adds_up(effect["Return to player"], parts)
    assert adds_up(summary["Return to player"], [effect["Return to player"]])
    rows = [row for row in tables["Prizes"] if "Total" not in row.values()]
    if "Before terms" not in rows[0]:
        return
    stake, cap = (Fraction(str(effect[name])) for name in ("Stake", "Cap"))
    coin = Fraction(1, 10 ** int(re.search(r"rounded down at (\d) decimals", words)[1]))
    steps = []
    for row in rows:
        before = Fraction(str(row["Before terms"]).strip("×"))
        rounded = floor(stake * before / coin) * coin / stake
        paid = min(rounded, cap / stake)
        assert overlaps(row["Payout"], [paid]), row
        steps.append(
            [[p * step for p in ends(row["Chance"])] for step in (before, rounded - before, paid - rounded)]
        )
    for part, of_rows in zip(parts, zip(*steps, strict=True), strict=True):
        assert overlaps(part, [sum(side) for side in zip(*of_rows, strict=True)])


def check_sources(tables, summary, words):
    """From the sources, through the max win and the terms, to the headline. Returns them and their sum."""
    rows = {row["Source"]: row for row in tables["Return by source"]}
    sources = [rows[name] for name in ("Base game", "Free spins") if name in rows]
    total = last = rows.get("Total") or rows["Total before the max win"]
    assert adds_up(total["Return"], [row["Return"] for row in sources])
    if "Max win" in tables:
        last, (capped,) = rows["Total after the max win"], tables["Max win"]
        assert adds_up(last["Return"], [total["Return"], rows["Cut off by the max win"]["Return"]])
        assert adds_up(capped["Uncapped return"], [total["Return"]]) and adds_up(
            capped["Return"], [last["Return"]]
        )
    if effect := tables.get("Effect of the terms"):
        assert f"Return by source{BEFORE_TERMS}" in words
        assert adds_up(effect[0]["Return before terms"], [last["Return"]])
    else:
        assert adds_up(summary["Return to player"], [last["Return"]])
    (stated,) = set(re.findall(r"Return share = return ÷ ([\d.]+%)", words))
    assert adds_up(stated, [total["Return"]])
    for row in (*sources, total):
        assert follows(row["Return share"], lambda part, whole: part / whole, row["Return"], stated)
        assert adds_up(row["Return"], [cell for name, cell in row.items() if name.endswith(" return")])
    return sources, total["Return"]


def check_slot(tables, summary, words):
    sources, returned = check_sources(tables, summary, words)
    cycles, scales = {}, [(1,)]
    for during, title in (("paid spins", "Symbols by reel"), ("free spins", "Symbols by reel in free spins")):
        *symbols, everything = tables.get(title, tables["Symbols by reel"])
        reels = [name for name in everything if name and name.startswith("Reel")]
        assert all(adds_up(everything[reel], [row[reel] for row in symbols]) for reel in reels)
        cycles[during] = round(prod(value(everything[reel]) for reel in reels))
    if "Free spins" in tables:
        (free,), awarded = tables["Free spins"], dict.fromkeys(cycles, 0)
        for row in tables["Triggers"]:
            chance = value(row["Hits"]) / cycles[row["During"]]
            assert overlaps(row["Probability"], [chance])
            awarded[row["During"]] += chance * value(row["Free spins"])
        played, trigger = free["Free spins per paid spin"], free["Trigger probability"]
        assert overlaps(played, [awarded["paid spins"] / (1 - awarded["free spins"])])
        assert adds_up(trigger, [r["Probability"] for r in tables["Triggers"] if r["During"] == "paid spins"])
        assert follows(free["Spins per trigger"], lambda n, p: n / p, played, trigger)
        assert follows(free["Total bets per trigger"], lambda r, p: r / p, sources[1]["Return"], trigger)
        *parts, whole = (row["Variance"] for row in tables["Variance by source"])
        assert adds_up(whole, parts)
        assert {"Max win", "Effect of the terms"} & set(tables) or follows(
            summary["Standard deviation"], sqrt, whole
        )
        scales.append([end * value(free["Multiplier"]) for end in ends(played)])
    for source, title, (during, cycle), scale in zip(
        sources, ("Pays", "Pays in free spins"), cycles.items(), scales, strict=False
    ):
        pays = tables[f"{title}, over {cycle:,} combinations"]
        bonuses = [row for row in tables.get("Bonuses and jackpots", ()) if row["During"] == during]
        spins = ends(played) if during == "free spins" else (1,)
        for row in bonuses:
            assert overlaps(
                row["Return"], [value(row["Average prize"]) * value(row["Hits"]) / cycle * n for n in spins]
            )
        paid = check_pays(pays, cycle, scale, returned, words)
        assert adds_up(source["Return"], [paid, *(row["Return"] for row in bonuses)])


# The long examples are read as pages alone, where rounding can break a sum.
SLOW_SHEETS = [
    *product(["limbo/0.99/1000.00", WAYS, FEATURES], ["html", "xlsx"]),
    *((path, "html") for path in sorted(EXAMPLES.glob("slot*")) if path.stem != "slot_features"),
]


@pytest.mark.parametrize(
    ("game", "kind", "options"),
    [
        *((EXAMPLES / "scratch_card.csv", kind, {"rest_loses": True}) for kind in ("html", "xlsx")),
        *(pytest.param(game, kind, {}, marks=pytest.mark.slow) for game, kind in SLOW_SHEETS),
    ],
    ids=lambda value: {WAYS: "ways", FEATURES: "features"}.get(str(value)) or getattr(value, "stem", None),
)
def test_every_row_follows_from_the_rest(tmp_path, game, options, kind):
    sheet = sheet_of(game, tmp_path / f"par.{kind}", **options)
    check_prizes(*sheet)
    assert {"Top prize", "Best paid spin"} & set(sheet[1])
    if game in (WAYS, FEATURES) or str(game).endswith(".toml"):
        check_slot(*sheet)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["html", "xlsx"])
@pytest.mark.parametrize(
    ("game", "terms"),
    [
        (CAPPED, {}),
        (CAPPED, TERMS),
        (CAPPED.replace("max_win = 12", ""), TERMS),
        (f"max_win = 20{WAYS}", TERMS),
    ],
    ids=["max win", "both", "terms", "both with free spins"],
)
def test_every_row_follows_under_a_max_win_and_under_terms(tmp_path, game, terms, kind):
    sheet = sheet_of(game, tmp_path / f"par.{kind}", **terms)
    check_prizes(*sheet)
    check_slot(*sheet)
    if terms:
        check_terms(*sheet)


@pytest.mark.slow
def test_large_wins_and_variances_are_the_binomial_ones(tmp_path):
    tables, summary, _ = sheet_of(COINS, tmp_path / "par.xlsx")
    assert (summary["Best paid spin"], summary["Best paid spin, one in"]) == (
        1,
        2,
    ) and "Top prize" not in summary
    assert {row["Payout of at least"]: row["Chance"] for row in tables["Large wins"]} == pytest.approx(
        {x: sum(comb(20, k) for k in range(x // 10, 21)) / 2**20 / 4 for x in (10, 20, 50, 100, 200)},
        rel=1e-6,
    )
    feature = (100 * 5 + 100**2) / 4 - 25**2
    assert [row["Variance"] for row in tables["Variance by source"]] == [0.25, feature, 0, feature + 0.25]


@pytest.mark.slow
def test_a_best_paid_spin_keeps_its_name_beside_other_bets(tmp_path):
    (tmp_path / "slot.toml").write_text(COINS)
    oddsdb.price([tmp_path / "slot.toml", "limbo/0.99/2.00"], par=tmp_path / "par.xlsx")
    rows = read(tmp_path / "par.xlsx")[0]["Summary"]
    assert [(row["Best paid spin"], row["Top prize"]) for row in rows] == [(1, None), (None, 2)]


@pytest.mark.slow
def test_a_cap_that_the_best_paid_spin_reaches_is_the_top_prize(tmp_path):
    _, summary, _ = sheet_of(
        COINS.replace("1 = 1 }", "1 = 3 }"), tmp_path / "par.xlsx", stake=1, max_profit=1
    )
    # A coin, or no coin but a star whose 20 spins show at least one.
    chance = 1 / 2 + (1 - 2**-20) / 8
    assert [summary["Top prize"], summary["Top prize, one in"]] == pytest.approx([2, 1 / chance])


def test_a_lump_is_never_a_top_prize(tmp_path):
    lumps = [Outcome(f"about x{x}", Fraction(1, 10**4), Fraction(x - 1)) for x in (30, 150, 170, 171, 900)]
    bet = Bet(
        "own/lumps",
        "Lumps",
        (Outcome("lose", Fraction(9995, 10**4), Fraction(-1)), *lumps),
        method="approximate",
    )
    write_par(OwnGame("Lumps", (bet,)), tmp_path / "par.html")
    tables, summary, words = read(tmp_path / "par.html")
    assert summary[next(name for name in summary if name.startswith("Top prize."))] == "not known"
    assert list(tables["Large wins"][-1].values()) == ["×100", "0.0400%", "2,500.00"]
    assert "×900" not in words
