#include "schema/columns/categories.hpp"

#include <cmath>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

// The category that a text cell names; empty if it is missing.
std::optional<std::string> category_of(const Table& table, Index row, const ColumnChoice& choice,
                                       const std::set<std::string_view>& known) {
  if (table.text->is_null(row, choice.field) || is_marked_missing(table, choice, row))
    return std::nullopt;
  const std::string_view cell = table.text->cell(row, choice.field);
  if (table.fields[choice.field].type == CellType::category || known.contains(cell))
    return std::string(cell);
  if (is_missing(cell)) return std::nullopt;
  return composed(code_text(cell, table.dialect.decimal));
}

// What is left of a category after a spreadsheet or a frame has rewritten it.
std::string loose_key(std::string_view name) {
  const std::optional<double> value = feature_number(name, '.');
  return value && std::abs(*value) < 0x1p53 ? number_text(*value) : spelling_key(name);
}

// A hashed category is this, and then the hashes of its name and of its loose_key().
constexpr std::string_view hash_mark = "#hash:";
constexpr std::size_t hash_digits = 16;

bool is_hashed(std::string_view name) {
  return name.size() == hash_mark.size() + 2 * hash_digits && name.starts_with(hash_mark);
}

std::string loose_hash(std::string_view name) {
  if (is_hashed(name)) return std::string(name.substr(name.size() - hash_digits));
  return fmt::format("{:016x}", stable_hash(loose_key(name)));
}

// Each key's position among `names`, or -1 if several have it.
std::map<std::string, Index> by_loose_key(std::span<const std::string> names) {
  std::map<std::string, Index> positions;
  for (Index k = 0; k < std::ssize(names); ++k) {
    const auto [entry, is_first] = positions.emplace(loose_hash(names[k]), k);
    if (!is_first) entry->second = -1;
  }
  return positions;
}

}  // namespace

template <class T>
std::vector<std::string> read_categories(const Table& table, const ColumnChoice& choice,
                                         Matrix<T>& values, Index j) {
  const std::set<std::string_view> known(choice.known_categories.begin(),
                                         choice.known_categories.end());
  const auto name_at = [&](Index row) -> std::optional<std::string> {
    if (table.fields[choice.field].type != CellType::number)
      return category_of(table, row, choice, known);
    if (std::isnan(values(row, j))) return std::nullopt;
    return number_text(values(row, j));
  };
  std::map<std::string, T> codes;
  std::vector<const T*> code_of(values.rows());
  const auto code_at = [&](Index row) -> const T* {
    std::optional<std::string> name = name_at(row);
    return name ? &codes[*std::move(name)] : nullptr;
  };
  const bool is_text = table.fields[choice.field].type != CellType::number;
  std::unordered_map<std::string_view, const T*> of_cell;  // Naming a cell is slow.
  for (Index row = 0; row < values.rows(); ++row) {
    if (!is_text || table.text->is_null(row, choice.field)) {
      code_of[row] = code_at(row);
      continue;
    }
    const auto [entry, is_new] = of_cell.try_emplace(table.text->cell(row, choice.field));
    if (is_new) entry->second = code_at(row);
    code_of[row] = entry->second;
  }
  std::vector<std::string> categories;
  for (auto& [name, code] : codes) {
    code = static_cast<T>(categories.size());
    categories.push_back(name);
  }
  for (Index row = 0; row < values.rows(); ++row)
    values(row, j) = code_of[row] != nullptr ? *code_of[row] : static_cast<T>(not_a_number);
  return categories;
}

template std::vector<std::string> read_categories(const Table&, const ColumnChoice&, Matrix<float>&,
                                                  Index);
template std::vector<std::string> read_categories(const Table&, const ColumnChoice&,
                                                  Matrix<double>&, Index);

std::string hashed_category(const std::string& name) {
  if (is_hashed(name) || is_missing(name) || feature_number(name, '.') || cell_number(name, ','))
    return name;
  return fmt::format("{}{:016x}{}", hash_mark, stable_hash(name), loose_hash(name));
}

std::vector<Index> match_categories(std::span<const std::string> known,
                                    std::span<const std::string> given) {
  std::map<std::string_view, Index> exact;
  for (Index k = 0; k < std::ssize(known); ++k) exact.emplace(known[k], k);
  std::map<std::string, Index> loose;  // It is filled when first needed.
  std::vector<Index> positions;
  for (const std::string& name : given) {
    auto same = exact.find(name);
    if (same == exact.end()) same = exact.find(canonical(name, '.'));
    if (same == exact.end()) same = exact.find(hashed_category(name));
    if (same != exact.end()) {
      positions.push_back(same->second);
      continue;
    }
    if (loose.empty()) loose = by_loose_key(known);
    const auto alike = loose.find(loose_hash(name));
    positions.push_back(alike == loose.end() ? -1 : alike->second);
  }
  return positions;
}

void warn_of_new_categories(std::span<const std::string> known, const std::vector<Column>& columns,
                            Index j, Summary& summary) {
  const std::vector<std::string>& given = columns[j].categories;
  const std::vector<Index> positions = match_categories(known, given);
  const auto unseen = indices_where(std::ssize(given), [&](Index k) { return positions[k] < 0; });
  if (unseen.empty() || known.empty()) return;  // Partitions are read before any is known.
  warn(summary, column_place(columns, j),
       phrase("the training rows had no {}; such a value counts as missing",
              shown_list(take(given, unseen))));
}

void merge_spellings(Features& features, Index j, bool has_all_rows, Summary& summary) {
  std::vector<std::string>& names = features.columns[j].categories;
  std::map<std::string, std::vector<Index>> by_key;
  for (Index k = 0; k < std::ssize(names); ++k) by_key[spelling_key(names[k])].push_back(k);
  if (by_key.size() == names.size()) return;
  const bool has_words =
      std::ranges::any_of(by_key, [](const auto& alike) { return alike.first.size() > 2; });
  const auto merges = [&](const auto& alike) {
    return has_all_rows && has_words && alike.first.size() > 1;
  };
  for (const bool merged : {true, false}) {
    const auto example = std::ranges::find_if(by_key, [&](const auto& alike) {
      return alike.second.size() > 1 && merges(alike) == merged;
    });
    if (example == by_key.end()) continue;
    warn(summary, column_place(features.columns, j),
         phrase("{} are taken for {}", shown_list(take(names, example->second)),
                merged ? "one category" : "different categories"),
         {merged ? phrase("to keep them apart, use {}", option("categorical"))
                 : phrase("if they are one, spell them alike")});
  }

  const MatrixView<double> codes = std::get<Matrix<double>>(features.values).view().col_range(j, 1);
  std::vector<Index> counts(names.size());
  for (Index row = 0; row < codes.rows(); ++row) {
    if (!std::isnan(codes(row, 0))) ++counts[static_cast<Index>(codes(row, 0))];
  }
  std::vector<Index> usual(names.size());
  for (const auto& alike : by_key) {
    const Index commonest = std::ranges::max(alike.second, {}, [&](Index k) { return counts[k]; });
    for (const Index k : alike.second) usual[k] = merges(alike) ? commonest : k;
  }
  const std::vector<Index> kept =
      indices_where(std::ssize(names), [&](Index k) { return usual[k] == k; });
  for (Index row = 0; row < codes.rows(); ++row) {
    if (std::isnan(codes(row, 0))) continue;
    const Index k = usual[static_cast<Index>(codes(row, 0))];
    codes(row, 0) = static_cast<double>(std::ranges::lower_bound(kept, k) - kept.begin());
  }
  names = take(names, kept);
}

}  // namespace ulmus
