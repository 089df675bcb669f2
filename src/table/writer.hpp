// A data file's rows with what Ulmus adds.
#pragma once

#include "core/files.hpp"
#include "core/recoding.hpp"
#include "table/dataset.hpp"

namespace ulmus {

// Delimited text in UTF-8. A file's first rows come with its title and header.
std::string results_text(const Dataset& data, const Results& results,
                         const std::filesystem::path& path);

// Takes the results of a file's rows, a batch at a time. The name of `path` chooses between text
// and .npy. Until commit(), an earlier file stays as it was.
class ResultsFile {
 public:
  explicit ResultsFile(std::filesystem::path path) : path_(std::move(path)) {}
  void add(const Dataset& data, const Results& results);
  void commit();

 private:
  std::filesystem::path path_;
  std::optional<OutputFile> file_;
  std::optional<Recoder> recoder_;
  // An array's header needs its size, so its contents wait here.
  std::vector<Index> shape_;
  std::vector<double> values_;
  std::vector<std::int32_t> winners_;
  std::vector<std::string> classes_;
};

std::string sheet_bytes(const Dataset& data, std::span<const Index> rows,
                        const std::filesystem::path& path);

}  // namespace ulmus
