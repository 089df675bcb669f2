#include "page/shading.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {
namespace {

constexpr Index n_levels = 4;
constexpr Index n_bands = 5;

std::vector<double> band_edges(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  return transformed(all_indices(n_bands + 1),
                     [&](Index k) { return values[k * (std::ssize(values) - 1) / n_bands]; });
}

}  // namespace

Shading shade_rows(Task task, const Labels& labels, const SessionResults& results,
                   const std::vector<std::string>& names, Index n_rows) {
  const std::vector<Index> rows = indices_where(
      n_rows, [&](Index row) { return results.has_guesses || labels.is_labeled(row); });
  const std::vector<Index> positions = class_positions(labels.classes, names);
  Shading shading{std::vector<Index>(n_rows, -1), std::vector<Index>(names.size()),
                  std::vector<Index>(names.size())};
  if (task == Task::regress)
    shading.bands = band_edges(transformed(rows, [&](Index row) { return results.all(row, 0); }));
  for (const Index row : rows) {
    const std::span<const double> result = results.all.row(row);
    const bool is_labeled = labels.is_labeled(row);
    Index color = std::ssize(names);
    double chance = 1;
    if (task == Task::regress) {
      const auto inner = std::span(shading.bands).subspan(1, n_bands - 1);
      color = std::ranges::lower_bound(inner, result[0]) - inner.begin();
    } else if (!names.empty()) {
      const std::vector<Index> chosen = kind_of(task).chosen(result, {{}, results.thresholds});
      for (const Index k : chosen)
        ++(is_labeled ? shading.n_labeled : shading.n_predicted)[positions[k]];
      if (chosen.empty()) {
        chance = 1 - std::ranges::max(result);
      } else {
        chance = std::ranges::max(result);
        color = positions[std::ranges::max(chosen, {}, [&](Index k) { return result[k]; })];
      }
    }
    const Index level = std::min(static_cast<Index>(n_levels * chance), n_levels - 1);
    shading.shades[row] = color * (n_levels + 1) + (is_labeled ? n_levels : level);
  }
  return shading;
}

}  // namespace ulmus
