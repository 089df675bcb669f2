#include "schema/earlier_files.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/named_files.hpp"
#include "io/predicted_copies.hpp"
#include "io/registry.hpp"
#include "io/units.hpp"
#include "schema/columns/bookkeeping.hpp"
#include "schema/columns/columns.hpp"
#include "schema/joined_table.hpp"
#include "schema/shared_target.hpp"
#include "schema/sheets/annotators.hpp"
#include "schema/sheets/respelling.hpp"
#include "schema/sheets/sheet_columns.hpp"
#include "schema/sheets/sheets.hpp"
#include "schema/sheets/voting.hpp"

namespace ulmus {
namespace {

void require_columns(const Table& table) {
  if (table.origin == Origin::file && !std::holds_alternative<SparseMatrix>(table.numbers)) return;
  fail(phrase("{} matches the columns of tables, and this is an array", option("learn_from")),
       {phrase("save it as CSV or Parquet"), phrase("join the arrays")});
}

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

// Where an earlier file's paths may start. The page names its sheet after the folder.
std::vector<std::filesystem::path> path_starts(const Table& table,
                                               const std::filesystem::path& previous) {
  const std::filesystem::path path = table.path;
  std::error_code unknown;
  if (is_directory(path, unknown)) return {path};
  std::vector<std::filesystem::path> folders;
  const std::filesystem::path namesake = path.parent_path() / path.stem().stem();
  for (const std::filesystem::path& folder : {namesake, previous}) {
    if (is_directory(folder, unknown)) folders.push_back(folder);
  }
  folders.push_back(base_folder(path));
  return folders;
}

// The table with its labels, each as it was asked for.
Dataset with_earlier_target(Table table, const ReadOptions& options) {
  const std::vector<Index> predicted = predicted_copies(table);
  Dataset data = with_target(std::move(table), {options, no_layout});
  TargetCells& target = data.target;
  restore_spellings(written_labels(data.table), {}, target.cells, data.summary);
  target.provenance.resize(data.table.rows());
  for (Provenance& row : target.provenance) {
    row.is_earlier = true;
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

// The earlier rows and their labels. A sheet repeats rows of its file, and of other sheets. Those
// have the same number and cells, and count once, with the latest label. Named people vote instead,
// and a review overrules them.
class EarlierRows {
 public:
  explicit EarlierRows(Task task) : task_(task) {}

  void add(const AlignedTable& file, const TargetCells& target, bool has_sheets) {
    const std::optional<Index> numbers = row_number_column(file.table);
    const std::vector<std::string> people = read_annotators(file.table);
    const bool reviews = is_review(file.table);
    for (Index row = 0; row < file.table.rows(); ++row) {
      Index position = std::ssize(rows);
      if (has_sheets) {
        const auto [entry, is_new] =
            seen_.try_emplace(identity(file, row, numbers), Seen{position, numbers.has_value()});
        if (numbers || entry->second.is_in_sheet) position = entry->second.position;
      }
      if (position == std::ssize(rows)) {
        rows.push_back({n_files_, row});
        labels.cells.emplace_back();
        labels.provenance.emplace_back();
      }
      // A label that is corrected keeps the way in which it was first asked for.
      if (labels.cells[position].empty()) labels.provenance[position] = target.provenance[row];
      const std::string& label = target.cells[row];
      if (label.empty()) continue;
      if (reviews) reviewed_[position] = label;
      if (!reviews && !people.empty() && !people[row].empty()) {
        add_votes({{position, {{{people[row], label, target.provenance[row]}}}}}, task_,
                  labels.polls);
      } else {
        labels.cells[position] = label;
      }
    }
    if (labels.name.empty()) labels.name = target.name;
    ++n_files_;
  }

  // Once all files are added. As in the data, the people's result replaces any other label.
  void settle(Summary& summary) {
    if (labels.polls.empty()) return;
    for (const auto& [position, poll] : labels.polls) labels.cells[position].clear();
    count_votes(task_, labels);
    for (auto& [position, poll] : labels.polls) {
      if (!reviewed_.contains(position)) continue;
      labels.cells[position] = reviewed_[position];
      if (poll.is_disputed()) poll.outcome = Outcome::settled;
    }
    leave_ties_open(task_, false, labels, summary);
    for (Provenance& row : labels.provenance) row.is_earlier = true;
  }

  std::vector<EarlierRow> rows;
  TargetCells labels;

 private:
  struct Seen {
    Index position;
    bool is_in_sheet;
  };

  static std::string identity(const AlignedTable& file, Index row, std::optional<Index> numbers) {
    const char decimal = file.table.dialect.decimal;
    std::string key = numbers ? canonical(file.table.text->cell(row, *numbers), decimal)
                              : std::to_string(row + 1);
    for (Index j = 0; j < std::ssize(file.fields); ++j) {
      std::string cell(file.cell(row, j));
      std::ranges::replace(cell, ',', '.');
      key += '\0' + canonical(cell, '.');
    }
    return key;
  }

  Task task_;
  std::map<std::string, Seen> seen_;
  std::map<Index, std::string> reviewed_;
  Index n_files_ = 0;
};

void describe_earlier(const std::string& name, Dataset& file, const Table& data, Summary& summary) {
  for (Message& message : file.summary.messages) {
    if (message.is_warning() && message.place.file.empty()) message.place.file = name;
  }
  append(file.summary, summary);
  const Table& table = file.table;
  std::vector<Index> extras = without(extra_fields(table, data), table.tag_columns);
  std::erase(extras, table.target_column);
  note(summary, "Learning from {}: {}, {} with a label{}.", printable(name),
       counted(table.rows(), "row"), table.rows() - std::ranges::count(file.target.cells, ""),
       file.target.name.empty() ? "" : " under " + shown(file.target.name));
  if (!extras.empty()) {
    note(summary, "Left out its {}, which the data lacks.",
         shown_list(take(matched_names(table), extras)));
  }
}

// Empty if the field has both numbers and words, or too few cells to tell.
std::optional<bool> has_only_numbers(const Table& table, Index field) {
  constexpr Index min_cells = 5;
  const char decimal = table.dialect.decimal;
  Index n_numbers = 0;
  Index n_words = 0;
  for (Index row = 0; row < table.rows() && std::min(n_numbers, n_words) == 0; ++row) {
    const std::string_view cell = table.text->cell(row, field);
    if (is_missing(cell)) continue;
    ++(feature_number(cell, decimal) || cell_quantity(cell, decimal) ? n_numbers : n_words);
  }
  if (std::min(n_numbers, n_words) > 0 || n_numbers + n_words < min_cells) return std::nullopt;
  return n_numbers > 0;
}

// Joined, such a column would be categories that only tell the files apart.
void refuse_other_kinds(const AlignedTable& file, const Table& data, const ReadOptions& options) {
  std::set<Index> settled = bookkeeping_fields(data);
  for (const auto& [flag, names] :
       {std::pair("ignore", &options.ignore), std::pair("categorical", &options.categorical),
        std::pair("date", &options.date), std::pair("text", &options.text)}) {
    for (const std::string& name : *names) settled.insert(find_column(data.names(), name, flag));
  }
  for (const Index j : input_fields(data)) {
    if (!file.fields[j] || settled.contains(j)) continue;
    const std::optional<bool> here = has_only_numbers(file.table, *file.fields[j]);
    if (!here || has_only_numbers(data, j) != !*here) continue;
    fail_at({.file = file.name,
             .column = *file.fields[j] + 1,
             .column_name = file.table.fields[*file.fields[j]].name},
            phrase("it holds {}, and the data has {} there", *here ? "numbers" : "text",
                   *here ? "text" : "numbers"),
            {phrase("write both alike"), phrase("read both as dates with {}", option("date")),
             phrase("leave it out with {}", option("ignore"))});
  }
}

// The data's fields that the fit learns from, or groups by.
std::vector<Index> needed_fields(const Dataset& data, const ReadOptions& options) {
  const std::vector<Column>& columns = data.features.columns;
  std::vector<Index> fields = input_fields(data.table);
  std::erase(fields, data.table.target_column);
  const auto is_needed = [&](Index j) {
    const auto is_its_element = [&](const Column& column) {
      return is_used(column) && column.name.starts_with(columns[j].name + '[');
    };
    return is_used(columns[j]) || std::ranges::any_of(columns, is_its_element) ||
           (options.group && find_column(data.table.names(), *options.group, "group") == fields[j]);
  };
  return take(fields, indices_where(std::ssize(fields), is_needed));
}

void require_fields(const std::string& name, const std::vector<std::optional<Index>>& fields,
                    std::vector<Index> needed, const Table& data) {
  std::erase_if(needed, [&](Index j) { return fields[j].has_value(); });
  if (needed.empty()) return;
  fail_at({.file = name},
          phrase("it lacks the data's {} {}", needed.size() == 1 ? "feature" : "features",
                 shown_list(take(matched_names(data), needed))),
          {phrase("name the columns alike in both files"),
           phrase("leave out what it lacks with {}", option("ignore"))});
}

}  // namespace

Dataset EarlierFiles::interpret_with(const std::string& source, Table table,
                                     const ReadRequest& request) {
  refuse(request.layout.has_value(), "a model that is fitted already takes no {}",
         option("learn_from"));
  require_columns(table);
  const std::vector<std::string>& sources = request.options.learn_from;
  refuse_repeats(source, sources);
  ReadOptions options = request.options;
  options.label_files.clear();
  std::vector<Table> tables = transformed(sources, [&](const std::string& name) {
    return in_file(name, [&] {
      Table earlier = read_table(open_file(name, options), {options, no_layout, table.max_memory});
      require_columns(earlier);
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

  const bool has_sheets = tables.size() > 1 && std::ranges::any_of(tables, [](const Table& other) {
                            return row_number_column(other).has_value();
                          });
  std::vector<AlignedTable> files;
  EarlierRows earlier(options.task);
  std::filesystem::path last_folder;
  for (std::size_t k = 0; k < tables.size(); ++k) {
    const auto folders = path_starts(tables[k], last_folder);
    if (tables[k].lists_files()) last_folder = tables[k].path;
    files.push_back(in_file(
        sources[k], [&] { return aligned_with(own_, sources[k], std::move(tables[k]), folders); }));
    refuse_other_kinds(files.back(), own_, options);
    earlier.add(files.back(), targets[k], has_sheets);
  }
  earlier.settle(data.summary);
  if (std::ranges::all_of(earlier.labels.cells, &std::string::empty)) {
    fail_at({.file = sources[0]}, phrase("no row has a label to learn from; a prediction is none"),
            {phrase("give its sheet of answers with {} too", option("learn_from")),
             phrase("name its labels' column with {}", option("target"))});
  }
  TargetCells& target = data.target;
  target.provenance.resize(own_.rows());
  std::ranges::move(earlier.labels.cells, std::back_inserter(target.cells));
  std::ranges::move(earlier.labels.provenance, std::back_inserter(target.provenance));
  if (target.name.empty()) target.name = earlier.labels.name;

  const auto fields = transformed(files, &AlignedTable::fields);
  data.table = joined_table(own_, std::move(files), std::move(earlier.rows));
  own_.numbers = {};
  data.joined_cells = data.table.text;
  data = with_features(std::move(data), {options, no_layout});
  const std::vector<Index> needed = needed_fields(data, options);
  for (std::size_t k = 0; k < fields.size(); ++k)
    require_fields(sources[k], fields[k], needed, own_);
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
