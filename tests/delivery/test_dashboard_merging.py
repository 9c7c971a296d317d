"""A new layout of ours, over one that the user has changed."""

import pytest

from oddsdb.delivery.dashboard.merging import updated, updated_layout


def layout(**rows):
    """Each keyword is a row of the one tab, and each letter a chart of a quarter's width."""
    children = {"ROOT_ID": ["tab"], "tab": list(rows)} | {row: list(charts) for row, charts in rows.items()}
    children |= {chart: [] for charts in rows.values() for chart in charts}
    return {
        name: {"type": "ROW" if name in rows else "other", "children": inner, "meta": {"width": 3}}
        for name, inner in children.items()
    }


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        # Each side adds a chart.
        ({"top": "nab", "low": "c"}, {"top": "ab", "low": "cX"}, {"top": "nab", "low": "cX"}),
        # They take one of ours off, and move another.
        ({"top": "ab", "low": "cn"}, {"low": "ca"}, {"low": "cna"}),
        # We drop the row that holds theirs.
        ({"top": "ab"}, {"top": "ab", "low": "cX"}, {"top": "ab", "low": "X"}),
        # Both move one chart, which must not be there twice.
        ({"top": "abc"}, {"top": "ab", "mine": "Xc"}, {"top": "abc", "mine": "X"}),
    ],
)
def test_both_sides_changes_are_in_the_layout(ours, theirs, expected):
    boxes = updated_layout(layout(top="ab", low="c"), layout(**ours), layout(**theirs))
    assert {row: "".join(boxes[row]["children"]) for row in boxes["tab"]["children"]} == expected
    assert boxes.keys() == layout(**expected).keys()
    assert all(
        boxes[chart]["parents"] == ["ROOT_ID", "tab", row] for row in expected for chart in expected[row]
    )


def test_a_row_that_both_sides_filled_is_wrapped():
    boxes = updated_layout(layout(top="ab", low="c"), layout(top="abn", low="c"), layout(top="abXY", low="c"))
    assert ["".join(boxes[row]["children"]) for row in boxes["tab"]["children"]] == ["abnX", "Y", "c"]


def test_without_a_record_of_the_last_import_ours_updates_and_theirs_stays():
    assert updated(None, {"ours": "new"}, {"ours": "old", "theirs": 1}) == {"ours": "new", "theirs": 1}
    assert updated_layout(None, layout(top="an"), layout(top="Xa"))["top"]["children"] == ["X", "a", "n"]


def test_their_metric_keeps_a_name_that_we_come_to_use():
    ours, theirs = {"edge": {"expression": "ours"}}, {"edge": {"expression": "theirs"}}
    assert updated({}, ours, theirs) == theirs
