"""A build spends over a second on our SQL, however few its bets. A test of anything else can leave most of it out."""

import shutil

import pytest
import yaml

from oddsdb.runtime.paths import ASSETS

MODELS = ("bets", "bet_games", "bet_outcomes", "bet_moments", "bet_metrics")
FILES = (
    *(f"dbt_like_models/models/bets/{model}.sql" for model in MODELS),
    "dbt_like_models/models/bets/glossary.yml",
    "sql/macros/labels.sql",
    "sql/macros/precision.sql",
)
ABOUT = "dbt_like_models/models/about"
DESCRIPTIONS = "dbt_like_models/models/bets/bets.yml"


@pytest.fixture
def lean(request, tmp_path_factory, monkeypatch):
    """Like `project`, but with only `bet_metrics`, what stands behind it, and the tables about the database."""
    # Other tests share these databases, so they must be built before the SQL is gone.
    for shared in {"tiny", "small"}.intersection(request.fixturenames):
        request.getfixturevalue(shared)
    folder = tmp_path_factory.mktemp("lean")
    shutil.copytree(ASSETS / ABOUT, folder / ABOUT)
    for file in FILES:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ASSETS / file, folder / file)
    described = yaml.load((ASSETS / DESCRIPTIONS).read_text("utf-8"), yaml.CSafeLoader)
    described["models"] = [model for model in described["models"] if model["name"] in MODELS]
    (folder / DESCRIPTIONS).write_text(yaml.dump(described, Dumper=yaml.CSafeDumper), "utf-8")
    monkeypatch.setattr("oddsdb.warehouse.models.sql_files.ASSETS", folder)
    return folder
