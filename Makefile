PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# The tests fill every core, so each process keeps its matrix algebra to one thread.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --dist worksteal
# One more than there are cores, since tests of servers spend much of their time waiting.
PROCESSES = $(shell $(PYTHON) -c 'import os; print(os.cpu_count() + 1)')
# Without bytecode, every run would compile the project and its tests again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run check test lint bench

run: .venv/requirements.installed
	@exec $(BIN)/commonscore serve $(ARGS)

check: lint
	$(PYTEST) --numprocesses auto -m "not slow" tests/analysis tests/annotation tests/commonscore $(ARGS)

test: .venv/requirements-dev.installed
	$(PYTEST) --numprocesses $(PROCESSES) $(ARGS)

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

bench: .venv/requirements-dev.installed
	$(BIN)/python -m benchmarks $(ARGS)

.venv/pyvenv.cfg: .python-version
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Commonscore needs Python 3.14 or later: name one with PYTHON=/path/to/python")'
	$(PYTHON) -m venv --clear .venv

.venv/%.installed: %.txt pyproject.toml .venv/pyvenv.cfg
	@echo "Installing $< into .venv. The first time, this takes a minute or two."
	@$(PIP) --requirement $<
	@$(PIP) --no-deps --editable .
	@touch $@
