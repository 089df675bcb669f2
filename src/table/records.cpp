#include "table/records.hpp"

#include <csv.h>

#include <exception>
#include <map>

#include "core/arrays.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "table/cells.hpp"

namespace ulmus {

// Feeds libcsv one line at a time, which gives each record its line number.
class Records::Parser {
 public:
  Parser(Records& records, char separator) : records_(records), blanks_(separator == ' ') {
    csv_init(&csv_, 0);
    csv_set_delim(&csv_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&csv_, std::size_t{1} << 16U);
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&csv_); }

  void feed(std::string_view line) {
    ++line_;
    if (!open_) {
      if (trimmed(line).empty()) return;
      first_line_ = line_;
      bytes_ = 0;
    }
    bytes_ += std::ssize(line) + 1;
    if (bytes_ > max_record_bytes) fail("line {}: the record is longer than 64 MiB", first_line_);
    buffer_.assign(line).push_back('\n');
    if (blanks_) std::ranges::replace(buffer_, '\t', ' ');
    // A lone quote inside a cell is harmless, unless it closes one that has swallowed lines.
    csv_set_opts(&csv_, static_cast<unsigned char>(CSV_EMPTY_IS_NULL | (open_ ? CSV_STRICT : 0)));
    open_ = true;
    const std::size_t used =
        csv_parse(&csv_, buffer_.data(), buffer_.size(), end_cell, end_record, this);
    if (too_wide_) fail("line {}: there are more than {} columns", first_line_, max_columns);
    if (used != buffer_.size()) finish();
  }

  void finish() const {
    if (open_) fail("line {}: a quote opens a cell and is not closed at its end", first_line_);
  }

 private:
  static void end_cell(void* data, std::size_t size, void* parser) {
    Parser& self = *static_cast<Parser*>(parser);
    Records& records = self.records_;
    // Room for a target and for the columns that `label` adds.
    constexpr Index most = max_columns + max_classes + 4;
    self.too_wide_ = std::ssize(records.cell_starts_) - records.starts_.back() > most;
    if (self.too_wide_ || (data == nullptr && self.blanks_)) return;
    records.text_ += trimmed({static_cast<const char*>(data), size});
    records.cell_starts_.push_back(std::ssize(records.text_));
  }

  static void end_record(int /*terminator*/, void* parser) {
    Parser& self = *static_cast<Parser*>(parser);
    Records& records = self.records_;
    self.open_ = false;
    const Index first_cell = records.starts_.back();
    if (records.cell_starts_[first_cell] == records.cell_starts_.back()) {
      records.cell_starts_.resize(first_cell + 1);  // Separators alone are a blank line.
      return;
    }
    records.starts_.push_back(std::ssize(records.cell_starts_) - 1);
    records.lines_.push_back(self.first_line_);
  }

  Records& records_;
  bool blanks_;
  csv_parser csv_{};
  std::string buffer_;
  Index line_ = 0;
  Index first_line_ = 0;
  Index bytes_ = 0;
  bool open_ = false;
  bool too_wide_ = false;
};

Records::Records(std::string_view text, char separator, Index most) {
  if (most < 0) text_.reserve(text.size());
  Parser parser(*this, separator);
  while (!text.empty() && size() != most) parser.feed(take_line(text));
  parser.finish();
}

Index Records::filled_length(Index record) const {
  Index count = length(record);
  while (count > 0 && cell(record, count - 1).empty()) --count;
  return count;
}

std::string_view Records::cell(Index record, Index column) const {
  if (column >= length(record)) return {};
  const Index index = starts_[record] + column;
  return {text_.data() + cell_starts_[index], text_.data() + cell_starts_[index + 1]};
}

Index Records::usual_length() const {
  std::map<Index, Index> counts;
  for (Index record = 0; record < size(); ++record) ++counts[length(record)];
  std::pair<Index, Index> best{0, 0};
  for (const auto& [cells, count] : counts) best = std::max(best, {count, cells});
  return best.second;
}

namespace {

double separator_score(const Records& records) {
  const Index width = records.usual_length();
  if (width < 2) return 0;
  Index even = 0;
  Index numbers = 0;
  for (Index record = 0; record < records.size(); ++record) {
    if (records.length(record) != width) continue;
    ++even;
    for (Index j = 0; j < width; ++j) {
      const std::string_view cell = records.cell(record, j);
      if (cell_number(cell, '.') || cell_number(cell, ',')) ++numbers;
    }
  }
  return ratio(even, records.size()) + ratio(numbers, even * width) / 2;
}

}  // namespace

char likeliest_separator(std::string_view text) {
  char best = ',';
  double best_score = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    try {
      const double score = separator_score(Records(text, separator, 100));
      // Blanks also pad cells and part words, so they must win clearly.
      if (score > best_score + (separator == ' ' && best_score > 0 ? 0.2 : 0)) {
        best = separator;
        best_score = score;
      }
    } catch (const Error&) {
      // The quotes make no sense with this separator. If it is the file's, reading says so.
      if (best_score == 0 && text.find(separator) < text.find('\n') && separator != ' ') {
        best = separator;
        best_score = 1;
      }
    }
  }
  return best;
}

}  // namespace ulmus
