#include "auto/tuned_learners.hpp"

#include <cmath>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "features/statistics.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// A z-score has the order of its rank, so trees need only the rank.
Index first_tree_feature(const InputMap& map) { return map.tabular ? map.tabular->n_z_scores : 0; }

FitTerm kernel_elm(const FitSize& size, KernelElmOptions options) {
  options.precision = size.precision;
  return [options, columns = input_columns(size.map)](const Context& context,
                                                      const LabeledRows& rows, Random& random) {
    return fit_kernel_elm(context, rows, columns, options, random);
  };
}

FitTerm forest(const InputMap& map, Index n_rows) {
  const double row_share = std::min(1.0, ratio(tuning::max_tree_rows, n_rows));
  const Index leaf_rows = std::min(n_rows, tuning::max_tree_rows) / tuning::forest_leaves;
  const TreeShape shape{.first_feature = first_tree_feature(map),
                        .feature_share = tuning::forest_feature_share,
                        .max_depth = tuning::forest_depth,
                        .min_leaf_rows = std::max<Index>(leaf_rows, 1),
                        .ridge = 0,
                        .row_share = row_share};
  return [shape](const Context& context, const LabeledRows& rows, Random& random) {
    return fit_forest(context, rows, shape, tuning::forest_trees, random);
  };
}

FitTerm boosting(const InputMap& map, Index n_rows, Loss loss) {
  const double doublings = std::max(std::log2(ratio(n_rows, tuning::boosting_few_rows)), 0.0);
  const TreeShape shape{
      .first_feature = first_tree_feature(map),
      .feature_share = tuning::boosting_feature_share,
      .max_depth = std::min(
          tuning::boosting_min_depth + std::lround(tuning::boosting_depth_per_doubling * doublings),
          tuning::boosting_max_depth),
      .min_leaf_rows = 1,
      .ridge = tuning::boosting_ridge,
      .row_share = std::min(tuning::boosting_row_share, ratio(tuning::max_tree_rows, n_rows))};
  const Index n_trees =
      std::lround(tuning::boosting_min_trees + tuning::boosting_trees_per_doubling * doublings);
  return [=](const Context& context, const LabeledRows& rows, Random& random) {
    return fit_boosting(context, rows, loss, shape, n_trees, tuning::boosting_rate, random);
  };
}

// Fits the shares by least squares, and gives their departure from the overall shares, in units of
// the targets' deviation.
FitTerm as_class_scores(FitTerm fit) {
  return [fit = std::move(fit)](const Context& context, const LabeledRows& rows, Random& random) {
    Term term = fit(context, rows, random);
    const std::vector<double> shares = rows.mean();
    axpy<double>(-1, shares, term.bias);
    const double variance =
        (1 - squared_norm<double>(shares)) / static_cast<double>(shares.size() - 1);
    scale_by(variance > 1e-12 ? 1 / std::sqrt(variance) : 0, term.factor);
    return term;
  };
}

// Fits sqrt(y), and squares the result. That suits prices and counts, whose effects multiply and
// whose errors grow with them.
FitTerm on_roots(FitTerm fit) {
  return [fit = std::move(fit)](const Context& context, const LabeledRows& rows, Random& random) {
    Matrix<double> roots = rows.targets;
    take_roots(roots.flat());
    Term term = fit(context, {rows.inputs, roots, rows.weights}, random);
    term.squared = true;
    return term;
  };
}

// Roots tell something if no value is negative, and the values do not all lie so far from 0 that a
// root is a straight line to them. A tag's 0 and 1 are their roots already.
bool roots_differ(const Targets& targets) {
  constexpr double far = 100;
  const auto suits = [](const ColumnStatistics& output) {
    return output.min >= 0 && output.mean < far * output.deviation;
  };
  return targets.task() == Task::regress &&
         std::ranges::all_of(
             column_statistics(MatrixRows<double>(targets.values()), targets.weights), suits);
}

// A kernel ELM holds three matrices of its neurons.
Learner with_kernel_memory(FitTerm fit, const FitSize& size) {
  const Index n_neurons = std::min(size.n_labeled_nodes, tuning::class_kernel.max_neurons);
  return term_learner(std::move(fit),
                      3 * bytes_of<double>(n_neurons, n_neurons + size.map.n_inputs()));
}

// Trees hold the inputs' bins, their slots, and three matrices of gradients.
Learner with_tree_memory(FitTerm fit, const FitSize& size) {
  return term_learner(std::move(fit),
                      bytes_of<std::uint8_t>(size.n_labeled_nodes, 5 * size.map.n_inputs()) +
                          3 * bytes_of<double>(size.n_labeled_nodes, size.targets.n_outputs()));
}

// Each tree waits for the one before it.
Learner boosting_learner(const FitSize& size, Loss loss) {
  Learner learner = with_tree_memory(boosting(size.map, size.n_labeled_nodes, loss), size);
  learner.is_serial = true;
  return learner;
}

std::optional<Learner> for_few_classes(Learner learner, const FitSize& size) {
  if (size.targets.n_outputs() > tuning::max_tree_classes) return std::nullopt;
  return learner;
}

}  // namespace

std::vector<Index> input_columns(const InputMap& map) {
  return map.tabular ? map.tabular->sources() : all_indices(map.n_inputs());
}

namespace tuned {

std::optional<Learner> laplace(const FitSize& /*size*/) {
  return transductive_learner([](const Job& job, const Problem& problem) {
    PropagationOptions options = tuning::propagation;
    if (problem.targets.rows() < problem.rows.graph->rows())
      options.rough_tolerance = tuning::sampled_tolerance;
    return laplace_scores(job, problem, options);
  });
}

std::optional<Learner> share_term(const FitSize& /*size*/) {
  return term_learner([](const Context& /*context*/, const LabeledRows& rows, Random& /*random*/) {
    return Term{.bias = share_logits(rows.mean())};
  });
}

std::optional<Learner> class_kernel(const FitSize& size) {
  return with_kernel_memory(as_class_scores(kernel_elm(size, tuning::class_kernel)), size);
}

std::optional<Learner> logistic(const FitSize& size) {
  const auto fit = [](const Context& context, const LabeledRows& rows, Random& random) {
    return fit_logistic(context, rows, tuning::logit_variance, tuning::max_logistic_rows, random);
  };
  return for_few_classes(term_learner(fit), size);
}

std::optional<Learner> class_forest(const FitSize& size) {
  return for_few_classes(
      with_tree_memory(as_class_scores(forest(size.map, size.n_labeled_nodes)), size), size);
}

std::optional<Learner> class_boosting(const FitSize& size) {
  return for_few_classes(boosting_learner(size, Loss::cross_entropy), size);
}

std::optional<Learner> value_kernel(const FitSize& size) {
  return with_kernel_memory(kernel_elm(size, tuning::value_kernel), size);
}

std::optional<Learner> root_kernel(const FitSize& size) {
  if (!roots_differ(size.targets)) return std::nullopt;
  return with_kernel_memory(on_roots(kernel_elm(size, tuning::value_kernel)), size);
}

std::optional<Learner> value_boosting(const FitSize& size) {
  return boosting_learner(size, Loss::squared);
}

}  // namespace tuned
}  // namespace ulmus
