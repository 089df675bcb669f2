// The ELM on the labelled rows, with W-ELM's class weights and the V-ELM and EN-ELM ensembles as
// the options combine them.
#pragma once

#include <span>
#include <vector>

#include "learners/elm/output_weights.hpp"
#include "learners/predictor.hpp"

namespace ulmus {

struct NetworkProblem {
  LayerShape shape;
  const Examples& examples;
  // All rows, labelled or not, and their weights.
  const RowSource& all_inputs;
  std::span<const double> all_weights;
  Random& random;
};

// One network on a random layer.
TrainedNetwork random_network(const Job& job, const NetworkProblem& problem);

// The kernel ELM (Huang, Zhou, Ding and Zhang 2012) on a Gaussian kernel.
// f(x) = k(x)' (K + W^-1 / C)^-1 T, while each labelled row can have one of the shape's neurons.
// Beyond that, a sample of the rows have one, and all rows fit the output weights by ridge
// regression. Leave-one-out error chooses C, and the kernel's width unless the options give it.
TrainedNetwork gaussian_network(const Job& job, const NetworkProblem& problem);

struct Elm {
  std::vector<LayerShape> shapes{};  // Networks of several shapes are averaged.
  decltype(&random_network) fit_network = random_network;
  // If not, the held-out outputs only choose C and calibrate, and many classes need fewer rows.
  bool is_assessed = true;
  // Whether every label is held out and not a sample, if the memory holds their neurons' outputs.
  bool holds_out_all = false;
};

// Class probabilities are calibrated on leave-one-out outputs, to the soft labels if there are any.
GroupFit fit_elm(const Job& job, const Elm& elm, TrainingInputs inputs, const Targets& targets);

}  // namespace ulmus
