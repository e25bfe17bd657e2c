PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.PHONY: demo test lint bench generated tagger

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet torch==2.13.0 --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/storyc compile examples/night-ferry.txt --out build/demo
	$(BIN)/storyc explain build/demo/character_odo.py \
		--scene 'Tib: The pump has stopped!\nMara: Get below and fix it. Now.'

test: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/black --check --quiet .
	$(BIN)/mypy

# One part alone: make bench ONLY=tags
bench: $(READY)
	$(BIN)/python -m tests.benchmarks $(ONLY)

# The golden record, after a change to the learner or the emitter.
generated: $(READY)
	rm -f generated/character_* generated/combined/character_*
	$(BIN)/storyc compile examples/night-ferry.txt --out generated
	$(BIN)/storyc compile examples/night-ferry.txt --out generated/combined \
		--character Odo --profile examples/odo.md --states --arcs

# The shipped tagger, after a change to the lexicon's examples.
tagger: $(READY)
	$(BIN)/python -m storyc.models.tagger
