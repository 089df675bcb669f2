// Files that are often mistaken for a data file.
#include <string_view>
#include <vector>

#include "core/messages.hpp"
#include "io/format.hpp"

namespace ulmus {
namespace {

bool is_zip(const Source& source) { return source.head().starts_with("PK\x03\x04"); }

[[noreturn]] void refuse_zip(const Source& source) {
  if (source.path().ends_with(".npz"))
    fail("this is a .npz archive; unzip it and use its .npy files");
  if (source.path().ends_with(".zip")) fail("this is a zip archive; unzip it first");
  fail("this is a spreadsheet (.xlsx or .ods); save the sheet as CSV UTF-8");
}

bool is_xls(const Source& source) { return source.head().starts_with("\xD0\xCF\x11\xE0"); }

[[noreturn]] void refuse_xls(const Source& /*source*/) {
  fail("this is a spreadsheet (.xls); save the sheet as CSV UTF-8");
}

// A header may start with PAR1 too, but text has no zero byte.
bool is_parquet(const Source& source) {
  const std::string_view head = source.head();
  return head.starts_with("PAR1") &&
         (head.ends_with("PAR1") || head.find('\0') != std::string_view::npos);
}

[[noreturn]] void refuse_parquet(const Source& /*source*/) {
  fail(
      "this is a Parquet file; convert it to CSV, or give pandas.read_parquet's frame to the "
      "Python package");
}

bool is_model(const Source& source) {
  return source.head().size() > 8 && source.head().substr(8).starts_with("{\"__metadata__\"");
}

[[noreturn]] void refuse_model(const Source& /*source*/) {
  fail("this is a model file, where a data file is expected");
}

template <void (*Refuse)(const Source&)>
Format refused(std::string_view description, std::vector<std::string_view> extensions,
               bool (*recognizes)(const Source&)) {
  return {.description = description,
          .extensions = std::move(extensions),
          .recognizes = recognizes,
          .read = [](Source& source,
                     const ReadRequest& /*request*/) { return Refuse(source), Table(); },
          .read_labels = [](Source& source) { return Refuse(source), LabelFile(); }};
}

}  // namespace

std::vector<Format> unsupported_formats() {
  return {refused<refuse_zip>("a zip archive", {".xlsx", ".ods"}, is_zip),
          refused<refuse_xls>("a spreadsheet", {".xls"}, is_xls),
          refused<refuse_parquet>("a Parquet file", {".parquet"}, is_parquet),
          refused<refuse_model>("a model", {}, is_model)};
}

}  // namespace ulmus
