#include "methods/experts.hpp"

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "linalg/tile.hpp"
#include "methods/supervised.hpp"
#include "methods/targets.hpp"
#include "methods/views.hpp"

namespace ulmus {
namespace {

// Beyond this many labels, sampled centres stand in for the whole kernel matrix.
constexpr Index most_kernel_rows = 2000;

void center(std::span<double> values) {
  const double mean = sum(values) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

// Solves (a + ridge I) x = b in place.
void solve_ridge(Matrix<double> a, double ridge, Matrix<double>& b) {
  const std::optional<Cholesky> factor = Cholesky::factor(std::move(a), ridge);
  if (!factor) fail("the rows' values or weights span too wide a range; use --scale standard");
  factor->solve(b);
}

// The labelled nodes, as a weighted least-squares problem.
struct Known {
  std::vector<Index> nodes{};
  std::vector<double> weights{};
  std::vector<double> class_shares{};
  Matrix<double> targets{};  // A node's shares less the classes' shares.
};

Known known_nodes(const Matrix<double>& seeds) {
  Known known{.nodes = all_indices(seeds.rows()), .class_shares = std::vector(seeds.cols(), 0.0)};
  std::erase_if(known.nodes, [&](Index node) { return sum(seeds.row(node)) == 0; });
  const double total = sum(seeds.flat());
  for (const Index node : known.nodes) {
    known.weights.push_back(sum(seeds.row(node)));
    axpy<double>(1 / total, seeds.row(node), known.class_shares);
  }
  known.targets = take(seeds, known.nodes);
  for (Index i = 0; i < known.targets.rows(); ++i) {
    for (double& share : known.targets.row(i)) share /= known.weights[i];
    axpy<double>(-1, known.class_shares, known.targets.row(i));
  }
  return known;
}

Matrix<double> kernel_opinion(const Job& job, const Matrix<double>& points, const Known& known,
                              const Labels& classes) {
  const MatrixRows<double> rows(points);
  const Index count = std::ssize(known.nodes);
  if (count > most_kernel_rows) {
    const Options plain{.seed = job.options.seed, .precision = job.options.precision};
    const LayerShape shape{Activation::rbf, std::clamp<Index>(count / 10, most_kernel_rows, 4000)};
    const Outcome fitted =
        fit_supervised({job.context, plain, job.summary}, {shape}, rows, classes);
    return combined_outputs(job.context, fitted.predictor, rows);
  }
  const SelectedRows centers(rows, known.nodes);
  Random random(job.options.seed, Stream::neurons);
  HiddenLayer layer = radial_layer(Activation::rbf, centers, count, random);
  Matrix<double> kernel = Neurons<double>(layer).apply_all(centers);
  for (Index i = 0; i < count; ++i) kernel(i, i) += 0.09 / std::max(known.weights[i], 1e-12);
  Matrix<double> multipliers = known.targets;
  solve_ridge(std::move(kernel), 0.01, multipliers);
  const Network network{std::move(layer), std::move(multipliers),
                        std::vector(known.targets.cols(), 0.0), true};
  return network_outputs(job.context, network, rows);
}

Matrix<double> linear_opinion(const Matrix<double>& points, const Known& known) {
  const Matrix<double> inputs = take(points, known.nodes);
  Matrix<double> weighted = inputs;
  for (Index i = 0; i < inputs.rows(); ++i) {
    for (double& value : weighted.row(i)) value *= known.weights[i];
  }
  const double mean_square =
      squared_norm<double>(points.flat()) / static_cast<double>(points.rows());
  Matrix<double> slopes = product<double>(weighted, Op::transpose, known.targets, Op::plain);
  solve_ridge(product<double>(weighted, Op::transpose, inputs, Op::plain),
              mean_square > 0 ? 0.1 * mean_square : 1, slopes);
  return product<double>(points, Op::plain, slopes, Op::plain);
}

// Linear discriminant analysis of rows that belong to classes by `shares`. The covariance is shrunk
// by a tenth towards a sphere. Log-probabilities stop at -6, as real classes have heavier tails.
Matrix<double> discriminant_opinion(MatrixView<const double> points, const Matrix<double>& shares) {
  const auto n = static_cast<double>(points.rows());
  const std::vector<double> class_shares = mean_row(MatrixRows<double>(shares));
  Matrix<double> means = product<double>(points, Op::transpose, shares, Op::plain);
  Matrix<double> within(points.cols(), points.cols());
  syrk<double>(points, Op::transpose, within);
  const double total_scatter = std::ranges::max(within.flat());
  const Matrix<double> sums = means;
  for (Index j = 0; j < means.rows(); ++j) {
    for (Index k = 0; k < means.cols(); ++k) means(j, k) /= n * class_shares[k] + 1e-12;
  }
  gemm<double>(sums, Op::plain, means, Op::transpose, within, -0.9 / n, 0.9 / n);
  double variance = 1e-9 * total_scatter / n + 1e-200;
  for (Index j = 0; j < within.rows(); ++j) variance += within(j, j) / 0.9;

  Matrix<double> slopes = means;
  solve_ridge(std::move(within), 0.1 * variance / static_cast<double>(points.cols()), slopes);
  std::vector<double> offsets(slopes.cols());
  for (Index j = 0; j < means.rows(); ++j) {
    for (Index k = 0; k < means.cols(); ++k) offsets[k] += means(j, k) * slopes(j, k) / 2;
  }
  Matrix<double> scores = product<double>(points, Op::plain, slopes, Op::plain);
  for (Index i = 0; i < scores.rows(); ++i) axpy<double>(-1, offsets, scores.row(i));
  softmax_rows(1, scores);
  for (double& score : scores.flat()) score = score > 0.0025 ? std::log(score) : -6;
  return scores;
}

// Centres each row, and gives the unlabelled ones a mean squared length of 1.
Matrix<double> standardized(Matrix<double> scores, const Labels& classes) {
  double total = 0;
  Index count = 0;
  for (Index i = 0; i < scores.rows(); ++i) {
    center(scores.row(i));
    if (classes.is_labeled(i)) continue;
    total += squared_norm<double>(scores.row(i));
    ++count;
  }
  const double factor = total > 1e-12 ? std::sqrt(static_cast<double>(count) / total) : 1;
  for (double& score : scores.flat()) score *= factor;
  return scores;
}

// Scales `scores` by their correlation with `teacher`: what cannot follow its lesson is mute.
Matrix<double> as_far_as_it_agrees(Matrix<double> scores, const Matrix<double>& teacher) {
  const auto overlap = dot<double>(scores.flat(), teacher.flat());
  const double sizes = squared_norm<double>(scores.flat()) * squared_norm<double>(teacher.flat());
  const double correlation = overlap > 0 ? overlap / std::sqrt(sizes) : 0;
  for (double& score : scores.flat()) score *= correlation;
  return scores;
}

Matrix<double> frequency_opinion(Index n_nodes, std::vector<double> shares) {
  for (double& share : shares) share = std::log(std::max(share, 1e-9));
  center(shares);
  Matrix<double> scores(n_nodes, std::ssize(shares));
  for (Index i = 0; i < n_nodes; ++i) std::ranges::copy(shares, scores.row(i).begin());
  return scores;
}

}  // namespace

std::vector<double> usual_trust(Index n_classes) {
  // With more rivals, a class needs a wider margin to be as probable.
  const double margin = std::log(n_classes + 1);
  std::vector<double> trust(expert::count);
  trust[expert::graph] = 0.8 * margin;
  trust[expert::discriminant] = 0.7 * margin;
  trust[expert::frequency] = 0.5;
  return trust;
}

Opinions consult_experts(const Job& job, const LabelGraph& graph, const Matrix<double>& seeds,
                         std::span<const Index> nodes, const Matrix<double>& points) {
  const Matrix<double> own_seeds = take(seeds, nodes);
  const Known known = known_nodes(own_seeds);
  const Labels classes = winners(own_seeds, graph.given);
  Opinions opinions(expert::count);
  Matrix<double> shares = opinions[expert::graph] = take(spread(job, graph, seeds), nodes);
  softmax_rows(usual_graph_sharpness, shares);
  put_rows(one_hot(classes, known.nodes), known.nodes, shares);
  opinions[expert::discriminant] = as_far_as_it_agrees(
      standardized(discriminant_opinion(leading_columns(points), shares), classes),
      opinions[expert::graph]);
  opinions[expert::kernel] = standardized(kernel_opinion(job, points, known, classes), classes);
  opinions[expert::linear] = standardized(linear_opinion(points, known), classes);
  opinions[expert::frequency] = frequency_opinion(points.rows(), known.class_shares);
  return opinions;
}

}  // namespace ulmus
