PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml setup.py $(wildcard ext/*.pyx ext/*.pxd)

.PHONY: build demo test lint docs clean

build: .venv/built

demo: build
	$(BIN)/mvsc demo

test: .venv/tools
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/tools
	rm -rf docs/_build docs/generated
	$(BIN)/sphinx-build -W -j auto docs docs/_build/html

clean:
	rm -rf .venv build dist docs/_build docs/generated *.egg-info mvsc_toolbox/_ext/*.so

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/built: $(SOURCES) | $(BIN)/pip
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/tools: $(SOURCES) | $(BIN)/pip
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@ .venv/built
