#include "ulmus/serve.hpp"

#include <algorithm>
#include <atomic>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "page/page_server.hpp"
#include "schema/assignment.hpp"
#include "schema/sheets/annotators.hpp"
#include "suggest/finding.hpp"
#include "trust/acceptance.hpp"

namespace ulmus {
namespace {

void remove_label(Index row, Labels& labels) {
  if (labels.values.empty()) {
    labels.indices[row] = unlabeled;
  } else {
    std::ranges::fill(labels.values.row(row), not_a_number);
  }
}

}  // namespace

Index serve(const Context& context, const std::string& source, const ReadOptions& read,
            const Options& options, const ServeOptions& serving) {
  validate(options);
  check_accepted_rate(serving.accept);
  if (host() == nullptr) {
    fail({.code = MessageCode::bad_option,
          .cause = phrase("the page needs Python's libraries"),
          .advice = {installing("page")}});
  }
  const Annotator& annotator = serving.annotator;
  check_annotator(annotator, {});
  AnswerSheet sheet(serving.answers, annotator.name);
  const ServePage serve_page = host()->open_page(serving.port, serving.proxy);

  // The progress and the interruption are the caller's only until the server takes over.
  std::atomic<bool> is_ready = false;
  Context until_ready = context;
  until_ready.progress = [&](std::string_view stage, double share) {
    if (!is_ready && context.progress) context.progress(stage, share);
  };
  until_ready.cancelled = [&] { return !is_ready && context.cancelled && context.cancelled(); };

  DataFileContents contents = in_file(source, [&] {
    const ThreadScope threads(context);
    return read_contents(context, source, {read, std::nullopt});
  });
  const Assignment assignment = assign_rows(contents, annotator);
  // Agreement means nothing if a person has seen a colleague's answer.
  for (const Index row : assignment.shared) remove_label(row, contents.labels);
  const Finding& finding = serving.finding;
  if (!finding.sought.empty())
    check_finding(options.task, finding, contents.data.features.samples());
  Summary summary = contents.summary;
  std::vector<Answer> saved = sheet.load(contents, read, summary);
  if (std::ranges::all_of(all_indices(contents.data.table.rows()),
                          [&](Index row) { return contents.labels.is_labeled(row); })) {
    warn(summary, {}, phrase("every row has a label already"),
         {phrase("use {} if the last column is a feature", option("target", "none"))});
  }
  SessionState session(until_ready, contents.data.features.samples(), contents.labels, options,
                       NewClasses::allowed, CellTexts(contents.data));
  std::mutex mutex;
  PageServer server({session, mutex, contents, read, serving, assignment}, sheet, std::move(saved),
                    std::move(summary));
  is_ready = true;
  serve_page(server.calls());
  return server.n_answers();
}

}  // namespace ulmus
