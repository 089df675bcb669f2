import re
from functools import partial

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import ulmus


def test_digits_are_clustered_better_than_by_k_means():
    x, y = load_digits(return_X_y=True)
    ours = ulmus.UnsupervisedELM(n_clusters=10).fit_predict(x)
    theirs = KMeans(10, n_init=10, random_state=0).fit_predict(x)
    assert normalized_mutual_info_score(y, ours) > normalized_mutual_info_score(y, theirs) + 0.05
    assert 7 <= ulmus.UnsupervisedELM().fit(x).n_clusters_ <= 14


@pytest.mark.parametrize("make", [partial(make_circles, factor=0.4), make_moons])
def test_new_rows_follow_curved_clusters(make):
    x, y = make(900, noise=0.04, random_state=0)
    model = ulmus.UnsupervisedELM(n_clusters=2).fit(x[:600])
    np.testing.assert_array_equal(model.predict(x[:600]), model.labels_)
    assert adjusted_rand_score(y, model.predict(x)) == 1


def test_the_network_places_the_rows_that_the_graph_leaves_out():
    y = np.arange(21_000) % 3
    x = np.random.default_rng(0).normal(size=(len(y), 3)) + 20 * np.eye(3)[y]
    labels = ulmus.UnsupervisedELM(n_clusters=3, n_hidden=50).fit_predict(x)
    assert adjusted_rand_score(y, labels) == 1


def test_texts_have_keywords_and_members(topics, tmp_path):
    frame, truth = topics
    texts = [*frame.message, None]
    with pytest.warns(UserWarning, match="row 151"):
        model = ulmus.UnsupervisedELM(encoder="none").fit(texts)
    assert adjusted_rand_score(truth, model.labels_[:-1]) > 0.95
    assert model.labels_[-1] == -1
    for k, rows in enumerate(model.members_):
        assert sorted(rows) == list(np.flatnonzero(model.labels_ == k))
    keywords = [" ".join(words) for words in model.keywords_]
    assert list(model.predict(keywords)) == [0, 1, 2]

    model.save(tmp_path / "m")
    loaded = ulmus.load(tmp_path / "m")
    assert (type(loaded), loaded.n_clusters_) == (ulmus.UnsupervisedELM, 3)
    np.testing.assert_array_equal(loaded.predict(texts), model.labels_)


@pytest.mark.parametrize(
    ("count", "cause"), [(0, "at least 1"), (2.5, "whole number"), (179, "n_clusters=178")]
)
def test_impossible_numbers_are_refused(wine, count, cause):
    with pytest.raises(ValueError, match=cause):
        ulmus.UnsupervisedELM(n_clusters=count).fit(wine[0])


def test_clusters_are_not_exported(wine):
    with pytest.raises(ValueError, match="fit a classifier"):
        ulmus.to_onnx(ulmus.UnsupervisedELM().fit(wine[0]))


def test_the_example_in_the_docs_runs(root, wine):
    names = {}
    exec(re.search(r"```python\n(.*?)```", (root / "docs/clusters.md").read_text(), re.S)[1], names)
    assert adjusted_rand_score(wine[1], names["model"].labels_) > 0.7
