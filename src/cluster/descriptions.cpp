#include "cluster/descriptions.hpp"

#include <algorithm>
#include <cmath>

#include "cluster/traits.hpp"
#include "core/arrays.hpp"
#include "core/random.hpp"
#include "features/nodes.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

constexpr Index max_keywords = 5;
// Of the best keyword's score. A weaker one is not worth reading.
constexpr double min_keyword_share = 0.25;
// A shorter keyword counts for less, as a language's commonest words are its shortest.
constexpr Index full_keyword_bytes = 6;
constexpr Index min_stem_bytes = 4;
// A sample of so many rows of a cluster shows its common traits.
constexpr Index max_described_rows = 500;

// Such as "currency" and "currencies": single words that differ only at the shorter one's end.
bool share_stem(const std::string& a, const std::string& b) {
  const Index common = std::ranges::mismatch(a, b).in1 - a.begin();
  return (a + b).find(' ') == std::string::npos &&
         common >= std::max(min_stem_bytes, std::min(std::ssize(a), std::ssize(b)) - 1);
}

// `overall` is each trait's share of all rows.
std::vector<Index> telling_traits(std::span<const std::vector<Index>> of_rows,
                                  const std::vector<std::string>& names,
                                  const std::vector<double>& overall) {
  std::vector<Index> counts(overall.size());
  for (const std::vector<Index>& of_row : of_rows) {
    for (const Index trait : of_row) ++counts[trait];
  }
  // One row of several says nothing of the others.
  const std::vector<Index> shared = indices_where(std::ssize(counts), [&](Index trait) {
    return counts[trait] >= std::min<Index>(2, std::ssize(of_rows));
  });
  const std::vector<double> scores = transformed(shared, [&](Index trait) {
    const double excess = ratio(counts[trait], std::ssize(of_rows)) - overall[trait];
    return excess * -std::log(overall[trait]) *
           std::min(1.0, ratio(std::ssize(names[trait]), full_keyword_bytes));
  });
  if (scores.empty()) return {};
  const double min_score = std::max(min_keyword_share * std::ranges::max(scores), 1e-9);
  std::vector<Index> best;
  for (const Index k : largest_first(scores)) {
    if (scores[k] < min_score || std::ssize(best) == max_keywords) break;
    const auto repeats = [&](Index trait) { return share_stem(names[trait], names[shared[k]]); };
    if (std::ranges::none_of(best, repeats)) best.push_back(shared[k]);
  }
  return best;
}

}  // namespace

void put_typical_first(const MappedRows& rows, std::vector<Cluster>& clusters) {
  const std::vector<Index> blank = rows.blank_rows();
  for (Cluster& cluster : clusters) {
    const SelectedRows members(rows.coordinates(), cluster.rows);
    const std::vector<double> distances = squared_distances(members, mean_row(members));
    const Nodes nodes = merge_copies(members);
    std::vector<Index> order = all_indices(members.rows());
    std::ranges::stable_sort(order, {}, [&](Index i) {
      return std::tuple(std::ranges::binary_search(blank, cluster.rows[i]),
                        nodes.first_row[nodes.node_of[i]] != i, distances[i]);
    });
    cluster.rows = take(cluster.rows, order);
  }
}

void add_keywords(const Job& job, const Samples& samples, const InputMap& map,
                  std::vector<Cluster>& clusters) {
  Random random(job.options.seed, Stream::samples);
  std::vector<Index> sample;
  std::vector<double> weights;
  for (const Cluster& cluster : clusters) {
    const std::vector<Index> rows = random.sample(cluster.rows, max_described_rows);
    sample.insert(sample.end(), rows.begin(), rows.end());
    weights.resize(sample.size(), ratio(std::ssize(cluster.rows), std::ssize(rows)));
  }
  const Traits traits = row_traits(samples, map, sample);
  std::vector<double> overall(traits.names.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    for (const Index trait : traits.of_rows[i]) overall[trait] += weights[i];
  }
  scale_by(1 / sum(weights), overall);
  std::span rest(traits.of_rows);
  for (Cluster& cluster : clusters) {
    const Index size = std::min(std::ssize(cluster.rows), max_described_rows);
    cluster.keywords = take(traits.names, telling_traits(rest.first(size), traits.names, overall));
    rest = rest.subspan(size);
  }
}

}  // namespace ulmus
