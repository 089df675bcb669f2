#include "features/input_map.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "core/arrays.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "features/content_map.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

std::string scaling_text(Scale scale, const InputMap& map) {
  if (map.units == Units::unknown) return fmt::format("scaled as '{}'", name_of(scale));
  if (map.units == Units::separate) return "standardised";
  return map.takes_roots ? "square-rooted and centred, as they appear to be counts or intensities"
                         : "centred, as they appear to share a unit";
}

bool has_only_contents(const std::vector<Column>& columns) {
  return std::ranges::count_if(columns, has_content) == std::ranges::count_if(columns, is_used);
}

// The encoded columns' statistics, and the scaling that they lead to.
struct Scaled {
  InputMap map;
  Index n_gappy;
};

Scaled fit_scaled(const Job& job, const Samples& samples, std::span<const double> weights,
                  WholeStatistics whole) {
  InputMap map{with_content_maps(job, samples)};
  const std::vector<bool> keeps_proportions = proportion_mask(map.columns);
  if (keeps_proportions.empty()) fail("there is no feature column to learn from");
  if (samples.rows() == 0) fail("there are no rows");
  const EncodedRows encoded(samples, map.columns);
  if (!whole.columns) {
    whole.weight = weights.empty() ? static_cast<double>(samples.rows()) : sum(weights);
    whole.columns = [&](bool roots) {
      return roots ? column_statistics(RootRows(encoded), weights)
                   : column_statistics(encoded, weights);
    };
  }
  std::vector<ColumnStatistics> statistics = whole.columns(false);
  if (job.options.scale == Scale::automatic) {
    map.units =
        has_only_contents(map.columns) ? Units::shared : units_of(statistics, keeps_proportions);
  }
  map.takes_roots = classifies_automatically(job.options) && map.units == Units::shared &&
                    std::ranges::min(statistics, {}, &ColumnStatistics::min).min >= 0;
  if (map.takes_roots) statistics = whole.columns(true);
  map.scaling = fit_scaling(job.options.scale, map.units, statistics, keeps_proportions);
  const Index n_gappy = std::ranges::count_if(statistics, [&](const ColumnStatistics& column) {
    return column.weight < whole.weight * (1 - 1e-9);
  });
  if (std::ranges::all_of(statistics, [](const auto& column) { return column.deviation == 0; })) {
    job.warn("all rows have the same features, so nothing tells them apart");
  }
  return {std::move(map), n_gappy};
}

InputMap projected(const Job& job, const Samples& samples, std::span<const double> weights,
                   std::optional<Index> usual_components, Scaled scaled) {
  InputMap& map = scaled.map;
  const bool is_embedded = has_only_contents(map.columns);
  job.detail("Features are {}.", is_embedded && map.units == Units::shared
                                     ? "the embeddings, centred"
                                     : scaling_text(job.options.scale, map));
  if (scaled.n_gappy > 0 && !is_embedded)
    job.detail("Gaps in {} are filled with the mean.", counted(scaled.n_gappy, "column"));
  const Index width = map.n_inputs();
  const Index count = job.options.n_components.value_or(usual_components.value_or(width));
  if (count < width) {
    Projection projection =
        fit_components(job.context, MappedRows(samples, map).features(), weights,
                       std::min(count, samples.rows()), job.options.seed);
    map.projection = std::move(projection);
    job.detail("They are projected on {}.",
               counted(map.projection->directions.cols(), "principal component"));
  }
  return std::move(map);
}

// Whether the columns have their own units, or a few like ones stand among other kinds.
bool is_tabular(const InputMap& map) {
  // Each column's relevance is learned, which takes more labels than wider data usually have.
  constexpr Index max_tabular_columns = 500;
  constexpr Index max_like_columns = 128;
  if (std::ranges::any_of(map.columns, has_content)) return false;
  const bool is_mixed = std::ranges::any_of(map.columns, [](const Column& column) {
    return column.kind != ColumnKind::number && column.kind != ColumnKind::ignored;
  });
  const Index width = count_features(map.columns, Categories::coded);
  if (map.units == Units::separate) return width <= max_tabular_columns;
  return map.units == Units::shared && is_mixed && width <= max_like_columns;
}

}  // namespace

Index InputMap::n_inputs() const {
  if (tabular) return std::ssize(tabular->features);
  return projection ? projection->directions.cols() : std::ssize(scaling.factor);
}

std::vector<Index> MappedRows::coordinate_columns() const {
  if (!map_.tabular) return encoded_.feature_columns();
  std::vector<Index> sources = map_.tabular->sources();
  sources.resize(coordinates().cols());
  return sources;
}

std::vector<double> MappedRows::mean_features() const {
  const Scaling& scaling = map_.scaling;
  if (scaling.unit_norm) return mean_row(features_);
  std::vector<double> mean(scaling.fill.size());
  for (std::size_t j = 0; j < mean.size(); ++j)
    mean[j] = (scaling.fill[j] - scaling.offset[j]) * scaling.factor[j];
  return mean;
}

std::vector<Index> MappedRows::blank_rows() const {
  if (!has_only_contents(map_.columns)) return {};
  std::vector<double> features(encoded_.cols());
  return indices_where(encoded_.rows(), [&](Index row) {
    encoded_.read(row, features);
    return std::ranges::none_of(features, [](double value) { return std::abs(value) > 0; });
  });
}

InputMap fit_input_map(const Job& job, const Samples& samples, std::span<const double> weights,
                       std::optional<Index> usual_components, WholeStatistics whole) {
  return projected(job, samples, weights, usual_components,
                   fit_scaled(job, samples, weights, std::move(whole)));
}

InputMap fit_automatic_map(const Job& job, const Samples& samples, std::span<const double> weights,
                           std::optional<Index> usual_components) {
  Scaled scaled = fit_scaled(job, samples, weights, {});
  InputMap& map = scaled.map;
  if (!job.options.n_components && is_tabular(map)) {
    TabularMap tabular = fit_tabular_map(job, EncodedRows(samples, map.columns, Categories::coded),
                                         map.columns, weights);
    if (!tabular.features.empty()) {
      job.detail(
          "The columns give {}: ranks, clipped z-scores, and indicators of categories and gaps.",
          counted(std::ssize(tabular.features), "feature"));
      map.tabular = std::move(tabular);
      return std::move(map);
    }
  }
  return projected(job, samples, weights, usual_components, std::move(scaled));
}

}  // namespace ulmus
