// From a graph and some labels to the classes of all its nodes.
#pragma once

#include <vector>

#include "auto/recipe.hpp"

namespace ulmus {

// Its rows are the graph's nodes.
struct Inference {
  Targets given;
  RowResults results{};
  // For Distiller::terms: the nodes' logits, with no label held out, are the terms' outputs plus a
  // remainder that rests on the graph. That is empty where the graph has no say.
  std::vector<Term> terms{};
  Matrix<double> term_logits{};
  Matrix<double> remainder{};
};

// Stacks the recipe's learners, and refines the result. The `labels` are those of the graph's rows.
Inference infer(const Job& job, const Recipe& recipe, const MappedRows& rows,
                const NodeGraph& graph, const NamedLabels& labels);

// The labelled rows and a sample of `n_others` more, in order.
std::vector<Index> labeled_and_sample(const Job& job, const Targets& targets, Index n_others);

}  // namespace ulmus
