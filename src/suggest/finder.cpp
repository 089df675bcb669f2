#include "suggest/finder.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// Of an example; an SVM's usual C.
constexpr double mean_cost = 0.3;
// The found rows together cost this many times as much as the others, as in ASReview.
constexpr double found_outweigh = 10;
// So many unread rows are drawn for each fit, and presumed not to be of the class. The rows that
// were read are all near misses, and do not show what is usual.
constexpr Index n_presumed = 100;
// Embeddings find the first rows, and words the last. After this many screened misses, the
// embeddings count half as much as the words.
constexpr Index halving_misses = 10;

constexpr int max_passes = 50;
// The descent ends once no dual variable has a steeper slope.
constexpr double slope_tolerance = 0.01;

void balance_costs(std::vector<FinderExample>& examples) {
  const Index n = std::ssize(examples);
  const Index n_found = std::ranges::count_if(examples, &FinderExample::is_found);
  const double each = mean_cost / (1 + found_outweigh);
  for (FinderExample& example : examples) {
    example.cost =
        each * (example.is_found ? found_outweigh * ratio(n, n_found) : ratio(n, n - n_found));
  }
}

double embedding_prior(std::span<const Reading> read) {
  const auto is_miss = [](Reading reading) { return reading.is_screened && !reading.is_found; };
  return ratio(halving_misses, halving_misses + std::ranges::count_if(read, is_miss));
}

}  // namespace

double FinderWeights::score(FinderRow row) const {
  double total = bias + dot<float>(embeddings, row.embeddings) + dot<float>(features, row.features);
  for (const auto [word, value] : row.words) total += words[word] * value;
  return total;
}

FinderWeights fit_finder(std::span<const FinderExample> examples, Index n_words, double prior,
                         Random& random) {
  FinderWeights weights{std::vector<float>(examples[0].row.embeddings.size()),
                        std::vector<float>(examples[0].row.features.size()),
                        std::vector<double>(n_words)};
  const std::vector<double> curvatures = transformed(examples, [&](const FinderExample& example) {
    double total = 1 + prior * squared_norm<float>(example.row.embeddings) +
                   squared_norm<float>(example.row.features) + 0.5 / example.cost;
    for (const Entry& word : example.row.words) total += square(word.value);
    return total;
  });
  std::vector<double> duals(examples.size());
  std::vector<Index> order = all_indices(std::ssize(examples));
  double steepest = infinity;
  for (int pass = 0; pass < max_passes && steepest > slope_tolerance; ++pass) {
    random.shuffle(order);
    steepest = 0;
    for (const Index i : order) {
      const auto& [row, is_found, cost] = examples[i];
      const double sign = is_found ? 1 : -1;
      const double slope = sign * weights.score(row) - 1 + 0.5 * duals[i] / cost;
      const double step = std::max(-slope / curvatures[i], -duals[i]);
      if (step == 0) continue;
      steepest = std::max(steepest, std::abs(slope));
      duals[i] += step;
      axpy<float>(sign * step * prior, row.embeddings, weights.embeddings);
      axpy<float>(sign * step, row.features, weights.features);
      for (const auto [word, value] : row.words) weights.words[word] += sign * step * value;
      weights.bias += sign * step;
    }
  }
  return weights;
}

std::vector<Index> Finder::likeliest(const Job& job, std::span<const Reading> read,
                                     const std::string& description, Index count,
                                     std::span<const Index> passed) {
  std::vector<bool> is_open(rows_.size(), true);
  std::vector<FinderExample> examples;
  for (const Reading& reading : read) {
    is_open[reading.row] = false;
    examples.push_back({rows_[reading.row], reading.is_found});
  }
  for (const Index row : passed) is_open[row] = false;
  if (searches_by(description)) {
    if (description != description_) described_ = rows_.describe(job.context, description);
    description_ = description;
    examples.push_back({described_.row(), true});
  }
  std::vector<Index> open =
      indices_where(rows_.size(), [&](Index row) -> bool { return is_open[row]; });
  Random random(job.options.seed, Stream::suggestions, read.size());

  if (std::ranges::any_of(examples, &FinderExample::is_found)) {
    for (const Index row : random.sample(open, n_presumed)) examples.push_back({rows_[row], false});
    balance_costs(examples);
    const FinderWeights weights =
        fit_finder(examples, rows_.n_words(), embedding_prior(read), random);
    std::vector<double> scores(open.size());
    parallel_each(std::ssize(open), 2048,
                  [&](Index i) { scores[i] = weights.score(rows_[open[i]]); });
    open = take(open, largest_first(scores));
  } else {
    random.shuffle(open);
  }
  open.resize(std::min(count, std::ssize(open)));
  return open;
}

}  // namespace ulmus
