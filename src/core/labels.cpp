#include "core/labels.hpp"

#include <set>

#include "core/arrays.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

void check_classes(const Labels& labels) {
  const Index n_classes = std::ssize(labels.classes);
  if (n_classes > max_classes) {
    fail("the target has {} classes, and the limit is {}; for a quantity, use --task regress",
         n_classes, max_classes);
  }
  std::set<std::string_view> seen;
  for (const std::string& name : labels.classes) {
    if (!seen.insert(name).second) fail("labels: the class {} is listed twice", shown(name));
  }
  for (Index row = 0; row < std::ssize(labels.indices); ++row) {
    if (labels.indices[row] < unlabeled || labels.indices[row] >= n_classes) {
      fail("labels: row {} has class number {}, but there are {} classes", row + 1,
           labels.indices[row], n_classes);
    }
  }
}

}  // namespace

Index Labels::rows() const { return values.empty() ? std::ssize(indices) : values.rows(); }

bool Labels::is_labeled(Index row) const {
  return values.empty() ? indices[row] != unlabeled : all_finite(values.row(row));
}

void check_labels(const Labels& labels, Task task, Index n_rows) {
  if (labels.rows() != n_rows) {
    fail("labels has {} entries but samples has {} rows", labels.rows(), n_rows);
  }
  if (n_rows > 0 && (task == Task::regress) != is_regression(labels)) {
    fail("labels: --task classify takes `classes` and `indices`; --task regress takes `values`");
  }
  check_classes(labels);
  for (Index k = 0; k < std::ssize(labels.values.flat()); ++k) {
    if (std::isinf(labels.values.flat()[k])) {
      fail("row {}: the target is infinite", k / labels.values.cols() + 1);
    }
  }
  if (labels.weights.empty()) return;
  if (std::ssize(labels.weights) != n_rows) {
    fail("weights has {} entries but samples has {} rows", labels.weights.size(), n_rows);
  }
  for (Index row = 0; row < n_rows; ++row) {
    if (!std::isfinite(labels.weights[row]) || labels.weights[row] < 0) {
      fail("row {}: the weight is {}; it must be finite and not negative", row + 1,
           labels.weights[row]);
    }
  }
}

std::vector<Index> labeled_rows(const Labels& labels) {
  std::vector<Index> rows = all_indices(labels.rows());
  std::erase_if(rows, [&](Index row) { return !labels.is_labeled(row); });
  return rows;
}

std::vector<std::vector<Index>> rows_by_class(const Labels& labels) {
  if (is_regression(labels)) return {labeled_rows(labels)};
  std::vector<std::vector<Index>> groups(labels.classes.size());
  for (const Index row : labeled_rows(labels)) groups[labels.indices[row]].push_back(row);
  return groups;
}

std::vector<double> class_sizes(const Labels& labels) {
  std::vector<double> sizes(labels.classes.size());
  for (Index row = 0; row < std::ssize(labels.indices); ++row) {
    if (labels.is_labeled(row)) sizes[labels.indices[row]] += weight_of(labels.weights, row);
  }
  return sizes;
}

Labels take(const Labels& labels, std::span<const Index> rows) {
  Labels taken{.classes = labels.classes, .name = labels.name, .type = labels.type};
  if (is_regression(labels)) {
    taken.values = take(labels.values, rows);
  } else {
    taken.indices = take(labels.indices, rows);
  }
  if (!labels.weights.empty()) taken.weights = take(labels.weights, rows);
  return taken;
}

Labels hiding(Labels labels, std::span<const Index> rows) {
  for (const Index row : rows) {
    if (is_regression(labels)) {
      std::ranges::fill(labels.values.row(row), not_a_number);
    } else {
      labels.indices[row] = unlabeled;
    }
  }
  return labels;
}

Labels without_empty_classes(Labels labels) {
  const std::vector<double> sizes = class_sizes(labels);
  std::vector<std::int32_t> renumbered(sizes.size(), unlabeled);
  std::vector<std::string> kept;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    if (sizes[k] == 0) continue;
    renumbered[k] = static_cast<std::int32_t>(kept.size());
    kept.push_back(labels.classes[k]);
  }
  labels.classes = std::move(kept);
  for (std::int32_t& index : labels.indices) {
    if (index != unlabeled) index = renumbered[index];
  }
  return labels;
}

}  // namespace ulmus
