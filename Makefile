# Each target sets up what it needs in .venv. Only Rust, Python and make must be installed.
BIN := .venv/bin
PYTHON := $(BIN)/python
export VIRTUAL_ENV := $(CURDIR)/.venv
export PATH := $(VIRTUAL_ENV)/bin:$(PATH)

.PHONY: demo test lint edge cuda newest accuracy bench extension

demo: extension
	$(PYTHON) examples/black_scholes.py

test: extension .venv/test.installed
	cargo test-all --quiet
	$(PYTHON) -m pytest --quiet --numprocesses=auto --maxprocesses=4 --dist=worksteal --ignore=tests/cuda

lint: .venv/lint.installed .venv/test.installed
	cargo fmt --all --check
	cargo fmt --manifest-path examples/cortex-m/Cargo.toml --check
	cargo clippy --quiet --workspace --all-targets -- --deny warnings
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=python $(BIN)/lint-imports --no-cache

# The newest SciPy needs a newer Python than the oldest that is supported.
NEWEST := target/newest/bin/python
newest: extension
	test -x $(NEWEST) || micromamba create -y -q -p $(CURDIR)/target/newest -c conda-forge python=3.13
	$(BIN)/uv pip install --quiet --python $(NEWEST) --upgrade scipy mpmath pytest pytest-xdist
	PYTHONPATH=python $(NEWEST) -m pytest --quiet --numprocesses=2 --noconftest \
		tests/fusing/test_stats.py tests/fusing/test_whole_arrays.py

edge: $(BIN)/uv
	edge/check

OLDEST_NVRTC := target/nvrtc/nvidia/cuda_nvrtc/lib/libnvrtc.so.12
$(OLDEST_NVRTC): | $(BIN)/uv
	$(BIN)/uv pip install --quiet --target target/nvrtc "nvidia-cuda-nvrtc-cu12==12.1.*"

cuda: extension .venv/test.installed $(OLDEST_NVRTC)
	$(PYTHON) -m tools.cuda_report
	STEGUN_NVRTC=$(OLDEST_NVRTC) $(PYTHON) -m tools.cuda_report "erf float16" "isinf float32" accumulation
	$(PYTHON) -m pytest --quiet --numprocesses=auto --maxprocesses=4 tests/cuda
	$(PYTHON) -m stegun.cuda_check

accuracy: extension .venv/test.installed
	$(PYTHON) -m tools.accuracy

bench: extension .venv/bench.installed
	cargo build --release --package stegun-bench
	$(PYTHON) -m benchmarks

include crates/stegun-c/install/install.mk

extension: .venv/demo.installed
	$(BIN)/maturin develop --release --uv

.venv/%.installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --group $*
	touch $@

$(BIN)/uv:
	python3 -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv
