// From the columns to a network's inputs: encode, scale, and perhaps project; or else, for
// `auto` on tabular data, features by column.
#pragma once

#include <optional>

#include "core/job.hpp"
#include "features/components.hpp"
#include "features/encoding.hpp"
#include "features/roots.hpp"
#include "features/scaling.hpp"
#include "features/tabular_map.hpp"

namespace ulmus {

struct InputMap {
  std::vector<Column> columns{};
  Scaling scaling{};
  std::optional<Projection> projection{};
  bool takes_roots = false;             // Roots come before scaling.
  Units units = Units::unknown;         // Only a fit knows this.
  std::optional<TabularMap> tabular{};  // It excludes a projection.

  Index n_inputs() const;
};

// Some samples at each stage of a map. Both must outlive it.
class MappedRows {
 public:
  MappedRows(const Samples& samples, const InputMap& map)
      : map_(map),
        encoded_(samples, map.columns),
        roots_(encoded_),
        features_(map.takes_roots ? static_cast<const RowSource&>(roots_) : encoded_, map.scaling) {
    if (map.tabular) {
      const std::span<const TabularFeature> all(map.tabular->features);
      cells_.emplace(samples, map.columns, Categories::coded);
      tabular_.emplace(*cells_, all);
      unranked_.emplace(*cells_, all.first(all.size() - map.tabular->n_ranks));
    }
    if (!map.projection) return;
    constexpr double small_product = 1e9;  // Below this, float32 saves no time worth having.
    const auto work = static_cast<double>(features_.rows()) *
                      static_cast<double>(map.projection->directions.flat().size());
    scores_ = work < small_product ? project<double>(*map.projection, features_)
                                   : project<float>(*map.projection, features_);
    components_.emplace(scores_);
  }

  const InputMap& map() const { return map_; }
  // The columns, encoded and scaled.
  const RowSource& features() const { return features_; }
  // What the network sees.
  const RowSource& inputs() const {
    if (tabular_) return *tabular_;
    return components_ ? *components_ : features();
  }
  // What distances are measured on: the inputs, with each tabular number only once.
  const RowSource& coordinates() const { return unranked_ ? *unranked_ : inputs(); }
  // The mean of the rows that the map was fitted to, of which these must be all or a fair sample.
  std::vector<double> mean_features() const;
  // Where the map uses only texts or images: the rows that have none, or none that it knows.
  std::vector<Index> blank_rows() const;
  // For each coordinate, the column or the part of a date that it comes from. The map must have
  // no projection.
  std::vector<Index> coordinate_columns() const;

 private:
  const InputMap& map_;
  EncodedRows encoded_;
  RootRows roots_;
  ScaledRows features_;
  Matrix<double> scores_;
  std::optional<MatrixRows<double>> components_;
  std::optional<EncodedRows> cells_;
  std::optional<TabularRows> tabular_;
  std::optional<TabularRows> unranked_;
};

// All rows' encoded columns, or their roots, where `samples` are only some of the rows.
struct WholeStatistics {
  std::function<std::vector<ColumnStatistics>(bool roots)> columns{};
  double weight = 0;
};

// Projects on Options::n_components, or else on `usual_components` if the features are more.
InputMap fit_input_map(const Job& job, const Samples& samples, std::span<const double> weights,
                       std::optional<Index> usual_components, WholeStatistics whole = {});

// Fits `auto`'s map, which gives tabular data features by column unless the options scale or
// project it.
InputMap fit_automatic_map(const Job& job, const Samples& samples, std::span<const double> weights,
                           std::optional<Index> usual_components);

}  // namespace ulmus
