# Each target sets up what it needs in .venv. Only Rust, Python and make must be installed.
BIN := .venv/bin
PYTHON := $(BIN)/python
export VIRTUAL_ENV := $(CURDIR)/.venv
export PATH := $(VIRTUAL_ENV)/bin:$(PATH)

.PHONY: demo test lint edge cuda oldest newest recipes docs accuracy bench fhe fhe-bench extension fhe-extension

demo: extension
	$(PYTHON) examples/censored_gamma.py

test: extension .venv/test.installed
	cargo test-all --quiet
	$(PYTHON) -m pytest --quiet --numprocesses=auto --maxprocesses=4 --dist=worksteal --ignore=tests/cuda

lint: .venv/lint.installed .venv/test.installed
	cargo fmt --all --check
	cargo fmt --manifest-path examples/cortex-m/Cargo.toml --check
	cargo fmt --manifest-path fhe/Cargo.toml --check
	cargo clippy --quiet --workspace --all-targets -- --deny warnings
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=python $(BIN)/lint-imports --no-cache

OLDEST := target/oldest/bin/python
oldest: extension
	test -x $(OLDEST) || micromamba create -y -q -p $(CURDIR)/target/oldest -c conda-forge python=3.11
	$(BIN)/uv pip install --quiet --python $(OLDEST) --group portable "numpy==2.2.0" "scipy==1.17.1"
	PYTHONPATH=$(CURDIR)/python $(OLDEST) -m pytest --quiet --numprocesses=2 --dist=worksteal @tests/portable.txt

# The newest SciPy needs a newer Python than the oldest that is supported.
NEWEST := target/newest/bin/python
newest: extension
	test -x $(NEWEST) || micromamba create -y -q -p $(CURDIR)/target/newest -c conda-forge python=3.13
	$(BIN)/uv pip install --quiet --python $(NEWEST) --upgrade scipy mpmath pytest pytest-xdist
	PYTHONPATH=python $(NEWEST) -m pytest --quiet --numprocesses=2 --noconftest \
		tests/fusing/test_stats.py tests/fusing/test_whole_arrays.py

recipes: .venv/test.installed
	$(PYTHON) -m tools.fit --check

docs: extension .venv/docs.installed
	$(PYTHON) -m tools.manual
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --nitpicky --jobs auto docs build/docs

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
	$(PYTHON) -m tools.manual.plots

bench: extension .venv/bench.installed
	cargo build --release --package stegun-bench
	$(PYTHON) -m benchmarks

FHE := --release --manifest-path fhe/Cargo.toml --target-dir target/fhe
fhe: fhe-extension
	cargo clippy --quiet $(FHE) --all-targets --features python -- --deny warnings
	$(PYTHON) -m pytest --quiet fhe/tests

fhe-bench: fhe-extension target/concrete
	cargo build $(FHE) --features python --example bare_lookup
	$(PYTHON) -m fhe.benchmark

fhe-extension: extension .venv/fhe.installed
	$(BIN)/maturin develop --uv $(FHE)

# concrete-python needs an old NumPy.
target/concrete: | $(BIN)/uv
	$(BIN)/uv venv --quiet --python 3.11 $@
	$(BIN)/uv pip install --quiet --python $@ concrete-python "setuptools<80"

include crates/stegun-c/install/install.mk

extension: .venv/demo.installed
	$(BIN)/maturin develop --release --uv

.venv/%.installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --group $*
	touch $@

$(BIN)/uv:
	python3 -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv
