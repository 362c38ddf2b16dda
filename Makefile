PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench simulate messages

run: .venv/installed
	$(BIN)/modelready

test: .venv/installed-dev
	$(BIN)/pytest -q

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: .venv/installed
	$(BIN)/python -m assets.update_locales $(NEW)

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.run $(ONLY)

simulate: .venv/installed
	$(BIN)/python -m benchmarks.simulate_claims
	$(BIN)/python -m benchmarks.simulate_changes 600
	$(BIN)/python benchmarks/simulate_verdicts.py

.venv/installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev,postgres,duckdb,polars,spark]"
	touch $@
