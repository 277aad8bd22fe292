VENV ?= .venv
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := $(VENV)/Scripts
else
PYTHON ?= python3
BIN := $(VENV)/bin
endif
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Files go to the workers in path order, which starts the long ones early and ends with short ones.
PYTEST := $(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile --no-loadscope-reorder

.PHONY: run test test-all lint check-install bench browser

run: $(VENV)/.run
	$(BIN)/python manage.py serve $(ARGS)

test: $(VENV)/.dev browser
	$(PYTEST) -m "not slow" $(ARGS)

test-all: $(VENV)/.dev browser
	$(PYTEST) $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

check-install: $(VENV)/.dev
	$(BIN)/python .ci/check_install.py

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ARGS)

# The browser tests drive the system's Chromium.
browser:
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null || .ci/install chromium

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: requirements.txt | $(VENV)/pyvenv.cfg
	$(PIP) -r requirements.txt
	@touch $@

$(VENV)/.dev: requirements.txt requirements-dev.txt | $(VENV)/pyvenv.cfg
	$(PIP) -r requirements-dev.txt
	@touch $@

$(VENV)/.bench: requirements.txt benchmarks/requirements.txt | $(VENV)/pyvenv.cfg
	$(PIP) -r benchmarks/requirements.txt
	@touch $@
