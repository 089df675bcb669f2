from collections.abc import Callable
from enum import Enum
from os import PathLike
from typing import overload

from numpy import ndarray

class Error(ValueError): ...

class ColumnKind(Enum):
    number = 0
    category = 1
    ignored = 2

class LabelType(Enum):
    text = 0
    integer = 1
    real = 2
    boolean = 3

class Column:
    name: str
    kind: ColumnKind
    categories: list[str]
    def __init__(self, name: str, kind: ColumnKind, categories: list[str], /) -> None: ...

class Samples:
    columns: list[Column]
    @overload
    def __init__(self, values: ndarray, columns: list[Column], /) -> None: ...
    @overload
    def __init__(self, data: ndarray, indices: ndarray, indptr: ndarray, cols: int, /) -> None: ...
    def screened(self) -> tuple[list[Column], list[str]]: ...

class Labels:
    classes: list[str]
    name: str
    type: LabelType
    def set_indices(self, indices: ndarray, /) -> None: ...
    def set_values(self, values: ndarray, /) -> None: ...
    def set_weights(self, weights: ndarray, /) -> None: ...

class Graph:
    def __init__(self, data: ndarray, indices: ndarray, indptr: ndarray, cols: int, /) -> None: ...
    def arrays(self) -> tuple[ndarray, ndarray, ndarray]: ...

class Run:
    def __init__(
        self,
        threads: int | None,
        memory: int | None,
        progress: Callable[[str, float], None] | None,
        /,
    ) -> None: ...
    def cancel(self) -> None: ...

class Summary:
    notes: list[str]
    warnings: list[str]
    converged: bool

class Model:
    classes: list[str]
    label_type: LabelType
    columns: list[Column]
    settings: dict[str, str]
    c: float | None
    n_hidden: int
    n_outputs: int
    is_autoencoder: bool
    @staticmethod
    def load(path: str | PathLike[str], /) -> Model: ...
    def save(self, path: str | PathLike[str], /) -> None: ...
    def __getstate__(self) -> bytes: ...
    def predict_proba(self, samples: Samples, run: Run, /) -> ndarray: ...
    def predict_values(self, samples: Samples, run: Run, /) -> ndarray: ...
    def transform(self, samples: Samples, run: Run, /) -> ndarray: ...

class PartialState:
    model: Model

class Question: ...

class Answer:
    def add(self, later: Answer, /) -> None: ...

def answer(
    run: Run,
    question: Question,
    columns: list[Column],
    number: int,
    x: Samples,
    y: Labels,
    certainty: ndarray,
    /,
) -> Answer: ...
def fit_in_parts(
    run: Run,
    survey: Callable[[Question], Answer],
    columns: list[Column],
    kind: Labels,
    settings: dict[str, str],
    inferred: bool,
    /,
) -> tuple[Model, Summary]: ...
def version() -> str: ...
def default_settings() -> dict[str, str]: ...
def fit(run: Run, x: Samples, y: Labels, settings: dict[str, str], /) -> tuple[Model, Summary]: ...
def fit_autoencoder(run: Run, x: Samples, settings: dict[str, str], /) -> tuple[Model, Summary]: ...
def build_graph(run: Run, x: Samples, settings: dict[str, str], /) -> tuple[Graph, Summary]: ...
def partial_fit(
    run: Run, x: Samples, y: Labels, settings: dict[str, str], state: PartialState, /
) -> tuple[PartialState, Summary]: ...
def label(
    run: Run, x: Samples, y: Labels, settings: dict[str, str], graph: Graph | None, /
) -> tuple[Model, Summary, ndarray, list[int]]: ...
def suggest(
    run: Run,
    x: Samples,
    y: Labels,
    n: int,
    random: bool,
    settings: dict[str, str],
    graph: Graph | None,
    /,
) -> list[int]: ...
