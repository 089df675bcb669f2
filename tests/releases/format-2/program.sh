#!/usr/bin/env bash
# Uses the commands and flags that this release documents, in the current folder.
# Usage: program.sh NATIVE_COMMAND PIP_COMMAND
set -euo pipefail
here=$(dirname "$0")
native=$1
packaged=$2
ulmus() { "$native" "$@"; }
pip_ulmus() { "$packaged" "$@"; }
has() { grep -qE -- "$1" "$2" || { echo "$2 lacks $1" >&2; exit 1; }; }
has_lines() { (($(wc -l <"$2") == $1)) || { echo "$2 does not have $1 lines" >&2; exit 1; }; }
exits() {
  local wanted=$1 status=0
  shift
  ulmus "$@" 2>error.txt || status=$?
  ((status == wanted)) || { echo "ulmus $* gave $status, not $wanted" >&2; exit 1; }
}
cp -r "$here"/*.csv "$here"/images .

ulmus --version >out.txt
has '^ulmus [0-9]+\.[0-9]+\.[0-9]+$' out.txt
ulmus label --help >out.txt
has --n-hidden out.txt

# Labelling, and predicting with the saved model.
ulmus label partly.csv -o out.csv --save model.ulmus --probabilities --threads 1 \
  --max-memory 1GB --seed 3 --quiet
has '^id,size,price,zone,hue,kind,ulmus_predicted,ulmus_confidence,ulmus_probability_ash' out.csv
has '^2,.*,,oak,' out.csv
ulmus label - --target kind --ignore zone,price --categorical hue --unlabeled '?,x' --verbose \
  --separator , --decimal . --header yes --encoding UTF-8 --verbatim <partly.csv >out.csv 2>log.txt
has ',=x,' out.csv
has 'Expected accuracy.*95% interval' log.txt
ulmus predict model.ulmus table.csv --output out.csv -q
has '^91,.*,elm,elm,' out.csv
ulmus predict model.ulmus table.csv -o out.npy -q
has NUMPY out.npy
ulmus predict model.ulmus table.csv -o out.csv.gz --max-memory 1GB -q
gzip --decompress --force out.csv.gz
has_lines 97 out.csv
ulmus info model.ulmus >out.txt
has 'Classes +3: ash, elm, oak' out.txt
has 'Expected accuracy' out.txt
ulmus info model.ulmus --json >out.json
has '"n_labeled":48' out.json
ulmus label units.csv --date sent --missing unknown --save units.ulmus -q >out.csv
ulmus info units.ulmus --json >out.json
has '"kind":"date".*"kind":"duration".*"name":"weight","kind":"number"' out.json

# Trust.
ulmus label partly.csv --accept 0.8 --explain -q >out.csv
for column in ulmus_accepted ulmus_reason ulmus_like ',yes,' 'size = '; do has "$column" out.csv; done
ulmus predict model.ulmus table.csv --accept 0.8 --explain -q >out.csv
has 'ulmus_accepted.*ulmus_reason' out.csv
ulmus label rents.csv --task regress --interval 0.9 --save rents.ulmus -q >out.csv
has 'ulmus_predicted,ulmus_lower,ulmus_upper' out.csv
ulmus predict rents.ulmus drifted.csv --interval 0.9 -q >out.csv 2>log.txt
has size log.txt
ulmus review partly.csv -o review.csv -q
has '^ulmus_row,.*ulmus_suggested,ulmus_doubt,.*kind$' review.csv
has_lines 49 review.csv
ulmus label partly.csv --labels review.csv --labels suggested.csv -q >out.csv
has ',,yew,' out.csv

# Rounds of sheets, and an audit.
ulmus suggest partly.csv -n 4 -o next.csv --labels suggested.csv -q
has '^ulmus_row,id,size,price,zone,hue,.*kind$' next.csv
ulmus suggest partly.csv -n 4 --random -q >next.csv
has_lines 5 next.csv
ulmus evaluate served.csv --model model.ulmus --json -q >out.json
has '"n_scored":8' out.json

# Texts and tags.
ulmus label texts.csv --text message --encoder none --classes billing,delivery,login -q >out.csv
has ',,billing,' out.csv
ulmus label fused.csv --encoder none --explain -q >out.csv
has 'message: ' out.csv
ulmus label tags-texts.csv --task multilabel --encoder none -o out.csv --save tags.ulmus -q
has ',,[a-z]+\|[a-z]+,' out.csv
ulmus predict tags.ulmus tags-texts.csv --probabilities -q >out.csv
has ulmus_probability_login out.csv
ulmus info tags.ulmus --json >out.json
has '"thresholds"' out.json
ulmus evaluate tags-tabular.csv --task multilabel --folds 2 --json -q >out.json
has '"f1_micro":(1\.0|0\.[6-9])' out.json
ulmus suggest tags-tabular.csv --task multilabel -n 3 -q >out.csv
has_lines 4 out.csv

# Every method.
ulmus graph partly.csv -o graph.mtx --graph knn --n-neighbors 4 --kernel-width 2 -q
has '^96 96 ' graph.mtx
ulmus label partly.csv --graph-file graph.mtx -o out.csv -q
for row in {0..95}; do echo "$((row % 2)) $((row % 2)):1 2:0.$row"; done >rows.svm
while read -r flags; do
  # shellcheck disable=SC2086
  ulmus train $flags -o trained.ulmus -q
  ulmus predict trained.ulmus "${flags%% *}" -q >out.csv
  has_lines 97 out.csv
done <<'END'
partly.csv --method auto --class-prior uniform --graph fused --l1-candidates 9 --n-components 3
partly.csv --class-prior ash=2,elm=1,oak=1 --n-hidden 9
counts.csv --class-weight golden
table.csv --task regress --target size --n-hidden 9 --activation relu --scale standard
table.csv --method elm --C 1,10 --class-weight balanced --ensemble voting --n-members 3 --n-hidden 9
table.csv --method elm --C inf --n-hidden 9 --max-memory 1GB
rows.svm --index-base 0 --method pelm --rescale-hidden --ensemble validated --n-hidden 9
table.csv --method pelm --no-rescale-hidden --precision float64 --n-hidden 9
table.csv --method pelm --layers 9,7 --n-hidden 9
table.csv --method kelm --kernel-width 3
tags-tabular.csv --task multilabel --method kelm
partly.csv --method selm --l1-alpha 0.1 --l1-noise --l1-positive --graph-weights raw --pretrain --n-hidden 9
partly.csv --method selm --formulation objective --graph lle --smoothness 0.1,1 --n-hidden 9
partly.csv --method selm --formulation propagate --graph l1 --n-hidden 9
END

while read -r flags; do
  # shellcheck disable=SC2086
  ulmus evaluate $flags --json -q >out.json
  has '"accuracy":(1\.0|0\.[6-9]).*"confusion".*"n_scored"' out.json
done <<'END'
table.csv --folds 3
table.csv --holdout 0.3 --labeled-share 0.5 --repeats 2
table.csv --transductive --labels-per-class 5
partly.csv --test table.csv
table.csv --model model.ulmus
END
ulmus evaluate rents.csv --task regress --folds 2 --json -q >out.json
has '"rmse":.*"r2":0\.[6-9]' out.json

exits 2 label partly.csv --n-hidden 0
has '^ulmus: .*--n-hidden' error.txt
exits 1 label absent.csv
has '^ulmus: absent.csv: ' error.txt

# What only the pip command does: typed files, images, the report and the labelling page.
for ending in xlsx parquet jsonl; do
  pip_ulmus predict model.ulmus table.csv -o "typed.$ending" -q
  pip_ulmus predict model.ulmus "typed.$ending" -o out.csv -q
  has '^91,.*,elm,elm,' out.csv
done
pip_ulmus suggest partly.csv -o next.xlsx --classes ash,elm,oak -q
has '^PK' next.xlsx
pip_ulmus label images/ -o out.csv -q
has '^09.png,bar,' out.csv
pip_ulmus label images.csv --image file --encoder none -o out.csv -q
has '^images/08.png,,pole,' out.csv
pip_ulmus label counts.csv --report report.html -o out.csv -q
has '<html' report.html
coproc server { exec "$packaged" serve partly.csv --answers served.csv --accept 0.8 --no-browser -q; }
pid=$!
read -r address <&"${server[0]}"
kill "$pid"
wait "$pid"
[[ $address == http://127.0.0.1:* ]]
