#include "features/content_map.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "linalg/tile.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

// Beside an embedding, n-grams add the rare words and codes that it blurs.
constexpr double ngram_weight_beside_encoder = 0.6;

// The cells that some row has.
std::vector<Index> used_cells(const Samples& samples, Index column, const Content& content) {
  const auto values = std::get<MatrixView<const double>>(samples.values());
  std::vector<bool> is_in_rows(content.cells.size());
  for (Index row = 0; row < values.rows(); ++row) {
    if (!std::isnan(values(row, column))) is_in_rows[std::lround(values(row, column))] = true;
  }
  return indices_where(content.first_name(), [&](Index cell) -> bool { return is_in_rows[cell]; });
}

// Names differ from texts in a way that they all share, which would make them each other's
// neighbours. This gives them the texts' mean.
void center_names(const Content& content, const std::vector<Index>& texts,
                  Matrix<float>& features) {
  if (content.named_classes.empty() || texts.empty()) return;
  const MatrixView<float> names =
      features.view().row_range(content.first_name(), std::ssize(content.named_classes));
  std::vector<double> shift = mean_row(SelectedRows(MatrixRows<float>(features), texts));
  axpy<double>(-1, mean_row(MatrixRows<float>(names)), shift);
  for (Index k = 0; k < names.rows(); ++k) {
    for (Index j = 0; j < names.cols(); ++j) names(k, j) += static_cast<float>(shift[j]);
  }
}

ContentMap fit_content_map(const Job& job, const Samples& samples, Index j) {
  const Column& column = samples.columns()[j];
  if (!column.content)
    fail_at(column_place(samples.columns(), j), "texts and images must come from a DataFile");
  const Content& content = *column.content;
  const std::vector<Index> cells = used_cells(samples, j, content);
  ContentMap map{.encoder_width = content.embeddings.cols(), .fitted_to = column.content};
  if (column.kind == ColumnKind::text) {
    const auto texts =
        transformed(cells, [&](Index cell) -> std::string_view { return content.cells[cell]; });
    map.ngrams = std::make_shared<const Ngrams>(fit_ngrams(job.context, texts, job.options.seed));
    if (map.encoder_width > 0) map.ngram_weight = ngram_weight_beside_encoder;
  }
  map.features = content_features(map, content);
  center_names(content, cells, map.features);
  return map;
}

}  // namespace

Matrix<float> content_features(const ContentMap& map, const Content& content) {
  Matrix<float> features(std::ssize(content.cells), map.width());
  if (features.empty()) return features;
  const MatrixView<float> of_ngrams =
      features.view().col_range(map.encoder_width, map.ngrams->directions.cols());
  if (of_ngrams.cols() > 0) embed_ngrams(*map.ngrams, content.cells, of_ngrams);
  std::vector<double> unit(map.encoder_width);
  for (Index i = 0; i < features.rows(); ++i) {
    for (float& value : of_ngrams.row(i)) value *= static_cast<float>(map.ngram_weight);
    if (unit.empty()) continue;
    std::ranges::copy(content.embeddings.row(i), unit.begin());
    normalize(unit);
    std::ranges::copy(unit, features.row(i).begin());
  }
  return features;
}

std::vector<Column> with_content_maps(const Job& job, const Samples& samples) {
  std::vector<Column> columns = samples.columns();
  for (Index j = 0; j < samples.cols(); ++j) {
    if (has_content(columns[j]))
      columns[j].content_map = std::make_shared<const ContentMap>(fit_content_map(job, samples, j));
  }
  return columns;
}

std::vector<Column> without_contents(std::vector<Column> columns) {
  for (Column& column : columns) {
    column.content.reset();
    if (const std::shared_ptr<const ContentMap> map = column.content_map) {
      column.content_map = std::make_shared<const ContentMap>(
          ContentMap{map->encoder_width, map->ngrams, map->ngram_weight});
    }
  }
  return columns;
}

}  // namespace ulmus
