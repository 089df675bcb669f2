#include "features/common_categories.hpp"

#include <algorithm>

#include "core/match.hpp"
#include "schema/columns/categories.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {

std::set<std::string> common_categories(const Samples& samples) {
  const Index min_count = std::clamp<Index>((samples.rows() + 19) / 20, 3, 20);
  std::set<std::string> common;
  const auto count = [&]<class T>(MatrixView<T> codes) {
    for (Index j = 0; j < codes.cols(); ++j) {
      const std::vector<std::string>& names = samples.columns()[j].categories;
      std::vector<Index> counts(names.size());
      Index n_rare = std::ssize(names);
      for (Index row = 0; row < codes.rows() && n_rare > 0; ++row) {
        const double code = codes(row, j);
        if (!(code >= 0 && code < static_cast<double>(names.size()))) continue;
        const auto k = static_cast<Index>(code);
        if (++counts[k] != min_count) continue;
        common.insert(names[k]);
        --n_rare;
      }
    }
  };
  match(samples.values(), count, []<class T>(SparseView<T> /*numbers*/) {});
  return common;
}

std::vector<Column> spelt_as_in(const Samples& samples, std::vector<Column> fitted) {
  const std::vector<Index> columns = match_columns(fitted, names_of(samples.columns()));
  for (std::size_t j = 0; j < fitted.size(); ++j) {
    if (columns[j] < 0) continue;
    const std::vector<std::string>& given = samples.columns()[columns[j]].categories;
    const std::vector<Index> positions = match_categories(fitted[j].categories, given);
    for (std::size_t k = 0; k < given.size(); ++k) {
      if (positions[k] >= 0) fitted[j].categories[positions[k]] = given[k];
    }
  }
  return fitted;
}

}  // namespace ulmus
