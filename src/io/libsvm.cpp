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

// Columns are named by their index, so that a model remembers whether they count from 0 or 1.
Table sparse_table(EntryRows rows, const ReadRequest& request) {
  std::int32_t base = 1;
  Index n_cols = 0;
  for (const std::vector<Entry>& row : rows) {
    if (row.empty()) continue;
    base = std::min(base, row.front().column);
    n_cols = std::max<Index>(n_cols, row.back().column + 1);
  }
  bool named = true;
  if (request.layout && !request.layout->columns.empty()) {
    const std::string& first = request.layout->columns[0].name;
    named = first == "0" || first == "1";
    if (first == "1" && base == 0) fail("its indices count from 0, but the model's count from 1");
    if (first == "0") base = 0;
    n_cols = std::ssize(request.layout->columns) + base;
  }
  for (std::vector<Entry>& row : rows) {
    std::erase_if(row, [&](const Entry& entry) { return entry.column >= n_cols; });
    for (Entry& entry : row) entry.column -= base;
  }
  Table table{.origin = Origin::array, .row_shape = {std::ssize(rows)}};
  for (Index j = base; j < n_cols; ++j)
    table.fields.push_back({named ? std::to_string(j) : "", CellType::number});
  table.numbers = compress(std::move(rows), n_cols - base);
  return table;
}

// Whether the first row with any features is a label and then index:value pairs. Empty if the text
// ends before that shows.
std::optional<bool> starts_as_libsvm(std::string_view text) {
  int n_rows = 0;
  while (n_rows < 10 && !text.empty()) {
    const std::vector<std::string_view> tokens = take_tokens(text);
    if (tokens.size() > 1) {
      return tokens[0].find_first_of(",;") == std::string_view::npos &&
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

Table read_libsvm(Source& source, const ReadRequest& request) {
  std::string whole = source.take_text();
  take_dialect(whole, source.options());
  std::string_view text = whole;
  LabelList labels;
  EntryRows rows;
  for (Index line = 1; !text.empty(); ++line) {
    const std::vector<std::string_view> tokens = take_tokens(text);
    if (tokens.empty()) continue;
    const bool has_label = !parse_pair(tokens[0]);
    labels.cells.emplace_back(has_label ? tokens[0] : "");
    labels.lines.push_back(line);
    rows.push_back(locating_errors(
        [line](Place& place) { place.line = line; },
        [&] { return parse_entries(std::span(tokens).subspan(has_label ? 1 : 0)); }));
  }
  Table table = sparse_table(std::move(rows), request);
  table.labels = std::move(labels);
  return table;
}

}  // namespace

Format libsvm_format() {
  return {.description = "LIBSVM text", .recognizes = is_libsvm, .read = read_libsvm};
}

}  // namespace ulmus
