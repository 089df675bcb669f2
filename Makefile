# Each target installs what it needs.
DATA ?= data
ULMUS := build/release/ulmus
VENV := .venv

.PHONY: build demo test lint sanitize format bench papers clean

build: build/release/build.ninja
	cmake --build --preset release --target ulmus_command

build/%/build.ninja: CMakePresets.json scripts/install-deps.sh
	scripts/install-deps.sh
	cmake --preset $*

$(VENV)/requirements: requirements-dev.txt
	scripts/install-deps.sh python
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

demo: build
	@examples/demo.sh $(ULMUS) build/demo

test: build/release/build.ninja $(VENV)/requirements
	cmake --build --preset release
	ctest --preset release
	$(VENV)/bin/pytest

sanitize: build/sanitize/build.ninja
	cmake --build --preset sanitize --target ulmus_tests
	ctest --preset sanitize --tests-regex library

lint: build/release/build.ninja $(VENV)/requirements
	scripts/lint.sh

format: $(VENV)/requirements
	git ls-files '*.cpp' '*.hpp' | xargs clang-format -i
	$(VENV)/bin/ruff format

bench: build/release/build.ninja
	cmake --build --preset release --target ulmus_benchmarks
	build/release/benchmarks/ulmus_benchmarks $(DATA)

papers: build $(VENV)/requirements
	$(VENV)/bin/python -m benchmarks.papers $(DATA)

clean:
	rm -rf build $(VENV)
