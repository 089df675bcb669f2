#include "outofcore/batches.hpp"

#include "core/execution.hpp"
#include "core/messages.hpp"
#include "io/registry.hpp"
#include "outofcore/batch_schema.hpp"
#include "outofcore/parts.hpp"
#include "schema/embeddings.hpp"

namespace ulmus {
namespace {

// The first batch decides the kinds of the columns; each has its own categories. An error's row is
// counted from the start of the file.
void for_each_batch(const Context& context, const std::string& source, const ReadRequest& request,
                    Index bytes, const std::function<void(const Dataset&)>& visit) {
  std::optional<Dataset> first;
  read_batches(open_file(source, request.options), request, bytes, [&](Table table) {
    const Index first_row = table.first_row;
    Dataset batch = first ? interpret_like(std::move(table), *first, request)
                          : interpret(std::move(table), request);
    embed_contents(context, request, batch);
    const auto locate = [first_row](Place& place) { place.row += place.row > 0 ? first_row : 0; };
    locating_errors(locate, [&] { visit(batch); });
    if (first) return;
    first.emplace().table.dialect = batch.table.dialect;
    first->features.columns = batch.features.columns;
    first->table.target_column = batch.table.target_column;
  });
}

}  // namespace

std::optional<Index> batch_bytes(const Context& context, const std::string& source,
                                 const ReadOptions& reading, Summary& summary) {
  std::error_code not_a_file;
  const auto size = static_cast<double>(std::filesystem::file_size(source, not_a_file));
  // In memory, a table of short numbers takes up to eight times its text.
  const double swelling = source.ends_with(".gz") ? 40 : 8;
  const double budget = memory_budget(context);
  if (not_a_file || swelling * size <= budget) return std::nullopt;

  const Phrase obstacle = batch_obstacle(open_file(source, reading));
  if (obstacle.empty())
    return std::clamp<Index>(std::llround(budget / 48), Source::head_size, 32 << 20);
  Phrase cause = phrase("the file is read whole, which may pass the memory limit, as ");
  cause.insert(cause.end(), obstacle.begin(), obstacle.end());
  warn(summary, {}, std::move(cause));
  return std::nullopt;
}

Fit fit_batches(const Context& context, const std::string& source, const ReadOptions& reading,
                const Options& options, Index bytes) {
  const std::optional<Layout> no_layout;
  // Label files cover all rows, so BatchSchema reads them, and the batches then have no target.
  ReadOptions own = reading;
  own.label_files.clear();
  if (!reading.label_files.empty()) own.target = "none";
  const ReadRequest reading_request{own, no_layout};
  BatchSchema schema({reading, no_layout});
  for_each_batch(context, source, reading_request, bytes, [&](const Dataset& batch) {
    check_cancelled(context);
    schema.add(batch);
  });
  Summary summary = schema.finish();

  const MapReduce ask = [&](const Request& request) {
    Progress progress(
        context, std::holds_alternative<SumsRequest>(request.body) ? "Hidden layer" : "Reading",
        schema.rows());
    Reply total;
    Index number = 0;
    for_each_batch(context, source, reading_request, bytes, [&](const Dataset& batch) {
      const Labels labels = schema.labels_of(batch);
      const Part part{number++, batch.features.samples(), labels, options.task};
      merge(reply_of(without_progress(context), request, schema.columns(), part), total);
      progress.advance(labels.rows());
    });
    return total;
  };
  Fit result = fit_in_parts(context, ask, schema.columns(), schema.kind(), options);
  append(result.summary, summary);
  return {std::move(result.model), std::move(summary)};
}

Summary visit_batches(const Context& context, const std::string& source, ReadOptions reading,
                      const std::optional<Layout>& layout, Index bytes,
                      const std::function<void(const Dataset&)>& visit) {
  reading.label_files.clear();
  BatchSchema schema({reading, layout});
  for_each_batch(context, source, {reading, layout}, bytes, [&](const Dataset& batch) {
    schema.add(batch);
    visit(batch);
  });
  return schema.finish();
}

}  // namespace ulmus
