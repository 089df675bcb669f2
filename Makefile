# Each target installs what it needs.
BASE ?= main
DATA ?= data
FUZZ_SECONDS ?= 600
ULMUS := build/release/ulmus
VENV := .venv
PIP := $(VENV)/bin/pip --quiet --disable-pip-version-check
UV := $(VENV)/bin/uv --quiet --system-certs
# Tests run side by side, so a thread that spun while it waited would take another test's core.
NO_SPINNING := OMP_WAIT_POLICY=passive OPENBLAS_THREAD_TIMEOUT=4
CTEST := $(NO_SPINNING) ctest --parallel $(shell getconf _NPROCESSORS_ONLN)
PYTEST := $(NO_SPINNING) $(VENV)/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# The caches are keyed by content, and shared by all checkouts.
export ULMUS_DEV_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/ulmus-dev
export CCACHE_DIR := $(ULMUS_DEV_CACHE)/ccache
export MYPY_CACHE_DIR := $(ULMUS_DEV_CACHE)/mypy
export UV_CACHE_DIR := $(ULMUS_DEV_CACHE)/uv
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1
# ccache needs these for precompiled headers.
export CCACHE_SLOPPINESS := pch_defines,time_macros,include_file_mtime,include_file_ctime

# uv compiles no bytecode, so the first import has to keep it for the others.
unexport PYTHONDONTWRITEBYTECODE

# The Python package and the release preset compile the same library, and so share its objects.
ifdef ULMUS_CONDA
CXX := c++
endif
export CXX
export CMAKE_CXX_COMPILER_LAUNCHER := ccache
# conda-forge has ever newer compilers, whose new warnings are not to stop a build.
export CMAKE_ARGS := -DCMAKE_COMPILE_WARNING_AS_ERROR=$(if $(ULMUS_CONDA),OFF,ON)

PACKAGE_SOURCES := CMakeLists.txt pyproject.toml \
  $(shell find cli/ cmake/ include/ python/ src/ -name __pycache__ -prune -o -print)

.PHONY: build venv demo page python wheels wheel test-wheels check test test-libcxx lint \
  sanitize-build sanitize fuzz format bench papers accuracy clean

build: build/release/build.ninja
	cmake --build --preset release --target ulmus_command

build/%/build.ninja: CMakePresets.json scripts/install-deps.sh
	scripts/install-deps.sh
	cmake --preset $* $(CMAKE_ARGS)

venv: $(VENV)/requirements

$(VENV)/requirements: requirements-dev.txt pyproject.toml
	scripts/install-deps.sh python
	python3 -m venv $(VENV)
	$(PIP) install 'uv>=0.11'
	$(UV) pip install --python $(VENV) --requirement $< --requirement pyproject.toml --extra all
	touch $@

demo: build
	@examples/demo.sh $(ULMUS) build/demo

python: $(VENV)/package

$(VENV)/package: $(PACKAGE_SOURCES) build/release/build.ninja $(VENV)/requirements
	$(PIP) install --no-build-isolation --config-settings=build-dir=build/python '.[all]'
	cp build/python/python/_core.pyi python/ulmus/
	touch $@

# The labelling page on the demo's digits, without their labels.
page: python
	mkdir -p build/demo
	sed '2,$$s/[^,]*$$//' examples/digits.csv >build/demo/digits.csv
	$(VENV)/bin/ulmus serve build/demo/digits.csv

# Self-contained wheels and native commands in dist/, for SYSTEMS or else for all.
wheels: python
	$(VENV)/bin/python scripts/build_wheels.py $(SYSTEMS)

wheel: SYSTEMS = linux-x86_64
wheel: wheels

# Tests what is in dist/, under Wine and emulation.
test-wheels: $(VENV)/requirements
	scripts/install-deps.sh emulators
	$(VENV)/bin/python scripts/try_wheels.py $(SYSTEMS)

# For the change in hand: what differs from BASE, committed or not.
check: CHANGED = $(wildcard $(shell git diff --name-only --merge-base $(BASE)) \
  $(shell git ls-files --others --exclude-standard))
check: python
	@git rev-parse --verify $(BASE) >/dev/null
	scripts/install-deps.sh test
	$(if $(CHANGED),scripts/lint.sh $(CHANGED))
	cmake --build --preset release
	$(if $(filter %.cpp %.hpp,$(CHANGED)),$(CTEST) --preset release)
	$(PYTEST) $$($(VENV)/bin/python scripts/nearest_tests.py $(CHANGED))

test: python
	scripts/install-deps.sh test
	cmake --build --preset release
	$(CTEST) --preset release
	$(PYTEST)

sanitize-build: build/sanitize/build.ninja
	cmake --build --preset sanitize --target ulmus_tests ulmus_command

sanitize: sanitize-build $(VENV)/requirements
	$(CTEST) --preset sanitize --tests-regex library
	$(PYTEST) tests/cli --preset sanitize

test-libcxx: $(VENV)/requirements
	scripts/install-deps.sh build libcxx
	cmake --preset libcxx
	cmake --build build/libcxx
	$(CTEST) --test-dir build/libcxx --output-on-failure
	$(PYTEST) tests/cli --preset libcxx

fuzz:
	scripts/install-deps.sh build fuzz
	cmake --preset fuzz
	cmake --build build/fuzz --target ulmus_fuzzer
	scripts/fuzz.sh $(FUZZ_SECONDS)

lint: python
	scripts/lint.sh
	scripts/check_systems.sh
	cmake --build --preset release --target ulmus_benchmarks

format: $(VENV)/requirements
	git ls-files '*.cpp' '*.hpp' | xargs clang-format -i
	$(VENV)/bin/ruff format

$(VENV)/peers: requirements-bench.txt $(VENV)/requirements
	scripts/install-deps.sh bench
	$(PIP) install --requirement $<
	touch $@

bench: python wheel $(VENV)/peers
	cmake --build --preset release --target ulmus_command ulmus_benchmarks
	$(VENV)/bin/python -m benchmarks.speed $(DATA)

papers: build $(VENV)/requirements
	$(VENV)/bin/python -m benchmarks.papers $(DATA)

accuracy: python $(VENV)/peers
	$(VENV)/bin/python -m benchmarks.accuracy $(DATA)

clean:
	rm -rf build $(VENV)
