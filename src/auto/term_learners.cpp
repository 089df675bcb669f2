#include "auto/term_learners.hpp"

#include <cmath>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

using Fitter = decltype(TermLearner::fit);

// A z-score has the order of its rank, so trees need only the rank.
Index first_tree_feature(const InputMap& map) { return map.table ? map.table->n_z_scores : 0; }

Fitter kernel_elm(const InputMap& map, const KernelElmOptions& options) {
  return [options, columns = input_columns(map)](const Context& context, const LabeledRows& rows,
                                                 Random& random) {
    return fit_kernel_elm(context, rows, columns, options, random);
  };
}

Fitter forest(const InputMap& map, Index n_rows) {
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

Fitter boosting(const InputMap& map, Index n_rows, Loss loss) {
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
Fitter as_class_scores(Fitter fit) {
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

// Fits sqrt(y - zero), and squares the result. That suits prices and counts, whose effects multiply
// and whose errors grow with them.
Fitter on_roots(Fitter fit, std::vector<double> zeros) {
  return [fit = std::move(fit), zeros = std::move(zeros)](const Context& context,
                                                          const LabeledRows& rows, Random& random) {
    Matrix<double> roots = rows.targets;
    for (Index i = 0; i < roots.rows(); ++i) axpy<double>(-1, zeros, roots.row(i));
    take_roots(roots.flat());
    Term term = fit(context, {rows.inputs, roots, rows.weights}, random);
    term.squared = true;
    return term;
  };
}

std::vector<TermLearner> kept(std::vector<TermLearner> learners, const Omitted& omitted) {
  std::erase_if(learners,
                [&](const TermLearner& learner) { return omitted.contains(learner.name); });
  return learners;
}

}  // namespace

std::vector<Index> input_columns(const InputMap& map) {
  return map.table ? map.table->sources() : all_indices(map.n_inputs());
}

std::vector<TermLearner> class_learners(const InputMap& map, Index n_rows, Index n_classes,
                                        const Omitted& omitted) {
  const auto overall = [](const Context& /*context*/, const LabeledRows& rows, Random& /*random*/) {
    return Term{.bias = share_logits(rows.mean())};
  };
  const auto logistic = [](const Context& context, const LabeledRows& rows, Random& random) {
    return fit_logistic(context, rows, tuning::logit_variance, tuning::max_logistic_rows, random);
  };
  std::vector<TermLearner> learners;
  learners.push_back({"shares", 1, overall});
  learners.push_back(
      {"kernel", tuning::kernel_weight, as_class_scores(kernel_elm(map, tuning::class_kernel))});
  if (n_classes <= tuning::max_tree_classes) {
    learners.push_back({"linear", tuning::logistic_weight, logistic});
    learners.push_back({"forest", tuning::forest_weight, as_class_scores(forest(map, n_rows))});
    learners.push_back(
        {"boosting", tuning::boosting_weight, boosting(map, n_rows, Loss::cross_entropy)});
  }
  return kept(std::move(learners), omitted);
}

std::vector<TermLearner> value_learners(const InputMap& map, Index n_rows,
                                        const std::vector<double>& zeros, const Omitted& omitted) {
  const Fitter kernel = kernel_elm(map, tuning::value_kernel);
  std::vector<TermLearner> learners;
  learners.push_back({"kernel", tuning::value_kernel_weight, kernel});
  if (!zeros.empty())
    learners.push_back({"root kernel", tuning::root_kernel_weight, on_roots(kernel, zeros)});
  learners.push_back(
      {"boosting", tuning::value_boosting_weight, boosting(map, n_rows, Loss::squared)});
  return kept(std::move(learners), omitted);
}

}  // namespace ulmus
