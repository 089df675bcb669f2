#include "auto/copies.hpp"

#include <cmath>
#include <map>
#include <vector>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"

namespace ulmus {
namespace {

// For each labelled node, its rows.
using LabeledCopies = std::map<Index, std::vector<Index>>;

// The likeliest on a grid, for the Pólya urn that the Dirichlet prior implies: a node's next label
// is class k with probability (its earlier labels of k + a p_k) / (all its earlier labels + a).
double concentration(const LabeledCopies& copies, const Matrix<double>& of_nodes,
                     const Targets& targets) {
  constexpr int n_doublings = 12;
  std::vector<double> log_posterior(n_doublings);
  for (int step = 0; step < n_doublings; ++step)
    log_posterior[step] = -tuning::concentration_penalty * step;
  for (const auto& [node, rows] : copies) {
    std::map<std::int32_t, double> earlier;
    for (Index i = 0; i < std::ssize(rows) && rows.size() > 1; ++i) {
      const std::int32_t label = targets.classes().indices[rows[i]];
      const double alike = earlier[label]++;
      for (int step = 0; step < n_doublings; ++step) {
        const double a = std::ldexp(tuning::least_concentration, step);
        log_posterior[step] += std::log((alike + a * std::max(of_nodes(node, label), 1e-9)) /
                                        (static_cast<double>(i) + a));
      }
    }
  }
  return std::ldexp(tuning::least_concentration, static_cast<int>(argmax(log_posterior)));
}

}  // namespace

Matrix<double> row_probabilities(const Matrix<double>& of_nodes, const RowGroups& nodes,
                                 const Targets& targets) {
  Matrix<double> probabilities = take(of_nodes, nodes.group_of);
  if (nodes.first_row.size() == nodes.group_of.size()) return probabilities;
  LabeledCopies copies;
  for (const Index row : labeled_rows(targets)) copies[nodes.group_of[row]].push_back(row);
  const double a = concentration(copies, of_nodes, targets);
  Matrix<double> posterior = of_nodes;
  for (const auto& [node, rows] : copies) {
    const auto n = static_cast<double>(rows.size());
    double total = 0;
    for (const Index row : rows) total += weight_of(targets.weights, row);
    scale_by(a / (n + a), posterior.row(node));
    for (const Index row : rows)
      posterior(node, targets.classes().indices[row]) +=
          weight_of(targets.weights, row) / total * n / (n + a);
  }
  const std::vector<Index> open = unlabeled_rows(targets);
  put_rows(take(posterior, take(nodes.group_of, open)), open, probabilities);
  return probabilities;
}

}  // namespace ulmus
