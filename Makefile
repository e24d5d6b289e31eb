PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
KERNELS := $(shell find mlrun -name '*_kernel.py' -o -name '*_kernel.pxd')

.PHONY: demo test lint docs bench clean

demo: $(VENV)/installed  ## Set up, and run the main job.
	$(BIN)/mlrun evaluate iris.arff --learner knn -k 3

test: $(VENV)/dev-installed  ## Set up, and run the tests.
	$(BIN)/pytest -n auto

lint: $(VENV)/dev-installed  ## Check style, types and import layers.
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/dev-installed  ## Write the reference page from the declarations.
	$(BIN)/python -m docs.reference

bench: $(VENV)/dev-installed  ## Time mlrun, Weka and scikit-learn side by side.
	$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf build dist $(VENV)
	find mlrun -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# A compiled kernel hides its source, so a changed one is installed again.
$(VENV)/installed: pyproject.toml setup.py $(KERNELS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/dev-installed: pyproject.toml setup.py $(KERNELS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/installed
