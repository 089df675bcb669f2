#include "model/outliers.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "features/fitted_cells.hpp"
#include "linalg/distances.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

void mark_remote_rows(const Coverage& coverage, const MappedRows& rows, std::vector<Cover>& marks) {
  const Index n_rows = std::ssize(marks);
  const Index tile = tile_rows(coverage.landmarks.cols(), 16384);
  for (Index first = 0; first < n_rows; first += tile) {
    std::vector<Index> chosen = all_indices(std::min(tile, n_rows - first));
    for (Index& row : chosen) row += first;
    const std::vector<double> scores =
        remoteness(coverage, compared_points(rows, chosen, coverage.factors));
    for (std::size_t i = 0; i < chosen.size(); ++i)
      marks[chosen[i]] = std::max(marks[chosen[i]], coverage.cover_at(scores[i]));
  }
}

// A feature is level beyond the training rows' range, so no distance shows a later period.
void mark_other_periods(const ModelData& model, const Samples& samples, std::vector<Cover>& marks) {
  const std::vector<Index> dates = indices_where(model.profile.ranges.rows(), [&](Index j) {
    return model.columns[j].kind == ColumnKind::date;
  });
  if (dates.empty()) return;
  const FittedCells source(samples, model.columns);
  std::vector<double> cells(model.columns.size());
  for (Index row = 0; row < samples.rows(); ++row) {
    source.read(row, cells);
    for (const Index j : dates) {
      const std::span<const double> range = model.profile.ranges.row(j);
      if (cells[j] < range[0] || cells[j] > range[1]) marks[row] = Cover::outlier;
    }
  }
}

// For each point, how many of the landmarks it equals, to float32's precision.
std::vector<Index> count_equals(const Matrix<float>& points, const Matrix<float>& landmarks) {
  std::vector<Index> counts(points.rows());
  visit_distances(points, landmarks, [&](Index i, std::span<float> distances) {
    const float slack = 1e-5F * squared_norm<float>(points.row(i));
    counts[i] = std::ranges::count_if(distances, [&](float gap) { return gap <= slack; });
  });
  return counts;
}

}  // namespace

const RowSource& compared_rows(const MappedRows& rows) {
  return std::ranges::any_of(rows.map().columns, has_content) ? rows.features() : rows.inputs();
}

Matrix<float> compared_points(const MappedRows& rows, std::vector<Index> chosen,
                              std::span<const double> factors) {
  Matrix<float> points = materialize<float>(SelectedRows(compared_rows(rows), std::move(chosen)));
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j < std::ssize(factors); ++j) points(i, j) *= static_cast<float>(factors[j]);
  }
  return points;
}

std::vector<Cover> row_covers(const ModelData& model, const Samples& samples) {
  std::vector<Cover> marks(samples.rows(), Cover::covered);
  for (std::size_t k = 0; k < model.coverage.size(); ++k) {
    if (!model.coverage[k].landmarks.empty())
      mark_remote_rows(model.coverage[k], MappedRows(samples, model.groups[k].input), marks);
  }
  if (!model.coverage.empty()) mark_other_periods(model, samples, marks);
  return marks;
}

std::vector<Index> learned_rows(const ModelData& model, const Samples& samples) {
  constexpr double min_distinct_share = 0.9;
  for (std::size_t k = 0; k < model.coverage.size(); ++k) {
    const Matrix<float>& landmarks = model.coverage[k].landmarks;
    if (landmarks.empty()) continue;
    const std::vector<Index> copies = count_equals(landmarks, landmarks);
    if (ratio(std::ranges::count(copies, 1), landmarks.rows()) < min_distinct_share) continue;
    const MappedRows rows(samples, model.groups[k].input);
    const std::vector<Index> counts = count_equals(
        compared_points(rows, all_indices(samples.rows()), model.coverage[k].factors), landmarks);
    return indices_where(samples.rows(), [&](Index row) { return counts[row] > 0; });
  }
  return {};
}

std::vector<std::string> example_rows(const ModelData& model, const Samples& samples,
                                      std::span<const Index> rows,
                                      const std::function<Index(Index)>& position) {
  constexpr Index max_examples = 3;
  const Index text =
      std::ranges::find(model.columns, ColumnKind::text, &Column::kind) - model.columns.begin();
  const FittedCells source(samples, model.columns);
  std::vector<double> cells(model.columns.size());
  std::vector<std::string> examples;
  const Index count = std::min(max_examples, std::ssize(rows));
  for (Index k = 0; k < count; ++k) {
    const Index row = rows[k * std::ssize(rows) / count];
    source.read(row, cells);
    examples.push_back(text < std::ssize(cells) && !std::isnan(cells[text])
                           ? shown(source.content(text).cells[std::lround(cells[text])])
                           : fmt::format("row {}", position(row) + 1));
  }
  return examples;
}

}  // namespace ulmus
