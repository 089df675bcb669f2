#include "schema/assignment.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/arrays.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "io/headers.hpp"
#include "io/output_columns.hpp"
#include "schema/sheets/annotators.hpp"

namespace ulmus {
namespace {

constexpr Index max_shared_rows = 20;
constexpr Index min_rows_per_shared_row = 5;

// Copies are hashed with their turn, or else a common row would be all one person's. The rows of an
// array have no cells, and so go by their number, as its sheets do.
std::vector<std::uint64_t> row_hashes(const Table& table) {
  std::vector<Index> fields = sheet_fields(table);
  // An export may write its index anew.
  std::erase_if(fields, [&](Index j) { return table.fields[j].name == unnamed_column(0); });
  std::unordered_map<std::uint64_t, std::uint64_t> n_copies;
  std::vector<std::uint64_t> hashes;
  for (Index row = 0; row < table.rows(); ++row) {
    std::uint64_t hash = 0;
    for (const Index j : fields) {
      const std::string_view cell = table.text->cell(row, j);
      hash = mix_bits(hash + stable_hash(label_key(cell, table.dialect.decimal)));
    }
    hashes.push_back(Random(hash, Stream::splits, n_copies[hash]++).next());
  }
  return hashes;
}

}  // namespace

Assignment assign_rows(const DataFileContents& contents, const Annotator& annotator) {
  const Table& table = contents.data.table;
  check_annotator(annotator, table.dialect);
  // Rows that named people have labelled stay in, so that everybody draws the same shared ones.
  Assignment rows{.own = indices_where(table.rows(), [&](Index row) {
                    return !contents.labels.is_labeled(row) || contents.polls.contains(row);
                  })};
  if (annotator.n_parts > 1) {
    const std::vector<std::uint64_t> hashes = row_hashes(table);
    rows.shared = rows.own;
    std::ranges::sort(rows.shared, {}, [&](Index row) { return hashes[row]; });
    rows.shared.resize(std::min(max_shared_rows, std::ssize(rows.own) / min_rows_per_shared_row));
    std::erase_if(rows.own, [&](Index row) {
      const auto part = static_cast<Index>(hashes[row] % annotator.n_parts) + 1;
      return part != annotator.part || std::ranges::count(rows.shared, row) > 0;
    });
  }
  const auto is_answered = [&](Index row) {
    const auto poll = contents.polls.find(row);
    return poll != contents.polls.end() && vote_of(annotator.name, poll->second) != nullptr;
  };
  std::erase_if(rows.own, is_answered);
  std::erase_if(rows.shared, is_answered);
  return rows;
}

}  // namespace ulmus
