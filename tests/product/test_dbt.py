"""Real dbt builds the models over our raw tables, and gets the rows that our own runner got."""

import os
import shutil
import subprocess

import duckdb
import pytest

from oddsdb.warehouse.models.project import load_project
from support.tools import ROOT, side_environment

pytestmark = pytest.mark.slow


def digest(connection, relation):
    """Names, types, the count and a sum of row hashes: one pass, whatever the order of rows."""
    columns = connection.sql(f"select column_name, column_type from (describe {relation})").fetchall()
    return columns, connection.sql(f"select count(*), sum(hash(r)) from {relation} as r").fetchall()


def test_dbt_builds_the_same_rows(full, connection, tmp_path):
    copy = shutil.copy(full, tmp_path / "odds.duckdb")
    project = ROOT / "dbt_like_models"
    folders = ["--project-dir", project, "--profiles-dir", project]
    folders += ["--target-path", tmp_path / "target", "--log-path", tmp_path / "logs"]
    finished = subprocess.run(
        [side_environment("dbt") / "dbt", "build", "--no-use-colors", "--no-write-json", *folders],
        env=os.environ | {"ODDSDB_DB": str(copy), "ODDSDB_DBT_SCHEMA": "dbt", "DO_NOT_TRACK": "1"},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "dbt=1.11." in finished.stdout

    models = [model for model in load_project().models.values() if not model.on_request]
    published = [model.name for model in models if model.schema == "main"]
    assert {"bet_metrics", "limbo_targets", "risk_of_ruin"} <= set(published)
    with duckdb.connect(copy, read_only=True) as built:
        made = built.sql("select table_name from information_schema.tables where table_schema = 'dbt'")
        assert {name for (name,) in made.fetchall()} == {model.name for model in models}
        for name in published:
            assert digest(built, f"dbt.{name}") == digest(connection, f"main.{name}"), name
