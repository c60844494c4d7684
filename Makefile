PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: demo test validate

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[test]'
	touch $@

demo: $(READY)
	$(BIN)/tps demo --out demo

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n 2 tests --doctest-modules tps_galaxy

validate: $(READY)
	$(BIN)/pytest -rP validation
