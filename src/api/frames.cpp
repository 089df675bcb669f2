#include "api/frames.hpp"

#include <memory>
#include <set>
#include <string_view>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "schema/dataset.hpp"

namespace ulmus {
namespace {

class FrameCells final : public TextCells {
 public:
  explicit FrameCells(std::vector<FrameColumn> columns) : columns_(std::move(columns)) {}

  std::string_view cell(Index row, Index column) const override {
    return is_null(row, column) ? "" : trimmed(*columns_[column].texts[row]);
  }
  bool is_null(Index row, Index column) const override { return !columns_[column].texts[row]; }

 private:
  std::vector<FrameColumn> columns_;
};

Table frame_table(Index n_rows, std::vector<FrameColumn> columns, bool has_header) {
  Table table{.origin = Origin::frame, .row_shape = {n_rows}};
  for (const FrameColumn& column : columns)
    table.fields.push_back({has_header ? column.name : "", column.type});
  if (has_header) table.header = table.names();
  auto& numbers = table.numbers.emplace<Matrix<double>>(n_rows, table.cols());
  parallel_chunks(n_rows, 256, [&](Index first, Index count) {
    for (Index j = 0; j < table.cols(); ++j) {
      if (columns[j].type != CellType::number) continue;
      for (Index row = first; row < first + count; ++row)
        numbers(row, j) = columns[j].numbers(row, 0);
    }
  });
  table.text = std::make_shared<const FrameCells>(std::move(columns));
  return table;
}

}  // namespace

Features read_frame(const Context& context, Index n_rows, std::vector<FrameColumn> columns,
                    bool has_header, bool continues,
                    const std::optional<std::vector<Column>>& fitted, Summary& summary) {
  const ThreadScope threads(context);
  std::optional<Layout> layout;
  if (fitted) layout = Layout{*fitted};
  Table table = frame_table(n_rows, std::move(columns), has_header);
  table.continues = continues;
  Dataset data = interpret(std::move(table), {{}, layout});
  summary = std::move(data.summary);
  return std::move(data.features);
}

std::vector<Index> label_classes(const std::vector<std::string>& labels,
                                 const std::vector<Index>& counts, CellType type,
                                 bool may_be_absent, Summary& summary) {
  std::vector<Index> classes = all_indices(std::ssize(labels));
  if (type != CellType::text) {
    // What NumPy makes of -1, NaN and nothing among texts.
    const std::set<std::string_view> markers{"-1", "nan", ""};
    for (Index& k : classes) k = may_be_absent && markers.contains(labels[k]) ? -1 : k;
    return classes;
  }
  ReadOptions options;
  options.unlabeled.emplace_back("-1");
  if (!may_be_absent) options.unlabeled.clear();
  std::vector<std::string> cells(labels.size());
  std::ranges::transform(labels, cells.begin(), TargetReader(options));
  const auto [usual, merged] = usual_spellings(cells, counts);
  for (Index& k : classes) k = may_be_absent || usual[k] >= 0 ? usual[k] : k;

  // scikit-learn takes every value for a class, so a departure that may be wrong is a warning.
  const auto warn = [&](Phrase cause) {
    add({.code = MessageCode::warning,
         .cause = std::move(cause),
         .advice = {phrase("to take labels as they stand, give them {}", option("categorical"))}},
        summary);
  };
  for (const std::vector<std::string>& forms : merged)
    warn(phrase("the labels {} are taken for one class", shown_list(forms)));
  if (may_be_absent && std::ranges::count(labels, "NA") > 0)
    warn(phrase("'NA' is taken for no label"));
  return classes;
}

}  // namespace ulmus
