PYTHON ?= python3
BIN := .venv/bin

.PHONY: build demo test lint clean

build: .venv/built

demo: build
	$(BIN)/mvsc demo

test: .venv/tools
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf .venv build dist *.egg-info mvsc_toolbox/_ext/*.so

.venv/built: pyproject.toml setup.py $(wildcard ext/*.pyx)
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/tools: .venv/built
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@
