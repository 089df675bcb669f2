// What a person types on the page, as the sheet of answers would give it back.
#pragma once

#include <string>
#include <vector>

#include "io/format.hpp"

namespace ulmus {

// The name of a class or a tag, which one of the `classes` may spell. Throws if it would not come
// back as one.
std::string class_name(const std::string& answer, const std::vector<std::string>& classes,
                       const ReadOptions& options, const Dialect& dialect);

// The same for a whole label: a class, a row's tags, or a value, which may spell this `unit`.
std::string typed_label(const std::string& answer, const std::vector<std::string>& classes,
                        const ReadOptions& options, const Dialect& dialect,
                        const std::string& unit = {});

// Throws unless `text` is a short line, which the data's encoding can hold. It is called `what`.
void check_line(const std::string& text, const char* what, const Dialect& dialect);

}  // namespace ulmus
