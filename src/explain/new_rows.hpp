// What is known of new rows as a whole: how many are outliers, and each class's share.
#pragma once

#include <string>
#include <vector>

#include "model/model_data.hpp"

namespace ulmus {

// Counts over any number of batches. The model must outlive it.
class NewRows {
 public:
  explicit NewRows(const ModelData& model) : model_(model) {}

  // Counts the outliers among a sample of `max_judged` rows, and returns the sample's covers.
  std::vector<Cover> judge(const Samples& samples, Index max_judged);
  // Adds the rows' results. A row of NaN has none.
  void add(const Matrix<double>& results);

  bool has_many_outliers() const;
  // In tabular data, a column that has drifted is the better account of them.
  void warn_of_outliers(bool columns_drifted, Summary& summary) const;
  Overview overview() const;

 private:
  double outlier_share() const;

  const ModelData& model_;
  Index n_rows_ = 0;
  Index n_judged_ = 0;
  double n_outliers_ = 0;  // Of all rows, as estimated.
  std::vector<std::string> examples_;
  Index n_results_ = 0;
  // For each class, the sums of p and of p (1 - p).
  std::vector<double> totals_ = std::vector<double>(model_.classes.size());
  std::vector<double> variances_ = totals_;
};

// So many rows tell the outliers' share to within a point or two.
inline constexpr Index max_judged_new_rows = 5000;
// Fewer outliers are never a new topic.
inline constexpr Index min_warned_outliers = 5;

}  // namespace ulmus
