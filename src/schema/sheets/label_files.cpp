#include "schema/sheets/label_files.hpp"

#include <fmt/ranges.h>

#include <set>
#include <string>
#include <vector>

#include "core/arrays.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "core/provenance.hpp"
#include "core/text.hpp"
#include "io/array.hpp"
#include "io/registry.hpp"
#include "schema/labels/tags.hpp"
#include "schema/sheets/agreement.hpp"
#include "schema/sheets/annotators.hpp"
#include "schema/sheets/respelling.hpp"
#include "schema/sheets/reworded_headers.hpp"
#include "schema/sheets/sheet_paths.hpp"
#include "schema/sheets/sheets.hpp"
#include "schema/sheets/voting.hpp"

namespace ulmus {
namespace {

// A line more than there are rows may be a header, and blank lines may follow the last.
TargetCells line_targets(LabelList list, const ReadRequest& request, Index n_rows,
                         Summary& summary) {
  std::vector<std::string>& lines = list.cells;
  const bool has_header = std::ssize(lines) > n_rows && !lines[0].empty() &&
                          (!lines[n_rows].empty() ||
                           (!parse_double(lines[0]) && std::ranges::count(lines, lines[0]) == 1));
  std::string name;
  if (has_header) {
    if (!parse_double(lines[0])) name = lines[0];
    // pandas calls a nameless column 0. Any other number is one label too many.
    if (!name.empty() || lines[0] == "0") {
      lines.erase(lines.begin());
      list.lines.erase(list.lines.begin());
    }
  }
  while (std::ssize(lines) > n_rows && lines.back().empty()) lines.pop_back();
  require_label_count(std::ssize(lines), n_rows);
  TargetCells target = list_targets(list, request);
  warn_of_doubts(target, request.options, summary);
  target.name = name;
  return target;
}

// One option names the encoding of both files, so changing it for this one would garble the data.
LabelFile read_beside_data(const std::string& source, const ReadOptions& options) {
  try {
    return read_label_file(source, options);
  } catch (const Error& error) {
    const auto is_encoding = [](const auto& part) {
      const auto* mention = std::get_if<OptionMention>(&part);
      return mention != nullptr && mention->name == "encoding";
    };
    Message message = error.message();
    if (message.advice.empty() || std::ranges::none_of(message.advice[0], is_encoding)) throw;
    message.advice = {
        phrase("save it as {}", printable(options.encoding)),
        phrase("if the data has the same encoding, name that with {}", option("encoding"))};
    fail(std::move(message));
  }
}

// Tags may be in any order and form. Codes such as 2.1 and 2.10 differ, unless zeros `may_pad`.
bool spell_one_label(const std::string& a, const std::string& b, bool may_pad = false) {
  const auto keys_of = [may_pad](const std::string& cell) {
    std::set<std::string> keys;
    for (const std::string& key : answer_keys(cell, Task::multilabel))
      keys.insert(may_pad ? label_key(key) : key);
    return keys;
  };
  return a == b || keys_of(a) == keys_of(b);
}

// A review shows the class, which lacks any zeros that pad the data's cell.
bool was_reviewed(const std::string& label, const std::string& reviewed) {
  return !label.empty() && !reviewed.empty() && spell_one_label(label, reviewed, true);
}

// A row that neither labels has ruled out the classes of both.
void add_ruled_out(const TargetCells& upper, TargetCells& lower) {
  for (std::size_t row = 0; row < upper.provenance.size(); ++row) {
    if (!lower.cells[row].empty() || upper.provenance[row].ruled_out.empty()) continue;
    Provenance joined = upper.provenance[row];
    add_readings(lower.provenance[row], joined);
    lower.provenance[row] = std::move(joined);
  }
}

// What a label file is laid over.
enum class Beneath { files, data };

// The rows that a review left untouched, and that now have another label or none. Where the earlier
// files have none, the data may, so `lower` keeps what was reviewed until it is laid over that.
std::vector<Index> outdated_rows(const TargetCells& upper, TargetCells& lower, Beneath beneath,
                                 bool has_labels) {
  std::vector<Index> rows;
  for (Index row = 0; row < std::ssize(upper.reviewed); ++row) {
    const std::string& reviewed = upper.reviewed[row];
    const bool is_untouched = has_labels && upper.cells[row] == reviewed;
    if (reviewed.empty() || !(is_untouched || upper.cells[row].empty())) continue;
    if (lower.cells[row].empty() && beneath == Beneath::files) {
      lower.reviewed[row] = reviewed;
    } else if (!was_reviewed(lower.cells[row], reviewed)) {
      rows.push_back(row);
    }
  }
  return rows;
}

// A label that is corrected keeps the way in which it was first asked for. An untouched row of a
// review is no answer, unless there are no other labels.
void overlay(const TargetCells& upper, TargetCells& lower, Beneath beneath, Summary& summary) {
  const std::string_view whose = beneath == Beneath::data ? "the data" : "the earlier files";
  const Index n_rows = std::ssize(upper.cells);
  const bool has_labels = !std::ranges::all_of(lower.cells, &std::string::empty);
  join_units(upper, lower);
  lower.positions = upper.positions;
  lower.cells.resize(n_rows);
  if (!upper.provenance.empty()) lower.provenance.resize(n_rows);
  if (!upper.reviewed.empty()) lower.reviewed.resize(n_rows);
  const std::vector<Index> outdated = outdated_rows(upper, lower, beneath, has_labels);
  std::vector<Index> overruled;
  Index n_corrected = 0;
  for (Index row = 0; row < n_rows; ++row) {
    std::string& label = lower.cells[row];
    if (upper.cells[row].empty()) continue;
    const std::string reviewed = upper.reviewed.empty() ? "" : upper.reviewed[row];
    const bool differs = label.empty() || !spell_one_label(label, upper.cells[row]);
    if (has_labels && upper.cells[row] == reviewed) continue;
    if (label.empty() && !lower.provenance.empty() && !lower.polls.contains(row))
      lower.provenance[row] = upper.provenance.empty() ? Provenance() : upper.provenance[row];
    if (differs && was_reviewed(label, reviewed)) {
      ++n_corrected;
    } else if (differs && !label.empty()) {
      overruled.push_back(row);
    }
    label = upper.cells[row];
    if (!lower.reviewed.empty()) lower.reviewed[row] = reviewed;
  }
  add_ruled_out(upper, lower);
  if (lower.name.empty()) lower.name = upper.name;
  if (n_corrected > 0) note(summary, "The review corrects {}.", counted(n_corrected, "label"));
  if (!outdated.empty()) {
    warn(summary, {},
         phrase("the review shows other labels than {} for {}; as they were left untouched there, "
                "they are not used",
                whose, shown_rows(upper.in_file(outdated))));
  }
  warn_of_overruled(upper.in_file(overruled), whose, summary);
  if (overruled.empty() || beneath == Beneath::data) return;
  summary.messages.back().advice.push_back(
      phrase("if the files are different people's, name those in a column ulmus_annotator"));
}

// The positions of the reviews, if other sheets name people: those reviews settle the vote.
std::vector<Index> reviews_of_votes(std::span<const Table* const> sheets) {
  std::vector<Index> reviews;
  bool has_names = false;
  for (Index k = 0; k < std::ssize(sheets); ++k) {
    const Table* sheet = sheets[k];
    if (sheet == nullptr) continue;
    if (is_review(*sheet)) {
      reviews.push_back(k);
    } else {
      has_names = has_names || !read_annotators(*sheet).empty();
    }
  }
  return has_names ? reviews : std::vector<Index>();
}

}  // namespace

void warn_of_overruled(std::span<const Index> rows, std::string_view whose, Summary& summary) {
  if (rows.empty()) return;
  warn(summary, {},
       phrase("the answers for {} replace other labels in {}", shown_rows(rows), whose),
       {phrase("to keep those, clear these answers")});
}

std::vector<LabelFile> read_label_files(const std::vector<std::string>& data_names,
                                        const ReadOptions& options) {
  return transformed(options.label_files, [&](const std::string& source) {
    LabelFile file = in_file(source, [&] { return read_beside_data(source, options); });
    if (Table* sheet = std::get_if<Table>(&file)) restore_headers(*sheet, data_names);
    return file;
  });
}

TargetCells array_targets(const LabelList& list, const std::vector<Index>& row_shape,
                          const ReadRequest& request, Summary& summary) {
  std::vector<Index> shape = list.array_shape;
  if (request.options.task == Task::multilabel && shape.size() == 2 && shape[1] > 1 &&
      !list.numbers.empty()) {
    require_label_count(shape[0], element_count(row_shape));
    return indicator_targets(list);
  }
  std::vector<Index> rows = row_shape;
  std::erase(shape, 1);
  std::erase(rows, 1);
  const auto text = [](const std::vector<Index>& sides) {
    return fmt::format("{}", fmt::join(sides, " x "));
  };
  if (rows.size() == 2 && shape.size() > 1 && shape != rows)
    fail("the labels are {}, but the image is {}", text(shape), text(rows));
  require_label_count(list.size(), element_count(row_shape));
  if (list.from_matlab && shape != rows) {
    warn(summary, {},
         phrase("the labels are {} and the rows {}; they are paired row by row, whereas MATLAB's "
                "reshape goes column by column",
                text(shape), text(rows)),
         {phrase("save both in one shape")});
  }
  TargetCells target = list_targets(list, request);
  warn_of_doubts(target, request.options, summary);
  return target;
}

void MergedAnswers::merge(std::span<const Table* const> sheets,
                          const std::function<void(Index)>& add_file, Summary& summary) {
  const std::vector<Index> reviews = reviews_of_votes(sheets);
  std::ranges::for_each(without(all_indices(std::ssize(sheets)), reviews), add_file);
  if (!uncounted_.empty()) {
    labels_.polls = std::exchange(uncounted_, {});
    count_votes(task_, labels_);
    describe_agreement(labels_.polls, task_, summary);
  }
  for (const auto& [row, vote] : std::exchange(labels_.repeated, {})) {
    if (!labels_.cells[row].empty() || labels_.polls.contains(row)) continue;
    labels_.cells[row] = vote.label;
    labels_.provenance[row] = vote.provenance;
  }
  std::ranges::for_each(reviews, add_file);
}

void MergedAnswers::add(const TargetCells& answers, Summary& summary) {
  overlay(answers, labels_, Beneath::files, summary);
  warn_of_overruled(answers.in_file(add_votes(answers.polls, task_, uncounted_)),
                    "that person's earlier files", summary);
  settle_disputes(answers, labels_.polls);
  for (const auto& [row, vote] : answers.repeated) labels_.repeated[row] = vote;
}

void lay_over(TargetCells answers, TargetCells& in_data, Summary& summary) {
  overlay(answers, in_data, Beneath::data, summary);
  in_data.polls = std::move(answers.polls);
}

LabelFiles::LabelFiles(const std::vector<LabelFile>& files, const Table& table,
                       const ReadRequest& request, Summary& summary)
    : n_rows_(table.rows()),
      task_(request.options.task),
      are_scored_(request.layout.has_value()),
      classes_(request.known_classes()) {
  SheetReader sheets(table, request);
  MergedAnswers merged(task_);
  const std::vector<const Table*> tables =
      transformed(files, [](const LabelFile& file) { return std::get_if<Table>(&file); });
  const auto add_file = [&](Index k) {
    const std::string& source = request.options.label_files[k];
    Summary on_file;
    const auto from_list = [&](const LabelList& list) {
      return list.array_shape.empty() ? line_targets(list, request, n_rows_, on_file)
                                      : array_targets(list, table.row_shape, request, on_file);
    };
    const auto from_table = [&](const Table& sheet) {
      return sheets.read(with_paths_from(table, sheet), merged.labels().name, on_file);
    };
    in_file(source, [&] { merged.add(match(files[k], from_list, from_table), on_file); });
    const Table* sheet = tables[k];
    covers_rows_ = covers_rows_ || sheet == nullptr || !is_sheet(*sheet, n_rows_);
    if (sheet != nullptr) append(sheet->summary, on_file);
    for (Message& message : on_file.messages) {
      message.place.file = source;
      add(std::move(message), summary);
    }
  };
  merged.merge(tables, add_file, summary);
  merged_ = merged.labels();
}

bool LabelFiles::fill_gaps_of(const TargetCells& column) const {
  std::set<std::string> answers;
  for (Index row = 0; row < n_rows_; ++row) {
    if (merged_.cells[row].empty()) continue;
    if (!column.cells[row].empty()) return false;
    answers.insert(label_key(merged_.cells[row]));
  }
  const auto is_answer = [&](const std::string& cell) { return answers.contains(label_key(cell)); };
  const Index n_blank = std::ranges::count(column.cells, "");
  // Quantities, and sets of tags, need not recur.
  return n_blank == n_rows_ || std::ranges::any_of(column.cells, is_answer) ||
         (task_ != Task::classify && !answers.empty());
}

bool LabelFiles::agree_with(const TargetCells& column) const {
  Index n_both = 0;
  Index n_same = 0;
  for (Index row = 0; row < n_rows_; ++row) {
    if (column.cells[row].empty() || merged_.cells[row].empty()) continue;
    ++n_both;
    n_same += label_key(column.cells[row]) == label_key(merged_.cells[row]) ? 1 : 0;
  }
  return n_both == 0 ? fill_gaps_of(column) : ratio(n_same, n_both) >= 0.9;
}

TargetCells LabelFiles::merged_into(TargetCells in_data, Summary& summary) const {
  if (empty()) {
    in_data.cells.resize(n_rows_);
    return in_data;
  }
  if (covers_rows_ && !in_data.cells.empty() && std::ranges::count(in_data.cells, "") == 0) {
    note(summary, "Used the labels of {} in place of the data's own.", option("labels"));
    in_data.cells.clear();
  }
  TargetCells answers = merged_;
  if (task_ == Task::classify && !covers_rows_) {
    std::vector<std::string> classes = in_data.cells;
    classes.insert(classes.end(), classes_.begin(), classes_.end());
    restore_spellings({}, classes, answers.cells, summary);
  }
  const Index n_blank = std::ranges::count(in_data.cells, "");
  if (are_scored_ && n_blank > 0 && n_blank < n_rows_) {
    warn(summary, {},
         phrase("the data's own {} are scored too, which flatters a model that was fitted to them",
                counted(n_rows_ - n_blank, "label")),
         {phrase("to score only those of {}, use {}", option("labels"), option("target", "none"))});
  }
  lay_over(std::move(answers), in_data, summary);
  leave_ties_open(task_, are_scored_ ? Polled::scored_rows : Polled::own_rows, in_data, summary);
  return in_data;
}

}  // namespace ulmus
