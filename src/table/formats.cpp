#include "table/formats.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/recoding.hpp"
#include "table/mat.hpp"
#include "table/npy.hpp"

namespace ulmus {

void refuse_other_formats(std::string_view bytes, std::string_view source) {
  if (bytes.starts_with("PK\x03\x04")) {
    if (source.ends_with(".npz")) fail("this is a .npz archive; unzip it and use its .npy files");
    if (source.ends_with(".zip")) fail("this is a zip archive; unzip it first");
    fail("this is a spreadsheet (.xlsx or .ods); save the sheet as CSV UTF-8");
  }
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    fail("this is a spreadsheet (.xls); save the sheet as CSV UTF-8");
  }
  if (bytes.starts_with("PAR1") && (bytes.ends_with("PAR1") || source.ends_with(".parquet"))) {
    fail(
        "this is a Parquet file; convert it to CSV, or give pandas.read_parquet's frame to the "
        "Python package");
  }
  if (bytes.size() > 8 && bytes.substr(8).starts_with("{\"__metadata__\"")) {
    fail("this is a model file, where a data file is expected");
  }
}

bool is_mat(std::string_view bytes) {
  return bytes.starts_with("MATLAB ") && bytes.substr(0, 24).find("MAT-file") != std::string::npos;
}

namespace {

// Refuses a line past the limit as soon as it shows, as a small .gz can hold an endless one.
std::string read_bounded(const std::string& source) {
  std::size_t checked = 0;
  std::size_t line_start = 0;
  return read_file(source, [&](std::string_view bytes) {
    if (bytes.starts_with(npy_magic) || is_mat(bytes)) return;
    const std::size_t last_end = bytes.substr(checked).find_last_of("\r\n");
    if (last_end != std::string::npos) line_start = checked + last_end + 1;
    checked = bytes.size();
    if (checked - line_start > static_cast<std::size_t>(max_record_bytes)) {
      fail("line {}: the record is longer than 64 MiB", std::ranges::count(bytes, '\n') + 1);
    }
  });
}

}  // namespace

Content read_content(const std::string& source, const ReadOptions& options, Wanted wanted) {
  const std::size_t colon = source.rfind(".mat:");
  std::error_code missing;
  if (colon != std::string::npos && !std::filesystem::exists(source, missing)) {
    return {read_mat(source.substr(0, colon + 4), source.substr(colon + 5), wanted)};
  }
  std::string bytes = read_bounded(source);
  if (bytes.starts_with(npy_magic)) return {LabeledArray{parse_npy(bytes)}};
  if (is_mat(bytes)) return {read_mat(source, "", wanted)};
  refuse_other_formats(bytes, source);
  Content content;
  content.text = recode(std::move(bytes), options.encoding, "UTF-8");
  content.dialect = take_dialect(content.text, options);
  return content;
}

}  // namespace ulmus
