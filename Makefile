# `make demo` and `make test` need only Python 3.10 to 3.13 and a package index.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: reviews words demo test lint docs pins

demo: $(VENV)/installed
	$(BIN)/python tools/train.py -c configs/quickstart.yaml
	$(BIN)/python tools/eval.py -c configs/quickstart.yaml
	$(BIN)/python tools/export_model.py -c configs/quickstart.yaml
	$(BIN)/python tools/infer.py -c configs/quickstart.yaml --engine inference \
		"read the book forget the movie" "this is a great movie" "this is very bad"

# Rebuilds the ready models reviews, sentiment-en and sentiment-zh from the public sets on PADDLE_SENTI_DATA.
reviews: $(VENV)/installed
	$(BIN)/python -m corpora --output output/documents --hold-out tests/cases/language.tsv
	$(BIN)/python -m corpora.reviews --documents output/documents --output output/reviews_data
	for name in reviews sentiment-en sentiment-zh; do \
		config=ready_$$(echo $$name | tr - _); \
		$(BIN)/paddle-senti train -c $$config --resume && \
		$(BIN)/paddle-senti export -c $$config --output paddle_senti/ready/$$name.zip --replace || exit 1; \
	done

# Rebuilds the topics' word vectors, from the documents that `make reviews` wrote.
words: $(VENV)/installed
	$(BIN)/python -m pip install --quiet -r requirements/corpora.txt
	$(BIN)/python -m corpora.word_table --documents output/documents --output paddle_senti/ready/words.npz

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/installed-docs
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict --quiet

pins:
	$(PYTHON) requirements/pins.py

$(VENV)/installed: requirements.txt requirements/common.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements/dev.txt requirements/paddlenlp.txt
	$(BIN)/python -m pip install --quiet -r requirements/dev.txt
	touch $@

$(VENV)/installed-docs: $(VENV)/installed requirements/docs.txt
	$(BIN)/python -m pip install --quiet -r requirements/docs.txt
	touch $@
