#include "schema/texts.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <unordered_map>

#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/documents.hpp"
#include "io/named_files.hpp"
#include "schema/columns/boilerplate.hpp"
#include "schema/columns/columns.hpp"
#include "schema/columns/contents.hpp"
#include "schema/columns/markup.hpp"
#include "schema/unreadable_files.hpp"

namespace ulmus {
namespace {

// Puts texts in place of column j's paths. Copies of a document share one cell.
void replace_paths(const Context& context, const ReadOptions& options, Index j, Dataset& data) {
  Column& column = data.features.columns[j];
  const std::span<const std::string> cells = column.content->cells;
  const std::span paths = cells.first(column.content->first_name());
  const Documents documents = read_documents(context, options, base_folder(data.table.path), paths);
  drop_unreadable(documents.faults, j, data);
  Content content{.named_classes = column.content->named_classes, .is_of_files = true};
  std::unordered_map<std::string_view, double> positions;
  auto& values = std::get<Matrix<double>>(data.features.values);
  for (Index row = 0; row < values.rows(); ++row) {
    if (std::isnan(values(row, j))) continue;
    const std::string& text = documents.texts[std::lround(values(row, j))];
    const auto [entry, is_new] = positions.emplace(text, static_cast<double>(positions.size()));
    if (is_new) content.cells.push_back(composed(text));
    values(row, j) = entry->second;
  }
  content.as_read = content.cells;
  std::ranges::copy(cells.subspan(paths.size()), std::back_inserter(content.cells));
  column.content = std::make_shared<const Content>(std::move(content));
}

void clean_texts(const Column* fitted, Index j, Dataset& data) {
  Column& column = data.features.columns[j];
  column.drops_markup = fitted == nullptr || fitted->drops_markup;
  Content content = *column.content;
  const std::span texts = std::span(content.cells).first(content.first_name());
  if (column.drops_markup) std::ranges::transform(texts, texts.begin(), without_markup);
  const Boilerplate boilerplate =
      fitted == nullptr ? find_boilerplate(texts, std::span(content.cells).subspan(texts.size()))
                        : Boilerplate{fitted->boilerplate};
  column.boilerplate = boilerplate.hashes;
  column.content = std::make_shared<const Content>(std::move(content));
  if (boilerplate.example.empty()) return;
  note(data.summary, "In {}, left out what recurs across many rows: {}, such as {}.",
       place_text(column_place(data.features.columns, j)),
       counted(std::ssize(boilerplate.hashes), "sentence"), shown(boilerplate.example));
}

}  // namespace

void prepare_texts(const Context& context, const ReadOptions& options, const Column* fitted,
                   Index j, Dataset& data) {
  const Column& column = data.features.columns[j];
  if (column.reads_documents) {
    try {
      replace_paths(context, options, j, data);
    } catch (const Error& error) {
      if (error.message().code == MessageCode::cancelled) throw;
      return do_without(error.message(), fitted != nullptr, j, data);
    }
  } else if (names_documents(data.table, column.content->cells)) {
    warn(data.summary, column_place(data.features.columns, j),
         phrase("its cells are paths of documents, which a model fitted to texts does not open"),
         {phrase("give the documents' texts"), phrase("give their folder to the ulmus command")});
  }
  clean_texts(fitted, j, data);
}

}  // namespace ulmus
