PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench soak match screenshots

demo: .venv/core
	$(BIN)/shoalwatch demo

test: .venv/test
	$(BIN)/pytest -n 2 --dist worksteal

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench
	$(BIN)/python -m benchmarks

screenshots: .venv/test
	$(BIN)/python -m docs.take_screenshots

soak match: .venv/core
	$(BIN)/python -m benchmarks.$@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/test .venv/bench: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$(@F)]'
	touch $@
