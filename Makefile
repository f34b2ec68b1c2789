# `make demo` and `make test` need only Python 3.10 to 3.13 and a package index.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint pins

demo: $(VENV)/installed
	$(BIN)/python tools/train.py -c configs/quickstart.yaml
	$(BIN)/python tools/eval.py -c configs/quickstart.yaml
	$(BIN)/python tools/export_model.py -c configs/quickstart.yaml
	$(BIN)/python tools/infer.py -c configs/quickstart.yaml --engine inference \
		"read the book forget the movie" "this is a great movie" "this is very bad"

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pins:
	$(PYTHON) requirements/pins.py

$(VENV)/installed: requirements.txt requirements/common.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements/dev.txt requirements/paddlenlp.txt
	$(BIN)/python -m pip install --quiet -r requirements/dev.txt
	touch $@
