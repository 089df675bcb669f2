#include "ulmus/streaming.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/labels.hpp"
#include "methods/job.hpp"
#include "methods/parts.hpp"
#include "table/batches.hpp"
#include "table/inventory.hpp"
#include "table/writer.hpp"

namespace ulmus {
namespace {

void append(const Summary& later, Summary& summary) {
  summary.notes.insert(summary.notes.end(), later.notes.begin(), later.notes.end());
  for (const std::string& warning : later.warnings) Job::add_once(summary.warnings, warning);
  summary.converged = summary.converged && later.converged;
}

// The library counts a batch's rows from 1, so its errors are told where the batch starts.
template <class Work>
auto in_batch(const Dataset& batch, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    if (batch.first_row == 0 || !std::string_view(error.what()).starts_with("row ")) throw;
    fail("after row {}, {}", batch.first_row, error.what());
  }
}

Fit fit_batches(const Context& context, const std::string& source, const ReadOptions& reading,
                const Options& options, Index bytes) {
  const std::optional<Layout> no_layout;
  const ReadRequest request{reading, no_layout};
  Inventory inventory;
  for_each_batch(source, request, bytes, [&](Dataset& batch, const Targets& targets) {
    check_cancelled(context);
    inventory.add(batch, targets, reading.task);
  });
  Summary summary = inventory.finish(reading);
  const Survey survey = [&](const Question& question) {
    Progress progress(context, question.model ? "Hidden layer" : "Reading", inventory.rows());
    Answer total;
    Index number = 0;
    for_each_batch(source, request, bytes, [&](Dataset& batch, const Targets& targets) {
      const Labels labels = inventory.labels_of(batch, targets, reading.task);
      const Part part{number++, batch.samples(), labels};
      add_answer(in_batch(batch,
                          [&] {
                            return answer(without_progress(context), question, inventory.columns(),
                                          part);
                          }),
                 total);
      progress.advance(labels.rows());
    });
    return total;
  };
  Fit result = fit_in_parts(context, survey, inventory.columns(), inventory.kind(), options);
  append(result.summary, summary);
  return {std::move(result.model), std::move(summary)};
}

}  // namespace

Fit fit_file(const Context& context, const std::string& source, const ReadOptions& reading,
             const Options& options, const SparseMatrix* graph) {
  return in_file(source, [&] {
    const Stopwatch stopwatch;
    const ThreadScope threads(context);
    Summary summary;
    const bool may_stream =
        graph == nullptr && (options.method == Method::elm || options.method == Method::pelm);
    const auto bytes = may_stream ? batch_bytes(context, source, reading, summary) : std::nullopt;
    const Fit result = [&] {
      if (bytes) return fit_batches(context, source, reading, options, *bytes);
      const DataFile data(source, reading, {}, context);
      append(data.summary(), summary);
      return fit(context, data.samples(), data.labels(), options, graph);
    }();
    append(result.summary, summary);
    summary.seconds = stopwatch.seconds();
    return Fit{result.model, std::move(summary)};
  });
}

Summary predict_file(const Context& context, const Model& model, const std::string& source,
                     ReadOptions reading, const std::filesystem::path& output, bool probabilities) {
  const Stopwatch stopwatch;
  const ThreadScope threads(context);
  reading.task = model.options().task;
  const std::optional<Layout> layout = Layout{model.columns(), model.target_name()};
  const auto results_for = [&](const Samples& samples) {
    return model.classes().empty() ? model.predict_values(samples, context)
                                   : model.predict_proba(samples, context);
  };
  Summary summary;
  in_file(source, [&] {
    const std::optional<Index> bytes = batch_bytes(context, source, reading, summary);
    if (!bytes) {
      const DataFile data(source, reading, layout, context);
      append(data.summary(), summary);
      data.write(output, {results_for(data.samples()), model.classes(), probabilities});
      return;
    }
    ResultsFile file(output);
    Inventory inventory;
    for_each_batch(source, {reading, layout}, *bytes, [&](Dataset& batch, const Targets& targets) {
      inventory.add(batch, targets, reading.task);
      file.add(batch, {in_batch(batch, [&] { return results_for(batch.samples()); }),
                       model.classes(), probabilities});
    });
    file.commit();
    reading.label_files.clear();
    summary = inventory.finish(reading);
  });
  summary.seconds = stopwatch.seconds();
  return summary;
}

}  // namespace ulmus
