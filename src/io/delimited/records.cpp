#include "io/delimited/records.hpp"

#include <csv.h>

#include <bit>
#include <map>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"

namespace ulmus {

namespace {

// The text that one thread takes at a time. The positions in a long piece fill large pages.
constexpr std::size_t min_piece_bytes = std::size_t{1} << 21U;
constexpr std::size_t max_piece_bytes = std::size_t{1} << 25U;

// Bit k says whether the kth of 64 bytes is `wanted`.
std::uint64_t matches(const char* bytes, char wanted) {
  std::array<std::uint8_t, 64> flags{};
  for (std::size_t k = 0; k < flags.size(); ++k) flags[k] = bytes[k] == wanted ? 1 : 0;
  std::uint64_t bits = 0;
  for (const std::uint64_t eight : std::bit_cast<std::array<std::uint64_t, 8>>(flags)) {
    // The product gathers the low bits of a little-endian word's bytes in its top byte.
    bits = bits >> 8U | (eight * 0x0102040810204080 & 0xFF00000000000000);
  }
  return bits;
}

}  // namespace

// Takes one line at a time, which gives each record its line number. libcsv gets those with quotes.
class Records::Parser {
 public:
  Parser(Records& records, Delimiters delimiters, Index lines_before)
      : records_(records),
        separator_(delimiters.separator),
        quote_(delimiters.quote),
        line_(lines_before) {
    csv_init(&csv_, 0);
    csv_set_delim(&csv_, static_cast<unsigned char>(separator_));
    csv_set_quote(&csv_, static_cast<unsigned char>(quote_));
    csv_set_blk_size(&csv_, std::size_t{1} << 16U);
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&csv_); }

  // Takes the first line off `text`.
  void feed(std::string_view& text) {
    const std::string_view line = take_line(text);
    ++line_;
    if (!open_) {
      if (trimmed(line).empty() && (separator_ != '\t' || line.find('\t') == line.npos)) return;
      begin_record();
    }
    bytes_ += std::ssize(line) + 1;
    if (bytes_ > max_record_bytes)
      fail_at({.line = first_line_}, "the record is longer than 64 MiB");
    if (!open_ && separator_ != ' ' && line.find(quote_) == std::string_view::npos) {
      cut_plain(line);
    } else {
      parse_quoted(line, {line.end(), text.begin()});
    }
    if (too_wide_) fail_at({.line = first_line_}, "there are more than {} columns", max_columns);
  }

  void feed(std::span<const std::string> cells) {
    ++line_;
    if (std::ranges::all_of(cells, &std::string_view::empty, trimmed)) return;
    begin_record();
    for (const std::string& cell : cells) add_cell(cell);
    end_record(0, this);
  }

  bool is_open() const { return open_; }
  Index line() const { return line_; }

  void finish() const {
    if (!open_) return;
    fail_at({.line = first_line_}, phrase("a quote opens a cell and is not closed at its end"),
            {phrase("close it"),
             phrase("if quotes are part of the text, use {}", option("quote", "none"))});
  }

 private:
  // Room for a target and for the columns that `label` adds.
  static constexpr Index max_cells = max_columns + max_classes + 4;

  Block& block() { return records_.blocks_.back(); }
  Index n_cells() { return std::ssize(block().starts) - 1 - first_cell_; }

  void begin_record() {
    // Blocks stay small enough for 32-bit positions.
    if (records_.blocks_.empty() ||
        block().unquoted.size() + block().starts.size() > max_piece_bytes) {
      records_.blocks_.emplace_back();
    }
    first_cell_ = static_cast<std::uint32_t>(block().starts.size());
    block().starts.push_back(static_cast<std::uint32_t>(block().unquoted.size()));
    plain_line_ = nullptr;
    first_line_ = line_;
    bytes_ = 0;
  }

  void cut_plain(std::string_view line) {
    std::vector<std::uint32_t>& starts = block().starts;
    plain_line_ = line.data();
    starts.back() = 0;
    std::uint32_t first = 0;
    for (; first + 64 <= line.size(); first += 64) {
      for (auto bits = matches(&line[first], separator_); bits != 0; bits &= bits - 1) {
        starts.push_back(first + std::countr_zero(bits) + 1);
      }
    }
    // Each byte of the rest writes its position, and only a separator's is kept: no branch to miss.
    std::array<std::uint32_t, 64> positions{};
    std::uint32_t* end = positions.data();
    for (const char separator = separator_; const char byte : line.substr(first)) {
      *end = ++first;
      end += byte == separator ? 1 : 0;
    }
    *end++ = ++first;
    starts.insert(starts.end(), positions.data(), end);
    too_wide_ = n_cells() > max_cells;
    end_record(0, this);
  }

  void parse_quoted(std::string_view line, std::string_view line_end) {
    buffer_.assign(line).append(line_end.empty() ? "\n" : line_end);
    if (separator_ == ' ') std::ranges::replace(buffer_, '\t', ' ');
    // A lone quote inside a cell is harmless, unless it closes one that has swallowed lines.
    csv_set_opts(&csv_, static_cast<unsigned char>(CSV_EMPTY_IS_NULL | (open_ ? CSV_STRICT : 0)));
    open_ = true;
    const std::size_t used =
        csv_parse(&csv_, buffer_.data(), buffer_.size(), end_cell, end_record, this);
    if (used != buffer_.size()) finish();
  }

  static void end_cell(void* data, std::size_t size, void* parser) {
    Parser& self = *static_cast<Parser*>(parser);
    self.too_wide_ = self.n_cells() >= max_cells;
    if (self.too_wide_ || (data == nullptr && self.separator_ == ' ')) return;
    self.add_cell({static_cast<const char*>(data), size});
  }

  void add_cell(std::string_view cell) {
    auto& [text, starts] = block();
    text.append(cell).push_back(' ');
    starts.push_back(static_cast<std::uint32_t>(text.size()));
  }

  static void end_record(int /*terminator*/, void* parser) {
    Parser& self = *static_cast<Parser*>(parser);
    Records& records = self.records_;
    self.open_ = false;
    records.records_.push_back({self.plain_line_, self.first_line_,
                                static_cast<std::int32_t>(records.blocks_.size() - 1),
                                self.first_cell_, static_cast<std::int32_t>(self.n_cells())});
    records.records_.back().is_empty = records.filled_length(records.size() - 1) == 0;
  }

  Records& records_;
  char separator_;
  char quote_;
  csv_parser csv_{};
  std::string buffer_;
  const char* plain_line_ = nullptr;
  Index line_;
  Index first_line_ = 0;
  std::uint32_t first_cell_ = 0;
  Index bytes_ = 0;
  bool open_ = false;
  bool too_wide_ = false;
};

Records::Records(std::string_view text, Delimiters delimiters, Extent extent) {
  if (extent.continues) {
    // A last carriage return may be half of a line's end.
    const std::size_t last_end =
        text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0)).find_last_of("\r\n");
    if (last_end != std::string_view::npos) text = text.substr(0, last_end + 1);
  }
  const bool is_long = extent.max_records < 0 && text.size() > min_piece_bytes;
  if (!is_long || !read_in_pieces(text, delimiters, extent)) {
    read_in_order(text, delimiters, extent);
  }
  // Empty records are rows only if a filled one follows, which may be in the text to come.
  Index n_kept = size();
  while (n_kept > 0 && is_empty(n_kept - 1)) --n_kept;
  if (extent.continues && n_kept < size()) {
    lines_read_ = line(n_kept) - 1;
    std::string_view rest = text;
    for (Index k = extent.lines_before; k < lines_read_; ++k) take_line(rest);
    bytes_read_ = std::ssize(text) - std::ssize(rest);
  }
  records_.resize(n_kept);
}

Records::Records(const CellRows& rows) {
  Parser parser(*this, {}, 0);
  for (const std::vector<std::string>& cells : rows) parser.feed(cells);
}

void Records::drop_empty(const std::function<bool(Index)>& is_blank_line) {
  Index n_kept = 0;
  for (Index record = 0; record < size(); ++record) {
    if (!is_blank_line(record) || !is_empty(record)) records_[n_kept++] = records_[record];
  }
  records_.resize(n_kept);
}

void Records::read_in_order(std::string_view text, Delimiters delimiters, Extent extent) {
  Parser parser(*this, delimiters, extent.lines_before);
  lines_read_ = extent.lines_before;
  for (std::string_view rest = text; !rest.empty() && size() != extent.max_records;) {
    parser.feed(rest);
    if (extent.max_records >= 0 && size() > 0 && is_empty(size() - 1)) records_.pop_back();
    if (parser.is_open()) continue;
    bytes_read_ = std::ssize(text) - std::ssize(rest);
    lines_read_ = parser.line();
  }
  if (!extent.continues) parser.finish();
}

// Reads runs of lines side by side. That is right if none ends within quotes; if one does, or has
// any other fault, it returns false and has changed nothing.
bool Records::read_in_pieces(std::string_view text, Delimiters delimiters, Extent extent) {
  const std::size_t piece_bytes =
      std::clamp(text.size() / 8 / thread_count(), min_piece_bytes, max_piece_bytes);
  std::vector<std::string_view> texts;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(texts.back().size())) {
    texts.push_back(rest.substr(0, std::min(rest.find('\n', piece_bytes), rest.size()) + 1));
  }
  std::vector<Records> pieces(texts.size());
  try {
    parallel_each(std::ssize(texts), 1, [&](Index k) {
      std::vector<std::uint32_t>& starts = pieces[k].blocks_.emplace_back().starts;
      starts.reserve(texts[k].size() / 4);
      prefer_large_pages(starts.data(), starts.capacity() * sizeof(std::uint32_t));
      pieces[k].read_in_order(texts[k], delimiters, {});
    });
  } catch (const Error&) {
    return false;
  }
  bytes_read_ = std::ssize(text);
  lines_read_ = extent.lines_before;
  Index n_records = 0;
  for (const Records& piece : pieces) n_records += piece.size();
  records_.reserve(n_records);
  for (Records& piece : pieces) {
    for (Record record : piece.records_) {
      record.line += lines_read_;
      record.block += static_cast<std::int32_t>(blocks_.size());
      records_.push_back(record);
    }
    std::ranges::move(piece.blocks_, std::back_inserter(blocks_));
    lines_read_ += piece.lines_read_;
  }
  return true;
}

Index Records::filled_length(Index record) const {
  Index count = length(record);
  while (count > 0 && cell(record, count - 1).empty()) --count;
  return count;
}

Index Records::usual_length() const {
  std::map<Index, Index> counts;
  for (Index record = 0; record < size(); ++record)
    counts[length(record)] += is_empty(record) ? 0 : 1;
  std::pair<Index, Index> best{0, 0};
  for (const auto& [cells, count] : counts) best = std::max(best, {count, cells});
  return best.second;
}

namespace {

// Whether a cell ends in the first number of a vector such as [0.1, 0.2], which was cut apart.
bool cuts_vector(const Records& records, Index record) {
  for (Index j = 0; j < records.length(record); ++j) {
    const std::string_view cell = records.cell(record, j);
    const std::size_t start = cell.rfind('[');
    if (start != std::string_view::npos && cell_number(cell.substr(start + 1), '.')) return true;
  }
  return false;
}

double separator_score(const Records& records, char separator) {
  const Index width = records.usual_length();
  if (width < 2) return 0;
  Index even = 0;
  Index numbers = 0;
  for (Index record = 0; record < records.size(); ++record) {
    if (records.length(record) != width || cuts_vector(records, record)) continue;
    ++even;
    for (Index j = 0; j < width; ++j) {
      const std::string_view cell = records.cell(record, j);
      if (cell_number(cell, '.') || cell_number(cell, ',')) ++numbers;
    }
  }
  // Lines of words that differ in length are sentences.
  if (separator == ' ' && 4 * numbers < even * width && 4 * even < 3 * records.size()) return 0;
  return ratio(even, records.size()) + ratio(numbers, even * width) / 2;
}

}  // namespace

char likeliest_separator(std::string_view text, char quote) {
  char best = ',';
  double best_score = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    try {
      const double score =
          separator_score(Records(text, {separator, quote}, {.max_records = 100}), separator);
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
