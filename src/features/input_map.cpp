#include "features/input_map.hpp"

#include <span>
#include <string>
#include <vector>

#include "core/arrays.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

std::string scaling_text(Scale scale, const InputMap& map) {
  if (map.units == Units::unknown) return fmt::format("scaled as '{}'", name_of(scale));
  if (map.units == Units::separate) return "standardised";
  return map.takes_roots ? "square-rooted and centred, as they appear to be counts or intensities"
                         : "centred, as they appear to share a unit";
}

}  // namespace

InputMap fit_input_map(const Job& job, const Samples& samples, std::span<const double> weights,
                       std::optional<Index> usual_components, WholeStatistics whole) {
  InputMap map{samples.columns()};
  const std::vector<bool> is_one_hot = one_hot_mask(map.columns);
  if (is_one_hot.empty()) fail("there is no feature column to learn from");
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
  if (job.options.scale == Scale::automatic) map.units = units_of(statistics, is_one_hot);
  map.takes_roots = classifies_automatically(job.options) && map.units == Units::shared &&
                    std::ranges::min(statistics, {}, &ColumnStatistics::min).min >= 0;
  if (map.takes_roots) statistics = whole.columns(true);
  map.scaling = fit_scaling(job.options.scale, map.units, statistics, is_one_hot);
  job.note("Features are {}.", scaling_text(job.options.scale, map));
  const Index n_gappy = std::ranges::count_if(statistics, [&](const ColumnStatistics& column) {
    return column.weight < whole.weight * (1 - 1e-9);
  });
  if (n_gappy > 0) job.note("Gaps in {} are filled with the mean.", counted(n_gappy, "column"));
  if (std::ranges::all_of(statistics, [](const auto& column) { return column.deviation == 0; })) {
    job.warn("all rows have the same features, so nothing tells them apart");
  }

  const Index count = job.options.n_components.value_or(usual_components.value_or(encoded.cols()));
  if (count < encoded.cols()) {
    Projection projection =
        fit_components(job.context, MappedRows(samples, map).features(), weights,
                       std::min(count, samples.rows()), job.options.seed);
    map.projection = std::move(projection);
    job.note("They are projected on {}.",
             counted(map.projection->directions.cols(), "principal component"));
  }
  return map;
}

}  // namespace ulmus
