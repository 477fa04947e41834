# `make hint` and `make test` set up all that they need in .venv.
PYTHON ?= python3
POSITION ?= examples/midgame.json
BIN := .venv/bin
export PATH := $(PATH):$(CURDIR)/$(BIN)
COMPILED := $(shell find src -name '*.pyx' -o -name '*.pxd' -o -name '*.h' -o -name '*.cpp')

.PHONY: hint board test lint bench clean

hint: .venv/.built
	@$(BIN)/azul hint $(POSITION)

board: .venv/.web
	$(BIN)/azul serve

test: .venv/.test
	$(BIN)/python -m pytest $(TESTS)

lint: .venv/.lint .venv/.test .venv/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter %.pyx %.pxd,$(COMPILED))
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.test
	$(BIN)/azul bench
	$(BIN)/python -m pytest bench

clean:
	rm -rf .venv build src/*.egg-info
	find src -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.built: pyproject.toml setup.py $(COMPILED) | $(BIN)/python
	@echo "Compiling the engine, which takes a few minutes and prints nothing."
	$(BIN)/pip install --quiet --editable .
	@touch $@

# The libraries of the extra of that name, with no second build.
.venv/.test .venv/.lint .venv/.web .venv/.train: .venv/.%: .venv/.built
	$(BIN)/pip install --quiet 'azul-engine[$*]'
	@touch $@
