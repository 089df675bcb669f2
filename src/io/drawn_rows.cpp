#include "io/drawn_rows.hpp"

#include "core/arrays.hpp"
#include "core/text.hpp"

namespace ulmus {

class DrawnCells final : public TextCells {
 public:
  void add(const Table& batch, Index row) {
    n_columns_ = batch.cols();
    for (Index j = 0; j < n_columns_; ++j) {
      text_ += batch.text->copied_cell(row, j);
      starts_.push_back(text_.size());
    }
    lines_.push_back(batch.text->line(row));
  }

  std::string_view cell(Index row, Index column) const override {
    return trimmed(padded_cell(row, column));
  }
  std::string_view padded_cell(Index row, Index column) const override {
    const Index at = row * n_columns_ + column;
    return std::string_view(text_).substr(starts_[at], starts_[at + 1] - starts_[at]);
  }
  Index line(Index row) const override { return row < 0 ? 0 : lines_[row]; }

 private:
  Index n_columns_ = 0;
  std::string text_;
  std::vector<std::size_t> starts_{0};
  std::vector<Index> lines_;
};

DrawnRows::DrawnRows() : cells_(std::make_shared<DrawnCells>()) {}

void DrawnRows::add(const Table& batch, std::span<const Index> rows) {
  if (batch.first_row == 0) {
    table_ = {.fields = batch.fields,
              .text = cells_,
              .max_memory = batch.max_memory,
              .path = batch.path,
              .header = batch.header,
              .dialect = batch.dialect,
              .has_last_column = batch.has_last_column,
              .summary = batch.summary};
  }
  const auto* numbers = std::get_if<Matrix<double>>(&batch.numbers);
  if (numbers != nullptr) append_rows(take(*numbers, rows), numbers_);
  for (const Index row : rows) {
    cells_->add(batch, row);
    sampling_.positions.push_back(batch.position(row));
  }
  sampling_.n_rows += batch.rows();
}

Table DrawnRows::table() && {
  table_.row_shape = {std::ssize(sampling_.positions)};
  table_.numbers = std::move(numbers_);
  table_.sampling = std::move(sampling_);
  return std::move(table_);
}

}  // namespace ulmus
