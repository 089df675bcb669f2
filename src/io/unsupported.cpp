// Files that are often mistaken for a data file.
#include <string_view>
#include <vector>

#include "core/messages.hpp"
#include "io/format.hpp"

namespace ulmus {
namespace {

bool is_zip(Source& source) { return source.head().starts_with("PK\x03\x04"); }

std::string_view zip_refusal(const Source& source) {
  if (source.path().ends_with(".npz"))
    return "this is a .npz archive; unzip it and use its .npy files";
  if (source.path().ends_with(".zip")) return "this is a zip archive; unzip it first";
  return "this is a spreadsheet (.xlsx or .ods); save the sheet as CSV UTF-8";
}

bool is_xls(Source& source) { return source.head().starts_with("\xD0\xCF\x11\xE0"); }

std::string_view xls_refusal(const Source& /*source*/) {
  return "this is a spreadsheet (.xls); save the sheet as CSV UTF-8";
}

// A header may start with PAR1 too, but text has no zero byte.
bool is_parquet(Source& source) {
  const std::string_view head = source.head();
  return head.starts_with("PAR1") &&
         (head.ends_with("PAR1") || head.find('\0') != std::string_view::npos);
}

std::string_view parquet_refusal(const Source& /*source*/) {
  return "this is a Parquet file; convert it to CSV, or give pandas.read_parquet's frame to the "
         "Python package";
}

bool is_model(Source& source) {
  return source.head().size() > 8 && source.head().substr(8).starts_with("{\"__metadata__\"");
}

std::string_view model_refusal(const Source& /*source*/) {
  return "this is a model file, where a data file is expected";
}

template <std::string_view (*Refusal)(const Source&)>
Format refused(std::string_view description, const std::vector<std::string_view>& extensions,
               bool (*recognizes)(Source&)) {
  return {.description = description,
          .extensions = extensions,
          .recognizes = recognizes,
          .read = [](Source& source, const ReadRequest& /*request*/) -> Table {
            fail("{}", Refusal(source));
          },
          .read_labels = [](Source& source) -> LabelFile { fail("{}", Refusal(source)); }};
}

}  // namespace

std::vector<Format> unsupported_formats() {
  return {refused<zip_refusal>("a zip archive", {".xlsx", ".ods"}, is_zip),
          refused<xls_refusal>("a spreadsheet", {".xls"}, is_xls),
          refused<parquet_refusal>("a Parquet file", {".parquet"}, is_parquet),
          refused<model_refusal>("a model", {}, is_model)};
}

}  // namespace ulmus
