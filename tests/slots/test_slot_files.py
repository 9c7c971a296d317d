import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsdb.core.errors import OddsError
from oddsdb.slots.file.reader import read_slot
from support.tools import ROOT

REELS = 'reels = ["a b:3 s -", "a w b s", "b a s:2 w"]'
LINES = 'lines = ["222", "123"]'
CLEAN = f"""name = "Small"
rows = 3
{REELS}
{LINES}
pays_per = "line bet"
[wilds]
w = "all"
[pays]
a = {{ 2 = 1.5, 3 = 10 }}
b = {{ 3 = 5 }}
[scatters]
s = {{ 3 = 2 }}
[free_spins]
symbol = "s"
spins = {{ 3 = 2 }}
retrigger = false
"""
WAYS = CLEAN.replace(LINES, "ways = true\nline_bets = 10")


def read(text, encoding="utf-8"):
    Path("slot.toml").write_bytes(text.encode(encoding))
    return read_slot(Path("slot.toml"))


def reels(strip, count):
    return f"reels = {json.dumps([strip] * count)}"


def test_line_pays_are_shares_of_the_total_bet_and_scatters_multiples_of_it():
    slot = read(CLEAN)
    assert slot.pays[0].prizes == {2: Fraction(3, 4), 3: 5}
    assert slot.scatters[0].prizes == {3: 2}
    assert slot.lines == ((1, 1, 1), (0, 1, 2))
    assert (slot.reels[0].symbols, slot.reels[0].weights) == (("a", "b", "s", "blank"), (1, 3, 1, 1))
    assert slot.wilds["w"].replaces == {"a", "b"}
    assert read(CLEAN.replace("line bet", "total bet")).pays[1].prizes == {3: 5}
    assert read(WAYS).pays[1].prizes == {3: Fraction(1, 2)}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"a b:3 s -"', '["A", ["b", 3], " S ", "Blank"]'),
        ('"a b:3 s -"', '"""A, B : 3;\n\ts, --"""'),
        (LINES, 'LINES = [[2, 2, 2], "1-2-3"]'),
        (LINES, 'lines = [222, "1, 2, 3"]'),
        ('pays_per = "line bet"', '"Pays per" = "Line_Bet"'),
        ("[pays]\na", "[Pays]\nA"),
        ("1.5", '"1,5"'),
        ('w = "all"', 'W = { Replaces = ["a", "b"], multiplier = 1 }'),
        ("false", '"No"'),
        ('"Small"', "“Small”"),
    ],
)
def test_other_spellings_give_the_same_slot(old, new):
    assert old in CLEAN
    assert read(CLEAN.replace(old, new).replace("\n", "\r\n"), "utf-16") == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("rows", "rowz"), "Unknown key 'rowz'. Did you mean rows"),
        (CLEAN.replace("retrigger", "retriger"), "Unknown key 'retriger'"),
        (CLEAN.replace("a w b s", "a w bb s"), "reel 2: Unknown symbol 'bb'. Did you mean b"),
        (CLEAN.replace("b = {", "c = {"), r"\[pays\]: Unknown symbol 'c'"),
        (CLEAN.replace('pays_per = "line bet"', ""), "multiples of"),
        (CLEAN + "line_bets = 5", "belongs above"),
        (CLEAN.replace('"123"', '"012"'), "Line 2: .* The top row is 1"),
        (CLEAN.replace('"123"', '"12"'), "Line 2 names 2 rows"),
        (CLEAN.replace("b:3", "b:0"), "weight of 'b' on reel 1"),
        (CLEAN.replace("b:3", "b:1,000"), "without one"),
        (CLEAN.replace("3 = 10", "3 = 1"), "less for 3 than for 2"),
        (CLEAN.replace("3 = 10", "4 = 10"), "from 1 to 3"),
        (CLEAN.replace("3 = 10", "3 = -10"), "above 0"),
        (CLEAN.replace('"all"', '"a s"'), 'Write counts_as = "s"'),
        (CLEAN.replace("retrigger = false", ""), "needs the key 'retrigger'"),
        (CLEAN.replace(LINES, LINES + "\nways = true"), "by lines or by ways"),
        (WAYS.replace("line_bets = 10", ""), "line_bets = 25"),
        (WAYS.replace("a b:3", "w b:3"), "on reel 1"),
        (CLEAN.replace("rows = 3", "rows = 9"), "from 1 to 8"),
        (CLEAN.replace(REELS, reels("a b s w", 9)), "limit is 8 reels"),
        (CLEAN.replace(REELS, reels("a " * 1001, 3)), "1,001 stops"),
        (CLEAN.replace(LINES, f"lines = {[222] * 101}"), "101 lines"),
        (WAYS.replace(REELS, reels("a:999999 b:999999 s", 3)).replace('w = "all"', ""), "smaller weights"),
        (CLEAN.replace("1.5", "1.00001"), "Round them"),
        (CLEAN.replace("3 = 10", "3 = 1e13"), "outcomes of a spin"),
        (CLEAN + "#" * 2**20, "limit of 1 MB"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_a_mistake_is_refused_by_name(text, message):
    with pytest.raises(OddsError, match=message) as refusal:
        read(text)
    assert str(refusal.value).startswith("slot.toml")


VALUES = st.recursive(
    st.sampled_from(
        ['""', '"a"', '"a:"', '"²"', '"all"', "0", "3", "-1", "1.5", "nan", "inf", "true", "2020-01-01"]
    ),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.tuples(st.sampled_from(["3", "a", "except"]), inner).map(
            lambda pair: "{{ {} = {} }}".format(*pair)
        )
    ),
    max_leaves=4,
)


@settings(max_examples=30)
@given(VALUES)
def test_any_value_under_any_key_is_read_or_refused_in_one_line(value):
    for line in CLEAN.splitlines():
        if "=" in line:
            try:
                assert read(CLEAN.replace(line, f"{line.partition('=')[0]}= {value}")).stake >= 1
            except OddsError as error:
                assert "\n" not in str(error)


def test_the_file_in_the_docs_is_priced(cli):
    page = (ROOT / "docs" / "slots.md").read_text("utf-8")
    Path("small.toml").write_text(page.split("```ini\n")[1].split("```")[0], "utf-8")
    result = cli("price", "small.toml", "--format", "json")
    assert [row["bet_id"] for row in json.loads(result.out)] == ["small/spin"]
    assert "3 line bets" in result.err
