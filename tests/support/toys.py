"""Games that exist for one test, added the way a real one is: as a module in `oddsdb.games`."""

import importlib
import pickle
import random
import sys
import tempfile
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

from hypothesis import strategies as st

import oddsdb.games
from oddsdb.core.bets import Bet, Outcome


@contextmanager
def game_module(name, source):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"{name}.py").write_text(source, "utf-8")
        oddsdb.games.__path__.append(folder)
        importlib.invalidate_caches()
        try:
            yield
        finally:
            oddsdb.games.__path__.remove(folder)
            sys.modules.pop(f"oddsdb.games.{name}", None)


def toy_game(bets):
    """A game named `toy` with these bets."""
    source = f"""
import pickle
from oddsdb import Game
GAME = Game(name="toy", summary="A toy", bets=lambda settings: pickle.loads({pickle.dumps(list(bets))!r}))
"""
    return game_module("toy", source)


def toy_bet(name, chances, **fields):
    """A bet from {net_units: probability}."""
    outcomes = tuple(Outcome(f"net {net}", Fraction(p), Fraction(net)) for net, p in chances.items())
    return Bet(f"toy/{name}", str(name), outcomes, **fields)


TILTS = [None, Fraction(1), Fraction(97, 100), Fraction(21, 20)]


def _tilted(weights, tilt):
    """The chances of these weights. With a tilt, the wins are scaled to that share of the losses."""
    gains = sum(net * weight for net, weight in weights.items() if net > 0)
    losses = -sum(net * weight for net, weight in weights.items() if net < 0)
    if gains and losses and tilt:
        weights = {net: w * (tilt * losses / gains if net > 0 else 1) for net, w in weights.items()}
    return {net: Fraction(weight) / sum(weights.values()) for net, weight in weights.items()}


@st.composite
def distributions(draw, denominators=(1, 1, 2, 3, 4)):
    """{net_units: probability}, with pushes, several losses, and any edge or none."""
    grain = draw(st.sampled_from(denominators))
    nets = draw(st.lists(st.integers(-2 * grain, 5 * grain), min_size=1, max_size=5, unique=True))
    weights = {Fraction(net, grain): draw(st.integers(1, 12)) for net in nets}
    return _tilted(weights, draw(st.sampled_from(TILTS)))


def seeded_distributions(count):
    """Like `distributions`, for tests that put them all in one database."""
    draw, found = random.Random(count), []
    for grain in draw.choices((1, 1, 2, 3, 4), k=count):
        nets = draw.sample(range(-2 * grain, 5 * grain + 1), draw.randint(1, 5))
        found.append(_tilted({Fraction(net, grain): draw.randint(1, 12) for net in nets}, draw.choice(TILTS)))
    return found


def toy_database(tmp_path_factory, bets, settings="", stages="toy"):
    """For a fixture that a module's tests share."""
    folder = tmp_path_factory.mktemp("toy")
    (folder / "oddsdb.toml").write_text(settings, "utf-8")
    with toy_game(bets):
        return oddsdb.build(stages, db=folder / "odds.duckdb", config=folder / "oddsdb.toml").path
