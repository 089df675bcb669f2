// The papers' methods, as a fit calls them.
#pragma once

#include "features/input_map.hpp"
#include "learners/elm/elm.hpp"

namespace ulmus {

// The ELM that the options name: the pre-trained one of Zhang, Wu, Cai and Jiang (2017), the kernel
// or else the plain one.
Elm named_elm(const Options& options);

// The semi-supervised ELM of Zhao, Liu, Liu and Feng (2018): output weights that fit the labels and
// vary little along the graph.
// With H the hidden outputs, J the labelled rows' weights and L the Laplacian,
//
//   paper      B = ((J + lambda L') H)^+ J T                      (L1-graph paper, Eq. 29);
//   objective  (H'JH + lambda H'LH + I/C) B = H'JT,  the minimiser of Eq. 14 with a ridge.
//
// Folds of the labels choose lambda, C and a pre-trained layer's form, and calibrate the scores.
GroupFit fit_selm(const Job& job, const RowSource& inputs, const Targets& targets,
                  const SparseMatrix& weights);

// Its `propagate` formulation: Laplace learning on the graph, and then an ELM fitted to every row's
// result. The graph joins the `rows`, and the ELM sees their `network_inputs`.
GroupFit fit_propagated_elm(const Job& job, const MappedRows& rows, const RowSource& network_inputs,
                            const Targets& targets, const SparseMatrix* given);

// The multilayer ELM's lower layers (Kasun, Zhou, Huang and Vong 2013; Tang, Deng and Huang 2016).
struct AutoencoderStack {
  std::vector<LowerLayer> layers{};
  Matrix<double> outputs{};  // Of the last layer, for each row.
};

// One layer for each of Options::layers, pre-trained on the outputs of the one below. Row i counts
// weights[i] times; empty weights stand for ones.
AutoencoderStack stack_autoencoders(const Job& job, const RowSource& inputs,
                                    std::span<const double> weights);

}  // namespace ulmus
