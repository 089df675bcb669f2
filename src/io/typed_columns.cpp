#include "io/typed_columns.hpp"

#include <algorithm>
#include <mutex>

#include "core/execution.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/decimal_mark.hpp"

namespace ulmus {
namespace {

class TypedCells final : public TextCells {
 public:
  TypedCells(std::vector<TypedColumn> columns, std::vector<Index> lines, const Table& table)
      : columns_(std::move(columns)),
        lines_(std::move(lines)),
        is_frame_(table.origin == Origin::frame),
        runs_(table.cols() * (table.rows() / run_length + 1)) {}

  std::string_view cell(Index row, Index column) const override {
    return trimmed(padded_cell(row, column));
  }
  std::string_view padded_cell(Index row, Index column) const override {
    return columns_[column].number ? spelt(row, column) : columns_[column].texts[row].value_or("");
  }
  std::string copied_cell(Index row, Index column) const override {
    const TypedColumn& source = columns_[column];
    if (!source.number) return std::string(padded_cell(row, column));
    return with_decimal(
        source.spelling ? source.spelling(row) : number_cell_text(source.number(row)), decimal_);
  }
  bool is_null(Index row, Index column) const override {
    return is_frame_ ? !columns_[column].texts[row] : cell(row, column).empty();
  }
  Index line(Index row) const override { return lines_.empty() || row < 0 ? 0 : lines_[row]; }
  bool may_have_decimals() const override {
    return std::ranges::any_of(
        columns_, [](const TypedColumn& column) { return column.field.type == CellType::text; });
  }
  void set_decimal(char mark) { decimal_ = mark; }

 private:
  // Most numbers are never needed as text, so each run of a column is spelt when first asked for.
  static constexpr Index run_length = 256;
  struct Run {
    std::once_flag once;
    std::string text;
    std::vector<std::uint32_t> starts;
  };

  std::string_view spelt(Index row, Index column) const {
    const TypedColumn& source = columns_[column];
    const Index place = row % run_length;
    Run& run = runs_[row / run_length * std::ssize(columns_) + column];
    std::call_once(run.once, [&] {
      run.starts.push_back(0);
      for (Index k = row - place; k < std::min(row - place + run_length, source.n_rows); ++k) {
        run.text += copied_cell(k, column);
        run.starts.push_back(static_cast<std::uint32_t>(run.text.size()));
      }
    });
    return {run.text.data() + run.starts[place], run.text.data() + run.starts[place + 1]};
  }

  std::vector<TypedColumn> columns_;
  std::vector<Index> lines_;
  bool is_frame_;
  char decimal_ = '.';
  mutable std::vector<Run> runs_;
};

}  // namespace

void set_columns(Table& table, std::vector<TypedColumn> columns, std::optional<char> decimal,
                 std::vector<Index> lines) {
  for (const TypedColumn& column : columns) table.fields.push_back(column.field);
  auto& numbers = table.numbers.emplace<Matrix<double>>(table.rows(), table.cols());
  parallel_chunks(table.rows(), 256, [&](Index first, Index count) {
    for (Index j = 0; j < table.cols(); ++j) {
      for (Index row = first; columns[j].number && row < first + count; ++row)
        numbers(row, j) = columns[j].number(row);
    }
  });
  const auto cells = std::make_shared<TypedCells>(std::move(columns), std::move(lines), table);
  table.text = cells;
  // A frame has no option for the mark, so a doubt is never more than a warning.
  settle_decimal(table, decimal, false);
  cells->set_decimal(table.dialect.decimal);
}

}  // namespace ulmus
