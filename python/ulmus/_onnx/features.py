"""From the columns to a model's inputs."""

from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np

from .graph import Graph, Value

OUTPUT_NAMES = {"label", "probabilities", "values", "hidden"}
SECONDS_PER_DAY = 86_400.0


def _codes(graph: Graph, texts: Value, categories: list[str]) -> Value:
    codes = {"": np.nan} | {name: float(k) for k, name in enumerate(categories)}
    return graph(
        "LabelEncoder",
        texts,
        domain="ai.onnx.ml",
        keys_strings=list(codes),
        values_floats=list(codes.values()),
        default_float=np.nan,
    )


def _marked(graph: Graph, numbers: Value, columns: list[dict[str, Any]], dtype: Any) -> Value:
    """The numbers that a column was told to take for missing become NaN."""
    marks: dict[float, np.ndarray] = {}
    for j, column in enumerate(columns):
        for mark in column.get("missing", []) if column["kind"] == "number" else []:
            with suppress(ValueError):
                marks.setdefault(float(np.array(mark, dtype)), np.zeros(len(columns), bool))[j] = 1
    for mark, applies in marks.items():
        is_marked = graph("And", graph("Equal", numbers, mark), applies)
        numbers = graph("Where", is_marked, np.nan, numbers)
    return numbers


def add_cells(graph: Graph, dtype: Any) -> Value:
    """Declares the inputs. Returns the columns that are used, with categories as positions."""
    columns = graph.model["columns"]
    used = {j: column for j, column in enumerate(columns) if column["kind"] != "ignored"}
    if all(column["kind"] != "category" for column in columns):
        cells = graph.add_input("X", dtype, len(columns)).cast().columns(list(used))
        return _marked(graph, cells, list(used.values()), dtype)
    parts, taken = [], set(OUTPUT_NAMES)
    for j, column in used.items():
        name = column["name"] or f"x{j}"
        while name in taken:
            name += "_"
        taken.add(name)
        if column["kind"] == "category":
            parts.append(_codes(graph, graph.add_input(name, object, 1), column["categories"]))
        else:
            parts.append(graph.add_input(name, dtype, 1))
    cells = graph("Concat", *(part.cast() for part in parts), axis=1)
    return _marked(graph, cells, list(used.values()), dtype)


def _date_parts(seconds: Value) -> list[Value]:
    day = seconds // SECONDS_PER_DAY
    # The calendar repeats every 400 years. Years that start in March have their leap day last.
    in_cycle = (day + 719_468.0) % 146_097.0
    year = (in_cycle - in_cycle // 1460.0 + in_cycle // 36_524.0 - in_cycle // 146_096.0) // 365.0
    in_year = in_cycle - (year * 365.0 + year // 4.0 - year // 100.0)
    month = ((in_year * 5.0 + 2.0) // 153.0 + 2.0) % 12.0 + 1.0
    return [(day + 3.0) % 7.0, seconds % SECONDS_PER_DAY / 3600.0, month, seconds]


def _encoded(graph: Graph, cells: Value, one_hot: bool) -> Value:
    used = [column for column in graph.model["columns"] if column["kind"] != "ignored"]
    parts = []
    for kind, run in groupby(range(len(used)), lambda j: used[j]["kind"]):
        if kind == "date":
            parts += [part for j in run for part in _date_parts(cells.columns([j]))]
        elif kind == "category" and one_hot:
            levels = {j: np.arange(float(len(used[j]["categories"]))) for j in run}
            parts += [graph("Equal", cells.columns([j]), levels[j]).cast() for j in levels]
        else:
            parts.append(cells.columns(list(run)))
    return graph("Concat", *parts, axis=1)


def scaled(graph: Graph, cells: Value) -> Value:
    x = _encoded(graph, cells, one_hot=True)
    if graph.model["roots"]:
        x = graph("Sign", x) * graph("Sqrt", graph("Abs", x))
    x = graph("Where", graph("IsNaN", x), graph.tensors["scaling.fill"], x)
    if graph.model["unit_norm"]:
        return x / graph("Max", graph("Sqrt", x.squared_norm()), 1e-300)
    x = (x - graph.tensors["scaling.offset"]) * graph.tensors["scaling.factor"]
    return graph("Clip", x, -1e15, 1e15)


def _tabular_features(graph: Graph, cells: Value) -> Value:
    tabular = graph.model["table"]
    knots, values = graph.tensors["table.knots"], graph.tensors["table.values"]
    last = np.cumsum(tabular["knots"]) - 1
    first = last + 1 - tabular["knots"]
    given = _encoded(graph, cells, one_hot=False).columns(tabular["sources"])
    is_missing = graph("IsNaN", given)
    x = graph("Max", graph("Where", is_missing, 0.0, given), knots[first])
    # A binary search for the last knot that x has reached.
    at: Any = first
    for power in reversed(range(max(tabular["knots"]).bit_length())):
        further = graph("Min", graph("Add", at, 1 << power), last)
        at = graph("Where", graph("LessOrEqual", graph("Gather", knots, further), x), further, at)
    # Knots are halved, so that their differences cannot overflow.
    widths = np.diff(knots / 2, append=0)
    widths[last] = np.inf
    widths[widths == 0] = np.inf
    share = (x / 2.0 - graph("Gather", knots / 2, at)) / graph("Gather", widths, at)
    between = graph("Gather", values, at) + share * graph("Gather", np.diff(values, append=0), at)
    return graph("Where", is_missing, graph.tensors["table.fill"], between)


def inputs(graph: Graph, cells: Value, features: Value) -> Value:
    """`features` are the cells, once `scaled`."""
    if "table" in graph.model:
        return _tabular_features(graph, cells)
    if "projection.offset" not in graph.tensors:
        return features
    return features @ graph.tensors["projection.directions"] - graph.tensors["projection.offset"]
