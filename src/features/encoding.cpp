#include "features/encoding.hpp"

#include <cmath>
#include <variant>

#include "core/arrays.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

// The list of blocks. `n_alike` columns of this kind lie side by side from here on, and a block
// may take them all. Null for a column that gives no features.
std::unique_ptr<FeatureBlock> make_block(const Column& fitted, const Column& given, Index n_alike,
                                         Categories coding) {
  switch (fitted.kind) {
    case ColumnKind::number:
    case ColumnKind::duration:
      return number_block(n_alike);
    case ColumnKind::category:
      return category_block(fitted, given, coding);
    case ColumnKind::date:
      return date_block();
    case ColumnKind::text:
    case ColumnKind::image:
      return content_block(fitted, given);
    case ColumnKind::ignored:
      break;
  }
  return nullptr;
}

// Fitted column j is at positions[j] among those `given`.
std::vector<EncodedRows::PlacedBlock> place_blocks(const std::vector<Column>& fitted,
                                                   const std::vector<Column>& given,
                                                   const std::vector<Index>& positions,
                                                   Categories coding) {
  const Index n = std::ssize(fitted);
  std::vector<Index> n_alike(n, 1);
  for (Index j = n - 2; j >= 0; --j) {
    if (fitted[j + 1].kind == fitted[j].kind && positions[j + 1] == positions[j] + 1)
      n_alike[j] += n_alike[j + 1];
  }
  std::vector<EncodedRows::PlacedBlock> blocks;
  Index n_features = 0;
  for (Index j = 0; j < n; ++j) {
    auto block =
        positions[j] < 0 ? nullptr : make_block(fitted[j], given[positions[j]], n_alike[j], coding);
    if (!block) continue;
    blocks.push_back({std::move(block), j, positions[j], n_features});
    n_features += blocks.back().block->n_features();
    j += blocks.back().block->n_columns() - 1;
  }
  return blocks;
}

template <class T, class Visit>
void visit_row(const MatrixView<const T>& values, Index row, Visit visit) {
  for (Index j = 0; j < values.cols(); ++j) visit(j, values(row, j));
}

template <class T, class Visit>
void visit_row(const SparseView<T>& values, Index row, Visit visit) {
  for (Index k = values.row_starts[row]; k < values.row_starts[row + 1]; ++k) {
    visit(values.columns[k], values.values[k]);
  }
}

// Copies a row, and says whether it holds an infinity.
template <class T>
bool copy_row(const MatrixView<const T>& values, Index row, std::span<double> out) {
  const T* cells = values.row(row).data();
  int n_infinite = 0;
#pragma omp simd reduction(+ : n_infinite)
  for (Index j = 0; j < values.cols(); ++j) {
    out[j] = cells[j];
    n_infinite += std::abs(cells[j]) > std::numeric_limits<T>::max() ? 1 : 0;
  }
  return n_infinite > 0;
}

template <class T>
bool copy_row(const SparseView<T>& values, Index row, std::span<double> out) {
  bool infinite = false;
  std::ranges::fill(out, 0);
  visit_row(values, row, [&](Index j, double value) {
    out[j] = value;
    infinite = infinite || std::isinf(value);
  });
  return infinite;
}

}  // namespace

std::vector<bool> proportion_mask(const std::vector<Column>& columns) {
  std::vector<bool> mask;
  for (const auto& placed :
       place_blocks(columns, columns, all_indices(std::ssize(columns)), Categories::one_hot)) {
    mask.insert(mask.end(), placed.block->n_features(), placed.block->keeps_proportions());
  }
  if (std::ssize(mask) > max_columns) {
    fail(phrase("with their categories the columns number more than {}", max_columns),
         {phrase("leave some out with {}", option("ignore"))});
  }
  return mask;
}

Index count_features(const std::vector<Column>& columns, Categories coding) {
  const auto blocks = place_blocks(columns, columns, all_indices(std::ssize(columns)), coding);
  return blocks.empty() ? 0 : blocks.back().feature + blocks.back().block->n_features();
}

EncodedRows::EncodedRows(const Samples& samples, const std::vector<Column>& fitted,
                         Categories coding)
    : samples_(samples) {
  const std::vector<Column>& given = samples.columns();
  const std::vector<Index> positions = match_columns(fitted, names_of(given));
  for (std::size_t j = 0; j < fitted.size(); ++j) {
    if (positions[j] < 0) continue;
    const ColumnKind kind = given[positions[j]].kind;
    if (kind != ColumnKind::number && kind != fitted[j].kind) {
      fail("{} is {} here, but the model needs its values",
           place_text(column_place(given, positions[j])),
           kind == ColumnKind::ignored            ? "ignored"
           : fitted[j].kind == ColumnKind::number ? "text instead of numbers"
                                                  : "of another kind");
    }
  }
  blocks_ = place_blocks(fitted, given, positions, coding);
  for (const PlacedBlock& placed : blocks_) n_features_ += placed.block->n_features();
  passes_through_ = blocks_.size() == 1 && fitted[blocks_[0].fitted].kind == ColumnKind::number &&
                    n_features_ == samples.cols();
}

bool EncodedRows::is_sparse() const {
  return passes_through_ && (std::holds_alternative<SparseView<float>>(samples_.values()) ||
                             std::holds_alternative<SparseView<double>>(samples_.values()));
}

void EncodedRows::fail_infinite(Index row, Index column) const {
  Place place = column_place(samples_.columns(), column);
  place.row = row + 1;
  fail_at(place, "the value is infinity");
}

void EncodedRows::read(Index row, std::span<double> out) const {
  thread_local std::vector<double> buffer;
  if (!passes_through_) buffer.resize(samples_.cols());
  const std::span<double> cells = passes_through_ ? out : std::span<double>(buffer);
  const bool has_infinity = std::visit(
      [&](const auto& values) { return copy_row(values, row, cells); }, samples_.values());
  for (const auto& [block, fitted, given, feature] : blocks_) {
    const std::span<const double> block_cells = cells.subspan(given, block->n_columns());
    for (Index j = 0; has_infinity && j < std::ssize(block_cells); ++j) {
      if (std::isinf(block_cells[j])) fail_infinite(row, given + j);
    }
    if (!passes_through_) block->encode(block_cells, out.subspan(feature, block->n_features()));
  }
}

void EncodedRows::read_entries(Index row, std::vector<Entry>& out) const {
  if (!is_sparse()) {
    RowSource::read_entries(row, out);
    return;
  }
  out.clear();
  const auto keep = [&](Index j, double value) {
    if (std::isinf(value)) fail_infinite(row, j);
    if (value != 0) out.push_back({static_cast<std::int32_t>(j), value});
  };
  std::visit([&](const auto& values) { visit_row(values, row, keep); }, samples_.values());
}

std::vector<Index> EncodedRows::feature_columns() const {
  std::vector<Index> columns;
  for (const PlacedBlock& placed : blocks_) {
    const Index each = placed.block->n_features() / placed.block->n_columns();
    for (Index j = 0; j < placed.block->n_columns(); ++j)
      columns.insert(columns.end(), each, placed.fitted + j);
  }
  return columns;
}

void EncodedRows::read_cells(Index row, std::span<double> cells) const {
  std::vector<double> features(n_features_);
  read(row, features);
  std::ranges::fill(cells, not_a_number);
  for (const auto& [block, fitted, given, feature] : blocks_) {
    block->decode(std::span(features).subspan(feature, block->n_features()),
                  cells.subspan(fitted, block->n_columns()));
  }
}

}  // namespace ulmus
