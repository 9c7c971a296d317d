from pathlib import Path
from textwrap import dedent

import pytest

from support.lean import lean

__all__ = ["lean"]

FOLDERS = '[project]\ngames = ["games"]\nmodels = ["models"]\nsheets = ["sheets"]\n'
SEVENS = """\
from fractions import Fraction
from oddsdb import Bet, Game, Outcome, Table, win_or_lose

def bets(settings):
    yield Bet("sevens/seven", "Any seven", win_or_lose(Fraction(1, 6), 5))

GAME = Game(name="sevens", summary="Two dice", bets=bets)
"""


@pytest.fixture
def write():
    def write_file(path, text):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(dedent(text), "utf-8")

    return write_file


@pytest.fixture
def sevens(empty_working_folder, write):
    """A project with one game in it. Gives that game's source."""
    for folder in ("models", "sheets"):
        Path(folder).mkdir()
    write("oddsdb.toml", FOLDERS)
    write("games/sevens.py", SEVENS)
    return SEVENS
