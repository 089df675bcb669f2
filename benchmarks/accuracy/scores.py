"""Measures, and the estimator under test."""

import warnings

import numpy as np

import ulmus


def percent(predicted: np.ndarray, truth: np.ndarray) -> float:
    return 100 * float(np.mean(predicted == truth))


def fit_auto(
    x: np.ndarray, given: np.ndarray, graph: object = None
) -> ulmus.SemiSupervisedELMClassifier:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return ulmus.SemiSupervisedELMClassifier().fit(x, given, graph=graph)
