# Each target makes its own environment in .venv. `make test PYTHON=python3.13` picks the Python.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint benchmark clean

demo: .venv/installed
	$(BIN)/grade submit exercises/samples/hw3

test: .venv/installed-test
	$(BIN)/python -m pytest -n auto

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-web
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/submissions.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/rush.py

clean:
	rm -rf .venv build *.egg-info

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
