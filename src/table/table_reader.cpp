// A text table's columns as features and a target.
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "features/encoding.hpp"
#include "table/cells.hpp"
#include "table/dataset.hpp"
#include "table/label_files.hpp"
#include "table/short_decimal.hpp"

namespace ulmus {
namespace {

// A feature column, and where it is in the table.
struct Source {
  Index position;
  std::optional<ColumnKind> kind{};  // Set if the options or the model decide it.
};

std::vector<Index> input_columns(const TextTable& table) {
  std::vector<Index> positions = all_indices(table.cols());
  std::erase_if(positions, [&](Index j) { return is_own_column(table.names()[j]); });
  if (positions.empty()) fail("it holds only columns that Ulmus wrote, and no features");
  return positions;
}

std::optional<Index> choose_target(const TextTable& table, const ReadRequest& request,
                                   const LabelFiles& files) {
  const ReadOptions& options = request.options;
  const std::vector<std::string>& names = table.names();
  const auto named = [&](const std::string& name) -> std::optional<Index> {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) found = std::ranges::find(names, folded(name), folded);
    if (name.empty() || found == names.end()) return std::nullopt;
    return found - names.begin();
  };
  if (options.target == "none" && std::ranges::count(names, "none") == 0) return std::nullopt;
  if (options.target) return find_column(names, *options.target, "--target");
  const std::vector<Index> inputs = input_columns(table);
  if (request.layout) {
    if (const auto target = named(request.layout->target)) return target;
    const std::vector<Column>& wanted = request.layout->columns;
    const bool by_name = !table.header().empty() && !wanted.empty() && !wanted[0].name.empty();
    if (by_name || inputs.size() != wanted.size() + 1) return std::nullopt;
    return inputs.back();
  }
  if (const auto target = named(files.target_name())) return target;
  if (!files.empty() && !files.agree_with(column_targets(table, inputs.back(), options))) {
    return std::nullopt;
  }
  return inputs.back();
}

std::vector<Source> choose_sources(const TextTable& table, const ReadRequest& request,
                                   std::optional<Index> target) {
  std::vector<Source> sources;
  std::vector<std::string> names;
  for (const Index j : input_columns(table)) {
    if (j == target) continue;
    sources.push_back({j});
    names.push_back(table.names()[j]);
  }
  const auto set_kind = [&](const std::vector<std::string>& list, std::string_view flag,
                            ColumnKind kind) {
    for (const std::string& name : list) {
      const auto source =
          std::ranges::find(sources, find_column(table.names(), name, flag), &Source::position);
      if (source != sources.end()) source->kind = kind;
    }
  };
  set_kind(request.options.categorical, "--categorical", ColumnKind::category);
  set_kind(request.options.ignore, "--ignore", ColumnKind::ignored);
  if (request.layout) {
    for (Source& source : sources) source.kind = ColumnKind::ignored;
    const std::vector<Index> matches = match_columns(request.layout->columns, names);
    for (Index j = 0; j < std::ssize(matches); ++j) {
      if (matches[j] >= 0) sources[matches[j]].kind = request.layout->columns[j].kind;
    }
  }
  return sources;
}

// Fills in `values`, and says for each column whether it has words.
std::vector<std::atomic<bool>> read_numbers(const TextTable& table,
                                            const std::vector<Source>& sources,
                                            Matrix<double>& values) {
  std::vector<std::atomic<bool>> has_words(sources.size());
  const char decimal = table.dialect().decimal;
  parallel_chunks(values.rows(), 65'536 / (values.cols() + 1) + 1, [&](Index first, Index count) {
    for (Index row = first; row < first + count; ++row) {
      const PaddedCells cells = table.padded_cells(row);
      const Index length = table.length(row);
      const std::span<double> out = values.row(row);
      for (std::size_t j = 0; j < out.size(); ++j) {
        const Index position = sources[j].position;
        out[j] = position < length ? short_decimal(cells[position], decimal) : not_a_number;
        if (!std::isnan(out[j])) [[likely]]
          continue;
        out[j] = feature_value(table.cell(row, position), decimal);
        if (std::isinf(out[j]) && !has_words[j]) has_words[j] = true;
      }
    }
  });
  return has_words;
}

// Numbers with a few words among them are numbers with a fault. Many different words are codes.
ColumnKind likeliest_kind(const TextTable& table, Index position, const Matrix<double>& values,
                          Index j) {
  Index n_numbers = 0;
  Index n_words = 0;
  std::set<std::string_view> some_words;
  for (Index row = 0; row < values.rows(); ++row) {
    n_numbers += std::isfinite(values(row, j)) ? 1 : 0;
    if (!std::isinf(values(row, j))) continue;
    ++n_words;
    if (some_words.size() < 10) some_words.insert(table.cell(row, position));
  }
  const bool codes = some_words.size() == 10 && 10 * n_words > n_numbers;
  return n_words > n_numbers || codes ? ColumnKind::category : ColumnKind::number;
}

void refuse_words(const TextTable& table, const Source& source, const Matrix<double>& values,
                  Index j) {
  for (Index row = 0; row < values.rows(); ++row) {
    if (!std::isinf(values(row, j))) continue;
    const std::string_view cell = table.cell(row, source.position);
    const std::string place = table.place(row, source.position);
    if (cell_number(cell, table.dialect().decimal)) fail("{}: {} is infinite", place, shown(cell));
    std::string_view advice = source.kind ? "" : "; correct it, or use --categorical or --ignore";
    if (row == 0 && table.header().empty()) advice = "; if this line is a header, use --header yes";
    fail("{}: {} is not a number, unlike the rest of the column{}", place, shown(cell), advice);
  }
}

std::vector<std::string> read_categories(const TextTable& table, Index position,
                                         Matrix<double>& values, Index j) {
  const auto name_at = [&](Index row) {
    return canonical(table.cell(row, position), table.dialect().decimal);
  };
  std::map<std::string, double> codes;
  for (Index row = 0; row < values.rows(); ++row) {
    if (!std::isnan(values(row, j))) codes[name_at(row)];
  }
  std::vector<std::string> categories;
  for (auto& [name, code] : codes) {
    code = static_cast<double>(categories.size());
    categories.push_back(name);
  }
  for (Index row = 0; row < values.rows(); ++row) {
    if (!std::isnan(values(row, j))) values(row, j) = codes[name_at(row)];
  }
  return categories;
}

void read_features(const TextTable& table, const std::vector<Source>& sources, Dataset& data) {
  Matrix<double>& values = data.values.emplace<Matrix<double>>(table.rows(), std::ssize(sources));
  const auto has_words = read_numbers(table, sources, values);
  for (Index j = 0; j < values.cols(); ++j) {
    const Source& source = sources[j];
    Column column{table.names()[source.position], source.kind.value_or(ColumnKind::number)};
    if (!source.kind && has_words[j])
      column.kind = likeliest_kind(table, source.position, values, j);
    if (column.kind == ColumnKind::number && has_words[j]) refuse_words(table, source, values, j);
    if (column.kind == ColumnKind::category) {
      column.categories = read_categories(table, source.position, values, j);
    }
    data.columns.push_back(std::move(column));
  }
}

void screen_columns(const TextTable& table, const std::vector<Source>& sources, Dataset& data) {
  std::vector<Column> screened = data.columns;
  for (Index j = 0; j < std::ssize(sources); ++j) {
    if (sources[j].kind) screened[j].kind = ColumnKind::ignored;
  }
  if (!sources.empty() && sources[0].position == 0 && !sources[0].kind && sources.size() > 1 &&
      !table.header().empty() && table.header()[0].empty()) {
    screened[0] = {screened[0].name, ColumnKind::ignored};
    data.summary.notes.emplace_back("Left out the first column: it has no name, like an index.");
  }
  for (std::string& note : leave_out_identifiers(data.samples(), screened)) {
    data.summary.notes.push_back(std::move(note));
  }
  for (Index j = 0; j < std::ssize(sources); ++j) {
    if (!sources[j].kind) data.columns[j] = std::move(screened[j]);
  }
}

void warn_of_new_categories(const std::vector<Column>& wanted, Dataset& data) {
  std::vector<std::string> names;
  for (const Column& column : data.columns) names.push_back(column.name);
  const std::vector<Index> matches = match_columns(wanted, names);
  for (std::size_t j = 0; j < wanted.size(); ++j) {
    if (wanted[j].kind != ColumnKind::category) continue;
    const std::set<std::string_view> known(wanted[j].categories.begin(),
                                           wanted[j].categories.end());
    std::vector<std::string> unseen = data.columns[matches[j]].categories;
    std::erase_if(unseen, [&](const std::string& name) { return known.contains(name); });
    if (unseen.empty()) continue;
    data.summary.warnings.push_back(
        fmt::format("{}: the training rows had no {}; such a value counts as missing",
                    column_title(names[matches[j]], matches[j]), shown_list(unseen)));
  }
}

std::vector<std::string> known_names(const ReadRequest& request) {
  std::vector<std::string> names = request.options.ignore;
  names.insert(names.end(), request.options.categorical.begin(), request.options.categorical.end());
  if (request.options.target != "none") names.push_back(request.options.target.value_or(""));
  if (request.layout) {
    for (const Column& column : request.layout->columns) names.push_back(column.name);
  }
  return names;
}

}  // namespace

Targets read_table(std::string text, const Dialect& dialect, const ReadRequest& request,
                   Dataset& data, Extent extent) {
  const TextTable& table =
      data.table.emplace(std::move(text), dialect, request.options, known_names(request), extent);
  if (!table.title().empty()) {
    data.summary.notes.push_back(
        fmt::format("Took {} at the top for a title.", counted(std::ssize(table.title()), "line")));
  }
  if (table.header().empty()) {
    data.summary.notes.emplace_back("Found no header; --header yes says that there is one.");
  }
  data.row_shape = {table.rows()};
  const LabelFiles files(request.options, data.row_shape);
  data.target_column = choose_target(table, request, files);
  const std::vector<Source> sources = choose_sources(table, request, data.target_column);
  read_features(table, sources, data);
  screen_columns(table, sources, data);
  if (!extent.continues) warn_of_totals(table, std::get<Matrix<double>>(data.values), data);
  if (request.layout) warn_of_new_categories(request.layout->columns, data);
  if (!data.target_column || !request.wants_labels()) return files.merged_into({}, data.summary);
  return files.merged_into(column_targets(table, *data.target_column, request.options),
                           data.summary);
}

Targets read_more_rows(std::string text, Extent extent, const Dataset& head,
                       const ReadRequest& request, Dataset& data) {
  const TextTable& table =
      data.table.emplace(std::move(text), extent, *head.table, request.options);
  data.row_shape = {table.rows()};
  data.target_column = head.target_column;
  std::vector<Source> sources;
  for (const Index j : input_columns(table)) {
    if (j != head.target_column) sources.push_back({j, head.columns[sources.size()].kind});
  }
  read_features(table, sources, data);
  if (request.layout) warn_of_new_categories(request.layout->columns, data);
  if (!data.target_column || !request.wants_labels())
    return {std::vector<std::string>(table.rows())};
  return column_targets(table, *data.target_column, request.options);
}

}  // namespace ulmus
