import multiprocessing
import signal
import threading

import numpy as np
import pytest
from sklearn.cluster import KMeans

import ulmus
from ulmus import _calling


def test_ctrl_c_cancels_a_fit(monkeypatch):
    """The fit's first progress report sends the signal, and holds the fit until it is seen."""
    stages, workers, seen = [], [], threading.Event()

    def interrupt(_, stage, share):
        stages.append(stage)
        if not workers:
            workers.append(threading.current_thread())
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            seen.wait(60)

    monkeypatch.setattr(_calling._ProgressLine, "__call__", interrupt)
    x = np.random.default_rng(0).random((20_000, 60))
    with pytest.raises(KeyboardInterrupt):
        ulmus.SemiSupervisedELMClassifier(verbose=True).fit(x, np.arange(len(x)) % 3 - 1)
    seen.set()
    workers[0].join()
    assert len(set(stages)) == 1


def test_only_a_verbose_fit_prints(wine, capfd):
    ulmus.SemiSupervisedELMClassifier().fit(wine[0], wine[2])
    assert capfd.readouterr() == ("", "")
    ulmus.SemiSupervisedELMClassifier(verbose=True).fit(wine[0], wine[2])
    printed = capfd.readouterr().err
    assert "100%" in printed
    assert "30 of 178 rows have a label" in printed


def fit_and_predict(x):
    return ulmus.ELMRegressor(n_hidden=100).fit(x, x[:, 0]).predict(x)


def test_a_forked_child_works_beside_other_thread_pools():
    x = np.random.default_rng(0).random((3000, 50))
    KMeans(3).fit(x @ (x.T @ x))
    expected = fit_and_predict(x)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_allclose(pool.apply_async(fit_and_predict, [x]).get(120), expected)
