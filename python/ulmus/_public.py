"""The public names, which bring in scikit-learn."""

from . import plot
from ._autoencoder import ELMAutoencoder
from ._folds import LabeledKFold
from ._graphs import knn_graph, l1_graph, lle_graph
from ._loading import load
from ._onnx import to_onnx
from ._semi_supervised import SemiSupervisedELMClassifier, SemiSupervisedELMRegressor
from ._session import Session
from ._supervised import (
    ELMClassifier,
    ELMRegressor,
    KernelELMClassifier,
    KernelELMRegressor,
    PretrainedELMClassifier,
    PretrainedELMRegressor,
)
from ._unsupervised import UnsupervisedELM

__all__ = [
    "ELMAutoencoder",
    "ELMClassifier",
    "ELMRegressor",
    "KernelELMClassifier",
    "KernelELMRegressor",
    "LabeledKFold",
    "PretrainedELMClassifier",
    "PretrainedELMRegressor",
    "SemiSupervisedELMClassifier",
    "SemiSupervisedELMRegressor",
    "Session",
    "UnsupervisedELM",
    "knn_graph",
    "l1_graph",
    "lle_graph",
    "load",
    "plot",
    "to_onnx",
]
