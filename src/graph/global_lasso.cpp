#include "graph/global_lasso.hpp"

#include "core/arrays.hpp"
#include "graph/row_code.hpp"
#include "graph/screened_lasso.hpp"
#include "graph/shortlist.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

constexpr Index atoms_per_sweep = 40;

// Acts on the correlations of the code's residual. Returns whether the row needs another sweep.
template <class T>
bool advance(const Dictionary<T>& dictionary, std::span<const T> correlations, double alpha,
             RowCode& code, CodeBook& book) {
  thread_local std::vector<float> pulls;
  pulls.resize(correlations.size());
  const auto find_pulls = [&] {
    std::ranges::copy(correlations, pulls.begin());
    code.pulls(pulls, pulls);
  };
  find_pulls();
  if (!code.has_started()) {
    code.start(alpha * std::abs(correlations[argmax(pulls)]));
    find_pulls();
  }
  const bool optimal = find_above(pulls, 0, code.limit()) == std::ssize(pulls);
  // Atoms a little short of the penalty join too, as they would be the next sweep's violators.
  const Index count = std::max(atoms_per_sweep, code.n_active() / 3);
  if (!optimal && code.improve(about_best(pulls, count, 0.85F * code.limit()),
                               std::bind_front(&Dictionary<T>::products, &dictionary))) {
    return true;
  }
  book.record(code, optimal);
  return false;
}

// Each sweep correlates a batch of residuals with every atom.
template <class T>
void code_by_sweeps(const Context& context, const Atoms& atoms, const L1Options& options,
                    std::span<const Index> rows, Index n_positive, CodeBook& book) {
  const Index n = std::ssize(rows);
  const Dictionary<T> dictionary(context, atoms, options.alpha * code_tolerance, n);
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
        tolerated.push_back(code.has_started() ? code.limit() * code_tolerance : infinity);
      }
      dictionary.correlate(residuals, tolerated,
                           correlations.view().row_range(0, std::ssize(open)));
      std::vector<RowCode> swept = std::exchange(open, {});
      for (Index i = 0; i < std::ssize(swept); ++i) {
        if (advance<T>(dictionary, correlations.row(i), options.alpha, swept[i], book)) {
          open.push_back(std::move(swept[i]));
        }
      }
      book.check_cancelled();
    }
  });
}

}  // namespace

Codes global_lasso(const Context& context, const RowSource& source, const L1Options& options) {
  const Atoms atoms(source, options.noise);
  const Index n_positive = options.positive ? source.rows() : 0;
  CodeBook book(context, source.rows());
  if (needs_float64(options, source.rows())) {
    code_by_sweeps<double>(context, atoms, options, all_indices(source.rows()), n_positive, book);
  } else {
    const std::vector<Index> left = options.noise
                                        ? all_indices(source.rows())
                                        : code_by_screening(context, atoms, options, book);
    if (!left.empty()) code_by_sweeps<float>(context, atoms, options, left, n_positive, book);
  }
  return std::move(book).codes();
}

}  // namespace ulmus
