// What a fit predicts. The public Labels become Targets at the library's boundary.
#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/match.hpp"
#include "ulmus/options.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

struct ClassTargets {
  std::vector<std::string> names{};
  LabelType type = LabelType::text;
  // For each row, a position in `names` or `unlabeled`.
  std::vector<std::int32_t> indices{};
  // Soft labels, rows x classes, where one class does not tell all of a row: it stands for several
  // rows, or its label is a prediction. A row's sum is how much it counts. Empty otherwise.
  Matrix<double> soft{};
};

struct ValueTargets {
  // Rows x outputs. A row with a NaN is unlabelled.
  Matrix<double> values{};
};

// Tags are learned as values of 0 and 1. So in a match(), the case for values takes them too,
// unless they are given a case.
struct TagTargets : ValueTargets {
  std::vector<std::string> names{};
  LabelType type = LabelType::text;
};

struct Targets {
  // In the order of Task.
  std::variant<ClassTargets, ValueTargets, TagTargets> kind{};
  // Empty, or how many times each row counts.
  std::vector<double> weights{};
  // The target column's name.
  std::string name{};
  // Empty, or one for each row.
  std::vector<Provenance> provenance{};

  Provenance provenance_of(Index row) const {
    return provenance.empty() ? Provenance() : provenance[row];
  }
  Task task() const { return static_cast<Task>(kind.index()); }
  Index rows() const;
  Index n_outputs() const;
  bool is_labeled(Index row) const;
  // The classes or the tags. Values have none.
  std::span<const std::string> names() const;
  LabelType label_type() const;
  // These throw for targets of another kind.
  const ClassTargets& classes() const { return std::get<ClassTargets>(kind); }
  ClassTargets& classes() { return std::get<ClassTargets>(kind); }
  const Matrix<double>& values() const;
};

// Whether the row's label is the class at this position, or has that tag.
bool has_name(const Labels& labels, Index row, Index position);

// Throws unless `labels` suits the task and has `n_rows` sound entries.
Targets targets_of(const Labels& labels, Task task, Index n_rows);

// Rows of weight 0 lose their label, and classes without a row go.
Targets without_weightless(Targets targets);

// Throws unless so many labelled rows, in the classes of `targets`, are enough to fit.
void require_labels(const Targets& targets, Index n_labeled);
[[noreturn]] void fail_without_labels(const std::string& target_name);

// without_weightless(), for targets that must be enough to fit.
Targets usable_targets(Targets targets);

std::vector<Index> labeled_rows(const Targets& targets);
std::vector<Index> unlabeled_rows(const Targets& targets);
// The unlabelled rows that an estimate is about: no earlier row, and none of weight 0.
std::vector<Index> rows_to_label(const Targets& targets);

// The sets of labelled rows that a split should share evenly: each class, or else all rows.
std::vector<std::vector<Index>> strata(const Targets& targets);
std::vector<Index> stratum_sizes(const Targets& targets);

// The total weight of each class's rows; empty for a regression.
std::vector<double> class_sizes(const Targets& targets);

// For each of `rows`, probability 1 for its class.
Matrix<double> one_hot(const ClassTargets& classes, std::span<const Index> rows);
// The labels of `rows` in the form of results: one_hot(), or their values.
Matrix<double> given_results(const Targets& targets, std::span<const Index> rows);
// The soft labels of `rows`, or else one_hot().
Matrix<double> soft_labels(const ClassTargets& classes, std::span<const Index> rows);

// Each row's class of highest score, with the classes of `like`. A row of zeros has none.
ClassTargets highest_classes(const Matrix<double>& scores, const ClassTargets& like);

// For each of the `classes`, its position among the `others`, or -1.
std::vector<Index> class_positions(const std::vector<std::string>& classes,
                                   const std::vector<std::string>& others);

Targets take(const Targets& targets, std::span<const Index> rows);
// Adds rows of the same kind, and with weights if these have them.
void append_rows(const Targets& later, Targets& targets);

// The same targets with the labels of `rows` hidden.
Targets hiding(Targets targets, std::span<const Index> rows);

}  // namespace ulmus
