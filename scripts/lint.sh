#!/usr/bin/env bash
# Checks the format of all code, and lints it. `make lint` prepares what it needs.
# Usage: lint.sh [FILE...]. With files, it leaves out the C++ that is not among them.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-deps.sh lint

.venv/bin/ruff format --check
.venv/bin/ruff check
.venv/bin/mypy
.venv/bin/python scripts/check_layers.py
NODE_PATH=/usr/share/nodejs eslint --format unix python  # Only Debian's own build of Node looks there.
find "${@:-.}" \( -path ./build -o -path ./.venv \) -prune -o -name '*.[ch]pp' -print0 |
  xargs -0 --no-run-if-empty clang-format --dry-run --Werror

cmake --preset lint >/dev/null
.venv/bin/python scripts/check_cpp.py "$@"
