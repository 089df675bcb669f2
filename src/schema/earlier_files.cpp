#include "schema/earlier_files.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/output_columns.hpp"
#include "io/predicted_copies.hpp"
#include "io/registry.hpp"
#include "schema/earlier_columns.hpp"
#include "schema/earlier_labels.hpp"
#include "schema/earlier_paths.hpp"
#include "schema/shared_target.hpp"
#include "schema/sheets/respelling.hpp"
#include "schema/sheets/reworded_headers.hpp"
#include "schema/sheets/sheets.hpp"

namespace ulmus {
namespace {

// Rows that came twice would test each other.
void refuse_repeats(const std::string& data, const std::vector<std::string>& sources) {
  std::vector<std::string> seen{data};
  for (const std::string& source : sources) {
    const auto is_same = [&](const std::string& other) {
      std::error_code unknown;
      return source == other || std::filesystem::equivalent(source, other, unknown);
    };
    refuse(std::ranges::any_of(seen, is_same), "{} is given twice; {} takes further files",
           shown(source), option("learn_from"));
    seen.push_back(source);
  }
}

// The table with its labels, each as it was asked for.
Dataset with_earlier_target(Table table, const ReadOptions& options) {
  require_task(table, options.task);
  const std::vector<Index> predicted = predicted_copies(table);
  Dataset data = with_target(std::move(table), {options, no_layout});
  TargetCells& target = data.target;
  restore_spellings(written_labels(data.table), {}, target.cells, data.summary);
  target.provenance.resize(data.table.rows());
  for (Provenance& row : target.provenance) {
    // A search's turns test when to stop, and that search was of other rows.
    row.screenings.clear();
    // The labels among sorted copies may be the mistakes that a person moved.
    if (!predicted.empty()) row.asked = Asked::picked;
  }
  for (const Index row : predicted) target.cells[row].clear();
  if (!predicted.empty()) {
    note(data.summary, "In {}, {} lie where Ulmus predicted them, and have no label.",
         printable(data.table.path), counted(std::ssize(predicted), "file"));
  }
  return data;
}

void describe_earlier(const std::string& name, Dataset& file, const Table& data, Summary& summary) {
  for (Message& message : file.summary.messages) {
    if (message.is_warning() && message.place.file.empty()) message.place.file = name;
  }
  append(file.summary, summary);
  const Table& table = file.table;
  note(summary, "Learning from {}: {}, {} with a label{}.", printable(name),
       counted(table.rows(), "row"), table.rows() - std::ranges::count(file.target.cells, ""),
       file.target.name.empty() ? "" : " under " + shown(file.target.name));
  in_file(name, [&] { leave_out_extras(table, data, summary); });
}

}  // namespace

Dataset EarlierFiles::interpret_with(const std::string& source, Table table,
                                     const ReadRequest& request) {
  refuse(request.layout.has_value(), "a model that is fitted already takes no {}",
         option("learn_from"));
  const std::vector<std::string>& sources = request.options.learn_from;
  refuse_repeats(source, sources);
  ReadOptions options = request.options;
  options.label_files.clear();
  std::vector<Table> tables = transformed(sources, [&](const std::string& name) {
    return in_file(name, [&] {
      Table earlier = read_table(open_file(name, options), {options, no_layout, table.max_memory});
      require_one_form(earlier, table);
      restack_like(earlier, table);
      restore_headers(earlier, input_header(table));
      return earlier;
    });
  });

  const std::optional<std::string> name = shared_target(table, tables, request.options);
  std::vector<TargetCells> targets;
  Summary on_earlier;
  for (std::size_t k = 0; k < tables.size(); ++k) {
    Dataset file = in_file(sources[k], [&] {
      options.target = earlier_target(tables[k], table, name, request.options);
      return with_earlier_target(std::move(tables[k]), options);
    });
    describe_earlier(sources[k], file, table, on_earlier);
    tables[k] = std::move(file.table);
    targets.push_back(std::move(file.target));
  }
  options = request.options;
  options.target = own_target(table, tables, name, request.options);
  Dataset data = with_target(std::move(table), {options, no_layout});
  append(on_earlier, data.summary);
  own_ = std::move(data.table);

  std::vector<AlignedTable> files;
  std::filesystem::path last_folder;
  for (std::size_t k = 0; k < tables.size(); ++k) {
    const auto folders = path_starts(tables[k], last_folder);
    if (tables[k].lists_files()) last_folder = tables[k].path;
    files.push_back(in_file(
        sources[k], [&] { return aligned_with(own_, sources[k], std::move(tables[k]), folders); }));
    refuse_other_kinds(files.back(), own_, options);
  }
  EarlierLabels earlier = merge_earlier_labels(files, targets, options.task, data.summary);
  if (earlier.target.polls.empty() &&
      std::ranges::all_of(earlier.target.cells, &std::string::empty)) {
    fail_at({.file = sources[0]}, phrase("no row has a label to learn from; a prediction is none"),
            {phrase("give its sheet of answers with {} too", option("learn_from")),
             phrase("name its labels' column with {}", option("target"))});
  }
  TargetCells& target = data.target;
  join_units(earlier.target, target);
  target.provenance.resize(own_.rows());
  std::ranges::move(earlier.target.cells, std::back_inserter(target.cells));
  std::ranges::move(earlier.target.provenance, std::back_inserter(target.provenance));
  if (target.name.empty()) target.name = earlier.target.name;

  const auto fields = transformed(files, &AlignedTable::fields);
  data.table = joined_table(own_, std::move(files), std::move(earlier.rows));
  own_.numbers = {};
  data.joined_cells = data.table.text;
  data = with_features(std::move(data), {options, no_layout});
  const std::vector<Index> needed = needed_fields(data, options);
  for (std::size_t k = 0; k < fields.size(); ++k)
    require_fields(sources[k], fields[k], needed, own_);
  refuse_infinite_values(data, own_.rows());
  return data;
}

void EarlierFiles::keep_own_table(Dataset& data) {
  const Table& joined = data.table;
  own_.unreadable_rows = {joined.unreadable_rows.begin(),
                          joined.unreadable_rows.lower_bound(own_.rows())};
  own_.unused_labels = {joined.unused_labels.begin(),
                        joined.unused_labels.lower_bound(own_.rows())};
  data.table = std::move(own_);
}

}  // namespace ulmus
