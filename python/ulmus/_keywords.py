"""The estimators' keywords, each declared once. `ELMClassifier` and its kin document them."""

from collections.abc import Sequence
from dataclasses import make_dataclass
from inspect import get_annotations
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T", bound=type[Any])


@dataclass_transform(kw_only_default=True, eq_default=False)
def keywords(cls: T) -> T:
    """Gives a class a constructor that stores its annotated attributes and its bases' keywords.

    The class is no dataclass itself, as Dask would then hash and copy it without its fitted state.
    """
    types: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        types |= getattr(base, "_keyword_types", {})
    cls._keyword_types = types = types | get_annotations(cls)
    fields = [(name, kind, getattr(cls, name)) for name, kind in types.items()]
    cls.__init__ = vars(make_dataclass(cls.__name__, fields, kw_only=True))["__init__"]
    return cls


@keywords
class CommonKeywords:
    scale: str = "auto"
    n_components: int | None = None
    text: Any = None
    image: Any = None
    encoder: str | None = None
    random_state: Any = 0
    n_jobs: int | None = None
    max_memory: int | None = None
    verbose: bool = False


@keywords
class ClassKeywords(CommonKeywords):
    class_weight: str | dict[Any, float] | None = "none"


@keywords
class RidgeKeywords:
    n_hidden: int | None = None
    C: float | list[float] | None = None
    precision: str = "auto"


@keywords
class KernelKeywords(RidgeKeywords):
    kernel_width: float | None = None


@keywords
class NeuronKeywords(RidgeKeywords):
    activation: str | None = None


@keywords
class EnsembleKeywords(NeuronKeywords):
    ensemble: str = "none"
    n_members: int | None = None


@keywords
class PretrainingKeywords(NeuronKeywords):
    rescale_hidden: bool | None = None
    layers: Sequence[int] | None = None
