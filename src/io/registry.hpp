// The one place that maps a file to its reader or writer.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/files.hpp"
#include "io/format.hpp"

namespace ulmus {

// A file that is open, and its format.
struct OpenFile {
  Source source;
  const Format& format;
};

// `name` is a path, "-", or "FILE.EXTENSION:PART".
OpenFile open_file(const std::string& name, const ReadOptions& options);
// The same for a file in memory, as the fuzzer has it.
OpenFile open_bytes(std::string bytes, const ReadOptions& options);

Table read_table(OpenFile file, const ReadRequest& request);

LabelFile read_label_file(const std::string& name, const ReadOptions& options);

// Why the file cannot be read in batches; empty if it can.
Phrase batch_obstacle(const OpenFile& file);

// Calls `visit` with each batch in turn.
void read_batches(OpenFile file, const ReadRequest& request, BatchSize size,
                  const VisitBatch& visit);

// Whether results can be written in the format that the name's ending calls for.
bool can_write(const std::filesystem::path& path);

// Whether the host writes that format.
bool is_hosted(const std::filesystem::path& path);
// Whether writing that format holds all rows in memory.
bool writes_at_once(const std::filesystem::path& path);

// In the format that the name's ending calls for. Its errors name the file.
std::unique_ptr<ResultWriter> open_writer(const std::filesystem::path& path);

// Throws unless a sheet can be written in that format.
void check_sheet_format(const std::filesystem::path& path);

void write_sheet(const Sheet& sheet, const std::filesystem::path& path, IfHeld if_held);

}  // namespace ulmus
