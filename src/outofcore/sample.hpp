// Sample, fit, apply: how a method that needs its rows in one memory labels rows in parts.
//
//   1. Each part gives its sampled_rows(). Their columns are screened by screened_sample().
//   2. label() fits them, as it would any rows in memory, and its results stand for those rows.
//   3. part_results() gives the other rows the results of that model.
//
// The sample does not depend on where the parts end. If it takes all rows, so does the fit.
#pragma once

#include <cstdint>
#include <vector>

#include "outofcore/part_schema.hpp"
#include "ulmus/model.hpp"

namespace ulmus {

// The number of such rows that the memory budget can gather and fit.
ULMUS_API Index sample_capacity(const Context& context, const PartSchema& whole);

// Each row is drawn by itself, so the sample keeps to `capacity` only on average.
class SampleRule {
 public:
  // `whole` must outlive it.
  SampleRule(const PartSchema& whole, Index capacity, std::uint64_t seed);

  // `name` is that of the row's class, if the labels are classes.
  bool takes(Index position, bool is_labeled, const std::string& name) const;

 private:
  const PartSchema& whole_;
  std::uint64_t seed_;
  double labeled_share_;
  double unlabeled_share_;
};

// The positions of a part's rows that the rule takes. The part starts at `first_row` of the whole.
ULMUS_API std::vector<Index> sampled_rows(const PartSchema& whole, Index capacity,
                                          std::uint64_t seed, Index first_row,
                                          const Labels& labels);

// A sample no longer shows that a column of numbers counts the rows, so this leaves out those that
// the first part left out.
ULMUS_API Samples screened_sample(const Samples& sample, const PartSchema& whole, Summary& summary);

// The model's probabilities or values, where no label is given. `labels` has the model's classes.
ULMUS_API Matrix<double> part_results(const Context& context, const Model& model,
                                      const Samples& samples, const Labels& labels);

}  // namespace ulmus
