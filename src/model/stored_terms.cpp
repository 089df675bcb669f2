#include <fmt/format.h>

#include <cmath>
#include <string>

#include "core/arrays.hpp"
#include "model/stored_parts.hpp"

namespace ulmus {
namespace {

void require_sound(bool holds, const std::string& tensor) {
  if (!holds) fail_damaged_model("the tensor " + tensor + " does not fit the rest");
}

// An index as a tensor of numbers holds it.
std::int32_t index_in(double value, Index first, Index end, const std::string& tensor) {
  require_sound(value >= static_cast<double>(first) && value < static_cast<double>(end) &&
                    value == std::floor(value),
                tensor);
  return static_cast<std::int32_t>(value);
}

template <class T>
Matrix<T> sized_matrix(const TensorReader& file, const std::string& name, Index rows, Index cols) {
  Matrix<T> matrix = file.matrix<T>(name, rows);
  require_sound(matrix.cols() == cols, name);
  return matrix;
}

// A float32 holds every index exactly: the depths and counts of tuning.hpp give under 2^24 nodes.
void write_trees(const Trees& trees, const std::string& prefix, Json& entry, TensorWriter& file) {
  Matrix<float> nodes(std::ssize(trees.nodes), 3);
  for (Index i = 0; i < nodes.rows(); ++i) {
    nodes(i, 0) = static_cast<float>(trees.nodes[i].feature);
    nodes(i, 1) = trees.nodes[i].threshold;
    nodes(i, 2) = static_cast<float>(trees.nodes[i].next);
  }
  file.add(prefix + ".roots", std::vector<double>(trees.roots.begin(), trees.roots.end()));
  file.add(prefix + ".nodes", nodes);
  file.add(prefix + ".leaves", trees.leaves);
  entry["trees"] = trees.roots.size();
  entry["nodes"] = nodes.rows();
  entry["leaves"] = trees.leaves.rows();
}

Trees read_trees(const Json& entry, const std::string& prefix, Index n_inputs, Index n_outputs,
                 const TensorReader& file) {
  Trees trees{.leaves = sized_matrix<float>(file, prefix + ".leaves",
                                            stored_count(entry.at("leaves")), n_outputs)};
  const std::string name = prefix + ".nodes";
  const Matrix<float> nodes = sized_matrix<float>(file, name, stored_count(entry.at("nodes")), 3);
  for (Index i = 0; i < nodes.rows(); ++i) {
    const std::int32_t feature = index_in(nodes(i, 0), TreeNode::leaf, n_inputs, name);
    // A child comes after its parent, so every descent ends.
    const std::int32_t next = feature == TreeNode::leaf
                                  ? index_in(nodes(i, 2), 0, trees.leaves.rows(), name)
                                  : index_in(nodes(i, 2), i + 1, nodes.rows() - 1, name);
    trees.nodes.push_back({feature, nodes(i, 1), next});
  }
  for (const double root : file.vector(prefix + ".roots", stored_count(entry.at("trees"))))
    trees.roots.push_back(index_in(root, 0, nodes.rows(), prefix + ".roots"));
  return trees;
}

}  // namespace

Json write_tabular_map(const TabularMap& map, TensorWriter& file) {
  std::vector<double> knots;
  std::vector<double> values;
  Json entry{{"sources", map.sources()}};
  for (const TabularFeature& feature : map.features) {
    entry["knots"].push_back(feature.knots.size());
    knots.insert(knots.end(), feature.knots.begin(), feature.knots.end());
    values.insert(values.end(), feature.values.begin(), feature.values.end());
  }
  file.add("table.knots", knots);
  file.add("table.values", values);
  file.add("table.fill", transformed(map.features, &TabularFeature::fill));
  return entry;
}

TabularMap read_tabular_map(const Json& entry, Index n_sources, const TensorReader& file) {
  const auto sources = entry.at("sources").get<std::vector<double>>();
  const auto counts = entry.at("knots").get<std::vector<double>>();
  const std::vector<double> fill = file.vector("table.fill", std::ssize(sources));
  require_sound(counts.size() == sources.size(), "table.knots");
  Index total = 0;
  for (const double count : counts) total += index_in(count, 1, Index{1} << 30, "table.knots");
  const std::vector<double> knots = file.vector("table.knots", total);
  const std::vector<double> values = file.vector("table.values", total);
  TabularMap map;
  Index first = 0;
  for (std::size_t j = 0; j < sources.size(); ++j) {
    const Index end = first + static_cast<Index>(counts[j]);
    TabularFeature& feature = map.features.emplace_back();
    feature.source = index_in(sources[j], 0, n_sources, "table.fill");
    feature.knots.assign(knots.begin() + first, knots.begin() + end);
    feature.values.assign(values.begin() + first, values.begin() + end);
    feature.fill = fill[j];
    require_sound(std::ranges::is_sorted(feature.knots), "table.knots");
    first = end;
  }
  return map;
}

Json write_terms(const std::vector<Term>& terms, TensorWriter& file) {
  Json entries = Json::array();
  for (const Term& term : terms) {
    const std::string prefix = fmt::format("term.{}", entries.size());
    Json& entry = entries.emplace_back(
        Json{{"name", term.name}, {"outputs", term.bias.size()}, {"squared", term.squared}});
    file.add(prefix + ".bias", term.bias);
    file.add(prefix + ".factor", term.factor);
    if (!term.slopes.empty()) file.add(prefix + ".slopes", term.slopes);
    if (const auto* kernels = std::get_if<Kernels>(&term.body)) {
      entry["neurons"] = kernels->output.rows();
      file.add(prefix + ".scale", kernels->layer.scale);
      file.add(prefix + ".centers", kernels->layer.centers);
      file.add(prefix + ".output", kernels->output);
    }
    if (const auto* trees = std::get_if<Trees>(&term.body))
      write_trees(*trees, prefix, entry, file);
  }
  return entries;
}

std::vector<Term> read_terms(const Json& entries, Index n_inputs, const TensorReader& file) {
  std::vector<Term> terms;
  for (const Json& entry : entries) {
    const std::string prefix = fmt::format("term.{}", terms.size());
    const Index n_outputs = stored_count(entries.front().at("outputs"));
    Term& term = terms.emplace_back();
    term.name = entry.at("name");
    term.squared = entry.at("squared");
    term.bias = file.vector(prefix + ".bias", n_outputs);
    term.factor = file.vector(prefix + ".factor", n_outputs);
    if (file.has(prefix + ".slopes"))
      term.slopes = sized_matrix<double>(file, prefix + ".slopes", n_inputs, n_outputs);
    if (entry.contains("neurons")) {
      auto& [layer, output] = term.body.emplace<Kernels>();
      layer.scale = file.vector(prefix + ".scale", n_inputs);
      layer.centers = sized_matrix<float>(file, prefix + ".centers",
                                          stored_count(entry.at("neurons")), n_inputs);
      output = sized_matrix<double>(file, prefix + ".output", layer.centers.rows(), n_outputs);
    }
    if (entry.contains("trees")) term.body = read_trees(entry, prefix, n_inputs, n_outputs, file);
  }
  return terms;
}

}  // namespace ulmus
