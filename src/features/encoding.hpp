// Columns to numbers: a number stays, and a category becomes one column of 0 and 1 for each value.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/row_source.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

// A column as a message names it.
std::string column_title(const std::string& name, Index position);

// For each encoded column, whether it belongs to a category. Throws past the limit on columns.
std::vector<bool> one_hot_mask(const std::vector<Column>& columns);

// Where each of `wanted` is among `names`; -1 for an ignored column. They match by name if both
// sides have names, else by position. Throws if one is missing.
std::vector<Index> match_columns(const std::vector<Column>& wanted,
                                 const std::vector<std::string>& names);

// `samples` encoded as the columns `wanted`. A missing number stays NaN; a missing or unseen
// category is all zeros. Reading an infinite value throws.
class EncodedRows final : public RowSource {
 public:
  EncodedRows(const Samples& samples, const std::vector<Column>& wanted);

  Index rows() const override { return samples_.rows(); }
  Index cols() const override { return cols_; }
  void read(Index row, std::span<double> out) const override;
  bool is_sparse() const override;
  void read_entries(Index row, std::vector<Entry>& out) const override;

 private:
  struct Destination {
    std::int32_t first = -1;  // The first encoded column; -1 if this one is not used.
    // Set for a category: its values as the samples give them, sorted, and their offsets.
    std::optional<std::vector<std::pair<double, std::int32_t>>> offsets{};
  };

  [[noreturn]] void fail_infinite(Index row, Index column) const;

  const Samples& samples_;
  std::vector<Destination> destinations_;  // For each of the samples' columns.
  Index cols_ = 0;
  bool unchanged_ = true;
};

// A row as Samples with these `columns` would hold it, given `encoded` that wants them.
std::vector<double> decoded_row(const EncodedRows& encoded, const std::vector<Column>& columns,
                                Index row);

}  // namespace ulmus
