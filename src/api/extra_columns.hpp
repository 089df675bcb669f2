// The columns that Extras add to a file's rows, and the notes on them.
#pragma once

#include <vector>

#include "io/format.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

// Takes any number of batches. Its arguments must outlive it.
class ExtraColumns {
 public:
  ExtraColumns(const Context& context, const Model& model, const Extras& extras)
      : context_(context), model_(model), extras_(extras) {}

  // `labels` are those of the model's own fit, or null for new rows.
  std::vector<OutputColumn> of(const Samples& samples, const Matrix<double>& results,
                               const Labels* labels);

  void summarize(Summary& summary) const;

 private:
  OutputColumn acceptance(const Matrix<double>& results, const Labels* labels, double rate);
  OutputColumn reasons(const Samples& samples, const Matrix<double>& results);

  const Context& context_;
  const Model& model_;
  const Extras& extras_;
  Summary warnings_;
  // For each class, of the rows without a label.
  std::vector<Index> n_predicted_ = std::vector<Index>(model_.classes().size());
  std::vector<Index> n_accepted_ = n_predicted_;
  std::vector<double> importance_ = std::vector<double>(model_.columns().size());
};

// ulmus_suggested and ulmus_doubt.
std::vector<OutputColumn> review_columns(const Review& review);

// The labels of `rows`, as a column of classes or of values.
OutputColumn label_column(const Labels& labels, std::span<const Index> rows);

}  // namespace ulmus
