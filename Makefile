# Each target makes the virtual environment first, if it is missing or out of date.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The CuPy build that suits the NVIDIA driver, if there is one: "[cuda12]" or "[cuda13]".
GPU := $(shell nvidia-smi 2>/dev/null | sed -nE 's/.*CUDA Version: (1[23])\..*/[cuda\1]/p')
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-interop lint generate docs cuda-check bench clean

demo: $(VENV)/.runtime
	$(BIN)/phi demo

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --ignore tests/interop $(ARGS)

test-interop: $(VENV)/.interop
	$(BIN)/pytest -n auto tests/interop $(ARGS)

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
	$(BIN)/python tools/compile_cuda.py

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
