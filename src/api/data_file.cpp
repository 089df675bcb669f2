#include "ulmus/data_file.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "api/beyond_sample.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "io/registry.hpp"
#include "outofcore/file_sample.hpp"
#include "results/disputes.hpp"
#include "results/result_file.hpp"
#include "schema/assignment.hpp"
#include "schema/file_contents.hpp"
#include "schema/labels/asked.hpp"
#include "schema/sheets/annotators.hpp"
#include "schema/sheets/overwriting.hpp"

namespace ulmus {
namespace {

// The last of the `added` columns is for the answers.
void write_rows_as_sheet(const DataFileContents& contents, const std::filesystem::path& path,
                         std::span<const Index> rows, std::vector<OutputColumn> added) {
  added.back().name = answers_title(contents.labels);
  // A cell may hold several tags, so no list offers them.
  const Labels& labels = contents.labels;
  const Sheet sheet{contents.data.table, rows, std::move(added),
                    labels.values.empty() ? labels.classes : std::span<const std::string>()};
  refuse_to_erase_answers(path, sheet);
  write_sheet(sheet, path, IfHeld::keep_beside);
}

}  // namespace

DataFile::DataFile(DataFileContents contents)
    : data_(std::make_shared<const DataFileContents>(std::move(contents))) {}

DataFile::DataFile(const std::string& source, const ReadOptions& options,
                   const std::optional<Layout>& layout, const Context& context)
    : DataFile(in_file(source, [&] {
        const ThreadScope threads(context);
        return read_contents(context, source, {options, layout});
      })) {}

DataFile DataFile::within_memory(const std::string& source, const ReadOptions& options,
                                 const Context& context, std::uint64_t seed,
                                 const std::filesystem::path& output) {
  const ThreadScope threads(context);
  return DataFile(in_file(
      source, [&] { return contents_within_memory(context, source, options, seed, output); }));
}

Samples DataFile::samples() const { return data_->data.features.samples(); }
const Labels& DataFile::labels() const { return data_->labels; }
std::vector<Index> DataFile::unreadable_rows() const {
  const std::set<Index>& rows = data_->data.table.unreadable_rows;
  return {rows.begin(), rows.end()};
}
const Summary& DataFile::summary() const { return data_->summary; }
Assignment DataFile::assignment(const Annotator& annotator) const {
  return assign_rows(*data_, annotator);
}

Summary DataFile::write(const Context& context, const std::filesystem::path& path,
                        const Labeling& labeling, const Extras& extras) const {
  if (labels().sampling) return write_beyond_sample(context, *data_, labeling, extras, path);
  return write_labeling(context, data_->data, labels(), labeling, extras, path);
}

Summary DataFile::write(const Context& context, const std::filesystem::path& path,
                        const Clustering& clustering) const {
  if (labels().sampling) fail("a clustering is written with all rows, and these are a sample");
  return write_clustering(context, data_->data, clustering, path);
}

void DataFile::write_sheet(const std::filesystem::path& path, std::span<const Index> rows,
                           std::span<const Provenance> provenance, const std::string& annotator,
                           std::span<const std::string> guesses) const {
  check_annotator({annotator}, data_->data.table.dialect);
  if (!provenance.empty() && provenance.size() != rows.size())
    fail("provenance has {} entries but there are {} rows", provenance.size(), rows.size());
  if (!guesses.empty() && guesses.size() != rows.size())
    fail("guesses has {} entries but there are {} rows", guesses.size(), rows.size());
  const std::vector<Provenance> by_hand(rows.size(), {Asked::picked});
  std::vector<OutputColumn> added = asked_columns(provenance.empty() ? by_hand : provenance);
  if (!annotator.empty())
    added.insert(added.begin(), annotator_column(annotator, std::ssize(rows)));
  if (!guesses.empty())
    added.push_back(labels_column("ulmus_guess", {guesses.begin(), guesses.end()}, data_->task));
  added.push_back({.texts = std::vector<std::string>(rows.size())});
  write_rows_as_sheet(*data_, path, rows, std::move(added));
}

void DataFile::write_review(const std::filesystem::path& path, const Review& review) const {
  if (review.doubts.size() != review.rows.size() ||
      review.suggested.rows() != std::ssize(review.rows))
    fail("the review's parts differ in their lengths");
  const Review ordered = with_disputes_first(review, data_->polls);
  write_rows_as_sheet(*data_, path, ordered.rows, review_columns(ordered, labels(), data_->polls));
}

}  // namespace ulmus
