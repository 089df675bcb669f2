#include "auto/copies.hpp"

#include <cmath>
#include <map>
#include <vector>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"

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
        const double a = std::ldexp(tuning::min_concentration, step);
        log_posterior[step] += std::log((alike + a * std::max(of_nodes(node, label), 1e-9)) /
                                        (static_cast<double>(i) + a));
      }
    }
  }
  return std::ldexp(tuning::min_concentration, static_cast<int>(argmax(log_posterior)));
}

}  // namespace

Matrix<double> row_probabilities(const Matrix<double>& of_nodes, const Nodes& nodes,
                                 const Targets& targets) {
  Matrix<double> probabilities = take(of_nodes, nodes.node_of);
  if (nodes.first_row.size() == nodes.node_of.size()) return probabilities;
  LabeledCopies copies;
  for (const Index row : labeled_rows(targets)) copies[nodes.node_of[row]].push_back(row);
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
  put_rows(take(posterior, take(nodes.node_of, open)), open, probabilities);
  return probabilities;
}

HeldOut with_copies(const HeldOut& of_nodes, const RowSource& features, const Targets& targets,
                    bool is_sample) {
  std::vector<Index> rows = labeled_rows(targets);
  if (rows.empty()) return {};
  const Matrix<double> truth = given_results(targets, rows);
  const std::vector<double> mean = mean_row(MatrixRows<double>(truth));
  // The row that stands for a node may have no label itself.
  rows.insert(rows.end(), of_nodes.rows.begin(), of_nodes.rows.end());
  const Nodes nodes = merge_copies(SelectedRows(features, rows));
  std::map<Index, std::span<const double>> of_node;
  for (Index i = 0; i < of_nodes.results.rows(); ++i)
    of_node[nodes.node_of[truth.rows() + i]] = of_nodes.results.row(i);
  // Copies of one entity, or of a later time, may not predict each other.
  const bool copies_teach = !has_entities(targets) && !has_order(targets);
  std::vector<double> counts(nodes.first_row.size());
  Matrix<double> totals(std::ssize(counts), truth.cols());
  for (Index i = 0; i < truth.rows(); ++i) {
    axpy<double>(1, truth.row(i), totals.row(nodes.node_of[i]));
    ++counts[nodes.node_of[i]];
  }

  // Copies can test a class's only node. Among a sample of the nodes they would count too often.
  HeldOut held;
  for (Index i = 0; i < truth.rows(); ++i) {
    const Index node = nodes.node_of[i];
    const double n_copies = copies_teach ? counts[node] - 1 : 0;
    if (!of_node.contains(node) && (n_copies == 0 || is_sample)) continue;
    const double share = 1 / (n_copies + tuning::held_out_copies);
    Matrix<double> result(1, truth.cols());
    if (copies_teach) {
      axpy<double>(share, totals.row(node), result.flat());
      axpy<double>(-share, truth.row(i), result.flat());
    }
    axpy<double>(share * tuning::held_out_copies, of_node.contains(node) ? of_node[node] : mean,
                 result.flat());
    held.rows.push_back(rows[i]);
    append_rows(result, held.results);
  }
  return held;
}

}  // namespace ulmus
