#include "outofcore/requests.hpp"

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

void pool(const std::vector<ColumnStatistics>& later, std::vector<ColumnStatistics>& total) {
  total.resize(std::max(total.size(), later.size()));
  std::ranges::transform(total, later, total.begin(), pooled);
}

void merge_body(const StatisticsReply& later, StatisticsReply& total) {
  total.n_rows += later.n_rows;
  total.weight += later.weight;
  std::ranges::copy(later.n_labeled, std::back_inserter(total.n_labeled));
  total.class_sizes.resize(later.class_sizes.size());
  axpy<double>(1, later.class_sizes, total.class_sizes);
  pool(later.features, total.features);
  pool(later.values, total.values);
}

void merge_body(const RowsReply& later, RowsReply& total) {
  append_rows(later.cells, total.cells);
  append_rows(later.targets, total.targets);
}

void merge_body(const SumsReply& later, SumsReply& total) {
  if (!later.sums.gram.empty()) add_sums(1, later.sums, total.sums);
  total.farthest = std::max(total.farthest, later.farthest);
}

}  // namespace

void merge(const Reply& later, Reply& total) {
  if (std::holds_alternative<std::monostate>(total.body)) {
    total = later;
    return;
  }
  match(
      later.body, [](std::monostate /*none*/) {},
      [&]<class Body>(const Body& body) { merge_body(body, std::get<Body>(total.body)); });
}

}  // namespace ulmus
