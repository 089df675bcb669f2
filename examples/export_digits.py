"""Writes digits.csv, with five labels of each class, and digits-truth.csv, with all of them."""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits


def main() -> None:
    digits = load_digits()
    random = np.random.default_rng(0)
    kept = {
        row
        for digit in range(10)
        for row in random.choice(np.flatnonzero(digits.target == digit), 5, replace=False)
    }
    lines = [",".join([*digits.feature_names, "digit"])]
    for row, (pixels, digit) in enumerate(zip(digits.data.astype(int), digits.target, strict=True)):
        lines.append(",".join([*map(str, pixels), str(digit) if row in kept else ""]))
    folder = Path(__file__).parent
    (folder / "digits.csv").write_text("\n".join(lines) + "\n")
    (folder / "digits-truth.csv").write_text("\n".join(["digit", *map(str, digits.target)]) + "\n")


if __name__ == "__main__":
    main()
