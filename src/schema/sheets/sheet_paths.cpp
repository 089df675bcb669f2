#include "schema/sheets/sheet_paths.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "core/text.hpp"
#include "io/folder_files.hpp"
#include "io/named_files.hpp"

namespace ulmus {
namespace {

// Another table's cells, but for one column.
class WithColumn final : public TextCells {
 public:
  WithColumn(std::shared_ptr<const TextCells> others, Index column, std::vector<std::string> cells)
      : others_(std::move(others)), column_(column), cells_(std::move(cells)) {}

  std::string_view cell(Index row, Index column) const override {
    return column == column_ ? cells_[row] : others_->cell(row, column);
  }
  Index line(Index row) const override { return others_->line(row); }

 private:
  std::shared_ptr<const TextCells> others_;
  Index column_;
  std::vector<std::string> cells_;
};

// The path, and what is left of it without each of its folders in turn.
std::vector<std::string> path_endings(std::string_view cell) {
  std::string path = composed(cell);
  std::ranges::replace(path, '\\', '/');
  std::vector<std::string> endings{path};
  for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1))
    endings.push_back(path.substr(slash + 1));
  return endings;
}

}  // namespace

Table with_paths_from(const Table& table, Table sheet) {
  if (!table.lists_files()) return sheet;
  const auto is_file_name = table.lists_documents() ? is_document_name : is_image_name;
  Index column = 0;
  while (column < sheet.cols() && !is_file_name(sheet.text->cell(0, column))) ++column;
  if (column == sheet.cols()) return sheet;

  // Each whole path, and each name that only one file has. -1 marks a name that several have.
  std::map<std::string, Index> rows;
  for (Index row = 0; row < table.rows(); ++row) {
    const auto [entry, is_new] = rows.emplace(path_endings(table.text->cell(row, 0)).back(), row);
    if (!is_new) entry->second = -1;
  }
  for (Index row = 0; row < table.rows(); ++row)
    rows[path_endings(table.text->cell(row, 0))[0]] = row;
  std::vector<std::string> cells;
  for (Index i = 0; i < sheet.rows(); ++i) {
    std::string& cell = cells.emplace_back(sheet.text->cell(i, column));
    const std::vector<std::string> endings = path_endings(cell);
    const auto known = std::ranges::find_if(
        endings, [&](const std::string& ending) { return rows.contains(ending); });
    if (known != endings.end() && rows[*known] >= 0) cell = table.text->cell(rows[*known], 0);
  }
  sheet.text = std::make_shared<const WithColumn>(sheet.text, column, std::move(cells));
  if (sheet.header.empty()) sheet.header.assign(sheet.cols(), "label");
  sheet.header[column] = sheet.fields[column].name = table.fields[0].name;
  return sheet;
}

}  // namespace ulmus
