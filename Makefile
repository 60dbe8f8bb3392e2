PYTHON ?= python3
PORT ?= 8000
SIZE ?= medium large
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test bench soak wheels lint format lock

demo: $(INSTALLED)
	$(BIN)/python manage.py demo --port $(PORT)

test: $(INSTALLED)
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.speed --size $(SIZE) $(ARGS)

soak: $(INSTALLED)
	$(BIN)/python -m benchmarks.soak $(ARGS)

wheels: $(INSTALLED)
	$(BIN)/python .ci/check-wheels

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	export KINDRED_HOME=$$(mktemp -d) DATABASE_URL= && trap 'rm -r $$KINDRED_HOME' EXIT && \
		$(BIN)/mypy && $(BIN)/lint-imports && $(BIN)/python manage.py makemigrations --check --dry-run

format: $(INSTALLED)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

lock: $(INSTALLED)
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate -q -o requirements.txt

$(INSTALLED): requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Kindred needs Python 3.11 to 3.14: make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@
