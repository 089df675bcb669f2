#include "table/dataset.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"
#include "features/encoding.hpp"

namespace ulmus {

void check_options(const ReadOptions& options) {
  if (options.decimal && options.decimal != '.' && options.decimal != ',') {
    fail<OptionError>("--decimal must be a point or a comma");
  }
}

std::string size_note(const Dataset& data) {
  Index n_numbers = 0;
  std::vector<std::string> categories;
  for (Index j = 0; j < std::ssize(data.columns); ++j) {
    const Column& column = data.columns[j];
    n_numbers += column.kind == ColumnKind::number ? 1 : 0;
    if (column.kind != ColumnKind::category) continue;
    categories.push_back(column.name.empty() ? std::to_string(j + 1) : column.name);
  }
  std::string text = fmt::format("Read {} with {}", counted(data.rows(), "row"),
                                 counted(n_numbers, "numeric column"));
  if (!categories.empty()) {
    text += fmt::format(" and {} ({})", counted(std::ssize(categories), "categorical column"),
                        shown_list(categories));
  }
  return text;
}

std::string spelling_note(const Dataset& data) {
  std::string text;
  if (data.table && data.table->dialect().decimal == ',') text += ", with decimal commas";
  if (data.target_column) {
    text += "; the target is " +
            column_title(data.table->names()[*data.target_column], *data.target_column);
  }
  return text + ".";
}

}  // namespace ulmus
