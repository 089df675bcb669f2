#!/usr/bin/env bash
# Fuzzes each parser under ASan and UBSan. What breaks one is left in build/fuzz/.
# Usage: fuzz.sh SECONDS [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=$1
shift
(($#)) || set -- $(ls tests/fuzz/inputs)

for target; do
  mkdir -p "build/fuzz/corpus/$target"
  ULMUS_FUZZ=$target OMP_NUM_THREADS=1 build/fuzz/tests/ulmus_fuzzer -max_total_time="$seconds" \
    -timeout=10 -verbosity=0 -print_final_stats=1 -artifact_prefix="build/fuzz/$target-" \
    "build/fuzz/corpus/$target" "tests/fuzz/inputs/$target"
done
