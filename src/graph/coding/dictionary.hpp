#pragma once

#include <span>

#include "core/row_source.hpp"
#include "linalg/quantized.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// The atoms of the L1-graph: a source's rows at unit length, then on request the rows of the
// identity, which absorb sparse corruption.
class Atoms final : public RowSource {
 public:
  Atoms(const RowSource& source, bool with_identity)
      : source_(source), with_identity_(with_identity) {}
  Index rows() const override { return source_.rows() + (with_identity_ ? cols() : 0); }
  Index cols() const override { return source_.cols(); }
  void read(Index row, std::span<double> out) const override;
  bool is_sparse() const override { return source_.is_sparse(); }

 private:
  const RowSource& source_;
  bool with_identity_;
};

// Inner products between atoms, in precision T. It stores the atoms and their Gram matrix where
// the memory budget allows, and otherwise computes what is asked for.
template <class T>
class Dictionary {
 public:
  // A stored product may be off by `error_share` of its atom's largest with another. If only a few
  // rows are to be coded, the Gram matrix is not worth storing.
  Dictionary(const Context& context, const RowSource& atoms, double error_share, Index n_coded);

  Index size() const { return atoms_.rows(); }
  // out(i, j) = a[i] . b[j].
  void products(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
                Out<double> out) const;
  // Row i of `out` becomes the products of every atom with the sum of combinations[i]. In float32,
  // long sums are quantised to 16 bits, unless that could put a row off by more than is
  // `tolerated`.
  void correlate(std::span<const std::vector<Entry>> combinations,
                 std::span<const double> tolerated, Out<T> out) const;

 private:
  bool quantized_gram(double error_share, Out<T> gram) const;
  std::span<const T> atom(Index index, std::vector<T>& buffer) const;
  void multiply(In<T> vectors, bool may_quantize, Out<T> out) const;

  const RowSource& atoms_;
  Matrix<T> stored_atoms_;
  QuantizedVectors quantized_atoms_;
  Matrix<T> stored_gram_;
};

}  // namespace ulmus
