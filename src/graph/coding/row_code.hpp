// One row's lasso over all atoms, which is solved over a growing choice of them.
#pragma once

#include <atomic>
#include <functional>

#include "core/execution.hpp"
#include "core/sparse.hpp"
#include "graph/coding/l1_graph.hpp"
#include "graph/coding/lasso.hpp"

namespace ulmus {

// A code is optimal once no atom's correlation is more than this share above the penalty.
inline constexpr double code_tolerance = 0.005;

class RowCode {
 public:
  // Fills in out(i, j) = a[i] . b[j] for atoms a and b.
  using Products = std::function<void(std::span<const std::int32_t> a,
                                      std::span<const std::int32_t> b, Out<double> out)>;

  RowCode(Index row, Index n_positive)
      : row_(static_cast<std::int32_t>(row)), n_positive_(n_positive), lasso_(0, n_positive) {}

  std::int32_t row() const { return row_; }
  bool has_started() const { return n_rounds_ > 0; }
  // Gives the code its penalty.
  void start(double penalty);
  // No atom of an optimal code scores higher than this.
  float limit() const { return static_cast<float>(lasso_.penalty() * (1 + code_tolerance)); }
  // An atom's score: the size of its correlation, unless its coefficient may not take that sign.
  float score(Index atom, double correlation) const {
    return static_cast<float>(atom < n_positive_ && has_started() ? correlation
                                                                  : std::abs(correlation));
  }
  // Scores all atoms, with minus infinity for the row and its active atoms. It may work in place.
  void scores(std::span<const float> correlations, std::span<float> out) const;

  Index n_active() const { return std::ssize(lasso_.atoms()); }
  // x - B a, as a combination of atoms.
  std::vector<Entry> residual() const;
  // Solves again, with these atoms too. False if the row is stuck: rounding keeps them all out, or
  // it has had too many rounds.
  bool improve(std::span<const std::int32_t> joining, const Products& products);

 private:
  std::int32_t row_;
  Index n_positive_;
  Index n_rounds_ = 0;
  Lasso lasso_;
};

// Collects the rows' codes, from any thread.
class CodeCollector {
 public:
  CodeCollector(const Context& context, Index n_rows)
      : entries_(n_rows), recorded_(n_rows), progress_(context, "L1-graph", n_rows) {}

  void record(const RowCode& code, bool optimal);
  std::vector<Index> missing_rows() const;
  void check_cancelled() { progress_.advance(0); }
  Codes codes() &&;

 private:
  EntryRows entries_;
  std::vector<char> recorded_;
  std::atomic<Index> n_unfinished_{0};
  Progress progress_;
};

}  // namespace ulmus
