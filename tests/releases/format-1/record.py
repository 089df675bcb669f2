"""Writes this folder's data, models and expected outputs. Usage: record.py ULMUS_COMMAND"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import dump_svmlight_file

import ulmus

# Each model's data file and flags.
TRAINED = {
    "auto": "partly.csv",
    "auto-prior": "partly.csv --class-prior ash=2,elm=1,oak=1 --n-neighbors 5 --seed 4",
    "auto-roots": "counts.csv --n-components 4",
    "auto-supervised": "table.csv --categorical zone",
    "auto-regress": "table.csv --task regress --target size",
    "elm": "table.csv --method elm --C inf --activation tanh --scale minmax",
    "elm-sparse": "rows.svm --method elm --activation relu --scale unit-norm",
    "elm-weighted": "table.csv --method elm --class-weight golden --activation sine --C 0.1,10",
    "elm-voting": "table.csv --method elm --ensemble voting --n-members 3 --activation rbf",
    "pelm": "table.csv --method pelm --rescale-hidden --precision float64",
    "pelm-validated": "table.csv --method pelm --ensemble validated --n-members 4",
    "selm-paper": "partly.csv --method selm --graph-weights raw --l1-alpha 0.1 --l1-positive",
    "selm-objective": "partly.csv --method selm --formulation objective --graph lle --pretrain",
    "selm-propagate": "partly.csv --method selm --formulation propagate --smoothness 0.1,1",
}


def write_data():
    random = np.random.default_rng(0)
    kind = np.arange(36) % 3
    table = pd.DataFrame({"id": np.arange(36)})
    table["size"] = random.normal(10 * kind, 2).round(2)
    table["price"] = random.normal(300 * (kind == 1), 50).round(1)
    table["zone"] = random.choice(["02134", "10001"], 36)
    table["hue"] = np.array(["red", "blå", "=x"])[(kind + (random.random(36) < 0.2)) % 3]
    table.loc[[4, 9], ["price", "hue"]] = None
    table["kind"] = np.array(["ash", "elm", "oak"])[kind]
    table.to_csv("table.csv", index=False)
    table.assign(kind=table.kind[:9]).to_csv("partly.csv", index=False)
    counts = random.poisson(1 + 4 * (np.arange(36) % 3 == kind[:, None]))
    pd.DataFrame(counts).add_prefix("w").assign(kind=table.kind[:9]).to_csv(
        "counts.csv", index=False
    )
    dump_svmlight_file(counts[:, :5], kind - 1, "rows.svm", zero_based=False)
    return table


def fit_in_python(table):
    numbers = table[["size", "price"]].to_numpy()
    # As a file's cells, some of these would be missing values or numbers.
    plans = np.array(["None", "NA", "", "1.0", "$5", None], object)[np.arange(36) % 6]
    frame = table[["size"]].assign(plan=plans, code=pd.Categorical(np.arange(36) % 2 + 7))
    batches = ulmus.ELMClassifier(n_hidden=5, C=1)
    for rows in np.split(np.arange(36), 2):
        batches.partial_fit(numbers[rows], rows % 3 == 0, classes=[False, True])
    two_outputs = np.c_[numbers[:, 0], numbers[:, 0] ** 2]
    return frame, {
        "frame": ulmus.ELMClassifier(n_hidden=5).fit(frame, table.kind).predict_proba,
        "partial": batches.predict_proba,
        "two-outputs": ulmus.PretrainedELMRegressor(n_hidden=5).fit(numbers, two_outputs).predict,
        "autoencoder": ulmus.ELMAutoencoder(n_hidden=3).fit(numbers).transform,
    }


def main(command):
    def run(line):
        return subprocess.check_output([command, *line.split()], text=True)

    table = write_data()
    expected = {"command": {}, "python": {}}
    for name, line in TRAINED.items():
        data = line.split()[0]
        run(f"train {line} --n-hidden 5 -o {name}.ulmus")
        run(
            f"predict {name}.ulmus {data} -o out.npy" + " --probabilities" * ("regress" not in line)
        )
        info = json.loads(run(f"info {name}.ulmus --json"))
        outputs = np.load("out.npy")[:12].round(9).tolist()
        expected["command"][name] = {"data": data, "outputs": outputs, "info": info}
    Path("out.npy").unlink()

    frame, methods = fit_in_python(table)
    expected["frame"] = frame.astype(object).where(frame.notna(), None).to_dict("list")
    for name, method in methods.items():
        estimator = method.__self__
        estimator.save(f"{name}.ulmus")
        rows = frame if name == "frame" else table[["size", "price"]].to_numpy()
        expected["python"][name] = {
            "class": type(estimator).__name__,
            "method": method.__name__,
            "outputs": method(rows)[:12].round(9).tolist(),
        }
    Path("expected.json").write_text(json.dumps(expected) + "\n")

    run("suggest partly.csv -n 6 -o sheet.csv")
    sheet = pd.read_csv("sheet.csv", dtype=str)
    sheet["kind"] = table.kind[sheet.ulmus_row.astype(int) - 1].to_numpy()
    sheet.to_csv("sheet.csv", index=False)


if __name__ == "__main__":
    program = Path(sys.argv[1]).resolve()
    os.chdir(Path(__file__).parent)
    main(program)
