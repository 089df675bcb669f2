#include "core/targets.hpp"

#include <cmath>
#include <map>
#include <set>
#include <string_view>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/provenance.hpp"
#include "core/text.hpp"
#include "ulmus/model.hpp"

namespace ulmus {
namespace {

void check_names(const Labels& labels) {
  const Index n_classes = std::ssize(labels.classes);
  if (n_classes > max_classes) {
    fail(phrase("the target has {} classes, and the limit is {}", n_classes, max_classes),
         {phrase("for a quantity, use {}", option("task", "regress"))});
  }
  std::set<std::string_view> seen;
  for (const std::string& name : labels.classes) {
    if (!seen.insert(name).second) fail("labels: the class {} is listed twice", shown(name));
  }
}

ClassTargets checked_classes(const Labels& labels) {
  check_names(labels);
  const Index n_classes = std::ssize(labels.classes);
  for (Index row = 0; row < std::ssize(labels.indices); ++row) {
    if (labels.indices[row] < unlabeled || labels.indices[row] >= n_classes) {
      fail_at({.row = row + 1}, "the label is class number {}, but there are {} classes",
              labels.indices[row], n_classes);
    }
  }
  return {labels.classes, labels.type, labels.indices};
}

ValueTargets checked_values(const Labels& labels) {
  for (Index k = 0; k < std::ssize(labels.values.flat()); ++k) {
    if (std::isinf(labels.values.flat()[k])) {
      fail_at({.row = k / labels.values.cols() + 1}, "the target is infinite");
    }
  }
  return {labels.values};
}

// Until a tag is known, one nameless column tells which rows have a label.
TagTargets checked_tags(const Labels& labels) {
  check_names(labels);
  const Index n_columns = labels.values.cols();
  if (n_columns != std::max<Index>(std::ssize(labels.classes), 1))
    fail("labels: there are {} but {}", counted(std::ssize(labels.classes), "tag"),
         counted(n_columns, "column"));
  for (Index k = 0; k < std::ssize(labels.values.flat()); ++k) {
    const double value = labels.values.flat()[k];
    if (value != 0 && value != 1 && !std::isnan(value))
      fail_at({.row = k / n_columns + 1}, "a tag's value is {}; it must be 0 or 1", value);
  }
  return {{labels.values}, labels.classes, labels.type};
}

void check_weights(const std::vector<double>& weights, Index n_rows) {
  if (weights.empty()) return;
  if (std::ssize(weights) != n_rows) {
    fail("weights has {} entries but samples has {} rows", weights.size(), n_rows);
  }
  for (Index row = 0; row < n_rows; ++row) {
    if (!std::isfinite(weights[row]) || weights[row] < 0) {
      fail_at({.row = row + 1}, "the weight is {}; it must be finite and not negative",
              weights[row]);
    }
  }
}

void check_provenance(const Targets& targets) {
  const std::vector<Provenance>& all = targets.provenance;
  if (all.empty()) return;
  if (std::ssize(all) != targets.rows())
    fail("provenance has {} entries but samples has {} rows", all.size(), targets.rows());
  if (!std::ranges::is_sorted(all, {}, &Provenance::is_earlier))
    fail("provenance: earlier rows must come after all others");
  const bool is_ordered = has_order(targets);
  for (const Index row : labeled_rows(targets)) {
    if (!(std::isfinite(all[row].weight) && all[row].weight > 0))
      fail_at({.row = row + 1}, "the audit's weight is {}; it must be positive", all[row].weight);
    if (is_ordered && !std::isfinite(all[row].time.value_or(not_a_number)))
      fail_at({.row = row + 1}, "it has a label, but is empty in the column of {}",
              option("order"));
  }
}

void drop_empty_classes(const std::vector<double>& sizes, ClassTargets& classes) {
  std::vector<std::int32_t> renumbered(sizes.size(), unlabeled);
  std::vector<std::string> kept;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    if (sizes[k] == 0) continue;
    renumbered[k] = static_cast<std::int32_t>(kept.size());
    kept.push_back(classes.names[k]);
  }
  classes.names = std::move(kept);
  for (std::int32_t& index : classes.indices) {
    if (index != unlabeled) index = renumbered[index];
  }
}

}  // namespace

Index Labels::rows() const { return values.empty() ? std::ssize(indices) : values.rows(); }

bool Labels::is_labeled(Index row) const {
  return values.empty() ? indices[row] != unlabeled : all_finite(values.row(row));
}

std::vector<std::int32_t> most_probable(MatrixView<const double> probabilities) {
  std::vector<std::int32_t> best(probabilities.rows());
  parallel_rows(probabilities.rows(), probabilities.cols(), [&](Index i) {
    best[i] = static_cast<std::int32_t>(argmax(probabilities.row(i)));
  });
  return best;
}

Index Targets::rows() const {
  return match(
      kind, [](const ClassTargets& classes) -> Index { return std::ssize(classes.indices); },
      [](const ValueTargets& quantities) { return quantities.values.rows(); });
}

Index Targets::n_outputs() const {
  return match(
      kind, [](const ClassTargets& classes) -> Index { return std::ssize(classes.names); },
      [](const ValueTargets& quantities) { return quantities.values.cols(); });
}

bool Targets::is_labeled(Index row) const {
  return match(
      kind, [row](const ClassTargets& classes) { return classes.indices[row] != unlabeled; },
      [row](const ValueTargets& quantities) { return all_finite(quantities.values.row(row)); });
}

std::span<const std::string> Targets::names() const {
  using Names = std::span<const std::string>;
  return match(
      kind, [](const ValueTargets& /*quantities*/) { return Names(); },
      [](const auto& named) { return Names(named.names); });
}

LabelType Targets::label_type() const {
  return match(
      kind, [](const ValueTargets& /*quantities*/) { return LabelType::text; },
      [](const auto& named) { return named.type; });
}

const Matrix<double>& Targets::values() const {
  const auto* tags = std::get_if<TagTargets>(&kind);
  return tags != nullptr ? tags->values : std::get<ValueTargets>(kind).values;
}

bool has_name(const Labels& labels, Index row, Index position) {
  if (position >= std::ssize(labels.classes)) return false;
  return labels.values.empty() ? labels.indices[row] == position
                               : labels.values(row, position) == 1;
}

Targets targets_of(const Labels& labels, Task task, Index n_rows) {
  if (labels.rows() != n_rows) {
    fail("labels has {} entries but samples has {} rows", labels.rows(), n_rows);
  }
  if (n_rows > 0 && (task == Task::classify) != labels.values.empty()) {
    fail("labels: {} takes `classes` and `indices`; {} and {} take `values`",
         option("task", "classify"), option("task", "regress"), option("task", "multilabel"));
  }
  check_weights(labels.weights, n_rows);
  Targets targets{{}, labels.weights, labels.name, labels.provenance};
  if (task == Task::classify) targets.kind = checked_classes(labels);
  if (task == Task::regress) targets.kind = checked_values(labels);
  if (task == Task::multilabel) targets.kind = checked_tags(labels);
  check_provenance(targets);
  return targets;
}

Targets without_weightless(Targets targets) {
  const std::vector<Index> weightless = indices_where(
      targets.rows(), [&](Index row) { return !(weight_of(targets.weights, row) > 0); });
  if (std::ssize(weightless) == targets.rows()) fail("every row's weight is zero");
  targets = hiding(std::move(targets), weightless);
  match(
      targets.kind,
      [&](ClassTargets& classes) { drop_empty_classes(class_sizes(targets), classes); },
      [](ValueTargets& /*quantities*/) {});
  return targets;
}

void fail_without_labels(const std::string& target_name) {
  fail_at({.column_name = target_name}, phrase("no row has a label"),
          {phrase("label a few rows"),
           phrase("say where the labels are with {} or {}", option("target"), option("labels")),
           phrase("learn from a labelled file with {}", option("learn_from")),
           phrase("for texts, give {}", option("classes")),
           phrase("in a folder, move a few files into a subfolder for each class")});
}

void require_labels(const Targets& targets, Index n_labeled) {
  const Place place{.column_name = targets.name};
  if (n_labeled == 0) fail_without_labels(targets.name);
  const auto require_two = [&](const ClassTargets& classes) {
    if (classes.names.size() != 1) return;
    fail_at(place, phrase("the labelled rows have only one class, {}", shown(classes.names[0])),
            {phrase("label a row of each class"),
             phrase("say where the labels are with {}", option("target")),
             phrase("learn from a labelled file with {}", option("learn_from"))});
  };
  const auto require_a_tag = [&](const TagTargets& tags) {
    if (tags.names.empty()) fail_at(place, "no labelled row has a tag");
  };
  match(targets.kind, require_two, require_a_tag, [](const ValueTargets& /*quantities*/) {});
}

Targets usable_targets(Targets targets) {
  if (targets.rows() == 0) fail("there are no rows");
  targets = without_weightless(std::move(targets));
  require_labels(targets, std::ssize(labeled_rows(targets)));
  return targets;
}

std::vector<Index> labeled_rows(const Targets& targets) {
  return indices_where(targets.rows(), [&](Index row) { return targets.is_labeled(row); });
}

std::vector<Index> unlabeled_rows(const Targets& targets) {
  return indices_where(targets.rows(), [&](Index row) { return !targets.is_labeled(row); });
}

std::vector<Index> rows_to_label(const Targets& targets) {
  return indices_where(targets.rows(), [&](Index row) {
    return !targets.is_labeled(row) && weight_of(targets.weights, row) != 0 &&
           (targets.provenance.empty() || !targets.provenance[row].is_earlier);
  });
}

std::vector<std::vector<Index>> strata(const Targets& targets) {
  using Strata = std::vector<std::vector<Index>>;
  const auto by_class = [&](const ClassTargets& classes) {
    Strata by_label(classes.names.size());
    for (const Index row : labeled_rows(targets)) by_label[classes.indices[row]].push_back(row);
    return by_label;
  };
  return match(targets.kind, by_class,
               [&](const ValueTargets& /*quantities*/) { return Strata{labeled_rows(targets)}; });
}

std::vector<Index> stratum_sizes(const Targets& targets) {
  return transformed(strata(targets),
                     [](const auto& members) -> Index { return std::ssize(members); });
}

std::vector<double> class_sizes(const Targets& targets) {
  const auto by_class = [&](const ClassTargets& classes) {
    std::vector<double> sizes(classes.names.size());
    for (const Index row : labeled_rows(targets))
      sizes[classes.indices[row]] += weight_of(targets.weights, row);
    return sizes;
  };
  return match(targets.kind, by_class,
               [](const ValueTargets& /*quantities*/) { return std::vector<double>(); });
}

Matrix<double> one_hot(const ClassTargets& classes, std::span<const Index> rows) {
  Matrix<double> shares(std::ssize(rows), std::ssize(classes.names));
  for (Index i = 0; i < shares.rows(); ++i) shares(i, classes.indices[rows[i]]) = 1;
  return shares;
}

Matrix<double> given_results(const Targets& targets, std::span<const Index> rows) {
  return match(
      targets.kind, [&](const ClassTargets& classes) { return one_hot(classes, rows); },
      [&](const ValueTargets& quantities) { return take(quantities.values, rows); });
}

Matrix<double> soft_labels(const ClassTargets& classes, std::span<const Index> rows) {
  return classes.soft.empty() ? one_hot(classes, rows) : take(classes.soft, rows);
}

ClassTargets highest_classes(const Matrix<double>& scores, const ClassTargets& like) {
  ClassTargets classes{like.names, like.type, std::vector(scores.rows(), unlabeled)};
  parallel_rows(scores.rows(), scores.cols(), [&](Index i) {
    if (std::ranges::any_of(scores.row(i), [](double score) { return score != 0; }))
      classes.indices[i] = static_cast<std::int32_t>(argmax(scores.row(i)));
  });
  return classes;
}

std::vector<Index> class_positions(const std::vector<std::string>& classes,
                                   const std::vector<std::string>& others) {
  std::map<std::string_view, Index> of_others;
  for (Index k = 0; k < std::ssize(others); ++k) of_others.emplace(others[k], k);
  std::vector<Index> positions;
  for (const std::string& name : classes) {
    const auto found = of_others.find(name);
    positions.push_back(found == of_others.end() ? -1 : found->second);
  }
  return positions;
}

Targets take(const Targets& targets, std::span<const Index> rows) {
  Targets taken{.name = targets.name};
  match(
      targets.kind,
      [&](const ClassTargets& classes) {
        taken.kind = ClassTargets{classes.names, classes.type, take(classes.indices, rows),
                                  classes.soft.empty() ? classes.soft : take(classes.soft, rows)};
      },
      [&](const ValueTargets& quantities) {
        taken.kind = ValueTargets{take(quantities.values, rows)};
      },
      [&](const TagTargets& tags) {
        taken.kind = TagTargets{{take(tags.values, rows)}, tags.names, tags.type};
      });
  if (!targets.weights.empty()) taken.weights = take(targets.weights, rows);
  if (!targets.provenance.empty()) taken.provenance = take(targets.provenance, rows);
  return taken;
}

void append_rows(const Targets& later, Targets& targets) {
  match(
      targets.kind,
      [&](ClassTargets& classes) {
        std::ranges::copy(later.classes().indices, std::back_inserter(classes.indices));
        append_rows(later.classes().soft, classes.soft);
      },
      [&](ValueTargets& quantities) { append_rows(later.values(), quantities.values); });
  std::ranges::copy(later.weights, std::back_inserter(targets.weights));
}

Targets hiding(Targets targets, std::span<const Index> rows) {
  for (const Index row : rows) {
    match(
        targets.kind,
        [row](ClassTargets& classes) {
          classes.indices[row] = unlabeled;
          if (!classes.soft.empty()) std::ranges::fill(classes.soft.row(row), 0);
        },
        [row](ValueTargets& quantities) {
          std::ranges::fill(quantities.values.row(row), not_a_number);
        });
  }
  return targets;
}

}  // namespace ulmus
