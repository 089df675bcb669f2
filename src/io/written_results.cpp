#include "io/written_results.hpp"

#include <zlib.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>
#include <unordered_map>

#include "core/arrays.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/output_columns.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

// As python/ulmus/_encoders/cache.py finds it. Empty if there is none.
fs::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("ULMUS_CACHE", ""), std::pair("XDG_CACHE_HOME", "ulmus"),
        std::pair("HOME", ".cache/ulmus")}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return fs::path(folder) / below;
  }
  return {};
}

std::uint32_t checksum_of(const fs::path& path) {
  InputFile file(path);
  uLong checksum = 0;
  for (bool more = true; more;) {
    std::string bytes;
    more = file.read(Source::head_size, bytes);
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  }
  return static_cast<std::uint32_t>(checksum);
}

// A record is the file's checksum, and then its rows' marks.
std::vector<std::uint32_t> read_record(const fs::path& record) {
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(record, missing);
  std::vector<std::uint32_t> words(missing ? 0 : size / sizeof(std::uint32_t));
  std::ifstream(record, std::ios::binary)
      .read(reinterpret_cast<char*>(words.data()), std::ssize(std::as_bytes(std::span(words))));
  return words;
}

// How often each mark occurs.
using Marks = std::unordered_map<std::uint32_t, Index>;

Marks marks_in(const fs::path& record) {
  Marks marks;
  for (const std::uint32_t word : read_record(record)) ++marks[word];
  return marks;
}

// The record itself, and then the newest others: a file may be a copy, or have been renamed.
std::vector<fs::path> likely_records(const fs::path& record) {
  constexpr std::size_t max_records = 30;
  std::error_code missing;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> by_age;
  for (const auto& entry : fs::directory_iterator(record.parent_path(), missing))
    by_age.emplace(entry.last_write_time(missing), entry.path());
  std::vector<fs::path> records{record};
  for (auto entry = by_age.begin(); entry != by_age.end() && records.size() < max_records; ++entry)
    records.push_back(entry->second);
  return records;
}

// Hashes only what lasts of a cell when a spreadsheet saves the file again.
class CellHash {
 public:
  CellHash(bool are_classes, char decimal) : are_classes_(are_classes), decimal_(decimal) {}

  static std::uint64_t of_value(double value) { return stable_hash(fmt::format("{:.5g}", value)); }

  std::uint64_t operator()(std::string_view cell) {
    if (const auto value = are_classes_ ? std::nullopt : cell_number(cell, decimal_))
      return of_value(*value);
    const auto [entry, is_new] = of_classes_.try_emplace(std::string(cell));
    if (!is_new) return entry->second;
    const std::optional<double> number =
        parse_double(cell) ? parse_double(cell) : cell_number(cell, decimal_);
    return entry->second = stable_hash(number ? number_text(*number) : spelling_key(cell));
  }

 private:
  bool are_classes_;
  char decimal_;
  std::unordered_map<std::string, std::uint64_t> of_classes_;
};

std::uint32_t mark_of(std::uint64_t first, std::uint64_t second) {
  return static_cast<std::uint32_t>(mix_bits(mix_bits(first) + second));
}

std::uint32_t row_mark(std::uint64_t prediction, double confidence) {
  return mark_of(prediction,
                 confidence >= 0 && confidence <= 1 ? std::llround(1e6 * confidence) : 0);
}

std::uint32_t column_mark(std::string_view name, bool is_target) {
  return mark_of(stable_hash(name), is_target ? 1 : 0);
}

std::uint64_t prediction_hash(const Results& results, Index row, CellHash& hash) {
  const std::span<const double> result = results.values.row(row);
  return results.classes.empty() ? CellHash::of_value(result[0]) : hash(results.text(result));
}

// The results in a table that has been read again.
class EarlierResults {
 public:
  explicit EarlierResults(const Table& table)
      : table_(table),
        predicted_(field_named("ulmus_predicted")),
        confidence_(field_named("ulmus_confidence")),
        hash_(confidence_ < table.cols(), table.dialect.decimal) {}

  bool has(Index row) const {
    return predicted_ < table_.cols() && !table_.text->cell(row, predicted_).empty();
  }
  std::uint64_t hash(Index row, Index column) { return hash_(table_.text->cell(row, column)); }
  std::uint64_t prediction(Index row) { return hash(row, predicted_); }
  std::uint32_t mark(Index row) { return row_mark(prediction(row), confidence(row)); }

  // Another fit gives nearly every row another confidence, but for the 1 of a given label.
  bool are_mostly(const Marks& marks) {
    Index balance = 0;
    for (Index row = 0; row < table_.rows(); ++row) {
      if (has(row)) balance += !marks.contains(mark(row)) ? -1 : confidence(row) < 1 ? 1 : 0;
    }
    return predicted_ < table_.cols() && balance >= 0;
  }

  // Those whose mark is more frequent than it was written. Many rows have a confidence of 1.
  std::vector<Index> changed_rows(const Marks& written) {
    std::vector<Index> rows = indices_where(table_.rows(), [this](Index row) { return has(row); });
    Marks counts;
    for (const Index row : rows) ++counts[mark(row)];
    std::erase_if(rows, [&](Index row) {
      const auto found = written.find(mark(row));
      return found != written.end() && counts[found->first] <= found->second;
    });
    return rows;
  }

  // A regression has none.
  double confidence(Index row) const {
    return confidence_ < table_.cols()
               ? feature_value(table_.text->cell(row, confidence_), table_.dialect.decimal)
               : 0;
  }

 private:
  Index field_named(const char* name) const {
    return std::ranges::find(table_.fields, name, &Field::name) - table_.fields.begin();
  }

  const Table& table_;
  Index predicted_;
  Index confidence_;
  CellHash hash_;
};

}  // namespace

WrittenResults::WrittenResults(fs::path path) : path_(std::move(path)) {
  if (const fs::path folder = cache_folder(); !folder.empty() && !is_stream(path_))
    record_ = folder / "written" / fmt::format("{:016x}", stable_hash(link_target(path_).native()));
}

std::optional<bool> WrittenResults::has_changed() const {
  const std::vector<std::uint32_t> record = read_record(record_);
  return record.empty() ? std::nullopt : std::optional(record[0] != checksum_of(path_));
}

std::string WrittenResults::typed_cells(const Table& table) const {
  const Marks marks = marks_in(record_);
  EarlierResults earlier(table);
  if (!earlier.are_mostly(marks)) return {};
  std::vector<Index> changed = earlier.changed_rows(marks);
  if (!changed.empty()) return "predictions that may have been typed, in " + shown_rows(changed);
  // A workbook may have gained comments, colours and worksheets, which a table does not show.
  if (extension_of(path_).starts_with(".xls")) return "whatever was changed since Ulmus wrote it";
  for (Index j = 0; j < table.cols(); ++j) {
    const std::string& name = table.fields[j].name;
    const bool is_target = marks.contains(column_mark(name, true));
    if (is_result_column(name) || (!is_target && marks.contains(column_mark(name, false))))
      continue;
    changed = indices_where(table.rows(), [&](Index row) {
      return !table.text->cell(row, j).empty() &&
             !(earlier.has(row) &&
               marks.contains(mark_of(earlier.mark(row), earlier.hash(row, j))));
    });
    if (!changed.empty())
      return fmt::format("new cells under {} in {}", shown(name), shown_rows(changed));
  }
  return {};
}

void WrittenResults::refuse_to_erase_corrections(const Table& table, const Results& results) {
  if (std::ranges::count(table.fields, "ulmus_predicted", &Field::name) == 0) return;
  EarlierResults earlier(table);
  if (!earlier_marks_) {
    for (const fs::path& record : likely_records(record_)) {
      if (earlier.are_mostly(earlier_marks_.emplace(marks_in(record)))) break;
    }
  }
  CellHash hash(true, '.');
  std::vector<Index> typed = earlier.changed_rows(earlier_marks_.value_or(Marks()));
  // A prediction is not lost if it is the row's label, or is predicted again.
  std::erase_if(typed, [&](Index row) {
    const std::uint64_t prediction = earlier.prediction(row);
    return (table.target_column && prediction == earlier.hash(row, *table.target_column)) ||
           (!is_blank(results, row) && prediction == prediction_hash(results, row, hash));
  });
  if (typed.empty()) return;
  for (Index& row : typed) row += table.first_row;
  fail_at({.column_name = "ulmus_predicted"},
          phrase("the cells of {} may have been typed, and would be lost", shown_rows(typed)),
          {phrase("name another output"),
           phrase("copy any that you typed to the column of labels, and delete this column")});
}

void WrittenResults::add(const Table& table, const Results& results,
                         std::span<const OutputColumn> more) {
  if (record_.empty()) return;
  const bool has_labels = table.target_column && table.origin != Origin::array;
  if (marks_.empty()) {
    marks_.push_back(column_mark("ulmus_row", false));
    for (const OutputColumn& column : more) marks_.push_back(column_mark(column.name, false));
    for (const Index j : kept_fields(table, more))
      marks_.push_back(column_mark(input_name(table, j), j == table.target_column));
  }
  CellHash hash(!results.classes.empty(), table.dialect.decimal);
  for (Index row = 0; row < results.values.rows(); ++row) {
    if (is_blank(results, row)) continue;
    const double confidence =
        results.classes.empty() ? 0 : results.confidence(results.values.row(row));
    marks_.push_back(row_mark(prediction_hash(results, row, hash), confidence));
    const std::string_view label = has_labels ? table.text->cell(row, *table.target_column) : "";
    if (!label.empty()) marks_.push_back(mark_of(marks_.back(), hash(label)));
  }
}

void WrittenResults::save() const {
  if (record_.empty()) return;
  std::error_code no_cache;
  if (fs::create_directories(record_.parent_path(), no_cache))
    fs::permissions(record_.parent_path(), fs::perms::owner_all, no_cache);
  const std::uint32_t checksum = checksum_of(path_);
  std::ofstream record(record_, std::ios::binary);
  for (const auto bytes : {std::as_bytes(std::span<const std::uint32_t>(&checksum, 1)),
                           std::as_bytes(std::span(marks_))})
    record.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

}  // namespace ulmus
