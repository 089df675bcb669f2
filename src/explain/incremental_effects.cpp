#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/execution.hpp"
#include "explain/effects.hpp"
#include "learners/terms/term_variants.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// What the replacements make of a row at one stage of the map: its features, or its inputs.
class ReplacedStage {
 public:
  // Row k of `typical` has every column's kth replacement. `sources` gives each value's column.
  ReplacedStage(const RowSource& typical, const std::vector<Index>& sources, Index n_columns)
      : typical_(materialize<double>(typical)), of_columns_(n_columns) {
    for (std::int32_t j = 0; j < std::ssize(sources); ++j) of_columns_[sources[j]].push_back(j);
  }

  InputChanges changes(std::span<const double> row, Index column, Replacement other) const {
    InputChanges changed;
    for (const std::int32_t j : of_columns_[column]) {
      if (const double value = typical_(other.position, j); value != row[j])
        changed.push_back({j, value});
    }
    return changed;
  }

 private:
  Matrix<double> typical_;
  std::vector<std::vector<std::int32_t>> of_columns_;
};

Matrix<double> typical_cells(const Profile& profile) {
  Matrix<double> cells(n_typical_values + 1, profile.values.rows(), not_a_number);
  for (Index j = 0; j < cells.cols(); ++j) {
    for (Index k = 0; k < n_typical_values; ++k) {
      if (profile.shares(j, k) > 0) cells(k, j) = profile.values(j, k);
    }
  }
  return cells;
}

std::vector<Index> input_sources(const Samples& samples, const InputMap& map) {
  if (!map.tabular) return EncodedRows(samples, map.columns).feature_columns();
  return take(EncodedRows(samples, map.columns, Categories::coded).feature_columns(),
              map.tabular->sources());
}

class IncrementalExplainer {
 public:
  // `typical` are the typical_cells(), and `mapped` those rows in the model's map.
  IncrementalExplainer(const Explained& explained, const Samples& typical, const MappedRows& mapped)
      : explained_(explained),
        model_(explained.model.data()),
        group_(model_.groups[0]),
        rows_(explained.samples, group_.input),
        features_(mapped.features(), EncodedRows(typical, group_.input.columns).feature_columns(),
                  typical.cols()),
        inputs_(mapped.inputs(), input_sources(typical, group_.input), typical.cols()),
        terms_(group_.predictor.terms) {}

  RowEffects effects(Index row) const {
    const Index n_columns = explained_.cells.cols();
    RowEffects found{std::vector<double>(n_columns), std::vector<double>(n_columns)};
    std::vector<double> features(rows_.features().cols());
    std::vector<double> inputs(rows_.inputs().cols());
    explained_.cells.read(row, found.cells);
    rows_.features().read(row, features);
    rows_.inputs().read(row, inputs);

    // The first variant is the row itself.
    const std::vector<double>& center = group_.support.center;
    std::vector<InputChanges> variants(1);
    std::vector<double> distances{squared_distance<double>(features, center)};
    std::vector<std::pair<Index, double>> columns_and_shares(1);
    for (Index j = 0; j < n_columns; ++j) {
      if (!is_used(model_.columns[j])) continue;
      for (const Replacement other : replacements(model_.profile, j, found.cells[j])) {
        variants.push_back(inputs_.changes(inputs, j, other));
        columns_and_shares.emplace_back(j, other.share);
        double distance = distances[0];
        for (const auto [f, value] : features_.changes(features, j, other))
          distance += square(value - center[f]) - square(features[f] - center[f]);
        distances.push_back(distance);
      }
    }
    Matrix<double> results = terms_.outputs(inputs, variants);
    if (model_.classifies()) to_probabilities(group_, distances, results);
    model_.calibration.apply(results);
    const Index output = explained_.outputs[row];
    for (Index v = 1; v < results.rows(); ++v) {
      const auto [j, share] = columns_and_shares[v];
      found.of_columns[j] += share * (results(0, output) - results(v, output));
    }
    return found;
  }

 private:
  const Explained& explained_;
  const ModelData& model_;
  const GroupModel& group_;
  MappedRows rows_;
  ReplacedStage features_;
  ReplacedStage inputs_;
  TermVariants terms_;
};

}  // namespace

bool has_separate_inputs(const ModelData& model) {
  const auto& [input, predictor, support] = model.groups[0];
  return model.groups.size() == 1 && std::ranges::none_of(model.columns, has_content) &&
         !input.projection && !input.scaling.unit_norm && predictor.layers.empty() &&
         !predictor.votes && !model.is_clustering;
}

void incremental_effects(const Explained& explained, const VisitEffects& visit) {
  const ModelData& model = explained.model.data();
  const Matrix<double> cells = typical_cells(model.profile);
  const Samples typical(cells.view(), model.columns);
  const IncrementalExplainer explainer(explained, typical,
                                       MappedRows(typical, model.groups[0].input));
  Progress progress(explained.context, "Explaining", explained.samples.rows());
  serial_chunks(explained.samples.rows(), 256, [&](Index first, Index count) {
    std::vector<RowEffects> rows(count);
    parallel_each(count, 1, [&](Index i) {
      rows[i] = explainer.effects(first + i);
      progress.advance();
    });
    std::ranges::for_each(rows, visit);
  });
}

}  // namespace ulmus
