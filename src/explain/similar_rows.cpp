#include "explain/similar_rows.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/random.hpp"
#include "core/subset.hpp"
#include "graph/neighbors/layout.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"
#include "model/model_data.hpp"

namespace ulmus {
namespace {

std::vector<double> input_relevance(const ModelData& model) {
  const auto& [input, predictor, support] = model.groups[0];
  const auto kernels = predictor.bodies<Kernels>();
  return kernels.empty() ? std::vector<double>(input.n_inputs(), 1) : kernels[0]->layer.scale;
}

}  // namespace

Index max_held_rows(const Model& model, Index wanted) {
  return tile_rows(model.data().groups[0].input.n_inputs(), wanted);
}

Matrix<double> row_map(const Context& context, const Model& model, const Samples& samples) {
  const Matrix<double> points = scaled_columns(
      materialize<double>(MappedRows(samples, model.data().groups[0].input).inputs()),
      input_relevance(model.data()));
  return plane_layout(context, MatrixRows<double>(points), model.options().seed);
}

std::vector<std::vector<Index>> nearest_labeled(const Context& context, const Model& model,
                                                const Samples& samples, const Labels& labels) {
  return nearest_labeled(context, model, samples, labels, samples, std::identity());
}

std::vector<std::vector<Index>> nearest_labeled(const Context& context, const Model& model,
                                                const Samples& samples, const Labels& labels,
                                                const Samples& others,
                                                const std::function<Index(Index)>& itself) {
  constexpr Index n_nearest = 3;
  targets_of(labels, model.options().task, samples.rows());  // Checks them.
  const ThreadScope threads(context);
  std::vector<Index> labeled = indices_where(labels.rows(), [&](Index row) {
    return labels.is_labeled(row) && weight_of(labels.weights, row) > 0;
  });
  labeled =
      Random(model.options().seed, Stream::samples).sample(labeled, max_held_rows(model, 10'000));
  std::vector<std::vector<Index>> nearest(others.rows());
  if (labeled.empty()) return nearest;

  // With relevance s, row x is nearest to the row l of the least |s l|^2 - 2 x (s^2 l).
  const InputMap& map = model.data().groups[0].input;
  const MappedRows rows(others, map);
  const std::vector<double> relevance = input_relevance(model.data());
  const Matrix<double> points = scaled_columns(
      materialize<double>(MappedRows(Subset(samples, labeled).samples(), map).inputs()), relevance);
  const Matrix<double> weights = transposed<double>(scaled_columns(points, relevance).view());
  std::vector<double> norms(labeled.size());
  for (Index k = 0; k < points.rows(); ++k) norms[k] = squared_norm<double>(points.row(k));
  Progress progress(context, "Finding like rows", others.rows());
  parallel_chunks(others.rows(), tile_rows(points.cols(), 128), [&](Index first, Index count) {
    Matrix<double> products(count, points.rows());
    Tile<double>(rows.inputs(), first, count).multiply(weights, products);
    for (Index i = 0; i < count; ++i) {
      const Index own = itself(first + i);
      std::vector<std::pair<double, Index>> ranked;
      for (Index k = 0; k < points.rows(); ++k) {
        if (labeled[k] != own) ranked.emplace_back(norms[k] - 2 * products(i, k), labeled[k]);
      }
      const auto end = ranked.begin() + std::min(n_nearest, std::ssize(ranked));
      std::ranges::partial_sort(ranked, end);
      for (auto other = ranked.begin(); other != end; ++other)
        nearest[first + i].push_back(other->second);
    }
    progress.advance(count);
  });
  return nearest;
}

}  // namespace ulmus
