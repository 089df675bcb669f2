#include "auto/shortlist.hpp"

#include "auto/tuning.hpp"
#include "core/execution.hpp"
#include "core/sparse.hpp"
#include "graph/neighbors/top_k.hpp"
#include "ulmus/model.hpp"

namespace ulmus {

Shortlist::Shortlist(const Matrix<double>& scores, std::span<const std::int32_t> given)
    : n_classes_(scores.cols()) {
  if (n_classes_ <= tuning::max_unlisted_classes) return;
  classes_ = Matrix<std::int32_t>(scores.rows(), tuning::listed_classes);
  parallel_rows(scores.rows(), scores.cols(), [&](Index node) {
    std::vector<float> ranked(scores.row(node).begin(), scores.row(node).end());
    if (!given.empty() && given[node] >= 0) ranked[given[node]] = std::numeric_limits<float>::max();
    std::ranges::copy(exact_top_k(ranked, width()), classes_.row(node).begin());
  });
}

Matrix<double> Shortlist::listed(const Matrix<double>& scores) const {
  Matrix<double> of_places(scores.rows(), width());
  parallel_rows(of_places.rows(), width(), [&](Index node) {
    for_each(node, [&](Index place, Index k) { of_places(node, place) = scores(node, k); });
  });
  return of_places;
}

Matrix<double> Shortlist::completed(Matrix<double> listed, const Matrix<double>& scores,
                                    double factor) const {
  if (has_all()) return listed;
  Matrix<double> all(scores.rows(), n_classes_);
  parallel_rows(all.rows(), n_classes_, [&](Index node) {
    const double least = std::ranges::min(listed.row(node));
    const double last = scores(node, classes_.row(node).back());
    for (Index k = 0; k < n_classes_; ++k) all(node, k) = least - factor * (last - scores(node, k));
    for_each(node, [&](Index place, Index k) { all(node, k) = listed(node, place); });
  });
  return all;
}

std::vector<std::int32_t> Shortlist::best_classes(const Matrix<double>& listed) const {
  std::vector<std::int32_t> best = most_probable(listed);
  for (Index node = 0; node < classes_.rows(); ++node) best[node] = classes_(node, best[node]);
  return best;
}

Matrix<double> Shortlist::indicators(std::span<const std::int32_t> classes, double value) const {
  Matrix<double> marks(std::ssize(classes), width());
  parallel_rows(marks.rows(), width(), [&](Index node) {
    for_each(node,
             [&](Index place, Index k) { marks(node, place) = k == classes[node] ? value : 0; });
  });
  return marks;
}

Matrix<double> Shortlist::averaged(const SparseMatrix& weights,
                                   const Matrix<double>& listed) const {
  // Soon after thresholding, most are zeros.
  std::vector<std::vector<Entry>> held(listed.rows());
  parallel_rows(listed.rows(), width(), [&](Index node) {
    held[node].reserve(width() - std::ranges::count(listed.row(node), 0));
    for_each(node, [&](Index place, Index k) {
      if (listed(node, place) != 0)
        held[node].push_back({static_cast<std::int32_t>(k), listed(node, place)});
    });
  });
  Matrix<double> means(listed.rows(), width());
  parallel_chunks(listed.rows(), 256, [&](Index first, Index count) {
    std::vector<double> sums(n_classes_);  // Only the places of the present list are kept right.
    for (Index node = first; node < first + count; ++node) {
      for_each(node, [&](Index /*place*/, Index k) { sums[k] = 0; });
      double degree = 0;
      for_each_in_row(weights, node, [&](Index other, double weight) {
        degree += weight;
        for (const auto [k, value] : held[other]) sums[k] += weight * value;
      });
      for_each(node, [&](Index place, Index k) {
        means(node, place) = degree > 0 ? sums[k] / degree : listed(node, place);
      });
    }
  });
  return means;
}

}  // namespace ulmus
