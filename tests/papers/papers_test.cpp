// Each method, through the public interface, against its paper's equations.
#include "linalg/kernels.hpp"
#include "model/model_data.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

Options unscaled(Method method, std::vector<double> c) {
  return {.method = method, .n_hidden = 8, .C = std::move(c), .scale = Scale::none};
}

Dense scores(const Blobs& data, const Options& options, const SparseMatrix* graph = nullptr) {
  return fit({}, data.x, data.labels, options, graph).model.predict_values(data.x);
}

HiddenLayer pretrained_layer(const Dense& x, double c) {
  const Dense decoder = ridge(hidden(drawn_layer(x.cols(), 8), x), x, c);
  HiddenLayer layer{Activation::sigmoid, converted<float>(flip(decoder).view())};
  for (Index j = 0; j < 8; ++j)
    layer.bias.push_back(sum(decoder.row(j)) / static_cast<double>(x.cols()));
  return layer;
}

TEST(Elm, FollowsEquation7) {
  const Blobs data = blobs(60, 5, 60);
  const Dense h = hidden(drawn_layer(5, 8), data.x);
  EXPECT_LT(
      gap(scores(data, unscaled(Method::elm, {10})), times(h, ridge(h, targets(data.labels), 10))),
      1e-9);
}

TEST(Elm, PretrainedFollowsAlgorithm1) {
  const Blobs data = blobs(60, 5, 60);
  const Dense h = hidden(pretrained_layer(data.x, 10), data.x);
  Options options = unscaled(Method::pelm, {10});
  options.rescale_hidden = false;
  EXPECT_LT(gap(scores(data, options), times(h, ridge(h, targets(data.labels), 10))), 1e-6);
}

// Two classes that no line parts: the signs of two features agree, or differ.
Blobs crossed(Index rows) {
  Blobs data{noise(rows, 4), {.classes = {"a", "b"}}};
  for (Index i = 0; i < rows; ++i)
    data.labels.indices.push_back(data.x(i, 0) * data.x(i, 1) > 0 ? 1 : 0);
  return data;
}

TEST(Elm, ValidationRescalesNeuronsThatTurnLinear) {
  const Blobs data = crossed(300);
  Options options{.method = Method::pelm, .n_hidden = 200, .scale = Scale::none};
  const Dense chosen = scores(data, options);
  options.rescale_hidden = true;
  EXPECT_EQ(scores(data, options), chosen);
  options.rescale_hidden = false;
  EXPECT_GT(gap(scores(data, options), chosen), 0.5);
}

TEST(Layers, PassTheirCentredOutputsOn) {
  const Blobs data = blobs(90, 5, 30);
  Options options = unscaled(Method::pelm, {10});
  options.layers = {7, 6};
  const Model model = fit({}, data.x, data.labels, options).model;
  const Predictor& predictor = model.data().groups[0].predictor;
  ASSERT_EQ(predictor.layers.size(), 2U);
  Dense x = data.x;
  for (const LowerLayer& layer : predictor.layers) {
    x = hidden(layer.hidden, x);
    for (Index i = 0; i < x.rows(); ++i) {
      for (Index j = 0; j < x.cols(); ++j) x(i, j) = (x(i, j) - layer.mean[j]) * layer.factor;
    }
    // Over all rows, the unlabelled too.
    EXPECT_NEAR(sum(flip(x).row(0)), 0, 1e-9);
    EXPECT_NEAR(squared_norm<double>(x.flat()) / 90, 12, 1e-9);
  }
  EXPECT_EQ(x.cols(), 6);
  const Dense h = hidden(predictor.bodies<Network>()[0]->layer, x);
  EXPECT_LT(gap(model.transform(data.x), h), 1e-9);
  const Dense output =
      ridge(take(h, all_indices(30)), take(targets(data.labels), all_indices(30)), 10);
  EXPECT_LT(gap(model.predict_values(data.x), times(h, output)), 1e-8);
}

TEST(Layers, CombineWithEveryFormulation) {
  const Blobs data = blobs(150, 8, 30);
  for (const Formulation formulation :
       {Formulation::paper, Formulation::objective, Formulation::propagate}) {
    const Options options{.method = Method::selm,
                          .n_hidden = 12,
                          .pretrain = true,
                          .graph = GraphKind::knn,
                          .formulation = formulation,
                          .layers = {20}};
    const Model model = fit({}, data.x, data.labels, options).model;
    EXPECT_EQ(model.data().groups[0].predictor.bodies<Network>()[0]->layer.weights.rows(), 20);
    EXPECT_GT(share_right(model.predict_proba(data.x)), 0.95);
  }
  EXPECT_ERROR(scores(data, {.method = Method::elm, .layers = {20}}), "needs");
}

Dense gaussian_kernel(const Dense& x, double width) {
  Dense kernel(x.rows(), x.rows());
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < x.rows(); ++j)
      kernel(i, j) = std::exp(-squared_distance<double>(x.row(i), x.row(j)) / (2 * square(width)));
  }
  return kernel;
}

TEST(KernelElm, SolvesTheWeightedKernelSystem) {
  Blobs data = blobs(60, 5, 60);
  const Dense kernel = gaussian_kernel(data.x, 2);
  Dense system = kernel;
  for (Index i = 0; i < 60; ++i) {
    data.labels.weights.push_back(0.5 + static_cast<double>(i % 4));
    system(i, i) += 1 / (10 * data.labels.weights[i]);
  }
  const Options options{.method = Method::kelm, .C = {10}, .scale = Scale::none, .kernel_width = 2};
  EXPECT_LT(gap(scores(data, options), times(kernel, solve(system, 0, targets(data.labels)))),
            1e-5);
}

TEST(KernelElm, ChoosesItsWidthAndSamplesItsCentres) {
  const Blobs data = crossed(400);
  for (const Index most : {400, 80}) {
    const Options options{.method = Method::kelm, .n_hidden = most};
    EXPECT_EQ(fit({}, data.x, data.labels, options).model.info().n_hidden, most);
    EXPECT_GT(std::get<ClassScores>(evaluate({}, data.x, data.labels, options, {.folds = 4}).scores)
                  .accuracy,
              0.88);
  }
}

TEST(Elm, AutoencoderRebuildsAndEncodes) {
  const Dense x = noise(50, 5);
  const Model model = fit_autoencoder({}, x, unscaled(Method::pelm, {10})).model;
  const Dense h = hidden(drawn_layer(5, 8), x);
  EXPECT_LT(gap(model.predict_values(x), times(h, ridge(h, x, 10))), 1e-9);
  EXPECT_LT(gap(model.transform(x), hidden(pretrained_layer(x, 10), x)), 1e-6);
}

TEST(Elm, RescaledNeuronsHaveInputsOfDeviationTwo) {
  const Dense x = noise(300, 5);
  Options options = unscaled(Method::pelm, {0.01});
  options.rescale_hidden = true;
  Dense sums = flip(fit_autoencoder({}, x, options).model.transform(x));
  for (double& value : sums.flat()) value = std::log(value / (1 - value));
  for (Index j = 0; j < 8; ++j) {
    const double mean = sum(sums.row(j)) / 300;
    EXPECT_LE(std::abs(mean), 1);
    EXPECT_NEAR(times(sums, flip(sums))(j, j) / 300 - square(mean), 4, 0.02);
  }
}

TEST(Elm, WeightedSchemesWeighEachRowByItsClass) {
  Blobs data = blobs(60, 5, 60);
  for (Index i = 0; i < 30; ++i) data.labels.indices[i] = 0;  // Sizes 40, 10 and 10.
  const Dense h = hidden(drawn_layer(5, 8), data.x);
  for (const auto& [scheme, factor] :
       {std::pair{ClassWeight::balanced, 1.0}, {ClassWeight::golden, 0.618}}) {
    Dense w(60, 60);
    for (Index i = 0; i < 60; ++i) w(i, i) = data.labels.indices[i] == 0 ? factor / 40 : 0.1;
    const Dense hw = times(flip(h), w);
    Options options = unscaled(Method::elm, {10});
    options.class_weight = scheme;
    EXPECT_LT(gap(scores(data, options),
                  times(h, solve(times(hw, h), 0.1, times(hw, targets(data.labels))))),
              1e-9);
  }
}

TEST(Elm, VotingFollowsTheMajorityOfSeven) {
  const Blobs data = blobs(90, 12, 90, 0.5);
  Dense votes(90, 3);
  for (std::uint64_t member = 0; member < 7; ++member) {
    const Dense h = hidden(drawn_layer(12, 8, member), data.x);
    const Dense outputs = times(h, ridge(h, targets(data.labels), 10));
    for (Index i = 0; i < 90; ++i) ++votes(i, argmax(outputs.row(i)));
  }
  Options options = unscaled(Method::elm, {10});
  options.ensemble = Ensemble::voting;
  const auto predicted = fit({}, data.x, data.labels, options).model.predict(data.x);
  for (Index i = 0; i < 90; ++i) EXPECT_EQ(votes(i, predicted[i]), std::ranges::max(votes.row(i)));
}

TEST(Elm, ValidatedEnsembleKeepsHalfAndCombinesWithPretraining) {
  const Blobs data = blobs(90, 12, 90);
  Options options = unscaled(Method::pelm, {10});
  options.ensemble = Ensemble::validated;
  const Model model = fit({}, data.x, data.labels, options).model;
  EXPECT_EQ(model.info().n_networks, 10);
  EXPECT_EQ(share_right(model.predict_proba(data.x)), 1);
}

TEST(Elm, ChoosesCFromAList) {
  const Blobs data = blobs(90, 5, 90);
  EXPECT_EQ(fit({}, data.x, data.labels, unscaled(Method::elm, {1e-6, 10, 1e-4})).model.info().C,
            10);
}

struct GraphProblem {
  explicit GraphProblem(GraphWeights weights) {
    options.graph_weights = weights;
    graph = build_graph({}, data.x, options).weights;
    laplacian = plus(Dense(60, 60), -1, dense(graph));
    for (Index i = 0; i < 60; ++i) laplacian(i, i) -= sum(laplacian.row(i));
    for (Index i = 0; i < 15; ++i) mask(i, i) = 1;
  }

  // H ((J + lambda L') H)^+ J T.
  Dense equation_29(const Dense& h) const {
    return times(h,
                 ridge(times(plus(mask, 0.1, flip(laplacian)), h), targets(data.labels), infinity));
  }

  Blobs data = blobs(60, 5, 15);
  Options options = unscaled(Method::selm, {});
  SparseMatrix graph;
  Dense laplacian;
  Dense mask{60, 60};
};

TEST(Selm, PaperFormulationFollowsEquation29) {
  for (const GraphWeights weights : {GraphWeights::raw, GraphWeights::symmetric}) {
    const GraphProblem p(weights);
    const Dense expected = p.equation_29(hidden(drawn_layer(5, 8), p.data.x));
    EXPECT_LT(gap(scores(p.data, p.options), expected), 1e-7);
    EXPECT_LT(gap(scores(p.data, p.options, &p.graph), expected), 1e-7);
  }
}

TEST(Selm, PretrainsOnAllRows) {
  GraphProblem p(GraphWeights::symmetric);
  p.options.pretrain = true;
  p.options.rescale_hidden = false;
  p.options.C = {10};
  EXPECT_LT(gap(scores(p.data, p.options),
                p.equation_29(hidden(pretrained_layer(p.data.x, 10), p.data.x))),
            1e-5);
}

TEST(Selm, ObjectiveFormulationMinimisesEquation14) {
  GraphProblem p(GraphWeights::symmetric);
  p.options.formulation = Formulation::objective;
  p.options.C = {10};
  const Dense h = hidden(drawn_layer(5, 8), p.data.x);
  const Dense system = times(flip(h), times(plus(p.mask, 0.1, p.laplacian), h));
  EXPECT_LT(gap(scores(p.data, p.options),
                times(h, solve(system, 0.1, times(flip(h), targets(p.data.labels))))),
            1e-9);
  p.options.graph_weights = GraphWeights::raw;
  EXPECT_ERROR(scores(p.data, p.options), "unbounded");
}

}  // namespace
}  // namespace ulmus
