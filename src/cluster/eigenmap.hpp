// The embedding of the unsupervised ELM (Huang, Song, Gupta and Wu 2014).
#pragma once

#include <vector>

#include "core/job.hpp"
#include "learners/elm/network.hpp"

namespace ulmus {

// The network's outputs are the coordinates, the smoothest on the graph first.
struct Eigenmap {
  Network network{};
  std::vector<double> eigenvalues{};  // They rise.
  Matrix<double> points{};            // Nodes x coordinates.

  // Each coordinate's weight in a diffusion map for `count` clusters: exp(-eigenvalue t), where
  // 1 / t is the count-th eigenvalue. It leaves out the coordinates that have all but faded.
  std::vector<double> diffusion_weights(Index count) const;
};

// With H the nodes' hidden layer, W their graph, D its degrees and L = D - W, the output weights
// are the first solutions of
//
//   (H'LH + ridge I) b = eigenvalue H'DH b,  with b'H'DH b = 1.
//
// The paper has H'H on the right, and drops the first solution as the constant one. Here D makes it
// a normalised cut, and centring H removes the constant exactly. It finds as many coordinates as
// `max_count` clusters need, and costs O(nodes neurons^2). There must be two nodes.
Eigenmap fit_eigenmap(const Job& job, const RowSource& nodes, const SparseMatrix& weights,
                      Index max_count);

}  // namespace ulmus
