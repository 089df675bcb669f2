// Labels drawn at random tell the classes' sizes; labels chosen by class, or for being hard, do
// not.
#pragma once

#include <vector>

#include "core/targets.hpp"
#include "features/nodes.hpp"

namespace ulmus {

// Whether the labels `given` are no fair sample of the nodes: every class has as many, or their
// `held_out` logits choose the classes in other shares than the unlabelled nodes' `logits` do
// (Lipton, Wang and Smola 2018). Both hold the log of the labels' shares, times `share_weight`.
bool look_chosen(const Targets& given, Matrix<double> held_out, const Matrix<double>& logits,
                 double share_weight);

// What to add to the nodes' `logits`, so that they suit the classes' shares among the unlabelled
// rows instead of those among the labels: the log of their ratio. The shares are estimated by
// expectation maximisation (Saerens, Latinne and Decaestecker 2002). `targets` are the rows', and
// `given` the nodes'.
std::vector<double> class_shift(const Matrix<double>& logits, const Nodes& nodes,
                                const Targets& targets, const Targets& given);

}  // namespace ulmus
