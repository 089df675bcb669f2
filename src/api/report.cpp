#include "ulmus/report.hpp"

#include "core/files.hpp"
#include "fit/fit_summary.hpp"
#include "io/host.hpp"
#include "results/report_facts.hpp"

namespace ulmus {

void Report::save(const std::filesystem::path& path) const { write_file(path, html); }

Report report(const Context& context, const std::string& title, const Samples& samples,
              const Labels& labels, const Options& options, const SparseMatrix* graph) {
  validate(options);
  if (host() == nullptr) {
    fail({.code = MessageCode::bad_option,
          .cause = phrase("{} needs Python's libraries", option("report")),
          .advice = {installing("page")}});
  }
  const DrawReport draw = host()->open_report();
  Call call(context, options);
  const FitInputs inputs = checked_inputs(call.job(), samples, labels, graph);
  Workspaces workspaces;
  ModelFit fitted = fit_model(call.job(), inputs, {true, {}, &workspaces});
  summarize_fit(call.job(), samples, fitted);
  std::string html = draw(report_facts(call.job(), title, inputs, fitted, workspaces));
  Labeling labeling = labeling_of(std::move(fitted));
  labeling.summary = call.finish();
  return {std::move(labeling), std::move(html)};
}

}  // namespace ulmus
