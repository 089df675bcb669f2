#include "features/encoding.hpp"

#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

Index width(const Column& column) {
  if (column.kind == ColumnKind::category) return std::ssize(column.categories);
  return column.kind == ColumnKind::number ? 1 : 0;
}

std::vector<Index> match_by_position(const std::vector<Column>& wanted, Index n_given) {
  const auto is_used = [](const Column& column) { return column.kind != ColumnKind::ignored; };
  const Index n_used = std::ranges::count_if(wanted, is_used);
  if (n_given != std::ssize(wanted) && n_given != n_used) {
    fail("there are {}, but the model was trained on {}", counted(n_given, "feature column"),
         wanted.size());
  }
  std::vector<Index> positions;
  Index next = 0;
  for (const Column& column : wanted) {
    positions.push_back(is_used(column) ? next : -1);
    if (is_used(column) || n_given != n_used) ++next;
  }
  return positions;
}

// The value that stands for each of wanted's categories in the column `given`.
std::vector<std::pair<double, std::int32_t>> category_offsets(const Column& wanted,
                                                              const Column& given) {
  std::map<std::string_view, std::int32_t> offset_of;
  for (std::int32_t k = 0; k < std::ssize(wanted.categories); ++k) {
    offset_of.emplace(wanted.categories[k], k);
  }
  std::vector<std::pair<double, std::int32_t>> offsets;
  if (given.kind == ColumnKind::category) {
    for (Index k = 0; k < std::ssize(given.categories); ++k) {
      const auto found = offset_of.find(given.categories[k]);
      if (found != offset_of.end()) offsets.emplace_back(k, found->second);
    }
    return offsets;
  }
  for (const auto& [name, offset] : offset_of) {
    const std::optional<double> value = parse_double(name);
    if (value && std::isfinite(*value)) offsets.emplace_back(*value, offset);
  }
  std::ranges::sort(offsets);
  return offsets;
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

std::string column_title(const std::string& name, Index position) {
  return name.empty() ? fmt::format("column {}", position + 1) : "column " + shown(name);
}

std::vector<bool> one_hot_mask(const std::vector<Column>& columns) {
  std::vector<bool> mask;
  for (const Column& column : columns) {
    mask.insert(mask.end(), width(column), column.kind == ColumnKind::category);
    if (std::ssize(mask) > max_columns) {
      fail("with their categories the columns number more than {}; leave some out with --ignore",
           max_columns);
    }
  }
  return mask;
}

std::vector<Index> match_columns(const std::vector<Column>& wanted,
                                 const std::vector<std::string>& names) {
  if (wanted.empty() || names.empty() || wanted[0].name.empty() || names[0].empty()) {
    return match_by_position(wanted, std::ssize(names));
  }
  // A name that is used twice matches in order. Case counts only where it tells names apart.
  std::set<std::string_view> exact;
  std::map<std::string, Index> n_spellings;
  for (const Column& column : wanted) {
    if (exact.insert(column.name).second) ++n_spellings[folded(column.name)];
  }
  const std::set<std::string_view> given(names.begin(), names.end());
  const auto key_of = [&](const std::string& name) {
    const bool settled = exact.contains(name) && given.contains(name);
    return settled || n_spellings[folded(name)] > 1 ? "=" + name : "~" + folded(name);
  };
  std::multimap<std::string, Index> unmatched;
  for (Index j = 0; j < std::ssize(names); ++j) unmatched.emplace(key_of(names[j]), j);
  std::vector<Index> positions;
  std::vector<std::string> missing;
  for (const Column& column : wanted) {
    const std::string key = key_of(column.name);
    const auto found = unmatched.lower_bound(key);
    const bool present = found != unmatched.end() && found->first == key;
    if (!present && column.kind != ColumnKind::ignored) missing.push_back(column.name);
    positions.push_back(present && column.kind != ColumnKind::ignored ? found->second : -1);
    if (present) unmatched.erase(found);
  }
  if (!missing.empty()) {
    fail("the model needs the {} {}, which the data lacks",
         missing.size() == 1 ? "column" : "columns", shown_list(missing));
  }
  return positions;
}

EncodedRows::EncodedRows(const Samples& samples, const std::vector<Column>& wanted)
    : samples_(samples), destinations_(samples.cols()) {
  std::vector<std::string> names;
  for (const Column& column : samples.columns()) names.push_back(column.name);
  const std::vector<Index> positions = match_columns(wanted, names);
  for (Index j = 0; j < std::ssize(wanted); ++j) {
    unchanged_ = unchanged_ && positions[j] == j && wanted[j].kind == ColumnKind::number;
    if (positions[j] < 0) continue;
    const Column& given = samples.columns()[positions[j]];
    if (given.kind != ColumnKind::number && given.kind != wanted[j].kind) {
      fail("{} is {} here, but the model needs its values", column_title(given.name, positions[j]),
           given.kind == ColumnKind::ignored ? "ignored" : "text instead of numbers");
    }
    Destination& destination = destinations_[positions[j]];
    destination.first = static_cast<std::int32_t>(cols_);
    if (wanted[j].kind == ColumnKind::category) {
      destination.offsets = category_offsets(wanted[j], given);
    }
    cols_ += width(wanted[j]);
  }
  unchanged_ = unchanged_ && cols_ == samples.cols();
}

bool EncodedRows::is_sparse() const {
  return unchanged_ && (std::holds_alternative<SparseView<float>>(samples_.values()) ||
                        std::holds_alternative<SparseView<double>>(samples_.values()));
}

void EncodedRows::fail_infinite(Index row, Index column) const {
  fail("row {}, {}: the value is infinity", row + 1,
       column_title(samples_.columns()[column].name, column));
}

void EncodedRows::read(Index row, std::span<double> out) const {
  thread_local std::vector<double> buffer;
  if (!unchanged_) buffer.resize(samples_.cols());
  const std::span<double> raw = unchanged_ ? out : std::span<double>(buffer);
  const bool infinite =
      std::visit([&](const auto& values) { return copy_row(values, row, raw); }, samples_.values());
  if (unchanged_ && !infinite) return;

  if (!unchanged_) std::ranges::fill(out, 0);
  for (Index j = 0; j < samples_.cols(); ++j) {
    const auto& [first, offsets] = destinations_[j];
    if (first < 0) continue;
    if (std::isinf(raw[j])) fail_infinite(row, j);
    if (!offsets) {
      out[first] = raw[j];
      continue;
    }
    const auto found = std::ranges::lower_bound(*offsets, std::pair(raw[j], 0));
    if (found != offsets->end() && found->first == raw[j]) out[first + found->second] = 1;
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

std::vector<double> decoded_row(const EncodedRows& encoded, const std::vector<Column>& columns,
                                Index row) {
  std::vector<double> numbers(encoded.cols());
  encoded.read(row, numbers);
  std::vector<double> cells;
  auto next = numbers.begin();
  for (const Column& column : columns) {
    const auto end = next + width(column);
    const auto code = std::find(next, end, 1);
    const double category = code == end ? not_a_number : static_cast<double>(code - next);
    cells.push_back(column.kind == ColumnKind::number ? *next : category);
    next = end;
  }
  return cells;
}

}  // namespace ulmus
