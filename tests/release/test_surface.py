"""What a release made public stays as it is. The surface may only grow."""

import tomllib

import pytest

import oddsdb
from release.releases import COMMITS, HERE, copy_project
from release.surface import broken_promises, from_text, read_surface, to_text

# No documented call notices these.
ALLOWED = {
    # The defaults are None, which gives way to [house] just as they did.
    "function ruin: stake has lost 'default 1'",
    "command oddsdb ruin: --stake has lost 'default '1''",
    "function audit: rounding has lost 'default 'unknown''",
    "command oddsdb audit: --rounding has lost 'default 'unknown''",
    # Only oddsdb's own adapter for users' files had it.
    "function Game: read_file is gone",
}

RELEASED = """\
function ruin
    bet_id: position 1; by name; required
    stake: by name; default 1
relation bets
    bet_id: position 1; VARCHAR
    game: position 2; VARCHAR
featured bets
    coin/fair
"""


@pytest.fixture(scope="module")
def today(full):
    return read_surface(full)


def pinned(commit):
    return from_text((HERE / commit / "surface.txt").read_text("utf-8"))


@pytest.mark.parametrize("commit", COMMITS)
def test_the_released_surface_is_kept(today, commit):
    assert set(broken_promises(pinned(commit), today)) <= ALLOWED


def test_a_surface_can_be_pinned_as_text(today):
    assert from_text(to_text(today)) == today


@pytest.mark.slow
def test_a_file_with_every_released_setting_is_accepted(tmp_path):
    """The latest release's project has the keys of the earlier ones too."""
    commit = COMMITS[-1]
    sections = tomllib.loads((copy_project(commit, tmp_path) / "oddsdb.toml").read_text("utf-8"))
    sections.pop("project", None)
    given = {f"{section}.{key}" for section, keys in sections.items() for key in keys}
    assert given == set(pinned(commit)["settings"])

    oddsdb.build("coin")
    # Half the tosses win 19/20 of the stake, and half lose all of it.
    assert oddsdb.query("select max(house_edge) from bet_metrics").item() == 1 / 40


@pytest.mark.parametrize(
    ("before", "after", "complaint"),
    [
        ("function ruin", "function risk", "function ruin is gone"),
        ("stake:", "wager:", "function ruin: stake is gone"),
        ("default 1", "default 2", "function ruin: stake has lost 'default 1'"),
        ("position 1; by name", "by name", "function ruin: bet_id has lost 'position 1'"),
        ("default 1", "required", "function ruin: stake is newly required"),
        ("default 1", "default 1\n    goal: by name; required", "function ruin: goal is newly required"),
        ("2; VARCHAR", "2; INTEGER", "relation bets: game has lost 'VARCHAR'"),
        ("game: position 2", "family: position 2\n    game: position 3", "game has lost 'position 2'"),
        ("coin/fair", "coin/even", "featured bets: coin/fair is gone"),
    ],
)
def test_a_broken_promise_is_named(before, after, complaint):
    changed = from_text(RELEASED.replace(before, after))
    assert complaint in "\n".join(broken_promises(from_text(RELEASED), changed))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("required", "default None"),
        ("stake: by name", "stake: position 2; by name"),
        ("default 1", "default 1\n    goal: by name; default None"),
        ("featured bets", "    family: position 3; VARCHAR\nfeatured bets"),
        ("featured bets", "function hold\n    bet_id: position 1; required\nfeatured bets"),
    ],
)
def test_growth_breaks_no_promise(before, after):
    released, grown = from_text(RELEASED), from_text(RELEASED.replace(before, after))
    assert grown != released
    assert broken_promises(released, grown) == []
