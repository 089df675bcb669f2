// LIBSVM text: on each line a label, then index:value pairs.
#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/sparse.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "io/format.hpp"

namespace ulmus {
namespace {

std::vector<std::string_view> take_tokens(std::string_view& text) {
  const std::string_view line = take_line(text);
  std::vector<std::string_view> tokens = words(line.substr(0, line.find('#')));
  std::erase_if(tokens, [](std::string_view token) { return token.starts_with("qid:"); });
  return tokens;
}

std::optional<std::pair<Index, double>> parse_pair(std::string_view token) {
  const std::size_t colon = token.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::optional<Index> index = parse_index(token.substr(0, colon));
  const std::optional<double> value = parse_double(token.substr(colon + 1));
  if (!index || !value || *index < 0) return std::nullopt;
  return std::pair(*index, *value);
}

std::vector<Entry> parse_entries(std::span<const std::string_view> tokens) {
  std::vector<Entry> entries;
  for (const std::string_view token : tokens) {
    const auto pair = parse_pair(token);
    if (!pair) fail("{} is not an index:value pair", shown(token));
    if (pair->first > max_columns)
      fail("index {} is past the limit of {}", pair->first, max_columns);
    if (std::isinf(pair->second)) fail("{} is infinite", shown(token));
    entries.push_back({static_cast<std::int32_t>(pair->first), pair->second});
  }
  std::ranges::sort(entries, {}, &Entry::column);
  const auto twice = std::ranges::adjacent_find(entries, {}, &Entry::column);
  if (twice != entries.end()) fail("index {} appears twice", twice->column);
  return entries;
}

// The lowest and the highest index in use.
std::pair<Index, Index> index_range(const EntryRows& rows) {
  std::pair<Index, Index> range{max_columns, -1};
  for (const std::vector<Entry>& row : rows) {
    if (row.empty()) continue;
    range = {std::min<Index>(range.first, row.front().column),
             std::max<Index>(range.second, row.back().column)};
  }
  return range;
}

// A model that was fitted to LIBSVM text has the indices for its columns' names.
std::optional<int> model_base(const std::vector<Column>& columns) {
  if (columns[0].name != "0" && columns[0].name != "1") return std::nullopt;
  return columns[0].name == "0" ? 0 : 1;
}

// Zeros are not written, so a file that counts from 0 need not have an index 0.
int base_for_model(const std::vector<Column>& columns, Index lowest, Index highest) {
  const std::optional<int> fitted = model_base(columns);
  const bool fills_width = highest == std::ssize(columns);
  if (lowest == 0 && fitted == 1) {
    fail(phrase("its indices count from 0, but the model's count from 1"),
         {phrase("if the training file counted from 0 too, train again with {}",
                 option("index_base", "0")),
          phrase("if it did not, give that option here")});
  }
  if (lowest == 0 || (fitted == 0 && !fills_width)) return 0;
  if (fitted == 1 || (fills_width && !fitted) || highest < 0) return 1;
  fail(phrase("its indices run from {} to {}, and the model has {}, so they may count "
              "from 0 or from 1",
              lowest, highest, counted(std::ssize(columns), "column")),
       {phrase("use {} as for scikit-learn's files, or {} as for LIBSVM's",
               option("index_base", "0"), option("index_base", "1"))});
}

Table sparse_table(EntryRows rows, const ReadRequest& request) {
  const std::optional<int> given_base = request.options.index_base;
  const auto [lowest, highest] = index_range(rows);
  const bool has_model = request.layout && !request.layout->columns.empty();
  if (lowest < given_base.value_or(0))
    fail("it has an index 0, against {}", option("index_base", "1"));
  const int base = given_base  ? *given_base
                   : has_model ? base_for_model(request.layout->columns, lowest, highest)
                               : static_cast<int>(lowest > 0);
  const Index n_cols = has_model ? std::ssize(request.layout->columns) : highest + 1 - base;
  Table table{.origin = Origin::array, .row_shape = {std::ssize(rows)}};
  // Beside a model from such a file, these are only features that its rows did not have.
  if (highest - base >= n_cols && has_model && !model_base(request.layout->columns)) {
    warn(table.summary, {},
         phrase("the indices run to {}, but the model has {}; those beyond are left out", highest,
                counted(n_cols, "column")));
  }
  for (std::vector<Entry>& row : rows) {
    for (Entry& entry : row) entry.column -= base;
    std::erase_if(row, [&](const Entry& entry) { return entry.column >= n_cols; });
  }
  for (Index j = 0; j < n_cols; ++j)
    table.fields.push_back({has_model ? "" : std::to_string(j + base), CellType::number});
  table.numbers = compress(std::move(rows), std::max<Index>(n_cols, 0));
  return table;
}

// A row's tags are whole numbers between commas.
bool is_label_set(std::string_view token) {
  const auto is_whole = [](std::string_view label) {
    const std::optional<double> value = parse_double(label);
    return value && *value == std::floor(*value);
  };
  return token.find(',') != std::string_view::npos &&
         std::ranges::all_of(split(token, ','), is_whole);
}

// Whether the first row with any features is a label and then index:value pairs. Empty if the text
// ends before that shows.
std::optional<bool> starts_as_libsvm(std::string_view text) {
  int n_rows = 0;
  while (n_rows < 10 && !text.empty()) {
    const std::vector<std::string_view> tokens = take_tokens(text);
    if (tokens.size() > 1) {
      return (tokens[0].find_first_of(",;") == std::string_view::npos || is_label_set(tokens[0])) &&
             std::all_of(tokens.begin() + 1, tokens.end(), parse_pair);
    }
    n_rows += static_cast<int>(tokens.size());
  }
  return n_rows < 10 ? std::nullopt : std::optional(false);
}

bool is_libsvm(Source& source) {
  if (source.options().separator) return false;
  std::optional<bool> verdict;
  do {
    std::string head = source.head_text();
    take_dialect(head, source.options());
    // The head may end within a pair.
    if (!source.head_is_all()) head.resize(head.find_last_of(" \t\r\n") + 1);
    verdict = starts_as_libsvm(head);
  } while (!verdict && source.extend_head());
  return verdict.value_or(false);
}

// In multi-label text a line without a label has no tags, unless no line has one.
void spell_as_tags(std::vector<std::string>& labels) {
  if (std::ranges::all_of(labels, &std::string::empty)) return;
  for (std::string& label : labels) {
    std::ranges::replace(label, ',', tag_separator);
    if (label.empty()) label = no_tags;
  }
}

Table read_libsvm(Source& source, const ReadRequest& request) {
  std::string whole = source.take_text();
  take_dialect(whole, source.options());
  std::string_view text = whole;
  const bool has_tags = request.options.task == Task::multilabel;
  LabelList labels;
  EntryRows rows;
  for (Index line = 1; !text.empty(); ++line) {
    const std::vector<std::string_view> tokens = take_tokens(text);
    if (tokens.empty()) continue;
    const bool has_label = !parse_pair(tokens[0]);
    if (!has_tags && is_label_set(tokens[0]) && request.wants_labels() &&
        request.options.target != "none") {
      fail_at({.line = line},
              phrase("{} is several labels, so this is multi-label LIBSVM text", shown(tokens[0])),
              {phrase("use {}", option("task", "multilabel")),
               phrase("give one class for each row with {} and {}", option("target", "none"),
                      option("labels"))});
    }
    labels.cells.emplace_back(has_label ? tokens[0] : "");
    labels.lines.push_back(line);
    rows.push_back(locating_errors(
        [line](Place& place) { place.line = line; },
        [&] { return parse_entries(std::span(tokens).subspan(has_label ? 1 : 0)); }));
  }
  if (has_tags) spell_as_tags(labels.cells);
  Table table = sparse_table(std::move(rows), request);
  table.labels = std::move(labels);
  return table;
}

}  // namespace

Format libsvm_format() {
  return {.description = "LIBSVM text", .recognizes = is_libsvm, .read = read_libsvm};
}

}  // namespace ulmus
