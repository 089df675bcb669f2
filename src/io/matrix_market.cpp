#include "io/matrix_market.hpp"

#include <cmath>

#include "core/messages.hpp"
#include "core/sparse.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

struct Banner {
  bool pattern;
  bool symmetric;
};

Banner parse_banner(std::string_view line) {
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  const std::string lower = folded(line);
  const std::vector<std::string_view> parts = words(lower);
  if (parts.size() != 5 || parts[0] != "%%matrixmarket" || parts[1] != "matrix" ||
      parts[2] != "coordinate" || parts[3] == "complex" ||
      (parts[4] != "general" && parts[4] != "symmetric")) {
    fail_at({.line = 1},
            "a graph must start with '%%MatrixMarket matrix coordinate real general', or "
            "with 'symmetric' last");
  }
  return {parts[3] == "pattern", parts[4] == "symmetric"};
}

// The words of the next line that is neither blank nor a comment; none at the end.
std::vector<std::string_view> next_words(std::string_view& text, Index& line) {
  while (!text.empty()) {
    ++line;
    std::vector<std::string_view> parts = words(take_line(text));
    if (!parts.empty() && !parts[0].starts_with('%')) return parts;
  }
  return {};
}

}  // namespace

SparseMatrix parse_matrix_market(std::string_view text) {
  const Banner banner = parse_banner(take_line(text));
  Index line = 1;
  std::vector<std::string_view> parts = next_words(text, line);
  const auto whole = [&](std::size_t k) {
    return k < parts.size() ? parse_index(parts[k]).value_or(-1) : -1;
  };
  const Index n = whole(0);
  const Index promised = whole(2);
  if (parts.size() != 3 || n < 0 || whole(1) != n || promised < 0) {
    fail_at({.line = line}, "expected the size of a square matrix: rows, columns and entries");
  }
  // Rows cost memory even when they are empty, so a short file may not claim very many.
  if (n > 1'000'000 + std::ssize(text)) fail_at({.line = line}, "too short a file for {} rows", n);

  EntryRows rows(n);
  Index count = 0;
  for (parts = next_words(text, line); !parts.empty(); parts = next_words(text, line), ++count) {
    const Index i = whole(0);
    const Index j = whole(1);
    const double value = banner.pattern ? 1 : parse_double(parts.back()).value_or(NAN);
    if (parts.size() != (banner.pattern ? 2U : 3U) || i < 1 || i > n || j < 1 || j > n ||
        !std::isfinite(value)) {
      fail_at({.line = line}, "expected a row and a column from 1 to {}, and a finite weight", n);
    }
    rows[i - 1].push_back({static_cast<std::int32_t>(j - 1), value});
    if (banner.symmetric && i != j)
      rows[j - 1].push_back({static_cast<std::int32_t>(i - 1), value});
  }
  if (count != promised) fail("the header promises {} entries, but there are {}", promised, count);
  return compress(std::move(rows), n);
}

std::string matrix_market_text(const SparseMatrix& matrix) {
  std::string text = fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n",
                                 matrix.rows(), matrix.cols, matrix.values.size());
  for_each_entry(matrix, [&](auto i, auto j, double value) {
    text += fmt::format("{} {} {}\n", i + 1, j + 1, value);
  });
  return text;
}

}  // namespace ulmus
