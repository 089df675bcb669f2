#include "schema/labels/entity_ids.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/provenance.hpp"
#include "core/random.hpp"
#include "schema/columns/identifiers.hpp"
#include "schema/labels/left_out.hpp"

namespace ulmus {
namespace {

// Fewer values are regions of the data, whose other rows the labels do not cover.
constexpr Index min_entities = 5;
// An id with more rows each, such as a shop's, is likely to recur.
constexpr Index max_rows_per_named_entity = 20;
// So many unlabelled rows show whether they share the labels' values.
constexpr Index min_compared_rows = 20;
constexpr Index max_compared_rows = 5000;

struct LabeledAndOthers {
  std::vector<double> labeled;
  std::vector<double> others;
};

// Whether whole numbers count off the entities: all rows leave few unused, and the labels are not
// just those at one end, as they may be of an age.
bool counts_entities(const LabeledAndOthers& cells) {
  std::set<double> all(cells.labeled.begin(), cells.labeled.end());
  const double labeled_span = *all.rbegin() - *all.begin() + 1;
  all.insert(cells.others.begin(), cells.others.end());
  const double span = *all.rbegin() - *all.begin() + 1;
  return static_cast<double>(all.size()) >= 0.9 * span && 2 * labeled_span > span;
}

// How many entities the labels are of, or 0 if the column is no id. In an id, most labels share
// their value with another, and hardly an unlabelled row does.
Index count_named_entities(const Column& column, const LabeledAndOthers& cells) {
  std::map<double, Index> sizes;
  for (const double cell : cells.labeled) ++sizes[cell];
  const Index n_repeated =
      std::ranges::count_if(cells.labeled, [&](double cell) { return sizes[cell] > 1; });
  if (std::ssize(sizes) < min_entities || 2 * n_repeated <= std::ssize(cells.labeled)) return 0;
  if (cells.others.empty()) {
    // Where every row has a label, only its name shows that new rows will have other values.
    const bool are_small =
        std::ssize(cells.labeled) <= max_rows_per_named_entity * std::ssize(sizes);
    return is_id_name(column.name) && are_small ? std::ssize(sizes) : 0;
  }
  const Index n_shared =
      std::ranges::count_if(cells.others, [&](double cell) { return sizes.contains(cell); });
  if (std::ssize(cells.others) < min_compared_rows || 20 * n_shared > std::ssize(cells.others))
    return 0;
  const bool names = column.kind == ColumnKind::category || is_id_name(column.name);
  return names || counts_entities(cells) ? std::ssize(sizes) : 0;
}

// Gives the `labeled` rows that share one of their `ids` an entity.
void set_entities(const std::vector<Index>& labeled, const std::vector<double>& ids,
                  Targets& targets) {
  targets.provenance.resize(targets.rows());
  std::map<double, Index> entities;
  for (std::size_t i = 0; i < labeled.size(); ++i) {
    Provenance& label = targets.provenance[labeled[i]];
    if (!std::isnan(ids[i]) && label.asked != Asked::random)
      label.entity = entities.emplace(ids[i], std::ssize(entities)).first->second;
  }
}

std::vector<double> filled(std::vector<double> cells) {
  std::erase_if(cells, [](double cell) { return std::isnan(cell); });
  return cells;
}

}  // namespace

Samples without_entity_ids(const Samples& samples, Targets& targets, Summary& summary) {
  const std::vector<Index> others =
      Random(0, Stream::samples).sample(rows_to_label(targets), max_compared_rows);
  const auto is_named_id = [](const Column& column) {
    return is_used(column) && is_id_name(column.name);
  };
  if (others.empty() && std::ranges::none_of(samples.columns(), is_named_id)) return samples;
  const std::vector<Index> labeled = labeled_rows(teaching_labels(without_weightless(targets)));
  std::map<Index, std::vector<double>> ids_by_count;
  const auto is_entity_id = [&](auto values, Index j) {
    const Column& column = samples.columns()[j];
    // An array's numbers are seldom ids, and may be very many.
    const auto has_fraction = [&](Index row) { return std::abs(std::fmod(values(row, j), 1)) > 0; };
    const bool is_whole = column.kind == ColumnKind::number && !column.name.empty() &&
                          std::ranges::none_of(labeled, has_fraction);
    if (column.kind != ColumnKind::category && !is_whole) return false;
    const auto cell = [&](Index row) -> double { return values(row, j); };
    const std::vector<double> ids = transformed(labeled, cell);
    const Index count =
        count_named_entities(column, {filled(ids), filled(transformed(others, cell))});
    if (count > 0) ids_by_count.emplace(count, ids);
    return count > 0;
  };
  Samples usable =
      without_columns(samples, is_entity_id,
                      "it is an id, which only tells groups of labelled rows apart", summary);
  if (!ids_by_count.empty() && !has_entities(targets) && !has_order(targets))
    set_entities(labeled, ids_by_count.begin()->second, targets);
  return usable;
}

}  // namespace ulmus
