#!/usr/bin/env bash
# Checks the format of all code, and lints it. Needs build/release and .venv; see `make lint`.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-deps.sh lint

.venv/bin/ruff format --check
.venv/bin/ruff check
.venv/bin/mypy
.venv/bin/python scripts/check_layers.py
NODE_PATH=/usr/share/nodejs eslint --format unix python  # Only Debian's own build of Node looks there.
find benchmarks cli examples include python src tests -name '*.[ch]pp' -print0 |
  xargs -0 clang-format --dry-run --Werror
scripts/compile-alone.sh

cmake --preset lint >/dev/null
not_nanobinds='^(?!.*/site-packages/)'
run-clang-tidy -quiet -p build/lint -extra-arg=-Wno-unknown-warning-option "$not_nanobinds" \
  >build/lint/report 2>&1 ||
  { grep -v 'warnings generated' build/lint/report; exit 1; }
