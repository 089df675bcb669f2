#include "schema/columns/contents.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/named_files.hpp"

namespace ulmus {
namespace {

// Names and addresses of two words say little, and a sentence has more.
constexpr double min_words = 3;
// More different sentences than this are not a list that somebody chose from.
constexpr Index max_wordy_categories = 100;

bool is_letter(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') || code >= 0xC3U;
}

// A word is a run between blanks that has a letter. Many scripts whose characters take three bytes
// use no blanks, so two such characters count as a word too.
double count_words(std::string_view text) {
  const auto has_letter = [](std::string_view word) {
    return std::ranges::any_of(word, is_letter);
  };
  const auto starts_long = [](char byte) { return static_cast<unsigned char>(byte) >= 0xE0U; };
  text = text.substr(0, 200);
  return static_cast<double>(std::ranges::count_if(words(text), has_letter)) +
         static_cast<double>(std::ranges::count_if(text, starts_long)) / 2;
}

template <class Texts>
double mean_words(const Texts& texts) {
  double total = 0;
  for (const auto& text : texts) total += count_words(text);
  return total / std::max(static_cast<double>(texts.size()), 1.0);
}

using NameTest = bool (*)(std::string_view);

bool are_mostly(NameTest is_name, std::span<const std::string> cells) {
  return 2 * std::ranges::count_if(cells, is_name) > std::ssize(cells);
}

// A column of file names is an id unless the files are there.
bool names_files(const Table& table, NameTest is_name, std::span<const std::string> cells) {
  if (!are_mostly(is_name, cells)) return false;
  const std::filesystem::path base = base_folder(table.path);
  std::error_code unknown;
  for (std::size_t k = 0; k < cells.size(); k += cells.size() / 50 + 1) {
    if (is_name(cells[k]) && exists(find_file(base, cells[k]), unknown)) return true;
  }
  return false;
}

// A model opens files only if its fit did, as its callers may pass on strangers' texts.
bool reads_documents(const Table& table, const ColumnChoice& choice,
                     std::span<const std::string> cells) {
  if (table.lists_documents()) return true;
  if (choice.earlier == nullptr) return names_documents(table, cells);
  return choice.earlier->reads_documents && are_mostly(is_document_name, cells);
}

// "card_arrival" and "CardArrival" are "card arrival" and "Card Arrival".
std::string words_of(const std::string& name) {
  std::string text;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z' && !text.empty() && text.back() >= 'a' && text.back() <= 'z')
      text += ' ';
    text += c == '_' ? ' ' : c;
  }
  return text;
}

}  // namespace

std::optional<ColumnKind> content_kind(const Table& table, Index field, const Features& features,
                                       Index j, bool is_alone) {
  const std::vector<std::string>& cells = features.columns[j].categories;
  if (names_files(table, is_image_name, cells)) return ColumnKind::image;
  if (names_documents(table, cells)) return ColumnKind::text;
  const auto& values = std::get<Matrix<double>>(features.values);
  Index n_filled = 0;
  for (Index row = 0; row < values.rows(); ++row) n_filled += std::isnan(values(row, j)) ? 0 : 1;
  const bool mostly_differ = 2 * std::ssize(cells) > n_filled && n_filled >= 5;
  // Declared categories stay so, unless they would be left out.
  if (table.fields[field].type != CellType::text && !mostly_differ) return std::nullopt;
  const bool varies = mostly_differ || std::ssize(cells) > max_wordy_categories;
  const double n_words = varies || is_alone ? mean_words(cells) : 0;
  if (n_words >= (varies && is_alone ? 1 : min_words)) return ColumnKind::text;
  return std::nullopt;
}

bool names_documents(const Table& table, std::span<const std::string> cells) {
  return names_files(table, is_document_name, cells);
}

bool is_free_text(const Table& table, Index field) {
  if (table.fields[field].type != CellType::text) return false;
  constexpr Index sample_size = 1000;
  std::unordered_set<std::string_view> cells;
  Index n_sampled = 0;
  for (Index row = 0; row < table.rows(); row += table.rows() / sample_size + 1, ++n_sampled)
    cells.insert(table.text->cell(row, field));
  // A few classes may have a row each.
  constexpr Index few_classes = 20;
  return std::ssize(cells) > few_classes && 2 * std::ssize(cells) > n_sampled &&
         mean_words(cells) >= min_words;
}

void read_content(const Table& table, const ColumnChoice& choice, Features& features, Index j) {
  Column& column = features.columns[j];
  auto& values = std::get<Matrix<double>>(features.values);
  const bool are_numbers = table.fields[choice.field].type == CellType::number;
  std::unordered_map<std::string_view, double> positions;
  Content content;
  for (Index row = 0; row < values.rows(); ++row) {
    const std::string_view cell = are_numbers ? "" : table.text->cell(row, choice.field);
    values(row, j) = not_a_number;
    if (is_missing(cell) || is_marked_missing(table, choice, row)) continue;
    const auto [entry, is_new] = positions.emplace(cell, static_cast<double>(positions.size()));
    if (is_new) content.cells.emplace_back(cell);
    values(row, j) = entry->second;
  }
  column.reads_documents =
      column.kind == ColumnKind::text && reads_documents(table, choice, content.cells);
  content.is_of_files = column.kind == ColumnKind::image || column.reads_documents;
  const std::filesystem::path base = base_folder(table.path);
  for (std::string& cell : content.cells)
    cell = content.is_of_files ? find_file(base, cell).string() : composed(cell);
  column.categories.clear();
  column.content = std::make_shared<const Content>(std::move(content));
}

std::string class_words(const std::string& name) {
  return std::ranges::count_if(name, is_letter) > 1 || count_words(name) > 1 ? words_of(name) : "";
}

void name_texts(std::span<const std::string> classes, Content& content) {
  content.cells.resize(content.first_name());
  std::vector<std::string>& named = content.named_classes = {};
  for (const std::string& name : classes) {
    if (!class_words(name).empty()) named.emplace_back(trimmed(name));
  }
  if (named.size() < 2) named.clear();
  std::ranges::transform(named, std::back_inserter(content.cells), words_of);
}

void add_class_names(std::span<const std::string> classes, std::vector<Column>& columns) {
  for (Column& column : columns) {
    if (column.kind != ColumnKind::text || classes.empty()) continue;
    Content content = *column.content;
    name_texts(classes, content);
    column.content = std::make_shared<const Content>(std::move(content));
  }
}

}  // namespace ulmus
