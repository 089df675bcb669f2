#!/usr/bin/env bash
# Uses every command and flag of release 0.1.0, in the current folder. Usage: program.sh ULMUS
set -euo pipefail
here=$(dirname "$0")
command=$1
ulmus() { "$command" "$@"; }
has() { grep -qE -- "$1" "$2" || { echo "$2 lacks $1" >&2; exit 1; }; }
exits() {
  local wanted=$1 status=0
  shift
  ulmus "$@" 2>error.txt || status=$?
  ((status == wanted)) || { echo "ulmus $* gave $status, not $wanted" >&2; exit 1; }
}
cp "$here"/{table.csv,partly.csv,sheet.csv,rows.svm} .

ulmus --version >out.txt
has '^ulmus [0-9]+\.[0-9]+\.[0-9]+$' out.txt
ulmus label --help >out.txt
has --n-hidden out.txt

ulmus label partly.csv -o out.csv --save model.ulmus --probabilities --labels sheet.csv \
  --threads 1 --max-memory 1GB --seed 3 --quiet
has '^id,size,price,zone,hue,kind,ulmus_predicted,ulmus_confidence,ulmus_probability_ash' out.csv
has '^35,.*,,oak,' out.csv
ulmus label - --target kind --ignore zone,price --categorical hue --unlabeled '?,x' -q \
  --separator , --decimal . --header yes --encoding UTF-8 --verbatim <partly.csv >out.csv
has ',=x,' out.csv
ulmus predict model.ulmus table.csv --output out.csv -q
has '^34,.*,elm,elm,' out.csv
ulmus predict model.ulmus table.csv -o out.npy -q
has NUMPY out.npy
ulmus info model.ulmus >out.txt
has 'Classes +3: ash, elm, oak' out.txt
ulmus info model.ulmus --json >out.json
has '"n_labeled":15' out.json

ulmus suggest partly.csv -n 4 -o next.csv --labels sheet.csv -q
has '^ulmus_row,id,size,price,zone,hue,kind$' next.csv
ulmus suggest partly.csv -n 4 --random -q >next.csv
(($(wc -l <next.csv) == 5))

ulmus graph partly.csv -o graph.mtx --graph knn --n-neighbors 4 --kernel-width 2 -q
has '^36 36 ' graph.mtx
ulmus label partly.csv --graph-file graph.mtx -o out.csv -q
while read -r flags; do
  # shellcheck disable=SC2086
  ulmus train $flags -o trained.ulmus -q
  ulmus predict trained.ulmus "${flags%% *}" -q >out.csv
  (($(wc -l <out.csv) == 37))
done <<'END'
partly.csv --method auto --class-prior uniform --graph fused --l1-candidates 9 --n-components 3
table.csv --task regress --target size --n-hidden 9 --activation relu --scale standard
table.csv --method elm --C 1,10 --class-weight balanced --ensemble voting --n-members 3
rows.svm --method pelm --rescale-hidden --ensemble validated --precision float64 --n-hidden 9
partly.csv --method selm --l1-alpha 0.1 --l1-noise --l1-positive --graph-weights raw --pretrain
partly.csv --method selm --formulation objective --graph lle --smoothness 0.1,1
partly.csv --method selm --formulation propagate --graph l1
END

while read -r flags; do
  # shellcheck disable=SC2086
  ulmus evaluate $flags --json -q >out.json
  has '"accuracy":(1\.0|0\.[6-9]).*"confusion".*"n_scored"' out.json
done <<'END'
table.csv --folds 3
table.csv --holdout 0.3 --labeled-share 0.5 --repeats 2
table.csv --transductive --labels-per-class 3
partly.csv --test table.csv
table.csv --model model.ulmus
END

exits 2 label partly.csv --n-hidden 0
has '^ulmus: .*--n-hidden' error.txt
exits 1 label absent.csv
has '^ulmus: absent.csv: ' error.txt
