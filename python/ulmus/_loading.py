from os import PathLike
from typing import Any

import numpy as np

from . import _core
from ._autoencoder import ELMAutoencoder
from ._base import Estimator
from ._labels import classes_of, spell_numbers
from ._semi_supervised import SemiSupervisedELMClassifier, SemiSupervisedELMRegressor
from ._supervised import (
    ELMClassifier,
    ELMRegressor,
    KernelELMClassifier,
    KernelELMRegressor,
    PretrainedELMClassifier,
    PretrainedELMRegressor,
)
from ._unsupervised import UnsupervisedELM


def _value(text: str) -> Any:
    if "=" in text:  # The classes' sizes, which the core reads back as they are.
        return text
    if "," in text:
        return [_value(part) for part in text.split(",")]
    if text[0].isdigit() or text == "inf":
        return int(text) if text.isdigit() else float(text)
    return {"true": True, "false": False}.get(text, text)


def _estimator_for(model: _core.Model) -> Estimator:
    method = model.settings["method"]
    if model.is_autoencoder:
        return ELMAutoencoder()
    if model.is_clustering:
        return UnsupervisedELM(n_clusters=len(model.classes))
    if not model.classes and method == "auto" and model.activation == "matern":
        return SemiSupervisedELMRegressor()
    if not model.classes:
        regressors = {"pelm": PretrainedELMRegressor, "kelm": KernelELMRegressor}
        return regressors.get(method, ELMRegressor)()
    kinds = {"elm": ELMClassifier, "pelm": PretrainedELMClassifier, "kelm": KernelELMClassifier}
    return kinds.get(method, SemiSupervisedELMClassifier)()


def load(path: str | PathLike[str]) -> Any:
    """Open a model that an estimator's `save` or the `ulmus` command wrote.

    Parameters
    ----------
    path : str or path-like

    Returns
    -------
    estimator
        Fitted, and of the class that suits the model. The file holds no `transduction_`.
    """
    model = _core.Model.load(path)
    estimator = _estimator_for(model)
    usual = _core.default_settings()
    changed = {
        name: _value(text)
        for name, text in model.settings.items()
        if text != usual[name] and name in estimator.get_params()
    }
    if "layers" in changed:
        changed["layers"] = np.atleast_1d(changed["layers"]).tolist()
    if model.settings["no_rescale_hidden"] == "true" and "rescale_hidden" in estimator.get_params():
        changed["rescale_hidden"] = False
    estimator.set_params(**changed, random_state=int(model.settings["seed"]))
    estimator._adopt(model)
    estimator._name_features([column.name for column in model.columns])
    if model.thresholds:
        estimator.classes_ = estimator._tags = classes_of(model)
    elif model.classes and not model.is_clustering:
        classes = classes_of(model)
        estimator.classes_ = np.sort(classes) if spell_numbers(classes) else classes
    return estimator
