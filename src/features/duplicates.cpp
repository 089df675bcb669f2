#include "features/duplicates.hpp"

#include <bit>
#include <unordered_map>

#include "core/execution.hpp"
#include "core/random.hpp"

namespace ulmus {
namespace {

// A row's contents as one list of numbers, so that rows compare by comparing lists.
class RowContents {
 public:
  RowContents(const RowSource& source, const RowSource* also) : source_(source), also_(also) {}

  const std::vector<double>& of(Index row) {
    values_.clear();
    append(source_, row);
    if (also_ != nullptr) append(*also_, row);
    return values_;
  }

 private:
  void append(const RowSource& source, Index row) {
    if (!source.is_sparse()) {
      values_.resize(values_.size() + source.cols());
      source.read(row, std::span(values_).last(source.cols()));
      return;
    }
    source.read_entries(row, entries_);
    for (const auto [column, value] : entries_) {
      if (value != 0) values_.insert(values_.end(), {static_cast<double>(column), value});
    }
  }

  const RowSource& source_;
  const RowSource* also_;
  std::vector<double> values_;
  std::vector<Entry> entries_;
};

std::uint64_t hash_of(const std::vector<double>& values) {
  std::uint64_t hash = 0;
  std::uint64_t position = 0;
  // Adding 0 turns -0 into 0.
  for (const double value : values)
    hash += mix_bits(std::bit_cast<std::uint64_t>(value + 0.0) + ++position);
  return hash;
}

}  // namespace

RowGroups group_identical_rows(const RowSource& source, const RowSource* also) {
  std::vector<std::uint64_t> hashes(source.rows());
  parallel_chunks(source.rows(), 1024, [&](Index first, Index count) {
    RowContents contents(source, also);
    for (Index row = first; row < first + count; ++row) hashes[row] = hash_of(contents.of(row));
  });
  RowGroups groups;
  RowContents left(source, also);
  RowContents right(source, also);
  std::unordered_multimap<std::uint64_t, Index> groups_by_hash;
  groups_by_hash.reserve(hashes.size());
  for (Index row = 0; row < source.rows(); ++row) {
    const auto [begin, end] = groups_by_hash.equal_range(hashes[row]);
    auto twin = std::find_if(begin, end, [&](const auto& candidate) {
      return left.of(row) == right.of(groups.first_row[candidate.second]);
    });
    if (twin == end) {
      twin = groups_by_hash.emplace(hashes[row], std::ssize(groups.first_row));
      groups.first_row.push_back(row);
    }
    groups.group_of.push_back(twin->second);
  }
  return groups;
}

}  // namespace ulmus
