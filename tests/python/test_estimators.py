import pickle

import numpy as np
import pytest
from sklearn.base import clone, is_classifier, is_clusterer
from sklearn.cluster import SpectralClustering
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score, f1_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import ulmus
from ulmus import _calling, _core

ESTIMATORS = [getattr(ulmus, name)() for name in ulmus.__all__ if "ELM" in name]
STACKED = ulmus.PretrainedELMClassifier(n_hidden=50, layers=[20, 20])


def expected_failures(estimator):
    if not is_classifier(estimator) and not isinstance(estimator, ulmus.SemiSupervisedELMRegressor):
        return {}
    reason = "a fit samples rows to choose C, calibrate, place centres and grow trees"
    failures = {f"check_sample_weight_equivalence_on_{k}_data": reason for k in ("dense", "sparse")}
    if isinstance(estimator, ulmus.SemiSupervisedELMClassifier):
        failures["check_classifiers_classes"] = "-1 marks an unlabelled row"
    return failures


@parametrize_with_checks([*ESTIMATORS, STACKED], expected_failed_checks=expected_failures)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


GRAPH_OPTIONS = {
    *("method", "class_prior", "pretrain", "formulation", "smoothness", "graph", "graph_weights"),
    *("n_neighbors", "kernel_width", "l1_alpha", "l1_noise", "l1_positive", "l1_candidates"),
}
PRETRAINING = {"rescale_hidden", "layers"}
NO_KERNEL = GRAPH_OPTIONS - {"kernel_width"} | PRETRAINING | {"activation", "ensemble", "n_members"}
# The core's options that do not apply to each estimator. It must have a keyword for every other.
ABSENT = {
    "ELMClassifier": GRAPH_OPTIONS | PRETRAINING,
    "KernelELMClassifier": NO_KERNEL,
    "KernelELMRegressor": NO_KERNEL | {"class_weight"},
    "ELMRegressor": GRAPH_OPTIONS | PRETRAINING | {"class_weight"},
    "PretrainedELMClassifier": GRAPH_OPTIONS,
    "PretrainedELMRegressor": GRAPH_OPTIONS | {"class_weight"},
    "ELMAutoencoder": GRAPH_OPTIONS | {"class_weight", "ensemble", "n_members", "layers"},
    "SemiSupervisedELMClassifier": {"ensemble", "n_members"},
    "SemiSupervisedELMRegressor": set(_core.default_settings()) - {"scale", "n_components"},
    "UnsupervisedELM": PRETRAINING
    | {"method", "class_prior", "pretrain", "formulation", "smoothness", "graph_weights"}
    | {"activation", "C", "precision", "class_weight", "ensemble", "n_members"},
}


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_keywords_are_the_cores_options_with_their_defaults(estimator):
    keywords = estimator.get_params()
    usual = _core.default_settings()
    wanted = set(usual) - ABSENT[type(estimator).__name__] - {"task", "seed", "no_rescale_hidden"}
    wanted |= {"text", "image", "encoder"} | ({"classes"} if "class_prior" in wanted else set())
    wanted |= {"n_clusters"} if is_clusterer(estimator) else set()
    assert set(keywords) == wanted | {"random_state", "n_jobs", "max_memory", "verbose"}
    # An autoencoder has no labels to choose its form by.
    paper = {"no_rescale_hidden": "true"} if isinstance(estimator, ulmus.ELMAutoencoder) else {}
    assert _calling.settings_of(keywords).items() <= (usual | paper).items()


@pytest.mark.parametrize(
    "estimator",
    [
        ulmus.PretrainedELMClassifier(n_hidden=20, layers=[9], rescale_hidden=False),
        ulmus.PretrainedELMRegressor(n_hidden=20, layers=[9, 8], rescale_hidden=True),
        ulmus.KernelELMClassifier(kernel_width=2.5),
        ulmus.KernelELMRegressor(n_hidden=50),
    ],
)
def test_the_family_loads_as_it_was_saved(wine, estimator, tmp_path):
    x, y, _ = wine
    estimator.fit(x, y).save(tmp_path / "model.ulmus")
    loaded = ulmus.load(tmp_path / "model.ulmus")
    assert (type(loaded), loaded.get_params()) == (type(estimator), estimator.get_params())
    np.testing.assert_array_equal(loaded.predict(x), estimator.predict(x))
    assert loaded.score(x, y) > 0.8


@pytest.mark.parametrize("kind", [ulmus.ELMRegressor, ulmus.PretrainedELMRegressor])
def test_weights_equal_repeats_with_a_fixed_c(wine, kind):
    x, y, _ = wine
    weights = np.arange(len(y)) % 3
    weighted = kind(C=1, n_hidden=40).fit(x, y, sample_weight=weights)
    repeated = kind(C=1, n_hidden=40).fit(x.repeat(weights, axis=0), y.repeat(weights))
    np.testing.assert_allclose(weighted.predict(x), repeated.predict(x), atol=1e-6)


@pytest.mark.parametrize("cuts", [[1], [40, 41, 100]])
def test_batches_give_the_model_of_one_fit(wine, cuts):
    x, y, _ = wine
    x = StandardScaler().fit_transform(x)
    settings = {"C": 10, "scale": "none", "n_hidden": 50}
    values = np.column_stack([100 + y, x[:, 0] ** 2])
    classifier, regressor = ulmus.ELMClassifier(**settings), ulmus.ELMRegressor(**settings)
    for rows in np.split(np.arange(len(y)), cuts):
        classifier.partial_fit(x[rows], y[rows], classes=[0, 1, 2])
        regressor = pickle.loads(pickle.dumps(regressor.partial_fit(x[rows], values[rows])))
    np.testing.assert_allclose(
        regressor.predict(x), clone(regressor).fit(x, values).predict(x), atol=1e-7
    )
    scores = [
        model._apply(_core.Model.predict_values, x)
        for model in (classifier, clone(classifier).fit(x, y))
    ]
    np.testing.assert_allclose(*scores, atol=1e-8)


def test_labeled_folds_give_the_true_figure(wine):
    x, y, few = wine
    model, folds = ulmus.SemiSupervisedELMClassifier(), ulmus.LabeledKFold(3)
    expected = []
    for train, test in folds.split(x, few):
        assert (few[test] != -1).all()
        assert sorted([*train, *test]) == list(range(len(y)))
        predicted = clone(model).fit(x[train], few[train]).predict(x[test])
        expected.append(f1_score(y[test], predicted, average="macro"))
    np.testing.assert_allclose(
        cross_val_score(model, x, few, cv=folds, scoring="f1_macro"), expected
    )
    model.fit(x, few)
    assert model.score(x, few) == np.mean(model.predict(x)[::6] == y[::6])


def test_grid_search_in_two_processes(wine):
    x, y, few = wine
    steps = make_pipeline(StandardScaler(), ulmus.SemiSupervisedELMClassifier())
    grid = {"semisupervisedelmclassifier__n_hidden": [1, 100]}
    search = GridSearchCV(steps, grid, cv=ulmus.LabeledKFold(3), n_jobs=2).fit(x, few)
    assert search.best_estimator_[-1].n_hidden_ == 100
    assert search.score(x, y) > 0.9


@pytest.mark.parametrize("build", [ulmus.l1_graph, ulmus.knn_graph, ulmus.lle_graph])
def test_graphs_feed_clustering(build):
    """Rows lie in three 3-dimensional subspaces, which is what the signed L1-graph is made for."""
    random = np.random.default_rng(0)
    x = np.vstack([random.normal(size=(80, 3)) @ random.normal(size=(3, 20)) for _ in range(3)])
    graph = build(x / np.linalg.norm(x, axis=1, keepdims=True))
    clusters = SpectralClustering(3, affinity="precomputed", random_state=0).fit_predict(graph)
    assert adjusted_rand_score(np.repeat([0, 1, 2], 80), clusters) > 0.9


@pytest.mark.parametrize("build", [ulmus.l1_graph, ulmus.knn_graph, ulmus.lle_graph])
def test_selm_takes_a_callers_graph(wine, build):
    x, _, few = wine
    graph = build(x)
    model = ulmus.SemiSupervisedELMClassifier(method="selm")
    built = clone(model).set_params(graph=build.__name__.removesuffix("_graph")).fit(x, few)
    np.testing.assert_allclose(
        model.fit(x, few, graph=graph).predict_proba(x), built.predict_proba(x)
    )


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"n_hidden": 0}, "n_hidden is '0'; it must be a whole number from 1 to 1000000"),
        ({"random_state": -1}, "random_state is '-1'; it must be a whole number from 0 to "),
        ({"pretrain": True}, 'pretrain needs method="selm"'),
        ({"scale": "a --b-c"}, "scale is 'a --b-c'; it must be one of auto|"),
    ],
)
def test_errors_name_the_keyword_and_leave_the_users_text(wine, keywords, message):
    with pytest.raises(ValueError) as error:
        ulmus.SemiSupervisedELMClassifier(**keywords).fit(*wine[:2])
    assert str(error.value).startswith(message)


def test_advice_that_only_the_command_can_follow_is_left_out(wine):
    with pytest.raises(ValueError, match="only one class, '1'; label a row of each class$"):
        ulmus.ELMClassifier().fit(wine[0], np.ones(len(wine[0]), int))


def test_suggestions_start_from_no_labels(wine):
    x, y, _ = wine
    given = np.full(len(y), None)
    with pytest.warns(UserWarning, match="no row has a label"):
        model = ulmus.SemiSupervisedELMClassifier().fit(x, given)
    with pytest.raises(NotFittedError):
        model.predict(x)
    first = model.suggest(6)
    given[first] = y[first]
    assert model.fit(x, given).score(x, y) > 0.9
    assert len({*first, *model.suggest(6)}) == 12


def test_class_prior_and_contradictions(wine, tmp_path):
    x, y, few = wine
    model = ulmus.SemiSupervisedELMClassifier(class_prior={0: 59, 1: 71, 2: 48}).fit(x, few)
    np.testing.assert_allclose(np.bincount(model.transduction_), [59, 71, 48], atol=2)
    model.save(tmp_path / "m")
    assert ulmus.load(tmp_path / "m").class_prior == "0=59,1=71,2=48"
    few[1] = 2
    assert 1 in model.fit(x, few).contradicted_
