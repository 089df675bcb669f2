#include "schema/labels/misspellings.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

// Each character's bytes as one number, without case. A long name is cut short.
std::vector<std::uint32_t> letters_of(const std::string& name) {
  constexpr std::size_t max_bytes = 200;
  std::vector<std::uint32_t> letters;
  for (const char byte : spelling_key(name).substr(0, max_bytes)) {
    if (letters.empty() || !continues_character(byte)) letters.push_back(0);
    letters.back() = letters.back() << 8U | static_cast<unsigned char>(byte);
  }
  return letters;
}

// Counts insertions, deletions, substitutions, and swaps of neighbours.
Index edit_distance(const std::vector<std::uint32_t>& a, const std::vector<std::uint32_t>& b) {
  Matrix<Index> cost(std::ssize(a) + 1, std::ssize(b) + 1);
  for (Index i = 0; i < cost.rows(); ++i) {
    for (Index j = 0; j < cost.cols(); ++j) {
      cost(i, j) = i == 0 || j == 0
                       ? i + j
                       : std::min({cost(i - 1, j) + 1, cost(i, j - 1) + 1,
                                   cost(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost(i, j) = std::min(cost(i, j), cost(i - 2, j - 2) + 1);
    }
  }
  return cost.flat().back();
}

std::string digits_of(std::string name) {
  std::erase_if(name, [](char c) { return c < '0' || c > '9'; });
  return name;
}

}  // namespace

bool is_near_miss(const std::string& typed, const std::string& name) {
  if (digits_of(typed) != digits_of(name) || parse_double(name)) return false;
  const std::vector<std::uint32_t> a = letters_of(typed);
  const std::vector<std::uint32_t> b = letters_of(name);
  // Two letters at the start make another word, such as include and exclude, or valid and invalid.
  const bool starts_alike = !a.empty() && !b.empty() && a[0] == b[0];
  const Index max_edits = std::min<Index>(std::ssize(b) / 3, starts_alike ? 2 : 1);
  return std::abs(std::ssize(a) - std::ssize(b)) <= max_edits && a != b &&
         edit_distance(a, b) <= max_edits;
}

std::map<Index, Index> misspelt_classes(std::span<const std::string> names,
                                        std::span<const Index> sizes) {
  constexpr Index max_compared = 200;
  std::vector<Index> common = largest_first(sizes);
  common.resize(std::min(std::ssize(common), max_compared));
  std::map<Index, Index> meant;
  for (Index rare = 0; rare < std::ssize(names); ++rare) {
    // The same slip is seldom made again: once beside 3 labels, twice beside 12, 10 times beside
    // 300.
    const auto found = std::ranges::find_if(common, [&](Index k) {
      return sizes[rare] > 0 && 3 * sizes[rare] <= sizes[k] / sizes[rare] &&
             is_near_miss(names[rare], names[k]);
    });
    if (found != common.end()) meant[rare] = *found;
  }
  return meant;
}

void warn_of_misspelt_classes(std::span<const std::string> names, std::span<const Index> sizes,
                              Summary& summary) {
  for (const auto& [rare, common] : misspelt_classes(names, sizes)) {
    warn(summary, {},
         phrase("{} is a class of its own, with {}; did you mean {}, which has {}?",
                shown(names[rare]), counted(sizes[rare], "row"), shown(names[common]),
                sizes[common]));
  }
}

}  // namespace ulmus
