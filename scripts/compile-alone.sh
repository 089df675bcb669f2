#!/usr/bin/env bash
# Checks that each file of the library and the command compiles by itself, though the build joins
# them. A header with a source file of its name is covered by that, which includes it first.
set -euo pipefail
cd "$(dirname "$0")/.."

find cli include src -name '*.[ch]pp' | while read -r file; do
  [[ $file == *.hpp && -e ${file%.hpp}.cpp ]] || echo "$file"
done | xargs -P "$(nproc)" -n 4 c++ -x c++ -std=c++20 -fopenmp -fsyntax-only -w -Iinclude -Isrc \
  -DULMUS_WITH_MATIO -DULMUS_VERSION='""'
