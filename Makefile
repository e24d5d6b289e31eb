PYTHON ?= python3
VENV ?= .venv
DIST ?= dist
BIN := $(VENV)/bin
KERNELS := $(shell find mlrun -name '*_kernel.py' -o -name '*_kernel.pxd')

# With it, each process that a test starts would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint docs wheel bench clean

demo: $(VENV)/installed  ## Set up, and run the main job.
	$(BIN)/mlrun evaluate iris.arff --learner knn -k 3

test: $(VENV)/dev-installed  ## Set up, and run the tests.
	$(BIN)/pytest -n auto

lint: $(VENV)/dev-installed  ## Check style, types on three systems, and import layers.
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	for system in linux win32 darwin; do $(BIN)/mypy --platform $$system --cache-dir .mypy_cache/$$system || exit; done
	$(BIN)/lint-imports

docs: $(VENV)/dev-installed  ## Write the reference page from the declarations.
	$(BIN)/python -m docs.reference

wheel: $(VENV)/dev-installed  ## On Linux, build an sdist, and from it a manylinux wheel.
	rm -rf build/wheel
	MLRUN_REQUIRE_KERNELS=1 $(BIN)/python -m build --outdir build/wheel
	PATH="$(abspath $(BIN)):$$PATH" auditwheel repair --wheel-dir "$(DIST)" build/wheel/*.whl
	mv build/wheel/*.tar.gz "$(DIST)"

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
