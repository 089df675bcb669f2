#include "table/batches.hpp"

#include <cmath>

#include "core/execution.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/recoding.hpp"
#include "table/formats.hpp"
#include "table/npy.hpp"

namespace ulmus {
namespace {

using Visit = std::function<void(Dataset&, const Targets&)>;

// Enough to hold any usual header, and a few lines.
constexpr std::size_t head_bytes = 1 << 16;

// Why a file that starts so cannot be read in batches; empty if it can.
std::string_view obstacle(std::string_view head, const ReadOptions& options) {
  if (head.starts_with(npy_magic)) {
    const NpyHeader header = parse_npy_header(head);
    if (header.shape.size() != 2 || header.column_major) return "the array is not 2-D in C order";
    return !options.label_files.empty() && options.target ? "--labels comes with --target" : "";
  }
  if (is_mat(head)) return "it is a MATLAB file";
  if (!options.separator && is_libsvm(head)) return "it is LIBSVM text";
  return options.label_files.empty() ? "" : "its labels are in another file";
}

void visit_array(InputFile& file, std::string bytes, const ReadRequest& request, Index batch,
                 const Visit& visit) {
  const NpyHeader header = parse_npy_header(bytes);
  bytes.erase(0, header.size);
  ReadOptions options = request.options;
  if (!options.label_files.empty()) options.target = "none";
  options.label_files.clear();
  const Index row_bytes = element_count({header.shape[1], header.type.size});
  if (header.shape[0] < 1) fail("the array is empty");
  serial_chunks(header.shape[0], batch / row_bytes + 1, [&](Index first, Index count) {
    const std::size_t size = count * row_bytes;
    if (bytes.size() <= size) file.read(size + 1 - bytes.size(), bytes);
    if (bytes.size() < size || (first + count == header.shape[0] && bytes.size() > size)) {
      fail("the array's size does not match its shape; the file is damaged or cut short");
    }
    Dataset data{.first_row = first};
    const Targets targets = read_array({dense_array(std::string_view(bytes).substr(0, size),
                                                    header.type, {count, header.shape[1]}, false)},
                                       {options, request.layout}, data);
    bytes.erase(0, size);
    visit(data, targets);
  });
}

bool has_lines(std::string_view text, Index count) {
  for (; count > 0 && !text.empty(); --count) take_line(text);
  return !text.empty();
}

void visit_text(InputFile& file, std::string bytes, const ReadRequest& request, Index batch,
                const Visit& visit) {
  Recoder recoder(request.options.encoding, "UTF-8");
  std::string text;
  std::optional<Dataset> head;
  Extent extent{.continues = true};
  for (Index n_rows = 0; extent.continues;) {
    extent.continues = file.read(std::max<std::size_t>(batch, text.size()), bytes);
    text += recoder.convert(std::exchange(bytes, {}), !extent.continues);
    // It takes 100 lines to tell a file's shape.
    if (extent.continues && std::ssize(text) < 2 * max_record_bytes && !has_lines(text, 100))
      continue;
    Dataset data{.first_row = n_rows};
    Targets targets;
    if (head) {
      refuse_zero_bytes(text, request.options);
      targets = read_more_rows(text, extent, *head, request, data);
    } else {
      const Dialect dialect = take_dialect(text, request.options);
      targets = read_table(text, dialect, request, data, extent);
    }
    const Records& records = data.table->records();
    text.erase(0, records.bytes_read());
    extent.lines_before = records.lines_read();
    n_rows += data.table->rows();
    if (data.table->rows() > 0) visit(data, targets);
    if (!head) head = std::move(data);
  }
}

}  // namespace

std::optional<Index> batch_bytes(const Context& context, const std::string& source,
                                 const ReadOptions& options, Summary& summary) {
  std::error_code not_a_file;
  const auto size = static_cast<double>(std::filesystem::file_size(source, not_a_file));
  // In memory, a table of short numbers takes up to eight times its text.
  const double swelling = source.ends_with(".gz") ? 40 : 8;
  const double budget = memory_budget(context);
  if (not_a_file || swelling * size <= budget) return std::nullopt;
  std::string head;
  InputFile(source).read(head_bytes, head);
  const std::string_view cause = obstacle(head, options);
  if (cause.empty()) return std::clamp<Index>(std::llround(budget / 48), head_bytes, 32 << 20);
  summary.warnings.push_back(
      fmt::format("the file is read whole, which may pass the memory limit, as {}", cause));
  return std::nullopt;
}

void for_each_batch(const std::string& source, const ReadRequest& request, Index bytes,
                    const Visit& visit) {
  check_options(request.options);
  const Visit complete = [&](Dataset& data, const Targets& targets) {
    data.source = source;
    data.verbatim = request.options.verbatim;
    visit(data, targets);
  };
  InputFile file(source);
  std::string head;
  file.read(head_bytes, head);
  refuse_other_formats(head, source);
  const auto reader = head.starts_with(npy_magic) ? visit_array : visit_text;
  reader(file, std::move(head), request, bytes, complete);
}

}  // namespace ulmus
