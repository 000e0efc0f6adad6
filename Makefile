# Each target makes the virtual environment first, if it is missing or out of date.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The CuPy build that suits the NVIDIA driver, if there is one. CUDA 13 has no cards below sm_75.
DRIVER_CUDA := $(shell nvidia-smi 2>/dev/null | sed -nE 's/.*CUDA (UMD )?Version: *([0-9]+).*/\2/p')
OLD_CARDS := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -E '^([1-6]\.|7\.[0-4])')
GPU := $(if $(filter-out 9 10 11,$(DRIVER_CUDA)),[cuda$(if $(OLD_CARDS)$(filter 12,$(DRIVER_CUDA)),12,13)])
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# The tests start many processes, which are far quicker with cached bytecode.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto

.PHONY: demo test test-packaging test-interop lint generate docs cuda-check bench clean

demo: $(VENV)/.runtime
	$(BIN)/phi demo

test: $(VENV)/.dev
	$(PYTEST) --ignore tests/interop/frameworks -m "not packaging" $(ARGS)

test-packaging: $(VENV)/.dev
	$(PYTEST) --ignore tests/interop/frameworks -m packaging $(ARGS)

test-interop: $(VENV)/.interop
	$(PYTEST) tests/interop/frameworks $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy --strict -p phi
	$(BIN)/phi generate --check

generate: $(VENV)/.runtime
	$(BIN)/phi generate

docs: $(VENV)/.docs
	$(BIN)/phi docs -o site

cuda-check: $(VENV)/.nvrtc
	$(BIN)/python -m tools.compile_cuda

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf $(VENV) build dist site *.egg-info
	find . -name __pycache__ -prune -exec rm -rf {} +

$(VENV)/.runtime: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -e ".$(GPU)"
	@touch $@

$(VENV)/.%: $(VENV)/.runtime
	$(INSTALL) -e ".[$*]"
	@touch $@
