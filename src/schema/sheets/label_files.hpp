// Labels that come in files of their own: one for each row, or a sheet of some rows.
#pragma once

#include <functional>

#include "io/format.hpp"
#include "schema/labels/labels.hpp"

namespace ulmus {

// What options.label_files hold, for data with these columns. A pipe can be read only once.
std::vector<LabelFile> read_label_files(const std::vector<std::string>& data_names,
                                        const ReadOptions& options);

// An array of labels for rows of this shape: their count, or a cube's height and width.
TargetCells array_targets(const LabelList& list, const std::vector<Index>& row_shape,
                          const ReadRequest& request, Summary& summary);

// Warns that answers take the place of these rows' other labels in `whose`, such as "the data".
void warn_of_overruled(std::span<const Index> rows, std::string_view whose, Summary& summary);

// One label for each row, from several files' answers.
class MergedAnswers {
 public:
  explicit MergedAnswers(Task task) : task_(task) {}

  // Calls `add_file` with each file's position, for it to add() that file's answers. Reviews come
  // last, once the votes are counted. A file that is no table is null in `sheets`.
  void merge(std::span<const Table* const> sheets, const std::function<void(Index)>& add_file,
             Summary& summary);
  void add(const TargetCells& answers, Summary& summary);

  const TargetCells& labels() const { return labels_; }

 private:
  Task task_;
  TargetCells labels_;
  Polls uncounted_;
};

// Lays merged answers, with their polls, over the labels `in_data`.
void lay_over(TargetCells answers, TargetCells& in_data, Summary& summary);

// The labels that such files give a table's rows.
class LabelFiles {
 public:
  LabelFiles(const std::vector<LabelFile>& files, const Table& table, const ReadRequest& request,
             Summary& summary);

  bool empty() const { return merged_.cells.empty(); }
  // The header of their labels, if they have one.
  const std::string& target_name() const { return merged_.name; }
  // Whether they answer only rows that a column of the data leaves blank, and share a class with it
  // if it has any.
  bool fill_gaps_of(const TargetCells& column) const;
  // Whether a column of the data holds the same labels, and so is no feature.
  bool agree_with(const TargetCells& column) const;
  // Adds these labels to those `in_data`, which may be absent. A file with a line for each row
  // replaces labels that are complete: that is how a few of a benchmark's are chosen.
  TargetCells merged_into(TargetCells in_data, Summary& summary) const;

 private:
  Index n_rows_;
  Task task_;
  bool are_scored_;
  std::span<const std::string> classes_;
  TargetCells merged_;
  bool covers_rows_ = false;
};

}  // namespace ulmus
