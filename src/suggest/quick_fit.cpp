#include "suggest/quick_fit.hpp"

#include <utility>

#include "auto/stack.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "fit/recipes.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

// `positions` are those that the classes of `now` had `before`.
bool keeps_labels(const Targets& before, const Targets& now, std::span<const Index> positions) {
  return std::ranges::all_of(labeled_rows(before), [&](Index node) {
    return now.is_labeled(node) &&
           std::ranges::equal(now.classes().soft.row(node), positions, {}, {},
                              [&](Index k) { return k < 0 ? 0 : before.classes().soft(node, k); });
  });
}

}  // namespace

void QuickFit::follow(const Job& job, const Targets& targets) {
  Targets given = node_targets(graph_.nodes, targets, ClassWeight::none);
  if (given.n_outputs() < 2) {
    propagation_.reset();
    probabilities_ = {};
  } else {
    Propagation propagation = updated(job, given);
    probabilities_ = logits(job, targets, given, propagation.scores());
    softmax_rows(1, probabilities_);
    propagation_ = std::move(propagation);
  }
  given_ = std::move(given);
}

// Only new labels are updates. To subtract one would leave rounding errors where no other reaches.
Propagation QuickFit::updated(const Job& job, const Targets& given) {
  const SparseMatrix& weights = graph_.weights;
  const std::vector<Index> added = without(labeled_rows(given), labeled_rows(given_));
  const std::vector<Index> positions =
      class_positions(given.classes().names, given_.classes().names);
  std::optional<Propagation> earlier = std::exchange(propagation_, std::nullopt);
  if (!earlier || std::ssize(added) > divided_up(given.n_outputs(), tuning::classes_per_update) ||
      !keeps_labels(given_, given, positions)) {
    return {job.context, weights, given.classes().soft, tuning::propagation, job.options.precision};
  }
  earlier->take_classes(positions);
  for (const Index node : added)
    earlier->add_label(job.context, node, given.classes().soft.row(node));
  return *std::move(earlier);
}

Matrix<double> QuickFit::logits(const Job& job, const Targets& targets, const Targets& given,
                                Matrix<double> propagated) const {
  compress_lengths(propagated);
  Stack stack = make_stack(quick_recipe(rows_.map()), rows_.map(), targets, given);
  stack.learners[0] = transductive_learner(
      [&](const Job& /*job*/, const Problem& /*problem*/) { return std::move(propagated); });
  const SelectedRows inputs(rows_.inputs(), graph_.nodes.first_row);
  Matrix<double> total(given.rows(), given.n_outputs());
  add_scores(job, stack, stack.prior.means, {{inputs, graph_.points}, given}, true, total);
  return total;
}

}  // namespace ulmus
