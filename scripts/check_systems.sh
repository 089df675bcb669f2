#!/usr/bin/env bash
# Compiles the system layer for Windows and for ARM, and lints its Windows part.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-deps.sh lint systems

flags=(-std=c++20 -Iinclude -Isrc -Wall -Wextra -Wpedantic -Wshadow -Werror)
windows=(-DNOMINMAX -DWIN32_LEAN_AND_MEAN)
# Debian has no iconv for Windows, so converter.cpp is left out.
x86_64-w64-mingw32-g++-posix -fsyntax-only "${flags[@]}" "${windows[@]}" \
  src/system/{blas_threads,cgroups,windows/*}.cpp &
for_windows=$!
aarch64-linux-gnu-g++ -fsyntax-only "${flags[@]}" src/system/{.,posix}/*.cpp
wait $for_windows

headers=$(x86_64-w64-mingw32-g++-posix -print-file-name=include/c++)
printf '%s\n' src/system/windows/*.cpp | xargs -P 2 -I {} clang-tidy-22 --quiet \
  --experimental-custom-checks {} -- --target=x86_64-w64-mingw32 "${flags[@]}" "${windows[@]}" \
  -nostdinc++ -isystem "$headers" -isystem "$headers/x86_64-w64-mingw32"
