PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: demo test lint lowest bench example docs

demo: $(READY)
	@$(BIN)/tool demo --format text

test: $(READY)-dev
	$(BIN)/pytest -q -n auto

lint: $(READY)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict tool
	$(BIN)/lint-imports
	$(BIN)/tool validate --all

lowest:
	PYTHON="$(PYTHON)" scripts/lowest.sh

bench: $(READY)-dev
	$(BIN)/pip install --quiet --editable '.[bench]'
	PYTHONPATH=tests $(BIN)/python -m benchmarks.run
	$(BIN)/python -m benchmarks.growth
	$(BIN)/python -m benchmarks.gains
	$(BIN)/python -m benchmarks.plan
	PYTHONPATH=tests $(BIN)/python -m benchmarks.fetch

example: $(READY)
	$(BIN)/python -m scripts.example_book

docs: $(READY)
	$(BIN)/python -m scripts.reference

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(READY)-dev: $(READY)
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@
