// The names of classes or tags as labels. In a workspace each is one more row, whose text is the
// name. This file adds those rows, and is the only one that takes them off again.
#pragma once

#include <vector>

#include "core/targets.hpp"
#include "trust/held_out.hpp"

namespace ulmus {

bool knows_class_names(const Column& column);

struct NamedLabels {
  // The rows' labels, and after them those of the names.
  Targets targets;
  // Where those names are among the ones that the text knows.
  std::vector<Index> names{};

  Index n_rows() const { return targets.rows() - std::ssize(names); }
  // The rows that stand for names. Their labels test nothing.
  std::vector<Index> name_rows() const;

  Targets without_names() const;
  Matrix<double> without_names(Matrix<double> results) const;
  RowResults without_names(RowResults results) const;
};

// Adds the names that a text column of the `group` knows, and drops the classes that have neither a
// name nor a label with a weight.
NamedLabels named_labels(const Samples& group, Targets targets);

// The group's values, with a row for each of the `names`.
Matrix<double> values_with_names(const Samples& group, const std::vector<Index>& names);

}  // namespace ulmus
