// The page's answers on disk, as a sheet that ReadOptions::label_files can name.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/file_lock.hpp"
#include "page/answer.hpp"
#include "schema/file_contents.hpp"

namespace ulmus {

class AnswerSheet {
 public:
  // Throws if it cannot be written, or if another process has it. The `annotator` may be empty.
  AnswerSheet(std::filesystem::path path, std::string annotator);

  const std::filesystem::path& path() const { return path_; }

  // In the order in which they were given. Throws if save() would lose anything that it holds.
  std::vector<Answer> load(const DataFileContents& contents, const ReadOptions& options,
                           Summary& summary);
  // Returns once they are on disk. If it throws, the sheet is as it was.
  void save(const DataFileContents& contents, const std::vector<Answer>& answers);

 private:
  std::optional<std::filesystem::file_time_type> modified() const;

  std::filesystem::path path_;
  std::string annotator_;
  FileLock lock_;
  std::optional<std::filesystem::file_time_type> last_modified_;
  // The sheet as it was loaded, and its rows that the data lacks. Each save keeps those.
  std::optional<Table> loaded_;
  std::vector<Index> unmatched_;
};

}  // namespace ulmus
