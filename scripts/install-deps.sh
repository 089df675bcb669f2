#!/usr/bin/env bash
# Installs the Debian packages that are missing. Name the groups to cover: build (the default),
# python, test, lint, systems, emulators, libcxx, fuzz, bench.
set -euo pipefail

# environment.yml has given all that the build needs.
[[ -z ${ULMUS_CONDA:-} ]] || exit 0

declare -A groups=(
  [build]="g++ make cmake ninja-build ccache libopenblas-openmp-dev libhwy-dev libcsv-dev
           zlib1g-dev nlohmann-json3-dev libmatio-dev libcli11-dev libfmt-dev libgtest-dev
           librapidcheck-dev libbenchmark-dev libhowardhinnant-date-dev libutf8proc-dev"
  [python]="python3-dev python3-venv git locales"
  [test]="chromium"
  [lint]="clang-format clang-tidy-22 eslint"
  [systems]="g++-mingw-w64-x86-64-posix g++-aarch64-linux-gnu"
  [emulators]="wine wine64 qemu-user"
  [libcxx]="clang-22 libc++-22-dev libc++abi-22-dev libomp-22-dev"
  [fuzz]="clang libclang-rt-dev libomp-dev"
  [bench]="dataset-fashion-mnist time"
)

missing=()
for group in "${@:-build}"; do
  for package in ${groups[$group]}; do
    status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $status == installed ]] || missing+=("$package")
  done
done
((${#missing[@]})) || exit 0

if ! command -v apt-get >/dev/null || { ((EUID != 0)) && ! command -v sudo >/dev/null; }; then
  echo "This needs ${missing[*]}. docs/installing.md says how to build without root." >&2
  exit 1
fi
as_root=()
((EUID == 0)) || as_root=(sudo)
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
