#include "schema/columns/vector_cells.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"

namespace ulmus {
namespace {

bool lacks_vector(std::string_view cell) { return is_missing(cell) || cell == "[]"; }

// Empty unless the cell is a vector. What NumPy leaves out of a long one, "...", is infinity.
std::vector<double> vector_in(std::string_view cell) {
  if (!cell.starts_with('[') || !cell.ends_with(']')) return {};
  const auto is_gap = [](char c) { return c == ',' || c == ' ' || c == '\n' || c == '\r'; };
  std::vector<double> numbers;
  cell = cell.substr(1, cell.size() - 2);
  while (take_while(cell, is_gap), !cell.empty()) {
    std::string_view word = take_while(cell, std::not_fn(is_gap));
    // NumPy 2 prints a list's numbers as np.float32(0.5).
    if (const std::size_t start = word.find('(') + 1;
        word.starts_with("np.") && word.ends_with(')'))
      word = word.substr(start, word.size() - start - 1);
    const std::optional<double> number = word == "..."      ? infinity
                                         : is_missing(word) ? not_a_number
                                                            : parse_double(word);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

void read_vector(const Table& table, Index row, Index field, std::span<double> out) {
  const std::string_view cell = table.text->cell(row, field);
  std::ranges::fill(out, not_a_number);
  if (lacks_vector(cell)) return;
  const std::vector<double> numbers = vector_in(cell);
  if (cell.find("...") != std::string_view::npos) {
    fail_at(table.place(row, field),
            phrase("the vector was cut short with \"...\" when it was saved"),
            {phrase("save it again as a list, or as Parquet")});
  }
  if (numbers.size() != out.size()) {
    fail_at(table.place(row, field),
            "{} is not a vector of {} numbers, unlike the rest of the column", shown(cell),
            out.size());
  }
  std::ranges::copy(numbers, out.begin());
}

bool may_hold_vectors(const Table& table, Index field) {
  return table.fields[field].type == CellType::text && !table.fields[field].name.empty();
}

}  // namespace

Index vector_length(const Table& table, Index field) {
  constexpr Index sample_size = 50;
  Index n_sampled = 0;
  std::map<Index, Index> counts{{0, 0}};
  for (Index row = 0;
       may_hold_vectors(table, field) && row < table.rows() && n_sampled < sample_size; ++row) {
    const std::string_view cell = table.text->cell(row, field);
    if (lacks_vector(cell)) continue;
    if (n_sampled++ == 0 && cell[0] != '[') return 0;
    ++counts[std::ssize(vector_in(cell))];
  }
  const auto [length, count] =
      *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return length > 1 && 10 * count >= 9 * n_sampled ? length : 0;
}

Index vector_length(const Table& table, Index field, std::span<const Column> fitted) {
  if (!may_hold_vectors(table, field) || fitted.empty()) return 0;
  const std::string& name = table.fields[field].name;
  const auto first = std::ranges::find(fitted, element_name(name, 0), &Column::name);
  Index length = 0;
  while (first + length != fitted.end() && first[length].name == element_name(name, length))
    ++length;
  return length;
}

std::string element_name(const std::string& name, Index position) {
  return fmt::format("{}[{}]", name, position);
}

void add_vector_columns(const Table& table, const std::vector<ColumnChoice>& choices,
                        Features& features) {
  Index n_elements = 0;
  for (const ColumnChoice& choice : choices) n_elements += choice.vector_length;
  if (n_elements == 0) return;
  auto& values = std::get<Matrix<double>>(features.values);
  const Index width = values.cols() + n_elements;
  if (width > max_columns) fail("with their vectors, the columns number more than {}", max_columns);
  require_memory({.max_memory = table.max_memory}, bytes_of<double>(values.rows(), width),
                 "the vectors",
                 {phrase("raise {}", option("max_memory")), phrase("use fewer rows")});
  Matrix<double> wider(values.rows(), width);
  parallel_rows(values.rows(), 16 * width, [&](Index row) {
    std::ranges::copy(values.row(row), wider.row(row).begin());
    Index start = values.cols();
    for (const ColumnChoice& choice : choices) {
      if (choice.vector_length == 0) continue;
      read_vector(table, row, choice.field, wider.row(row).subspan(start, choice.vector_length));
      start += choice.vector_length;
    }
  });
  values = std::move(wider);
  for (const ColumnChoice& choice : choices) {
    for (Index k = 0; k < choice.vector_length; ++k)
      features.columns.push_back({element_name(table.fields[choice.field].name, k)});
  }
}

}  // namespace ulmus
