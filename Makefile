# Each target installs what it needs.
DATA ?= data
FUZZ_SECONDS ?= 600
ULMUS := build/release/ulmus
VENV := .venv
PIP := $(VENV)/bin/pip --quiet --disable-pip-version-check

# The Python package and the release preset compile the same library, and so share its objects.
export CXX
export CMAKE_CXX_COMPILER_LAUNCHER := ccache
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_DIR := $(CURDIR)/build/ccache
export CMAKE_ARGS := -DCMAKE_COMPILE_WARNING_AS_ERROR=ON

.PHONY: build demo page python wheel test lint sanitize fuzz format bench papers accuracy clean

build: build/release/build.ninja
	cmake --build --preset release --target ulmus_command

build/%/build.ninja: CMakePresets.json scripts/install-deps.sh
	scripts/install-deps.sh
	cmake --preset $*

$(VENV)/requirements: requirements-dev.txt
	scripts/install-deps.sh python
	python3 -m venv $(VENV)
	$(PIP) install --requirement $<
	touch $@

demo: build
	@examples/demo.sh $(ULMUS) build/demo

python: build/release/build.ninja $(VENV)/requirements
	$(PIP) install --no-build-isolation --config-settings=build-dir=build/python '.[all]'
	cp build/python/python/_core.pyi python/ulmus/

# The labelling page on the demo's digits, without their labels.
page: python
	mkdir -p build/demo
	sed '2,$$s/[^,]*$$//' examples/digits.csv >build/demo/digits.csv
	$(VENV)/bin/ulmus serve build/demo/digits.csv

# A wheel in dist/ that needs none of the build's libraries.
wheel: build/release/build.ninja $(VENV)/requirements
	rm -rf build/wheel
	$(PIP) wheel --no-build-isolation --no-deps --config-settings=build-dir=build/python -w build/wheel .
	$(VENV)/bin/auditwheel repair --wheel-dir dist build/wheel/*.whl

test: python
	scripts/install-deps.sh test
	cmake --build --preset release
	ctest --preset release
	$(VENV)/bin/pytest --numprocesses auto --maxprocesses 4

sanitize: build/sanitize/build.ninja $(VENV)/requirements
	cmake --build --preset sanitize --target ulmus_tests ulmus_command
	ctest --preset sanitize --tests-regex library
	$(VENV)/bin/pytest --numprocesses auto --maxprocesses 4 tests/cli --preset sanitize

fuzz:
	scripts/install-deps.sh build fuzz
	cmake --preset fuzz
	cmake --build build/fuzz --target ulmus_fuzzer
	scripts/fuzz.sh $(FUZZ_SECONDS)

lint: python
	scripts/lint.sh

format: $(VENV)/requirements
	git ls-files '*.cpp' '*.hpp' | xargs clang-format -i
	$(VENV)/bin/ruff format

$(VENV)/peers: requirements-bench.txt $(VENV)/requirements
	scripts/install-deps.sh bench
	$(PIP) install --requirement $<
	touch $@

bench: python $(VENV)/peers
	cmake --build --preset release --target ulmus_command ulmus_benchmarks
	$(VENV)/bin/python -m benchmarks.speed $(DATA)

papers: build $(VENV)/requirements
	$(VENV)/bin/python -m benchmarks.papers $(DATA)

accuracy: python $(VENV)/peers
	$(VENV)/bin/python -m benchmarks.accuracy $(DATA)

clean:
	rm -rf build $(VENV)
