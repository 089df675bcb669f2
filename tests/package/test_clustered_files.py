from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from PIL import Image


def test_a_workbook_gets_keywords_as_text(run):
    lines = [f"w{k} =cmd|calc" if k % 2 else f"ordinary words here v{k}" for k in range(40)]
    pd.DataFrame({"message": lines}).to_excel("t.xlsx", index=False)
    for output in ("out.xlsx", "out.xlsx", "t.xlsx", "t.xlsx"):
        run("cluster", "t.xlsx", "--text=message", "--encoder=none", "-n", 2, "-o", output)
        sheet = openpyxl.load_workbook(output).active
        assert [cell.value for cell in sheet[1]] == ["message", "ulmus_cluster", "ulmus_keywords"]
        assert (sheet["C3"].value, sheet["C3"].data_type) == ("=cmd|calc", "s")


def test_pictures_are_sorted_and_the_typical_ones_named(run):
    random = np.random.default_rng(0)
    Path("in/old").mkdir(parents=True)
    for k in range(30):
        pixels = random.integers(0, 40, (16, 16), np.uint8)
        pixels[6:10] += 200
        name = f"pole{k}.png" if k % 3 == 0 else f"bar{k}.png"
        Image.fromarray(pixels.T if k % 3 == 0 else pixels).save(Path("in", "old" * (k < 5), name))
    Path("in/broken.png").write_text("no picture")
    table = run("cluster", "in", "--encoder=none", "-n", 2, "-o", "sorted/").stdout.splitlines()
    assert [table[1].count("bar"), table[2].count("pole")] == [3, 3]
    folders = {path.name: list(path.rglob("*.png")) for path in Path("sorted").iterdir()}
    assert {name: len(files) for name, files in folders.items() if files} == {
        "1": 20,
        "2": 10,
        "_unreadable": 1,
    }
    assert all(path.name.startswith("pole") for path in folders["2"])
