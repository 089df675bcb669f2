// What the text of one cell means.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace ulmus {

// Removes the first characters that pass `test`, and returns them.
template <class Test>
std::string_view take_while(std::string_view& text, Test test) {
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, test));
  text.remove_prefix(run.size());
  return run;
}

inline bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// #DIV/0!, #N/A and their like, or the #### of a column that is too narrow.
bool is_spreadsheet_error(std::string_view cell);

// Whether a feature's cell says that there is no value.
bool is_missing(std::string_view cell);

// A number with `decimal` for its mark, as a spreadsheet may show it: with digits in groups of
// three, a currency sign or a per cent sign.
std::optional<double> cell_number(std::string_view cell, char decimal);

// The same, or 1 and 0 for true and false.
std::optional<double> feature_number(std::string_view cell, char decimal);

// The same, with NaN for a missing cell and infinity for a word.
double feature_value(std::string_view cell, char decimal);

// One spelling for all forms of a plain number, such as 1, +1 and 1.0. Other text, and codes that
// a number would change (007, or more digits than a double holds), stay as they are.
std::string canonical(std::string_view cell, char decimal);

// The same, but a fraction keeps its last zeros: as codes, 2.10 and 2.1 may differ.
std::string code_text(std::string_view cell, char decimal);

// The shortest spelling of a number, or an empty text for NaN.
std::string number_cell_text(double value);

// A number in C's notation with `decimal` for its mark. Other text stays as it is.
std::string with_decimal(std::string text, char decimal);

// Whether a spreadsheet would run the text as a formula.
bool is_formula(std::string_view cell);

// Without the apostrophe that guards a formula.
std::string_view unguarded(std::string_view cell);

}  // namespace ulmus
