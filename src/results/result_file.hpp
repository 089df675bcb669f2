// Writes a file's rows again, with a model's results and any extra columns beside them. A folder
// for an output gets copies of the files instead.
#pragma once

#include <filesystem>
#include <memory>

#include "io/folder_copies.hpp"
#include "schema/dataset.hpp"
#include "ulmus/cluster.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

// Whether the target column gets the classes that came from elsewhere, as the page's answers do.
enum class TargetColumn { unchanged, filled };

// Takes any number of batches. Its arguments must outlive it.
class ResultFile {
 public:
  ResultFile(const Context& context, const Model& model, const Extras& extras,
             const std::filesystem::path& path, TargetColumn target = TargetColumn::unchanged);

  bool needs_covers() const { return extras_.accept || extras_.interval; }
  // For batches whose model was fitted to a sample: the rows that they are said to be like are the
  // sample's. Both must outlive it.
  void take_likes_from(const Dataset& sample, const Labels& labels);

  // `labels` are those that the model was fitted to, or null for new rows. `covers` has an entry
  // for each row, if it needs them. Any `columns` are written after the results.
  void add(const Dataset& data, const Matrix<double>& results, const Labels* labels,
           std::span<const Cover> covers, std::vector<OutputColumn> columns = {});
  // Replaces the file, and notes what the extra columns show. Among many new outliers, no rate is
  // promised.
  void commit(Summary& summary, bool has_many_outliers = false);

 private:
  void add_acceptance(const Matrix<double>& results, const Labels* labels, double rate,
                      std::span<const Cover> covers, std::vector<OutputColumn>& columns);
  OutputColumn check_column(const Acceptance& acceptance, const Labels* labels);
  void note_acceptance(double rate, bool has_many_outliers, Summary& summary) const;
  OutputColumn outlier_column(const Labels* labels, std::span<const Cover> covers);
  OutputColumn likes(const Dataset& data, const Labels& labels) const;
  OutputColumn reasons(const Samples& samples, const Matrix<double>& results);

  const Context& context_;
  const Model& model_;
  const Extras& extras_;
  bool fills_target_;
  std::filesystem::path path_;
  std::unique_ptr<ResultWriter> writer_;  // Null for a folder, which the next three are for.
  std::filesystem::path input_;
  std::vector<SortedFile> files_;
  Summary on_files_;
  const Dataset* sample_ = nullptr;
  const Labels* sample_labels_ = nullptr;
  Summary warnings_;
  Index n_outliers_ = 0;
  // For each class, of the rows without a label. Rows of tags count as the first.
  std::vector<Index> n_predicted_ = std::vector<Index>(model_.classes().size());
  std::vector<Index> n_accepted_ = n_predicted_;
  Index n_tags_to_check_ = 0;
  std::vector<double> importance_ = std::vector<double>(model_.columns().size());
};

// Writes the rows with what label() gave them from these `labels`, and then any `columns`.
Summary write_labeling(const Context& context, const Dataset& data, const Labels& labels,
                       const Labeling& labeling, const Extras& extras,
                       const std::filesystem::path& path,
                       TargetColumn target = TargetColumn::unchanged,
                       std::vector<OutputColumn> columns = {});

// Writes the rows with their clusters, and with those clusters' keywords if they are of texts.
Summary write_clustering(const Context& context, const Dataset& data, const Clustering& clustering,
                         const std::filesystem::path& path);

// How each label was asked for, ulmus_written, ulmus_suggested, ulmus_doubt, ulmus_answers if
// people disagree, and the labels in a column that has no name yet.
std::vector<OutputColumn> review_columns(const Review& review, const Labels& labels,
                                         const Polls& polls);

}  // namespace ulmus
