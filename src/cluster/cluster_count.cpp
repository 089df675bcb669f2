#include "cluster/cluster_count.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/arrays.hpp"
#include "core/sparse.hpp"

namespace ulmus {
namespace {

constexpr Index max_pieces = 64;
constexpr double resolution_per_cut_share = 1.5;

}  // namespace

Index count_pieces(Index n_nodes) {
  return std::clamp<Index>(std::lround(std::sqrt(n_nodes)), 2, max_pieces);
}

Index count_clusters(const SparseMatrix& weights, std::span<const Index> piece_of, Index n_pieces) {
  Matrix<double> links(n_pieces, n_pieces);
  std::vector<double> volumes(n_pieces);
  const double total = sum(weights.values);
  for_each_entry(weights, [&](Index i, Index j, double weight) {
    links(piece_of[i], piece_of[j]) += weight / total;
    volumes[piece_of[i]] += weight / total;
  });
  const double resolution = resolution_per_cut_share * (1 - trace(links));
  std::vector<Index> left = indices_where(n_pieces, [&](Index k) { return volumes[k] > 0; });
  while (left.size() > 2) {
    // A pair's weight, over what it would be if the edges were drawn at random.
    std::tuple<double, Index, Index> tightest{};
    for (const Index a : left) {
      for (const Index b : left) {
        if (a < b) tightest = std::max(tightest, {links(a, b) / (volumes[a] * volumes[b]), a, b});
      }
    }
    const auto [tightness, kept, merged] = tightest;
    if (tightness <= std::max(resolution, 0.0)) break;
    std::erase(left, merged);
    volumes[kept] += volumes[merged];
    for (const Index k : left) links(k, kept) = links(kept, k) += links(merged, k);
  }
  return std::ssize(left);
}

}  // namespace ulmus
