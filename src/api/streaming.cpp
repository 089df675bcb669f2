#include "ulmus/streaming.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>

#include "core/job.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "explain/drift.hpp"
#include "explain/new_rows.hpp"
#include "model/model_data.hpp"
#include "outofcore/batches.hpp"
#include "results/result_file.hpp"
#include "schema/file_contents.hpp"
#include "ulmus/folders.hpp"

namespace ulmus {
namespace {

// The rows whose probabilities are all equal, as those of an empty text are. A file that cannot
// be read has had its warning.
Index count_guesses(const Model& model, const Table& table, const Matrix<double>& results) {
  if (model.data().is_clustering) return 0;  // Such a row gets no cluster.
  Index count = 0;
  for (Index row = 0; row < results.rows() && model.data().classifies(); ++row) {
    const auto [lowest, highest] = std::ranges::minmax(results.row(row));
    count += lowest == highest && !table.unreadable_rows.contains(row) ? 1 : 0;
  }
  return count;
}

}  // namespace

Fit fit_file(const Context& context, const std::string& source, const ReadOptions& reading,
             const Options& options, const SparseMatrix* graph) {
  Call call(context, options);
  Summary& summary = call.job().summary;
  const Fit result = in_file(source, [&] {
    // Only a whole file shows which columns hold its tags, and what parts them in a cell.
    const bool has_sums = graph == nullptr && is_plain(options.method) && !reading.group &&
                          !reading.order && reading.learn_from.empty() && options.layers.empty() &&
                          options.task != Task::multilabel;
    const auto size =
        has_sums ? needed_batches(context, source, reading, nullptr, {}, summary) : std::nullopt;
    if (size) return fit_batches(context, source, reading, options, *size);
    const DataFile data = has_sums || graph != nullptr
                              ? DataFile(source, reading, {}, context)
                              : DataFile::within_memory(source, reading, context, options.seed);
    append(data.summary(), summary);
    return fit(context, data.samples(), data.labels(), options, graph);
  });
  append(result.summary, summary);
  return {result.model, call.finish()};
}

PredictionSummary predict_file(const Context& context, const Model& model,
                               const std::string& source, ReadOptions reading,
                               const std::filesystem::path& output, const Extras& extras) {
  Call call(context, model.options());
  Summary& summary = call.job().summary;
  reading.task = model.options().task;
  ResultFile file(context, model, extras, output);
  if (names_folder(output)) check_output_folder(output, source);
  Drift drift(model.data());
  NewRows rows(model.data());
  Index n_guessed = 0;
  const auto add_rows = [&](const Dataset& data) {
    const Samples samples = data.features.samples();
    const Matrix<double> results = model_results(context, model, samples);
    drift.add(samples);
    n_guessed += count_guesses(model, data.table, results);
    rows.add(results);
    file.add(data, results, nullptr,
             rows.judge(samples, file.needs_covers() ? samples.rows() : max_judged_new_rows));
  };
  in_file(source, [&] {
    const Layout layout{model.columns(), model.target_name()};
    if (const auto size = needed_batches(context, source, reading, &model, output, summary)) {
      append(visit_batches(context, source, reading, layout, *size, add_rows), summary);
      return;
    }
    const DataFileContents contents = read_contents(context, source, {reading, layout});
    append(contents.summary, summary);
    add_rows(contents.data);
  });
  rows.warn_of_outliers(drift.warn_of_columns(summary), summary);
  if (n_guessed > 0) {
    call.job().warn("for {}, nothing known favours any class, so the first is a guess",
                    counted(n_guessed, "row"));
  }
  file.commit(summary, rows.has_many_outliers());
  return {call.finish(), rows.overview()};
}

}  // namespace ulmus
