import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.datasets import load_digits, make_blobs

import ulmus


def answer_questions(session, truth, count):
    rows = []
    for _ in range(count):
        rows.extend(session.suggest(1))
        session.answer(rows[-1], truth[rows[-1]])
    return rows


def predicted(session):
    return session.classes[session.probabilities.argmax(axis=1)]


def test_fifty_answers_on_the_digits_beat_a_hundred_random_labels():
    x, y = load_digits(return_X_y=True)
    session = ulmus.Session(x)
    rows = answer_questions(session, y, 50)
    accuracy = (predicted(session) == y).mean()

    def cold(labeled):
        given = np.where(np.isin(np.arange(len(y)), labeled), y, -1)
        return (ulmus.SemiSupervisedELMClassifier().fit(x, given).transduction_ == y).mean()

    assert abs(accuracy - cold(rows)) < 0.01
    assert accuracy > cold(np.random.default_rng(0).choice(len(y), 100, replace=False))


def test_the_questions_do_not_depend_on_the_background_fit():
    x, y = make_blobs(300, 5, centers=4, cluster_std=4, random_state=0)
    asked = [answer_questions(ulmus.Session(x, n_jobs=n), y, 20) for n in (1, 2)]
    assert asked[0] == asked[1]


@pytest.mark.parametrize(
    "classes", [[10, 2, -1], ["10", "2", "7"], ["b", "a", "é"], [0.5, 2.0, 1.5]]
)
def test_classes_keep_their_type_in_the_model(classes, tmp_path):
    x, codes = make_blobs(90, 3, random_state=1)
    truth = np.array(classes)[codes]
    session = ulmus.Session(x)
    answer_questions(session, truth, 7)
    assert list(predicted(session)) == list(truth)
    model = session.model()
    assert list(model.predict(x)) == list(model.transduction_) == list(truth)
    assert list(model.classes_[model.label_distributions_.argmax(axis=1)]) == list(truth)
    model.save(tmp_path / "model.ulmus")
    assert list(map(str, ulmus.load(tmp_path / "model.ulmus").predict(x))) == list(map(str, truth))


def test_answers_can_be_changed_and_taken_back():
    x, y = make_blobs(90, 3, random_state=1)
    session = ulmus.Session(scipy.sparse.csr_array(x), np.where(np.arange(90) < 9, y, -1), n_jobs=1)
    session.answer(20, 7)
    assert list(session.classes) == [0, 1, 2, 7]
    first = session.model()
    session.answer(20, 1)
    assert session.probabilities[20].tolist() == [0, 1, 0]
    for nothing in (None, np.nan):
        session.answer(20, nothing)
        assert 20 in session.suggest(90)
    assert list(first.classes_) == [0, 1, 2, 7]
    assert list(session.model().classes_) == [0, 1, 2]


def test_a_text_starts_from_the_names_of_its_classes(topics):
    frame, truth = topics
    session = ulmus.Session(list(frame["message"]), classes=sorted(set(truth)), encoder="none")
    before = (predicted(session) == truth).mean()
    answer_questions(session, truth, 6)
    assert 0.5 < before <= (predicted(session) == truth).mean()
    with pytest.raises(ValueError, match="'other' is not among classes"):
        session.answer(0, "other")


def test_an_answer_spells_a_listed_class_in_any_case(topics):
    frame, truth = topics
    session = ulmus.Session(list(frame["message"]), classes=sorted(set(truth)), encoder="none")
    session.answer(1, " Billing")
    assert list(session.classes) == ["billing", "delivery", "login"]
    assert session.probabilities[1].tolist() == [1, 0, 0]
    assert session.model().transduction_[1] == "billing"


def test_it_turns_to_the_columns_that_the_answers_bear_out(topics):
    random = np.random.default_rng(1)
    truth = random.integers(2, size=150)
    frame = pd.DataFrame({"note": topics[0]["message"], "size": truth + random.normal(0, 0.1, 150)})
    session = ulmus.Session(frame, encoder="none", n_jobs=1)
    answer_questions(session, truth, 24)
    assert (predicted(session) == truth).mean() > 0.95
    answer_questions(session, truth, 2)
    assert (predicted(session) == truth).mean() > 0.95
    assert (session.model().predict(frame[["size", "note"]]) == truth).mean() > 0.95


def test_bad_answers_are_refused_and_change_nothing():
    session = ulmus.Session(make_blobs(30, random_state=0)[0])
    for row, label, cause in [(30, 1, "no row 30"), (-1, 1, "no row -1"), (0, [1], "one value")]:
        with pytest.raises(ValueError, match=cause):
            session.answer(row, label)
    with pytest.raises(TypeError):
        session.answer(0.5, 1)
    assert session.probabilities.shape == (30, 0)
    session.answer(0, "only")
    assert (session.probabilities == 1).all()
    with pytest.raises(ValueError, match="only one class"):
        session.model()


def test_the_interpreter_exits_while_a_fit_runs():
    program = (
        "import numpy, ulmus\n"
        "session = ulmus.Session(numpy.random.default_rng(0).random((3000, 20)))\n"
        "for row in range(300): session.answer(row, row % 30)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, b"")


def test_a_search_finds_words_phrases_and_cells():
    frame = pd.DataFrame(
        {
            "text": ["Top  up my card", "A laptop, up to date", "CARDS: top-up", "我的卡丢了"] * 3,
            "home town": ["Lyon", "Bern", None] * 4,
            "age": np.arange(12) * 10,
            "opened": pd.date_range("2024-01-20", periods=12, freq="10D"),
        }
    )
    session = ulmus.Session(frame, text="text", encoder="none", n_jobs=1)

    def found(query, n=12):
        return sorted(session.search(query, n))

    assert found("card top", 6) == [0, 2, 4, 6, 8, 10]
    assert found('"top up"', 3) == [0, 4, 8]
    assert found("卡丢", 3) == [3, 7, 11]
    assert found("text = top") == [0, 2, 4, 6, 8, 10]
    assert found("Home Town: lyon") == [0, 3, 6, 9]
    assert found("home town =") == [2, 5, 8, 11]
    assert found("age > 9, age <= 30") == [1, 2, 3]
    assert found("opened = 2024-02") == [2, 3, 4]
    assert found("opened < 2024-02") == [0, 1]
    assert found("laptop, age >= 50", 2) == [5, 9]
    for query, n, cause in [
        ("town = Bern", 1, "no column"),
        ("age > 3,5", 1, "holds numbers"),
        ("opened < 1/2/2024", 1, "holds dates"),
        ("text > a", 1, "no order"),
        ("a", 0, "at least"),
        (12, 1, "no row"),
    ]:
        with pytest.raises(ValueError, match=cause):
            session.search(query, n)


def test_searched_rows_teach_and_test_nothing(topics):
    frame, truth = topics
    session = ulmus.Session(frame[["message"]], n_jobs=1)
    for meaning, topic in [("money", "billing"), ("post", "delivery"), ("sign in", "login")]:
        (first,) = session.search(meaning, 1)
        rows = session.search(first, 10)
        assert first not in rows and set(truth[[first, *rows]]) == {topic}
        for row in rows:
            session.answer(row, topic)
    model = session.model()
    assert model.estimate_ is None and (model.transduction_ == truth).mean() > 0.95


def test_classes_are_renamed_and_merged():
    x, y = load_digits(return_X_y=True)
    session = ulmus.Session(x, np.where((np.arange(len(y)) < 100) & (y < 3), y, -1), n_jobs=1)
    session.rename(0, 7)
    assert session.classes.tolist() == [1, 2, 7]
    session.rename(2, 1)
    predicted = session.model().predict(x[y < 3])
    assert (predicted == np.where(y[y < 3] == 0, 7, 1)).mean() > 0.97
    with pytest.raises(ValueError, match="no class '0'"):
        session.rename(0, 1)
    with pytest.raises(ValueError, match="fixes the classes"):
        ulmus.Session(x, classes=[0, 1], n_jobs=1).rename(0, 1)


def test_the_example_on_exploring_runs(root):
    names = {}
    exec(
        re.search(r"```python\n(.*?)```", (root / "docs/exploring.md").read_text(), re.S)[1], names
    )
    assert names["session"].classes.tolist() == ["billing"]
    assert sorted(names["session"].search("refund", 2)) == [0, 1]


def test_a_session_of_tags_adds_them_as_they_come():
    x = np.random.default_rng(0).normal(size=(200, 3))
    names, truth = np.array(["high", "right", "up"]), (x > 0).astype(int)
    session = ulmus.Session(x, task="multilabel", n_jobs=1)
    assert session.predictions.shape == (200, 0)
    given = pd.DataFrame(-1, range(200), names)
    for _ in range(40):
        (row,) = session.suggest()
        session.answer(row, names[truth[row] == 1])
        given.loc[row] = truth[row]
    assert session.classes.tolist() == names.tolist()
    assert (session.predictions == truth).mean() > 0.9
    cold = ulmus.SemiSupervisedELMClassifier().fit(x, given)
    model = session.model()
    np.testing.assert_allclose(model.predict_proba(x), cold.predict_proba(x), atol=1e-6)
    assert np.array_equal(model.transduction_, cold.transduction_)
    assert np.array_equal(ulmus.Session(x, given).predictions, cold.transduction_)
    with pytest.raises(ValueError, match="rename the tag"):
        session.answer(0, ["up|high"])
    with pytest.raises(ValueError, match="not among"):
        ulmus.Session(x, task="multilabel", classes=names).answer(0, ["down"])


@pytest.mark.parametrize("weights", [[3, 2, 0], [[3, 0], [2, 1], [0, 1]]])
def test_a_session_of_values_gives_the_regressors_fit(weights):
    x = np.random.default_rng(0).normal(size=(200, 3))
    truth = x @ np.array(weights)
    session = ulmus.Session(x, task="regress", n_jobs=1)
    assert np.isnan(session.predictions).all()
    given = np.full_like(truth, np.nan)
    for _ in range(15):
        (row,) = session.suggest()
        session.answer(row, truth[row])
        given[row] = truth[row]
    cold = ulmus.SemiSupervisedELMRegressor().fit(x, given)
    np.testing.assert_allclose(session.predictions, cold.transduction_, atol=1e-6)
    np.testing.assert_allclose(session.model().predict(x), cold.predict(x), atol=1e-6)
    assert np.abs(session.predictions - truth).mean() < 0.5
    for label, cause in (("many", "not a finite number"), ([1, 2, 3], "the other labels have")):
        with pytest.raises(ValueError, match=cause):
            session.answer(0, label)
    with pytest.raises(ValueError, match="use predictions"):
        _ = session.probabilities
