"""Classifiers on an indicator matrix."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.metrics import f1_score, log_loss
from sklearn.model_selection import cross_val_score

import ulmus
import ulmus.plot

NAMES = ["up", "right", "corner", "noise"]


@pytest.fixture(scope="module")
def tagged():
    """Rows, their tags, and those with only the first 150 rows labelled."""
    random = np.random.default_rng(0)
    x = random.normal(size=(600, 4))
    y = np.column_stack(
        [x[:, 0] > 0, x[:, 1] > 0.5, (x[:, 0] > 0) & (x[:, 2] > 0), random.random(600) < 0.05]
    ).astype(int)
    return x, y, np.where(np.arange(600)[:, None] < 150, y, -1)


@pytest.mark.parametrize(
    "model",
    [
        ulmus.ELMClassifier(n_hidden=60, ensemble="voting"),
        ulmus.PretrainedELMClassifier(n_hidden=60, layers=[30]),
        ulmus.KernelELMClassifier(),
        ulmus.SemiSupervisedELMClassifier(),
        ulmus.SemiSupervisedELMClassifier(method="selm", formulation="objective", graph="knn"),
    ],
)
def test_every_method_learns_tags_and_keeps_them(tagged, model, tmp_path):
    x, y, _ = tagged
    model.fit(x[:300], pd.DataFrame(y[:300], columns=NAMES))
    predicted, probabilities = model.predict(x[300:]), model.predict_proba(x[300:])
    assert f1_score(y[300:], predicted, average=None)[:3].min() > 0.75
    assert predicted[:, 3].mean() < 0.2
    np.testing.assert_array_equal(predicted, probabilities >= model.thresholds_)
    model.save(tmp_path / "tags.ulmus")
    for copy in (ulmus.load(tmp_path / "tags.ulmus"), pickle.loads(pickle.dumps(model))):
        assert copy.classes_.tolist() == NAMES
        np.testing.assert_array_equal(copy.predict_proba(x[300:]), probabilities)
        np.testing.assert_array_equal(copy.predict(x[300:]), predicted)


def test_unlabelled_rows_get_tags_that_the_estimate_foretells(tagged):
    x, y, few = tagged
    model = ulmus.SemiSupervisedELMClassifier().fit(x, few)
    np.testing.assert_array_equal(model.transduction_[:150], y[:150])
    low, high = model.estimate_.interval
    assert low < f1_score(y[150:], model.transduction_[150:], average="micro") < high
    chances = model.label_distributions_[150:]
    assert log_loss(y[150:].ravel(), chances.ravel()) < 0.2
    np.testing.assert_allclose(chances.mean(axis=0), y[150:].mean(axis=0), atol=0.05)
    assert model.score(x, few) == (model.predict(x[:150]) == y[:150]).all(axis=1).mean()
    assert model.suggest(5).min() >= 150


def test_any_form_of_the_matrix_gives_one_model(tagged):
    x, y, few = tagged
    model = ulmus.SemiSupervisedELMClassifier()
    expected = model.fit(x, few).label_distributions_
    gaps = np.where(few < 0, np.nan, few)
    for form in (
        gaps,
        few.tolist(),
        pd.DataFrame(gaps).astype("Int64"),
        pd.DataFrame(gaps).astype("boolean"),
    ):
        np.testing.assert_array_equal(model.fit(x, form).label_distributions_, expected)
    expected = model.fit(x, y).predict_proba(x)
    for form in (y.astype(bool), scipy.sparse.csr_array(y)):
        np.testing.assert_array_equal(model.fit(x, form).predict_proba(x), expected)


def test_named_columns_may_come_in_any_order(tagged):
    x, y, _ = tagged
    frame = pd.DataFrame(y, columns=NAMES)
    model = ulmus.SemiSupervisedELMClassifier(classes=NAMES)
    expected = model.fit(x, y).predict_proba(x)
    np.testing.assert_array_equal(model.fit(x, frame[NAMES[::-1]]).predict_proba(x), expected)
    for fitted in (model, ulmus.KernelELMClassifier().fit(x, frame)):
        assert fitted.score(x, frame[NAMES[::-1]]) == fitted.score(x, y) > 0.8
        with pytest.raises(ValueError, match="but y has the columns"):
            fitted.score(x, frame.rename(columns={"up": "down"}))


@pytest.mark.parametrize("columns", [slice(None), 0])
def test_a_row_of_weight_zero_does_not_widen_the_estimate(tagged, columns):
    x, y, _ = tagged
    model = ulmus.KernelELMClassifier().fit(x, y[:, columns], sample_weight=np.arange(600) > 0)
    assert np.ptp(model.estimate_.interval) < 0.1
    assert "on new rows" in str(model.summary_)


def test_a_tag_that_no_row_has_keeps_its_column_and_is_never_given(tagged):
    x, y, _ = tagged
    model = ulmus.KernelELMClassifier().fit(x, np.column_stack([0 * y[:, 0], y, 0 * y[:, 0] + 1]))
    assert model.predict(x)[:, [0, -1]].mean(axis=0).tolist() == [0, 1]


def test_folds_test_only_labelled_rows(tagged):
    x, _, few = tagged
    folds = ulmus.LabeledKFold(3)
    assert sorted(np.concatenate([test for _, test in folds.split(x, few)])) == list(range(150))
    model = ulmus.SemiSupervisedELMClassifier()
    assert cross_val_score(model, x, few, cv=folds, scoring="f1_micro").min() > 0.8


def test_an_empty_list_is_no_layers(tagged):
    x, y, _ = tagged
    bare, empty = (
        ulmus.PretrainedELMClassifier(n_hidden=9, layers=layers) for layers in (None, [])
    )
    np.testing.assert_array_equal(bare.fit(x, y).predict_proba(x), empty.fit(x, y).predict_proba(x))


def test_an_estimator_goes_back_to_classes(tagged):
    x, y, _ = tagged
    model = ulmus.ELMClassifier(n_hidden=20).fit(x, y).fit(x, y[:, 0])
    assert model.predict(x).shape == (600,)
    assert not hasattr(model, "thresholds_")


def test_names_alone_tag_texts(topics):
    frame, truth = topics
    names = ["login", "billing", "delivery"]
    model = ulmus.SemiSupervisedELMClassifier(classes=names, encoder="none")
    model.fit(frame["message"], np.full((150, 3), -1))
    is_named = [topic in text for topic, text in zip(truth, frame["message"], strict=True)]
    is_right = model.classes_[model.label_distributions_.argmax(axis=1)] == truth
    assert is_right[is_named].mean() > 0.9


def test_a_review_suggests_the_tags_that_the_other_labels_give(tagged):
    x, y, _ = tagged
    given = y.copy()
    row = np.abs(x).min(axis=1).argmax()
    given[row] = 1 - y[row]
    rows, suggested, doubts = ulmus.SemiSupervisedELMClassifier().fit(x, given).review()
    assert rows[0] == row and doubts[0] > 0.5
    assert suggested[0].tolist() == y[row].tolist()


def test_what_tags_cannot_do_says_so(tagged):
    x, y, few = tagged
    model = ulmus.SemiSupervisedELMClassifier().fit(x, few)
    for method in (model.accepted, model.report):
        with pytest.raises(ValueError, match="tags"):
            method()
    for attempt, words in [
        (lambda: model.fit(x, 2 * y), "not all 0 and 1"),
        (lambda: model.fit(x, np.where(np.arange(4) == 1, -1, y)), "row 0 is not"),
        (lambda: ulmus.plot.reliability(model, x, y), "does not work with tags"),
        (lambda: ulmus.plot.label_map(model, x, few), "does not work with tags"),
        (lambda: ulmus.plot.label_curve(model, x, few), "does not work with tags"),
        (lambda: model.fit(x[:2], [["a"], ["a", "b"]]), "MultiLabelBinarizer"),
        (lambda: model.fit(x, pd.DataFrame(y, columns=[*"abc", "None"])), "rename the tag 'None'"),
        (lambda: model.fit(x, pd.DataFrame(y, columns=[*"abc", "d|e"])), "rename the tag"),
        (lambda: ulmus.ELMClassifier().fit(x, few), "SemiSupervisedELMClassifier"),
        (
            lambda: ulmus.ELMClassifier().partial_fit(x, y, classes=[0, 1]),
            "does not work with tags",
        ),
        (lambda: ulmus.ELMClassifier(class_weight="balanced").fit(x, y), "class_weight"),
    ]:
        with pytest.raises(ValueError, match=words):
            attempt()
