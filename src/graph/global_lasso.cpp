#include "graph/global_lasso.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/sparse.hpp"
#include "graph/lasso.hpp"
#include "graph/shortlist.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

constexpr double tolerance = 0.005;
constexpr Index atoms_per_sweep = 56;
constexpr Index max_sweeps = 200;

// One row's progress.
struct RowState {
  std::int32_t row = 0;
  Index sweeps = 0;
  double penalty = 0;
  std::vector<Entry> code{};
};

// The residual x - B a as a combination of atoms.
std::vector<Entry> residual_of(const RowState& state) {
  std::vector<Entry> terms{{state.row, 1}};
  for (const auto [atom, coefficient] : state.code) terms.push_back({atom, -coefficient});
  return terms;
}

// The atoms outside the code that correlate most with the residual; none if the code is optimal.
template <class T>
std::vector<std::int32_t> strongest_outside(std::span<T> correlations, const RowState& state,
                                            Index n_positive) {
  for (const Entry& entry : state.code) correlations[entry.column] = 0;
  thread_local std::vector<float> sizes;
  sizes.resize(correlations.size());
  std::ranges::copy(correlations.first(n_positive), sizes.begin());
  std::ranges::transform(correlations.subspan(n_positive), sizes.begin() + n_positive,
                         [](T value) { return std::abs(value); });
  const auto limit = static_cast<float>(state.penalty * (1 + tolerance));
  if (find_above(sizes, 0, limit) == std::ssize(sizes)) return {};
  // Atoms a little short of the penalty join too, as they would be the next sweep's violators.
  const Index count = std::max(atoms_per_sweep, std::ssize(state.code) / 2);
  Shortlist strongest(count, std::max(0.85F * limit, bar_below_best(sizes, count)));
  strongest.offer(sizes, 0, -1);
  return strongest.best();
}

template <class T>
T largest_size(std::span<const T> values) {
  T largest = 0;
#pragma omp simd reduction(max : largest)
  for (std::size_t k = 0; k < values.size(); ++k) {
    largest = std::abs(values[k]) > largest ? std::abs(values[k]) : largest;
  }
  return largest;
}

// Solves the row's lasso again, over its present atoms and `joining`.
template <class T>
void improve(const Dictionary<T>& dictionary, std::vector<std::int32_t> atoms, Index n_positive,
             RowState& state) {
  for (const Entry& entry : state.code) atoms.push_back(entry.column);
  std::ranges::sort(atoms);
  const auto position = [&](Index atom) {
    return std::ranges::lower_bound(atoms, atom) - atoms.begin();
  };
  const Index count = std::ssize(atoms);
  const Index n_positive_here = position(n_positive);
  std::vector<double> coefficients(count);
  for (const auto [atom, coefficient] : state.code) coefficients[position(atom)] = coefficient;

  atoms.push_back(state.row);
  Matrix<double> gram;
  dictionary.gram(atoms, gram);
  solve_lasso({gram.view().row_range(0, count).col_range(0, count), gram.row(count).first(count),
               state.penalty, n_positive_here},
              coefficients);
  state.code.clear();
  for (Index k = 0; k < count; ++k) {
    if (coefficients[k] != 0) state.code.push_back({atoms[k], coefficients[k]});
  }
}

template <class T>
Codes solve_all(const Context& context, const RowSource& source, const L1Options& options) {
  const Index n = source.rows();
  const Atoms atoms(source, options.noise);
  Progress progress(context, "L1-graph", n);
  const Dictionary<T> dictionary(context, atoms, options.alpha * tolerance);
  const Index n_positive = options.positive ? n : 0;
  EntryRows entries(n);
  std::atomic<Index> unfinished{0};

  // Returns whether the row needs another sweep.
  const auto advance = [&](RowState& state, std::span<T> correlations) {
    correlations[state.row] = 0;
    if (state.sweeps == 0) state.penalty = options.alpha * largest_size<T>(correlations);
    std::vector<std::int32_t> joining = strongest_outside(correlations, state, n_positive);
    if (!joining.empty() && state.sweeps++ < max_sweeps) {
      improve(dictionary, std::move(joining), n_positive, state);
      return true;
    }
    if (!joining.empty()) ++unfinished;
    std::erase_if(state.code, [n](const Entry& entry) { return entry.column >= n; });
    entries[state.row] = std::move(state.code);
    progress.advance();
    return false;
  };

  const Index batch = tile_rows(std::max(atoms.rows(), atoms.cols()), n < 4096 ? 64 : 128);
  parallel_chunks(n, n < 4096 ? batch : 4 * batch, [&](Index first, Index count) {
    std::vector<RowState> open;
    for (Index row = first; row < first + count; ++row)
      open.push_back({static_cast<std::int32_t>(row)});
    Matrix<T> correlations(batch, atoms.rows());
    while (!open.empty()) {
      std::vector<RowState> still_open;
      serial_chunks(std::ssize(open), batch, [&](Index begin, Index length) {
        EntryRows residuals;
        for (Index i = 0; i < length; ++i) residuals.push_back(residual_of(open[begin + i]));
        dictionary.correlate(residuals, correlations.view().row_range(0, length));
        for (Index i = 0; i < length; ++i) {
          RowState& state = open[begin + i];
          if (advance(state, correlations.row(i))) still_open.push_back(std::move(state));
        }
        progress.advance(0);
      });
      open = std::move(still_open);
    }
  });
  return {compress(std::move(entries), n), unfinished};
}

}  // namespace

Codes global_lasso(const Context& context, const RowSource& source, const L1Options& options) {
  return needs_float64(options, source.rows()) ? solve_all<double>(context, source, options)
                                               : solve_all<float>(context, source, options);
}

}  // namespace ulmus
