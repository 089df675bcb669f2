"""Draws a map of the digits. Usage: python draw_map.py PICTURE.png"""

import sys
from pathlib import Path

import pandas as pd

import ulmus

table = pd.read_csv(Path(__file__).with_name("digits.csv"))
x, y = table.iloc[:, :-1], table.iloc[:, -1].fillna(-1).astype(int)
model = ulmus.SemiSupervisedELMClassifier().fit(x, y)
ulmus.plot.label_map(model, x, y).figure.savefig(sys.argv[1], dpi=90)
