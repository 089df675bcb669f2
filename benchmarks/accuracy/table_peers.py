"""Supervised tools for mixed tables, each on one thread. They give all rows' outputs."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import scale

from .mixed import TableDraw

ONE_HOT_LEVELS = 64


def _categories(x: pd.DataFrame) -> list[str]:
    return list(x.select_dtypes(exclude="number"))


def _numbers(x: pd.DataFrame) -> np.ndarray:
    """One-hot and standardised. Gaps get the median, and columns with more levels are left out."""
    x = x.drop(columns=[name for name in _categories(x) if x[name].nunique() > ONE_HOT_LEVELS])
    x = pd.get_dummies(x, dtype=float)
    return scale(x.fillna(x.median()).to_numpy(float))


def _outputs(draw: TableDraw, x: Any, classifier: Any, regressor: Any) -> np.ndarray:
    model = classifier if draw.classifies else regressor
    model.fit(x[draw.labeled], draw.truth[draw.labeled])
    return model.predict_proba(x) if draw.classifies else model.predict(x)


def _linear(draw: TableDraw) -> np.ndarray:
    return _outputs(draw, _numbers(draw.x), LogisticRegression(max_iter=1000), Ridge())


def _forest(draw: TableDraw) -> np.ndarray:
    models = (kind(random_state=0) for kind in (RandomForestClassifier, RandomForestRegressor))
    return _outputs(draw, _numbers(draw.x), *models)


def _lightgbm(draw: TableDraw) -> np.ndarray:
    options: dict[str, Any] = {"min_child_samples": 5, "n_jobs": 1, "verbose": -1}
    return _outputs(draw, _numbers(draw.x), LGBMClassifier(**options), LGBMRegressor(**options))


def _catboost(draw: TableDraw) -> np.ndarray:
    categories = _categories(draw.x)
    options = {
        "cat_features": categories,
        "one_hot_max_size": ONE_HOT_LEVELS,
        "thread_count": 1,
        "verbose": False,
        "allow_writing_files": False,
    }
    x = draw.x.fillna(dict.fromkeys(categories, ""))
    return _outputs(draw, x, CatBoostClassifier(**options), CatBoostRegressor(**options))


PEERS: dict[str, Callable[[TableDraw], np.ndarray]] = {
    "Logistic or ridge": _linear,
    "Random forest": _forest,
    "LightGBM": _lightgbm,
    "CatBoost": _catboost,
}
