#include "io/written_results.hpp"

#include <zlib.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>
#include <unordered_map>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/output_columns.hpp"
#include "io/registry.hpp"
#include "io/short_decimal.hpp"
#include "system/process.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

// As python/ulmus/_encoders/cache.py finds it. Empty if there is none.
fs::path cache_folder() {
  for (const auto& [folder, below] : {std::pair(os::path_in_environment("ULMUS_CACHE"), ""),
                                      std::pair(os::path_in_environment("XDG_CACHE_HOME"), "ulmus"),
                                      std::pair(os::home_folder(), ".cache/ulmus")}) {
    if (!folder.empty()) return folder / below;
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

// A record is its rows' marks, and then the file's checksum. This gives at most its last `count`
// words.
std::vector<std::uint32_t> read_record(const fs::path& record, std::uintmax_t count = UINTMAX_MAX) {
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(record, missing);
  std::vector<std::uint32_t> words(missing ? 0 : std::min(size / sizeof(std::uint32_t), count));
  const auto n_bytes = std::ssize(std::as_bytes(std::span(words)));
  std::ifstream(record, std::ios::binary)
      .seekg(-n_bytes, std::ios::end)
      .read(reinterpret_cast<char*>(words.data()), n_bytes);
  return words;
}

Marks marks_in(const fs::path& record) { return Marks(read_record(record)); }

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

// A watched column is part of its rows' sums. The target and any new column have no mark, and are
// checked cell by cell.
enum class ColumnRole { unwatched, watched };

std::uint32_t column_mark(std::string_view name, ColumnRole role) {
  return mark_of(stable_hash(name), static_cast<std::uint64_t>(role));
}

// A row's terms are added up, so that columns may be moved. A program that saves the file again may
// spell 5.0 as 5 and a gap in its own way, but any other change may be a correction.
std::uint64_t cell_term(std::uint64_t name_hash, std::string_view cell, char decimal) {
  if (is_missing(cell)) return 0;
  const std::size_t last_mark = cell.find_last_not_of("0123456789");
  if (last_mark != std::string_view::npos && cell[last_mark] == decimal)
    cell = cell.substr(0, cell.find_last_not_of('0') + 1);
  if (cell.ends_with(decimal) && cell.size() > 1 && is_digit(cell[cell.size() - 2]))
    cell.remove_suffix(1);
  return mix_bits(name_hash + stable_hash(cell));
}

// For each row, the sum of these fields' terms. Its `labels` add only their count, so that one
// which was cleared shows.
std::vector<std::uint64_t> row_sums(const Table& table, const std::vector<Index>& fields,
                                    const std::vector<Index>& labels) {
  const std::vector<std::uint64_t> names =
      transformed(take(input_names(table), fields), stable_hash);
  std::vector<std::uint64_t> sums(table.rows() + table.n_total_rows);
  parallel_rows(std::ssize(sums), 8 * std::ssize(fields), [&](Index row) {
    for (std::size_t k = 0; k < fields.size(); ++k)
      sums[row] += cell_term(names[k], table.text->cell(row, fields[k]), table.dialect.decimal);
    for (const Index j : labels) sums[row] += is_missing(table.text->cell(row, j)) ? 0 : 1;
  });
  return sums;
}

// The same for the texts that Ulmus writes beside the results.
void add_terms(std::span<const OutputColumn> more, const Results& results, char decimal,
               std::vector<std::uint64_t>& sums) {
  for (const OutputColumn& column : more) {
    const std::uint64_t name = stable_hash(column.name);
    for (Index row = 0; row < std::ssize(column.texts); ++row) {
      if (!is_blank(results, row)) sums[row] += cell_term(name, column.texts[row], decimal);
    }
  }
}

// Those of the `rows` whose mark is more frequent than it was written, as many may share one.
template <class MarkOf>
std::vector<Index> unwritten_rows(std::vector<Index> rows, const Marks& written, MarkOf mark) {
  std::unordered_map<std::uint32_t, Index> counts;
  for (const Index row : rows) ++counts[mark(row)];
  std::erase_if(rows, [&](Index row) { return counts[mark(row)] <= written.count(mark(row)); });
  return rows;
}

std::uint64_t prediction_hash(const Results& results, Index row, CellHash& hash) {
  const std::span<const double> result = results.values.row(row);
  return results.classes.empty() ? CellHash::of_value(result[0]) : hash(results.text(result));
}

// The results in a table that has been read again.
class EarlierResults {
 public:
  // `name` is that of the predictions, or of the clusters.
  EarlierResults(const Table& table, const std::string& name)
      : table_(table),
        predicted_(table.field_named(name).value_or(table.cols())),
        confidence_(is_cluster_column(name)
                        ? table.cols()
                        : table.field_named("ulmus_confidence").value_or(table.cols())),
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

  // Those whose prediction or confidence Ulmus did not write.
  std::vector<Index> changed_rows(const Marks& written) {
    return unwritten_rows(indices_where(table_.rows(), [this](Index row) { return has(row); }),
                          written, [this](Index row) { return mark(row); });
  }

  // A regression has none, nor have clusters.
  double confidence(Index row) const {
    return confidence_ < table_.cols()
               ? feature_value(table_.text->cell(row, confidence_), table_.dialect.decimal)
               : 0;
  }

 private:
  const Table& table_;
  Index predicted_;
  Index confidence_;
  CellHash hash_;
};

}  // namespace

WrittenResults::WrittenResults(fs::path path) : path_(std::move(path)) {
  if (const fs::path folder = cache_folder(); !folder.empty() && !is_stream(path_))
    record_ = folder / "written" / fmt::format("{:016x}", stable_hash(link_target(path_).string()));
}

std::optional<bool> WrittenResults::has_changed() const {
  const std::vector<std::uint32_t> record = read_record(record_, 1);
  return record.empty() ? std::nullopt : std::optional(record[0] != checksum_of(path_));
}

std::string WrittenResults::typed_cells(const Table& table) const {
  const Marks marks = marks_in(record_);
  // The last run's columns follow any that it kept.
  const std::string newest =
      table.field_named("ulmus_cluster") > table.field_named("ulmus_predicted") ? "ulmus_cluster"
                                                                                : "ulmus_predicted";
  EarlierResults earlier(table, newest);
  if (!earlier.are_mostly(marks)) return {};
  std::vector<Index> changed = earlier.changed_rows(marks);
  if (!changed.empty()) return "predictions that may have been typed, in " + shown_rows(changed);
  // Other formats hold more than a table shows, such as comments, colours, types and nested values.
  if (is_hosted(path_)) return "whatever was changed since Ulmus wrote it";
  std::vector<Index> watched;
  std::vector<Index> labels;
  for (Index j = 0; j < table.cols(); ++j) {
    const std::string& name = table.fields[j].name;
    const auto has_role = [&](ColumnRole role) { return marks.contains(column_mark(name, role)); };
    if (has_role(ColumnRole::watched)) watched.push_back(j);
    if (name == newest || is_result_column(name) || has_role(ColumnRole::watched) ||
        has_role(ColumnRole::unwatched))
      continue;
    labels.push_back(j);
    changed = indices_where(table.rows(), [&](Index row) {
      return !table.text->cell(row, j).empty() &&
             !(earlier.has(row) &&
               marks.contains(mark_of(earlier.mark(row), earlier.hash(row, j))));
    });
    if (!changed.empty())
      return fmt::format("new cells under {} in {}", shown(name), shown_rows(changed));
  }
  const std::vector<std::uint64_t> sums = row_sums(table, watched, labels);
  changed = unwritten_rows(all_indices(table.rows()), marks, [&](Index row) {
    return mark_of(earlier.has(row) ? earlier.mark(row) : 0, sums[row]);
  });
  return changed.empty() ? "" : "cells that may have been corrected, in " + shown_rows(changed);
}

void WrittenResults::refuse_to_erase_corrections(const Table& table, const Results& results) {
  const std::string name = result_names(results)[0];
  if (!table.field_named(name)) return;
  EarlierResults earlier(table, name);
  if (!earlier_marks_) {
    earlier_marks_.emplace();
    for (const fs::path& record : likely_records(record_)) {
      if (earlier.are_mostly(earlier_marks_.emplace(marks_in(record)))) break;
    }
  }
  CellHash hash(true, '.');
  std::vector<Index> typed = earlier.changed_rows(*earlier_marks_);
  // A prediction is not lost if it is the row's label, or is predicted again.
  std::erase_if(typed, [&](Index row) {
    const std::uint64_t prediction = earlier.prediction(row);
    return (table.target_column && prediction == earlier.hash(row, *table.target_column)) ||
           (!is_blank(results, row) && prediction == prediction_hash(results, row, hash));
  });
  if (typed.empty()) return;
  for (Index& row : typed) row += table.first_row;
  fail_at({.column_name = name},
          phrase("the cells of {} may have been typed, and would be lost", shown_rows(typed)),
          {phrase("name another output"),
           phrase("copy any that you typed to the column of labels, and delete this column")});
}

void WrittenResults::add(const Table& table, const Results& results,
                         std::span<const OutputColumn> more) {
  if (!marks_.empty()) write_marks();
  if (record_.empty()) return;
  const bool has_labels = table.target_column && table.origin != Origin::array;
  std::vector<Index> watched = kept_fields(table, results, more);
  std::erase(watched, table.target_column);
  if (table.first_row == 0) add_columns(table, watched, more);
  CellHash hash(!results.classes.empty(), table.dialect.decimal);
  std::vector<std::uint32_t> of_results(table.rows() + table.n_total_rows);
  for (Index row = 0; row < results.values.rows(); ++row) {
    if (is_blank(results, row)) continue;
    const double confidence = results.classes.empty() || results.are_clusters
                                  ? 0
                                  : results.confidence(results.values.row(row));
    of_results[row] = row_mark(prediction_hash(results, row, hash), confidence);
    marks_.push_back(of_results[row]);
    const std::string_view label = has_labels ? table.text->cell(row, *table.target_column) : "";
    if (!label.empty()) marks_.push_back(mark_of(of_results[row], hash(label)));
  }
  if (is_hosted(path_)) return;
  std::vector<std::uint64_t> sums = row_sums(
      table, watched, has_labels ? std::vector{*table.target_column} : std::vector<Index>());
  add_terms(more, results, table.dialect.decimal, sums);
  for (std::size_t row = 0; row < sums.size(); ++row)
    marks_.push_back(mark_of(of_results[row], sums[row]));
}

void WrittenResults::add_columns(const Table& table, const std::vector<Index>& watched,
                                 std::span<const OutputColumn> more) {
  const std::vector<std::string> names = input_names(table);
  for (const Index j : watched) marks_.push_back(column_mark(names[j], ColumnRole::watched));
  // A spreadsheet rounds the long numbers that Ulmus adds, and nobody corrects those.
  for (const OutputColumn& column : more) {
    marks_.push_back(column_mark(
        column.name, column.texts.empty() ? ColumnRole::unwatched : ColumnRole::watched));
  }
  if (table.origin == Origin::array)
    marks_.push_back(column_mark("ulmus_row", ColumnRole::unwatched));
}

// Results do not depend on their record, so one that cannot be written is given up.
void WrittenResults::write_marks(bool are_last) {
  try {
    std::error_code no_cache;
    if (fs::create_directories(record_.parent_path(), no_cache))
      fs::permissions(record_.parent_path(), fs::perms::owner_all, no_cache);
    if (!file_) file_.emplace(record_, Readers::owner);
    file_->write({reinterpret_cast<const char*>(marks_.data()), std::span(marks_).size_bytes()});
    if (are_last) file_->commit();
  } catch (const Error&) {
    record_.clear();
  }
  marks_.clear();
}

void WrittenResults::save() {
  if (record_.empty()) return;
  marks_.push_back(checksum_of(path_));
  write_marks(true);
}

}  // namespace ulmus
