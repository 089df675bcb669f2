// The rules that tell free text and images from categories and ids.
#pragma once

#include <optional>

#include "schema/columns/features.hpp"

namespace ulmus {

// ColumnKind::text or ColumnKind::image, if that is what a column of categories holds. A table's
// only column needs only to vary, or to have several words.
std::optional<ColumnKind> content_kind(const Table& table, Index field, const Features& features,
                                       Index j, bool is_alone);

// Whether most cells end as documents' names do, and such files are there.
bool names_documents(const Table& table, std::span<const std::string> cells);

// Whether a column is too varied and too wordy to be the target.
bool is_free_text(const Table& table, Index field);

// Gives column j, whose kind is text or image, its content, and makes its values positions in that.
// Documents are still their paths.
void read_content(const Table& table, const ColumnChoice& choice, Features& features, Index j);

// A class's name as words. Codes such as 3 or B say nothing of their texts, and give none.
std::string class_words(const std::string& name);

// Puts the classes' names after the texts, in place of any others, if two or more are words.
void name_texts(std::span<const std::string> classes, Content& content);
// The same for each column of text.
void add_class_names(std::span<const std::string> classes, std::vector<Column>& columns);

}  // namespace ulmus
