PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed
RECORDED := examples/night-ferry.txt --model recorded --replies generated/replies.jsonl

.PHONY: install demo test lint bench generated tagger

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile torch==2.13.0 --editable '.[dev]'
	@# Unlike pip, on every core and without the libraries' tests. A few files are for
	@# a newer Python, and do not compile.
	$(BIN)/python -m compileall -qq -j 0 -x '/tests/' $(VENV)/lib compiler runtime || true
	touch $@

install: $(READY)

demo: $(READY)
	@echo "Replaying the recorded replies of a large language model. Nothing is sent."
	$(BIN)/storyc compile $(RECORDED) --out build/demo
	$(BIN)/storyc explain build/demo/character_odo.py \
		--scene 'Tib: Why is the engine called Beatrice?'

test: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/black --check --quiet .
	$(BIN)/mypy

# One part alone: make bench ONLY=tags
bench: $(READY)
	$(BIN)/python -m tests.benchmarks $(ONLY)

# The golden record, after a change to the learner or the emitter. If that changes a
# request, this exits 3: answer build/batch/requests.jsonl, and run it again.
generated: $(READY)
	rm -f generated/character_* generated/*/character_*
	$(BIN)/storyc compile $(RECORDED) --out generated --batch build/batch
	$(BIN)/storyc compile examples/night-ferry.txt --out generated/keyless
	$(BIN)/storyc compile examples/night-ferry.txt --out generated/combined \
		--character Odo --profile examples/odo.md --states --arcs
	cd examples/web && $(abspath $(BIN))/storyc export character_hesper.py \
		--format json --out hesper.json

# The shipped tagger, after a change to the lexicon's examples.
tagger: $(READY)
	$(BIN)/python -m storyc.nlp.tagger
