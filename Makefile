PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test bench pictures samples

run: .venv/run.ready
	@$(BIN)/svmviz $(ARGS)

test: .venv/test.ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 $(ARGS)

bench: .venv/bench.ready
	$(BIN)/python -m tests.benchmarks $(ARGS)

pictures: .venv/run.ready
	$(BIN)/python docs/make_pictures.py

samples: .venv/run.ready
	$(BIN)/python sample_data/generate.py

# A try that fails leaves no .venv, which would spoil the next.
.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.version_info < (3, 11) and sys.exit('svmviz needs Python 3.11 or later, ' \
	'and this is %d.%d. Name a newer one, as in: make run PYTHON=python3.12' % sys.version_info[:2])"
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/%.ready: pyproject.toml | .venv/pyvenv.cfg
	-@sh .ci/system-packages
	@$(BIN)/python -m pip install --quiet --editable ".$(if $(filter-out run,$*),[$*])"
	@touch $@
