// Test data, and the papers' equations written out with loops.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "core/arrays.hpp"
#include "core/job.hpp"
#include "core/random.hpp"
#include "core/targets.hpp"
#include "learners/elm/hidden_layer.hpp"
#include "ulmus/ulmus.hpp"

namespace ulmus::plain {

using Dense = Matrix<double>;

inline Dense noise(Index rows, Index cols, std::uint64_t seed = 0) {
  Random random(seed, Stream::samples, 99);
  Dense values(rows, cols);
  for (double& value : values.flat()) value = random.uniform(-1, 1);
  return values;
}

struct Blobs {
  Dense x;
  Labels labels;
};

// Row i belongs to class i % 3. Only the first `n_labeled` rows have their label.
inline Blobs blobs(Index rows, Index cols, Index n_labeled, double gap = 3) {
  Blobs data{noise(rows, cols), {{"a", "b", "c"}}};
  for (Index i = 0; i < rows; ++i) {
    data.x(i, i % 3) += gap;
    data.labels.indices.push_back(i < n_labeled ? static_cast<std::int32_t>(i % 3) : unlabeled);
  }
  return data;
}

inline Targets class_targets(const Labels& labels) {
  return targets_of(labels, Task::classify, labels.rows());
}

// A Job that owns its parts.
struct PlainJob {
  Options options{};
  Context context{};
  mutable Summary summary{};

  operator const Job&() const { return job; }
  Job job{context, options, summary};
};

inline double share_right(const Dense& probabilities) {
  Index right = 0;
  for (Index i = 0; i < probabilities.rows(); ++i) right += argmax(probabilities.row(i)) == i % 3;
  return ratio(right, probabilities.rows());
}

inline Dense flip(const Dense& a) { return transposed<double>(a.view()); }

inline Dense times(const Dense& a, const Dense& b) {
  Dense c(a.rows(), b.cols());
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index k = 0; k < a.cols(); ++k) {
      for (Index j = 0; j < b.cols(); ++j) c(i, j) += a(i, k) * b(k, j);
    }
  }
  return c;
}

// a + factor b.
inline Dense plus(Dense a, double factor, const Dense& b) {
  for (std::size_t k = 0; k < a.flat().size(); ++k) a.flat()[k] += factor * b.flat()[k];
  return a;
}

// Rows near a subspace of `rank` dimensions.
inline Dense low_rank(Index rows, Index cols, Index rank, double blur) {
  return plus(times(noise(rows, rank, 2), noise(rank, cols, 3)), blur, noise(rows, cols, 4));
}

// (a + ridge I)^-1 b for a positive definite sum, by Gauss-Jordan elimination.
inline Dense solve(Dense a, double ridge, Dense b) {
  for (Index i = 0; i < a.rows(); ++i) a(i, i) += ridge;
  for (Index k = 0; k < a.rows(); ++k) {
    for (Index i = 0; i < a.rows(); ++i) {
      const double factor = i == k ? 1 - 1 / a(k, k) : a(i, k) / a(k, k);
      for (Index j = 0; j < b.cols(); ++j) b(i, j) -= factor * b(k, j);
      for (Index j = a.cols() - 1; j >= k; --j) a(i, j) -= factor * a(k, j);
    }
  }
  return b;
}

// (H'H + I/c)^-1 H'T.
inline Dense ridge(const Dense& h, const Dense& t, double c) {
  return solve(times(flip(h), h), 1 / c, times(flip(h), t));
}

// sigmoid(X W + b).
inline Dense hidden(const HiddenLayer& layer, const Dense& x) {
  Dense h = times(x, converted<double>(layer.weights.view()));
  for (Index i = 0; i < h.rows(); ++i) {
    for (Index j = 0; j < h.cols(); ++j) h(i, j) = 1 / (1 + std::exp(-h(i, j) - layer.bias[j]));
  }
  return h;
}

// The layer that a fit with this seed draws for its member.
inline HiddenLayer drawn_layer(Index n_inputs, Index n_hidden, std::uint64_t member = 0) {
  Random random(0, Stream::neurons, member);
  return random_layer(Activation::sigmoid, n_inputs, n_hidden, random);
}

// J T: +1 for the class, -1 for the others, 0 without a label.
inline Dense targets(const Labels& labels) {
  Dense t(labels.rows(), std::ssize(labels.classes));
  for (Index i = 0; i < t.rows(); ++i) {
    for (Index j = 0; j < t.cols() && labels.is_labeled(i); ++j)
      t(i, j) = labels.indices[i] == j ? 1 : -1;
  }
  return t;
}

inline Dense dense(const SparseMatrix& sparse) {
  Dense values(sparse.rows(), sparse.cols);
  for (Index i = 0; i < sparse.rows(); ++i) {
    for (Index k = sparse.row_starts[i]; k < sparse.row_starts[i + 1]; ++k) {
      values(i, sparse.columns[k]) = sparse.values[k];
    }
  }
  return values;
}

// The largest difference, relative to the largest expected entry. NaN counts as infinite.
inline double gap(const Dense& actual, const Dense& expected) {
  if (actual.rows() != expected.rows() || actual.cols() != expected.cols()) return infinity;
  if (!all_finite(actual.flat()) || !all_finite(expected.flat())) return infinity;
  double difference = 0;
  double largest = 0;
  for (std::size_t k = 0; k < actual.flat().size(); ++k) {
    difference = std::max(difference, std::abs(actual.flat()[k] - expected.flat()[k]));
    largest = std::max(largest, std::abs(expected.flat()[k]));
  }
  return difference / largest;
}

template <class Check>
void with_every_instruction_set(Check check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
    hwy::SetSupportedTargetsForTest(0);
  }
}

// The Message of the Error that `work` throws; a note if it throws none.
template <class Work>
Message message_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.message();
  }
  return {.code = MessageCode::note};
}

// Its text; empty if it throws none.
template <class Work>
std::string error_of(Work work) {
  return to_text(message_of(work));
}

}  // namespace ulmus::plain

#define EXPECT_ERROR(statement, text) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, text, ulmus::plain::error_of([&] { statement; }))
