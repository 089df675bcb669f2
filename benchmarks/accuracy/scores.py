"""Measures, and the estimator under test."""

import warnings

import numpy as np

import ulmus


def percent(predicted: np.ndarray, truth: np.ndarray) -> float:
    return 100 * float(np.mean(predicted == truth))


def calibration_error(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """The gap between confidence and accuracy, averaged over the rows in 15 bins of confidence."""
    confidence = probabilities.max(axis=1)
    right = probabilities.argmax(axis=1) == truth
    bins = np.minimum(15 * confidence, 14).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(truth))


def fit_auto(x: np.ndarray, given: np.ndarray) -> ulmus.SemiSupervisedELMClassifier:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return ulmus.SemiSupervisedELMClassifier().fit(x, given)
