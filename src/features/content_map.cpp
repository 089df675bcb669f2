#include "features/content_map.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/arrays.hpp"
#include "features/name_features.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "schema/columns/boilerplate.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

// Beside an embedding, n-grams add the rare words and codes that it blurs. This is their length
// over the embeddings' spread, as some encoders keep all texts within a narrow cone.
constexpr double ngram_weight_beside_encoder = 0.5;

std::vector<std::string> ngram_texts(const Column& column, const Content& content) {
  return column.keeps_boilerplate ? content.cells
                                  : without_boilerplate(content.cells, column.boilerplate);
}

// The root mean squared distance of the cells' embeddings, at length 1, from their mean.
double spread_of(const Content& content, const std::vector<Index>& cells) {
  std::vector<double> unit(content.embeddings.cols());
  std::vector<double> mean(unit.size());
  for (const Index cell : cells) {
    std::ranges::copy(content.embeddings.row(cell), unit.begin());
    normalize(unit);
    axpy<double>(ratio(1, std::ssize(cells)), unit, mean);
  }
  return std::sqrt(std::max(1 - squared_norm<double>(mean), 1e-6));
}

// The cells that some row has.
std::vector<Index> used_cells(const Samples& samples, Index column, const Content& content) {
  const auto values = std::get<MatrixView<const double>>(samples.values());
  std::vector<bool> is_in_rows(content.cells.size());
  for (Index row = 0; row < values.rows(); ++row) {
    if (!std::isnan(values(row, column))) is_in_rows[std::lround(values(row, column))] = true;
  }
  return indices_where(content.first_name(), [&](Index cell) -> bool { return is_in_rows[cell]; });
}

// `texts` are the cells as the n-grams see them.
Matrix<float> features_of(const ContentMap& map, const std::vector<std::string>& texts,
                          const Content& content) {
  Matrix<float> features(std::ssize(content.cells), map.width());
  if (features.empty()) return features;
  const MatrixView<float> of_ngrams =
      features.view().col_range(map.encoder_width, map.ngrams->directions.cols());
  if (of_ngrams.cols() > 0) embed_ngrams(*map.ngrams, texts, of_ngrams);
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

ContentMap fit_content_map(const Job& job, const Samples& samples, const Column& column, Index j) {
  if (!column.content)
    fail_at(column_place(samples.columns(), j), "texts and images must come from a DataFile");
  const Content& content = *column.content;
  const std::vector<Index> cells = used_cells(samples, j, content);
  ContentMap map{.encoder_width = column.encoder.empty() ? 0 : content.embeddings.cols(),
                 .fitted_to = column.content};
  const std::vector<std::string> all = ngram_texts(column, content);
  if (column.kind == ColumnKind::text) {
    const auto texts =
        transformed(cells, [&](Index cell) -> std::string_view { return all[cell]; });
    map.ngrams = std::make_shared<const Ngrams>(fit_ngrams(job.context, texts, job.options.seed));
    if (map.encoder_width > 0)
      map.ngram_weight = ngram_weight_beside_encoder * spread_of(content, cells);
  }
  map.features = features_of(map, all, content);
  place_names(
      map.features, cells, job.options.task,
      map.features.view().row_range(content.first_name(), std::ssize(content.named_classes)));
  return map;
}

}  // namespace

Matrix<float> content_features(const ContentMap& map, const Column& fitted,
                               const Content& content) {
  return features_of(map, ngram_texts(fitted, content), content);
}

Content typed_content(const Context& context, const Content& content, const std::string& text) {
  Content typed{.cells = {text}};
  if (content.encode) typed.embeddings = content.encode(context, typed.cells);
  return typed;
}

std::vector<Column> with_content_maps(const Job& job, const Samples& samples) {
  std::vector<Column> columns = samples.columns();
  for (Index j = 0; j < samples.cols(); ++j) {
    Column& column = columns[j];
    if (!has_content(column)) continue;
    // Only `auto` lets the labels decide that.
    if (job.options.method != Method::automatic)
      column.keeps_boilerplate = !column.boilerplate.empty();
    column.content_map =
        std::make_shared<const ContentMap>(fit_content_map(job, samples, column, j));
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
