#include "graph/coding/global_lasso.hpp"

#include <utility>

#include "core/arrays.hpp"
#include "graph/neighbors/top_k.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

constexpr Index atoms_per_sweep = 40;

enum class State { open, optimal, stuck };

// Acts on the correlations of the code's residual.
template <class T>
State advance(const Dictionary<T>& dictionary, std::span<const T> correlations, double alpha,
              RowCode& code) {
  thread_local std::vector<float> scores;
  scores.resize(correlations.size());
  const auto find_scores = [&] {
    std::ranges::copy(correlations, scores.begin());
    code.scores(scores, scores);
  };
  find_scores();
  if (!code.has_started()) {
    code.start(alpha * std::abs(correlations[argmax(scores)]));
    find_scores();
  }
  if (find_above(scores, 0, code.limit()) == std::ssize(scores)) return State::optimal;
  // Atoms a little short of the penalty join too, as they would be the next sweep's violators.
  const Index count = std::max(atoms_per_sweep, code.n_active() / 3);
  const bool moved = code.improve(approximate_top_k(scores, count, 0.85F * code.limit()),
                                  std::bind_front(&Dictionary<T>::products, &dictionary));
  return moved ? State::open : State::stuck;
}

// Each sweep correlates a batch of residuals with every atom. If it `may_quantize` to 16 bits, rows
// that get stuck are left for another try.
template <class T>
void code_by_sweeps(const Context& context, const Atoms& atoms, const L1Options& options,
                    Index n_positive, bool may_quantize, CodeCollector& collector) {
  const std::vector<Index> rows = collector.missing_rows();
  const Index n = std::ssize(rows);
  if (n == 0) return;
  const double error_share = may_quantize ? code_tolerance : 0;
  const Dictionary<T> dictionary(context, atoms, options.alpha * error_share, n);
  const Index batch = tile_rows(std::max(atoms.rows(), atoms.cols()), 64);
  parallel_chunks(n, n < 4096 ? batch : 8 * batch, [&](Index first, Index count) {
    Matrix<T> correlations(batch, atoms.rows());
    std::vector<RowCode> open;
    for (Index next = first; next < first + count || !open.empty();) {
      while (next < first + count && std::ssize(open) < batch) {
        open.emplace_back(rows[next++], n_positive);
      }
      EntryRows residuals;
      std::vector<double> tolerated;
      for (const RowCode& code : open) {
        residuals.push_back(code.residual());
        tolerated.push_back(error_share * (code.has_started() ? code.limit() : options.alpha));
      }
      dictionary.correlate(residuals, tolerated,
                           correlations.view().row_range(0, std::ssize(open)));
      std::vector<RowCode> swept = std::exchange(open, {});
      for (Index i = 0; i < std::ssize(swept); ++i) {
        const State state = advance<T>(dictionary, correlations.row(i), options.alpha, swept[i]);
        if (state == State::open) {
          open.push_back(std::move(swept[i]));
        } else if (state == State::optimal || !may_quantize) {
          collector.record(swept[i], state == State::optimal);
        }
      }
      collector.check_cancelled();
    }
  });
}

}  // namespace

Codes global_lasso(const Context& context, const RowSource& source, const L1Options& options) {
  const Atoms atoms(source, options.noise);
  const Index n_positive = options.positive ? source.rows() : 0;
  CodeCollector collector(context, source.rows());
  if (needs_float64(options, source.rows())) {
    code_by_sweeps<double>(context, atoms, options, n_positive, false, collector);
  } else {
    // Each solver takes the rows that the one before left.
    if (!options.noise) code_by_screening(context, atoms, options, collector);
    code_by_sweeps<float>(context, atoms, options, n_positive, true, collector);
    code_by_sweeps<float>(context, atoms, options, n_positive, false, collector);
  }
  return std::move(collector).codes();
}

}  // namespace ulmus
