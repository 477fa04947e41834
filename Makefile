# `make hint` and `make test` set up all that they need in .venv.
PYTHON ?= python3
POSITION ?= examples/midgame.json
# `all` builds every vector path, as a wheel does.
AZUL_BUILD_PATHS ?= native
BIN := .venv/bin
export PATH := $(PATH):$(CURDIR)/$(BIN)
export PIP_DISABLE_PIP_VERSION_CHECK := 1
COMPILED := $(shell find src -name '*.pyx' -o -name '*.pxd' -o -name '*.h' -o -name '*.cpp')
# Without npm, the tests and the lint of the board's JavaScript are left out.
JS_TOOLS := $(if $(shell command -v npm),node_modules/.package-lock.json)

# Only the page needs this, to fetch its compiler from conda-forge.
CONDA ?= $(firstword $(foreach each,micromamba mamba conda,$(shell command -v $(each))))
PAGE_TOOLS := build/page/tools

.PHONY: hint board site test test-site lint bench wheels clean

hint: .venv/.built
	@$(BIN)/azul hint $(POSITION)

board: .venv/.web
	$(BIN)/azul serve

# Bytecode without the columns of its source is smaller.
site: $(PAGE_TOOLS)/.made
	PATH="$(CURDIR)/$(PAGE_TOOLS)/bin:$$PATH" python -X no_debug_ranges page/build.py

test: .venv/.test $(JS_TOOLS)
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(TESTS)

test-site: site .venv/.test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 $(or $(TESTS),tests/web) --page

lint: .venv/.lint .venv/.test .venv/.train .venv/.rl $(JS_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter %.pyx %.pxd,$(COMPILED))
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(if $(JS_TOOLS),npm run --silent lint)

bench: .venv/.test
	$(BIN)/azul bench
	$(BIN)/python -m pytest bench

wheels: build/wheels/tools/.made
	PATH="$(CURDIR)/$(<D)/bin:$$PATH" python wheels/build.py

build/wheels/tools/.made: wheels/tools.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	@touch $@

clean:
	rm -rf .venv node_modules build dist/site src/*.egg-info
	find src -name '*.so' -delete

node_modules/.package-lock.json: package-lock.json
	npm ci --silent

$(PAGE_TOOLS)/.made: page/tools.txt
	$(if $(CONDA),,$(error The page needs micromamba, mamba or conda on the path, to fetch its compiler))
	rm -rf $(PAGE_TOOLS)
	$(CONDA) create --quiet --yes --prefix "$(CURDIR)/$(PAGE_TOOLS)" --override-channels --channel conda-forge --file $<
	@touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

# pip shows all of a build's output or none of it. This shows the lines that count the modules, and all on a failure.
.venv/.built: pyproject.toml setup.py $(COMPILED) | $(BIN)/python
	@echo "Compiling the engine, which takes a minute or two." >&2
	@rm -f $@
	@{ PYTHONUNBUFFERED=1 AZUL_BUILD_PATHS=$(AZUL_BUILD_PATHS) $(BIN)/pip install --verbose --no-compile --editable . 2>&1 && \
		touch $@; } | tee .venv/build.log | \
		grep --line-buffered '^ *\[ *[0-9]*/[0-9]*\] ' >&2; test -f $@ || { cat .venv/build.log >&2; exit 1; }

# The libraries of the extra of that name, with no second build. They are listed one by one: given this project's name,
# pip would look it up in the index whenever the installed copy did not suit, and might find a stranger's package.
REQUIREMENTS := import sys, tomllib; project = tomllib.load(sys.stdin.buffer)["project"]; \
	print(*project["dependencies"], *project["optional-dependencies"][sys.argv[1]], sep="\n")
.venv/.test .venv/.lint .venv/.web .venv/.train .venv/.rl: .venv/.%: .venv/.built
	@$(BIN)/python -c '$(REQUIREMENTS)' $* < pyproject.toml > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	@touch $@
