// All that a fit computes without a label: the features of a group of columns, and their graph.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

#include "auto/class_names.hpp"
#include "features/column_groups.hpp"
#include "graph/row_graph.hpp"

namespace ulmus {

// How columns become inputs.
struct InputPlan {
  // Whether columns with units of their own get features by column, instead of one scaling.
  bool may_be_tabular = false;
  // More features than this are projected on so many principal components.
  std::optional<Index> components{};

  auto operator<=>(const InputPlan&) const = default;
};

// It serves any number of fits, on any threads. The group's values, and a given graph, must outlive
// it.
class Workspace {
 public:
  // Of the `labels` it takes only the rows' weights, and the class names that are to be rows.
  Workspace(const Job& job, const Samples& group, const NamedLabels& labels, InputPlan plan,
            const SparseMatrix* given_graph = nullptr);

  const MappedRows& rows() const { return rows_; }
  // The caller's graph, which replaces the one of the options, or null.
  const SparseMatrix* given_graph() const { return given_graph_; }

  // The graph of all rows, which the first call builds. `n_classes` serves only to refuse, before
  // that long work, what the memory would not hold.
  const NodeGraph& graph(const Job& job, Index n_classes) const;
  // A graph of the `chosen` rows alone, which is not kept.
  NodeGraph graph_of(const Job& job, const std::vector<Index>& chosen, Index n_classes) const;

 private:
  Matrix<double> named_values_;
  Samples samples_;
  InputMap map_;
  MappedRows rows_;
  const SparseMatrix* given_graph_;
  mutable std::mutex mutex_;
  mutable std::optional<NodeGraph> graph_;
};

// The workspaces of several fits to the same rows, with the same options. Each is built when it is
// first asked for, by any thread.
class Workspaces {
 public:
  const Workspace& of(const Job& job, const Samples& group, const NamedLabels& labels,
                      InputPlan plan, const SparseMatrix* given_graph = nullptr);

 private:
  // The columns in use, the class names, and the plan.
  using Key = std::tuple<std::vector<bool>, GroupKind, std::vector<Index>, InputPlan>;

  std::mutex mutex_;
  std::map<Key, Workspace> built_;
};

}  // namespace ulmus
