PYTHON ?= python3
PORT ?= 8088
BIN := .venv/bin
PIP := -m pip install --quiet --disable-pip-version-check
LOCK := $(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate
# A file's tests share what is slow to set up, so they stay in one process.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# Makes the environment $(1) afresh. A failure leaves its bin/python behind, so that file proves nothing.
VENV = $(PYTHON) -m venv --clear $(1) || { \
	echo "Cannot make $(1). On Debian or Ubuntu, install python3-venv. Then run make again." >&2; exit 1; }

.PHONY: all dashboard test test-slow test-all lint bench docs lock clean

all: .venv/runtime.stamp
	$(BIN)/oddsdb build
	$(BIN)/oddsdb export --tidy --exclude poker_combo_matchups --out data/sheets
	$(BIN)/oddsdb report --out data/odds-book.html

dashboard: .venv-superset/stamp .venv/runtime.stamp
	$(BIN)/oddsdb build
	$(BIN)/oddsdb dashboard --out data/odds-dashboard.zip
	.venv-superset/bin/python -P pipeline/oddsdb/delivery/dashboard/local_superset.py \
		data/odds-dashboard.zip --home data/superset --port $(PORT)

test: .venv/dev.stamp
	$(PYTEST) -m "not slow"

test-slow: .venv/dev.stamp .venv-dbt/stamp .venv-old-client/stamp .venv-superset/stamp
	$(PYTEST) -m slow

test-all: test test-slow

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/sqlfluff lint sql dbt_like_models/models data/examples/project

bench: .venv/dev.stamp
	$(BIN)/python $(PIP) -r requirements/bench.txt
	$(BIN)/python -m benchmarks $(ONLY)

docs: all
	$(BIN)/python -m oddsdb.delivery.dictionary_page > docs/data-dictionary.md

lock: .venv/dev.stamp
	$(LOCK) pyproject.toml --extra dev -o requirements/dev.txt
	$(LOCK) pyproject.toml -c requirements/dev.txt -o requirements/runtime.txt
	$(LOCK) --group bench -c requirements/dev.txt -o requirements/bench.txt
	$(LOCK) --group dbt -o requirements/dbt.txt
	$(LOCK) --group old-client -o requirements/old-client.txt
	$(LOCK) --group superset -o requirements/superset.txt

clean:
	rm -rf .venv .venv-* .pytest_cache data/sheets

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "oddsdb needs Python 3.11 or later: try make PYTHON=python3.12")'
	@$(call VENV,.venv)

.venv/%.stamp: requirements/%.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python $(PIP) -r $<
	$(BIN)/python $(PIP) --no-deps -e .
	touch $@

# Under a later Python, pip would try to compile Superset's NumPy.
.venv-superset/stamp: PYTHON_CHECK = $(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 13) \
	and "Superset needs Python 3.12 or earlier, and oddsdb 3.11 or later: try make dashboard PYTHON=python3.12")'

# Tools that the tests run against and that cannot share our environment. Only one with a stamp is whole.
.venv-%/stamp: requirements/%.txt
	@test -f $@ || { $(or $(PYTHON_CHECK),true) && { $(call VENV,.venv-$*); }; }
	.venv-$*/bin/python $(PIP) -r $<
	touch $@
