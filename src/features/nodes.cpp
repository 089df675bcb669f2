#include "features/nodes.hpp"

#include <bit>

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

Nodes merge_copies(const RowSource& source, const RowSource* also) {
  std::vector<std::uint64_t> hashes(source.rows());
  parallel_chunks(source.rows(), 1024, [&](Index first, Index count) {
    RowContents contents(source, also);
    for (Index row = first; row < first + count; ++row) hashes[row] = hash_of(contents.of(row));
  });
  Nodes nodes;
  RowContents left(source, also);
  RowContents right(source, also);
  // A hash set of the nodes, with linear probing.
  std::vector<Index> slots(std::bit_ceil(2 * hashes.size()), -1);
  for (Index row = 0; row < source.rows(); ++row) {
    const auto is_other = [&](Index first) {
      return hashes[first] != hashes[row] || left.of(row) != right.of(first);
    };
    std::size_t slot = hashes[row] % slots.size();
    while (slots[slot] >= 0 && is_other(nodes.first_row[slots[slot]]))
      slot = (slot + 1) % slots.size();
    if (slots[slot] < 0) {
      slots[slot] = std::ssize(nodes.first_row);
      nodes.first_row.push_back(row);
    }
    nodes.node_of.push_back(slots[slot]);
  }
  return nodes;
}

}  // namespace ulmus
