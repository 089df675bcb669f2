#include "api/beyond_sample.hpp"

#include "core/arrays.hpp"
#include "core/job.hpp"
#include "core/text.hpp"
#include "outofcore/batches.hpp"
#include "outofcore/sample.hpp"
#include "results/result_file.hpp"
#include "schema/encoder_choice.hpp"
#include "schema/labels/labels.hpp"
#include "schema/labels/tags.hpp"

namespace ulmus {
namespace {

// The sample has settled what the columns and the labels are, and holds all of the sheets' rows.
ReadOptions options_beyond(const DataFileContents& sample) {
  ReadOptions options = sample.reading;
  options.group = options.order = std::nullopt;
  options.needs_labels = false;
  const Table& table = sample.data.table;
  if (!table.tag_columns.empty()) return options;
  options.target = "none";
  if (const std::optional<Index> j = table.target_column)
    options.target = table.fields[*j].name.empty() ? std::to_string(*j + 1) : table.fields[*j].name;
  return options;
}

// A batch's own labels, in the model's classes. Tags that the sample lacks are left out.
Labels labels_for(const Model& model, const TargetCells& target, const ReadRequest& request) {
  const std::vector<std::string>& names = model.classes();
  if (request.options.task != Task::multilabel)
    return labels_like({.classes = names}, target, request.options.task);
  Labels labels{
      .classes = names,
      .values = Matrix<double>(std::ssize(target.cells), std::ssize(names), not_a_number)};
  for (Index row = 0; row < labels.rows(); ++row) {
    if (target.cells[row].empty()) continue;
    const std::vector<std::string> keys = transformed(tags_in(target.cells[row]), spelling_key);
    std::ranges::transform(names, labels.values.row(row).begin(), [&](const std::string& name) {
      return std::ranges::count(keys, spelling_key(name)) > 0 ? 1 : 0;
    });
  }
  return labels;
}

// Gives a batch's `rows` the labels that the sample has for them in its rows `drawn`.
void put_labels(const Labels& sample, std::span<const Index> drawn, std::span<const Index> rows,
                Labels& labels) {
  if (sample.indices.empty()) return put_rows(take(sample.values, drawn), rows, labels.values);
  for (std::size_t k = 0; k < rows.size(); ++k) labels.indices[rows[k]] = sample.indices[drawn[k]];
}

}  // namespace

Summary write_beyond_sample(const Context& context, const DataFileContents& sample,
                            const Labeling& labeling, const Extras& extras,
                            const std::filesystem::path& path) {
  if (labeling.transduction.rows() != sample.labels.rows()) fail("the labelling is of other rows");
  const Model& model = labeling.model;
  Call call(context, model.options());
  const Context quiet = without_progress(context);
  const Table& drawn_table = sample.data.table;
  const ReadOptions options = options_beyond(sample);
  const std::optional<Layout> layout{{model.columns(), model.target_name(), true, model.classes()}};
  ResultFile file(quiet, model, extras, path);
  file.take_likes_from(sample.data, sample.labels);
  Progress progress(context, "Labelling", drawn_table.sampling.value().n_rows);

  const auto add_rows = [&](const Dataset& batch) {
    const auto drawn_as = [&](Index row) { return drawn_table.row_at(batch.table.position(row)); };
    const std::vector<Index> rows =
        indices_where(batch.table.rows(), [&](Index row) { return drawn_as(row) >= 0; });
    const std::vector<Index> drawn = transformed(rows, drawn_as);
    TargetCells target = batch.target;
    for (const Index row : rows) target.cells[row].clear();
    Labels labels = labels_for(model, target, {options, layout});
    const Samples samples = batch.features.samples();
    Matrix<double> results = part_results(quiet, model, samples, labels);
    put_rows(take(labeling.transduction, drawn), rows, results);
    put_labels(sample.labels, drawn, rows, labels);
    file.add(batch, results, &labels,
             file.needs_covers() ? covers(quiet, model, samples) : std::vector<Cover>());
    progress.advance(batch.table.rows());
  };
  const Summary of_reading = in_file(drawn_table.path, [&] {
    const bool uses_python = needs_python(size_of_file(drawn_table.path, options), path);
    const Context room =
        beside_libraries(context, uses_python, std::ranges::any_of(model.columns(), has_network));
    return visit_batches(quiet, drawn_table.path, options, layout, batch_size(room, &model),
                         add_rows);
  });
  // The sample's summary has told how the file is read.
  const std::vector<std::string> told = warning_texts(sample.summary);
  for (const Message& message : of_reading.messages) {
    if (message.is_warning() && std::ranges::count(told, warning_texts({{message}})[0]) == 0)
      add(message, call.job().summary);
  }
  file.commit(call.job().summary);
  return call.finish();
}

}  // namespace ulmus
