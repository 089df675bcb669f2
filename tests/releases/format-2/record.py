"""Writes this folder's synthetic data, models, sheets and expected results, with the package."""

import json
import os
import re
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import openpyxl
import pandas as pd
from PIL import Image
from safetensors.numpy import load_file

import ulmus

COMMAND = [sys.executable, "-m", "ulmus"]
N_PINNED_ROWS = 12
TOPICS = {
    "billing": ["invoice", "refund", "charged", "price"],
    "delivery": ["parcel", "courier", "late", "van"],
    "login": ["password", "locked", "reset", "account"],
}

# For each model: its data file and flags, and a tensor that shows it to be of the intended kind.
TRAINED = {
    "array": ("counts.csv --n-components 8", "network.1.output"),
    "texts": ("texts.csv --encoder none", "ngrams.0.directions"),
    "texts-encoder": ("texts.csv --classes billing,delivery,login", "ngrams.0.directions"),
    "images": ("images.csv --n-components 4", "projection.directions"),
    "fused": ("fused.csv --encoder none", "fusion.weights"),
    "fused-values": ("fused-values.csv --encoder none --task regress", "fusion.weights"),
    "tags-texts": ("tags-texts.csv --encoder none --task multilabel", "tags.thresholds"),
    "tags-tabular": ("tags-tabular.csv --task multilabel", "tags.thresholds"),
    "tabular": ("partly.csv", "term.3.nodes"),
    "tabular-graph": ("rings.csv", "term.6.centers"),
    "tabular-supervised": ("table.csv --categorical zone", "term.4.nodes"),
    "tabular-values": ("rents.csv --task regress", "term.1.centers"),
    "units": ("units.csv --missing unknown", "table.knots"),
    "layers": ("table.csv --method pelm --layers 9,7 --n-hidden 8", "layer.1.mean"),
    "pelm-paper": ("table.csv --method pelm --no-rescale-hidden --n-hidden 8", "network.0.output"),
    "kelm": ("table.csv --method kelm", "accept.thresholds"),
    "kelm-values": ("rents.csv --method kelm --task regress --kernel-width 3", "errors.0"),
}
# N-grams are embedded in float32. An encoder, like the resizing of an image, runs in other
# libraries, whose results vary a little with the processor.
TOLERANCES = {"none": 1e-7, "n-grams": 1e-5, "encoder": 1e-4}


def run(line):
    return subprocess.run([*COMMAND, *line.split()], capture_output=True, text=True, check=True)


def sentences(topics, random):
    words = list(TOPICS.values())
    filler = ["please", "today", "again", "help"]
    return [
        " ".join([*(w for k in row for w in random.choice(words[k], 3)), *random.choice(filler, 2)])
        for row in topics
    ]


def write_partly(name, features, target, labels, labeled):
    features.assign(**{target: pd.Series(labels).where(labeled)}).to_csv(name, index=False)


def joined_tags(names, indicators):
    return ["|".join(np.array(names)[row]) or "none" for row in indicators]


def write_tabular(random):
    rows = np.arange(96)
    kind, half = rows % 3, rows % 2 == 1
    table = pd.DataFrame({"id": rows})
    table["size"] = random.normal(20 + 10 * kind, 4).round(2)
    table["price"] = random.normal(300 * (kind == 1), 120).round(1)
    table["zone"] = random.choice(["02134", "10001"], 96)
    table["hue"] = np.array(["red", "blå", "=x"])[(kind + (random.random(96) < 0.4)) % 3]
    table.loc[[4, 9, 20], ["price", "hue"]] = None
    names = np.array(["ash", "elm", "oak"])[kind]
    write_partly("table.csv", table, "kind", names, rows >= 0)
    write_partly("partly.csv", table, "kind", names, half)
    rent = table["size"] ** 2 * (1 + (table.zone == "10001")) * random.lognormal(0, 0.1, 96)
    write_partly("rents.csv", table, "rent", rent.round(), half)
    tags = np.c_[table["size"] > 28, table.price > 150, table.hue == "red"]
    write_partly("tags-tabular.csv", table, "tags", joined_tags(["big", "dear", "red"], tags), half)
    drifted = pd.concat([table] * 3).assign(size=lambda frame: 100 * frame["size"], hue=None)
    drifted.to_csv("drifted.csv", index=False)

    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 700 * 24, 96), "h")
    minutes = random.integers(20, 90, 96) + 40 * kind
    units = pd.DataFrame(
        {
            "sent": days.strftime("%d/%m/%Y %H:%M"),
            "wait": [f"{m // 60}h {m % 60}m" for m in minutes],
            "weight": [f"{value} kg" for value in table["size"]],
            "cost": [f"${value:,.2f}" for value in random.normal(3000 + 400 * kind, 300)],
        }
    )
    units.loc[[2, 7, 30], "weight"] = "unknown"
    write_partly("units.csv", units, "kind", names, half)

    counts = random.poisson(2 + 1.2 * (np.arange(36) % 3 == kind[:, None]))
    write_partly("counts.csv", pd.DataFrame(counts).add_prefix("w"), "kind", names, half)

    # Only the graph can follow a ring from so few labels.
    ring, angle = np.arange(200) % 2, random.uniform(0, 2 * np.pi, 200)
    radius = random.normal(1 + 2 * ring, 0.05)
    rings = pd.DataFrame({"x": radius * np.cos(angle), "y": radius * np.sin(angle)}).round(3)
    write_partly("rings.csv", rings, "ring", np.where(ring, "outer", "inner"), np.arange(200) > 195)
    return table, names


def write_texts(random):
    rows = np.arange(72)
    topic, labeled = rows % 3, rows % 4 > 0
    texts = pd.DataFrame({"message": sentences(topic[:, None], random)})
    names = np.array(list(TOPICS))[topic]
    write_partly("texts.csv", texts[:45], "topic", names[:45], labeled[:45])

    # The text gives one half of the label, and the amount the other.
    is_large = rows // 3 % 2 == 1
    both = texts.assign(amount=random.normal(20 + 60 * is_large, 8).round(1))
    queues = [f"{name}-{'large' if is_large[k] else 'small'}" for k, name in enumerate(names)]
    write_partly("fused.csv", both, "queue", queues, rows >= 12)
    # A fit to all columns together cannot use so skewed an amount, and so loses to their fusion.
    size = random.normal(size=72)
    # So few texts leave components that are rounding error on them, and trees split on those.
    # Only rows with other words, which have true values there, are predicted alike everywhere.
    codes = np.random.default_rng(3).integers(100, 200, (2, 72, 4))
    first, later = (texts.message + [f" {a} {b} {c} {d}" for a, b, c, d in rows] for rows in codes)
    skewed = texts.assign(message=first, amount=np.exp(4 * size).round(5))
    skewed.assign(message=later).to_csv("fused-values-new.csv", index=False)
    hours = random.normal(100 + 30 * topic + 25 * size, 5).round(1)
    write_partly("fused-values.csv", skewed, "hours", hours, rows >= 12)

    tags = random.random((45, 3)) < 0.45
    texts = pd.DataFrame(
        {"message": [f"hi {t}" for t in sentences(map(np.flatnonzero, tags), random)]}
    )
    write_partly("tags-texts.csv", texts, "tags", joined_tags(list(TOPICS), tags), labeled[:45])


def write_images(random):
    """The first half lie in the subfolders of their labels."""
    files, labels = [], []
    for k in range(16):
        pixels = random.integers(0, 90, (8, 8, 3), np.uint8)
        (pixels if k % 2 else pixels.swapaxes(0, 1))[random.integers(3, 5)] = 255
        labels.append(["pole", "bar"][k % 2] if k < 8 else "")
        files.append(Path("images", labels[-1], f"{k:02}.png"))
        files[-1].parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(files[-1])
    pd.DataFrame({"file": files, "shape": labels}).to_csv("images.csv", index=False)


def pinned(values):
    return np.asarray(values)[:N_PINNED_ROWS].round(9).tolist()


def record_model(name, line, tensor):
    data, model = line.split()[0], f"{name}.ulmus"
    run(f"train {line} -o {model}")
    data = f"{name}-new.csv" if Path(f"{name}-new.csv").exists() else data
    tensors = load_file(model)
    assert tensor in tensors, (name, list(tensors))
    info = json.loads(run(f"info {model} --json").stdout)
    kinds = {column["kind"] for column in info["columns"]}
    has_encoder = any("encoder" in column for column in info["columns"])
    run(f"predict {model} {data} -o out.npy" + " --probabilities" * bool(info["classes"]))
    entry = {
        "data": data,
        "needs_package": has_encoder or "image" in kinds,
        "tolerance": TOLERANCES[
            "encoder" if has_encoder else "n-grams" if "text" in kinds else "none"
        ],
        "outputs": pinned(np.load("out.npy")),
        "info": info,
        "estimate": ulmus.load(model).estimate_._asdict(),
    }

    flags, rate = [], 0.95 if entry["estimate"]["n_held_out"] >= 45 else 0.9
    if not info["classes"]:
        flags.append("--interval=0.9")
    elif "thresholds" not in info:
        flags.append(f"--accept={rate}")
    flags += [] if kinds & {"text", "image"} else ["--explain"]
    run(f"predict {model} {data} -o out.csv {' '.join(flags)}")
    added = pd.read_csv("out.csv", keep_default_na=False).filter(regex="^ulmus_")
    added = added[: 3 * N_PINNED_ROWS]
    if "ulmus_accepted" in added:
        # A threshold is some training row's confidence, so rounding decides on that row.
        thresholds = tensors["accept.thresholds"][:, round(100 * rate) - 50]
        gaps = abs(added.ulmus_confidence.to_numpy()[:, None] - thresholds).min(axis=1)
        added = added[gaps > max(10 * entry["tolerance"], 1e-5)]
    entry["added"] = {
        "flags": flags,
        "rows": added.index.tolist(),
        "columns": added.to_dict("list"),
    }
    if [column["name"] for column in info["columns"]] == ["id", "size", "price", "zone", "hue"]:
        warnings = run(f"predict {model} drifted.csv -q").stderr
        entry["drifted"] = sorted(set(re.findall(r"'(size|price|zone|hue)'", warnings)))
    Path("out.npy").unlink()
    Path("out.csv").unlink()
    return entry


def record_estimators(table):
    numbers = table[["size", "price"]].to_numpy()
    two_values = np.c_[numbers[:, 0] ** 2, np.nan_to_num(numbers[:, 1])]
    two_values[::2] = np.nan
    tags = (numbers > [28, 150]).astype(int)
    methods = {
        "two-values": ulmus.SemiSupervisedELMRegressor().fit(numbers, two_values).predict,
        "tag-matrix": ulmus.ELMClassifier(n_hidden=8).fit(numbers, tags).predict_proba,
    }
    entries = {}
    for name, method in methods.items():
        method.__self__.save(f"{name}.ulmus")
        entries[name] = {
            "class": type(method.__self__).__name__,
            "method": method.__name__,
            "outputs": pinned(method(numbers)),
        }
    # This release loads that model as an ELMRegressor, which a later one is free to correct.
    del entries["two-values"]["class"]
    return entries


def fill_in(sheet, labels):
    """Types `labels` into the last column of the first rows. Returns them by their ulmus_row."""
    if sheet.endswith(".csv"):
        frame = pd.read_csv(sheet, dtype=str)
        frame.iloc[: len(labels), -1] = labels
        frame.to_csv(sheet, index=False)
        return dict(zip(frame.ulmus_row, labels, strict=False))
    workbook = openpyxl.load_workbook(sheet)
    answers = {}
    for cells, label in zip(workbook.active.iter_rows(min_row=2), labels, strict=False):
        cells[-1].value = answers[cells[0].value] = label
    workbook.save(sheet)
    return answers


def answer_on_the_page(sheet, truth):
    """Gives an answer of each kind. Returns the labels by their ulmus_row."""
    line = [
        *COMMAND,
        "serve",
        "partly.csv",
        "-q",
        "--no-browser",
        "--threads=1",
        "--answers",
        sheet,
    ]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        url = urlsplit(server.stdout.readline().strip())
        answers = {}

        def act(**request):
            connection = HTTPConnection(url.netloc)
            connection.request("POST", url.path + "action", json.dumps(request))
            return json.loads(connection.getresponse().read())

        def answer(row, label, **how):
            revision = act(action="state")["revision"]
            act(action="answer", revision=revision, rows=[row], label=label, **how)
            answers[row + 1] = label

        try:
            for count in range(6):
                row = act(action="state")["question"]["row"]
                answer(row, None if count == 5 else truth[row])
            free = [row for row in range(0, len(truth), 2) if row + 1 not in answers]
            answer(free[-1], "yew")
            answer(free[-2], truth[free[-2]], confirms=True)
            answer(1, "oak", checks=True)
        finally:
            server.terminate()
    return {row: label for row, label in answers.items() if label}


def record_sheets(truth):
    """Each has the class "yew", which the data lacks."""
    answers = {}
    for ending in ("csv", "xlsx"):
        for name in ("suggested", "reviewed", "served"):
            Path(f"{name}.{ending}").unlink(missing_ok=True)
        run(f"suggest partly.csv -n 6 -o suggested.{ending}")
        answers[f"suggested.{ending}"] = fill_in(
            f"suggested.{ending}", ["oak", "yew", "ash", "yew"]
        )
        run(f"review partly.csv -o reviewed.{ending}")
        answers[f"reviewed.{ending}"] = fill_in(f"reviewed.{ending}", ["yew", "yew"])
        answers[f"served.{ending}"] = answer_on_the_page(f"served.{ending}", truth.tolist())
    return answers


def main():
    table, truth = write_tabular(np.random.default_rng(0))
    write_texts(np.random.default_rng(1))
    write_images(np.random.default_rng(2))
    expected = {
        "command": {name: record_model(name, *how) for name, how in TRAINED.items()},
        "python": record_estimators(table),
        "sheets": record_sheets(truth),
    }
    Path("expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    main()
