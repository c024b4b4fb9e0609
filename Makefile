PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Real runs for the tests that need them; those tests are skipped where the folder is absent.
CORPUS ?= ../shared
export CORPUS
# The tests start hundreds of processes, and without bytecode each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

LABELS := datasets/labels/corpus.jsonl
# The release that the tests are run with. They need no GPU, so a CPU build of it will do.
TORCH ?= 2.13.0
PEERS := $(VENV)/peers
PLAIN := $(VENV)/plain

.PHONY: dev demo test lint model scorecard guard-speed runner-speed suite-report agent-tuning lora-run \
	corrected-gap corpus-gap compare-size big-report performance plain-install

dev: $(VENV)/.dev-installed

demo: $(VENV)/.installed
	$(BIN)/claw-analyze demo

test: $(VENV)/.dev-installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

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

# An editable install slows the start of every process, and the hook is a process for each call.
plain-install:
	$(PYTHON) -m venv $(PLAIN)
	$(PLAIN)/bin/python -m pip install --quiet . psutil

guard-speed: plain-install
	$(PLAIN)/bin/python benchmarks/guard_speed.py --corpus $(CORPUS) --out reports/guard-speed.md

# About half an hour on two cores, which it needs to itself, and 20 GB in the folder for temporary files.
performance: plain-install $(PEERS)/.installed
	$(PLAIN)/bin/python benchmarks/performance.py --corpus $(CORPUS) --peers $(PEERS)/bin --out reports/performance.md

runner-speed: $(VENV)/.installed
	$(BIN)/python benchmarks/runner_speed.py --out reports/runner-speed.md

suite-report: $(VENV)/.dev-installed
	$(BIN)/python benchmarks/generated_suite.py --out reports/suite.md

agent-tuning: $(VENV)/.dev-installed
	OMP_NUM_THREADS=1 $(BIN)/python benchmarks/agent_tuning.py --out reports/agent-tuning.md

corrected-gap: $(VENV)/.installed
	$(BIN)/python benchmarks/corrected_gap.py --corpus $(CORPUS) --labels $(LABELS) --out reports/corrected-gap.md

corpus-gap: $(VENV)/.installed
	$(BIN)/python benchmarks/corpus_gap.py --corpus $(CORPUS) --labels $(LABELS) --out reports/corpus-gap.md

compare-size: $(VENV)/.installed
	$(BIN)/python benchmarks/compare_size.py --corpus $(CORPUS) --out reports/compare.md

big-report: $(VENV)/.dev-installed
	$(BIN)/python benchmarks/big_report.py --out reports/big-report.md

SMALL_RECIPE := max_tokens=512 max_windows=1 batch_size=8 learning_rate=5e-4 rank=16 alpha=32 max_normal=400 \
	activation_checkpointing=false save_every=4
TRAIN_SMALL := $(BIN)/claw-analyze train $(CORPUS)/corpus/runs --labels $(LABELS) --split open --kind lora \
	--base HuggingFaceTB/SmolLM2-135M-Instruct $(addprefix --set ,$(SMALL_RECIPE))

# About an hour and a half on one core. `make scorecard` then reads benchmarks/lora/.
lora-run: $(VENV)/.dev-installed
	$(TRAIN_SMALL) --set epochs=1 --out $(VENV)/lora/tuned --json > benchmarks/lora/training.json
	$(TRAIN_SMALL) --set epochs=0 --out $(VENV)/lora/untuned
	for name in tuned untuned; do \
		$(BIN)/python benchmarks/lora_verdicts.py --runs $(CORPUS)/corpus/runs --labels $(LABELS) \
			--adapter $(VENV)/lora/$$name --out benchmarks/lora/$$name.csv || exit; \
	done

$(PEERS)/.installed:
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet tracelint==0.14.0 agentdebugx==0.5.2
	touch $@

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# Most of these packages' modules are never imported, and compiling them all takes over a minute.
$(VENV)/.dev-installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-compile torch==$(TORCH) --editable '.[dev,lora]'
	touch $@ $(VENV)/.installed
