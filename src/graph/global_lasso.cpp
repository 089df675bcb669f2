#include "graph/global_lasso.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/sparse.hpp"
#include "graph/lasso.hpp"
#include "graph/shortlist.hpp"

namespace ulmus {
namespace {

constexpr double tolerance = 0.005;
constexpr Index atoms_per_sweep = 96;
constexpr Index max_sweeps = 200;

// One row's progress.
struct RowState {
  std::int32_t row = 0;
  double penalty = 0;
  std::vector<Entry> code{};
};

// The residual x - B a as a combination of atoms.
std::vector<Entry> residual_of(const RowState& state) {
  std::vector<Entry> terms{{state.row, 1}};
  for (const auto [atom, coefficient] : state.code) terms.push_back({atom, -coefficient});
  return terms;
}

// The atoms outside the code whose correlation with the residual most exceeds the penalty.
template <class T>
std::vector<std::int32_t> worst_violators(std::span<T> correlations, const RowState& state,
                                          Index n_positive) {
  for (const Entry& entry : state.code) correlations[entry.column] = 0;
  const auto limit = static_cast<T>(state.penalty * (1 + tolerance));
  for (T& value : correlations.subspan(n_positive)) value = std::abs(value);
  thread_local std::vector<float> excess;
  excess.resize(correlations.size());
  std::ranges::transform(correlations, excess.begin(),
                         [limit](T size) { return static_cast<float>(size - limit); });
  Shortlist worst(std::max(atoms_per_sweep, std::ssize(state.code) / 2), 0);
  worst.offer(excess, 0, -1);
  return worst.best();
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
  const Dictionary<T> dictionary(context, atoms);
  const Index n_positive = options.positive ? n : 0;
  EntryRows entries(n);
  std::atomic<Index> unfinished{0};

  const Index block = tile_rows(std::max(atoms.rows(), atoms.cols()), n < 4096 ? 64 : 256);
  parallel_chunks(n, block, [&](Index first, Index count) {
    std::vector<RowState> open;
    for (Index row = first; row < first + count; ++row)
      open.push_back({static_cast<std::int32_t>(row)});
    Matrix<T> correlations(count, atoms.rows());
    for (Index sweep = 0; !open.empty(); ++sweep) {
      EntryRows residuals;
      for (const RowState& state : open) residuals.push_back(residual_of(state));
      dictionary.correlate(residuals, correlations.view().row_range(0, std::ssize(open)));
      std::vector<RowState> still_open;
      for (Index i = 0; i < std::ssize(open); ++i) {
        RowState& state = open[i];
        const std::span<T> row = correlations.row(i);
        row[state.row] = 0;
        if (sweep == 0) state.penalty = options.alpha * largest_size<T>(row);
        std::vector<std::int32_t> joining = worst_violators(row, state, n_positive);
        if (!joining.empty() && sweep < max_sweeps) {
          improve(dictionary, std::move(joining), n_positive, state);
          still_open.push_back(std::move(state));
          continue;
        }
        if (!joining.empty()) ++unfinished;
        std::erase_if(state.code, [n](const Entry& entry) { return entry.column >= n; });
        entries[state.row] = std::move(state.code);
        progress.advance();
      }
      open = std::move(still_open);
      progress.advance(0);
    }
  });
  return {compress(std::move(entries), n), unfinished};
}

}  // namespace

Codes global_lasso(const Context& context, const RowSource& source, const L1Options& options) {
  // In float32 a correlation is off by about 1e-6, which must be far below 1% of lambda.
  const bool float64 = options.float64 || options.alpha < 0.01 || source.rows() <= 1024;
  return float64 ? solve_all<double>(context, source, options)
                 : solve_all<float>(context, source, options);
}

}  // namespace ulmus
