#include "features/fitted_cells.hpp"

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

// The fitted columns where the samples have them. Texts and images are left out: their features are
// slow to compute, and do not tell their cells.
std::vector<Column> placed_columns(const Samples& samples, const std::vector<Column>& fitted,
                                   const std::vector<Index>& positions) {
  std::vector<Column> columns(samples.cols(), {.kind = ColumnKind::ignored});
  for (std::size_t j = 0; j < fitted.size(); ++j) {
    if (positions[j] >= 0 && !has_content(fitted[j])) columns[positions[j]] = fitted[j];
  }
  for (Index j = 0; j < samples.cols(); ++j) columns[j].name = samples.columns()[j].name;
  return columns;
}

}  // namespace

FittedCells::FittedCells(const Samples& samples, const std::vector<Column>& fitted)
    : samples_(samples),
      positions_(match_columns(fitted, names_of(samples.columns()))),
      content_columns_(
          indices_where(std::ssize(fitted), [&](Index j) { return has_content(fitted[j]); })),
      others_(samples, placed_columns(samples, fitted, positions_), Categories::coded) {
  for (const Index j : content_columns_) {
    const Column& given = samples.columns()[positions_[j]];
    if (given.kind != fitted[j].kind || !given.content)
      fail_at(column_place(fitted, j), "it must be read as texts or images, as the model's was");
  }
}

void FittedCells::read(Index row, std::span<double> out) const {
  std::vector<double> cells(samples_.cols());
  others_.read_cells(row, cells);
  for (Index j = 0; j < cols(); ++j)
    out[j] = positions_[j] < 0 ? not_a_number : cells[positions_[j]];
  for (const Index j : content_columns_)
    out[j] = std::get<MatrixView<const double>>(samples_.values())(row, positions_[j]);
}

const Content& FittedCells::content(Index column) const {
  return *samples_.columns()[positions_[column]].content;
}

}  // namespace ulmus
