#include "outofcore/batches.hpp"

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "io/headers.hpp"
#include "io/registry.hpp"
#include "outofcore/parts.hpp"
#include "schema/embeddings.hpp"
#include "schema/encoder_choice.hpp"
#include "schema/sheets/label_files.hpp"

namespace ulmus {
namespace {

// In memory, a table of short numbers takes up to this many times its text, ...
constexpr double text_swelling = 8;
// ... and this many times as much again on its way to or from Parquet.
constexpr double swelling_in_python = 5;
// What Python takes by itself, with its Parquet library.
constexpr double python_bytes = 180e6;

// The first batch decides the kinds of the columns; each has its own categories. An error's row is
// counted from the start of the file.
void for_each_batch(const Context& context, const std::string& source, const ReadRequest& request,
                    BatchSize size, const std::function<void(const Dataset&)>& visit) {
  std::optional<Dataset> first;
  const ReadRequest limited{request.options, request.layout, context.max_memory};
  read_batches(open_file(source, request.options), limited, size, [&](Table table) {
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

// A fault of a column is told once. Its examples differ from batch to batch, but not its advice.
bool is_told(const Message& warning, const Summary& summary) {
  return warning.place != Place() &&
         std::ranges::any_of(summary.messages, [&](const Message& told) {
           return told.is_warning() && told.place == warning.place && told.advice == warning.advice;
         });
}

// Visits each batch, and returns the schema of all. `summary` gets how they were read.
PartSchema survey_batches(const Context& context, const std::string& source,
                          const ReadRequest& request, BatchSize size, Summary& summary,
                          const std::function<void(const Dataset&)>& visit) {
  constexpr std::size_t max_warnings = 5;
  Dataset first;  // Without cells.
  PartSchema whole;
  for_each_batch(context, source, request, size, [&](const Dataset& batch) {
    if (batch.table.first_row == 0) {
      first.table.origin = batch.table.origin;
      first.table.fields = batch.table.fields;
      first.table.dialect = batch.table.dialect;
      first.table.target_column = batch.table.target_column;
      first.summary = batch.summary;
      whole = first_schema(batch.features.samples());
    }
    merge(schema_of(batch.target, request.options.task), whole);
    // A model's layout has settled the columns already.
    if (!request.layout) merge(schema_of(batch.features.samples()), whole);
    for (const Message& message : batch.summary.messages) {
      if (message.is_warning() && !is_told(message, first.summary) &&
          warning_texts(first.summary).size() < max_warnings)
        add_once(message, first.summary);
    }
    visit(batch);
  });
  if (first.table.origin != Origin::array) leave_out_empty_columns(whole, first.summary);
  describe_reading(first, whole.n_rows, whole.columns, summary);
  note(summary, "It was read in batches, to stay within the memory limit.");
  append(first.summary, summary);
  return whole;
}

// The labels of all rows if label files give them, and otherwise only their classes.
Labels whole_labels(const ReadRequest& request, const PartSchema& whole, Labels kind,
                    Summary& summary) {
  if (!request.options.label_files.empty()) {
    const Table rows{.origin = Origin::array, .row_shape = {whole.n_rows}};
    const auto header = transformed(all_indices(std::ssize(whole.columns)), [&](Index j) {
      return whole.columns[j].name.empty() ? numbered_column(j) : whole.columns[j].name;
    });
    const LabelFiles files(read_label_files(header, request.options), rows, request, summary);
    return make_labels(files.merged_into({}, summary), request, summary);
  }
  if (request.options.task != Task::classify) return kind;
  LabelCounts counts = whole.class_sizes;
  declare_classes(request.options.classes, counts);
  name_classes(counts, {}, kind, summary);
  return kind;
}

Labels batch_labels(const Dataset& batch, const Labels& whole, Task task) {
  if (whole.rows() == 0) return labels_like(whole, batch.target, task);
  std::vector<Index> rows(batch.table.rows());
  std::iota(rows.begin(), rows.end(), batch.table.first_row);
  if (rows.back() >= whole.rows()) fail("the file changed while it was read");
  Labels labels{.classes = whole.classes, .name = whole.name, .type = whole.type};
  if (task == Task::classify) labels.indices = take(whole.indices, rows);
  if (task == Task::regress) labels.values = take(whole.values, rows);
  return labels;
}

}  // namespace

FileSize size_of_file(const std::string& source, const ReadOptions& reading) {
  std::error_code not_a_file;
  const bool is_folder = std::filesystem::is_directory(source, not_a_file);
  const double size =
      is_folder ? 0 : static_cast<double>(std::filesystem::file_size(source, not_a_file));
  if (not_a_file) return {};
  const double swelling = text_swelling * (source.ends_with(".gz") ? 5 : 1);
  const OpenFile file = open_file(source, reading);
  const double stated =
      file.format.memory_needed != nullptr ? file.format.memory_needed(file.source) : 0;
  return {std::max(swelling * size, stated), stated > 0, batch_obstacle(file),
          file.format.has_arrays};
}

void warn_of_whole_reading(const Phrase& obstacle, Summary& summary) {
  Phrase cause = phrase("the file is read whole, which may pass the memory limit, as ");
  cause.insert(cause.end(), obstacle.begin(), obstacle.end());
  warn(summary, {}, std::move(cause));
}

bool needs_python(const FileSize& file, const std::filesystem::path& output) {
  return file.is_stated || is_hosted(output);
}

Context beside_libraries(Context context, bool uses_python, bool encodes) {
  if (!uses_python && !encodes) return context;
  if (encodes) require_encoder_memory(context);
  require_memory(context, python_bytes, "Python's libraries alone",
                 {phrase("allow {}", option("max_memory", "400MB"))});
  const double budget = memory_budget(context);
  const double taken = encodes ? encoder_bytes : python_bytes;
  // Rows get half of a small limit, and that half must fit in what the libraries leave.
  context.max_memory = std::llround(std::min(budget, 2 * (budget - taken)));
  return context;
}

BatchSize batch_size(const Context& context, const Model* model) {
  const double budget = memory_budget(context);
  const double text_bytes = budget / 5 / (text_swelling * swelling_in_python);
  BatchSize size{std::clamp<Index>(std::llround(text_bytes), Source::head_size, 32 << 20)};
  if (model == nullptr) return size;
  // A row has a few sets of results, and its components. Each text or image is held as tokens or
  // pixels, and several times as an embedding.
  const ModelInfo info = model->info();
  const double row_bytes =
      bytes_of<double>(4, info.n_outputs + info.n_components) +
      bytes_of<char>(16'384, std::ranges::count_if(model->columns(), has_content));
  size.rows = std::clamp<Index>(std::llround(budget / 6 / row_bytes), 1000, size.rows);
  return size;
}

std::optional<BatchSize> needed_batches(const Context& context, const std::string& source,
                                        const ReadOptions& reading, const Model* model,
                                        const std::filesystem::path& output, Summary& summary) {
  FileSize file = size_of_file(source, reading);
  // Batches would save nothing, and reading too much is refused at once.
  if (file.is_stated && writes_at_once(output)) return std::nullopt;
  // Only all rows can tell whether a table's last column repeats the labels.
  if (file.obstacle.empty() && !file.is_array && !reading.label_files.empty())
    file.obstacle = phrase("its labels are in another file");
  if (!file.obstacle.empty()) {
    if (file.bytes > memory_budget(context)) warn_of_whole_reading(file.obstacle, summary);
    return std::nullopt;
  }
  const auto has_column = [&](auto test) {
    return model != nullptr && std::ranges::any_of(model->columns(), test);
  };
  const bool uses_python = needs_python(file, output);
  const Context room = beside_libraries(context, uses_python, has_column(has_network));
  const bool passes_python = model != nullptr && uses_python && !writes_at_once(output);
  const double swelling = has_column(has_content) ? max_further_swelling
                          : passes_python         ? swelling_in_python
                                                  : 1;
  if (swelling * file.bytes <= memory_budget(room)) return std::nullopt;
  return batch_size(room, model);
}

Fit fit_batches(const Context& context, const std::string& source, const ReadOptions& reading,
                const Options& options, BatchSize size) {
  // Label files cover all rows, so they are read once, and the batches then have no target.
  ReadOptions per_batch = reading;
  per_batch.label_files.clear();
  if (!reading.label_files.empty()) per_batch.target = "none";
  const ReadRequest reading_request{per_batch, no_layout};
  Summary summary;
  Labels named;
  const PartSchema schema =
      survey_batches(context, source, reading_request, size, summary, [&](const Dataset& batch) {
        check_cancelled(context);
        if (batch.table.first_row == 0) named.name = batch.target.name;
      });
  const Labels whole = whole_labels({reading, no_layout}, schema, named, summary);

  const MapReduce ask = [&](const Request& request) {
    Progress progress(
        context, std::holds_alternative<SumsRequest>(request.body) ? "Hidden layer" : "Reading",
        schema.n_rows);
    Reply total;
    Index number = 0;
    for_each_batch(context, source, reading_request, size, [&](const Dataset& batch) {
      const Labels labels = batch_labels(batch, whole, options.task);
      const Part part{number++, batch.features.samples(), labels, options.task};
      merge(reply_of(without_progress(context), request, schema.columns, part), total);
      progress.advance(labels.rows());
    });
    return total;
  };
  const Labels kind{.classes = whole.classes, .name = whole.name, .type = whole.type};
  Fit result = fit_in_parts(context, ask, schema.columns, kind, options);
  append(result.summary, summary);
  return {std::move(result.model), std::move(summary)};
}

Summary visit_batches(const Context& context, const std::string& source, ReadOptions reading,
                      const std::optional<Layout>& layout, BatchSize size,
                      const std::function<void(const Dataset&)>& visit) {
  reading.label_files.clear();
  Summary summary;
  survey_batches(context, source, {reading, layout}, size, summary, visit);
  return summary;
}

}  // namespace ulmus
