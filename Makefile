# Every target sets up what it needs in .venv. PYTHON must be 3.11 or later.
# On Windows, run make from a POSIX shell such as Git Bash.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

.PHONY: help search test coverage test-windows test-live test-external test-installed conformance
.PHONY: lint format tox bench soak train clean

help:  ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1: /p' Makefile

.venv/pyvenv.cfg:
	@$(PYTHON) -m venv .venv

.venv/with-product: setup.cfg | .venv/pyvenv.cfg
	@$(BIN)/python -m pip install --quiet --editable . >&2
	@touch $@

.venv/with-tools: setup.cfg | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable '.[test,dev,train]'
	@touch $@ .venv/with-product

# The query reaches the shell as a variable, unexpanded, so that quotes and dollars in it stay text.
unexport Q
search: export QUERY := $(value Q)
search: .venv/with-product  ## Search the web: make search Q="python asyncio"
	@$(BIN)/internet-search search -- "$$QUERY"

test: .venv/with-tools  ## Run the tests, which use loopback only
	$(BIN)/pytest -n auto

coverage: .venv/with-tools  ## Run them, and fail if they cover too little; slow before Python 3.14
	$(BIN)/pytest -n auto --cov

test-windows: .venv/with-tools  ## Run some on Windows' Python, or all with ARGS=tests; needs Wine and micromamba
	$(BIN)/python -m tools.windows $(ARGS)

test-live: .venv/with-tools  ## Ask the real engines; needs the internet
	$(BIN)/pytest -m live

test-external: .venv/with-tools  ## Run the tests that need a browser, the model or other programs; see .ci/run
	$(BIN)/internet-search download-model
	$(BIN)/pytest -m external

test-installed: .venv/with-tools  ## Install from a wheel and from git, and drive that with other clients; needs Node
	$(BIN)/pytest -m installed -k "not conformance"

conformance: .venv/with-tools  ## Run the official MCP conformance scenarios; needs Node 22, or micromamba to fetch it
	$(BIN)/pytest -m installed -k conformance

lint: .venv/with-tools  ## Check style, types and imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

format: .venv/with-tools  ## Format the code
	$(BIN)/ruff format .

tox: .venv/with-tools  ## Run the tests on Python 3.11 to 3.14, or on one: make tox ARGS="-e py312"
	$(BIN)/tox $(ARGS)

bench: .venv/with-tools  ## Measure everything but the soak, or some of it: make bench ONLY=speed
	$(BIN)/python -m tools.bench $(ONLY)

soak: .venv/with-tools  ## Put the HTTP server under load while upstreams misbehave: make soak CALLS=2000 CLIENTS=32
	$(BIN)/python -m tools.bench.soak $(or $(CALLS),20000) $(CLIENTS)

train: .venv/with-tools  ## Retrain the main-content model
	$(BIN)/python -m tools.reading.train

clean:  ## Remove everything that the other targets made
	rm -rf .venv .tox .scratch build dist *.egg-info .coverage .*_cache .hypothesis
