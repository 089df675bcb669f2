#include "ulmus/streaming.hpp"

#include <filesystem>
#include <optional>
#include <string>

#include "core/job.hpp"
#include "model/model_data.hpp"
#include "outofcore/batches.hpp"

namespace ulmus {

Fit fit_file(const Context& context, const std::string& source, const ReadOptions& reading,
             const Options& options, const SparseMatrix* graph) {
  Call call(context, options);
  Summary& summary = call.job().summary;
  const Fit result = in_file(source, [&] {
    const bool may_stream =
        graph == nullptr && (options.method == Method::elm || options.method == Method::pelm);
    const auto bytes = may_stream ? batch_bytes(context, source, reading, summary) : std::nullopt;
    if (bytes) return fit_batches(context, source, reading, options, *bytes);
    const DataFile data(source, reading, {}, context);
    append(data.summary(), summary);
    return fit(context, data.samples(), data.labels(), options, graph);
  });
  append(result.summary, summary);
  return {result.model, call.finish()};
}

Summary predict_file(const Context& context, const Model& model, const std::string& source,
                     ReadOptions reading, const std::filesystem::path& output, bool probabilities) {
  Call call(context, model.options());
  Summary& summary = call.job().summary;
  reading.task = model.options().task;
  in_file(source, [&] {
    if (const std::optional<Index> bytes = batch_bytes(context, source, reading, summary)) {
      append(predict_batches(context, model, source, reading, *bytes, output, probabilities),
             summary);
      return;
    }
    const DataFile data(source, reading, Layout{model.columns(), model.target_name()}, context);
    append(data.summary(), summary);
    data.write(output,
               {model_results(context, model, data.samples()), model.classes(), probabilities});
  });
  return call.finish();
}

}  // namespace ulmus
