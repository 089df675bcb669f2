#include "schema/sheets/overwriting.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/named_files.hpp"
#include "io/registry.hpp"
#include "io/written_results.hpp"
#include "schema/columns/columns.hpp"
#include "schema/sheets/sheet_columns.hpp"

namespace ulmus {
namespace {

bool has_bytes(const std::filesystem::path& path) {
  std::error_code missing;
  return !is_stream(path) && is_regular_file(path, missing) && file_size(path, missing) > 0;
}

[[noreturn]] void refuse_output(const std::filesystem::path& path, const Phrase& cause) {
  fail({.code = MessageCode::bad_option,
        .place = Place{.file = path.string()},
        .cause = cause,
        .advice = {phrase("name another output"), phrase("remove the file first")}});
}

// Empty if the file is a list of labels.
std::optional<Table> earlier_table(const std::filesystem::path& path, const std::string& encoding) {
  LabelFile file = read_label_file(path.string(), {.encoding = encoding});
  if (Table* table = std::get_if<Table>(&file)) return std::move(*table);
  return std::nullopt;
}

bool is_answer_sheet(const Table& table) {
  return row_number_column(table) && !find_named(table.names(), "ulmus_predicted");
}

void require_empty(const std::filesystem::path& path, const Table& sheet, Index column) {
  if (!filled_rows(sheet, column).empty())
    refuse_output(path, phrase("it holds answers under {}, which would be lost",
                               shown(sheet.fields[column].name)));
}

// People type after the last of Ulmus's columns, or at the end if that is the first.
void require_untyped(const std::filesystem::path& path, const Table& sheet) {
  if (sheet.has_notes || sheet.has_other_parts)
    refuse_output(path, phrase("it holds more than a sheet, which would be lost"));
  Index first = sheet.cols();
  while (first > 0 && !is_ulmus_column(sheet.fields[first - 1].name)) --first;
  for (Index j = first > 1 ? first : sheet.cols() - 1; j < sheet.cols(); ++j)
    require_empty(path, sheet, j);
}

bool is_sheet_head(const Source& source) {
  const std::string head =
      source.options().encoding == "UTF-8" ? std::string(source.head()) : source.head_text();
  return head.find("ulmus_row") != std::string::npos &&
         head.find("ulmus_predicted") == std::string::npos;
}

[[noreturn]] void refuse_unreadable(const std::filesystem::path& path) {
  refuse_output(path, phrase("it cannot be read, so it may hold answers, which would be lost"));
}

}  // namespace

void check_replaceable(const std::filesystem::path& path, const ReadOptions& options) {
  if (!has_bytes(path)) return;
  if (is_image_name(link_target(path).string()))
    refuse_output(path, phrase("it is an image, which would be lost"));
  const WrittenResults written(path);
  std::optional<Table> table;
  bool starts_as_sheet = false;
  try {
    const std::optional<bool> has_changed = written.has_changed();
    if (has_changed == false) return;
    const OpenFile file = open_file(path.string(), options);
    starts_as_sheet = is_sheet_head(file.source);
    // A long text file is read whole only for a reason. Other formats do not show their header.
    if (has_changed || starts_as_sheet || file.format.is_hosted)
      table = earlier_table(path, options.encoding);
  } catch (const Error&) {
    if (starts_as_sheet) refuse_unreadable(path);
  }
  if (!table) return;
  if (const std::string typed = written.typed_cells(*table); !typed.empty()) {
    refuse_output(path, phrase("it holds {}, which would be lost", typed));
  }
  if (is_answer_sheet(*table)) require_untyped(path, *table);
}

void refuse_to_erase_answers(const std::filesystem::path& path, const Sheet& sheet) {
  if (!has_bytes(path)) return;
  std::optional<Table> old;
  try {
    old = earlier_table(path, sheet.table.dialect.encoding);
  } catch (const Error&) {
    refuse_unreadable(path);
  }
  if (!old) return;
  if (const auto answers = find_named(old->names(), sheet.added.back().name))
    require_empty(path, *old, *answers);
  if (!is_answer_sheet(*old)) return;
  require_untyped(path, *old);
  // In a sheet of other data, any other column may be a feature.
  const auto [shared, added] = sheet_columns(*old, sheet.table);
  if (shared.empty() && sheet.table.origin != Origin::array) return;
  for (const Index j : added) require_empty(path, *old, j);
}

}  // namespace ulmus
