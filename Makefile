PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Real runs for the tests that need them; those tests are skipped where the folder is absent.
CORPUS ?= ../shared
export CORPUS

.PHONY: demo test lint

demo: $(VENV)/.installed
	$(BIN)/claw-analyze demo

test: $(VENV)/.dev-installed
	$(BIN)/pytest

lint: $(VENV)/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev-installed: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
