import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_info, threadpool_limits

import ulmus
from ulmus import _calling, _core


@pytest.mark.posix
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


@pytest.mark.posix
def test_a_forked_child_works_beside_other_thread_pools():
    x = np.random.default_rng(0).random((3000, 50))
    KMeans(3).fit(x @ (x.T @ x))
    expected = fit_and_predict(x)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_allclose(pool.apply_async(fit_and_predict, [x]).get(120), expected)


def test_a_fit_keeps_to_threadpool_limits(monkeypatch, wine):
    seen, fit = [], _core.Run

    def run(threads, *rest):
        seen.append(threads)
        return fit(threads, *rest)

    monkeypatch.setattr(_core, "Run", run)
    for limit in (1, 2):
        with threadpool_limits(limit):
            ulmus.ELMClassifier(n_hidden=5).fit(*wine[:2])
    assert seen == [1, min(2, _calling.cpu_count())]


def test_fits_leave_every_librarys_count_of_threads_as_it_was():
    x = np.random.default_rng(0).random((300, 5))
    fit_and_predict(x)
    before = threadpool_info()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(fit_and_predict, [x] * 6))
    assert threadpool_info() == before


LATE_FITS = """
import atexit, threading
import numpy as np
import ulmus

def fit():
    print(ulmus.ELMRegressor(n_hidden=5).fit(np.eye(9), np.arange(9)).n_hidden_)

threading.Thread(target=lambda: (threading.main_thread().join(), fit())).start()
atexit.register(fit)
"""


def test_a_fit_may_outlive_the_main_thread():
    assert subprocess.check_output([sys.executable, "-c", LATE_FITS], text=True) == "5\n5\n"


class Wide(ulmus.ELMClassifier):
    """Adds keywords, one with the name of an option of the core's, and fixes n_hidden."""

    def __init__(self, *, factor=1, graph="its own", C=None):
        super().__init__(n_hidden=7 * factor, C=C)
        self.factor, self.graph = factor, graph


def test_a_subclass_may_have_other_keywords(wine):
    model = clone(Wide(factor=3, C=2)).fit(*wine[:2])
    assert (model.n_hidden_, model.C_) == (21, 2)
