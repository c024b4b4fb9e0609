PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Real runs for the tests that need them; those tests are skipped where the folder is absent.
CORPUS ?= ../shared
export CORPUS

LABELS := datasets/labels/corpus.jsonl
PEERS := $(VENV)/peers

.PHONY: demo test lint model scorecard guard-speed

demo: $(VENV)/.installed
	$(BIN)/claw-analyze demo

test: $(VENV)/.dev-installed
	$(BIN)/pytest

lint: $(VENV)/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

model: $(VENV)/.installed
	$(BIN)/claw-analyze train $(CORPUS)/corpus/runs --labels $(LABELS) --base none \
		--note "The labels are model-labelled, and the checks were written after reading most of them, so the figures below are optimistic. The project's reports/scorecard.md has held-out ones." \
		--out detectors/claw_detectors/evidence/default

scorecard: $(VENV)/.installed $(PEERS)/.installed
	$(BIN)/python benchmarks/scorecard.py --corpus $(CORPUS) --labels $(LABELS) --peers $(PEERS)/bin \
		--out reports/scorecard.md

guard-speed: $(VENV)/.installed
	$(BIN)/python benchmarks/guard_speed.py --corpus $(CORPUS) --out reports/guard-speed.md

$(PEERS)/.installed:
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet tracelint==0.14.0 agentdebugx==0.5.2
	touch $@

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev-installed: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
