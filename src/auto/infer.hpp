// From a workspace and some labels to the classes of all rows.
#pragma once

#include <vector>

#include "auto/workspace.hpp"

namespace ulmus {

// For each node of the workspace's graph.
struct Inference {
  Targets given;
  // A labelled node has the probabilities that the other labels give it.
  Matrix<double> probabilities;
};

// Stacks the learners, and refines the result by MBO. `targets` are the rows' classes.
Inference infer(const Job& job, const Workspace& workspace, const Targets& targets);

// The labelled nodes and a sample of the others, in order.
std::vector<Index> sampled_nodes(const Job& job, const Targets& given);

}  // namespace ulmus
