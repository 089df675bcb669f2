#!/usr/bin/env bash
# Labels digits.csv, and scores the result against the labels that the file leaves out.
# Usage: demo.sh ULMUS OUTPUT_FOLDER
set -euo pipefail
examples=$(dirname "$0")
mkdir -p "$2"

echo "\$ ulmus label $examples/digits.csv -o $2/labelled.csv --save $2/digits.ulmus"
"$1" label "$examples/digits.csv" -o "$2/labelled.csv" --save "$2/digits.ulmus"

# Each line ends with: the given label, the predicted one, the confidence, the true one.
paste -d, "$2/labelled.csv" "$examples/digits-truth.csv" | LC_ALL=C awk -F, '
  NR > 1 && $(NF - 3) == "" { hidden++; right += $(NF - 2) == $NF }
  END { printf "Accuracy on the %d hidden labels: %.1f%%\n", hidden, 100 * right / hidden }'
