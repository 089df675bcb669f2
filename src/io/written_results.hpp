// What Ulmus last wrote to a file, by which it tells its own results from a person's corrections.
// A file has no place for that, so a record of hashes is kept in the cache's folder.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "io/format.hpp"

namespace ulmus {

// Hashes, some of which recur.
class Marks {
 public:
  explicit Marks(std::vector<std::uint32_t> words = {}) : sorted_(std::move(words)) {
    std::ranges::sort(sorted_);
  }
  Index count(std::uint32_t mark) const {
    return std::ssize(std::ranges::equal_range(sorted_, mark));
  }
  bool contains(std::uint32_t mark) const { return std::ranges::binary_search(sorted_, mark); }

 private:
  std::vector<std::uint32_t> sorted_;
};

class WrittenResults {
 public:
  explicit WrittenResults(std::filesystem::path path);

  // Empty if there is no record of the file.
  std::optional<bool> has_changed() const;

  // What a person has typed into these results since, as `table` now has them. Empty if nothing, or
  // if they are the results of another run, which a shell may have put there.
  std::string typed_cells(const Table& table) const;

  // For a table that these results replace: throws if that would lose a prediction which differs
  // from the new one, and which Ulmus is not known to have written.
  void refuse_to_erase_corrections(const Table& table, const Results& results);

  void add(const Table& table, const Results& results, std::span<const OutputColumn> more);

  // Records what was added, once the file is written. Without a cache it does nothing.
  void save();

 private:
  void write_marks(bool are_last = false);
  void add_columns(const Table& table, const std::vector<Index>& watched,
                   std::span<const OutputColumn> more);

  std::filesystem::path path_;
  std::filesystem::path record_;
  // Hashes of the columns' names, of each row's prediction and confidence, and of those with its
  // label and with its other cells. Those of earlier batches are in the file.
  std::vector<std::uint32_t> marks_;
  std::optional<OutputFile> file_;
  std::optional<Marks> earlier_marks_;
};

}  // namespace ulmus
