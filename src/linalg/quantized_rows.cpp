#include "linalg/quantized_rows.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/fetch.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/quantized_rows.cpp"
#include <hwy/foreach_target.h>
// These must follow foreach_target.h.
#include <hwy/highway.h>

#include "linalg/pair_products.hpp"

HWY_BEFORE_NAMESPACE();
namespace ulmus::HWY_NAMESPACE {

using Line = QuantizedRows::Line;
constexpr Index line_words = 16;
constexpr auto word_lanes = static_cast<Index>(hn::MaxLanes(Words()));

// From -1/2 to 1/2. Multiples of the golden ratio spread evenly over any run of positions.
HWY_INLINE float dither(std::uint32_t position) {
  return static_cast<float>(static_cast<std::int32_t>(position * 0x9E3779B9U)) * 0x1p-32F;
}

// Returns the row's unit. Its dither starts at `position`.
double quantize_row(std::span<const float> values, std::uint32_t position, std::span<Line> lines) {
  float peak = 0;
  double squares = 0;
#pragma omp simd reduction(max : peak) reduction(+ : squares) simdlen(16)
  for (std::size_t j = 0; j < values.size(); ++j) {  // NOLINT(*-loop-convert): for OpenMP.
    const float size = std::abs(values[j]);
    peak = size > peak ? size : peak;
    squares += static_cast<double>(size) * size;
  }
  // Rounding adds up to 1 to each element, and the length must stay below 2^15.5.
  const double max_length = 46'330 - std::sqrt(values.size());
  const bool scales = peak > 1e-30F && std::isfinite(squares);
  const auto factor =
      static_cast<float>(scales ? std::min(max_length / std::sqrt(squares), 32'766.0 / peak) : 0);
  std::array<float, 2 * line_words> tail{};
  for (Line& line : lines) {
    const float* from = values.data();
    if (values.size() < tail.size()) {
      std::ranges::copy(values, tail.begin());
      from = tail.data();
    }
    values = values.subspan(std::min(values.size(), tail.size()));
#pragma omp simd
    for (std::uint32_t k = 0; k < line_words; ++k) {
      line.words[k] =
          quantized_pair(from[k] * factor + dither(position + k),
                         from[k + line_words] * factor + dither(position + k + line_words));
    }
    position += 2 * line_words;
  }
  return scales ? 1.0 / factor : 0 * squares;
}

// Where `count` of the chosen rows start, from `first` on; the last one stands in for any beyond.
template <Index count>
HWY_INLINE std::array<const Line*, count> starts_of(const ChosenRows& chosen, Index first) {
  std::array<const Line*, count> starts{};
  for (Index k = 0; k < count; ++k) {
    const Index row = chosen.rows[std::min(first + k, std::ssize(chosen.rows) - 1)];
    starts[k] = chosen.from.lines(row).data();
  }
  return starts;
}

constexpr Index block_width = 4;

// The sum of each of four vectors' lanes.
HWY_INLINE std::array<std::int32_t, block_width> totals(const WordVector* sums) {
  std::array<std::int32_t, block_width> result{};
#if HWY_TARGET == HWY_SCALAR
  for (Index k = 0; k < block_width; ++k) result[k] = hn::GetLane(sums[k]);
#else
  // Two rounds of interleaving leave a part of each total in every 128 bits.
  const auto folded = [](auto tag, WordVector a, WordVector b) HWY_ATTR {
    const auto x = hn::BitCast(tag, a);
    const auto y = hn::BitCast(tag, b);
    return hn::Add(hn::BitCast(Words(), hn::InterleaveLower(tag, x, y)),
                   hn::BitCast(Words(), hn::InterleaveUpper(tag, x, y)));
  };
  Line parts;  // NOLINT(*-member-init): filled next.
  hn::Store(folded(hn::Repartition<std::int64_t, Words>(), folded(Words(), sums[0], sums[1]),
                   folded(Words(), sums[2], sums[3])),
            Words(), parts.words.data());
  const hn::Full128<std::int32_t> d;
  auto total = hn::Load(d, parts.words.data());
  for (Index k = 4; k < word_lanes; k += 4) total = hn::Add(total, hn::Load(d, &parts.words[k]));
  hn::StoreU(total, d, result.data());
#endif
  return result;
}

// Four chosen rows, and the next four. Chosen rows lie far apart, so those are fetched early.
struct Strip {
  std::array<const Line*, block_width> rows;
  std::array<const Line*, block_width> next;
  std::array<double, block_width> units;
};

// The products of a's rows from `first` on with the strip.
template <bool fused, Index height, bool fetches>
HWY_INLINE void block_products(const ChosenRows& a, Index first, const Strip& strip,
                               Out<double> out) {
  const Words d;
  const auto left = starts_of<height>(a, first);
  WordVector sums[height * block_width];
#pragma GCC unroll 16
  for (WordVector& sum : sums) sum = hn::Zero(d);
  const Index n_lines = std::ssize(a.from.lines(0));
  for (Index line = 0; line < n_lines; ++line) {
    for (Index k = 0; fetches && k < block_width; ++k) fetch_early(strip.next[k] + line);
#pragma GCC unroll 2
    for (Index word = 0; word < line_words; word += word_lanes) {
#pragma GCC unroll 16
      for (Index k = 0; k < height * block_width; ++k) {
        add_pairs<fused>(hn::Load(d, &left[k % height][line].words[word]),
                         hn::Load(d, &strip.rows[k / height][line].words[word]),
                         sums[k % height * block_width + k / height]);
      }
    }
  }
#pragma GCC unroll 4
  for (Index i = 0; i < height; ++i) {
    const auto whole = totals(&sums[i * block_width]);
    if (first + i >= out.rows()) break;
    const double unit = a.from.unit(a.rows[first + i]);
    double* const to = &out(first + i, 0);
    if (out.cols() == block_width) {
#pragma omp simd
      for (Index k = 0; k < block_width; ++k) to[k] = whole[k] * unit * strip.units[k];
    } else {
      for (Index k = 0; k < out.cols(); ++k) to[k] = whole[k] * unit * strip.units[k];
    }
  }
}

template <bool fused>
HWY_NOINLINE void all_products(const ChosenRows& a, const ChosenRows& b, Out<double> out) {
  constexpr Index height = HWY_TARGET == HWY_AVX3 ? 4 : 2;
  for (Index j = 0; j < out.cols(); j += block_width) {
    const Out<double> part = out.col_range(j, std::min(block_width, out.cols() - j));
    Strip strip{starts_of<block_width>(b, j), starts_of<block_width>(b, j + block_width), {}};
    for (Index k = 0; k < part.cols(); ++k) strip.units[k] = b.from.unit(b.rows[j + k]);
    if (out.rows() == 1) {
      block_products<fused, 1, true>(a, 0, strip, part);
      continue;
    }
    block_products<fused, height, true>(a, 0, strip, part);
    for (Index i = height; i < out.rows(); i += height) {
      block_products<fused, height, false>(a, i, strip, part);
    }
  }
}

void row_products(const ChosenRows& a, const ChosenRows& b, Out<double> out) {
  (can_fuse_pairs() ? all_products<true> : all_products<false>)(a, b, out);
}

// A word of each of six rows is widened into registers, and serves every row of `out`.
void combine_rows(In<double> weights, const ChosenRows& b, Out<float> out) {
  const Words words;
  const hn::Rebind<float, Words> d;
  constexpr Index n_held = 6;
  const Index n_lines = std::ssize(b.from.lines(0));
  std::vector<std::array<float, n_held>> factors(out.rows());
  for (Index first = 0; first < weights.cols(); first += n_held) {
    std::ranges::fill(factors, std::array<float, n_held>{});
    for (Index k = first; k < std::min(first + n_held, weights.cols()); ++k) {
      for (Index i = 0; i < out.rows(); ++i) {
        factors[i][k - first] = static_cast<float>(weights(i, k) * b.from.unit(b.rows[k]));
      }
    }
    const auto rows = starts_of<n_held>(b, first);
    const auto next = starts_of<n_held>(b, first + n_held);
    for (Index line = 0; line < n_lines; ++line) {
      for (const Line* start : next) fetch_early(start + line);
      for (Index word = 0; word < line_words; word += word_lanes) {
        hn::Vec<decltype(d)> low[n_held];
        hn::Vec<decltype(d)> high[n_held];
#pragma GCC unroll 6
        for (Index k = 0; k < n_held; ++k) {
          const WordVector pair = hn::Load(words, &rows[k][line].words[word]);
          low[k] = hn::ConvertTo(d, hn::ShiftRight<16>(hn::ShiftLeft<16>(pair)));
          high[k] = hn::ConvertTo(d, hn::ShiftRight<16>(pair));
        }
        float* to = &out(0, 2 * line_words * line + word);
        for (const std::array<float, n_held>& factor : factors) {
          auto low_sum = hn::LoadU(d, to);
          auto high_sum = hn::LoadU(d, to + line_words);
#pragma GCC unroll 6
          for (Index k = 0; k < n_held; ++k) {
            low_sum = hn::MulAdd(hn::Set(d, factor[k]), low[k], low_sum);
            high_sum = hn::MulAdd(hn::Set(d, factor[k]), high[k], high_sum);
          }
          hn::StoreU(low_sum, d, to);
          hn::StoreU(high_sum, d, to + line_words);
          to += out.stride();
        }
      }
    }
  }
}

}  // namespace ulmus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulmus {

HWY_EXPORT(quantize_row);
HWY_EXPORT(row_products);
HWY_EXPORT(combine_rows);

QuantizedRows::QuantizedRows(Index rows, Index cols)
    : cols_(cols),
      n_lines_(divided_up(cols, 32)),
      lines_(std::make_unique_for_overwrite<Line[]>(rows * n_lines_)),  // NOLINT(*-c-arrays)
      units_(rows) {
  prefer_large_pages(lines_.get(), rows * n_lines_ * sizeof(Line));
}

QuantizedRows::QuantizedRows(In<float> matrix) : QuantizedRows(matrix.rows(), matrix.cols()) {
  parallel_each(matrix.rows(), 1024, [&](Index i) { set(i, matrix.row(i)); });
}

void QuantizedRows::set(Index row, std::span<const float> values) {
  units_[row] = HWY_DYNAMIC_DISPATCH(quantize_row)(
      values, static_cast<std::uint32_t>(row * cols_),
      {&lines_[row * n_lines_], static_cast<std::size_t>(n_lines_)});
}

void QuantizedRows::get(Index row, std::span<double> out) const {
  for (Index j = 0; j < cols_; ++j) {
    const std::int32_t word = lines(row)[j / 32].words[j % 16];
    out[j] = units_[row] * static_cast<std::int16_t>(j % 32 < 16 ? word : word >> 16);
  }
}

void multiply(const ChosenRows& a, const ChosenRows& b, Out<double> out) {
  if (out.rows() > 0) HWY_DYNAMIC_DISPATCH(row_products)(a, b, out);
}

void add_combinations(In<double> weights, const ChosenRows& b, Out<float> out) {
  HWY_DYNAMIC_DISPATCH(combine_rows)(weights, b, out);
}

}  // namespace ulmus
#endif
