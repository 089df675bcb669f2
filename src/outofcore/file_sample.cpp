#include "outofcore/file_sample.hpp"

#include <set>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/execution.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "io/drawn_rows.hpp"
#include "io/host.hpp"
#include "io/output_columns.hpp"
#include "io/registry.hpp"
#include "outofcore/batches.hpp"
#include "outofcore/sample.hpp"
#include "schema/sheets/label_files.hpp"
#include "schema/sheets/sheet_columns.hpp"
#include "schema/sheets/sheets.hpp"
#include "schema/target_choice.hpp"

namespace ulmus {
namespace {

// Where a table's labels are, which all its batches must agree on.
struct TargetPlace {
  std::optional<Index> column;
  std::vector<Index> tag_columns;

  explicit TargetPlace(const Table& table)
      : column(table.target_column), tag_columns(table.tag_columns) {}
  bool operator==(const TargetPlace&) const = default;

  void give_to(Table& table) const {
    table.target_column = column;
    table.tag_columns = tag_columns;
  }
};

Table first_rows(const Table& batch, Index count) {
  DrawnRows drawn;
  drawn.add(batch, all_indices(std::min(count, batch.rows())));
  return std::move(drawn).table();
}

// What a row weighs in a fit, in cells. An embedding is a few hundred, and n-grams grow with their
// text. Any other long cell counts as several.
double weight_in_cells(const Dataset& data) {
  constexpr double embedding_cells = 400;
  const Table& table = data.table;
  Index n_bytes = 0;
  for (Index row = 0; row < table.rows(); ++row) {
    for (Index j = 0; j < table.cols(); ++j) n_bytes += std::ssize(table.text->cell(row, j));
  }
  const double row_bytes = ratio(n_bytes, table.rows());
  const std::vector<Column>& columns = data.features.columns;
  const auto n_contents = static_cast<double>(std::ranges::count_if(columns, has_content));
  return std::max(static_cast<double>(columns.size()), row_bytes / (n_contents > 0 ? 2 : 16)) +
         embedding_cells * n_contents;
}

Index capacity_for(const Context& context, const Dataset& data) {
  PartSchema schema;
  schema.cells_per_row = weight_in_cells(data);
  return sample_capacity(context, schema);
}

class FileSampler {
 public:
  FileSampler(const Context& context, const std::string& source, const ReadOptions& reading,
              double table_bytes, bool uses_python)
      : context_(context),
        source_(source),
        request_{reading, no_layout, context.max_memory},
        uses_python_(uses_python),
        size_(batch_size(beside_libraries(context, uses_python_))),
        n_batches_(std::llround(table_bytes / 8) / size_.bytes + 1) {}

  // Finds the rows that the label files answer. False unless all are sheets whose row numbers still
  // hold, as only the whole file could show where their rows have gone.
  bool place_sheets() {
    const ReadOptions& options = request_.options;
    if (options.label_files.empty()) return true;
    if (std::ranges::any_of(options.label_files, is_stream)) return false;
    for (const LabelFile& file : read_label_files({}, options)) {
      const Table* sheet = std::get_if<Table>(&file);
      const std::optional<Index> numbers =
          sheet != nullptr ? row_number_column(*sheet) : std::nullopt;
      if (!numbers) return false;
      for (Index i = 0; i < sheet->rows(); ++i)
        answered_.insert(stated_position(*sheet, i, *numbers));
    }
    DrawnRows drawn;
    for_each_table("Finding the sheets' rows", [&](const Table& batch) {
      drawn.add(batch, indices_where(batch.rows(), [&](Index row) {
                  return batch.first_row == 0 || answered_.contains(batch.position(row));
                }));
    });
    Table head = std::move(drawn).table();
    const auto is_in_place = [&](const LabelFile& file) {
      return has_rows_of(std::get<Table>(file), head);
    };
    if (!std::ranges::all_of(read_label_files(input_header(head), options), is_in_place))
      return false;
    choose_target(std::move(head));
    return true;
  }

  // Counts the rows and the labels. Returns whether the memory could fit a model to them all.
  bool survey() {
    for_each_table("Counting rows", [&](Table batch) {
      if (batch.first_row == 0) {
        if (!target_) choose_target(batch);
        survey_columns(batch);
      }
      merge(schema_of(labels_in(batch), request_.options.task), whole_);
    });
    return whole_.n_rows <= capacity();
  }

  DataFileContents sample(std::uint64_t seed) {
    const SampleRule rule(whole_, capacity(), seed);
    DrawnRows drawn;
    Index n_labels_left_out = whole_.n_labeled;
    for_each_table("Sampling", [&](Table batch) {
      const std::vector<std::string> labels = labels_in(batch).cells;
      const std::vector<Index> rows = indices_where(batch.rows(), [&](Index row) {
        const Index position = batch.position(row);
        return rule.takes(position, !labels[row].empty(), labels[row]) ||
               answered_.contains(position);
      });
      n_labels_left_out -=
          std::ranges::count_if(rows, [&](Index row) { return !labels[row].empty(); });
      drawn.add(batch, rows);
    });
    Table table = std::move(drawn).table();
    if (table.rows() == 0) {
      fail(phrase("the memory limit leaves no room for a sample of its rows"),
           {phrase("raise {}", option("max_memory"))});
    }
    Sampling sampling = table.sampling.value();
    if (sampling.n_rows != whole_.n_rows) fail("the file changed while it was read");
    DataFileContents contents = contents_of(context_, std::move(table), request_);
    if (TargetPlace(contents.data.table) != target_) {
      fail(phrase("its first rows suggest another target than the others do"),
           {phrase("name it with {}", option("target"))});
    }
    Features& features = contents.data.features;
    features.columns = screened_sample(features.samples(), whole_, contents.summary).columns();
    if (n_labels_left_out > 0) {
      note(contents.summary, "The fit leaves out {} of the {} labels.", n_labels_left_out,
           whole_.n_labeled);
    }
    sampling.positions.resize(contents.labels.rows());  // The last may have been a row of totals.
    sampling.n_labels_left_out = n_labels_left_out;
    contents.labels.sampling = std::move(sampling);
    contents.reading = request_.options;
    return contents;
  }

 private:
  Index capacity() const {
    return sample_capacity(beside_libraries(context_, uses_python_, encodes_), whole_);
  }

  // Starts the schema with what the first batch shows of the columns.
  void survey_columns(const Table& batch) {
    ReadOptions options = request_.options;
    options.task = Task::classify;
    options.classes.clear();
    const auto read = [&](bool continues) {
      Dataset data{first_rows(batch, 2000)};
      data.table.continues = continues;
      target_.value().give_to(data.table);
      return with_features(std::move(data), {options, no_layout});
    };
    // Texts are found only in a whole table, which would also lose the columns that start empty.
    const Dataset as_whole = read(false);
    encodes_ = host() != nullptr && options.encoder != "none" &&
               std::ranges::any_of(as_whole.features.columns, has_content);
    options.text = options.image = {};
    whole_ = first_schema(read(true).features.samples());
    whole_.cells_per_row = weight_in_cells(as_whole);
  }

  void for_each_table(std::string_view stage, const VisitBatch& visit) const {
    Progress progress(context_, stage, n_batches_);
    read_batches(open_file(source_, request_.options), request_, size_, [&](Table batch) {
      visit(std::move(batch));
      progress.advance();
    });
  }

  // Whether each answer fits the row that its number gives, and no doubt is left.
  bool has_rows_of(const Table& sheet, const Table& table) const {
    try {
      Summary doubts;
      const Index answers = answer_column(sheet, table, request_, "", doubts);
      const std::vector<Index> rows = filled_rows(sheet, answers);
      doubts = {};
      return SheetReader(table, request_).find_rows(sheet, answers, rows, doubts) ==
                 stated_rows(sheet, rows, table, true) &&
             doubts.messages.empty();
    } catch (const Error&) {
      return false;  // Reading the file whole shows any real fault.
    }
  }

  void choose_target(Table head) {
    head.continues = true;
    target_.emplace(with_target(std::move(head), request_).table);
  }

  // The file's own, with a cell for each row.
  TargetCells labels_in(Table& batch) const {
    Summary unreported;
    target_.value().give_to(batch);
    TargetCells labels = table_targets(batch, batch.target_column, request_, unreported);
    labels.cells.resize(batch.rows());
    return labels;
  }

  const Context& context_;
  const std::string& source_;
  ReadRequest request_;
  bool uses_python_;
  bool encodes_ = false;
  BatchSize size_;
  Index n_batches_;  // Roughly.
  std::set<Index> answered_;
  std::optional<TargetPlace> target_;
  PartSchema whole_;
};

Phrase sampling_obstacle(const FileSize& file, const ReadOptions& reading) {
  if (!file.obstacle.empty()) return file.obstacle;
  if (file.is_array) return phrase("it is an array");
  return reading.learn_from.empty() ? Phrase()
                                    : phrase("{} joins it to others", option("learn_from"));
}

}  // namespace

DataFileContents contents_within_memory(const Context& context, const std::string& source,
                                        const ReadOptions& reading, std::uint64_t seed,
                                        const std::filesystem::path& output) {
  const FileSize file = size_of_file(source, reading);
  Phrase obstacle = sampling_obstacle(file, reading);
  const bool uses_python = obstacle.empty() && needs_python(file, output);
  const double budget = memory_budget(beside_libraries(context, uses_python));
  const bool may_pass_limit = file.bytes > budget;
  if (obstacle.empty() && max_further_swelling * file.bytes > budget) {
    FileSampler sampler(context, source, reading, file.bytes, uses_python);
    if (!sampler.place_sheets()) {
      obstacle = phrase("{} gives no sheets of its rows in their present order", option("labels"));
    } else if (!sampler.survey() || (file.is_stated && may_pass_limit)) {
      return sampler.sample(seed);
    }
  }
  DataFileContents contents = read_contents(context, source, {reading, no_layout});
  if (obstacle.empty()) return contents;
  const bool is_large_table = !file.is_array && file.obstacle.empty() &&
                              contents.labels.rows() > capacity_for(context, contents.data);
  if (may_pass_limit || is_large_table) warn_of_whole_reading(obstacle, contents.summary);
  return contents;
}

}  // namespace ulmus
