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


def test_a_review_finds_a_tag_that_was_left_out():
    x, y, _ = tagged_vectors(0)
    model = ulmus.SemiSupervisedELMClassifier().fit(x[:400], y[:400])
    row, tag = np.unravel_index((model.predict_proba(x[400:500]) * y[400:500]).argmax(), (100, 12))
    y[400 + row, tag] = 0
    rows, suggested, doubts = model.fit(x[:500], y[:500]).review()
    assert rows[0] == 400 + row and suggested[0, tag] == 1 and doubts[0] > 0.5


def tagged_vectors(seed, n_labeled=100):
    """Twelve tags, each of which adds a direction to a row of 100 like columns."""
    random = np.random.default_rng(seed)
    y = (random.random((1500, 12)) < 0.15).astype(int)
    x = y @ random.normal(size=(12, 100)) + 2.5 * random.normal(size=(1500, 100))
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    return x, y, np.where(np.arange(1500)[:, None] < n_labeled, y, -1)


@pytest.mark.parametrize("rate", [0.8, 0.9])
def test_accepted_rows_and_checked_rows_keep_the_rate(rate):
    accepted, right = [], []
    for seed in range(4):
        x, y, few = tagged_vectors(seed, 200)
        model = ulmus.SemiSupervisedELMClassifier().fit(x, few)
        cells = model.accepted(accept=rate, per_tag=True)
        np.testing.assert_array_equal(cells.all(axis=1), model.accepted(accept=rate))
        np.testing.assert_array_equal(cells[200:], model.accepted(x[200:], rate, per_tag=True))
        assert cells[:200].all() and cells[200:].mean() > 0.7
        assert model.outliers().any() and not cells[model.outliers()].any()
        accepted += list(cells[200:].all(axis=1))
        right += list(((model.transduction_ == y) | ~cells)[200:].all(axis=1))
        assert (model.transduction_ == y)[200:].all(axis=1).mean() < 0.75
    accepted, right = np.array(accepted), np.array(right)
    assert accepted.sum() > 100
    assert min(right[accepted].mean(), right[~accepted].mean()) > rate - 0.02


def test_only_fair_labels_let_tags_be_accepted(tagged):
    x, _, few = tagged
    with pytest.warns(UserWarning, match="micro F1 is not estimated"):
        model = ulmus.SemiSupervisedELMClassifier().fit(x, few, asked=["chosen"] * 600)
    with pytest.warns(UserWarning, match="fair and independent"):
        assert not model.accepted(accept=0.8, per_tag=True)[150:].any()


def test_the_unlabelled_rows_improve_the_tags_of_vectors(tmp_path):
    x, y, few = tagged_vectors(0)
    model = ulmus.SemiSupervisedELMClassifier().fit(x[:1000], few[:1000])
    alone = ulmus.SemiSupervisedELMClassifier(method="kelm").fit(x[:1000], few[:1000])
    score, before = (
        f1_score(y[1000:], m.predict(x[1000:]), average="micro") for m in (model, alone)
    )
    assert score > before + 0.02
    assert model.estimate_.interval[0] < score < model.estimate_.interval[1]
    model.save(tmp_path / "m")
    np.testing.assert_array_equal(
        ulmus.load(tmp_path / "m").predict_proba(x), model.predict_proba(x)
    )


def test_tags_that_no_plane_parts_keep_the_kernel():
    random = np.random.default_rng(0)
    plane = random.normal(size=(800, 2))
    x = plane @ random.normal(size=(2, 100))
    y = np.column_stack([plane.prod(axis=1) > 0, (plane**2).sum(axis=1) < 1]).astype(int)
    model = ulmus.SemiSupervisedELMClassifier().fit(
        x, np.where(np.arange(800)[:, None] < 150, y, -1)
    )
    assert f1_score(y[150:], model.transduction_[150:], average="micro") > 0.85


@pytest.mark.filterwarnings("ignore:nothing beats guessing")
def test_no_label_reaches_its_own_test_through_the_unlabelled_rows():
    x, y, few = tagged_vectors(0)
    few[:100] = y[100:200]
    # Each labelled row has unlabelled near copies, which would hand its label back.
    x[100:600] = np.tile(x[:100], (5, 1)) + np.random.default_rng(0).normal(0, 0.01, (500, 100))
    assert not ulmus.SemiSupervisedELMClassifier().fit(x, few).estimate_.beats_guessing


@pytest.mark.parametrize("has_texts", [False, True])
def test_batches_learn_tags(tagged, has_texts):
    x, y, _ = tagged
    rows, tags = pd.DataFrame(x, columns=list("abcd")), pd.DataFrame(y, columns=NAMES)
    model = ulmus.ELMClassifier(n_hidden=60)
    if has_texts:  # Such rows cannot be sampled.
        rows["note"] = np.where(y[:, 0], "it points up", "it points down")
        model.set_params(text="note", encoder="none")
    model.partial_fit(rows[:150], tags[:150])
    for batch in (slice(150, 151), slice(151, 400)):
        model.partial_fit(rows[batch], tags[batch][NAMES[::-1]])
    assert model.classes_.tolist() == NAMES
    score = f1_score(y[400:], model.predict(rows[400:]), average="micro")
    assert score > 0.85
    assert log_loss(y[400:].ravel(), model.predict_proba(rows[400:]).ravel()) < 0.25
    if not has_texts:
        assert model.estimate_.score == pytest.approx(score, abs=0.05)
        assert model.accepted(rows[400:], 0.8).mean() > 0.3


@pytest.mark.filterwarnings("ignore:the micro F1 is not estimated")
def test_plots_draw_the_tags_own_numbers(tagged):
    x, y, few = tagged
    model = ulmus.SemiSupervisedELMClassifier().fit(x, few)
    rows, given = ulmus.plot.label_map(model, x, few, positions=x[:, :2]).collections[:2]
    np.testing.assert_array_equal(given.get_offsets(), x[:150, :2])
    is_grey = np.ptp(rows.get_facecolors()[:, :3], axis=1) == 0
    np.testing.assert_array_equal(is_grey, ~model.transduction_.any(axis=1))
    claimed, found = (
        ulmus.plot.reliability(model, x[150:], y[150:], n_bins=1).lines[0].get_xydata()[0]
    )
    assert found == model.score(x[150:], y[150:]) == pytest.approx(claimed, abs=0.1)
    curve = ulmus.plot.label_curve(model, x, few, n_labels=[10, 100, 150], repeats=2).lines[0]
    assert list(curve.get_xdata()) == [10, 100]
    assert curve.get_ydata()[0] < 85 < curve.get_ydata()[1]


def test_what_tags_cannot_do_says_so(tagged):
    x, y, few = tagged
    model = ulmus.SemiSupervisedELMClassifier().fit(x, few)
    for attempt, words in [
        (lambda: model.fit(x, 2 * y), "not all 0 and 1"),
        (lambda: model.fit(x, np.where(np.arange(4) == 1, -1, y)), "row 0 is not"),
        (lambda: model.fit(x, y[:, 0]).accepted(per_tag=True), "fitted to tags"),
        (lambda: model.fit(x[:2], [["a"], ["a", "b"]]), "MultiLabelBinarizer"),
        (lambda: model.fit(x, pd.DataFrame(y, columns=[*"abc", "None"])), "rename the tag 'None'"),
        (lambda: model.fit(x, pd.DataFrame(y, columns=[*"abc", "d|e"])), "rename the tag"),
        (lambda: ulmus.ELMClassifier().fit(x, few), "SemiSupervisedELMClassifier"),
        (lambda: ulmus.ELMClassifier(class_weight="balanced").fit(x, y), "class_weight"),
    ]:
        with pytest.raises(ValueError, match=words):
            attempt()
