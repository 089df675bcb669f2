#!/usr/bin/env bash
# Checks that each file of the library and the command compiles by itself, though the build joins
# them. A header with a source file of its name is covered by that, which includes it first.
set -euo pipefail
cd "$(dirname "$0")/.."

# Reading the standard library takes most of the time, so its headers are compiled once.
flags=(-std=c++20 -fopenmp -w -Iinclude -Isrc -DULMUS_WITH_MATIO -DULMUS_VERSION='""')
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
printf '#include <%s>\n' algorithm chrono cmath filesystem functional map memory numeric optional \
  set span string variant vector >"$folder/standard.hpp"
c++ "${flags[@]}" -x c++-header "$folder/standard.hpp"

find cli include src -name '*.[ch]pp' | while read -r file; do
  [[ $file == *.hpp && -e ${file%.hpp}.cpp ]] || echo "$file"
done | xargs -P "$(nproc)" -n 4 c++ "${flags[@]}" -include "$folder/standard.hpp" -x c++ -fsyntax-only
