// Chooses each column's features from its distribution.
#include <cmath>
#include <optional>

#include "core/arrays.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "features/distribution.hpp"
#include "features/tabular_map.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

// A z-score is clipped to this.
constexpr double z_reach = 4;
// Two rows in different categories are then as far apart as two rows are, on average, in a number's
// two features.
constexpr double indicator_height = 1.4;
// That a cell is missing usually says less than a category does.
constexpr double gap_height = indicator_height / 2;
// A category or a gap needs this many rows for a feature: fewer only name those rows.
constexpr double min_rows = 3;
// All categories share this many features, the commonest of each column first.
constexpr Index max_indicators = 1024;
// Between the knots of a rank feature, its normal score rises by about this.
constexpr double knot_spacing = 0.15;
// Quantiles need no more rows than this.
constexpr Index max_sampled_rows = 100'000;

struct ColumnFeatures {
  std::vector<TabularFeature> z_scores{};
  std::vector<TabularFeature> indicators{};
  std::vector<TabularFeature> ranks{};
  std::optional<double> sentinel{};
};

// Of two indicators that always differ, one does for both.
double height_among(Index n_kinds) { return indicator_height * (n_kinds == 2 ? std::sqrt(2) : 1); }

ColumnFeatures category_features(const Distribution& column, Index max_levels) {
  std::vector<Index> levels = largest_first(column.weights);
  // If all are rare, the rows are few, and these levels are all that they have.
  if (!levels.empty() && column.weights[levels[0]] >= min_rows)
    std::erase_if(levels, [&](Index k) { return column.weights[k] < min_rows; });
  levels.resize(std::min(std::ssize(levels), column.size() == 2 ? 1 : max_levels));
  const double height = height_among(column.size());
  const double total = sum(column.weights) + column.missing_weight;
  ColumnFeatures features;
  for (const Index k : levels) {
    if (column.weights[k] == total) continue;
    const double code = column.values[k];
    // With two levels, a missing one lies between them.
    features.indicators.push_back({.knots = {code - 1, code, code + 1},
                                   .values = {0, height, 0},
                                   .fill = column.size() == 2 ? height / 2 : 0});
  }
  return features;
}

TabularFeature z_score(const Distribution& column) {
  constexpr double largest = std::numeric_limits<double>::max();
  const Location location = clipped_location(column, z_reach);
  TabularFeature feature;
  for (const double z : {-z_reach, z_reach}) {
    const double knot = std::clamp(location.mean + z * location.deviation, -largest, largest);
    feature.knots.push_back(knot);
    feature.values.push_back(z);
  }
  return feature;
}

TabularFeature rank_score(const Distribution& column) {
  const std::vector<double> scores = normal_scores(column);
  TabularFeature feature;
  for (Index k = 0; k < column.size(); ++k) {
    // The values on both sides of a tie are knots, so that the tie's step stays sharp.
    const bool is_end = k == 0 || k + 1 == column.size();
    if (!is_end && scores[k + 1] - feature.values.back() < knot_spacing) continue;
    feature.knots.push_back(column.values[k]);
    feature.values.push_back(scores[k]);
  }
  return feature;
}

// Gives `feature` this value at the sentinel, which lies outside the column's other values.
void mark_sentinel(double sentinel, const Distribution& others, double value,
                   TabularFeature& feature) {
  const bool is_low = sentinel < others.values.front();
  const double edge = sentinel + (is_low ? 0.5 : -0.5);
  const double at_edge = feature(edge);
  TabularFeature kept{.fill = feature.fill};
  const auto add = [&](double knot, double at_knot) {
    kept.knots.push_back(knot);
    kept.values.push_back(at_knot);
  };
  if (is_low) {
    add(sentinel, value);
    add(edge, at_edge);
  }
  for (std::size_t k = 0; k < feature.knots.size(); ++k) {
    if (is_low ? feature.knots[k] > edge : feature.knots[k] < edge)
      add(feature.knots[k], feature.values[k]);
  }
  if (!is_low) {
    add(edge, at_edge);
    add(sentinel, value);
  }
  feature = std::move(kept);
}

double median_of(const Distribution& column) {
  double left = sum(column.weights) / 2;
  Index k = 0;
  while (k + 1 < column.size() && (left -= column.weights[k]) > 0) ++k;
  return column.values[k];
}

ColumnFeatures number_features(const Distribution& column) {
  ColumnFeatures features;
  if (column.size() == 2) {
    features.indicators.push_back({.knots = column.values, .values = {0, height_among(2)}});
  } else if (column.size() > 2) {
    features.z_scores.push_back(z_score(column));
    features.ranks.push_back(rank_score(column));
  }
  return features;
}

template <class Visit>
void for_each_feature(ColumnFeatures& features, Visit visit) {
  for (auto* family : {&features.z_scores, &features.indicators, &features.ranks})
    std::ranges::for_each(*family, visit);
}

ColumnFeatures column_features(const Distribution& all, ColumnKind kind, Index max_levels) {
  Distribution column = all;
  const std::optional<double> sentinel =
      kind == ColumnKind::number ? sentinel_of(all) : std::nullopt;
  if (sentinel) {
    const Index k = *sentinel < 0 ? 0 : column.size() - 1;
    column.missing_weight += column.weights[k];
    column.values.erase(column.values.begin() + k);
    column.weights.erase(column.weights.begin() + k);
  }
  ColumnFeatures features;
  if (kind == ColumnKind::category) {
    features = category_features(column, max_levels);
  } else {
    features = number_features(column);
    for_each_feature(features,
                     [&](TabularFeature& feature) { feature.fill = feature(median_of(column)); });
  }
  if (column.missing_weight >= min_rows && column.size() > 0)
    features.indicators.push_back({.knots = {0}, .values = {0}, .fill = gap_height});
  features.sentinel = sentinel;

  const double total = sum(all.weights) + all.missing_weight;
  for_each_feature(features, [&](TabularFeature& feature) {
    if (sentinel) mark_sentinel(*sentinel, column, feature.fill, feature);
    double mean = all.missing_weight / total * feature.fill;
    for (Index k = 0; k < all.size(); ++k) mean += all.weights[k] / total * feature(all.values[k]);
    for (double& value : feature.values) value -= mean;
    feature.fill -= mean;
  });
  return features;
}

}  // namespace

TabularMap fit_tabular_map(const Job& job, const EncodedRows& cells,
                           const std::vector<Column>& columns, std::span<const double> weights) {
  const std::vector<Index> rows =
      Random(job.options.seed, Stream::samples).sample(cells.rows(), max_sampled_rows);
  // A weight is its label's. A heavy row would squeeze all others into a few ranks.
  const std::vector<double> row_weights =
      transformed(rows, [&](Index row) { return weight_of(weights, row) > 0 ? 1.0 : 0.0; });
  const Matrix<double> by_column =
      transposed<double>(materialize<double>(SelectedRows(cells, rows)).view());
  const std::vector<Index> column_of = cells.feature_columns();
  const Index n_categorical = std::ranges::count(columns, ColumnKind::category, &Column::kind);

  std::vector<ColumnFeatures> all(cells.cols());
  parallel_each(cells.cols(), 1, [&](Index j) {
    all[j] =
        column_features(distribution_of(by_column.row(j), row_weights), columns[column_of[j]].kind,
                        std::max<Index>(max_indicators / (n_categorical + 1), 32));
    for_each_feature(all[j], [j](TabularFeature& feature) { feature.source = j; });
  });

  TabularMap map;
  for (const auto family :
       {&ColumnFeatures::z_scores, &ColumnFeatures::indicators, &ColumnFeatures::ranks}) {
    for (const ColumnFeatures& features : all)
      map.features.insert(map.features.end(), (features.*family).begin(), (features.*family).end());
  }
  for (Index j = 0; j < cells.cols(); ++j) {
    map.n_z_scores += std::ssize(all[j].z_scores);
    map.n_ranks += std::ssize(all[j].ranks);
    const std::optional<double> sentinel = all[j].sentinel;
    if (!sentinel) continue;
    add_once(
        {.code = MessageCode::note,
         .cause = phrase("In {}, {} is far from all other values, and is taken for a missing one",
                         place_text(column_place(columns, column_of[j])), *sentinel),
         .advice = {phrase("{} says so for every column",
                           option("missing", number_text(*sentinel)))}},
        job.summary);
  }
  return map;
}

}  // namespace ulmus
