// Weka's attribute-relation file format, dense or sparse.
#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/execution.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/format.hpp"
#include "io/headers.hpp"

namespace ulmus {
namespace {

// One line's words and quoted texts, which blanks and commas part.
class ArffLine {
 public:
  explicit ArffLine(std::string_view text) : rest_(text) {}

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t,"), rest_.size()));
    return rest_.empty() || rest_[0] == '%';
  }

  // Takes a brace if it is next.
  bool takes(char brace) {
    if (at_end() || rest_[0] != brace) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // Empty for a missing value, which is a question mark outside quotes.
  std::string next() {
    if (at_end() || rest_[0] == '{' || rest_[0] == '}') fail("a name or a value is missing");
    if (rest_[0] == '\'' || rest_[0] == '"') return next_quoted();
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t,{}%"));
    rest_.remove_prefix(word.size());
    return word == "?" ? "" : std::string(word);
  }

 private:
  std::string next_quoted() {
    std::string text;
    for (std::size_t k = 1; k < rest_.size(); ++k) {
      if (rest_[k] == rest_[0]) {
        rest_.remove_prefix(k + 1);
        return text;
      }
      const bool is_escaped = rest_[k] == '\\' && k + 1 < rest_.size();
      const char c = rest_[is_escaped ? ++k : k];
      const std::size_t letter = is_escaped ? std::string_view("nrt").find(c) : std::string::npos;
      text += letter == std::string::npos ? c : "\n\r\t"[letter];
    }
    fail("a quote is not closed");
  }

  std::string_view rest_;
};

// A row holds only the cells that its line has. Any other is its column's first value, or 0.
class ArffCells final : public TextCells {
 public:
  std::string_view cell(Index row, Index column) const override {
    return trimmed(padded_cell(row, column));
  }
  std::string_view padded_cell(Index row, Index column) const override {
    const std::span<const std::int32_t> given(columns_.begin() + row_starts_[row],
                                              columns_.begin() + row_starts_[row + 1]);
    const Index place = given.size() == omitted_.size()
                            ? column
                            : std::ranges::lower_bound(given, column) - given.begin();
    if (place == std::ssize(given) || given[place] != column) return omitted_[column];
    const Index k = row_starts_[row] + place;
    return std::string_view(text_).substr(ends_[k], ends_[k + 1] - ends_[k]);
  }
  Index line(Index row) const override { return lines_[row]; }
  Index rows() const { return std::ssize(lines_); }

  void add_column(std::string omitted) { omitted_.push_back(std::move(omitted)); }

  void add_row(ArffLine& words, Index line) {
    const Index n_columns = std::ssize(omitted_);
    if (words.takes('{')) {
      for (Index last = -1; !words.takes('}');) {
        const Index column = parse_index(words.next()).value_or(-1);
        if (column <= last || column >= n_columns)
          fail("a sparse row's indices must rise from 0 to at most {}", n_columns - 1);
        add_cell(last = column, words.next());
      }
    } else {
      for (Index column = 0; column < n_columns; ++column) {
        if (words.at_end())
          fail("the row has {}, for {}", counted(column, "value"), counted(n_columns, "attribute"));
        add_cell(column, words.next());
      }
    }
    // What follows in braces is the row's weight.
    if (words.takes('{')) {
      has_weights = true;
    } else if (!words.at_end()) {
      fail("the row has more values than the {}", counted(n_columns, "attribute"));
    }
    row_starts_.push_back(std::ssize(columns_));
    lines_.push_back(line);
  }

  bool has_weights = false;

 private:
  void add_cell(Index column, const std::string& cell) {
    columns_.push_back(static_cast<std::int32_t>(column));
    ends_.push_back((text_ += cell).size());
  }

  std::vector<std::string> omitted_;
  std::string text_;
  std::vector<std::size_t> ends_{0};
  std::vector<std::int32_t> columns_;
  std::vector<Index> row_starts_{0};
  std::vector<Index> lines_;
};

// A pattern of Java's SimpleDateFormat as Field::date_format. Empty unless it has a whole date
// before any seconds, or any letter that is not known here.
std::string strptime_format(std::string_view pattern) {
  static const std::map<char, const char*> codes{{'y', "%Y"}, {'M', "%m"}, {'d', "%d"}, {'E', "%a"},
                                                 {'H', "%H"}, {'h', "%H"}, {'m', "%M"}};
  std::string format;
  std::set<char> found;
  for (bool is_quoted = false; !pattern.empty();) {
    const char c = pattern[0];
    const std::string_view run = take_while(pattern, [c](char next) { return next == c; });
    if (c == '\'') {
      is_quoted = is_quoted != (run.size() % 2 == 1);
    } else if (is_quoted || !is_ascii_letter(c)) {
      format.append(run.size() * (c == '%' ? 2 : 1), c);
    } else if (codes.contains(c)) {
      format += run == "yy" ? "%y" : run.starts_with("MMM") ? "%b" : codes.at(c);
      found.insert(c);
    } else {
      break;
    }
  }
  return found.contains('y') && found.contains('M') && found.contains('d') ? format : "";
}

void add_attribute(ArffLine& words, Table& table, ArffCells& cells) {
  table.header.push_back(words.next());
  if (std::ssize(table.header) > max_columns + 1)
    fail("there are more than {} columns", max_columns);
  if (words.takes('{')) {
    table.fields.push_back({.type = CellType::category});
    cells.add_column(words.takes('}') ? "" : words.next());
    return;
  }
  const std::string type = folded(words.next());
  const bool is_number = type == "numeric" || type == "real" || type == "integer";
  if (!is_number && type != "string" && type != "date")
    fail("attributes of the type {} cannot be read", shown(type));
  table.fields.push_back({.type = CellType::text});
  if (type == "date" && !words.at_end())
    table.fields.back().date_format = strptime_format(words.next());
  cells.add_column(is_number ? "0" : "");
}

// The first line that is neither blank nor a comment.
bool is_arff(Source& source) {
  const std::string text = source.head_text();
  std::string_view rest = text;
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  while (!rest.empty()) {
    const std::string_view line = trimmed(take_line(rest));
    if (!line.empty() && line[0] != '%') return folded(words(line)[0]) == "@relation";
  }
  return extension_of(source.path()) == ".arff";
}

Table read_arff(Source& source, const ReadRequest& request) {
  std::string text = source.take_text();
  Table table{.dialect = take_dialect(text, request.options)};
  table.dialect.has_separator = false;
  const auto cells = std::make_shared<ArffCells>();
  bool in_data = false;
  Index line = 0;
  const auto read_line = [&](ArffLine words) {
    if (words.at_end()) return;
    if (in_data) return cells->add_row(words, line);
    const std::string keyword = folded(words.next());
    in_data = keyword == "@data";
    if (keyword == "@attribute") return add_attribute(words, table, *cells);
    if (in_data ? table.header.empty() : keyword != "@relation")
      fail("{} stands where @attribute is expected", shown(keyword));
  };
  locating_errors([&](Place& place) { place.line = line; },
                  [&] {
                    for (std::string_view rest = text; !rest.empty();
                         read_line(ArffLine(take_line(rest))))
                      ++line;
                  });
  if (cells->rows() == 0) fail("there are no rows after @data");
  require_memory({.max_memory = request.max_memory}, bytes_of<double>(cells->rows(), table.cols()),
                 "the table", {phrase("save it as LIBSVM text, which stays sparse")});
  if (cells->has_weights) warn(table.summary, {}, phrase("the rows' weights are not used"));
  const std::vector<std::string> names = distinct_names(table.header);
  for (Index j = 0; j < table.cols(); ++j) table.fields[j].name = names[j];
  table.row_shape = {cells->rows()};
  table.text = cells;
  return table;
}

}  // namespace

Format arff_format() {
  return {.description = "an ARFF file",
          .extensions = {".arff"},
          .recognizes = is_arff,
          .read = read_arff,
          .read_labels = [](Source& source) -> LabelFile {
            return read_arff(source, {source.options(), {}});
          }};
}

}  // namespace ulmus
